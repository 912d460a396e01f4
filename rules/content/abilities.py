"""What a spell, a power, a monster's ability or a condition does, as data. The docstrings become the pack reference."""

from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.content.creature_lists import CreatureList
from rules.content.durations import Duration
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.content.outcomes import (
    CreatureType,
    DamageSpec,
    Defence,
    OneOrMore,
    OutcomeSpec,
    Size,
)
from rules.model import Same

Moment = Literal[
    "hit",
    "miss",
    "struck",
    "taking a hit",
    "casting",
    "damaged",
    "turn start",
    "turn end",
    "aura",
    "death",
    "dropping",
    "another dropping",
    "felling",
    "initiative",
    "short rest",
    "long rest",
]
Answered = Literal[
    "hit",
    "hit or save",
    "hit on a friend",
    "damage",
    "spell",
    "failed attack",
    "failed spell attack",
    "failed check",
    "failed save",
    "failed check or save",
    "failed check or attack",
    "failed d20",
    "failed save of a friend",
    "failed d20 of a friend",
]
Situation = Literal["a grappled target", "a held target", "an ally beside", "an opening", "a target in mundane armor"]
Cost = Literal["action", "bonus", "reaction", "legendary", "nothing"]
Shape = Annotated[str, Field(pattern=r"^(|(sphere|cone|cube|emanation) [0-9]{1,4}|line [0-9]{1,4}( by [0-9]{1,3})?)$")]
_Feet = Annotated[int, Field(ge=0, le=5280)]
EVERY_ALLY = "99"
"""As `spares_allies`: more than a fight can hold."""


