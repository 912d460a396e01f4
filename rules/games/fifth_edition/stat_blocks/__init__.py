"""Reads a stat block in the 2014 or the 2024 layout, as copied from a PDF, a web page or Markdown."""

from collections.abc import Iterable

from rules.content.pasted import Keys, PastedLine, Reading, checked_reading, plain_lines
from rules.games.fifth_edition.stat_blocks import casting, series, traits
from rules.games.fifth_edition.stat_blocks.actions import read_action
from rules.games.fifth_edition.stat_blocks.figures import read_figures
from rules.games.fifth_edition.stat_blocks.layout import Paragraph, split_block
from rules.games.fifth_edition.stat_blocks.prose import Prose

_LEGENDARY_ACTIONS = 3
_MAX_SUMMARY = 300


def read_stat_block(text: str, spells: Iterable[str]) -> Reading:
    """`spells` are the names of those that it may cast. What is not understood of an ability is its `by_hand`."""
    block = split_block(plain_lines(text))
    keys, lines, unread = read_figures(block.kind, block.figures)
    unread += block.skipped
    caster = casting.Caster(spells, block.paragraphs, keys)
    abilities: dict[str, Keys] = {}
    for paragraph in block.paragraphs:
        prose = Prose(paragraph.line.text, block.name.text)
        found = _read(paragraph, prose, keys, caster, block.paragraphs)
        if left := prose.unread():
            unread.append(PastedLine(paragraph.line.number, f"{paragraph.name}: {left}"))
            _keep_for_the_table(found, paragraph, left)
        for name, ability in found.items():
            name = name if name not in abilities else f"{name} ({paragraph.takes})"
            abilities[name], lines[name] = ability, paragraph.line
    if any(paragraph.takes == "legendary" for paragraph in block.paragraphs):
        keys["legendary"] = block.legendary or _LEGENDARY_ACTIONS
    series.drop_missing(abilities)
    keys["modifiers"] = ", ".join(dict.fromkeys(keys["modifiers"]))
    keys["abilities"] = abilities
    return checked_reading(block.name, {key: each for key, each in keys.items() if each or each == 0}, unread, lines)


def _read(
    paragraph: Paragraph, prose: Prose, monster: Keys, caster: casting.Caster, every: list[Paragraph]
) -> dict[str, Keys]:
    """The abilities that a paragraph gives. A trait may change the monster instead."""
    if paragraph.takes == "nothing" and traits.read_trait(paragraph, prose, monster):
        return {}
    limits = paragraph.limits
    if prose.find("SELF can't regain hit points or gain temporary hit points"):
        limits["modifiers"] = "no healing and temporary hit points"
    if prose.take(r"(?:failure or success: )?SELF can't take this action again until the start of its next turn"):
        limits |= {"uses": "1", "per": "turn"}
    found = (
        series.read_series(paragraph, prose, every)
        or caster.read(paragraph, prose, limits)
        or read_action(paragraph, prose, monster["modifiers"])
    )
    shared = {"pool": paragraph.name} if len(found) > 1 and limits.keys() & {"uses", "recharge"} else {}
    return {name: ability if "casts" in ability else limits | shared | ability for name, ability in found.items()}


def _keep_for_the_table(found: dict[str, Keys], paragraph: Paragraph, text: str) -> None:
    ability = found.setdefault(paragraph.name, paragraph.limits)
    if ability.keys() - {"takes", "uses", "per", "recharge", "costs", "use", "modifiers"}:
        ability["by_hand"] = f"{ability.get('by_hand', '')} {text}".strip()
    else:
        ability |= {"targets": 0, "summary" if len(text) <= _MAX_SUMMARY else "by_hand": text}
