"""Several campaigns on one server."""

import json
import time

import discord
import pytest

from cogs.fights import nudges
from db import directory


@pytest.fixture
async def crypt(table, gm):
    """The channel of a second campaign, which `keeper` runs."""
    channel = table.server.guild.create_text_channel("crypt")
    await gm.at(channel).does("/campaign new Crypt")
    await gm.at(channel)("/campaign gm", member=table.keeper)
    return channel


async def playing_in(player):
    [row] = [row for row in (await player("/campaign list")).text.splitlines() if "(here)" in row]
    return row.partition(" (here)")[0]


async def thread_in(table, channel):
    made = await table.bot.get_channel(channel.id).create_thread(name="side", type=discord.ChannelType.public_thread)
    await table.env.settle()
    return next(each for each in channel.threads if each.id == made.id)


async def test_a_server_with_one_campaign_stores_and_says_nothing_new(table, ana):
    await ana.does("/seed rogue")
    for line in ("/sheet", "/party", "/character list", "/campaign show"):
        assert "Main" not in await ana(line)
    assert table.stored()["directory"] == []


async def test_each_campaign_has_its_own_rules_rolls_and_characters(table, gm, ana, crypt):
    await ana.does("/seed rogue", "/character rename Vex", "/roll stats")
    await table.keeper.at(crypt)("/campaign set", budget="31")
    await ana.at(crypt).refused("/sheet", "You have no character in Crypt yet")
    await ana.at(crypt).does("/roll stats", "/character rename Mole")
    await table.restart()
    assert "31" in await ana.at(crypt)("/campaign show") and "31" not in await ana("/campaign show")
    assert "Campaign: Main\nVex" in await ana("/sheet")
    assert "Campaign: Crypt\nMole" in await ana.at(crypt)("/sheet")
    party = await gm.at(crypt)("/party")
    assert "The party of Crypt: 1 character" in party and "1 ability roll made" in party


async def test_a_gm_of_one_is_a_player_in_the_others(table, gm, bo, crypt):
    keeper, free = table.keeper, table.server.guild.create_text_channel("free")
    await keeper.refused("/fight start", "Only a GM")
    await keeper.refused("/campaign rename Mine", "Only a GM of Main")
    await keeper.refused("/campaign gm", "That takes Manage Server", member=keeper)
    await bo.at(free).refused("/campaign new Heist", "Only a GM")
    await bo.at(free).refused("/campaign use Crypt", "Only a GM of Crypt")
    await keeper.at(free).does("/campaign new Heist")
    assert (await keeper.at(free)("/campaign gm", member=bo)).pinged == {bo.id}
    await bo.at(crypt).refused("/campaign use Heist", "belongs to Crypt")
    await bo.at(crypt).refused("/campaign new Third", "belongs to Crypt")
    await bo.refused("/campaign archive Crypt", "Only a GM of Crypt")
    assert list(await bo.completes("campaign use", "name")) == ["Heist"]
    await gm.does("/campaign use Main")
    await bo.refused("/campaign use Heist", "belongs to Main")
    assert "no longer a GM" in await keeper.at(free)("/campaign gm", member=bo)
    await bo.at(free).refused("/fight start", "Only a GM")


async def test_a_gm_role_counts_in_its_own_campaign_and_names_no_gms(table, gm):
    keeper, free = table.keeper, table.server.guild.create_text_channel("free")
    await gm("/campaign set", gm_role=table.server.role)
    await keeper.refused("/campaign gm", "not by role", member=keeper)
    await gm.at(free).does("/campaign new Heist")
    await keeper.at(free).refused("/fight start", "Only a GM")
    await keeper.does("/campaign new Third")


async def test_names(table, gm, crypt, monkeypatch):
    await gm.refused("/campaign new  cRYPT ", 'already a campaign called "Crypt"')
    await gm.refused("/campaign new main", 'already a campaign called "Main"')
    await gm.refused("/campaign rename Crypt", "already a campaign")
    await gm.refused("/campaign use Crpyt", "Crypt")
    await gm.refused("/campaign archive Nowhere", 'no campaign called "Nowhere"')
    await gm.refused("/campaign new Heist", "game", game="chess")
    await gm.refused("/campaign archive Main", "has to stay")
    await gm.does("/campaign rename **Tuesday** @everyone")
    assert await playing_in(gm) == "**Tuesday** @everyone"
    monkeypatch.setattr(directory, "MAX_CLAIMS", 1)
    await gm.refused("/campaign use crypt", "/campaign archive frees some")


