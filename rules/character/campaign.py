"""A server's settings, and the rules that follow from them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from rules import dice
from rules.content.book import Book
from rules.errors import RuleError
from rules.model import Model
from rules.names import MAX_NAME, Index, did_you_mean, fold, listing, split_names, words
from rules.scores.attributes import ATTRIBUTES, MAX_BASE_SCORE

OFF = "off"
UNLIMITED = "unlimited"
STANDARD_ROLL = "4d6kh3"
MAX_BUDGET = 1000
MAX_XR = 10_000
STANDARD_ARRAY = "15 14 13 12 10 8"
_MAX_BANS = 100
_MAX_REROLLS = 1000
_MAX_DICE = 20
_RAREST_MIN_TOTAL = Fraction(1, 2000)


class HouseRules(Model):
    """The settings in force. A character in play keeps a copy."""

    table: str = "standard"
    budget: str = "15"
    rolling: str = STANDARD_ROLL
    min_total: int = 0
    rerolls: int | None = None
    """None is unlimited."""
    xr: int = 30
    seeds: bool = True
    racial_modifiers: bool = True
    approval: bool = False
    gm_role: int | None = None
    gm_channel: int | None = None
    encumbrance: bool = False
    free_gear: bool = True
    array: str = OFF
    """Six scores, highest first, with spaces between."""
    in_order: bool = False
    banned: tuple[str, ...] = ()

    @property
    def point_buy(self) -> bool:
        return self.table != OFF

    @property
    def has_own_scores(self) -> bool:
        """There is a way to scores without a seed."""
        return (self.table, self.rolling, self.array) != (OFF, OFF, OFF)

    @property
    def array_scores(self) -> tuple[int, ...]:
        """Empty if there is no array."""
        return tuple(map(int, re.findall("[0-9]+", self.array)))

    @property
    def fixed_budget(self) -> int | None:
        """None when the budget is dice."""
        return int(self.budget) if self.budget.isdecimal() else None


SETTINGS = tuple(HouseRules.model_fields)
SETTING_INDEX = Index("setting", {name: name for name in SETTINGS})


class Campaign:
    """A server's book, and the settings that its GM has given. Anything else follows the table's default."""

    def __init__(self, book: Book, given: dict[str, Any] | None = None) -> None:
        self.book = book
        self.given = given or {}
        name = self.given.get("table", "standard")
        gone = {"table": "standard"} if isinstance(name, str) and name != OFF and name not in book.tables else {}
        self.table = book.tables.get(gone.get("table", name))
        self.rules = HouseRules.model_validate((self.table.defaults if self.table else {}) | self.given | gone)

    @property
    def table_names(self) -> list[str]:
        return [*(name for name in self.book.tables if not self.book.is_withdrawn("point_buy", name)), OFF]

    def set(self, **typed: Any) -> "Campaign":
        """With settings as the GM typed them; None leaves one as it is."""
        parsers: dict[str, Callable[[Any], object]] = {
            "table": lambda text: Index("table", {name: name for name in self.table_names}).find(text),
            "array": _parse_array,
            "banned": partial(_parse_bans, self.book),
            "budget": partial(_parse_budget, self.book.budgets),
            "rolling": parse_rolling,
            "min_total": _check_min_total,
            "rerolls": _parse_rerolls,
            "xr": partial(_parse_xr, self.book.xr_levels),
        }
        parsed = {
            name: parsers[name](value) if name in parsers else value
            for name, value in typed.items()
            if value is not None
        }
        return Campaign(self.book, self.given | parsed)._checked()

    def reset(self, *settings: str) -> "Campaign":
        return Campaign(self.book, {name: v for name, v in self.given.items() if name not in settings})._checked()

    def _checked(self) -> "Campaign":
        rules = self.rules
        if not (rules.has_own_scores or rules.seeds):
            raise RuleError(
                "With table, rolling, array and seeds all off, nobody could get ability scores. Leave one of them on."
            )
        if rules.rolling != OFF and rules.min_total > (most := _reachable_total(rules.rolling)):
            raise RuleError(
                f"Six rolls of {rules.rolling} reach a min_total of {rules.min_total} less than once in "
                f"{_RAREST_MIN_TOTAL.denominator:,} tries. Set min_total to {most} or less."
            )
        return self

    def warnings(self) -> list[str]:
        table = self.table
        if table is None:
            return []
        low, high = table.usual_budgets
        if low <= _odds(self.rules.budget).mean <= high:
            return []
        usual = Campaign(self.book, {"table": table.name}).rules.budget
        return [
            f"A budget of {self.rules.budget} does not suit the {table.name} table, which normally has "
            f"{usual}. /campaign reset budget follows the table."
        ]


@lru_cache(maxsize=256)
def _odds(notation: str) -> dice.Odds:
    return dice.odds(notation, effort=0.02)


def same_dice(one: str, other: str) -> bool:
    """Whether two ways of rolling give the same odds, as 4d6kh3 and 4d6dl1 do."""
    return one == other or (OFF not in (one, other) and _odds(one).weights == _odds(other).weights)


@lru_cache(maxsize=64)
def _reachable_total(rolling: str) -> int:
    one = _odds(rolling)
    sums = Counter({0: 1})
    for _ in range(6):
        before, sums = sums, Counter()
        for subtotal, ways in before.items():
            for score, weight in one.weights.items():
                sums[subtotal + score] += ways * weight
    needed = sums.total() * _RAREST_MIN_TOTAL
    return next(total for total in sorted(sums, reverse=True) if (needed := needed - sums[total]) <= 0)


def _bounded_dice(text: str, setting: str, lowest: int, highest: int, examples: str) -> dice.Expression:
    try:
        expression = dice.parse(text)
        if expression.comment or expression.repeats > 1 or expression.is_test or expression.dice > _MAX_DICE:
            raise RuleError(f"Give one plain roll of at most {_MAX_DICE} dice.")
        odds = _odds(expression.notation)
    except RuleError as error:
        raise RuleError(f"That is no {setting} setting. {error} Try {examples}.") from None
    if odds.explosion_depth is not None or odds.minimum < lowest or odds.maximum > highest:
        raise RuleError(f"The {setting} setting must stay within {lowest} to {highest:,}. Try {examples}.")
    return expression


def _parse_budget(named: Mapping[str, int], text: str) -> str:
    name = " ".join(word for word in words(text) if word not in ("fantasy", "points"))
    if name in named:
        return str(named[name])
    number = fold(text).removesuffix("points").strip()
    expression = _bounded_dice(number, "budget", 0, MAX_BUDGET, listing(["20", *named, "65+1d6"], "or"))
    return expression.notation if expression.dice else str(_odds(expression.notation).minimum)


def parse_rolling(text: str) -> str:
    if fold(text) == OFF:
        return OFF
    expression = _bounded_dice(text, "rolling", 1, MAX_BASE_SCORE, "4d6kh3, 3d6, 2d6+6 or off")
    if not expression.dice:
        raise RuleError("The rolling setting takes dice, such as 4d6kh3, or off.")
    return expression.notation


def _whole_number(text: str, highest: int) -> int | None:
    found = re.fullmatch(r"[0-9]{1,9}", re.sub(r",(?=[0-9]{3}$)", "", text))
    return int(found[0]) if found and int(found[0]) <= highest else None


def _parse_rerolls(text: str) -> int | None:
    number = _whole_number(fold(text), _MAX_REROLLS)
    if number is None and fold(text) != UNLIMITED:
        raise RuleError(f"The rerolls setting takes a number from 0 to {_MAX_REROLLS:,}, or {UNLIMITED}.")
    return number


def _parse_xr(by_level: Mapping[int, int], text: str) -> int:
    level = re.fullmatch(r"(?:level|lvl) ?([0-9]{1,2})", fold(text))
    xr = by_level.get(int(level[1])) if level else _whole_number(fold(text).removesuffix("xr").strip(), MAX_XR)
    if xr is None:
        levels = listing(map(str, by_level), "or")
        raise RuleError(f"The xr setting takes a number from 0 to {MAX_XR:,}, or level {levels}.")
    return xr


def _check_min_total(total: int) -> int:
    if total < 0:
        raise RuleError("The min_total setting cannot be negative. 0 accepts any roll.")
    return total


def _parse_array(text: str) -> str:
    typed = fold(text).strip("[]() ")
    if words(typed) in ([OFF], ["none"]):
        return OFF
    if words(typed) in (["standard"], ["standard", "array"]):
        return STANDARD_ARRAY
    scores = [_whole_number(each, MAX_BASE_SCORE) or 0 for each in re.split(r"[ ,;/]+", typed)]
    if len(scores) != len(ATTRIBUTES) or 0 in scores:
        raise RuleError(
            f"The array setting takes six scores from 1 to {MAX_BASE_SCORE}, such as {STANDARD_ARRAY}; "
            "or standard, or off."
        )
    return " ".join(map(str, sorted(scores, reverse=True)))


def _bannable(book: Book, text: str) -> list[str]:
    """Whatever it names: Shield is a spell, and a heavy shield is both an item and a weapon."""
    skill = book.skills.index.get(text) or book.skills.get(text)
    names = [book.races.name_of(text), book.seeds.name_of(text), skill and skill.name, book.items.name_of(text)]
    return [name for name in names if name]


def _parse_bans(book: Book, text: str) -> list[str]:
    if words(text) in (["none"], [OFF]):
        return []
    banned: dict[str, None] = {}
    for typed in split_names(text, lambda name: bool(book.contents.name_of(name) or book.items.name_of(name))):
        if not (names := _bannable(book, typed)):
            hint = did_you_mean(typed, book.contents.offered())
            raise RuleError(f'There is no race, seed, skill, spell or item called "{typed[:MAX_NAME]}".{hint}')
        banned |= dict.fromkeys(names)
    if not 0 < len(banned) <= _MAX_BANS:
        raise RuleError(f"The banned setting takes 1 to {_MAX_BANS} names, separated by commas, or none.")
    return list(banned)
