"""The spells and conditions hold together as data. The figures expected are the SRD's."""

from collections import Counter

import pytest

from rules.content.abilities import Ability
from rules.content.pack import read_built_in
from scripts.coverage import ROOT, parts

PACK = read_built_in(ROOT / "rules/games/fifth_edition/data")
WORDS = PACK.vocabulary
SKILLS = """acrobatics, animal handling, arcana, athletics, deception, history, insight, intimidation, investigation, \
medicine, nature, perception, performance, persuasion, religion, sleight of hand, stealth, survival"""
CONDITIONS = """Blinded Charmed Deafened Exhaustion Frightened Grappled Incapacitated Invisible Paralyzed Petrified \
Poisoned Prone Restrained Stunned Unconscious"""
PARTS = [(name, part) for name, spell in PACK.spells.items() for part in parts(spell)]
ABILITIES = [(name, part) for name, part in PARTS if isinstance(part, Ability)]
EFFECTS = [
    *PACK.effects.items(),
    *((name, each) for name, part in PARTS for effect in part.effects for each in (effect, *effect.worsens)),
]


def at(name, level, choice=""):
    return PACK.spells[name].at(level, PACK.spells[name].tier, choice)


def test_all_spells_and_conditions_are_there():
    by_level = Counter(spell.tier for spell in PACK.spells.values())
    assert [by_level[level] for level in range(10)] == [27, 57, 57, 42, 34, 38, 31, 20, 17, 16]
    assert set(CONDITIONS.split()) <= PACK.effects.keys()
    assert [name for name, entry in (PACK.spells | PACK.effects).items() if not entry.summary] == []


def test_every_modifier_names_a_word_of_the_vocabulary():
    rolls = {*WORDS.all_rolls, *SKILLS.split(", ")}
    known = {
        "add": {*rolls, *WORDS.all_figures, *WORDS.talents},
        "advantage": rolls,
        "disadvantage": rolls,
        "can": WORDS.talents,
        "no": WORDS.all_forbidden,
        "half": {*WORDS.damage_types, "all", "speed"},
        "resist": WORDS.damage_types,
        "immune": {*WORDS.damage_types, *map(str.lower, PACK.effects | PACK.spells)},
    }
    modifiers = [(name, each) for name, effect in EFFECTS for each in effect.modifiers]
    modifiers += [(name, each) for name, ability in ABILITIES for each in ability.summons_gain]
    assert [(name, str(each)) for name, each in modifiers if each.to not in known[each.how]] == []


def test_every_name_is_an_entry():
    conditions = [(name, each) for name, e in EFFECTS for each in (e.name, e.leaves, *e.includes)]
    conditions += [(name, part.eases) for name, part in PARTS]
    assert [(name, each) for name, each in conditions if each and each not in PACK.effects] == []
    assert {each.summons for _, each in ABILITIES} - PACK.monsters.keys() == {""}
    ended = [(name, each) for name, part in PARTS for each in part.ends]
    assert [(name, each) for name, each in ended if each not in PACK.effects | PACK.spells] == []


def test_every_defence_and_type_of_damage_is_known():
    defences = {each.against for _, each in ABILITIES} | {each.unwilling for _, each in ABILITIES}
    assert defences | {effect.save for _, effect in EFFECTS} == {None, *WORDS.defences}
    damage = [each for _, part in PARTS for each in part.damage]
    damage += [each for _, effect in EFFECTS for each in (effect.adds, effect.retorts) if each]
    assert {each.type for each in damage} | {e.bleeds_type for _, e in EFFECTS} == {"", *WORDS.damage_types}


def test_an_attack_says_how_it_is_made_and_what_repeats_lasts():
    assert [name for name, each in ABILITIES if each.against == "ac" and not each.made] == []
    assert [name for name, spell in PACK.spells.items() if spell.repeats and not spell.lasts] == []
    assert [name for name, spell in PACK.spells.items() if spell.delayed and not spell.repeats] == []


@pytest.mark.parametrize(
    ("name", "level", "choice", "damage"),
    [
        ("Fireball", 5, "", ["10d6"]),
        ("Fire Bolt", 4, "", ["1d10"]),
        ("Fire Bolt", 11, "", ["3d10"]),
        ("Ice Storm", 6, "", ["4d10", "4d6"]),
        ("Chromatic Orb", 3, "cold", ["5d8"]),
        ("Disintegrate", 7, "", ["10d6+40+3d6"]),
    ],
)
def test_damage_grows_with_the_slot_or_the_level(name, level, choice, damage):
    assert [each.dice for each in at(name, level, choice).damage] == damage


def test_a_higher_slot_gives_more_targets_healing_or_time():
    assert (at("Bless", 3).targets, at("Magic Missile", 9).shots, at("Cure Wounds", 3).heals) == (5, 11, "6d8+mod")
    assert (at("Bestow Curse", 4).concentration, at("Bestow Curse", 6).concentration) == (True, False)
    assert at("Hex", 4, "wisdom").lasts == "8 hours"


def test_only_the_wall_has_a_glare_and_only_a_first_wave_hits_the_gargantuan():
    assert ["glare" in PACK.spells[name].choices for name in ("Prismatic Spray", "Prismatic Wall")] == [False, True]
    assert [at("Tsunami", 8, choice).up_to for choice in PACK.spells["Tsunami"].choices] == [None, *["huge"] * 5]
