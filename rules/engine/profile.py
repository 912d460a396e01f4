"""A creature's numbers, and what it can do. Each game says how they follow from a sheet or a stat block."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, cast

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.character.model import Health
from rules.character.sheet import Sheet
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.content.outcomes import EffectSpec, FormScores, Size
from rules.engine.actions import Action, Offer, Question, Toggle
from rules.engine.outcomes import HitOutcome
from rules.engine.stats import NOTHING, Stat, Stats
from rules.scores.attributes import ATTRIBUTES, Attribute

if TYPE_CHECKING:
    from rules.engine.creature import Creature
    from rules.engine.rolls import Check
    from rules.engine.scene import Scene
    from rules.engine.use import Use

F = TypeVar("F", bound=Callable[..., Any])
_MOST_REMEMBERED = 256
_NOT_LIVING = ("undead", "construct")


class NamedStat(NamedTuple):
    """Something on a sheet, under the name that replies give it."""

    name: str
    stat: Stat
    value: str = ""
    """How it is shown, if not as a bonus."""
    note: str = ""


class UsePool(NamedTuple):
    """So many uses of something, with when they come back: see `Ability.per` and `Ability.recharge`."""

    most: int
    per: str = "day"
    recharge: int = 0


def remembered(work_out: F) -> F:
    """For a function of a profile and hashable values. A profile never changes, so each result is worked out once."""

    @wraps(work_out)
    def look_up(profile: "Profile", *arguments: object) -> object:
        if (found := profile._known.get(key := (work_out, arguments))) is None:
            if len(profile._known) >= _MOST_REMEMBERED:
                profile._known.clear()
            found = profile._known[key] = work_out(profile, *arguments)
        return found

    return cast(F, look_up)


class Profile(ABC):
    """It never changes, and knows nothing of wounds. `under` gives the profile for other effects."""

    sheet: Sheet | None = None
    """For a character."""
    monster: Monster | None = None
    """For any other creature."""
    type = "humanoid"
    hit_dice = 0
    size: Size = "medium"
    form: Monster | None = None
    """The creature whose shape an effect has given it."""
    form_scores: FormScores = "none"
    lethal_types: tuple[str, ...] = ()
    """The types of damage that it never regenerates."""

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
            if len(self._variants) >= _MOST_REMEMBERED:
                self._variants.clear()
            found = self._variants[key] = self._afresh()
            found._effects, found._variants = effects, self._variants
            change = next((each for each in effects if each.becomes in self.book.monsters.entries), None)
            if change:
                found._take_form(self.book.monsters.entries[change.becomes or ""], change.form_scores)
            elif self.form is None:
                found.lasting = self.lasting
        return found

    def _take_form(self, form: Monster, form_scores: FormScores) -> None:
        """Before anything is worked out."""
        self.form, self.size, self.form_scores = form, form.size, form_scores

    # What a game says.

    @cached_property
    @abstractmethod
    def lasting(self) -> Sequence[Modifier]:
        """The modifiers that it has with no effect on it."""

    @cached_property
    @abstractmethod
    def modifiers(self) -> Mapping[Attribute, int]: ...

    @cached_property
    @abstractmethod
    def max_hp(self) -> int: ...

    @abstractmethod
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        """What it adds to its d20, if it rolls that defence; otherwise what an attack must reach."""

    @cached_property
    def learned(self) -> frozenset[str]:
        """The names of its skills and features, in lower case."""
        return frozenset()

    def whole_score(self, key: Attribute) -> int | None:
        """Before any effect. None for a creature that has no such score."""
        return None

    def rolls(self, defence: str) -> bool:
        return False

    @property
    def initiative(self) -> Stat:
        return NOTHING

    @property
    def death_save(self) -> Stat:
        return NOTHING

    @property
    @abstractmethod
    def speed(self) -> int: ...

    @property
    def flies(self) -> bool:
        given = self.stats.of("fly")
        has_wings = any(each and each.speeds.get("fly") for each in (self.monster, self.form))
        return given.total > 0 or given.has("can") or has_wings

    @remembered
    def sense(self, name: str) -> int:
        """How far a sense such as `blindsight` reaches, in feet."""
        body = self.form or self.monster
        own = [feet for each, feet in body.senses.items() if each == name] if body else []
        return max([self.stats.of(name).total, *own, *(each.amount for each in self.stats.on(f"least {name}"))])

    @cached_property
    def darkvision(self) -> int:
        """How far it can do without light, in feet."""
        traits = (re.match(r"(?i)darkvision ([0-9]+)", each) for each in (self.sheet.race.traits if self.sheet else ()))
        senses = map(self.sense, ("darkvision", "blindsight", "tremorsense", "truesight"))
        return max([*senses, *(int(each[1]) for each in traits if each)])

    @property
    def melee_attack(self) -> tuple[Action, int]:
        """What it strikes with when a foe leaves its reach, and that reach in feet."""
        return Action(kind="attack"), 5

    @abstractmethod
    def check(self, text: str, occasions: frozenset[str] = frozenset(), attribute: str = "") -> NamedStat:
        """What a check adds to its d20. `attribute` is the one that a skill is to go with."""

    def own_name(self, text: str) -> str | None:
        """The name of a number that its player keeps, if the text is one."""
        return None

    def needs_for_check(self, name: str, attribute: str = "") -> tuple[str, ...] | None:
        """What no effect may forbid, beside acting at all. None for a check that one who cannot act still makes."""
        return None

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        """What autocomplete offers for an option, each with a gloss. `action` has the options typed so far."""
        return {}

    @cached_property
    def pools(self) -> Mapping[str, UsePool]:
        """By name."""
        return {}

    @cached_property
    def triggers(self) -> Mapping[str, Sequence["Use"]]:
        """Its abilities that go off by themselves, by their `when`."""
        return {}

    @cached_property
    def answers(self) -> Mapping[str, Ability]:
        """Its spells and features that answer a roll, by name, with its numbers filled in."""
        return {}

    @cached_property
    def aura(self) -> Sequence[Modifier]:
        """What it shares with the allies near it."""
        return ()

    def react(self, scene: "Scene", creature: "Creature", when: str, other: "Creature") -> None:
        """Sets off those of its `triggers`."""
        return

    def striking(self, scene: "Scene", creature: "Creature", use: "Use", action: Action) -> "Use":
        """For a character: an attack of its form, with what its own features add."""
        return use

    def regenerate(self, scene: "Scene", creature: "Creature", amount: int) -> None:
        return

    def pay_for_lost_spell(self, scene: "Scene", creature: "Creature[Self]", action: Action) -> None:
        """Spends what a spell of its own costs when it is countered."""
        return

    def after_damage(self, scene: "Scene", creature: "Creature", outcome: HitOutcome) -> None:
        return

    def parry(self, scene: "Scene", creature: "Creature", hit: "Check", occasions: frozenset[str]) -> None:
        """Turns a hit on it into a miss, if it does that unasked."""
        return

    def endures(self, scene: "Scene", creature: "Creature", damage: int, outcome: HitOutcome) -> int:
        """The hit points that it keeps after damage that would take it to 0."""
        return 0

    def evades(self, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
        """What is left of an outcome that a defence can halve. `missed` says that the defence held."""
        return outcome

    @abstractmethod
    def at_zero(self, creature: "Creature", excess: int, critical: bool, types: set[str]) -> Health:
        """Its health after damage that takes it to 0 hit points, or finds it there, with `excess` left over."""

    @abstractmethod
    def figures(self) -> dict[str, str]:
        """Its main numbers by name, for a panel and to show what an effect has moved."""

    @abstractmethod
    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        """What its panel lists, the likeliest first. `chosen` is the action that the panel is set to."""

    def toggles(self, action: Action) -> dict[str, Toggle]:
        """The ways to vary an action. `Action.toggled` says what the keys mean."""
        return {}

    @abstractmethod
    def perform(
        self, scene: "Scene", actor: "Creature[Self]", action: Action, targets: Sequence["Creature"]
    ) -> Question | None:
        """Does an action, or returns what somebody must say first."""

    # What follows from that.

    @cached_property
    def types(self) -> frozenset[str]:
        return frozenset([self.type] if self.type in _NOT_LIVING else [self.type, "living"])

    def levels_of(self, name: str) -> int:
        """How many it has of a condition that adds up, told by the first thing that the condition changes."""
        entry = self.book.effects.entries.get(name)
        if not (entry and entry.modifiers and (one := entry.modifiers[0]).amount):
            return int(name in self.conditions)
        return sum(each.amount for each in self.conditions.get(name, ()) if each.to == one.to) // one.amount

    def summoned(self, monster: Monster, effect: Effect) -> Monster:
        """A creature that its spell brings, with whatever that takes from its caster."""
        return monster

    def feet_of(self, speed: Stat) -> int:
        """A speed, after whatever stops, doubles or halves it."""
        feet = 0 if self._effects and self.stats.can("only fly") else speed.total
        if source := self.stats.source("can", "at most double speed"):
            feet = min(feet, 2 * sum(part.amount for part in speed.parts if part.source != source))
        flying = max([each.amount for each in self.stats.of("fly").parts], default=0)
        if flying and self.words.speeds_change_together:
            flying += sum(part.amount for part in speed.parts if part.source in self.conditions)
        feet = 0 if speed.has("no") else max(0, feet, flying)
        slowing = (2 if speed.has("half") else 1) * (4 if self.stats.can("move at quarter speed") else 1)
        return feet * (2 if self.stats.can("double speed") else 1) // slowing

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

    @property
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
