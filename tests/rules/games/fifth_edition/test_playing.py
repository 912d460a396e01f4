"""Damage, dropping, conditions, casting, rests and monsters' traits. The figures are the SRD's."""

import random

import pytest

from rules.engine import effects, health, play, turns
from rules.engine.events import Defended
from rules.errors import RuleError
from rules.forecast.playing import answer_all
from tests.support.fifth_play import BOOK, Bout, hero
from tests.support.playing import Result, aimed, do

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")


def fighter(**more):
    """It has 12 hit points, and AC 14."""
    return Bout(hero("Fighter", gear="Mace, Dart", masteries="Whip, Pike, Trident"), **more)


@pytest.mark.parametrize(
    ("modifiers", "lost"),
    [("resist fire", 5), ("vulnerable fire", 22), ("resist fire, vulnerable fire", 10), ("immune fire", 0)],
)
def test_resistance_comes_before_vulnerability(modifiers, lost):
    bout = fighter()
    bout.give("Dummy", "Ward", modifiers)
    bout.hp("Dummy", "-11 fire")
    assert 200 - bout["Dummy"].hp == lost


def test_temporary_hit_points_go_first_and_never_add_up():
    bout = fighter()
    for amount in ("5", "3"):
        bout.hp("Hero", f"+{amount}", temporary=True)
    bout.hp("Hero", "-7")
    assert (bout["Hero"].hp, bout["Hero"].health.temporary) == (10, 0)


@pytest.mark.parametrize(
    ("blows", "state", "failures"),
    [([23], "dying", 0), ([24], "dead", 0), ([12, 1], "dying", 1), ([12, 12], "dead", 0)],
)
def test_dropping(blows, state, failures):
    bout = fighter()
    for each in blows:
        bout.hp("Hero", f"-{each}")
    assert (bout["Hero"].state, bout["Hero"].health.failures) == (state, failures)


@pytest.mark.parametrize(
    ("faces", "state"),
    [((10, 9, 10, 10), "stable"), ((9, 9, 9), "dead"), ((1, 9), "dead"), ((1,), "dying"), ((20,), "up")],
)
def test_death_saves(faces, state):
    bout = fighter()
    bout.hp("Hero", "=0")
    bout.end()
    for face in faces:
        Result(bout.scene, lambda scene: health.death_save(scene, bout["Hero"]), (face,))
    assert bout["Hero"].state == state


def test_a_melee_hit_on_the_dying_is_two_failures_and_waking_leaves_one_prone():
    bout = fighter()
    bout.hp("Hero", "=0")
    bout.do("strike", "", "Hero", by="Dummy", faces=(15, 2))
    assert bout["Hero"].health.failures == 2
    bout.hp("Hero", "+3")
    assert (bout["Hero"].hp, bout.under("Hero")) == (3, ["Prone"])


def test_knocking_out_leaves_1_hit_point():
    bout = fighter(monsters="rat")
    bout.do("attack", "Mace", "Rat", options="knockout", faces=(15, 6))
    assert (bout["Rat"].hp, bout.under("Rat")) == (1, ["Unconscious"])


@pytest.mark.parametrize(
    ("name", "attacks", "in_melee", "at_range", "speed", "dex_save"),
    [
        ("Blinded", "disadvantage", "advantage", "advantage", 30, None),
        ("Charmed", None, None, None, 30, None),
        ("Deafened", None, None, None, 30, None),
        ("Exhaustion", None, None, None, 25, None),
        ("Frightened", "disadvantage", None, None, 30, None),
        ("Grappled", "disadvantage", None, None, 0, None),
        ("Incapacitated", "none", None, None, 30, None),
        ("Invisible", "advantage", "disadvantage", "disadvantage", 30, None),
        ("Paralyzed", "none", "advantage", "advantage", 0, "fails"),
        ("Petrified", "none", "advantage", "advantage", 0, "fails"),
        ("Poisoned", "disadvantage", None, None, 30, None),
        ("Prone", "disadvantage", "advantage", "disadvantage", 30, None),
        ("Restrained", "disadvantage", "advantage", "advantage", 0, "disadvantage"),
        ("Stunned", "none", "advantage", "advantage", 30, "fails"),
        ("Unconscious", "none", "advantage", None, 0, "fails"),
    ],
)
def test_the_conditions(name, attacks, in_melee, at_range, speed, dex_save):
    bout = fighter()
    bout.give("Dummy", name)
    on_it = [bout.do("attack", each, "Dummy", overruled=True, faces=(1,)).attacks[0] for each in ("Mace", "Dart")]
    assert [each.check.d20.mode for each in on_it] == [in_melee, at_range]
    [save] = bout.do("check", "dex save", by="Dummy", dc=-10).of(Defended)
    assert (bout["Dummy"].profile.speed, save.check.d20.mode if save.held else "fails") == (speed, dex_save)
    if attacks == "none":
        with pytest.raises(RuleError, match="cannot do that"):
            bout.do("strike", "", "Hero", by="Dummy")
    else:
        assert bout.do("strike", "", "Hero", by="Dummy").attacks[0].check.d20.mode == attacks


