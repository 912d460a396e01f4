"""The Discord client, and what every command reaches through it."""

import asyncio
import random
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import discord
from discord import app_commands
from discord.ext import commands

from cogs.core.labels import Tree
from cogs.core.worker_queue import WorkerQueue
from db.store import Store

_REMEMBERED = 5000
_MOST_LOST_REPLIES = 1000
Outcome = Literal["answered", "refused", "repeated", "storage_fault", "discord_fault", "bug"]


class LostReply(NamedTuple):
    """The reply to a change that was saved, which Discord did not take."""

    user_id: int
    guild_id: int | None
    campaign_id: int | None
    request: object
    text: str


class Client(commands.AutoShardedBot):
    def __init__(self, db: Store, rng: random.Random, shard_count: int, shard_ids: Sequence[int] | None) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            shard_count=shard_count,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.shard_ids = list(shard_ids) if shard_ids else None
        self.db = db
        self.rng = rng
        self.workers = WorkerQueue()
        self.under_way: set[asyncio.Task[object] | None] = set()
        """The tasks that are answering an interaction."""
        self.lost_replies: deque[LostReply] = deque(maxlen=_MOST_LOST_REPLIES)
        self.stopping = False
        self.on_answered: Callable[[Interaction, Outcome, float], None] | None = None
        """Told how each command, button or form ended, and its seconds."""
        self._seen: OrderedDict[int, None] = OrderedDict()

    def is_new(self, interaction: discord.Interaction["Client"]) -> bool:
        """False for a second delivery, which would roll again and repeat the messages that follow its reply."""
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return True


Interaction = discord.Interaction[Client]
