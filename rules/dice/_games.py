"""Other games' dice. A game is a row of GAMES, and a function that says what it throws and how that is read.

Rolling and exact odds both follow from that description, so a new game needs nothing else.
"""

import re
from collections.abc import Callable
from operator import add
from typing import NamedTuple

from rules.dice._errors import DiceError
from rules.dice._modifiers import Comparison

Tally = tuple[int, ...]
"""The few numbers that a game needs to know about its dice, such as the hits and the 1s."""
MAX_POOL = 60
_D6, _D10, _D12 = range(1, 7), range(1, 11), range(1, 13)


class GameDice(NamedTuple):
    """Like dice. `tally` and `again` get a face and, for an added roll, the face before it (else 0).

    The tallies of a die and of the rolls that it sets off are added up. `marked` faces are shown as hits.
    """

    number: int
    faces: range
    tally: Callable[[int, int], Tally]
    again: Callable[[int, int], bool] = lambda face, before: False
    marked: Comparison | None = None
    name: str = ""


class Judgement(NamedTuple):
    name: str
    success: bool | None


class Throw(NamedTuple):
    """`joins` merges two dice's tallies, place by place. `judge` gets the tally, the total and the difficulty."""

    kinds: tuple[GameDice, ...]
    joins: tuple[Callable[[int, int], int], ...]
    judge: Callable[[Tally, int, Comparison | None], Judgement]
    score: Callable[[Tally], int] = lambda tally: tally[0]
    counts: bool = False
    """The total is a number of successes."""
    difficulty: Callable[[Comparison], Comparison] = lambda typed: typed

    def join(self, left: Tally, right: Tally) -> Tally:
        return tuple([join(a, b) for join, a, b in zip(self.joins, left, right, strict=True)])


class DiceGame(NamedTuple):
    """`throw` gets the numbers that `pattern` captures. `means` reads the example, and `also` has shorter titles."""

    title: str
    example: str
    pattern: str
    throw: Callable[..., Throw]
    means: str
    also: str = ""

    @property
    def names(self) -> list[str]:
        return [self.title.lower(), *self.also.split()]


def _within(number: int, low: int, high: int, what: str) -> int:
    if not low <= number <= high:
        raise DiceError(f"{what} must be from {low} to {high}.")
    return number


def _pool(count: int, least: int = 1) -> int:
    return _within(count, least, MAX_POOL, "The number of dice in a game's pool")


def _passes(total: int, test: Comparison | None, usual: int = 1) -> bool:
    return test.matches(total) if test else total >= usual


def _plainly(success: bool, more: str = "") -> Judgement:
    return Judgement(("Success" if success else "Failure") + more, success)


def _hits_and_ones(count: int, faces: range, target: int, doubled: int = 0) -> GameDice:
    def tally(face: int, before: int) -> Tally:
        return (face >= target) + (face == doubled), face == 1

    return GameDice(_pool(count), faces, tally, marked=Comparison(">=", target))


def _judge_botches(tally: Tally, total: int, test: Comparison | None) -> Judgement:
    hits, ones = tally
    success = _passes(total, test)
    return Judgement("Botch", False) if ones and not hits and not success else _plainly(success)


def _chronicles(count: int, again: int = 10) -> Throw:
    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        if not _passes(total, test):
            return Judgement("Dramatic failure" if tally[1] else "Failure", False)
        return Judgement("Exceptional success" if total >= 5 else "Success", True)

    _within(again, 8, 10, "The number that adds a die")
    dice = GameDice(_pool(count, 0), _D10, lambda f, _: (f >= 8, 0), lambda f, _: f >= again, Comparison(">=", 8))
    chance = GameDice(1, _D10, lambda f, _: (f == 10, f == 1), marked=Comparison("=", 10), name="chance")
    return Throw((dice if count else chance,), (add, add), judge, counts=True)


def _world_of_darkness(count: int, difficulty: int = 6) -> Throw:
    dice = _hits_and_ones(count, _D10, _within(difficulty, 2, 10, "The difficulty"))
    return Throw((dice,), (add, add), _judge_botches, lambda tally: tally[0] - tally[1], counts=True)


