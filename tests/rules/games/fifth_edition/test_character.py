"""A character in play: readied actions, what an action is taken to mean, d20 tricks and rests."""

import pytest

from rules.engine import rest
from rules.engine.actions import Action
from rules.engine.events import Checked, Rested
from rules.errors import RuleError
from tests.support.fifth_play import Bout, hero, mixed

READY = "Ready (an action)"


def ready(who):
    bout = Bout(who)
    bout.do("use", "Ready")
    bout.turn("Dummy")
    return bout


@pytest.mark.parametrize(("kind", "name"), [("attack", "Mace"), ("cast", "Guiding Bolt"), ("item", "Acid")])
def test_a_readied_action_takes_the_reaction(kind, name):
    bout = ready(mixed(Fighter=5, Cleric=1) if kind == "cast" else hero("Fighter", 5, gear="Mace, Acid"))
    done = bout.do(kind, name, "Dummy")
    assert (len(done.attacks), bout.left("reaction"), bout.under("Hero")) == (kind != "item", 0, [])


def test_with_no_reaction_the_readied_action_waits():
    bout = ready(hero("Cleric"))
    bout.spend("reaction")
    assert "reaction" in bout.refusal("cast", "Sacred Flame", "Dummy") and bout.under("Hero") == [READY]


@pytest.mark.parametrize(
    ("kind", "name", "more"),
    [("check", "Arcana", {}), ("use", "Shield", {"answering": True}), ("attack", "Unarmed Strike", {"provoked": True})],
)
def test_a_check_or_another_reaction_is_not_the_readied_action(kind, name, more):
    bout = ready(hero("Wizard", 5))
    assert bout.do(kind, name, **more).returned is None and READY in bout.under("Hero")


def test_in_its_own_turn_nothing_is_the_readied_action():
    bout = Bout(hero("Fighter"))
    bout.do("use", "Ready")
    bout.do("use", "Second Wind")
    assert (bout.under("Hero"), bout.turn_left) == ([READY], (0, 0, 1))


def test_leaving_a_form_takes_a_bonus_action_and_ending_anything_else_takes_nothing():
    bout = Bout(mixed(Druid=2, Barbarian=1))
    bout.do("use", "Wild Shape", choice="wolf")
    [form] = bout.under("Hero")
    assert "bonus action" in bout.refusal("end", form)
    bout.turn()
    bout.do("end", form)
    assert (bout.under("Hero"), bout.left("bonus")) == ([], 0)
    bout.turn()
    bout.do("use", "Rage")
    assert bout.do("end", "Rage").returned is None and bout.under("Hero") == []


@pytest.mark.parametrize("kind", ["use", "cast", "check"])
def test_a_feature_is_used_whichever_command_names_it(kind):
    bout = Bout(hero("Fighter"))
    bout.do(kind, "second wind")
    assert bout.used == ["uses Second Wind"]


def test_true_strike_attacks_only_once_it_is_cast():
    bout = Bout(hero("Sorcerer", gear="Mace", cantrips="True Strike, Light, Mage Hand, Message"))
    assert bout.dealt("cast", "True Strike", faces=(15, 1)) == 1 + 5
    assert not bout.do("cast", "True Strike", "Dummy").attacks
    bout.hp("Dummy", "=0")
    with pytest.raises(RuleError, match="dead already"):
        bout.do("cast", "True Strike", "Dummy")


def test_a_flurry_is_two_strikes_for_a_focus_point_and_the_bonus_action():
    bout = Bout(hero("Monk", 2))
    assert len(bout.do("use", "Flurry of Blows", "Dummy").attacks) == 2
    assert (bout.used, bout.left("Focus Points"), bout.turn_left) == (["uses Flurry of Blows"], 1, (1, 0, 1))
    assert "bonus action" in bout.refusal("use", "Flurry of Blows", "Dummy")
    bout.hp("Dummy", "=0")
    with pytest.raises(RuleError, match="dead already"):
        bout.do("use", "Flurry of Blows", "Dummy")
    bout.give("Hero", "stunned")
    with pytest.raises(RuleError, match="cannot do that"):
        bout.do("use", "Flurry of Blows")


def test_martial_arts_is_not_for_one_in_armor():
    assert "in armor" in Bout(hero("Monk", gear="Leather Armor")).refusal("use", "Martial Arts", "Dummy")


