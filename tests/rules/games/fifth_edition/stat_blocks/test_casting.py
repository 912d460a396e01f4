"""Pasted spellcasting. Each expected value is read off the text, or is 8 + proficiency + the ability's modifier."""

import pytest

from tests.support.pasting import abilities, ability, pasted

DC_13 = {"dc": 13, "bonus": 5}
LEAD_IN = "Spellcasting. The reaver casts one of these spells (spell save DC 13):"


def test_lists_by_the_day():
    reading = pasted(
        *("Actions", LEAD_IN, "At Will: Light, Invisibility (self only), Greater Invisibility"),
        *("3/Day: Bane", "2/Day Each: Fly, Sleep (level 2 version)", "1/Day: Web, Fireball (5th level)"),
        "Nip. It nips.",
    )
    limits = {
        **{"Light": {}, "Invisibility": {"summary": "self only"}, "Greater Invisibility": {}, "Bane": {"uses": "3"}},
        **{"Fly": {"uses": "2"}, "Sleep": {"uses": "2", "at_tier": 2}, "Web": {"uses": "1", "pool": "1/day spells"}},
        "Fireball": {"uses": "1", "pool": "1/day spells", "at_tier": 5},
    }
    assert reading.keys["abilities"].pop("Nip")["summary"] == "It nips."
    assert reading.keys["abilities"] == {name: {"casts": name} | DC_13 | keys for name, keys in limits.items()}
    assert [number for number, _ in reading.unread] == [15]


def test_a_remark_is_for_the_one_spell_before_it():
    found = abilities("Actions", LEAD_IN, "At Will: Invisibility, Greater Invisibility (self only)")
    assert [each.get("summary") for each in found.values()] == [None, "self only"]


def test_a_list_takes_what_its_heading_does_but_a_traits_spells_take_their_own():
    assert abilities("Bonus Actions", LEAD_IN, "At Will: Light")["Light"]["takes"] == "bonus"
    assert abilities(LEAD_IN, "2nd level (3 slots): web") == {
        "Web": {"casts": "Web", "uses": "3", "pool": "Level 2 slots"} | DC_13
    }


@pytest.mark.parametrize(
    ("how", "cr", "dc", "bonus"),
    [
        ("(spell save DC 15, +6 to hit with spell attacks)", "5", 15, 6),
        ("using Charisma as the spellcasting ability", "1/2", 14, 6),
        ("using Charisma as the spellcasting ability", "0", 14, 6),
        ("using Charisma as the spellcasting ability", "4", 14, 6),
        ("using Wisdom as the spellcasting ability", "5", 13, 5),
        ("using Wisdom as the spellcasting ability", "17", 16, 8),
    ],
)
def test_its_dc_and_attack(how, cr, dc, bonus):
    found = abilities("Actions", f"Doze. The reaver casts Sleep {how}.", cr=f"CR {cr}")
    assert found == {"Doze": {"casts": "Sleep", "dc": dc, "bonus": bonus}}


def test_an_action_that_casts_goes_by_the_monsters_spellcasting():
    found = abilities(
        *("Actions", "Purr. It is wise, in Wisdom.", LEAD_IN, "At Will: Light", "Bonus Actions"),
        "Step (3/Day). The reaver casts Misty Step, requiring no spell components.",
        "Aid (2/Day). The reaver casts Bless or Sanctuary, using the same spellcasting ability as Spellcasting.",
        "Hex. The reaver casts Bane or Command on itself.",
    )
    shared = DC_13 | {"takes": "bonus"}
    assert found["Step"] == shared | {"casts": "Misty Step", "uses": "3"}
    assert found["Sanctuary"] == shared | {"casts": "Sanctuary", "uses": "2", "pool": "Aid"}
    assert found["Bane"] == shared | {"casts": "Bane"}
    assert list(found) == ["Purr", "Light", "Step", "Bless", "Sanctuary", "Bane", "Command"]


def test_a_trait_casts_only_innately():
    text = "The reaver can innately cast sleep. Its innate spellcasting ability is Charisma."
    assert abilities(f"Innate Spellcasting (1/Day). {text}") == {
        "Sleep": {"casts": "Sleep", "uses": "1", "dc": 15, "bonus": 7}
    }
    assert "casts" not in ability("The reaver casts Sleep as it dies.", "Traits")


def test_only_the_spell_that_is_cast_counts():
    assert ability("The reaver casts Sleep using a shield. It fears Light.") == {
        "casts": "Sleep",
        "by_hand": "The reaver casts Sleep using a shield. It fears Light.",
    }
    for text in ("The reaver casts a net.", "It picks, 1/day: light or dark."):
        assert ability(text) == {"targets": 0, "summary": text}


def test_the_longest_name_of_a_spell_wins():
    assert list(abilities("Actions", LEAD_IN, "At Will: Shield of Faith")) == ["Shield of Faith"]
