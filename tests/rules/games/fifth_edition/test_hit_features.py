"""What features add to a hit. The hero has Str +3, Dex +4 and Cha +5. The figures are the SRD's."""

import pytest

from rules.engine import budget
from rules.engine.events import Defended, Hurt
from tests.support.arena import Arena
from tests.support.fifth_play import Bout, hero

MISS = 1


def rogue(level=1, **more):
    return Bout(hero("Rogue", level, gear="Dagger, Mace, Light Crossbow", masteries="Whip, Club"), **more)


@pytest.mark.parametrize(
    ("weapon", "more", "faces", "dealt", "is_reminded"),
    [
        ("Dagger", {}, (15, 1), 1 + 4, True),
        ("Dagger", {"options": "sneak"}, (15, 1, 6), 1 + 4 + 6, False),
        ("Light Crossbow", {"mode": "advantage"}, (15, 2, 1, 6), 1 + 4 + 6, False),
        ("Dagger", {"mode": "disadvantage", "options": "sneak"}, (15, 15, 1), 1 + 4, False),
        ("Mace", {"options": "sneak"}, (15, 1), 1 + 3, False),
    ],
)
def test_a_rogue_is_reminded_only_when_an_ally_would_give_sneak_attack(weapon, more, faces, dealt, is_reminded):
    bout = rogue()
    assert bout.dealt("attack", weapon, faces=faces, **more) == dealt
    assert ("No Sneak Attack" in bout.notes) == is_reminded


@pytest.mark.parametrize(("ally", "dice"), [("D2", (6,)), ("H8", ())])
def test_a_map_says_whether_an_ally_is_beside_the_target(ally, dice):
    arena = Arena().join(hero("Rogue", gear="Dagger"), "B2").foe("Foe", "C2").ally("Ally", ally)
    arena.act("Hero", "Dagger", "Foe", kind="attack", faces=(15, 1, *dice))
    assert arena.wounds == {"Foe": 1 + 4 + sum(dice)} and "Sneak" not in " ".join(arena.said)


def test_once_a_turn_holds_across_commands_and_out_of_a_fight_within_one():
    bout = rogue()
    bout.do("attack", "Dagger", "Dummy", options="sneak", faces=[15])
    assert bout.dealt("attack", "Dagger", options="sneak", overruled=True, faces=(15, 1)) == 1 + 4
    bout = Bout(hero("Ranger", 5, gear="Mace"))
    bout.hp("Dummy", "-1")
    bout.end()
    assert bout.dealt("attack", "Mace", faces=(15, 1, 8, 15, 1)) == 4 + 8 + 4


@pytest.mark.parametrize(
    ("level", "options", "added", "dice_left"),
    [
        (5, "sneak, cunning trip, withdraw", ["trip"], 2),
        (11, "sneak, cunning trip, withdraw, poison", ["trip", "withdraw"], 4),
        (14, "sneak, daze, withdraw", ["daze", "withdraw"], 4),
        (5, "withdraw", [], 0),
    ],
)
def test_cunning_strike_has_one_effect_or_two_from_level_11(level, options, added, dice_left):
    bout = rogue(level)
    assert bout.dealt("attack", "Dagger", options=options, faces=(15, 1, *[1] * dice_left)) == 1 + 4 + dice_left
    assert bout.used == [f"adds Cunning Strike ({each})" for each in added]
    assert budget.safe_feet(bout.scene, bout["Hero"]) == 15 * ("withdraw" in added)


def test_what_a_strike_leaves_to_the_table_is_said():
    bout = rogue(5)
    bout.do("attack", "Dagger", "Dummy", options="sneak, poison", faces=[15])
    assert "Poisoner's Kit" in bout.notes


@pytest.mark.parametrize(("monster", "falls"), [("ogre", True), ("hill giant", False)])
def test_hills_tumble_fells_nothing_above_large_and_is_then_not_spent(monster, falls):
    bout = Bout(hero("Barbarian", race="Hill Goliath", gear="Mace"), monsters=monster)
    bout.do("attack", "Mace", *bout.foes, options="tumble", faces=[15])
    assert (bout.under(*bout.foes), bout.left("Hill's Tumble")) == (["Prone"] * falls, 2 - falls)
    assert ("too large" in bout.notes) != falls


