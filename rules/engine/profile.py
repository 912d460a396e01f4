"""A creature's numbers, and what it can do. Each game says how they follow from a sheet or a stat block."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, cast

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.character.model import Health
from rules.character.sheet import Sheet
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.engine.actions import Action, Offer, Question, Toggle
from rules.engine.outcomes import HitOutcome
from rules.engine.stats import NOTHING, Stat
from rules.engine.under_effects import MOST_REMEMBERED, UnderEffects
from rules.scores.attributes import Attribute

if TYPE_CHECKING:
    from rules.engine.creature import Creature
    from rules.engine.rolls import Check
    from rules.engine.scene import Scene
    from rules.engine.use import Use

F = TypeVar("F", bound=Callable[..., Any])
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
            if len(profile._known) >= MOST_REMEMBERED:
                profile._known.clear()
            found = profile._known[key] = work_out(profile, *arguments)
        return found

    return cast(F, look_up)


class Profile(UnderEffects):
    """It never changes, and knows nothing of wounds. `under` gives the profile for other effects."""

    sheet: Sheet | None = None
    """For a character."""
    monster: Monster | None = None
    """For any other creature."""
    type = "humanoid"
    lethal_types: tuple[str, ...] = ()
    """The types of damage that it never regenerates."""

    # What a game says.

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

    def rolls(self, defence: str) -> bool:
        return False

    @cached_property
    def wears_mundane_armor(self) -> bool:
        """Whether it has on a suit that is not magical, and that has not been eaten away."""
        return False

    @property
    def initiative(self) -> Stat:
        return NOTHING

    @property
    def death_save(self) -> Stat:
        return NOTHING

    @cached_property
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

    def after_damage(self, scene: "Scene", creature: "Creature", outcome: HitOutcome, had: int) -> None:
        """`had` are its hit points before that."""
        return

    def deflect(self, scene: "Scene", creature: "Creature", source: str, outcome: HitOutcome) -> None:
        """Blocks some of a ranged hit from the creature with that id, if it does that unasked."""
        return

    def parry(self, scene: "Scene", creature: "Creature", attacker: "Creature", hit: "Check", use: "Use") -> None:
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

    @cached_property
    def option_pools(self) -> Sequence[str]:
        """The pools that its toggles spend from, other than spell slots."""
        return ()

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
