"""The exact distribution of one group of dice.

Rerolls, clamps and explosions treat each die alone; only keeping and dropping compares dice. So a
group is cut into stages at its keeps, and takes the cheapest of four routes:

- no two alike: every set of faces;
- no keep: the sum of independent dice;
- one run of keeps over a fixed number of dice: a window on their sorted order;
- anything else: every sorted hand that the dice can make.

`_effort` predicts the cost of each route and must change when they do.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from operator import add
from typing import Generic

from rules.dice._modifiers import Clamp, Explode, Keep, Reroll, Unique, adds_dice
from rules.dice._syntax import Pool
from rules.dice._weights import K, Weights, combine, pour, relabel, repeat_sum

Run = tuple[Reroll | Clamp | Explode | Unique, ...]
Hand = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Stage:
    """Modifiers that treat each die alone, then the keeps that follow them."""

    run: Run
    keeps: tuple[Keep, ...]

    def window(self, size: int) -> range:
        """The ranks that survive, among `size` dice sorted from low to high."""
        ranks = range(size)
        for keep in self.keeps:
            ranks = ranks[keep.ranks(len(ranks))]
        return ranks


def split(pool: Pool) -> tuple[list[Stage], Run]:
    """A group's stages, and the modifiers after its last keep."""
    stages: list[Stage] = []
    run: Run = ()
    for modifier in pool.modifiers:
        if not isinstance(modifier, Keep):
            run += (modifier,)
        elif stages and not run:
            stages[-1] = Stage(stages[-1].run, (*stages[-1].keeps, modifier))
        else:
            stages.append(Stage(run, (modifier,)))
            run = ()
    return stages, run


def is_window(stages: list[Stage]) -> bool:
    return len(stages) == 1 and not any(map(adds_dice, stages[0].run))


def pool_weights(pool: Pool, depth: int) -> Weights:
    """The distribution of a group in which no die sets off more than `depth` extra dice."""
    if Unique() in pool.modifiers:
        return _unique_sum(pool)
    stages, tail = split(pool)
    score = pool.score
    scoring = _DieRule(pool.faces, tail, depth, score, add)
    fresh = dict.fromkeys(pool.faces, 1)
    if not stages:
        return repeat_sum(scoring.apply(fresh), pool.count)
    if is_window(stages):
        die = _DieRule(pool.faces, stages[0].run, depth, int, add).apply(fresh)
        return _window_sum(die, pool.count, stages[0].window(pool.count), scoring)
    hands = _hands(pool, stages, depth)
    return _each_die(hands, scoring, 0) if tail else relabel(hands, lambda hand: sum(map(score, hand)))


def _unique_sum(pool: Pool) -> Weights:
    """Every set of faces is as likely as any other. `chosen[n]` is the total when n of the faces so far are in it.

    Only keeps and clamps can follow, and a clamp changes no die's rank.
    """
    window = Stage((), tuple(m for m in pool.modifiers if isinstance(m, Keep))).window(pool.count)
    clamps = [modifier for modifier in pool.modifiers if isinstance(modifier, Clamp)]
    chosen: list[Weights] = [{0: 1}, *({} for _ in range(pool.count))]
    for value in pool.faces:
        for clamp in clamps:
            value = clamp.apply(value)
        for rank in reversed(range(pool.count)):
            gain = pool.score(value) if rank in window else 0
            pour(chosen[rank + 1], {total + gain: weight for total, weight in chosen[rank].items()}, 1)
    return chosen[-1]


def _adjust(die: Weights, run: Run, faces: range) -> Weights:
    """One die after rerolls and clamps. The weights grow by the same factor whatever `die` is."""
    for modifier in run:
        if isinstance(modifier, Clamp):
            die = relabel(die, modifier.apply)
        elif isinstance(modifier, Reroll):
            matches = modifier.when.matches
            landings = {face: 1 for face in faces if modifier.once or not matches(face)}
            rerolled = sum(weight for value, weight in die.items() if matches(value))
            die = {value: weight * len(landings) for value, weight in die.items() if not matches(value)}
            if rerolled:
                pour(die, landings, rerolled)
    return die


