"""What a pasted hit or failed save does. Each expected value is read off the text."""

import pytest

from tests.support.pasting import FIRE, HIT, ability

COLD = {"dice": "2d4", "type": "cold"}


def outcome(text):
    found = ability(HIT + text)
    return {key: each for key, each in found.items() if key not in ("against", "bonus", "made", "feet")}


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (
            ", or 5 (2d4) Cold damage if the reaver is Bloodied.",
            {"damage": [FIRE | {"unless": "bloodied"}, COLD | {"when": "bloodied"}]},
        ),
        (
            ", plus 5 (2d4) Cold damage if the attack roll had Advantage.",
            {"damage": [FIRE, COLD | {"when": "advantage"}]},
        ),
        (", and the target is pushed 10 feet straight away from the reaver.", {"pushes": 10}),
        (", and the reaver pulls the target up to 15 feet straight toward itself.", {"pushes": -15}),
        (
            ". If the target is a Large or smaller creature, it is pushed 10 feet away.",
            {"pushes": 10, "pushes_up_to": "large"},
        ),
        (
            ", and the target is pushed 10 feet. If the target is Small or smaller, it has the Prone condition.",
            {"pushes": 10, "effects": [{"name": "Prone", "up_to": "small"}]},
        ),
        (
            ", and its hit point maximum is reduced by an amount equal to the damage taken. This reduction lasts until "
            "the target finishes a long rest.",
            {"withers": True},
        ),
    ],
)
def test_what_happens_at_once(text, keys):
    assert outcome(text) == {"damage": [FIRE]} | keys


def test_a_save_or_die():
    assert ability("One creature must succeed on a DC 9 Constitution saving throw or die.") == {
        **{"against": "con save", "dc": 9, "kills": True}
    }


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("is blinded until the start of its next turn.", [{"name": "Blinded", "until": "its turn starts"}]),
        (
            "is blinded and deafened for 1 hour.",
            [{"name": name, "lasts": "1 hour"} for name in ("Blinded", "Deafened")],
        ),
        ("is blinded. It is blinded for 2 rounds.", [{"name": "Blinded", "lasts": "2 rounds"}]),
        ("is stunned and falls prone.", [{"name": "Stunned"}, {"name": "Prone"}]),
        ("gains 1 Exhaustion level and starts burning.", [{"name": "Exhaustion"}, {"name": "Burning"}]),
        (
            "is grappled (escape DC 12). Until this grapple ends, the target is restrained.",
            [{"name": "Grappled", "includes": ["Restrained"], "escape": 12}],
        ),
        (
            "is poisoned and stunned until the end of its next turn.",
            [{"name": name, "until": "its turn ends"} for name in ("Poisoned", "Stunned")],
        ),
        ("is blinded and stunned (escape DC 12).", [{"includes": ["Blinded", "Stunned"], "escape": 12}]),
        ("is poisoned and can't regain Hit Points.", [{"name": "Poisoned", "modifiers": "no healing"}]),
        (
            "can't take Reactions until the end of the reaver's next turn.",
            [{"modifiers": "no reactions", "until": "my turn ends"}],
        ),
        ("subtracts 3 (1d6) from its damage rolls.", [{"modifiers": "-1d6 all damage"}]),
        (
            "has Disadvantage on the next attack roll it makes.",
            [{"modifiers": "disadvantage attack", "ends_on": ["attack"]}],
        ),
        ("loses 5 (2d4) Hit Points at the start of each of its turns.", [{"name": "Bleeding", "bleeds": "2d4"}]),
        (
            "is unconscious until it takes damage or a creature within 5 feet of it takes an action to wake it.",
            [{"name": "Unconscious", "ends_on": ["damage"], "ended_by": "Shaken awake"}],
        ),
    ],
)
def test_what_lasts(text, effects):
    assert outcome(f", and the target {text}") == {"damage": [FIRE], "effects": effects}


@pytest.mark.parametrize(
    ("moment", "keys"),
    [
        ("start of each of its turns", {}),
        ("end of each of its turns", {"bleeds_at": "turn end"}),
        ("start of each of the reaver's turns for 1 minute", {"bleeds_at": "my turn start", "lasts": "1 minute"}),
    ],
)
def test_damage_each_turn(moment, keys):
    assert outcome(f". The target takes 5 (2d4) Cold damage at the {moment}.") == {
        "damage": [FIRE],
        "effects": [{"bleeds": "2d4", "bleeds_type": "cold"} | keys],
    }


def test_a_duration_with_nothing_that_lasts_is_left_to_the_table():
    assert "glows for 1 hour" in outcome(". It glows for 1 hour.")["by_hand"]
    assert "for 1 hour" in outcome(", and the target is knocked prone for 1 hour.")["by_hand"]


def failing(text):
    found = ability(f"Wisdom Saving Throw: DC 9, one creature. {text}")
    assert "by_hand" not in found
    return found["effects"]


def test_a_save_is_repeated_with_the_same_ability():
    text = "Failure: The target is stunned and repeats the save at the end of each of its turns."
    assert failing(f"{text} After 1 minute, it succeeds automatically.") == [
        {"name": "Stunned", "save": "wis save", "lasts": "1 minute"}
    ]
    assert failing("Failure: The target is stunned until the end of its next turn, when it repeats the save.") == [
        {"name": "Stunned", "save": "wis save", "until": "its turn ends"}
    ]


def test_a_second_failure_worsens_the_first():
    text = (
        "First Failure: The target has the Restrained condition and falls prone until the end of its next turn. "
        "Second Failure: The target has the Petrified condition instead of the Restrained condition."
    )
    assert failing(text) == [
        {
            "name": "Restrained",
            "until": "its turn ends",
            "save": "wis save",
            "save_at": "its end",
            "worsens": [{"name": "Petrified"}],
        },
        {"name": "Prone"},
    ]


def test_a_sentence_after_an_unknown_if_is_read_unless_it_goes_on_from_that():
    found = outcome(". If it rains, it is poisoned. Until it dries, it is stunned. The target is blinded.")
    assert found["effects"] == [{"name": "Blinded"}]
    assert outcome(". The target is blinded. While it is, the target is deafened.")["effects"][1] == {
        "name": "Deafened"
    }
