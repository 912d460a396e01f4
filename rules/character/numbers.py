"""A player's own numbers, such as `hp 24` and `stealth dex+prof`: their names, and what they come to."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from rules.content.modifiers import Modifier
from rules.errors import RuleError
from rules.fields import checked
from rules.names import MAX_NAME, fold, quoted, words
from rules.scores.attributes import ATTRIBUTE_INDEX, Attribute

MAX_NUMBERS = 60
MAX_VALUE = 9999
HP, AC = "hp", "ac"
_MAX_NAME = 30
_INITIALS = (HP, AC, "dc", "bab", "cmb", "cmd")
_SPELLINGS = {
    **dict.fromkeys(("hit points", "max hp", "hp max", "maxhp", "maximum hit points"), HP),
    **dict.fromkeys(("armor class", "armour class"), AC),
    **dict.fromkeys(("proficiency", "proficiency bonus", "prof bonus", "pb"), "prof"),
    **{"init": "initiative", "fort": "fortitude", "ref": "reflexes", "reflex": "reflexes", "touch": "touch ac"},
}
_TERM = re.compile(
    r"([+-]) ?(?:([0-9]{1,4})|(?:([0-9]{1,2}) ?\* ?)?@?([^\W\d_][\w' ]*?)(?: ?([*/]) ?([1-9][0-9]?))?) ?"
)


class _Addend(NamedTuple):
    times: int
    name: str = ""
    """Empty for a plain number."""
    over: int = 1


@lru_cache(maxsize=1024)
def spelled(text: str) -> str:
    """The one name of a number or an ability."""
    name = " ".join(words(text))
    if (save := re.fullmatch(r"(\w+) (?:saves?|saving throws?)", name)) and (ability := ATTRIBUTE_INDEX.get(save[1])):
        return f"{ability} save"
    return ATTRIBUTE_INDEX.get(name) or _SPELLINGS.get(name, name)


def number_name(text: str) -> str:
    name = spelled(text)
    if not name[:1].isalpha() or len(name) > _MAX_NAME or re.match(r"d[0-9]", name):
        raise RuleError(f"A number's name starts with a letter, is not dice, and has {_MAX_NAME} characters at most.")
    return name


@lru_cache(maxsize=1024)
def _terms(formula: str) -> tuple[_Addend, ...]:
    terms = []
    for part in re.split(r"(?<=.)(?=[+-])", formula if formula.startswith(("+", "-")) else f"+{formula}"):
        if not (found := _TERM.fullmatch(part)) or re.match(r"d[0-9]", found[4] or "") or len(formula) > MAX_NAME:
            raise RuleError(
                f"{quoted(formula)} is not a value. Add up whole numbers, abilities and your other numbers, "
                "as in: 24, dex+prof or dex+2*prof. For dice, use /macro save."
            )
        sign, plain, before, name, how, after = found.groups("")
        times = int(sign + (plain or before or "1")) * (int(after) if how == "*" else 1)
        terms.append(_Addend(times, spelled(name), int(after) if how == "/" else 1))
    return tuple(terms)


def tidy_formula(text: str) -> str:
    formula = re.sub(r" ?([-+*/]) ?", r"\1", re.sub("[−–—]", "-", fold(text)).replace("×", "*").replace("@", ""))
    _terms(formula)
    return formula


def named_in(formula: str) -> list[str]:
    return [term.name for term in _terms(formula) if term.name]


Numbers = dict[
    Annotated[str, AfterValidator(checked(number_name))], Annotated[str, AfterValidator(checked(tidy_formula))]
]
"""By name, each as its player typed it."""


def worked_out(numbers: Mapping[str, str], modifiers: Mapping[Attribute, int]) -> dict[str, tuple[Modifier, ...]]:
    """Each one's parts. A name that is missing, or in a circle, as only an edited file has, counts 0."""
    found: dict[str, tuple[Modifier, ...]] = {}

    def value(name: str) -> int:
        if ability := ATTRIBUTE_INDEX.get(name):
            return modifiers[ability]
        if name in numbers and name not in found:
            found[name] = ()
            found[name] = tuple(part(name, term) for term in _terms(numbers[name]))
        return sum(each.amount for each in found.get(name, ()))

    def part(name: str, term: _Addend) -> Modifier:
        amount = abs(term.times) * (value(term.name) if term.name else 1) // term.over * (-1 if term.times < 0 else 1)
        return Modifier(name, min(max(amount, -MAX_VALUE), MAX_VALUE), title(term.name or name))

    for name in numbers:
        value(name)
    return found


def title(name: str) -> str:
    """`Stealth`, `Spell DC`."""
    text = " ".join(word.upper() if word in _INITIALS else word for word in name.split())
    return text[:1].upper() + text[1:]
