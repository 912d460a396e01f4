"""Autocomplete for dice and macros. It also teaches the notation, by example."""

import re

from cogs.core import access
from cogs.core.choices import Choices, offer
from cogs.core.client import Interaction
from cogs.dice.values import SheetValues
from rules.dice import GAMES
from rules.errors import RuleError
from rules.names import fold, tidy, words

_EXAMPLES = {
    "1d20+5 adv": "advantage in D&D 5e; dis is disadvantage",
    "1d20+str": "add a modifier from your sheet; @ adds a skill",
    "1d20+5; 1d8+3": "several rolls",
    "1d20+5>=15": "test the total",
    "6 4d6k3": "repeat six times, and keep the highest three",
    "2d6ro1": "reroll 1s once",
    "3d6!": "explode",
    "5d10!!k3": "explode into the same die (compound)",
    "1d6!p": "penetrate",
    "4d10 t8 ie10 f1": "count successes; tens explode, and 1s take one off",
    "3d8u": "unique: no two alike",
    "4dF": "Fate dice",
    **{game.example: f"{game.title}: {game.means}" for game in GAMES},
}
_UNFINISHED_VALUE = re.compile(r"(.*)@\{?([^@{}+*/;]*)")


async def _macros(interaction: Interaction, text: str) -> dict[str, str]:
    saved = (await access.read(interaction)).macros if access.server_id(interaction) else {}
    return {name: dice for name, dice in saved.items() if fold(text) in fold(name)}


async def _values(interaction: Interaction, text: str) -> dict[str, str]:
    """Each way to finish `1d20+@ste`."""
    found = _UNFINISHED_VALUE.fullmatch(text)
    if not found or not access.server_id(interaction):
        return {}
    try:
        names = SheetValues(await access.read(interaction)).names()
    except RuleError:
        return {}
    fitting = [name.lower() for name in names if fold(name).startswith(fold(found[2]))]
    return {f"{found[1]}@{name if name.isalpha() else f'{{{name}}}'}": "" for name in fitting}


def _examples(text: str) -> dict[str, str]:
    """Those that start with what was typed, or whose meaning has a word that does."""
    typed = " ".join(words(text))
    return {
        example: gloss
        for example, gloss in _EXAMPLES.items()
        if fold(example).startswith(fold(text)) or (typed[1:] and f" {typed}" in f" {' '.join(words(gloss))}")
    }


async def _complete(interaction: Interaction, text: str, first: dict[str, str]) -> Choices:
    """What was typed comes first, so that Enter never runs a macro or an example by mistake."""
    text = tidy(text)
    if len(text) > 100:
        return []
    known = first | await _macros(interaction, text) | await _values(interaction, text)
    known |= {example: gloss for example, gloss in _examples(text).items() if example not in known}
    return offer({text: ""} | known)


async def macros(interaction: Interaction, text: str) -> Choices:
    return offer(await _macros(interaction, text))


async def notation(interaction: Interaction, text: str) -> Choices:
    return await _complete(interaction, text, {})


async def rolls(interaction: Interaction, text: str) -> Choices:
    offers_stats = access.server_id(interaction) and "stats".startswith(fold(text))
    return await _complete(interaction, text, {"stats": "roll your six ability scores"} if offers_stats else {})
