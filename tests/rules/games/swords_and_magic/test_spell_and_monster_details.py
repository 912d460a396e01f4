"""What cures, what sees the unseen, and other small print. Each expected value is from the book's text."""

import pytest

from rules.engine.actions import Action
from rules.games import game_named
from tests.support.books import BUILT_IN
from tests.support.playing import attack, cast, dummy, fight_of, hero, named, names, strike, under

MONSTERS = BUILT_IN.monsters.entries
DISEASES = sorted(
    {
        effect.name
        for entry in MONSTERS.values()
        for ability in entry.abilities.values()
        if "disease" in ability.descriptors
        for effect in ability.effects
    }
)


def mage(*skills):
    return hero("hd 5", *skills, int=18)


@pytest.mark.parametrize(
    ("spell", "tier"), [("Heal", 6), ("Heroes' Feast", 6), *(("Restoration", n) for n in (3, 4, 7))]
)
def test_a_cure_for_disease_ends_every_monsters_disease(spell, tier):
    entry = BUILT_IN.spells[spell]
    assert DISEASES
    assert set(DISEASES) <= set(entry.at(tier, entry.tier).ends)


def test_heal_ends_a_poison_and_a_fever():
    sick = under(under(mage("heal 9"), "Filth Fever", "1 day", "-1 checks"), "Poison", "1 minute", "-1 checks")
    assert {"Filth Fever", "Poison"} <= set(names(sick))
    assert {"Filth Fever", "Poison"}.isdisjoint(names(cast(sick, "heal", faces=[1]).now(sick)))


@pytest.mark.parametrize(
    ("sight", "ac", "attack"), [("", 20, 22), ("See Invisibility", 15, 17), ("True Seeing", 15, 17)]
)
def test_invisibility_is_no_help_against_one_who_sees_it(sight, ac, attack):
    seer, foe = mage("ray of frost 9"), under(dummy(), "invisible")
    seer = under(seer, sight) if sight else seer
    assert cast(seer, "ray of frost", foe, faces=[1, 1]).attacks[0].check.dc - foe.profile.monster.poor_save == ac - 15
    assert strike(foe, seer).pending.defences[0].dc == attack


def test_true_strike_ignores_concealment_and_see_invisibility_does_not():
    foe, fighter = under(dummy(), "Darkness"), mage("club 5")
    assert attack(under(fighter, "True Strike"), "club", foe, faces=[2, 1]).lost(foe) == 1
    assert attack(under(fighter, "See Invisibility"), "club", foe, faces=[15, 20]).lost(foe) == 0


def test_one_who_is_held_resists_again_each_round():
    foe = dummy()
    [held] = cast(mage("hold 9"), "hold", foe, faces=[1, 19]).now(foe).effects
    assert held.save.against == "will"


@pytest.mark.parametrize("name", ["Lammasu", "Leonal", "Lycanthrope (Weretiger)", "Griffon"])
def test_a_pounce_that_the_book_gives_rakes_has_two(name):
    abilities = MONSTERS[name].abilities
    assert (abilities["Pounce"].series, abilities["Rake"].shots) == (("attack", "Rake"), 2)


def test_a_monsters_ray_is_a_ranged_attack_and_its_greater_teleport_has_no_mishap():
    devil = game_named(BUILT_IN.game).monster(BUILT_IN, MONSTERS["Devil (Barbed)"])
    assert "ranged" in devil.use_of(Action(kind="strike", name="Scorching Ray")).occasions
    assert "mishap" not in devil.use_of(Action(kind="strike", name="Teleport")).for_the_table


def test_a_svirfneblin_has_its_dodge_bonus_against_everyone():
    assert named(fight_of(monsters="svirfneblin"), "Svirfneblin").profile.defence("ac").total == 13 + 4


def test_only_the_grappled_are_swallowed():
    swallowings = [
        entry.abilities["Swallow Whole"] for entry in MONSTERS.values() if "Swallow Whole" in entry.abilities
    ]
    assert {each.only_for for each in swallowings} == {"a grappled target"}


@pytest.mark.parametrize(("name", "size"), [("Aranea", "large"), ("Ettercap", "medium")])
def test_a_web_holds_up_to_the_books_size(name, size):
    assert MONSTERS[name].abilities["Web"].up_to == size


def test_glitterdust_shows_the_invisible():
    foe = under(dummy(), "Invisibility")
    assert cast(mage("glitterdust 9"), "glitterdust", foe, faces=[1, 1]).now(foe).profile.defence("ac").total == 15


def test_glitterdust_shows_what_is_invisible_by_nature():
    caster, fungus = mage("glitterdust 9", "club 5"), named(fight_of(monsters="phantom fungus"), "Phantom Fungus")
    dusted = cast(caster, "glitterdust", fungus, faces=[1, 1]).now(fungus)
    assert [attack(caster, "club", each, faces=[2]).attacks[0].check.dc for each in (fungus, dusted)] == [20, 15]
    assert [strike(each, caster).pending.defences[0].dc for each in (fungus, dusted)] == [26, 21]


def test_poison_does_nothing_to_one_who_is_immune():
    plant = named(fight_of(monsters="treant"), "Treant")
    assert names(cast(mage("poison 9"), "poison", plant, faces=[1]).now(plant)) == []


