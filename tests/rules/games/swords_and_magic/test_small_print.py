"""The book's exceptions. Each expected value is worked out from its text."""

import pytest

from rules.character.model import Item
from rules.engine import events as ev
from rules.engine import rest, turns
from rules.errors import RuleError
from rules.games import hero_of, sheet_of
from rules.games.swords_and_magic.weapons import attack_with, find_weapon
from tests.support.books import BUILT_IN
from tests.support.playing import (
    Result,
    act,
    answered,
    attack,
    carrying,
    cast,
    check,
    dummy,
    fight_of,
    hero,
    monster,
    named,
    names,
    seed,
    under,
    without,
)


def mage(*skills):
    return hero("hd 5", *skills, int=18)


def wearing(who, *armor):
    return carrying(who, tuple(Item(name=name, worn=True) for name in armor))


@pytest.mark.parametrize(("ability", "condition"), [("str", "Paralyzed"), ("dex", "Paralyzed"), ("wis", "Unconscious")])
def test_ability_damage_can_reach_0_and_a_penalty_cannot(ability, condition):
    weak = under(hero("hd 1"), "ability damaged", modifiers=f"-9 {ability}")
    lost = under(weak, "ability drained", modifiers=f"-1 {ability}")
    cursed = under(hero("hd 1"), "Cursed", modifiers=f"-30 {ability}")
    assert [(each.profile.scores[ability], condition in each.profile.conditions) for each in (weak, lost, cursed)] == [
        (1, False),
        (0, True),
        (1, False),
    ]
    assert condition not in without(lost, "ability drained").now(lost).profile.conditions


def test_losing_all_con_kills():
    other = hero("hd 1", id="other")
    poisoned = [cast(mage("poison 9"), "poison", other, faces=[1, 19, 19, lost]) for lost in (9, 10)]
    assert [answered(other, each.pending, [2, 2]).now(other).state for each in poisoned] == ["up", "dead"]


def test_as_many_energy_drains_as_hit_dice_kill_unless_given_by_hand_or_to_the_immune():
    def drained(foe, drains):
        return cast(mage("enervation 9"), "enervation", foe, faces=[1, 19, drains, 5]).now(foe).state

    foe = monster(stats="cr 3")
    warded = under(foe, "Warded", modifiers="immune energy drained")
    assert [drained(foe, 2), drained(foe, 3), drained(warded, 3)] == ["up", "dead", "up"]
    assert under(seed("rogue"), "energy drained").state == "up"


def test_dodge_is_lost_by_one_who_cannot_act_or_move():
    dodging = under(seed("rogue"), "dodge")
    held = [dodging, under(dodging, "dazed"), under(dodging, "Stuck", modifiers="no speed")]
    assert [each.profile.defence("ac").total for each in held] == [12, 7, 7]


def test_bonuses_that_the_book_does_not_name_stack():
    inspired = under(under(seed("barbarian"), "rage"), "inspire courage")
    assert inspired.profile.defence("will", frozenset(["fear"])).total == 1 + 1
    assert under(hero("rage 15"), "rage").profile.defence("will", frozenset(["enchantment"])).total == 4
    hunter = hero("favored enemy undead 1", "favored enemy dragon 5", "favored terrain forest 1")
    survival, geography = map(BUILT_IN.skills.find, ("survival", "knowledge geography"))
    assert hunter.profile.skill_check(survival, occasions=["undead", "dragon", "forest"]).total == 4 + 2
    assert hunter.profile.skill_check(geography, occasions=["forest"]).total == 2


def test_unarmored_needs_a_light_load():
    monk = carrying(seed("martial artist"), (Item(name="Full plate"),))
    terms = monk.profile.sheet.terms.but(rules=monk.profile.sheet.rules.but(encumbrance=True))
    laden = hero_of(sheet_of(BUILT_IN, monk.profile.sheet.character, terms))
    assert (monk.profile.defence("ac").total, laden.profile.defence("ac").total) == (2 + 2 + 2, 2 + 2)


def test_a_backfire_does_nothing_to_a_caster_whom_it_cannot_affect():
    for caster, spell in (
        (mage("control undead 1"), "control undead"),
        (under(mage("magic missile 1"), "shield"), "magic missile"),
    ):
        result = cast(caster, spell, dummy("type undead"), faces=[19])
        assert result.of(ev.Activated)[0].verdict == "Backfire." and not result.changed


def test_a_spell_of_a_whole_round_cannot_be_quickened():
    with pytest.raises(RuleError, match="too long to quicken"):
        cast(mage("enlarge person 20"), "enlarge person", metamagic="quickened")


