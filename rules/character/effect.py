"""An effect in force, as it is stored with a character or a monster."""

from typing import Annotated, Literal

from pydantic import Field

from rules.content.durations import MAX_ROUNDS
from rules.content.modifiers import Modifiers
from rules.content.outcomes import Defence, EffectKeys, SaveMoment, Trigger
from rules.fields import EntryName, Name
from rules.model import Model

MAX_EFFECTS = 50
MAX_MAKER = 35
LATER_CASTING = " (casting "
"""What comes between a name and a number, as in `Grease (casting 2)`."""


class RepeatedSave(Model):
    """A roll by which a creature shakes off an effect."""

    against: Defence
    dc: int = Field(ge=-100, le=1000)
    at: SaveMoment = "turn end"
    worsens: tuple["Effect", ...] = Field((), max_length=5)
    """What takes the effect's place on a failure."""
    is_hard: bool = False
    """Whether it is rolled with disadvantage."""


class Effect(EffectKeys):
    name: Name
    source: str = Field("", max_length=32)
    """The id of the creature that made it."""
    by: str = Field("", max_length=MAX_MAKER)
    """Its maker's name, once its bearer has had two effects of this name."""
    modifiers: Modifiers = ()
    includes: tuple[EntryName, ...] = Field((), max_length=10)
    """Conditions of the book that hold for as long as it does."""
    rounds: int | None = Field(None, ge=0, le=MAX_ROUNDS)
    """None lasts until it is removed, and 0 ends in this round."""
    timers: tuple[Annotated[str, Field(max_length=32)], ...] = Field((), max_length=2)
    """Its last round ends as the first of these creatures begins a turn. With none, that is its source."""
    at_turn_end: bool = False
    """It lasts until the end of that turn."""
    ends_on: tuple[Trigger, ...] = Field((), max_length=4)
    tier: int | None = Field(None, ge=0, le=99)
    """A spell's, for dispelling it."""
    soaks: int | None = Field(None, ge=1, le=100_000)
    """The damage that it has yet to stop."""
    save: RepeatedSave | None = None
    worsens: tuple["Effect", ...] = Field((), max_length=5)
    """What takes its place, with no roll, when its time runs out."""
    kept_by: str = Field("", max_length=100)
    """The spell whose concentration keeps it going."""
    lingers: int = Field(0, ge=0, le=100)
    sustained: Literal["concentration", "song"] | None = None
    """On whoever keeps it up. When that stops, so do the copies that `shared_with` have."""
    shared_with: tuple[str, ...] = Field((), max_length=100)
    becomes: EntryName | None = None
    """The monster whose form its bearer has."""
    wounds: tuple[Annotated[int, Field(ge=0, le=100_000)], ...] = Field((), max_length=50)
    """Between fights, the damage of each living creature that it has brought."""

    @property
    def title(self) -> str:
        """What tells it from its bearer's other effects, as in `Grappled by Roper`."""
        return f"{self.name[:40]} by {self.by}" if self.by else self.name

    @property
    def stem(self) -> str:
        """An effect of a spell that had a choice is named `Spell (choice)`."""
        return self.name.partition(" (")[0]

    @property
    def choice(self) -> str:
        return self.name.partition(LATER_CASTING)[0].partition(" (")[2].partition(") (")[0].removesuffix(")")
