"""Cutting a command into its rolls, and finding the places in a roll where a term starts."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rules.dice._errors import MAX_REPEATS, TOO_MANY_ROLLS, DiceError
from rules.dice._grammar import (
    ANY_DICE,
    BRACE,
    COMMENT,
    COMPARISON,
    GAME,
    GROUP,
    KEEP,
    LABEL,
    LETTER,
    MODIFIER,
    REPEAT,
    SIGN,
    TIMES,
)

NAME = rf"@\{{[^{{}}]*\}}|@?{LETTER}[\w'’]*"
_SEMICOLON = re.compile(rf"{LABEL}|;")
_TERM_BEFORE = rf"(?:[0-9]+|{NAME})\s*(?:[-+−–—*×/÷#]\s*)|[-+−–—({{]\s*|[0-9]+(?:\s+|\s*,\s*|\))|{NAME}\)"
# With Dice Maiden's flags and labels, so that such a roll is refused rather than left in a comment.
_OPENS_WITH_DICE = re.compile(rf"\s*(?:(?:p|s|nr|ul|\([^()]*\))\s+)?(?:{_TERM_BEFORE})*{ANY_DICE}", re.IGNORECASE)
_OPENING = re.compile(rf"\s*(?:{REPEAT}|[0-9]+\s*#|[0-9]+\s+(?=(?!d[0-9%f]){LETTER}))?", re.IGNORECASE)
_BEFORE_TERM = re.compile(rf"(?:{SIGN}|[\s(]|{BRACE})*")
_TERM = re.compile(rf"{GAME}|{GROUP}|[0-9]+", re.IGNORECASE)
_NAME = re.compile(NAME)
_MODIFIERS = re.compile(rf"(?:{MODIFIER})*", re.IGNORECASE)
_CLOSE = rf"(?:{COMPARISON}\s*)?[)}}](?:\s*(?!{COMMENT}){KEEP}|{GROUP})?"
"""A closing bracket, with the `kh1` of `{a, b}kh1` or the `d6` of `(str+1)d6`."""
_AFTER_TERM = re.compile(rf"(?:\s*(?:{LABEL}|{_CLOSE}))*", re.IGNORECASE)
_OPERATOR = re.compile(rf"\s*(?!{COMMENT})(?:{SIGN}|{TIMES})", re.IGNORECASE)
_COMMA = re.compile(rf"\s*(?:{COMPARISON}\s*)?,")

Finder = Callable[[str, int], int | None]
"""Where the name that starts at a place in a text ends, if one does."""


class Scan(NamedTuple):
    """The places of the names that stand as terms, and of the arithmetic: after the repeats, before any test."""

    names: list[slice]
    body: slice


def split(text: str, find: Finder | None = None) -> list[str]:
    """A `;` parts rolls only before dice, or before a name that `find` knows. One at the very end is dropped."""
    if ";" not in text:
        return [text]
    text = text.rstrip().removesuffix(";")
    cuts = [found.start() for found in _SEMICOLON.finditer(text) if found[0] == ";"]
    rolls = [text[: cuts[0] if cuts else None]]
    for cut, end in zip(cuts, [*cuts[1:], len(text)], strict=False):
        piece = text[cut + 1 : end]
        if _OPENS_WITH_DICE.match(piece) or (find and scan(piece, find).names):
            rolls.append(piece)
        else:
            rolls[-1] += f";{piece}"
        if len(rolls) > MAX_REPEATS:
            raise DiceError(TOO_MANY_ROLLS)
    return rolls


def find_name(text: str, position: int) -> int | None:
    """Any word, or `@` and a name, that is not dice."""
    found = None if _TERM.match(text, position) else _NAME.match(text, position)
    return found.end() if found else None


def scan(text: str, find: Finder) -> Scan:
    """Follows the arithmetic of one roll, in which terms may still be names. It refuses nothing."""
    position = len(text) - len(text.lstrip())
    if not find(text, position):
        position = _end(_OPENING, text, 0)
    start, names = position, []
    while True:
        position = _end(_BEFORE_TERM, text, position)
        if end := find(text, position):
            names.append(slice(position, end))
            position = _end(_MODIFIERS, text, end)
        elif term := _TERM.match(text, position) or _NAME.match(text, position):
            position = term.end()
        else:
            break
        position = _end(_AFTER_TERM, text, position)
        passed = text[start:position]
        is_listing = passed.count("(") + passed.count("{") > passed.count(")") + passed.count("}")
        if not (operator := _OPERATOR.match(text, position) or (is_listing and _COMMA.match(text, position))):
            break
        position = operator.end()
    return Scan(names, slice(start, position))


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
