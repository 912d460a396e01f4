"""What using a feature needs, costs and says. The hero has Wis +2 and Cha +5. The figures are the SRD's."""

from collections import Counter
from itertools import product

import pytest

from rules.content.abilities import Ability
from rules.engine import budget
from rules.engine.events import AttacksLeft, Defended, Rolled
from rules.errors import RuleError
from rules.games.fifth_edition import features, needs
from tests.support.arena import Arena
from tests.support.fifth_play import BOOK, Bout, hero, mixed

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")
"""It has 44 hit points."""


def facts(bout):
    return needs.holding(bout.scene, bout["Hero"])


@pytest.mark.parametrize(("text", "found"), [("wind", "Step of the Wind"), ("of", None), ("qqq", None)])
def test_a_word_names_a_feature_if_only_one_has_it(text, found):
    assert features.feature_named(hero("Monk", 3).profile, text) == found


@pytest.mark.parametrize(
    "key",
    ["damage", "heals", "temporary_hp", "restores", "pushes", "summons", "summons_stay", "casts", "shares", "moves"],
)
def test_any_one_outcome_makes_a_feature_applied(key):
    assert features.is_applied(Ability().but(**{key: "1"})) and not features.is_applied(Ability())


def test_what_holds_as_a_turn_is_spent():
    bout, always = Bout(hero("Monk", 3)), {"no heavy armor", "no armor or shield"}
    assert facts(bout) == always | {"no movement", "initiative", "no attack roll", "the start of your turn"}
    bout.turn()
    budget.move(bout.scene, bout["Hero"], 5)
    for pool in ("action", "bonus", "reaction", "Focus Points"):
        bout.spend(pool)
    assert facts(bout) == always | {"no reaction", "no bonus action", "no attack roll"}
    bout.spend("Focus Points", 2)
    assert "no focus points" in facts(bout)
    bout.turn("Dummy")
    assert "the start of your turn" in facts(bout)


def test_what_holds_outside_a_fight():
    bout = Bout(hero("Fighter", 5, gear="Chain Mail"))
    bout.end()
    any_time = {
        "no movement",
        "initiative",
        "no attack roll",
        "the start of your turn",
        "no reaction",
        "no bonus action",
    }
    assert facts(bout) == any_time | {"no fight"}
    bout.scene.fighting = True
    assert facts(bout) == any_time


@pytest.mark.parametrize(
    ("name", "level", "feature", "target", "why"),
    [
        ("Fighter", 9, "Indomitable", (), "is a button"),
        ("Fighter", 2, "Tactical Mind", (), "is a button"),
        ("Rogue", 5, "Uncanny Dodge", (), "is a button"),
        ("Rogue", 20, "Stroke of Luck", (), "is a button"),
        ("Monk", 3, "Deflect Attacks", (), "is a button"),
        ("Monk", 14, "Disciplined Survivor", (), "is a button"),
        ("Monk", 5, "Stunning Strike", (), "follows a hit"),
        ("Monk", 10, "Self-Restoration", (), "works by itself"),
        ("Fighter", 1, "Second Wind", ("Friend",), "not aimed at another"),
        ("Bard", 1, "Bardic Inspiration", (), "for somebody else"),
        ("Bard", 1, "Bardic Inspiration", ("Hero",), "for somebody else"),
        ("Bard", 5, "Font of Inspiration", (), "has spent no Bardic Inspiration"),
        ("Monk", 3, "Uncanny Metabolism", (), "has spent no Focus Points"),
        ("Paladin", 1, "Lay On Hands", ("Friend",), "Friend is at full health"),
        ("Cleric", 3, "Preserve Life", ("Friend",), "Nobody there is under half"),
    ],
)
def test_what_is_refused(name, level, feature, target, why):
    with pytest.raises(RuleError, match=why):
        Bout(hero(name, level), FRIEND).do("use", feature, *target)


def test_a_slot_that_the_character_lacks_is_not_spent():
    with pytest.raises(RuleError, match="has no slot 5"):
        Bout(hero("Sorcerer", 3)).do("use", "Font of Magic", choice="spend slot 5")


def test_what_also_heals_is_of_use_with_nothing_spent():
    bout = Bout(hero("Monk", 3))
    bout.hp("Hero", "=1")
    assert bout.dealt("use", "Uncanny Metabolism", "Hero", faces=[2]) == -(2 + 3)


def test_a_need_that_is_unmet_can_be_overruled():
    bout = Bout(hero("Barbarian", gear="Chain Mail"))
    assert "does not work in heavy armor" in bout.refusal("use", "Rage")
    bout.do("use", "Rage", overruled=True)
    assert (bout.used, bout.under("Hero"), bout.left("Rage")) == (["uses Rage"], ["Rage"], 1)


def test_a_form_has_no_species_traits_unless_a_gm_says_so():
    bout = Bout(hero("Druid", 2, "Orc"))
    bout.do("use", "Wild Shape", choice="wolf")
    assert "in this form" in bout.refusal("use", "Adrenaline Rush")
    assert bout.do("use", "Adrenaline Rush", overruled=True).returned is None
    assert not bout["Hero"].profile.triggers


