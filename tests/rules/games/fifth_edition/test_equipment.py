"""The SRD's figures for equipment, and starting equipment."""

import pytest

from rules.character.model import Item
from rules.content.money import GP
from rules.games.fifth_edition import equipment
from tests.support.fifth_sheets import BOOK, GAME, bare, changed, picking, refusal


def weapon_facts(name, **changes):
    return GAME.arms_facts(BOOK, BOOK.weapons.entries[name].but(**changes))


def test_a_weapons_facts():
    spear, bow = weapon_facts("Spear"), weapon_facts("Longbow")
    assert list(spear.values())[:3] == ["simple, melee", "1d6 piercing, or 1d8 in two hands", "20/60 ft"]
    assert list(spear)[3:] == ["Thrown", "Versatile", "Sap"]
    assert list(bow.values())[:3] == ["martial, ranged", "1d8 piercing", "150/600 ft"]
    assert (weapon_facts("Mace")["range"], weapon_facts("Sling", long_range_ft=None)["range"]) == ("", "30/30 ft")


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("Leather Armor", ["11 + Dex", "", ""]),
        ("Breastplate", ["14 + Dex (up to 2)", "", ""]),
        ("Plate Armor", ["18", "15, or 10 ft slower", "disadvantage stealth"]),
        ("Shield", ["+2", "", ""]),
    ],
)
def test_armors_facts(name, facts):
    assert list(GAME.arms_facts(BOOK, BOOK.armor[name]).values()) == facts


@pytest.mark.parametrize(
    ("name", "fact", "text"),
    [
        ("Scroll of Fireball", "casts with", "DC 15, attack +7"),
        ("+2 Dagger", "bonus", "+2 to hit and damage"),
        ("+1 Shield", "bonus", "+1 to AC"),
        ("Wand of Fireballs", "rarity", "rare"),
        ("Wand of Fireballs", "attunement", "by spellcaster"),
        ("Cloak of Protection", "attunement", "by anyone"),
        ("Bag of Holding", "attunement", ""),
        ("Wand of Fireballs", "charges", "7, and 1d6+1 come back at dawn"),
        ("Chime of Opening", "charges", "10"),
        ("Dwarven Plate", "can be", "Half Plate Armor or Plate Armor"),
        ("Sun Blade", "can be", ""),
        ("Chime of Opening", "powers", ""),
        ("Wand of Binding", "powers", "Hold Monster, Hold Person"),
        ("Explorer's Pack", "holds", "Backpack, Bedroll, Oil ×2, Rations ×10, Rope, Tinderbox, Torch ×10, Waterskin"),
    ],
)
def test_an_items_facts(name, fact, text):
    assert GAME.ware_facts(BOOK, BOOK.ware(name))[fact] == text


def test_only_a_pack_is_unpacked():
    assert equipment.unpacked(BOOK, "Explorer's Pack", 3)["Torch"] == 30
    assert [equipment.unpacked(BOOK, name, 3) for name in ("Rope", "Dagger")] == [{"Rope": 3}, {"Dagger": 3}]


def test_the_chosen_tool_is_the_first_that_was_picked_with_it():
    picks = {"tools (Soldier)": "Dice Set", "skills (Bard)": "Arcana", "tools (Bard)": "Drum, Lute"}
    found = equipment.starting_gear(bare("Bard 1", picks | {"equipment (Bard)": "A"}, background="Soldier"))
    assert [found[name] for name in ("Drum", "Lute", "Dice Set", "Arcana", "Dagger")] == [1, 0, 0, 0, 2]


def equipped(sheet, option, owner="Paladin"):
    sheet = picking(sheet, {f"equipment ({owner})": option})
    return sheet.after(equipment.reequipped(sheet))


def stacks(sheet):
    return {item.name: item.quantity for item in sheet.character.gear}


def worn(sheet):
    return {item.name for item in sheet.character.gear if item.worn}


def test_starting_equipment_follows_the_pick():
    kit = equipped(bare("Paladin 1"), "A")
    assert (stacks(kit)["Javelin"], kit.character.coins, worn(kit)) == (6, 9 * GP, {"Chain Mail", "Shield"})
    assert equipped(kit, "A").character == kit.character
    gold = equipped(kit, "B")
    assert (stacks(gold), gold.character.coins) == ({}, 150 * GP)


def test_starting_armor_is_put_on_only_if_none_of_its_kind_is_worn():
    assert worn(equipped(bare("Paladin 1", worn="Plate Armor"), "A")) == {"Plate Armor", "Shield"}
    assert worn(equipped(bare("Paladin 1", worn="Plate Armor; +1 Shield"), "A")) == {"Plate Armor", "+1 Shield"}


@pytest.mark.parametrize(("quantity", "paid_for", "left"), [(8, 2, 2), (9, 0, 3), (3, 2, 2), (2, 2, 2)])
def test_no_more_than_the_six_free_javelins_are_taken_back(quantity, paid_for, left):
    kit = changed(equipped(bare("Paladin 1"), "A"), gear=(Item(name="Javelin", quantity=quantity, owned=paid_for),))
    assert stacks(equipped(kit, "B")) == {"Javelin": left}


def test_gold_that_is_spent_cannot_be_taken_back():
    gold = equipped(bare("Paladin 1"), "B")
    assert equipped(changed(gold, coins=141 * GP), "A").character.coins == 0
    assert "would be 2 gp short" in refusal(equipped, changed(gold, coins=139 * GP), "A")
