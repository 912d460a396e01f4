import pytest

from rules.character import career, lifecycle
from rules.character.model import Health, Step
from rules.errors import RuleError
from rules.games.swords_and_magic import career as advancing
from tests.support.books import BUILT_IN
from tests.support.making import after, hero
from tests.support.table import Loaded

SKILL = BUILT_IN.skills.find


def playing(*skills, **more):
    return after(hero(*skills, **more), lifecycle.finish)


def trained(sheet, name, *faces, casting=None):
    dice = Loaded(*faces)
    sheet = after(sheet, advancing.train, SKILL(name), dice, casting)
    assert not dice.faces
    return sheet


def adjusted(sheet, what, value):
    return sheet.after(advancing.adjust(sheet, what, value)[0])


@pytest.mark.parametrize(
    ("had", "name", "faces", "score", "cost"),
    [
        pytest.param("stealth 7", "stealth", [8], 8, 1, id="above the score"),
        pytest.param("stealth 7", "stealth", [7], 7, 1, id="a failure still spends"),
        pytest.param("stealth 20", "stealth", [20], 21, 1, id="a natural 20"),
        pytest.param("stealth 7", "athletics", [1], 1, 1, id="a new skill"),
        pytest.param("club 3", "club", [4, 2], 5, 1, id="a simple weapon gains 1d2"),
        pytest.param("fireball 3", "fireball", [4, 4], 7, 3, id="a spell gains 1d4 and costs its tier"),
        pytest.param("light 3", "light", [4, 6], 9, 1, id="tier 0 gains 1d6"),
        pytest.param("stealth 7", "power attack", [], 1, 2, id="a feat takes no roll"),
    ],
)
def test_training(had, name, faces, score, cost):
    before = playing(had, str=13, int=13)
    now = trained(before, name, *faces)
    assert (now.score_of(SKILL(name)), before.xr_left - now.xr_left) == (score, cost)
    assert now.character.career[-1].d20 == next(iter(faces), None)


def test_the_first_hit_die_is_8_and_later_ones_are_rolled():
    first = trained(playing(con=14), "hd", 1)
    assert [first.max_hp, trained(first, "hd", 2, 3).max_hp, trained(first, "hd", 1).max_hp] == [10, 15, 10]
    assert trained(playing("hd 2", con=7), "hd", 3, 1).max_hp == 6 + 3 + 1


def test_training_an_ability_and_choosing_how_to_cast():
    assert trained(playing(dex=13), "dexterity", 14).modifiers["dex"] == 2
    assert trained(playing(int=16, wis=11), "sleep", 9, 1, casting="wis").casting_ability("Sleep") == "wis"


def test_the_last_xr_can_be_spent():
    last = adjusted(playing(), "xr", 1)
    assert trained(last, "stealth", 5).xr_left == 0 and after(last, advancing.award, 10_000).xr_left == 10_001


@pytest.mark.parametrize(
    ("does", "cause"),
    [
        (lambda: trained(hero(), "stealth"), "not in play yet"),
        (lambda: trained(playing("grace"), "grace"), "taken only once"),
        (lambda: trained(playing(str=12), "power attack"), "needs Strength 13"),
        (lambda: trained(playing(int=16), "sleep", casting="wis"), "casting ability of 11"),
        (lambda: trained(adjusted(playing(), "xr", 1), "hd"), "costs 2 XR and Vex has 1"),
        (lambda: trained(playing().after(lifecycle.retire(playing().character)), "stealth"), "is retired"),
        (lambda: trained(playing().after(playing().character.but(health=Health(dead=True))), "stealth"), "is dead"),
        (lambda: advancing.award(playing(), 0), "from 1 to 10,000"),
        (lambda: advancing.award(playing(), 10_001), "from 1 to 10,000"),
        (lambda: adjusted(playing(), "hp", 0), "from 1 to 9,999"),
        (lambda: adjusted(playing(), "xr", -1), "from 0 to"),
        (lambda: adjusted(playing(), "str", 0), "from 1 to"),
        (lambda: adjusted(playing(), "grace", 2), "from 0 to 1"),
        (lambda: adjusted(playing(), "str", 10), "already has"),
    ],
)
def test_refusals(does, cause):
    with pytest.raises(RuleError, match=cause):
        does()


@pytest.mark.parametrize(
    ("what", "old", "read"),
    [
        ("Max HP", 17, lambda sheet: sheet.max_hp),
        ("stealth", 7, lambda sheet: sheet.score("Stealth")),
        ("athletics", 0, lambda sheet: sheet.score("Athletics")),
        ("con", 14, lambda sheet: sheet.scores["con"]),
    ],
)
def test_an_adjustment_sets_a_figure_at_no_cost(what, old, read):
    sheet = start = playing("hd 2", "stealth 7", "constitution 14", con=13)
    for value in (20, 1, 9):
        character, _, was = advancing.adjust(sheet, what, value)
        sheet = sheet.after(character)
        assert (was, read(sheet), sheet.xr_left) == (old, value, start.xr_left)
        old = value


@pytest.mark.parametrize(
    ("kind", "skill", "lowest", "highest"),
    [
        ("award", None, 1, 10_000),
        ("hp", None, -9999, 9999),
        ("training", "Stealth", 0, 1),
        ("training", "Fireball", 0, 4),
        ("training", "Sailing", 0, 6),
    ],
)
def test_what_a_career_in_a_file_may_hold(kind, skill, lowest, highest):
    steps = [Step(kind=kind, skill=skill, amount=0).but(amount=n) for n in (lowest - 1, lowest, highest, highest + 1)]
    assert [bool(career.impossible(BUILT_IN, step)) for step in steps] == [True, False, False, True]
    assert career.impossible(BUILT_IN, steps[1].but(skill=None if skill else "Stealth"))
