"""Effects that are between two creatures stay apart from those with a third. The rules are the SRD's."""

import pytest

from rules.errors import RuleError
from tests.support.fifth_play import Bout, hero


def mode(bout, weapon, target, **more):
    [attack] = bout.do("attack", weapon, target, options="single", overruled=True, **more).attacks
    return attack.check.d20.mode


def test_each_foe_is_vexed_by_itself():
    bout = Bout(hero("Fighter", 20, gear="Shortsword", masteries="Shortsword"), dummies=2)
    modes = [mode(bout, "Shortsword", f"Dummy {n}") for n in (1, 2, 1, 2)]
    assert modes == [None, None, "advantage", "advantage"]


def test_each_foe_is_studied_by_itself():
    bout = Bout(hero("Fighter", 13, gear="Club"), dummies=2)
    for foe in bout.foes:
        mode(bout, "Club", foe, faces=[1])
    assert [mode(bout, "Club", foe, faces=[1, 1]) for foe in bout.foes] == ["advantage", "advantage"]


def test_two_rangers_mark_one_foe():
    """A club's 1d4 shows 1 and adds 3, and the mark's 1d6 shows 6."""
    bout = Bout(hero("Ranger", gear="Club"), hero("Ranger", gear="Club", id="friend"))
    for name in ("Hero", "Friend"):
        bout.do("cast", "Hunter's Mark", "Dummy", by=name)
    for name in ("Hero", "Friend"):
        assert bout.dealt("attack", "Club", by=name, faces=[15, 1, 6], overruled=True) == 10
    bout.hp("Friend", "=0")
    assert bout.under("Dummy") == ["Hunter's Mark"]


def test_a_save_does_not_give_the_staggered_their_opportunity_attacks_back():
    bout = Bout(hero("Barbarian", 13, gear="Club"))
    bout.do("attack", "Club", "Dummy", options="brutal staggering, single", faces=[15, 1, 1])
    bout.do("attack", "Club", "Dummy", options="trip")
    stats = bout["Dummy"].profile.stats
    assert stats.source("no", "opportunity attacks") and not stats.source("disadvantage", "saves")


def test_an_option_that_could_be_a_feature_asks_which():
    with pytest.raises(RuleError, match=r"knockout or cunning strike \(knock out\)"):
        Bout(hero("Rogue", 14, gear="Dagger")).do("attack", "Dagger", "Dummy", options="knock out")


@pytest.mark.parametrize(("level", "expected"), [(17, "disadvantage"), (18, None)])
@pytest.mark.parametrize(("who", "condition"), [("Dummy", "Invisible"), ("Hero", "Blinded")])
def test_feral_senses_find_a_foe_in_melee(level, expected, who, condition):
    bout = Bout(hero("Ranger", level, gear="Club"))
    bout.give(who, condition)
    assert mode(bout, "Club", "Dummy") == expected


@pytest.mark.parametrize(("feet", "expected"), [(30, None), (35, "disadvantage")])
def test_feral_senses_reach_30_ft(feet, expected):
    bout = Bout(hero("Ranger", 18, gear="Longbow"))
    bout.give("Dummy", "Invisible")
    [attack] = bout.do("attack", "Longbow", "Dummy", options=f"single, {feet} ft").attacks
    assert attack.check.d20.mode == expected


@pytest.mark.parametrize(("monster", "expected"), [("Ogre", "advantage"), ("Bat", None), ("Couatl", None)])
def test_blindsight_and_truesight_see_an_invisible_attacker(monster, expected):
    bout = Bout(hero("Fighter", gear="Club"), monsters=monster)
    bout.give("Hero", "Invisible")
    assert mode(bout, "Club", monster) == expected


def test_see_invisibility_takes_the_disadvantage_away():
    bout = Bout(hero("Fighter", gear="Club"))
    bout.give("Dummy", "Invisible")
    bout.give("Hero", "Keen", "can see invisible")
    assert mode(bout, "Club", "Dummy") is None


@pytest.mark.parametrize("spell", ["Pass without Trace", "Aura of Life", "Wind Walk"])
def test_a_spell_for_you_and_others_takes_in_its_caster(spell):
    caster = hero("Cleric" if spell == "Aura of Life" else "Druid", 11, spells=spell)
    bout = Bout(caster, hero("Fighter", id="friend"))
    bout.do("cast", spell, "Friend", overruled=True)
    assert spell in bout.under("Hero") and spell in bout.under("Friend")


@pytest.mark.parametrize(("level", "expected"), [(17, "disadvantage"), (18, None)])
def test_feral_senses_find_an_invisible_stalker(level, expected):
    bout = Bout(hero("Ranger", level, gear="Club"), monsters="Invisible Stalker")
    assert mode(bout, "Club", "Invisible Stalker") == expected
