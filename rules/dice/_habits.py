"""Habits from Dice Maiden, Roll20, Avrae and Rollem that mean nothing here, or something else.

What is not rolled here is refused with our spelling. What is read otherwise here gets a note.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from rules.dice._errors import DiceError
from rules.dice._games import GAMES
from rules.dice._grammar import ANY_DICE, GROUP, LABEL, LETTER
from rules.dice._groups import modifiers_in, parts
from rules.dice._modifiers import Comparison
from rules.dice._syntax import Node, Pool

_Table = list[tuple[re.Pattern[str], str]]
_Note = tuple[str, str]
"""Its kind, and its words."""


def _table(*rows: tuple[str, str]) -> _Table:
    """A message is a template for its pattern's match, in which `\\1` is the first group."""
    return [(re.compile(pattern, re.IGNORECASE), message) for pattern, message in rows]


_N = "([0-9]{1,4})"
_ALONE = r"(?=\s*$|\s*[-+*/]\s*d?[0-9]|\s+(?:!|[a-z]{1,3}[0-9])|k[hl]?[0-9])"
"""After a letter or a word that could also begin a comment: nothing comes next, or more notation."""
_BARE = r"(?=\s*$|[-+\s]+d?[0-9])"
"""After a word that could also begin a macro's name: nothing comes next, or a number."""
_START = r"^(?:[0-9]+(?:\s*#\s*|\s+))?"
"""The start of a roll, after any repeats."""
_GAMES = "/help games lists the games."
_OTHER_GAME = f"That game's dice are not built in. {_GAMES}"

