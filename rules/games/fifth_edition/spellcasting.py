"""A character's spell slots, and the spells that it has prepared."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from propcache.api import cached_property

from rules.content.entries import Spell
from rules.content.features import TOP_LEVEL
from rules.games.fifth_edition.gains import Gain, at_level
from rules.model import Value
from rules.scores.attributes import CASTING, Attribute

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet

PACT_SLOT = "pact slot"
SPELL_KINDS = ("cantrip", "spell")
"""The kinds of choice whose picks are ready to cast."""
_CASTING: dict[str, Attribute] = {key: key for key in CASTING}
_LEVELS_A_STEP = {"full": 1, "half": 2, "third": 3}


class KnownSpell(Value, frozen=True):
    """A cantrip or a prepared spell. One that comes from two sources is listed twice."""

    spell: Spell
    attribute: Attribute
    gain: Gain
    """The feature that gives it."""
    free: int | None = 0
    """How often it is cast with no slot, from the pool of its own name. None is at will."""

    @property
    def is_always_prepared(self) -> bool:
        """It does not count among those that its class prepares."""
        return not self.gain.feature.slots


def is_damaging(spell: Spell) -> bool:
    return bool(spell.damage or any(each.damage for each in spell.choices.values()))


class Spellcasting:
    def __init__(self, sheet: "FifthSheet") -> None:
        self._sheet, self._pack = sheet, sheet.book.pack
        self.casters = {gain.origin.class_name: gain for gain in sheet.features if gain.feature.slots}
        """By class, the feature that makes it a caster."""
        self._picked = {each.gain: each.picks[0] for each in sheet.gained.of_kind.get("casting", ()) if each.picks}

    def attribute_of(self, gain: Gain) -> Attribute:
        """The one that a feature's spells and DC go by. Where nothing says, the character's best."""
        caster = self.casters.get(gain.origin.class_name)
        picked = _CASTING.get(self._picked.get(gain, ""))
        return picked or gain.feature.casting or (caster and caster.feature.casting) or self.best_attribute

    @cached_property
    def best_attribute(self) -> Attribute:
        return max(CASTING, key=self._sheet.scores.__getitem__)

    def _slots_at(self, level: int) -> Sequence[int]:
        return self._pack.spell_slots[min(level, TOP_LEVEL) - 1] if level else ()

    def _alone(self, caster: Gain, level: int = 0) -> Sequence[int]:
        """The slots of one class, as if it were the only one."""
        return self._slots_at(-(-(level or caster.origin.level) // _LEVELS_A_STEP[caster.feature.slots or ""]))

    @cached_property
    def slots(self) -> dict[int, int]:
        """How many, by their level. Of several classes, a half caster's levels round up and a third's down."""
        casters = [gain for gain in self.casters.values() if gain.feature.slots != "pact"]
        if len(casters) == 1:
            return dict(enumerate(self._alone(casters[0]), 1))
        paces = [(gain.origin.level, gain.feature.slots or "") for gain in casters]
        together = sum((level + (pace == "half")) // _LEVELS_A_STEP[pace] for level, pace in paces)
        return dict(enumerate(self._slots_at(together), 1))

    @cached_property
    def pact_slots(self) -> tuple[int, int]:
        """How many, and their level."""
        level = sum(gain.origin.level for gain in self.casters.values() if gain.feature.slots == "pact")
        return at_level(self._pack.pact_slots, level, (0, 0))

    def highest(self, class_name: str, level: int = 0) -> int:
        """The highest level of spell that a class can prepare, now or at an earlier level."""
        if not (caster := self.casters.get(class_name)):
            return 1
        return self.pact_slots[1] if caster.feature.slots == "pact" else len(self._alone(caster, level))

    @cached_property
    def spellbook(self) -> list[Spell]:
        sheet = self._sheet
        return [
            spell for name in dict.fromkeys(sheet.picked("spellbook")) if (spell := sheet.gained.entry("spells", name))
        ]

    @cached_property
    def known(self) -> list[KnownSpell]:
        """By level, and then by name."""
        sheet = self._sheet
        held = [(name, each.gain) for each in sheet.choices if each.kind in SPELL_KINDS for name in each.picks]
        for gain in sheet.features:
            for level, names in gain.feature.spells.items():
                held += [(name, gain) for name in names if level <= gain.origin.level]
        found = [
            KnownSpell(spell, self.attribute_of(gain), gain, self._free(gain) if spell.tier else 0)
            for name, gain in held
            if (spell := sheet.gained.entry("spells", name)) and not self._is_too_early(spell, gain)
        ]
        return sorted(found, key=lambda each: (each.spell.tier, each.spell.name))

    @cached_property
    def by_name(self) -> dict[str, list[KnownSpell]]:
        """The sources of each spell that it knows."""
        found: dict[str, list[KnownSpell]] = {}
        for each in self.known:
            found.setdefault(each.spell.name, []).append(each)
        return found

    def _is_too_early(self, spell: Spell, gain: Gain) -> bool:
        """A written-in subclass or species names no levels, so each spell comes when a full caster could cast it."""
        written = self._sheet.gained.write_ins
        is_written = written and (("subclasses", gain.name) in written or ("races", gain.name) in written)
        return bool(is_written) and 2 * spell.tier - 1 > gain.origin.level

    def _free(self, gain: Gain) -> int | None:
        free = gain.feature.free
        return None if free == "at will" else max(1, self._sheet.worked_out(free, gain)) if free else 0

    @cached_property
    def cantrip_kinds(self) -> set[str]:
        """The prerequisites that its pact cantrips meet."""
        own = [each.spell for each in self.pact_cantrips if is_damaging(each.spell)]
        kinds = {"a damaging cantrip": own, "an attack cantrip": [each for each in own if each.against == "ac"]}
        return {name for name, spells in kinds.items() if spells}

    @property
    def pact_cantrips(self) -> list[KnownSpell]:
        classes = {name for name, gain in self.casters.items() if gain.feature.slots == "pact"}
        return [each for each in self.known if not each.spell.tier and each.gain.origin.class_name in classes]
