"""The bot, put together from its database and its cogs."""

import asyncio
import random
from contextlib import suppress

import discord
import yarl

from cogs.core import answering
from cogs.core.client import Client, Interaction
from cogs.core.controls import route
from rules.dice import SystemDice
from sheetsmith.features import COGS
from sheetsmith.log import log
from sheetsmith.ownership import Ownership
from sheetsmith.registration import Registration
from sheetsmith.settings import Settings, store_for

LOGIN_SECONDS = 60
"""For Discord to answer at each step of the start. Opening the database, which may migrate it, has no limit."""
_REGISTER_SECONDS = 5
"""The start waits this long for the commands to be registered, and then leaves that to go on by itself."""
_SPARE_LOGINS = 10
"""Left unused, as other processes may be logging in at the same moment."""
_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_FEW_SERVERS = 100
"""Up to this, each is searched for leftover commands at the start; past it, when one is used."""


async def wait_for_logins(bot: Client, settings: Settings, needed: int) -> None:
    """Discord allows so many gateway logins a day, and resets the token of a bot that makes more."""
    try:
        while True:
            limit = await asyncio.wait_for(bot.fetch_session_start_limits(), LOGIN_SECONDS)
            if limit.remaining >= min(needed + _SPARE_LOGINS, limit.total):
                return
            seconds = limit.reset_after / 1000 + 1
            log.warning("Only %s of today's logins are left. Waiting %.0f min for more", limit.remaining, seconds / 60)
            await asyncio.sleep(seconds)
    except discord.GatewayNotFound:
        if not settings.discord_gateway_url:  # A proxy need not have this route.
            raise


class _Sheetsmith(Client):
    _login_deadline: asyncio.Timeout
    _registering: asyncio.Task[None] | None = None

    def __init__(self, settings: Settings, rng: random.Random) -> None:
        super().__init__(store_for(settings), rng, settings.shard_count or 1, settings.shard_ids)
        self._settings = settings
        self._registration = Registration(self, settings.dev_guild_id)
        self.tree.error(answering.on_tree_error)

    async def login(self, token: str) -> None:
        async with asyncio.timeout(LOGIN_SECONDS) as self._login_deadline:
            await super().login(token)  # It ends by calling `setup_hook`.

    async def setup_hook(self) -> None:
        self._login_deadline.reschedule(None)
        ownership = Ownership(self._settings, self.application_id)
        ownership.check()
        await self.db.open()
        ownership.take()
        await self.db.catch_up_on_erasures()
        for cog in COGS:
            await self.add_cog(cog(), override=True)
        self._registering = asyncio.create_task(self._registration.register())
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(self._registering), _REGISTER_SECONDS)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await super().before_identify_hook(shard_id, initial=initial)
        if not initial:  # The start has just checked.
            await wait_for_logins(self, self._settings, 1)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in _CONTROLS:
            await route(interaction)
        elif interaction.guild_id and "guild_id" in (interaction.data or ()):  # It is registered on this server alone.
            await self._registration.tidy(interaction.guild_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if len(self.guilds) <= _FEW_SERVERS:
            await self._registration.tidy(guild.id)

    async def on_error(self, event_method: str, /, *args: object, **kwargs: object) -> None:
        if event_method != "on_interaction":  # A control's fault has been logged, with an error id.
            await super().on_error(event_method, *args, **kwargs)

    async def close(self) -> None:
        if self._registering:
            self._registering.cancel()
        try:
            await super().close()
        finally:
            await self.db.close()
            self.workers.close()


def create_bot(settings: Settings | None = None, rng: random.Random | None = None) -> Client:
    """The bot, not yet connected. It opens its database as it logs in, and closes it in `close()`."""
    settings = settings or Settings()
    if settings.discord_api_url:
        discord.http.Route.BASE = settings.discord_api_url.rstrip("/")
    if settings.discord_gateway_url:
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)
    return _Sheetsmith(settings, rng or SystemDice())