# These match at the start of a roll that could not be read.
_OPENINGS = _table(
    (r"(?:p\s|s#|/?(?:gm(?:roll)?|gr|secret)\s)", "For a roll that others do not see, set the secret option."),
    (r"(s|nr|ul)\s+[0-9d]", r"Leave out \1: every die is shown, in the order rolled."),
    (rf"[(\[]{LETTER}[^()\[\]]*[)\]](?!d[0-9])\s*{ANY_DICE}", "A comment goes after the dice: 1d20+5 attack."),
    (rf"\[{ANY_DICE}", "Leave out the square brackets, and put ; between rolls: 1d20+5; 1d8+3."),
    (r"(?:ore|fortune|group[a-z]*)#", "Matching dice are not grouped. Roll them plainly to see each: 10d10."),
    *(
        (rf"(?:{'|'.join(game.names)}){_BARE}", f"For {game.title}, write {game.example}, which is {game.means}.")
        for game in GAMES
    ),
    (rf"(?:fate|fudge){_BARE}", "Write Fate dice as 4dF, or with a bonus: 4dF+2."),
    (rf"(adv|dis)(?:antage|advantage)?{_BARE}", r"That goes after the dice: 1d20+5 \1."),
    (rf"help{_BARE}", "/help dice shows the notation."),
    (rf"sr{_N}\s*!", r"A game's roll takes no modifier. For the Rule of Six, write \1d6 t5 ie6."),
    (r"dndstats\b", "Write that as 6#4d6kh3."),
    (r"(?:attack|skill|save|a5e)\s*([-+])\s*([0-9]{1,4})\b", r"Write that as 1d20\1\2."),
    (r"(?:dheartgm|mnm)\b", "Write that as 1d20."),
    (r"age\b", "Write that as 2d6+1d6[stunt]."),
    (rf"{_N}codr\b", r"Write a rote roll as \1d10ro<=7 t8 ie10."),
    (rf"{_N}wh{_N}\+", r"Write that as \1d6 t\2."),
    (rf"sp{_N}t{_N}\b", r"Write that as \1d10 t\2 ie10."),
    (rf"sp{_N}\b", r"Write that as \1d10 t8 ie10."),
    (rf"snm{_N}\b", r"Write that as \1d6 t4 ie6."),
    (r"dd([0-9])([0-9])\b", r"Write that as 1d\1*10+1d\2."),
    (rf"d6s{_N}\b", r"Write that as \1d6+1d6!."),
    (rf"dh\s+{_N}d10\b", r"Write that as \1d10!."),
    (rf"b{_N}(!?)(?!\w)", r"Write that as \1d6\2 t4."),
    (rf"g{_N}(!?)(?!\w)", r"Write that as \1d6\2 t3."),
    (rf"alien{_N}\b", r"Write that as \1yz."),
    (r"[-+]?(?:alien|a5e ex|conan|cd|sil|cpd|bnw|wfrp|ww|ol|essd?|tdh|ms|ed|cs )[0-9]", _OTHER_GAME),
    (
        r"[0-9.]{1,5}(?:hs[nkh]|lf[0-9]|d6l\b|dp\b|wod[0-9]+c)|(?:wng|gbs?|mm|ms|wit|cd|sil|conan|a5e|hs[nkh]|dp)\b",
        _OTHER_GAME,
    ),
)
# These match where the notation stops: at a fault, or at the start of what would be the comment.
_ENDINGS = _table(
    (
        r"(?:(?<=[0-9)])|(?<=\) ))d[0-9]",
        "That stops being dice notation: a comparison or a count of dice takes a whole number.",
    ),
    (rf"min{_N}\b", r"To count a lower die as \1, write mi\1."),
    (rf"max{_N}\b", r"To count a higher die as \1, write ma\1."),
    (r"km[0-9]", "To keep the middle dice, drop from both ends: 5d6dl1dh1."),
    (r"(?:adv|dis)[0-9]", "Roll the extra dice and drop as many: 3d6dl1 for advantage, 3d6dh1 for disadvantage."),
    (rf"i(?:[0-9]+\b|{_ALONE})", "Dice do not implode here, except in Cyberpunk Red's roll: cpr+5."),
    (rf"b(?:[0-9]+\b|{_ALONE})", "Botches are not counted apart. f1 takes them off the successes: 4d10 t8 f1."),
    (r"ds[0-9]*\b", "Successes count double only in Exalted's roll: ex5, or ex5t8."),
    (r"c[sf]?\s?[<>=]{0,2}[0-9]+\b", "Critical ranges are not marked. Leave that out: every die is shown."),
    (rf"c{_ALONE}", "Tens do not cancel 1s here. 4wod8 takes the 1s off the successes."),
    (rf"(?:ns|s[ad]?|ul|nr){_ALONE}", "Dice are shown in the order rolled. Leave out the sorting."),
    (rf"mt?(?:[0-9]|[<>=]|{_ALONE})", "Matching dice are not counted. Leave that out: every die is shown."),
    (r"[dt]?aro\b", "Dice do not roll over on a match here. To explode on the top face, write 2d6!."),
    (r"(?:e|oe)(?![\w'’])", "To explode on the top face, write ! straight after the dice: 3d6!."),
    (r"ra[<>hl]?[0-9]", "No modifier adds just one die. e6 adds a die for every 6."),
    (r"(?:r[ro]|e)[hl][0-9]", "Rerolls and explosions go by a die's number, not its rank: 4d6ro1, 4d6ro<3."),
    (r"p[<>]?[0-9]", "Dice are dropped by rank, not by number: 4d6pl1 drops the lowest."),
    (
        r"(?:(?:tl?|i?rg|i[er]|[kd][hl]?|r[or]?|ds|[bef])[0-9]+)+\b",
        "A modifier goes straight after its dice: 4d10 t8 + 2.",
    ),
    (r"(?:ie|!!?|!p)\s*$", "A modifier goes straight after its dice: 2d6!+3."),
    (rf">>\s*{_N}", r"To count the dice that show \1 or more, write >=\1 straight after them."),
    (rf"<<\s*{_N}", r"To count the dice that show \1 or less, write <=\1 straight after them."),
    (r"[0-9]+d[0-9]", "That stops being dice notation. Put + before dice to add them, or ; to roll them apart."),
    (r"!=", "There is no test for not equal. Test with = and read it the other way."),
    (r"%|\^|(?<=\*)\*", "There are no remainders or powers: the arithmetic is + - * and /."),
    (r"\.[0-9]", "Numbers are whole. For a half, divide: 8d6/2, or 1d8*3/2."),
    (r"(?:floor|ceil|round|abs)\(", "There are no functions. Division rounds down; to round up, write (1d6+1)/2."),
    (r"[?@%]\{", "Roll20's prompts and attributes do not work here. A macro takes numbers, as in {1}d6+{2}."),
    (r"\{\{?([a-z]{2}\w{0,30})\}", r"For a number from your sheet, write @\1."),
    (r"\{(?![0-9]\})[-+(\s]*d?[0-9]", "Keep within one group, as in 2d20kh1, or among rolls: {1d8, 1d6}kh1."),
    (r",\s*d?[0-9]", "Put ; between rolls: 1d20+5; 1d8+3. To keep the best, write {1d8+3, 1d6}kh1."),
    (rf"(?:cpr|fitd0?){_ALONE}", f"A game's roll stands in place of the dice, as in cpr+5 or fitd3. {_GAMES}"),
    (rf"fudge{_ALONE}", "Write Fate dice as 4dF."),
    (rf"(?:cpd|wit|gbs?|hs[nkh]|mnm|dh|aliens?|ww|sil|bnw|wng|tdh|ms[ad]?){_ALONE}", _OTHER_GAME),
    (rf"(?<=d6 )(?:(?:plot|mm|cd){_ALONE}|cd[0-9])|(?<=2d20 )conan{_ALONE}", _OTHER_GAME),
    (r"shadowrun[0-9]", "For Shadowrun, write sr6, which is 6 dice."),
    (r"(?:conan|tdhc?|mm[et]|aliens?|wwc?|sil|bnw|wng[a-z]{0,3}|ex|esss?|wfrp|lf|ms|vtm5p)[0-9]", _OTHER_GAME),
)
# These match anywhere in the notation of a roll that was read.
_NOTES = _table(
    (rf"{_START}\+d20\b", "+d20 is one d20. For advantage, write d20 adv."),
    (rf"{_START}[-−–—]d20\b", "-d20 takes a d20 off. For disadvantage, write d20 dis."),
    (rf"{_START}[-+−–—]d%", "That is one d100. For a bonus or a penalty die, write coc60b1 or coc60p1."),
    (
        _START + r"[-+−–—]d(?!20\b)([0-9]{1,7})\b",
        r"That is one d\1. For the better or worse of two: 2d\1kh1, 2d\1kl1.",
    ),
    (r"^([0-9]{1,5})\s+d([0-9]{1,7}|[%f])", r"That is the sum of \1d\2. For separate rolls, write \1#d\2."),
    (r"^w([0-9]{1,7})\b", r"W\1 is one die. For Burning Wheel's white dice, write \1d6 t2."),
    (r"(?:\+\+|--)\s*[0-9]", "A doubled sign changes the total once, not each die. Two minuses make a plus."),
    (r"[0-9]k\s*[<>][0-9]", "k keeps the highest die, and the comparison then counts it."),
    (r"[0-9%f]u[<>=]", "u rerolls every repeat, and the comparison then counts the dice."),
    (r"[0-9%f)]\s*[-+−–—][^()]*[*x×/÷]", "× and ÷ are worked before + and −."),
    (r"[/÷](?:[^/÷]+[/÷]|[^-+/÷]*[*x×]|[^/÷]*\)\s*[*x×])", "Each division rounds down before the next step."),
    (r"^coc[0-9bp]+\s*[-+−–—]", "The bonus changes the roll, not the skill: a lower roll is better."),
)
_ANY_NOTE = re.compile("|".join(pattern.pattern for pattern, _ in _NOTES), re.IGNORECASE)
_LABEL = re.compile(LABEL)
_DICE_LABEL = re.compile(rf"\[\s*({ANY_DICE})[-+0-9\s]*\]", re.IGNORECASE)
_GROUP = re.compile(GROUP, re.IGNORECASE)
_COMMENT_OR_DIVISION = re.compile(r"//\s*[0-9]+\s")
_NEXT_ROLL = re.compile(r";\s*(?:[0-9]+\s+)?")
_REROLLS, _MARKS = ("r", "rr", "ro"), ("!", "!!", "!p")
_STRICT = {">": "more", "<": "less"}


