"""Finds the parts of a stat block: its name, its kind, its figures, and a paragraph for each trait or action."""

import re
from typing import NamedTuple, get_args

from rules.content.abilities import Cost
from rules.content.outcomes import Size
from rules.content.pasted import Keys, PastedLine, joined

SIZES = "|".join(get_args(Size))
_KIND = re.compile(rf"(?:{SIZES})\b(?: or \w+)? .*(?:,|\b(?:unaligned|neutral|evil|good|any)\b)", re.IGNORECASE)
_FIRST_FIGURE = re.compile(r"(?:armou?r class|ac|hit points|hp|initiative)\b", re.IGNORECASE)
_HEADINGS: dict[str, Cost | None] = {
    **{"traits": "nothing", "actions": "action", "bonusactions": "bonus", "reactions": "reaction"},
    **{"legendaryactions": "legendary"},
    **dict.fromkeys(("lairactions", "regionaleffects", "mythicactions", "description")),
}
_WORD = r"[A-Z][A-Za-z'/-]*"
_NAME = rf"{_WORD}(?: (?:{_WORD}|of|the|and|or|to|with|in|on|from|for|a|an|by)){{0,6}}"
_SHORT_NAME = rf"(?!(?:The|It|Its|If|A|An|On|Each|This|Half)\b){_WORD}(?: [a-z]+){{1,2}}"
_TITLE = re.compile(
    rf"(?:Variant: )?({_NAME}|{_SHORT_NAME}(?=\. \w| \())(?: ?\(([^()]*)\))?(?:\.|:(?= (?:Melee|Ranged)))(?: |$)"
)
_SPELL_LIST = re.compile(r"at will\)?:|/day(?: each)?:|slots?\):", re.IGNORECASE)
_LEGENDARY = re.compile(r"legendary action uses: (\d+)|can take (\d+) legendary actions", re.IGNORECASE)


class Paragraph(NamedTuple):
    name: str
    note: str
    """What stands in brackets after its name."""
    takes: Cost
    line: PastedLine

    @property
    def limits(self) -> Keys:
        """What it takes of a turn, and how often it can be used."""
        keys: Keys = {} if self.takes == "action" else {"takes": self.takes}
        for part in filter(None, re.split(r" ?; ?", self.note.lower())):
            if found := re.fullmatch(r"recharges? ([1-6])(?: ?[-—] ?6)?", part):
                keys["recharge"] = int(found[1])
            elif found := re.match(r"(\d+) ?/ ?(day|turn)", part):
                keys |= {"uses": found[1]} | ({"per": "turn"} if found[2] == "turn" else {})
            elif re.match(r"recharges? after .*rest", part):
                keys |= {"uses": "1"} | ({"per": "short rest"} if "short" in part else {})
            elif found := re.match(r"costs (\d) actions", part):
                keys["costs"] = int(found[1])
            else:
                keys["use"] = part[:40]
        return keys


class Block(NamedTuple):
    name: PastedLine
    kind: PastedLine
    figures: list[PastedLine]
    paragraphs: list[Paragraph]
    legendary: int
    skipped: list[PastedLine]


def _heading(line: PastedLine) -> str:
    return re.sub("[ :.]", "", line.text.lower())


def _title(lines: list[PastedLine], at: int) -> re.Match[str] | None:
    """A name's brackets may run on to the next line."""
    is_open = lines[at].text.count("(") > lines[at].text.count(")")
    return _TITLE.match(joined(lines[at : at + 1 + is_open]).text)


def split_block(lines: list[PastedLine]) -> Block:
    first = next((at for at, line in enumerate(lines) if _FIRST_FIGURE.match(line.text)), None)
    if first is None:
        raise lines[min(2, len(lines) - 1)].fault("expected Armor Class or AC, on a line of its own")
    kind = next((at for at in reversed(range(first)) if _KIND.match(lines[at].text)), first - 1)
    if kind < 1:
        raise lines[0].fault("a stat block begins with its name, and then a line such as Medium Humanoid")
    ends = (at for at in range(first, len(lines)) if _heading(lines[at]) in _HEADINGS or _title(lines, at))
    end = next(ends, len(lines))
    if second := next(
        (line for line in lines[end:] if re.match(r"(Armor Class|AC):? \d+( \(| In|$)", line.text)), None
    ):
        raise second.fault("this looks like a second monster. Paste one at a time")
    paragraphs, loose = _paragraphs(lines[end:])
    uses = [found for line in loose if (found := _LEGENDARY.search(line.text))]
    skipped = [*lines[: kind - 1], *(line for line in loose if not _LEGENDARY.search(line.text))]
    legendary = int(uses[0][1] or uses[0][2]) if uses else 0
    return Block(lines[kind - 1], joined(lines[kind:first]), lines[first:end], paragraphs, legendary, skipped)


def _paragraphs(lines: list[PastedLine]) -> tuple[list[Paragraph], list[PastedLine]]:
    """Also the text that stands under no name."""
    groups: list[tuple[Cost | None, list[PastedLine]]] = []
    takes: Cost | None = "nothing"
    current: list[PastedLine] = []
    for at, line in enumerate(lines):
        if _heading(line) in _HEADINGS:
            takes, current = _HEADINGS[_heading(line)], []
            if takes:
                continue
        if line.text.isdecimal() and current and current[-1].text.endswith("."):  # A page's number.
            continue
        may_end = current and (current[-1].text.endswith((".", ".)", ":")) or _SPELL_LIST.search(joined(current).text))
        is_attack = re.match(r"[^.]*\. (?:Melee|Ranged) .*Attack", line.text)
        if not current or (takes and (may_end or is_attack) and _title(lines, at)):
            groups.append((takes, current := []))
        current.append(line)
    paragraphs, loose = [], []
    for takes, group in groups:
        line = joined(group)
        if takes and (title := _TITLE.match(line.text)):
            paragraphs.append(
                Paragraph(title[1], title[2] or "", takes, PastedLine(line.number, line.text[title.end() :]))
            )
        else:
            loose.append(line)
    return paragraphs, loose
