"""The small print of features. The figures are the SRD's. The hero has Str 16, Con +1, Wis +2 and Cha +5."""

from typing import get_args

import pytest

from cogs.sheets.effect_text import ENDINGS
from rules.content.outcomes import Trigger
from rules.engine.actions import Action
from rules.engine.events import Checked, Defended
from rules.errors import RuleError
from tests.support import fifth
from tests.support.fifth_play import Bout, hero

FRIEND = hero("Fighter", 1, gear="Mace", id="friend")


def ac(bout, name):
    return bout[name].profile.defence("ac").total


def test_sneak_attack_comes_once_in_each_turn_of_anothers():
    bout, dealt = Bout(hero("Rogue", 1, gear="Light Crossbow, Bolts"), dummies=2), []
    for turn in bout.foes:
        bout.turn(turn)
        for faces in ([15, 1, 1], [15, 1]):
            dealt.append(bout.dealt("attack", "Light Crossbow", options="sneak", faces=faces, overruled=True))
    assert dealt == [6, 5, 6, 5]


def test_a_sundering_blow_gives_5_to_the_next_attack_of_another():
    bout = Bout(hero("Barbarian", 13, gear="Mace"), FRIEND)
    bout.do("attack", "Mace", "Dummy", options="brutal sundering, single", faces=[15, 1, 1])
    [own] = bout.do("attack", "Mace", "Dummy", faces=[1, 1]).attacks
    others = [bout.do("attack", "Mace", "Dummy", by="Friend", faces=[1]).attacks[0] for _ in range(2)]
    assert [each.check.bonus.total for each in (own, *others)] == [3 + 5, 3 + 2 + 5, 3 + 2]


def test_a_staggering_blow_waits_for_a_save():
    bout = Bout(hero("Barbarian", 13, gear="Mace"))
    bout.do("attack", "Mace", "Dummy", options="brutal staggering, single", faces=[15, 1, 1])
    bout.turn()
    assert bout.under("Dummy") == ["Staggered"]


@pytest.mark.parametrize(
    ("name", "face", "total"), [("str", 2, 16), ("str", 19, 22), ("str save", 2, 16), ("int", 2, 4)]
)
def test_indomitable_might(name, face, total):
    done = Bout(hero("Barbarian", 18)).do("check", name, faces=[face])
    assert [each.check.total for each in done.of(Checked | Defended)] == [total]


def test_a_life_cleric_adds_nothing_to_revivify():
    bout = Bout(hero("Cleric", 6), FRIEND)
    bout.hp("Hero", "-10")
    bout.hp("Friend", "-100")
    assert bout.do("cast", "Revivify", "Friend").returned is None
    assert (bout["Friend"].hp, bout["Hero"].health.damage) == (1, 10)


def test_a_life_cleric_adds_to_a_vampiric_touch():
    sheet = fifth.built({"Cleric": 3, "Wizard": 5}, (16, 18, 12, 14, 14, 20), "Dwarf")
    sheet = sheet.with_build(picks=sheet.build.picks | {"Wizard/Spellcasting/spells": ("Vampiric Touch",)})
    bout = Bout(fifth.profile(sheet.after(sheet.character.but(name="Hero", gear=()))).creature())
    bout.hp("Hero", "-20")
    bout.do("cast", "Vampiric Touch", "Dummy", faces=[15, 2, 2, 2])
    assert bout["Hero"].health.damage == 20 - 3 - (2 + 3)


def test_a_greater_intervention_casts_wish():
    bout = Bout(hero("Cleric", 20))
    bout.do("use", "Greater Divine Intervention")
    assert (bout.used, bout.left("Divine Intervention"), "2d4" in bout.notes) == (["casts Wish"], 0, True)


def test_primal_strike_follows_a_beasts_hit_once_a_turn():
    bout = Bout(hero("Druid", 7, elemental_fury="Primal Strike"))
    bout.do("use", "Wild Shape", choice="wolf")
    dealt = [bout.dealt("attack", "", faces=faces, overruled=True) for faces in ([15, 1, 8], [15, 15, 1])]
    assert dealt == [1 + 2 + 8, 1 + 2]