def refuse_opening(text: str) -> None:
    start = len(text) - len(text.lstrip())
    repeats = re.match(r"\s*[0-9]+(?:\s*#\s*|\s+)", text)
    for position in (start, repeats.end() if repeats else start):
        _refuse(_OPENINGS, text, position)


def refuse_ending(text: str, position: int) -> None:
    _refuse(_ENDINGS, text, position)


def refuse_comment(text: str, position: int) -> None:
    more = " If it is a comment, put // before it."
    if text[position].isalpha():
        _refuse(_ENDINGS, text, position, more)
    if text[position] in ";!" or text[:position].rstrip().endswith(" !"):  # In Dice Maiden, a ; ends a comment.
        for found in _NEXT_ROLL.finditer(text, position):
            _refuse(_OPENINGS, text, found.end(), more)


def _refuse(table: _Table, text: str, position: int, more: str = "") -> None:
    for pattern, message in table:
        if found := pattern.match(text, position):
            raise DiceError(found.expand(message) + more, text, position)


def notes(body: str, comment: str, terms: Sequence[Node], test: Comparison | None) -> tuple[str, ...]:
    """How `body`, the text before the comment as it was typed, was read. Each kind of note comes once."""
    has_label = "[" in body
    plain = (_LABEL.sub("", body) if has_label else body).strip()
    found = {}
    if _ANY_NOTE.search(plain):
        found = {message: match.expand(message) for pattern, message in _NOTES if (match := pattern.search(plain))}
    for pool in terms:
        if type(pool) is Pool and (pool.modifiers or pool.hits):
            typed = _GROUP.match(body, pool.position)
            for kind, note in _group_notes(typed[0] if typed else "", pool.faces, bool(comment)) + _count_notes(pool):
                found.setdefault(kind, note)
    if test and test.sign in _STRICT:
        found.setdefault("strict", _strictly(test.sign, str(test.target)))
    if comment and _COMMENT_OR_DIVISION.match(comment):
        found["//"] = "// starts a comment here. To divide, write one /."
    if has_label and (label := _DICE_LABEL.search(body)):
        found["label"] = f"{label[1][:30]} in square brackets is a label, and was not rolled."
    return tuple(found.values())


