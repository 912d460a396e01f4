"""What a spell, a power or a condition does, as data."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.content.durations import Duration
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.model import Model

Defence = Literal["ac", "touch", "fortitude", "reflexes", "will"]
CreatureType = Literal[
    "aberration",
    "animal",
    "construct",
    "dragon",
    "elemental",
    "fey",
    "giant",
    "humanoid",
    "magical beast",
    "monstrous humanoid",
    "ooze",
    "outsider",
    "plant",
    "undead",
    "vermin",
]
Trigger = Literal["attack", "check", "damage", "healing", "round"]
"""Making an attack or a check, or taking damage or healing, or the end of a fight's round."""
_OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])


class EffectSpec(Model):
    """An effect before its dice are rolled. The book's own, such as Prone, have this shape too."""

    name: str = ""
    """Left out, the spell's. The name of one of the book's effects gives that one, with these modifiers too."""
    summary: str = ""
    aliases: tuple[str, ...] = ()
    modifiers: Modifiers = ()
    includes: tuple[str, ...] = ()
    """Conditions that hold for as long as it does."""
    lasts: Duration | None = None
    """Left out, as long as the spell."""
    ends_on: tuple[Trigger, ...] = ()
    lingers: int = 0
    """For a song: the rounds that it goes on for once the singer stops."""
    times: Formula = "1"
    """How many of it are given, for one that adds up."""
    adds_up: bool = False
    twice: str = ""
    """What a second one turns it into."""
    rest: Literal["pause", "respite"] | None = None
    """The rest that ends it, leaving the effect `after_rest` if one is named."""
    after_rest: str = ""
    soaks: Formula | None = None
    """The damage that its resistance or immunity stops before it is spent, up to `soaks_most`."""
    soaks_most: int = 1000
    up_to_hd: int | None = None
    """It takes hold only of creatures with no more Hit Dice."""
    on_caster: bool = False
    harmless: bool = False
    """For one of the book's: a player may put it on another's character without asking."""


class DamageSpec(Model):
    dice: Formula
    type: str = ""
    per_tier: Formula | None = None
    """Added for each tier above the one at which this damage is given."""
    on_miss: Literal["nothing", "half"] = "nothing"


class OutcomeSpec(Model):
    """What befalls one target."""

    damage: Annotated[tuple[DamageSpec, ...], _OneOrMore] = ()
    spares: bool = False
    """The damage leaves 1 hit point."""
    drains: bool = False
    """The caster gains the damage as temporary hit points."""
    heals: Formula | None = None
    hit_dice: int = 0
    """How many of its own the target spends to heal, stopping at full health."""
    temporary_hp: Formula | None = None
    effects: Annotated[tuple[EffectSpec, ...], _OneOrMore] = ()
    ends: tuple[str, ...] = ()
    """Effects, by name or by a condition that they include."""
    mends: Formula | None = None
    """Points of ability damage."""
    dispels: int | None = None
    """Ends spells on d20 + casting skill against 10 + twice their tier. This is the most that the skill counts for."""
    stabilizes: bool = False
    revives: bool = False
    kills: bool = False
    kills_up_to_hd: int | None = None


class Ability(OutcomeSpec):
    """Whom it reaches and what must be rolled. Its own Result is that of a hit."""

    targets: int = 1
    """0 for the caster alone, or for no creature at all: what lasts then stays with the caster."""
    area: bool = False
    """Any number of targets."""
    allies: bool = False
    """With no target named, it covers the whole party."""
    shots: int = 0
    """Darts or rays, each rolled by itself, and shared out among the targets."""
    affects: tuple[str, ...] = ()
    """Types of creature, or `living`. Empty is all."""
    hit_dice_pool: Formula | None = None
    """It reaches targets, the weakest first, until their Hit Dice would exceed this."""
    harmless: bool = False
    ignores_resistance: bool = False
    against: Defence | None = None
    roll: Formula | Literal["perform"] | None = None
    """For a power: what is added to the d20 against the defence."""
    then: Defence | None = None
    """A second roll that must hit as well."""
    on_miss: OutcomeSpec | None = None
    """For when a miss does more than half the damage."""
    partial: OutcomeSpec | None = None
    """For when `against` is hit and `then` is missed."""
    crushing: OutcomeSpec | None = None
    """For a hit by more than 10."""
    lasts: Duration | None = None
    """Left out, it is over at once. One that lasts and gives no effect leaves a reminder."""
    dispellable: bool = True
    travel: bool = False
    """It moves the caster, whom a distortion dazes and a backfire stuns."""
    concentration: bool = False
    song: bool = False
    """It goes on while its maker sings, who casts nothing meanwhile."""
    summons: Annotated[str, Field(max_length=80)] = ""
    """A creature that fights for the caster while this lasts. `encounters.summoned` makes it."""
    how_many: Formula = "1"
    summons_type: CreatureType = "animal"
    """Of a creature that no monster answers to."""
    by_hand: str = ""
    """Its numbers that the bot does not apply, for the table."""
    note: str = ""
    """For a tier or a choice: what it changes."""
    undead: "Ability | None" = None
    """What it does in place of all this to an undead target."""
    choices: dict[str, "Ability"] = Field(default_factory=dict)
    tiers: dict[int, "Ability"] = Field(default_factory=dict)
    """From each tier upwards, or for a power from each score, the keys that change."""

    def at(self, level: int, lowest: int, choice: str = "") -> "Ability":
        """As it is at a tier or score. Its `choices` are those that are open there."""
        keys = self._keys_at(level, lowest)
        if chosen := keys.get("choices", {}).get(choice):
            keys |= chosen._keys_at(level, lowest)
        if undead := keys.get("undead"):
            keys["undead"] = undead.at(level, lowest)
        return Ability().but(**keys)

    def _keys_at(self, level: int, lowest: int) -> dict[str, Any]:
        keys: dict[str, Any] = {}
        for start, step in [(lowest, self), *sorted(self.tiers.items())]:
            if start <= level:
                keys |= {name: getattr(step, name) for name in step.model_fields_set & _KEYS}
                if "damage" in step.model_fields_set:
                    keys["damage"] = tuple(_grown(damage, level - start) for damage in step.damage)
        return keys


_KEYS = Ability.model_fields.keys() - {"tiers"}


def _grown(damage: DamageSpec, tiers: int) -> DamageSpec:
    """5d6 and twice 2d6 make 9d6."""
    if not damage.per_tier or not tiers:
        return damage
    number, _, sides = damage.dice.partition("d")
    more, _, more_sides = damage.per_tier.partition("d")
    if sides == more_sides and (number + more + sides).isdecimal() and sides:
        return damage.but(dice=f"{int(number) + int(more) * tiers}d{sides}")
    return damage.but(dice="+".join([damage.dice, *[damage.per_tier] * tiers]))
