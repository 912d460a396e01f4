"""Rolling what an ability's data leaves to the dice."""

import pytest

from rules.character.effect import Effect
from rules.content.boosts import Boost
from rules.content.modifiers import modifiers_text
from rules.engine.events import Checked, Rolled
from rules.engine.outcome_roller import OutcomeRoller
from rules.engine.use import Critical
from tests.support.arena import FIFTH, SWORDS
from tests.support.duels import duel, stat, told, zap, zap_of
from tests.support.playing import hero

EMPOWERED, MAXIMIZED = Boost(name="Empowered", percent=150), Boost(name="Maximized", maximizes=True)
REROLL = Boost(name="Rerolled", rerolls=True)


def outcome(ability, *faces, rolls=1, is_critical=False, arena=None, target="Orc", **keys):
    arena, use = arena or duel(), zap_of(ability, **keys)

    def roll(scene):
        roller = OutcomeRoller(scene, arena["Ash"], use)
        return roller.outcome(use.ability, use.ability, target and arena[target], rolls, is_critical)

    return arena.run(roll, faces=faces).returned


def amounts(damage, *faces, **keys):
    specs = [{"dice": each} if isinstance(each, str) else each for each in damage]
    return [each.amount for each in outcome({"damage": specs}, *faces, **keys).damage]


def effect(spec, *faces, ability=None, **keys):
    [found] = outcome({"effects": spec} | (ability or {}), *faces, **keys).effects
    return found


@pytest.mark.parametrize(
    ("damage", "faces", "keys", "dealt"),
    [
        (["2d6", "2d6"], [1, 2, 3, 4], {"damage_bonus": stat(2)}, [5, 7]),
        (["4"], [3], {"damage_bonus": stat(2, "+1d4 damage")}, [9]),
        (["1d6", "1d6-3"], [1, 1], {"damage_bonus": stat(-3), "least_damage": 1}, [1, 0]),
        (["7", "1d6"], [5], {"halved": True}, [3, 2]),
        (["skill+level"], [], {"skill": 3, "values": {"level": 4}}, [7]),
        (["2d6+1", "4"], [1, 3], {"boosts": (EMPOWERED,)}, [7, 4]),
        (["2d6"], [1, 1], {"boosts": (MAXIMIZED, EMPOWERED), "damage_bonus": stat(2)}, [21]),
        (["10d10"], [1] * 10, {"boosts": (MAXIMIZED,)}, [100]),
        (["1d6"], [2], {"boosts": (Boost(name="Silent"),)}, [2]),
        (["1d6", "1d6"], [2, 3], {}, [2, 3]),
        ([{"dice": "2", "type": "fire"}, "1", {"dice": "3", "type": "fire"}], [], {}, [5, 1]),
        ([{"dice": "2", "only": ["undead"]}, {"dice": "3", "only": ["humanoid"]}], [], {}, [3]),
        ([{"dice": "1d6", "extra": True}], [2], {"damage_bonus": stat(5)}, [2]),
    ],
)
def test_damage(damage, faces, keys, dealt):
    assert amounts(damage, *faces, **keys) == dealt


def test_a_critical_hit_rolls_its_damage_and_bonus_for_each_multiple_but_extra_dice_once():
    damage, bonus = ["1d6", {"dice": "1d4", "extra": True}, "5"], stat(2, "+1d8 damage")
    assert amounts(damage, 1, 2, 3, 8, 4, rolls=3, is_critical=True, damage_bonus=bonus) == [6 + 3 * 2 + 8, 4, 15]
    assert amounts(damage, 1, 2, 3, 8, 4, rolls=3, damage_bonus=bonus) == [1 + 2 + 8, 4, 5]
    assert amounts(["1d6"], 1, 1, rolls=2, is_critical=True, boosts=(MAXIMIZED,)) == [12]


def test_a_critical_hit_of_dice_alone_doubles_no_number():
    damage = ["d6+1", {"dice": "1d4", "extra": True}, "3d4"]
    keys = {"damage_bonus": stat(2, "+1d8 damage"), "critical": Critical(dice_only=True, more="1d12"), "rolls": 2}
    faces = (5, 6, 7, 8, 12, 4, *[1] * 6)
    assert amounts(damage, *faces, is_critical=True, **keys) == [5 + 6 + 1 + 2 + 7 + 8 + 12, 4, 6]


