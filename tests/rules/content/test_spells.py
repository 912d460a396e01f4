"""The spells' data. The tables of expected values are a second reading of the book's entries."""

import random
import tomllib

import pytest

from rules.content import durations, formulas
from rules.content.pack import Pack
from tests.support.books import BUILT_IN

SPELLS, WORDS = BUILT_IN.spells, BUILT_IN.vocabulary
CONDITIONS = BUILT_IN.effects.entries
TYPES = {"living", "humanoid", "animal", "undead", "elemental", "outsider"}


def at(spell, tier):
    """`Name`, `Name: choice`, or either with ` on undead`."""
    name, _, choice = spell.removesuffix(" on undead").partition(": ")
    working = SPELLS[name].at(tier, SPELLS[name].tier, choice)
    assert not choice or choice in working.choices
    return working.undead if spell.endswith(" on undead") else working


def every_working():
    """With a label that finds it in the file."""
    for name, spell in SPELLS.items():
        for tier in range(spell.tier, 10):
            for choice in spell.at(tier, spell.tier).choices or [""]:
                working = spell.at(tier, spell.tier, choice)
                yield from (((name, tier, choice), each) for each in (working, working.undead) if each)


WORKINGS = list(every_working())
RESULTS = [(label, each) for label, w in WORKINGS for each in (w, w.on_miss, w.partial, w.crushing) if each]
GRANTS = [(label, grant) for label, result in RESULTS for grant in result.effects]


def test_the_book_has_168():
    assert len(SPELLS) == 168


def test_every_name_resolves():
    own_names = {"Greater Geas", "Reduce"}
    diseases = {"Filth Fever", "Ghoul Fever", "Demon Fever", "Mummy Rot"}
    for label, result in RESULTS:
        assert set(result.ends) <= CONDITIONS.keys() | SPELLS.keys() | diseases, label
        assert len({(grant.name, grant.from_hd) for grant in result.effects}) == len(result.effects), label
    for label, grant in GRANTS:
        assert set(grant.includes) <= CONDITIONS.keys(), label
        assert grant.name in {"", *CONDITIONS, *own_names}, label


def test_every_word_is_known():
    schools = {school for spell in SPELLS.values() for school in spell.school.split("|")}
    descriptors = {word for spell in SPELLS.values() for each in spell.descriptors for word in each.split("|")}
    names = {name.lower() for name in (*CONDITIONS, *SPELLS)}
    known = {
        "add": {*WORDS.all_rolls, *WORDS.all_figures, "deception", "perception", "stealth"},
        "half": {*WORDS.damage_types, "speed"},
        "can": set(WORDS.talents),
        "no": set(WORDS.all_forbidden),
        "resist": {*WORDS.damage_types, "weapons", "spells"},
        "immune": {*WORDS.damage_types, *names, *schools, *descriptors, "criticals", "disease", "spells"},
    }
    for label, grant in GRANTS:
        for modifier in grant.modifiers:
            assert modifier.to in known[modifier.how], label
            if modifier.when.startswith("with "):
                assert modifier.occasions <= {"ranged", "held weapons", "natural weapons"}, label
    for label, result in RESULTS:
        assert {damage.type for damage in result.damage} <= {"", *WORDS.damage_types}, label
    for label, working in WORKINGS:
        assert set(working.affects) <= TYPES, label
        left_out = {each.removeprefix("immune to ") for each in working.never_affects}
        assert left_out <= {*known["immune"], *TYPES, "construct", "ooze", "plant", "unwilling", "alive"}, label


def test_every_working_hangs_together():
    for label, working in WORKINGS:
        assert not (working.harmless and (working.against or working.damage)), label
        assert working.against or not (working.then or working.on_miss), label
        assert working.against or all(damage.on_miss == "nothing" for damage in working.damage), label
        assert working.then or not working.partial, label
        assert working.lasts or not working.concentration, label
        assert working.lasts or all(grant.lasts for grant in working.effects), label
        assert all(choice == choice.lower() for choice in working.choices), label


def test_every_higher_tier_says_what_it_changes():
    for name, spell in SPELLS.items():
        assert all(spell.tier < tier <= 9 and (step.note or step.range) for tier, step in spell.tiers.items()), name


