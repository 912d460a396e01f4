"""A feature as a character has it, and the choices that it puts to its player."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, TypeVar

from propcache.api import cached_property

from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.features import ChoiceSpec, Feature
from rules.content.modifiers import Modifier
from rules.content.races import Race
from rules.model import Value
from rules.scores.attributes import Attribute

T = TypeVar("T")
Given = Literal[
    "modifiers",
    "uses",
    "spells",
    "spell lists",
    "proficiencies",
    "scores",
    "slots",
    "alters",
    "unarmored",
    "feats",
    "small",
]
"""What the features of a build are indexed by. `scores` is an increase, or a choice that scores decide or change."""
INCREASE_FEAT = "Ability Score Improvement"


def at_level(by_level: Mapping[int, T], level: int, first: T) -> T:
    """The value that holds at a level, of those that each hold from some level on."""
    reached = by_level and [each for each in by_level if each <= level]
    return by_level[max(reached)] if reached else first


def subclass_key(class_name: str) -> str:
    return f"{class_name}/subclass"


class FeatureOrigin(Value, frozen=True):
    """Where a feature comes from."""

    source: str
    """The name of a class, a species, a background or a feat."""
    level: int
    """The level that its numbers go by now: its class's, or else the character's."""
    class_name: str = ""
    """Empty for one that no class gave."""
    taken_at: int = 1
    """The character's level when it was gained."""


class Choice(Value, frozen=True, eq=False):
    """One question of a feature, with its answer so far."""

    key: str
    """Under which the answer is stored."""
    name: str
    label: str
    """Its name, and whose it is: `skills (Fighter)`. No two have the same."""
    kind: str
    spec: ChoiceSpec
    gain: "Gain"
    count: int
    picks: tuple[str, ...] = ()

    @property
    def left(self) -> int:
        return max(0, self.count - len(self.picks))


class Gain:
    """A feature as it is at some level. It holds no pick, so all the characters that have it can share one."""

    def __init__(self, name: str, feature: Feature, origin: FeatureOrigin, key: str = "") -> None:
        self.name, self.feature, self.origin = name, feature, origin
        self.key = key or f"{origin.source}/{name}".rstrip("/")
        self.owner = origin.source.replace(" (", ", ").rstrip(")")
        """Its source, for the brackets of a label."""
        self.choices = [self._choice(heading, spec) for heading, spec in feature.choices.items()]
        """With nothing picked."""
        self.feats = feature.feats
        has: dict[Given, object] = {
            "modifiers": feature.modifiers or feature.grows,
            "uses": feature.use or feature.more_uses,
            "spells": feature.spells,
            "spell lists": feature.spell_lists,
            "proficiencies": feature.proficiencies,
            "scores": feature.increases or any(each.kind in ("feat", "increase") for each in self.choices),
            "slots": feature.slots,
            "alters": feature.alters,
            "unarmored": feature.unarmored,
            "feats": feature.feats,
            "small": feature.small,
        }
        self.gives = [what for what in has if has[what]]

    def _choice(self, heading: str, spec: ChoiceSpec) -> Choice:
        count = at_level(spec.counts, self.origin.level, spec.count)
        return Choice(f"{self.key}/{heading}", heading, f"{heading} ({self.owner})", spec.kind, spec, self, count)

    @cached_property
    def modifiers(self) -> list[Modifier]:
        """Their formulas are yet to be filled in."""
        reached = at_level(self.feature.grows, self.origin.level, self.feature.modifiers)
        return [each.but(source=self.name or self.origin.source) for each in reached]

    @cached_property
    def uses(self) -> dict[str, Ability]:
        """What it does when it is used, by name."""
        own = {self.name: self.feature.use} if self.feature.use else {}
        return {name: each.at(self.origin.level, 1) for name, each in (own | self.feature.more_uses).items()}

    @cached_property
    def spells(self) -> list[str]:
        """Those that it keeps always prepared."""
        return [name for level, names in self.feature.spells.items() if level <= self.origin.level for name in names]

    def values(self, modifiers: Mapping[Attribute, int], proficiency: int, casting: Attribute) -> dict[str, int]:
        """What the names in its formulas stand for, for a character with these numbers."""
        found: dict[Any, int] = {**modifiers}
        if (least := self.feature.least) is not None:
            found = {key: max(least, amount) for key, amount in found.items()}
        return found | {"level": self.origin.level, "prof": proficiency, "mod": modifiers[casting]}


@lru_cache(maxsize=256)
def lineages(book: Book, species: str) -> list[Race]:
    names = [*book.built_in.races.entries, *(race.name for race in book.homebrew_with("races", "lineage_of"))]
    return [race for name in dict.fromkeys(names) if (race := book.races.entries[name]).lineage_of == species]
