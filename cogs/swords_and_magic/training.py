"""/train: advancing a character in play."""

import random

from cogs.core.answering import refusal_text
from cogs.core.replies import Reply, paged
from cogs.core.text import bold, escape, lines
from cogs.sheets import content
from db.roster import Roster
from rules.character.model import Step
from rules.content.skills import HIT_DICE, Skill
from rules.errors import RuleError
from rules.games.swords_and_magic import career
from rules.games.swords_and_magic.building import casting_choice
from rules.games.swords_and_magic.numbers import SwordsNumbers, held_form
from rules.games.swords_and_magic.sheet import SwordsSheet, swords_sheet
from rules.games.swords_and_magic.skill_text import what_it_does
from rules.names import split_names
from rules.scores.attributes import Attribute

_MOST_ROLLS = 20


def _note(skill: Skill, score: int, step: Step) -> str:
    """Plain text, for the reply and for the history."""
    if step.d20 is None:
        return f"Learned {skill.name} for {skill.cost} XR"
    gain = f" ({skill.gain} gave {step.amount})" if skill.gain != "1" else ""
    result = f"rises to {score + step.amount}{gain}" if step.amount else f"stays at {score}"
    die = f", with a new Hit Die of {step.hit_die}" if step.hit_die else ""
    return f"Trained {skill.name} for {skill.cost} XR: d20 ({step.d20}) against {score}, so it {result}{die}"


def _asked(sheet: SwordsSheet, text: str) -> list[tuple[Skill, int]]:
    """`athletics 2, warhammer 4` as skills, each with its number of rolls."""
    skills, asked = sheet.book.skills, []
    for piece in split_names(text, lambda piece: bool(skills.get(skills.split_score(piece)[0]))) or [text]:
        name, rolls = skills.split_score(piece)
        skill = skills.find(name)
        if not skill.spell and skill.scored:  # `craft` means the Craft (alchemy) that it has.
            skill = held_form(sheet, name)
        asked.append((skill, 1 if rolls is None else rolls))
    if any(rolls < 1 for _, rolls in asked) or sum(rolls for _, rolls in asked) > _MOST_ROLLS:
        raise RuleError(f"A number after a skill is how many times to roll: 1 or more, and {_MOST_ROLLS} in all.")
    return asked


def _roll(roster: Roster, skill: Skill, casting: Attribute | None, rng: random.Random) -> str:
    entry = roster.find()
    before = swords_sheet(roster.sheet(entry.character))
    character = career.train(before, skill, rng, casting)
    note = _note(skill, before.score_of(skill), character.career[-1])
    roster.save(entry, character, note)
    return f"{escape(note)}."


def train(roster: Roster, text: str, ability: str | None, rng: random.Random) -> Reply:
    """Once a die is rolled nothing is refused, since that would take a failed roll back."""

    def now() -> SwordsSheet:
        return swords_sheet(roster.sheet(roster.find().character))

    before, said = now(), list[str]()
    asked = _asked(before, text)
    has_spell = any(skill.spell for skill, _ in asked)
    casting = {skill.name: casting_choice(skill, ability) for skill, _ in asked if skill.spell or not has_spell}
    for skill, rolls in asked:
        start = now().score_of(skill)
        for _ in range(rolls):
            if start < rolls <= now().score_of(skill):  # The number may have been meant as the score to reach.
                said.append(f"{escape(skill.name)} has reached {rolls}, the number that you gave, so its rolls stop.")
                break
            try:
                said.append(_roll(roster, skill, casting.get(skill.name), rng))
            except RuleError as why:
                if not said:
                    raise
                said.append(f"⚠️ No more rolls for {escape(skill.name)}. {refusal_text(why)}")
                break
        hero, score = SwordsNumbers(now()), now().score_of(skill)
        does = (
            f"{content.hit_points(hero.creature())} HP" if skill.name == HIT_DICE else what_it_does(hero, skill, score)
        )
        said += [f"Now: {does}."] if does and score > start else []
    advanced = any(now().score_of(skill) > before.score_of(skill) for skill, _ in asked)
    meaning = " A number after a skill is how many times to roll." if any(rolls > 1 for _, rolls in asked) else ""
    heading = f"{bold(before.name)} {'advances!' if advanced else 'does not advance.'}"
    return paged(lines(heading, *said, f"-# {now().xr_left} XR left.{meaning}"))
