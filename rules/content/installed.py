"""A server's packs as they are stored, and the book that they make."""

import json
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from pydantic import Field

from rules.content.book import Book
from rules.content.pack import Sections
from rules.model import CachingModel

Texts = dict[str, dict[str, str]]
"""By section and name, each entry's keys as JSON."""
Key = tuple[str, str]
"""An entry's section and name."""
Entries = dict[Key, dict[str, Any]]
"""Each entry's keys, parsed."""
Brought = tuple[tuple[str, str, str], ...]
"""Entries that came with an imported character: section, name and keys."""


def noun(section: str) -> str:
    """What one entry of a section is called."""
    return {"point_buy": "table", "goods": "goods", "classes": "class", "subclasses": "subclass"}.get(
        section, section.removesuffix("s")
    )


def label(key: Key) -> str:
    """`Frost Wolf (monster)`."""
    return f"{key[1]} ({noun(key[0])})"


def keys_of(texts: Sections) -> list[Key]:
    return [(section, name) for section, entries in texts.items() for name in entries]


def text_of(keys: dict[str, Any]) -> str:
    return json.dumps(keys, ensure_ascii=False, separators=(",", ":"))


def texts_of(entries: Entries) -> Texts:
    return united(*({section: {name: text_of(keys)}} for (section, name), keys in entries.items()))


def entries_of(texts: Texts) -> Entries:
    return {(section, name): json.loads(texts[section][name]) for section, name in keys_of(texts)}


def united(*several: Texts) -> Texts:
    """A later entry takes the place of an earlier one."""
    found: Texts = {}
    for texts in several:
        for section, entries in texts.items():
            found.setdefault(section, {}).update(entries)
    return found


class InstalledPacks(CachingModel):
    packs: dict[str, Texts] = Field(default_factory=dict)
    """By name, with the keys that each gives."""
    replaced: Texts = Field(default_factory=dict)
    """The entries that some pack replaces, with all their keys."""
    withdrawn: Texts = Field(default_factory=dict)
    """Entries that no pack has any more, and that are in use."""
    games: dict[str, str] = Field(default_factory=dict)
    """By pack, the game whose book it was checked against."""

    def over(self, built_in: Book) -> Book:
        """A game's book with these packs laid over it. It is the same object each time."""
        if not (self.packs or self.withdrawn):
            return built_in
        if built_in not in self._books:
            self._books[built_in] = _ServerBook(built_in, self)
        return self._books[built_in]

    @cached_property
    def _books(self) -> dict[Book, Book]:
        return {}


NO_PACKS = InstalledPacks()


def _completed(built_in: Book, replaced: Texts) -> Texts:
    """A replacement is stored whole, so one from release 2.0 lacks the keys that the book's entry has gained."""
    found = united(replaced)
    for section in ("weapons", "armor", "effects", "skills"):
        for name, text in replaced.get(section, {}).items():
            if entry := built_in.sections[section].get(name):
                keys = entry.model_dump(mode="json", exclude_unset=True, exclude={"name"})
                with suppress(ValueError, TypeError):  # A damaged entry is reported when it is used.
                    found[section][name] = json.dumps(keys | json.loads(text), separators=(",", ":"))
    return found


class _ServerBook(Book):
    def __init__(self, built_in: Book, packs: InstalledPacks) -> None:
        texts = united(packs.withdrawn, *packs.packs.values(), _completed(built_in, packs.replaced))
        super().__init__(built_in, texts, set(keys_of(packs.withdrawn)) or ())
        self.packs = packs


def installed_packs(book: Book) -> InstalledPacks:
    """For a campaign's book."""
    return book.packs if isinstance(book, _ServerBook) else NO_PACKS


@lru_cache(maxsize=64)
def with_brought(book: Book, brought: Brought) -> Book:
    """One character's own book. Where the server has an entry, that one counts."""
    texts = united(*({section: {name: text}} for section, name, text in brought if name not in book.sections[section]))
    return Book(book, texts, set(keys_of(texts))) if texts else book