def test_a_slot_pays_for_a_wild_companion_and_there_is_only_one():
    bout = Bout(hero("Druid", 2))
    bout.do("use", "Wild Companion (slot)", choice="owl")
    assert (bout.left("slot 1"), bout.left("Wild Shape")) == (2, 2)
    bout.turn()
    with pytest.raises(RuleError, match="keeps 1 creature"):
        bout.do("use", "Wild Companion", choice="cat")


def test_a_sanctuary_gives_cover_and_the_lands_resistance():
    bout = Bout(hero("Druid", 14, subclass="Circle of the Land", land="Polar"), FRIEND)
    before = ac(bout, "Friend")
    bout.do("use", "Nature's Sanctuary", "Friend")
    assert (ac(bout, "Friend") - before, bout.hp("Friend", "-4 cold").now(FRIEND).health.damage) == (2, 2)


def test_extra_slots_add_up_until_a_long_rest():
    bout = Bout(hero("Sorcerer", 4))
    for _ in range(2):
        bout.do("use", "Font of Magic", choice="make slot 1")
        bout.turn()
    assert (bout.left("slot 1"), bout.left("Sorcery Points")) == (4 + 2, 0)
    bout.rest("pause")
    assert bout.left("slot 1") == 6
    bout.rest("respite")
    assert (bout.left("slot 1"), bout.under("Hero")) == (4, [])


def test_a_spells_miss_is_studied_too():
    bout = Bout(hero("Fighter", 13, race="Infernal Tiefling"))
    bout.do("cast", "Fire Bolt", "Dummy", faces=[1])
    assert "uses Studied Attacks" in bout.used


def test_slow_fall_is_spent_by_a_fall_that_it_stops_altogether():
    bout = Bout(hero("Monk", 4))
    bout.do("use", "Slow Fall")
    bout.hp("Hero", "-7 bludgeoning")
    assert (bout["Hero"].health.damage, bout.under("Hero")) == (0, [])


@pytest.mark.parametrize(("save", "damage"), [(1, 10), (20, 5)])
def test_a_quivering_palm_is_paid_for_on_the_hit_and_set_off_once(save, damage):
    bout = Bout(hero("Monk", 17))
    assert "needs a target under Quivering Palm" in bout.refusal("use", "Set Off Vibrations", "Dummy")
    bout.do("attack", "Unarmed Strike", "Dummy", options="quivering palm, single", faces=[15, 1])
    assert (bout.left("Focus Points"), bout["Dummy"].effect("Quivering Palm").rounds) == (13, 17 * 14_400)
    assert bout.dealt("use", "Set Off Vibrations", faces=[*[1] * 10, save]) == damage
    assert (bout.left("Focus Points"), bout.under("Dummy")) == (13, [])


@pytest.mark.parametrize(
    ("hurt", "answers"),
    [(0, ()), (5, ("5 hit points", "1 hit point")), (8, ("8 hit points", "5 hit points", "1 hit point"))],
)
def test_lay_on_hands_asks_how_much(hurt, answers):
    bout = Bout(hero("Paladin", 2), FRIEND)
    bout.give("Friend", "poisoned")
    bout.hp("Friend", f"={FRIEND.hp - hurt}")
    assert bout.do("use", "Lay On Hands", "Friend").returned.answers == (*answers, "poison")


def test_abjure_foes_reaches_as_many_as_the_cha_modifier():
    bout = Bout(hero("Paladin", 9), dummies=6)
    with pytest.raises(RuleError, match="reaches 5 targets"):
        bout.do("use", "Abjure Foes", *bout.foes)


def test_a_smite_of_protection_covers_the_aura_until_the_next_turn():
    bout = Bout(hero("Paladin", 15, gear="Mace"), FRIEND)
    bout.do("attack", "Mace", "Dummy", by="Friend", faces=[1])
    before = [ac(bout, each) for each in ("Hero", "Friend")]
    bout.do("attack", "Mace", "Dummy", options="divine smite, single", faces=[15, 1, 1, 1, 1])
    assert [ac(bout, each) - 2 for each in ("Hero", "Friend")] == before
    bout.turn()
    assert [ac(bout, each) for each in ("Hero", "Friend")] == before


