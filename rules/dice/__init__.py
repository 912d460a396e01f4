"""Dice notation: parsing it, rolling it and working out its exact odds. See docs/dice.md.

The names that are not in `__all__` are for the bot alone.
"""

from rules.dice._command import Values, parse_all, roll, roll_all
from rules.dice._errors import DiceError
from rules.dice._games import GAMES as GAMES
from rules.dice._macros import arguments as arguments
from rules.dice._macros import check_macro as check_macro
from rules.dice._macros import expand as expand
from rules.dice._odds import Odds, check_odds, odds
from rules.dice._parser import is_plain as is_plain
from rules.dice._parser import parse
from rules.dice._results import Die, Outcome, Result, Roll
from rules.dice._syntax import BestOf, Brackets, Chain, Expression, Negative, Number, Play, Pool
from rules.dice._system import SystemDice

__all__ = [
    "BestOf",
    "Brackets",
    "Chain",
    "DiceError",
    "Die",
    "Expression",
    "Negative",
    "Number",
    "Odds",
    "Outcome",
    "Play",
    "Pool",
    "Result",
    "Roll",
    "SystemDice",
    "Values",
    "check_odds",
    "odds",
    "parse",
    "parse_all",
    "roll",
    "roll_all",
]
