"""Amounts that depend on who makes them: dice and numbers that may name an attribute's modifier, or a figure.

`skill` is the score of the skill that is used. `level` is the user's level, `prof` its proficiency bonus, and `mod` the
modifier with which it casts.
"""

import random
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from rules import dice
from rules.errors import RuleError
from rules.fields import checked

NAMED = re.compile(r"skill|level|prof|mod|str|dex|con|int|wis|cha")
_MAX_DICE = 100


def plain_dice(text: str, what: str) -> dice.Expression:
    """Dice or a number that give one total."""
    expression = dice.parse(text)
    if expression.repeats > 1 or expression.is_test or expression.dice > _MAX_DICE:
        raise RuleError(f"{what} takes one number, or one roll of up to {_MAX_DICE} dice, such as 1d4+1.")
    if expression.doubt:
        raise RuleError(expression.doubt)
    return expression


def filled(formula: str, values: Mapping[str, int]) -> str:
    """As plain dice. A name with no value counts 0, and one that counts dice is at least 1."""
    return _filled(formula, *[values.get(name, 0) for name in _names_in(formula)])


@lru_cache(maxsize=1024)
def _names_in(formula: str) -> list[str]:
    return NAMED.findall(formula)


@lru_cache(maxsize=2048)
def _filled(formula: str, *amounts: int) -> str:
    """With an amount for each name in turn."""
    waiting = iter(amounts)

    def value(name: re.Match[str]) -> str:
        amount = next(waiting)
        return str(max(1, amount)) if formula.startswith("d", name.end()) else f"({amount})"

    whole = NAMED.sub(value, formula)
    return re.sub(r"(?<![^+*/-])\(([0-9]+)\)(?!d)", r"\1", whole)


def total(formula: str, values: Mapping[str, int], rng: random.Random) -> int:
    return dice.roll(filled(formula, values), rng).total


@lru_cache(maxsize=1024)
def mean(notation: str) -> float:
    return float(dice.odds(notation, effort=0.02).mean)


def average(formula: str, values: Mapping[str, int]) -> int:
    """Without its fraction."""
    return int(mean(filled(formula, values)))


def check_divisors(formula: str) -> None:
    """A name or a die could come to 0."""
    if re.search(r"/(?! ?[1-9][0-9]*+(?!d))", formula):
        raise RuleError(f'"{formula}" may divide only by a plain number')


def check_formula(text: str) -> str:
    notation = filled(text, {})
    if plain_dice(notation, "An amount").comment:
        raise RuleError(f'"{text}" is not an amount, such as 2 or 1d4+1.')
    mean(notation)
    return text


Formula = Annotated[str, Field(max_length=40), AfterValidator(checked(check_formula))]
