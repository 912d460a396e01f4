"""Abilities that go off by themselves."""

import pytest

from rules.content.abilities import Ability
from rules.engine.abilities import radius
from rules.engine.events import Attacked
from tests.support.arena import Arena, hurting
from tests.support.duels import deal, told


def around(when, ash=None, hidden=False, **keys):
    """Ash and an Imp of its own side are beside the Orc, and Bo is 10 ft off."""
    arena = Arena().foe("Orc", "B2", hidden, abilities={"Stench": hurting(3, when=when, **keys)})
    return arena.ally("Ash", "C2", **ash or {}).ally("Bo", "D2").foe("Imp", "A2")


def go_off(arena, when, other="Ash", faces=()):
    orc = arena["Orc"]
    arena.run(orc.profile.react, orc, when, arena[other], faces=faces)
    return arena.wounds


@pytest.mark.parametrize(("keys", "feet"), [({}, 5), ({"feet": 15}, 15), ({"feet": 15, "shape": "sphere 20"}, 20)])
def test_how_far_it_reaches(keys, feet):
    assert radius(Ability(**keys)) == feet


@pytest.mark.parametrize(
    ("when", "keys", "other", "hurt"),
    [
        ("struck", {}, "Bo", ["Bo"]),
        ("aura", {}, "Ash", ["Ash"]),
        ("aura", {}, "Bo", []),
        ("aura", {"feet": 10}, "Bo", ["Bo"]),
        ("turn start", {}, "Orc", ["Ash"]),
        ("turn start", {"feet": 10}, "Orc", ["Ash", "Bo"]),
        ("turn start", {"harmless": True}, "Orc", ["Orc"]),
    ],
)
def test_whom_it_reaches(when, keys, other, hurt):
    arena = around(when, **keys)
    assert go_off(arena, when, other) == dict.fromkeys(hurt, 3)
    named = [[each.name for each in event.targets] for event in told(arena, Attacked)]
    assert named == [[name for name in hurt if name != "Orc"]] * bool(hurt)


def test_a_dying_burst_spares_no_friend_and_comes_once():
    deal(arena := around("death"), "Orc", 99)
    assert arena.wounds == {"Orc": 99}
    for _ in range(2):
        deal(arena, "Orc", 1)
        assert arena.wounds == {"Orc": 100, "Ash": 3, "Imp": 3}


def test_none_goes_off_from_the_hidden_or_the_fallen_and_only_some_from_the_stunned():
    assert go_off(around("struck", hidden=True), "struck") == {}
    assert "Ash" not in go_off(around("turn start").set_hp("Orc", 0), "turn start")
    assert go_off(around("struck").give("Orc", "Stunned"), "struck") == {"Ash": 3}
    assert go_off(around("struck", needs_actions=True), "struck") == {"Ash": 3}
    assert go_off(around("struck", needs_actions=True).give("Orc", "Stunned"), "struck") == {}


def test_one_with_uses_runs_out():
    arena = around("struck", uses="2")
    assert [go_off(arena, "struck")["Ash"] for _ in range(3)] == [3, 6, 6]


@pytest.mark.parametrize(
    ("ash", "is_hurt"),
    [({"type": "fey"}, True), ({}, False), ({"type": "fey", "modifiers": "immune stench"}, False)],
)
def test_an_aura_passes_in_silence_over_those_it_cannot_touch(ash, is_hurt):
    assert bool(go_off(arena := around("aura", ash, affects=["fey"]), "aura")) == bool(arena.scene.events) == is_hurt


def test_one_who_has_saved_against_an_aura_hears_no_more_of_it():
    arena = around("aura", against="con save", dc=10, safe_for="1 hour")
    assert go_off(arena, "aura", faces=[10]) == go_off(arena, "aura") == {} and not arena.scene.events
    assert arena["Ash"].effects[0].rounds == 600
