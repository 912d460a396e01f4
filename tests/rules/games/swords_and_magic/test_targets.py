"""Spells and powers, from the roll to their targets. A dummy has AC 15, a good Will of 15, and other saves of 11."""

import pytest

from rules.engine import events as ev
from rules.engine import rest
from rules.errors import RuleError
from tests.support.playing import (
    act,
    answered,
    attack,
    cast,
    changed,
    check,
    does,
    dummy,
    hero,
    monster,
    names,
    seed,
    under,
    without,
)


def mage(spell, **more):
    """With Int 14, a score of 3 is +5 to attack."""
    return hero("hd 5", spell, **{"int": 14} | more)


@pytest.mark.parametrize(
    ("faces", "effects"),
    [
        pytest.param([20, 19, 3], [("Stunned", 3)], id="a second roll above the skill stuns for 1d4 rounds"),
        pytest.param([20, 18], [], id="one at the skill does not"),
        pytest.param([20, 20], [("Unconscious", None)], id="a second 20 is a blackout"),
    ],
)
def test_a_natural_20_on_the_casting_roll(faces, effects):
    caster = mage("mage armor 18")
    assert [(each.name, each.rounds) for each in cast(caster, "mage armor", faces=faces).now(caster).effects] == effects


def test_travel_that_backfires_stuns_for_1d4_rounds():
    caster = mage("dimension door 1")
    assert [cast(caster, "dimension door", faces=f).now(caster).effects[0].rounds for f in ([7], [17, 3])] == [1, 3]


def test_a_misfire_lands_on_whoever_was_nearest():
    foe = dummy()
    assert cast(mage("shocking grasp 3"), "shocking grasp", foe, strayed=True, faces=[19, 5]).lost(foe) == 5
    assert not cast(mage("mage armor 3"), "mage armor", strayed=True).changed


def test_a_distortion_halves_healing():
    bones, ally = changed(dummy("type undead"), "=1"), changed(seed("barbarian", "ally"), "=1")
    assert [cast(mage("inflict wounds 3"), "inflict wounds", bones, faces=[n, 7]).lost(bones) for n in (3, 9)] == [
        -7,
        -3,
    ]
    assert cast(mage("cure wounds 3"), "cure wounds", ally, faces=[9, 6]).lost(ally) == -(6 + 2) // 2


@pytest.mark.parametrize(
    ("spell", "faces", "lost"),
    [
        pytest.param("inflict wounds", [5], 0, id="no touch"),
        pytest.param("inflict wounds", [6, 9, 7], 3, id="a touch, and Will holds"),
        pytest.param("inflict wounds", [6, 10, 7], 7, id="both"),
        pytest.param("phantasmal killer", [9], 0, id="Will holds"),
        pytest.param("phantasmal killer", [10, 5, 1, 2, 3], 6, id="Fortitude holds"),
        pytest.param("phantasmal killer", [10, 6], 200, id="neither does"),
    ],
)
def test_a_spell_of_two_rolls(spell, faces, lost):
    foe = dummy()
    assert cast(mage(f"{spell} 3"), spell, foe, faces=[1, *faces]).lost(foe) == lost


@pytest.mark.parametrize(("faces", "lost"), [([15], 0), ([14, 10], 3), ([14, 9], 7)])
def test_a_character_defends_against_both(faces, lost):
    other = hero("hd 5", id="other")
    [offer] = cast(mage("inflict wounds 3"), "inflict wounds", other, faces=[1, 10, 5, 7]).of(ev.Offered)
    assert answered(other, offer.pending, faces).lost(other) == lost


@pytest.mark.parametrize(("face", "missed", "halved"), [(9, True, True), (10, False, False)])
def test_with_no_target_a_dc_judges_the_attack(face, missed, halved):
    [shown] = cast(mage("fireball 3"), "fireball", faces=[1, face, 2, 2, 2, 2, 2], dc=15).of(ev.Unaimed)
    assert (shown.missed, shown.outcome.halved, shown.outcome.damage[0].amount) == (missed, halved, 10)


def test_a_critical_spell_on_the_dying_is_two_failures():
    fallen = changed(hero("hd 5", id="other"), "=0")
    result = cast(mage("ray of frost 3"), "ray of frost", fallen, faces=[1, 20, 20, 1, 1])
    assert [each.kind for each in result.of(ev.AttackRolled)] == ["attack", "confirmation"]
    assert answered(fallen, result.pending).now(fallen).health.failures == 2


def test_sleep_shares_out_its_hit_dice():
    foes = [monster(stats="cr 2", id=name) for name in "abc"]
    result = cast(mage("sleep 19"), "sleep", *foes, faces=[1, 15, 15])
    assert [names(result.now(each)) for each in foes] == [["Sleep"], ["Sleep"], []]


def test_who_shrugs_a_spell_off():
    dead, fearless = changed(dummy(id="dead"), "=0"), under(dummy(), "Brave", modifiers="immune fear")
    for target, why in ((dead, "dead"), (fearless, "immune"), (dummy("type undead"), "works only on")):
        result = cast(mage("phantasmal killer 3"), "phantasmal killer", target, faces=[1])
        assert [(each.who.id, why in each.words) for each in result.of(ev.Happened)] == [(target.id, True)]
    warded = under(dummy(), "Warded", modifiers="resist spells 99")
    assert "Mage Armor" in names(cast(mage("mage armor 3"), "mage armor", warded, faces=[1]).now(warded))


