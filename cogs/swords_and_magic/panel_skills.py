"""The skills page of the /build panel: a kind, then a skill, then a score."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice

from cogs.building import drafts
from cogs.building.panel_parts import NOTICE_ROOM, Page, Panel, allows, token
from cogs.core.client import Interaction
from cogs.core.controls import Control, Style, button, menu, option
from cogs.core.replies import Reply
from cogs.core.text import FIELD_LIMIT, clip, escape, fit, lines
from cogs.rulebook.entries import skill_text
from cogs.sheets import content
from cogs.sheets.advice import problem_list
from cogs.swords_and_magic.buying import set_skill
from db.roster import Roster
from rules.character.problems import problems
from rules.content.equipment import UNARMED, UNARMED_COMBAT
from rules.content.skills import MAX_SPECIALTY, Skill
from rules.errors import RuleError
from rules.games import hero_of, text_of
from rules.games.swords_and_magic import building
from rules.games.swords_and_magic.numbers import SwordsNumbers
from rules.games.swords_and_magic.problems import unmet, why_not_skill
from rules.games.swords_and_magic.sheet import SwordsSheet, swords_sheet
from rules.games.swords_and_magic.skill_text import what_it_does
from rules.names import clean_name
from rules.scores.attributes import CASTING
from rules.scores.cost_tables import TOP_SCORE

_MOST_FORMS = 100
_KINDS = {
    "core": "Hit Dice and defences",
    "weapon": "Weapons",
    "ordinary": "Ordinary skills",
    "extraordinary": "Extraordinary skills",
    "supernatural": "Supernatural skills",
    "feat": "Feats",
    **{f"tier{tier}": f"Spells of tier {tier}" for tier in range(10)},
    "ability": "Ability increases",
}


def _kind(skill: Skill) -> str:
    return f"tier{skill.spell.tier}" if skill.spell else skill.kind


def _place(skill: Skill) -> str:
    """Alphabetical, but Hit Dice, defences and abilities keep the book's order."""
    return "" if skill.kind in ("core", "ability") else skill.name


def _forms(sheet: SwordsSheet, skill: Skill) -> list[Skill]:
    """Of a feat that is for any one weapon, only the forms for the character's own are offered."""
    skills = sheet.book.skills
    specialties = skills.specialties(skill.name)
    if specialties is None:
        return [skill]
    names: Iterable[str] = specialties.entries
    if specialties.kind == "weapon":
        names = [name for name in names if sheet.score(UNARMED_COMBAT if name == UNARMED else name)]
    return [skills.find(f"{skill.name} ({each})") for each in islice(names, _MOST_FORMS)]


def _known(sheet: SwordsSheet) -> dict[str, Skill]:
    """By token: the character's own first, then the rest."""
    rest = (form for skill in sorted(sheet.book.skills.all.values(), key=_place) for form in _forms(sheet, skill))
    return {token(skill.name): skill for skill in (*(held.skill for held in sheet.skills.values()), *rest)}


def take_step(_: Interaction, roster: Roster, step: str, page: Page, value: str, then: list[Reply]) -> Page:
    """Sets the score, the casting ability or the specialty of the page's skill."""
    sheet = swords_sheet(drafts.sheet_to_price(roster))
    if (skill := _known(sheet).get(page.subject)) is None:
        raise RuleError("That skill is no longer on the sheet. Pick it again.")
    if step == "spec":
        specialty = sheet.book.skills.find(f"{skill.base} ({clean_name(value, 'A specialty', MAX_SPECIALTY)})")
        draft = drafts.open_draft(roster)
        draft.save(building.specialise(swords_sheet(draft.sheet), skill, specialty), f"Took {specialty.name}")
        return replace(page, subject=token(specialty.name))
    if step == "cast":
        set_skill(roster, skill, sheet.score_of(skill) or 1, building.casting_choice(skill, value))
    elif int(value) != sheet.score_of(skill):
        set_skill(roster, skill, int(value))
    return page


