from contextlib import nullcontext

import pytest

from rules.character import gear, trade
from rules.character.effect import Effect
from rules.character.model import Item
from rules.engine import events as ev
from rules.engine import rest
from rules.engine.outcomes import Damage, DefenceDue, HitOutcome, PendingHit
from rules.errors import RuleError
from rules.games import hero_of, sheet_of
from rules.games.swords_and_magic import items
from rules.games.swords_and_magic.load import load_of
from rules.games.swords_and_magic.weapons import attack_with, attacks, best_weapon, find_weapon
from tests.support.books import BUILT_IN
from tests.support.making import book_with, hero, seeded, terms
from tests.support.playing import (
    act,
    answered,
    attack,
    carrying,
    does,
)


def laden(sheet, *things, coins=0, **rules):
    for lot in trade.read_loot(BUILT_IN, ";".join(things)) if things else ():
        sheet = sheet.after(trade.receive(BUILT_IN, sheet.character, lot))
    return hero_of(sheet_of(BUILT_IN, sheet.character.but(coins=coins), terms(**rules)))


def under(who, name, modifiers):
    return who.but(effects=[Effect(name=name).but(modifiers=BUILT_IN.modifiers(modifiers))])


def stored(who):
    return carrying(who, who.gear)


def use(who, text, *faces, targets=()):
    result = does(who, "item", text, *targets, faces=faces)
    return stored(result.now(who)), result.events


def charges(who):
    return [wand.charges for item in who.gear for wand in gear.wands(BUILT_IN, item)]


@pytest.mark.parametrize(
    ("things", "typed", "to_hit", "damage", "magic"),
    [
        pytest.param(["masterwork longsword"], "longsword", 3, "1d8", False, id="masterwork only hits better"),
        pytest.param(["longsword", "+2 longsword", "+1 longsword"], "longsword", 4, "1d8+2", True, id="the best"),
        pytest.param(["+2 longsword", "Fang (+1 longsword)"], "FANG", 3, "1d8+1", True, id="by its title"),
        pytest.param(["+2 longsword", "mace"], "mace", 1, "1d6", False, id="no other weapon gains"),
    ],
)
def test_fine_weapons(things, typed, to_hit, damage, magic):
    who = laden(hero("Longsword 2"), *things)
    made = attack_with(who.profile, find_weapon(who.profile, typed))
    assert (made.bonus.total, made.damage, "magic" in made.occasions) == (to_hit, damage, magic)


def test_a_magic_weapon_keeps_its_kinds_feats_and_does_not_stack_with_the_spell():
    who = laden(hero("Longsword 8", "Improved Critical (Longsword)"), "longsword", "Fang (+1 longsword)")
    [only] = attacks(under(who, "Magic Weapon", "+2 enhancement attack and damage").profile)
    assert (only.weapon, only.bonus.total, only.damage, only.threat) == (
        best_weapon(who.profile).weapon,
        10,
        "1d8+2",
        17,
    )
    assert only.name == "Fang (+1 Longsword)"


def test_the_off_hand_holds_the_other_dagger():
    who = laden(hero(), "dagger", "Sting (+1 dagger)")
    result = attack(who, "dagger", options="offhand dagger, knockout")
    assert [each.name for each in result.of(ev.Attacked)] == ["Sting (+1 Dagger)", "Dagger"]


def test_an_items_modifiers_count_while_worn_and_a_weapons_for_itself():
    own = {"Ring": "+1 deflection ac", "Flame (Mace)": "+2 damage"}
    sheet = hero(wearing=["+1 chainmail"])
    new = [gear.new_item(BUILT_IN, name).but(modifiers=BUILT_IN.modifiers(text)) for name, text in own.items()]
    who = carrying(hero_of(sheet), (*sheet.character.gear, *new, Item(name="Club")))
    assert (who.profile.defence("ac").total, who.profile.sheet.worn[0].penalty) == (6, -4)
    assert {each.name: each.damage for each in attacks(who.profile)} == {"Flame (Mace)": "1d6+2", "Club": "1d4"}
    ringed = carrying(who, gear.wear(BUILT_IN, who.gear, "ring"))
    assert (ringed.profile.defence("ac").total, ringed.profile.defence("touch").total) == (7, 1)


