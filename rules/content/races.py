"""The playable races."""

from typing import Annotated

from pydantic import Field

from rules.content.modifiers import Modifiers
from rules.fields import EntryName
from rules.model import Model
from rules.scores.attributes import Attribute
from rules.scores.cost_tables import StartingScore


class Race(Model):
    name: str
    small: bool = False
    speed: int = Field(30, ge=0, le=500)
    slowed_by_armor: bool = True
    bonus_xr: int = Field(0, ge=-1000, le=1000)
    modifiers: dict[Attribute, Annotated[int, Field(ge=-10, le=10)]] = Field(default_factory=dict)
    skills: dict[EntryName, StartingScore] = Field(default_factory=dict)
    innate_spells: dict[EntryName, StartingScore] = Field(default_factory=dict)
    """Starting scores that need Charisma 10."""
    bonuses: Modifiers = ()
    """Beside `modifiers`, which are part of the build and move prices."""
    weapon_group: tuple[str, ...] = ()
    language: str = ""
    traits: tuple[str, ...] = ()

    @property
    def modifiers_text(self) -> str:
        return ", ".join(f"{change:+} {ability.title()}" for ability, change in self.modifiers.items())

    @property
    def all_traits(self) -> list[str]:
        size = ["Small (+1 AC)"] if self.small else []
        return [*size, *self.traits, "Speaks Common" + (f" and {self.language}" if self.language else "")]


NO_RACE = Race(name="")
