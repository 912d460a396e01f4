"""/character set: a player keeps a number of their own, or changes a score if their game lets them."""

import re
from graphlib import CycleError, TopologicalSorter

from rules.character import career
from rules.character.lifecycle import require_unretired
from rules.character.model import Character
from rules.character.numbers import AC, HP, MAX_NUMBERS, named_in, number_name, tidy_formula, title, worked_out
from rules.character.sheet import Sheet
from rules.errors import RuleError
from rules.names import did_you_mean, listing, words
from rules.scores.attributes import ATTRIBUTE_INDEX, MAX_BASE_SCORE, NAMES, Attribute


def set_number(sheet: Sheet, text: str, value: str) -> tuple[Character, str]:
    """The character, and a line for its history. A value of `none` removes the number."""
    require_unretired(sheet.character)
    sheet.require_scores()
    name, removes = number_name(text), words(value) == ["none"]
    if removes and name in sheet.character.numbers:
        return _without(sheet, name), f"Removed {title(name)} (it was {sheet.character.numbers[name]})"
    if why := sheet.why_not_set(name):
        raise RuleError(why)
    if ability := ATTRIBUTE_INDEX.get(name):
        return _score(sheet, ability, None if removes else value)
    if removes:
        hint = did_you_mean(name, sheet.character.numbers)
        raise RuleError(f'{sheet.name} has no number called "{name}".{hint}')
    if name.endswith(" damage") and re.search(r"(?i)d[0-9]", value):
        raise RuleError(f"Dice are kept as a macro, which /attack then rolls: /macro save name:{name} dice:1d8+str")
    old, formula = sheet.character.numbers.get(name), tidy_formula(value)
    if name == HP and formula[0] in "+-":
        raise RuleError("This sets the maximum, as in: hp 24. For damage and healing, use /hp.")
    numbers = sheet.character.numbers | {name: formula}
    _check(sheet, name, numbers)
    was = f" (it was {old})" if old not in (None, formula) else ""
    return sheet.character.but(numbers=numbers), f"Set {title(name)} to {formula}{was}"


def _without(sheet: Sheet, name: str) -> Character:
    numbers = {other: formula for other, formula in sheet.character.numbers.items() if other != name}
    if users := [title(other) for other, formula in numbers.items() if name in named_in(formula)]:
        raise RuleError(f"{title(name)} is part of {listing(users[:10])}. Change or remove that first.")
    return sheet.character.but(numbers=numbers)


def _check(sheet: Sheet, name: str, numbers: dict[str, str]) -> None:
    if len(numbers) > MAX_NUMBERS:
        raise RuleError(f"A character keeps {MAX_NUMBERS} numbers at most. A value of none removes one.")
    for part in named_in(numbers[name]):
        if not ATTRIBUTE_INDEX.get(part) and (part not in numbers or sheet.why_not_set(part)):
            hint = did_you_mean(part, sheet.numbers) or f" Set it first, as in: /character set {part} 2"
            if part == numbers[name]:
                hint = did_you_mean(part, sheet.numbers) or " Words, such as a class, go in /character describe."
            raise RuleError(f'"{part}" is neither an ability nor one of your numbers.{hint}')
    try:
        TopologicalSorter({each: named_in(formula) for each, formula in numbers.items()}).prepare()
    except CycleError:
        raise RuleError(f"{title(name)} would depend on itself. Give its whole value, as in: dex+prof.") from None
    if name in (HP, AC) and sum(part.amount for part in worked_out(numbers, sheet.modifiers)[name]) < 1:
        raise RuleError(f"{title(name)} must come to 1 or more. A value of none removes it.")


def _score(sheet: Sheet, ability: Attribute, value: str | None) -> tuple[Character, str]:
    """It is a step of the career, so the scores as they were got can still be checked."""
    typed = (value or "").strip()
    if value is not None and not (typed.isdecimal() and 1 <= int(typed) <= MAX_BASE_SCORE):
        raise RuleError(f"Give the new score, from 1 to {MAX_BASE_SCORE}, as in: {ability} 18.")
    score = int(typed) if typed else sheet.beneath[ability] + sheet.increases[ability]
    character, _, old = career.adjust_score(sheet, ability, score)
    return character, f"Set {NAMES[ability]} to {score} (it was {old})"
