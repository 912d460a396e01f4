"""A monster's and a spell's figures, which are the SRD's."""

from rules.content.monsters import Monster
from tests.support.fifth_sheets import BOOK, GAME

MONSTERS = BOOK.monsters.entries


def test_a_stat_block():
    assert GAME.stat_block(MONSTERS["Adult Red Dragon"])[:7] == [
        "AC 19 · HP 256 · CR 17 (18,000 XP)",
        "Initiative +12 · passive Perception 23",
        "Str 27 (+8) · Dex 10 (+0) · Con 25 (+7) · Int 16 (+3) · Wis 13 (+1) · Cha 23 (+6)",
        "Saves: Dex +6, Wis +7",
        "Skills: Perception +13, Stealth +6",
        "Immunities: fire",
        "Applied for you: Legendary Resistance 3/day",
    ]
    assert GAME.stat_block(MONSTERS["Skeleton"])[3:] == [
        "Vulnerabilities: bludgeoning",
        "Immunities: poison, exhaustion, poisoned",
    ]


def test_what_a_monster_leaves_out_goes_by_its_scores_or_is_0():
    blob = Monster(name="Blob", ac=8, hp=5, cr=1)
    assert GAME.stat_block(blob) == ["AC 8 · HP 5 · CR 1", "Initiative +0 · passive Perception 10"]
    assert GAME.stat_block(blob.but(scores=(10, 15, 10, 10, 7, 10)))[1] == "Initiative +2 · passive Perception 8"


def test_the_gm_is_told_of_what_is_given_only_in_words():
    abilities = {"Hum": {"summary": "It hums."}, "Bite": {"damage": {"dice": "1d4"}}}
    assert GAME.stat_block(Monster(name="Blob", abilities=abilities))[-1].startswith("The GM plays")


def test_a_modifier_is_shown_once():
    blob = Monster(name="Blob", modifiers="resist cold, can evade, advantage stealth")
    assert GAME.stat_block(blob)[2:] == ["Resistances: cold", "Applied for you: Evasion"]
    assert [*map(str, GAME.unlisted_modifiers(blob))] == ["advantage stealth"]


def facts(name, *keys):
    found = GAME.spell_facts(BOOK.spells[name])
    return [found[key] for key in keys]


def test_a_spells_facts():
    keys = ("level", "casting time", "duration")
    assert facts("Fire Bolt", *keys) == ["0 (a cantrip), evocation", "action", "instantaneous"]
    assert facts("Detect Magic", *keys) == [
        "1, divination",
        "action, or as a ritual",
        "concentration, up to 10 minutes",
    ]
    assert facts("Revivify", "materials used up", "materials kept") == ["300 gp", ""]
    assert facts("Identify", "materials used up", "materials kept") == ["", "100 gp"]
