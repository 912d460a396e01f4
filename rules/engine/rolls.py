"""The two kinds of d20 roll: over a number, and under a score."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rules import dice
from rules.content.modifiers import Modifier
from rules.engine.stats import Stat

Mode = Literal["advantage", "disadvantage"]
LEAST_TOTAL = "total at least "
"""With a number after it, a trick that raises a roll's total to that."""


class RollOptions(NamedTuple):
    """What a player adds to a roll."""

    mode: Mode | None = None
    extra: dice.Expression | None = None
    dc: int | None = None
    occasions: frozenset[str] = frozenset()
    cover: int = 0
    feet: int | None = None
    """How far off the target is, where there is no map to say."""
    shares: tuple[str, ...] = ()
    """As an Action has them."""


PLAIN = RollOptions()


class D20(NamedTuple):
    faces: tuple[int, ...]
    natural: int
    mode: Mode | None


class ExtraDice(NamedTuple):
    """Dice added to a roll, or taken off it."""

    source: str
    outcome: dice.Outcome
    sign: int = 1

    @property
    def total(self) -> int:
        return self.sign * self.outcome.total


@dataclass(slots=True)
class Check:
    d20: D20
    bonus: Stat
    extras: tuple[ExtraDice, ...]
    dc: int | None
    key: str = ""
    """Tells it from the other rolls of a Recording."""
    total: int = field(init=False)
    success: bool | None = field(init=False)
    """None while there is no number to reach."""
    lands: bool | None = field(init=False)
    """As `success`, for a roll on which a 20 always works and a 1 never does."""

    def __post_init__(self) -> None:
        natural = self.d20.natural
        self.total = natural + self.bonus.total + (sum(extra.total for extra in self.extras) if self.extras else 0)
        self.success = None if self.dc is None else self.total >= self.dc
        self.lands = natural == 20 if natural in (1, 20) else self.success


class RollUnder(NamedTuple):
    d20: D20
    score: Stat
    extra: dice.Outcome | None = None

    @property
    def margin(self) -> int:
        """By how much it missed; 0 or less is a success."""
        return self.d20.natural - self.score.total - (self.extra.total if self.extra else 0)


class Recording(random.Random):
    """Dice that keep their faces by the d20 roll that they follow, so that an action can be played again.

    Then a miss that has become a hit rolls new damage, and every later roll is as it was.
    """

    def __init__(self, source: random.Random, known: Mapping[str, list[int]] | None = None) -> None:
        """`known` are the faces of the times before."""
        self.faces: dict[str, list[int]] = {}
        self.answer: Callable[[Check], Check] | None = None
        """What may change each Check, once it is rolled."""
        self._source, self.known = source, dict(known or {})
        self._begun, self._part, self._key = Counter[str](), "", ""

    def randrange(self, sides: int) -> int:  # type: ignore[override]
        rolled, known = self.faces.setdefault(key := f"{self._key}d{sides}", []), self.known.get(key, ())
        rolled.append(known[len(rolled)] if len(rolled) < len(known) else self._source.randrange(sides))
        return rolled[-1]

    def begin(self, bonus: Stat) -> None:
        self._begun[kind := f"{self._part}{bonus.total}"] += 1
        self._key = f"{kind}#{self._begun[kind]}"

    def finish(self, check: Check) -> Check:
        check.key = self._key
        return self.answer(check) if self.answer else check

    @contextmanager
    def aside(self, name: str) -> Iterator[None]:
        """What is rolled meanwhile is kept under that name, and moves no other roll's faces."""
        outer, self._part, self._key = (self._part, self._key), name, name
        try:
            yield
        finally:
            self._part, self._key = outer


def once(expression: str | dice.Expression, rng: random.Random) -> dice.Outcome:
    return dice.roll(expression, rng).outcomes[0]


def _without_extra_dice(result: dice.Result, most: int) -> dice.Result:
    """Of its first group of dice, those that explosions have added after so many are dropped."""
    if result.parts:
        first = _without_extra_dice(result.parts[0], most)
        lost = result.parts[0].total - first.total
        return result._replace(total=result.total - lost, parts=(first, *result.parts[1:]))
    over = [place + 1 for place, each in enumerate(result.dice) if each.exploded][max(0, most) :]
    kept = tuple(each._replace(kept=False) if place in over else each for place, each in enumerate(result.dice))
    return result._replace(total=sum(each.value for each in kept if each.kept), dice=kept) if over else result


def capped(outcome: dice.Outcome, most: int) -> dice.Outcome:
    """With at most so many dice added by explosions."""
    root = _without_extra_dice(outcome.root, most)
    return outcome._replace(root=root, total=root.total)


def die(sides: int, rng: random.Random) -> int:
    return rng.randrange(sides) + 1


def roll_d20(rng: random.Random, mode: Mode | None, low_is_good: bool = False) -> D20:
    first = die(20, rng)
    if not mode:
        return D20((first,), first, None)
    faces = (first, die(20, rng))
    return D20(faces, max(faces) if (mode == "advantage") != low_is_good else min(faces), mode)


def roll_extras(stat: Stat, rng: random.Random) -> tuple[ExtraDice, ...]:
    rolled = (part for part in stat.parts if part.dice)
    return tuple(ExtraDice(part.source, once(part.dice[1:], rng), -1 if part.dice[0] == "-" else 1) for part in rolled)


def _with_tricks(d20: D20, tricks: tuple[str, ...], rng: random.Random) -> D20:
    """What takes a face's place is shown after it."""
    faces, natural = d20.faces, d20.natural
    if "reroll ones" in tricks and 1 in faces:
        kept = [*faces[: faces.index(1)], *faces[faces.index(1) + 1 :], die(20, rng)]
        faces, natural = (*faces, kept[-1]), min(kept) if d20.mode == "disadvantage" else max(kept)
    least = 15 if "take fifteen" in tricks else 10 if "take ten" in tricks else 1
    if natural < least:
        faces, natural = (*faces, least), least
    return D20(faces, natural, d20.mode)


def _with_least_total(check: Check) -> Check:
    for part in check.bonus.parts:
        if part.to.startswith(LEAST_TOTAL) and (short := int(part.to.removeprefix(LEAST_TOTAL)) - check.total) > 0:
            return replace(check, bonus=check.bonus.plus(Modifier("d20", short, part.source)))
    return check


def roll_check(bonus: Stat, dc: int | None, rng: random.Random, options: RollOptions = PLAIN) -> Check:
    """Advantage and disadvantage, from whatever sources, cancel."""
    edge, recording = bonus.edge, rng if isinstance(rng, Recording) else None
    if recording:
        recording.begin(bonus)
    if options.mode:
        better, worse = (options.mode == mode or bonus.has(mode) for mode in ("advantage", "disadvantage"))
        edge = better - worse
    d20 = roll_d20(rng, None if not edge else "advantage" if edge > 0 else "disadvantage")
    if bonus.tricks:
        d20 = _with_tricks(d20, bonus.tricks, rng)
    given = (ExtraDice("bonus", once(options.extra, rng)),) if options.extra else ()
    check = Check(d20, bonus, roll_extras(bonus, rng) + given if bonus.has_dice else given, dc)
    if bonus.tricks:
        check = _with_least_total(check)
    return recording.finish(check) if recording else check
