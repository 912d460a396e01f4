"""A number on the sheet, part by part."""

from cogs.core.text import bold, escape, fit, lines
from cogs.sheets.effect_text import modifier_words
from rules.content.modifiers import KINDS, Modifier
from rules.engine.character import Hero
from rules.engine.profile import NamedStat
from rules.engine.stats import NOTHING


def _part(part: Modifier) -> str:
    if part.how != "add":
        return f"{modifier_words([part])}, from {part.source}"
    source = f"from {part.source}" if part.source[:1].isdigit() or part.source == "a GM" else part.source
    return f"{part.dice or f'{part.amount:+}'} {source}{f' ({part.kind})' if part.kind in KINDS else ''}"


def _explained(number: NamedStat) -> str:
    name, stat, value, note = number
    if stat is NOTHING and note:
        return f"{escape(name)}: {escape(note)}"
    rows = [f"• {escape(_part(part))}" for part in stat.parts]
    rows += [f"• ~~{escape(_part(part))}~~ only the best of a type counts" for part in stat.outdone]
    rows += [f"• only at times: {escape(modifier_words([part]))} ({escape(part.source)})" for part in stat.possible]
    value = value or f"{stat.total:+}" + "".join(part.dice for part in stat.parts)
    return lines(
        f"{escape(name)}: **{value}**", fit(rows, 850) or "• Nothing adds to it.", note and f"-# {escape(note)}"
    )


def explain(hero: Hero, text: str) -> str:
    hero.profile.sheet.require_scores()
    return f"{bold(hero.name)}'s {lines(*map(_explained, hero.profile.explain(text)))}"
