"""The top of a pasted stat block. Each expected value is read off the text."""

import pytest

from tests.support.fifth_sheets import refusal
from tests.support.pasting import pasted


@pytest.mark.parametrize(
    ("part", "text", "keys"),
    [
        ("kind", "Tiny Fiend (Devil, Shapechanger), Evil", {"size": "tiny", "subtypes": ["devil", "shapechanger"]}),
        ("kind", "Medium Swarm of Tiny Beasts, Unaligned", {"size": "medium", "type": "beast", "subtypes": ["swarm"]}),
        ("ac", "Armor Class 17 (natural armor) Initiative - 1", {"ac": 17, "bonuses": {"initiative": -1}}),
        ("hp", "Hit Points 1,020 (40d20 + 600)", {"hp": 1020, "hit_dice": 40}),
        ("speed", "Speed 0 ft., fly 50 ft. (hover)", {"speed": 0, "speeds": {"fly": 50}}),
        ("speed", "Speed walk 25 feet", {"speed": 25}),
        ("more", "Senses blindsight 10 ft., passive Perception 9", {"senses": {"blindsight": 10}}),
        ("more", "Saving Throws Dexterity +5, Wis -1", {"bonuses": {"dex save": 5, "wis save": -1}}),
        ("more", "Skills Sleight of Hand +3", {"bonuses": {"sleight of hand": 3}}),
        ("more", "Vulnerabilities Fire, and Cold", {"modifiers": "vulnerable fire, vulnerable cold"}),
        (
            "more",
            "Immunities bludgeoning, piercing, and slashing from nonmagical attacks that aren't adamantine",
            {"modifiers": "immune weapons unless magic or adamantine"},
        ),
        ("cr", "CR 1/4 (XP 50; PB +2)", {"cr": "1/4", "xp": 50}),
        ("cr", "Challenge 12 (8,400 XP)", {"cr": 12, "xp": 8400}),
        ("cr", "CR 0 (XP 0)", {"cr": 0, "xp": 0}),
        ("scores", "Str 1 Dex 30 Con 10 Int 10 Wis 10 Cha 9", {"scores": [1, 30, 10, 10, 10, 9]}),
        (
            "scores",
            "Str 9 -1 -1 Dex 14 +2 +5 Con 10 +0 +0 Int 10 +0 +0 Wis 10 +0 +0 Cha 17 +3 +3",
            {"scores": [9, 14, 10, 10, 10, 17], "bonuses": {"dex save": 5}},
        ),
    ],
)
def test_a_figure(part, text, keys):
    reading = pasted(**{part: text})
    assert ({key: reading.keys[key] for key in keys}, reading.unread) == (keys, [])


def test_a_block_holds_only_what_it_gives():
    assert pasted().keys == {
        **{"size": "large", "type": "monstrosity", "ac": 15, "hp": 68, "speed": 30, "cr": 5},
        "scores": [18, 12, 16, 7, 14, 19],
    }


@pytest.mark.parametrize(
    ("part", "text", "line", "left", "keys"),
    [
        ("ac", "AC 12 (15 with mage armor)", 3, "AC: (15 with mage armor)", {"ac": 12}),
        ("hp", "HP 9 or so", 4, "HP: or so", {"hp": 9}),
        ("speed", "Speed 30 ft., 40 ft. (wolf form only)", 5, "Speed: 40 ft. (wolf form only)", {"speed": 30}),
        ("speed", "Speed 20 ft. in mud, varies", 5, "Speed: 20 ft. in mud, varies", {"speed": 20}),
        ("more", "Skills Stealth +2, any two", 7, "Skills: any two", {"bonuses": {"stealth": 2}}),
        (
            "more",
            "Resistances Cold (at night), Pity",
            7,
            "Resistances: cold (at night), pity",
            {"modifiers": "resist cold"},
        ),
    ],
)
def test_what_is_left_of_a_figure_is_named(part, text, line, left, keys):
    reading = pasted(**{part: text})
    assert ({key: reading.keys[key] for key in keys}, reading.unread) == (keys, [(line, left)])


@pytest.mark.parametrize("numbers", ["0 10 10 10 10 10", "10 31 10 10 10 10", "10 " * 5, "10 " * 7, "10 " * 24])
def test_there_are_six_scores_from_1_to_30(numbers):
    assert "expected six scores" in refusal(pasted, scores=f"STR DEX CON INT WIS CHA {numbers}")


def test_a_missing_figure_is_named_at_the_last_line():
    assert refusal(pasted, cr="Gear Rope") == 'Line 8, "Gear Rope": the figures end here, without Challenge or CR.'
