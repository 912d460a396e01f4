"""Features where they meet an item, a form, a spell or another's turn. Expected values are from the SRD."""

import random

import pytest

from rules.character.model import Item
from rules.engine import health
from rules.engine.events import AttackRolled, Checked, Defended
from rules.engine.outcomes import Blocking, Damage, HitOutcome
from rules.games import hero_of
from rules.games.fifth_edition import options
from tests.support import fifth
from tests.support.fifth_play import Bout, hero, mixed
from tests.support.playing import PLAYER, carrying


def wearing(who, *names):
    return carrying(who, [Item(name=each, worn=True) for each in names])


def rolls(done):
    return [each.check for each in done.events if isinstance(each, AttackRolled | Checked | Defended)]


def sorcerer(level, metamagic, *spells, affinity="Fire"):
    sheet = hero("Sorcerer", level, gear="Dagger").profile.sheet
    wanted = {"metamagic": (metamagic,), "spells": spells, "cantrips": ("True Strike",), "affinity": (affinity,)}
    picks = {key: wanted.get(key.rpartition("/")[2], each) for key, each in sheet.build.picks.items()}
    return hero_of(sheet.with_build(picks=picks), "hero", PLAYER)


def druid(form, **picks):
    bout = Bout(hero("Druid", 8, "Human", forms="Badger, Owl, Giant Crab", **picks))
    bout.do("use", "Wild Shape", choice=form)
    return bout


# Scores that an item sets


def test_a_features_dice_go_by_the_score_that_an_item_sets():
    bout = Bout(wearing(hero("Fighter", 18, "Stone Goliath"), "Amulet of Health"))
    bout.hp("Hero", "=10")
    bout.turn()
    assert (bout["Hero"].hp, bout["Hero"].profile.answers["Stone's Endurance"].blocks) == (10 + 5 + 4, "1d12+4")


def test_a_features_bonus_goes_by_the_score_that_an_item_sets():
    wizard = wearing(hero("Wizard", 10), "Headband of Intellect")
    assert Bout(wizard).dealt("cast", "Ray of Frost", faces=(15, 1, 1)) == 2 + 4


# Forms


def test_a_form_brings_its_resistances():
    bout = druid("badger")
    bout.hp("Hero", "-10 poison")
    assert bout["Hero"].health.temporary == 8 - 5


def test_a_form_moves_at_its_fly_speed():
    assert druid("owl")["Hero"].profile.speed == 60


def test_grappler_holds_in_a_form():
    bout = druid("giant crab", feat="Grappler")
    first = bout.do("attack", "", "Dummy", faces=(15,))
    bout.turn()
    assert [rolls(each)[0].d20.mode for each in (first, bout.do("attack", "", "Dummy"))] == [None, "advantage"]


def test_wild_companion_is_a_spell():
    assert "cannot cast" in druid("owl").refusal("use", "Wild Companion", choice="cat")


# What does not add up


def test_two_fly_speeds_do_not_add_up():
    bout = Bout(hero("Sorcerer", 14))
    bout.do("use", "Dragon Wings")
    bout.do("cast", "Fly", "Hero")
    assert (len(bout.under("Hero")), bout["Hero"].profile.speed) == (2, 60)


def test_an_items_darkvision_does_not_add_to_a_dwarfs():
    assert wearing(hero("Fighter"), "Robe of Eyes").profile.sense("darkvision") == 120


@pytest.mark.parametrize(("cover", "ac"), [(2, 16), (5, 19)])
def test_only_the_best_cover_counts(cover, ac):
    bout = Bout(hero("Druid", 14))
    bout.do("use", "Nature's Sanctuary")
    assert rolls(bout.do("strike", "", "Hero", by="Dummy", cover=cover))[0].dc == ac


