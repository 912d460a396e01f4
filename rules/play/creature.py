"""Whatever has hit points and effects: a character, or a monster."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, Self

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.character.model import Health
from rules.content.book import Book
from rules.content.modifiers import Modifier
from rules.play.stats import Stat, Stats
from rules.scores.attributes import Attribute

State = Literal["up", "dying", "stable", "dead"]
ABILITY_DAMAGE = "Ability Damaged"
ABILITY_LOSS = (ABILITY_DAMAGE, "Ability Drained")
ENERGY_DRAIN = "Energy Drained"
WILD_SHAPE = "Wild Shape"
_DODGE = "Dodge"
_NOT_LIVING = ("undead", "construct")


class Creature(ABC):
    """Immutable: `but` gives a changed one. What is cached depends on its effects, and never on its health."""

    type = "humanoid"
    veiled = False
    """Players are not told its numbers."""
    hidden = False
    """Players are not told that it is there."""
    true_form = ""
    """For a wild shape: the id of the character that it is."""

    def __init__(self, book: Book, id: str, name: str, health: Health, effects: tuple[Effect, ...]) -> None:
        self.book, self.id, self.name, self.health, self.effects = book, id, name, health, effects

    def but(self, health: Health | None = None, effects: Sequence[Effect] | None = None) -> Self:
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), health=health or self.health)
        if effects is not None:
            changed.effects = tuple(effects)
            for cached in ("stats", "conditions", "scores", "modifiers", "max_hp", "_armor_class"):
                vars(changed).pop(cached, None)
        return changed

    def called(self, name: str) -> Self:
        """As a fight tells it from another of the same name."""
        if name == self.name:
            return self
        renamed = self.but()
        renamed.name = name
        return renamed

    @property
    def changeable(self) -> object:
        """All that play can change about it."""
        return self.health, self.effects

    @cached_property
    @abstractmethod
    def lasting(self) -> Sequence[Modifier]:
        """The modifiers that it has with no effect."""

    @cached_property
    @abstractmethod
    def modifiers(self) -> Mapping[Attribute, int]: ...

    @cached_property
    @abstractmethod
    def max_hp(self) -> int: ...

    @property
    @abstractmethod
    def hit_dice(self) -> int: ...

    @abstractmethod
    def to_reach(self, defence: str, occasions: Collection[str]) -> Stat | None:
        """What an attack on a defence must reach. None for one whose player rolls the defence."""

    @abstractmethod
    def at_zero(self, excess: int, critical: bool, types: Collection[str]) -> Health:
        """Its health after damage that takes it to 0 hit points, or finds it there, with `excess` left over."""

    @property
    def hp(self) -> int:
        return 0 if self.health.dead else max(0, self.max_hp - self.health.damage)

    @property
    def state(self) -> State:
        if self.health.dead:
            return "dead"
        if self.hp or not self.max_hp:
            return "up"
        return "stable" if self.health.stable else "dying"

    @property
    def types(self) -> set[str]:
        return {self.type} if self.type in _NOT_LIVING else {self.type, "living"}

    def at(self, hp: int, **flags: object) -> Health:
        """Its health at so many hit points, with death saves cleared unless `flags` sets them."""
        cleared = {"successes": 0, "failures": 0, "stable": False, "dead": False}
        return self.health.but(damage=max(0, self.max_hp - hp), **(cleared | flags))

    @cached_property
    def conditions(self) -> dict[str, tuple[Modifier, ...]]:
        """Its effects and the conditions that they include, each once, with its modifiers."""
        found = {effect.name: _of_effect(effect) for effect in self.effects}
        for effect in sorted(self.effects, key=lambda effect: effect.name):
            for name in self.included(effect):
                own = self.book.effects.entries[name].modifiers
                found.setdefault(name, tuple(each._replace(source=effect.name) for each in own))
        return found

    def _brought_on(self, effect: Effect) -> Iterable[str]:
        """Conditions that follow from an effect only on this creature."""
        return ()

    @property
    def drained_to_death(self) -> bool:
        drains = -sum(each.amount for each in self.stats.on("attack") if each.source == ENERGY_DRAIN)
        return 0 < self.hit_dice <= drains

    def included(self, effect: Effect) -> Iterator[str]:
        waiting, seen = [*effect.includes, *self._brought_on(effect)], {effect.name}
        while waiting:
            if (entry := self.book.effects.entries.get(waiting.pop())) and entry.name not in seen:
                seen.add(entry.name)
                waiting += entry.includes
                yield entry.name

    @cached_property
    def stats(self) -> Stats:
        """An effect that it is immune to counts for nothing, whichever came first. Nor does Dodge, if it is held."""
        if not self.effects:
            return Stats(self.lasting)
        every = Stats([*self.lasting, *(each for modifiers in self.conditions.values() for each in modifiers)])
        idle = {name for name in self.conditions if every.source("immune", name.lower())}
        stats = self._without(idle) if idle else every
        is_held = _DODGE in self.conditions and stats.source("no", "actions", "speed")
        return self._without({*idle, _DODGE}) if is_held else stats

    def _without(self, idle: set[str]) -> Stats:
        working = [effect for effect in self.effects if effect.name not in idle]
        shed = [effect.but(includes=tuple(set(effect.includes) - idle)) for effect in working]
        left = self.but(effects=shed).conditions
        return Stats([*self.lasting, *(each for name in left.keys() - idle for each in left[name])])


def _of_effect(effect: Effect) -> tuple[Modifier, ...]:
    singing = (Modifier("casting", how="no"),) if effect.sustained == "song" else ()
    return tuple(each._replace(source=effect.name) for each in (*effect.modifiers, *singing))
