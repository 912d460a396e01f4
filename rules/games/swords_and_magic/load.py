"""What a character's gear and coins weigh, and how much is too much."""

from bisect import bisect_left
from typing import Literal

from rules.character.sheet import Sheet
from rules.content.money import fewest_coins
from rules.model import Value

Level = Literal["light", "medium", "heavy", "overloaded"]
_LEVELS: tuple[Level, ...] = ("light", "medium", "heavy", "overloaded")
_COINS_A_POUND = 50
_HEAVY = (
    *(0, 10, 20, 30, 40, 50, 60, 70, 80, 90),
    *(100, 115, 130, 150, 175, 200, 230, 260, 300, 350),
    *(400, 460, 520, 600, 700, 800, 920, 1040, 1200, 1400),
)
"""By Strength. A light load is a third of it, and a medium one two thirds, rounded down."""


class Load(Value, frozen=True):
    pounds: float
    limits: tuple[float, ...]
    """The most that is light, medium and heavy."""

    @property
    def level(self) -> Level:
        return _LEVELS[bisect_left(self.limits, self.pounds)]


def weight(sheet: Sheet) -> float:
    """What the book does not know weighs nothing."""
    small = sheet.race.small
    gear = sum([ware.weight(small) * item.quantity for item, ware in sheet.wares if ware and ware.is_carried])
    return round(gear + fewest_coins(sheet.character.coins) / _COINS_A_POUND, 4)


def load_of(sheet: Sheet, strength: int) -> Load:
    """Each ten points of Strength past the table multiply it by 4."""
    tens = min(max(0, strength // 10 - 2), 20)
    heavy = _HEAVY[20 + strength % 10 if tens else strength]
    scale = 4**tens * (0.75 if sheet.race.small else 1)
    return Load(weight(sheet), (heavy // 3 * scale, heavy * 2 // 3 * scale, heavy * scale))


def is_encumbered(sheet: Sheet, strength: int) -> bool:
    """Its load counts as medium or heavy armor, for a skill that such armor stops."""
    return sheet.today.rules.encumbrance and load_of(sheet, strength).level != "light"
