"""What the creatures' data comes to in a fight. The figures are the SRD's."""

import pytest

from rules.character.model import Health
from rules.engine import budget, joining, play
from rules.engine.actions import Action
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