async def test_the_hundredth_campaign_is_the_last_and_its_buttons_work(table, gm, ana):
    def fill(listed):
        for number in range(98):
            listed.create(f"Table {number}", listed.first.without_packs, gm.id)

    await table.bot.db.edit_directory(table.server.guild.id, fill)
    await gm.does("/campaign new Last")
    await gm.refused("/campaign new One more", "100 campaigns")
    await ana.does("/seed rogue")
    assert "Deleted" in await ana.click(await ana("/character delete Rogue"), "Delete")
    assert "Table 97" in (await (await ana("/campaign list")).file()).decode()


async def test_the_nearest_claim_decides(table, gm, ana):
    guild = table.server.guild
    category = guild.create_category("Friday")
    first, second, third = (guild.create_text_channel(name, category=category) for name in ("one", "two", "three"))
    await gm.at(third).does("/campaign use Main")
    started = await gm.at(first)("/campaign new Crypt")
    assert await playing_in(ana.at(second)) == "Main"
    assert "Only a GM of Crypt" in await ana.click(started, "Use it in the whole category")
    await gm.click(started, "Use it in the whole category")
    follows, claimed = await thread_in(table, second), await thread_in(table, first)
    await gm.at(claimed).does("/campaign new Heist")
    found = [await playing_in(ana.at(each)) for each in (first, second, third, follows, claimed, ana.channel)]
    assert found == ["Crypt", "Crypt", "Main", "Crypt", "Heist", "Main"]


async def test_a_channel_with_a_fight_does_not_change_hands(table, gm, ana):
    thread = await thread_in(table, gm.channel)
    await gm.at(thread).does("/fight start ogre")
    await gm.at(thread).refused("/campaign new Crypt", "has a fight in it")
    await gm.does("/campaign new Crypt", "/fight start goblin")
    await gm.refused("/campaign use Main", "has a fight in it")
    await gm.refused("/campaign archive Crypt", "has a fight under way")
    assert await playing_in(ana.at(thread)) == "Main" and "Ogre" in await ana.at(thread)("/fight show")
    await gm.at(thread).does("/fight end")
    assert await playing_in(ana.at(thread)) == "Crypt"


async def test_archiving_keeps_everything(table, ana, crypt):
    await ana.at(crypt).does("/seed rogue")
    question = await ana.at(crypt)("/character delete Rogue")
    await table.keeper.does("/campaign archive Crypt")
    assert await playing_in(ana.at(crypt)) == "Main"
    assert "archived" in await ana.click(question, "Delete")
    await ana.at(crypt).refused("/sheet", "no character on this server")
    assert "back from the archive" in await table.keeper("/campaign use crypt")
    assert "Rogue" in await ana("/sheet")


@pytest.mark.parametrize("archived", [False, True])
async def test_an_archived_campaign_sends_no_reminder(table, gm, ana, crypt, archived):
    await ana.at(crypt).does("/seed rogue")
    await gm.at(crypt)("/campaign set", nudge="1h")
    await gm.at(crypt).does("/gm ask will", *["/campaign archive Crypt"] * archived)
    await nudges.send_due(table.bot, time.time() + 2 * 3600)
    assert ("waits for your" in crypt.last_message.content) != archived


async def test_the_list_shows_only_channels_that_the_caller_can_see(table, gm, ana, crypt):
    hidden = table.server.private_channel()
    await gm.at(hidden).does("/campaign use Crypt")
    seen = await ana("/campaign list")
    assert f"Crypt · Swords & Magic · GM: <@{gm.id}>, <@{table.keeper.id}> · <#{crypt.id}>" in seen
    assert str(hidden.id) not in seen and str(hidden.id) in await gm("/campaign list")


async def test_a_button_and_its_form_work_in_a_gm_channel_of_another_campaign(table, gm, ana, crypt):
    screen = table.server.private_channel(table.keeper)
    await table.keeper.at(crypt)("/campaign set", approval=True, gm_channel=screen)
    await ana.at(crypt).does("/seed rogue", "/character finish")
    form = await table.keeper.click(screen.last_message, "Ask for changes…")
    assert "sends back" in await table.keeper.submit(form, reason="Too sly")
    await ana.at(crypt).does("/character finish")
    await table.keeper.click(screen.last_message, "Approve")
    assert "in play" in await ana.at(crypt)("/party")


async def test_a_button_stays_with_its_campaign_when_its_channel_changes_hands(gm, ana):
    await ana.does("/seed rogue")
    question = await ana("/character delete Rogue")
    await gm.does("/campaign new Crypt")
    await ana.does("/seed rogue")
    assert "Deleted" in await ana.click(question, "Delete")
    assert "Rogue" in await ana("/sheet")
    await gm.does("/campaign use Main")
    await ana.refused("/sheet", "no character in Main")