def test_protection_from_energy_stops_only_what_it_has_left():
    caster = mage("protection from energy 1")
    warded = cast(caster, "protection from energy", faces=[1], choice="fire").now(caster)
    singed = changed(changed(warded, "-5 fire"), "-10 fire")
    assert (warded.hp - singed.hp, singed.effects) == (15 - 12, ())


def test_a_spell_for_oneself_takes_no_other_target():
    with pytest.raises(RuleError, match="not aimed at another"):
        cast(mage("fly (self) 3"), "fly", dummy())


def test_concentration_ends_with_the_next_spell_or_with_the_wits():
    caster = hero("detect thoughts 9", "light 9", "hd 1", int=14)
    reading = cast(caster, "detect thoughts", faces=[1, 10]).now(caster)
    assert [(each.name, each.sustained) for each in reading.effects] == [("Detect Thoughts", "concentration")]
    assert names(under(reading, "stunned")) == ["Stunned"] and len(names(under(reading, "prone"))) == 2
    assert "Detect Thoughts" not in names(cast(reading, "light", faces=[1]).now(caster))


def test_a_song_sung_again_or_given_by_hand_is_still_the_singers():
    bard = seed("bard")
    singing = under(check(bard, "inspire courage", faces=[1]).now(bard), "inspire courage", by=hero(id="other"))
    assert [(each.sustained, each.source) for each in singing.effects] == [("song", "hero")]


def test_fascinate_rolls_perform_and_ends_with_the_song():
    bard, foe = hero("perform 4", "fascinate 3", cha=14), dummy()
    assert not check(bard, "fascinate", foe, faces=[4]).changed, "one over its score"
    assert not check(bard, "fascinate", foe, faces=[3, 8]).now(foe).effects
    sung = check(bard, "fascinate", foe, faces=[3, 9])
    assert names(sung.now(foe)) == ["Fascinate"]
    assert not without(sung.now(bard), "fascinate", [sung.now(foe)]).now(sung.now(foe)).effects
    with pytest.raises(RuleError, match="reaches 1 target"):
        check(bard, "fascinate", foe, dummy(id="m2"))


def test_a_dc_is_for_a_power_that_attacks():
    assert check(seed("cleric"), "turn undead", faces=[1, 10], dc=10).attacks[0].check.lands
    with pytest.raises(RuleError, match="has no dc"):
        check(seed("barbarian"), "rage", dc=10)


def test_first_aid_stops_bleeding_and_has_the_only_dc_of_its_own():
    cut = attack(hero(), "kukri", dummy(), faces=[20, 19, 1, 1]).now(dummy())
    assert [names(check(hero(), "medicine", cut, faces=[10], dc=dc).now(cut)) for dc in (None, 11)] == [
        [],
        ["Bleeding"],
    ]
    assert check(hero(), "medicine").of(ev.Checked)[0].check.dc is None
    with pytest.raises(RuleError, match="neither dying nor bleeding"):
        check(hero(), "medicine", dummy())


def test_a_target_or_a_toggle_brings_in_a_bonus_of_the_moment():
    hunter, dwarf = hero("favored enemy undead 1"), hero(race="Dwarf")
    looks = [check(hunter, "perception", dummy(stats), faces=[10]) for stats in ("", "type undead")]
    assert [each.events[0].check.total for each in looks] == [10, 12]
    saved = does(dwarf, "defend", "Fortitude", occasions=["poison"], faces=[10])
    assert saved.events[0].check.total == 12


def test_a_hostile_spell_ends_invisibility_and_no_other_does():
    unseen = under(hero("ray of frost 9", "mage armor 9", "detect magic 9", int=14), "invisibility")
    after = [cast(unseen, name, faces=[1]) for name in ("ray of frost", "mage armor", "detect magic")]
    assert ["Invisibility" in names(each.now(unseen)) for each in after] == [False, True, True]


@pytest.mark.parametrize(("face", "left"), [(12, ["Haste"]), (13, [])])
def test_a_dispel_check_of_10_and_twice_the_tier_is_enough(face, left):
    foe = under(dummy(), "haste")
    assert names(cast(mage("dispel magic 3"), "dispel magic", foe, faces=[1, face]).now(foe)) == left


def test_the_dead_are_raised_by_a_spell_that_says_so():
    dead = changed(hero("hd 1", id="other"), "-99")
    assert cast(mage("raise dead 3", int=16), "raise dead", dead, faces=[1]).now(dead).hp == 1


def test_a_bonus_adds_to_a_check_and_to_the_score_of_an_activation():
    assert check(hero(), "stealth", faces=[10, 3], bonus="1d4").events[0].check.total == 13
    calm = seed("barbarian")
    raging = [check(calm, "rage", faces=[3, face], bonus="1d4").now(calm) for face in (4, 5)]
    assert [names(each) for each in raging] == [["Rage"], []]


def test_ability_damage_mends_a_point_at_a_time_and_then_ends():
    weak = under(hero("hd 3"), "ability damaged", modifiers="-1 str, -2 dex")
    once = act(lambda s: rest.rest(s, [weak], "respite"), [weak]).now(weak)
    assert (once.profile.scores["str"], once.profile.scores["dex"]) == (10, 9)
    assert not act(lambda s: rest.rest(s, [once], "respite"), [once]).now(weak).effects
