"""What a turn has, and when uses come back."""

import pytest

from rules.engine import budget, turns
from rules.engine.abilities import pools_of
from rules.engine.actions import Action
from rules.engine.events import Happened
from tests.support.arena import SWORDS, hurting
from tests.support.duels import duel, says, told

POWERS = {
    "Roar": hurting(1, uses="3"),
    "Howl": hurting(1, uses="3", per="short rest"),
    "Rage": hurting(1, uses="3", per="day, and one at a short rest"),
    "Jab": hurting(1, uses="2", per="turn", takes="nothing"),
    "Breath": hurting(1, recharge=5),
    "Flurry": hurting(1, uses="5", pool="Focus Points", costs=2),
    "Tail": hurting(1, takes="legendary", costs=2),
    "Wing": hurting(1, takes="legendary", costs=2, uses="4"),
    "Claw": hurting(1, takes="legendary", costs=2, pool="Focus Points"),
    "Spell": hurting(1, uses="3", pool="slot 2"),
    "Pact": hurting(1, uses="3", pool="pact slot"),
}


def in_turn(name="Ash", **more):
    arena = duel(ash={"abilities": POWERS, "legendary": 3}, abilities=POWERS, **more)
    arena.run(turns.next_turn, arena[name])
    return arena


def left(arena, *pools, who="Ash"):
    return [budget.left(arena.scene, arena[who], pool) for pool in pools]


def spend(arena, **pools):
    for pool, amount in pools.items():
        arena.run(budget.spend, arena["Ash"], pool.replace("_", " "), amount)
    return arena


def paying(rule, arena, name, who="Ash"):
    return arena.run(rule, arena[who], name, arena[who].profile.monster.abilities[name]).returned


def test_uses_follow_their_formula_and_are_at_least_one():
    roar = duel(abilities={"Roar": {"uses": "mod"}, "Bite": {}})["Orc"].profile.monster.abilities
    assert [[each.most for each in pools_of(roar, {"mod": mod}).values()] for mod in (-1, 1, 3)] == [[1], [1], [3]]


def test_uses_stay_between_none_and_all_but_a_turn_can_gain_actions():
    arena = in_turn()
    assert left(spend(arena, Roar=9, Jab=2, action=1), "Roar", "Jab", "action") == [0, 0, 0]
    assert left(spend(arena, Roar=-1, action=1), "Roar", "action") == [1, 0]
    assert left(spend(arena, Roar=-9, action=-2), "Roar", "action") == [3, 2]
    assert not arena["Ash"].health.spent
    arena.run(budget.spend, arena["Ash"], "Roar")
    assert left(arena, "Roar") == [2]


def test_only_reactions_and_legendary_actions_are_counted_out_of_turn_and_none_before_the_first():
    def counted(arena):
        every = ("action", "bonus", "reaction", "legendary", "nothing")
        return [takes for takes in every if budget.is_counted(arena.scene, arena["Ash"], takes)]

    assert counted(in_turn()) == ["action", "bonus", "reaction", "legendary"]
    assert counted(in_turn("Orc")) == ["reaction", "legendary"]
    assert counted(duel()) == counted(in_turn(game=SWORDS)) == []


@pytest.mark.parametrize(("name", "after"), [("Tail", [1, 4, 5]), ("Wing", [2, 2, 5]), ("Claw", [2, 4, 3])])
def test_what_a_legendary_action_costs_comes_from_its_own_uses_if_it_has_any(name, after):
    paying(budget.pay, arena := in_turn("Orc"), name)
    assert left(arena, "legendary", "Wing", "Focus Points") == after


@pytest.mark.parametrize(
    ("name", "spent", "reason"),
    [
        ("Roar", {"action": 1}, "this turn's action"),
        ("Roar", {"Roar": 3}, "no Roar left. That comes back with a long rest"),
        ("Howl", {"Howl": 3}, "with any rest"),
        ("Jab", {"Jab": 2}, "with its next turn"),
        ("Breath", {"Breath": 1}, "on a d6 of 5 or more"),
        ("Flurry", {"Focus_Points": 4}, "has 1 Focus Points left"),
        ("Flurry", {"Focus_Points": 3}, None),
        ("Tail", {"legendary": 2}, "legendary actions"),
        ("Tail", {"legendary": 1}, None),
    ],
)
def test_a_refusal_says_what_is_lacking_and_when_it_comes_back(name, spent, reason):
    said = paying(budget.lacking, spend(in_turn(), **spent), name)
    assert reason in said if reason else not said


def test_what_forbids_reactions_leaves_actions_and_a_gm_can_allow_one():
    arena, action = in_turn().give("Ash", "Shocked", "no reactions"), Action(kind="use")
    asked = [(budget.cost("reaction"), action), (budget.cost("action"), action)]
    asked.append((budget.cost("reaction"), action.but(overruled=True)))
    refused, *allowed = [budget.obstacle(arena.scene, arena["Ash"], "", *each) for each in asked]
    assert "under Shocked" in refused.text and allowed == [None, None]


