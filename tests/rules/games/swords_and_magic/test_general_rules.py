"""What `AbilitiesandConditions` and `TypesSubtypesAbilities` add to a spell's or a monster's own entry."""

import pytest

from cogs.sheets.effect_text import effect_words
from rules.engine import expiring, hits
from rules.engine.events import AttackRolled, Defended, Happened, Noted
from tests.rules.games.swords_and_magic.test_monster_rules import MONSTERS, sturdy, suffered
from tests.support.books import BUILT_IN
from tests.support.playing import act, attack, cast, does, dummy, hero, monster, names, strike, under, without

DAY = 24 * 600


def told(result):
    return " ".join(each.text for each in result.of(Noted))


def after(creature, rounds):
    def wait(scene):
        expiring.elapse(scene, creature, rounds)
        hits.deliver_later(scene, at_once=True)

    return act(wait, [creature])


@pytest.mark.parametrize(
    ("name", "gaze"),
    [
        ("basilisk", "petrifying gaze"),
        ("bodak", "death gaze"),
        ("chain devil", "unnerving gaze"),
        ("ghaele", "gaze"),
        ("medusa", "petrifying gaze"),
        ("nightwalker", "evil gaze"),
        ("rast", "paralyzing gaze"),
        ("spirit naga", "charming gaze"),
    ],
)
def test_averting_the_eyes_has_its_price(name, gaze):
    assert "half of the time, but has a 20% chance to miss" in told(suffered(name, gaze))


@pytest.mark.parametrize("name", ["devourer", "nightcrawler", "spectre", "vampire", "vampire spawn", "wight"])
def test_an_energy_drain_tells_what_lasts(name):
    said = told(suffered(name, "energy drain"))
    assert "takes 2 from every ability" in said
    assert "go after an hour" in said


def test_only_the_ethereal_limits_true_seeing():
    said = BUILT_IN.spells["True Seeing"].by_hand
    assert (said.count("120 ft"), said.count("120 ft into the Ethereal")) == (1, 1)


@pytest.mark.parametrize(
    ("first", "second", "worse"),
    [
        ("Shaken", "Shaken", "Frightened"),
        ("Shaken", "Frightened", "Panicked"),
        ("Frightened", "Shaken", "Panicked"),
        ("Frightened", "Frightened", "Panicked"),
    ],
)
def test_fear_on_top_of_fear_is_worse_while_both_last(first, second, worse):
    foe = under(under(dummy(), first, "5 rounds"), second, "2 rounds")
    assert {each.name: each.rounds for each in foe.effects} == {second: 2, first: 5, worse: 2}


@pytest.mark.parametrize(
    ("name", "ability", "rounds", "disease", "lost"),
    [
        ("ghoul", "ghoul fever", DAY, "Ghoul Fever", {"con": -3, "dex": -3}),
        ("otyugh", "disease", 3 * DAY, "Filth Fever", {"con": -3, "dex": -3}),
        ("night hag", "disease", DAY, "Demon Fever", {"con": -6}),
        ("mummy", "mummy rot", 10, "Mummy Rot", {"con": -6}),
    ],
)
def test_a_disease_sets_in_with_no_second_save_and_stays(name, ability, rounds, disease, lost):
    vex = suffered(name, ability).now(sturdy())
    assert names(after(vex, rounds - 1).now(vex)) == [disease]
    result = after(vex, rounds)
    sick = result.now(vex)
    assert (result.of(Defended), names(sick)) == ([], ["Ability Damaged", disease])
    assert {each.to: each.amount for each in sick.effect("Ability Damaged").modifiers} == lost


@pytest.mark.parametrize(
    ("name", "reduction", "defences"),
    [("ettercap", 7, 1), ("ettercap", 6, 2), ("small viper", 50, 1), ("otyugh", 50, 1), ("mummy", 50, 2)],
    ids=["all 7 stopped", "1 gets through", "an older entry", "a disease", "mummy rot needs only contact"],
)
def test_a_blow_that_does_not_wound_passes_on_no_poison_or_disease(name, reduction, defences):
    vex = under(sturdy(), "Tough", modifiers=f"resist weapons {reduction}")
    assert len(suffered(name, target=vex).of(Defended)) == defences


