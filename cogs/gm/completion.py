"""Autocomplete for the settings that name a book's entries."""

from typing import Any

from cogs.core import access
from cogs.core.choices import Choices, plain
from cogs.core.client import Interaction
from rules.games import all_games
from rules.names import Index, fold, split_names, tidy


async def games(interaction: Interaction, text: str) -> Choices:
    return plain([*(name for name in all_games() if fold(text) in name), tidy(text)])


async def tables(interaction: Interaction, text: str) -> Choices:
    names = (await access.read(interaction)).campaign.table_names
    return plain([tidy(text), *(name for name in names if fold(text) in fold(name))])


async def bans(interaction: Interaction, text: str) -> Choices:
    """It completes the last name. The setting takes the whole list, so it starts from the present one."""
    roster = await access.read(interaction)
    book = roster.book
    if not tidy(text):
        return plain(["; ".join(roster.rules.banned), "none"])
    *before, last = split_names(text, lambda name: bool(book.contents.name_of(name))) or [""]
    indexes: list[Index[Any]] = [
        book.races,
        book.seeds,
        book.skills.index,
        book.items,
        book.classes,
        book.subclasses,
        book.backgrounds,
        book.feats,
    ]
    found = [name for name in book.contents.suggest(last) if any(index.name_of(name) for index in indexes)]
    return plain([tidy(text), *("; ".join([*before, name]) for name in found)])