def test_what_is_shown_as_lasting_lasts():
    for name, spell in SPELLS.items():
        forms = [spell.at(spell.tier, spell.tier, choice) for choice in spell.choices or [""]]
        assert any(form.lasts for form in forms) == (spell.duration not in ("instantaneous", "varies")), name
        assert any(form.concentration for form in forms) == ("concentration" in spell.duration), name


def test_a_short_entry_takes_defaults():
    text = """
        [spells]
        Fireball = { tier = 3, against = "reflexes", damage = { dice = "5d6", type = "fire", on_miss = "half" } }
        Spark = { tier = 0 }
        Shell = { tier = 2, self_only = "yes", lasts = "1 hour" }
        Dear = { tier = 1, cost_xr = 4, advance_die = "1d6" }
    """
    spells = Pack.model_validate(tomllib.loads(text)).spells.values()
    assert [(spell.cost_xr, spell.advance_die, spell.defence, spell.duration) for spell in spells] == [
        (3, "1d4", "Reflexes", "instantaneous"),
        (1, "1d6", "none", "instantaneous"),
        (2, "1d6", "none", "1 hour"),
        (4, "1d6", "none", "instantaneous"),
    ]


DAMAGE = {
    # spell: the defences attacked, the damage's type, whether a miss does half, and its dice by tier
    "Acid Splash": ("touch", "acid", False, {0: "1d3", 3: "1d3"}),
    "Burning Hands": ("reflexes", "fire", True, {1: "1d4", 2: "3d4", 3: "5d4", 4: "5d4"}),
    "Chain Lightning": ("reflexes", "electricity", True, {6: "6d6", 9: "6d6"}),
    "Cloudkill": ("reflexes", "fire", True, {8: "4d6", 9: "4d6"}),
    "Cone of Cold": ("reflexes", "cold", True, {5: "9d6", 6: "11d6", 9: "17d6"}),
    "Cure Wounds on undead": ("will", "positive", False, {1: "1d8", 4: "4d8", 6: "6d8"}),
    "Fireball": ("reflexes", "fire", True, {3: "5d6", 4: "7d6", 7: "13d6", 9: "17d6"}),
    "Harm": ("touch will", "negative", True, {6: "100", 7: "100"}),
    "Heal on undead": ("touch will", "positive", True, {6: "100", 7: "100"}),
    "Ice Storm": ("", "bludgeoning cold", False, {4: "3d6 2d6", 5: "3d6 2d6"}),
    "Inflict Wounds": ("touch will", "negative", True, {1: "1d8", 4: "4d8", 5: "1d8", 7: "3d8", 8: "4d8", 9: "4d8"}),
    "Lightning Bolt": ("reflexes", "electricity", True, {3: "5d6", 5: "9d6"}),
    "Magic Missile": ("", "force", False, {1: "1d4+1", 9: "1d4+1"}),
    "Meteor Swarm": ("reflexes", "fire", True, {9: "6d6"}),
    "Ray of Frost": ("touch", "cold", False, {0: "1d3", 1: "1d3"}),
    "Scorching Ray": ("touch", "fire", False, {2: "4d6", 6: "4d6"}),
    "Shatter: crystalline creature": ("fortitude", "sonic", True, {2: "2d6", 3: "4d6", 5: "8d6", 6: "8d6"}),
    "Shocking Grasp": ("touch", "electricity", False, {1: "1d6", 2: "3d6", 3: "5d6", 4: "5d6"}),
    "Shout": ("fortitude", "sonic", True, {4: "5d6", 7: "5d6", 8: "10d6"}),
    "Telekinesis: hurl creatures": ("will", "bludgeoning", False, {5: "1d6", 6: "1d6"}),
    "Vampiric Touch": ("touch", "", False, {3: "3d6", 4: "4d6", 9: "9d6"}),
    "Wall: fire": ("", "fire", False, {4: "4d6"}),
    "Wall: fire on undead": ("", "fire", False, {4: "8d6"}),
}