def _vampire(count: int, hunger: int = 0) -> Throw:
    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        _, tens, messy, bestial = tally
        if not _passes(total, test):
            return Judgement("Bestial failure" if bestial else "Failure" if total > 0 else "Total failure", False)
        if tens >= 2:
            return Judgement("Messy critical" if messy else "Critical success", True)
        return _plainly(True, ", or bestial if too few" if bestial and not test else "")

    hunger = min(_within(hunger, 0, 5, "Hunger"), _pool(count))
    plain = GameDice(count - hunger, _D10, lambda f, _: (f >= 6, f == 10, 0, 0), marked=Comparison(">=", 6))
    hungry = plain._replace(number=hunger, tally=lambda f, _: (f >= 6, f == 10, f == 10, f == 1), name="hunger")
    return Throw((plain, hungry), (add, add, max, max), judge, lambda t: t[0] + t[1] // 2 * 2, counts=True)


def _exalted(count: int, target: int = 7) -> Throw:
    dice = _hits_and_ones(count, _D10, _within(target, 2, 10, "The target"), doubled=10)
    return Throw((dice,), (add, max), _judge_botches, counts=True)


def _shadowrun(count: int) -> Throw:
    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        glitch, success = tally[1] * 2 > count, _passes(total, test)
        if glitch and total <= 0 and not success:
            return Judgement("Critical glitch", False)
        return _plainly(success, " with a glitch" if glitch else "")

    return Throw((_hits_and_ones(count, _D6, 5),), (add, add), judge, counts=True)


def _savage_worlds(sides: int) -> Throw:
    def die(top: int, name: str) -> GameDice:
        return GameDice(1, range(1, top + 1), lambda f, was: (f, f == 1 and not was), lambda f, _: f == top, name=name)

    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        if tally[1] == 2:
            return Judgement("Critical failure", False)
        success = _passes(total, test, 4)
        raises = (total - (test.target + (test.sign == ">") if test else 4)) // 4 if success else 0
        return _plainly(success, " with 2 or more raises" if raises > 1 else " with a raise" if raises == 1 else "")

    if sides not in (4, 6, 8, 10, 12):
        raise DiceError("A trait die has 4, 6, 8, 10 or 12 sides.")
    return Throw((die(sides, ""), die(6, "wild")), (max, add), judge)


def _blades(count: int) -> Throw:
    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        if not _passes(total, test, 4):
            return _plainly(False)
        if total < 6 and not test:
            return Judgement("Partial success", True)
        return Judgement("Critical success" if tally[1] >= 2 else "Success", True)

    dice = GameDice(_pool(count, 0) or 2, _D6, lambda f, _: (f, f == 6 and count > 0))
    return Throw((dice,), (max if count else min, add), judge)


def _year_zero(count: int) -> Throw:
    dice = GameDice(_pool(count), _D6, lambda f, _: (f == 6,), marked=Comparison("=", 6))
    return Throw((dice,), (add,), lambda _, total, test: _plainly(_passes(total, test)), counts=True)


def _apocalypse() -> Throw:
    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        if not _passes(total, test, 7):
            return Judgement("Miss", False)
        return Judgement("Full success" if total >= 10 else "Partial success", True)

    return Throw((GameDice(2, _D6, lambda f, _: (f,)),), (add,), judge)


def _cthulhu(skill: int, bonus: int = 0, penalty: int = 0) -> Throw:
    """A tens die of 00 is the lowest, unless the units are 0 and it makes 100. The tally keeps the pick for both."""
    extra = _within(bonus, 0, 2, "Bonus dice") - _within(penalty, 0, 2, "Penalty dice")
    levels = {1: _within(skill, 1, 999, "The skill"), 2: skill // 2, 3: skill // 5}
    pick, neutral = (min, 100) if extra > 0 else (max, 0)

    def score(tally: Tally) -> int:
        return tally[1] + tally[0] if tally[0] else tally[2]

    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        needed = test.target if test else skill
        if score(tally) == 1:
            return Judgement("Critical success", True)
        if score(tally) >= (96 if needed < 50 else 100):
            return Judgement("Fumble", False)
        if total > needed:
            return _plainly(False)
        grade = "Extreme" if total <= levels[3] else "Hard" if total <= levels[2] else "Regular"
        return Judgement(f"{grade} success", True)

    def difficulty(typed: Comparison) -> Comparison:
        if typed.sign == ">=" and typed.target in levels:
            return Comparison("<=", levels[typed.target])
        if typed.sign != "<=":
            raise DiceError("Call of Cthulhu rolls under. Write >=2 for a hard roll, >=3 for an extreme one, or <=30.")
        return typed

    tens = GameDice(1 + abs(extra), range(0, 100, 10), lambda f, _: (0, f, f or 100), name="tens")
    units = GameDice(1, range(10), lambda f, _: (f, neutral, neutral), name="units")
    return Throw((tens, units), (add, pick, pick), judge, score, difficulty=difficulty)


def _cyberpunk() -> Throw:
    def tally(face: int, before: int) -> Tally:
        return -face if before == 1 else face, before

    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        critical = {10: "critical success", 1: "critical failure"}.get(tally[1])
        if test:
            return _plainly(test.matches(total), f", with a {critical} on the die" if critical else "")
        return Judgement((critical or "no critical").capitalize(), None)

    return Throw((GameDice(1, _D10, tally, lambda face, before: not before and face in (1, 10)),), (add, add), judge)


def _daggerheart() -> Throw:
    def judge(tally: Tally, total: int, test: Comparison | None) -> Judgement:
        if tally[1] == 0:
            return Judgement("Critical success", True)
        side = "Hope" if tally[1] > 0 else "Fear"
        return _plainly(test.matches(total), f" with {side}") if test else Judgement(f"With {side}", None)

    hope = GameDice(1, _D12, lambda f, _: (f, f), name="Hope")
    fear = GameDice(1, _D12, lambda f, _: (f, -f), name="Fear")
    return Throw((hope, fear), (add, add), judge)


_N = "([0-9]{1,4})"
GAMES = (
    DiceGame(
        "Chronicles of Darkness",
        "4cod",
        f"{_N}cod{_N}?",
        _chronicles,
        "4 dice; 4cod9 is 9-again",
        "chronicles cod cofd",
    ),
    DiceGame("World of Darkness", "4wod8", f"{_N}wod{_N}?", _world_of_darkness, "4 dice, difficulty 8", "wod"),
    DiceGame("Vampire 5e", "vtm7h2", f"vtm{_N}(?:h{_N})?", _vampire, "7 dice, 2 of them hunger", "vampire vtm v5"),
    DiceGame("Exalted", "ex5", f"ex{_N}(?:t{_N})?", _exalted, "5 dice"),
    DiceGame("Shadowrun", "sr6", f"sr{_N}", _shadowrun, "6 dice", "sr"),
    DiceGame("Savage Worlds", "sw8", f"sw{_N}", _savage_worlds, "a d8 and the wild die", "sw swade"),
    DiceGame("Blades in the Dark", "fitd3", f"fitd{_N}", _blades, "3 dice", "blades bitd fitd"),
    DiceGame("Year Zero", "6yz", f"{_N}yz", _year_zero, "6 dice", "yz"),
    DiceGame("Powered by the Apocalypse", "pbta+1", "pbta", _apocalypse, "2d6+1", "apocalypse"),
    DiceGame(
        "Call of Cthulhu",
        "coc60",
        f"coc{_N}(?:b{_N})?(?:p{_N})?",
        _cthulhu,
        "skill 60; coc60b1 has a bonus die, p1 a penalty",
        "cthulhu coc",
    ),
    DiceGame("Cyberpunk Red", "cpr+5", "cpr", _cyberpunk, "a d10+5", "cyberpunk"),
    DiceGame("Daggerheart", "dheart+2", "dheart", _daggerheart, "Hope and Fear, +2"),
)


def read_game(written: str) -> Throw:
    """For text that matches the pattern of one of GAMES."""
    game, found = next((game, found) for game in GAMES if (found := re.fullmatch(game.pattern, written)))
    throw = game.throw(*(int(number or 0) for number in found.groups()[: found.lastindex or 0]))
    return throw._replace(kinds=tuple(kind for kind in throw.kinds if kind.number))