def test_only_a_weapons_first_damage_is_the_weapons():
    found = outcome({"damage": [{"dice": "1"}, {"dice": "1"}]}, weapon=("magic",), knocks_out=True)
    assert [each.weapon for each in found.damage] == [("magic",), None]
    assert (found.knocks_out, found.halved, found.never_kills, found.critical) == (True, False, False, False)


@pytest.mark.parametrize(
    ("values", "faces", "dealt"),
    [
        ({"mod": 2}, [3, 1, 2, 6, 5, 4], 3 + 6 + 5 + 4),
        ({"mod": 5}, [3, 4, 4, 6, 1], 4 + 4 + 6 + 1),
        ({"mod": 0}, [1, 1, 1, 1, 6], 9),
        ({}, [1, 1, 1, 1, 6], 9),
    ],
)
def test_empowered_spell_rerolls_the_lowest_dice_that_are_under_their_average(values, faces, dealt):
    assert amounts(["4d6"], *faces, boosts=(REROLL,), values=values) == [dealt]


def test_it_rerolls_for_one_roll_of_damage_and_for_no_healing():
    arena = duel()
    assert amounts(["1d6", "1d6", "1d6"], 6, 1, 5, 2, boosts=(REROLL,), arena=arena) == [6, 5, 2]
    assert [each.altered for each in told(arena, Rolled)] == [(), ("Rerolled (1 → 5)",), ()]
    assert outcome({"heals": "1d20"}, 1, boosts=(REROLL,)).heals == 1


def test_dice_are_rolled_and_shown_once_for_all_targets_but_a_foes_are_not_shown():
    arena, blast = duel().foe("Imp"), {"damage": {"dice": "1d20"}, "area": True}
    zap(arena, blast, "Orc", "Imp", faces=[6], boosts=(EMPOWERED,), halved=True)
    assert arena.wounds == {"Orc": 4, "Imp": 4}
    assert [(each.total, each.altered) for each in told(arena, Rolled)] == [(4, ("Empowered", "halved"))]
    assert not zap(arena, blast, "Ash", by="Orc").of(Rolled)


def test_a_fixed_amount_is_shown_only_if_nothing_else_would_show_it():
    def shown(*targets, **keys):
        return [each.total for each in zap(duel(), {"damage": {"dice": "4"}}, *targets, **keys).of(Rolled)]

    assert [shown("Orc"), shown("Orc", damage_bonus=stat(1)), shown(), shown("Orc", halved=True)] == [[], [], [4], [2]]


def test_a_distortion_halves_healing_and_time_but_not_modifiers_or_uses():
    ability = {"heals": "9", "temporary_hp": "7", "mends": "5", "hit_dice": 2, "restores": {"Rage": "4"}}
    for halved, expected in [(False, (9, 7, 5, 2)), (True, (4, 3, 2, 1))]:
        found = outcome(ability, halved=halved)
        assert (found.heals, found.temporary_hp, found.mends, found.healing_halves) == expected
        assert found.restores == (("Rage", 4),)
    found = effect({"modifiers": "+skill str", "lasts": "9 rounds"}, skill=4, halved=True)
    assert (found.modifiers[0].amount, found.rounds) == (4, 4)


def test_one_who_heals_fully_gets_the_most_of_the_dice():
    assert outcome({"heals": "2d8+1"}, arena=duel(modifiers="can heal fully")).heals == 17


@pytest.mark.parametrize(
    ("lasts", "keys", "rounds"),
    [
        ("1 minute 2 rounds", {}, 12),
        ("until removed", {}, None),
        ("1 round", {"halved": True}, 1),
        ("3 rounds", {"boosts": (Boost(name="Extended", lasts_times=2),)}, 6),
        ("16 hours", {"boosts": (Boost(name="Extended", lasts_times=2, lasts_most_hours=24),)}, 24 * 600),
        ("2 days", {"boosts": (Boost(name="Extended", lasts_times=2, lasts_most_hours=24),)}, 48 * 600),
    ],
)
def test_how_long_an_effect_lasts(lasts, keys, rounds):
    assert effect({"lasts": lasts}, **keys).rounds == rounds


