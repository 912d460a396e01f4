"""Features in play. The hero has Str +3, Dex +4, Con +1, Int +2, Wis +2 and Cha +5. The figures are the SRD's."""

import pytest

from rules.engine import budget
from rules.engine.events import Defended, Happened
from rules.errors import RuleError
from tests.support.fifth_play import Bout, hero

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")
"""It has 44 hit points."""


def test_rage_adds_damage_halves_blows_and_ends_with_incapacity():
    bout = Bout(hero("Barbarian", gear="Mace"))
    assert bout.dealt("attack", "Mace", options="rage", faces=(10, 4)) == 4 + 3 + 2
    before = bout["Hero"]
    assert bout.hp("Hero", "-7 slashing").lost(before) == 3
    bout.give("Hero", "stunned")
    assert (bout.under("Hero"), bout.left("Rage")) == (["Stunned"], 1)


def test_no_rage_in_heavy_armor():
    bout = Bout(hero("Barbarian", gear="Mace, Chain Mail"))
    assert "heavy armor" in bout.refusal("use", "Rage")
    assert "heavy armor" in bout.refusal("attack", "Mace", "Dummy", options="rage")
    assert (bout.left("Rage"), bout.left("action")) == (2, 1)


def test_frenzy_is_for_the_first_reckless_hit_of_a_rage():
    bout = Bout(hero("Barbarian", 5, gear="Mace"))
    faces = (10, 2, 1, 5, 6, 10, 2, 1)
    assert bout.dealt("attack", "Mace", options="rage, reckless", faces=faces) == 2 * (1 + 3 + 2) + 11
    assert bout.do("strike", "", "Hero", by="Dummy").attacks[0].check.d20.mode == "advantage"


def test_brutal_strike_gives_up_one_attacks_advantage():
    bout = Bout(hero("Barbarian", 9, gear="Mace"))
    assert bout.dealt("attack", "Mace", options="hamstring", faces=(10, 1, 9, 10, 2, 1)) == 4 + 9 + 4
    assert bout["Dummy"].profile.speed == 15


def test_mindless_rage_ends_fright():
    bout = Bout(hero("Barbarian", 6))
    bout.give("Hero", "frightened")
    bout.do("use", "Rage")
    assert bout.under("Hero") == ["Rage"]


def test_relentless_rage_gets_harder_by_5():
    """Its Con save is +5."""
    bout = Bout(hero("Barbarian", 11))
    bout.do("use", "Rage")
    for damage, face, left in ((bout["Hero"].hp, 5, 22), (22, 10, 22), (22, 14, 0)):
        bout.hp("Hero", f"-{damage}", faces=(face,))
        assert bout["Hero"].hp == left


@pytest.mark.parametrize(("blows", "state", "uses"), [([21], "up", 0), ([11, 1], "dying", 0), ([22], "dead", 1)])
def test_relentless_endurance(blows, state, uses):
    bout = Bout(hero("Fighter", race="Orc"))
    for each in blows:
        bout.hp("Hero", f"-{each}")
    assert (bout["Hero"].state, bout["Hero"].hp, bout.left("Relentless Endurance")) == (state, state == "up", uses)


def test_font_of_inspiration_spends_the_lowest_slot():
    bout = Bout(hero("Bard", 5))
    with pytest.raises(RuleError, match="has spent no Bardic Inspiration"):
        bout.do("use", "Font of Inspiration")
    bout.spend("Bardic Inspiration", 2)
    bout.spend("slot 1", 4)
    bout.do("use", "Font of Inspiration")
    assert (bout.left("Bardic Inspiration"), bout.left("slot 2")) == (4, 2)


def test_divine_spark_harms_or_heals():
    bout = Bout(hero("Cleric", 7), FRIEND)
    assert bout.dealt("use", "Divine Spark", choice="radiant", faces=(4, 5, 13)) == (9 + 2) // 2
    bout.hp("Friend", "-20")
    bout.turn()
    assert bout.dealt("use", "Divine Spark", "Friend", choice="heal", faces=(4, 5)) == -11
    assert bout.left("Channel Divinity") == 1


def test_sear_undead_does_not_end_the_turning():
    bout = Bout(hero("Cleric", 5), monsters="ogre zombie, ogre")
    bout.do("use", "Turn Undead", "Ogre Zombie", "Ogre", faces=(3, 4, 2))
    assert (bout["Ogre Zombie"].hp, bout.under("Ogre Zombie"), bout.under("Ogre")) == (85 - 7, ["Turned"], [])


