"""Buying a skill for a draft, for /skill and for the panel."""

from cogs.building import drafts
from cogs.core.replies import Reply
from cogs.core.text import bold, escape
from db.roster import Roster
from rules.content.skills import Skill
from rules.games import text_of
from rules.games.swords_and_magic import building
from rules.games.swords_and_magic.numbers import SwordsNumbers
from rules.games.swords_and_magic.sheet import swords_sheet
from rules.games.swords_and_magic.skill_text import what_it_does
from rules.scores.attributes import NAMES, Attribute


def set_skill(roster: Roster, skill: Skill, score: int | None, casting: Attribute | None = None) -> Reply:
    draft = drafts.open_draft(roster)
    before = swords_sheet(draft.sheet)
    character = building.set_skill(before, skill, score, casting)
    score = before.after(character).score_of(skill)
    draft.save(character, f"Set {skill.at(score)}" if score else f"Removed {skill.name}")
    sheet = before.after(character)
    price = sheet.xr_spent - before.xr_spent
    more = "more " if before.score(skill.name) else ""
    paid = f"costs {price} {more}XR" if price >= 0 else f"refunds {-price} XR"
    does = what_it_does(SwordsNumbers(sheet), skill, score)
    if skill.spell and score:
        does = f"cast with {NAMES[sheet.casting_ability(skill.name)]}"
    what = f"{'Lowering to ' if price < 0 else ''}{bold(skill.at(score))}" if score else f"Removing {bold(skill.name)}"
    unnamed = score and skill.row and skill.row.repeatable and not skill.specialty
    return draft.reply(
        f"{what} {paid}{f': {does}' if does else ''}.",
        f"{bold(sheet.name)}: {text_of(sheet).progress()}.",
        f"This has no specialty. Each is a skill of its own, named in brackets: {escape(skill.name)} (…)."
        if unnamed
        else "",
    )