def test_multiattack_defense_follows_a_ranged_hit_for_that_turn():
    bout = Bout(hero("Ranger", 7, subclass="Hunter", tactics="Multiattack Defense"), FRIEND, monsters="scout")
    bout.turn("Scout")
    shots = [bout.do("strike", "Longbow", "Hero", by="Scout", faces=[n], overruled=True) for n in (19, 1, 1)]
    assert [each.attacks[0].check.d20.mode for each in shots] == [None, "disadvantage", "disadvantage"]
    bout.turn("Friend")
    assert bout.under("Scout") == []


def test_a_hunter_goes_on_resisting_one_type_until_the_turn_ends():
    bout = Bout(hero("Ranger", 15))
    bout.turn("Dummy")
    bout.do("use", "Superior Hunter's Defense")
    taken = [bout.hp("Hero", f"-10 {kind}").now(bout["Hero"]).health.damage for kind in ("fire", "fire", "cold")]
    bout.turn()
    assert (taken, bout.under("Hero")) == ([5, 10, 20], [])


def test_a_heightened_spell_hinders_later_saves():
    bout = Bout(hero("Sorcerer", 5, metamagic="heightened, distant"), monsters="2 bandits")
    bout.do("cast", "Hold Person", *bout.foes, tier=3, metamagic="heightened", faces=[1, 1, 1])
    saves = bout.turn(faces=[1, 1, 1]).of(Defended)
    assert {each.who.name: each.check.d20.mode for each in saves} == {"Bandit 1": "disadvantage", "Bandit 2": None}


def test_a_spell_on_its_caster_has_no_range_to_lengthen():
    cast = Action(kind="cast", name="Dragon's Breath"), Action(kind="cast", name="Burning Hands")
    profile = hero("Sorcerer", 5, metamagic="heightened, distant").profile
    assert ["x:Distant" in profile.toggles(each) for each in cast] == [True, False]


def test_a_dragon_companion_can_need_no_concentration():
    bout = Bout(hero("Sorcerer", 18))
    bout.do("cast", "Summon Dragon", choice="fire for a minute")
    [effect], [dragon] = (
        bout["Hero"].effects,
        [each for each in bout.scene.combatants("party") if not each.is_character],
    )
    types = {part.type for each in dragon.profile.monster.abilities.values() for part in each.damage}
    assert (effect.sustained, effect.rounds, types) == (None, 10, {"fire", "piercing"})


def warlock(level, invocations, **more):
    return hero("Warlock", level, invocations=invocations, **more)


def test_an_invocation_may_be_named_before_what_it_needs():
    names = warlock(12, "devouring blade, thirsting blade, pact of the blade").profile.sheet.feature_names
    assert {"Devouring Blade", "Thirsting Blade", "Pact of the Blade"} <= names


def test_no_slot_pays_for_an_invocations_spell():
    bout = Bout(warlock(5, "gift of the depths, otherworldly leap"))
    bout.do("cast", "Water Breathing")
    bout.turn()
    assert "no Water Breathing left" in bout.refusal("cast", "Water Breathing")
    with pytest.raises(RuleError, match="only with no slot"):
        bout.do("cast", "Jump", tier=3)


def test_a_chained_familiar_comes_in_an_action_and_has_its_masters_dc():
    bout = Bout(warlock(5, "pact of the chain, investment of the chain master"))
    assert bout.do("cast", "Find Familiar", choice="pseudodragon").returned is None
    [save] = bout.do("strike", "Sting", "Dummy", by="Pseudodragon").of(Defended)
    assert save.check.dc == 8 + 3 + 5


def test_lifedrinker_spends_a_hit_die():
    bout = Bout(warlock(9, "pact of the blade, lifedrinker"))
    bout.hp("Hero", "-20")
    bout.do("attack", "Longsword", "Dummy", options="lifedrinker", faces=[15, 6, 1, 1])
    assert (bout["Hero"].health.damage, bout.left("d8"), bout["Hero"].hit_dice_left) == (20 - 7, 8, 8)