@pytest.mark.parametrize("spell", DAMAGE)
def test_damage(spell):
    defences, types, half, by_tier = DAMAGE[spell]
    for tier, dice in by_tier.items():
        working = at(spell, tier)
        assert " ".join(filter(None, [working.against, working.then])) == defences
        assert " ".join(damage.dice for damage in working.damage) == dice
        assert " ".join(damage.type for damage in working.damage) == types
        assert {damage.on_miss == "half" for damage in working.damage} == {half}


FIGURES_BY_TIER = [
    ("Cure Wounds", "hit_dice", {1: 1, 2: 2, 4: 4, 5: 1, 8: 4, 9: 4}),
    ("Cure Wounds", "targets", {4: 1, 5: 10, 8: 10}),
    ("Heal", "hit_dice", {6: 99, 9: 99}),
    ("Harm", "spares", {6: True}),
    ("Harm on undead", "hit_dice", {6: 99}),
    ("Inflict Wounds", "targets", {4: 1, 5: 10, 6: 12, 8: 16}),
    ("Inflict Wounds on undead", "heals", {1: "1d8", 3: "3d8", 5: "1d8", 8: "4d8"}),
    ("Heroes' Feast", "temporary_hp", {6: "1d8+5", 7: "1d8+5"}),
    ("Enervation on undead", "temporary_hp", {4: "1d4*5", 5: "1d4*5"}),
    ("Vampiric Touch", "drains", {3: True}),
    ("Restoration", "mends", {3: "1d4"}),
    ("Raise Dead", "revives", {5: "with its hit dice", 9: True}),
    ("Stabilize", "stabilizes", {0: True}),
    ("Dispel Magic", "dispels", {3: 10, 5: 10, 6: 20}),
    ("Magic Missile", "shots", {1: 1, 2: 1, 3: 2, 5: 3, 7: 4, 9: 5}),
    ("Scorching Ray", "shots", {2: 1, 3: 1, 4: 2, 6: 3, 9: 3}),
    ("Sleep", "hit_dice_pool", {1: "4", 2: "4", 3: "10"}),
    ("Hypnotism", "hit_dice_pool", {1: "2d4"}),
    ("Charm", "hit_dice_pool", {4: None, 8: "16", 9: "18"}),
    ("Control Undead", "hit_dice_pool", {7: "20"}),
    ("Planar Binding", "hit_dice_pool", {5: "6", 6: "12", 8: "18"}),
    ("Cloudkill", "kills_up_to_hd", {5: 6, 8: 0}),
    ("Killing Curse", "kills", {9: True}),
    ("Phantasmal Killer", "kills", {4: True}),
    ("Wail of the Banshee", "targets", {9: 15}),
    ("Hold", "area", {2: False, 5: False, 7: True, 9: True}),
    ("Hold", "affects", {2: ("humanoid", "animal"), 5: ("living",), 7: ("humanoid", "animal"), 9: ("living",)}),
    ("Confusion", "area", {1: False, 4: True, 7: False}),
    ("Command", "targets", {1: 1, 5: 10}),
    ("Suggestion", "targets", {3: 1, 6: 6, 9: 9}),
    ("Enlarge Person", "targets", {1: 1, 4: 5}),
    ("Reduce", "targets", {2: 1, 4: 8}),
    ("Haste", "targets", {3: 5}),
    ("Slow", "targets", {3: 5}),
    *[
        (spell, "targets", {5: 1, 6: 10})
        for spell in ("Bull's Strength", "Cat's Grace", "Bear's Endurance", "Fox's Cunning", "Owl's Wisdom")
    ],
    ("Eagle's Splendor", "targets", {5: 1, 6: 10}),
]


@pytest.mark.parametrize(("spell", "key", "by_tier"), FIGURES_BY_TIER)
def test_healing_and_reach(spell, key, by_tier):
    assert {tier: getattr(at(spell, tier), key) for tier in by_tier} == by_tier


def weapon(bonus, kind):
    return f"+{bonus} enhancement attack with {kind} weapons, +{bonus} enhancement damage with {kind} weapons"