def _skill_menu(panel: Panel, kind: str, shown: Skill | None) -> list[Control]:
    sheet, options, picked = swords_sheet(panel.sheet), [], shown and token(shown.name)
    for key, skill in _known(sheet).items():
        if _kind(skill) == kind and (key == picked or sheet.score(skill.name) or not why_not_skill(sheet, skill)):
            score, row = sheet.score_of(skill), skill.row or skill.spell
            about = row.summary if row else f"{skill.weapon.damage} {skill.weapon.damage_kind}" if skill.weapon else ""
            label = f"✓ {skill.at(score)}" if score and not skill.ability else skill.name
            options.append(
                option(label, key, " · ".join(filter(None, [f"{skill.cost} XR", about.strip()])), key == picked)
            )
    custom_id = panel.id("pick", "skill", Page("skills", kind))
    return [menu("Pick one", custom_id, options, panel.page.menu_page)] if options else []


def _score_controls(panel: Panel, skill: Skill) -> list[list[Control]]:
    sheet = swords_sheet(panel.sheet)
    now, can_set = sheet.score_of(skill), partial(allows, building.set_skill, sheet)
    lower = button("−" if skill.scored else "Remove", panel.id("score", now - 1), enabled=can_set(skill, now - 1))
    price = building.price_of(sheet, skill, now + 1)
    label = ("+" if skill.scored else "Take") + (f" ({price} XR)" if price is not None else "")
    row = [lower, button(label, panel.id("score", now + 1), Style.primary, can_set(skill, now + 1))]
    if skill.spell:
        casting = sheet.casting_ability(skill.name)
        row += [
            button(
                f"✓ {a.title()}" if a == casting else a.title(),
                panel.id("cast", a),
                enabled=bool(now) and a != casting and can_set(skill, now, a),
            )
            for a in CASTING
        ]
    elif skill.row and skill.row.repeatable and not sheet.book.skills.specialties(skill.base):
        fresh = sheet.book.skills.find(f"{skill.base} (new)")
        paid_plain = skill.name in sheet.purchases and not skill.specialty
        row.append(button("Specialty…", panel.id("ask", "spec"), enabled=paid_plain or can_set(fresh, 1)))
    if not skill.scored:
        return [row]
    options = []
    for score in range(bool(skill.ability), TOP_SCORE + 1):
        if score == now or can_set(skill, score):
            change = building.price_of(sheet, skill, score) or 0
            about = "now" if score == now else f"costs {change} XR" if change >= 0 else f"refunds {-change} XR"
            options.append(option(skill.at(score), score, about))
    options = options or [option(skill.at(now), now)]
    return [[menu("Jump to a score", panel.id("score"), options, enabled=len(options) > 1)], row]


def draw(panel: Panel) -> Reply:
    sheet, subject = swords_sheet(panel.sheet), panel.page.subject
    skill = _known(sheet).get(subject)
    kind = _kind(skill) if skill else subject if subject in _KINDS else "core"
    held = [escape(each.skill.at(each.score)) for each in sheet.skills.values()]
    embed = panel.embed(
        "skills",
        f"**{text_of(sheet).progress()}**",
        f"**HP** {content.hit_points(hero_of(sheet))}",
        fit(held, 1200, " · "),
    )
    if skill:
        now = sheet.score_of(skill)
        does, missing = what_it_does(SwordsNumbers(sheet), skill, now), unmet(sheet, skill, now + 1)
        state = clip(lines(does and f"**Now** {does}", missing and f"🔒 It needs {escape(missing)}."), 400)
        about = lines(clip(skill_text(sheet.book, skill), FIELD_LIMIT - 1 - len(state)), state)
        embed.add_field(name=escape(skill.at(now)), value=about)
    kinds = [option(label, key, chosen=key == kind) for key, label in _KINDS.items()]
    first = "" if sheet.max_hp else " A Hit Die comes first."
    return panel.reply(
        lines(
            problem_list(problems(sheet), NOTICE_ROOM),
            "Set its score." if skill else f"Pick a kind, then one of that kind.{first}",
        ),
        embed,
        [menu("Pick a kind", panel.id("pick", "kind", Page("skills")), kinds)],
        _skill_menu(panel, kind, skill),
        *(_score_controls(panel, skill) if skill else []),
        panel.footer(),
    )