def test_exhaustion_by_level():
    bout = fighter()
    for _ in range(5):
        bout.give("Hero", "exhaustion")
    assert (bout.do("attack", "Mace", "Dummy").attacks[0].check.bonus.total, bout["Hero"].profile.speed) == (5 - 10, 5)
    bout.give("Hero", "exhaustion")
    assert bout["Hero"].state == "dead"


def test_an_area_rolls_its_damage_once_and_a_higher_slot_adds_a_die():
    """The DC is 13."""
    bout = Bout(hero("Wizard", 7), dummies=3)
    bout.do("cast", "Fireball", *bout.foes, tier=4, faces=(*[3] * 9, 12, 13, 1))
    assert ([200 - bout[each].hp for each in bout.foes], bout.left("slot 4")) == ([27, 13, 27], 0)


def test_one_slot_a_turn_and_the_lowest_that_is_left():
    bout = Bout(hero("Wizard", 5))
    bout.spend("slot 1", 4)
    bout.do("cast", "Magic Missile", "Dummy")
    assert bout.left("slot 2") == 2 and "one spell slot" in bout.refusal("cast", "Misty Step")
    bout.turn()
    assert "no slot of level 1 left" in bout.refusal("cast", "Magic Missile", "Dummy", tier=1)


def test_a_ritual_takes_no_slot_and_no_place_in_a_fight():
    bout = Bout(hero("Wizard"))
    assert "ten minutes" in bout.refusal("cast", "Detect Magic", tier=0)
    bout.end()
    bout.do("cast", "Detect Magic", tier=0)
    assert (bout.under("Hero"), bout.left("slot 1")) == (["Detect Magic"], 2)


@pytest.mark.parametrize(("damage", "face", "holds"), [(5, 9, True), (5, 8, False), (25, 11, True), (25, 10, False)])
def test_concentration_is_against_10_or_half_the_damage(damage, face, holds):
    bout = Bout(hero("Cleric", 5), FRIEND)
    bout.do("cast", "Bless", "Friend")
    bout.hp("Hero", f"-{damage}", faces=(face,))
    assert bout.under("Friend") == ["Bless"] * holds


@pytest.mark.parametrize(("kind", "hp", "left"), [("pause", 1 + 7 + 8, [1, 1, 3]), ("respite", 44, [3, 1, 5])])
def test_what_a_rest_brings_back(kind, hp, left):
    bout = Bout(hero("Fighter", 5))
    bout.hp("Hero", "=1")
    bout.spend("Second Wind", 3)
    bout.spend("Action Surge")
    bout.rest(kind, *((2, (6, 7)) if kind == "pause" else ()))
    assert (bout["Hero"].hp, [bout.left(each) for each in ("Second Wind", "Action Surge", "d10")]) == (hp, left)


@pytest.mark.parametrize(("name", "pool", "left"), [("Warlock", "pact slot", 2), ("Wizard", "slot 1", 1)])
def test_only_pact_slots_come_back_with_a_short_rest(name, pool, left):
    bout = Bout(hero(name, 2))
    bout.spend(pool, 2)
    bout.rest("pause")
    assert bout.left(pool) == left


def test_multiattack():
    bout = Bout(hero("Fighter", 5), monsters="owlbear")
    assert bout.dealt("strike", "", "Hero", by="Owlbear", faces=(7, 1, 2, 7, 3, 4)) == 10 + 2 * 5


@pytest.mark.parametrize(("face", "left"), [(4, 0), (5, 1)])
def test_recharge(face, left):
    bout = Bout(hero("Fighter", 5), monsters="hell hound")
    bout.do("strike", "Fire Breath", "Hero", by="Hell Hound")
    bout.turn("Hell Hound", faces=(face,))
    assert bout.left("Fire Breath", "Hell Hound") == left


