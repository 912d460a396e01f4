"""Autocomplete for /skill and /train."""

from cogs.core import access
from cogs.core.choices import Choices, active_sheet, fitting, offer
from cogs.core.client import Interaction
from rules.games.swords_and_magic.building import price_of, suggested
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.scores.attributes import CASTING, NAMES
from rules.scores.cost_tables import TOP_SCORE


async def casting_abilities(interaction: Interaction, text: str) -> Choices:
    return fitting(text, (NAMES[ability] for ability in CASTING))


async def skills_to_buy(interaction: Interaction, text: str) -> Choices:
    if not isinstance(sheet := active_sheet(await access.read(interaction)), SwordsSheet):
        return []
    name, typed_score = sheet.book.skills.split_score(text)
    glosses = {}
    for skill in suggested(sheet, name):
        now = sheet.score_of(skill)
        score = next(s for s in (typed_score, interaction.namespace.score, now + 1) if isinstance(s, int))
        value = skill.name if typed_score is None else f"{skill.name} {score}"
        if now and not skill.scored:
            glosses[value] = "taken; a score of 0 removes it"
        elif 0 <= score <= TOP_SCORE:
            price = price_of(sheet, skill, score if skill.scored else min(score, 1))
            cost = "out of reach" if price is None else f"{price} XR" if price >= 0 else f"refunds {-price} XR"
            glosses[value] = f"to {score}: {cost}" if skill.scored and typed_score is None else cost
        else:
            glosses[value] = f"a draft stops at {TOP_SCORE}"
    return offer(glosses)


async def skills_to_train(interaction: Interaction, text: str) -> Choices:
    if not isinstance(sheet := active_sheet(await access.read(interaction)), SwordsSheet):
        return []
    return offer({s.name: f"now {sheet.score_of(s)} · {s.cost} XR" for s in suggested(sheet, text)})
