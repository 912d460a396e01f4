"""A game's words for its defences, its types of damage, and whatever else a modifier can change."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from rules.content.formulas import plain_dice
from rules.content.modifiers import spelled
from rules.content.outcomes import DamageSpec, Size
from rules.errors import RuleError
from rules.model import Model
from rules.names import did_you_mean, fold, listing, quoted, words
from rules.scores.attributes import ATTRIBUTES, Attribute

Rest = Literal["pause", "respite"]
"""A short rest, and a long one."""
_RESTS: dict[Rest, str] = {"pause": "short rest", "respite": "long rest"}
PHYSICAL = ("bludgeoning", "piercing", "slashing")
CONTEST = "contest"
"""What a grapple, a shove or a trip is `against`, in a game that has a `contest`."""
_SAVES = {f"{key} save": f"{key.title()} save" for key in ATTRIBUTES}


class GridRules(Model):
    """What a game does differently on a battle map."""

    long_diagonals: bool = False
    """Every second diagonal is 10 ft."""
    areas_by_steps: bool = False
    """A square is in an area if its far corner is, counted in steps, a cone is a quarter circle, and a line takes
    every square that it crosses. Otherwise a square is in if its center is in the true shape."""
    crowds_slow: bool = False
    """A friend's space is difficult ground too, and no foe is passed for being Tiny or helpless."""
    reach: dict[Size, int] = Field(default_factory=dict)
    """The feet that a monster of each size reaches, where that is over 5 and its attack does not say."""
    into_melee: int = 0
    """For a shot at someone who is beside the attacker's ally. With 0, a foe beside the attacker gives disadvantage."""
    edges_by_distance: bool = True
    """What the prone and the helpless suffer `against melee` holds for any attack from 5 ft, and for no other."""
    unseen: int = 0
    """What an attacker gains in the dark, and loses against a target there. With 0, advantage and disadvantage."""
    opportunity_needs: str = ""
    """The talent without which nobody attacks a foe that leaves its reach. That attack then takes its action, and
    also answers a shot from beside it."""


