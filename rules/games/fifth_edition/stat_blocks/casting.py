"""Spellcasting: one ability for each spell."""

import re
from collections.abc import Iterable, Sequence

from rules.content.monsters import BASE_DC
from rules.content.pasted import Keys
from rules.games.fifth_edition.stat_blocks.layout import Paragraph
from rules.games.fifth_edition.stat_blocks.prose import ATTRIBUTE, Prose
from rules.scores.attributes import ATTRIBUTES

_HEADING = r"(?:cantrips \()?at will\)?:|(\d+) ?/ ?day( each)?:|(\d)(?:st|nd|rd|th)[ -]level \((\d+) slots?\):"
_LEVEL = r"(?: \((?:level (\d) version|(\d)(?:st|nd|rd|th)[ -]level[a-z ]*)\))?"
_HOW = (
    r"(?:on itself|in response to (?:the|that) spell's trigger|requiring no [a-z ]+ components)"
    r"|using (?:the same|\w+ as(?: the)?) spell-?casting ability(?: as spellcasting)?|\(spell save dc[^)]*\)"
    r"|SELF (?:uses spellcasting to cast|casts|can innately cast)|\bspell\b"
)


class Caster:
    """A monster casts with the numbers that a paragraph gives, or else with those of its Spellcasting."""

    def __init__(self, spells: Iterable[str], paragraphs: Sequence[Paragraph], monster: Keys) -> None:
        self._spells = {name.lower(): name for name in spells}
        self._monster = monster
        self._usual = next((each.line.text.lower() for each in paragraphs if "Spellcasting" in each.name), "")

    def _numbers(self, text: str) -> Keys:
        text = text if re.search(rf"save dc|using (?:{ATTRIBUTE})", text) else self._usual
        if found := re.search(r"save dc (\d+)", text):
            dc = int(found[1])
        elif found := re.search(ATTRIBUTE, text):
            score = dict(zip(map(str, ATTRIBUTES), self._monster["scores"], strict=True))[found[0][:3]]
            cr = self._monster["cr"]
            dc = BASE_DC + score // 2 - 5 + max(2, (cr + 7) // 4 if isinstance(cr, int) else 0)
        else:
            return {}
        bonus = re.search(r"([+-]\d+) to hit", text)
        return {"dc": dc, "bonus": int(bonus[1]) if bonus else dc - BASE_DC}

    def _take_spells(self, prose: Prose) -> list[Keys]:
        text = prose.written.lower()
        names = sorted((name for name in self._spells if name in text), key=len, reverse=True)
        found = prose.take_each(rf"\b({'|'.join(map(re.escape, names))})\b{_LEVEL}") if names else ()
        return [
            {"casts": self._spells[each[1]]} | ({"at_tier": int(tier)} if (tier := each[2] or each[3]) else {})
            for each in found
        ]

    def read(self, paragraph: Paragraph, prose: Prose, limits: Keys) -> dict[str, Keys]:
        numbers = self._numbers(prose.written.lower())
        if prose.find(_HEADING) and prose.find("spell"):
            return self._lists(prose, numbers | ({} if paragraph.takes == "nothing" else limits))
        sentence = prose.sentences()[0] if prose.written else prose
        start = sentence.find(r"\b(?:casts|uses spellcasting to cast|can innately cast) ")
        if not start or (paragraph.takes == "nothing" and "innately" not in start[0]):
            return {}
        if paragraph.takes == "nothing":
            limits = {key: each for key, each in limits.items() if key != "takes"}
            prose.take(r"its innate spellcasting ability is \w+")
        end = sentence.part(start.end()).find(r" (?:requiring|using|and it|on itself|in response)\b")
        spells = self._take_spells(sentence.part(start.end(), end.start() if end else None))
        for _ in sentence.take_each(_HOW) if spells else ():
            pass
        if len(spells) == 1:
            is_unnamed = paragraph.name in ("Spellcasting", "Innate Spellcasting")
            return {spells[0]["casts"] if is_unnamed else paragraph.name: spells[0] | numbers | limits}
        shared = {"pool": paragraph.name} if limits.keys() & {"uses", "recharge"} else {}
        return {spell["casts"]: spell | numbers | limits | shared for spell in spells}

    def _lists(self, prose: Prose, common: Keys) -> dict[str, Keys]:
        headings = list(prose.take_each(_HEADING))
        prose.part(prose.start, headings[0].start()).take_all()
        abilities = {}
        for heading, end in zip(headings, [*(each.start() for each in headings[1:]), prose.end], strict=True):
            uses, each, tier, slots = heading.groups()
            listed = prose.part(heading.end(), end)
            remarks = {remark.start(): remark for remark in listed.take_each(r" \((?!level \d|\d\w\w[ -]level)[^)]*\)")}
            spells = self._take_spells(listed)
            limit = {"uses": uses or slots} if uses or slots else {}
            if slots or (uses and not each and len(spells) > 1):
                limit["pool"] = f"Level {tier} slots" if slots else f"{uses}/day spells"
            for spell in spells:
                abilities[spell["casts"]] = spell | common | limit
            for start, remark in remarks.items():
                before = prose.part(heading.end(), start).written.lower()
                if name := max((name for name in abilities if before.endswith(name.lower())), key=len, default=""):
                    abilities[name]["summary"] = prose.part(*remark.span()).written.strip("()")[:300]
        return abilities
