"""Discord misbehaves while the bot runs."""

import asyncio

import pytest

from tests.support import payloads
from tests.support.hosting import ANA, BO, GM, KEEPER, SERVER, error_id, exported, notes, summary
from tests.support.limits import PATIENCE_SECONDS, until
from tests.support.payloads import GM_CHANNEL, GM_ROLE, Member
from tests.support.standin import Fault


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_passing_error_delays_the_reply_and_the_change_is_made_once(discord, process, database, status):
    discord.faults.append(Fault("callback", status))
    assert "Strength 16" in (await discord.ask(ANA, "buy", ability="str 16")).text
    assert notes(database).count("Bought Strength 16") == 1


@pytest.mark.limits(repeat=0.5)
async def test_a_response_that_was_taken_despite_a_502_loses_nothing(discord, process):
    await discord.ask(GM, "campaign set", gm_channel=GM_CHANNEL)
    await discord.ask(ANA, "seed", archetype="rogue")
    discord.faults.append(Fault("callback", 502, times=2, done=True))
    deferred = await discord.send(ANA, "privacy export")
    secret = await discord.send(BO, "roll", dice="1d20", secret=True)
    assert (await deferred).files and (await deferred).private
    assert "secret for the GM" in (await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS))[1].text
    assert len(secret.messages) == 1 and "Error" not in process.log


@pytest.mark.parametrize("taken", [False, True], ids=["before Discord has it", "after"])
async def test_a_reply_is_sent_again_after_a_lost_connection(discord, process, database, taken):
    await discord.ask(GM, "campaign set", gm_channel=GM_CHANNEL)
    discord.faults.append(Fault("callback", reset=True, done=taken))
    assert "Strength 16" in (await discord.ask(ANA, "buy", ability="str 16")).text
    discord.faults += [Fault("callback", reset=True, done=taken), Fault("POST .*/channels/", reset=True)]
    secret = await discord.send(BO, "roll", dice="1d20", secret=True)
    assert "secret for the GM" in (await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS))[1].text
    assert len(secret.messages) == 1 and "Error" not in process.log


async def lose_reply(discord, process, member, name, **options):
    """Discord never takes the reply, and no apology can follow."""
    errors = process.log.count("10062")
    discord.faults.append(Fault("callback", 404, 10062))
    await discord.send(member, name, **options)
    await until(lambda: process.log.count("10062") > errors)


async def test_a_change_whose_reply_was_lost_is_told_once_and_to_its_player_alone(discord, process):
    await discord.ask(ANA, "character new")
    await lose_reply(discord, process, ANA, "gear add", item="Lantern")
    others = [await discord.send(each, "roll", dice="1d6") for each in (BO, Member(SERVER + 1, ANA.user_id))]
    await asyncio.gather(*others)
    first = await discord.send(ANA, "roll", dice="1d6")
    notice = await first.message(1)
    assert notice.private and "`/gear add`" in notice.text and "went through" in notice.text and "antern" in notice.text
    await discord.ask(BO, "sheet")
    second = await discord.send(ANA, "roll", dice="1d6")
    await second
    await process.stop()
    assert [len(each.messages) for each in (*others, second)] == [1, 1, 1]


async def test_a_repeat_of_a_change_whose_reply_was_lost_is_held_back_once(discord, process):
    async def acorns():
        return [item["quantity"] for item in (await exported(discord, ANA))["character"]["gear"]]

    await discord.ask(ANA, "character new")
    await lose_reply(discord, process, ANA, "gear add", item="3 acorns")
    again = await discord.send(ANA, "gear add", item="3 acorns")
    assert "not done again" in (await again).text and "went through" in (await again.message(1)).text
    assert await acorns() == [3]
    await discord.ask(ANA, "gear add", item="3 acorns")
    assert await acorns() == [6]


async def test_an_erasure_takes_lost_replies_too(discord, process):
    elsewhere = Member(SERVER + 1, ANA.user_id)
    await lose_reply(discord, process, ANA, "seed", archetype="rogue")
    await discord.click(elsewhere, await discord.ask(elsewhere, "privacy delete"), "Delete everything")
    assert "Rogue" in (await discord.ask(ANA, "seed", archetype="rogue")).text


async def test_a_lost_reply_that_changed_nothing_is_not_told(discord, process):
    await lose_reply(discord, process, ANA, "roll", dice="1d6")
    assert "1d6" in (await discord.ask(ANA, "roll", dice="1d6")).text


async def test_the_gm_gets_a_request_whose_reply_was_lost(discord, process):
    await discord.ask(GM, "campaign set", approval=True, gm_channel=GM_CHANNEL)
    await discord.ask(ANA, "seed", archetype="rogue")
    await lose_reply(discord, process, ANA, "character finish")
    channel, request = await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS)
    assert channel == GM_CHANNEL and request.control("Approve")


async def test_a_second_delivery_is_ignored(discord, process):
    await discord.ask(GM, "campaign set", gm_channel=GM_CHANNEL)
    await discord.ask(ANA, "roll", dice="1d20", secret=True)
    await discord.dispatch("INTERACTION_CREATE", discord.last_interaction)
    await discord.ask(BO, "sheet")
    await process.stop()
    assert discord.posts.qsize() == 1 and "Error" not in process.log