def test_only_the_party_is_told_what_is_left_and_once_for_each_pool():
    def pay_for(scene, *payments):
        for who, name in payments:
            budget.pay(scene, arena[who], name, arena[who].profile.monster.abilities[name])

    arena = in_turn().ally("Bo", abilities=POWERS)
    payments = [("Bo", "Pact"), ("Ash", "Roar"), ("Ash", "Pact"), ("Ash", "Pact"), ("Ash", "Jab"), ("Orc", "Roar")]
    arena.run(pay_for, *payments)
    said = [line for line in arena.said if "left" in line]
    assert said == ["Pact slot: 2 of 3 left.", "Roar: 2 of 3 left.", "Pact slot: 1 of 3 left."]
    assert [(each.in_history, each.quiet) for each in told(arena, Happened)] == [(True, True)] * 4


@pytest.mark.parametrize(
    ("pool", "amount", "words"),
    [
        ("slot 2", 9, "regains 2 level 2 slots"),
        ("pact slot", 2, "regains 2 pact slots"),
        ("Focus Points", 1, "regains 1 Focus Point"),
        ("Focus Points", 2, "regains 2 Focus Points"),
        ("bonus", 1, "gains 1 bonus action"),
    ],
)
def test_what_comes_back_is_told_and_is_no_more_than_was_spent(pool, amount, words):
    arena = spend(in_turn(), slot_2=2, pact_slot=2, Focus_Points=2)
    arena.run(budget.restore, arena["Ash"], pool, amount)
    assert [(each.words, each.in_history) for each in told(arena, Happened)] == [(words, pool != "bonus")]


@pytest.mark.parametrize(("face", "breaths"), [(4, 0), (5, 1), (6, 1)])
def test_a_turn_brings_back_its_own_and_rolls_for_a_recharge(face, breaths):
    arena = spend(in_turn(), action=1, Jab=2, Roar=1, Breath=1)
    arena.run(budget.begin_turn, arena["Ash"], faces=[face])
    assert left(arena, "action", "Jab", "Roar", "Breath") == [1, 2, 2, breaths] and arena.scene.rng.sides == [6]


@pytest.mark.parametrize(("is_long", "after"), [(False, [0, 3, 1, 1]), (True, [3, 3, 3, 1])])
def test_what_each_rest_brings_back(is_long, after):
    arena = spend(in_turn(), Roar=3, Howl=3, Rage=3, Breath=1)
    ash = arena["Ash"]
    arena.scene.put(ash.but(ash.health.but(spent={"Forgotten": 1} | ash.health.spent)))
    arena.run(budget.after_rest, ash, is_long)
    assert left(arena, "Roar", "Howl", "Rage", "Breath") == after and "Forgotten" not in arena["Ash"].health.spent


def test_movement_is_its_speed_with_each_dash_and_a_leap_less_what_it_has_gone():
    def feet():
        return budget.feet_left(arena.scene, arena["Ash"])

    arena = in_turn()
    assert feet() == 30 and spend(arena, dash=-1) and feet() == 60
    assert arena.give("Ash", "Jump", "+20 leap") and feet() == 80
    for gone, has in [(25, 55), (25, 30), (35, 0)]:
        arena.run(budget.move, arena["Ash"], gone)
        assert feet() == has
    arena = in_turn().give("Ash", "Jump", "+20 leap").give("Ash", "Grappled")
    assert feet() == 0


@pytest.mark.parametrize(("how", "safe"), [("half speed", False), ("half speed safely", True)])
@pytest.mark.parametrize("gone", [0, 10])
def test_a_given_move_is_half_its_speed_and_may_be_safe(how, safe, gone):
    arena = in_turn()
    ash, scene = arena["Ash"], arena.scene
    assert budget.safe_feet(scene, ash) == 0
    if gone:
        budget.move(scene, ash, gone)
    arena.run(budget.give_move, ash, how)
    assert (budget.feet_left(scene, ash), max(0, budget.safe_feet(scene, ash))) == (45 - gone, 15 * safe)
    assert says(arena, "may move 15 ft") and says(arena, "provoke no attack") == safe
    arena.run(budget.give_move, ash, how)
    assert budget.feet_left(scene, ash) == 60 - gone
    arena.give("Ash", "Grappled").run(budget.give_move, arena["Ash"], how)
    assert not arena.said


def test_haste_gives_one_action_and_only_in_its_turn():
    def can(arena):
        return budget.can_hasten(arena.scene, arena["Ash"])

    hasted, waiting = (in_turn(name).give("Ash", "Haste", "can take an extra action") for name in ("Ash", "Orc"))
    assert [can(in_turn()), can(waiting), can(hasted), can(spend(hasted, extra_action=1))] == [0, 0, 1, 0]
