"""The ogre has 40 hit points, AC 17, Attack 19 and Damage 16; the hell hound breathes 2d6 fire at DC 14."""

import pytest

from rules.engine import events as ev
from rules.errors import RuleError
from tests.support.playing import (
    answered,
    changed,
    dummy,
    hero,
    monster,
    names,
    strike,
    under,
)


def defended(attacker, target, *faces, rolls=(), **asked):
    return answered(target, strike(attacker, target, faces=rolls, **asked).pending, faces)


def knight(*skills):
    """53 hit points, AC +4, and no bonus to a save."""
    return hero("hd 10", "dodge 4", *skills)


@pytest.mark.parametrize(
    ("asked", "face", "lost"),
    [
        pytest.param({}, 15, 0, id="reaching the Attack"),
        pytest.param({}, 14, 16, id="one short"),
        pytest.param({}, 1, 32, id="a natural 1 doubles it"),
        pytest.param({"dc": 100}, 20, 0, id="a natural 20 always holds"),
        pytest.param({"dc": 10}, 6, 0, id="a number that the GM gives"),
        pytest.param({"dc": 10}, 5, 16, id="one short of it"),
        pytest.param({"ability": " Attack ", "damage": "-7"}, 2, 7, id="the GM's damage"),
        pytest.param({"against": "reflexes", "dc": 12}, 12, 8, id="Reflexes halves"),
        pytest.param({"against": "will", "dc": 12}, 12, 0, id="no other save does"),
        pytest.param({"against": "will", "dc": 12}, 1, 16, id="a save is never critical"),
    ],
)
def test_a_character_defends(asked, face, lost):
    assert defended(monster("Ogre"), knight(), face, **asked).lost(knight()) == lost


def test_a_monsters_advantage_is_the_defenders_disadvantage():
    for how, lost in (("advantage", 16), ("disadvantage", 0)):
        ogre = under(monster("Ogre"), "Fate", modifiers=f"{how} attack")
        assert defended(ogre, knight(), 2, 19).lost(knight()) == lost


def test_damage_reduction_works_on_its_weapons_alone():
    stony = under(knight(), "Hide", modifiers="resist weapons 5")
    blows = ({}, {"damage": "16 slashing"}, {"damage": "16 fire"}, {"against": "touch"})
    assert [defended(monster("Ogre"), stony, 2, **asked).lost(stony) for asked in blows] == [11, 11, 16, 16]


def test_a_breath_is_rolled_once_for_all_and_its_dice_are_secret():
    result = strike(monster("Hell Hound"), knight(), hero("hd 1", id="b"), faces=[6, 3], ability="breath weapon")
    assert [each.pending.hit.damage[0].amount for each in result.of(ev.Offered)] == [9, 9]
    assert all(each.pending.stats_hidden for each in result.of(ev.Offered)) and not result.of(ev.Rolled)
    assert strike(monster("Hell Hound", side="party"), dummy(id="m2"), ability="breath weapon").of(ev.Rolled)


@pytest.mark.parametrize(
    ("asked", "face", "lost"),
    [({}, 13, 9), ({}, 14, 4), ({"dc": 15}, 14, 9), ({"damage": "2d6+10"}, 14, 9), ({"against": "will"}, 13, 9)],
)
def test_an_ability_and_what_a_gm_changes_in_it(asked, face, lost):
    result = defended(monster("Hell Hound"), knight(), face, rolls=[6, 3], ability="breath weapon", **asked)
    assert result.lost(knight()) == lost and result.of(ev.Hurt)[0].dealt[0].type == "fire"
    assert result.of(ev.Defended)[0].defence == asked.get("against", "reflexes")