def test_the_stunned_use_nothing_but_a_second_try_at_a_save():
    bout = Bout(hero("Fighter", 9, "Stone Goliath"))
    bout.give("Hero", "stunned")
    for feature in ("Action Surge", "Stone's Endurance"):
        with pytest.raises(RuleError, match="cannot do that"):
            bout.do("use", feature)
    done = bout.do("use", "Indomitable", answering=True)
    assert (bout.left("Indomitable"), done.of(Rolled), "For the table" in bout.notes) == (0, [], False)


@pytest.mark.parametrize(
    ("name", "feature", "total"), [("Bard", "Cutting Words", 4), ("Fighter", "Stone's Endurance", 4 + 1)]
)
def test_dice_for_the_table_are_rolled(name, feature, total):
    bout = Bout(hero(name, 3, "Stone Goliath"))
    assert [each.total for each in bout.do("use", feature, faces=[4]).of(Rolled)] == [total]
    assert "For the table: Taking it off" in bout.notes


def test_what_the_bot_does_not_apply_is_said():
    bout = Bout(hero("Druid", 5))
    bout.do("use", "Stonecunning")
    assert BOOK.races.find("Dwarf").features["Stonecunning"].summary in bout.notes
    assert bout.under("Hero") == ["Stonecunning"]
    bout = Bout(hero("Paladin", 3))
    bout.do("use", "Sacred Weapon")
    assert "For the table: That it is for one weapon" in bout.notes


@pytest.mark.parametrize(("targets", "is_told"), [((), True), (("Dummy",), False)])
def test_with_no_target_the_dc_is_told(targets, is_told):
    bout = Bout(hero("Cleric", 2))
    bout.do("use", "Divine Spark", *targets, choice="radiant")
    assert ("The Con save is against DC 12." in bout.notes) == is_told


def test_a_spark_asks_what_it_is_for_and_is_not_for_the_dead():
    bout = Bout(hero("Cleric", 2))
    [save] = bout.do("use", "Divine Spark", "Dummy", choice="necrotic").of(Defended)
    assert save.check.dc == 8 + 2 + 2 and "action" in bout.refusal("use", "Divine Spark", choice="radiant")
    assert bout.do("use", "Divine Spark").returned.answers == ("heal", "radiant", "necrotic")
    bout.hp("Dummy", "=0")
    with pytest.raises(RuleError, match="dead already"):
        bout.do("use", "Divine Spark", "Dummy", choice="radiant")


def test_only_choices_that_can_be_paid_and_do_something_are_offered():
    bout = Bout(hero("Sorcerer", 5))
    for pool, amount in (("slot 1", 4), ("slot 3", 1), ("Sorcery Points", 2)):
        bout.spend(pool, amount)
    offered = bout.do("use", "Font of Magic").returned.answers
    assert offered == ("make slot 1", "make slot 2", "spend slot 2", "spend slot 3")
    bout.spend("Sorcery Points", 3)
    for level in (2, 3):
        bout.spend(f"slot {level}", 3)
    with pytest.raises(RuleError, match="nothing to give"):
        bout.do("use", "Font of Magic")


@pytest.mark.parametrize(
    ("spent", "paid"), [([], "slot 1"), (["slot 1"], "slot 2"), (["slot 1", "slot 2", "slot 3"], "pact slot")]
)
def test_any_slot_is_the_lowest_that_is_left(spent, paid):
    bout = Bout(mixed(Bard=5, Warlock=9) if paid == "pact slot" else hero("Bard", 5))
    for pool in ("Bardic Inspiration", *spent):
        bout.spend(pool, 9)
    had = bout.left(paid)
    bout.do("use", "Font of Inspiration")
    assert bout.left(paid) == had - 1
    for pool in bout["Hero"].profile.pools:
        bout.spend(pool, 9)
    assert paid == "pact slot" or "no slot 1 left" in bout.refusal("use", "Font of Inspiration")


@pytest.mark.parametrize("levels", range(7))
def test_every_set_of_slots_that_fits_is_found_once(levels):
    spent = Counter({1: 2, 2: 1, 3: 2, 4: 0})
    every = (
        sum(((level,) * n for level, n in zip((3, 2, 1), numbers, strict=True)), ())
        for numbers in product(range(3), range(2), range(3))
    )
    assert list(features._slot_sets(spent, levels)) == sorted(
        (each for each in every if sum(each) <= levels), reverse=True
    )


def resting_wizard(level, *spent):
    bout = Bout(hero("Wizard", level))
    for slot in spent:
        bout.spend(f"slot {slot}")
    bout.end()
    return bout


