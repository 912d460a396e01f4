"""Work on very large characters and maps, which would hold the event loop."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TypeVar

from db.edit import Edit
from db.roster import Roster
from rules.engine.fight import Fight

T = TypeVar("T")
_HEAVY_TEXT, _HEAVY_SQUARES = 50_000, 2500
"""Of large characters together, and of a map. Working on that much takes about 10 ms."""


def _much_text(rosters: Iterable[Roster]) -> bool:
    large = [len(each.data) for roster in rosters for each in roster.entries.values() if each.is_large]
    return sum(large) > _HEAVY_TEXT


def _has_wide_map(fight: Fight | None) -> bool:
    return bool(fight and fight.map and fight.map.terrain.width * fight.map.terrain.height > _HEAVY_SQUARES)


def is_heavy(subject: Roster | Edit | Fight) -> bool:
    if isinstance(subject, Roster):
        return _much_text([subject])
    if isinstance(subject, Edit):
        return subject.scope.is_heavy or _has_wide_map(subject.fight) or _much_text(subject.rosters.values())
    return _has_wide_map(subject)


async def work_on(subject: Roster | Edit | Fight, work: Callable[[], T]) -> T:
    """In a thread if it is heavy. For any other, a thread would cost more than the work."""
    return await asyncio.to_thread(work) if is_heavy(subject) else work()