def test_a_feature_with_uses_follows_only_the_first_hit_of_a_command():
    bout = Bout(hero("Barbarian", 5, "Fire Goliath", "Mace"))
    assert bout.dealt("attack", "Mace", options="burn", faces=(15, 1, 10, 15, 1)) == 4 + 10 + 4
    assert bout.left("Fire's Burn") == 3 - 1


def test_radiant_strikes_follow_every_melee_hit():
    bout = Bout(hero("Paladin", 11, gear="Mace"))
    assert bout.dealt("attack", "Mace", faces=(15, 1, 8, 15, 1, 8)) == 2 * (4 + 8)


@pytest.mark.parametrize(("kind", "name", "options"), [("attack", "Mace", "opportunity"), ("use", "Retaliation", "")])
def test_a_reaction_is_not_its_makers_turn(kind, name, options):
    bout = Bout(hero("Barbarian", 10, gear="Mace"))
    for each in ("Rage", "Reckless Attack"):
        bout.do("use", each)
    assert bout.dealt(kind, name, options=options, faces=(15, 15, 1)) == 1 + 3 + 3
    assert bout.dealt("attack", "Mace", options="single", faces=(15, 15, 1, 2, 2, 2)) == 1 + 3 + 3 + 6


def test_a_grapplers_grab_is_only_for_the_attack_action():
    bout = Bout(hero("Monk", 4, feat="Grappler"))
    assert not bout.do("use", "Martial Arts", "Dummy", options="grappler", faces=[15]).of(Defended)


def test_a_hit_has_one_open_hand_technique():
    bout = Bout(hero("Monk", 3))
    bout.do("use", "Flurry of Blows", "Dummy", options="addle, topple", faces=(15, 1, MISS))
    assert bout.used == ["uses Flurry of Blows", "adds Open Hand Technique (addle)"]


@pytest.mark.parametrize(
    ("level", "dice", "under"), [(13, (9,), ["Hamstrung"]), (17, (9, 9), ["Hamstrung", "Sundered"])]
)
def test_brutal_strike_has_two_effects_from_level_17_and_deals_its_damage_once(level, dice, under):
    bout = Bout(hero("Barbarian", level, gear="Club"))
    faces = (15, 1, *dice, MISS, MISS)
    assert bout.dealt("attack", "Club", options="hamstring, sundering, no mastery", faces=faces) == 4 + sum(dice)
    assert bout.under("Dummy") == under
    assert bout.used == ["uses Reckless Attack", "gives up advantage for Brutal Strike"]


@pytest.mark.parametrize(
    ("who", "effect", "mode"),
    [("Hero", "poisoned", None), ("Dummy", "invisible", None), ("Hero", "deafened", "disadvantage")],
)
def test_no_brutal_strike_with_disadvantage(who, effect, mode):
    bout = Bout(hero("Barbarian", 9, gear="Mace"))
    bout.give(who, effect)
    assert bout.dealt("attack", "Mace", options="hamstring, single", mode=mode, faces=(15, 1)) == 1 + 3
    assert bout.used == ["uses Reckless Attack"]


@pytest.mark.parametrize(
    ("weapon", "options", "under"), [("Flail", "", ["Sap"]), ("Flail", "slow", ["Slow Mastery"]), ("Club", "slow", [])]
)
def test_a_tactical_master_swaps_a_mastery_that_it_has(weapon, options, under):
    bout = Bout(hero("Fighter", 9, gear="Flail, Club"))
    bout.do("attack", weapon, "Dummy", options=f"single, {options}", faces=[15])
    assert bout.under("Dummy") == under


@pytest.mark.parametrize(("face", "feet"), [(18, 0), (19, 15)])
def test_a_champions_critical_hit_begins_at_19(face, feet):
    bout = Bout(hero("Fighter", 3, gear="Mace"))
    bout.do("attack", "Mace", "Dummy", faces=[face])
    assert budget.safe_feet(bout.scene, bout["Hero"]) == feet