@pytest.mark.parametrize(
    ("until", "whose", "at_end"),
    [
        ("its turn starts", "Orc", False),
        ("its turn ends", "Orc", True),
        ("my turn starts", "Ash", False),
        ("my turn ends", "Ash", True),
        ("this turn ends", "Orc", True),
    ],
)
def test_whose_turn_ends_an_effect(until, whose, at_end):
    found = effect({"until": until}, arena=(arena := duel()))
    assert (found.rounds, found.timers, found.at_turn_end) == (0, (arena[whose].id,), at_end)


def test_dice_stay_on_what_is_rolled_and_are_rolled_now_for_a_figure():
    written = "+1d4 attack, -1d6 str, resist fire 1d8, +skill ac, +1 ac against its maker"
    found = effect({"modifiers": written}, 5, 7, skill=3).modifiers
    assert modifiers_text(found) == "+1d4 attack, -5 str, resist fire 7, +3 ac, +1 ac against ash"


def test_a_condition_takes_the_books_modifiers_with_its_own_and_as_many_times_as_it_is_given():
    found = effect({"name": "Exhaustion", "times": "2", "modifiers": "-1 ac"})
    assert modifiers_text(found.modifiers) == "-4 d20, -10 speed, -2 ac"


@pytest.mark.parametrize(("soaks", "points"), [("skill-9", 1), ("skill", 4), ("10*skill", 30)])
def test_what_a_ward_soaks_has_limits(soaks, points):
    assert effect({"soaks": soaks, "soaks_most": 30}, skill=4).soaks == points


@pytest.mark.parametrize(("keys", "dc"), [({"bonus": 4}, 15), ({"against_dc": 13}, 13), ({"bonus": 4, "dc": 12}, 12)])
def test_a_repeated_save_and_an_escape_are_against_the_makers_number(keys, dc):
    found = effect({"save": "wis save", "escape": 0, "worsens": {"name": "Stunned"}}, **keys)
    assert (found.save.dc, found.escape, found.save.worsens[0].name) == (dc, dc, "Stunned")
    assert effect({"escape": 20}, **keys).escape == 20


def test_an_effect_keeps_its_makers_numbers():
    found = effect({"bleeds": "skill", "adds": {"dice": "skill"}}, skill=3)
    assert (found.bleeds, found.adds.dice, found.regains, found.retorts) == ("3", "3", None, None)


def test_damage_breaks_a_charm_but_no_domination():
    specs = [{"control": "charm"}, {"control": "dominate"}, {"control": "charm", "ends_on": ["attack"]}]
    assert [effect(each).ends_on for each in specs] == [("damage",), (), ("attack",)]


@pytest.mark.parametrize(
    ("spec", "ability", "tier", "kept_by"),
    [
        ({}, {}, 2, ""),
        ({}, {"dispellable": False, "concentration": True}, None, "Zap"),
        ({"name": "Prone"}, {}, None, ""),
        ({"name": "Prone"}, {"lasts": "1 round"}, 2, ""),
        ({"name": "Strength Drained", "lasts": "until removed"}, {"concentration": True}, None, ""),
    ],
)
def test_what_a_spell_upholds_ends_with_it(spec, ability, tier, kept_by):
    found = effect(spec, ability=ability, tier=2)
    assert (found.tier, found.kept_by) == (tier, kept_by)


@pytest.mark.parametrize(
    ("limit", "takes_hold"),
    [
        ({"up_to_hd": 4}, True),
        ({"up_to_hd": 3}, False),
        ({"from_hd": 4}, True),
        ({"from_hd": 5}, False),
        ({"up_to": "medium"}, True),
        ({"up_to": "small"}, False),
        ({"on_caster": True}, False),
        ({"on_critical": True}, False),
    ],
)
def test_whom_an_effect_takes_hold_of(limit, takes_hold):
    assert bool(outcome({"effects": limit}, arena=duel(hit_dice=4)).effects) == takes_hold


