"""Weapon attacks. The hero has Str +3 and Dex +4, and a proficiency bonus of +2 up to level 4."""

import pytest

from rules.engine.events import Defended, Happened
from tests.support.fifth_play import Bout, hero


def master(weapon, level=1, more="", dummies=1):
    masteries = f"{weapon}, Whip, Trident" + ", Pike" * (level > 3)
    return Bout(hero("Fighter", level, gear=f"{weapon}, {more}", masteries=masteries), dummies=dummies)


@pytest.mark.parametrize(
    ("weapon", "more", "faces", "dealt"),
    [
        pytest.param("Longsword", {}, (5, 6), 6 + 3, id="meeting the AC hits"),
        pytest.param("Longsword", {}, (4,), 0, id="one under misses"),
        pytest.param("Longsword", {}, (20, 6, 7), 13 + 3, id="a 20 doubles the dice alone"),
        pytest.param("Longsword", {"bonus": "30"}, (1,), 0, id="a 1 misses"),
        pytest.param("Longsword", {"grip": "two hands"}, (10, 10), 10 + 3, id="versatile"),
        pytest.param("Rapier", {}, (4, 6), 6 + 4, id="finesse"),
        pytest.param("Spear", {"grip": "thrown"}, (10, 6), 6 + 3, id="thrown keeps Strength"),
        pytest.param("Unarmed Strike", {}, (10,), 1 + 3, id="unarmed"),
        pytest.param("Longsword", {"options": "cover"}, (6,), 0, id="half cover is +2"),
    ],
)
def test_an_attack(weapon, more, faces, dealt):
    bout = Bout(hero("Fighter", gear="Longsword, Rapier, Spear", masteries="Whip, Pike, Trident"))
    assert bout.dealt("attack", weapon, faces=faces, **more) == dealt


def test_a_champion_has_a_critical_on_19():
    assert master("Mace", 3).dealt("attack", "Mace", faces=(19, 2, 3)) == 5 + 3


def test_cleave_strikes_a_second_foe_without_the_modifier():
    bout = master("Greataxe", dummies=2)
    bout.do("attack", "Greataxe", *bout.foes, faces=(10, 7, 10, 5))
    assert [200 - bout[each].hp for each in bout.foes] == [7 + 3, 5]


def test_graze_deals_the_modifier_on_a_miss():
    assert master("Greatsword").dealt("attack", "Greatsword", faces=(2,)) == 3


@pytest.mark.parametrize(("mastered", "bonus_actions"), [("Scimitar", 1), ("Mace", 0)])
def test_nick_frees_the_extra_attack(mastered, bonus_actions):
    bout = master(mastered, more="Club, Scimitar")
    assert bout.dealt("attack", "Club", options="offhand", faces=(10, 4, 10, 6)) == 4 + 3 + 6
    assert bout.left("bonus") == bonus_actions


def test_push():
    done = master("Warhammer").do("attack", "Warhammer", "Dummy", faces=(10, 1))
    assert "is pushed 10 ft" in [each.words for each in done.of(Happened)]


def test_sap_spoils_one_attack():
    bout = master("Mace")
    bout.do("attack", "Mace", "Dummy", faces=(10, 1))
    modes = [bout.do("strike", "", "Hero", by="Dummy").attacks[0].check.d20.mode for _ in range(2)]
    assert modes == ["disadvantage", None]


def test_slow_does_not_add_up_and_ends_with_the_next_turn():
    bout = master("Club", 5)
    bout.do("attack", "Club", "Dummy", faces=(10, 1, 10, 1))
    assert bout["Dummy"].profile.speed == 20
    bout.turn()
    assert bout["Dummy"].profile.speed == 30


@pytest.mark.parametrize(("save", "under"), [(12, ["Prone"]), (13, [])])
def test_topple_is_against_8_and_proficiency_and_the_modifier(save, under):
    bout = master("Maul")
    bout.do("attack", "Maul", "Dummy", faces=(10, 1, 1, save))
    assert bout.under("Dummy") == under