@pytest.mark.parametrize(
    ("name", "ability", "is_resisted"),
    [
        ("vampire", "dominate", False),
        ("kolyarut", "enervation ray", False),
        ("kolyarut", "vampiric touch", False),
        ("aboleth", "dominate person", True),
        ("dryad", "entangle", True),
    ],
)
def test_spell_resistance_stops_the_spell_like_and_not_the_supernatural(name, ability, is_resisted):
    result = suffered(name, ability, under(sturdy(), "Ward", modifiers="resist spells 50"))
    assert bool(result.of(Defended)) != is_resisted


@pytest.mark.parametrize(("name", "spell", "level"), [("storm giant", "chain lightning", 15), ("aranea", "sleep", 3)])
def test_a_monster_casts_at_its_caster_level(name, spell, level):
    [rolled] = suffered(name, spell, under(hero(), "Ward", modifiers="resist spells 50"), face=2).of(AttackRolled)
    assert rolled.check.total == 2 + level


@pytest.mark.parametrize(("name", "sound"), [("harpy", "captivating song"), ("yeth hound", "bay"), ("grig", "fiddle")])
def test_the_deaf_and_the_silenced_hear_no_song(name, sound):
    for vex in (under(sturdy(), "deafened"), under(sturdy(), "Silence (willing creature)")):
        assert not suffered(name, sound, vex).of(Defended)


def test_no_gaze_reaches_blindsight():
    [told_of] = strike(monster("medusa", id="foe"), monster("darkmantle"), ability="petrifying gaze").of(Happened)
    assert told_of.words == "is immune, by blindsight"


@pytest.mark.parametrize("name", ["wraith", "dread wraith"])
def test_a_wraith_has_no_body_for_a_club(name):
    foe = monster(name)
    assert "incorporeal" in MONSTERS.find(name).subtypes
    assert attack(hero(), "club", foe, faces=[19, 100, 4]).lost(foe) == 0


def test_conjured_dust_sticks_to_a_golem():
    golem = monster("iron golem")
    assert names(cast(hero("hd 5", "glitterdust 9", int=18), "glitterdust", golem, faces=[1, 19]).now(golem))


@pytest.mark.parametrize(
    ("name", "face", "lost"), [("giant eagle", 1, 0), ("giant eagle", 19, 10), ("giant owl", 1, 5)]
)
def test_a_monster_evades_a_spell_that_misses_its_reflexes(name, face, lost):
    foe, caster = monster(name), hero("hd 5", "fireball 9", int=18)
    assert cast(caster, "fireball", foe, faces=[1, face, *[2] * 5]).lost(foe) == lost


def test_one_who_escapes_a_gullet_is_back_in_the_jaws():
    vex = sturdy("athletics 9")
    for _ in range(2):
        vex = suffered("purple worm", target=vex).now(vex)
    assert {"Grappling", "Swallowed"} <= set(names(vex))
    vex = without(vex, "Ability Damaged").now(vex)
    assert {"Grappling", "Swallowed"} & set(names(does(vex, "use", "escape", faces=[20]).now(vex))) == {"Grappling"}


def test_a_blur_lasts_a_minute_for_each_hit_die():
    foe = monster("bralani")
    assert [each.rounds for each in strike(foe, ability="blur").now(foe).effects] == [10 * 6]


def test_improved_evasion_halves_a_spell_that_hits():
    foe = under(dummy(), "Nimble", modifiers="can evade and halve a failed evasion")
    assert cast(hero("hd 5", "fireball 9", int=18), "fireball", foe, faces=[1, 19, *[2] * 5]).lost(foe) == 5


def test_dust_does_not_blind_a_grimlock():
    foe = monster("grimlock")
    dusted = cast(hero("hd 5", "glitterdust 9", int=18), "glitterdust", foe, faces=[1, 19]).now(foe)
    assert dusted.profile.defence("ac").total == foe.profile.defence("ac").total
    assert effect_words(dusted.effects[0], dusted).endswith("blinded (to no effect)")
