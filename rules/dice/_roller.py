"""Rolling an Expression into a tree of results."""

from collections.abc import Callable
from functools import lru_cache, reduce
from operator import add, gt, lt

from rules.dice._errors import MAX_DICE, MAX_TOTAL, MAX_WORK, TOO_MANY_DICE, TOO_MANY_DIGITS, TOO_MUCH_WORK, DiceError
from rules.dice._games import GameDice, Tally
from rules.dice._modifiers import Clamp, Explode, Keep, Modifier, Reroll
from rules.dice._results import Die, Outcome, Result, Roll
from rules.dice._syntax import (
    ARITHMETIC,
    BestOf,
    Brackets,
    Chain,
    Expression,
    Negative,
    Node,
    Number,
    Play,
    Pool,
)

_new = tuple.__new__
"""Makes a named tuple from all its fields, in half the time that calling the class takes."""


@lru_cache(maxsize=256)
def _fresh(face: int) -> Die:
    """Dice are immutable, so equal ones can be shared, which is much quicker than making each."""
    return _new(Die, (face, face, True, False, ()))


def _dropped(die: Die) -> Die:
    return _new(Die, (die.value, die.face, False, die.exploded, die.added))


def _keep(dice: list[Die], keep: Keep) -> list[Die]:
    """Among equal dice, the one rolled first stays."""
    standing = [index for index, die in enumerate(dice) if die.kept]
    standing.sort(key=lambda index: dice[index].value, reverse=keep.favours_high)
    ranks = keep.ranks(len(standing))
    for index in standing[ranks.stop - ranks.start :]:
        dice[index] = _dropped(dice[index])
    return dice


def _clamp(dice: list[Die], clamp: Clamp) -> list[Die]:
    bound, beyond = clamp.bound, lt if clamp.floor else gt
    return [_new(Die, (bound, *die[1:])) if die.kept and beyond(die.value, bound) else die for die in dice]


