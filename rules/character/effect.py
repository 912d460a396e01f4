"""An effect in force, as it is stored with a character or a monster."""

from typing import Literal

from pydantic import Field

from rules.content.abilities import Trigger
from rules.content.durations import MAX_ROUNDS
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.fields import EntryName, Name
from rules.model import Model

MAX_EFFECTS = 50


class Effect(Model):
    name: Name
    source: str = Field("", max_length=32)
    """The id of the creature that made it, whose turn it ends on."""
    modifiers: Modifiers = ()
    includes: tuple[EntryName, ...] = Field((), max_length=10)
    """Conditions of the book that hold for as long as it does."""
    rounds: int | None = Field(None, ge=0, le=MAX_ROUNDS)
    """None lasts until it is removed, and 0 ends in this round."""
    ends_on: tuple[Trigger, ...] = Field((), max_length=4)
    tier: int | None = Field(None, ge=0, le=99)
    """A spell's, for dispelling it."""
    soaks: int | None = Field(None, ge=1, le=100_000)
    """The damage that it has yet to stop."""
    bleeds: Formula | None = None
    """Damage at the start of each turn."""
    lingers: int = Field(0, ge=0, le=100)
    sustained: Literal["concentration", "song"] | None = None
    """On whoever keeps it up. When that stops, so do the copies that `shared_with` have."""
    shared_with: tuple[str, ...] = Field((), max_length=100)