class Ability(OutcomeSpec):
    """Whom something reaches, what must be rolled, and what a hit does."""

    targets: int = 1
    """How many creatures it reaches. With 0, it works on its user alone, or on no creature at all."""
    most_targets: Formula | None = None
    """For a 5e feature: a formula that gives `targets`, which is at least 1."""
    area: bool = False
    """Whether it reaches any number of targets."""
    allies: bool = False
    """Whether it covers the whole party when no target is named."""
    with_user: bool = False
    """Whether it works on its user too, whoever else is named."""
    others_only: bool = False
    """Whether it never works on its own user."""
    shots: int = 0
    """Its darts or rays. Each is rolled by itself, and they are shared out among the targets. With `area`, each
    reaches every target."""
    on_others: "Ability | None" = None
    """What it does to each target after the first, in place of all this."""
    affects: tuple[str, ...] = ()
    """The types of creature that it works on, or `living`. Left out: all."""
    never_affects: tuple[str, ...] = ()
    """Who is left out: a type, a condition such as `deafened`, `immune to` something, `unwilling` for those on the
    other side, `held by it`, or `alive`."""
    hit_dice_pool: Formula | None = None
    """It reaches targets, the weakest first, until their Hit Dice would pass this."""
    harmless: bool = False
    """Whether it lands on another's character without asking, and on its user when no target is named."""
    unwilling: Defence | None = None
    """For a harmless one: the defence that it must hit when it is aimed at a foe."""
    most_extra_dice: Formula | None = None
    """For damage with exploding dice, such as `1d8!`: how many more dice they can add in all."""
    ignores_cover: bool = False
    """Whether half and three-quarters cover do nothing against it."""
    ignores_resistance: bool = False
    """Whether spell resistance does nothing against it."""
    works_on_objects: bool = False
    """Whether it reaches a creature that is immune to whatever is `against` a save, as the undead are for Fortitude."""
    against: Defence | None = None
    """The defence that it must hit, such as `ac`, `touch` or `will`. Left out, it needs no roll. In Swords & Magic,
    `contest` is Athletics against Athletics or Acrobatics."""
    or_against: Defence | None = None
    """For one that is aimed at one creature: another defence, which that one uses if it is the better."""
    easy_for: tuple[str, ...] = ()
    """Who saves against it with advantage: types, subtypes, sizes, `its kind`, or `foes` for those in a fight with its
    user."""
    hard_for: tuple[str, ...] = ()
    """Who saves against it with disadvantage."""
    always_saves: tuple[str, ...] = ()
    """Who saves against it with no roll."""
    always_fails: tuple[str, ...] = ()
    """Who fails to with no roll."""
    safe_for: Duration | None = None
    """For how long one who saves is then safe from this ability of this user."""
    safe_from_all: bool = False
    """With `safe_for`: whether that holds whoever uses it."""
    dc: Annotated[int, Field(ge=0, le=100)] | None = None
    """For a monster or an item: what a defence against it must reach. Left out: its user's usual number."""
    bonus: Annotated[int, Field(ge=-20, le=100)] | None = None
    """For a monster of a game in which monsters roll to hit: what it adds to its d20."""
    advantage_against: Literal["a held target", "anyone in round 1"] | None = None
    """For an attack with a `bonus`: whom it has advantage against. `a held target` is one its user has grappled."""
    roll: Formula | Literal["perform"] | None = None
    """For a power: what is added to the d20 against that defence."""
    then: Defence | None = None
    """A second defence that it must hit as well."""
    on_miss: OutcomeSpec | None = None
    """What a miss does, if that is more than half the damage."""
    partial: OutcomeSpec | None = None
    """What it does when `against` is hit and `then` is missed."""
    crushing: OutcomeSpec | None = None
    """What a hit by more than 10 does."""
    by_hp: dict[int, OutcomeSpec] = Field(default_factory=dict)
    """What a hit does instead to a target with at most so many hit points. The lowest number that fits counts."""
    affects_at_any_hp: tuple[str, ...] = ()
    """With `by_hp`: the types that it still affects when none of those numbers fits. Left out: all."""
    failed_by_5: OutcomeSpec | None = None
    """What it does to one whose save fails by 5 or more, in place of a plain hit."""
    lasts: Duration | None = None
    """Left out, it is over at once. One that lasts and gives no effect leaves a reminder."""
    keeps_skill: bool = False
    """In Swords & Magic: whether `skill` is spared what a higher tier takes off the casting roll."""
    dispellable: bool = True
    """Whether its effects can be dispelled."""
    travel: bool = False
    """Whether it moves the caster, whom a distortion then dazes and a backfire stuns."""
    concentration: bool = False
    """Whether it ends when its caster stops concentrating."""
    ends_with_effects: bool = False
    """For a spell with `concentration`: whether that ends as soon as no target has any of its effects."""
    recast: Literal["adds", "replaces"] | None = None
    """For a spell that lasts with no concentration: a second casting `adds` an effect with its own time and creatures,
    or `replaces` the last, on whoever has that. Left out, the two on one creature become one."""
    song: bool = False
    """Whether it goes on while its user sings, who casts nothing meanwhile."""
    takes: Cost = "action"
    """What it takes of a turn."""
    uses: Formula | None = None
    """How often it can be used. Left out: at will."""
    per: Literal["turn", "short rest", "day", "day, and one at a short rest"] = "day"
    """When those uses come back. A long rest brings back all."""
    recharge: Annotated[int, Field(ge=0, le=6)] = 0
    """Once used, it comes back when a d6 shows this or more as its user's turn begins."""
    pool: str = ""
    """The name under which its uses are counted, where several abilities share them."""
    costs: int = 1
    """How many uses it spends. With 0, as many as its user chooses, which `skill` then stands for. For a legendary
    action with no `uses`, how many of the round's it takes."""
    also_spends: dict[str, Annotated[int, Field(ge=1, le=100)]] = Field(default_factory=dict)
    """For a 5e feature that is used by itself: what it spends from other pools as well. A pool that nothing gives holds
    one use a turn."""
    when: Moment | None = None
    """It goes off by itself: after its user's `hit`, on whoever has `struck` its user in melee, on its user at `turn
    start` or `turn end`, as an `aura` on those near, or at its user's `death`. A 5e feature can also go off after a
    `miss`, in place of `dropping` to 0 hit points, on `felling` a foe, on rolling `initiative`, or with a `short rest`
    or a `long rest`; on `taking a hit` from any attack; on those in its user's aura, on `casting` the spell that
    `after` names; or in place of `another dropping` who bears its user's effect of `target_must_be`. A 5e monster's
    can go off when it is `damaged` by a type in `answers_only`, and `skill` then stands for that damage. With
    `bloodied` among those, it also goes off as damage takes it to half of its hit points."""
    once_a_turn: bool = False
    """For a 5e feature: whether it is for only once in a turn, its user's or another's. For a 5e spell that
    `repeats`: whether it is aimed at any one creature only once in a turn."""
    optional: bool = False
    """For a feature that follows a hit and costs nothing: whether its player must ask for it."""
    gives_up: Literal["advantage", "mastery", "an attack"] | None = None
    """For a 5e feature: it takes the place of an attack's `advantage`, of a weapon's `mastery`, or of `an attack`."""
    tops_up: dict[str, Annotated[int, Field(ge=1, le=100)]] = Field(default_factory=dict)
    """For a 5e feature that goes off by itself: the pools that it fills, each up to so many uses."""
    moves: Literal["half speed", "half speed safely"] | None = None
    """A move that it gives its user, beside the turn's own. One that is made `safely` provokes no attack."""
    teleports: Annotated[int, Field(ge=0, le=5280)] = 0
    """For one with no targets: how many feet it takes its user on a map, to the square that is given with `at`."""
    sneak_dice: int = 0
    """The dice of a Sneak Attack that it costs."""
    recovers_slots: Formula | None = None
    """The levels that the spell slots which it brings back may add up to. None is above level 5."""
    overfills: bool = False
    """For a 5e feature: a spell slot that it `restores` while none is spent is an extra one, until a long rest."""
    shares: Formula | None = None
    """Hit points that are divided among its bloodied targets, the lowest first, up to half of each one's maximum."""
    spares_allies: Formula | None = None
    """How many on its user's side are left out of it."""
    on_ally: "Ability | None" = None
    """What it does to the first target on its user's side, in place of all this. Others there are left out."""
    hits_allies: bool = False
    """For one that goes off by itself: whether it reaches its user's own side too."""
    needs_actions: bool = False
    """For one that goes off by itself, or a 5e monster's trait: whether it stops while its user can take no actions."""
    answers: Answered | None = None
    """It is a button after this: a `hit` on its user, `damage` from one, a foe's `spell`, or a failed roll."""
    answers_only: tuple[str, ...] = ()
    """The types of damage, or the conditions, of which that hit or save must bring one. Left out: any."""
    blocks: Formula | Literal[""] = ""
    """What it takes off the damage that it answers, before any resistance."""
    halves: bool = False
    """Whether it halves that damage, before any resistance."""
    succeeds: bool = False
    """Whether it turns the miss that it answers into a hit."""
    adds_to_roll: Formula | Literal[""] = ""
    """What it adds to the roll that it answers."""
    rerolls: bool | Literal["with advantage"] = False
    """Whether it rolls that d20 again."""
    sets_roll: Annotated[int, Field(ge=0, le=20)] = 0
    """What it makes that d20 show."""
    refunds: bool = False
    """Whether it costs nothing if the roll still fails."""
    after: tuple[str, ...] = ()
    """For `when = "hit"`: a monster's abilities whose hits it follows, or else its plain `attack`. For a character's
    feature or smite: what must all hold, such as `rage`, `a weapon`, `a hurt target`, `your turn`, `no fight`,
    `casting` (it can cast spells) or `damage` (the target is not immune to the whole hit). For a monster's
    `series`: an ability with limited uses that must come first in the turn."""
    rider: "Ability | None" = None
    """What follows each of its hits, with a roll of its own, such as a save against poison."""
    series: tuple[str, ...] = ()
    """Other abilities that it uses one after another, as a Multiattack does. `attack` is the plain attack."""
    stand_ins: tuple[str, ...] = ()
    """For a monster's `series`: the other abilities that may take a step's place."""
    target_must_be: tuple[str, ...] = ()
    """Conditions of which its target needs one, unless a GM allows it. A `series` passes over other targets."""
    needs_sight: bool = False
    """For a monster, a 5e feature or what `teleports`: whether its user must see its target or its place, unless a GM
    allows it."""
    casts: str = ""
    """A spell that it casts, which gives all that it does. For a 5e feature, the name of a class or of its own subclass
    lets its user pick among their spells, up to `at_tier`."""
    at_tier: int | None = None
    """The tier at which that spell is cast. Left out: its lowest. With no `casts`, a monster's ability counts as a
    spell of this tier."""
    repeats: Cost | None = None
    """While it lasts, its user can aim it again for this, and spends nothing more."""
    on_repeat: Literal["same choice", "new choice", "later choice", "switch"] | None = None
    """For a 5e spell that `repeats`: it keeps the `same choice`, or it only gives its effect a `new choice` or form,
    with no more time or hit points. With `later choice`, its first choice is for the casting and the rest for after.
    With `switch`, another choice ends the last. Left out, it can be aimed with any choice."""
    roams: bool = False
    """For one that `repeats`: whether it moves about, as a floating weapon or a drifting area does. It can then be
    aimed again beyond its range or a wall, no cover counts from its user, and its melee attack does not bring its user
    near."""
    moved_for: Literal["action", "bonus"] | None = None
    """For a 5e area that `roams`: what it takes to move it, if that is not `repeats`."""
    delayed: bool = False
    """For one that `repeats`: whether it reaches nobody until it is aimed again."""
    opens_with: "Ability | None" = None
    """For a spell with a save: an attack on its first target, which comes before all the rest."""
    made: Literal["melee", "ranged", "melee or ranged"] | None = None
    """For an attack: how it is made."""
    feet: _Feet | None = None
    """Its reach or its range, on a map. 0 starts from its user. Left out: 5 in melee, and otherwise any distance."""
    reach: _Feet | None = None
    """For an attack that is `melee or ranged`: its reach in melee. `feet` is then its range."""
    long_feet: _Feet | None = None
    """The furthest that it reaches, with a penalty beyond `feet`."""
    shape: Shape = ""
    """Its area in feet, such as `sphere 20`, `cone 15`, `cube 10`, `emanation 15` or `line 100 by 5`."""
    zone: bool = False
    """Whether its area stays on a map while it lasts, and acts on those in it."""
    zone_acts: tuple[Literal["entering", "turn start", "turn end"], ...] = ("entering", "turn end")
    """When it does. With `turn start`, those who are there as it is cast save only as their turn begins."""
    up_to: Size | None = None
    """It works only on creatures of this size or smaller."""
    only_for: Situation | None = None
    """It works only on `a grappled target`, or on one that its user has `an ally beside`. `an opening` is that ally, or
    a target that has lost its Dex bonus. `a held target` is one that its user has grappled or clings to. In 5e,
    `a target in mundane armor` is a character whose suit is neither magical nor corroded away."""
    hp_at_most: int | None = None
    """It misses a target that has more hit points than this. On another, it needs no roll beyond any `against`."""
    fails_in_metal: bool = False
    """Whether metal armor stops it."""
    summons: Annotated[str, Field(max_length=80)] = ""
    """A creature that fights for its user while it lasts."""
    how_many: Formula = "1"
    """How many are summoned."""
    summons_type: CreatureType = "animal"
    """The type of a summoned creature that is not among the monsters."""
    summons_gain: Modifiers = ()
    """What its creature gains."""
    summons_hit_dice: int = 0
    """For a power: the Hit Dice that its creature gains."""
    summons_more: tuple[Formula, ...] = ()
    """How many can be summoned from the `choices` of the tier below, of the one below that, and so on."""
    summons_stay: Annotated[int, Field(ge=0, le=10)] = 0
    """The creature that is chosen stays as a companion. This is how many its user can keep. With 1, a spell
    replaces the last."""
    kept_hit_dice: Formula | None = None
    """The most Hit Dice that those can have between them."""
    creatures: Annotated[tuple[CreatureList, ...], OneOrMore] = ()
    """What its user chooses a creature from, for an effect that `becomes` it, or for `summons_stay`."""
    by_hand: str = ""
    """What it does that the bot does not apply. The reply gives this for the table."""
    note: str = ""
    """For a tier or a choice: what it changes, in words. A Swords & Magic reply gives it in place of the summary."""
    casting_time: str = ""
    """For a spell's tier: how long it takes to cast from there on."""
    range: str = ""
    """For a spell's tier: how far it reaches from there on, in words."""
    undead: "Ability | None" = None
    """What it does to an undead target, in place of all this."""
    choices: dict[str, "Ability"] = Field(default_factory=dict)
    """For each choice that its caster can make, the keys that change."""
    tiers: dict[int, "Ability"] = Field(default_factory=dict)
    """From each tier upwards, or for a power from each score, the keys that change."""

    @property
    def is_limited(self) -> bool:
        """Whether it spends from a pool of uses."""
        return bool(self.pool or self.uses or self.recharge)

    @property
    def goes_its_own_way(self) -> bool:
        """Whether it `roams` away from its user, as a gust of wind does not."""
        return self.roams and bool(self.feet)

    def at(self, level: int, lowest: int, choice: str = "") -> "Ability":
        """As it is at a tier or score. Its `choices` are those that are open there."""
        return _at(Same(self), level, lowest, choice)

    def _at(self, level: int, lowest: int, choice: str) -> "Ability":
        keys = self._keys_at(level, lowest)
        for tier, number in zip(range(level - 1, lowest - 1, -1), self.summons_more, strict=False):
            lower = self._keys_at(tier, lowest).get("choices", {})
            more = {f"{number} × {name}": each.but(how_many=number) for name, each in lower.items()}
            keys["choices"] = keys.get("choices", {}) | more
        if chosen := keys.get("choices", {}).get(choice):
            keys |= chosen._keys_at(level, lowest)
        if undead := keys.get("undead"):
            keys["undead"] = undead.at(level, lowest)
        return _PLAIN.but(**keys)

    def altered(self, change: "Ability") -> "Ability":
        """With the keys that `change` sets. Its choices are added, and so are the modifiers of its first effect."""
        return _altered(Same(self), Same(change))

    def _altered(self, change: "Ability") -> "Ability":
        keys = {name: getattr(change, name) for name in change.model_fields_set}
        if change.choices:
            keys["choices"] = self.choices | change.choices
        if change.effects and self.effects:
            old, new = self.effects[0], change.effects[0]
            given = {name: getattr(new, name) for name in new.model_fields_set}
            keys["effects"] = (old.but(**given | {"modifiers": old.modifiers + new.modifiers}), *self.effects[1:])
        return self.but(**keys)

    def _keys_at(self, level: int, lowest: int) -> dict[str, Any]:
        keys: dict[str, Any] = {}
        for start, step in [(lowest, self), *sorted(self.tiers.items())]:
            if start <= level:
                keys |= {name: getattr(step, name) for name in step.model_fields_set & _KEYS}
                if "damage" in step.model_fields_set:
                    keys["damage"] = tuple(_grown(damage, level - start) for damage in step.damage)
        return keys


@lru_cache(maxsize=2048)
def _at(ability: Same[Ability], level: int, lowest: int, choice: str) -> Ability:
    return ability.it._at(level, lowest, choice)


@lru_cache(maxsize=512)
def _altered(ability: Same[Ability], change: Same[Ability]) -> Ability:
    return ability.it._altered(change.it)


class BasicAction(Ability):
    """What any character can do in a fight. One with a `dc` is a check of its name."""

    label: str
    verb: str
    summary: str = ""
    attribute: str = ""
    check: str = ""
    """A skill that is rolled first. Its total stays in the effect's name, and it must reach any `least`."""
    least: int | None = None
    asks: str = ""
    """It takes a few words, such as what is readied. These stand in if none are given."""


_PLAIN = Ability()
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