class DiceRoller:
    """One command's rolls in progress, which counts the dice they use and the work they do."""

    __slots__ = ("_dice_left", "_randrange", "_tally", "_text", "_work_left")
    _tally: Tally

    def __init__(self, randrange: Callable[[int], int]) -> None:
        self._randrange = randrange
        self._text = ""
        self._dice_left = MAX_DICE
        self._work_left = MAX_WORK

    def roll(self, expression: Expression) -> Roll:
        self._text = expression.text
        outcomes: list[Outcome] = []
        test = expression.test
        while len(outcomes) < expression.repeats:
            root = self.evaluate(expression.root)
            total = root.total
            if abs(total) > MAX_TOTAL:
                raise DiceError(TOO_MANY_DIGITS, self._text)
            if expression.play:
                verdict = expression.play.throw.judge(self._tally, total, test)
                outcomes.append(Outcome(root, total, verdict.success if test else None, verdict.name))
            else:
                outcomes.append(_new(Outcome, (root, total, test.matches(total) if test else None, "")))
        return _new(Roll, (expression, tuple(outcomes)))

    def evaluate(self, node: Node) -> Result:
        if type(node) is Chain:
            return self._chain(node)
        if type(node) is Pool:
            return self._pool(node)
        if type(node) is Brackets or type(node) is Negative:
            inner = self.evaluate(node.inner)
            return _new(Result, (node, -inner.total if type(node) is Negative else inner.total, (inner,), ()))
        if type(node) is BestOf:
            parts = tuple(map(self.evaluate, node.rolls))
            totals = _keep([Die(part.total, part.total) for part in parts], node.keep)
            return Result(node, sum(total.value for total in totals if total.kept), parts, tuple(totals))
        return self._play(node) if type(node) is Play else _new(Result, (node, node.value, (), ()))

    def _chain(self, chain: Chain) -> Result:
        part = self.evaluate(chain.first)
        parts, total = [part], part.total
        for step in chain.steps:
            node = step.operand
            part = _new(Result, (node, node.value, (), ())) if type(node) is Number else self.evaluate(node)
            try:
                total = ARITHMETIC[step.sign](total, part.total)
            except ZeroDivisionError:
                raise DiceError("That divides by zero.", self._text, step.position) from None
            parts.append(part)
        return _new(Result, (chain, total, tuple(parts), ()))

    def _pool(self, pool: Pool) -> Result:
        if pool.count == 1 and not (pool.modifiers or pool.hits):  # The commonest group by far.
            die = self._one(pool)
            return _new(Result, (pool, die.value, (), (die,)))
        self._dice_left -= pool.count
        if self._dice_left < 0:
            raise DiceError(TOO_MANY_DICE, self._text, pool.position)
        dice, randrange, faces = [], self._randrange, pool.faces
        sides, lowest = len(faces), faces.start
        for _ in range(pool.count):  # Before Python 3.12 a comprehension costs a call, as much as two dice.
            dice.append(_fresh(randrange(sides) + lowest))
        for modifier in pool.modifiers:
            self._work_left -= len(dice)
            if self._work_left < 0:
                raise DiceError(TOO_MUCH_WORK, self._text, pool.position)
            dice = self._modify(pool, dice, modifier)
        total = 0
        for die in dice:
            if die.kept:
                total += pool.score(die.value) if pool.hits else die.value
        return _new(Result, (pool, total, (), tuple(dice)))

    def _one(self, pool: Pool) -> Die:
        self._dice_left -= 1
        if self._dice_left < 0:
            raise DiceError(TOO_MANY_DICE, self._text, pool.position)
        faces = pool.faces
        return _fresh(faces[self._randrange(len(faces))])

    def _modify(self, pool: Pool, dice: list[Die], modifier: Modifier) -> list[Die]:
        if type(modifier) is Keep:
            return _keep(dice, modifier)
        if type(modifier) is Reroll:
            return self._reroll(pool, dice, modifier)
        if type(modifier) is Clamp:
            return _clamp(dice, modifier)
        if type(modifier) is Explode:
            return self._explode(pool, dice, modifier)
        return self._unique(pool, dice)

    def _reroll(self, pool: Pool, dice: list[Die], reroll: Reroll) -> list[Die]:
        after, matches = [], reroll.when.matches
        for die in dice:
            while die.kept and matches(die.value):
                after.append(_dropped(die))
                die = self._one(pool)
                if reroll.once:
                    break
            after.append(die)
        return after

    def _explode(self, pool: Pool, dice: list[Die], explode: Explode) -> list[Die]:
        after, matches = [], explode.trigger(pool.faces).matches
        for die in dice:
            rolls = [die.value]
            while die.kept and matches(rolls[-1]):
                rolls.append(self._one(pool).face)
            if explode.mark == "!!" and rolls[1:]:
                die = Die(sum(rolls), die.face, True, True, tuple(rolls[1:]))
            else:
                for face in rolls[1:]:
                    after.append(Die(die.value, die.face, True, True))
                    die = Die(face - (explode.mark == "!p"), face)
            after.append(die)
        return after

    def _unique(self, pool: Pool, dice: list[Die]) -> list[Die]:
        after, seen = [], set()
        for die in dice:
            while die.face in seen:
                after.append(_dropped(die))
                die = self._one(pool)
            seen.add(die.face)
            after.append(die)
        return after

    def _play(self, play: Play) -> Result:
        """A part for each kind of die, worth the sum of its faces."""
        tallies: list[Tally] = []
        parts = tuple(self._throw(play, kind, tallies) for kind in play.throw.kinds)
        self._tally = reduce(play.throw.join, tallies)
        return Result(play, int(play.throw.score(self._tally)), parts)

    def _throw(self, play: Play, kind: GameDice, tallies: list[Tally]) -> Result:
        pool = Pool(kind.number, kind.faces, hits=kind.marked, label=kind.name, position=play.position)
        dice = []
        for die in [self._one(pool) for _ in range(kind.number)]:
            before, tally = 0, kind.tally(die.face, 0)
            while kind.again(die.face, before):
                dice.append(die._replace(exploded=True))
                before, die = die.face, self._one(pool)
                tally = tuple(map(add, tally, kind.tally(die.face, before)))
            dice.append(die)
            tallies.append(tally)
        return Result(pool, sum(die.face for die in dice), (), tuple(dice))