MINUTE, HOUR = 10, 600
MIST = "resist weapons 10 unless magic, immune poison, immune criticals, no attacks, no casting"
SHRUNK = "+2 size dex, -2 size str, +1 size attack, +1 size ac, -1 size weapon size"
DISGUISED = "+10 deception for a disguise"
ENERGIES = ("acid", "cold", "electricity", "fire", "sonic")
ATTRIBUTES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
EFFECTS = [
    # spell, tiers, rounds with every die at its highest and a skill of 5, and the modifiers and conditions of a hit
    ("Alter Self", (2, 3), 10 * MINUTE, DISGUISED),
    ("Antimagic Field", (6,), HOUR, "immune spells, no casting"),
    ("Baleful Polymorph", (5, 6), None, "no casting"),
    ("Barkskin", (2,), HOUR, "+1 natural ac"),
    ("Barkskin", (4,), HOUR, "+3 natural ac"),
    ("Barkskin", (6, 7), HOUR, "+5 natural ac"),
    ("Bear's Endurance", (2, 6), MINUTE, "+4 enhancement con"),
    *[(f"Bestow Curse: {ability}", (3, 4), None, f"-6 {ability[:3]}") for ability in ATTRIBUTES],
    ("Bestow Curse: rolls", (3, 4), None, "-4 attack, -4 ac, -4 saves, -4 checks"),
    ("Blindness/Deafness: blindness", (2, 3), None, "Blinded"),
    ("Blindness/Deafness: deafness", (2, 3), None, "Deafened"),
    ("Bull's Strength", (2, 6), MINUTE, "+4 enhancement str"),
    ("Cat's Grace", (2, 6), MINUTE, "+4 enhancement dex"),
    ("Cloudkill", (5, 7), None, "Ability Damaged, -1d4 con"),
    ("Color Spray", (1, 2), 8 + 4 + 1, "Unconscious, Blinded, Stunned"),
    ("Command: fall", (1, 4), 1, "Prone"),
    ("Command: halt", (5,), MINUTE, "no actions, no speed"),
    ("Confusion", (1, 4), 1, "Confused"),
    ("Confusion", (7,), None, "Confused"),
    ("Death Ward", (4, 5), MINUTE, "immune death, immune energy drained, immune negative"),
    ("Disguise", (1, 4), 10 * MINUTE, DISGUISED),
    ("Disguise", (5,), 12 * HOUR, DISGUISED),
    ("Eagle's Splendor", (2, 6), 10 * MINUTE, "+4 enhancement cha"),
    ("Enervation", (4, 5), 25 * HOUR, "Energy Drained, -1 casting"),
    (
        "Enlarge Person",
        (1, 4),
        10 * MINUTE,
        "+2 size str, -2 size dex, -1 size attack, -1 size ac, +1 size weapon size",
    ),
    ("Expeditious Retreat", (1, 2), MINUTE, "+30 enhancement speed"),
    ("Fire Shield: warm", (4, 5), MINUTE, "half cold"),
    ("Fire Shield: chill", (4, 5), MINUTE, "half fire"),
    ("Flesh to Stone", (6, 7), None, "Petrified"),
    ("Foresight: yourself", (9,), 10 * MINUTE, "immune surprised, immune flat-footed, +2 insight ac"),
    ("Foresight: another", (9,), 10 * MINUTE, "immune surprised, immune flat-footed"),
    ("Fox's Cunning", (2, 6), MINUTE, "+4 enhancement int"),
    (
        "Freedom of Movement",
        (4, 5),
        HOUR,
        "immune grappling, immune pinned, immune paralyzed, immune web, immune slow, immune entangled",
    ),
    ("Gaseous Form", (3, 4), 10 * MINUTE, MIST),
    ("Ghoul Touch", (2, 3), 8, "Paralyzed"),
    ("Glitterdust", (2, 3), 3, "Blinded, immune invisible, -40 stealth"),
    ("Globe of Invulnerability", (4, 5), MINUTE, "+3 tiers shut out"),
    ("Globe of Invulnerability", (6, 7), MINUTE, "+4 tiers shut out"),
    ("Globe of Invulnerability", (8, 9), MINUTE, "+5 tiers shut out"),
    ("Grease: ground", (1, 2), None, "Prone"),
    ("Grease: armor", (1, 2), 1, "+10 circumstance checks for escape or grappling"),
    ("Gust of Wind", (2, 3), None, "-4 attack with ranged, -4 perception for listening, Checked, Prone"),
    ("Haste", (3, 4), 5, "+1 extra attacks, +1 attack, +1 dodge ac, +1 reflexes, +30 speed, can at most double speed"),
    ("Fly", (3, 4), 10, "+60 fly"),
    ("Fly", (5,), HOUR, "+40 fly"),
    ("Darkness", (2,), 100, "+20 miss chance"),
    ("Darkvision", (2,), HOUR, "+60 darkvision"),
    ("Obscuring Mist", (1,), 10, "+20 miss chance"),
    ("Mirror Image", (2,), 10, "+1d4 images"),
    ("Mirror Image", (4,), 10, "+1d4+2 images"),
    ("True Seeing", (5,), 100, "can see invisible, can ignore concealment"),
    ("See Invisibility", (2,), 100, "can see invisible"),
    ("Heroes' Feast", (6, 7), 12 * HOUR, "immune poison, +1 morale attack, +1 morale will, immune fear"),
    ("Hideous Laughter", (2, 3), 3, "Prone, no actions"),
    ("Hold", (2, 9), 3, "Paralyzed"),
    ("Hypnotism", (1, 2), 5, "Fascinated"),
    ("Ice Storm", (4, 5), 1, "-4 perception, half speed"),
    ("Invisibility", (2, 4, 7), MINUTE, "Invisible"),
    (
        "Iron Body",
        (8, 9),
        MINUTE,
        "resist weapons 15 unless adamantine, immune blinded, immune criticals, immune ability damaged, "
        "immune deafened, immune disease, immune electricity, immune poison, immune stunned, half acid, half fire, "
        "+6 enhancement str, -6 dex, half speed",
    ),
    ("Invisibility Purge", (3, 9), MINUTE, "immune invisible"),
    ("Mage Armor", (1, 2), HOUR, "+4 armor ac"),
    *[
        row
        for spell, kind in (("Magic Fang", "natural"), ("Magic Weapon", "held"))
        for row in (
            (spell, (1, 2), MINUTE, weapon(1, kind)),
            (spell, (3, 4), HOUR, weapon(2, kind)),
            (spell, (5, 6), HOUR, weapon(3, kind)),
            (spell, (7, 8), HOUR, weapon(4, kind)),
            (spell, (9,), HOUR, weapon(5, kind)),
        )
    ],
    ("Mind Blank", (8, 9), 24 * HOUR, "immune mind-affecting, immune scrying"),
    (
        "Moment of Prescience",
        (8, 9),
        12 * HOUR,
        ", ".join(f"+20 insight {roll} when you call on it" for roll in ("attack", "checks", "saves", "ac")),
    ),
    ("Owl's Wisdom", (2, 6), MINUTE, "+4 enhancement wis"),
    ("Poison", (3, 4), None, "Ability Damaged, -1d10 con"),
    ("Polymorph", (2, 9), 10 * MINUTE, DISGUISED),
    *[
        (f"Protection: {foe}", (tier,), rounds, f"+2 deflection ac against {foe}, +2 resistance saves against {foe}")
        for foe in ("good", "evil", "lawful", "chaotic")
        for tier, rounds in ((1, MINUTE), (3, 10 * MINUTE))
    ],
    *[(f"Protection from Energy: {energy}", (3, 4), 10 * MINUTE, f"immune {energy}") for energy in ENERGIES],
    ("Pyrotechnics: fireworks", (2, 3), 5, "Blinded"),
    ("Pyrotechnics: smoke", (2, 3), 5, "-4 str, -4 dex"),
    ("Ray of Enfeeblement", (1, 2), MINUTE, "-1d6 str"),
    ("Ray of Exhaustion", (3, 4), MINUTE, "Exhausted"),
    ("Reduce: unwilling", (1,), MINUTE, SHRUNK),
    ("Reduce", (2, 4), HOUR, SHRUNK),
    *[
        (f"Resist Energy: {energy}", tiers, 10 * MINUTE, f"resist {energy} {amount}")
        for energy in ENERGIES
        for tiers, amount in (((2, 3), 10), ((4, 5), 20), ((6, 9), 30))
    ],
    ("Shield", (1, 2), MINUTE, "+4 armor ac, immune magic missile"),
    ("Shield, Deflecting", (1, 2), MINUTE, "+2 deflection ac"),
    ("Shield, Deflecting", (3, 5), MINUTE, "+3 deflection ac"),
    ("Shield, Deflecting", (6, 8), MINUTE, "+4 deflection ac"),
    ("Shield, Deflecting", (9,), MINUTE, "+5 deflection ac"),
    ("Shout", (4, 7), 12, "Deafened"),
    ("Shout", (8,), 24, "Stunned, Deafened"),
    ("Silence: unwilling creature", (2, 3), MINUTE, "immune sonic, immune language-dependent"),
    ("Sleep", (1, 3), MINUTE, "Unconscious"),
    ("Sleet Storm", (3,), 5, "half speed, +50 blind chance"),
    ("Slow", (3, 4), 5, "-1 attack, -1 ac, -1 reflexes, half speed"),
    ("Spell Resistance", (5, 6), 10 * MINUTE, "resist spells 12+1d20+skill"),
    ("Stoneskin", (4, 5), HOUR, "resist weapons 10 unless adamantine"),
    ("Telekinesis: grapple", (5,), 25, "Grappling"),
    ("Telekinesis: trip", (5,), None, "Prone"),
    ("True Strike", (1, 2), 2, "+20 insight attack, can ignore concealment"),
    ("Water Walk", (6,), HOUR, MIST),
    ("Waves of Fatigue", (5, 6), None, "Fatigued"),
    ("Waves of Fatigue", (7,), None, "Exhausted"),
    ("Web", (2, 3), HOUR, "Entangled, no speed"),
]


