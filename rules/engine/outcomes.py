"""What an ability does to one creature, with its dice already rolled. It can be stored while it waits for a player.

These are plain dataclasses, since each attack makes some. They are validated when they are read back.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

from pydantic import PlainSerializer

from rules.character.effect import Effect
from rules.model import Model

_Names = Annotated[frozenset[str], PlainSerializer(lambda names: sorted(names), return_type=list[str])]
"""Stored in order. A set's own order can change when it is read back, which an undo would take for a change."""


@dataclass(slots=True)
class Damage:
    amount: int
    type: str = ""
    weapon: tuple[str, ...] | None = None
    """For what damage reduction works against: the words that may get past it, such as `slashing` and `magic`."""
    is_irresistible: bool = False
    """No resistance halves it."""


class Blocking(NamedTuple):
    """A reaction to the damage that a creature is about to take."""

    target: str
    name: str
    amount: int | None
    """How much it stops. None if it halves the damage."""


@dataclass(slots=True)
class HitOutcome:
    """An OutcomeSpec with numbers in place of its dice."""

    damage: tuple[Damage, ...] = ()
    critical: bool = False
    halved: bool = False
    spares: bool = False
    never_kills: bool = False
    knocks_out: bool = False
    drains: bool = False
    feeds: int = 0
    heals_user: int = 0
    heals: int | None = None
    hit_dice: int = 0
    healing_halves: int = 2
    """How many halves of the Hit Dice's healing it gives."""
    sets_hp: int | None = None
    temporary_hp: int = 0
    """A negative amount takes some away."""
    effects: tuple[Effect, ...] = ()
    ends: tuple[str, ...] = ()
    removes: str = ""
    """One effect, by its title."""
    eases: str = ""
    mends: int = 0
    dispels: int | None = None
    """The highest tier that it ends."""
    dispels_only: tuple[str, ...] = ()
    stabilizes: bool = False
    revives: bool = False
    kills: bool = False
    if_dropped: "HitOutcome | None" = None
    leeches: bool | Literal["all"] = False
    withers: bool | Literal["to 1"] = False
    drained_type: str = ""
    pushes: int = 0
    restores: tuple[tuple[str, int], ...] = ()
    follows: tuple["PendingHit", ...] = ()
    """Riders, which reach the target next."""
    says: str = ""
    """Why a rider does nothing, such as `is immune`."""
    for_the_table: str = ""
    """What it does that the bot does not apply."""

    def doubled(self) -> "HitOutcome":
        return replace(self, critical=True, damage=tuple(replace(each, amount=2 * each.amount) for each in self.damage))


@dataclass(slots=True)
class DefenceDue:
    against: str
    dc: int
    """What the defence roll must reach."""
    edge: int = 0
    """Above 0 the attacker has the advantage, and below it the disadvantage."""
    cover: int = 0


@dataclass(slots=True)
class PendingHit:
    name: str
    """The spell, weapon or effect."""
    hit: HitOutcome
    source: str = ""
    """The id of the creature that deals it."""
    harmless: bool = False
    stats_hidden: bool = False
    """Its numbers are a foe's, and are not told."""
    occasions: _Names = frozenset()
    """What it is, for bonuses against it: `spells`, `fire`, `melee`."""
    defences: tuple[DefenceDue, ...] = ()
    """Those that the target has yet to roll. It hits if all of them fail."""
    miss: HitOutcome | None = None
    partial: HitOutcome | None = None
    """For when the first defence fails and the second holds."""
    failed_by_5: HitOutcome | None = None
    critical: HitOutcome | None = None
    confirmed_by: int | None = None
    """A threat's confirming roll: a defence below it takes `critical`."""
    left_at: str = ""
    """For an opportunity attack: the square where its target stays, if this stops it."""
    is_a_blow: bool = True
    """False for what a missed attack still does, and for what only calls for a save. Nothing strikes back at those."""


class Waiting(Model):
    """Hits that one character's player has to defend against or accept."""

    target: str
    hits: tuple[PendingHit, ...]
    heading: str = ""
    """The words with which the player is asked."""
    toggles: tuple[tuple[str, str], ...] = ()
    """Each an occasion that the player may claim, and the label of its button."""
