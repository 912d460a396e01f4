"""What happens on top of a build: a list of steps, such as awards and a GM's adjustments."""

from typing import Any

from rules import dice
from rules.character.campaign import MAX_XR
from rules.character.lifecycle import require_unretired
from rules.character.model import MAX_CAREER, MAX_SCORE, Character, Step
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.errors import RuleError
from rules.scores.attributes import NAMES, Attribute

MAX_HP = 9999


def with_step(sheet: Sheet, **step: Any) -> Character:
    character = sheet.character
    require_unretired(character)
    sheet.require_this_game()
    if len(character.career) >= MAX_CAREER:
        raise RuleError(
            f"{sheet.name}'s career is full: it holds {MAX_CAREER:,} awards, training rolls and adjustments."
        )
    return character.but(career=(*character.career, Step(**step)))


def check_award(xr: int) -> None:
    if not 1 <= xr <= MAX_XR:
        raise RuleError(f"An award runs from 1 to {MAX_XR:,} XR. To take XR back, use /gm adjust what:xr.")


def why_no_award(character: Character) -> str:
    """Why an award to everyone must pass it over, or nothing."""
    if character.health.dead:
        return "is dead"
    return f"has a full career of {MAX_CAREER:,} steps" if len(character.career) >= MAX_CAREER else ""


def adjust_score(sheet: Sheet, ability: Attribute, value: int) -> tuple[Character, str, int]:
    """Sets an ability's score at no cost. Returns the character, the ability's name and its old score."""
    sheet.require_scores()
    name, built = NAMES[ability], sheet.beneath[ability] + sheet.increases[ability]
    check_adjustment(sheet, name, sheet.scores[ability], value, 1, MAX_SCORE)
    amount = value - built - sheet.gains.get(name, 0)
    return with_step(sheet, kind="adjustment", skill=name, amount=amount), name, sheet.scores[ability]


def check_adjustment(sheet: Sheet, what: str, old: int, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise RuleError(f"The value for {what} runs from {lowest} to {highest:,}.")
    if value == old:
        raise RuleError(f"{sheet.name} already has {what} at {value}.")


def impossible(book: Book, step: Step) -> str:
    """Why a step cannot have happened, or nothing. For careers that come in a file."""
    if (step.skill is None) != (step.kind in ("award", "hp", "xr", "experience")):
        return "only training and adjustments name a skill, and they must"
    if step.kind == "award" and not 1 <= step.amount <= MAX_XR:
        return f"an award runs from 1 to {MAX_XR:,} XR"
    if step.kind == "hp" and abs(step.amount) > MAX_HP:
        return f"hit points are adjusted by {MAX_HP:,} at most"
    if step.kind == "adjustment" and abs(step.amount) > 2 * MAX_SCORE:
        return f"a score is adjusted by {2 * MAX_SCORE} at most"
    if step.kind == "training" and step.skill:
        skill = book.skills.get(step.skill)
        is_the_books = skill and skill is book.built_in.skills.all.get(skill.name)  # A pack may change a die.
        most = dice.odds(skill.gain if skill and is_the_books else "1d6").maximum
        if not 0 <= step.amount <= most:
            return f"one training roll adds 0 to {most} to {step.skill}"
    return ""
