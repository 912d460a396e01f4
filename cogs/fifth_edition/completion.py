"""Autocomplete for making and advancing a 5e character."""

from cogs.core import access
from cogs.core.choices import Choices, Completer, active_sheet, narrowed, offer, plain
from cogs.core.client import Interaction
from cogs.fifth_edition import pages
from rules.errors import RuleError
from rules.games.fifth_edition import building, choosing, options, typed_picks
from rules.games.fifth_edition.sheet import FifthSheet
from rules.names import fold, tidy
from rules.scores.attributes import ATTRIBUTES


async def _sheet(interaction: Interaction) -> FifthSheet | None:
    sheet = active_sheet(await access.read(interaction))
    return sheet if isinstance(sheet, FifthSheet) else None


def entries(section: str) -> Completer:
    async def complete(interaction: Interaction, text: str) -> Choices:
        roster = await access.read(interaction)
        index = getattr(roster.book, section)
        names = index.suggest(text, roster.rules.banned)
        if section == "subclasses" and (owner := roster.book.classes.name_of(interaction.namespace.name or "")):
            names = [name for name in names if index.entries[name].subclass_of == owner]
        return offer({name: index.entries[name].summary for name in names})

    return complete


async def next_classes(interaction: Interaction, text: str) -> Choices:
    if not (sheet := await _sheet(interaction)):
        return []
    names = building.next_classes(sheet)
    return offer(narrowed(text, {name: f"level {sheet.classes.get(name, 0) + 1}" for name in names}))


async def boosts(interaction: Interaction, text: str) -> Choices:
    background = (await access.read(interaction)).book.backgrounds.get(interaction.namespace.name or "")
    keys = background.boosts or ATTRIBUTES if background else ()
    ways = [f"{first} 2, {second} 1" for first in keys for second in keys if first != second]
    ways += [", ".join(f"{key} 1" for key in keys)] if len(keys) == 3 else []
    return plain([tidy(text), *(way for way in ways if way.startswith(fold(text)))])


async def choices(interaction: Interaction, text: str) -> Choices:
    sheet = await _sheet(interaction)
    listed = sorted(sheet.choices if sheet else (), key=lambda each: not each.left)
    glosses = {each.label: f"pick {each.left}" if each.left else options.picks_text(each) for each in listed}
    return offer(narrowed(text, glosses))


async def picks(interaction: Interaction, text: str) -> Choices:
    """It completes the last name of a list. After a minus, that is one of the picks that are held."""
    if not (sheet := await _sheet(interaction)):
        return []
    try:
        choice = typed_picks.choices_called(sheet, interaction.namespace.what or "")[0]
    except RuleError:
        return []
    before, _, last = (part.strip() for part in tidy(text).rpartition(","))
    if last.startswith("-"):
        glosses = {f"-{pick}": "" for pick in choice.picks}
    else:
        blank = sheet if choice.left else choosing.with_picks(sheet, choice, ())
        listed = pages.offered(blank, choosing.choice_at(blank, choice.key))
        glosses = {label: options.about(sheet, choice, each[0]) for label, each in listed.items()}
    found = narrowed(
        last, {name: gloss for name, gloss in glosses.items() if fold(name) not in map(fold, before.split(","))}
    )
    own = {tidy(text): "your own"} if interaction.namespace.custom else {}
    return offer(own | {f"{before}, {name}".removeprefix(", "): gloss for name, gloss in found.items()})