class _DieRule(Generic[K]):
    """What one die turns into under a run of modifiers, together with any dice that it sets off.

    `wrap` makes an outcome of a final value and `join` adds outcomes up, as totals or as hands.
    """

    def __init__(self, faces: range, run: Run, depth: int, wrap: Callable[[int], K], join: Callable[[K, K], K]) -> None:
        self.join, self._faces, self._wrap = join, faces, wrap
        cut = next((index for index, modifier in enumerate(run) if isinstance(modifier, Explode)), len(run))
        self._before, self._after = run[:cut], run[cut + 1 :]
        self._trigger = None
        self._compounding: _DieRule[int] | None = None
        if cut == len(run) or not isinstance(explode := run[cut], Explode):
            return
        if explode.mark == "!!":  # The die is the sum of all that a plain explosion would make of it.
            self._compounding = _DieRule(faces, (replace(explode, mark="!"),), depth, int, add)
            return
        self._trigger = explode.trigger(faces)
        fresh, penalty = dict.fromkeys(faces, 1), int(explode.mark == "!p")
        self._extra = self._settle(fresh, penalty)  # The deepest die does not explode.
        for _ in range(depth - 1):
            self._extra = self._explode(fresh, penalty)

    def apply(self, die: Weights) -> dict[K, int]:
        die = _adjust(die, self._before, self._faces)
        return self._explode(self._compounding.apply(die) if self._compounding else die, 0)

    def _settle(self, die: Weights, penalty: int) -> dict[K, int]:
        lowered = {value - penalty: weight for value, weight in die.items()} if penalty else die
        return relabel(_adjust(lowered, self._after, self._faces), self._wrap)

    def _explode(self, die: Weights, penalty: int) -> dict[K, int]:
        if self._trigger is None:
            return self._settle(die, penalty)
        bursting = {value: weight for value, weight in die.items() if self._trigger.matches(value)}
        quiet = {value: weight for value, weight in die.items() if value not in bursting}
        result = combine(self._settle(bursting, penalty), self._extra, self.join)
        pour(result, self._settle(quiet, penalty), sum(self._extra.values()))
        return result


def _window_sum(die: Weights, count: int, window: range, scoring: _DieRule[int]) -> Weights:
    """The total of the dice whose sorted ranks are in `window`.

    Values are dealt out in order, each to any number of the dice that have none yet. `placed[n]`
    is the total so far when n dice have a value. Once the window is full, the rest cannot matter.
    """
    from_top = count - window.start < window.stop
    start, stop = (count - window.stop, count - window.start) if from_top else (window.start, window.stop)
    placed: list[Weights] = [{0: 1}, *({} for _ in range(stop))]
    undealt = sum(die.values())
    for value, weight in sorted(die.items(), reverse=from_top):
        undealt -= weight
        scores = [{0: 1}, scoring.apply({value: 1})]
        while len(scores) <= len(window):
            scores.append(combine(scores[-1], scores[1], add))
        for done in reversed(range(stop)):
            if not placed[done]:
                continue
            free = count - done
            ways = [comb(free, n) * weight**n for n in range(stop - done)]
            short = sum(way * undealt ** (free - n) for n, way in enumerate(ways))
            ways.append((weight + undealt) ** free - short)  # Enough dice, or more, to fill the window.
            for n in range(1, len(ways)):
                target = placed[done + n]
                for gain, chance in scores[max(done + n - max(done, start), 0)].items():
                    scale = ways[n] * chance
                    for total, so_far in placed[done].items():
                        target[total + gain] = target.get(total + gain, 0) + so_far * scale
    return placed[stop]


def _hands(pool: Pool, stages: list[Stage], depth: int) -> dict[Hand, int]:
    """Every sorted hand that can be left after the last keep."""
    hands: dict[Hand, int] = {(): 1}
    for index, stage in enumerate(stages):
        rule = _DieRule(pool.faces, stage.run, depth, lambda value: (value,), partial(_merge, stage.keeps[0]))
        if index == 0:
            one = rule.apply(dict.fromkeys(pool.faces, 1))
            for _ in range(pool.count):
                hands = combine(hands, one, rule.join)
        else:
            hands = _each_die(hands, rule, ())
        for keep in stage.keeps:
            hands = relabel(hands, partial(_kept, keep))
    return hands


def best_of(rolls: list[Weights], keep: Keep) -> Weights:
    """The total of those of the rolls that are kept."""
    hands: dict[Hand, int] = {(): 1}
    for roll in rolls:
        hands = combine(hands, relabel(roll, lambda total: (total,)), partial(_merge, keep))
    return relabel(hands, lambda hand: sum(_kept(keep, hand)))


def _kept(keep: Keep, hand: Hand) -> Hand:
    return hand[keep.ranks(len(hand))]


def _merge(keep: Keep, left: Hand, right: Hand) -> Hand:
    """Two hands as one. Dice that `keep` is sure to discard go now, so that fewer hands differ."""
    hand = tuple(sorted(left + right))
    if keep.drop:
        return hand
    return hand[-keep.count :] if keep.highest else hand[: keep.count]


def _each_die(hands: dict[Hand, int], rule: _DieRule[K], nothing: K) -> dict[K, int]:
    """Apply `rule` to every die of every hand."""
    values = {value for hand in hands for value in hand}
    fates = {value: rule.apply({value: 1}) for value in values}
    growth = sum(rule.apply({0: 1}).values())
    longest = max(map(len, hands))
    result: dict[K, int] = defaultdict(int)
    for hand, weight in hands.items():
        outcomes = {nothing: 1}
        for value in hand:
            outcomes = combine(outcomes, fates[value], rule.join)
        # Each die multiplies the weights by `growth`, so a short hand must make up the difference.
        pour(result, outcomes, weight * growth ** (longest - len(hand)))
    return result
