"""What a roll came to, as a tree that follows its Expression."""

from typing import NamedTuple

from rules.dice._syntax import BestOf, Expression, Node


class Die(NamedTuple):
    """One die. It showed `face` and counts as `value`, which differ after `mi`, `ma`, `!p` or `!!`.

    `added` are the faces that `!!` rolled into it.
    """

    value: int
    face: int
    kept: bool = True
    exploded: bool = False
    added: tuple[int, ...] = ()


class Result(NamedTuple):
    """What one node came to. A group of dice has `dice`; arithmetic has a part for each operand.

    A BestOf has a part for each roll, and in `dice` their totals, which say whether each was kept.
    """

    node: Node
    total: int
    parts: tuple["Result", ...] = ()
    dice: tuple[Die, ...] = ()


class Outcome(NamedTuple):
    """One repeat. `success` is None unless the total was tested. `verdict` is a game's name for the outcome."""

    root: Result
    total: int
    success: bool | None
    verdict: str = ""

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die, left to right. A reroll or an extra die follows the die that caused it."""
        return _all_dice(self.root)


class Roll(NamedTuple):
    expression: Expression
    outcomes: tuple[Outcome, ...]

    @property
    def total(self) -> int:
        return self.outcomes[0].total


def _all_dice(result: Result) -> tuple[Die, ...]:
    if type(result.node) is BestOf:
        rolls = zip(result.parts, result.dice, strict=True)
        return tuple(die._replace(kept=die.kept and total.kept) for part, total in rolls for die in _all_dice(part))
    return result.dice or tuple(die for part in result.parts for die in _all_dice(part))
