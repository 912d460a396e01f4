"""Money, which is always a whole number of copper, and the words in which people write it."""

import re
from fractions import Fraction
from typing import NamedTuple

from rules.errors import RuleError
from rules.names import MAX_NAME, fold, quoted, tidy

GP = 100
MAX_COINS = 1_000_000_000 * GP
STARTING_WEALTH = {"poor": ("1d6", 5), "average": ("1d10", 5), "rich": ("2d10", 10)}
"""The dice, and the gold for each pip."""
_WORTH = {"p": 10 * GP, "g": GP, "s": 10, "c": 1}
_COIN = r"(?:[pgsc]ps?|(?:platinum|gold|silver|copper)s?(?: (?:piece|coin)s?)?|[gsc])\b\.?"
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,5}(?:\.[0-9]{1,9})?|[0-9]{0,18}\.[0-9]{1,9}|[0-9]{1,18}"
_TERM = re.compile(rf"([+-]?) ?({_NUMBER}) ?({_COIN})(?:[ ,;&]|and )*")
_SUM = rf"((?:(?:{_NUMBER}) ?{_COIN} ?)+)(?: ?(?:each|apiece))?"
_VALUED = (
    re.compile(rf"(.+?) ?\((?:worth )?{_SUM}\)"),
    re.compile(rf"(.+?) worth {_SUM}"),
)
_VALUE_FIRST = re.compile(rf"((?:{_NUMBER}) ?[pgsc]p) (.+)")


class Valuable(NamedTuple):
    name: str
    worth: int


def is_coin(text: str) -> bool:
    return bool(re.fullmatch(_COIN, fold(text)))


def read_coins(text: str) -> int | None:
    """`12gp`, `-3 sp 5 cp`, `1,250 gp` or `2.5 gold`; None for anything else. A sign holds until the next."""
    rest = re.sub(r"(?<=[a-z])(?=[0-9])", " ", re.sub("[−–—]", "-", fold(text).strip("\"'“”‘’ ")))
    total, sign = Fraction(), ""
    while found := _TERM.match(rest):
        sign, rest = found[1] or sign, rest[found.end() :]
        total += Fraction(sign + found[2].replace(",", "")) * _WORTH[found[3][0]]
        if not rest:
            if total.denominator != 1:
                raise RuleError(f"{quoted(text)} is not a whole number of copper, the smallest coin.")
            if abs(total) > MAX_COINS:
                raise RuleError(f"A purse holds {coins_text(MAX_COINS)} at most.")
            return int(total)
    return None


def read_valuable(text: str) -> Valuable | None:
    """A name that states its worth: `ruby (50 gp)`, `gems worth 100 gp each` or `25 gp pearl`."""
    typed = fold(text)
    if found := _VALUED[0].fullmatch(typed) or _VALUED[1].fullmatch(typed):
        name, amount = found[1], found[2]
    elif found := _VALUE_FIRST.fullmatch(typed):
        amount, name = found[1], found[2]
    else:
        return None
    try:
        worth = None if read_coins(typed) else read_coins(amount)
    except RuleError:  # No purse could hold it, so it is mere text.
        return None
    return Valuable(name, worth) if worth else None


def refuse_unclear_amount(text: str) -> None:
    """Dice, as in `2d6 gp`, or a number with no coin."""
    if found := re.fullmatch(rf"\+?([0-9]*d[0-9]+[-+*x×0-9 ]*?) ?{_COIN}", fold(text)):
        raise RuleError(f"Roll that first, with /roll {found[1][:MAX_NAME]}, and then give the amount.")
    if re.fullmatch(r"[-−+=]? ?[0-9.,]*[0-9]", typed := tidy(text)[:MAX_NAME]):
        raise RuleError(f"{typed} of which coin? Add pp, gp, sp or cp, as in: {typed} gp")


def parse_coins(text: str) -> int:
    refuse_unclear_amount(text)
    if (amount := read_coins(text)) is None:
        raise RuleError(f"{quoted(text)} is not an amount of money. Try +12 gp, -3 sp 5 cp or 1,250 gp.")
    return amount


def coins_text(copper: int) -> str:
    """In gold, silver and copper, as prices are."""
    parts = (copper // GP, "gp"), (copper % GP // 10, "sp"), (copper % 10, "cp")
    return " ".join([f"{number:,} {coin}" for number, coin in parts if number]) or "0 gp"


def fewest_coins(copper: int) -> int:
    return copper // 1000 + copper // 100 % 10 + copper // 10 % 10 + copper % 10


def pounds(weight: float) -> str:
    return f"{weight:,.2f}".rstrip("0").rstrip(".") + " lb"
