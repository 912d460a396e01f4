"""A roll's exact odds, as words and as a chart. It runs in a worker process."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from cogs.core.dice_text import remarks
from cogs.core.text import ALT_LIMIT, escape
from cogs.core.typeset import Layout
from rules import dice
from rules.dice import Expression, Odds, Pool

_MOST_BARS = 90
_TAIL = Fraction(1, 10_000)
"""The chart may leave out this much at each end, so that the bulk of a wide roll can be seen."""
_TARGET_WORD = r"(?:dc|ac|tn|target)[\s:=]*|(?:vs|versus|against)[\s.:]*(?=-?[0-9]+\W*$)"
"""A number after `vs` has to end the comment, since `vs 5 goblins` names no target."""
_TARGET = re.compile(rf"\b(?:{_TARGET_WORD})(-?[0-9]{{1,9}})\b", re.IGNORECASE)


class Chart(NamedTuple):
    text: str
    layout: Layout
    alt: str


def _decimal(value: Fraction) -> str:
    """Two places, with a half rounded up. Exact, where a float would not be."""
    hundredths = math.floor(abs(value) * 100 + Fraction(1, 2))
    return f"{'-' if value < 0 and hundredths else ''}{hundredths // 100}.{hundredths % 100:02}"


def percent(chance: Fraction) -> str:
    shown = _decimal(chance * 100)
    rounded = (shown == "0.00" and chance > 0) or (shown == "100.00" and chance < 1)
    caveat = "not quite certain" if chance > 0.5 else "but possible"
    return f"**{shown}%** ({caveat})" if rounded else f"**{shown}%**"


def _bulk(odds: Odds) -> tuple[int, int]:
    if odds.maximum - odds.minimum < _MOST_BARS // 2:
        return odds.minimum, odds.maximum

    def edge(totals: list[int]) -> int:
        spare = odds.denominator * _TAIL.numerator // _TAIL.denominator
        return next(total for total in totals if (spare := spare - odds.weights[total]) < 0)

    return edge(list(odds.weights)), edge(list(odds.weights)[::-1])


def _goal(expression: Expression, target: int | None) -> tuple[Callable[[int], bool], int | None]:
    """Which totals are coloured, and the first total past the change of colour."""
    if test := expression.test:
        return test.matches, test.target + (test.sign in (">", "<="))
    if target is None and _is_count(expression):
        target = 1
    return (lambda total: target is None or total >= target), target


def _is_count(expression: Expression) -> bool:
    return isinstance(expression.root, Pool) and expression.root.hits is not None


def bars(odds: Odds, expression: Expression, target: int | None) -> dict[str, Any]:
    """What chart.typ draws."""
    reaches, edge = _goal(expression, target)
    low, high = _bulk(odds)
    width = -(-(high - low + 1) // _MOST_BARS)
    if edge is not None:  # No bar may straddle it.
        low -= (low - edge) % width
    weights = [0] * ((high - low) // width + 1)
    for total, weight in odds.weights.items():
        if 0 <= (index := (total - low) // width) < len(weights):
            weights[index] += weight
    starts = [low + index * width for index in range(len(weights))]
    widest = max(len(str(low)), len(str(high)))
    room = 44 // (widest + 1)
    every = next(step for step in (1, 2, 5, 10, 20, 50, 100) if len(weights) <= room * step)
    tallest = 100 * max(weights) / odds.denominator
    tick = next(s * 10**e for e in range(-2, 3) for s in (1, 2, 5) if tallest <= 5 * s * 10**e)
    return {
        "bars": [
            {
                "percent": 100 * weight / odds.denominator,
                "label": str(start) if (start // width) % every == 0 or len(starts) == 1 else "",
                "reached": reaches(start),
            }
            for start, weight in zip(starts, weights, strict=True)
        ],
        "ticks": [{"percent": tick * n, "label": f"{tick * n:g}%"} for n in range(math.ceil(tallest / tick) + 1)],
        "caption": "Chance of each total" if width == 1 else f"Chance of each run of {width:,} totals",
    }


def summary(odds: Odds, expression: Expression, target: int | None) -> str:
    said = []
    if odds.success is not None:
        said.append(f"{'Any success' if odds.verdicts else 'Success'}: {percent(odds.success)}")
    elif _is_count(expression):
        said.append(f"{'At least one success' if odds.maximum > 1 else 'Success'}: {percent(odds.at_least(1))}")
    if target is not None:
        said.append(f"At least {target}: {percent(odds.at_least(target))}")
    if not (_is_count(expression) and odds.minimum >= 0 and odds.maximum <= 1):  # Its mean is the chance again.
        said.append(f"Mean **{_decimal(odds.mean)}** · Range **{odds.minimum}** to **{odds.maximum}**")
    for name, chance in odds.verdicts:  # Beside "Success with a raise", a bare "Success" would be read as all of them.
        whole = {"Success": odds.success, "Failure": 1 - (odds.success or 0)}.get(name, chance)
        said.append(f"- {name if chance == whole else f'Plain {name.lower()}'}: {percent(chance)}")
    if re.search("[0-9]", expression.comment) and target is None and not (expression.test or expression.doubt):
        said.append(f'"{escape(expression.comment[:60])}" is a comment. For a total to reach, set `target`.')
    said += remarks(expression)
    if expression.repeats > 1:
        said.append("These are the odds of one repeat.")
    if odds.explosion_depth is not None:
        said.append(f"Explosions are cut at a depth of {odds.explosion_depth}; the real roll has no maximum.")
    return "\n".join(said)


def work_out(text: str, target: int | None) -> Chart:
    """With no other goal, a comment such as `vs 15` or `DC 15` gives one."""
    expression = dice.parse(text)
    if target is None and not expression.test and (named := _TARGET.search(expression.comment)):
        target = int(named[1])
        if expression.play:  # A game judges its outcomes by the difficulty.
            expression, target = dice.parse(f"{expression.notation}>={target}"), None
    odds = dice.odds(expression)
    said = summary(odds, expression, target)
    alt = f"Bar chart of the chance of each total. {said.replace('*', '').replace(chr(10), '. ')}"
    return Chart(
        said, Layout(Path(__file__).with_name("chart.typ"), bars(odds, expression, target), "png"), alt[:ALT_LIMIT]
    )
