"""What happened in a scene. Replies and the history are worded from these."""

from dataclasses import dataclass
from typing import Literal

from rules import dice
from rules.character.effect import Effect
from rules.engine.creature import Creature
from rules.engine.outcomes import Damage, HitOutcome, PendingHit
from rules.engine.rolls import Check, ExtraDice, RollUnder
from rules.engine.stats import NOTHING, Stat


@dataclass
class Event:
    who: Creature
    """Whom it is about, as they are afterwards."""


# Rolls


@dataclass
class Checked(Event):
    name: str
    check: Check
    dc_hidden: bool = False


@dataclass
class Defended(Event):
    defence: str
    check: Check
    held: bool | None
    pending: PendingHit | None = None
    critical: bool = False
    resisted: bool = False
    """It failed, and Legendary Resistance has made it a success."""
    claimed: frozenset[str] = frozenset()
    """For one that is rolled on request: what its player has said that it is against."""


@dataclass
class Activated(Event):
    """It casts a spell or uses a power."""

    verb: str
    name: str
    roll: RollUnder | None
    """None if it needs no roll."""
    verdict: str = ""
    explanation: str = ""
    details: tuple[str, ...] = ()


@dataclass
class Attacked(Event):
    """It begins its attacks with a weapon, or uses a monster's ability."""

    targets: tuple[Creature, ...]
    name: str = ""
    bonuses: tuple[int, ...] = ()
    is_spell: bool = False
    in_the_way: str = ""
    """A shield that is in the hand which the weapon needs."""


@dataclass
class AttackRolled(Event):
    target: Creature | None
    check: Check
    label: str
    """Such as `Cleave` or `Magic attack`. With `against`, the line names its target too."""
    against: str | None = None
    kind: Literal["attack", "confirmation", "resistance", "only roll"] = "attack"
    """`only roll` is an attack whose critical hit needs no confirmation."""
    critical: bool = False


@dataclass
class Rolled(Event):
    what: str
    total: int
    outcomes: tuple[dice.Outcome, ...]
    """Several for a critical hit."""
    altered: tuple[str, ...] = ()
    """What made the total differ from the dice: `Empowered`, `halved`."""
    bonus: Stat = NOTHING
    extras: tuple[ExtraDice, ...] = ()
    condition: str = ""
    """Such as `if confirmed`."""


@dataclass
class AttacksLeft(Event):
    bonuses: tuple[int, ...]
    number: int = 0
    """In place of their bonuses, where any weapon can make them."""


@dataclass
class Unaimed(Event):
    """What a target would have taken."""

    outcome: HitOutcome
    missed: bool
    kills_up_to: int | None = None
    """In Hit Dice."""


@dataclass
class Noted(Event):
    """Something for the foot of the reply, in plain text."""

    text: str


# What waits for someone


@dataclass
class Offered(Event):
    """It waits for the player of `who` to defend or accept."""

    pending: PendingHit


@dataclass
class Withheld(Event):
    """It was rolled in secret, and waits for a GM."""

    pending: PendingHit


# Changes


@dataclass
class Happened(Event):
    """Something that takes a few plain words, to follow the creature's name: `is immune`, `joins the fight`."""

    words: str
    in_history: bool = False
    quiet: bool = False
    """It is for the history alone."""


@dataclass
class AlreadyDead(Happened):
    """Something reached it that does nothing to the dead."""

    words: str = "is dead, and unaffected"


@dataclass
class TurnedAway(Happened):
    """A ward has kept it from making an attack."""


@dataclass
class Joined(Event):
    initiative: int | None
    check: Check | None = None
    """The roll, if it can be answered."""


@dataclass
class Changed(Event):
    before: Creature


@dataclass
class HealthChanged(Changed):
    """After one of these, a reply gives the hit points."""

    words: str = ""


@dataclass
class Hurt(HealthChanged):
    dealt: tuple[Damage, ...] = ()
    amount: int = 0
    """After every protection but temporary hit points."""
    reasons: tuple[str, ...] = ()
    """Why that differs from what was dealt."""


@dataclass
class Healed(HealthChanged):
    faces: tuple[int, ...] = ()
    """The Hit Dice spent."""
    sides: int = 0
    """Of those dice; 0 for healing that needs none."""


@dataclass
class DeathSaved(HealthChanged):
    failure: Check | None = None
    """The roll, if it failed."""


@dataclass
class Rested(HealthChanged):
    pass


@dataclass
class StateChanged(HealthChanged):
    """It dropped, died, became stable or got up."""


@dataclass
class EffectChanged(Changed):
    effect: Effect
    how: Literal["began", "eased", "ended"]
    """An effect that has eased stays, with less to it: a song that has stopped, or ability damage in part mended."""
    is_asked_for: bool = False
    """Somebody has taken it off a dead creature by hand."""

    @property
    def is_moot(self) -> bool:
        """It has ended on the dead, where that changes nothing. The end of a kept spell or of a form does."""
        is_seen = self.is_asked_for or self.effect.sustained or self.effect.becomes
        return self.how != "began" and not is_seen and self.before.state == "dead"