@pytest.mark.parametrize(("gear", "weapon", "feet"), [("Longbow, Mace", "Mace", 5), ("Glaive", "Glaive", 10)])
def test_an_opportunity_attack_is_with_the_best_melee_weapon(gear, weapon, feet):
    action, reach = hero("Fighter", gear=gear).profile.melee_attack
    assert (action.name, reach) == (weapon, feet)


def test_what_goes_off_by_itself_is_not_what_follows_a_hit():
    triggers = hero("Fighter", 10).profile.triggers
    assert {when: [use.name for use in uses] for when, uses in triggers.items()} == {"turn start": ["Heroic Warrior"]}


def test_the_answers_to_a_roll_have_their_numbers_filled_in():
    answers = mixed(Monk=3, Wizard=5).profile.answers
    assert {"Deflect Attacks", "Shield"} <= set(answers) and not {"Fireball", "Martial Arts"} & set(answers)
    assert hero("Fighter", 9).profile.answers["Indomitable"].adds_to_roll.strip("()") == "9"


@pytest.mark.parametrize(
    ("kind", "name", "covers"),
    [("use", "Preserve Life", True), ("use", "Divine Spark", False), ("cast", "Preserve Life", False)],
)
def test_what_covers_the_party(kind, name, covers):
    assert hero("Cleric", 3).profile.covers_party(Action(kind=kind, name=name)) == covers


@pytest.mark.parametrize(
    ("modifiers", "name", "counted"),
    [
        ("can take ten", "Stealth", 10),
        ("can take ten", "Nature", 3),
        ("can take fifteen", "cha", 15),
        ("can take fifteen", "Stealth", 3),
    ],
)
def test_a_floor_under_the_d20_is_for_its_own_checks(modifiers, name, counted):
    bout = Bout(hero("Fighter"))
    bout.give("Hero", "Sure", modifiers)
    [checked] = bout.do("check", name, faces=[3]).of(Checked)
    assert checked.check.total - checked.check.bonus.total == counted
    assert not bout.do("attack", "Unarmed Strike", "Dummy", faces=[3]).attacks[0].check.success


def test_an_aura_of_protection_lapses_while_its_paladin_cannot_act():
    bout = Bout(hero("Paladin", 6))
    assert [each.source for each in bout["Hero"].profile.aura] == ["Aura of Protection"]
    before = bout["Hero"].profile.defence("con save").total
    bout.give("Hero", "incapacitated")
    assert (before, bout["Hero"].profile.defence("con save").total) == (1 + 5, 1)


@pytest.mark.parametrize(("kind", "dice", "why"), [("respite", 1, "spends no Hit Dice"), ("pause", -1, "0 or more")])
def test_hit_dice_that_make_no_sense(kind, dice, why):
    hero("Fighter").profile.check_hit_dice("pause", 0)
    with pytest.raises(RuleError, match=why):
        hero("Fighter").profile.check_hit_dice(kind, dice)


@pytest.mark.parametrize(
    ("hurt", "wanted", "faces", "left"),
    [
        (15, None, (1,), (1, 2)),
        (15, 0, (), (2, 2)),
        (15, 3, (1, 1, 1), (0, 1)),
        (2, 3, (9,), (1, 2)),
        (0, 3, (), (2, 2)),
    ],
)
def test_a_short_rest_spends_the_largest_hit_dice_until_none_is_needed(hurt, wanted, faces, left):
    bout = Bout(mixed(Wizard=2, Fighter=2))
    bout.scene.put(bout["Hero"].but(bout["Hero"].health.but(damage=hurt)))
    done = bout.rest("pause", wanted, faces)
    assert (bout.left("d10"), bout.left("d6")) == left
    assert [type(each) for each in done.events][:1] == [Rested] and (hurt or len(done.events) == 1)


def test_a_long_rest_brings_every_hit_die_back():
    bout = Bout(hero("Fighter", 5))
    bout.hp("Hero", "=1")
    bout.rest("pause", 4, (1, 1, 1, 1))
    rest.rest(bout.scene, [bout["Hero"]], "respite")
    assert (bout["Hero"].hp, bout["Hero"].hit_dice_left, bout.left("d10")) == (44, 5, 5)
