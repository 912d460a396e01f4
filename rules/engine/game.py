"""What games differ in. Each is a folder of rules/games, whose game.py has a subclass of Game."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from rules.character.model import Character, MemberTerms
from rules.character.sheet import Sheet
from rules.content.book import Book, built_in_book


class Game:
    name: ClassVar[str]
    """As it is stored, and typed in /campaign set."""
    title: ClassVar[str]
    sheet_class: ClassVar[type[Sheet]]
    fixed_settings: ClassVar[Mapping[str, object]] = {}
    """Campaign settings that mean nothing in this game, each with the value that it keeps."""

    @property
    def folder(self) -> Path:
        """Where its data files are."""
        return Path(inspect.getfile(type(self))).with_name("data")

    @property
    def book(self) -> Book:
        """Its built-in entries, read when they are first needed."""
        return built_in_book(self.name, self.folder)

    def sheet(self, book: Book, character: Character, terms: MemberTerms | None = None) -> Sheet:
        """`book` is this game's, with any packs over it."""
        return self.sheet_class(book, character, terms)