@pytest.mark.parametrize(
    ("asked", "rolls", "face", "effects", "lost"),
    [
        ({"ability": "paralysis"}, [3], 11, [("Paralyzed", 4)], 0),
        ({"ability": "paralysis"}, [3], 12, [], 0),
        ({"ability": "paralysis", "effect": "dazed (2 rounds)"}, [], 11, [("Dazed", 2)], 0),
        ({"against": "will", "effect": "shaken for a minute"}, [], 2, [("Shaken", 10)], 0),
        ({"effect": "prone"}, [], 2, [("Prone", None)], 7),
        ({"effect": "Mark of a Fiend"}, [], 2, [("Mark of a Fiend", None)], 7),
    ],
)
def test_what_a_ghoul_leaves(asked, rolls, face, effects, lost):
    result = defended(monster("Ghoul"), knight(), face, rolls=rolls, **asked)
    assert [(each.name, each.rounds) for each in result.now(knight()).effects] == effects
    assert result.lost(knight()) == lost


@pytest.mark.parametrize(
    ("side", "stats", "face", "lost"),
    [
        pytest.param("party", "", 7, 16, id="an ally rolls d20 + 19 − 11 against AC 15"),
        pytest.param("party", "", 6, 0, id="and misses"),
        pytest.param("party", "", 20, 32, id="or is critical"),
        pytest.param("party", "type undead", 20, 16, id="but not on the undead"),
        pytest.param("foes", "", 15, 0, id="against a foe, the ally rolls d20 + 15 − 11"),
        pytest.param("foes", "", 14, 16, id="and is hit"),
        pytest.param("foes", "", 1, 32, id="critically"),
    ],
)
def test_between_monsters_the_partys_side_rolls(side, stats, face, lost):
    target = monster(stats=f"hp 200 ac 15 {stats}", side="foes" if side == "party" else "party", id="m2")
    result = strike(monster("Ogre", side=side), target, faces=[face])
    assert (result.lost(target), any(each.critical for each in result.events if hasattr(each, "critical"))) == (
        lost,
        lost == 32,
    )
    assert (bool(result.of(ev.Defended)), bool(result.attacks)) == (side == "foes", side == "party")


def test_a_monster_that_saves_takes_half_a_breath():
    hound, foe = monster("Hell Hound", side="party"), dummy("saves 15", id="m2")
    assert [strike(hound, foe, faces=[n, 6, 3], ability="breath weapon").lost(foe) for n in (11, 12, 20)] == [4, 9, 9]


def test_who_is_not_struck():
    dead, bones = changed(knight(), "-999"), monster("Skeleton", side="party", id="m2")
    result = strike(monster("Medusa"), dead, bones, ability="poison")
    assert [each.words.split(",")[0] for each in result.of(ev.Happened)] == ["is dead", "is immune"] and not result.of(
        ev.Offered
    )


def test_an_ability_with_no_defence_lands_and_an_attack_ends_invisibility():
    hound, ally = under(monster("Hell Hound"), "invisibility"), monster(stats="hp 9", side="party", id="m2")
    result = strike(hound, ally, faces=[5], ability="fiery bite")
    assert (result.lost(ally), names(result.now(hound))) == (5, [])


@pytest.mark.parametrize(
    ("ogre", "asked", "cause"),
    [
        (lambda o: changed(o, "=0"), {}, "is down"),
        (lambda o: under(o, "nauseated"), {}, "under Nauseated"),
        (lambda o: o, {"ability": "gaze"}, "has no abilities"),
        (lambda o: o, {"dc": 101}, "from 0 to 100"),
        (lambda o: o, {"dc": -1}, "from 0 to 100"),
    ],
)
def test_strikes_refused(ogre, asked, cause):
    with pytest.raises(RuleError, match=cause):
        strike(ogre(monster("Ogre")), knight(), **asked)


@pytest.mark.parametrize(("dice", "attack"), [("+1d4", 21), ("-1d4", 17)])
def test_dice_on_a_fixed_number_count_their_average_rounded_towards_0(dice, attack):
    assert under(monster("Ogre"), "Fate", modifiers=f"{dice} attack").profile.attack.total == attack
