"""Servers' books, kept between commands. One is used only while its mark is the stored one, so none is stale."""

import asyncio
import gc
import hashlib
import json
import logging
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

from pydantic import ValidationError

from db.queries import Queries
from rules.campaign import Campaign
from rules.content.book import Book
from rules.content.installed import NO_PACKS, InstalledPacks, keys_of
from rules.engine.game import Game
from rules.games import all_games

log = logging.getLogger("sheetsmith.db")
_ROOM = 100_000_000
"""Roughly, in bytes. Past it, the books that were used longest ago are let go."""
_LARGE_ENTRIES, _LARGE_TEXT = 150, 40_000
"""Past either, parsing a book as commands need it could hold the event loop."""
_cold: WeakKeyDictionary[Book, asyncio.Task[None] | None] = WeakKeyDictionary()
"""Large books that are not parsed yet, each with the task that is doing it."""
_warmed: set[str] = set()
"""The games whose own books are wholly parsed."""


class BookNotReady(Exception):
    """An edit's book must be warmed first, outside the transaction that other servers share."""

    def __init__(self, book: Book) -> None:
        self.book = book


@dataclass(slots=True)
class CachedPacks:
    mark: str
    packs: InstalledPacks
    large: bool
    weight: int
    """Roughly the bytes of memory that it takes."""
    campaigns: dict[str | None, tuple[Campaign, str | None]] = field(default_factory=dict)
    """By its stored settings, the last campaign that was made with these packs."""

    def keep(self, settings: str | None, read: tuple[Campaign, str | None]) -> None:
        book = read[0].book
        if self.large and not any(old.book is book for old, _ in self.campaigns.values()):
            _cold[book] = None
        self.campaigns = {settings: read}


@cache
def _cached() -> OrderedDict[int, CachedPacks]:
    """By server, the one that was used longest ago first."""
    return OrderedDict()


def mark_of(data: str) -> str:
    return hashlib.sha256(data.encode()).hexdigest()[:24]


async def cached_packs(reader: Queries, guild_id: int, mark: str) -> CachedPacks:
    servers = _cached()
    if (cached := servers.get(guild_id)) and cached.mark == mark:
        servers.move_to_end(guild_id)
        return cached
    mark, data = await reader.homebrew(guild_id)
    try:
        packs = InstalledPacks.model_validate_json(data)
    except ValidationError:
        log.warning("The homebrew of server %s is damaged, and is left out.", guild_id)
        packs = NO_PACKS
    entries = sum(len(keys_of(texts)) for texts in (packs.withdrawn, *packs.packs.values()))
    large = len(data) > _LARGE_TEXT or entries > _LARGE_ENTRIES
    servers[guild_id] = cached = CachedPacks(mark, packs, large, 20_000 + len(data) * (20 if large else 4))
    servers.move_to_end(guild_id)
    excess = sum(each.weight for each in servers.values()) - _ROOM
    while excess > 0 and len(servers) > 1:
        excess -= servers.popitem(last=False)[1].weight
    return cached


@lru_cache(maxsize=1024)
def _game_in(settings: str | None) -> Game | None:
    with suppress(ValueError, TypeError, AttributeError):  # Damaged settings are dealt with where they are read.
        return all_games().get(json.loads(settings or "{}").get("game"))
    return None


async def read_rulebook(settings: str | None) -> None:
    """A game's own book is read when a campaign first needs it, in a thread, so that other games do not wait."""
    if (game := _game_in(settings)) and game.name not in _warmed:
        await asyncio.to_thread(lambda: game.book.warm())
        _warmed.add(game.name)
        gc.freeze()  # It stays for ever, so no collection need hold the loop to look through it.


def require_warm(book: Book) -> None:
    if book.base and book in _cold:
        raise BookNotReady(book)


async def warm(book: Book) -> None:
    """Only that server's commands wait."""
    if book.base and book in _cold:
        task = _cold[book] = _cold[book] or asyncio.create_task(asyncio.to_thread(book.warm))
        try:
            await asyncio.shield(task)
        finally:
            _cold.pop(book, None)
