"""A server's game, packs and settings, and how a GM's typing changes those."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from rules.character.campaign import (
    DEFAULT_GAME,
    DEFENDING,
    MAX_BUDGET,
    MAX_XR,
    OFF,
    STANDARD_ARRAY,
    UNLIMITED,
    HouseRules,
    bounded_dice,
    odds_of,
    parse_rolling,
)
from rules.content import durations
from rules.content.book import Book
from rules.content.features import TOP_LEVEL
from rules.content.installed import NO_PACKS, InstalledPacks
from rules.errors import RuleError
from rules.games import all_games, game_named
from rules.names import did_you_mean, fold, index_of, listing, quoted, split_names, words
from rules.scores.attributes import ATTRIBUTES, MAX_BASE_SCORE

_WITHOUT_XR = "freeform"
"""The game that xr:0 chooses, as does a table whose default that is."""
_MAX_BANS = 100
_MAX_REROLLS = 1000
_NUDGE_MINUTES = range(5, 6 * 24 * 60 + 1)
"""A button for an asked roll lasts a week."""
_RAREST_MIN_TOTAL = Fraction(1, 2000)


class Campaign:
    """A server's packs, and the settings that its GM has given. Anything else follows the table's default."""

    def __init__(self, packs: InstalledPacks = NO_PACKS, given: dict[str, Any] | None = None) -> None:
        self.packs, self.given = packs, given or {}
        self.game = game_named(self.given.get("game", DEFAULT_GAME))
        self.book = book = packs.over(self.game.book)
        brought: dict[str, Any] = {
            "seeds": bool(book.sections["seeds"]),
            "table": "standard",
            **self.game.usual_settings,
        }
        name = self.given.get("table", brought["table"])
        gone = {"table": brought["table"]} if isinstance(name, str) and name != OFF and name not in book.tables else {}
        self.table = book.tables.get(gone.get("table", name))
        usual = _without_no_xr(self.table.defaults if self.table else {})
        self.rules = HouseRules.model_validate({**brought, **usual, **self.given, **gone, **self.game.fixed_settings})

    @property
    def table_names(self) -> list[str]:
        return [*(name for name in self.book.tables if not self.book.is_withdrawn("point_buy", name)), OFF]

    def set(self, **typed: Any) -> "Campaign":
        """With settings as the GM typed them; None leaves one as it is."""
        game = typed.pop("game", None)
        chosen = {} if game is None else _parse_game(game)
        parsed = chosen | Campaign(self.packs, self.given | chosen).parsed(typed)
        return Campaign(self.packs, _without_no_xr(self.given | self._implied_game(parsed) | parsed))._checked()

    def parsed(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        parsers: dict[str, Callable[[Any], object]] = {
            "table": lambda text: index_of("table", self.table_names).find(text),
            "array": _parse_array,
            "banned": partial(_parse_bans, self.book),
            "budget": partial(_parse_budget, self.book.pack.budgets),
            "rolling": parse_rolling,
            "min_total": _check_min_total,
            "rerolls": _parse_rerolls,
            "xr": _parse_xr,
            "level": _check_level,
            "defend": index_of("way to defend", DEFENDING).find,
            "nudge": _parse_nudge,
        }
        given = {name: value for name, value in typed.items() if value is not None}
        return {name: parsers[name](value) if name in parsers else value for name, value in given.items()}

    def _implied_game(self, parsed: Mapping[str, Any]) -> dict[str, str]:
        """Starting XR, typed or a new table's, choose between the game that has them and freeform."""
        table = self.book.tables.get(parsed.get("table", ""))
        xr = parsed.get("xr", table.defaults.get("xr") if table and "xr" not in self.given else None)
        if xr is None or self.game.name not in (DEFAULT_GAME, _WITHOUT_XR):
            return {}
        return {"game": DEFAULT_GAME if xr else _WITHOUT_XR}

    def reset(self, *settings: str) -> "Campaign":
        return Campaign(self.packs, {name: v for name, v in self.given.items() if name not in settings})._checked()

    def reset_all(self, *kept: str) -> "Campaign":
        """The game stays too, unless it is one that the starting XR choose."""
        kept += () if self.game.name in (DEFAULT_GAME, _WITHOUT_XR) else ("game",)
        return self.reset(*(name for name in self.given if name not in kept))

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
        if low <= odds_of(self.rules.budget).mean <= high:
            return []
        usual = Campaign(self.packs, {"table": table.name}).rules.budget
        return [
            f"A budget of {self.rules.budget} does not suit the {table.name} table, which normally has "
            f"{usual}. /campaign reset budget follows the table."
        ]