def test_a_tome_saves_one_of_those_named_in_it():
    bout = Bout(warlock(9, "pact of the tome, gift of the protectors"), FRIEND)
    bout.do("use", "Write in the Tome", "Hero", "Friend", overruled=True)
    for name in ("Friend", "Hero"):
        bout.hp(name, f"-{bout[name].hp}")
    assert (bout["Friend"].hp, bout["Hero"].hp) == (1, 0)


def test_one_hurled_through_hell_is_out_of_reach():
    bout = Bout(hero("Warlock", 14, gear="Mace"))
    bout.do("use", "Hurl Through Hell", "Dummy", faces=[1] * 9)
    assert not bout.do("attack", "Mace", "Dummy").attacks


@pytest.mark.parametrize(("faces", "damage"), [([15, 6], 6 + 3), ([20, 6, 6], 12 + 3 + 17)])
def test_an_irresistible_offense(faces, damage):
    sheet = fifth.built({"Paladin": 19}, (16, 8, 12, 8, 8, 14), "Dwarf", "Criminal")
    picks = {key: each for key, each in sheet.build.picks.items() if not key.endswith(("/feat", "/boosts"))}
    boon = "Boon of Irresistible Offense"
    picks |= {"Paladin 19/feat": (boon,), f"Paladin 19/feat/{boon}/increase": ("str",)}
    sheet = sheet.with_build(picks=picks)
    bout = Bout(fifth.profile(sheet.after(sheet.character.but(name="Hero"))).creature())
    bout.give("Dummy", "Hide of Iron", "resist bludgeoning, immune radiant")
    radiant = [1] * (len(faces) - 1)
    assert bout.dealt("attack", "Mace", options="single", faces=faces + radiant, overruled=True) == damage


def test_a_goliath_adds_its_gift_to_a_spells_hit():
    bout = Bout(hero("Wizard", race="Fire Goliath"))
    assert (bout.dealt("use", "Fire's Burn", faces=[7]), bout.left("Fire's Burn")) == (7, 1)


def test_a_dragonborn_flies_at_its_speed():
    bout = Bout(hero("Fighter", 5, race="Red Dragonborn"))
    bout.give("Hero", "exhaustion")
    bout.do("use", "Draconic Flight")
    assert (bout["Hero"].profile.flies, bout["Hero"].profile.speed) == (True, 25)


def test_a_small_human_is_small_in_a_fight():
    with pytest.raises(RuleError, match="too large"):
        Bout(hero("Fighter", race="Human", size="Small"), monsters="ogre").do("use", "grapple", "Ogre")


def test_a_tireless_ranger_gains_at_least_1():
    sheet = fifth.built({"Ranger": 10}, (16, 18, 12, 14, 3, 8), "Dwarf", "Criminal")
    bout = Bout(fifth.profile(sheet.after(sheet.character.but(name="Hero"))).creature())
    bout.do("use", "Tireless", faces=[1])
    assert bout["Hero"].health.temporary == 1


def test_magic_initiate_has_one_swap_a_level_in_all():
    sheet = fifth.built({"Fighter": 1}, (15, 14, 13, 8, 10, 12), "Dwarf", "Sage")
    sheet = sheet.after(sheet.character.but(status="active"))
    sheet = fifth.chose(sheet, "cantrips", "-fire bolt, light")
    with pytest.raises(RuleError, match="swap is made"):
        fifth.chose(sheet, "spells", "sleep")


def test_every_way_for_an_effect_to_end_has_words():
    assert set(ENDINGS) == set(get_args(Trigger))


def test_what_is_for_this_turn_and_comes_later_ends_with_its_bearers_turn():
    bout = Bout(hero("Warlock", 5), dummies=2)
    bout.do("cast", "Stinking Cloud", "Dummy 1")
    bout.turn("Dummy 1", faces=[1])
    assert "Poisoned" in bout["Dummy 1"].profile.conditions
    bout.turn("Dummy 2")
    assert "Poisoned" not in bout["Dummy 1"].profile.conditions
