"""A fight's map as it is stored. Its picture is kept apart, since it is large."""

from collections.abc import Set
from typing import Self

from pydantic import Field

from rules.content.abilities import Ability
from rules.engine.grid.squares import NOWHERE, Region, Square
from rules.engine.grid.terrain import Terrain
from rules.model import Model


class Zone(Model):
    """A lasting area. It stays while its owner has the effect of its name."""

    name: str
    owner: str
    squares: Region
    follows: bool = False
    """It moves with its owner, and spares its owner's side."""
    ability: Ability
    attack: int
    """This and the next five are as its `Use` had them."""
    fixed: bool
    skill: int
    tier: int | None
    values: dict[str, int]
    descriptors: tuple[str, ...]
    struck: dict[str, int] = Field(default_factory=dict)
    """By a creature's id, the fight's `turns_begun` when it last acted on that one: it does so once a turn."""


class BattleMap(Model):
    terrain: Terrain
    picture: str = ""
    """The id under which the store has it."""
    tokens: dict[str, Square] = Field(default_factory=dict)
    """By a combatant's id, its top left square."""
    seen: Region = NOWHERE
    """What the party has seen."""
    zones: tuple[Zone, ...] = ()
    entry: Square | None = None
    """Where a GM has said that the party comes in."""

    def without(self, ids: Set[str]) -> Self:
        zones = (
            each.but(struck={key: turn for key, turn in each.struck.items() if key not in ids})
            for each in self.zones
            if each.owner not in ids
        )
        return self.but(tokens={key: at for key, at in self.tokens.items() if key not in ids}, zones=tuple(zones))