def test_the_slow_mastery_leaves_the_slow_spell():
    bout = Bout(hero("Fighter", gear="Javelin"), hero("Wizard", 5, id="wiz", spellbook="Slow", spells="Slow"))
    bout.do("cast", "Slow", "Dummy", by="Wiz", faces=(2,))
    bout.do("attack", "Javelin", "Dummy", faces=(15,))
    assert (bout["Dummy"].profile.speed, bout["Dummy"].profile.defence("ac").total) == ((30 - 10) // 2, 8)


# Attacks


def test_what_needs_damage_does_nothing_to_the_immune():
    bout = Bout(hero("Fighter", 1, "Frost Goliath", "Whip", masteries="Whip"), monsters="ochre jelly")
    assert bout.dealt("attack", "Whip", options="frost's chill", faces=(15,)) == 0
    assert (bout.under(bout.foes[0]), bout.left("Frost's Chill")) == ([], 2)


@pytest.mark.parametrize(("feet", "effects"), [(20, ["Hamstrung"]), (60, [])])
def test_brutal_strike_is_not_for_long_range(feet, effects):
    bout = Bout(hero("Barbarian", 9, gear="Spear"))
    asked = f"brutal strike hamstring, single, no mastery, {feet} ft"
    bout.do("attack", "Spear", "Dummy", grip="thrown", options=asked, faces=(15,))
    assert bout.under("Dummy") == effects


def test_an_attack_that_nick_made_free_keeps_that_mastery():
    bout = Bout(hero("Fighter", 9, gear="Scimitar, Shortsword", masteries="Scimitar, Shortsword"))
    bout.do("attack", "Shortsword", "Dummy", options="offhand scimitar, tactical master push", faces=(15, 1) * 3)
    assert (bout.used.count("adds Tactical Master (push)"), bout.left("bonus")) == (2, 1)


def test_thirsting_blade_is_for_the_pact_weapon_alone():
    bout = Bout(hero("Warlock", 5, gear="Dagger", invocations="pact of the blade, thirsting blade"))
    bout.do("attack", "Longsword", "Dummy", options="single")
    assert bout.refusal("attack", "Dagger", "Dummy") == "Hero's extra attacks are not for Dagger."


@pytest.mark.parametrize(("face", "lands"), [(18, False), (19, True)])
def test_a_champions_critical_hit_always_hits(face, lands):
    bout = Bout(hero("Fighter", 3, gear="Greatsword"), monsters="tarrasque")
    assert rolls(bout.do("attack", "Greatsword", bout.foes[0], faces=(face,)))[0].lands is lands


def test_elusive_leaves_a_dodges_disadvantage():
    bout = Bout(hero("Rogue", 18))
    bout.do("use", "Dodge")
    assert rolls(bout.do("strike", "", "Hero", by="Dummy", mode="advantage"))[0].d20.mode == "disadvantage"


# Damage and saves


def test_uncanny_dodge_halves_the_whole():
    bout = Bout(hero("Rogue", 5))
    bout.scene.blocked, bout.scene.rng = (Blocking("hero", "Uncanny Dodge", None),), random.Random(0)
    assert health.hurt(bout.scene, bout["Hero"], HitOutcome((Damage(7, "slashing"), Damage(7, "fire")))) == 7


def test_evasion_keeps_off_only_damage():
    bout = Bout(hero("Rogue", 7), monsters="bulette")
    done = bout.do("strike", "Deadly Leap", "Hero", by=bout.foes[0], faces=(1, 1, 1, 19))
    assert bout["Hero"].health.damage == 0
    assert "is pushed 5 ft" in [getattr(each, "words", "") for each in done.events]


def test_a_knockout_does_not_spend_relentless_endurance():
    bout = Bout(hero("Fighter", 2, "Orc"))
    health.hurt(bout.scene, bout["Hero"], HitOutcome((Damage(bout["Hero"].hp),), knocks_out=True))
    assert (bout["Hero"].hp, bout.left("Relentless Endurance")) == (1, 1)


def test_an_aura_keeps_off_a_spells_charm():
    bout = Bout(hero("Paladin", 7), hero("Fighter", 5, id="pal"), monsters="oni")
    for name in ("Hero", "Pal"):
        bout.do("attack", "", bout.foes[0], by=name)
    bout.do("strike", "Charm Person", "Pal", by=bout.foes[0], faces=(1, 1))
    assert "Charmed" not in bout["Pal"].profile.conditions


def test_an_aura_keeps_off_all_of_a_spell_that_works_by_a_charm():
    bard = hero("Bard", 5, id="bard", spells="Hypnotic Pattern")
    bout = Bout(hero("Paladin", 7), hero("Fighter", 5, id="pal"), bard)
    for name in ("Hero", "Pal"):
        bout.do("attack", "", "Dummy", by=name)
    bout.do("cast", "Hypnotic Pattern", "Pal", by="Bard")
    assert not [each for each in bout.scene.events if isinstance(each, Defended)]


def test_relentless_endurance_answers_a_drop_with_no_damage():
    bout = Bout(hero("Fighter", 1, "Orc"), monsters="sea hag")
    bout.give("Hero", "Frightened")
    bout.do("strike", "Death Glare", "Hero", by=bout.foes[0], faces=(1,))
    assert (bout["Hero"].hp, bout.left("Relentless Endurance")) == (1, 0)


def test_holy_nimbus_holds_for_a_repeated_save():
    bout = Bout(hero("Paladin", 20, "Orc"), monsters="vrock")
    bout.do("use", "Holy Nimbus")
    bout.do("strike", "Spores", "Hero", by=bout.foes[0], faces=(1, 1))
    assert [each.d20.mode for each in rolls(bout.turn(bout.foes[0]))] == ["advantage"]


# Whose turn it is


@pytest.mark.parametrize(("who", "name"), [(("Fighter", 2), "Action Surge"), (("Monk", 18), "Superior Defense")])
def test_what_is_for_its_own_turn_is_refused_in_anothers(who, name):
    bout = Bout(hero(*who))
    bout.turn("Dummy")
    assert "turn" in bout.refusal("use", name)


def test_what_is_for_once_a_turn_comes_again_in_anothers():
    bout = Bout(hero("Ranger", 11), dummies=2)
    bout.do("cast", "Hunter's Mark", bout.foes[0])
    for whose in bout.foes:
        assert bout.dealt("use", "Superior Hunter's Prey", bout.foes[1], faces=(4,)) == 4
        assert "once a turn" in bout.refusal("use", "Superior Hunter's Prey", bout.foes[1])
        bout.turn(whose)


@pytest.mark.parametrize(("whose", "points"), [("Hero", 20), ("Dummy", 19)])
def test_arcane_apotheosis_frees_any_metamagic_in_its_own_turn(whose, points):
    bout = Bout(sorcerer(20, "Seeking Spell"))
    bout.do("use", "Innate Sorcery")
    bout.turn(whose)
    bout.do("use", "Seeking Spell", answering=True)
    assert bout.left("Sorcery Points") == points


# Spells


def test_divine_interventions_spell_keeps_the_clerics_dc():
    bout = Bout(hero("Cleric", 10))
    first = bout.do("use", "Divine Intervention", "Dummy", choice="Insect Plague")
    bout.turn()
    assert [rolls(each)[0].dc for each in (first, bout.do("cast", "Insect Plague", "Dummy"))] == [8 + 4 + 2] * 2


def test_careful_spell_spares_from_a_save_that_comes_later():
    bout = Bout(sorcerer(3, "Careful Spell", "Web"), hero("Fighter", id="pal"))
    bout.do("cast", "Web", "Pal", "Dummy", metamagic="careful")
    assert (bout.under("Pal"), bout.under("Dummy")) == ([], ["Web"])


def test_extended_spell_steadies_a_zone():
    bout = Bout(sorcerer(3, "Extended Spell", "Web"))
    bout.do("cast", "Web", "Dummy", metamagic="extended")
    assert bout["Hero"].profile.defence("con save", frozenset(["concentration"])).edge == 1


def test_transmuted_spell_holds_when_the_spell_is_aimed_again():
    bout = Bout(sorcerer(3, "Transmuted Spell", "Flame Blade"))
    bout.give("Dummy", "Fireproof", "immune fire")
    bout.do("cast", "Flame Blade", metamagic="transmuted thunder")
    assert bout.dealt("cast", "Flame Blade", faces=(15, 1, 1, 1)) == 3 + 5
    bout.do("end", "Flame Blade")
    assert bout.under("Hero") == []


def test_transmuted_spell_changes_damage_that_comes_later():
    bout = Bout(sorcerer(9, "Transmuted Spell", "Vitriolic Sphere", "Fire Shield"))
    bout.do("cast", "Vitriolic Sphere", "Dummy", metamagic="transmuted thunder", faces=(1,) * 11)
    bout.do("cast", "Fire Shield", metamagic="transmuted poison", choice="warm", overruled=True)
    assert (bout["Dummy"].effects[0].bleeds_type, bout["Hero"].effects[0].retorts.type) == ("thunder", "poison")


def test_empowered_spell_is_paid_for_when_a_spell_is_aimed_again():
    bout = Bout(sorcerer(3, "Empowered Spell", "Flame Blade"))
    bout.do("cast", "Flame Blade")
    assert bout.dealt("cast", "Flame Blade", metamagic="empowered", faces=(15, 1, 6, 6, 4)) == 4 + 6 + 6 + 5
    assert bout.left("Sorcery Points") == 2


def test_supreme_healing_holds_when_a_spell_is_aimed_again():
    bout = Bout(hero("Cleric", 17, spells="Conjure Celestial"), hero("Fighter", 17, id="pal"))
    bout.do("cast", "Conjure Celestial", "Pal", choice="healing")
    bout.turn()
    bout.hp("Pal", "=1")
    bout.do("cast", "Conjure Celestial", "Pal")
    assert bout["Pal"].hp == 1 + 4 * 12 + 2


def test_sculpt_spells_spares_nobody_from_an_attack():
    bout = Bout(hero("Wizard", 6), hero("Fighter", 5, id="pal"))
    assert len(rolls(bout.do("cast", "Ray of Frost", "Pal"))) == 1


def test_elemental_affinity_is_for_one_of_ice_knifes_rolls():
    bout = Bout(sorcerer(6, "Subtle Spell", "Ice Knife", affinity="Cold"))
    assert bout.dealt("cast", "Ice Knife", faces=(15, 1, 1, 1, 1)) == 1 + 2 + 5


def test_innate_sorcery_is_for_true_strike_and_no_other_weapon_attack():
    bout = Bout(sorcerer(3, "Subtle Spell"))
    bout.do("use", "Innate Sorcery")
    struck = bout.do("cast", "True Strike", "Dummy")
    bout.turn()
    assert [rolls(each)[0].d20.mode for each in (struck, bout.do("attack", "", "Dummy"))] == ["advantage", None]


def test_dispelling_is_a_check_like_any_other():
    bout = Bout(hero("Bard", 5, "Halfling", spells="Dispel Magic"))
    bout.give("Hero", "Exhaustion")
    assert rolls(bout.do("cast", "Dispel Magic", "Dummy", faces=(1, 12)))[0].total == 12 + 5 - 2


def test_a_pact_slot_becomes_sorcery_points():
    bout = Bout(mixed(Sorcerer=3, Warlock=3))
    bout.spend("Sorcery Points", 3)
    bout.do("use", "Font of Magic", choice="spend pact slot")
    assert (bout.left("Sorcery Points"), bout.left("pact slot")) == (2, 1)


def test_lessons_of_the_first_ones_takes_no_feat_twice():
    twice = "lessons of the first ones, lessons of the first ones"
    sheet = fifth.built({"Warlock": 2}, (16, 18, 12, 14, 14, 20), "Dwarf", "Criminal", invocations=twice)
    picks = {each.key: ("Skilled",) for each in sheet.choices if each.name == "origin feat"}
    sheet = sheet.with_build(picks=sheet.build.picks | picks)
    assert [bool(options.why_not(sheet, e, "Skilled")) for e in sheet.choices if e.key in picks] == [False, True]
