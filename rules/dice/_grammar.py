"""The notation: its words as patterns, a lexer that finds them, and a lark grammar of how they go together.

The parser's time goes on tokens and reductions, so there are few of both: a group of dice with all
its modifiers is one token, a bare term needs no rule, and arithmetic is one flat rule that the builder sorts by rank.
Every pattern is matched without regard to case.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from lark import Token
from lark.lexer import Lexer

from rules.dice._games import GAMES

PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">="})
SIGN = r"[-+−–—]"
_COMPARE = r"(?:[<>]=?|==?|[≤≥])"
_INTEGER = rf"(?:{SIGN}\s*)?[0-9]+"
_SELECTOR = rf"(?:{_COMPARE}\s*)?{_INTEGER}"
COMPARISON = rf"{_COMPARE}\s*{_INTEGER}"
EDGE = r"(?:adv|dis|(?:dis)?advantage)"
LABEL = r"\[[^\[\]]*\]"
LETTER = r"[^\W\d_]"

_IN_SUM = rf"[-+−–—*x×/÷0-9\s]|{LABEL}"
SUM = rf"\((?:{_IN_SUM}|\((?:{_IN_SUM})*\))+\)"
"""Arithmetic in brackets with no dice, which may stand for the count or the sides: `(2+1)d6`."""
DICE = rf"(?:[0-9]+\s*|{SUM})?d(?:\s*(?:[0-9]+|%|f)|{SUM})|[0-9]*[wдк][0-9]+"
GAME = rf"(?:{'|'.join(game.pattern for game in GAMES)})(?![^\W_])"
ANY_DICE = rf"(?:[0-9]*(?:[dwдк][0-9]+|d%)|[0-9]+df\b|{GAME})"
"""Dice with no spaces inside, which is what is taken for dice among words."""

# A comment starts at the first word, after a space, that could not be meant as dice. A keyword
# alone (`kh`) could, and so could a few run into a number (`kk3`), but `dodge` and `red` could not.
_KEYWORD = rf"(?:{EDGE}|[kdp][hl]|r[or]|m[ia]|df|[kdrex])"
_WORD = rf"(?!{_KEYWORD}(?!['’]?{LETTER})|[kdphlrex]{{1,4}}\d|(?:{_KEYWORD}){{1,3}}\d){LETTER}"
_ORDINAL = r"[0-9]+(?:st|nd|rd|th)\b"
_MENTION = r"<(?:[@#]|a?:)"
_SYMBOL = r"(?:_|—(?!\s*[(@])|[^-+−–—*×\/÷()\[\]<>=≤≥!#%\w\s])(?!\s*d?\d)"
# `//` divides where it is run into a number or no word follows, and otherwise starts a comment.
_DIVISION = r"(?:(?<!\s)\/\/(?=\s*(?:\(|d?[0-9]))|\/\/(?=\s*(?:\(|d?[0-9])[-+*\/()\sd0-9]*$))"
_MARKED = rf"!\s*{_WORD}|!\s+[^-+<>=\s]"
COMMENT = rf"(?:(?<=\s)(?:(?:[(#]\s*)?{_WORD}|{_ORDINAL}|{_MENTION}|{_SYMBOL}|{_MARKED})|(?!{_DIVISION})\/\/)[\s\S]*"
TIMES = rf"{_DIVISION}|[*x×\/÷]"
BONUS = r"[-+*/][0-9]+(?=[-+*/)]|$)"
"""An operator and a number that can be nothing more, which is most arithmetic."""

# The first are Dice Maiden's. They look like words, so it takes a number or a space to end one.
_WORDY = rf"(?:tl?|i?rg|ir|ie)\s*[0-9]+|f\s*(?:{COMPARISON}|[0-9]+)|ie(?![a-jl-wyz])"
_TERSE = (
    rf"(?:[kd][hl]?|p[hl])(?:\s*[0-9]+|(?![a-wyz]))|(?:r[or]?|e)\s*{_SELECTOR}|m[ia]\s*{_INTEGER}"
    rf"|!(?:!|p(?![hl]))?(?:\s*(?:{COMPARISON}|[0-9]+))?"
)
_ACTION = rf"\s*(?:{_WORDY})|(?:\s+(?!{_WORD}|!(?!p\b|[pt][0-9]){_WORD}))?(?:{_TERSE})|u|\s+u\s*$"
# A comparison belongs to the group only when more modifiers follow. A last one may test the whole roll.
MODIFIER = rf"{_ACTION}|\s*{COMPARISON}(?![0-9])(?={_ACTION})"
GROUP = rf"(?:{DICE})(?:{MODIFIER})*"
BRACE = r"\{(?=.*,)"
KEEP = r"(?:[kd][hl]|p[hl]|k)(?:\s*[0-9]+|(?![a-wyz]))"
"""BRACE can open a list of rolls, and KEEP follows one: `{1d8+2, 1d6}kh1`."""
REPEAT = rf"[0-9]+\s*#(?:(?=\s*{GAME})|(?!\s*{_WORD}))|[0-9]+\s+(?=[0-9]+[dwдк][0-9%f]|{GAME})"

_TERM = "(NUMBER | GROUP | GAME | term)"
_STEP = f"(OPERATOR {_TERM} | BONUS)"
GRAMMAR = f"""
start: REPEAT? sum (COMPARISON EDGE? | EDGE COMPARISON?)? COMMENT?

sum: {_TERM} ({_STEP} {_STEP}*)?
term: (NUMBER | GROUP | GAME) LABEL -> labelled
    | OPEN sum COMPARISON? CLOSE LABEL? -> brackets
    | (OPEN | BRACE) sum COMPARISON? (COMMA sum COMPARISON?)+ CLOSE KEEP LABEL? -> best_of
    | SIGN {_TERM} -> signed

%declare REPEAT NUMBER GROUP GAME LABEL SIGN OPERATOR BONUS OPEN BRACE COMMA CLOSE KEEP COMPARISON EDGE COMMENT
"""


def _any_of(**patterns: str) -> re.Pattern[str]:
    """The first that matches wins. A stray character is a token too, which the grammar then refuses."""
    named = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(rf"\s*(?:{named}|(?P<STRAY>\S))", re.IGNORECASE)


_TERMS = {"SIGN": SIGN, "GAME": GAME, "GROUP": GROUP, "NUMBER": "[0-9]+", "OPEN": r"\(", "BRACE": BRACE}
_AT_START = _any_of(REPEAT=REPEAT, **_TERMS)
_BEFORE_TERM = _any_of(**_TERMS)
_AFTER_TERM = _any_of(
    CLOSE=rf"\)|\}}(?=\s*{KEEP})",
    COMMENT=COMMENT,
    BONUS=BONUS,
    OPERATOR=f"{SIGN}|{TIMES}",
    EDGE=rf"{EDGE}\b",
    COMPARISON=COMPARISON,
    LABEL=LABEL,
    COMMA=",",
    KEEP=KEEP,
)
_WANT_A_TERM = frozenset(("REPEAT", "OPEN", "BRACE", "COMMA", "SIGN", "OPERATOR"))
_token = lru_cache(maxsize=1024)(Token)
"""A token is slow to make, most recur, and nothing changes one."""


class DiceLexer(Lexer):
    """Lark's own lexer is slower, as it counts lines and makes each token afresh."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]  # lark hands a custom lexer the text.
        found = _AT_START.match(text)
        while found and (kind := found.lastgroup):
            start, end = found.span(kind)
            yield _token(kind, text[start:end], start)
            found = (_BEFORE_TERM if kind in _WANT_A_TERM else _AFTER_TERM).match(text, end)
