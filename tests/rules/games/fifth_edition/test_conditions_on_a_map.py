"""5e's conditions and lasting areas, where they go by place or sight. The rules are the SRD glossary's."""

import pytest

from rules.engine import movement, play, zones
from rules.engine.events import AttackRolled, Offered
from rules.engine.grid.squares import square_named
from rules.errors import RuleError
from tests.support.arena import Arena, hurting
from tests.support.fifth_play import hero

BITE = hurting(1, against="ac", bonus=0, made="melee", feet=5)
GRAB = {"feet": 5, "effects": [{"name": "Grappled", "escape": 12}]}
SHOVE = {"pushes": 10, "feet": 100}
THORNS = hurting(3, area=True, shape="sphere 5", feet=100, zone=True, lasts="1 minute")
GLOW = THORNS | {"shape": "emanation 5", "feet": 0}


def walk(arena, name, to):
    path = movement.way_to(arena.field, arena[name], square_named(to))
    arena.run(lambda _: zones.move(arena.field, arena[name], path))


def giving(condition):
    return {"feet": 100, "effects": [{"name": condition}]}


@pytest.mark.parametrize(("held_off", "stays"), [(False, "F1"), (True, "B1")])
def test_the_frightened_do_not_walk_nearer_to_attack(held_off, stays):
    arena = Arena().foe("Ghost", "A1", abilities={"Wail": giving("Frightened")})
    arena.ally("Dog", "F1", abilities={"Bite": BITE}).act("Ghost", "Wail", "Dog")
    if held_off:
        arena.give("Dog", "Courage", "immune frightened")
    assert bool(arena.act("Dog", "Bite", "Ghost").move_to) == held_off
    arena.act("Dog", "Bite", "Ghost", move_to="B1")
    assert arena.at("Dog") == stays


@pytest.fixture
def charmed():
    arena = Arena().foe("Siren", "E5", abilities={"Song": giving("Charmed")})
    blast = hurting(3, area=True, shape="sphere 5", feet=100)
    arena.ally("Dog", "F5", abilities={"Bite": BITE, "Blast": blast}).act("Siren", "Song", "Dog")
    return arena


def test_the_charmed_take_no_opportunity_against_their_charmer(charmed):
    walk(charmed, "Siren", "A5")
    assert not any(isinstance(each, movement.Provoked) for each in charmed.scene.events)


def test_the_charmed_put_no_area_on_their_charmer(charmed):
    assert "is charmed by Siren" in charmed.act("Dog", "Blast", at="E5").text
    assert charmed.act("Dog", "Blast", at="K10") is None and not charmed.wounds


def test_a_charm_that_is_held_off_forbids_nothing(charmed):
    assert charmed.give("Dog", "Calm", "immune charmed").act("Dog", "Bite", "Siren") is None


@pytest.mark.parametrize(("reach", "pushed", "holds"), [(5, "Dog", False), (5, "Crab", False), (30, "Dog", True)])
def test_a_grapple_ends_when_a_push_takes_it_out_of_range(reach, pushed, holds):
    arena = Arena().foe("Crab", "E5", abilities={"Grab": GRAB | {"feet": reach}}).ally("Dog", "F5")
    arena.ally("Wind", "E1" if pushed == "Crab" else "F1", abilities={"Shove": SHOVE}).act("Crab", "Grab", "Dog")
    arena.act("Wind", "Shove", pushed)
    assert ("Grappled" in arena.under("Dog")) == holds


def test_a_grappler_who_walks_off_is_told_to_drag_or_let_go():
    arena = Arena().foe("Crab", "E5", abilities={"Grab": GRAB}).ally("Dog", "F5")
    arena.act("Crab", "Grab", "Dog")
    walk(arena, "Crab", "E4")
    assert "still holds" not in " ".join(arena.said)
    walk(arena, "Crab", "B4")
    assert "still holds Dog" in " ".join(arena.said)


@pytest.mark.parametrize("size", [None, (12, 12)])
@pytest.mark.parametrize(
    ("who", "condition", "edge"), [("Dog", "Deafened", -1), ("Dog", "Blinded", 1), ("Rat", "Invisible", 1)]
)
def test_dodging_hinders_only_an_attacker_that_is_seen(size, who, condition, edge):
    arena = Arena(size=size).foe("Rat", "A1", abilities={"Bite": BITE}).ally("Dog", "B1")
    arena.give("Dog", "Dodge").give(who, condition).act("Rat", "Bite", "Dog", faces=(5, 15))
    [roll] = [each for each in arena.scene.events if isinstance(each, AttackRolled)]
    assert roll.check.d20.natural == (15 if edge > 0 else 5)


def test_nobody_stands_up_with_no_speed():
    arena = Arena(size=None).foe("Rat").give("Rat", "Prone").give("Rat", "Restrained")
    with pytest.raises(RuleError, match="cannot stand up"):
        arena.act("Rat", "Prone", kind="end")


def test_one_who_is_pushed_into_an_area_enters_it():
    arena = Arena().foe("Druid", "A5", abilities={"Thorns": THORNS, "Shove": SHOVE}).ally("Dog", "C5")
    arena.act("Druid", "Thorns", at="F5")
    arena.act("Druid", "Shove", "Dog")
    assert (arena.at("Dog"), arena.wounds) == ("E5", {"Dog": 3})


def test_a_push_that_waits_for_a_save_enters_an_area_too():
    shove = SHOVE | {"against": "str save", "dc": 30}
    arena = Arena().foe("Druid", "A5", abilities={"Thorns": THORNS, "Shove": shove}).join(hero("Fighter"), "C5")
    arena.act("Druid", "Thorns", at="F5")
    arena.act("Druid", "Shove", "Hero")
    waiting = [each.pending for each in arena.scene.events if isinstance(each, Offered)]
    arena.run(play.defend, arena["Hero"], waiting, faces=(2,))
    assert "Hero enters Thorns" in arena.said


def test_an_emanation_goes_with_one_who_is_pushed():
    arena = Arena().foe("Priest", "C5", abilities={"Glow": GLOW}).ally("Dog", "F5")
    arena.ally("Wind", "A5", abilities={"Shove": SHOVE}).act("Priest", "Glow")
    arena.act("Wind", "Shove", "Priest")
    assert arena.wounds == {"Dog": 3}
