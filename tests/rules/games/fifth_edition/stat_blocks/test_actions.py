"""Pasted attacks, saves and auras. Each expected value is read off the text."""

import pytest

from tests.support.pasting import FIRE, HIT, abilities, ability, pasted

BITE = {"against": "ac", "bonus": 5, "made": "melee", "feet": 5, "damage": [FIRE]}
COLD = {"dice": "2d4", "type": "cold"}
RUN = "the reaver moved 20+ feet straight toward it immediately before the hit"
TOPPLES = "must succeed on a DC 11 Strength saving throw or be knocked prone."
PRONE = {"against": "str save", "dc": 11, "effects": [{"name": "Prone"}]}
LIVING = [
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant", "humanoid"),
    *("monstrosity", "ooze", "plant"),
]


@pytest.mark.parametrize(
    ("roll", "keys"),
    [
        ("Melee Weapon Attack: - 1 to hit, reach 10 ft., one target.", {"bonus": -1, "feet": 10}),
        ("Ranged Attack Roll: +5, range 60 ft.", {"made": "ranged", "feet": 60}),
        (
            "Melee or Ranged Attack Roll: +5, reach 10 ft. or range 20/60 ft.",
            {"made": "melee or ranged", "feet": 20, "long_feet": 60, "reach": 10},
        ),
        (
            "Melee Attack Roll: +5 (with Advantage if the target is Grappled by the reaver), reach 5 ft.",
            {"advantage_against": "a held target"},
        ),
    ],
)
def test_an_attack(roll, keys):
    assert ability(f"{roll} Hit: 3 (1d6) Fire damage.") == BITE | keys


def test_an_attack_that_favours_the_hurt_or_comes_back():
    text = HIT.replace(",", " (with Advantage if the target doesn't have all its Hit Points),")
    keys = pasted("Actions", f"Try. {text}. Hit or Miss: The spear magically returns to its hand.").keys
    assert keys["modifiers"] == "advantage attack against a hurt target"
    assert keys["abilities"]["Try"] == BITE | {"summary": "Comes back when thrown."}


def variants(text):
    return abilities("Actions", f"Try. {HIT}{text}")


def test_a_charge_is_a_second_attack():
    charge = BITE | {"use": "after 20 ft straight"}
    assert variants(f", or 5 (2d4) Cold damage if {RUN}.") == {"Try": BITE, "Try (charge)": charge | {"damage": [COLD]}}
    assert variants(f". If {RUN}, the target takes an extra 5 (2d4) Cold damage.") == {
        "Try": BITE,
        "Try (charge)": charge | {"damage": [FIRE, COLD]},
    }
    limited = variants(
        f". If the target is a Large or smaller creature and {RUN}, the target takes an extra 5 (2d4) Cold damage and "
        "has the Prone condition."
    )
    large = {"up_to": "large"}
    assert limited["Try (charge)"] == charge | {"damage": [FIRE, COLD | large], "effects": [{"name": "Prone"} | large]}


def test_two_hands_change_only_the_first_damage():
    found = variants(", or 4 (1d8) Fire damage if used with two hands, plus 5 (2d4) Cold damage.")
    assert [each["damage"] for each in found.values()] == [[FIRE, COLD], [FIRE | {"dice": "1d8"}, COLD]]


def test_the_two_attacks_of_one_paragraph_share_its_uses():
    found = abilities("Actions", f"Try (2/Day). {HIT}, or 5 (2d4) Cold damage if {RUN}.", f"Nip (2/Day). {HIT}.")
    assert [(each["uses"], each.get("pool")) for each in found.values()] == [("2", "Try"), ("2", "Try"), ("2", None)]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (f", and the target {TOPPLES}", {}),
        (f". If the target is a creature, it {TOPPLES}", {}),
        (f". If the target is a Humanoid, it {TOPPLES}", {"affects": ["humanoid"]}),
        (f". If the target is a creature other than an undead, it {TOPPLES}", {"affects": LIVING}),
        (f". If the target is Small or smaller, it {TOPPLES}", {"effects": [{"name": "Prone", "up_to": "small"}]}),
        (
            ". The target is subjected to the following effect. Strength Saving Throw: DC 11. Failure: It has the "
            "Prone condition.",
            {},
        ),
    ],
)
def test_a_save_after_a_hit(text, keys):
    assert ability(HIT + text) == BITE | {"rider": PRONE | keys}


def test_a_save_that_waits_for_something_else_is_left_to_the_table():
    text = f"When the target next rests, it {TOPPLES}"
    assert ability(f"{HIT}. {text}") == BITE | {"by_hand": text}


