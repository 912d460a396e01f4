"""Autocomplete for making and advancing a character."""

from cogs.core import access
from cogs.core.choices import Choices, active_sheet, offer, plain
from cogs.core.client import Interaction
from rules.character.building import buying_from, parse_purchases
from rules.errors import RuleError
from rules.names import fold, tidy
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES


async def seeds(interaction: Interaction, text: str) -> Choices:
    roster = await access.read(interaction)
    index, hidden = roster.book.seeds, roster.rules.banned
    return offer({name: index.entries[name].description for name in index.suggest(text, hidden)})


async def races(interaction: Interaction, text: str) -> Choices:
    custom = [tidy(text)] if interaction.namespace.custom else []
    roster = await access.read(interaction)
    known = roster.book.races.suggest(text, roster.rules.banned)
    return plain([*custom, *known, *(["none"] if "none".startswith(fold(text)) else [])])


async def purchases(interaction: Interaction, text: str) -> Choices:
    sheet = active_sheet(await access.read(interaction))
    if (table := sheet.table) is None:
        return []
    if not any(character.isdigit() for character in text):
        scores = buying_from(sheet)
        return offer({n: f"now {scores[ATTRIBUTE_INDEX.entries[n]]}" for n in ATTRIBUTE_INDEX.suggest(text)})
    try:
        wanted = {a: s for a, s in parse_purchases(text, None).items() if s in table.span(a, sheet.racial) and s}
    except RuleError:
        return []
    whole = len(wanted) == len(parse_purchases(text, None))
    costs = ", ".join(f"{NAMES[a]} costs {table.cost(a, s)}" for a, s in wanted.items())
    return offer({tidy(text): costs}) if whole else []


async def adjustable(interaction: Interaction, text: str) -> Choices:
    roster = await access.read(interaction)
    return offer(roster.campaign.game.adjustable(roster.sheet(roster.blank("Anyone")), text))
