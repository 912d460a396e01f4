"""The sheet as an embed, within Discord's limits however full the character."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, starmap
from typing import Any

import discord

from cogs.core.text import EMBED_LIMIT, FIELD_LIMIT, block, bold, chunks, clip, escape
from cogs.sheets import content
from rules.character.sheet import Sheet
from rules.engine.character import CharacterProfile, Hero
from rules.engine.sheet_text import Line, Section
from rules.model import Value
from rules.scores.attributes import Attribute, modifier

_DOT = " · "
_STATUS_COLOURS = {"draft": 0xD9A441, "submitted": 0x4A90D9, "playing": 0x3BA55D, "retired": 0x80848E}
_FOOTER_ROOM = 300
_HEADING_ROOM = 80


class _SheetEmbed(discord.Embed):
    """It is kept and sent again for as long as its character is unchanged, so its JSON is worked out once."""

    _json: Any = None

    def to_dict(self) -> Any:
        self._json = self._json or super().to_dict()
        return self._json


class _Field(Value, frozen=True):
    name: str
    entries: Sequence[str]
    separator: str = "\n"

    @property
    def size(self) -> int:
        return len(self.separator.join(self.entries)) + len(self.separator)


@lru_cache(maxsize=256)
def _cell(ability: Attribute, score: int) -> str:
    return f"{ability.upper()} {score:>2} ({modifier(score):+})"


def scores_block(whose: Sheet | CharacterProfile) -> str:
    """A sheet's lasting scores, or a hero's of the moment. Two columns, so that it does not wrap on a phone."""
    strength, dex, con, intelligence, wis, cha = starmap(_cell, whose.scores.items())
    return block((f"{strength:14}{intelligence}", f"{dex:14}{wis}", f"{con:14}{cha}"))


@lru_cache(maxsize=1024)
def line_text(line: Line, separator: str = _DOT) -> str:
    figure = " ".join(filter(None, [line.mark, bold(line.name), escape(line.value)]))
    return clip(separator.join(filter(None, [figure, escape(line.detail)])), FIELD_LIMIT - 30)


@lru_cache(maxsize=1024)
def _entry_text(line: Line) -> str:
    return escape(f"{line.mark}{line.name} {line.value}".strip())


def figures_text(lines: Iterable[Line]) -> str:
    """`**HP** 8/8 · **AC** +7`."""
    return _DOT.join([line_text(line, " ") for line in lines])


def _field(section: Section) -> _Field:
    title, lines = section.title, section.lines
    match section.style:
        case "tiles":  # Two rows at most, so that neither wraps on a phone.
            half = len(lines) // 2 if len(lines) > 2 else 0
            return _Field(
                title, [figures_text(lines[:half]), figures_text(lines[half:])] if half else [figures_text(lines)]
            )
        case "list":
            return _Field(title, [*map(_entry_text, lines)], _DOT)
        case "warnings":
            return _Field(f"⚠️ {title}", [f"• {escape(line.name)}" for line in lines])
        case "prose":  # Each is short enough for a field even when every character needs escaping.
            return _Field(
                title, [escape(row.name[at : at + 500]) for row in lines for at in range(0, len(row.name), 500)]
            )
    return _Field(title, [*map(line_text, lines)])


def _shares(sections: Sequence[_Field], room: int) -> dict[str, int]:
    """Small sections stay whole, and the large ones split what is left evenly."""
    shares = {}
    for done, section in enumerate(sorted(sections, key=lambda section: section.size)):
        shares[section.name] = min(section.size, room // (len(sections) - done))
        room -= shares[section.name]
    return shares


def _add(embed: discord.Embed, section: _Field, share: int) -> int:
    """Adds as many fields as the share allows, and returns how many entries were left off."""
    if section.size <= min(share, FIELD_LIMIT):
        embed.add_field(name=section.name, value=section.separator.join(section.entries), inline=False)
        return 0
    sizes = accumulate(len(entry) + len(section.separator) for entry in section.entries)
    kept = [entry for entry, size in zip(section.entries, sizes, strict=True) if size <= share]
    fields, left_off = chunks(kept, FIELD_LIMIT - 20, section.separator) or [""], len(section.entries) - len(kept)
    if left_off:
        fields[-1] = f"{fields[-1]}\n…and {left_off} more".lstrip()
    for number, value in enumerate(filter(None, fields)):
        embed.add_field(name="\u200b" if number else section.name, value=value, inline=False)
    return left_off


def sheet_embed(hero: Hero, notes: bool = False) -> discord.Embed:
    sheet = hero.profile.sheet
    scores = [scores_block(hero.profile)] if sheet.build.scores else []
    head = [escape(content.subtitle(hero)), *scores, *map(escape, content.under_scores(hero))]
    title, description = escape(sheet.name), "\n".join(head)
    embed = _SheetEmbed(title=title, description=description, colour=_STATUS_COLOURS[sheet.character.status])
    sections = [_field(section) for section in content.sections(hero, notes)]
    room = EMBED_LIMIT - len(title) - len(description) - _FOOTER_ROOM - _HEADING_ROOM * len(sections) // 2
    values = [section.separator.join(section.entries) for section in sections]
    sizes = [len(value) + len(_DOT) for value in values]
    if sum(sizes) <= room and max(sizes, default=0) <= FIELD_LIMIT:  # As most sheets do.
        for section, value in zip(sections, values, strict=True):
            embed.add_field(name=section.name, value=value, inline=False)
        return embed
    shares = _shares(sections, room)
    cut = [
        section.name.split(" (")[0].strip("⚠️ ") for section in sections if _add(embed, section, shares[section.name])
    ]
    if cut:
        embed.set_footer(text=f"Left off to fit: more of {', '.join(cut)}. /sheet format:pdf has it all.")
    return embed
