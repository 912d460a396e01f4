"""The features that a build has, and the choices that they put to its player, in the order in which they came.

What a species, a background, a feat or some levels of a class give is worked out once, for all who have them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

from rules.character.model import Build, WriteIn
from rules.content.book import Book
from rules.content.features import Background, CharacterClass, ChoiceSpec, Feat, Feature, Subclass
from rules.content.races import Race
from rules.games.fifth_edition.gains import INCREASE_FEAT, Choice, FeatureOrigin, Gain, Given, lineages, subclass_key
from rules.games.fifth_edition.write_ins import entry_of
from rules.model import Same

_EVERYONE = Feature(
    proficiencies=("Common",),
    choices={"languages": ChoiceSpec(kind="proficiency", count=2, among=("standard languages",))},
)
_LINEAGE = Feature(choices={"lineage": ChoiceSpec(kind="lineage")})
_SUBCLASS = Feature(choices={"subclass": ChoiceSpec(kind="subclass")})
_FEAT = Feature(choices={"feat": ChoiceSpec(kind="feat", among=("general", "epic boon", "origin", "fighting style"))})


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


class Gains:
    """It follows a build's picks as they are stored, legal or not."""

    def __init__(self, book: Book, build: Build) -> None:
        self._book, self._picks = book, build.picks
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
            self._add_levels(build.levels)
            self._add(_of_feature("", Same(_EVERYONE), FeatureOrigin("origin", self.level)))

    def entry(self, section: str, name: str) -> Any:
        """A write-in, or else the book's. None if there is neither."""
        if self.write_ins and (own := self.write_ins.get((section, name))):
            return entry_of(own)
        return self._book.sections[section].get(name)

    def finder(self, section: str) -> Callable[[str], Any]:
        """As `entry`, for many names in one section."""
        return partial(self.entry, section) if self.write_ins else self._book.sections[section].get

    def rivals(self, choice: Choice, fresh: bool) -> list[Choice]:
        """The other choices of its kind. Of two that hold the same pick, the earlier keeps it."""
        alike = self.of_kind[choice.kind]
        return [each for each in alike if each is not choice] if fresh else alike[: alike.index(choice)]

    def why_taken(self, choice: Choice, pick: str, fresh: bool) -> str:
        """Empty if no rival holds it."""
        for other in self.rivals(choice, fresh):
            if pick in other.picks:
                return f"is already picked for {other.label}"
        return ""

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

    def _add_levels(self, taken: Iterable[str]) -> None:
        had = dict.fromkeys(self.classes, 0)
        for name, in_a_row in groupby(taken):
            first = FeatureOrigin(name, self.classes[name], name, taken_at=sum(had.values()) + 1)
            levels = range(had[name] + 1, had[name] + 1 + len([*in_a_row]))
            had[name] = levels[-1]
            if entry := self._book.classes.entries.get(name):
                if entry.subclass_level in levels and (picks := self._picks.get(subclass_key(name))):
                    self.subclasses[name] = picks[0]
                subclass = self.entry("subclasses", self.subclasses.get(name, ""))
                self._add(_of_levels(Same(entry), Same(subclass), levels, first))

    def _add(self, gains: Iterable[Gain]) -> None:
        """Each with the feats and options that it brings."""
        for gain in gains:
            self.features.append(gain)
            for what in gain.gives:
                self.giving[what].append(gain)
            for feat in gain.feats:
                self._add_feat(feat, gain, f"{gain.key}/{feat}")
            for choice in gain.choices:
                self._add_choice(choice)

    def _add_choice(self, blank: Choice) -> None:
        kind, picks = blank.kind, self._picks.get(blank.key, ())
        label = self._other_label(blank) if blank.label in self._labels else blank.label
        self._labels.add(label)
        choice = Choice(blank.key, blank.name, label, kind, blank.spec, blank.gain, blank.count, picks)
        self.choices.append(choice)
        self.of_kind[kind].append(choice)
        self.picked[kind] += picks
        if kind in ("feat", "option"):
            self._add_picks(choice)

    def _add_picks(self, choice: Choice) -> None:
        """Those that are features themselves."""
        for index, pick in enumerate(choice.picks):
            again = choice.picks[:index].count(pick)
            key = f"{choice.key}/{pick} {again + 1}" if again else f"{choice.key}/{pick}"
            if choice.kind == "feat":
                self._add_feat(pick, choice.gain, key)
            elif option := choice.spec.options.get(pick):
                self._add(_of_feature(pick, Same(option), choice.gain.origin, key))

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
