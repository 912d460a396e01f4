"""What happens on top of a build: awards, training rolls and a GM's adjustments."""

import random

from rules import dice
from rules.character import bans
from rules.character.building import OWN_NUMBERS
from rules.character.campaign import MAX_XR
from rules.character.lifecycle import require_unretired
from rules.character.model import MAX_CAREER, MAX_SCORE, Character, Step
from rules.character.problems import unmet
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.skills import HIT_DICE, Skill
from rules.errors import RuleError
from rules.names import words
from rules.scores.attributes import NAMES, Attribute

_MAX_HP = 9999


def _with(sheet: Sheet, **step: object) -> Character:
    character = sheet.character
    require_unretired(character)
    sheet.require_this_game()
    if len(character.career) >= MAX_CAREER:
        raise RuleError(
            f"{sheet.name}'s career is full: it holds {MAX_CAREER:,} awards, training rolls and adjustments."
        )
    return character.but(career=(*character.career, Step.model_validate(step)))


def check_award(xr: int) -> None:
    if not 1 <= xr <= MAX_XR:
        raise RuleError(f"An award runs from 1 to {MAX_XR:,} XR. To take XR back, use /gm adjust what:xr.")


def why_no_award(character: Character) -> str:
    """Why an award to everyone must pass it over, or nothing."""
    if character.health.dead:
        return "is dead"
    return f"has a full career of {MAX_CAREER:,} steps" if len(character.career) >= MAX_CAREER else ""


def _require_alive(sheet: Sheet, what: str) -> None:
    if sheet.character.health.dead:
        raise RuleError(f"{sheet.name} is dead, and cannot {what}. A GM's healing, with /hp, raises the dead.")


def award(sheet: Sheet, xr: int) -> Character:
    check_award(xr)
    if sheet.scores_only:
        raise RuleError("This game has no awards. After a level, players raise their numbers with /character set.")
    _require_alive(sheet, "be awarded XR")
    return _with(sheet, kind="award", amount=xr)


def train(sheet: Sheet, skill: Skill, rng: random.Random, casting: Attribute | None = None) -> Character:
    """Spends the cost and rolls to advance. The career's last step tells how it went."""
    require_unretired(sheet.character)
    _require_alive(sheet, "train")
    if sheet.scores_only:
        raise RuleError(OWN_NUMBERS)
    if sheet.character.is_draft:
        raise RuleError(
            f"{sheet.name} is not in play yet, so skills are bought with /skill. /train starts after /character finish."
        )
    score = sheet.score_of(skill)
    bans.require_skill(sheet, skill)
    if score and not skill.scored:
        raise RuleError(f"{sheet.name} already has {skill.name}, and it is taken only once.")
    if missing := unmet(sheet, skill, score + 1, casting):
        raise RuleError(f"{skill.name} needs {missing}. Train that first.")
    if sheet.xr_left < skill.cost:
        raise RuleError(
            f"Training {skill.name} costs {skill.cost} XR and {sheet.name} has {max(0, sheet.xr_left)}. "
            "A GM gives more with /gm award."
        )
    d20 = dice.roll("1d20", rng).total if skill.scored else None
    advances = d20 is None or d20 > score or d20 == 20
    gain = dice.roll(skill.gain, rng).total if advances else 0
    hit_die = dice.roll("1d8", rng).total if gain and score and skill.name == HIT_DICE else None
    return _with(
        sheet,
        kind="training",
        amount=gain,
        skill=skill.name,
        cost=skill.cost,
        d20=d20,
        hit_die=hit_die,
        ability=casting,
    )


def adjust(sheet: Sheet, what: str, value: int) -> tuple[Character, str, int]:
    """Sets something at no cost. Returns the character, the thing's name and its old value."""
    key = " ".join(words(what))
    if key in ("hp", "hit points", "max hp", "maximum hit points"):
        label, old, lowest, highest = "maximum hit points", sheet.max_hp, 1, _MAX_HP
        step: dict[str, object] = {"kind": "hp", "amount": sheet.hp_adjustment_for(value)}
    elif key == "xr":
        label, old, lowest, highest = "unspent XR", sheet.xr_left, 0, MAX_XR
        step = {"kind": "xr", "amount": value - old}
    else:
        skill = sheet.book.skills.find(what)
        label, old, lowest = skill.name, sheet.score_of(skill), int(skill.ability is not None)
        highest = MAX_SCORE if skill.scored else 1
        if not old and skill.name in sheet.book.skills.index.withdrawn:
            bans.require_skill(sheet, skill)
        if skill.ability:
            sheet.require_scores()
            built = sheet.beneath[skill.ability] + sheet.increases[skill.ability]
        else:
            built = sheet.built_score(skill.name)
        step = {"kind": "adjustment", "skill": label, "amount": value - built - sheet.gains.get(label, 0)}
    if sheet.scores_only and label not in NAMES.values():
        raise RuleError(
            f"{sheet.name} has scores only, so only an ability can be adjusted. Its player has /character set."
        )
    if not lowest <= value <= highest:
        raise RuleError(f"The value for {label} runs from {lowest} to {highest:,}.")
    if value == old:
        raise RuleError(f"{sheet.name} already has {label} at {value}.")
    return _with(sheet, **step), label, old


def impossible(book: Book, step: Step) -> str:
    """Why a step cannot have happened, or nothing. For careers that come in a file."""
    if (step.skill is None) != (step.kind in ("award", "hp", "xr")):
        return "only training and adjustments name a skill, and they must"
    if step.kind == "award" and not 1 <= step.amount <= MAX_XR:
        return f"an award runs from 1 to {MAX_XR:,} XR"
    if step.kind == "hp" and abs(step.amount) > _MAX_HP:
        return f"hit points are adjusted by {_MAX_HP:,} at most"
    if step.kind == "adjustment" and abs(step.amount) > 2 * MAX_SCORE:
        return f"a score is adjusted by {2 * MAX_SCORE} at most"
    if step.kind == "training" and step.skill:
        skill = book.skills.get(step.skill)
        is_the_books = skill is not None and skill is book.built_in.skills.all.get(
            skill.name
        )  # A pack may change a die.
        most = dice.odds(skill.gain if skill and is_the_books else "1d6").maximum
        if not 0 <= step.amount <= most:
            return f"one training roll adds 0 to {most} to {step.skill}"
    return ""
