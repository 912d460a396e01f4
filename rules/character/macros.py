"""A member's saved rolls."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from rules import dice
from rules.character.member import MemberRecord
from rules.character.numbers import spelled
from rules.errors import RuleError
from rules.names import MAX_NAME, clean_name, did_you_mean, fold, quoted, tidy
from rules.scores.attributes import ATTRIBUTE_INDEX, Attribute

MAX_MACROS = 200
STATS = "stats"


def macro_name(record: MemberRecord, text: str) -> str | None:
    return next((name for name in record.macros if fold(name) == fold(text)), None)


def written_out(macros: Mapping[str, str], text: str) -> tuple[str, tuple[str, ...]]:
    """The dice that a text stands for, and the macros in it. A macro's exact name beats any notation."""
    return dice.expand(next((name for name in macros if fold(name) == fold(text)), text), macros)


def _is_name(word: str) -> bool:
    """A shorter word is more likely a slip in the dice."""
    return re.match(r"[^\W\d_]{3}", word) is not None


@contextmanager
def naming_unknown_words(macros: Mapping[str, str] | None) -> Iterator[None]:
    """A word in place of dice was not meant as dice, so its refusal offers what it may have been.

    `macros` is None away from a server that has the bot.
    """
    try:
        yield
    except dice.DiceError as error:
        if not _is_name(error.word):
            raise
        typed = (error.word if error.position else error.text)[:MAX_NAME]
        if macros is None:
            raise RuleError(
                f'"{typed}" is not dice, such as 1d20+5. Macros and sheets work in rolls only on their own server.'
            ) from None
        hint = did_you_mean(typed, macros) or (
            f" For a number from your sheet, write @{typed}." if error.position else " For a skill, use /check."
        )
        raise RuleError(f'"{typed}" is neither dice, such as 1d20+5, nor one of your macros.{hint}') from None


def ability_named(name: str) -> Attribute | None:
    """Also as Roll20 and Avrae name its modifier: `strength_mod`, `strengthMod`."""
    return ATTRIBUTE_INDEX.get(re.sub(r"(?i)[_ ]?mod(?:ifier)?$", "", name))


def _any_sheet(own: Collection[str] = ()) -> dice.Values:
    """A macro outlives its owner's characters, so any name marked with `@` will do."""
    return lambda name, marked: [(name, 1)] if marked or ability_named(name) or spelled(name) in own else []


def _is_notation(text: str) -> bool:
    try:
        dice.parse_all(text, _any_sheet())
    except dice.DiceError:
        return fold(text) == STATS
    return True


def save_macro(record: MemberRecord, name: str, text: str, own: Collection[str] = ()) -> MemberRecord:
    """`own` names the numbers that need no `@`."""
    name, text = clean_name(name, "A macro's name"), tidy(text)
    if _is_notation(name) and not macro_name(record, name):
        raise RuleError(f'/roll already understands "{name}". Give the macro a name that is not dice.')
    try:
        dice.check_macro(text, _any_sheet(own))
    except dice.DiceError as error:
        if other := error.word and macro_name(record, error.word):
            raise RuleError(f"A macro cannot use another. Write out {other}: {record.macros[other]}.") from None
        if error.position and _is_name(error.word):
            word = error.word[:MAX_NAME]
            raise RuleError(f'"{word}" is not dice. For a number from your sheet, write @{word}.') from None
        raise
    macros = {old: saved for old, saved in record.macros.items() if fold(old) != fold(name)}
    if len(macros) >= MAX_MACROS:
        raise RuleError(f"You can keep {MAX_MACROS} macros on a server. Make room with /macro delete.")
    return record.but(macros=macros | {name: text})


def delete_macro(record: MemberRecord, text: str) -> MemberRecord:
    name = macro_name(record, text)
    if name is None:
        hint = did_you_mean(text, record.macros) or " /macro list shows yours."
        raise RuleError(f"You have no macro called {quoted(text)}.{hint}")
    return record.but(macros={other: saved for other, saved in record.macros.items() if other != name})
