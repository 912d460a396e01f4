"""Servers' books, kept between commands. One is used only while its mark is the stored one, so none is stale."""

import asyncio
import hashlib
import logging
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cache
from weakref import WeakKeyDictionary

from pydantic import ValidationError

from db.engine import Reader
from rules.character.campaign import Campaign
from rules.content.book import BUILT_IN, Book
from rules.content.installed import InstalledPacks, keys_of
from rules.content.other_games import for_other_games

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
class Held:
    mark: str
    book: Book
    weight: int
    campaigns: dict[str | None, tuple[Campaign, str | None]] = field(default_factory=dict)
    """By its stored settings, the last campaign that was made with this book."""


class _Books:
    def __init__(self) -> None:
        self.held: OrderedDict[int, Held] = OrderedDict()
        self._weight = 0

    def keep(self, guild_id: int, held: Held) -> None:
        old = self.held.pop(guild_id, None)
        self.held[guild_id] = held
        self._weight += held.weight - (old.weight if old else 0)
        while self._weight > _ROOM and len(self.held) > 1:
            self._weight -= self.held.popitem(last=False)[1].weight


@cache
def _books() -> _Books:
    return _Books()


def mark_of(data: str) -> str:
    return hashlib.sha256(data.encode()).hexdigest()[:24]


async def held_book(reader: Reader, guild_id: int, mark: str) -> Held:
    books = _books()
    if (held := books.held.get(guild_id)) and held.mark == mark:
        books.held.move_to_end(guild_id)
        return held
    mark, data = await reader.homebrew(guild_id)
    try:
        book = InstalledPacks.model_validate_json(data).book
    except ValidationError:
        log.warning("The homebrew of server %s is damaged, and is left out.", guild_id)
        book = BUILT_IN
    large = book.base and (len(data) > _LARGE_TEXT or len(keys_of(book.texts)) > _LARGE_ENTRIES)
    if large:
        _cold[book] = None
    held = Held(mark, book, 20_000 + len(data) * (20 if large else 4))
    books.keep(guild_id, held)
    return held


def require_warm(book: Book) -> None:
    if book.base and book in _cold:
        raise Cold(book)


def _parse(book: Book) -> None:
    book.warm()
    for_other_games(book).warm()


async def warm(book: Book) -> None:
    """Only that server's commands wait."""
    if book.base and book in _cold:
        task = _cold[book] = _cold[book] or asyncio.create_task(asyncio.to_thread(_parse, book))
        try:
            await asyncio.shield(task)
        finally:
            _cold.pop(book, None)
