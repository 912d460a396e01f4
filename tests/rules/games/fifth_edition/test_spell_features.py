"""What features add to a spell. The hero has Int +2 and Wis +2. The figures are the SRD's."""

import pytest

from rules.engine.events import Rolled
from tests.support.fifth_play import Bout, hero

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")


@pytest.mark.parametrize(
    ("level", "faces", "healed"), [(2, (1, 1), 2 + 2), (3, (1, 1), 2 + 2 + 3), (17, (), 16 + 2 + 3)]
)
def test_a_life_cleric_heals_2_and_the_slot_more_and_at_last_the_most(level, faces, healed):
    bout = Bout(hero("Cleric", level), FRIEND)
    bout.hp("Friend", "=1")
    assert bout.dealt("cast", "Cure Wounds", "Friend", faces=faces) == -healed


@pytest.mark.parametrize(
    ("spell", "target", "hurt", "own_healing"),
    [
        ("Cure Wounds", "Friend", ("Hero", "Friend"), 2 + 2),
        ("Cure Wounds", "Friend", ("Hero",), 0),
        ("Cure Wounds", "Friend", ("Friend",), 0),
        ("Cure Wounds", "Hero", ("Hero",), 4 + 2 + 4),
        ("Aid", "Friend", ("Hero", "Friend"), 0),
    ],
)
def test_a_blessed_healer_is_healed_by_healing_another(spell, target, hurt, own_healing):
    bout = Bout(hero("Cleric", 6), FRIEND)
    for name in hurt:
        bout.hp(name, "=1")
    before = bout["Hero"]
    assert bout.do("cast", spell, target, tier=2, faces=[1] * 4 * (spell != "Aid")).lost(before) == -own_healing
    assert ("uses Blessed Healer" in bout.used) == (own_healing == 2 + 2)


def test_a_spell_with_no_slot_heals_no_more():
    bout = Bout(hero("Cleric", 10), FRIEND)
    for name in ("Hero", "Friend"):
        bout.hp(name, "=1")
    bout.do("use", "Divine Intervention", "Friend", choice="Cure Wounds", faces=(1, 1))
    assert (bout["Hero"].hp, bout["Friend"].hp) == (1, 1 + 2 + 2)


@pytest.mark.parametrize(("slot", "faces", "left"), [(4, [4], 2), (4, [3], 1), (5, [], 1)])
def test_a_slot_up_to_level_4_is_recalled_by_a_d4(slot, faces, left):
    bout = Bout(hero("Wizard", 19, feat="int 2"))
    bout.spend(f"slot {slot}")
    bout.do("cast", "Mage Armor", tier=slot, faces=faces)
    assert (bout.left(f"slot {slot}"), len(bout.used)) == (left, left)


def test_overchannel_costs_2d12_a_level_the_second_time():
    bout = Bout(hero("Wizard", 14))
    for dice in (0, 6):
        before = bout["Hero"]
        done = bout.do("cast", "Fireball", metamagic="overchannel", overruled=True, faces=[1] * (8 + dice))
        told = [each.total for each in done.of(Rolled) if "necrotic" in each.what]
        assert (done.lost(before), told) == (dice, [dice] * bool(dice))


def test_hunters_lore_tells_of_each_mark_and_of_no_other_target():
    bout = Bout(hero("Ranger", 5), monsters="skeleton, ogre")
    bout.do("cast", "Hunter's Mark", "Skeleton")
    assert "Skeleton is immune to poison" in bout.notes and "; is vulnerable to bludgeoning." in bout.notes
    bout.turn()
    bout.do("cast", "Hunter's Mark", "Ogre")
    assert "Ogre has no immunity" in bout.notes
    bout.do("cast", "Longstrider", "Ogre")
    assert "immunity" not in bout.notes


def test_a_blessed_healer_needs_to_heal_only_one_other():
    bout = Bout(hero("Cleric", 6), FRIEND)
    for name in ("Hero", "Friend"):
        bout.hp(name, "=1")
    bout.do("cast", "Mass Healing Word", "Hero", "Friend")
    assert "uses Blessed Healer" in bout.used
