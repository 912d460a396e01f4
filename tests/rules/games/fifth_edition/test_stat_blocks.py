"""Pasted stat blocks. Each expected value is read off the block."""

import re
import textwrap

import pytest

from rules.errors import RuleError
from rules.games import game_named
from tests.support.stat_blocks import NEW_LAYOUT, OLD_LAYOUT

GAME = game_named("5e")


def read(text):
    return GAME.read_stat_block(GAME.book, text)


def with_action(text):
    reading = read(NEW_LAYOUT.partition("Traits")[0] + f"Actions\nTry. {text}")
    return reading.keys["abilities"]["Try"], bool(reading.unread)


def test_the_2024_layout():
    reading = read(NEW_LAYOUT)
    abilities = reading.keys.pop("abilities")
    assert reading.name == "Fen Reaver"
    assert reading.keys == {
        **{"size": "large", "type": "monstrosity", "subtypes": ["beastkin"], "ac": 15, "hp": 68, "hit_dice": 8},
        **{"speed": 30, "speeds": {"swim": 40}, "senses": {"darkvision": 60}, "cr": 5, "xp": 1800},
        "scores": [18, 12, 16, 7, 13, 8],
        "bonuses": {"initiative": 4, "dex save": 4, "animal handling": 4, "stealth": 7},
        "modifiers": "resist cold, resist fire, immune poison, immune poisoned, advantage attack with an ally beside",
    }
    assert abilities["Multiattack"] == {"series": ["Hook", "Hook", "Foul Spray"]}
    assert abilities["Hook"] == {
        **{"against": "ac", "bonus": 7, "made": "melee", "feet": 10},
        "damage": [{"dice": "2d6+4", "type": "piercing"}, {"dice": "1d6", "type": "cold"}],
        "effects": [{"name": "Grappled", "up_to": "medium", "escape": 15}],
    }
    assert abilities["Foul Spray"] == {
        **{"against": "con save", "dc": 14, "recharge": 5, "area": True, "shape": "line 30 by 5", "feet": 0},
        "damage": [{"dice": "4d6", "type": "acid", "on_miss": "half"}],
        "effects": [{"name": "Blinded", "until": "my turn ends"}],
    }
    assert abilities["Disguise Self"] == {"casts": "Disguise Self", "dc": 12, "bonus": 4}
    assert abilities["Hold Person"] == {"casts": "Hold Person", "at_tier": 3, "dc": 12, "bonus": 4, "uses": "2"}
    assert abilities["Wallow"]["takes"] == "bonus"
    assert [(number, text.partition(":")[0]) for number, text in reading.unread] == [
        (17, "Reed Whistle"),
        (26, "Wallow"),
    ]


def test_the_2014_layout():
    reading = read(OLD_LAYOUT)
    keys, abilities = reading.keys, reading.keys["abilities"]
    assert (keys["ac"], keys["scores"], keys["xp"], keys["legendary"]) == (16, [16, 10, 14, 9, 15, 11], 700, 2)
    assert keys["bonuses"] == {"str save": 5, "wis save": 4}
    assert set(keys["modifiers"].split(", ")) == {
        *("resist fire", "resist weapons unless magic or silver", "immune frightened", "+2 legendary resistances")
    }
    assert abilities["Multiattack"] == {"series": ["Spear", "Spear", "Brand"], "summary": "Or else: Sling ×2."}
    assert [abilities[name]["damage"][0]["dice"] for name in ("Spear", "Spear (two hands)")] == ["1d6+3", "1d8+3"]
    prone = [{"name": "Prone", "up_to": "large"}]
    assert abilities["Brand"]["rider"] == {"against": "str save", "dc": 13, "effects": prone}
    assert (abilities["Sling"]["feet"], abilities["Sling"]["long_feet"]) == (30, 120)
    assert abilities["Cinders"]["damage"] == [{"dice": "3d6", "type": "fire", "on_miss": "half"}]
    assert (abilities["Cinders"]["shape"], abilities["Cinders"]["uses"]) == ("cone 15", "1")
    assert abilities["Bane"] == {"casts": "Bane", "dc": 12, "bonus": 4, "uses": "4", "pool": "Level 1 slots"}
    assert abilities["Jab"] == {"series": ["Spear"], "takes": "legendary", "costs": 2}
    assert reading.unread == []


