"""Point-buy prices and suggestions."""

from collections.abc import Sequence

import discord

from cogs.core.replies import COLOUR
from cogs.core.text import block, escape, lines
from cogs.sheets import content
from cogs.sheets.embed import scores_block
from rules.character.building import buying_from, require_table
from rules.character.sheet import Sheet
from rules.scores.attributes import NAMES, Attribute
from rules.scores.suggest import Suggestion

_AIMS = {
    "Specialist": "each priority as high as it can go, in order",
    "Balanced": "scores kept close together, your priorities ahead",
    "No weakness": "a specialist with nothing below 10",
}


def prices(sheet: Sheet, ability: Attribute) -> str:
    table, scores = require_table(sheet), buying_from(sheet)
    spent = table.total(tuple(scores.values()))
    rows = [
        f"{score:>5} {table.cost(ability, score):>5}{'  ◂ now' if score == scores[ability] else ''}"
        for score in table.span(ability, sheet.racial)
    ]
    return lines(
        f"**{NAMES[ability]}** on the {escape(table.name)} table",
        block(["Score  Cost", *rows]),
        f"{content.points(sheet, spent)}.",
        f"-# Next: add a score, as in `/buy {ability} 14`.",
    )


def suggestions(sheet: Sheet, order: Sequence[Attribute], found: Sequence[Suggestion]) -> discord.Embed:
    table = require_table(sheet)
    race = f", with {sheet.race.modifiers_text} included" if sheet.racial and not table.race_moves_cap else ""
    embed = discord.Embed(
        title=f"Best buys for {' > '.join(ability.title() for ability in order)}",
        description=f"{sheet.terms.budget} points on the {escape(table.name)} table{race}.",
        colour=COLOUR,
    )
    for each in found:
        shown = sheet.after(sheet.character.but(build=sheet.build.but(scores=each.scores, roll=None)))
        value = lines(
            _AIMS[each.aim].capitalize(), scores_block(shown), content.points(shown, table.total(each.scores))
        )
        embed.add_field(name=each.aim, value=value, inline=False)
    return embed
