"""Predicting how long exact odds would take, without working any of them out.

Each function follows its counterpart in `_odds` or `_pool_odds`, but carries only the size of a
distribution. Work is counted in steps: one step is one small weight added into a dictionary.
"""

from math import exp, lgamma, log2
from typing import NamedTuple

from rules.dice._errors import DiceError
from rules.dice._game_odds import tally_size
from rules.dice._modifiers import Clamp, Explode, Reroll, Unique
from rules.dice._pool_odds import Run, Stage, is_window, split
from rules.dice._syntax import BestOf, Chain, Expression, Negative, Node, Number, Play, Pool

_STEPS_PER_SECOND = 2_500_000
_HUGE = 1e30


class _Shape(NamedTuple):
    """Bounds on a distribution: its range, its number of outcomes and the length of its weights."""

    low: int
    high: int
    size: float
    bits: float


class _DieBounds(NamedTuple):
    """Bounds on one die under a run of modifiers."""

    value: _Shape  # of the die itself, or of any that it sets off
    extra: int  # how many more dice it can set off
    triggers: int  # how many values can be left by a die that exploded
    spread: float  # how many values one known value can turn into
    steps: float  # to apply the run to one known value


def check_effort(expression: Expression, depth: int, effort: float) -> None:
    """Refuse odds that would take more than about `effort` seconds."""
    estimate = _Estimate(expression.text, depth, effort * _STEPS_PER_SECOND)
    shape = estimate.node(expression.root)
    if expression.play:  # Each tally is judged with each bonus.
        estimate.spend(tally_size(expression.play.throw, depth)[0] * shape.size * 8, shape.bits)
    estimate.spend(shape.size * 4, shape.bits)  # Sorting and summing.
    estimate.spend(shape.size / 2, shape.bits, shape.bits)  # Reducing to lowest terms.


def _shape(low: int, high: int, size: float, bits: float) -> _Shape:
    return _Shape(low, high, min(size, high - low + 1, _HUGE), bits)


def _hand_count(values: float, dice: float) -> float:
    """How many different sorted hands `dice` dice can make out of `values` values."""
    return exp(min(lgamma(values + dice) - lgamma(values) - lgamma(dice + 1), 70)) if values else 1


