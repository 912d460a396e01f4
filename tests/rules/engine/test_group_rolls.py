import pytest

from rules.engine.group_rolls import ask_for, undergo
from rules.errors import RuleError
from tests.support.duels import FREEFORM, duel, says, typed_in
from tests.support.playing import (
    act,
    fight_of,
    hero,
)


@pytest.mark.parametrize(
    ("asked", "dc", "face", "total", "lost"),
    [
        pytest.param("ref", 12, 10, 12, 3, id="Reflexes halves"),
        pytest.param("ref", 12, 9, 11, 7, id="or fails"),
        pytest.param("will", 12, 12, 12, 0, id="another defence stops it all"),
        pytest.param("will", None, 2, 2, 0, id="with no dc it is only rolled"),
        pytest.param("stealth", 12, 7, 12, 0, id="a skill"),
        pytest.param("stealth", 12, 6, 11, 7, id="that fails"),
        pytest.param("dex", 30, 20, 22, 7, id="a natural 20 does not pass a check"),
    ],
)
def test_a_roll_that_a_gm_asks_for(asked, dc, face, total, lost):
    scout = hero("hd 3", "stealth 3", dex=14)
    roll = act(lambda s: ask_for(s, asked, dc, dc and "2d6 fire"), [scout], [3, 4] if dc else []).returned
    result = act(lambda s: undergo(s, scout, roll), [scout], [face])
    assert (result.events[0].check.total, result.events[0].check.dc, result.lost(scout)) == (total, dc, lost)
    assert not dc or roll.damage.type == "fire"


def test_only_what_anyone_can_roll_is_asked_for():
    with pytest.raises(RuleError, match="not something that anyone can roll"):
        ask_for(fight_of(), "rage", None, None)


def asked_of(arena, name, *asked, faces=()):
    roll = arena.run(ask_for, *asked).returned
    return arena.run(undergo, arena[name], roll, faces=faces).returned


def with_vex():
    return duel(FREEFORM).join(typed_in(hp=20))


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (("str", 101, None), "runs from 0"),
        (("str", None, "3"), "Damage goes to those who fail"),
        (("str", None, None, "prone"), "The effect goes to those who fail"),
        (("str", 10, None, "prone 0 rounds"), "length of time"),
    ],
)
def test_a_slip_is_refused_before_anyone_rolls(asked, words):
    with pytest.raises(RuleError, match=words):
        with_vex().run(ask_for, *asked)


@pytest.mark.parametrize("name", ["Vex", "Orc"])
@pytest.mark.parametrize("check", ["con", "con save"])
@pytest.mark.parametrize(("face", "passes"), [(2, False), (19, True)])
def test_a_failure_brings_the_effect(name, check, face, passes):
    arena = with_vex()
    assert asked_of(arena, name, check, 12, None, "prone", faces=[face])[1] is passes
    assert arena.under(name) == ["Prone"] * (not passes)


@pytest.mark.parametrize(("check", "dc", "result"), [("con", None, (11, None)), ("con save", None, (11, None))])
def test_with_no_dc_nobody_fails(check, dc, result):
    assert asked_of(with_vex(), "Vex", check, dc, None, faces=[10]) == result


def test_damage_is_never_below_0():
    assert with_vex().run(ask_for, "str", 10, "1d4-9").returned.damage.amount == 0


def test_one_who_cannot_roll_fails_and_the_dead_are_refused():
    arena = with_vex().give("Vex", "Numb", "no dex save")
    assert asked_of(arena, "Vex", "dex save", 1, "4") == (None, False) and arena.wounds == {"Vex": 4}
    assert asked_of(arena.set_hp("Vex", 0), "Vex", "str", None, None) == (None, False) and says(arena, "while down")
    with pytest.raises(RuleError, match="is dead"):
        asked_of(arena.kill("Vex"), "Vex", "str", None, None)
    arena = duel("swords-and-magic").join(hero("hd 1")).give("Vex", "Stunned")
    assert asked_of(arena, "Vex", "stealth", 1, None) == (None, False) and says(arena, "under Stunned")


def test_a_character_with_no_scores_is_refused():
    with pytest.raises(RuleError, match="scores"):
        asked_of(duel(FREEFORM).join(typed_in(None)), "Vex", "str", None, None)
