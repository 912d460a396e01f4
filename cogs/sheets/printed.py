"""The sheet as a PDF or a PNG, both from its game's template."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from cogs.core.text import ALT_LIMIT, clip
from cogs.core.typeset import Layout
from cogs.sheets import content
from rules.character.model import Character, MemberTerms
from rules.content.book import Book
from rules.engine.character import Hero
from rules.engine.sheet_text import Line, Section
from rules.games import hero_of, sheet_of, text_of
from rules.scores.attributes import NAMES, scores_text

_PICTURE_ROWS = 49
"""For each section. A picture cannot turn the page, and a very tall one is unreadable in a chat."""
_PICTURE_PARAGRAPHS = 12


def _section(section: Section, picture: bool) -> dict[str, Any]:
    rows, most = section.lines, _PICTURE_PARAGRAPHS if section.style == "prose" else _PICTURE_ROWS
    if picture and len(rows) > most + 1:
        rows = [*rows[:most], Line(f"…and {len(rows) - most} more in the PDF")]
    return asdict(section) | {"lines": [asdict(row) | ({"about": ""} if picture else {}) for row in rows]}


def _alt(hero: Hero, sections: list[Section]) -> str:
    said = [f"Character sheet of {hero.name}, {content.subtitle(hero)}"]
    if hero.profile.sheet.build.scores:
        said.append(scores_text(tuple(hero.profile.scores.values())))
    figures = (each for each in sections if each.style in ("tiles", "rows", "columns"))
    said += [", ".join(f"{line.name} {line.value}".strip() for line in each.lines) for each in figures]
    return clip(". ".join(said) + ".", ALT_LIMIT)


def lay_out(book: Book, character: Character, terms: MemberTerms, format: str, notes: bool) -> tuple[Layout, str]:
    """What to typeset, and its alt text."""
    hero, picture = hero_of(sheet_of(book, character, terms)), format == "png"
    sections = content.sections(hero, notes, format)
    abilities = [
        Line(name, f"{hero.profile.modifiers[key]:+}", str(hero.profile.scores[key]))
        if character.build.scores
        else Line(name)
        for key, name in NAMES.items()
    ]
    data = {
        "picture": picture,
        "name": character.name,
        "subtitle": content.subtitle(hero),
        "abilities": [asdict(line) for line in abilities],
        "origin": content.under_scores(hero),
        "sections": [_section(each, picture) for each in sections],
    }
    template = Path(__file__).with_name(f"{text_of(hero).layout}.typ")
    return Layout(template, data, "png" if picture else "pdf"), _alt(hero, sections)
