"""What the creatures' data comes to in a fight. The figures are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.character.model import Health
from rules.engine import budget, joining, play
from rules.engine.actions import Action
from rules.engine.events import Defended, Happened, Noted
from rules.games import game_named
from tests.support.playing import Result, fight_of, monster, named, strike
from tests.support.stat_blocks import OLD_LAYOUT

GAME = game_named("5e")


def foe(name, damage=0, **more):
    return monster(name, book=GAME.book, **more).but(Health(damage=damage))


def target(damage=0):
    return foe("Dummy", damage, stats="hp 100 ac 10", id="m2")


@pytest.mark.parametrize(
    ("attacker", "hurt", "target_hurt", "mode", "faces", "lost"),
    [
        ("Goblin Warrior", 0, 0, None, (15, 3), 3 + 2),
        ("Goblin Warrior", 0, 0, "advantage", (15, 2, 3, 4), 3 + 2 + 4),
        ("Swarm of Bats", 5, 0, None, (15, 3, 4), 3 + 4),
        ("Swarm of Bats", 6, 0, None, (15, 3), 3),
        ("Blood Hawk", 0, 49, None, (15, 4), 4 + 2),
        ("Blood Hawk", 0, 50, None, (15, 8), 8 + 2),
    ],
)
def test_damage_that_is_for_one_occasion(attacker, hurt, target_hurt, mode, faces, lost):
    victim = target(target_hurt)
    assert strike(foe(attacker, hurt), victim, faces=faces, mode=mode).lost(victim) == lost


def test_a_trait_that_only_tells_is_not_on_the_menu():
    labels = [offer.label for offer in play.offers(foe("Giant Frog")).values()]
    assert any("Bite" in each for each in labels) and not any("Amphibious" in each for each in labels)


def test_a_legendary_action_can_cost_two():
    scene = fight_of(monsters="ogre", order="initiative", book=GAME.book)
    joining.add(scene, [GAME.read_stat_block(GAME.book, OLD_LAYOUT).monster])
    scene.fight = scene.fight.but(turns_begun=1)
    warden, jab = named(scene, "Ash Warden"), Action(kind="strike", name="Jab")
    assert budget.left(scene, warden, "legendary") == 2
    Result(scene, lambda scene: play.act(scene, warden, jab, [named(scene, "Ogre")]))
    assert budget.left(scene, scene.now(warden), "legendary") == 0


def notes(result):
    return " ".join(str(each) for each in result.of(Noted))


@pytest.mark.parametrize(
    ("holder", "attack", "mode"),
    [("m1", "Light Hammer", "advantage"), ("m3", "Light Hammer", None), ("m1", "Grab", None)],
)
def test_a_bugbear_has_advantage_only_with_its_hammer_on_one_that_it_holds(holder, attack, mode):
    victim = target().but(effects=[Effect(name="Grappled", source=holder)])
    result = strike(foe("Bugbear Warrior"), victim, ability=attack, faces=(2, 2) if mode else (2,))
    assert result.attacks[0].check.d20.mode == mode


@pytest.mark.parametrize(("name", "faces", "lost"), [("Bandit", (15, 2, 3), 2 + 1 + 3), ("Ogre", (15, 2), 2 + 1)])
def test_a_charge_adds_its_damage_only_up_to_a_size(name, faces, lost):
    victim = foe(name, id="m2")
    assert strike(foe("Boar"), victim, ability="Gore (charge)", faces=faces).lost(victim) == lost


@pytest.mark.parametrize(
    ("attacker", "ability", "name"),
    [
        ("Constrictor Snake", "Constrict", "Ogre"),
        ("Vrock", "Stunning Screech", "Hezrou"),
        ("Rakshasa", "Baleful Command", "Ogre"),
    ],
)
def test_the_too_large_the_exempt_and_allies_are_left_alone(attacker, ability, name):
    victim = foe(name, id="m2")
    result = strike(foe(attacker), victim, ability=ability)
    assert result.of(Happened) and not result.of(Defended) and result.now(victim).stored == victim.stored


def test_a_draining_kiss_lowers_the_maximum_after_a_save_too():
    victim = foe("Ogre", id="m2")
    result = strike(foe("Succubus"), victim, ability="Draining Kiss", overruled=True, faces=(4, 4, 4, 19))
    assert result.now(victim).max_hp == 68 - 6


def test_what_a_rider_or_a_series_leaves_to_the_table_is_said():
    victim = foe("Bandit", id="m2")
    assert "again each day" in notes(strike(foe("Death Dog"), victim, ability="Bite", faces=(15, 1, 1)))
    assert "already bloodied" in notes(strike(foe("Gnoll Warrior"), victim, ability="Rampage", faces=(1,)))
