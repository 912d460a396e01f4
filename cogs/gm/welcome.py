"""The bot's first message on a new server. It asks which game, and then offers a first fight."""

from contextlib import suppress

import discord
from discord.ext import commands

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import UNREACHABLE, Reply
from cogs.core.text import lines
from cogs.fights import gm_panel, joining
from cogs.gm.campaign import change_rules
from cogs.play.table import Table, at_table
from rules.games import all_games, game_named

_QUESTION = """\
## Thanks for adding Sheetsmith
It makes characters, rolls dice and runs fights. **Which game do you play?**
-# A GM answers: anyone with Manage Server. Freeform is for any other game."""
_FIRST_FIGHT = """\
The GM starts a fight and picks its monsters, and players tap **Join**.
-# `/help` has the rest. `/campaign set` changes the game and its rules."""


def _first_open_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """The one where Discord greets new members, or else the top one that the bot may write in."""
    channels = filter(None, [guild.system_channel, *guild.text_channels])
    return next((each for each in channels if each.permissions_for(guild.me).send_messages), None)


class Welcome(commands.Cog):
    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        games = [
            button(game.title[0].upper() + game.title[1:], actions.WELCOME.id(ANYONE, name), Style.primary)
            for name, game in sorted(all_games().items(), key=lambda each: each[0] == "freeform")
        ]
        if guild.me and (channel := _first_open_channel(guild)):
            with suppress(*UNREACHABLE):  # Every command works without it.
                await channel.send(**Reply(_QUESTION, view=view(games)).fields(None))


@actions.WELCOME
async def _play(interaction: Interaction, name: str) -> Reply:
    game = game_named(name)
    reply = await change_rules(interaction, lambda edit: edit.campaign.set(game=name))
    if reply.private or reply.file:  # It asks before it sets characters aside, or hands damaged settings back.
        return reply
    text = lines(f"## This server plays {game.title}", game.help.first_character, _FIRST_FIGHT)
    return Reply(
        text, view=view([button("Start a fight", actions.FIRST_FIGHT.id(ANYONE), Style.primary)]), replaces=True
    )


@actions.FIRST_FIGHT
async def _start_a_fight(interaction: Interaction) -> Reply:
    def start(table: Table) -> Reply:
        board = joining.start(table, None, None)
        board.then.append(gm_panel.adding(table, "", ""))
        return board

    return await at_table(interaction, start)
