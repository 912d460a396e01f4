"""A player's own numbers. The character has Dex 15, which is +2."""

import pytest

from rules.character.building import buy
from rules.character.setting import set_number
from rules.errors import RuleError
from rules.games import hero_of
from tests.support.making import after, blank
from tests.support.playing import under


def keeping(*numbers, table="5e"):
    sheet = after(blank(table=table), buy, {"str": 10, "dex": 15, "con": 10, "int": 14, "wis": 10, "cha": 13})
    for each in numbers:
        sheet = sheet.after(set_number(sheet, *each.split("="))[0])
    return hero_of(sheet)


@pytest.mark.parametrize(
    ("formula", "total"),
    [("dex+prof", 5), ("Dexterity + 2×prof", 8), ("8+prof/2", 9), ("8−prof/2", 7), ("@prof*3-1", 8), ("-1", -1)],
)
def test_formulas(formula, total):
    assert keeping("prof=3", f"luck={formula}").profile.own("luck").total == total


def test_a_number_follows_those_that_it_is_made_of():
    assert keeping("prof=2", "luck=dex+prof", "prof=4", "dex=18").profile.own("luck").total == 8
    assert (
        keeping("dex=18", "dex=none").profile.scores["dex"] == 15
        and not keeping("luck=1", "luck=None").profile.sheet.numbers
    )


@pytest.mark.parametrize(
    ("name", "gain"),
    [
        ("ac", 1),
        ("dex save", 2),
        ("will", 2),
        ("spell attack", 4),
        ("longbow", 4),
        ("bow damage", 8),
        ("stealth", 16 + 32),
        ("spell dc", 0),
        ("passive stealth", 0),
        ("prof", 0),
    ],
)
def test_what_modifies_a_number_goes_by_its_name(name, gain):
    bonuses = "+1 ac, +2 saves, +4 attack, +8 damage, +16 checks, +32 dex checks, +64 str checks"
    assert under(keeping(f"{name}=10+dex"), "Blessed", modifiers=bonuses).profile.own(name).total == 12 + gain


def test_a_sheets_own_hit_points_and_defences():
    rogue = keeping("hp=20+dex", "Dexterity saving throw=7")
    assert (rogue.max_hp, rogue.profile.defence("dex save").total, rogue.profile.defence("ac").total) == (22, 7, 12)
    assert keeping("ac=15").profile.defence("ac").total == 15
    assert keeping("dex save=7", table="standard").profile.defence("reflexes").total == 2, "the book's game has its own"


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        (["a=1", "b=a", "a=b"], "depend on itself"),
        (["a=1", "b=a", "a=none"], "A is part of B"),
        (["a=prof"], "neither an ability nor"),
        (["a=none"], "no number called"),
        (["a=1d4"], "is not a value"),
        (["d20=1"], "is not dice"),
        (["hp=-3"], "use /hp"),
        (["ac=0"], "1 or more"),
        (["str=0"], "Give the new score"),
    ],
)
def test_refusals(numbers, cause):
    with pytest.raises(RuleError, match=cause):
        keeping(*numbers)


def test_what_the_book_works_out_cannot_be_set():
    with pytest.raises(RuleError, match="comes from the rulebook"):
        keeping("stealth=20", table="standard")
