"""The features that a build has, and the choices that they put to its player, in the order in which they came."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from rules.character.model import Build, WriteIn
from rules.content.book import Book
from rules.content.features import CharacterClass, ChoiceSpec, Feature
from rules.content.races import Race
from rules.games.fifth_edition.write_ins import entry_of
from rules.model import Same, Value

T = TypeVar("T")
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


@dataclass(slots=True, eq=False)
class Gain:
    """A feature that a character has."""

    key: str
    name: str
    feature: Feature
    origin: FeatureOrigin


@dataclass(slots=True, eq=False)
class Choice:
    """One question of a feature, with its answer so far."""

    key: str
    """Under which the answer is stored."""
    name: str
    label: str
    """Its name, and whose it is: `skills (Fighter)`. No two have the same."""
    kind: str
    spec: ChoiceSpec
    gain: Gain
    count: int
    picks: tuple[str, ...]

    @property
    def left(self) -> int:
        return max(0, self.count - len(self.picks))


@lru_cache(maxsize=64)
def _boosts(among: tuple[str, ...]) -> Feature:
    return Feature(choices={"boosts": ChoiceSpec(kind="increase", count=3, among=among)})


@lru_cache(maxsize=256)
def _by_level(features: Same[dict[str, Feature]], first: int) -> dict[int, list[tuple[str, Feature]]]:
    found: dict[int, list[tuple[str, Feature]]] = {}
    for name, feature in features.it.items():
        found.setdefault(max(feature.level, first), []).append((name, feature))
    return found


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
        self.classes = dict(Counter(build.levels))
        self.features: list[Gain] = []
        self.choices: list[Choice] = []
        self.of_kind: dict[str, list[Choice]] = {}
        self.subclasses: dict[str, str] = {}
        self.races: list[Race] = []
        """Its species, and then any lineage."""
        self._add_race(build.race or build.custom_race)
        self._add_background()
        so_far: Counter[str] = Counter()
        for number, name in enumerate(build.levels, 1):
            so_far[name] += 1
            if entry := book.classes.entries.get(name):
                self._add_level(entry, so_far[name], FeatureOrigin(name, self.classes[name], name, number))
        if build.levels:
            self._add("", _EVERYONE, FeatureOrigin("origin", self.level))

    def entry(self, section: str, name: str) -> Any:
        """A write-in, or else the book's. None if there is neither."""
        own = self.write_ins and self.write_ins.get((section, name))
        return entry_of(own) if own else self._book.sections[section].get(name)

    def _add_race(self, name: str | None) -> None:
        if not (race := self.entry("races", name or "")):
            return
        species = self.entry("races", race.lineage_of)
        self.races = [species, race] if species else [race]
        if not species and lineages(self._book, race.name):
            self._add("", _LINEAGE, FeatureOrigin(race.name, self.level))
            picked = (self.entry("races", each) for each in self.choices[-1].picks[:1])
            self.races += filter(None, picked)
        # A lineage's trait takes the place of its species' one of the same name.
        features = {name: (each, feature) for each in self.races for name, feature in each.features.items()}
        for name, (owner, feature) in features.items():
            if feature.level <= self.level:
                self._add(name, feature, FeatureOrigin(owner.name, self.level))

    def _add_background(self) -> None:
        if background := self._book.backgrounds.entries.get(self._build.background or ""):
            origin = FeatureOrigin(background.name, self.level)
            self._add("", _boosts(background.boosts), origin)
            self._add("", background, origin)

    def _add_level(self, entry: CharacterClass, level: int, origin: FeatureOrigin) -> None:
        if level == 1:
            self._add("", entry.start if origin.taken_at == 1 else entry.multiclass, origin)
        for name, feature in _by_level(Same(entry.features), 1).get(level, ()):
            self._add(name, feature, origin)
        if level == entry.subclass_level:
            self._add("", _SUBCLASS, origin)
            for name in self.choices[-1].picks[:1]:
                self.subclasses[entry.name] = name
        if subclass := self.entry("subclasses", self.subclasses.get(entry.name, "")):
            for name, feature in _by_level(Same(subclass.features), entry.subclass_level).get(level, ()):
                self._add(name, feature, origin.but(source=subclass.name))
        if level in entry.feat_levels:
            self._add("", _FEAT, origin.but(source=f"{entry.name} {level}"))

    def _add(self, name: str, feature: Feature, origin: FeatureOrigin, key: str = "") -> None:
        gain = Gain(key or f"{origin.source}/{name}".rstrip("/"), name, feature, origin)
        self.features.append(gain)
        for feat in feature.feats:
            self._add_feat(feat, gain, f"{gain.key}/{feat}")
        for heading, spec in feature.choices.items():
            key, count = f"{gain.key}/{heading}", at_level(spec.counts, origin.level, spec.count)
            picks = self._build.picks.get(key, ())
            self.choices.append(Choice(key, heading, self._label(heading, gain), spec.kind, spec, gain, count, picks))
            self.of_kind.setdefault(spec.kind, []).append(self.choices[-1])
            for index, pick in enumerate(picks if spec.kind in ("feat", "option") else ()):
                again = picks[:index].count(pick)
                inner = f"{key}/{pick}" + (f" {again + 1}" if again else "")
                if spec.kind == "feat":
                    self._add_feat(pick, gain, inner)
                elif pick in spec.options:
                    self._add(pick, spec.options[pick], origin, inner)

    def _add_feat(self, name: str, giver: Gain, key: str) -> None:
        """What a class offers as its own, such as an invocation, goes by that class. Other feats go by none."""
        feat = self.entry("feats", name)
        if feat and f"/{name}/" not in f"{giver.key}/":  # A pack's feat may give itself.
            origin = giver.origin if name == INCREASE_FEAT else giver.origin.but(source=name)
            if feat.category not in ("invocation", "metamagic", "class"):
                origin = origin.but(level=self.level, class_name="")
            self._add(name, feat, origin, key)

    def _label(self, heading: str, gain: Gain) -> str:
        owner = gain.origin.source.replace(" (", ", ").rstrip(")")
        label = f"{heading} ({owner})"
        if label in self._labels and gain.name and gain.name != gain.origin.source:
            label = f"{heading} ({gain.name})"
        number = 1
        while label in self._labels:
            number += 1
            label = f"{heading} ({owner} {number})"
        self._labels.add(label)
        return label