class Highest(random.Random):
    def randrange(self, sides):
        return sides - 1


def imposed(result):
    """Its modifiers and conditions."""
    found = {str(each) for grant in result.effects for each in (*grant.modifiers, *grant.includes)}
    return found | {grant.name for grant in result.effects if grant.name in CONDITIONS}


@pytest.mark.parametrize(("spell", "tiers", "rounds", "expected"), EFFECTS)
def test_effects(spell, tiers, rounds, expected):
    for tier in tiers:
        working = at(spell, tier)
        assert imposed(working) == set(expected.split(", "))
        lengths = [durations.rounds(grant.lasts or working.lasts, {"skill": 5}, Highest()) for grant in working.effects]
        assert (None if None in lengths else max(lengths)) == rounds


def test_the_tables_leave_out_no_spell_with_numbers():
    def names(spells):
        return {spell.removesuffix(" on undead").partition(": ")[0] for spell in spells}

    def having(wanted):
        return {name for (name, _, _), working in WORKINGS if wanted(working)}

    assert having(lambda working: working.damage) == names(DAMAGE)
    assert having(imposed) == names(row[0] for row in EFFECTS)
    assert having(lambda w: w.heals or w.hit_dice or w.temporary_hp) <= names(row[0] for row in FIGURES_BY_TIER)