def test_what_an_instantaneous_spell_leaves_cannot_be_dispelled():
    tiers = [spell.at(9, spell.tier) for spell in BUILT_IN.spells.values() if spell.duration == "instantaneous"]
    leaving = [each for each in tiers if each.effects or (each.partial and each.partial.effects)]
    assert leaving and not any(each.dispellable for each in leaving)
    statue = cast(mage("flesh to stone 9"), "flesh to stone", dummy(), faces=[1, 19]).now(dummy())
    assert names(cast(mage("dispel magic 12"), "dispel magic", statue, faces=[1, 20]).now(statue)) == ["Petrified"]


def test_a_dispel_check_takes_no_metamagic_and_ends_the_casters_own_spells():
    caster = mage("dispel magic 20")
    foe = under(under(dummy(), "haste"), "stoneskin", by=caster)
    result = cast(caster, "dispel magic", foe, faces=[1, 1], metamagic="maximized")
    assert names(result.now(foe)) == ["Haste"]


def test_a_respite_ends_waves_of_fatigue():
    tired = under(seed("rogue"), "waves of fatigue")
    rested = [
        act(lambda s, kind=kind: rest.rest(s, [tired], kind), [tired]).now(tired) for kind in ("pause", "respite")
    ]
    assert [each.profile.scores["str"] for each in rested] == [8, 10]


def test_magic_weapon_counts_for_trained_hands_alone():
    fists = find_weapon(hero().profile, "unarmed")
    assert [
        attack_with(under(each, "magic weapon").profile, fists).damage for each in (hero(), hero("unarmed combat 1"))
    ] == [
        "1d3",
        "1d6+1",
    ]


def test_the_ends_of_a_double_weapon_are_one_hand_and_an_off_hand():
    result = attack(hero(str=18), "quarterstaff", options="offhand quarterstaff", faces=[10, 1] * 2)
    assert [each.total for each in result.of(ev.Rolled)] == [1 + 4, 1 + 2]


@pytest.mark.parametrize(("weapon", "bonus"), [("Longbow", 0), ("Greatclub", -1), ("Mace", 0)])
def test_a_buckler_leaves_the_hand_free(weapon, bonus):
    armed = carrying(hero("shield proficiency"), (Item(name="Buckler", worn=True), Item(name=weapon)))
    [attacked] = attack(armed, weapon).of(ev.Attacked)
    assert (attacked.in_the_way, attacked.bonuses) == ("", (bonus,))


def test_a_net_has_only_to_touch():
    foe = dummy("poor 11")
    assert [names(attack(hero(), "net", foe, faces=[face]).now(foe)) for face in (10, 11)] == [[], ["Entangled"]]


@pytest.mark.parametrize(("weapon", "penalty"), [("light crossbow", 1), ("javelin", 2)])
def test_a_javelin_impales_as_a_medium_weapon(weapon, penalty):
    foe = dummy()
    assert attack(hero(), weapon, foe, faces=[20, 19, 1, 1]).now(foe).profile.attack.total == 17 - penalty


def test_crippling_strike():
    foe, rogue = dummy(), hero("sneak attack 10", "crippling strike")
    assert attack(rogue, "club", foe, options="sneak", faces=[19, *[1] * 6]).now(foe).profile.attack.total == 17 - 1
    assert not attack(rogue, "club", foe, faces=[19, 1]).now(foe).effects


def test_wild_shape_fails_in_metal():
    druid = seed("druid")
    assert names(
        check(wearing(druid, "Hide", "Shield, heavy wooden"), "wild shape", faces=[1], choices=["baboon"]).now(druid)
    )
    for metal in ("Chainmail", "Shield, light steel"):
        with pytest.raises(RuleError, match="fails in metal"):
            check(wearing(druid, metal), "wild shape")


def test_a_troll_that_is_knocked_out_rises_again():
    scene = fight_of(hero("hd 1"), monsters="troll")
    troll = named(scene, "Troll")
    scene.put(troll.but(troll.at(0, stable=True)))
    risen = Result(scene, lambda s: turns.next_turn(s, troll)).now(troll)
    assert (risen.hp, risen.state) == (5, "up")


@pytest.mark.parametrize(("kind", "immune"), [("undead", True), ("construct", True), ("giant", False)])
def test_the_unliving_ignore_what_goes_against_fortitude_unless_it_works_on_objects(kind, immune):
    foe = dummy(f"type {kind}")
    assert bool(cast(mage("flesh to stone 9"), "flesh to stone", foe, faces=[1]).attacks) != immune
    assert cast(mage("shout 9"), "shout", foe, faces=[1, 19]).lost(foe)
