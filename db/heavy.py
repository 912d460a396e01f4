"""Work on very large characters, which would hold the event loop."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TypeVar

from db.roster import Roster

T = TypeVar("T")
_HEAVY_TEXT = 50_000
"""Of large characters together. Reading that much and working out its numbers takes about 10 ms."""


def is_heavy(rosters: Iterable[Roster]) -> bool:
    large = [len(entry.data) for roster in rosters for entry in roster.entries.values() if entry.is_large]
    return sum(large) > _HEAVY_TEXT


async def work_on(rosters: Iterable[Roster], work: Callable[[], T]) -> T:
    """In a thread if they are heavy. For any others, a thread would cost more than the work."""
    return await asyncio.to_thread(work) if is_heavy(rosters) else work()