def test_divine_strike_needs_a_weapon():
    bout = Bout(hero("Cleric", 7, gear="Mace", blessed_strikes="Divine Strike"))
    assert bout.dealt("attack", "Unarmed Strike", faces=(10,)) == 4
    bout.turn()
    assert bout.dealt("attack", "Mace", faces=(10, 1, 8)) == 4 + 8


def test_disciple_of_life_and_blessed_healer():
    bout = Bout(hero("Cleric", 6), FRIEND)
    bout.hp("Friend", "-30")
    bout.hp("Hero", "=1")
    assert bout.dealt("cast", "Cure Wounds", "Friend", tier=2, faces=(1, 1, 1, 1)) == -(4 + 2 + 4)
    assert bout["Hero"].hp == 1 + 4


@pytest.mark.parametrize(("friend", "after"), [(0, (8, 8)), (20, (12, 22))])
def test_preserve_life_shares_15_and_stops_at_half(friend, after):
    """The cleric has 24 hit points."""
    bout = Bout(hero("Cleric", 3), FRIEND)
    bout.hp("Hero", "=1")
    bout.hp("Friend", f"={friend}")
    bout.do("use", "Preserve Life", "Hero", "Friend")
    assert (bout["Hero"].hp, bout["Friend"].hp) == after


def test_divine_intervention_casts_with_no_slot():
    bout = Bout(hero("Cleric", 10))
    spells = bout.do("use", "Divine Intervention").returned.answers
    assert "Flame Strike" in spells and not {"Heal", "Fireball"} & set(spells)
    assert bout.dealt("use", "Divine Intervention", choice="flame strike", faces=(*[2] * 10, 1)) == 20
    assert (bout.left("Divine Intervention"), bout.left("slot 5"), bout.left("action")) == (0, 2, 0)


def test_lands_aid_hurts_foes_and_heals_one_ally():
    bout = Bout(hero("Druid", 3), FRIEND)
    bout.hp("Friend", "-20")
    bout.do("use", "Land's Aid", "Dummy", "Friend", "Hero", faces=(3, 4, 1, 5, 6))
    assert (bout["Dummy"].hp, bout["Friend"].hp, bout["Hero"].health.damage) == (193, 24 + 11, 0)


@pytest.mark.parametrize(("name", "feature"), [("Wizard", "Arcane Recovery"), ("Druid", "Natural Recovery")])
def test_recovering_slots_of_half_the_level(name, feature):
    bout = Bout(hero(name, 6))
    for pool in ("slot 1", "slot 2", "slot 3"):
        bout.spend(pool)
    assert "not for a fight" in bout.refusal("use", feature)
    bout.end()
    assert bout.do("use", feature).returned.answers == ("level 3", "level 2 + level 1")
    with pytest.raises(RuleError, match="3 levels in all"):
        bout.do("use", feature, choice="3, 1")
    bout.do("use", feature, choice="1 2")
    assert [bout.left(each) for each in ("slot 1", "slot 2", "slot 3", feature)] == [4, 3, 2, 0]


def test_font_of_magic_both_ways():
    bout = Bout(hero("Sorcerer", 5))
    bout.spend("slot 3")
    assert bout.do("use", "Font of Magic").returned.answers == ("make slot 1", "make slot 2", "make slot 3")
    bout.do("use", "Font of Magic", choice="make slot 3")
    assert [bout.left(each) for each in ("slot 3", "Sorcery Points", "bonus")] == [2, 0, 0]
    bout.do("use", "Font of Magic", choice="spend slot 2")
    assert [bout.left(each) for each in ("slot 2", "Sorcery Points")] == [2, 2]


@pytest.mark.parametrize(("level", "left"), [(2, 1), (11, 2), (20, 4)])
def test_magical_cunning(level, left):
    bout = Bout(hero("Warlock", level))
    bout.spend("pact slot", 4)
    bout.end()
    bout.do("use", "Magical Cunning")
    assert bout.left("pact slot") == left


def test_a_monks_focus():
    bout = Bout(hero("Monk", 3))
    bout.do("use", "Patient Defense")
    assert bout.under("Hero") == ["Dodge", "Disengage"]
    bout.turn()
    bout.do("use", "Step of the Wind")
    assert (budget.feet_left(bout.scene, bout["Hero"]), bout.left("Focus Points")) == (80, 1)
    assert "as you roll initiative" in bout.refusal("use", "Uncanny Metabolism")