@pytest.mark.parametrize(
    ("strength", "race", "limits"),
    [
        *((1, None, (3, 6, 10)), (11, None, (38, 76, 115)), (14, None, (58, 116, 175)), (29, None, (466, 933, 1400))),
        *((30, None, (532, 1064, 1600)), (41, None, (2448, 4896, 7360)), (10, "Halfling", (24.75, 49.5, 75))),
    ],
)
def test_carrying_capacity(strength, race, limits):
    assert load_of(hero(race=race), strength).limits == limits


@pytest.mark.parametrize(
    ("pounds", "wearing", "race", "level", "ac", "penalty", "speed"),
    [
        pytest.param(33, [], None, "light", 4, 0, 30, id="at the limit"),
        pytest.param(34, [], None, "medium", 3, -3, 20, id="past it"),
        pytest.param(67, [], None, "heavy", 1, -6, 20, id="heavy"),
        pytest.param(1, ["chainmail"], None, "medium", 7, -5, 20, id="the armor is worse"),
        pytest.param(27, ["chainmail"], None, "heavy", 6, -6, 20, id="the load is worse"),
        pytest.param(67, [], "Dwarf", "heavy", 1, -6, 20, id="a dwarf is not slowed"),
        pytest.param(25, [], "Halfling", "medium", 4, -3, 15, id="small"),
        pytest.param(101, [], None, "overloaded", 0, -6, 5, id="staggering"),
    ],
)
def test_load(pounds, wearing, race, level, ac, penalty, speed):
    sheet = hero(wearing=wearing, race=race, dex=18)
    who, free = (laden(sheet, f"{pounds} torches", encumbrance=on, racial_modifiers=False) for on in (True, False))
    athletics = who.profile.skill_check(BUILT_IN.skills.all["Athletics"]).total - who.profile.sheet.score("Athletics")
    assert (who.profile.load.level, who.profile.defence("ac").total, athletics, who.profile.speed) == (
        level,
        ac,
        penalty,
        speed,
    )
    assert (free.profile.load.level, free.profile.defence("ac").parts, free.profile.speed) == (
        level,
        hero_of(sheet).profile.defence("ac").parts,
        hero_of(sheet).profile.speed,
    )


@pytest.mark.parametrize(("base", "slowed"), [(40, 30), (50, 35), (60, 40), (100, 70)])
def test_armor_slows_a_race_of_any_speed(base, slowed):
    book, speeds = book_with(races={"Strider": {"speed": base}}), []
    for armor in ("chain shirt", "chainmail"):
        speeds.append(
            hero_of(sheet_of(book, hero(race="Strider", wearing=[armor]).character, terms(book))).profile.speed
        )
    assert speeds == [base, slowed]


@pytest.mark.parametrize(("pounds", "on", "stopped"), [(33, True, False), (34, True, True), (34, False, False)])
def test_a_medium_load_stops_evasion_and_a_flurry(pounds, on, stopped):
    sheet = hero("HD 5", "Evasion", "Flurry of Blows")
    who, burn = laden(sheet, f"{pounds} torches", encumbrance=on), HitOutcome((Damage(4),))
    half = HitOutcome(burn.damage, halved=True)
    pending = PendingHit("Fire", burn, miss=half, defences=(DefenceDue("reflexes", 5),))
    assert answered(who, pending, [19]).lost(who) == (2 if stopped else 0)
    with pytest.raises(RuleError, match="light load") if stopped else nullcontext():
        attack(who, "unarmed", options="flurry 1")


def test_a_cart_and_a_saddle_are_not_carried():
    who = laden(hero(), "cart", "riding saddle", "tent", encumbrance=True)
    assert (who.profile.load.pounds, who.profile.speed) == (20, 30)


@pytest.mark.parametrize(
    ("tool", "skill"),
    [
        *(("crowbar", "Str"), ("portable ram", "Str"), ("alchemist's lab", "Craft (alchemy)")),
        *(("magnifying glass", "Appraise"), ("merchant's scale", "Appraise")),
    ],
)
def test_a_tool_adds_2_only_for_its_own_job(tool, skill):
    who, skill = laden(hero(), tool), BUILT_IN.skills.find(skill)
    [offered] = who.profile.skill_check(skill).possible
    assert (
        who.profile.skill_check(skill).total,
        who.profile.skill_check(skill, occasions=offered.occasions).total,
    ) == (0, 2)


def test_coins_weigh_and_strength_of_the_moment_bears_them():
    who = laden(hero(), coins=1700 * 1000, encumbrance=True)
    assert (who.profile.load.pounds, who.profile.speed, under(who, "Bull", "+4 str").profile.speed) == (34, 20, 30)