def test_topple_is_a_save_against_the_weapons_dc():
    bout = Bout(hero("Fighter", gear="Maul", masteries="Maul, Whip, Pike"))
    [save] = bout.do("attack", "Maul", "Dummy", faces=(15, 1, 1, 12)).of(Defended)
    assert (save.check.dc, bout.under("Dummy")) == (8 + 2 + 3, ["Prone"])


def test_a_savage_attacker_rolls_one_weapons_damage_twice_a_turn():
    bout = Bout(hero("Barbarian", 5, gear="Mace"))
    bout.give("Hero", "Savage", "can reroll damage")
    assert bout.dealt("attack", "Mace", faces=(15, 2, 5, 15, 1)) == 5 + 3 + 1 + 3
    assert bout.notes.count("higher of two") == 1


@pytest.mark.parametrize(("name", "weapon"), [("Monk", "Unarmed Strike"), ("Fighter", "Blowgun")])
def test_a_savage_attacker_needs_a_weapon_with_dice(name, weapon):
    bout = Bout(hero(name, gear="Blowgun"))
    bout.give("Hero", "Savage", "can reroll damage")
    assert bout.dealt("attack", weapon, faces=[15]) and "higher of two" not in bout.notes


@pytest.mark.parametrize(("guard", "kinds"), [("+0 ac", ["bludgeoning"]), ("resist bludgeoning", ["force"])])
def test_empowered_strikes_deal_force_only_where_that_hurts_more(guard, kinds):
    bout = Bout(hero("Monk", 6))
    bout.give("Dummy", "Guarded", guard)
    [hurt] = bout.do("attack", "Unarmed Strike", "Dummy", options="single", faces=[15]).of(Hurt)
    assert [each.type for each in hurt.dealt] == kinds


def test_a_smite_is_cast_on_the_first_hit_with_its_slot():
    bout = Bout(hero("Paladin", 5, gear="Mace"))
    assert bout.dealt("attack", "Mace", options="smite 2", faces=(15, 1, 2, 2, 2, 15, 1)) == 4 + 6 + 4
    assert (bout.used, bout.left("slot 2"), bout.left("bonus")) == (["casts Divine Smite (level 2)"], 1, 0)


def test_a_smite_that_lasts_is_concentrated_on():
    bout = Bout(hero("Paladin", 5, gear="Mace"))
    assert bout.dealt("attack", "Mace", options="shining, single", faces=(15, 1, 2, 2)) == 4 + 4
    assert bout.under("Dummy") == ["Shining Smite"] and bout["Hero"].effect("Shining Smite").sustained


def test_a_smite_does_not_linger_on_the_dead():
    bout = Bout(hero("Paladin", 5, gear="Mace"), monsters="rat")
    bout.do("attack", "Mace", "Rat", options="shining", faces=[15])
    assert bout.under("Hero") == []


def test_vex_is_on_the_attacker_after_its_attack():
    bout = Bout(hero("Rogue", gear="Shortsword"))
    bout.do("attack", "Shortsword", "Dummy", faces=[15])
    assert (bout.under("Hero"), bout.under("Dummy")) == (["Vex"], [])


def test_cunning_strike_can_spend_every_sneak_die():
    """Knocking out costs six of the seven."""
    bout = rogue(14)
    assert bout.dealt("attack", "Dagger", options="sneak, cunning knock out, withdraw", faces=(15, 1)) == 1 + 4
    assert len(bout.used) == 2


def test_added_damage_has_its_own_type_or_else_the_weapons():
    bout = Bout(hero("Ranger", 3, "Fire Goliath", "Mace"))
    bout.hp("Dummy", "-1")
    bout.give("Dummy", "Guarded", "resist bludgeoning")
    assert bout.dealt("attack", "Mace", options="burn", faces=(15, 1, 8, 3)) == (1 + 3 + 8) // 2 + 3
