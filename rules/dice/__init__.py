"""Dice notation: parsing it, rolling it and working out its exact odds. See docs/dice.md."""

from rules.dice._errors import DiceError
from rules.dice._odds import Odds, check_odds, odds
from rules.dice._parser import parse
from rules.dice._roller import Die, Outcome, Result, Roll, roll
from rules.dice._syntax import Brackets, Chain, Expression, Negative, Number, Pool
from rules.dice._system import SystemDice

__all__ = [
    "Brackets",
    "Chain",
    "DiceError",
    "Die",
    "Expression",
    "Negative",
    "Number",
    "Odds",
    "Outcome",
    "Pool",
    "Result",
    "Roll",
    "SystemDice",
    "check_odds",
    "odds",
    "parse",
    "roll",
]
