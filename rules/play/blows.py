"""What is done to a creature, with its dice already rolled. It can be stored while it waits for a player."""

from typing import Self

from rules.character.effect import Effect
from rules.content.abilities import Defence
from rules.model import Model


class Harm(Model):
    amount: int
    type: str = ""
    weapon: tuple[str, ...] | None = None
    """For what damage reduction works against: the words that may get past it, such as `slashing` and `magic`."""


class Impact(Model):
    """As a spell's Result, with numbers for dice."""

    damage: tuple[Harm, ...] = ()
    critical: bool = False
    halved: bool = False
    spares: bool = False
    never_kills: bool = False
    knocks_out: bool = False
    drains: bool = False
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
    """One effect, by its exact name."""
    mends: int = 0
    dispels: int | None = None
    """The highest tier that it ends."""
    stabilizes: bool = False
    revives: bool = False
    kills: bool = False

    def doubled(self) -> Self:
        return self.but(critical=True, damage=tuple(each.but(amount=2 * each.amount) for each in self.damage))


class Contest(Model):
    against: Defence
    dc: int
    """What the defence roll must reach."""
    edge: int = 0
    """Above 0 the attacker has the advantage, and below it the disadvantage."""


class Blow(Model):
    name: str
    """The spell, weapon or effect."""
    source: str = ""
    """The id of the creature that deals it."""
    hit: Impact
    harmless: bool = False
    veiled: bool = False
    """Its numbers are a foe's, and are not told."""
    occasions: tuple[str, ...] = ()
    """What it is, for immunities and for bonuses against it: `spells`, `fire`, `melee`."""
    contests: tuple[Contest, ...] = ()
    """The defences that the target has yet to roll. It hits if all of them fail."""
    miss: Impact | None = None
    partial: Impact | None = None
    """For when the first defence fails and the second holds."""
    critical: Impact | None = None
    confirmed_by: int | None = None
    """A threat's confirming roll: a defence below it takes `critical`."""


class Waiting(Model):
    """Blows for one character's player to defend against or accept."""

    target: str
    blows: tuple[Blow, ...]
    heading: str
    toggles: tuple[tuple[str, str], ...] = ()
    """Each an occasion, and the label of its button."""