def test_vex_is_for_the_next_attack_on_that_foe():
    bout = master("Rapier", 5)
    first, second = bout.do("attack", "Rapier", "Dummy", faces=(10, 1, 1, 1)).attacks
    assert (first.check.d20.mode, second.check.d20.mode, bout.under("Hero")) == (None, "advantage", [])


def test_sneak_attack_is_once_a_turn_and_again_on_anothers():
    bout = Bout(hero("Rogue", 3, gear="Dagger, Sickle", masteries="Whip, Club"))
    assert bout.dealt("attack", "Dagger", options="sneak", faces=(10, 1, 5, 6)) == 1 + 4 + 11
    assert bout.dealt("attack", "Dagger", options="sneak", overruled=True, faces=(10, 1)) == 1 + 4
    bout.turn("Dummy")
    assert bout.dealt("attack", "Dagger", options="sneak, opportunity", faces=(20, 1, 1, 2, 2, 2, 2)) == 2 + 4 + 8


@pytest.mark.parametrize(
    ("weapon", "more", "faces", "dealt"),
    [
        ("Dagger", {}, (10, 1), 5),
        ("Dagger", {"mode": "advantage"}, (10, 2, 1, 6), 11),
        ("Dagger", {"mode": "disadvantage", "options": "sneak"}, (10, 10, 1), 5),
        ("Sickle", {"mode": "advantage"}, (10, 2, 1), 4),
    ],
)
def test_what_sneak_attack_needs(weapon, more, faces, dealt):
    bout = Bout(hero("Rogue", gear="Dagger, Sickle", masteries="Whip, Club"))
    assert bout.dealt("attack", weapon, faces=faces, **more) == dealt


@pytest.mark.parametrize(
    ("option", "faces", "dealt", "free", "second_level"),
    [
        ("smite", (1, 1), 0, 1, 2),
        ("smite", (10, 1, 4, 5, 10, 1), 4 + 9 + 4, 0, 2),
        ("smite 2", (20, 1, 1, 2, 2, 2, 2, 2, 2, 1), 5 + 12, 1, 1),
    ],
)
def test_a_smite_is_paid_on_the_first_hit(option, faces, dealt, free, second_level):
    bout = Bout(hero("Paladin", 5, gear="Mace"))
    assert bout.dealt("attack", "Mace", options=option, faces=faces) == dealt
    assert (bout.left("Divine Smite"), bout.left("slot 2"), bout.left("bonus")) == (free, second_level, not dealt)


def test_a_smite_deals_a_die_more_to_the_undead():
    bout = Bout(hero("Paladin", 2, gear="Mace"), monsters="ogre zombie")
    assert bout.dealt("attack", "Mace", options="smite", faces=(10, 1, 2, 2, 8)) == 4 + 12


def test_a_grapple_ends_when_the_grappler_is_incapacitated():
    bout = master("Mace")
    [save] = bout.do("use", "grapple", "Dummy", faces=(12,)).of(Defended)
    assert (save.check.dc, bout["Dummy"].profile.speed) == (13, 0)
    bout.give("Hero", "stunned")
    assert bout.under("Dummy") == []


def test_a_turn_has_one_action_whose_attacks_can_be_split():
    bout = master("Mace", 5)
    assert [len(bout.do("attack", "Mace", "Dummy", options=each).attacks) for each in ("single", "")] == [1, 1]
    assert "has used this turn's action" in bout.refusal("attack", "Mace", "Dummy")
    bout.do("use", "Action Surge")
    assert len(bout.do("attack", "Mace", "Dummy").attacks) == 2
    bout.do("use", "Second Wind")
    assert "has used this turn's bonus action" in bout.refusal("use", "Second Wind")
    bout.turn()
    assert [bout.left(each) for each in ("action", "bonus", "reaction")] == [1, 1, 1]


def test_sap_spoils_only_the_first_of_a_multiattack():
    bout = Bout(hero("Fighter", gear="Mace", masteries="Mace, Whip, Trident"), monsters="owlbear")
    bout.do("attack", "Mace", "Owlbear", faces=(15, 1))
    attacks = bout.do("strike", "", "Hero", by="Owlbear", faces=(1, 1, 1)).attacks
    assert [each.check.d20.mode for each in attacks] == ["disadvantage", None]
