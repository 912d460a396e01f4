"""Pasted traits that change the monster itself. Each expected value is read off the text."""

import pytest

from tests.support.pasting import abilities, pasted

REGAINS = "Regeneration. The reaver regains 10 hit points at the start of its turn"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Magic Resistance. Spells slide off it.", {"modifiers": "advantage saves against spells"}),
        ("Legendary Resistance (3/Day). It shrugs.", {"modifiers": "+3 legendary resistances"}),
        (
            "Fury. While Bloodied, the reaver has Advantage on attack rolls.",
            {"modifiers": "advantage attack when bloodied"},
        ),
        (f"{REGAINS} if it has at least 1 hit point.", {"heals": 10}),
        (
            f"{REGAINS}. If the reaver takes acid or fire damage, this trait doesn't function for a turn. The reaver "
            "dies only if it starts its turn with 0 hit points.",
            {"regenerates": 10, "stopped_by": ["acid", "fire"]},
        ),
    ],
)
def test_a_trait_that_is_applied(text, keys):
    reading = pasted(text)
    assert (reading.keys, reading.unread) == (pasted().keys | keys, [])


def test_other_traits_and_actions_of_those_names_stay_words():
    assert list(abilities("Luck (3/Day). It shrugs.", "Actions", "Evasion. It ducks.")) == ["Luck", "Evasion"]
    assert "modifiers" not in pasted("Luck (3/Day). It shrugs.", "Legendary Resistance. It shrugs.").keys
