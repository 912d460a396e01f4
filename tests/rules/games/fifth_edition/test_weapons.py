"""A character's numbers with each weapon. The proficiency bonus is 2 up to level 4, and then 3."""

import pytest

from rules.character.model import Item
from rules.content.wares import Ware
from rules.games.fifth_edition.weapons import attack_named, attacks, weapon_attack
from tests.support.fifth import profile
from tests.support.fifth_sheets import BOOK, bare, changed, under

BLADE = {"invocations (Warlock)": "Pact of the Blade, Thirsting Blade", "pact weapon (Pact of the Blade)": "Maul"}


def figures(hero, name):
    attack = attack_named(hero, name)
    return attack.to_hit.total, attack.damage_text


@pytest.mark.parametrize(
    ("classes", "scores", "name", "to_hit", "damage"),
    [
        ("Fighter 1", (12, 16), "mace", 3, "1d6+1 bludgeoning"),
        ("Fighter 1", (16, 10), "longbow", 2, "1d8 piercing"),
        pytest.param("Fighter 1", (12, 16), "rapier", 5, "1d8+3 piercing", id="Finesse with Dex"),
        pytest.param("Fighter 1", (16, 12), "dart", 5, "1d4+3 piercing", id="Finesse with Str"),
        pytest.param("Fighter 1", (10, 16), "blowgun", 5, "1 piercing", id="a fixed amount has no modifier"),
        ("Fighter 1", (16, 10), "unarmed strike", 5, "4 bludgeoning"),
        ("Fighter 1", (6, 10), "unarmed strike", 0, "0 bludgeoning"),
        pytest.param("Wizard 1", (8, 10), "flail", -1, "1d8-1 bludgeoning", id="no proficiency"),
        ("Monk 1", (10, 16), "unarmed strike", 5, "1d6+3 bludgeoning"),
        ("Monk 1", (16, 10), "club", 5, "1d6+3 bludgeoning"),
        pytest.param("Monk 1", (10, 16), "greatclub", 5, "1d8+3 bludgeoning", id="its own die is larger"),
        pytest.param("Monk 5", (10, 16), "scimitar", 6, "1d8+3 slashing", id="a Light martial weapon is a monk's"),
        pytest.param("Monk 5", (10, 16), "whip", 3, "1d4+3 slashing", id="no other is"),
        pytest.param("Monk 5", (10, 16), "sling", 6, "1d4+3 bludgeoning", id="nor is a ranged one"),
    ],
)
def test_to_hit_and_damage(classes, scores, name, to_hit, damage):
    assert figures(profile(bare(classes, str=scores[0], dex=scores[1])), name) == (to_hit, damage)


@pytest.mark.parametrize(
    ("name", "strength", "dex", "edge"),
    [("maul", 12, 18, -1), ("maul", 13, 8, 0), ("longbow", 18, 12, -1), ("longbow", 8, 13, 0), ("mace", 1, 1, 0)],
)
def test_a_heavy_weapon_needs_13(name, strength, dex, edge):
    assert attack_named(profile(bare("Fighter 1", str=strength, dex=dex)), name).to_hit.edge == edge


def test_a_versatile_weapon_in_two_hands_and_a_thrown_one():
    hero, weapons = profile(bare("Fighter 1")), BOOK.weapons.entries
    spear, mace = Ware(weapons["Spear"]), Ware(weapons["Mace"])
    assert [weapon_attack(hero, each, two_handed=True).dice for each in (spear, mace)] == ["1d8", "1d6"]
    assert weapon_attack(hero, spear).dice == "1d6"
    both = {"weapons", "a weapon", "melee weapons", "str", "spear", "monk weapon"}
    assert weapon_attack(hero, spear).occasions == both | {"melee"}
    assert weapon_attack(hero, spear, thrown=True, occasions=["prone"]).occasions == both | {"ranged", "prone"}
    assert attack_named(hero, "sling").occasions == {"weapons", "a weapon", "ranged weapons", "ranged", "dex", "sling"}
    assert "a weapon" not in attack_named(hero, "unarmed strike").occasions


def test_a_pact_weapon_is_conjured_and_goes_by_charisma():
    hero = profile(bare("Warlock 5", BLADE, cha=18, carried="Dagger; Rope; a strange idol"))
    assert [(each.name, each.to_hit.total, each.attacks) for each in attacks(hero)] == [
        *(("Dagger", 3, 1), ("Maul", 7, 2), ("Unarmed Strike", 3, 1))
    ]
    assert [each.name for each in attacks(profile(bare("Warlock 5", BLADE, carried="+1 Maul")))] == [
        *("+1 Maul", "Unarmed Strike")
    ]


def test_shillelagh_changes_one_kind_of_weapon():
    druid = under(bare("Druid 1", wis=16), "can wield by magic with club, +8 weapon die with club")
    assert [figures(druid, name) for name in ("club", "sickle")] == [(5, "1d8+3 bludgeoning"), (2, "1d4 slashing")]


def test_a_magic_weapon_adds_its_bonus_once_it_is_attuned():
    assert figures(profile(bare("Fighter 1", carried="+1 Mace")), "mace") == (3, "1d6+1 bludgeoning")
    assert figures(profile(bare("Fighter 1", worn="Sun Blade")), "sun blade")[0] == 4
    assert figures(profile(bare("Fighter 1", carried="Sun Blade")), "sun blade")[0] == 2
    keen = changed(bare("Fighter 1"), gear=(Item(name="Mace", modifiers="+3 attack, +1d4 damage"),))
    assert figures(profile(keen), "mace") == (5, "1d6+1d4 bludgeoning")
    assert attack_named(profile(bare(carried="Rope")), "rope") is None


def test_masteries_extra_attacks_and_criticals():
    hero = profile(bare("Fighter 11", {"masteries (Fighter)": "Maul", "subclass (Fighter)": "Champion"}))
    maul, crossbow = attack_named(hero, "maul"), attack_named(hero, "light crossbow")
    assert [(each.mastery, each.attacks, each.critical) for each in (maul, crossbow)] == [
        ("Topple", 3, 19),
        ("", 1, 19),
    ]
