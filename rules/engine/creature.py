"""Whatever has hit points and effects: a character, a monster, a summons."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal

from typing_extensions import TypeVar

from rules.character.effect import Effect
from rules.character.model import Companion, Health, Item
from rules.content.outcomes import SIZES, Size
from rules.engine.fight import Side
from rules.engine.profile import Profile
from rules.names import fold, words

P = TypeVar("P", bound=Profile, default=Profile, covariant=True)
State = Literal["up", "dying", "stable", "dead"]
DEATH_SAVES = 3
"""The successes that make a character stable, or the failures that kill it."""
WITHERED = "Withered"
"""The effect of a lowered maximum of hit points."""


@dataclass(slots=True, eq=False)
class Creature(Generic[P]):
    """It is never changed: `but` gives a changed one."""

    id: str
    name: str
    profile: P
    health: Health
    effects: tuple[Effect, ...] = ()
    gear: tuple[Item, ...] = ()
    ammunition: tuple[str, ...] = ()
    """The kinds that it has shot from its gear, and so can run out of."""
    side: Side = "party"
    controller: int | None = None
    """A character's player, or whoever runs an ally. A GM runs the rest."""
    hidden: bool = False
    """Players are not told that it is there."""
    owner: str | None = None
    """For a companion: its character's id."""
    companion: Companion | None = None
    """For a companion: what its character stores, but for `health` and `effects`, which are the creature's."""
    max_hp: int = field(init=False)
    hp: int = field(init=False)
    state: State = field(init=False)
    is_character: bool = field(init=False)
    is_foe: bool = field(init=False)
    """Players are not told a foe's numbers."""

    def __post_init__(self) -> None:
        self.profile = profile = self.profile.under(self.effects)
        self.is_character, self.is_foe = profile.sheet is not None, self.side == "foes"
        health, self.max_hp = self.health, profile.max_hp
        self.hp = 0 if health.dead or health.damage > self.max_hp else self.max_hp - health.damage
        is_up = self.hp or not self.max_hp
        self.state = "dead" if health.dead else "up" if is_up else "stable" if health.stable else "dying"

    def but(
        self,
        health: Health | None = None,
        effects: Sequence[Effect] | None = None,
        gear: tuple[Item, ...] | None = None,
    ) -> "Creature[P]":
        effects = self.effects if effects is None else tuple(effects)
        gear = self.gear if gear is None else gear
        place = (self.ammunition, self.side, self.controller, self.hidden, self.owner, self.companion)
        return Creature(self.id, self.name, self.profile, health or self.health, effects, gear, *place)

    @property
    def stored(self) -> dict[str, object]:
        """All that play can change about it, under the names that a stored character has for them."""
        return {"health": self.health, "effects": self.effects, "gear": self.gear, "ammunition": self.ammunition}

    @property
    def occasion(self) -> str:
        """How a modifier names it, as in `advantage attack against goblin 2`."""
        return " ".join(word for word in words(self.name) if word not in ("and", "or"))[:60] or "it"

    @property
    def is_invisible(self) -> bool:
        return "invisible" in self.profile.states and not self.profile.stats.source("immune", "invisible")

    def makers_of(self, state: str) -> set[str]:
        """The ids of the others who have made it `charmed` or `afraid`, unless an immunity holds that off."""
        if not self.effects or state not in (profile := self.profile).states:
            return set()
        names = {
            s.name for s in profile.specs if s.makes == state and not profile.stats.source("immune", s.name.lower())
        }
        given = (each for each in self.effects if each.control != "dominate" and each.source != self.id)
        return {each.source for each in given if not names.isdisjoint((each.stem, *each.includes))}

    @property
    def look(self) -> str:
        """All that players are told of a foe's health."""
        if not self.hp:
            return "down"
        if self.hp == self.max_hp:
            return "hurt" if self.effect(WITHERED) else "unhurt"
        return "bloodied" if 2 * self.hp <= self.max_hp else "hurt"

    @property
    def hit_dice_left(self) -> int:
        return max(0, self.profile.hit_dice - self.health.hit_dice_spent)

    @property
    def size_rank(self) -> int:
        """Its place among the sizes, after whatever has enlarged or reduced it."""
        return SIZES.index(self.profile.size) + (self.profile.stats.of("sizes").total if self.effects else 0)

    def is_larger_than(self, size: Size | None) -> bool:
        """False where there is no limit."""
        return size is not None and self.size_rank > SIZES.index(size)

    def effects_called(self, name: str) -> list[Effect]:
        """By the name that several may share, or by the title of one."""
        return [each for each in self.effects if fold(name) == fold(each.name) or (each.by and name == each.title)]

    def effect(self, name: str) -> Effect | None:
        """Of several, the one that it keeps up or made itself, or else the oldest."""
        found = self.effects_called(name) if self.effects else None
        return min(found, key=lambda each: (each.source != self.id, not each.sustained)) if found else None

    def at(self, hp: int, **flags: object) -> Health:
        """Its health at so many hit points, with death saves cleared unless `flags` sets them."""
        cleared = {"successes": 0, "failures": 0, "stable": False, "dead": False}
        return self.health.but(damage=max(0, self.max_hp - hp), **(cleared | flags))

    def failing(self, failures: int) -> Health:
        """Its health after so many more failed death saves."""
        if self.health.failures + failures >= DEATH_SAVES:
            return self.at(0, dead=True)
        return self.at(0, successes=self.health.successes, failures=self.health.failures + failures)
