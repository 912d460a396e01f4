"""Single clauses of spells, potions and features. The outcomes expected are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.engine import effects, hits, play, supplies, turns
from rules.engine.actions import Action
from rules.engine.events import Defended, Happened
from rules.engine.outcomes import Damage, HitOutcome
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.fifth_edition import carrying, casting
from tests.support.arena import Arena
from tests.support.fifth_duel import FAILS, HITS, Duel, Steady
from tests.support.fifth_play import Bout, hero, mixed
from tests.support.playing import PLAYER


def picking(who, **wanted):
    """With other picks for the choices whose keys end in those names."""
    sheet = who.profile.sheet
    picks = {key: wanted.get(key.rpartition("/")[2], each) for key, each in sheet.build.picks.items()}
    return hero_of(sheet.with_build(picks=picks), "hero", PLAYER)


def drink(bout, potion, faces=()):
    assert bout.do("item", potion, faces=faces, overruled=True).returned is None


def test_death_ward_negates_a_death_by_a_lost_maximum():
    (duel := Duel()).cast("Death Ward", "Hero")
    most = duel["Hero"].max_hp
    duel.hp("Hero", f"+{most}", temporary=True)
    duel.play(lambda scene: hits.apply(scene, duel["Hero"], HitOutcome((Damage(most),), withers=True)), FAILS)
    assert (duel["Hero"].hp, duel.under("Hero")) == (most, [])


# Size


@pytest.mark.parametrize("way", ["Potion of Growth", "Large Form"])
def test_one_who_has_grown_large_grapples_the_huge_and_carries_double(way):
    bout = Bout(hero("Fighter", 5, "Fire Goliath", gear="Potion of Growth"), monsters="hill giant")
    before = carrying.load(bout["Hero"].profile)[1]
    bout.do("use" if way == "Large Form" else "item", way)
    bout.do("use", "Grapple", "Hill Giant", faces=(1,))
    assert bout.under("Hill Giant") == ["Grappled"]
    assert carrying.load(bout["Hero"].profile)[1] == 2 * before


def test_a_potion_of_diminution_shrinks_for_1d4_hours():
    drink(bout := Bout(hero("Fighter", gear="Potion of Diminution"), monsters="ogre"), "Potion of Diminution", (3,))
    assert [each.rounds for each in bout["Hero"].effects] == [3 * 600]
    with pytest.raises(RuleError, match="too large"):
        bout.do("use", "Grapple", "Ogre")


def test_a_potion_of_growth_and_the_spell_are_one_size_together():
    bout = Bout(hero("Wizard", 3, gear="Potion of Growth", spellbook="Enlarge/Reduce", spells="Enlarge/Reduce"))
    drink(bout, "Potion of Growth")
    bout.do("cast", "Enlarge/Reduce", choice="enlarge")
    assert bout["Hero"].is_larger_than("medium") and not bout["Hero"].is_larger_than("large")


@pytest.mark.parametrize("order", [("item", "cast"), ("cast", "item")])
@pytest.mark.parametrize(("drinker", "target"), [("Hero", "Hero"), ("Hero", "Pal"), ("Pal", "Pal")])
def test_a_potion_outlasts_the_spell_that_it_copies(order, drinker, target):
    caster = hero("Wizard", 5, gear="Potion of Speed", spellbook="Haste", spells="Haste")
    bout = Bout(caster, hero("Fighter", id="pal"))
    bout.scene.consenting |= set(bout.scene.creatures)
    before = bout[drinker].profile.defence("ac").total
    for kind in order:
        bout.do(kind, *(("Haste", target) if kind == "cast" else ("Potion of Speed", drinker)))
    assert bout[drinker].profile.defence("ac").total == before + 2
    bout.hp("Hero", "=0")
    assert bout[drinker].profile.defence("ac").total == before + 2
    assert [bout.under(each).count("Haste") for each in ("Hero", "Pal")] == [drinker == "Hero", drinker == "Pal"]
    assert ("Lethargic" in bout.under(drinker)) == (drinker == target)


def test_a_potion_of_speed_gives_one_more_attack():
    drink(bout := Bout(hero("Fighter", gear="Club, Potion of Speed")), "Potion of Speed")
    assert [bout.do("attack", "Club", "Dummy").returned is None for _ in range(3)] == [True, True, False]


def test_a_potion_of_flying_gives_flight():
    drink(bout := Bout(hero("Fighter", gear="Potion of Flying")), "Potion of Flying")
    assert bout["Hero"].profile.flies


# Features


def test_reckless_attack_is_not_used_in_anothers_turn():
    (bout := Bout(hero("Barbarian", 2))).turn("Dummy")
    assert "your own turn" in bout.refusal("use", "Reckless Attack")


def test_a_flurry_is_split_between_two_who_stand():
    bout = Bout(hero("Monk", 2), dummies=2)
    struck = [
        bout.do("use", "Flurry of Blows", "Dummy 1", options="single"),
        bout.do("use", "Flurry of Blows", "Dummy 2"),
    ]
    assert [[roll.target.name for roll in each.attacks] for each in struck] == [["Dummy 1"], ["Dummy 2"]]
    assert bout.left("Focus Points") == 1
    assert "bonus action" in bout.refusal("use", "Flurry of Blows", "Dummy 2")


def test_the_rest_of_a_flurry_outlasts_its_target_and_not_its_turn():
    (bout := Bout(hero("Monk", 2), dummies=2)).hp("Dummy 1", "=1")
    bout.do("use", "Flurry of Blows", "Dummy 1", faces=(15, 1))
    assert "1 attack left" in bout.notes
    bout.turn()
    assert len(bout.do("use", "Flurry of Blows", "Dummy 2").attacks) == 2 and bout.left("Focus Points") == 0


def test_slow_fall_needs_no_type_of_damage():
    (bout := Bout(monk := hero("Monk", 4))).do("use", "Slow Fall")
    assert bout.hp("Hero", "-23").lost(monk) == 23 - 5 * 4


def test_one_who_is_abjured_has_an_action_or_a_bonus_action():
    bout = Bout(hero("Paladin", 9), monsters="goblin warrior")
    bout.do("use", "Abjure Foes", goblin := bout.foes[0], faces=(1,))
    bout.turn(goblin)
    bout.do("strike", "Scimitar", "Hero", by=goblin, faces=(1, 1))
    assert "not both" in bout.refusal("strike", "Nimble Escape", by=goblin, choice="Disengage")


@pytest.mark.parametrize(("hp", "is_hidden"), [(200, True), (1, True), (200, False)])
def test_supreme_sneak_keeps_only_the_hidden_hidden(hp, is_hidden):
    (bout := Bout(hero("Rogue", 9, gear="Rapier"))).hp("Dummy", f"={hp}")
    if is_hidden:
        bout.do("use", "Hide", faces=(20,))
    action = Action(kind="attack", name="Rapier", options="stealth, sneak, no mastery")
    bout.scene.rng = Steady(HITS)
    play.act(bout.scene, bout["Hero"], action, [bout["Dummy"]])
    assert ("Hidden" in bout["Hero"].profile.conditions) == is_hidden


def as_a_wolf(**levels):
    bout = Bout(picking(mixed(**levels, Druid=2), forms=("Wolf",)))
    bout.do("use", "Wild Shape", choice="wolf")
    bout.turn()
    return bout


def test_frenzy_follows_a_forms_strength_attack():
    bout = as_a_wolf(Barbarian=3)
    for name in ("Rage", "Reckless Attack"):
        bout.do("use", name)
    bout.scene.rng, bout.scene.events = Steady(HITS), []
    play.act(bout.scene, bout["Hero"], Action(kind="attack"), [bout["Dummy"]])
    assert bout.used == ["adds Frenzy"]


def test_a_forms_miss_is_studied():
    (bout := as_a_wolf(Fighter=13)).do("attack", "", "Dummy", faces=(2,))
    assert "Studied Attacks" in bout.under("Hero")


@pytest.mark.parametrize(("faces", "dealt", "uses"), [((15, 3, 7), 3 + 7, 1), ((1,), 0, 2)])
def test_fires_burn_is_an_option_of_a_spells_attack(faces, dealt, uses):
    bout = Bout(hero("Sorcerer", 1, "Fire Goliath", cantrips="Fire Bolt, Light, Mage Hand, Message"))
    assert "o:Fire's Burn" in bout["Hero"].profile.toggles(Action(kind="cast", name="Fire Bolt"))
    assert bout.dealt("cast", "Fire Bolt", options="Fire's Burn", faces=faces) == dealt
    assert bout.left("Fire's Burn") == uses


def saves(scene):
    return {each.who.name: each.check.d20.mode for each in scene.events if isinstance(each, Defended)}


def test_heightened_spell_holds_for_a_save_that_an_area_forces_later():
    arena = Arena().join(picking(hero("Sorcerer", 3), metamagic=("Heightened Spell",), spells=("Web",)), "A1")
    arena.foe("Orc", "F5").foe("Elf", "G5").run(turns.next_turn, arena["Hero"])
    arena.act("Hero", "Web", kind="cast", at="F5", metamagic="heightened")
    modes = {}
    for name in ("Orc", "Elf"):
        arena.run(turns.next_turn, arena[name])
        modes |= saves(arena.scene)
    assert modes == {"Orc": "disadvantage", "Elf": None}


def test_heightened_spell_holds_when_a_spell_is_aimed_again():
    caster = picking(hero("Sorcerer", 9), metamagic=("Heightened Spell",), spells=("Cloudkill",))
    (bout := Bout(caster, dummies=2)).do("cast", "Cloudkill", *bout.foes, metamagic="heightened")
    bout.turn()
    bout.do("cast", "Cloudkill", "Dummy 2", "Dummy 1")
    assert saves(bout.scene) == {"Dummy 1": "disadvantage", "Dummy 2": None}


# Spells


def test_true_strike_goes_by_the_casting_attribute_even_if_it_is_lower():
    bout = Bout(hero("Wizard", gear="Mace", cantrips="True Strike, Light, Mage Hand"))
    assert bout.dealt("cast", "True Strike", faces=(15, 1)) == 1 + 2  # Int +2, and not Str +3.


def test_shillelagh_goes_by_the_class_that_has_it():
    sheet = mixed(Druid=1, Sorcerer=1).profile.sheet
    key = next(each.key for each in sheet.choices if (each.gain.origin.class_name, each.name) == ("Druid", "cantrips"))
    bout = Bout(hero_of(sheet.with_build(picks=sheet.build.picks | {key: ("Shillelagh",)}), "hero", PLAYER))
    bout.do("cast", "Shillelagh")
    assert bout.dealt("attack", "Club", faces=(15, 1), overruled=True) == 1 + 3  # Str +3, and not Cha +5.


@pytest.mark.parametrize(("name", "spell", "dealt"), [("Bard", "True Strike", 4 + 5), ("Druid", "Shillelagh", 4 + 3)])
def test_a_spells_weapon_deals_its_other_type_to_one_who_resists(name, spell, dealt):
    (bout := Bout(picking(hero(name, gear="Club"), cantrips=(spell,)))).give("Dummy", "Tough", "resist bludgeoning")
    if spell == "Shillelagh":
        bout.do("cast", spell)
    assert bout.dealt(*(("attack", "Club") if spell == "Shillelagh" else ("cast", spell)), faces=(15, 4)) == dealt


def test_resistance_to_all_damage_needs_no_type():
    (duel := Duel("ogre, bandit")).cast("Warding Bond", "Ogre")
    duel.give("Bandit", "Petrified")
    for name in ("Ogre", "Bandit"):
        duel.hp(name, "-10")
    assert [duel.lost(name) for name in ("Ogre", "Hero", "Bandit")] == [5, 5, 5]


def test_a_phantasm_hurts_on_the_turn_of_its_casting():
    (duel := Duel()).cast("Phantasmal Force", "Ogre", choice="dangerous")
    duel.next()
    assert duel.lost("Ogre") == 4
    duel.next(times=2)
    assert duel.lost("Ogre") == 8


@pytest.mark.parametrize(("square", "is_reached"), [("AN1", True), ("BA1", False)])
def test_a_fire_storm_runs_on_beyond_its_range(square, is_reached):
    arena = Arena(size=(54, 5)).join(hero("Cleric", 13, spells="fire storm"), "A1").foe("Orc", square)
    arena.act("Hero", "Fire Storm", "Orc", kind="cast")
    assert bool(arena.wounds) == is_reached


def among_its_targets(spell, name):
    bout = Bout(hero(name, 5, gear="Club", spells=spell), hero("Fighter", id="friend", gear="Club"))
    bout.do("cast", spell, "Hero", "Friend", tier=3)
    bout.turn()
    return bout


def test_a_casters_attack_shows_only_the_caster():
    (bout := among_its_targets("Invisibility", "Bard")).do("attack", "Club", "Dummy")
    assert ["Invisible" in bout[name].profile.conditions for name in ("Hero", "Friend")] == [False, True]
    assert bout["Hero"].effect("Invisibility").sustained
    bout.do("attack", "Club", "Dummy", by="Friend")
    assert bout.under("Hero") == bout.under("Friend") == []


def test_dispelling_a_blessed_caster_leaves_the_others_blessed():
    bout = among_its_targets("Bless", "Cleric")
    hits.apply(bout.scene, bout["Hero"], HitOutcome(dispels=3))
    assert [bool(bout[name].effect("Bless").modifiers) for name in ("Hero", "Friend")] == [False, True]
    hits.apply(bout.scene, bout["Hero"], HitOutcome(ends=("concentration",)))
    assert bout.under("Friend") == []


def test_two_lasting_major_images_are_two():
    bout = Bout(hero("Bard", 7, spells="Major Image"))
    for slot in (4, 4):
        bout.do("cast", "Major Image", tier=slot, overruled=True)
    assert len(bout.under("Hero")) == 2


def test_message_is_not_said_to_be_for_no_creature():
    with pytest.raises(RuleError, match="Message needs no target here"):
        Duel().cast("Message", "Ogre")


def test_a_later_dash_of_expeditious_retreat_is_told():
    (duel := Duel()).cast("Expeditious Retreat")
    action, known = Action(kind="cast", name="Expeditious Retreat", overruled=True), duel._given("Expeditious Retreat")
    duel.play(lambda scene: casting.aim_again(scene, duel["Hero"], known[0], action, []), FAILS)
    assert [each.words for each in duel.scene.events if isinstance(each, Happened)] == ["takes the Dash action"]


# What a spell does not do


@pytest.mark.parametrize(("had", "state"), [(50, "up"), (20, "dying")])
def test_a_restored_maximum_heals_nothing(had, state):
    (bout := Bout(hero("Cleric", 9, spells="Greater Restoration"), hero("Fighter", 9, id="ally"))).hp("Ally", f"={had}")
    most = bout["Ally"].max_hp
    hits.apply(bout.scene, bout["Ally"], HitOutcome((Damage(28),), withers=True))
    bout.do("cast", "Greater Restoration", "Ally", choice="maximum hit points")
    assert (bout["Ally"].hp, bout["Ally"].max_hp, bout["Ally"].state) == (max(0, had - 28), most, state)


def test_a_foe_that_harm_has_withered_does_not_look_unhurt():
    (duel := Duel()).cast("Harm", "Ogre")
    assert duel["Ogre"].hp == duel["Ogre"].max_hp == 68 - 28 and duel["Ogre"].look == "hurt"


@pytest.mark.parametrize("kind", ["pause", "respite"])
def test_no_rest_wakes_the_imprisoned(kind):
    (duel := Duel()).cast("Imprisonment", "Hero", choice="slumber")
    duel.rest(kind)
    assert duel.has("Hero", "Unconscious")


@pytest.mark.parametrize(("save", "under", "arrows"), [(1, ["Hidden"], 1), (20, ["Studied Attacks"], 0)])
def test_an_attack_that_a_sanctuary_turns_away_is_no_attack_and_no_miss(save, under, arrows):
    bout = Bout(hero("Fighter", 13, gear="Shortbow, Arrows"))
    had = bout.under("Hero")
    bout.give("Dummy", "Sanctuary", "+15 ward")
    bout.give("Hero", "Hidden")
    bout.do("attack", "Shortbow", "Dummy", options="single", faces=(save, *[1, 1] * (not arrows)))
    assert (bout.under("Hero"), supplies.shots_left(bout["Hero"], "Arrows")) == (had + under, arrows)


def test_a_monster_that_a_sanctuary_turns_away_stays_hidden():
    (duel := Duel()).cast("Sanctuary", "Hero")
    duel.give("Ogre", "Hidden")
    duel.strike("Greatclub")
    assert duel.under("Ogre") == ["Hidden"]


@pytest.mark.parametrize("spell", ["Invisibility", "Mislead", "Sanctuary"])
@pytest.mark.parametrize(("damage", "ends"), [(1, True), (0, False)])
def test_dealing_damage_in_any_way_ends_what_an_attack_would(spell, damage, ends):
    (duel := Duel()).cast(spell, "Hero")
    hits.apply(duel.scene, duel["Ogre"], HitOutcome((Damage(damage),)), "hero")
    assert bool(duel.has("Hero", "Invisible") or duel["Hero"].profile.stats.on("ward")) != ends


@pytest.mark.parametrize(("kind", "name"), [("attack", "Unarmed Strike"), ("cast", "Fire Bolt")])
def test_the_charmed_cannot_aim_at_their_charmer(kind, name):
    duel = Duel("pirate captain, ogre", cantrips="Fire Bolt")
    duel.strike("Captain's Charm", by="Pirate Captain")
    duel.scene.rng = Steady(HITS)
    action = Action(kind=kind, name=name)
    assert "charmed by Pirate Captain" in play.act(duel.scene, duel["Hero"], action, [duel["Pirate Captain"]]).text
    assert play.act(duel.scene, duel["Hero"], action, [duel["Ogre"]]) is None and duel.lost("Ogre")


def test_shapechange_keeps_only_spellcasting():
    bout = Bout(hero("Wizard", 20))
    form = Effect(name="Shapechange", becomes="Adult Red Dragon", form_skills="own")
    effects.begin(bout.scene, bout["Hero"], form)
    for spell, slot, most in (("Magic Missile", "slot 1", 4), ("Haste", "slot 3", 3)):
        bout.turn()
        if spell == "Haste":
            with pytest.raises(RuleError, match="knows no metamagic"):
                bout.do("cast", "Fireball", "Dummy", metamagic="overchannel")
        bout.do("cast", spell, "Hero" if spell == "Haste" else "Dummy")
        assert bout.left(slot) == most - 1


@pytest.mark.parametrize(("choice", "slot", "needed"), [("mummies", 8, 9), ("ghast", 7, 8), ("Wights", 6, 8)])
def test_create_undead_refuses_what_its_slot_cannot_raise(choice, slot, needed):
    bout = Bout(hero("Wizard", 17, spellbook="Create Undead", spells="Create Undead"))
    with pytest.raises(RuleError, match=f"needs a slot of level {needed}"):
        bout.do("cast", "Create Undead", choice=choice, tier=slot, overruled=True)
    assert bout.do("cast", "Create Undead", choice=choice, tier=needed, overruled=True).returned is None


def test_a_steed_goes_by_its_first_word():
    (bout := Bout(hero("Paladin", 5))).do("cast", "Find Steed", choice="celestial")
    assert "Celestial Steed" in [each.name for each in bout.scene.creatures.values()]


def test_a_slot_that_is_recalled_is_counted_as_left():
    bout = Bout(hero("Wizard", 19))
    bout.give("Hero", "Boon", "can recall slots")
    bout.do("cast", "Mage Armor", faces=[1])
    assert bout.left("slot 1") == 4 and "4 of 4 left" in bout.notes and "3 of 4" not in bout.notes


def test_a_cunning_strike_that_the_dice_cannot_pay_for_is_named():
    bout = Bout(hero("Rogue", 14, gear="Dagger"))
    bout.scene.rng = Steady(HITS)
    action = Action(kind="attack", name="Dagger", options="sneak, cunning strike (knock out), cunning strike (obscure)")
    play.act(bout.scene, bout["Hero"], action, [bout["Dummy"]])
    assert "takes 3 of the Sneak Attack dice, with 1 left" in bout.notes


def test_a_troll_that_fails_to_rise_passes_its_turn_on():
    (duel := Duel("troll, ogre")).hp("Troll", "-200 fire")
    duel.next()
    assert duel["Troll"].state == "dead" and duel.scene.fight.turn == duel["Ogre"].id


def test_a_pit_fiend_has_one_second_spell():
    (duel := Duel("pit fiend")).next()
    assert not duel.strike("Hold Monster", d20=19) and duel.strike("Second Fireball").about == "overrule"


def test_with_no_map_an_area_asks_a_creature_for_one_save_a_turn():
    (duel := Duel("ogre, troll")).next()
    duel.cast("Insect Plague", "Ogre")
    known, again = duel._given("Insect Plague")[0], Action(kind="cast", name="Insect Plague")
    refusal = casting.aim_again(duel.scene, duel["Hero"], known, again, [duel["Ogre"]])
    assert "has reached Ogre this turn" in refusal.text and duel.lost("Ogre") == 8
    duel.aim_again(again, "Troll")
    duel.next()
    duel.aim_again(again, "Ogre")
    assert duel.lost("Ogre") == 16


@pytest.mark.parametrize(
    ("monster", "attack", "effect"), [("stirge", "Proboscis", "Proboscis"), ("magmin", "Touch", "Burning")]
)
def test_pulling_off_a_stirge_or_putting_out_a_fire_takes_the_action(monster, attack, effect):
    (duel := Duel(monster)).strike(attack, d20=HITS)
    duel.next(times=2)
    assert duel.left("action") == 1 and play.act(duel.scene, duel["Hero"], Action(kind="end", name=effect)) is None
    assert duel.left("action") == 0 and not duel["Hero"].effect(effect)
    assert duel.has("Hero", "Prone") == (effect == "Burning")


@pytest.mark.parametrize(("name", "condition"), [("grapple", "Grappled"), ("TRIP", "Prone")])
def test_any_monster_can_grapple_or_trip_against_the_better_save(name, condition):
    """An ogre has Str +4 and a proficiency bonus of 2. A goblin has Str -1 and Dex +2."""
    duel = Duel("ogre, goblin warrior")
    duel.strike(name, "Goblin Warrior", d20=12, by="Ogre")
    assert not duel.has("Goblin Warrior", condition)
    duel.strike(name, "Goblin Warrior", d20=11, by="Ogre")
    assert duel.has("Goblin Warrior", condition)
    assert {each.escape for each in duel["Goblin Warrior"].effects} == {14 if condition == "Grappled" else None}
    duel.strike(name, "Ogre", d20=1, by="Goblin Warrior")
    assert not duel.has("Ogre", condition)


def test_with_no_map_a_moonbeam_takes_an_action_only_on_its_casters_turn():
    (duel := Duel("ogre, troll")).cast("Moonbeam", "Ogre")
    known, again = duel._given("Moonbeam")[0], Action(kind="cast", name="Moonbeam")
    assert "this turn's action" in casting.aim_again(duel.scene, duel["Hero"], known, again, [duel["Troll"]]).text
    duel.next()
    duel.aim_again(again, "Troll")
    assert duel.lost("Troll")


def test_with_no_map_a_teleport_breaks_a_grapple():
    (duel := Duel()).strike("grapple")
    assert duel.has("Hero", "Grappled")
    duel.cast("Misty Step")
    assert not duel.has("Hero", "Grappled")


def test_one_escapes_from_the_holder_that_is_named():
    duel = Duel("ogre, troll")
    for holder in ("Ogre", "Troll"):
        duel.strike("grapple", by=holder)
    duel.play(lambda scene: play.act(scene, duel["Hero"], Action(kind="use", name="escape"), [duel["Ogre"]]), 20)
    assert [each.source for each in duel["Hero"].effects] == [duel["Troll"].id]


def test_a_gm_picks_the_save_against_a_grapple():
    duel, action = Duel("ogre, goblin warrior"), Action(kind="strike", name="grapple", against="con")
    duel.play(lambda scene: play.act(scene, duel["Ogre"], action, [duel["Goblin Warrior"]]), FAILS)
    assert [each.defence for each in duel.saves] == ["con save"]


@pytest.mark.parametrize("typed", [{"name": "grapple"}, {"options": "Grapple"}])
def test_a_form_with_no_hands_grapples(typed):
    duel = Duel()
    effects.begin(duel.scene, duel["Hero"], Effect(name="Form", becomes="Brown Bear"))
    duel.play(lambda scene: play.act(scene, duel["Hero"], Action(kind="attack", **typed), [duel["Ogre"]]), FAILS)
    assert duel.has("Ogre", "Grappled") and not duel.lost("Ogre")


def test_those_yet_to_act_are_all_counted():
    (duel := Duel("8 ogres")).next()
    with pytest.raises(RuleError, match="Ogre 6 and 2 more"):
        turns.next_turn(duel.scene, duel["Hero"])
