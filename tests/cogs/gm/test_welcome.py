"""A server's first five minutes."""

import re

import discord
import pytest

from sheetsmith.demo.typist import read_line
from tests.support.fighting import board, choose, standing
from tests.support.table import controls


async def joined(table, guild):
    """SimCord makes a server with the bot already on it, so this sends the event of being added."""
    await table.env.settle()
    table.bot.dispatch("guild_join", table.bot.get_guild(guild.id))
    await table.env.settle()


async def invited(table):
    server = table.another_server()
    await joined(table, server.guild)
    [welcome] = server.channel.history()
    return server, welcome


async def test_it_asks_one_question_which_only_a_gm_answers(table):
    server, welcome = await invited(table)
    assert welcome.content.count("?") == 1
    assert [each.label for each in welcome.components[0].children] == ["Fifth edition", "Swords & Magic", "Freeform"]
    before = table.stored()
    refusal = await server.ana.click(welcome, "Fifth edition")
    assert refusal.private and "Only a GM" in refusal and table.stored() == before
    await table.restart()
    assert "plays fifth edition" in await server.gm.click(welcome, "Fifth edition")
    assert "Rogue 1" in await server.ana("/seed rogue")
    assert [each.label for each in server.channel.history()[0].components[0].children] == ["Start a fight"]


async def first_fight(table, game):
    """The server, the board, and the page on which the GM adds monsters."""
    server, welcome = await invited(table)
    started = await server.gm.click(await server.gm.click(welcome, game), "Start a fight")
    board, adding = started.messages
    assert not board.ephemeral and adding.ephemeral
    return server, started, adding


@pytest.mark.parametrize(
    ("game", "monster", "hero", "strike"),
    [
        ("Fifth edition", "Goblin Warrior", "Fighter", "Attack Goblin Warrior"),
        ("Swords & Magic", "Goblin", "Barbarian", "Attack Goblin"),
    ],
)
async def test_a_first_fight_needs_no_typing(table, game, monster, hero, strike):
    server, started, adding = await first_fight(table, game)
    gm, ana = server.gm, server.ana
    assert "The GM button adds foes" in board(started)
    assert "Only a GM" in await ana.click(server.channel.history()[0], "Start a fight")
    adding = await gm.click(started, "GM")
    assert "Next turn" not in adding.controls
    adding = await gm.click(await choose(gm, adding, "Monster", monster), "Add foe")
    await choose(ana, await ana.click(started, "Join"), "Pick a ready-made character", hero)
    assert set(await standing(gm)) == {monster, hero} and "adds foes" not in board(started)
    assert "'s turn" in await gm.click(adding, "Next turn")
    assert f"{hero} attacks {monster}" in await ana.click(await ana.click(started, "Act"), strike)


async def test_freeform_is_told_what_to_type(table):
    server, started, adding = await first_fight(table, "Freeform")
    for line in re.findall("`(.+?)`", server.channel.history()[0].content.splitlines()[1]):
        name, options = read_line(line, table.bot, [])
        await server.ana(f"/{name}", **options)
    assert "joins" in await server.ana.click(started, "Join")
    assert "`/fight add` and its `stats`" in adding.content


async def test_a_late_answer_asks_before_it_sets_characters_aside(table):
    server, welcome = await invited(table)
    await server.ana.does("/seed rogue")
    question = await server.gm.click(welcome, "Fifth edition")
    assert question.private and "Change the game" in question
    assert "Rogue seed" in await server.ana("/sheet")


async def test_it_passes_over_a_channel_that_it_cannot_write_in(table):
    guild = table.env.create_guild("Quiet")
    hushed = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    rules, chat = guild.create_text_channel("rules", overwrites=hushed), guild.create_text_channel("chat")
    await joined(table, guild)
    assert not rules.history() and "Which game" in chat.history()[0].content


@pytest.mark.parametrize("game", ["swords-and-magic", "5e", "freeform"])
async def test_the_cards_four_commands_say_nothing_of_campaigns_maps_or_packs(gm, ana, game):
    await gm("/campaign set", game=game)
    for line in ("/sheet", "/roll 4d6", "/buy str 16", "/buy str 15", "/seed rogue", "/sheet"):
        answer = await ana(line)
        labels = [str(each.get("label", "")) for message in answer.messages for each in controls(message)]
        assert not re.search(r"(?i)\b(campaign|map|pack|homebrew)s?\b", " ".join([answer.text, *labels])), answer
