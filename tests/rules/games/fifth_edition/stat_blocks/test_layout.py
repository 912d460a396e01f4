"""The parts of a pasted stat block. Each expected value is read off the text."""

import pytest

from tests.support.fifth_sheets import refusal
from tests.support.pasting import FIRE, GAME, HIT, abilities, pasted

WORDS_ONLY = {"targets": 0, "summary": "It hums."}


@pytest.mark.parametrize(
    ("note", "keys"),
    [
        ("Recharge 4-6", {"recharge": 4}),
        ("3/Day", {"uses": "3"}),
        ("1/Turn", {"uses": "1", "per": "turn"}),
        ("Recharges after a Short or Long Rest", {"uses": "1", "per": "short rest"}),
        ("Recharges after a Long Rest", {"uses": "1"}),
        ("Wolf Form Only; Costs 2 Actions", {"use": "wolf form only", "costs": 2}),
        ("x" * 41, {"use": "x" * 40}),
    ],
)
def test_what_stands_in_brackets(note, keys):
    assert abilities("Actions", f"Hum ({note}). It hums.") == {"Hum": keys | WORDS_ONLY}


def test_a_heading_says_what_an_ability_takes_and_one_name_can_stand_under_two():
    found = abilities("Purr. It hums.", "ACTIONS:", "Hum. It hums.", "Reactions", "Hum. It hums.")
    assert found == {
        "Purr": {"takes": "nothing"} | WORDS_ONLY,
        "Hum": WORDS_ONLY,
        "Hum (reaction)": {"takes": "reaction"} | WORDS_ONLY,
    }


@pytest.mark.parametrize(
    ("lead_in", "uses"),
    [([], 3), (["Legendary Action Uses: 4 (5 in Lair)."], 4), (["The reaver can take 2 legendary actions."], 2)],
)
def test_legendary_actions_are_three_unless_it_says(lead_in, uses):
    reading = pasted("Actions", "Purr. It hums.", "Legendary Actions", *lead_in, "Hum. It hums.")
    assert (reading.keys["legendary"], [number for number, _ in reading.unread]) == (uses, [10, 12 + len(lead_in)])


def test_lines_that_a_page_broke_are_joined():
    found = abilities(
        *(
            "Actions",
            "Sigh. It sighs.",
            "Hum (Recharges after a",
            "Long Rest). It hums like the",
            "Old Ones. So it is",
            "12",
            "told.",
        ),
        *("214", "Purr. It purrs", f"Bite. {HIT}."),
    )
    assert found["Hum"] == {"uses": "1", "targets": 0, "summary": "It hums like the Old Ones. So it is 12 told."}
    assert (found["Purr"]["summary"], found["Bite"]["damage"]) == ("It purrs", [FIRE])


def test_what_stands_outside_the_block_is_named():
    reading = pasted(
        "Actions", "7", "Lair Actions", "Quake. It shakes.", "Flood. It pours.", name="Chapter 9\nFEN REAVER"
    )
    assert (reading.name, "abilities" in reading.keys) == ("Fen Reaver", False)
    assert reading.unread == [(1, "Chapter 9"), (11, "7"), (12, "Lair Actions Quake. It shakes. Flood. It pours.")]


def test_the_kind_may_lack_an_alignment_or_run_on():
    assert pasted(kind="Small Ooze").keys["type"] == "ooze"
    reading = pasted(kind="Small Ooze (Slime), Chaotic\nEvil")
    assert (reading.name, reading.keys["subtypes"]) == ("Fen Reaver", ["slime"])


def test_a_text_with_no_ac_is_refused_where_that_should_be():
    def read(text):
        return refusal(GAME.read_stat_block, GAME.book, text)

    assert [read(text)[:6] for text in ("a\nb\nc\nd\ne", "a\nb", "a\nAC 5")] == ["Line 3", "Line 2", "Line 1"]


def test_a_block_with_no_name_is_refused():
    assert "begins with its name" in refusal(pasted, name="")


def test_long_words_are_left_to_the_table():
    assert [[*abilities("Actions", f"Hum. It {'m' * (size - 4)}.")["Hum"]] for size in (300, 301)] == [
        ["targets", "summary"],
        ["targets", "by_hand"],
    ]
