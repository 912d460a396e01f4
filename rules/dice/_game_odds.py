"""The exact distribution of a game's tally."""

from functools import cache
from math import log2, prod
from operator import add

from rules.dice._games import GameDice, Tally, Throw
from rules.dice._weights import combine, pour


def die_tallies(kind: GameDice, depth: int) -> dict[Tally, int]:
    """One die, with the rolls that it sets off. The last of `depth` added rolls sets off no more."""

    @cache
    def rolls(before: int, left: int) -> dict[Tally, int]:
        weights: dict[Tally, int] = {}
        for face in kind.faces:
            tally = kind.tally(face, before)
            if left and kind.again(face, before):
                pour(weights, combine({tally: 1}, rolls(face, left - 1), lambda a, b: tuple(map(add, a, b))), 1)
            else:
                pour(weights, {tally: 1}, len(kind.faces) ** left)
        return weights

    can_add = any(kind.again(face, 0) for face in kind.faces)
    return rolls(0, max(depth, 1) if can_add else 0)


def tallies(throw: Throw, depth: int) -> dict[Tally, int]:
    first, *rest = [die for kind in throw.kinds for die in [die_tallies(kind, depth)] * kind.number]
    for die in rest:
        first = combine(first, die, throw.join)
    return first


def tally_size(throw: Throw, depth: int) -> tuple[float, float, float, float]:
    """Without working `tallies` out: bounds on their number, the steps to them, their weights' bits, one die's."""
    size, steps, bits, die_bits = 1.0, 0.0, 0.0, 0.0
    spans = [0] * len(throw.joins)
    for kind in throw.kinds:
        die = die_tallies(kind, depth)
        widths = [max(place) - min(place) for place in zip(*die, strict=True)]
        die_bits = log2(sum(die.values()))
        for _ in range(kind.number):
            steps += size * len(die)
            spans = [a + b if join is add else max(a, b) for join, a, b in zip(throw.joins, spans, widths, strict=True)]
            size, bits = min(size * len(die), prod(span + 1 for span in spans)), bits + die_bits
    return size, steps, bits, die_bits