class Vocabulary(Model):
    """What a game leaves out is as most d20 games have it."""

    defences: dict[str, str] = Field(default_factory=lambda: {"ac": "AC", **_SAVES})
    """Each key, with its name in replies."""
    attacked: tuple[str, ...] = ("ac",)
    """The defences against attacks. The others are saves."""
    contest: str = ""
    """The name in replies of the roll that resists a grapple, where that is not a save."""
    halves_damage: str = "dex save"
    """The save that halves the damage that a GM types."""
    concentration: str = "con save"
    """The save that keeps a spell going after damage."""
    tier: str = "level"
    """What a spell's tier is called."""
    concentration_by_half: bool = False
    """That save's DC is half the damage, from 10 to 30. Otherwise it is 10 + the damage."""
    knocked_out_at: int = 0
    """The hit points that a blow which knocks out leaves."""
    kinds_share_initiative: bool = False
    summons_share_initiative: bool = False
    """A summons acts right after whoever brought it."""
    counts_actions: bool = False
    """A turn's action, bonus action and reaction are spent."""
    best_cover_only: bool = False
    """Whether the cover of a place and that of an effect do not add up."""
    immunity_repels: bool = False
    """An effect that is one condition never takes hold of a creature that is immune to it."""
    keeps_effects_apart: bool = False
    """Effects of one name each keep their own maker, end and save, unless they differ in nothing but their time."""
    shots_are_attacks: bool = False
    """Each ray of a spell is an attack by itself, so what lasts for one attack covers only the first."""
    speeds_change_together: bool = False
    """An effect that adds to speed or takes from it does the same to a flying speed."""
    reduces_before_halving: bool = False
    """What takes a number off damage counts before a resistance that halves it."""
    ac_is_rolled: bool = False
    """Whether a character rolls its AC against an attack."""
    naturals_defend: bool = False
    """A natural 20 always defends, and a natural 1 never does."""
    spellings: dict[str, str] = Field(default_factory=dict)
    """Other words for a defence, a type of damage or anything else that is modified."""
    defence_aliases: dict[str, str] = Field(default_factory=dict)
    """Other words for a defence, which mean something else in a modifier."""
    damage_types: tuple[str, ...] = ()
    """With none, any word is one, and a modifier may name anything."""
    falling: str = ""
    """The type of a fall's damage."""
    vulnerable_percent: int = 200
    rolls: tuple[str, ...] = ()
    """What dice can be added to at each roll, beside attacks, damage, defences, checks and skills."""
    figures: tuple[str, ...] = ()
    """What only a number can be added to, beside attributes, speed and hit points."""
    forbidden: tuple[str, ...] = ()
    """What `no` goes with, beside actions, attacks, concentration, speed and attributes."""
    immunities: tuple[str, ...] = ()
    """What `immune` goes with, beside damage, conditions, defences, and spells and their descriptors."""
    talents: tuple[str, ...] = ()
    """What feats give, as `+1 cleaves` or `can evade`."""
    titles: dict[str, str] = Field(default_factory=dict)
    """Plainer words for any of those, in replies."""
    weapons: tuple[str, ...] = ()
    """Words that make a player's own number an attack."""
    down: str = "Unconscious"
    """The condition that one at 0 hit points defends with."""
    vital_scores: tuple[Attribute, ...] = ("con",)
    """Those whose whole loss kills."""
    at_zero: dict[Attribute, str] = Field(default_factory=dict)
    """The condition that the loss of a whole score brings, if it is not `down`."""
    grid: GridRules = GridRules()
    order: Literal["story", "initiative"] = "initiative"
    rests: dict[Rest, str] = Field(default_factory=_RESTS.copy)
    no_hit_points: str = "{name} has no hit points yet. Its player gives it some: /character set hp 24"
    refusals: dict[str, str] = Field(default_factory=dict)
    """By a kind of action that the game has no rule for, or `odds` or `wealth`, what to do instead."""
    monster_stats: tuple[str, ...] = (
        "hp",
        "ac",
        "attack",
        "damage",
        "damage_dice",
        "primary_dc",
        "regenerates",
        "heals",
    )
    """What a GM may give a monster. Without `cr`, nothing comes from a challenge rating, and `attack` is a bonus."""
    stats_example: str = "hp 7 ac 15 attack 4 damage 1d6+2"

    @property
    def all_rolls(self) -> tuple[str, ...]:
        checks = (f"{key} checks" for key in ATTRIBUTES)
        return ("attack", "damage", "saves", "checks", "initiative", "d20", *self.defences, *checks, *self.rolls)

    @property
    def all_figures(self) -> tuple[str, ...]:
        return (*ATTRIBUTES, "speed", "max hp", "miss chance", "blind chance", "images", *self.figures)

    @property
    def all_forbidden(self) -> tuple[str, ...]:
        return ("actions", "attacks", "concentration", "healing", "speed", *self.forbidden, *ATTRIBUTES)

    def spelled(self, text: str) -> str:
        """What is modified, under its one name."""
        return self.spellings.get(text := spelled(text), text)

    def defence_named(self, text: str) -> str | None:
        name = self.spelled(" ".join(words(text)))
        return name if name in self.defences else self.defence_aliases.get(name)

    def defence(self, text: str) -> str:
        """An attribute stands for its save."""
        if self.contest and fold(text) == CONTEST:
            return CONTEST
        if found := self.defence_named(text) or self.defence_named(f"{text} save"):
            return found
        names = list(self.defences.values())
        hint = did_you_mean(text, names) or f" Choose from {listing(names, 'or')}."
        raise RuleError(f"There is no defence called {quoted(text)}.{hint}")

    def defence_title(self, key: str) -> str:
        return self.contest if key == CONTEST else self.defences[key]

    def rest(self, text: str) -> Rest:
        kinds: dict[str, Rest] = {"pause": "pause", "short": "pause", "respite": "respite", "long": "respite"}
        if kind := kinds.get(fold(text).removesuffix(" rest")):
            return kind
        raise RuleError(f"A rest is {listing([each.removesuffix(' rest') for each in self.rests.values()], 'or')}.")

    def typed_damage(self, text: str, what: str) -> tuple[str, str]:
        """`2d6 fire` as its dice and its type."""
        found = re.fullmatch(r"(.*?[0-9)!%])\s*\[?([^\W\d][^\d\]]{2,})\]?", fold(text))
        kind = self.spelled(found[2].removesuffix("damage").strip()) if found else ""
        is_known = kind in self.damage_types if self.damage_types else re.fullmatch(r"[^\W\d_]{3,30}", kind)
        if found and (is_known or not kind):
            return plain_dice(found[1], what).notation, kind
        return plain_dice(text, what).notation, ""

    def damage_against(self, text: str, defence: str | None) -> DamageSpec:
        """`6d6 fire`, as a GM types it."""
        notation, kind = self.typed_damage(text.strip().removeprefix("-"), "Damage")
        on_miss: Literal["half", "nothing"] = "half" if defence == self.halves_damage else "nothing"
        return DamageSpec.model_construct(dice=notation, type=kind, on_miss=on_miss)

    @staticmethod
    def as_a_weapon(damage: Sequence[DamageSpec]) -> tuple[str, ...] | None:
        """For `Use.weapon`, where only the type of an attack's damage says what it is."""
        return (damage[0].type,) if damage and damage[0].type in ("", *PHYSICAL) else None
