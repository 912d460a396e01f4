"""Lengths of time, counted in rounds."""

import random
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from rules.content import formulas
from rules.errors import RuleError
from rules.fields import checked
from rules.names import MAX_NAME, count, fold, quoted

MINUTE = 10
HOUR = 60 * MINUTE
DAY = 24 * HOUR
MAX_ROUNDS = 1000 * DAY
UNTIL_REMOVED = "until removed"
_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "round": 1}
_LONGER = {"week": 7 * DAY, "wk": 7 * DAY, "fortnight": 14 * DAY, "month": 30 * DAY, "year": 365 * DAY}
_SPELLINGS = (
    _UNITS | _LONGER | {"d": DAY, "h": HOUR, "hr": HOUR, "m": MINUTE, "min": MINUTE, "r": 1, "rd": 1, "turn": 1}
)
UNIT_NAMES = {unit: f"{name}s" for name, unit in (_UNITS | _LONGER).items()}
_AMOUNT = rf"(?:[0-9]*+d[0-9]++|[0-9]++|{formulas.NAMED.pattern}| ?[-+*/()] ?)++"
_PART = rf"({_AMOUNT}) ?({'|'.join(_SPELLINGS)})s?\b(?:,| and)? ?"
_ENDLESS = (UNTIL_REMOVED, "permanent", "none", "forever")


@lru_cache(maxsize=512)
def parts(text: str) -> list[tuple[str, int]]:
    """Each amount, with its unit in rounds."""
    typed = re.sub(r"\b(an?|one)\b", "1", fold(text).strip("\"'“”‘’ ."))
    if typed in _ENDLESS:
        return []
    try:
        if len(typed) <= MAX_NAME and re.fullmatch(f"(?:{_PART})+", typed):
            return [(formulas.check_formula(amount), _SPELLINGS[unit]) for amount, unit in re.findall(_PART, typed)]
    except RuleError:
        pass
    raise RuleError(f"{quoted(typed)} is not a length of time, such as 3 rounds, 10 minutes, 1 hour or 1d4 days.")


def is_length(text: str) -> bool:
    try:
        return parts(text) is not None
    except RuleError:
        return False


def rounds(text: str, values: Mapping[str, int], rng: random.Random) -> int | None:
    """`3 rounds`, `1h 30m` or `1d20+skill minutes`, rolled. None is until it is removed."""
    found = parts(text)
    return sum(formulas.total(amount, values, rng) * unit for amount, unit in found) if found else None


def typed_rounds(text: str, rng: random.Random) -> int | None:
    length = rounds(text, {}, rng)
    if length is not None and not 1 <= length <= MAX_ROUNDS:
        raise RuleError(f"A length of time runs from 1 round to {MAX_ROUNDS // DAY:,} days, as in: 3 rounds.")
    return length


def duration_text(length: int) -> str:
    """In its two largest units: `1 hour 50 minutes`."""
    said: list[str] = []
    for name, unit in _UNITS.items():
        if length >= unit and not (unit == MINUTE and length < 2 * MINUTE and length % MINUTE and not said):
            said.append(count(length // unit, name))
            length %= unit
    return " ".join(said[:2]) or "this round"


def _check(text: str) -> str:
    parts(text)
    return text


Duration = Annotated[str, AfterValidator(checked(_check))]
