"""A monster's numbers and traits. The figures are the SRD's."""

import pytest

from rules.character.model import Health
from rules.content.monsters import MonsterAbility
from rules.engine import hits
from rules.engine.actions import EDGES, Action
from rules.engine.events import Defended
from rules.engine.outcomes import Damage, HitOutcome
from rules.errors import RuleError
from tests.support.arena import Arena
from tests.support.fifth_play import BOOK, Bout, hero
from tests.support.playing import monster


def profile(name):
    return monster(name, book=BOOK).profile


def made_up(**keys):
    return Arena(size=None).foe("Thing", **keys)["Thing"].profile


def test_its_numbers_come_from_its_scores_and_its_own_bonuses():
    ogre, plain = profile("Ogre"), made_up(bonuses={"wis save": 3})
    assert (ogre.figures(), ogre.defence("str save").total, ogre.initiative.total) == ({"AC": "11"}, 4, -1)
    assert (plain.defence("wis save").total, plain.defence("con save").total, plain.modifiers["con"]) == (3, 0, 0)
    assert (ogre.rolls("ac"), ogre.rolls("dex save")) == (False, True)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [("Owlbear", "", "Multiattack"), ("Wolf", " Attack ", "Bite"), ("Owlbear", "rend", "Rend")],
)
def test_its_usual_attack(name, typed, meant):
    assert profile(name).ability(typed)[0] == meant and "m:" not in profile(name).offers()


@pytest.mark.parametrize(
    ("keys", "damage"),
    [({"damage": 6}, "6"), ({"damage_dice": "2d6", "abilities": {"Bite": {"against": "ac"}}}, "2d6")],
)
def test_figures_that_a_gm_gives_are_a_plain_attack(keys, damage):
    thing = made_up(attack=16, **keys)
    name, attack = thing.ability("")
    assert (name, attack.bonus, attack.damage[0].dice) == ("", 5, damage)
    assert (thing.offers()["m:"].gloss, thing.offers()["m:"].several) == (f"+5 to hit, {damage} damage", False)


@pytest.mark.parametrize(
    ("kind", "name", "toggles"),
    [("strike", "Multiattack", EDGES), ("strike", "Bite", EDGES), ("strike", "Fire Breath", {}), ("use", "Dash", {})],
)
def test_only_an_attack_roll_can_have_advantage(kind, name, toggles):
    assert profile("Hell Hound").toggles(Action(kind=kind, name=name)) == toggles


def test_a_monster_revives_only_the_dead():
    thing, living = made_up(), monster("Ogre", book=BOOK)
    thing.check_spell(MonsterAbility(casts="Cure Wounds"), [living])
    thing.check_spell(MonsterAbility(casts="Revivify"), [living.but(Health(damage=68, dead=True))])
    with pytest.raises(RuleError, match="Ogre is alive"):
        thing.check_spell(MonsterAbility(casts="Revivify"), [living])


@pytest.mark.parametrize(
    ("spell", "is_summed_up", "is_slow", "brings_a_creature"),
    [
        ("Fireball", False, False, False),
        ("Cure Wounds", False, False, False),
        ("Bless", False, False, False),
        ("Lesser Restoration", False, False, False),
        ("Dispel Magic", False, False, False),
        ("Knock", True, False, False),
        ("Find Familiar", True, True, True),
    ],
)
def test_what_its_spell_leaves_to_the_gm_is_said(spell, is_summed_up, is_slow, brings_a_creature):
    said = made_up(abilities={"Spell": {"casts": spell}}).use_of(Action(kind="strike", name="Spell")).for_the_table
    parts = (BOOK.spells[spell].summary, "unless the stat block says", "The GM picks")
    assert [each in said for each in parts] == [is_summed_up, is_slow, brings_a_creature]


@pytest.mark.parametrize(
    ("spell", "cr", "dice"), [("Fire Bolt", 4, "1d10"), ("Fire Bolt", 5, "2d10"), ("Fireball", 9, "8d6")]
)
def test_its_cantrips_grow_with_its_challenge_rating(spell, cr, dice):
    use = made_up(cr=cr, abilities={"Spell": {"casts": spell}}).use_of(Action(kind="strike", name="Spell"))
    assert use.ability.damage[0].dice == dice


@pytest.mark.parametrize(
    ("name", "kind", "critical", "faces", "hp"),
    [
        ("Zombie", "fire", False, [17], 1),
        ("Zombie", "fire", False, [16], 0),
        ("Zombie", "fire", True, [], 0),
        ("Zombie", "radiant", False, [], 0),
        ("Skeleton", "fire", False, [], 0),
    ],
)
def test_undead_fortitude_is_a_con_save_against_5_and_the_damage(name, kind, critical, faces, hp):
    bout = Bout(hero("Fighter"), monsters=name)
    blow = HitOutcome((Damage(1, "cold"), Damage(14, kind)), critical=critical)
    done = bout._do(lambda scene: hits.apply(scene, bout[name], blow), faces)
    assert (bout[name].hp, bout[name].health.dead, len(done.of(Defended))) == (hp, not hp, len(faces))


@pytest.mark.parametrize(
    ("blow", "hp", "is_dead"), [("-200 slashing", 15, False), ("-200 fire", 0, True), ("-20 acid", 94 - 20, False)]
)
def test_a_troll_dies_only_when_it_cannot_regenerate(blow, hp, is_dead):
    bout = Bout(hero("Fighter"), monsters="troll")
    bout.hp("Troll", blow)
    assert not bout["Troll"].health.dead
    bout["Troll"].profile.regenerate(bout.scene, bout["Troll"], 15)
    assert (bout["Troll"].hp, bout["Troll"].health.dead) == (hp, is_dead)
    assert "Regeneration stopped" not in bout.under("Troll")


@pytest.mark.parametrize(("kind", "halved", "healed"), [("fire", False, 12), ("fire", True, 6), ("poison", False, 0)])
def test_an_iron_golem_is_healed_by_the_fire_that_it_is_dealt(kind, halved, healed):
    bout = Bout(hero("Fighter"), monsters="iron golem")
    bout.hp("Iron Golem", "=100")
    hits.apply(bout.scene, bout["Iron Golem"], HitOutcome((Damage(12, kind),), halved=halved))
    assert bout["Iron Golem"].hp == 100 + healed


def test_any_fire_in_a_blow_stops_a_trolls_regeneration():
    bout = Bout(hero("Fighter"), monsters="troll")
    hits.apply(bout.scene, bout["Troll"], HitOutcome((Damage(19, "slashing"), Damage(1, "fire"))))
    assert bout.under("Troll") == ["Regeneration stopped"]