async def test_macros_are_the_members_in_every_campaign(ana, bo, crypt):
    await ana("/macro save zap", dice="1d1+40")
    await ana.at(crypt)("/macro save pow", dice="1d1+70")
    for player in (ana, ana.at(crypt)):
        assert "41" in await player("/roll zap") and "71" in await player("/roll pow")
    await ana.at(crypt).does("/macro delete zap")
    assert "zap" not in await ana("/macro list") and "pow" not in await bo.at(crypt)("/macro list")


async def test_sheets_by_dm_name_their_campaign(ana, crypt):
    await ana.does("/seed rogue")
    await ana.at(crypt).does("/seed cleric")
    chooser = await ana.in_dm("/sheet")
    options = chooser.controls["Pick a character"]["options"]
    assert {o["label"]: o["description"] for o in options} == {"Rogue": "Main, First", "Cleric": "Crypt, First"}
    assert "Campaign: Crypt\nCleric" in await ana.in_dm.pick(chooser, "Pick a character", "Cleric")


async def test_a_character_moves_whole_and_needs_approval(table, ana, crypt):
    await ana.at(crypt).does("/seed rogue")
    await ana.does("/seed rogue", "/gear add rope", "/character finish")
    before = (await ana.export())["character"]
    assert list(await ana.completes("character move", "campaign")) == ["Crypt"]
    question = await ana("/character move crypt")
    move = question.controls["Move"]
    assert "has moved to Crypt, as Rogue 2" in await ana.click(question, "Move")
    assert "out of date" in await ana.replay(question, move)
    await ana.refused("/sheet", "no character in Main")
    after = (await ana.at(crypt).export())["character"]
    assert (after["gear"], after["coins"], after["status"]) == (before["gear"], before["coins"], "draft")
    assert len(table.stored()["characters"]) == 2
    assert "asks a GM to approve" in await ana.at(crypt)("/character finish")


async def test_a_move_that_cannot_be_made_changes_nothing(table, gm, ana, crypt, monkeypatch):
    await gm.at(table.server.guild.create_text_channel("free"))("/campaign new Loose", game="freeform")
    await ana.does("/seed rogue")
    await ana.refused("/character move Loose", "only to a campaign of its own game")
    await ana.refused("/character move Main", "in Main already")
    await ana.refused("/character move Nowhere", "no campaign called")
    await gm.at(crypt)("/campaign set", banned="Stealth")
    question = await ana("/character move Crypt")
    assert "Stealth" in question
    monkeypatch.setattr("db.roster.MAX_CHARACTERS", 0)
    assert "You can keep 0 characters in Crypt" in await ana.click(question, "Move")
    await gm.does("/fight start ogre")
    await ana("/fight join")
    assert "is in a fight" in await ana.click(question, "Move")
    await gm.does("/campaign archive Crypt")
    await ana.refused("/character move Crypt", "is archived")
    assert "Rogue" in await ana("/sheet")


async def test_export_and_erasure_cover_every_campaign(table, crypt):
    keeper, server = table.keeper, str(table.server.guild.id)
    await keeper.does("/seed rogue")
    await keeper.at(crypt).does("/seed cleric", "/fight start ogre", "/fight join")
    data = json.loads(await (await keeper("/privacy export")).file())
    found = {each["campaign"]: each["characters"][0]["character"]["name"] for each in data["servers"]}
    assert found == {"Main": "Rogue", "Crypt": "Cleric"}
    assert data["gm_of"] == [{"server": server, "campaign": "Crypt"}]
    assert {row["server"] for kind in ("servers", "history", "fights") for row in data[kind]} == {server}
    question = await keeper("/privacy delete")
    assert "2 characters on 1 server" in question
    await keeper.click(question, "Delete everything")
    assert str(keeper.id) not in repr(table.stored())


async def test_another_servers_campaigns_are_its_own(table, crypt):
    other = table.another_server()
    await other.gm.refused("/campaign use Crypt", "no campaign called")
    await other.gm.does("/campaign new Crypt")
    await other.keeper.refused("/fight start", "Only a GM")


async def test_leaving_a_server_deletes_nothing(table, ana, crypt):
    await ana.at(crypt).does("/seed rogue")
    before = table.stored()
    table.bot.dispatch("guild_remove", table.bot.get_guild(table.server.guild.id))
    await table.env.settle()
    assert table.stored() == before
