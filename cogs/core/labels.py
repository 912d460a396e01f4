"""Autocomplete labels. Discord sends the label in place of the value when a choice is edited, pasted or recalled.

So a label is its value, a separator and a gloss, and the gloss is taken off every autocompleted option.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import discord
from discord import app_commands

from cogs.core.locating import locate_early
from db.errors import StorageFault
from rules.errors import RuleError
from rules.names import fold

C = TypeVar("C", bound=app_commands.Command[Any, ..., Any])
SEPARATOR = "\u00a0· "
"""No name holds it: `tidy` makes every kind of space a plain one."""

_AFTER_VALUE = re.compile(r"$|:? (· )?")
_RETYPED = re.compile(r" · .*")
"""The separator, with its first space made a plain one."""


def label(value: str, gloss: str) -> str:
    """A gloss that opens with the value does not repeat it. Only the gloss is ever cut short."""
    if gloss.startswith(value) and (gap := _AFTER_VALUE.match(gloss, len(value))):
        gloss = gloss[gap.end() :]
    return f"{value}{SEPARATOR}{gloss}"[:100] if gloss and len(value + SEPARATOR) < 100 else value


def autocomplete(**completers: Any) -> Callable[[C], C]:
    """As discord.py's, for a declared command. It also keeps them where `value_of` can ask them."""

    def add(command: C) -> C:
        command.extras["completers"] = command.extras.get("completers", {}) | completers
        return app_commands.autocomplete(**completers)(command)  # noqa: TID251

    return add


async def value_of(interaction: discord.Interaction[Any], option: str, given: str) -> str:
    """What an option stands for. Text that only looks like a label, as a user's own name may, is left whole."""
    complete = interaction.command and interaction.command.extras.get("completers", {}).get(option)
    if not complete:
        return given
    certain = SEPARATOR in given
    bare = given.partition(SEPARATOR)[0] if certain else _RETYPED.sub("", given)
    if bare == given:
        return given
    for choice in await complete(interaction, bare):
        if fold(given) in (fold(choice.name), fold(choice.value)):
            return str(choice.value)
    return bare if certain else given


class Tree(app_commands.CommandTree[Any]):
    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        """Going back into a filled option asks for its label to be completed. The value is completed instead."""
        if interaction.type is discord.InteractionType.autocomplete:
            nested: list[Any] = [interaction.data]
            for option in nested:
                nested += option.get("options", ())
                if isinstance(option.get("value"), str):
                    option["value"] = option["value"].partition(SEPARATOR)[0]
            try:
                await locate_early(interaction)
            except (RuleError, StorageFault):  # The command itself will say what is wrong.
                await interaction.response.autocomplete([])
                return False
        return True
