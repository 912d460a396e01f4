"""Autocomplete for making and advancing a character."""

from itertools import islice

from cogs.core import access
from cogs.core.choices import Choices, active_sheet, narrowed, offer, plain
from cogs.core.client import Interaction
from rules.character import bans
from rules.character.building import buying_from, parse_purchases, price_of
from rules.character.sheet import Sheet
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.names import fold, tidy
from rules.scores.attributes import ATTRIBUTE_INDEX, CASTING, NAMES
from rules.scores.cost_tables import TOP_SCORE


async def seeds(interaction: Interaction, text: str) -> Choices:
    roster = await access.read(interaction)
    index, hidden = roster.book.seeds, roster.rules.banned
    return offer({name: index.entries[name].description for name in index.suggest(text, hidden)})


async def races(interaction: Interaction, text: str) -> Choices:
    custom = [tidy(text)] if interaction.namespace.custom else []
    roster = await access.read(interaction)
    known = roster.book.races.suggest(text, roster.rules.banned)
    return plain([*custom, *known, *(["none"] if "none".startswith(fold(text)) else [])])


async def casting_abilities(interaction: Interaction, text: str) -> Choices:
    return offer(narrowed(text, {NAMES[ability]: "" for ability in CASTING}))


async def purchases(interaction: Interaction, text: str) -> Choices:
    sheet = active_sheet(await access.read(interaction))
    if (table := sheet.table) is None:
        return []
    if not any(character.isdigit() for character in text):
        scores = buying_from(sheet)
        return offer({n: f"now {scores[ATTRIBUTE_INDEX.entries[n]]}" for n in ATTRIBUTE_INDEX.suggest(text)})
    try:
        wanted = {a: s for a, s in parse_purchases(text, None).items() if s in table.span(a, sheet.racial) and s}
    except RuleError:
        return []
    whole = len(wanted) == len(parse_purchases(text, None))
    costs = ", ".join(f"{NAMES[a]} costs {table.cost(a, s)}" for a, s in wanted.items())
    return offer({tidy(text): costs}) if whole else []


def _skills(text: str, sheet: Sheet) -> list[Skill]:
    """Exactly what was typed, then the character's own, then the catalog's."""
    skills = sheet.book.skills
    if sheet.scores_only:
        return []
    suggested = skills.index.suggest(text, sheet.today.rules.banned)
    names = [*narrowed(text, dict.fromkeys(sheet.skills, "")), *suggested]
    own = [name for name in names if name in sheet.skills and fold(text) in fold(name)]
    expanded = []
    for name in dict.fromkeys([text, *own, *suggested, *names]):
        specialties = skills.specialties(name)
        expanded += [f"{name} ({each})" for each in islice(specialties.entries, 50)] if specialties else [name]
    found = {}
    for name in expanded:
        if (skill := skills.get(name)) and (sheet.score(skill.name) or not bans.why_not_skill(sheet, skill)):
            found[skill.name] = skill
    return list(found.values())[:25]


async def skills_to_buy(interaction: Interaction, text: str) -> Choices:
    sheet = active_sheet(await access.read(interaction))
    name, typed_score = sheet.book.skills.split_score(text)
    glosses = {}
    for skill in _skills(name, sheet):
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
    sheet = active_sheet(await access.read(interaction))
    return offer({s.name: f"now {sheet.score_of(s)} · {s.cost} XR" for s in _skills(text, sheet)})


async def adjustable(interaction: Interaction, text: str) -> Choices:
    extras = {"hp": "maximum hit points", "xr": "unspent"}
    own = {value: gloss for value, gloss in extras.items() if value.startswith(fold(text))}
    roster = await access.read(interaction)
    anyone = roster.sheet(roster.blank("Anyone"))
    if anyone.scores_only:
        return plain(ATTRIBUTE_INDEX.suggest(text))
    return offer(own | {skill.name: "" for skill in _skills(text, anyone)})