def test_uncanny_metabolism():
    bout = Bout(hero("Monk", 3))
    bout.spend("Focus Points", 3)
    bout.hp("Hero", "=1")
    bout.do("use", "Uncanny Metabolism", faces=(5,))
    assert (bout["Hero"].hp, bout.left("Focus Points")) == (1 + 5 + 3, 3)


def test_open_hand_follows_each_hit_of_a_flurry_and_no_other():
    bout = Bout(hero("Monk", 3))
    assert not bout.do("attack", "Unarmed Strike", "Dummy", options="topple", faces=(10, 1)).of(Defended)
    flurry = bout.do("use", "Flurry of Blows", "Dummy", options="topple, addle", faces=(10, 1, 12, 10, 1, 11))
    assert ([each.held for each in flurry.of(Defended)], bout.under("Dummy")) == ([True, False], ["Prone"])


def test_stunning_strike_is_once_a_turn():
    bout = Bout(hero("Monk", 5))
    bout.do("attack", "Unarmed Strike", "Dummy", options="stunning", faces=(10, 1, 12, 10, 10, 1))
    bout.do("use", "Martial Arts", "Dummy", options="stunning", faces=(10, 10, 1))
    assert (bout.under("Dummy"), bout.left("Focus Points")) == (["Stunned"], 4)


def test_an_aura_reaches_an_ally_beside_the_same_foe_while_its_paladin_can_act():
    """The friend's Wis save is +2."""
    bout = Bout(hero("Paladin", 10, gear="Mace"), FRIEND)

    def save(name="wis save"):
        return bout.do("check", name, by="Friend", faces=(10,)).of(Defended)[0].check.total

    assert (save(), save("wis save in the aura")) == (12, 17)
    for name in ("Hero", "Friend"):
        bout.do("attack", "Mace", "Dummy", by=name)
    bout.give("Friend", "frightened")
    assert (save(), bout.under("Friend")) == (17, [])
    bout.give("Hero", "incapacitated")
    assert save() == 12 and bout["Hero"].profile.defence("wis save").total == 2 + 4


def test_sacred_weapon_is_paid_for_once():
    bout = Bout(hero("Paladin", 3, gear="Mace"))
    for _ in range(3):
        [attack] = bout.do("attack", "Mace", "Dummy", options="sacred weapon").attacks
        assert (attack.check.bonus.total, bout.left("Channel Divinity")) == (2 + 3 + 5, 1)
        bout.turn()


def test_colossus_slayer_needs_a_hurt_target_and_is_once_a_turn():
    bout = Bout(hero("Ranger", 5, gear="Mace", subclass="Hunter", prey="Colossus Slayer"))
    assert bout.dealt("attack", "Mace", faces=(10, 1, 10, 1, 8)) == 4 + 4 + 8
    bout.turn()
    assert bout.dealt("attack", "Mace", faces=(10, 1, 7, 10, 1)) == 4 + 7 + 4


def test_horde_breaker():
    bout = Bout(hero("Ranger", 3, gear="Mace", subclass="Hunter", prey="Horde Breaker"), dummies=2)
    bout.do("attack", "Mace", *bout.foes, faces=(1, 10, 5))
    assert [bout[each].hp for each in bout.foes] == [200, 200 - 8]


@pytest.mark.parametrize(
    ("level", "faces", "dealt", "under"),
    [(5, (1, 1, 14), 5 + 2, ["Prone"]), (11, (1, 1, 1, 1, 15, 15), 5 + 4, ["Prone", "Poisoned"])],
)
def test_cunning_strike_costs_a_die_for_each_effect(level, faces, dealt, under):
    bout = Bout(hero("Rogue", level, gear="Dagger"))
    options = "sneak, cunning trip, cunning poison"
    assert bout.dealt("attack", "Dagger", options=options, faces=(10, 1, *faces)) == dealt
    assert bout.under("Dummy") == under


def test_steady_aim():
    bout = Bout(hero("Rogue", 3, gear="Dagger"))
    assert bout.dealt("attack", "Dagger", options="steady aim", faces=(1, 10, 1, 2, 2)) == 5 + 4
    assert bout["Hero"].profile.speed == 0
    bout.turn()
    budget.move(bout.scene, bout["Hero"], 5)
    assert "have not moved" in bout.refusal("use", "Steady Aim")


