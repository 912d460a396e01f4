"""/effect add with a spell or a feature. The figures are the SRD's."""

import pytest

from rules.engine import manual
from rules.errors import RuleError
from rules.games import game_named
from tests.support.fifth_duel import Duel
from tests.support.fifth_play import BOOK


@pytest.fixture
async def fight(gm, ana):
    await gm("/campaign set", game="5e")
    await gm("/fight start ogre")
    await ana("/seed barbarian", name="Kit")
    await ana("/fight join")


async def test_a_spell_counts_for_as_long_as_it_lasts(fight, table, gm, ana):
    await gm("/fight end")
    assert "gains Bless (1 minute)" in await gm("/effect add BLESS", target="Kit")
    table.rolls(10, 3)
    assert "d4 (3)" in await ana("/defend wis")
    await gm("/gm pass 1 minute")
    assert "Bless" not in await ana("/effect list")


def test_a_spell_has_its_makers_dc_or_else_a_scrolls():
    duel = Duel(spellbook="Hold Person", spells="Hold Person")
    for maker, name, dc in ((duel["Hero"], "hold person", 16), (None, "HoldPerson", 13), (None, "hold monster", 17)):
        [pending] = manual.effects_for(duel.scene, maker, [duel["Ogre"]], name)
        assert pending.hit.effects[0].save.dc == dc


async def test_a_gm_starts_a_barbarians_rage(fight, gm, ana):
    await gm("/effect add rage", target="Kit")
    assert "takes 3 slashing" in await ana("/hp -6 slashing")
    assert "only a reminder" in await gm("/effect add rage", target="ogre")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("fire shield", "needs a choice: warm or chill"), ("fireball", "does not last"), ("polymorph wolf", "use /cast")],
)
async def test_what_cannot_be_given_so_says_why(fight, ana, name, cause):
    await ana.refused("/effect add", cause, name=name)


def test_every_spell_is_given_or_refused_and_outlasts_nobodys_concentration():
    offered = game_named("5e").lasting_names(BOOK)
    for name, spell in BOOK.spells.items():
        duel, text = Duel(), f"{name} ({next(iter(spell.choices))})" if spell.choices else name
        try:
            [pending] = manual.effects_for(duel.scene, None, [duel["Ogre"]], text)
        except RuleError:
            assert name not in offered
        else:
            assert not any(each.kept_by or each.sustained for each in pending.hit.effects), name


@pytest.mark.parametrize("name", ["Hex of the swamp", "Symbol of Pelor", "Polymorph potion"])
async def test_a_name_of_ones_own_may_begin_with_a_spells(fight, ana, name):
    assert f"gains {name}: -1 attack" in await ana("/effect add", name=name, modifiers="-1 attack")


async def test_a_spell_says_what_it_leaves_to_the_table(fight, ana):
    given = await ana("/effect add protection from evil and good")
    assert "For the table" in given and "attacks against it from aberration" in given