class _Estimate:
    def __init__(self, text: str, depth: int, steps: float) -> None:
        self._text, self._depth, self._steps_left = text, depth, steps

    def spend(self, steps: float, bits: float = 0, factor_bits: float = 0) -> None:
        """Charge for steps that each multiply a weight of `bits` by one of `factor_bits`."""
        self._steps_left -= steps * (1 + (bits + factor_bits) / 1000 + bits * factor_bits / 130_000)
        if self._steps_left < 0:
            message = "That roll is too large for exact odds; try fewer dice, sides or modifiers."
            raise DiceError(message, self._text)

    def node(self, node: Node) -> _Shape:
        if isinstance(node, Number):
            return _Shape(node.value, node.value, 1, 0)
        if isinstance(node, Pool):
            return self._pool(node)
        if isinstance(node, Play):
            _, steps, bits, die_bits = tally_size(node.throw, self._depth)
            self.spend(steps * 2, bits / 2, die_bits)
            return _Shape(0, 0, 1, bits)  # As in `_odds`, it counts as 0, which leaves the bonus.
        if isinstance(node, BestOf):
            return self._best_of(node)
        if isinstance(node, Chain):
            shape = self.node(node.first)
            for step in node.steps:
                shape = self._arithmetic(shape, step.sign, self.node(step.operand))
            return shape
        shape = self.node(node.inner)
        if isinstance(node, Negative):
            self.spend(shape.size * 2, shape.bits)
            return shape._replace(low=-shape.high, high=-shape.low)
        return shape

    def _arithmetic(self, a: _Shape, sign: str, b: _Shape) -> _Shape:
        if sign == "+":
            ends = [a.low + b.low, a.high + b.high]
        elif sign == "-":
            ends = [a.low - b.high, a.high - b.low]
        elif sign == "*":
            ends = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        else:
            divisors = [y for y in (b.low, -1, 1, b.high) if y and b.low <= y <= b.high]
            ends = [x // y for x in (a.low, a.high) for y in divisors or [1]]
        shape = _shape(min(ends), max(ends), a.size * b.size, a.bits + b.bits)
        self.spend(a.size * b.size + shape.size, a.bits, b.bits)
        return shape

    def _best_of(self, node: BestOf) -> _Shape:
        rolls = [self.node(roll) for roll in node.rolls]
        low, high = min(roll.low for roll in rolls), max(roll.high for roll in rolls)
        values = min(high - low + 1, sum(roll.size for roll in rolls))
        held, hands, bits = len(rolls) if node.keep.drop else min(len(rolls), node.keep.count), 1.0, 0.0
        for roll in rolls:
            self.spend((hands + 1) * roll.size * (3 + held / 10), bits, roll.bits)
            hands, bits = min(hands * roll.size, _hand_count(values, held)), bits + roll.bits
        self.spend(hands * 6, bits)
        kept = len(rolls[node.keep.ranks(len(rolls))])
        return _shape(low * kept, high * kept, hands, bits)

    def _pool(self, pool: Pool) -> _Shape:
        stages, tail = split(pool)
        sides = len(pool.faces)
        fresh = _Shape(pool.faces[0], pool.faces[-1], sides, log2(sides))
        self.spend(sides * 3)
        if Unique() in pool.modifiers:
            total = _times(self._score(pool, self._die(pool, fresh, tail)), pool.count)
            size = min(pool.count * (2 if pool.hits else sides) + 1, _hand_count(sides, pool.count))
            self.spend(sides * (len(pool.modifiers) + pool.count * (3 + size / 2)), total.bits)
            return total._replace(size=size)
        if not stages:
            die = self._score(pool, self._die(pool, fresh, tail))
            total = _times(die, pool.count)
            if pool.count > 1:
                self.spend((total.high - total.low + 1) * (die.size + 4), total.bits, die.bits)
            return total
        if is_window(stages):
            return self._window(pool, self._die(pool, fresh, stages[0].run).value, stages[0], tail)
        return self._hands(pool, fresh, stages, tail)

    def _die(self, pool: Pool, value: _Shape, run: Run) -> _DieBounds:
        """Follow a die through a run. The bits of the result include those of its extra dice."""
        faces, sides = pool.faces, len(pool.faces)
        low, high, size, bits = value
        extra, triggers, spread, steps = 0, 0, 1, 15
        for modifier in run:
            steps += 10
            if isinstance(modifier, Clamp):
                low, high = modifier.apply(low), modifier.apply(high)
                continue
            low, high, size = min(low, faces[0]), max(high, faces[-1]), max(size, sides + len(pool.modifiers))
            if isinstance(modifier, Reroll):
                bits += log2(sides) * (1 + extra)
                spread = max(spread, sides + len(pool.modifiers))
                triggers = spread if extra else 0
                steps += 2 * sides
            elif isinstance(modifier, Explode) and modifier.mark != "!!":
                penalty = modifier.mark == "!p"
                extra, triggers = self._depth, max(modifier.trigger(faces).count(faces), 1)
                bits += log2(sides) * extra
                low, size = low - penalty, size + penalty
                triggers *= 1 + penalty
            elif isinstance(modifier, Explode):
                rolls = max(self._depth, 1)
                low, high = low + rolls * min(faces[0], 0), high + rolls * faces[-1]
                spread = (rolls + 1) * (sides + len(pool.modifiers))
                size, bits = spread, bits + log2(sides) * rolls
                steps += spread * len(run)
                self.spend(spread * (modifier.trigger(faces).count(faces) + 2) * (rolls + 1) / 2, bits)
        self.spend(sides * len(run) * 3 * (1 + extra), bits)
        return _DieBounds(_shape(low, high, size, bits), extra, triggers, spread, steps)

    def _score(self, pool: Pool, die: _DieBounds) -> _Shape:
        """What one die adds to the total, with all that it sets off."""
        low, high, size, bits = _shape(-1 if pool.misses else 0, 1, 3, die.value.bits) if pool.hits else die.value
        if not die.extra:
            return _Shape(low, high, size, bits)
        most = 1 + die.extra
        shape = _shape(min(low, low * most), max(high, high * most), _HUGE, bits)
        self.spend(shape.size * (min(die.triggers, size) + 1) * most / 2, bits)
        return shape

    def _window(self, pool: Pool, value: _Shape, stage: Stage, tail: Run) -> _Shape:
        window = stage.window(pool.count)
        stop = min(window.stop, pool.count - window.start)
        kept = len(window)
        die = self._die(pool, value._replace(bits=0), tail)
        score = self._score(pool, die)
        total = _times(score, kept)
        bits = value.bits * pool.count + total.bits
        # The tables hold only the values dealt so far, so on average they are far from full.
        table = 1 + total.size * (kept - 1) / kept / 4 * kept / stop
        gains = 1 + total.size / 2 if die.extra or die.spread > 1 else 1
        moves = value.size * stop * (stop + 1) / 2
        self.spend(value.size * (die.steps + 10 * stop + 5 * kept + kept * gains * min(gains, score.size)))
        self.spend(moves * 8, bits / 3, bits / 3)
        self.spend(moves * table * gains, bits / 2, value.bits * stop / 4 + total.bits / 2)
        self.spend(value.size * stop * table * gains, bits / 2, bits / 2)
        return total._replace(bits=bits)

    def _hands(self, pool: Pool, value: _Shape, stages: list[Stage], tail: Run) -> _Shape:
        dice, hands, bits = pool.count, 1.0, 0.0
        for index, stage in enumerate(stages):
            die = self._die(pool, value, stage.run)
            value = die.value._replace(bits=0)
            bits += die.value.bits * dice
            first = stage.keeps[0]
            longest = dice * (1 + die.extra) if first.drop else min(dice * (1 + die.extra), first.count)
            spread = value.size if index == 0 or die.extra else min(die.spread, value.size)
            # A hand is one last die for each that it started with, and the dice that exploded on the way.
            one = spread * _hand_count(die.triggers + 1, min(die.extra, longest))
            made = _hand_count(spread, dice) * _hand_count(die.triggers + 1, die.extra * dice)
            partial = _hand_count(spread + 1, dice - 1) * _hand_count(die.triggers + 1, die.extra * (dice - 1))
            possible = _hand_count(value.size + 1, longest)
            merge = 2.5 + longest / 10
            self.spend(one * die.triggers * die.extra * merge + value.size * (die.steps + one))
            self.spend(hands * (5 * dice + min(partial, dice * possible) * one * merge), bits / 2, die.value.bits)
            hands = min(hands * made, possible)
            self.spend(hands * len(stage.keeps) * (3 + merge), bits)
            dice = max(len(stage.window(longest)), 1)
            hands = min(hands, _hand_count(value.size + 1, dice))
        die = self._die(pool, value, tail)
        score = self._score(pool, die)
        total = _times(score, dice)
        gains = total.size * score.size / 2 if die.extra or die.spread > 1 else 1
        self.spend(value.size * die.steps + hands * dice * (5 + gains if tail else 0.5), total.bits, score.bits)
        # An explosion followed by a drop can leave any number of dice, down to none.
        return _shape(min(total.low, 0), max(total.high, 0), total.size * dice + 1, bits + total.bits)


def _times(die: _Shape, count: int) -> _Shape:
    """The sum of `count` dice."""
    return _shape(die.low * count, die.high * count, die.size if count == 1 else _HUGE, die.bits * count)
