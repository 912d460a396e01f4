"""The exact distribution of a roll's total."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, gcd, log
from operator import neg
from types import MappingProxyType
from typing import Any

from rules.dice._effort import check_effort
from rules.dice._errors import MAX_TOTAL, TOO_MANY_DIGITS, DiceError
from rules.dice._game_odds import tallies
from rules.dice._games import Judgement
from rules.dice._modifiers import Comparison, Explode
from rules.dice._parser import as_expression
from rules.dice._pool_odds import best_of, pool_weights
from rules.dice._syntax import ARITHMETIC, BestOf, Chain, Expression, Negative, Node, Number, Play, Pool, pools
from rules.dice._weights import Weights, combine, relabel

# Explosions are followed until a run that long is this unlikely, but never past MAX_DEPTH.
NEGLIGIBLE = 1e-6
MAX_DEPTH = 100


@dataclass(frozen=True)
class Odds:
    """A weight for each possible total, in order of total and in lowest terms.

    `success` is the chance of passing a test on the total, or of any of a game's successes. If
    `explosion_depth` is set, each die was allowed that many extra dice, the last of which does not explode.
    `verdicts` are the chances of a game's outcomes by name, in order of their mean totals.
    """

    weights: Mapping[int, int] = field(hash=False)
    success: Fraction | None = None
    explosion_depth: int | None = None
    verdicts: tuple[tuple[str, Fraction], ...] = ()
    denominator: int = field(init=False)

    def __post_init__(self) -> None:
        common = gcd(*self.weights.values())
        weights = {total: self.weights[total] // common for total in sorted(self.weights)}
        object.__setattr__(self, "weights", MappingProxyType(weights))
        object.__setattr__(self, "denominator", sum(weights.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        """Odds come back from worker processes, and a read-only mapping cannot be pickled."""
        return Odds, (dict(self.weights), self.success, self.explosion_depth, self.verdicts)

    @property
    def minimum(self) -> int:
        return next(iter(self.weights))

    @property
    def maximum(self) -> int:
        return max(self.weights)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * weight for total, weight in self.weights.items()), self.denominator)

    def at_least(self, target: int) -> Fraction:
        return Fraction(sum(w for total, w in self.weights.items() if total >= target), self.denominator)


def check_odds(dice: str | Expression, *, effort: float = 1.0) -> None:
    """Raise DiceError, at once, if `odds` would take more than about `effort` seconds."""
    expression = as_expression(dice)
    check_effort(expression, _explosion_depth(expression), effort)


def odds(dice: str | Expression, *, effort: float = 1.0) -> Odds:
    """The distribution of one repeat's total. A roll that might be refused has no odds."""
    expression = as_expression(dice)
    check_odds(expression, effort=effort)
    depth = _explosion_depth(expression)
    weights = _weights(expression.root, depth, expression.text)
    if max(map(abs, weights)) > MAX_TOTAL:
        raise DiceError(TOO_MANY_DIGITS, expression.text)
    if expression.play:
        return _game_odds(expression.play, weights, expression.test, depth)
    success = None
    if test := expression.test:
        success = Fraction(sum(w for total, w in weights.items() if test.matches(total)), sum(weights.values()))
    return Odds(weights, success, depth or None)


def _game_odds(play: Play, bonuses: Weights, test: Comparison | None, depth: int) -> Odds:
    weights: Counter[int] = Counter()
    verdicts: Counter[Judgement] = Counter()
    moments: Counter[Judgement] = Counter()
    for tally, tally_weight in tallies(play.throw, depth).items():
        score = play.throw.score(tally)
        for bonus, bonus_weight in bonuses.items():
            total, weight = score + bonus, tally_weight * bonus_weight
            verdict = play.throw.judge(tally, total, test)
            weights[total] += weight
            verdicts[verdict] += weight
            moments[verdict] += weight * total
    whole = weights.total()
    success = Fraction(sum(weight for verdict, weight in verdicts.items() if verdict.success), whole)
    by_total = sorted(verdicts, key=lambda verdict: Fraction(moments[verdict], verdicts[verdict]))
    named = tuple((verdict.name, Fraction(verdicts[verdict], whole)) for verdict in by_total)
    is_judged = all(verdict.success is not None for verdict in verdicts)
    return Odds(weights, success if is_judged else None, depth or None, named)


def _explosion_depth(expression: Expression) -> int:
    """One depth for the whole roll, set by the dice most likely to explode; 0 if none can go on."""
    chances = [
        modifier.trigger(pool.faces).count(pool.faces) / len(pool.faces)
        for pool in pools(expression.root)
        for modifier in pool.modifiers
        if isinstance(modifier, Explode)
    ]
    for kind in expression.play.throw.kinds if expression.play else ():
        starters = [face for face in kind.faces if kind.again(face, 0)]
        chances += [sum(kind.again(face, before) for face in kind.faces) / len(kind.faces) for before in starters]
    chance = max(chances, default=0)
    return min(ceil(log(NEGLIGIBLE, chance) - 1e-9), MAX_DEPTH) if chance else 0


def _weights(node: Node, depth: int, text: str) -> Weights:
    """A game's dice count as 0, which leaves their bonus."""
    if isinstance(node, Number | Play):
        return {node.value if isinstance(node, Number) else 0: 1}
    if isinstance(node, Pool):
        return pool_weights(node, depth)
    if isinstance(node, BestOf):
        return best_of([_weights(roll, depth, text) for roll in node.rolls], node.keep)
    if isinstance(node, Chain):
        weights = _weights(node.first, depth, text)
        for step in node.steps:
            operand = _weights(step.operand, depth, text)
            if step.sign == "/" and 0 in operand:
                raise DiceError("That can divide by zero, so it has no odds.", text, step.position)
            weights = combine(weights, operand, ARITHMETIC[step.sign])
        return weights
    inner = _weights(node.inner, depth, text)
    return relabel(inner, neg) if isinstance(node, Negative) else inner
