"""What an action did. Replies and the history are both made from these."""

from dataclasses import dataclass
from typing import Literal

from rules import dice
from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.skills import Skill
from rules.play.attacks import Attack
from rules.play.blows import Blow, Harm, Impact
from rules.play.creature import Creature
from rules.play.rolls import Activation, Check, Extra
from rules.play.stats import Stat

Failure = Literal["fizzle", "distortion", "misfire", "backfire", "blackout"]


@dataclass(frozen=True)
class Event:
    who: Creature
    """Whom it is about, as they are afterwards."""


@dataclass(frozen=True)
class Change(Event):
    before: Creature


# Rolls


@dataclass(frozen=True)
class Checked(Event):
    name: str
    check: Check
    on_failure: str = ""


@dataclass(frozen=True)
class Defended(Event):
    defence: str
    check: Check
    blow: str = ""
    veiled: bool = False
    """What it had to reach is a foe's number."""


@dataclass(frozen=True)
class Used(Event):
    skill: Skill
    roll: Activation | None
    """None for a skill that needs no roll."""
    working: Ability | None = None


@dataclass(frozen=True)
class Attacked(Event):
    target: Creature | None
    attack: Attack
    bonuses: tuple[int, ...]
    flaw: Literal["not carried", "not worn", "shield"] | None


@dataclass(frozen=True)
class Struck(Event):
    target: Creature | None
    attack: Attack
    check: Check
    confirmation: Check | None = None
    damage: tuple[dice.Outcome, ...] = ()
    """One roll, and for a threat that may be a critical hit, one for each multiple."""
    flat: Stat = Stat()  # noqa: RUF009 - it is a tuple.
    """What is added to each of those."""
    extras: tuple[Extra, ...] = ()
    why: Literal["Reliable", "Cleave"] | None = None

    def total(self, critical: bool) -> int:
        rolls = self.damage if critical else self.damage[:1]
        return max(1, sum(roll.total for roll in rolls)) + sum(extra.total for extra in self.extras)


@dataclass(frozen=True)
class SneakRolled(Event):
    """Where the bot cannot tell which attack hit first, or whether it counts."""

    outcome: dice.Outcome
    certain: bool


@dataclass(frozen=True)
class AttacksLeft(Event):
    bonuses: tuple[int, ...]


@dataclass(frozen=True)
class Cast(Event):
    skill: Skill
    tier: int
    metamagic: tuple[str, ...]
    working: Ability
    roll: Activation | None
    """None for a spell from an item."""
    failure: Failure | None = None
    second_d20: int | None = None


@dataclass(frozen=True)
class Aimed(Event):
    """A magic attack, or the roll against spell resistance."""

    target: Creature | None
    against: str
    check: Check
    hit: bool | None
    confirms: bool = False


@dataclass(frozen=True)
class Rolled(Event):
    what: str
    total: int
    outcomes: tuple[dice.Outcome, ...]
    altered: tuple[str, ...] = ()
    """What made the total differ from the dice: `Empowered`, `halved`."""


@dataclass(frozen=True)
class Unaimed(Event):
    """What a target would have taken."""

    impact: Impact
    missed: bool


@dataclass(frozen=True)
class Threatened(Event):
    """A monster attacks, or uses an ability."""

    targets: tuple[Creature, ...]
    ability: str


@dataclass(frozen=True)
class Clashed(Event):
    """The roll between two monsters."""

    target: Creature
    check: Check
    defending: bool
    """The target rolled it."""
    hit: bool
    critical: bool


@dataclass(frozen=True)
class Saved(Change):
    """A death save."""

    d20: int


@dataclass(frozen=True)
class Rested(Change):
    kind: Literal["pause", "respite"]
    hit_dice_back: int = 0


# What waits for someone


@dataclass(frozen=True)
class Offered(Event):
    """It waits for the owner of `who` to defend or accept."""

    blow: Blow


@dataclass(frozen=True)
class Withheld(Event):
    """It was rolled in secret, and waits for a GM."""

    blow: Blow


# Changes


@dataclass(frozen=True)
class Hurt(Change):
    dealt: tuple[Harm, ...]
    amount: int
    """After every protection but temporary hit points."""
    reasons: tuple[str, ...] = ()
    """Why that differs from what was dealt."""


@dataclass(frozen=True)
class Healed(Change):
    faces: tuple[int, ...] = ()
    """The Hit Dice spent."""
    sides: int = 0
    """Of those dice; 0 for healing that needs none."""


@dataclass(frozen=True)
class Buffered(Change):
    """Temporary hit points, given or taken."""

    amount: int


@dataclass(frozen=True)
class Began(Change):
    effect: Effect


@dataclass(frozen=True)
class Ended(Change):
    effect: Effect


@dataclass(frozen=True)
class Eased(Change):
    """An effect that stays, with less to it: a song that has stopped, or ability damage in part mended."""

    effect: Effect


@dataclass(frozen=True)
class Woke(Change):
    hours: int


@dataclass(frozen=True)
class StateChanged(Change):
    """It dropped, died, became stable or got up."""


@dataclass(frozen=True)
class Spent(Event):
    """A potion, a scroll or ammunition used up, or a wand's charges."""

    item: str
    number: int
    left: int
    charges: bool = False


@dataclass(frozen=True)
class Recharged(Event):
    item: str
    charges: int


@dataclass(frozen=True)
class Unaffected(Event):
    why: Literal["immune", "type", "hit dice", "evasion", "dead", "not dying", "nothing to end", "no hp"]
    what: str = ""


HEALTH = (Hurt, Healed, Buffered, Saved, Rested, Woke, StateChanged)
"""Those after which a reply gives the hit points."""
