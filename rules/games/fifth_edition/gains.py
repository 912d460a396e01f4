"""The features that a build has, and the choices that they put to its player, in the order in which they came.

What a species, a background, a feat or some levels of a class give is worked out once, for all who have them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal, TypeVar

from propcache.api import cached_property

from rules.character.model import Build, WriteIn
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.features import Background, CharacterClass, ChoiceSpec, Feat, Feature, Subclass
from rules.content.modifiers import Modifier
from rules.content.races import Race
from rules.games.fifth_edition.write_ins import entry_of
from rules.model import Same, Value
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
_EVERYONE = Feature(
    proficiencies=("Common",),
    choices={"languages": ChoiceSpec(kind="proficiency", count=2, among=("standard languages",))},
)
_LINEAGE = Feature(choices={"lineage": ChoiceSpec(kind="lineage")})
_SUBCLASS = Feature(choices={"subclass": ChoiceSpec(kind="subclass")})
_FEAT = Feature(choices={"feat": ChoiceSpec(kind="feat", among=("general", "epic boon", "origin", "fighting style"))})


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
def _of_races(level: int, *races: Same[Race]) -> list[Gain]:
    """Of a species and any lineage. A lineage's trait takes the place of its species' one of the same name."""
    traits = {name: (race.it.name, feature) for race in races for name, feature in race.it.features.items()}
    return [
        Gain(name, each, FeatureOrigin(race, level)) for name, (race, each) in traits.items() if each.level <= level
    ]


@lru_cache(maxsize=256)
def _of_background(background: Same[Background], level: int) -> list[Gain]:
    boosts = Feature(choices={"boosts": ChoiceSpec(kind="increase", count=3, among=background.it.boosts)})
    return [Gain("", each, FeatureOrigin(background.it.name, level)) for each in (boosts, background.it)]


@lru_cache(maxsize=512)
def _of_levels(
    class_entry: Same[CharacterClass], subclass_entry: Same[Subclass | None], levels: range, first: FeatureOrigin
) -> list[Gain]:
    """Of some levels of a class that are taken in a row. `first` is the origin of what the first of them gives."""
    entry, subclass, found = class_entry.it, subclass_entry.it, []
    for taken_at, level in enumerate(levels, first.taken_at):
        origin = first.but(taken_at=taken_at)
        if level == 1:
            found.append(Gain("", entry.start if taken_at == 1 else entry.multiclass, origin))
        found += [Gain(name, each, origin) for name, each in entry.features.items() if each.level == level]
        if level == entry.subclass_level:
            found.append(Gain("", _SUBCLASS, origin))
        if subclass:
            found += [
                Gain(name, each, origin.but(source=subclass.name))
                for name, each in subclass.features.items()
                if max(each.level, entry.subclass_level) == level
            ]
        if level in entry.feat_levels:
            found.append(Gain("", _FEAT, origin.but(source=f"{entry.name} {level}")))
    return found


@lru_cache(maxsize=1024)
def _of_feat(name: str, feat: Same[Feat], origin: FeatureOrigin, key: str, level: int) -> list[Gain]:
    """What a class offers as its own, such as an invocation, goes by that class. Other feats go by none."""
    origin = origin if name == INCREASE_FEAT else origin.but(source=name)
    if feat.it.category not in ("invocation", "metamagic", "class"):
        origin = origin.but(level=level, class_name="")
    return [Gain(name, feat.it, origin, key)]


@lru_cache(maxsize=512)
def _of_feature(name: str, feature: Same[Feature], origin: FeatureOrigin, key: str = "") -> list[Gain]:
    return [Gain(name, feature.it, origin, key)]


@lru_cache(maxsize=256)
def lineages(book: Book, species: str) -> list[Race]:
    names = [*book.built_in.races.entries, *(race.name for race in book.homebrew_with("races", "lineage_of"))]
    return [race for name in dict.fromkeys(names) if (race := book.races.entries[name]).lineage_of == species]


class Gains:
    """It follows a build's picks as they are stored, legal or not."""

    def __init__(self, book: Book, build: Build) -> None:
        self._book, self._build = book, build
        self.write_ins: dict[tuple[str, str], WriteIn] = {(each.section, each.name): each for each in build.write_ins}
        self._labels: set[str] = set()
        self.level = max(1, len(build.levels))
        self.proficiency = 2 + (self.level - 1) // 4
        self.classes = {name: build.levels.count(name) for name in dict.fromkeys(build.levels)}
        self.features: list[Gain] = []
        self.giving: dict[Given, list[Gain]] = defaultdict(list)
        self.choices: list[Choice] = []
        self.of_kind: dict[str, list[Choice]] = defaultdict(list)
        self.picked: dict[str, tuple[str, ...]] = defaultdict(tuple)
        """By kind of choice."""
        self.subclasses: dict[str, str] = {}
        self.races: list[Race] = []
        """Its species, and then any lineage."""
        self._add_race(build.race or build.custom_race)
        if background := book.backgrounds.entries.get(build.background or ""):
            self._add(_of_background(Same(background), self.level))
        if build.levels:
            self._add_levels()
            self._add(_of_feature("", Same(_EVERYONE), FeatureOrigin("origin", self.level)))

    def entry(self, section: str, name: str) -> Any:
        """A write-in, or else the book's. None if there is neither."""
        if self.write_ins and (own := self.write_ins.get((section, name))):
            return entry_of(own)
        return self._book.sections[section].get(name)

    def _add_race(self, name: str | None) -> None:
        if not (race := self.entry("races", name or "")):
            return
        species = self.entry("races", race.lineage_of)
        self.races = [species, race] if species else [race]
        if not species and lineages(self._book, race.name):
            self._add(_of_feature("", Same(_LINEAGE), FeatureOrigin(race.name, self.level)))
            picked = (self.entry("races", each) for each in self.choices[-1].picks[:1])
            self.races += filter(None, picked)
        self._add(_of_races(self.level, *map(Same, self.races)))

    def _add_levels(self) -> None:
        had = dict.fromkeys(self.classes, 0)
        for name, in_a_row in groupby(self._build.levels):
            first = FeatureOrigin(name, self.classes[name], name, taken_at=sum(had.values()) + 1)
            levels = range(had[name] + 1, had[name] + 1 + len([*in_a_row]))
            had[name] = levels[-1]
            if entry := self._book.classes.entries.get(name):
                if entry.subclass_level in levels and (picks := self._build.picks.get(subclass_key(name))):
                    self.subclasses[name] = picks[0]
                subclass = self.entry("subclasses", self.subclasses.get(name, ""))
                self._add(_of_levels(Same(entry), Same(subclass), levels, first))

    def _add(self, gains: Iterable[Gain]) -> None:
        """Each with the feats and options that it brings."""
        for gain in gains:
            self.features.append(gain)
            for what in gain.gives:
                self.giving[what].append(gain)
            for feat in gain.feature.feats if "feats" in gain.gives else ():
                self._add_feat(feat, gain, f"{gain.key}/{feat}")
            for choice in gain.choices:
                self._add_choice(choice)

    def _add_choice(self, blank: Choice) -> None:
        key, kind, gain, picks = blank.key, blank.kind, blank.gain, self._build.picks.get(blank.key, ())
        label = self._other_label(blank) if blank.label in self._labels else blank.label
        self._labels.add(label)
        choice = Choice(key, blank.name, label, kind, blank.spec, gain, blank.count, picks)
        self.choices.append(choice)
        self.of_kind[kind].append(choice)
        self.picked[kind] += picks
        for index, pick in enumerate(picks) if kind in ("feat", "option") else ():
            again = picks[:index].count(pick)
            inner = f"{key}/{pick} {again + 1}" if again else f"{key}/{pick}"
            if kind == "feat":
                self._add_feat(pick, gain, inner)
            elif option := choice.spec.options.get(pick):
                self._add(_of_feature(pick, Same(option), gain.origin, inner))

    def _add_feat(self, name: str, giver: Gain, key: str) -> None:
        feat = self.entry("feats", name)
        if feat and f"/{name}/" not in f"{giver.key}/":  # A pack's feat may give itself.
            self._add(_of_feat(name, Same(feat), giver.origin, key, self.level))

    def _other_label(self, choice: Choice) -> str:
        """For one whose usual label is taken."""
        gain, number = choice.gain, 1
        label = f"{choice.name} ({gain.name})" if gain.name and gain.name != gain.origin.source else choice.label
        while label in self._labels:
            number += 1
            label = f"{choice.name} ({gain.owner} {number})"
        return label