def test_no_limit_of_hit_dice_holds_for_its_user_or_with_no_target_and_a_critical_brings_its_own():
    assert effect({"up_to_hd": 0}, target="Ash") and effect({"up_to_hd": 0}, target=None)
    assert not outcome({"effects": {"from_hd": 1}}, target=None).effects
    assert effect({"on_critical": True}, is_critical=True)


def test_what_lasts_and_gives_nothing_leaves_a_reminder():
    assert [(each.name, each.rounds) for each in outcome({"lasts": "1 minute"}, choice="red").effects] == [
        ("Zap (red)", 10)
    ]
    assert not any(outcome({"lasts": "1 minute"} | each).effects for each in ({"zone": True}, {"repeats": "bonus"}))
    assert outcome({}, effects=(Effect(name="Given"),)).effects[0].name == "Given"


def test_one_of_several_effects_is_drawn():
    ability = {"one_of": [{"name": "Prone"}, {"name": "Stunned"}, {"name": "Blinded"}]}
    assert [outcome(ability, face).effects[0].name for face in (1, 2, 3)] == ["Prone", "Stunned", "Blinded"]


def test_what_goes_by_hit_dice_or_size():
    arena = duel(hit_dice=4)
    assert [outcome({"kills_up_to_hd": most}, arena=arena).kills for most in (None, 3, 4)] == [False, False, True]
    assert not outcome({}).kills and not outcome({"kills_up_to_hd": 4}, target=None).kills
    assert [outcome({"revives": "with its hit dice"}, arena=arena, target=who).heals for who in ("Orc", None)] == [4, 1]
    assert [outcome({"pushes": 10, "pushes_up_to": size}).pushes for size in ("medium", "small")] == [10, 0]


@pytest.mark.parametrize(
    ("game", "face", "keys", "highest"),
    [
        (FIFTH, 11, {"tier": 3, "values": {"mod": 4}}, 5),
        (FIFTH, 2, {"tier": 3}, 3),
        (FIFTH, 14, {}, 4),
        (FIFTH, 2, {}, 0),
        (SWORDS, 11, {"skill": 9}, 3),
    ],
)
def test_the_highest_tier_that_a_dispelling_ends(game, face, keys, highest):
    assert outcome({"dispels": 5}, face, arena=(arena := duel(game)), **keys).dispels == highest
    assert len(told(arena, Rolled | Checked)) == 1


def test_two_makers_marks_on_one_creature_stay_apart():
    arena = duel().ally("Bo")
    for maker in ("Ash", "Ash", "Bo"):
        zap(arena, {"effects": [{"name": "Mark", "marks": True}, {"name": "Plain"}]}, "Orc", by=maker)
    assert arena.under("Orc") == ["Mark", "Plain", "Mark (Bo)"]


def test_a_distortion_halves_a_critical_hits_own_dice_no_more_than_once():
    assert amounts(["8"], 6, is_critical=True, halved=True, critical=Critical(more="1d6")) == [4 + 6]


def test_dice_are_shown_under_the_name_of_what_they_are_for():
    effect({"name": "Exhaustion", "times": "1d4", "lasts": "1d4 hours"}, 2, 3, arena=(arena := duel()))
    assert [(each.what, each.total) for each in told(arena, Rolled)] == [("Exhaustion", 2), ("hours", 3)]


def test_a_threat_that_waits_shows_what_it_deals_if_it_is_confirmed():
    arena = duel(SWORDS).join(hero("hd 9"))
    result = zap(arena, {"against": "ac", "damage": {"dice": "1d6"}}, "Vex", faces=[20, 10, 2, 5])
    assert [(each.total, each.condition) for each in result.of(Rolled)] == [(2, ""), (7, "if confirmed")]


def test_extra_dice_are_rolled_only_once_for_a_critical_hit():
    damage = [{"dice": "1d4", "extra": True}, "1d6"]
    assert amounts(damage, 4, 6, 5, rolls=2, is_critical=True) == [4, 11]
