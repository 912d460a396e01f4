"""Which spells a choice of cantrips, of prepared spells or for a spellbook allows."""

from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING

from rules.content.entries import Spell
from rules.games.fifth_edition.gains import Choice, at_level
from rules.names import listing

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet


def too_high(sheet: "FifthSheet", choice: Choice, more: Iterable[str]) -> str:
    """A draft's spellbook grew level by level, so only its later picks can be high spells. Empty if these fit."""
    if choice.kind != "spellbook" or not sheet.character.is_draft:
        return ""
    spells = (sheet.gained.entry("spells", name) for name in (*choice.picks, *more))
    tiers, gain = [spell.tier for spell in spells if spell], choice.gain
    for level in range(gain.feature.level, gain.origin.level):
        highest = sheet.spellcasting.highest(gain.origin.class_name, level)
        room = choice.count - at_level(choice.spec.counts, level, choice.spec.count)
        if tiers[-1] > highest and sum(tier > highest for tier in tiers) > room:
            return f"is too high: by this level, only {room} of its spells can be above level {highest}"
    return ""


class SpellRule:
    """For one choice, which may hold dozens of spells. What is the same for all of them is worked out once."""

    def __init__(self, sheet: "FifthSheet", choice: Choice, fresh: bool) -> None:
        spec, gain = choice.spec, choice.gain
        self._sheet, self._choice, self._fresh = sheet, choice, fresh
        highest = sheet.spellcasting.highest(gain.origin.class_name) if spec.highest is None else spec.highest
        self._lowest, self._highest = (0, 0) if choice.kind == "cantrip" else (spec.lowest, highest)
        self._among = set(spec.among)
        self._is_narrow = bool(spec.school or spec.only)
        self._prepares = bool(gain.feature.slots)

    def why_not(self, spell: Spell) -> str:
        """A phrase that follows its name, or nothing if it is allowed."""
        sheet, choice, name = self._sheet, self._choice, spell.name
        if not self._lowest <= spell.tier <= self._highest:
            return self._wrong_level(spell)
        if "spellbook" in self._among:
            if name not in sheet.gained.picked["spellbook"]:
                return "is not in the spellbook"
        elif self._is_foreign(spell) and (why := self._why_not_foreign(spell)):
            return why
        if self._is_narrow and (why := self._wrong_kind(spell)):
            return why
        if choice.kind == "spellbook":
            taken = sheet.gained.why_taken(choice, name, self._fresh)
            return taken or (too_high(sheet, choice, [name]) if self._fresh else "")
        for known in sheet.spellcasting.by_name.get(name, ()) if self._prepares else ():
            if known.gain is not choice.gain and known.gain.origin.class_name == choice.gain.origin.class_name:
                return f"is always prepared, from {known.gain.name}"
        return ""

    def _wrong_level(self, spell: Spell) -> str:
        lowest, highest = self._lowest, self._highest
        wanted = "cantrips" if not highest else f"level {lowest}" + (f" to {highest}" if highest > lowest else "")
        return f"is {f'a level {spell.tier} spell' if spell.tier else 'a cantrip'}, and this takes {wanted}"

    def _is_foreign(self, spell: Spell) -> bool:
        """It is not on its classes' lists, and is neither named nor written in."""
        if not self._among or not self._among.isdisjoint(spell.classes):
            return False
        return not (spell.name in self._among or self._sheet.write_in("spells", spell.name))

    def _why_not_foreign(self, spell: Spell) -> str:
        """A feature may add its list. A draft has only as many from there as it has gained or replaced since."""
        sheet, choice = self._sheet, self._choice
        spec, origin = choice.spec, choice.gain.origin
        givers = [gain for gain in sheet.giving["spell lists"] if gain.origin.class_name == origin.class_name]
        levels = [gain.feature.level for gain in givers if not set(gain.feature.spell_lists).isdisjoint(spell.classes)]
        if not (self._prepares and spell.tier and levels):
            return f"is no {listing(spec.among, 'or')} spell"
        if not sheet.character.is_draft or spec.changes != "one a level":
            return ""
        before = min(levels) - 1
        room = choice.count - at_level(spec.counts, before, spec.count) + origin.level - before
        earlier = (sheet.gained.entry("spells", name) for name in takewhile(spell.name.__ne__, choice.picks))
        if sum(self._is_foreign(each) for each in earlier if each) < room:
            return ""
        return f"is one too many: by this level, only {room} of its spells can be from other classes' lists"

    def _wrong_kind(self, spell: Spell) -> str:
        spec = self._choice.spec
        if self._sheet.write_in("spells", spell.name):
            return ""
        if spec.school and spell.school != spec.school:
            return f"is not of the {spec.school} school"
        if spec.only == "rituals" and not spell.ritual:
            return "is not a ritual"
        if spec.only == "actions" and (spell.takes != "action" or spell.is_slow):
            return "does not take an action to cast"
        return ""
