"""Which creatures an ability lets its user choose from, as data. The docstrings become the pack reference."""

from typing import Annotated, Literal

from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.content.outcomes import (
    CreatureType,
    OneOrMore,
    Size,
)
from rules.model import Model


class CreatureList(Model):
    """Creatures to choose one from: those that are named, or else all of some types and sizes."""

    names: Annotated[tuple[str, ...], OneOrMore] = ()
    """The monsters that are on it."""
    types: Annotated[tuple[CreatureType | Literal["own"], ...], OneOrMore] = ()
    """Their types, where `own` is that of the target. Left out: any."""
    sizes: Annotated[tuple[Size, ...], OneOrMore] = ()
    """Their sizes. Left out: any."""
    most_hit_dice: Annotated[tuple[Formula, ...], OneOrMore] = ()
    """Limits on its Hit Dice. For creatures that stay, on those of all that one use gives."""
    most_cr: float | None = None
    """The highest challenge rating."""
    up_to_target: Literal["hit dice", "cr"] | None = None
    """In what it may not pass the target. A character's Hit Dice count as its `cr`."""
    from_score: int = 1
    """The score or level at which it opens."""
    needs: str = ""
    """A skill that its user must have."""
    gives: Modifiers = ()
    """For a familiar: what its master gains."""
