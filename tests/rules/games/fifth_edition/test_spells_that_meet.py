"""A spell beside another rule, such as a ward, an immunity or a second spell. The outcomes expected are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.engine import effects, hits, play, rest
from rules.engine.actions import Action
from rules.engine.events import AttackRolled, Happened
from rules.engine.outcomes import Damage, HitOutcome
from rules.errors import RuleError
from tests.support.fifth_duel import FAILS, HITS, Duel
from tests.support.fifth_play import Bout, hero


def deal(duel, name, source="", **keys):
    duel.play(lambda scene: hits.apply(scene, duel[name], HitOutcome(**keys), source), FAILS)


def end(duel, name, effect):
    duel.play(lambda scene: effects.end(scene, duel[name], duel[name].effect(effect)), FAILS)


def modes(bout):
    return [each.check.d20.mode or "" for each in bout.scene.events if isinstance(each, AttackRolled)]


def test_death_ward_stops_a_drop_to_0_with_no_damage():
    (duel := Duel()).cast("Death Ward", "Hero")
    deal(duel, "Hero", duel["Ogre"].id, sets_hp=0)
    assert (duel["Hero"].hp, duel.under("Hero")) == (1, [])


def test_death_ward_negates_a_sixth_exhaustion():
    (duel := Duel()).cast("Death Ward", "Hero")
    for _ in range(6):
        duel.give("Hero", "Exhaustion")
    assert (duel["Hero"].state, duel.under("Hero")) == ("up", ["Exhaustion"])
    assert duel["Hero"].profile.levels_of("Exhaustion") == 5


@pytest.mark.parametrize(("spell", "choice"), [("Eyebite", "asleep"), ("Imprisonment", "slumber")])
def test_no_spell_puts_the_sleepless_to_sleep(spell, choice):
    (duel := Duel()).give("Ogre", "Trance", "immune sleep")
    duel.cast(spell, "Ogre", choice=choice)
    assert duel.under("Ogre") == ["Trance"]


def test_the_aura_of_the_banished_reaches_nobody():
    (duel := Duel("fire elemental")).cast("Shocking Grasp", "Fire Elemental", HITS)
    duel.cast("Banishment", "Fire Elemental")
    duel.next(times=2)
    assert duel.lost("Hero") == 0


def test_a_celestial_does_not_sear_its_caster():
    (duel := Duel()).cast("Conjure Celestial", "Hero", choice="searing", also="Ogre")
    assert (duel.lost("Hero"), duel.lost("Ogre")) == (0, 12)


def test_two_acid_arrows_both_burn():
    duel = Duel()
    for _ in range(2):
        duel.cast("Acid Arrow", "Ogre", HITS)
    duel.next(times=2)
    assert duel.lost("Ogre") == 2 * (8 + 2 + 4)  # Empowered Evocation adds 2.


def test_acid_in_ones_own_turn_burns_only_after_the_next():
    (duel := Duel()).cast("Vitriolic Sphere", "Hero")
    duel.next()
    assert duel.lost("Hero") == 20 + 2  # Empowered Evocation adds 2.
    duel.next(times=4)
    assert duel.lost("Hero") == 20 + 2 + 10


def test_one_who_is_outlined_is_invisible_once_that_ends():
    (duel := Duel()).give("Hero", "Outlined", "immune invisible")
    duel.cast("Invisibility", "Hero")
    end(duel, "Hero", "Outlined")
    assert duel.has("Hero", "Invisible")


def test_an_animal_shape_lasts_until_death():
    (duel := Duel()).cast("Animal Shapes", "Hero", choice="wolf")
    duel.hp("Hero", "=0")
    assert duel["Hero"].profile.form
    deal(duel, "Hero", kills=True)
    assert not duel["Hero"].profile.form


@pytest.mark.parametrize(
    ("spell", "expected"), [("Scorching Ray", ["advantage", "", ""]), ("Ice Knife", ["advantage"])]
)
def test_what_lasts_for_one_attack_covers_one(spell, expected):
    (duel := Duel()).give("Hero", "Help")
    duel.cast(spell, "Ogre")
    assert modes(duel) == expected and duel.under("Hero") == []


def test_innate_sorcery_gives_an_ice_knife_advantage_and_no_bonus():
    bout = Bout(hero("Sorcerer", 1, spells="ice knife"))
    bout.do("use", "Innate Sorcery")
    [attack] = bout.do("cast", "Ice Knife", "Dummy").attacks
    assert (attack.check.d20.mode, attack.check.total - attack.check.d20.natural) == ("advantage", 2 + 5)


def test_lifting_a_curse_leaves_the_one_that_its_target_has_cast():
    (duel := Duel()).cast("Hex", "Ogre", choice="wisdom")
    duel.cast("Remove Curse", "Hero")
    assert duel.under("Ogre") == ["Hex (wisdom)"]
    duel.cast("Remove Curse", "Ogre")
    assert duel.under("Ogre") == []


def test_hot_metal_does_not_hinder_what_fire_cannot_hurt():
    (duel := Duel("fire elemental")).cast("Heat Metal", "Fire Elemental")
    assert duel.under("Fire Elemental") == []


@pytest.mark.parametrize("left", [3, None])
def test_the_end_of_a_feast_takes_only_what_is_above_the_maximum(left):
    most = (duel := Duel())["Hero"].max_hp
    duel.cast("Heroes' Feast", "Hero")
    duel.hp("Hero", f"={left or most + 4}")
    end(duel, "Hero", "Heroes' Feast")
    assert duel["Hero"].hp == (left or most)


@pytest.mark.parametrize(("monster", "ac"), [("Adult Red Dragon", 19), ("Mage", 15), ("Commoner", 13), ("Bandit", 14)])
def test_mage_armor_on_a_monster_is_13_and_dex_if_that_is_better(monster, ac):
    (duel := Duel(monster)).cast("Mage Armor", monster)
    assert duel[monster].profile.defence("ac").total == ac


@pytest.mark.parametrize(("change", "feet"), [("+10 speed", 70), ("-10 speed", 50)])
def test_a_change_of_speed_changes_a_flying_speed(change, feet):
    (duel := Duel()).cast("Fly", "Hero")
    duel.give("Hero", "Change", change)
    assert duel["Hero"].profile.speed == feet


def test_sanctuary_does_not_stop_a_monsters_save():
    (duel := Duel("constrictor snake")).cast("Sanctuary", "Hero")
    duel.turn("Constrictor Snake")
    duel.strike("Constrict")
    assert duel.has("Hero", "Grappled")


@pytest.mark.parametrize(("spell", "saves"), [("Magic Missile", 1), ("Scorching Ray", 3)])
def test_sanctuary_asks_a_save_for_each_attack_or_for_the_spell(spell, saves):
    (duel := Duel()).cast("Sanctuary", "Ogre")
    duel.cast(spell, "Ogre")
    assert sum(isinstance(each, Happened) and "Sanctuary" in each.words for each in duel.scene.events) == saves


def test_a_reduction_comes_before_resistance():
    (duel := Duel()).give("Ogre", "Wards", "resist fire, resist fire 3")
    deal(duel, "Ogre", damage=(Damage(10, "fire"),))
    assert duel.lost("Ogre") == 3


@pytest.mark.parametrize("spell", ["Revivify", "Raise Dead", "Resurrection", "Reincarnate", "True Resurrection"])
def test_the_dead_come_back_with_one_exhaustion_fewer(spell):
    duel = Duel("bandit")
    for _ in range(2):
        duel.give("Bandit", "Exhaustion")
    deal(duel, "Bandit", kills=True)
    duel.cast(spell, "Bandit")
    assert (duel["Bandit"].state, duel["Bandit"].profile.levels_of("Exhaustion")) == ("up", 1)


def test_wind_walk_takes_ten_others():
    bout = Bout(hero("Druid", 11, spells="wind walk"), dummies=11)
    with pytest.raises(RuleError, match="reaches 10 targets"):
        bout.do("cast", "Wind Walk", *bout.foes, overruled=True)


def test_a_spell_for_the_willing_leaves_a_foe_alone():
    (duel := Duel()).cast("Sequester", "Ogre")
    assert duel.under("Ogre") == []


def test_an_aura_of_courage_keeps_off_a_spell_that_frightens():
    bout = Bout(hero("Paladin", 10), hero("Fighter", 1, id="bo"))
    bout.scene.engaged |= {"hero": bout["Dummy"].id, "bo": bout["Dummy"].id}
    hits.apply(bout.scene, bout["Bo"], HitOutcome(effects=(Effect(name="Weird", includes=("Frightened",)),)))
    assert bout.under("Bo") == []


@pytest.mark.parametrize(("target", "choice"), [("Hero", "enlarge"), ("Hill Giant", "reduce")])
def test_a_change_of_size_brings_a_giant_within_a_grapple(target, choice):
    (duel := Duel("hill giant")).cast("Enlarge/Reduce", target, choice=choice)
    grapple = Action(kind="use", name="Grapple", overruled=True)
    duel.play(lambda scene: play.act(scene, duel["Hero"], grapple, [duel["Hill Giant"]]), FAILS)
    assert duel.has("Hill Giant", "Grappled")


def test_regenerate_heals_the_stable_and_goes_on_outside_a_fight():
    (duel := Duel()).cast("Regenerate", "Hero")
    duel.hp("Hero", "=0")
    deal(duel, "Hero", stabilizes=True)
    duel.next(times=2)
    assert duel["Hero"].hp == 1
    duel.end()
    duel.play(lambda scene: rest.pass_time(scene, [duel["Hero"]], 20), FAILS)
    assert duel["Hero"].hp == 21