def test_a_devourers_ghoul_touch_is_its_attack_and_then_the_books_dc():
    devourer = named(fight_of(monsters="devourer"), "Devourer")
    touch = strike(devourer, mage(), ability="Ghoul Touch", faces=[1]).pending
    assert [each.defences[0].dc for each in (touch, *touch.hit.follows)] == [21, 15]


def test_a_monsters_ability_that_is_all_choices_says_what_they_are():
    every = [each for entry in MONSTERS.values() for each in entry.abilities.values() if each.choices]
    assert every and all(each.summary for each in every)


def test_a_dire_wolf_trips_at_the_books_plus_11():
    wolf = named(fight_of(monsters="dire wolf"), "Dire Wolf")
    assert strike(wolf, mage()).pending.hit.follows[0].defences[0].dc == 11 + 11


def test_a_zone_of_truth_marks_one_whose_will_it_hits():
    foe = dummy()
    assert names(cast(mage("zone of truth 9"), "zone of truth", foe, faces=[1, 19]).now(foe)) == ["Zone of Truth"]


@pytest.mark.parametrize(("name", "regenerates", "heals"), [("Chain Devil", 2, 0), ("Imp", 0, 2), ("Quasit", 0, 2)])
def test_the_older_bestiarys_creatures_heal_as_it_says(name, regenerates, heals):
    assert (MONSTERS[name].regenerates, MONSTERS[name].heals) == (regenerates, heals)


@pytest.mark.parametrize(
    ("name", "ability", "says"),
    [
        ("Huge Earth Elemental", "Earth Glide", "stone"),
        ("Lycanthrope (Werewolf)", "Trip", "only in animal form"),
        ("Doppelganger", "Change Shape", "no natural attacks"),
        ("Archon", "Change Shape", "only that form's bite"),
    ],
)
def test_a_rule_that_is_not_applied_is_told(name, ability, says):
    told = MONSTERS[name].abilities[ability]
    assert says in f"{told.summary} {told.by_hand}"


@pytest.mark.parametrize(
    ("name", "ability", "dice"),
    [
        ("Small Air Elemental", "Whirlwind", "1d4"),
        ("Medium Water Elemental", "Vortex", "1d6"),
        ("Huge Water Elemental", "Vortex", "2d8"),
        ("Genie (Djinn)", "Whirlwind", "3d6"),
    ],
)
def test_a_whirlwind_has_the_older_bestiarys_dice(name, ability, dice):
    assert [str(each.dice) for each in MONSTERS[name].abilities[ability].damage] == [dice]


def test_a_spiders_web_holds_up_to_one_size_larger():
    assert MONSTERS["Small Spider"].abilities["Web"].up_to == "medium"


@pytest.mark.parametrize(
    ("spell", "says"),
    [("Shrink Item", "Will"), ("Raise Dead", "willing"), ("Obscuring Mist", "under water"), ("Spider Climb", "halves")],
)
def test_a_spells_limit_is_told(spell, says):
    assert says in BUILT_IN.spells[spell].by_hand


def test_ink_gives_total_concealment():
    assert "50" in str(MONSTERS["Octopus"].abilities["Ink Cloud"].effects[0].modifiers)


def test_a_lantern_archon_menaces_as_every_archon_does():
    assert MONSTERS["Lantern Archon"].abilities["Aura Of Menace"].against == "will"


def test_an_ankhegs_six_hours_a_webs_anchors_and_a_holders_will_are_told():
    assert "6 hours" in MONSTERS["Ankheg"].abilities["Spit Acid"].by_hand
    assert "two solid points" in BUILT_IN.spells["Web"].summary
    assert all("Will" in BUILT_IN.spells[name].by_hand for name in ("Shatter", "Open/Close"))


def test_reduce_at_two_tiers_takes_2_strength_once():
    caster = mage("reduce 12")
    small = cast(caster, "reduce", caster, faces=[1], tier=2).now(caster)
    again = cast(small, "reduce", small, faces=[1], choice="willing").now(caster)
    assert [each.profile.scores["str"] for each in (caster, small, again)] == [10, 8, 8]


@pytest.mark.parametrize(
    ("monster", "ability", "says"),
    [
        ("Angel", "Holy Word", "banishes"),
        ("Leonal", "Roar", "cannot hear"),
        ("Leonal", "Roar", "banishes"),
        ("Hezrou", "Blasphemy", "banishes"),
        ("Giant (Storm)", "Call Lightning", "3d10"),
        ("Derro", "Sound Burst", "not stunned"),
        ("Barghest", "Blink", "three-quarters"),
        ("Dretch", "Stinking Cloud", "each round"),
    ],
)
def test_an_older_spells_side_effect_is_told(monster, ability, says):
    assert says in MONSTERS[monster].abilities[ability].by_hand


def test_a_holy_word_must_be_heard():
    assert "deafened" in MONSTERS["Angel"].abilities["Holy Word"].never_affects


def test_neutralize_poison_keeps_poison_off_for_10_minutes_a_caster_level():
    cure = MONSTERS["Unicorn"].abilities["Neutralize Poison"]
    assert (cure.lasts, str(cure.effects[0].modifiers[0])) == ("80 minutes", "immune poison")
