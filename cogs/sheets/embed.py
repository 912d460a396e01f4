"""The sheet as an embed, within Discord's limits however full the character."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple, TypeVar

import discord

from cogs.core.text import block, bold, clip, escape
from cogs.sheets import content
from cogs.sheets.content import Line
from cogs.sheets.gear_text import holdings, item_text
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.play.attacks import Attack, attacks
from rules.play.hero import DEFENCES, TOUCH, Hero
from rules.scores.attributes import Attribute, modifier

T = TypeVar("T")
_DOT = " · "
_STATUS_COLOURS = {"draft": 0xD9A441, "submitted": 0x4A90D9, "playing": 0x3BA55D, "retired": 0x80848E}
_FIELD = 1024
_EMBED = 6000
_FOOTER_ROOM = 300
_HEADING_ROOM = 80


class _Section(NamedTuple):
    name: str
    entries: Sequence[str]
    separator: str = "\n"

    @property
    def size(self) -> int:
        return len(self.separator.join(self.entries)) + len(self.separator)


@lru_cache(maxsize=256)
def _cell(ability: Attribute, score: int) -> str:
    return f"{ability.upper()} {score:>2} ({modifier(score):+})"


def scores_block(whose: Sheet | Hero) -> str:
    """A sheet's lasting scores, or a hero's of the moment. Two columns, so that it does not wrap on a phone."""
    strength, dex, con, intelligence, wis, cha = starmap(_cell, whose.scores.items())
    return block((f"{strength:14}{intelligence}", f"{dex:14}{wis}", f"{con:14}{cha}"))


@lru_cache(maxsize=1024)
def line_text(line: Line) -> str:
    return " ".join(filter(None, [bold(line.name), line.value, line.detail and f"· {line.detail}"]))


def _problem_text(problem: str) -> str:
    return f"• {escape(problem)}"


def _number_text(line: Line) -> str:
    return f"{bold(line.name)} {line.value}"


def _effect_text(line: Line) -> str:
    return clip(" · ".join(filter(None, [bold(line.name), line.value, escape(line.detail)])), _FIELD - 30)


def _attack_text(attack: Attack) -> str:
    return " · ".join(
        filter(None, [f"{bold(attack.weapon.name)} {attack.bonuses}", escape(attack.damage), attack.critical])
    )


def _prose(text: str) -> list[str]:
    """Lines short enough for a field even when every character needs escaping."""
    return [line[at : at + 500] for line in text.splitlines() if line.strip() for at in range(0, len(line), 500)]


def _vitals(hero: Hero) -> list[str]:
    dice = f" · **Hit Dice** {content.hit_dice(hero)}" if hero.sheet.max_hp else ""
    return [
        f"**HP** {content.hit_points(hero)}{dice}",
        f"**Speed** {hero.speed} ft · **Passive Perception** {hero.passive_perception}",
    ]


def _defences(hero: Hero) -> list[str]:
    ac, touch, *saves = [f"**{name}** {hero.defence(name).total:+}" for name in ("AC", TOUCH, *DEFENCES[1:])]
    return [f"{ac} · {touch}", _DOT.join(saves), *map(escape, content.armor_warnings(hero.sheet))]


def _sections(hero: Hero, notes: bool) -> list[_Section]:
    sheet, sections = hero.sheet, []

    def add(name: str, found: Sequence[T], text: Callable[[T], str], separator: str = "\n") -> None:
        if found:
            sections.append(_Section(name, [*map(text, found)], separator))

    add("Problems (waived by a GM)" if sheet.character.waived else "⚠️ Problems", problems(sheet), _problem_text)
    add("Claimed", content.claims(sheet), escape)
    add("Effects", content.effect_lines(hero), _effect_text)
    if sheet.build.scores and not sheet.scores_only:
        sections += [_Section("Vitals", _vitals(hero)), _Section("Defences", _defences(hero))]
        add("Attacks", attacks(hero), _attack_text)
        add("Combat scores", content.combat_scores(sheet), escape, _DOT)
    elif sheet.max_hp:
        sections.append(_Section("Vitals", [f"**HP** {content.hit_points(hero)}"]))
    add("Numbers", content.own_lines(hero), _number_text, _DOT)
    if not sheet.scores_only:
        add("Skills", content.skill_lines(hero), line_text)
        add("Powers", content.power_lines(hero), line_text)
        add("Spells (cast on d20 ≤ score)", content.spell_lines(hero), line_text)
        add("Feats", content.feat_lines(sheet), lambda line: escape(line.name), _DOT)
    if sheet.build.scores:
        add("Bonus spells", content.bonus_spell_lines(sheet), line_text)
    add("Racial traits", content.traits(sheet), escape, _DOT)
    add("Equipment", sheet.character.gear, lambda item: escape(item_text(sheet, item)), _DOT)
    if held := holdings(hero):
        sections.append(_Section(" and ".join(held).capitalize(), [*held.values()], _DOT))
    for line in content.description_lines(sheet, notes):
        add(line.name, _prose(line.detail), escape)
    return sections


def _shares(sections: Sequence[_Section], room: int) -> dict[str, int]:
    """Small sections stay whole, and the large ones split what is left evenly."""
    shares = {}
    for done, section in enumerate(sorted(sections, key=lambda section: section.size)):
        shares[section.name] = min(section.size, room // (len(sections) - done))
        room -= shares[section.name]
    return shares


def _add(embed: discord.Embed, section: _Section, share: int) -> int:
    """Adds as many fields as the share allows, and returns how many entries were left off."""
    if section.size <= min(share, _FIELD):
        embed.add_field(name=section.name, value=section.separator.join(section.entries), inline=False)
        return 0
    fields, kept = [""], 0
    for entry in section.entries:
        share -= len(entry) + len(section.separator)
        if share < 0:
            break
        if len(fields[-1]) + len(section.separator) + len(entry) > _FIELD - 20:
            fields.append("")
        fields[-1] += (section.separator if fields[-1] else "") + entry
        kept += 1
    left_off = len(section.entries) - kept
    if left_off:
        fields[-1] = f"{fields[-1]}\n…and {left_off} more".lstrip()
    for number, value in enumerate(filter(None, fields)):
        embed.add_field(name="\u200b" if number else section.name, value=value, inline=False)
    return left_off


def sheet_embed(sheet: Sheet, notes: bool = False) -> discord.Embed:
    hero, head = Hero(sheet), [escape(content.subtitle(sheet))]
    if sheet.build.scores:
        head += [scores_block(hero), *map(escape, content.origin(sheet))]
    if not sheet.scores_only:
        head += [content.experience(sheet)]
    embed = discord.Embed(
        title=escape(sheet.name), description="\n".join(head), colour=_STATUS_COLOURS[sheet.character.status]
    )
    sections = _sections(hero, notes)
    values = [section.separator.join(section.entries) for section in sections]
    if sum(map(len, values)) <= _FIELD:  # As most sheets do.
        for section, value in zip(sections, values, strict=True):
            embed.add_field(name=section.name, value=value, inline=False)
        return embed
    shares = _shares(sections, _EMBED - len(embed) - _FOOTER_ROOM - _HEADING_ROOM * len(sections) // 2)
    cut = [
        section.name.split(" (")[0].strip("⚠️ ") for section in sections if _add(embed, section, shares[section.name])
    ]
    if cut:
        embed.set_footer(text=f"Left off to fit: more of {', '.join(cut)}. /sheet format:pdf has it all.")
    return embed
