"""From the text of one group of dice, such as `4d10 t8 ie10`, to a Pool."""

import re
from dataclasses import replace
from functools import lru_cache

from rules.dice._errors import MAX_DICE, MAX_SIDES, MAX_TOTAL, TOO_MANY_DICE, TOO_MANY_DIGITS, DiceError
from rules.dice._grammar import DICE, MODIFIER, PLAIN_SIGNS
from rules.dice._modifiers import Clamp, Comparison, Explode, Keep, Modifier, Reroll, Unique, adds_dice
from rules.dice._syntax import FATE, Pool

_DICE = re.compile(DICE, re.IGNORECASE)
_MODIFIER = re.compile(MODIFIER, re.IGNORECASE)
_PARTS = re.compile(r"([^-+<>=0-9]*)(<=|>=|[<>=]?)=?(.*)")
_DIE_LETTER = re.compile("[dwдк]", re.IGNORECASE)
_LOOK_ALIKES = PLAIN_SIGNS | str.maketrans("İı", "ii")
"""A pattern that ignores case takes these for an `i`, and `casefold` does not."""

_BARE_NUMBER = {"ir": "<=", "rg": ">=", "irg": ">=", "ie": ">=", "t": ">=", "tl": "<=", "f": "<="}
"""What a number with no comparison means after each word. After the others, it means `=`."""
_COUNTING = ("", "t", "tl", "f")


def integer(digits: str, position: int | None = None) -> int:
    value = int(digits)
    if abs(value) > MAX_TOTAL:
        raise DiceError(TOO_MANY_DIGITS, position=position)
    return value


def squeeze(text: str) -> str:
    return "".join(text.translate(_LOOK_ALIKES).casefold().split())


def parts(written: str) -> tuple[str, str, str]:
    """The word, comparison and number of a modifier, of which any may be empty: `ro<3` has all three."""
    _, word, sign, number, _ = _PARTS.split(squeeze(written), maxsplit=1)
    return word, sign, number


def comparison_in(written: str) -> Comparison:
    word, sign, number = parts(written)
    return Comparison(sign or _BARE_NUMBER.get(word, "="), integer(number))


def modifiers_in(text: str) -> list[re.Match[str]]:
    """Each modifier of a group, as it was typed."""
    dice = _DICE.match(text)
    return list(_MODIFIER.finditer(text, dice.end() if dice else 0))


@lru_cache(maxsize=1024)
def read_group(text: str, position: int) -> Pool:
    """Groups recur far more than whole rolls do, so they have a cache of their own."""
    typed, at = modifiers_in(text), position
    modifiers: list[Modifier] = []
    counting: dict[bool, Comparison] = {}  # The rule for failures is under True, and the target under False.
    try:
        pool = _dice(text[: typed[0].start() if typed else None], position)
        left = pool.count
        for index, found in enumerate(typed):
            at, word = position + found.end() - len(found[0].lstrip()), parts(found[0])[0]
            if found is typed[-1] and found[0] != "!" and found[0].strip() == "!" and _explodes(modifiers):
                break  # It is Dice Maiden's mark for a comment.
            if index and word == "d":
                _refuse_dice_as_number(typed[index - 1][0], found[0])
            if word not in _COUNTING:
                modifiers.append(_modifier(found[0], pool))
                left = _check(pool, modifiers, left)
            elif (word == "f") in counting:
                raise DiceError("A group of dice takes one target, and one rule for failures: 4d10 t8 f1.")
            else:
                counting[word == "f"] = comparison_in(found[0])
        if list(counting) == [True]:
            raise DiceError("f takes failures off a count of successes, so it needs a target first: 4d10 t8 f1.")
    except DiceError as error:
        error.position = at
        raise
    return replace(pool, modifiers=tuple(modifiers), hits=counting.get(False), misses=counting.get(True))


def _dice(text: str, position: int) -> Pool:
    written, sides = _DIE_LETTER.split(squeeze(text))
    count = int(written or 1)
    if count == 0:
        raise DiceError("A group of dice needs at least 1 die.")
    if count > MAX_DICE:
        raise DiceError(TOO_MANY_DICE)
    if sides == "f":
        return Pool(count, FATE, position=position)
    top = 100 if sides == "%" else int(sides)
    if top == 0:
        raise DiceError("A die needs at least 1 side.")
    if top > MAX_SIDES:
        raise DiceError(f"A die may have at most {MAX_SIDES:,} sides.")
    return Pool(count, range(1, top + 1), position=position)


def _refuse_dice_as_number(before: str, drop: str) -> None:
    """The `d4` of `5d10>1d4` would drop four dice, where a roll of 1d4 was meant. That of `4d6r1d1` is no die."""
    (word, sign, number), sides = parts(before), int(parts(drop)[2] or 0)
    smallest_die = 2 if sign or word in _COUNTING else 4
    if number and sides >= smallest_die and not (word and drop[0].isspace()):
        raise DiceError(
            f"A comparison or a modifier takes a whole number, so roll the d{sides} first. "
            f"To drop the {sides} lowest dice, write dl{sides}."
        )


def keep_in(written: str) -> Keep:
    word, _, number = parts(written)
    return Keep(integer(number or "1"), highest=word[-1] == "h" or word == "k", drop=word[0] != "k")


def _modifier(written: str, pool: Pool) -> Modifier:
    word, _, number = parts(written)
    if word == "u":
        return Unique()
    if word in ("mi", "ma"):
        return Clamp(integer(number), floor=word == "mi")
    if "r" in word:
        return Reroll(comparison_in(written), once=word in ("ro", "rg"))
    if word[0] in "kdp":
        return keep_in(written)
    is_top = not number or (word == "ie" and number == str(pool.faces[-1]))
    return Explode(word if word[0] == "!" else "!", None if is_top else comparison_in(written))


def _explodes(modifiers: list[Modifier]) -> bool:
    return any(type(modifier) is Explode for modifier in modifiers)


def _check(pool: Pool, modifiers: list[Modifier], left: int) -> int:
    """Refuse the last modifier if it could never end, or leaves none of `left` dice. Gives the most that it leaves."""
    *earlier, last = modifiers
    faces = pool.faces
    if isinstance(last, Keep):
        if not (left := len(range(left)[last.ranks(left)])):
            raise DiceError("That would drop every die in the group.")
    elif isinstance(last, Unique):
        if earlier:
            raise DiceError("u goes straight after the dice, as in 4d8ukh3.")
        if pool.count > len(faces):
            raise DiceError("There are more dice than faces, so they cannot all differ.")
    elif isinstance(modifiers[0], Unique) and not isinstance(last, Clamp):
        raise DiceError("Dice that must all differ cannot be rerolled or explode.")
    elif isinstance(last, Explode):
        if _explodes(earlier):
            raise DiceError("A group of dice takes one explosion rule, such as !, !!, !p or !>4.")
        if last.trigger(faces).count(faces) == len(faces):
            raise DiceError("Every face would explode, so the roll would never end.")
    elif isinstance(last, Reroll) and not last.once and last.when.count(faces) == len(faces):
        raise DiceError("Every face would be rerolled, so the roll would never end.")
    return MAX_DICE if adds_dice(last) else left