@pytest.mark.parametrize(
    ("weapon", "things", "left"),
    [("Longbow", ["5 arrows", "5 bolts"], [3, 5]), ("Longbow", ["1 arrow"], []), ("Dart", ["2 darts"], [2])],
)
def test_ammunition(weapon, things, left):
    who = laden(hero(f"{weapon} 6"), *things)
    assert [item.quantity for item in attack(who, weapon).now(who).gear] == left


@pytest.mark.parametrize(("d20", "left"), [(15, [25]), (16, [24])])
def test_a_wand_of_an_unknown_spell_needs_the_check_and_adds_twice_its_tier(d20, left):
    now, events = use(laden(hero(), "wand of fireball"), "wand", d20)
    assert charges(now) == left
    assert [e.check.bonus.total for e in events if isinstance(e, ev.AttackRolled)] == ([6] if d20 == 16 else [])


@pytest.mark.parametrize(
    ("health", "cause"),
    [({}, "at full health"), ({"damage": 1, "hit_dice_spent": 1}, "no Hit Die left"), ({"dead": True}, "is dead")],
)
def test_healing_that_can_do_nothing_is_not_used_up(health, cause):
    friend = hero_of(seeded("rogue"), "friend")
    with pytest.raises(RuleError, match=cause):
        use(laden(hero(), "potion of cure wounds"), "potion", targets=[friend.but(friend.health.but(**health))])


@pytest.mark.parametrize("scores", [{"int": 16, "cha": 8}, {"int": 8, "cha": 16}])
def test_use_magic_device_goes_by_the_better_of_int_and_cha(scores):
    who = laden(hero(**scores), "wand of fireball")
    assert [charges(use(who, "wand", d20)[0]) for d20 in (12, 13)] == [[25], [24]]


def test_effects_change_a_wands_attack_and_feats_do_not():
    who = laden(hero("Fireball 1", "Spell Focus (Evocation)", int=18), "wand of fireball")
    for user, total in ((who, 6), (under(who, "Jittery", "-2 attack"), 4)):
        assert [e.check.bonus.total for e in use(user, "wand")[1] if isinstance(e, ev.AttackRolled)] == [total]


def test_a_rage_forbids_wands_and_scrolls_but_not_potions():
    who = laden(seeded("wizard"), "wand of mage armor", "scroll of mage armor", "potion of mage armor")
    who = under(who, "Rage", "no casting")
    for form in ("wand", "scroll"):
        with pytest.raises(RuleError, match="under Rage"):
            use(who, form)
    now, _ = use(who, "potion")
    assert len(now.gear) == len(who.gear) - 1 and now.profile.defence("ac").total == who.profile.defence("ac").total + 4


def test_the_batons_are_a_wand_each_and_come_back_at_a_respite():
    who = hero_of(seeded("arcane wand-duelist"))
    for _ in range(24):
        who, _ = use(who, "wand of magic missile")
    with pytest.raises(RuleError, match="1 charge left, and that takes 2"):
        use(who, "acid splash, magic missile")
    assert charges(who) == [25, 1]
    who = stored(act(lambda scene: rest.rest(scene, [who], "respite"), [who], [5]).now(who))
    who, _ = use(who, "arcane baton, arcane baton")
    assert charges(who) == [23, 4]
    who = attack(who, "dagger", options="offhand acid splash").now(who)
    kept, given = gear.take(BUILT_IN, who.gear, gear.find_item(BUILT_IN, who.gear, "arcane baton"), 1)
    assert charges(carrying(who, kept)) == [21]
    assert [(each.name, each.stock) for each in items.devices(who.profile, (given,))] == [
        ("Arcane Baton (Magic Missile)", (4,))
    ]


@pytest.mark.parametrize(
    ("skills", "typed", "cause"),
    [
        ([], "wand of light, wand of fly", "needs Wand Expertise"),
        (["Wand Expertise"], "wand of light, wand of light", "takes two"),
        (["Wand Expertise"], "wand of light, potion", "one item at a time"),
        ([], "rope", "no potion, scroll or wand"),
        ([], "scroll of fly", "carries no"),
        ([], ",", "empty|carries no"),
    ],
)
def test_refused_uses(skills, typed, cause):
    with pytest.raises(RuleError, match=cause):
        use(laden(hero(*skills), "wand of light", "wand of fly", "potion of fly", "rope"), typed)
