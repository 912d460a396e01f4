"""What the game answers by itself."""

import random

import pytest

from rules.character.model import HitRoll, Purchase, WriteIn
from tests.support.fifth_sheets import BOOK, GAME, bare, changed, refusal
from tests.support.table import Loaded


@pytest.mark.parametrize(("faces", "found"), [((2,), False), ((3,), True), ((1, 6, 1), True), ((2, 2, 1), False)])
def test_a_hit_finds_an_image_if_any_d6_shows_3(faces, found):
    assert GAME.finds_an_image(len(faces), Loaded(*faces)) is found


def test_one_image_is_found_two_times_in_three():
    dice = random.Random(1)
    assert sum(GAME.finds_an_image(1, dice) for _ in range(3000)) == pytest.approx(2000, abs=75)


def test_a_spell_with_no_target_is_still_cast():
    assert not GAME.only_rolls_unaimed()


def test_a_scroll_is_priced_by_its_spells_level():
    assert GAME.spell_prices(BOOK.spells["Fireball"]) == "scroll 300 gp"


def test_a_cantrips_tiers_are_character_levels():
    assert [GAME.tier_name(BOOK.spells["Fire Bolt"], tier) for tier in (0, 5)] == ["At first", "From character level 5"]
    assert GAME.tier_name(BOOK.spells["Fireball"], 4) == "Level 4"


def test_an_import_loses_what_its_player_could_have_slipped_in():
    own = WriteIn(section="feats", name="Hardy", approved=True)
    sheet = bare("Fighter 2").with_build(
        write_ins=(own,), increases=(2,) * 6, skills=(Purchase(name="Bluff", score=1, paid=0),)
    )
    roll = HitRoll(level=2, sides=10, face=4)
    back = GAME.imported(BOOK, changed(sheet, hit_rolls=(roll, roll)).character)
    assert (back.build.increases, back.build.skills, back.hit_rolls) == ((0,) * 6, (), (roll,))
    assert back.build.write_ins == (own.but(approved=False),)


def test_an_imported_write_in_cannot_divide_by_what_may_be_0():
    own = WriteIn(section="feats", name="Hardy").but(uses="4/con")
    assert "ivid" in refusal(GAME.imported, BOOK, bare().with_build(write_ins=(own,)).character)
