"""The one list of what is wrong with a character, and the prerequisites behind much of it."""

from collections.abc import Sequence
from functools import lru_cache

from rules.character.bans import banned_held
from rules.character.campaign import OFF, same_dice
from rules.character.sheet import Sheet, ways_to_get_scores
from rules.content.entries import UNARMED, UNARMED_COMBAT
from rules.content.skills import Skill
from rules.names import count, listing
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES, Attribute
from rules.scores.cost_tables import TOP_SCORE

_CRITICAL_WEAPON_SCORE = 8


def problems(sheet: Sheet) -> list[str]:
    """One sentence for each rule broken. Unspent points and XR break none."""
    found = _score_problems(sheet)
    for name in sheet.unknown_names + brought(sheet):
        found.append(f"This server's rulebook has no {name}.")
    found += banned_held(sheet)
    if sheet.seed and not sheet.rules.seeds:
        found.append(
            f"It comes from the {sheet.seed.name} seed, and this campaign allows no seeds. "
            "Start afresh with /character new."
        )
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
        if (skill.spell or requirements(skill)) and (missing := unmet(sheet, skill, score)):
            found.append(f"{skill.name} needs {missing}.")
    return found


def brought(sheet: Sheet) -> list[str]:
    """What it uses that came with its import. That works for it, and a GM decides whether it may stay."""
    return [
        name
        for section, name, _ in sheet.character.brought
        if sheet.character.imported and (section, name) in sheet.entries_used and sheet.book.is_withdrawn(section, name)
    ]


def _score_problems(sheet: Sheet) -> list[str]:
    scores, table = sheet.build.scores, sheet.table
    if scores is None:
        return [f"It has no ability scores. {ways_to_get_scores(sheet.terms)}"]
    if sheet.build.roll:
        return _roll_problems(sheet)
    if table is None:
        if sheet.seed and scores == sheet.seed.scores:
            return []
        return [f"Its scores were bought, and this campaign has no point buy. {ways_to_get_scores(sheet.terms)}"]
    found = []
    for ability, span in table.spans(sheet.racial).items():
        if (score := sheet.base[ability]) not in span:
            found.append(
                f"{NAMES[ability]} {score} is outside the {table.name} table's {span[0]} to {span[-1]}. "
                "Change it with /buy."
            )
    spent, budget = sheet.points_spent or 0, sheet.budget
    if budget is None:
        found.append(f"The budget of {sheet.rules.budget} has not been rolled. /buy or /character finish rolls it.")
    elif spent > budget:
        found.append(
            f"Scores cost {count(spent, 'point')}, {spent - budget} over the budget of {budget}. Lower some with /buy."
        )
    return found + table.restrictions(*scores[:3])


def _roll_problems(sheet: Sheet) -> list[str]:
    roll, rules = sheet.build.roll, sheet.rules
    assert roll is not None
    if roll.is_array:
        if sorted(sheet.base.values()) == sorted(rules.array_scores):
            return []
        now = f"this campaign's is {rules.array}" if rules.array_scores else "this campaign has none"
        return [f"Its scores come from an array, and {now}. {ways_to_get_scores(sheet.terms)}"]
    if rules.rolling == OFF:
        return [f"Its scores were rolled, and this campaign does not roll. {ways_to_get_scores(sheet.terms)}"]
    if sorted(sheet.base.values()) != sorted(roll.totals):
        return [f"Its scores are not the totals of its roll. {ways_to_get_scores(sheet.terms)}"]
    if rules.in_order and sheet.build.scores != roll.totals:
        return ["Its scores were arranged, and this campaign keeps them in the order rolled. Use /roll stats."]
    if not roll.claimed and rules.rerolls is not None and roll.number != sheet.terms.roll_number:
        return [f"Its scores come from roll #{roll.number}, which was replaced. Use /roll stats."]
    if not same_dice(roll.dice, rules.rolling):
        return [
            f"Its scores were rolled with {roll.dice}, and this campaign rolls {rules.rolling}. "
            "Use /character reroll, or ask the GM for /gm reroll."
        ]
    return []


@lru_cache(maxsize=1024)
def requirements(skill: Skill) -> Sequence[tuple[str, int]]:
    """The abilities and skills that must be held, each with its least score."""
    if skill.base == "Improved Critical" and skill.specialty:
        return [(UNARMED_COMBAT if skill.specialty == UNARMED else skill.specialty, _CRITICAL_WEAPON_SCORE)]
    if skill.base == "Spell Focus, Greater" and skill.specialty:
        return [(f"Spell Focus ({skill.specialty})", 1)]
    if skill.base == "Augment Summoning":
        return [("Spell Focus (conjuration)", 1)]
    parts = [requirement.split(">=") for requirement in (skill.row.requires if skill.row else ())]
    return [(name, int(least[0]) if least else 1) for name, *least in parts]


def requirement_text(name: str, least: int) -> str:
    ability = ATTRIBUTE_INDEX.get(name)
    return f"{NAMES[ability] if ability else name} {least}" if least > 1 else name


def unmet(sheet: Sheet, skill: Skill, score: int, casting: Attribute | None = None) -> str:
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
