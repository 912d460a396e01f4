"""Arithmetic on distributions, held as a whole-number weight for each outcome."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
L = TypeVar("L")
Weights = dict[int, int]


def relabel(weights: dict[K, int], function: Callable[[K], L]) -> dict[L, int]:
    """The distribution of `function(outcome)`."""
    result: dict[L, int] = defaultdict(int)
    for outcome, weight in weights.items():
        result[function(outcome)] += weight
    return result


def combine(left: dict[K, int], right: dict[K, int], function: Callable[[K, K], K]) -> dict[K, int]:
    """The distribution of `function(a, b)` for independent a and b."""
    result: dict[K, int] = defaultdict(int)
    for a, weight_a in left.items():
        for b, weight_b in right.items():
            result[function(a, b)] += weight_a * weight_b
    return result


def pour(into: dict[K, int], weights: dict[K, int], scale: int) -> None:
    """Add `weights`, multiplied by `scale`, to `into`."""
    for outcome, weight in weights.items():
        into[outcome] = into.get(outcome, 0) + weight * scale


def repeat_sum(weights: Weights, count: int) -> Weights:
    """The distribution of the sum of `count` independent copies.

    That is the polynomial Q = P**count. Since P * Q' = count * P' * Q, each coefficient of Q follows
    from the few before it, which is far less work than multiplying out.
    """
    if count == 1:
        return weights
    low = min(weights)
    terms = sorted((outcome - low, weight) for outcome, weight in weights.items() if outcome != low)
    sums = [weights[low] ** count]
    for k in range(1, (max(weights) - low) * count + 1):
        scaled = sum([((count + 1) * j - k) * weight * sums[k - j] for j, weight in terms if j <= k])
        sums.append(scaled // (k * weights[low]))
    return {low * count + k: weight for k, weight in enumerate(sums) if weight}