@pytest.mark.parametrize(("level", "faces", "dealt"), [(2, (1,), 0), (3, (1, 9), 4)])
def test_potent_cantrip(level, faces, dealt):
    bout = Bout(hero("Wizard", level, cantrips="Fire Bolt, Light, Mage Hand"))
    assert bout.dealt("cast", "Fire Bolt", faces=faces) == dealt


@pytest.mark.parametrize(("level", "is_spared"), [(5, False), (6, True)])
def test_sculpt_spells(level, is_spared):
    bout = Bout(hero("Wizard", level), FRIEND)
    bout.do("cast", "Fireball", "Dummy", "Friend")
    assert bout["Dummy"].health.damage and (bout["Friend"].hp == 44) == is_spared


def sorcerer(*metamagic, **more):
    return Bout(hero("Sorcerer", 5, metamagic=", ".join(f"{each} Spell" for each in metamagic)), FRIEND, **more)


def test_empowered_rerolls_as_many_low_dice_as_cha_and_careful_spares():
    bout = sorcerer("Empowered", "Careful")
    faces = (1, 1, 1, 1, 2, 3, 6, 6, *[4] * 5, 1)
    bout.do("cast", "Fireball", "Dummy", "Friend", metamagic="empowered, careful", faces=faces)
    assert (bout["Dummy"].hp, bout["Friend"].hp, bout.left("Sorcery Points")) == (200 - 35, 44, 3)


def test_transmuted_asks_for_a_type():
    bout = sorcerer("Transmuted", "Quickened", monsters="fire giant")
    question = bout.do("cast", "Fireball", "Fire Giant", metamagic="transmuted").returned
    assert "to cold" in question.answers and bout.left("slot 3") == 2
    assert bout.dealt("cast", "Fireball", metamagic="transmuted", choice="to cold", faces=(*[2] * 8, 1)) == 16


@pytest.mark.parametrize(
    ("spell", "typed", "why"),
    [("Fireball", "twinned", "changes nothing"), ("Hold Person", "twinned, quickened", "takes 1 metamagic")],
)
def test_metamagic_that_is_refused(spell, typed, why):
    with pytest.raises(RuleError, match=why):
        sorcerer("Twinned", "Quickened").do("cast", spell, "Dummy", metamagic=typed)


def test_agonizing_and_repelling_blast_are_for_each_beam():
    bout = Bout(hero("Warlock", 5))
    done = bout.do("cast", "Eldritch Blast", "Dummy", faces=(10, 1, 10, 2))
    assert (bout["Dummy"].hp, [each.words for each in done.of(Happened)]) == (200 - 13, ["is pushed 10 ft"] * 2)


def test_eldritch_smite():
    picks = "Pact of the Blade, Eldritch Smite, Eldritch Mind, Devil's Sight, Armor of Shadows"
    bout = Bout(hero("Warlock", 5, invocations=picks))
    assert bout.dealt("attack", "Longsword", options="eldritch smite", faces=(10, 1, 2, 2, 2, 2)) == 1 + 5 + 8
    assert (bout.under("Dummy"), bout.left("pact slot")) == (["Prone"], 1)


def test_dark_ones_blessing():
    bout = Bout(hero("Warlock", 3), monsters="rat")
    bout.do("cast", "Eldritch Blast", "Rat", faces=(15, 5))
    assert bout["Hero"].health.temporary == 5 + 3


@pytest.mark.parametrize(
    ("race", "gift", "faces", "dealt", "under"),
    [
        ("Fire Goliath", "Fire's Burn", (10,), 14, []),
        ("Frost Goliath", "Frost's Chill", (6,), 10, ["Frost's Chill"]),
        ("Hill Goliath", "Hill's Tumble", (), 4, ["Prone"]),
    ],
)
def test_a_goliaths_gift_on_a_hit(race, gift, faces, dealt, under):
    bout = Bout(hero("Barbarian", race=race, gear="Mace"))
    assert bout.dealt("attack", "Mace", options=gift, faces=(10, 1, *faces)) == dealt
    assert (bout.under("Dummy"), bout.left(gift)) == (under, 1)


