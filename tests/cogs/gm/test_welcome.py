"""A server's first five minutes."""

import re

import discord
import pytest

from sheetsmith.demo.typist import read_line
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
    assert not server.channel.history()[0].components


@pytest.mark.parametrize("game", ["Fifth edition", "Swords & Magic", "Freeform"])
async def test_its_steps_start_a_fight(table, game):
    server, welcome = await invited(table)
    steps = (await server.gm.click(welcome, game)).markdown.splitlines()
    answers = []
    for who, number in ((server.ana, "1."), (server.gm, "2.")):
        for line in re.findall("`(.+?)`", next(step for step in steps if step.startswith(number))):
            name, options = read_line(line, table.bot, [])
            answers.append(await who(f"/{name}", **options))
    board = next(each for each in answers if "starts a fight" in each)
    assert {"Join", "Act", "Next turn", "GM"} <= set(board.controls)
    assert "joins" in await server.ana.click(board, "Join")
    assert re.search("Goblin|[Bb]andit", (await server.gm("/fight show")).text)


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


@pytest.mark.parametrize("game", ["swords-and-magic", "5e"])
async def test_the_cards_four_commands_say_nothing_of_campaigns_maps_or_packs(gm, ana, game):
    await gm("/campaign set", game=game)
    for line in ("/sheet", "/roll 4d6", "/buy str 16", "/buy str 15", "/seed rogue", "/sheet"):
        answer = await ana(line)
        labels = [str(each.get("label", "")) for message in answer.messages for each in controls(message)]
        assert not re.search(r"(?i)\b(campaign|map|pack|homebrew)s?\b", " ".join([answer.text, *labels])), answer
