"""Automatic defences, reminders, and a board that follows the talk."""

import asyncio
import time

import pytest

from cogs.fights import nudges
from tests.support.fighting import exported, standing
from tests.support.table import Player, text_of

HOUR = 3600


@pytest.fixture(autouse=True)
async def started(gm, ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")
    answer = await gm("/fight start ogre")
    await ana("/fight join")
    await bo("/fight join")
    return answer


async def reminders(table, hours):
    """Those that two senders at once post, so many hours from now."""
    seen = len(table.server.channel.history())
    await asyncio.gather(*(nudges.send_due(table.bot, time.time() + hours * HOUR) for _ in range(2)))
    return table.server.channel.history()[seen:]


async def test_auto_rolls_at_once_and_undo_takes_it_all_back(table, gm):
    await gm("/campaign set", defend="Auto")
    full = await standing(gm)
    table.rolls(2, 2)
    struck = await gm("/fight strike ogre", target="Vex, Brakka", damage="3")
    assert not struck.pinged and await standing(gm) == full | {name: full[name] - 3 for name in ("Vex", "Brakka")}
    await gm("/fight undo")
    assert await standing(gm) == full


async def test_a_player_chooses_auto_for_their_own(gm, ana, bo):
    await ana("/character set defend", value="auto")
    struck = await gm("/fight strike ogre", target="Vex, Brakka", damage="1")
    assert struck.pinged == {bo.id} and "Vex defends" in struck
    await ana("/character set defend", value="tap")
    assert (await gm("/fight strike ogre", target="Vex")).pinged == {ana.id}


@pytest.mark.parametrize(("typed", "kept"), [("24h", "24h"), ("2 Days", "48h"), ("1h 30m", "90m"), ("OFF", "off")])
async def test_the_nudge_setting(gm, typed, kept):
    assert f"nudge {kept}" in await gm("/campaign set", nudge=typed)
    for wrong in ("24", "1d4 hours", "1 minute", "2 weeks", "soon"):
        await gm.refused("/campaign set", "5 minutes to 6 days", nudge=wrong)


async def test_a_turn_is_nudged_once_even_after_a_restart(table, gm, ana):
    await gm("/fight next")
    assert not await reminders(table, 1000)
    await gm("/campaign set", nudge="24h")
    await gm("/fight next Brakka")
    assert not await reminders(table, 23)
    await table.restart()
    [nudge] = await reminders(table, 25)
    assert "Brakka" in nudge.content and not await reminders(table, 100)
    assert f"<@{table.bo.id}>" in nudge.content and "Only a GM" in await ana.click(nudge, "Skip")
    await gm.click(nudge, "Skip")
    assert (await exported(gm))["turn"] == "Ogre" and "moved on" in await gm.click(nudge, "Skip")
    await gm("/fight end")
    assert not await reminders(table, 25)


@pytest.mark.parametrize(("label", "lost"), [("Roll for them", 3), ("Skip", 0)])
async def test_the_gm_settles_a_late_defence(table, gm, ana, label, lost):
    await gm("/campaign set", nudge="1h")
    full = (await standing(gm))["Vex"]
    await gm("/fight strike ogre", target="Vex", damage="3")
    [nudge] = await reminders(table, 2)
    assert f"<@{ana.id}>" in nudge.content
    table.rolls(2)
    await gm.click(nudge, label)
    assert (await standing(gm))["Vex"] == full - lost and "moved on" in await gm.click(nudge, label)


async def test_an_asked_roll_nudges_those_who_have_not_rolled(table, gm, ana, bo):
    await gm("/campaign set", nudge="1h")
    await ana.click(await gm("/gm ask will", dc=10), "Roll Will")
    [nudge] = await reminders(table, 2)
    assert f"<@{bo.id}>" in nudge.content and str(ana.id) not in nudge.content
    rolled = await gm.click(nudge, "Roll for them")
    assert "Brakka" in rolled and "Vex" not in rolled
    assert "Everyone has rolled" in await gm.click(nudge, "Roll for them")


async def test_the_board_comes_down_after_a_dozen_turns(started, table, gm):
    for _ in range(12):
        await gm("/fight next")
    assert "Round 4" in text_of(started.message)
    await gm("/fight next")
    assert "moved down" in text_of(started.message)
    assert "Round 5" in [each for each in table.server.channel.history() if each.embeds][-1].embeds[0].title


async def test_a_reminders_buttons_belong_to_its_campaign(table, gm):
    channel = table.server.guild.create_text_channel("crypt")
    there = Player(table, gm.actor, channel)
    await there.does("/campaign new Crypt")
    await there("/campaign set", nudge="1h")
    await there.does("/fight start 2 goblins", "/fight next")
    assert not await reminders(table, 2)
    await there.click(channel.history()[-1], "Skip")
    assert (await exported(there))["turn"] == "Goblin 2"
