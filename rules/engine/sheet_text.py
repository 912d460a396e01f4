"""What a game says about a character, as plain text. The chat sheet, PNG, PDF, /party and advice are made from it."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from rules.character.model import Item
from rules.content.equipment import Armor
from rules.content.races import Race
from rules.engine.character import CharacterProfile, Hero
from rules.model import Value
from rules.names import listing


class Line(Value, frozen=True):
    name: str
    value: str = ""
    detail: str = ""
    about: str = ""
    """More, which only the PDF has room for."""
    mark: str = ""
    """A sign before its name, such as the dot of a proficiency."""
    uses: tuple[int, int] | None = None
    """How many are left, and of how many. In print they are boxes to tick."""


class Section(Value, frozen=True):
    title: str
    lines: Sequence[Line]
    style: Literal["tiles", "rows", "columns", "list", "warnings", "prose"] = "rows"
    """`tiles` are a few large figures, `columns` many short rows, and a `list` is short entries, run together."""
    place: str = ""
    """The part of its game's own layout that it goes in."""


class SheetText:
    """Every sheet shows scores, hit points, effects, a player's own numbers and gear. A subclass adds its game's."""

    no_hit_points = "not set"
    gains_come_from = "levels"
    layout = "sheet"
    """The Typst template in cogs/sheets that makes its PNG and PDF."""

    def __init__(self, profile: CharacterProfile, hero: Hero | None = None) -> None:
        self.profile, self.sheet, self._hero = profile, profile.sheet, hero

    @property
    def hero(self) -> Hero:
        """It is made only when it is needed, since most advice needs none of its numbers."""
        self._hero = self._hero or self.profile.creature()
        return self._hero

    def identity(self) -> list[str]:
        """What it is, for the line under its name. Empty parts are left off."""
        seed = self.sheet.build.seed
        return [self.sheet.race_name or "", f"{seed} seed" if seed else ""]

    def progress(self) -> str:
        """A line under the scores, such as the experience spent."""
        return ""

    def vitals(self) -> list[Line]:
        """The figures beside hit points."""
        return []

    def sections(self, in_full: bool) -> list[Section]:
        """Empty ones are left off. `in_full` is for the PDF."""
        return []

    def printed_sections(self, in_full: bool) -> list[Section]:
        """For the PNG and the PDF, where they differ from the chat's."""
        return self.sections(in_full)

    def party_figures(self) -> list[Line]:
        """The few that /party shows beside hit points."""
        return self.vitals()

    def traits(self, race: Race) -> list[str]:
        return list(race.traits)

    def item_notes(self, item: Item) -> list[str]:
        return []

    @property
    def has_small_gear(self) -> bool:
        """Whether its gear is lighter, and its weapons weaker, for its size."""
        return self.sheet.race.small

    def armor_gloss(self, armor: Armor) -> str:
        """In the shop."""
        return f"+{armor.ac_bonus} AC"

    def holdings(self) -> list[Line]:
        """What is shown beside the purse."""
        return []

    def moved_by_gear(self, before: Self) -> tuple[list[Line], list[str]]:
        """The figures that a change of gear has moved, and warnings about it."""
        return [], []

    def summary(self) -> dict[str, Any]:
        """Its keys of an export's summary."""
        return {}

    # Advice is markdown, and holds no user's text.

    def unspent(self) -> dict[str, str]:
        """What a draft has left beside points, such as `3 XR`, each with a sentence on how to spend it."""
        return {}

    def after_award(self) -> str:
        return f"{listing(self.unspent() or ['nothing'])} to spend"

    def missing(self) -> str:
        """What a draft may be finished without, though that is likely a slip."""
        return ""

    def play_advice(self) -> str:
        return "Play with `/check`, `/roll` and `/hp`."

    def number_advice(self, name: str) -> str:
        """After /character set."""
        return ""
