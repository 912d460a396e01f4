"""Writing out the saved rolls that a command names: `smite+2`, `smite+burn adv`, `fire 8 3`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rules.dice._command import Values, parse_all
from rules.dice._errors import MAX_CHARACTERS, MAX_REPEATS, TOO_LONG, DiceError
from rules.dice._grammar import COMPARISON, EDGE, GROUP, LABEL
from rules.dice._pasted import cleaned
from rules.dice._several import NAME, find_name, scan, split

_SLOT = re.compile(r"\{([1-9])\}")
_ARGUMENT = re.compile(rf"\s+(?:\+?([0-9]+)(?!\w)|([-+−–]?(?:[0-9]*d[0-9]+|[0-9]+|{NAME}))(?!\w))", re.IGNORECASE)
_ENDING = re.compile(rf"\s*({COMPARISON}|{EDGE}\b)", re.IGNORECASE)
_ONE_TERM = re.compile(rf"(?:{GROUP}|\w+)\s*(?:{LABEL})?", re.IGNORECASE)
_SEVERAL_DICE = re.compile(rf"(?!1?\s*[dwдк])(?:{GROUP})\s*(?:{LABEL})?", re.IGNORECASE)
_WORD_GOES_ON = re.compile(r"[\w'’]")


class Expanded(NamedTuple):
    text: str
    names: tuple[str, ...]


class _Pieces(NamedTuple):
    """`6#`, `1d20+5`, then `>=15` and `adv`, then whatever is left."""

    repeats: str
    body: str
    endings: list[str]
    comment: str


def expand(text: str, macros: Mapping[str, str]) -> Expanded:
    """`text` with each of the macros that it names written out. A macro's own text names no others."""
    if len(text) > MAX_CHARACTERS:
        raise DiceError(TOO_LONG, text, MAX_CHARACTERS)
    if text in macros and not arguments(macros[text]):
        return Expanded(macros[text], (text,))
    expander = _Expander(macros)
    rolls = [expander.roll(roll.strip()) for roll in split(cleaned(text), expander.find)]
    return Expanded("; ".join(rolls), tuple(expander.used)) if expander.used else Expanded(text, ())


@lru_cache(maxsize=256)
def arguments(macro: str) -> int:
    """How many a macro takes. A `{1}` that is only in a comment or a label is just text."""
    if not _SLOT.search(macro):
        return 0
    for roll in split(_SLOT.sub(r"00\1", cleaned(macro))):
        pieces = _pieces(roll)
        if re.search("00[1-9]", re.sub(LABEL, "", pieces.repeats + pieces.body + "".join(pieces.endings))):
            return max(map(int, _SLOT.findall(macro)))
    return 0


def check_macro(macro: str, values: Values) -> None:
    """Refuse text that could not be rolled as a macro.

    No one number suits `sw{1}`, `coc60b{1}` and `2d6dl{1}` alike, so each slot gets the one that reads furthest.
    """
    given = ["2"] * arguments(macro)
    for slot in range(len(given)):
        tries = ([*given[:slot], number, *given[slot + 1 :]] for number in "2819")
        given = max(tries, key=lambda numbers: _first_fault(_with_arguments(macro, numbers), values))
    parse_all(_with_arguments(macro, given) if given else macro, values)


def _first_fault(text: str, values: Values) -> tuple[int, int]:
    """Which roll of `text` is the first to be refused, and where in it."""
    for index, roll in enumerate(split(cleaned(text))):
        try:
            parse_all(roll, values)
        except DiceError as error:
            return index, error.position or 0
    return MAX_REPEATS, 0


def _with_arguments(macro: str, given: list[str]) -> str:
    return _SLOT.sub(lambda slot: given[int(slot[1]) - 1], macro)


def _pieces(roll: str, body: slice | None = None) -> _Pieces:
    body = body or scan(roll, find_name).body
    endings, position = [], body.stop
    while ending := _ENDING.match(roll, position):
        endings.append(ending[1].lower())
        position = ending.end()
    return _Pieces(roll[: body.start].lstrip(), roll[body].strip(), endings, roll[position:])