def _without_no_xr(settings: Mapping[str, Any]) -> dict[str, Any]:
    """An xr of 0 chooses a game, and is not kept."""
    return {name: value for name, value in settings.items() if (name, value) != ("xr", 0)}


def _parse_game(text: str) -> dict[str, str]:
    games = index_of("game", all_games(), {game.title: name for name, game in all_games().items()})
    return {"game": games.find(text)}


@lru_cache(maxsize=64)
def _reachable_total(rolling: str) -> int:
    one = odds_of(rolling)
    sums = Counter({0: 1})
    for _ in range(6):
        before, sums = sums, Counter()
        for subtotal, ways in before.items():
            for score, weight in one.weights.items():
                sums[subtotal + score] += ways * weight
    needed = sums.total() * _RAREST_MIN_TOTAL
    return next(total for total in sorted(sums, reverse=True) if (needed := needed - sums[total]) <= 0)


def _parse_budget(named: Mapping[str, int], text: str) -> str:
    name = " ".join(word for word in words(text) if word not in ("fantasy", "points"))
    if name in named:
        return str(named[name])
    number = fold(text).removesuffix("points").strip()
    expression = bounded_dice(number, "budget", 0, MAX_BUDGET, listing(["20", *named, "65+1d6"], "or"))
    return expression.notation if expression.dice else str(odds_of(expression.notation).minimum)


def _whole_number(text: str, highest: int) -> int | None:
    found = re.fullmatch(r"[0-9]{1,9}", re.sub(r",(?=[0-9]{3}$)", "", text))
    return int(found[0]) if found and int(found[0]) <= highest else None


def _parse_rerolls(text: str) -> int | None:
    number = _whole_number(fold(text), _MAX_REROLLS)
    if number is None and fold(text) != UNLIMITED:
        raise RuleError(f"The rerolls setting takes a number from 0 to {_MAX_REROLLS:,}, or {UNLIMITED}.")
    return number


def _parse_xr(text: str) -> int:
    by_level = game_named(DEFAULT_GAME).book.pack.xr_levels
    level = re.fullmatch(r"(?:level|lvl) ?([0-9]{1,2})", fold(text))
    xr = by_level.get(int(level[1])) if level else _whole_number(fold(text).removesuffix("xr").strip(), MAX_XR)
    if xr is None:
        levels = listing(map(str, by_level), "or")
        raise RuleError(f"The xr setting takes a number from 0 to {MAX_XR:,}, or level {levels}.")
    return xr


def _check_level(level: int) -> int:
    if not 1 <= level <= TOP_LEVEL:
        raise RuleError(f"The level setting runs from 1 to {TOP_LEVEL}.")
    return level


def _parse_nudge(text: str) -> str:
    if words(text) in ([OFF], ["none"], ["never"], ["0"]):
        return OFF
    parts = durations.parts(text) if durations.is_length(text) else []
    is_plain = all(amount.strip().isdecimal() for amount, _ in parts)
    minutes = sum(int(amount) * unit for amount, unit in parts) // durations.MINUTE if is_plain else 0
    if minutes not in _NUDGE_MINUTES:
        raise RuleError("The nudge setting takes a time from 5 minutes to 6 days, such as 24h; or off.")
    return f"{minutes}m" if minutes % 60 else f"{minutes // 60}h"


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
    names += [index.name_of(text) for index in (book.classes, book.subclasses, book.backgrounds, book.feats)]
    return [name for name in names if name]


def _parse_bans(book: Book, text: str) -> list[str]:
    if words(text) in (["none"], [OFF]):
        return []
    banned: dict[str, None] = {}
    for typed in split_names(text, lambda name: bool(book.contents.name_of(name) or book.items.name_of(name))):
        if not (names := _bannable(book, typed)):
            hint = did_you_mean(typed, book.contents.offered())
            raise RuleError(f"There is no race, seed, skill, spell or item called {quoted(typed)}.{hint}")
        banned |= dict.fromkeys(names)
    if not 0 < len(banned) <= _MAX_BANS:
        raise RuleError(f"The banned setting takes 1 to {_MAX_BANS} names, separated by commas, or none.")
    return list(banned)