def from_a_pdf(text):
    lines = "\n".join(textwrap.fill(line, 44) for line in text.splitlines())
    broken = re.sub(r"\n(crea|dam|tar|spell|condi)(?=[a-z]{3})", r" \1-\n", lines)
    assert broken != lines
    return "\ufeff" + broken.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("\n", "\r\n")


def from_a_web_page(text):
    cells = re.sub(r"(?m)^(STR .*|Str .*|Int .*|16 \(.*)$", lambda row: row[0].replace(" ", "\n\n"), text)
    return "\n" + cells.replace(" ft.", "\xa0ft.").replace("\n", " \t\n")


def as_markdown(text):
    text = re.sub(r"(?m)^(STR .*|Str .*|Int .*)$", lambda row: f"|{row[0].replace(' ', '|')}|\n|:---:|---|", text)
    text = re.sub(r"(?m)^(Armor Class|AC|Hit Points|HP|Speed|Senses|CR|Challenge) ", r"- **\1:** ", text)
    text = re.sub(r"(?m)^([A-Z][\w ]+\.) ", r"***\1*** ", text).replace("Hit:", "*Hit:*")
    text = text.replace("Blinded", "[Blinded](rules/blinded)").replace("\nActions", "\n___\n### Actions")
    return textwrap.indent(f"## {text}", "> ")


@pytest.mark.parametrize("block", [NEW_LAYOUT, OLD_LAYOUT], ids=["2024", "2014"])
@pytest.mark.parametrize("copied", [from_a_pdf, from_a_web_page, as_markdown])
def test_a_block_reads_the_same_however_it_was_copied(block, copied):
    assert read(copied(block))[:2] == read(block)[:2]


HIT = "Melee Attack Roll: +5, reach 5 ft. Hit: 3 (1d6) Fire damage"


@pytest.mark.parametrize(
    "text",
    [
        f"{HIT}, or 7 (2d6) Fire damage at night.",
        f"{HIT}. If it falls, it has the Poisoned condition. While Poisoned, it has the Stunned condition.",
        f"{HIT}. If the reaver is hurt, the reaver must succeed on a DC 9 Wisdom saving throw or be stunned.",
        f"{HIT}, and the target risks a DC 9 Wisdom test, taking 7 (2d6) Cold damage if it fails.",
        f"{HIT}, unless the reaver is blinded.",
    ],
    ids=["other dice", "an unknown if", "its own save", "an unknown roll", "its own condition"],
)
def test_what_is_not_understood_is_named_and_never_applied(text):
    ability, is_named = with_action(text)
    assert is_named and ability["by_hand"]
    assert ability["damage"] == [{"dice": "1d6", "type": "fire"}]
    assert not ability.keys() & {"effects", "rider"}


@pytest.mark.parametrize(
    ("right", "wrong", "saying"),
    [
        ("AC 15", "AC high", 'Line 3, "AC high'),
        ("HP 68 (8d10 + 24)", "HP 0", 'Line 4, "HP 0": hp cannot be stored'),
        ("HP 68 (8d10 + 24)\n", "", "without Hit Points"),
        ("Str 18 +4 +4 ", "Str ", "Line 6, .*six scores"),
        ("Large Monstrosity", "Large Puppy", "Line 2, .*a size and a type"),
        ("CR 5", "CR 99", "Line 14, .*30 or less"),
        ("(4d6)", "(400d6)", "Line 21, "),
        ("Fen Reaver\n", "", "Line 1, .*begins with its name"),
        ("Bonus Actions", OLD_LAYOUT, "Line 27, .*second monster"),
        (NEW_LAYOUT, "a shopping list", "Line 1, .*expected Armor Class"),
        ("Traits", "x" * 12_000, "12,000 characters at most"),
    ],
    ids=lambda each: each[:20],
)
def test_a_block_that_cannot_be_read_says_which_line(right, wrong, saying):
    with pytest.raises(RuleError, match=saying):
        read(NEW_LAYOUT.replace(right, wrong))
