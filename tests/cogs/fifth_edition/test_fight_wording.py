"""What the replies of a first fight say. A goblin warrior has AC 15 and 10 hit points, and the wizard has 8."""

import pytest

from tests.support.fighting import tap


@pytest.fixture(autouse=True)
async def fight(gm, ana, bo):
    await gm("/campaign set", game="5e")
    await gm("/fight start goblin warrior")
    for player, seed in ((ana, "fighter"), (bo, "wizard")):
        await player(f"/seed {seed}")
        await player("/fight join")


async def test_a_hit_names_its_target_twice(table, ana):
    table.rolls(10, 4, 5, 2, 2)
    hit = await ana("/attack greatsword", target="goblin")
    assert "Hit · the attack rolls 15" in hit and "Goblin Warrior takes 12 slashing damage, and is down." in hit
    assert hit.text.count("Goblin Warrior") == 2 and "kh1" not in hit and "Graze" not in hit


async def test_a_miss_that_wounds_says_why(table, ana):
    table.rolls(2)
    missed = await ana("/attack greatsword", target="goblin")
    assert "takes 3 slashing damage.\nHurt." in missed and "Graze: a miss still deals" in missed


async def test_darts_are_summed_for_each_target(table, gm, bo):
    table.rolls(1, 2, 3)
    cast = await bo("/cast magic missile", target="goblin")
    assert cast.text.count("↳") == 3 and cast.text.count("takes") == 1 and "takes 9 force damage" in cast
    await gm("/fight add 2 ogres")
    await gm("/fight next wizard")
    table.rolls(1, 2, 3)
    cast = await bo("/cast magic missile", target="ogre 1, ogre 2")
    assert "Ogre 2 takes 3 force" in cast and "Ogre 1: Hurt" in cast and "Ogre 2: Hurt" in cast


async def test_a_free_casting_is_not_taken_for_the_last(table, gm, bo):
    table.rolls(9, 1)
    shielded = await tap(bo, await gm("/fight strike goblin", target="wizard"), "Shield")
    assert "Shield without a slot: 0 of 1 left" in shielded


async def test_a_death_is_explained_and_the_end_says_what_is_next(table, gm, bo):
    await bo("/hp =0")
    table.rolls(11, 7, 6, 6, 1, 1)
    killed = await gm("/fight strike goblin", target="wizard")
    assert "and dies." in killed and "makes the hit critical" in killed and "kills outright" in killed
    await gm("/hp -99", target="goblin")
    ended = await gm("/fight end")
    assert "50 XP to each survivor" in ended and "/gm loot" in ended.message.embeds[0].footer.text


async def test_no_loot_is_spoken_of_while_foes_stand(gm):
    assert not (await gm("/fight end")).message.embeds[0].footer.text


async def test_darts_left_for_the_fallen_go_untold(table, gm, bo):
    await gm("/hp -8", target="goblin")
    table.rolls(3)
    cast = await bo("/cast magic missile", target="goblin")
    assert "takes 4 force damage, and is down" in cast and "unaffected" not in cast


@pytest.mark.parametrize(("monster", "menu", "several"), [("ogre", "Target", False), ("owlbear", "Targets", True)])
async def test_a_monster_with_one_attack_is_offered_one_target(gm, monster, menu, several):
    await gm(f"/fight add {monster}")
    panel = await tap(gm, await gm(f"/fight next {monster}"), "Act")
    assert (panel.controls[menu]["max_values"] > 1) == several
