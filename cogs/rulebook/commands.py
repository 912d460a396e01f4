"""/lookup."""

from functools import cache

import discord
from discord.ext import commands

from cogs.core import access, choices
from cogs.core.answering import ANYWHERE, Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import COLOUR, Reply
from cogs.rulebook.entries import lookup_embed
from cogs.rulebook.features import feature_names
from cogs.rulebook.monsters import monster_embed
from rules.campaign import Campaign
from rules.engine.game import Game
from rules.engine.game_help import Term
from rules.errors import RuleError
from rules.names import Index, did_you_mean, fold, matches, quoted

_MONSTER = " (monster)"
"""Tells the monsters' Elf from the race."""


@cache
def _terms(game: Game) -> Index[Term]:
    terms = game.help.terms
    return Index("rule", terms, {alias: name for name, term in terms.items() for alias in term.aliases})


def _names(campaign: Campaign) -> dict[str, str]:
    """Each name that can be looked up, with its folded form."""
    entries = campaign.book.contents.offered() | _terms(campaign.game).offered() | feature_names(campaign.book.built_in)
    monsters = campaign.book.monsters.offered().items()
    return entries | {name + _MONSTER if name in entries else name: folded for name, folded in monsters}


async def _complete(interaction: Interaction, text: str) -> choices.Choices:
    campaign = await access.campaign(interaction)
    book, names = campaign.book, _names(campaign)
    exact = book.contents.name_of(text) or book.monsters.name_of(text) or _terms(campaign.game).name_of(text)
    return choices.plain([*([exact] if exact and exact in names else []), *matches(text, names)])


class Rulebook(commands.Cog, description="The rulebook"):
    @ANYWHERE
    @autocomplete(name=_complete)
    @command("Look up a skill, spell, condition, weapon, armor, item, race, seed or monster.", name="Its name")
    async def lookup(self, interaction: Interaction, name: Text) -> Reply:
        campaign, bare = await access.campaign(interaction), fold(name).removesuffix(_MONSTER)
        game, terms = campaign.game, _terms(campaign.game)
        term = terms.name_of(name)
        if bare == fold(name) and (embed := lookup_embed(campaign.book, name)):
            if term:  # Cover is an effect and a rule, and Light a spell and a rule.
                embed.add_field(name=f"{term} (rule)", value=terms.entries[term].text, inline=False)
            if campaign.book.monsters.get(bare):  # A draft horse is for sale, and has a stat block.
                embed.set_footer(text=f"For its stat block: /lookup name:{bare}{_MONSTER}")
            return Reply(embed=embed)
        if monster := campaign.book.monsters.get(bare):
            is_gm = bool(access.server_id(interaction)) and access.is_gm(interaction, campaign.rules)
            return Reply(embed=monster_embed(monster, is_gm, game), private=True)
        if term:
            return Reply(
                embed=discord.Embed(title=f"{term} (rule)", description=terms.entries[term].text, colour=COLOUR)
            )
        hint = did_you_mean(name, _names(campaign)) or " Pick one from the list as you type."
        unknown = game.help.unknown_entry or f"There is no entry in the rulebook called {quoted(name)}."
        raise RuleError(unknown + hint)
