"""The one kind of bonus, penalty and protection, and the words in which data files and players write it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

from rules.content.formulas import NAMED, check_formula, filled, mean
from rules.errors import RuleError
from rules.fields import checked
from rules.model import Value
from rules.names import fold, quoted
from rules.scores.attributes import NAMES

How = Literal["add", "advantage", "disadvantage", "half", "no", "cap", "resist", "immune", "vulnerable", "can"]
MAX_MODIFIERS = 20
MAX_BONUS = 1000
MAX_WRITTEN = 600
"""Characters, for all of one effect's or item's. It keeps an export small enough to import."""
EXAMPLE = "+1d4 attack, +1 morale saves, resist fire 5"
ARMOR_KINDS = ("armor", "shield", "natural")
"""What a touch attack ignores."""
_AC_KINDS = (*ARMOR_KINDS, "deflection", "dodge", "cover")
KINDS = (
    *_AC_KINDS,
    *("alchemical", "circumstance", "competence", "enhancement", "insight", "luck", "morale"),
    *("profane", "racial", "resistance", "sacred", "size"),
)
_SAVE = ("save", "saves", "saving throw", "saving throws")
_SPELLINGS = {
    **{name.lower(): str(ability) for ability, name in NAMES.items()},
    **dict.fromkeys(("hit", "to hit", "attack roll", "attack rolls"), "attack"),
    **dict.fromkeys(("dmg", "damage rolls", "weapon damage"), "damage"),
    **dict.fromkeys(("armor class", "armour class"), "ac"),
    **dict.fromkeys(("save", "saving throws", "saving throw"), "saves"),
    **dict.fromkeys(("check", "skills", "skill checks"), "checks"),
    **dict.fromkeys(("hp", "hit points", "maxhp", "maximum hit points"), "max hp"),
    **dict.fromkeys(("ft speed", "ft", "feet"), "speed"),
    **{
        f"{name.lower()} {save}": f"{key} save" for key, long in NAMES.items() for name in (key, long) for save in _SAVE
    },
    "extra attack": "extra attacks",
}
_NAME = r"skill|level|prof|mod\b|(?<=[+-])(?:str|dex|con|int|wis|cha)(?=[ +*/-])"
_AMOUNT = rf"(?:[0-9(]|d[0-9]|{_NAME})(?:[0-9d+*/()-]|{NAMED.pattern})*"
_KIND = "|".join(KINDS)
_WHEN = re.compile(r" ((?:against|with|for|in|when|unless) .+)")
_ADD = re.compile(rf"([+-]?) ?({_AMOUNT}) (?:({_KIND})(?: armor)?\b ?)?(?:(?:bonus|penalty) ?)?(?:(?:to|on) )?(.*)")
_ADD_REVERSED = re.compile(rf"(\D+?):? ?([+-] ?{_AMOUNT})")
_RESIST = re.compile(rf"resist(?:ance)? (?:to )?(?:(\D+) ({_AMOUNT})|({_AMOUNT}) (?:to )?(\D+))")
_WORD = re.compile(r"(advantage|disadvantage|half|no|immune|vulnerable|can|resist)(?:ance|ant)? (?:(?:to|on) )?(.+)")


class Modifier(Value, frozen=True, order=True):
    to: str
    """In lower case: a roll, a figure, a skill, or what is resisted, forbidden or allowed."""
    amount: int = 0
    source: str = ""
    kind: str = ""
    """Of bonuses of one kind, only the best counts. A kind that is not among KINDS is never shown or stored."""
    how: How = "add"
    when: str = ""
    """Such as `against poison`. `with` names how a roll is made, and `unless` what gets past a resistance."""
    dice: str = ""
    """In place of the amount. Its sign covers all of it."""

    def __str__(self) -> str:
        amount = self.dice or f"{self.amount:+}"
        if self.how == "add":
            parts = [amount, self.kind if self.kind in KINDS else "", self.to]
        elif self.how == "resist":
            parts = [self.how, self.to, amount.removeprefix("+")]
        else:
            parts = [self.how, self.to]
        return " ".join(filter(None, [*parts, self.when]))

    @property
    def size(self) -> float:
        """What it adds on average."""
        if not self.dice:
            return self.amount
        return mean(filled(self.dice[1:], {})) * (-1 if self.dice[0] == "-" else 1)

    @property
    def occasions(self) -> frozenset[str]:
        """Any one of these makes it count."""
        return _occasions(self.when)


@lru_cache(maxsize=1024)
def _occasions(when: str) -> frozenset[str]:
    return frozenset(when.partition(" ")[2].split(" or "))


def spelled(text: str) -> str:
    """What is modified, under its one name."""
    return _SPELLINGS.get(text, text)


def _sized(sign: str, amount: str, modifier: Modifier) -> Modifier:
    if amount.isdecimal():
        modifier = modifier.but(amount=int(sign + amount))
    else:
        modifier = modifier.but(dice=(sign or "+") + check_formula(amount))
    if abs(modifier.size) > MAX_BONUS:
        raise RuleError(f"A modifier's amount is {MAX_BONUS:,} at most, as in: {EXAMPLE}.")
    return modifier


def _parse(text: str) -> Iterable[Modifier]:
    text, when, *_ = (*_WHEN.split(text), "")
    if found := _RESIST.fullmatch(text):
        return [_sized("", found[2] or found[3], Modifier(spelled(found[1] or found[4]), how="resist", when=when))]
    if found := _WORD.fullmatch(text):
        how: Any = "half" if found[1] == "resist" else found[1]  # A resistance with no amount halves.
        return [Modifier(spelled(to), how=how, when=when) for to in found[2].split(" and ")]
    if not _ADD.fullmatch(text) and (found := _ADD_REVERSED.fullmatch(text)):
        text = f"{found[2]} {found[1]}"
    if not (found := _ADD.fullmatch(text)):
        raise RuleError(f"{quoted(text)} is not a modifier. Give an amount and what it changes, as in: {EXAMPLE}.")
    sign, amount, kind, targets = found.groups("")
    if kind == "armor" and targets == "class":
        kind, targets = "", "ac"
    elif not targets:
        kind, targets = (kind, "ac") if kind in _AC_KINDS else ("", kind)
    names = ("attack" if to == "attacks" else spelled(to) for to in targets.split(" and "))
    return [_sized(sign, amount, Modifier(to, kind=kind, when=when)) for to in names]


def _parse_all(text: str) -> tuple[Modifier, ...]:
    typed = re.sub("[−–—]", "-", fold(text).strip("\"'“”‘’ ."))
    parts = [part.strip() for part in re.split(r"[,;](?![^()]*\))| and (?=[+-])", typed)]
    return tuple(modifier for part in parts if part for modifier in _parse(part))


def parse_modifiers(text: str) -> tuple[Modifier, ...]:
    """For their shape alone. `Book.modifiers` also checks that each names something that can be changed."""
    found = _parse_all(text)
    if len(found) > MAX_MODIFIERS:
        raise RuleError(f"One effect has {MAX_MODIFIERS} modifiers at most.")
    if len(written := modifiers_text(found)) > MAX_WRITTEN:
        raise RuleError(f"Written out one by one, those modifiers pass {MAX_WRITTEN} characters. Shorten them.")
    if written != text and _parse_all(written) != found:  # Or they would change each time that they are stored.
        raise RuleError(f"{quoted(text)} can be read in two ways. Write it plainly, as in: {EXAMPLE}.")
    return found


_text = lru_cache(maxsize=1024)(Modifier.__str__)


def modifiers_text(modifiers: Iterable[Modifier]) -> str:
    return ", ".join(map(_text, modifiers))


class _AsText:
    """Files and databases hold modifiers as they are typed."""

    def __get_pydantic_core_schema__(self, _: object, __: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(
            checked(parse_modifiers),
            core_schema.str_schema(max_length=4000),
            serialization=core_schema.plain_serializer_function_ser_schema(modifiers_text),
        )


Modifiers = Annotated[tuple[Modifier, ...], _AsText()]
