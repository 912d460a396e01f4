"""A goblin warrior or a wolf is worth 50 XP, and an ogre 450. Level 2 takes 300. Budgets at level 1: 50, 75, 100."""

import pytest


@pytest.fixture
async def party(gm, ana, bo):
    await gm("/campaign set", game="5e")
    await ana("/seed", archetype="fighter", name="Ash")
    await bo("/seed", archetype="cleric", name="Bryn")


@pytest.fixture
async def fought(party, gm, ana, bo):
    await gm("/fight start ogre, goblin warrior, wolf, bugbear warrior")
    await ana("/fight join")
    await bo("/fight join")
    for foe in ("ogre", "goblin warrior", "bugbear warrior"):
        await gm("/hp", change="-200", target=foe)


async def test_the_beaten_foes_are_shared_and_a_level_is_announced(fought, gm, ana, bo):
    """A bugbear warrior is worth 200. The wolf still stands."""
    ended = await gm("/fight end")
    assert "350 XP to each who fought: 700 for 3 foes beaten" in ended and "Ash can /level" in ended
    assert "XR" not in ended and "/train" not in ended
    assert [(await each.summary())["xp"] for each in (ana, bo)] == [350, 350]


@pytest.mark.parametrize("xp", [0, 120])
async def test_a_gm_names_another_amount(fought, gm, ana, xp):
    await gm.refused("/fight end", "awards XP, not XR", xr=2)
    await gm.refused("/fight end", "An award runs from 1", xp=-5)
    assert "can /level" not in await gm("/fight end", xp=xp)
    assert (await ana.summary())["xp"] == xp


async def test_the_panel_offers_the_beaten_or_all(fought, gm, ana):
    asking = await gm.click(await gm.click(await gm("/fight show"), "GM"), "End fight")
    assert "End, and award 350 XP" in asking.controls
    asking = await gm.pick(asking, "Award", "375 XP each, for all foes in sight")
    await gm.click(asking, "End, and award 375 XP")
    assert (await ana.summary())["xp"] == 375


async def test_xp_is_refused_in_another_game(gm):
    await gm("/fight start ogre")
    await gm.refused("/fight end", "awards XR, not XP", xp=100)


@pytest.mark.parametrize(("monsters", "rating"), [("2 wolves", "low, at 100"), ("3 wolves", "moderate, at 150")])
async def test_the_odds_give_the_difficulty(party, gm, monsters, rating):
    assert f"{rating} XP. Budgets for 2 characters: low 100, moderate 150, high 200" in await gm(
        "/fight odds", monsters=monsters
    )


async def test_a_prepared_fight_counts_its_hidden_foes(party, gm):
    assert "beyond high, at 500 XP" in await gm("/fight prepare", name="Den", monsters="wolf", hidden="ogre")
