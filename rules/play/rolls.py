"""The two kinds of d20 roll: over a number, and under a score."""

import random
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rules import dice
from rules.content.modifiers import Modifier
from rules.play.stats import Stat

Mode = Literal["advantage", "disadvantage"]


@dataclass(frozen=True, slots=True)
class Options:
    """What a player adds to a roll."""

    mode: Mode | None = None
    extra: dice.Expression | None = None
    dc: int | None = None
    occasions: frozenset[str] = frozenset()
    """Those that the table says hold, such as `poison`."""


PLAIN = Options()


class D20(NamedTuple):
    faces: tuple[int, ...]
    natural: int
    mode: Mode | None


class Extra(NamedTuple):
    """Dice added to a roll, or taken off it."""

    source: str
    outcome: dice.Outcome
    sign: int = 1

    @property
    def total(self) -> int:
        return self.sign * self.outcome.total


@dataclass(frozen=True, slots=True)
class Check:
    d20: D20
    bonus: Stat
    extras: tuple[Extra, ...]
    dc: int | None

    @property
    def total(self) -> int:
        return self.d20.natural + self.bonus.total + sum(extra.total for extra in self.extras)

    @property
    def success(self) -> bool | None:
        return None if self.dc is None else self.total >= self.dc

    @property
    def lands(self) -> bool | None:
        """As `success`, for a roll on which a 20 always works and a 1 never does."""
        return self.d20.natural == 20 if self.d20.natural in (1, 20) else self.success


@dataclass(frozen=True, slots=True)
class Activation:
    d20: D20
    score: Stat
    extra: dice.Outcome | None = None

    @property
    def margin(self) -> int:
        """By how much it missed; 0 or less is a success."""
        return self.d20.natural - self.score.total - (self.extra.total if self.extra else 0)


def once(expression: str | dice.Expression, rng: random.Random) -> dice.Outcome:
    return dice.roll(expression, rng).outcomes[0]


def roll_d20(rng: random.Random, mode: Mode | None, low_is_good: bool = False) -> D20:
    faces = tuple(dice.roll("1d20", rng).total for _ in range(2 if mode else 1))
    return D20(faces, max(faces) if (mode == "advantage") != low_is_good else min(faces), mode)


def roll_extras(stat: Stat, rng: random.Random) -> tuple[Extra, ...]:
    return tuple(Extra(p.source, once(p.dice[1:], rng), -1 if p.dice[0] == "-" else 1) for p in stat.parts if p.dice)


def roll_check(bonus: Stat, options: Options, rng: random.Random) -> Check:
    """Advantage and disadvantage, from whatever sources, cancel."""
    modes: list[Mode] = ["advantage", "disadvantage"]
    modes = [mode for mode in modes if mode == options.mode or bonus.has(mode)]
    d20 = roll_d20(rng, modes[0] if len(modes) == 1 else None)
    given = (Extra("bonus", once(options.extra, rng)),) if options.extra else ()
    return Check(d20, bonus, (*roll_extras(bonus, rng), *given), options.dc)


def mirrored(stat: Stat) -> list[Modifier]:
    """For the other side of a roll: a fixed number's advantage is the roller's disadvantage."""
    return [
        part._replace(how="advantage" if part.how == "disadvantage" else "disadvantage")
        for part in stat.parts
        if part.how in ("advantage", "disadvantage")
    ]