@pytest.mark.parametrize(
    ("level", "spent", "choice", "still_spent"),
    [(3, (1, 1, 1), None, [1]), (5, (1, 2, 3), "1 2", [3]), (5, (1, 2, 3), "2", [1, 3]), (11, (5, 6), None, [6])],
)
def test_arcane_recovery_brings_back_half_the_level_and_nothing_above_5(level, spent, choice, still_spent):
    bout = resting_wizard(level, *spent)
    bout.do("use", "Arcane Recovery", choice=choice)
    assert bout["Hero"].health.spent == {"Arcane Recovery": 1} | {f"slot {each}": 1 for each in still_spent}


def test_arcane_recovery_asks_only_between_equals():
    bout = resting_wizard(5, 1, 2, 3)
    assert bout.do("use", "Arcane Recovery").returned.answers == ("level 3", "level 2 + level 1")
    with pytest.raises(RuleError, match=r"as in choice:3$"):
        bout.do("use", "Arcane Recovery", choice="3 1")
    with pytest.raises(RuleError, match="has spent no slot"):
        resting_wizard(3).do("use", "Arcane Recovery")


@pytest.mark.parametrize(("hurt", "typed", "healed"), [(1, None, 1), (12, "12 HP", 12), (40, "25", 25), (12, "1", 1)])
def test_lay_on_hands_spends_what_is_typed(hurt, typed, healed):
    bout = Bout(hero("Paladin", 5), FRIEND)
    bout.hp("Friend", f"-{hurt}")
    assert (bout.dealt("use", "Lay On Hands", "Friend", choice=typed), bout.left("Lay On Hands")) == (
        -healed,
        25 - healed,
    )


@pytest.mark.parametrize("typed", ["0", "-3", "lots", "10000"])
def test_lay_on_hands_takes_a_number(typed):
    with pytest.raises(RuleError, match="how much to spend"):
        Bout(hero("Paladin", 5)).do("use", "Lay On Hands", choice=typed)


def test_one_touch_is_one_bonus_action_on_one_creature():
    bout = Bout(hero("Paladin", 5), FRIEND)
    bout.hp("Hero", "-9")
    for choice in ("poison", "2"):
        assert bout.do("use", "Lay On Hands", choice=choice).returned is None
    assert (bout["Hero"].health.damage, bout.left("Lay On Hands"), bout.left("bonus")) == (7, 25 - 5 - 2, 0)
    assert "bonus action" in bout.refusal("use", "Lay On Hands", "Friend", choice="1")
    bout.spend("Lay On Hands", 25)
    assert "no Lay On Hands left" in bout.refusal("use", "Lay On Hands")


def test_a_second_wind_is_a_bonus_action_each_time():
    bout = Bout(hero("Fighter"))
    bout.do("use", "Second Wind")
    assert "bonus action" in bout.refusal("use", "Second Wind")


@pytest.mark.parametrize(("friend", "after"), [("=0", (8, 8)), ("=20", (12, 22)), ("-100", (12, 0))])
def test_preserve_life_goes_to_the_lowest_of_the_living_up_to_half(friend, after):
    """The cleric has 24 hit points, and 15 to share."""
    bout = Bout(hero("Cleric", 3), FRIEND)
    bout.hp("Hero", "=1")
    bout.hp("Friend", friend)
    bout.do("use", "Preserve Life", "Hero", "Friend")
    assert (bout["Hero"].hp, bout["Friend"].hp) == after


def test_on_a_map_preserve_life_is_shared_within_30_ft():
    arena = Arena().join(hero("Cleric", 3), "A1").ally("Near", "G1").ally("Far", "H1")
    arena.set_hp("Near", 1).set_hp("Far", 1).act("Hero", "Preserve Life", "Near", "Far", kind="use")
    assert (arena["Near"].hp, arena["Far"].hp) == (16, 1)


@pytest.mark.parametrize(("level", "breaths", "left"), [(1, 1, 0), (5, 1, 1), (5, 2, 0), (11, 1, 2), (11, 2, 1)])
def test_each_breath_takes_the_place_of_one_attack(level, breaths, left):
    bout = Bout(hero("Fighter", level, "Red Dragonborn"))
    for _ in range(breaths):
        done = bout.do("use", "Breath Weapon", "Dummy", choice="cone")
    assert (done.returned, [each.number for each in done.of(AttacksLeft)]) == (None, [left] * bool(left))
    assert len(bout.do("attack", "Unarmed Strike", "Dummy").attacks) == left


def test_no_other_feature_is_part_of_the_attack_action():
    bout = Bout(hero("Fighter", 5))
    bout.do("attack", "Unarmed Strike", "Dummy", options="single")
    bout.do("use", "Second Wind")
    assert bout.left("bonus") == 0 and len(bout.do("attack", "Unarmed Strike", "Dummy").attacks) == 1


def test_a_choice_is_offered_only_if_each_of_its_costs_can_be_paid():
    bout = Bout(hero("Druid", 20))
    for pool, amount in (("slot 2", 1), ("slot 4", 1), ("Wild Shape", 3)):
        bout.spend(pool, amount)
    assert bout.do("use", "Archdruid").returned.answers == ("slot 2",)
