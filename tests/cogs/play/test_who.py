"""Acting as another creature, with `who`."""

import pytest

from tests.support.fighting import standing


@pytest.fixture(autouse=True)
async def party(ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")


@pytest.mark.parametrize("line", ["/check stealth", "/defend will", "/attack", "/sheet"])
async def test_a_gm_acts_for_anyone_and_a_player_for_their_own(gm, ana, bo, line):
    assert "Vex" in await gm(line, who="vex")
    assert "Vex" in await ana(line, who="Vex")
    await bo.refused(line, "You do not play Vex", who="Vex")


async def test_a_gm_rolls_a_death_save_and_the_history_says_so(table, gm, ana, bo):
    await ana("/hp =0")
    await bo.refused("/deathsave", "You do not play Vex", who="Vex")
    table.rolls(20)
    await gm("/deathsave", who="Vex")
    assert (await ana.summary())["hp"] == 1
    assert f"(by <@{gm.id}>)" in await ana("/character history")


async def test_a_player_runs_their_ally_and_no_other_monster(table, gm, ana):
    await gm("/fight start ogre")
    await gm("/fight add", monsters="wolf", stats="cr 1", ally=True, member=ana)
    await gm("/fight add", monsters="goblin", hidden=True)
    before = (await standing(gm))["Ogre"]
    table.rolls(20)
    await ana("/attack", who="wolf", target="ogre")
    assert (await standing(gm))["Ogre"] < before
    assert "Wolf" in await ana("/sheet", who="wolf")
    await ana.refused("/sheet", "You do not play Ogre", who="ogre")
    await ana.refused("/sheet", "Nobody here is called", who="goblin")
    assert (await gm("/sheet", who="goblin")).private
    assert set(await ana.completes("attack", "who")) == {"Vex", "Wolf"}
    assert set(await gm.completes("attack", "who")) == {"Vex", "Brakka", "Wolf", "Ogre", "Goblin"}


async def test_other_options_complete_from_the_one_named(gm, ana, bo):
    assert await gm.completes("attack", "weapon", who="Vex") == await ana.completes("attack", "weapon")
    assert not await bo.completes("attack", "weapon", who="Vex")