@lru_cache(maxsize=1024)
def _group_notes(text: str, faces: range, has_comment: bool) -> tuple[_Note, ...]:
    words = [parts(modifier[0])[0] for modifier in modifiers_in(text) if modifier[0].strip() == modifier[0]]
    in_turn = [("in turn", note) for first, then in pairwise(words) if (note := _in_turn(first, then))]
    # A later modifier can bring back the number that `r` got rid of, which would make its note untrue.
    is_undone = any(first == "r" and _in_turn(first, then) for first, then in pairwise(words))
    others = (note for note in _modifier_notes(text, faces, has_comment) if not (is_undone and note[0] == "r"))
    return (*in_turn, *others)


def _in_turn(first: str, then: str) -> str:
    """For two modifiers that Avrae or Roll20 would apply together."""
    if first in _REROLLS and then in _REROLLS:
        return "Rerolls work one after the other, each on what the last left. For both at once, write one: ro<=2, r<=2."
    if first in ("r", "ro") and then in _MARKS:
        return "Rerolls came first, so a die that an explosion adds is not rerolled."
    if first in _MARKS and then in ("r", "ro"):
        return "Explosions came first, so a rerolled die does not explode."
    if first[:1] == then[:1] == "k" or first == then in ("pl", "ph"):
        return "Each keep or drop picks among the dice that the one before it left."
    return ""


def _modifier_notes(text: str, faces: range, has_comment: bool) -> Iterator[_Note]:
    kept = explodes = False
    for modifier in modifiers_in(text):
        word, sign, number = parts(modifier[0])
        if word == "!" and not sign and modifier[0][0].isspace():  # It marks a comment in Dice Maiden.
            if has_comment and not explodes:
                yield "mark", "The ! made the dice explode. A comment needs no mark, or starts with //."
        elif word[:1] in ("k", "d", "p"):
            kept = True
        elif kept and word not in ("", "t", "tl", "f", "mi", "ma"):
            yield "order", "Modifiers work from left to right, so dice were kept or dropped first."
        explodes = explodes or word in ("!", "!!", "!p", "e", "ie")
        if word and sign in _STRICT:
            yield "strict", _strictly(sign, number)
        elif sign == "=" and word == "!":
            yield "=", f"!={number} explodes on {number}."
        elif sign or not number:
            continue
        elif word == "r":
            once = f"ro<={number}" if int(number) > faces[0] else f"ro{number}"
            yield word, f"r{number} rerolls until no {number} is left. To reroll just once, write {once}."
        elif word == "e":
            yield word, f"e{number} explodes on {number} alone, and so do the dice that it adds."
        elif word == "!" and int(number) < faces[-1]:
            yield word, f"!{number} explodes on {number} alone. For {number} or more, write !>={number}."
        elif word == "f" and int(number) > faces[0]:
            yield word, f"f{number} takes off each die of {number} or less. For {number} alone, write f={number}."


def _count_notes(pool: Pool) -> tuple[_Note, ...]:
    if pool.hits and pool.count_is_foregone:
        summed = f"({replace(pool, hits=None).notation[:60]}){pool.hits.notation}"
        return (("sum", f"That counts each die by itself. To test their sum, write {summed}."),)
    if pool.hits and pool.hits.sign in _STRICT:
        return (("strict", _strictly(pool.hits.sign, str(pool.hits.target))),)
    return ()


def _strictly(sign: str, number: str) -> str:
    return f"{sign}{number} leaves out {number}. For {number} or {_STRICT[sign]}, write {sign}={number}."
