"""The playable races."""

from typing import Annotated

from pydantic import Field

from rules.content.features import Feature
from rules.content.modifiers import Modifiers
from rules.fields import EntryName
from rules.model import Model
from rules.scores.attributes import Attribute
from rules.scores.cost_tables import StartingScore


class Race(Model):
    """A race that players can pick with `/race`."""

    name: str
    small: bool = False
    """Whether it is Small: +1 AC, smaller weapon dice, and a lighter load."""
    speed: int = Field(30, ge=0, le=500)
    """Its speed in feet."""
    slowed_by_armor: bool = True
    """Whether armor and a heavy load slow it down."""
    bonus_xr: int = Field(0, ge=-1000, le=1000)
    """Extra XR for building a character."""
    modifiers: dict[Attribute, Annotated[int, Field(ge=-10, le=10)]] = Field(default_factory=dict)
    """Changes to ability scores, as in `{ str = 2, int = -2 }`."""
    skills: dict[EntryName, StartingScore] = Field(default_factory=dict)
    """Scores that it starts with for free, as in `{ Athletics = 2 }`."""
    innate_spells: dict[EntryName, StartingScore] = Field(default_factory=dict)
    """Scores in spells that it starts with for free, if its Charisma is 10 or more."""
    bonuses: Modifiers = ()
    """Bonuses that count in play, such as `+2 racial saves against poison`. They change no prices."""
    weapon_group: tuple[str, ...] = ()
    """Weapons that it treats as one group: a score in one of them counts half for the others."""
    language: str = ""
    """The language that it speaks besides Common."""
    traits: tuple[str, ...] = ()
    """Lines of text for the sheet. The bot does not apply them."""
    summary: str = ""
    """In 5e, a line that is shown when a player picks a species."""
    lineage_of: str = ""
    """In 5e, the species that it is a lineage of. It has that one's size, speed and features, and adds its own."""
    features: dict[str, Feature] = Field(default_factory=dict)
    """In 5e, its traits, each under its name."""

    @property
    def modifiers_text(self) -> str:
        return ", ".join(f"{change:+} {ability.title()}" for ability, change in self.modifiers.items())


NO_RACE = Race(name="")
