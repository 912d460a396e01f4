"""Costly work (pictures and odds), kept in worker processes and shared fairly between members."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import discord
from discord.ext.commands import Cooldown, CooldownMapping

from cogs.core.worker import Worker
from rules.errors import RuleError

USES, PERIOD_SECONDS = 12, 30
_AT_ONCE_A_MEMBER = 2
_AT_ONCE = 100


class WorkerQueue:
    """Jobs are shared out by what they load, so that only one worker holds the books, and only one holds Typst."""

    def __init__(self) -> None:
        self.rules = Worker(seconds=30)
        """Works out odds, and reads maps' files and large imports."""
        self.pictures = Worker(seconds=30)
        """Typesets sheets and charts."""
        self.maps = Worker(seconds=15, is_frugal=False)
        """Draws maps and nothing else, since a board waits for it."""
        self._cooldowns = CooldownMapping[int](Cooldown(USES, PERIOD_SECONDS), lambda user_id: user_id)
        self._waiting: Counter[int] = Counter()

    @contextmanager
    def admit(self, interaction: discord.Interaction[Any]) -> Iterator[None]:
        """A place in the queue, or a refusal for a member who floods it."""
        user_id, now = interaction.user.id, interaction.created_at.timestamp()
        if self._waiting[user_id] >= _AT_ONCE_A_MEMBER:
            raise RuleError("Cooldown: your last ones are still being made. Try again when they arrive.")
        if self._waiting.total() >= _AT_ONCE:
            raise RuleError("Too many pictures are being drawn right now. Try again in a minute.")
        if wait := self._cooldowns.update_rate_limit(user_id, now):
            raise RuleError(
                f"Cooldown: pictures, odds and large files are limited to {USES} in {PERIOD_SECONDS} seconds. "
                f"Try again in {math.ceil(wait)} s."
            )
        self._waiting[user_id] += 1
        try:
            yield
        finally:
            self._waiting -= Counter([user_id])

    def close(self) -> None:
        self.rules.stop()
        self.pictures.stop()
        self.maps.stop()
