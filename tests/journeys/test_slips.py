"""Ordinary slips at the table get a true answer, and a way on."""

import pytest

from tests.support.fighting import standing


@pytest.fixture(autouse=True)
async def party(ana, bo):
    for player, seed, name in ((ana, "rogue", "Vex"), (bo, "barbarian", "Brakka")):
        await player(f"/seed {seed}", name=name)
        await player.does("/character finish")


async def test_a_name_for_several_leaves_out_the_dead(gm):
    await gm("/fight start 2 ogres")
    await gm("/hp -99", target="ogre 1")
    await gm("/hp -5", target="ogres")
    assert await standing(gm) == {"Ogre 1": 0, "Ogre 2": 35}
    await gm("/hp +2", target="ogres")
    assert await standing(gm) == {"Ogre 1": 0, "Ogre 2": 37}


async def test_a_rest_that_nobody_can_take_is_refused(gm, ana, bo):
    await gm("/fight start goblin")
    await ana("/fight join")
    await bo("/fight join")
    await gm.refused("/gm rest respite", "Nobody rests")


async def test_an_unknown_who_gets_no_advice_about_targets(ana):
    assert "target" not in await ana.refused("/check stealth", "leave who out", who="Zorro")
    await ana.refused("/check stealth", "Did you mean Vex", who="Vexx")


async def test_join_brings_a_lent_character_after_the_players_own(gm, ana, bo):
    await ana("/character lend", member=bo)
    board = await gm("/fight start goblin")
    assert "Brakka joins" in await bo.click(board, "Join")
    assert "Vex joins" in await bo.click(board, "Join")
    assert "in this fight already" in await bo.click(board, "Join")


async def test_a_member_with_only_a_lent_character_can_act(table, gm, ana):
    await ana("/character lend", member=table.keeper)
    board = await gm("/fight start goblin")
    assert "Vex joins" in await table.keeper.click(board, "Act")
    await gm("/fight remove Vex")
    assert (await gm("/fight add", member=ana)).pinged == {table.keeper.id}
