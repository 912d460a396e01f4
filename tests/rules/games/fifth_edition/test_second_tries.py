"""Entries used twice, with a higher slot, late in a turn, blinded or at 0 hit points. The figures are the SRD's."""

import pytest

from rules.engine import health, joining
from rules.engine.events import DeathSaved
from tests.support import fifth
from tests.support.fifth_play import Bout, hero
from tests.support.playing import Result

FRIEND = hero("Fighter", 1, gear="Mace", id="friend")


def wizard(*spells):
    sheet = fifth.built({"Wizard": 20}, (16, 18, 12, 20, 14, 14), "Dwarf")
    picks = {"Wizard/Spellcasting/spells": spells, "Wizard/Spellcasting/spellbook": spells}
    sheet = sheet.with_build(picks=sheet.build.picks | picks)
    return fifth.profile(sheet.after(sheet.character.but(name="Hero", gear=()))).creature()


def kinds(bout):
    return sorted(each.profile.monster.name for each in bout.scene.combatants("party") if each.profile.monster)


def test_each_casting_of_create_undead_has_its_own_creatures():
    bout = Bout(wizard("Create Undead"))
    bout.scene.rng.faces = []
    for tier, choice in [(6, None), (7, None), (9, "mummies")]:
        bout.do("cast", "Create Undead", tier=tier, choice=choice, overruled=True)
    assert "ghouls" not in bout.notes and kinds(bout) == ["Ghoul"] * 7 + ["Mummy"] * 2
    bout.do("end", "Create Undead")
    assert kinds(bout) == ["Ghoul"] * 4 + ["Mummy"] * 2


def test_undead_that_are_raised_outside_a_fight_are_counted_and_all_come():
    raising = Bout(wizard("Create Undead"))
    raising.end()
    for _ in range(2):
        raising.do("cast", "Create Undead", tier=6)
    assert "3 × Ghoul" in raising.notes and kinds(Bout(raising["Hero"])) == ["Ghoul"] * 6


def test_a_new_magic_weapon_or_fire_shield_ends_the_last():
    bout = Bout(wizard("Magic Weapon", "Fire Shield"), FRIEND)
    for target, choice in [("Friend", "warm"), ("Hero", "chill")]:
        bout.do("cast", "Magic Weapon", target, overruled=True)
        bout.do("cast", "Fire Shield", choice=choice, overruled=True)
    assert (bout.under("Friend"), bout.under("Hero")) == ([], ["Magic Weapon", "Fire Shield (chill)"])


def test_sorcerous_burst_adds_no_more_dice_than_the_modifier():
    bout = Bout(hero("Sorcerer", 1))
    assert bout.dealt("cast", "Sorcerous Burst", choice="fire", faces=[15, *[8] * 7, 3]) == 8 + 5 * 8


@pytest.mark.parametrize(
    ("before", "is_allowed"),
    [("", True), ("grapple", True), ("dodge", True), ("attack", False)],
)
def test_reckless_attack_goes_by_the_first_attack_roll(before, is_allowed):
    bout = Bout(hero("Barbarian", 2, gear="Mace"))
    if before == "attack":
        bout.do("attack", "Mace", "Dummy")
    elif before:
        bout.do("use", before, *["Dummy"] * (before == "grapple"))
    bout.spend("action", -1)  # As Action Surge does.
    assert (bout.do("use", "Reckless Attack").returned is None) == is_allowed
    bout.turn()
    assert bout.do("use", "Reckless Attack").returned is None


def test_an_attack_is_reckless_after_a_spent_action_and_not_in_anothers_turn():
    bout = Bout(hero("Barbarian", 5, gear="Mace"))
    bout.do("use", "grapple", "Dummy")
    assert bout.do("attack", "Mace", "Dummy", options="reckless").attacks[0].check.d20.mode == "advantage"
    bout.turn()
    bout.turn("Dummy")
    assert "own turn" in bout.refusal("attack", "Mace", "Dummy", options="reckless, opportunity")


@pytest.mark.parametrize("feature", ["Superior Defense", "Uncanny Metabolism"])
def test_what_comes_first_cannot_follow_a_bonus_action(feature):
    bout = Bout(hero("Monk", 18))
    bout.do("use", "Patient Defense")
    assert "before you move or act" in bout.refusal("use", feature)


def test_a_latecomer_uses_what_comes_with_initiative():
    bout, monk = Bout(FRIEND), hero("Monk", 2)
    bout.turn("Friend")
    Result(bout.scene, lambda scene: joining.join(scene, monk))
    bout.spend("Focus Points", 2)
    bout.do("use", "Uncanny Metabolism")
    assert bout.left("Focus Points") == 2


@pytest.mark.parametrize(
    ("effect", "modifiers", "faces", "total"),
    [("Bless", "+1d4 attack and saves", [5, 3], 8), ("Bane", "-1d4 saves", [5, 3], 2), ("Exhaustion", "", [5], 3)],
)
def test_what_changes_saves_changes_a_death_save(effect, modifiers, faces, total):
    bout = Bout(hero("Fighter", 1))
    bout.give("Hero", effect, modifiers)
    bout.hp("Hero", "=0")
    [saved] = Result(bout.scene, lambda scene: health.death_save(scene, bout["Hero"]), faces).of(DeathSaved)
    assert saved.failure.total == total


@pytest.mark.parametrize(
    ("monster", "ability", "targets", "is_allowed"),
    [
        ("Unicorn", "Shimmering Shield", ["Hero"], False),
        ("Unicorn", "Shimmering Shield", ["Unicorn"], True),
        ("Blink Dog", "Teleport", [], False),
        ("Dryad", "Charm Monster", ["Hero"], False),
        ("Mage", "Fireball", ["Hero"], True),
    ],
)
def test_a_blinded_monster(monster, ability, targets, is_allowed):
    bout = Bout(hero("Fighter", 20), monsters=monster)
    bout.give(monster, "Blinded")
    question = bout.do("strike", ability, *targets, by=monster).returned
    assert question is None if is_allowed else "can see" in question.text


def test_a_feature_that_needs_sight_is_not_for_the_invisible():
    bout = Bout(hero("Paladin", 9))
    bout.give("Dummy", "Invisible")
    assert "can see" in bout.refusal("use", "Abjure Foes", "Dummy")
