"""Limits in the SRD's prose that the bot cannot apply are told to the table."""

import pytest

from tests.support.fifth_play import BOOK

SEEN_THROUGH_BY_TOUCH = (
    "Major Image",
    "Minor Illusion",
    "Programmed Illusion",
    "Project Image",
    "Seeming",
    "Silent Image",
)


@pytest.mark.parametrize(
    ("spell", "choice", "limit"),
    [
        *((name, "", "touch") for name in SEEN_THROUGH_BY_TOUCH),
        ("Disguise Self", "", "within a foot"),
        ("Hallucinatory Terrain", "", "feels like the real ground"),
        ("Commune with Nature", "", "CR 10"),
        ("Control Water", "whirlpool", "50 ft square and 25 deep"),
        ("Suggestion", "", "25 words"),
        ("Disintegrate", "", "gear is dust"),
        ("Command", "drop", "drops what it holds"),
        ("Command", "flee", "getting away"),
        ("Delayed Blast Fireball", "", "lose concentration"),
    ],
)
def test_a_spells_limit(spell, choice, limit):
    entry = BOOK.spells[spell]
    assert limit in entry.at(entry.tier, entry.tier, choice).by_hand


@pytest.mark.parametrize(
    ("monster", "ability"),
    [("Incubus", "Nightmare"), ("Young Brass Dragon", "Sleep Breath"), ("Darkmantle", "Crush"), ("Cloaker", "Attach")],
)
def test_it_takes_an_action_to_free_a_victim(monster, ability):
    assert "an action" in BOOK.monsters.find(monster).abilities[ability].by_hand.lower()