@pytest.mark.parametrize(
    ("whom", "keys"),
    [
        ("one creature within 30 feet", {"feet": 30}),
        ("each creature in a 15-foot Cone", {"area": True, "shape": "cone 15", "feet": 0}),
        ("each creature within 10 feet", {"area": True, "shape": "emanation 10", "feet": 0}),
        ("each creature in a 20-foot-radius Sphere within 90 feet", {"area": True, "shape": "sphere 20", "feet": 90}),
        ("each creature in its space", {"area": True}),
        ("one Humanoid or Beast within 5 feet", {"feet": 5, "affects": ["humanoid", "beast"]}),
        ("one creature that isn't an Undead", {"affects": LIVING}),
        (
            "one creature that has the Charmed or Grappled condition",
            {"target_must_be": ["Charmed", "Grappled"], "summary": "Its target must be charmed or grappled."},
        ),
    ],
)
def test_whom_a_save_reaches(whom, keys):
    assert (
        ability(f"Strength Saving Throw: DC 11, {whom}. Failure: The target has the Prone condition.") == PRONE | keys
    )


def test_a_save_for_the_small():
    found = ability(
        "Strength Saving Throw: DC 11, one Small or smaller creature. Failure: The target has the Prone condition."
    )
    assert found == PRONE | {
        **{"up_to": "small", "summary": "Its target must be small or smaller."},
        "effects": [{"name": "Prone", "up_to": "small"}],
    }


def test_a_success_takes_half_or_is_safe_for_a_day_and_does_no_more():
    save = "Wisdom Saving Throw: DC 9, one creature. Failure: 3 (1d6) Fire damage. Success:"
    keys = {"against": "wis save", "dc": 9, "damage": [FIRE]}
    assert ability(f"{save} Half damage.") == keys | {"damage": [FIRE | {"on_miss": "half"}]}
    assert ability(f"{save} The target is immune to this for 24 hours.") == keys | {"safe_for": "1 day"}
    assert ability(f"{save} 5 (2d4) Cold damage.") == keys | {"by_hand": "Success: 5 (2d4) Cold damage."}


def test_an_action_once_a_turn():
    text = f"{HIT}. The reaver can't take this action again until the start of its next turn."
    assert ability(text) == BITE | {"uses": "1", "per": "turn"}


def test_a_parry():
    text = (
        "Trigger: The reaver is hit by a melee attack roll. Response: The reaver adds 3 to its AC against that attack."
    )
    assert ability(text, "Reactions") == {
        **{"takes": "reaction", "harmless": True, "targets": 0},
        "effects": [{"modifiers": "+3 ac against melee", "ends_on": ["attacked"], "until": "its turn starts"}],
    }


NEAR = {"area": True, "shape": "emanation 5", "feet": 0}


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (
            "A creature that hits the reaver with a melee attack while within 5 feet of it takes 3 (1d6) fire damage.",
            {"when": "struck", "damage": [FIRE]},
        ),
        (
            "At the end of each of the reaver's turns, each creature in a 5-foot Emanation takes 3 (1d6) Fire damage "
            "unless the reaver has the Incapacitated condition.",
            {"when": "turn end", "needs_actions": True, "damage": [FIRE], **NEAR},
        ),
        (f"Any creature that starts its turn within 5 feet of the reaver {TOPPLES}", {"when": "aura", **NEAR, **PRONE}),
        (
            "The reaver explodes when it dies. Strength Saving Throw: DC 11, each creature in a 5-foot Emanation. "
            "Failure: The target has the Prone condition.",
            {"when": "death", **NEAR, **PRONE},
        ),
    ],
)
def test_a_trait_that_goes_off_by_itself(text, keys):
    assert ability(text, "Traits") == {"takes": "nothing"} | keys


def test_an_aura_deals_only_what_its_own_sentence_says():
    text = "At the start of each of the reaver's turns, each creature within 5 feet takes 3 (1d6) Fire damage."
    found = ability(f"{text} Straw takes 5 (2d4) Cold damage.", "Traits")
    assert (found["when"], found["damage"], found["by_hand"]) == (
        "turn start",
        [FIRE],
        "Straw takes 5 (2d4) Cold damage.",
    )


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        (f"Whoever reads its mind {TOPPLES}", "Traits"),
        ("It sighs when it dies.", "Traits"),
        ("Whoever laughs takes 3 (1d6) Fire damage.", "Actions"),
        (f"The reaver {TOPPLES}", "Actions"),
    ],
)
def test_what_has_no_trigger_or_no_roll_stays_words(text, heading):
    found = ability(text, heading)
    assert (found.keys() - {"takes"}, found["summary"]) == ({"targets", "summary"}, text)
