"""The best point buys for an order of abilities. docs/players.md states each aim."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, product

from rules.scores.attributes import ATTRIBUTES, Attribute, modifier
from rules.scores.cost_tables import TOP_SCORE, CostTable

_BASE = 256
"""Larger than any score or sum of modifiers, so that criteria can be digits of one number."""
_AVERAGE = 10
_LINES = ((_AVERAGE, TOP_SCORE), *((line, line) for line in range(_AVERAGE - 1, 0, -1)))
_Values = dict[Attribute, dict[int, int]]
_Buy = tuple[int, tuple[int, ...]]
"""Its value, and its scores."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    aim: str
    scores: tuple[int, ...]
    """As bought, before race."""


def suggest(
    table: CostTable, budget: int, priorities: Sequence[Attribute], racial: Mapping[Attribute, int]
) -> list[Suggestion]:
    """Up to three different legal buys. An aim that nothing meets, or that repeats another, is left out."""
    ranked = [*priorities, *(ability for ability in ATTRIBUTES if ability not in priorities)]
    added = {} if table.race_moves_cap else racial

    def worth(ability: Attribute, score: int, balanced: bool) -> int:
        final = score + added.get(ability, 0)
        in_order: int = score * _BASE ** (5 - ranked.index(ability))
        named = ability in priorities
        if balanced:
            return in_order - (4 if named else 1) * max(0, TOP_SCORE - final) ** 3 * _BASE**6
        return in_order * _BASE**7 if named else modifier(final) * _BASE**6 + in_order

    def best_parted(values: _Values, low: int, high: int) -> _Buy | None:
        """The best buy with a line, from `low` to `high`, that no priority is under and no other ability over."""
        within = {
            a: {
                score: value
                for score, value in row.items()
                if (score + added.get(a, 0) >= low if a in priorities else score + added.get(a, 0) <= high)
            }
            for a, row in values.items()
        }
        if not (best := _best(table, budget, within)):
            return None
        finals = {a: score + added.get(a, 0) for a, score in zip(ATTRIBUTES, best[1], strict=True)}
        weakest = min((finals[a] for a in priorities), default=high)
        rival = max((finals[a] for a in ATTRIBUTES if a not in priorities), default=weakest)
        if rival <= weakest:
            return best
        middle = (weakest + rival) // 2
        halves = best_parted(values, low, middle), best_parted(values, middle + 1, high)
        return max(filter(None, halves), default=None)

    found: dict[tuple[int, ...], str] = {}
    for aim, balanced, floor in (("Specialist", False, 0), ("Balanced", True, 0), ("No weakness", False, _AVERAGE)):
        values = {
            ability: {
                score: worth(ability, score, balanced)
                for score in table.span(ability, racial)
                if min(score, score + added.get(ability, 0)) >= floor
            }
            for ability in ATTRIBUTES
        }
        # The priorities stay on top, and at 10 or more; failing that, as near to 10 as they can; failing that, anyhow.
        parted = (best_parted(values, low, high) for low, high in _LINES)
        if best := next(filter(None, parted), None) or _best(table, budget, values):
            found.setdefault(best[1], aim)
    return [Suggestion(aim, scores) for scores, aim in found.items()]


def _best_by_cost(table: CostTable, values: _Values, physical: bool) -> dict[int, _Buy]:
    abilities = ATTRIBUTES[:3] if physical else ATTRIBUTES[3:]
    options = [[(s, table.cost(a, s), value) for s, value in values[a].items()] for a in abilities]
    best: dict[int, _Buy] = {}
    for (s1, c1, v1), (s2, c2, v2), (s3, c3, v3) in product(*options):
        cost, value = c1 + c2 + c3, v1 + v2 + v3
        if (cost not in best or value > best[cost][0]) and not (physical and table.restrictions(s1, s2, s3)):
            best[cost] = (value, (s1, s2, s3))
    return dict(sorted(best.items()))


def _best(table: CostTable, budget: int, values: _Values) -> _Buy | None:
    """Restrictions tie only Str, Dex and Con together, so the two halves are searched apart and then paired."""
    if not all(values.values()) or sum(table.cost(a, min(row)) for a, row in values.items()) > budget:
        return None
    body, mind = _best_by_cost(table, values, True), _best_by_cost(table, values, False)
    prices, best_within = list(mind), list(accumulate(mind.values(), max))
    pairs = []
    for cost, (value, scores) in body.items():
        if affordable := bisect_right(prices, budget - cost):
            rest = best_within[affordable - 1]
            pairs.append((value + rest[0], scores + rest[1]))
    return max(pairs, default=None)