def test_what_a_lesser_hit_does():
    assert imposed(at("Ray of Exhaustion", 3).partial) == {"Fatigued"}
    assert imposed(at("Web", 2).on_miss) == {"Entangled"}
    assert imposed(at("Glitterdust", 2).on_miss) == {"-40 stealth", "immune invisible"}
    assert (at("Cloudkill", 5).on_miss.kills_up_to_hd, at("Cloudkill", 8).on_miss.kills_up_to_hd) == (3, None)
    for tier, also in ((4, set()), (9, {"Stunned", "Ability Damaged", "-1d4 str"})):
        fright = at("Phantasmal Killer", tier).partial
        assert ([damage.dice for damage in fright.damage], imposed(fright)) == (["3d6"], also)


def test_what_ends_an_effect_early():
    ends_on = {tier: at("Invisibility", tier).effects[0].ends_on for tier in (2, 3, 4, 7)}
    assert ends_on == {2: ("attack",), 3: ("attack",), 4: (), 7: ("attack",)}
    assert (at("Sleep", 1).effects[0].ends_on, at("True Strike", 1).effects[0].ends_on) == (("damage",), ("attack",))
    assert at("Stoneskin", 4).effects[0].soaks == "70"
    ward = at("Protection from Energy: fire", 3).effects[0]
    assert (formulas.total(ward.soaks, {"skill": 5}, Highest()), ward.soaks_most) == (60, 120)