async def test_a_lasting_error_is_logged_and_holds_up_nobody(discord, process):
    discord.faults.append(Fault("callback", 429, times=5))
    stuck = await discord.send(ANA, "seed", archetype="rogue")
    await process.logs(error_id(await stuck))
    assert "That was saved" in (await stuck).text
    assert (await summary(discord, ANA))["name"] == "Rogue"


async def test_an_expired_interaction_is_logged_and_the_bot_carries_on(discord, process):
    discord.patient = False
    discord.faults.append(Fault("callback", delay=3.1))
    expired = await discord.send(ANA, "seed", archetype="rogue")
    await process.logs("10062")
    assert not expired.messages
    discord.patient = True
    assert "Rogue" in (await discord.ask(ANA, "sheet")).text


async def test_a_refused_upload_gets_an_apology_with_an_id_from_the_log(discord, process):
    await discord.ask(ANA, "seed", archetype="rogue")
    discord.faults.append(Fault("PATCH", 403, 50013))
    await process.logs(f"Error {error_id(await discord.ask(ANA, 'sheet', format='png'))} in sheet")


@pytest.mark.parametrize("code", [1001, 4000, 4009])
async def test_a_dropped_gateway_is_reopened(discord, process, code):
    await discord.ask(ANA, "seed", archetype="rogue")
    await discord.drop(code)
    await asyncio.wait_for(discord.connected.wait(), PATIENCE_SECONDS)
    assert "Rogue" in (await discord.ask(ANA, "sheet")).text


async def test_a_gateway_that_stays_down_for_a_while_is_reopened(discord, process):
    discord.faults.append(Fault("/gateway", 503))
    await discord.drop(4000)
    await asyncio.wait_for(discord.connected.wait(), PATIENCE_SECONDS)
    assert "1d6" in (await discord.ask(ANA, "roll", dice="1d6")).text


async def test_a_token_reset_while_running_is_one_line(discord, process):
    await discord.drop(4004)
    assert await process.exit_status() == 1
    assert "Discord refused DISCORD_TOKEN" in process.log.splitlines()[-1]


@pytest.mark.parametrize("fault", [(404, 10003), (403, 50001)], ids=["deleted", "closed"])
async def test_a_lost_gm_channel_sends_things_where_they_were_asked(discord, process, fault):
    await discord.ask(GM, "campaign set", approval=True, gm_channel=GM_CHANNEL)
    discord.faults.append(Fault(f"channels/{GM_CHANNEL}", *fault, times=2))
    await discord.ask(ANA, "seed", archetype="rogue")
    request = await (await discord.send(ANA, "character finish")).message(1)
    assert "channel cannot be reached" in request.text and not request.private
    assert "is in play" in (await discord.click(GM, request, "Approve")).text

    secret = await discord.send(ANA, "roll", dice="1d20", secret=True)
    assert "only you saw that roll" in (await secret.message(1)).text
    assert all(message.private for message in secret.messages)

    await discord.ask(ANA, "roll", dice="1d20", secret=True)
    channel, copy = await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS)
    assert channel == GM_CHANNEL and "secret for the GM" in copy.text


async def test_a_deleted_gm_role_leaves_the_managers_in_charge(discord, process):
    await discord.dispatch("GUILD_CREATE", payloads.guild(SERVER))
    await discord.ask(GM, "campaign set", gm_role=GM_ROLE)
    assert "changed budget" in (await discord.ask(KEEPER, "campaign set", budget="20")).text
    await discord.dispatch("GUILD_ROLE_DELETE", {"guild_id": str(SERVER), "role_id": str(GM_ROLE)})
    assert "Only a GM" in (await discord.ask(Member(SERVER, KEEPER.user_id), "campaign set", budget="25")).text
    assert "20" in (await discord.ask(BO, "campaign show")).text
    assert "changed gm" in (await discord.ask(GM, "campaign reset", setting="gm_role")).text


@pytest.mark.parametrize("gone", [{"unavailable": True}, {}], ids=["not yet sent", "the bot is no member"])
async def test_the_gm_role_counts_on_a_server_whose_roles_the_bot_has_not_been_sent(discord, process, gone):
    await discord.ask(GM, "campaign set", gm_role=GM_ROLE)
    await discord.dispatch("GUILD_DELETE", {"id": str(SERVER), **gone})
    assert "changed budget" in (await discord.ask(KEEPER, "campaign set", budget="20")).text
    assert "Only a GM" in (await discord.ask(ANA, "campaign set", budget="25")).text


async def test_data_outlasts_the_bot_being_removed_and_added_again(discord, process):
    await discord.dispatch("GUILD_CREATE", payloads.guild(SERVER))
    await discord.ask(GM, "campaign set", budget="20")
    await discord.ask(ANA, "seed", archetype="rogue", name="Vex")
    before = await summary(discord, ANA)
    await discord.dispatch("GUILD_DELETE", {"id": str(SERVER)})
    await discord.dispatch("GUILD_CREATE", payloads.guild(SERVER))
    assert await summary(discord, ANA) == before and (before["name"], before["budget"]) == ("Vex", 20)