class _Expander:
    def __init__(self, macros: Mapping[str, str]) -> None:
        self.used: dict[str, None] = {}
        self._macros = macros
        self._room = MAX_CHARACTERS * 2  # It only stops early: the result is measured when it is read.
        self._names = {name.casefold(): name for name in macros}
        self._lengths = sorted(set(map(len, macros)), reverse=True)

    def find(self, text: str, position: int) -> int | None:
        call = self._call(text, position)
        return call[2] if call else None

    def _call(self, text: str, position: int) -> tuple[str, list[str], int] | None:
        """The longest whole name at `position`, its arguments, and where those end."""
        for length in self._lengths:
            end = position + length
            name = self._names.get(text[position:end].casefold())
            if name and end <= len(text) and not _WORD_GOES_ON.match(text, end):
                break
        else:
            return None
        macro, given = self._macros[name], []
        for _ in range(needed := arguments(macro)):
            if not (found := _ARGUMENT.match(text, end)):
                example = " ".join([name, *"831245679"[:needed]])
                raise DiceError(f"{name} is {macro[:100]}, so it needs a number for each slot, as in {example}.")
            given.append(found[1] or f"({found[2]})")
            end = found.end()
        return name, given, end

    def roll(self, roll: str) -> str:
        places, body = scan(roll, self.find)
        if not places:
            return roll
        repeats, _, endings, comment = _pieces(roll, body)
        written, done, comments, later = "", body.start, [comment], []
        for place in places:
            before, after = roll[body.start : place.start].strip(), roll[place.stop : body.stop].strip()
            name, macro = self._use(roll, place.start)
            first, *later = split(cleaned(macro))
            own = _pieces(first)
            if later and (repeats or before or after):
                raise DiceError(f"{name} is several rolls, so nothing can be added to it or repeat it.")
            text, own_endings = _as_term(own, before, after, bool(endings))
            if (before and (own.repeats or own_endings)) or (repeats and own.repeats):
                raise DiceError(f"{name} is {macro[:100]}, so it has to start the roll.")
            repeats, endings = repeats or own.repeats, own_endings + endings
            comments.append(own.comment)
            written += roll[done : place.start] + text
            done = place.stop
        words = [repeats + written + roll[done : body.stop], *dict.fromkeys(endings), _joined(comments)]
        return ";".join([" ".join(filter(None, words)), *later])

    def _use(self, roll: str, position: int) -> tuple[str, str]:
        name, given, _ = self._call(roll, position) or ("", [], 0)
        macro = _with_arguments(self._macros[name], given) if given else self._macros[name]
        self.used[name] = None
        self._room -= len(macro)
        if self._room < 0:
            raise DiceError(TOO_LONG)
        return name, macro


def _as_term(macro: _Pieces, before: str, after: str, is_tested: bool) -> tuple[str, list[str]]:
    """A macro's arithmetic, in brackets if its neighbours would pull it apart, and the endings left over."""
    comparisons = [ending for ending in macro.endings if not ending.isalpha()]
    if comparisons and _SEVERAL_DICE.fullmatch(macro.body) and (before or after or is_tested):
        return f"({macro.body}{comparisons[0]})", [ending for ending in macro.endings if ending.isalpha()]
    is_loose = before[-1:] in ("", "+", "(", "{", ",") and after[:1] not in tuple("*xX×/÷[")
    return macro.body if is_loose or _ONE_TERM.fullmatch(macro.body) else f"({macro.body})", macro.endings


def _joined(comments: list[str]) -> str:
    """What was typed comes first, so that it is still refused if it is no comment."""
    first, *rest = dict.fromkeys(comment.strip() for comment in comments if comment.strip()) or [""]
    return ", ".join([first, *(comment.removeprefix("//").removeprefix("!").strip() for comment in rest)])
