"""The same bot on a simulated server, in the browser. Nothing here reaches Discord."""

import asyncio
import random
import tempfile
import webbrowser
from collections.abc import Sequence
from pathlib import Path

import discord
import simcord

from cogs.core.client import Client, Interaction
from cogs.core.replies import Reply
from rules.games import game_named
from rules.names import listing
from sheetsmith.assembly import create_bot
from sheetsmith.demo import campaigns
from sheetsmith.demo.page import open_page, show_channel
from sheetsmith.demo.ready_fight import ready_fight_button
from sheetsmith.demo.typist import Typist
from sheetsmith.errors import CannotRun
from sheetsmith.running import until_signalled
from sheetsmith.settings import Settings

_HOME = "table"
_NEW_SERVER = "new-server"
_OTHER_CHANNELS = listing(
    [f"`#{each.channel}` for {game_named(each.game).title}" for each in campaigns.CAMPAIGNS], "or"
)
_WELCOME = f"""\
## Welcome to Sheetsmith
Type each below, then Enter:
1. `/roll 4d6` rolls your six ability scores.
2. `/buy str 16` buys a score with points instead.
3. `/seed rogue` takes a ready-made character.
4. `/sheet` shows it.

Or try `/build` or `/help`. Options go by name: `/sheet format:png`.
**Viewing as**, at the top, switches between two players and the GM.
This channel plays Swords & Magic. Type {_OTHER_CHANNELS}.
`#{_NEW_SERVER}` invites the bot to a new server, with you as its GM.
-# This server is simulated, and forgets everything when you stop it."""
_DIRECT = "-# Your direct message. The demo has no inbox, so it is shown here."


def _show_direct_messages(bot: Client, members: list[Typist]) -> None:
    """The page has no inbox, so what a command sent by DM is repeated there, to its reader alone."""
    users = {member.id: member.user for member in members}
    shown: set[int] = set()

    async def on_app_command_completion(interaction: Interaction, _: object) -> None:
        for message in users[interaction.user.id].dm_channel.history():
            if message.id not in shown:
                shown.add(message.id)
                files = [await attachment.to_file() for attachment in message.attachments]
                text = f"{_DIRECT}\n{message.content}"
                await interaction.followup.send(text, embeds=message.embeds, files=files, ephemeral=True)

    bot.add_listener(on_app_command_completion)


async def _keep_time(env: simcord.Env, bot: Client) -> None:
    """SimCord's clock stands still unless it is moved, and a cooldown would never end."""
    while True:
        await asyncio.sleep(1)
        if not bot.under_way:
            env.backend.advance_clock(1)


def _seat(
    env: simcord.Env,
    bot: Client,
    guild: simcord.GuildHandle,
    users: Sequence[simcord.UserHandle],
    channels: Sequence[simcord.ChannelHandle],
) -> list[Typist]:
    """Makes the users members of a server. The last is its GM."""
    role = guild.create_role("Game master", permissions=discord.Permissions(manage_guild=True))
    added = [guild.add_member(user, roles=[role] if user is users[-1] else []) for user in users]
    members = [Typist(env, guild, user) for user in users]
    for member in members:
        member.seat(env, bot, [*added, role, *channels])
    return members


async def _invite(
    env: simcord.Env, bot: Client, users: Sequence[simcord.UserHandle]
) -> tuple[simcord.ChannelHandle, list[Typist]]:
    """A server that has just added the bot. SimCord makes one with the bot on it, so the event is sent from here."""
    guild = env.create_guild("Your server")
    channel = guild.create_text_channel(_NEW_SERVER, topic=f"Type #{_HOME} to leave it")
    members = _seat(env, bot, guild, users, [channel])
    await env.settle()
    bot.dispatch("guild_join", bot.get_guild(guild.id))
    await env.settle()
    return channel, members


async def _host(env: simcord.Env, bot: Client, port: int | None, open_browser: bool) -> None:
    env.backend.bot_user.name = "Sheetsmith"
    guild = env.create_guild("Sheetsmith demo")
    table = guild.create_text_channel(_HOME, topic="Make a character, then play it")
    others = [guild.create_text_channel(each.channel, topic=each.name) for each in campaigns.CAMPAIGNS]
    channels = {each.name: each for each in (table, *others)}
    users = [env.create_user(name) for name in ("Player 1", "Player 2", "GM")]
    *players, gm = members = _seat(env, bot, guild, users, list(channels.values()))
    _show_direct_messages(bot, members)
    await env.settle()
    fight_button = ready_fight_button(gm.id, [each.id for each in players])
    for channel, campaign in zip(others, campaigns.CAMPAIGNS, strict=True):
        await campaigns.start(bot, gm, channel, campaign, _HOME, fight_button)
    await bot.get_partial_messageable(table.id).send(**Reply(_WELCOME, view=fight_button).fields(None))

    async def go_to(name: str, user_id: int) -> discord.Message | None:
        there, seated = channels.get(name), members
        if name == _NEW_SERVER:
            (there, seated), user_id = await _invite(env, bot, users), gm.id
        if there is None:
            return None
        for member in seated:
            member.go_to = go_to
        show_channel(page, there, seated, user_id)
        return there.history(viewer=next(each for each in seated if each.id == user_id))[-1]

    async with open_page(env, table, members, port) as page:
        for member in members:
            member.go_to = go_to
        print(f"The demo is at {page.url}\nCtrl-C stops it.", flush=True)
        if open_browser:
            webbrowser.open(page.url)
        clock = asyncio.create_task(_keep_time(env, bot))
        await until_signalled(page.wait_closed())
        clock.cancel()


async def serve(port: int | None, open_browser: bool, rng: random.Random | None = None) -> None:
    with tempfile.TemporaryDirectory(prefix="sheetsmith-demo-") as folder:
        bot = create_bot(Settings.model_construct(database_path=Path(folder) / "demo.db"), rng)
        try:
            async with simcord.run(bot, check_errors=False, settle_timeout=30) as env:
                await _host(env, bot, port, open_browser)
        except simcord.SetupError as error:
            raise CannotRun(f"Cannot start the demo: {error}. Try another --port.") from None
        finally:
            await bot.close()
