"""Advancing in play: awards of XR, training rolls and a GM's adjustments."""

import random
from collections.abc import Sequence
from statistics import median_high

from rules import dice
from rules.character.campaign import MAX_XR
from rules.character.career import MAX_HP, adjust_score, check_adjustment, check_award, with_step
from rules.character.lifecycle import require_unretired
from rules.character.model import MAX_SCORE, Character
from rules.content.skills import HIT_DICE, Skill
from rules.errors import RuleError
from rules.games.swords_and_magic.problems import require_skill, unmet
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.names import words
from rules.scores.attributes import Attribute


def _require_alive(sheet: SwordsSheet, what: str) -> None:
    if sheet.character.health.dead:
        raise RuleError(f"{sheet.name} is dead, and cannot {what}. A GM's healing, with /hp, raises the dead.")


def award(sheet: SwordsSheet, xr: int) -> Character:
    check_award(xr)
    _require_alive(sheet, "be awarded XR")
    return with_step(sheet, kind="award", amount=xr)


def caught_up(sheet: SwordsSheet, party: Sequence[SwordsSheet]) -> tuple[Character, str]:
    """The party's XR is that of its middle member, leaving out what a race adds."""
    xr = max(sheet.rules.xr, median_high(each.xr_earned for each in party))
    behind = min(xr - sheet.rules.xr, MAX_XR)
    return award(sheet, behind) if behind else sheet.character, f"with {sheet.rules.xr + behind} XR"


def train(sheet: SwordsSheet, skill: Skill, rng: random.Random, casting: Attribute | None = None) -> Character:
    """Spends the cost and rolls to advance. The career's last step tells how it went."""
    require_unretired(sheet.character)
    _require_alive(sheet, "train")
    if sheet.character.is_draft:
        raise RuleError(
            f"{sheet.name} is not in play yet, so skills are bought with /skill. /train starts after /character finish."
        )
    score = sheet.score_of(skill)
    require_skill(sheet, skill)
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
    return with_step(
        sheet,
        kind="training",
        amount=gain,
        skill=skill.name,
        cost=skill.cost,
        d20=d20,
        hit_die=hit_die,
        ability=casting,
    )


def adjust(sheet: SwordsSheet, what: str, value: int) -> tuple[Character, str, int]:
    """Sets something at no cost. Returns the character, the thing's name and its old value."""
    key = " ".join(words(what))
    if key in ("hp", "hit points", "max hp", "maximum hit points"):
        check_adjustment(sheet, label := "maximum hit points", sheet.max_hp, value, 1, MAX_HP)
        return with_step(sheet, kind="hp", amount=sheet.hp_adjustment_for(value)), label, sheet.max_hp
    if key == "xr":
        check_adjustment(sheet, label := "unspent XR", sheet.xr_left, value, 0, MAX_XR)
        return with_step(sheet, kind="xr", amount=value - sheet.xr_left), label, sheet.xr_left
    skill = sheet.book.skills.find(what)
    if skill.ability:
        return adjust_score(sheet, skill.ability, value)
    old = sheet.score(skill.name)
    if not old and skill.name in sheet.book.skills.index.withdrawn:
        require_skill(sheet, skill)
    check_adjustment(sheet, skill.name, old, value, 0, MAX_SCORE if skill.scored else 1)
    amount = value - sheet.built_score(skill.name) - sheet.gains.get(skill.name, 0)
    return with_step(sheet, kind="adjustment", skill=skill.name, amount=amount), skill.name, old