def test_pack_tactics():
    bout = Bout(hero("Fighter", 5), monsters="2 wolves")
    modes = [bout.do("strike", "", "Hero", by=each, faces=(1,)).attacks[0].check.d20.mode for each in bout.foes]
    assert modes == [None, "advantage"]


@pytest.mark.parametrize(("kind", "lost"), [("slashing", 5), ("fire", 20)])
def test_regeneration(kind, lost):
    bout = fighter(monsters="troll")
    bout.hp("Troll", f"-20 {kind}")
    bout.turn("Troll")
    assert bout["Troll"].health.damage == lost


@pytest.mark.parametrize(("blow", "faces", "hp"), [("-15", (17,), 1), ("-15", (16,), 0), ("-15 radiant", (), 0)])
def test_undead_fortitude(blow, faces, hp):
    bout = fighter(monsters="zombie")
    bout.hp("Zombie", blow, faces=faces)
    assert bout["Zombie"].hp == hp


def test_magic_resistance_is_against_spells_alone():
    bout = Bout(hero("Cleric", 2), monsters="imp")
    [spell] = bout.do("cast", "Sacred Flame", "Imp").of(Defended)
    [shove] = bout.do("use", "shove", "Imp", overruled=True).of(Defended)
    assert (spell.check.d20.mode, shove.check.d20.mode) == ("advantage", None)


def test_legendary_actions_and_resistance():
    dragon = "Adult Red Dragon"
    bout = Bout(hero("Wizard", 11), monsters=dragon)
    bout.do("cast", "Hold Monster", dragon, faces=(1,))
    assert (bout.under(dragon), bout.left("Legendary Resistance", dragon)) == ([], 2)
    for _ in range(3):
        assert bout.do("strike", "Pounce", "Hero", by=dragon, faces=(1,)).returned is None
    assert "legendary actions" in bout.refusal("strike", "Pounce", "Hero", by=dragon)
    bout.turn(dragon)
    assert bout.left("legendary", dragon) == 3


@pytest.mark.parametrize("name", BOOK.classes.entries)
def test_whatever_is_done_hit_points_slots_and_uses_stay_within_bounds(name):
    scene = Bout(hero(name, 11, "Orc", "Dagger"), FRIEND, monsters="2 ogres, troll").scene
    scene.rng = rng = random.Random(name)
    for _ in range(80):
        if not (standing := [each for each in scene.combatants() if each.state == "up"])[1:]:
            break
        actor = rng.choice([standing[0], rng.choice(standing)])
        offer, others = rng.choice(list(play.offers(actor).values())), rng.sample(standing, len(standing))
        toggles = [key for key in actor.profile.toggles(offer.action) if rng.random() < 0.2]
        do(scene, actor, offer.action.toggled(toggles).but(overruled=rng.random() < 0.5), aimed(offer, others, others))
        if rng.random() < 0.3:
            turns.next_turn(scene)
            answer_all(scene)
        for each in scene.combatants():
            assert each.health.damage >= 0 and 0 <= each.hp <= each.max_hp and each.health.temporary >= 0
            own = each.profile.under(()).pools if each.profile.form else {}  # What it has spent waits out a form.
            pools = own | each.profile.pools
            assert all(0 < spent <= pools[key].most for key, spent in each.health.spent.items())


@pytest.mark.parametrize("name", ["Bard", "Cleric", "Druid", "Paladin", "Ranger", "Sorcerer", "Warlock", "Wizard"])
def test_ending_concentration_leaves_nothing_behind(name):
    """But for what lasts by its own rule: a fall, and the lethargy that Haste leaves."""
    start, cast = Bout(hero(name, 17), FRIEND, dummies=3).scene, 0
    caster, friend, *foes = start.combatants()
    for offer in (o for o in play.offers(caster).values() if o.ability and o.ability.concentration):
        scene = start.copy()
        scene.rng = random.Random(offer.label)
        cast += do(scene, caster, offer.action, aimed(offer, foes, [friend, caster]))
        for effect in (each for each in scene.now(caster).effects if each.sustained):
            effects.stop(scene, caster, effect)
        left = {effect.name for each in scene.combatants() for effect in each.effects}
        assert left <= {"Prone", "Lethargic"} and scene.places.keys() == start.places.keys(), offer.label
    assert cast > 2
