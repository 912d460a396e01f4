"""Registering the commands with Discord, so that each shows once."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord import app_commands

from cogs.core.client import Client
from cogs.core.replies import UNREACHABLE
from sheetsmith.log import log

_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
_DAILY_LIMIT = 30034
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 600
_COMPARED = ("description", "options", "contexts", "integration_types", "default_member_permissions", "nsfw")


def _stated(value: Any) -> Any:
    """A command without the fields that are empty or false, which Discord may leave out."""
    if isinstance(value, list):
        return [_stated(each) for each in value]
    if isinstance(value, dict):
        return {key: _stated(each) for key, each in value.items() if each is not False and each not in (None, [], {})}
    return value


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {command["name"]: _stated({key: command.get(key) for key in _COMPARED}) for command in commands}


class Registration:
    def __init__(self, bot: Client, dev_guild_id: int | None) -> None:
        self._bot = bot
        self._guild = discord.Object(dev_guild_id) if dev_guild_id else None
        self._tidied: set[int] = set()
        self._turn = asyncio.Lock()

    async def register(self) -> None:
        """Keeps trying until Discord has the commands. Meanwhile, those that it had before still work."""
        bot, guild = self._bot, self._guild
        if guild:
            bot.tree.copy_global_to(guild=guild)
        elif bot.application and bot.application.user_integration_config:
            self._offer_to_users()
        if bot.shard_ids and 0 not in bot.shard_ids:
            log.info("The process with shard 0 registers the commands")
            return
        # Before the sync, which fails on a server that the bot has not been invited to yet.
        log.info("Invite the bot: %s", discord.utils.oauth_url(bot.application_id or 0, permissions=_PERMISSIONS))
        seconds = _FIRST_RETRY_SECONDS
        while True:
            try:
                await self._sync_if_changed()
                return
            except (*UNREACHABLE, OSError) as error:
                log.error("Cannot register the commands. %s Trying again in %s s.", self._why(error), seconds)
            await asyncio.sleep(seconds)
            seconds = min(seconds * 2, _LONGEST_RETRY_SECONDS)

    async def _sync_if_changed(self) -> None:
        tree, guild = self._bot.tree, self._guild
        where = f"on server {guild.id}" if guild else "on every server"
        http, bot_id = self._bot.http, self._bot.application_id or 0  # `fetch_commands` misreads their contexts.
        registered = await (http.get_guild_commands(bot_id, guild.id) if guild else http.get_global_commands(bot_id))
        if _by_name(registered) == _by_name(command.to_dict(tree) for command in tree.get_commands(guild=guild)):
            log.info("The commands are up to date %s", where)
        else:
            await tree.sync(guild=guild)  # At a 429, discord.py logs the wait and sleeps through it.
            log.info("Commands registered %s", where)

    def _offer_to_users(self) -> None:
        """The commands that need no server. Discord refuses this unless User Install is ticked in the Portal."""
        for command in self._bot.tree.get_commands():
            if command.allowed_contexts:
                command.allowed_installs = app_commands.AppInstallationType(guild=True, user=True)
                command.allowed_contexts = app_commands.AppCommandContext(
                    guild=True, dm_channel=True, private_channel=True
                )
        link = discord.utils.oauth_url(self._bot.application_id or 0, scopes=["applications.commands"])
        log.info("Add it to an account: %s&integration_type=1", link)

    def _why(self, error: Exception) -> str:
        application, reason = self._bot.application, " ".join(str(error).split())[:400]
        if not isinstance(error, discord.HTTPException) or error.status >= 500:
            return f"Discord is out of reach ({reason})."
        if error.code == _DAILY_LIMIT:
            return "Discord allows 200 new ones a day."
        if self._guild and isinstance(error, discord.Forbidden | discord.NotFound):
            return "Invite the bot to the server in DEV_GUILD_ID."
        if application and application.user_integration_config and not application.guild_integration_config:
            return "Tick Guild Install in the Developer Portal (Installation)."
        return f"Discord refused them ({reason}). If that lasts, upgrade Sheetsmith or report this line."

    async def tidy(self, guild_id: int) -> None:
        """Removes what an earlier DEV_GUILD_ID left on a server. It looks once a run."""
        if guild_id in self._tidied:
            return
        self._tidied.add(guild_id)
        try:
            async with self._turn:  # One at a time stays inside Discord's rate limit.
                await self._tidy(discord.Object(guild_id))
        except UNREACHABLE as error:
            log.warning("Cannot look for leftover commands on server %s: %s", guild_id, error)

    async def _tidy(self, guild: discord.Object) -> None:
        tree = self._bot.tree
        if guild == self._guild:
            if await tree.fetch_commands():  # Removing those would take them from every other server.
                log.warning("Server %s shows each command twice. Clear DEV_GUILD_ID to show it once.", guild.id)
        elif await tree.fetch_commands(guild=guild):
            await tree.sync(guild=guild)
            log.info("Removed the commands that an earlier DEV_GUILD_ID left on server %s", guild.id)
