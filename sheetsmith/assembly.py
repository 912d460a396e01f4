"""The bot, put together from its database and its cogs."""

import asyncio
import random
from typing import Any

import discord
import yarl

from cogs.core import answering
from cogs.core.client import Client, Interaction
from cogs.core.controls import route
from rules.dice import SystemDice
from sheetsmith.features import COGS
from sheetsmith.registration import Registration
from sheetsmith.settings import Settings, store_for

LOGIN_SECONDS = 60
"""For Discord to answer at each step of the start. Opening the database, which may migrate it, has no limit."""
_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_FEW_SERVERS = 100
"""Up to this, each is searched for leftover commands at the start; past it, when one is used."""


class _Sheetsmith(Client):
    _login_deadline: asyncio.Timeout

    def __init__(self, settings: Settings, rng: random.Random) -> None:
        super().__init__(store_for(settings), rng, settings.shard_count or 1, settings.shard_ids)
        self._registration = Registration(self, settings.dev_guild_id)
        self.tree.error(answering.on_tree_error)

    async def login(self, token: str) -> None:
        async with asyncio.timeout(LOGIN_SECONDS) as self._login_deadline:
            await super().login(token)  # It ends by calling `setup_hook`.

    async def setup_hook(self) -> None:
        self._login_deadline.reschedule(None)
        await self.db.open()
        await self.db.catch_up_on_erasures()
        for cog in COGS:
            await self.add_cog(cog(), override=True)
        async with asyncio.timeout(LOGIN_SECONDS):
            await self._registration.register()

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        """Each command raises three events, which mostly go unheard. An `on_interaction` would cost it a task."""
        method = f"on_{event_name}"
        if method in self.extra_events or event_name in self._listeners or hasattr(self, method):
            super().dispatch(event_name, *args, **kwargs)
        if event_name == "interaction" and args[0].type in _CONTROLS:
            super().dispatch("control", *args)
        elif event_name == "interaction" and "guild_id" in args[0].data:
            super().dispatch("server_command", *args)

    async def on_control(self, interaction: Interaction) -> None:
        await route(interaction)

    async def on_server_command(self, interaction: Interaction) -> None:
        """A command that is registered on this server alone."""
        assert interaction.guild_id
        await self._registration.tidy(interaction.guild_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if len(self.guilds) <= _FEW_SERVERS:
            await self._registration.tidy(guild.id)

    async def on_error(self, event_method: str, /, *args: object, **kwargs: object) -> None:
        if event_method != "on_control":  # Those have been logged, with an error id.
            await super().on_error(event_method, *args, **kwargs)

    async def close(self) -> None:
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
