"""The sheet as a PDF or a PNG, both from sheet.typ. It runs in a worker process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cogs.core.text import clip
from cogs.core.typeset import typeset
from cogs.sheets import content
from cogs.sheets.content import Line
from cogs.sheets.gear_text import holdings, item_text
from rules.character.model import Character, MemberTerms
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.games import sheet_of
from rules.play.hero import DEFENCES, TOUCH, Hero
from rules.scores.attributes import NAMES, scores_text

_PICTURE_ROWS = 49
"""For each list. A picture cannot turn the page, and a very tall one is unreadable in a chat."""
_PICTURE_PARAGRAPHS = 12
"""For each part of the description."""
_ALT_LIMIT = 1024


def _plain(texts: Sequence[str]) -> list[Line]:
    return [Line(text) for text in texts]


def _capped(text: str, picture: bool) -> str:
    """Without blank lines, and in a picture, without too many others."""
    rows = [row for row in text.splitlines() if row.strip()]
    if picture and len(rows) > _PICTURE_PARAGRAPHS + 1:
        rows[_PICTURE_PARAGRAPHS:] = [f"…and {len(rows) - _PICTURE_PARAGRAPHS} more lines in the PDF"]
    return "\n".join(rows)


def _data(sheet: Sheet, picture: bool, notes: bool) -> dict[str, Any]:
    hero = Hero(sheet)
    scored = sheet.build.scores is not None
    full = scored and not sheet.scores_only
    lists = {
        "problems": _plain(problems(sheet)),
        "claims": _plain(content.claims(sheet)),
        "numbers": [
            *([Line("Hit points", content.hit_points(hero))] if sheet.scores_only and sheet.max_hp else []),
            *content.own_lines(hero),
        ],
        "effects": content.effect_lines(hero),
        "attacks": content.attack_lines(hero) if full else [],
        "combat_scores": _plain(content.combat_scores(sheet)) if full else [],
        "skills": [] if sheet.scores_only else content.skill_lines(hero, untrained_too=scored and not picture),
        "powers": [] if sheet.scores_only else content.power_lines(hero),
        "spells": [] if sheet.scores_only else content.spell_lines(hero),
        "feats": [] if sheet.scores_only else content.feat_lines(sheet),
        "bonus_spells": content.bonus_spell_lines(sheet) if scored else [],
        "traits": _plain(content.traits(sheet)),
        "gear": _plain([item_text(sheet, item) for item in sheet.character.gear]),
        "description": [
            row._replace(detail=_capped(row.detail, picture)) for row in content.description_lines(sheet, notes)
        ],
    }
    for name, rows in lists.items():
        if picture and len(rows) > _PICTURE_ROWS + 1:
            lists[name] = [*rows[:_PICTURE_ROWS], Line(f"…and {len(rows) - _PICTURE_ROWS} more in the PDF")]
    bonuses = {name: hero.defence(name) for name in DEFENCES}
    vitals = {
        "hp": content.hit_points(hero),
        "max_hp": hero.max_hp,
        "hit_dice": content.hit_dice(hero),
        "speed": f"{hero.speed} ft",
        "touch": f"{hero.defence(TOUCH).total:+}",
        "perception": hero.passive_perception,
        "defences": [
            Line(
                name, f"{bonus.total:+}", ", ".join(f"{p.source} {p.amount:+}" for p in bonus.parts if p.amount)
            )._asdict()
            for name, bonus in bonuses.items()
        ],
        "warnings": content.armor_warnings(sheet),
    }
    return {
        "picture": picture,
        "name": sheet.name,
        "subtitle": content.subtitle(sheet),
        "waived": sheet.character.waived,
        "abilities": [
            Line(name, f"{hero.modifiers[a]:+}" if scored else "", str(hero.scores[a]) if scored else "")._asdict()
            for a, name in NAMES.items()
        ],
        "origin": content.origin(sheet) + ([] if sheet.scores_only else [content.experience(sheet)]),
        "holdings": [Line(name, value)._asdict() for name, value in holdings(hero).items()],
        "vitals": vitals if full else None,
        **{name: [row._asdict() for row in rows] for name, rows in lists.items()},
    }


def _alt(sheet: Sheet) -> str:
    hero = Hero(sheet)
    said = [f"Character sheet of {sheet.name}, {content.subtitle(sheet)}"]
    if sheet.build.scores:
        said.append(scores_text(tuple(hero.scores.values())))
        if not sheet.scores_only:
            said.append(f"Hit points {content.hit_points(hero)}")
            said.append(", ".join(f"{name} {hero.defence(name).total:+}" for name in DEFENCES))
            said.append(", ".join(held.skill.at(held.score) for held in sheet.skills.values()))
        elif sheet.max_hp:
            said.append(f"Hit points {content.hit_points(hero)}")
        said.append(", ".join(f"{line.name} {line.value}" for line in content.own_lines(hero)))
    return clip(". ".join(filter(None, said)) + ".", _ALT_LIMIT)


def draw(book: Book, character: Character, terms: MemberTerms, format: str, notes: bool) -> tuple[bytes, str]:
    """The file and its alt text."""
    sheet = sheet_of(book, character, terms)
    picture = format == "png"
    return typeset(
        Path(__file__).with_name("sheet.typ"), _data(sheet, picture, notes), "png" if picture else "pdf"
    ), _alt(sheet)
