"""A pasted Multiattack. Each expected value is read off the text."""

import pytest

from tests.support.pasting import HIT, abilities

OTHERS = (
    *(f"Bite. {HIT}.", f"Claws. {HIT}.", f"Bow. {HIT.replace('Melee', 'Ranged')}.", "Roar. It roars."),
    *("Spellcasting. The reaver casts one of these spells:", "At Will: Bane, Fire Bolt"),
    *("Bonus Actions", "Hop. It hops.", "Step. The reaver casts Misty Step."),
)


def multiattack(text):
    return abilities("Actions", f"Multiattack. The reaver {text}", *OTHERS)["Multiattack"]


@pytest.mark.parametrize(
    ("text", "series"),
    [
        ("makes one Bite attack and 2 Claw attacks.", "Bite Claws Claws"),
        ("makes three attacks: two with its claws and one with its bite.", "Claws Claws Bite"),
        ("can use its Roar. It then makes two Bite attacks.", "Roar Bite Bite"),
        ("makes two ranged attacks.", "Bow Bow"),
        ("makes a Bite attack and uses Roar twice.", "Bite Roar Roar"),
        ("makes two Bite attacks and uses Spellcasting to cast Bane.", "Bite Bite Bane"),
    ],
)
def test_its_steps(text, series):
    assert multiattack(text) == {"series": series.split()}


@pytest.mark.parametrize(
    ("text", "stand_ins", "summary"),
    [
        ("makes two melee attacks.", [], "Claws may stand in for Bite."),
        ("makes two attacks, using Bite or Bow in any combination.", ["Bow"], "Bow may stand in for Bite."),
        (
            "makes two Bite attacks. It can replace one attack with a use of Roar.",
            ["Roar"],
            "Roar may take the place of one.",
        ),
        (
            "makes two Bite attacks. It can replace one attack with a use of Spellcasting to cast Fire Bolt.",
            ["Fire Bolt"],
            "Fire Bolt may take the place of one.",
        ),
        (
            "makes two Bite attacks. It can replace any attack with a use of Spellcasting.",
            ["Bane", "Fire Bolt"],
            "Spellcasting may take the place of any.",
        ),
        ("makes two Bite attacks. It can replace one attack with a use of Hop.", [], "Hop may take the place of one."),
        ("makes two Bite attacks, or it makes three Bow attacks and one Claw attack.", [], "Or else: Bow ×3, Claws."),
    ],
)
def test_what_may_take_a_steps_place(text, stand_ins, summary):
    assert multiattack(text) == {"series": ["Bite"] * 2, "summary": summary} | (
        {"stand_ins": stand_ins} if stand_ins else {}
    )


def test_what_is_no_one_ability_is_left_to_the_table():
    assert multiattack("makes one Bite attack and uses Spellcasting.") == {
        "series": ["Bite"],
        "by_hand": "Also uses Spellcasting.",
    }
    limited = multiattack("makes two Bite attacks, only one of which can be a Claw attack.")
    assert (limited["series"], "only one of which" in limited["by_hand"]) == (["Bite"] * 2, True)
    assert multiattack("flails about.") == {"targets": 0, "summary": "The reaver flails about."}


def legendary(text):
    return abilities("Actions", *OTHERS, "Legendary Actions", f"Try. {text}")["Try"]


def test_another_action_that_is_made_of_its_attacks():
    one = {"takes": "legendary", "series": ["Bite"]}
    assert legendary("The reaver makes one Bite or Claw attack.") == one | {"summary": "Claws may stand in for Bite."}
    for far, note in (("half its", "half"), ("its", "all of")):
        found = legendary(f"The reaver moves up to {far} Speed, and it makes one Bite attack.")
        assert found == one | {"summary": f"Moves {note} its speed first."}
    assert legendary("The reaver uses Hop.")["series"] == ["Hop"]


@pytest.mark.parametrize(
    "text", ["An ally makes one Bite attack.", "The reaver makes one Bite attack or a saving throw."]
)
def test_what_only_names_an_attack_is_no_series(text):
    assert "series" not in legendary(text)


def test_a_trait_is_no_series_and_nor_is_what_has_nothing_to_name():
    assert "series" not in abilities("Rage. The reaver makes one Bite attack.", "Actions", *OTHERS)["Rage"]
    assert "series" not in abilities("Actions", "Multiattack. The reaver makes two attacks.")["Multiattack"]
    assert "series" not in abilities("Actions", "Multiattack.", *OTHERS).get("Multiattack", {})


def test_a_reaction_is_no_step():
    found = abilities("Actions", "Multiattack. The reaver uses Duck.", *OTHERS, "Reactions", "Duck. It ducks.")
    assert "series" not in found["Multiattack"]


def test_the_longest_name_of_an_action_wins():
    actions = (f"Tail. {HIT}.", f"Tail Swipe. {HIT}.", "Multiattack. The reaver makes one Tail Swipe attack.")
    assert abilities("Actions", *actions)["Multiattack"] == {"series": ["Tail Swipe"]}
