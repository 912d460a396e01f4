"""What a creature's effects come to: its conditions, its form, and the modifiers that count."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.content.book import Book
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.content.outcomes import EffectSpec, FormScores, Size
from rules.engine.stats import Stats
from rules.scores.attributes import ATTRIBUTES, Attribute

MOST_REMEMBERED = 256


class UnderEffects(ABC):
    """The part of a `Profile` that follows from effects, and is the same in every game."""

    hit_dice = 0
    size: Size = "medium"
    form: Monster | None = None
    """The creature whose shape an effect has given it."""
    form_scores: FormScores = "none"

    def __init__(self, book: Book) -> None:
        self.book, self.words = book, book.vocabulary
        self._effects: tuple[Effect, ...] = ()
        self._variants: dict[object, Self] = {}
        self._known: dict[object, object] = {}

    @abstractmethod
    def _afresh(self) -> Self:
        """Another of the same sheet or stat block, with nothing worked out."""

    def under(self, effects: tuple[Effect, ...]) -> Self:
        """The time that an effect has left changes no number, so its profile serves until the effect ends."""
        if not effects and not self._effects:
            return self
        key = tuple([(each.name, each.modifiers, each.includes, each.sustained, each.becomes) for each in effects])
        if (found := self._variants.get(key)) is None:
            if len(self._variants) >= MOST_REMEMBERED:
                self._variants.clear()
            found = self._afresh()
            found._effects, found._variants = effects, self._variants
            change = next((each for each in effects if each.becomes in self.book.monsters.entries), None)
            if change:
                found._take_form(self.book.monsters.entries[change.becomes or ""], change.form_scores)
            elif self.form is None:
                found.lasting = self.lasting
            self._variants[key] = found  # Only now, since another thread may ask for it.
        return found

    def _take_form(self, form: Monster, form_scores: FormScores) -> None:
        """Before anything is worked out."""
        self.form, self.size, self.form_scores = form, form.size, form_scores

    @cached_property
    @abstractmethod
    def lasting(self) -> Sequence[Modifier]:
        """The modifiers that it has with no effect on it."""

    def whole_score(self, key: Attribute) -> int | None:
        """Before any effect. None for a creature that has no such score."""
        return None

    def levels_of(self, name: str) -> int:
        """How many it has of a condition that adds up, told by the first thing that the condition changes."""
        entry = self.book.effects.entries.get(name)
        if not (entry and entry.modifiers and (one := entry.modifiers[0]).amount):
            return int(name in self.conditions)
        return sum(each.amount for each in self.conditions.get(name, ()) if each.to == one.to) // one.amount

    def _drains(self, effect: Effect) -> bool:
        entry = self.book.effects.entries.get(effect.name)
        return entry is not None and entry.drains == "scores"

    def score_left(self, key: Attribute) -> int | None:
        """What damage and drain have left of a score. Unlike a penalty, they can take all of it."""
        if (whole := self.whole_score(key)) is None:
            return None
        losses = (each for effect in self._effects if self._drains(effect) for each in effect.modifiers)
        return max(0, whole + sum(each.amount for each in losses if each.to == key))

    def _brought_on(self, effect: Effect) -> Iterable[str]:
        """Conditions that follow from an effect only on this creature."""
        changed = {each.to for each in effect.modifiers} if self._drains(effect) else ()
        lost = (key for key in ATTRIBUTES if key in changed and self.score_left(key) == 0)
        return [self.words.at_zero.get(key, self.words.down) for key in lost]

    def included(self, effect: Effect) -> Iterator[EffectSpec]:
        """The conditions that come with an effect, and those that come with them."""
        waiting, seen = [*effect.includes, *self._brought_on(effect)], {effect.name}
        while waiting:
            if (entry := self.book.effects.entries.get(waiting.pop())) and entry.name not in seen:
                seen.add(entry.name)
                waiting += entry.includes
                yield entry

    @cached_property
    def conditions(self) -> dict[str, tuple[Modifier, ...]]:
        """Its effects and the conditions that they include, each once, with its modifiers."""
        found: dict[str, tuple[Modifier, ...]] = {}
        for effect in self._effects:
            own = _modifiers_of(effect)
            found[effect.name] = _strongest((*found[effect.name], *own)) if effect.name in found else own
        for effect in sorted(self._effects, key=lambda effect: effect.name):
            for entry in self.included(effect):
                found.setdefault(entry.name, tuple(each.but(source=effect.name) for each in entry.modifiers))
        return found

    @cached_property
    def specs(self) -> list[EffectSpec]:
        """The book's entries for its conditions."""
        return [entry for name in self.conditions if (entry := self.book.effects.entries.get(name))]

    @cached_property
    def stats(self) -> Stats:
        """An effect counts for nothing if the creature is immune to it, or cannot do what the effect `needs`."""
        if not self._effects:
            return Stats(self.lasting, self.words.spellings)
        stats = self._stats_with(self.conditions)
        immune = {name for name in self.conditions if stats.source("immune", name.lower())}
        if idle := immune and immune - {spec.name for spec in self.specs if spec.drains}:  # What is lost stays lost.
            stats = self._stats_without(idle)
        held_back = {spec.name for spec in self.specs if stats.source("no", *spec.needs)}
        return self._stats_without(idle | held_back) if held_back else stats

    def _stats_with(self, conditions: Mapping[str, tuple[Modifier, ...]]) -> Stats:
        return Stats([*self.lasting, *(each for own in conditions.values() for each in own)], self.words.spellings)

    def _stats_without(self, idle: set[str]) -> Stats:
        working = [
            each.but(includes=tuple(set(each.includes) - idle)) for each in self._effects if each.name not in idle
        ]
        left = self.under(tuple(working)).conditions
        return self._stats_with({name: own for name, own in left.items() if name not in idle})

    @cached_property
    def states(self) -> set[str]:
        """What its conditions make it, such as `prone`: see `EffectSpec.makes`."""
        return {spec.makes for spec in self.specs if spec.makes}

    def states_from(self, *conditions: str) -> set[str]:
        """What these would make it."""
        entries = map(self.book.effects.entries.get, conditions)
        return {entry.makes for entry in entries if entry and entry.makes}

    @cached_property
    def misses_turn(self) -> str:
        """The condition that passes over its turn, if it has one."""
        return next((spec.name for spec in self.specs if spec.misses_turn), "")

    @cached_property
    def drained_to_death(self) -> bool:
        if any(self.score_left(key) == 0 for key in self.words.vital_scores):
            return True
        if any(spec.deadly_at and self.levels_of(spec.name) >= spec.deadly_at for spec in self.specs):
            return True
        draining = {spec.name for spec in self.specs if spec.drains == "hit dice"}
        return 0 < self.hit_dice <= -sum(each.amount for each in self.stats.on("attack") if each.source in draining)


def _strongest(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Effects of one name do not add up: for each thing that they change, the strongest counts."""
    by_size = sorted(modifiers, key=lambda each: abs(each.size))
    return tuple({each.but(amount=0, dice=""): each for each in by_size}.values())


def _modifiers_of(effect: Effect) -> tuple[Modifier, ...]:
    singing = (Modifier("casting", how="no"),) if effect.sustained == "song" else ()
    return tuple(each.but(source=effect.name) for each in (*effect.modifiers, *singing))
