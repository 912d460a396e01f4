"""What features cost, and whom they reach. The hero has Wis +2 and Cha +5. The figures are the SRD's."""

import pytest

from rules.engine.actions import Action
from rules.errors import RuleError
from rules.games.fifth_edition import sheet_lines
from tests.support import fifth
from tests.support.fifth_play import Bout, hero

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")


def test_a_breath_is_a_cone_or_a_line():
    offers = hero("Fighter", race="Red Dragonborn").profile.offers()
    assert [each.ability.shape for key, each in offers.items() if "Breath" in key] == ["cone 15", "line 30 by 5"]


def test_a_wild_shape_buys_a_slot_once_a_day():
    bout = Bout(hero("Druid", 5))
    bout.spend("slot 1", 2)
    bout.do("use", "Wild Slot")
    assert "long rest" in bout.refusal("use", "Wild Slot")
    assert (bout.left("slot 1"), bout.left("Wild Shape")) == (3, 1)


def test_an_archdruid_turns_each_wild_shape_into_two_levels():
    bout = Bout(hero("Druid", 20))
    bout.spend("slot 4")
    bout.spend("slot 8")
    bout.spend("Wild Shape", 2)
    assert bout.do("use", "Archdruid").returned.answers == ("slot 2", "slot 4")
    bout.do("use", "Archdruid", choice="slot 4")
    assert (bout.left("slot 4"), bout.left("Wild Shape")) == (3, 0)


def test_action_surge_is_for_once_a_turn_and_not_for_a_spell():
    bout = Bout(hero("Fighter", 17, race="Infernal Tiefling", gear="Mace"))
    assert bout.do("cast", "Fire Bolt", "Dummy").returned is None
    bout.do("use", "Action Surge")
    assert "next turn" in bout.refusal("use", "Action Surge")
    assert "cannot be for magic" in bout.refusal("cast", "Fire Bolt", "Dummy")
    assert bout.do("attack", "Mace", "Dummy").returned is None
    bout.turn()
    bout.do("use", "Action Surge")
    assert (bout.do("cast", "Fire Bolt", "Dummy").returned, bout.left("Action Surge")) == (None, 0)


@pytest.mark.parametrize(
    ("name", "level", "feature", "pool", "left"),
    [
        ("Barbarian", 14, "Intimidating Presence", "Rage", 4),
        ("Paladin", 20, "Holy Nimbus", "slot 5", 1),
        ("Sorcerer", 14, "Dragon Wings", "Sorcery Points", 11),
        ("Warlock", 14, "Hurl Through Hell", "pact slot", 2),
    ],
)
def test_a_use_is_bought_back(name, level, feature, pool, left):
    bout = Bout(hero(name, level))
    bout.spend(feature)
    bout.do("use", f"Regain {feature}")
    assert (bout.left(feature), bout.left(pool)) == (1, left)


@pytest.mark.parametrize(("monster", "damage"), [("ogre", 8), ("barbed devil", 0)])
def test_hell_does_not_hurt_a_fiend(monster, damage):
    bout = Bout(hero("Warlock", 14), monsters=monster)
    assert bout.dealt("use", "Hurl Through Hell", faces=[1] * (1 + damage)) == damage
    assert "Incapacitated" in bout[bout.foes[0]].profile.conditions


@pytest.mark.parametrize(("level", "healed"), [(17, 3 * 8 + 2), (18, 4 * 8 + 2)])
def test_supreme_healing_covers_divine_spark(level, healed):
    bout = Bout(hero("Cleric", level), FRIEND)
    bout.hp("Friend", "-40")
    assert bout.dealt("use", "Divine Spark", "Friend", choice="heal") == -healed


def test_steady_aim_ends_with_the_turn():
    bout = Bout(hero("Rogue", 3))
    bout.do("use", "Steady Aim")
    bout.turn("Dummy")
    assert bout.under("Hero") == []


@pytest.mark.parametrize(("feature", "race"), [("Divine Sense", "Dwarf"), ("Draconic Flight", "Red Dragonborn")])
def test_what_ends_with_incapacity(feature, race):
    bout = Bout(hero("Paladin", 5, race=race))
    bout.do("use", feature)
    assert bout.under("Hero") == [feature]
    bout.give("Hero", "stunned")
    assert bout.under("Hero") == ["Stunned"]


def test_armor_of_shadows_is_only_for_the_warlock():
    bout = Bout(hero("Warlock"), FRIEND)
    with pytest.raises(RuleError, match="only on yourself"):
        bout.do("cast", "Mage Armor", "Friend")
    bout.do("cast", "Mage Armor")
    assert bout.under("Hero") == ["Mage Armor"]


def test_a_patron_is_reached_with_no_risk():
    bout = Bout(hero("Warlock", 9))
    bout.end()
    before = bout["Hero"]
    assert bout.do("use", "Contact Patron").lost(before) == 0
    assert (bout.left("Contact Patron"), bout.left("pact slot")) == (0, 2)


def test_pact_of_the_chain_has_seven_more_forms():
    forms = {"imp", "pseudodragon", "quasit", "skeleton", "sphinx of wonder", "sprite", "venomous snake", "owl"}
    from_the_chain = hero("Warlock", invocations="pact of the chain").profile
    assert forms <= set(from_the_chain.suggestions("choice", Action(kind="cast", name="Find Familiar")))


def test_a_cantrip_with_a_choice_of_damage_is_among_the_attacks():
    lines = {each.name: each for each in sheet_lines.attack_lines(hero("Sorcerer", 5).profile)}
    assert (lines["Sorcerous Burst"].value, lines["Sorcerous Burst"].detail) == ("+8", "2d8 · each 8 adds a die")


@pytest.mark.parametrize(("level", "given"), [(3, {"Sleep"}), (5, {"Sleep", "Fireball"})])
def test_a_written_in_subclass_gives_its_spells_by_level(level, given):
    sheet = fifth.chose(fifth.seeded("Cleric", level), "subclass", "Dusk (casts sleep, fireball)", custom=True)
    assert {each.spell.name for each in sheet.spellcasting.known if each.gain.name == "Dusk"} == given
