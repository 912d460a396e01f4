"""Reading and rolling a whole command: several rolls, with named values, under one set of limits."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import prod

from rules.dice._errors import MAX_CHARACTERS, MAX_DICE, MAX_REPEATS, TOO_LONG, TOO_MANY_DICE, TOO_MANY_ROLLS, DiceError
from rules.dice._grammar import LABEL
from rules.dice._parser import as_expression, is_plain, parse
from rules.dice._pasted import cleaned
from rules.dice._results import Roll
from rules.dice._roller import DiceRoller
from rules.dice._several import find_name, scan, split
from rules.dice._syntax import Expression, pools

Values = Callable[[str, bool], Sequence[tuple[str, int | str]]]
"""Gets a name, and whether it was marked with `@`. Gives the labelled numbers and dice that it adds up to.

For a name that it does not know it gives none, or raises a refusal of its own.
"""

_LABEL = re.compile(rf"\s*{LABEL}")
_FEW_WAYS = 2000


def parse_all(text: str, values: Values | None = None) -> tuple[Expression, ...]:
    """Read the rolls of `1d20+str; 1d8+3`, in which each name becomes its labelled value."""
    if is_plain(text):
        return (parse(text),)
    if len(text) > MAX_CHARACTERS:
        raise DiceError(TOO_LONG, text, MAX_CHARACTERS)
    rolls = [piece.strip() for piece in split(cleaned(text))]
    if values:
        rolls = [_filled(piece, values) for piece in rolls]
    if len(";".join(rolls)) > MAX_CHARACTERS:
        raise DiceError(TOO_LONG)
    expressions = tuple(map(parse, rolls))
    if sum(expression.repeats for expression in expressions) > MAX_REPEATS:
        raise DiceError(TOO_MANY_ROLLS)
    if sum(expression.repeats * expression.dice for expression in expressions) > MAX_DICE:
        raise DiceError(TOO_MANY_DICE)
    return expressions


def _filled(text: str, values: Values) -> str:
    filled, done = "", 0
    for place in scan(text, find_name).names:
        name = text[place]
        is_marked = name.startswith("@")
        # A word that opens a roll is seldom meant as a value: `str check` is no roll, though `str+1d20` is.
        if not (is_marked or text[: place.start].strip() or re.match(r"\s*[-+−–—*×/÷]", text[place.stop :])):
            break
        if not (terms := values(name.strip("@{}"), is_marked)):
            break
        written = "+".join(f"{amount}[{re.sub(r'[][]', '', label)}]" for label, amount in terms)
        is_bracketed = terms[1:] or _LABEL.match(text, place.stop)
        filled += text[done : place.start] + (f"({written})" if is_bracketed else written)
        done = place.stop
    return filled + text[done:]


def roll(dice: str | Expression, rng: random.Random) -> Roll:
    """Roll every repeat. A group draws all its dice, then what each modifier needs in turn."""
    if isinstance(dice, str) and (sides := _few_dice(dice)):
        return _with_draws(dice, *map(rng.randrange, sides))
    return DiceRoller(rng.randrange).roll(as_expression(dice))


def roll_all(expressions: Iterable[Expression], rng: random.Random) -> tuple[Roll, ...]:
    """Several rolls, which share the limits on dice and on work."""
    return tuple(map(DiceRoller(rng.randrange).roll, expressions))


@lru_cache(maxsize=1024)
def _few_dice(text: str) -> tuple[int, ...]:
    """The sides of each die, if the roll always draws the same dice and they can fall in only a few ways."""
    expression = parse(text)
    groups = pools(expression.root)
    if expression.play or expression.repeats > 1 or expression.dice > 6 or any(pool.modifiers for pool in groups):
        return ()
    sides = tuple(len(pool.faces) for pool in groups for _ in range(pool.count))
    return sides if prod(sides) <= _FEW_WAYS and len(text) <= 40 else ()


@lru_cache(maxsize=8192)
def _with_draws(text: str, *draws: int) -> Roll:
    """A Roll is immutable, so the same dice falling the same way can share one. A forecast rolls thousands."""
    remaining = iter(draws)
    return DiceRoller(lambda _: next(remaining)).roll(parse(text))