@pytest.mark.parametrize("breath_first", [True, False])
def test_a_breath_takes_the_place_of_one_attack(breath_first):
    bout = Bout(hero("Barbarian", 5, "Red Dragonborn", "Mace"))
    if not breath_first:
        bout.do("attack", "Mace", "Dummy", options="single")
    assert bout.dealt("use", "Breath Weapon", choice="cone", faces=(4, 5, 11)) == 9
    assert len(bout.do("attack", "Mace", "Dummy").attacks) == breath_first
    assert "has used this turn's action" in bout.refusal("use", "Breath Weapon", "Dummy", choice="line")


@pytest.mark.parametrize(("kind", "under"), [("pause", []), ("respite", ["Heroic Inspiration"])])
def test_resourceful(kind, under):
    bout = Bout(hero("Fighter", race="Human"))
    bout.rest(kind)
    assert bout.under("Hero") == under


def test_true_strike_is_one_attack_with_the_casting_modifier():
    bout = Bout(hero("Sorcerer", 5, gear="Mace", cantrips="True Strike, Light, Mage Hand, Message, Mending"))
    assert bout.dealt("cast", "True Strike", faces=(2, 3, 6)) == 3 + 5 + 6
    assert (bout.left("action"), bout.under("Hero")) == (0, [])


def test_shillelagh():
    picks = "Pact of the Tome"
    bout = Bout(hero("Warlock", gear="Club", invocations=picks, **{"cantrips_(Pact_of_the_Tome)": "Shillelagh"}))
    bout.do("cast", "Shillelagh")
    assert bout.dealt("attack", "Club", faces=(3, 8)) == 8 + 5


def test_a_grappler_punches_and_grabs():
    bout = Bout(hero("Barbarian", 4, feat="Grappler"))
    assert bout.dealt("attack", "Unarmed Strike", options="grappler", faces=(10, 12)) == 4
    bout.turn()
    assert bout.do("attack", "Unarmed Strike", "Dummy").attacks[0].check.d20.mode == "advantage"


def test_studied_attacks():
    bout = Bout(hero("Fighter", 13, gear="Club"))
    attacks = bout.do("attack", "Club", "Dummy", options="no mastery", faces=(1, 10, 10, 1, 10, 1)).attacks
    assert [each.check.d20.mode for each in attacks] == [None, "advantage", None]


def test_wild_shape_ends_with_incapacity():
    bout = Bout(hero("Druid", 2))
    bout.do("use", "Wild Shape", choice="wolf")
    bout.give("Hero", "stunned")
    assert bout.under("Hero") == ["Stunned"]


@pytest.mark.parametrize(("choice", "healed", "left"), [("12 hit points", 12, 13), ("5", 5, 20), ("poison", 0, 20)])
def test_lay_on_hands(choice, healed, left):
    bout = Bout(hero("Paladin", 5), FRIEND)
    bout.hp("Friend", "-12")
    bout.give("Friend", "poisoned")
    assert -bout.dealt("use", "Lay On Hands", "Friend", choice=choice) == healed
    assert (bout.left("Lay On Hands"), bout.under("Friend")) == (left, ["Poisoned"] * bool(healed))


def test_multiattack_defense():
    bout = Bout(hero("Ranger", 7, subclass="Hunter", tactics="Multiattack Defense"), monsters="owlbear")
    attacks = bout.do("strike", "", "Hero", by="Owlbear", faces=(15, 1, 1)).attacks
    assert [each.check.d20.mode for each in attacks] == [None, "disadvantage"]


def test_what_goes_off_with_a_turn_or_a_rest():
    monk, ranger = Bout(hero("Monk", 10)), Bout(hero("Ranger", 10))
    for condition in ("charmed", "poisoned"):
        monk.give("Hero", condition)
    monk.turn()
    ranger.give("Hero", "exhaustion")
    ranger.rest("pause")
    assert (monk.under("Hero"), ranger.under("Hero")) == (["Poisoned"], [])


def test_fiendish_vigor_is_false_life_at_its_best():
    bout = Bout(hero("Warlock", 2))
    bout.do("cast", "False Life")
    assert (bout["Hero"].health.temporary, bout.left("pact slot")) == (12, 2)


def test_sorcery_incarnate_allows_two_metamagics():
    bout = Bout(hero("Sorcerer", 7, metamagic="Heightened Spell, Subtle Spell"))
    bout.do("use", "Innate Sorcery")
    [save] = bout.do("cast", "Fireball", "Dummy", metamagic="heightened, subtle").of(Defended)
    assert (save.check.d20.mode, save.check.dc, bout.left("Sorcery Points")) == ("disadvantage", 8 + 3 + 5 + 1, 4)
