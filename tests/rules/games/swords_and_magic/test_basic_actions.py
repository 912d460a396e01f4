"""Dash, Disengage, Help and the reach of a grapple, as `CombatI` has them."""

import pytest

from rules.engine import budget, movement, play, turns
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.squares import square_named
from rules.engine.grid.terrain import Terrain
from rules.errors import RuleError
from tests.support.playing import Result, fight_of, hero, manual, named, names


def on_a_map(ogre_at="B1"):
    """Vex is at A1, on her turn, and Ash at A3."""
    vex, ash = hero("hd 5", "club 3"), hero("hd 5", "club 3", id="ash")
    scene = fight_of(vex, ash, monsters="ogre")
    scene.fight = scene.fight.but(map=BattleMap(terrain=Terrain(width=20, height=8)))
    field, ogre = Battlefield(scene), named(scene, "Ogre")
    for each, square in ((vex, "A1"), (ash, "A3"), (ogre, ogre_at)):
        field.put(each, square_named(square))
    turns.next_turn(scene, vex)
    return scene, vex, ash, ogre


def acts(scene, actor, kind, name, *targets, faces=(), **more):
    return Result(scene, lambda s: play.act(s, s.now(actor), Action(kind=kind, name=name, **more), targets), faces)


def give(scene, creature, name, modifiers=""):
    scene.consenting |= {creature.id}
    manual.add_effect(scene, creature, [scene.now(creature)], name, "", modifiers)


def next_round(scene, first, *others):
    for each in (*others, first):
        turns.next_turn(scene, scene.now(each))


@pytest.mark.parametrize(("effect", "feet"), [("Shaken", 60), ("Entangled", 30)], ids=["30 ft", "15 ft"])
def test_a_dash_adds_the_speed_as_it_is_for_one_turn(effect, feet):
    scene, vex, ash, ogre = on_a_map()
    give(scene, vex, effect)
    acts(scene, vex, "use", "dash")
    assert budget.feet_left(scene, scene.now(vex)) == feet
    next_round(scene, vex, ash, ogre)
    assert budget.feet_left(scene, scene.now(vex)) == feet // 2


@pytest.mark.parametrize(
    ("disengages", "waits", "provokes"), [(False, False, True), (True, False, False), (True, True, True)]
)
def test_a_disengage_covers_that_turns_movement(disengages, waits, provokes):
    scene, vex, ash, ogre = on_a_map()
    give(scene, ogre, "Watchful", "can strike those who leave")
    if disengages:
        acts(scene, vex, "use", "disengage")
    if waits:
        next_round(scene, vex, ash, ogre)
    field, scene.events = Battlefield(scene), []
    movement.walk(field, scene.now(vex), movement.way_to(field, scene.now(vex), square_named("A6")))
    assert any(isinstance(each, movement.Provoked) for each in scene.events) == provokes


def test_help_adds_5_to_the_first_attack_alone():
    scene, vex, ash, ogre = on_a_map("B2")
    acts(scene, vex, "use", "help", ash)
    totals = [acts(scene, ash, "attack", "club", ogre, faces=[2], overruled=True).attacks[0].check.total for _ in "12"]
    assert totals == [2 + 3 + 5, 2 + 3]


def test_help_adds_5_to_the_next_check_alone():
    scene, vex, ash, _ = on_a_map()
    acts(scene, vex, "use", "help", ash)
    assert [acts(scene, ash, "check", "athletics", faces=[7]).events[0].check.total for _ in "12"] == [12, 7]


def test_help_ends_as_the_helpers_next_turn_starts():
    scene, vex, ash, ogre = on_a_map()
    acts(scene, vex, "use", "help", ash)
    next_round(scene, ogre, ash)
    assert names(scene.now(ash)) == ["Help"]
    next_round(scene, vex)
    assert names(scene.now(ash)) == []


def test_nobody_helps_itself():
    scene, vex, *_ = on_a_map()
    with pytest.raises(RuleError, match="somebody else"):
        acts(scene, vex, "use", "help")


def test_a_grapple_needs_a_target_within_reach():
    scene, vex, _, ogre = on_a_map("F1")
    asked = [
        acts(scene, vex, "attack", "unarmed strike", ogre, options="grapple").returned,
        acts(scene, ogre, "strike", "grapple", vex).returned,
    ]
    assert [each.about for each in asked] == ["overrule", "overrule"]
