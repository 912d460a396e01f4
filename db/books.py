"""Servers' books, kept between commands. One is used only while its mark is the stored one, so none is stale."""

import asyncio
import hashlib
import logging
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cache
from weakref import WeakKeyDictionary

from pydantic import ValidationError

from db.queries import Queries
from rules.campaign import Campaign
from rules.content.book import Book
from rules.content.installed import NO_PACKS, InstalledPacks, keys_of

log = logging.getLogger("sheetsmith.db")
_ROOM = 100_000_000
"""Roughly, in bytes. Past it, the books that were used longest ago are let go."""
_LARGE_ENTRIES, _LARGE_TEXT = 150, 40_000
"""Past either, parsing a book as commands need it could hold the event loop."""
_cold: WeakKeyDictionary[Book, asyncio.Task[None] | None] = WeakKeyDictionary()
"""Large books that are not parsed yet, each with the task that is doing it."""


class Cold(Exception):
    """An edit's book must be warmed first, outside the transaction that other servers share."""

    def __init__(self, book: Book) -> None:
        self.book = book


@dataclass(slots=True)
class CachedPacks:
    mark: str
    packs: InstalledPacks
    large: bool
    weight: int
    campaigns: dict[str | None, tuple[Campaign, str | None]] = field(default_factory=dict)
    """By its stored settings, the last campaign that was made with these packs."""

    def keep(self, settings: str | None, read: tuple[Campaign, str | None]) -> None:
        book = read[0].book
        if self.large and not any(old.book is book for old, _ in self.campaigns.values()):
            _cold[book] = None
        self.campaigns = {settings: read}


class _Cache:
    def __init__(self) -> None:
        self.cached: OrderedDict[int, CachedPacks] = OrderedDict()
        self._weight = 0

    def keep(self, guild_id: int, cached: CachedPacks) -> None:
        old = self.cached.pop(guild_id, None)
        self.cached[guild_id] = cached
        self._weight += cached.weight - (old.weight if old else 0)
        while self._weight > _ROOM and len(self.cached) > 1:
            self._weight -= self.cached.popitem(last=False)[1].weight


@cache
def _books() -> _Cache:
    return _Cache()


def mark_of(data: str) -> str:
    return hashlib.sha256(data.encode()).hexdigest()[:24]


async def cached_packs(reader: Queries, guild_id: int, mark: str) -> CachedPacks:
    books = _books()
    if (cached := books.cached.get(guild_id)) and cached.mark == mark:
        books.cached.move_to_end(guild_id)
        return cached
    mark, data = await reader.homebrew(guild_id)
    try:
        packs = InstalledPacks.model_validate_json(data)
    except ValidationError:
        log.warning("The homebrew of server %s is damaged, and is left out.", guild_id)
        packs = NO_PACKS
    entries = sum(len(keys_of(texts)) for texts in (packs.withdrawn, *packs.packs.values()))
    large = len(data) > _LARGE_TEXT or entries > _LARGE_ENTRIES
    cached = CachedPacks(mark, packs, large, 20_000 + len(data) * (20 if large else 4))
    books.keep(guild_id, cached)
    return cached


def require_warm(book: Book) -> None:
    if book.base and book in _cold:
        raise Cold(book)


async def warm(book: Book) -> None:
    """Only that server's commands wait."""
    if book.base and book in _cold:
        task = _cold[book] = _cold[book] or asyncio.create_task(asyncio.to_thread(book.warm))
        try:
            await asyncio.shield(task)
        finally:
            _cold.pop(book, None)
