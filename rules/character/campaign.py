"""The rules that a campaign's settings come to."""

import re
from functools import lru_cache
from typing import Literal

from pydantic import Field

from rules import dice
from rules.content.features import TOP_LEVEL
from rules.errors import RuleError
from rules.model import Model
from rules.names import fold, index_of
from rules.scores.attributes import MAX_BASE_SCORE

DEFAULT_GAME = "swords-and-magic"
OFF = "off"
UNLIMITED = "unlimited"
STANDARD_ROLL = "4d6kh3"
MAX_BUDGET = 1000
MAX_XR = 10_000
STANDARD_ARRAY = "15 14 13 12 10 8"
DEFENDING = ("tap", "auto")
_MAX_DICE = 20


class HouseRules(Model):
    """The settings in force. A character in play keeps a copy."""

    game: str = DEFAULT_GAME
    table: str = "standard"
    budget: str = "15"
    rolling: str = STANDARD_ROLL
    min_total: int = 0
    rerolls: int | None = None
    """None is unlimited."""
    xr: int = 30
    level: int = Field(1, ge=1, le=TOP_LEVEL)
    """The level at which characters start."""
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
    defend: Literal["tap", "auto"] = "tap"
    nudge: str = Field(OFF, pattern=f"^({OFF}|[0-9]+[mh])$")
    """Minutes or hours, as in 24h."""

    @property
    def nudge_seconds(self) -> int:
        """0 if it is off."""
        return 0 if self.nudge == OFF else int(self.nudge[:-1]) * (3600 if self.nudge.endswith("h") else 60)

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
SETTING_INDEX = index_of("setting", SETTINGS)


@lru_cache(maxsize=256)
def odds_of(notation: str) -> dice.Odds:
    return dice.odds(notation, effort=0.02)


def same_dice(one: str, other: str) -> bool:
    """Whether two ways of rolling give the same odds, as 4d6kh3 and 4d6dl1 do."""
    return one == other or (OFF not in (one, other) and odds_of(one).weights == odds_of(other).weights)


def bounded_dice(text: str, setting: str, lowest: int, highest: int, examples: str) -> dice.Expression:
    try:
        expression = dice.parse(text)
        if expression.comment or expression.repeats > 1 or expression.is_test or expression.dice > _MAX_DICE:
            raise RuleError(f"Give one plain roll of at most {_MAX_DICE} dice.")
        odds = odds_of(expression.notation)
    except RuleError as error:
        raise RuleError(f"That is no {setting} setting. {error} Try {examples}.") from None
    if odds.explosion_depth is not None or odds.minimum < lowest or odds.maximum > highest:
        raise RuleError(f"The {setting} setting must stay within {lowest} to {highest:,}. Try {examples}.")
    return expression


def parse_rolling(text: str) -> str:
    if fold(text) == OFF:
        return OFF
    expression = bounded_dice(text, "rolling", 1, MAX_BASE_SCORE, "4d6kh3, 3d6, 2d6+6 or off")
    if not expression.dice:
        raise RuleError("The rolling setting takes dice, such as 4d6kh3, or off.")
    return expression.notation
