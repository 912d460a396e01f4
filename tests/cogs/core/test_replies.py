"""How a reply is delivered, and whom it notifies."""

import discord
import pytest
from discord.ext import commands

from cogs.core.answering import command
from cogs.core.client import Interaction
from cogs.core.controls import TextBox, form
from cogs.core.replies import Reply, defer, stall
from tests.support.table import pinged


@pytest.mark.parametrize("deferred", [False, True])
async def test_a_reply_pings_those_it_lists_and_nobody_else(table, gm, ana, bo, deferred):
    text = f"<@{ana.id}> <@{bo.id}> <@{gm.id}> <@&{table.server.role.id}> @everyone"
    elsewhere = table.server.guild.create_text_channel("gm")

    class Calling(commands.Cog):
        @command("Calls on a player.")
        async def call(self, interaction: Interaction) -> Reply:
            if deferred:
                await defer(interaction, private=False)
            later = [Reply(text), Reply(text, pings=[bo.id]), Reply(text, pings=[gm.id], channel_id=elsewhere.id)]
            return Reply(text, pings=[ana.id, ana.id], then=later)

    await table.bot.add_cog(Calling())
    await table.bot.tree.sync()
    answer = await ana("/call")
    assert [pinged(message) for message in answer.public] == [{ana.id}, set(), {bo.id}]
    assert table.env.backend.get_message(elsewhere.id, elsewhere.last_message.id).ping_user_ids == [gm.id]
    assert not any(message._message.ping_role_ids or message._message.mention_everyone for message in answer.public)


async def test_a_form_that_comes_too_late_says_so(table, ana):
    class Slow(commands.Cog):
        @command("Takes so long that its answer is deferred.")
        async def slow(self, interaction: Interaction) -> discord.ui.Modal:
            stall(interaction)
            return form("Late", "late", name=TextBox(10))

    await table.bot.add_cog(Slow())
    await table.bot.tree.sync()
    await ana.refused("/slow", "too busy to open that form")
