"""A character's spell slots, and the spells that it has prepared."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter

from propcache.api import cached_property

from rules.content.entries import TOP_TIER, Spell
from rules.content.features import TOP_LEVEL
from rules.content.formulas import average
from rules.content.pack import Pack
from rules.games.fifth_edition.build_gains import Gains
from rules.games.fifth_edition.gains import Gain, at_level
from rules.model import Value
from rules.scores.attributes import CASTING, Attribute, modifiers_for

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


def is_damaging(spell: Spell) -> bool:
    return bool(spell.damage or any(each.damage for each in spell.choices.values()))


class Spellcasting:
    """It holds no sheet, so that a sheet is freed as soon as it is done with, and not by the garbage collector."""

    def __init__(self, gained: Gains, pack: Pack, scores: Mapping[Attribute, int]) -> None:
        self._gained, self._pack, self._scores = gained, pack, scores
        self.casters = {gain.origin.class_name: gain for gain in gained.giving["slots"]}
        """By class, the feature that makes it a caster."""
        self._picked = {each.gain: each.picks[0] for each in gained.of_kind["casting"] if each.picks}

    def attribute_of(self, gain: Gain) -> Attribute:
        """The one that a feature's spells and DC go by. Where nothing says, the character's best."""
        caster = self.casters.get(gain.origin.class_name)
        picked = _CASTING.get(self._picked.get(gain, ""))
        return picked or gain.feature.casting or (caster and caster.feature.casting) or self.best_attribute

    @cached_property
    def best_attribute(self) -> Attribute:
        return max(CASTING, key=self._scores.__getitem__)

    def _slots_at(self, level: int) -> Sequence[int]:
        return self._pack.spell_slots[min(level, TOP_LEVEL) - 1] if level else ()

    def _alone(self, caster: Gain, level: int = 0) -> Sequence[int]:
        """The slots of one class, as if it were the only one."""
        return self._slots_at(-(-(level or caster.origin.level) // _LEVELS_A_STEP[caster.feature.slots or ""]))

    @cached_property
    def slots(self) -> dict[int, int]:
        """How many, by their level. Of several classes, a half caster's levels round up and a third's down."""
        casters = [gain for gain in self.casters.values() if gain.feature.slots != "pact"]
        if len(casters) < 2:
            return dict(enumerate(self._alone(casters[0]), 1)) if casters else {}
        paces = [(gain.origin.level, gain.feature.slots or "") for gain in casters]
        together = sum((level + (pace == "half")) // _LEVELS_A_STEP[pace] for level, pace in paces)
        return dict(enumerate(self._slots_at(together), 1))

    @cached_property
    def pact_slots(self) -> tuple[int, int]:
        """How many, and their level."""
        level = sum([gain.origin.level for gain in self.casters.values() if gain.feature.slots == "pact"])
        return at_level(self._pack.pact_slots, level, (0, 0))

    def highest(self, class_name: str, level: int = 0) -> int:
        """The highest level of spell that a class can prepare, now or at an earlier level."""
        if not (caster := self.casters.get(class_name)):
            return 1
        return self.pact_slots[1] if caster.feature.slots == "pact" else len(self._alone(caster, level))

    @cached_property
    def spellbook(self) -> list[Spell]:
        names = dict.fromkeys(self._gained.picked["spellbook"])
        return [spell for name in names if (spell := self._gained.entry("spells", name))]

    @cached_property
    def known(self) -> list[KnownSpell]:
        """By level, and then by name."""
        found: list[KnownSpell] = []
        for choice in self._gained.choices:
            if choice.kind in SPELL_KINDS:
                found += self._given_by(choice.gain, choice.picks)
        for gain in self._gained.giving["spells"]:
            found += self._given_by(gain, gain.spells)
        return sorted(found, key=attrgetter("spell.tier", "spell.name"))

    def _given_by(self, gain: Gain, names: Sequence[str]) -> list[KnownSpell]:
        attribute, highest = self.attribute_of(gain), self._highest_from(gain)
        free = self._free(gain, attribute)
        return [
            KnownSpell(spell, attribute, gain, free if tier else 0)
            for spell in map(self._gained.finder("spells"), names)
            if spell and (tier := spell.tier) <= highest
        ]

    @cached_property
    def by_name(self) -> dict[str, list[KnownSpell]]:
        """The sources of each spell that it knows."""
        found: dict[str, list[KnownSpell]] = {}
        for each in self.known:
            found.setdefault(each.spell.name, []).append(each)
        return found

    @cached_property
    def by_tier(self) -> dict[int, list[Spell]]:
        """Each spell once."""
        found: dict[int, list[Spell]] = defaultdict(list)
        for sources in self.by_name.values():
            found[sources[0].spell.tier].append(sources[0].spell)
        return dict(found)

    def _highest_from(self, gain: Gain) -> int:
        """A written-in subclass or species names no levels, so each spell comes when a full caster could cast it."""
        written = self._gained.write_ins
        is_written = written and (("subclasses", gain.name) in written or ("races", gain.name) in written)
        return (gain.origin.level + 1) // 2 if is_written else TOP_TIER

    def _free(self, gain: Gain, attribute: Attribute) -> int | None:
        if not (free := gain.feature.free) or free == "at will":
            return None if free else 0
        if free.isdecimal():
            return max(1, int(free))
        return max(1, average(free, gain.values(modifiers_for(self._scores), self._gained.proficiency, attribute)))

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
