"""What is wrong with a character's skills, and the prerequisites and bans behind much of it."""

from typing import TYPE_CHECKING

from rules.character.bans import why_not
from rules.content.installed import Key
from rules.content.origins import skill_entries
from rules.content.skills import Skill, requirement_text, requirements
from rules.errors import RuleError
from rules.names import listing
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES, Attribute
from rules.scores.cost_tables import TOP_SCORE

if TYPE_CHECKING:
    from rules.games.swords_and_magic.sheet import SwordsSheet


def skill_problems(sheet: "SwordsSheet") -> list[str]:
    found = [f"{name} is banned in this campaign. Refund it with /skill, at a score of 0." for name in _banned(sheet)]
    if sheet.xr_left < 0:
        found.append(
            f"Skills cost {sheet.xr_spent} XR, {-sheet.xr_left} more than the {sheet.xr_total} XR allowed. "
            "Lower some with /skill."
        )
    for ability, increase in sheet.increases.items():
        if increase and (score := sheet.beneath[ability] + increase) > TOP_SCORE:
            found.append(
                f"Increases take {NAMES[ability]} to {score}, and a draft stops at {TOP_SCORE}. Lower it with /skill."
            )
    for skill, score in sheet.skills.values():
        if (skill.spell or skill.requires) and (missing := unmet(sheet, skill, score)):
            found.append(f"{skill.name} needs {missing}.")
    return found


def _banned(sheet: "SwordsSheet") -> list[str]:
    """Of what a draft has bought. What its race gives it does not count."""
    if not (sheet.rules.banned and sheet.character.is_draft):
        return []
    raised = [ability for ability, increase in sheet.increases.items() if increase]
    bought = filter(None, map(sheet.book.skills.get, (*sheet.purchases, *raised)))
    return list(dict.fromkeys(name for skill in bought for _, name in _skill_keys(skill) if name in sheet.rules.banned))


def _skill_keys(skill: Skill) -> list[Key]:
    return [("", skill.name), *skill_entries(skill)]


def why_not_skill(sheet: "SwordsSheet", skill: Skill) -> str:
    """One that the character has may go on rising, unless it is banned and the character is a draft."""
    keys = _skill_keys(skill)
    if sheet.score(skill.name):
        keys = [("", name) for _, name in keys if sheet.character.is_draft]
    return why_not(sheet.book, sheet.today.rules, keys)


def require_skill(sheet: "SwordsSheet", skill: Skill) -> None:
    if why := why_not_skill(sheet, skill):
        raise RuleError(why)


def unmet(sheet: "SwordsSheet", skill: Skill, score: int, casting: Attribute | None = None) -> str:
    """What the character lacks for a skill at a score, as a phrase; empty if nothing."""
    if skill.spell:
        seed = sheet.seed
        excused = seed and skill.name in seed.excused and score <= seed.skills.get(skill.name, 0)
        ability = casting or sheet.casting_ability(skill.name)
        least = 10 + skill.spell.tier
        if excused or sheet.scores[ability] >= least:
            return ""
        return (
            f"a casting ability of {least} (tier {skill.spell.tier}), and {NAMES[ability]} is {sheet.scores[ability]}"
        )
    missing = []
    for name, least in requirements(skill):
        key = ATTRIBUTE_INDEX.get(name)
        have = sheet.scores[key] if key else sheet.score(name) or sheet.best(name)
        if have < least:
            missing.append(requirement_text(name, least) + (f" (it is {have})" if have else ""))
    return listing(missing) if missing else ""
