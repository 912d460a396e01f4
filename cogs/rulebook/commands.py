"""/lookup."""

import discord
from discord import app_commands
from discord.ext import commands

from cogs.core import access, choices
from cogs.core.answering import ANYWHERE, Text, command
from cogs.core.client import Interaction
from cogs.core.replies import COLOUR, Reply
from cogs.rulebook.entries import lookup_embed
from cogs.rulebook.monsters import monster_embed
from cogs.rulebook.terms import TERMS
from rules.content.book import Book
from rules.errors import RuleError
from rules.names import MAX_NAME, did_you_mean, fold, matches, tidy

_MONSTER = " (monster)"
"""Tells the monsters' Elf from the race."""


def _names(book: Book) -> dict[str, str]:
    """Each name that can be looked up, with its folded form. A game with no XR has only its own packs'."""
    entries = book.contents.offered() | TERMS.offered()
    if book.is_other_game:
        own = {name for section in book.sections for name in book.homebrew(section)}
        entries = {name: folded for name, folded in entries.items() if name in own}
    monsters = book.monsters.offered().items()
    return entries | {name + _MONSTER if name in entries else name: folded for name, folded in monsters}


async def _complete(interaction: Interaction, text: str) -> choices.Choices:
    book = await access.book(interaction)
    names, exact = _names(book), book.contents.name_of(text) or book.monsters.name_of(text)
    exact = exact or TERMS.name_of(text)
    return choices.plain([*([exact] if exact and exact in names else []), *matches(text, names)])


class Rulebook(commands.Cog, description="The rulebook"):
    @ANYWHERE
    @app_commands.autocomplete(name=_complete)
    @command("Look up a skill, spell, condition, weapon, armor, item, race, seed or monster.", name="Its name")
    async def lookup(self, interaction: Interaction, name: Text) -> Reply:
        book, bare = await access.book(interaction), fold(name).removesuffix(_MONSTER)
        if book.is_other_game and not (book.contents.name_of(name) in _names(book) or book.monsters.get(bare)):
            hint = did_you_mean(name, _names(book))
            raise RuleError(f"The bot has no rulebook for this game, only this server's /homebrew entries.{hint}")
        if bare == fold(name) and (embed := lookup_embed(book, name)):
            return Reply(embed=embed)
        if not (monster := book.monsters.get(bare)):
            if term := TERMS.name_of(name):
                return Reply(
                    embed=discord.Embed(title=f"{term} (rule)", description=TERMS.entries[term], colour=COLOUR)
                )
            hint = did_you_mean(name, _names(book)) or " Pick one from the list as you type."
            raise RuleError(f'There is no entry in the rulebook called "{tidy(name)[:MAX_NAME]}".{hint}')
        is_gm = bool(access.server_id(interaction)) and access.is_gm(
            interaction, (await access.read(interaction)).rules
        )
        return Reply(embed=monster_embed(monster, is_gm, book.is_other_game), private=True)
