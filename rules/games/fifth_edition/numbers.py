"""The numbers of a 5e character's spells and features, and any of its numbers by name."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from propcache.api import cached_property

from rules.character.model import Companion
from rules.character.numbers import AC, spelled
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.creature_lists import CreatureList
from rules.content.modifiers import Modifier
from rules.content.monsters import BASE_DC, Monster
from rules.engine.actions import Action
from rules.engine.profile import NamedStat, UsePool, remembered
from rules.engine.stats import Stat, stack
from rules.errors import RuleError
from rules.games.fifth_edition import companions
from rules.games.fifth_edition.gains import Gain
from rules.games.fifth_edition.spellcasting import PACT_SLOT
from rules.games.fifth_edition.stats import FifthStats
from rules.games.fifth_edition.weapons import attack_named, attacks
from rules.scores.attributes import ATTRIBUTE_INDEX

_FIGURES = ("AC", "HP", "Speed", "Proficiency", "Passive Perception")


class UsableFeature(NamedTuple):
    """A feature that does something when it is used."""

    gain: Gain
    ability: Ability
    """As it is at the character's level."""
    pool: str
    """The pool that it spends from. Empty if it is used at will."""
    name: str = ""
    """As the book has it."""


class FifthNumbers(FifthStats):
    """With those of its spells and features."""

    @cached_property
    def types(self) -> frozenset[str]:
        """With its species, as a ghoul spares an elf."""
        race = self.sheet.race
        return super().types | {(race.lineage_of or race.name).lower()}

    def grown(self, companion: Companion, base: Monster) -> Monster:
        return companions.grown(self, companion, base)

    # Spells and features

    def spell_dc(self, gain: Gain, occasions: Iterable[str] = ()) -> Stat:
        """For the spells of a feature, such as a class's in `sheet.spellcasting.casters`."""
        occasions = {gain.origin.class_name.lower(), *occasions}
        return self.stats.of("spell dc", base=self._dc_parts(gain), occasions=occasions)

    def feature_dc(self, gain: Gain) -> Stat:
        return stack(self._dc_parts(gain))

    def _dc_parts(self, gain: Gain) -> list[Modifier]:
        key = self.sheet.spellcasting.attribute_of(gain)
        return [
            Modifier("spell dc", BASE_DC, "to start with"),
            Modifier("spell dc", self.sheet.proficiency, "proficiency"),
            Modifier("spell dc", self.modifiers[key], key.title()),
        ]

    def spell_attack(self, gain: Gain, occasions: Iterable[str] = ()) -> Stat:
        base = [Modifier("attack", self.sheet.proficiency, "proficiency")]
        key, occasions = self.sheet.spellcasting.attribute_of(gain), {gain.origin.class_name.lower(), *occasions}
        return self.roll(key, "attack", "spell attack", base=base, occasions=occasions)

    @cached_property
    def spell_sources(self) -> dict[str, Gain]:
        """By name, each class that casts, and then each other source of spells."""
        casting = self.sheet.spellcasting
        others = {
            each.gain.origin.source: each.gain
            for each in casting.known
            if each.gain.origin.class_name not in casting.casters
        }
        return casting.casters | others

    @cached_property
    def _changes(self) -> list[tuple[set[str], Ability]]:
        """What its features alter, each with the names of all that it applies to."""
        return [
            ({name, *self.sheet.picks_of(gain)} if name == "choice" else {name}, change)
            for gain in filter(self.keeps, self.sheet.giving["alters"])
            for name, change in gain.feature.alters.items()
        ]

    def altered(self, ability: Ability, *names: str) -> Ability:
        """With what its features change in whatever goes by one of these names."""
        for applies_to, change in self._changes:
            if not applies_to.isdisjoint(names):
                ability = ability.altered(change)
        return ability

    def ability_of(self, gain: Gain, name: str, choice: str = "") -> Ability:
        """One of a feature's uses, as it is at the character's level."""
        ability = self.altered(gain.uses[name], name)
        if ability.most_targets:
            ability = ability.but(targets=max(1, self.worked_out(ability.most_targets, gain)))
        if choice in ability.choices:
            return ability.at(gain.origin.level, 1, choice)
        if any(each.becomes == "choice" for each in ability.effects):  # From the forms that it knows.
            return ability.but(creatures=tuple(CreatureList(names=each) for each in self.sheet.picked("beast")))
        return ability

    @cached_property
    def _uses(self) -> dict[str, UsableFeature]:
        """As `usable`, but with only as much of each ability worked out as its pool needs."""
        found = {}
        for gain in self.sheet.giving["uses"]:
            for name, ability in gain.uses.items():
                ability = self.altered(ability, name)
                pool = ability.pool or (name if ability.uses else "")
                # A cleric who is also a paladin counts each class's Channel Divinity by itself.
                suffix = f" ({gain.origin.class_name})" if pool in self._given_twice else ""
                found[name + suffix * (name == pool)] = UsableFeature(gain, ability, pool + suffix, name)
        return found

    @cached_property
    def _given_twice(self) -> set[str]:
        """The names of the features that it has from more than one class."""
        gains = self.sheet.giving["uses"]
        last = {gain.name: gain.origin.class_name for gain in gains}
        return {gain.name for gain in gains if gain.name and gain.origin.class_name != last[gain.name]}

    @cached_property
    def usable(self) -> dict[str, UsableFeature]:
        """By name. One that has a `pool` and `uses` says how big that pool is."""
        return {
            key: UsableFeature(gain, self.ability_of(gain, name), pool, name)
            for key, (gain, _, pool, name) in self._uses.items()
        }

    @cached_property
    def feature_pools(self) -> dict[str, UsePool]:
        """The uses of its features, and the free castings of its spells."""
        sheet = self.sheet
        found = {
            pool: UsePool(max(1, self.worked_out(ability.uses, gain)), ability.per)
            for gain, ability, pool, _ in self._uses.values()
            if ability.uses
        }
        for known in sheet.spellcasting.known:
            if known.free:
                had = found.get(known.spell.name, UsePool(0))
                found[known.spell.name] = UsePool(had.most + known.free, known.gain.feature.free_per)
        return found

    def _extra_slots(self, level: int) -> int:
        return self.stats.of(f"slot {level}").total if self._effects else 0

    @cached_property
    def pools(self) -> Mapping[str, UsePool]:
        casting, (pact, _) = self.sheet.spellcasting, self.sheet.spellcasting.pact_slots
        return {
            **{f"slot {level}": UsePool(number + self._extra_slots(level)) for level, number in casting.slots.items()},
            **({PACT_SLOT: UsePool(pact, "short rest")} if pact else {}),
            **{f"d{sides}": UsePool(number) for sides, number in self.sheet.hit_dice.items()},
            **self.feature_pools,
        }

    # By name

    def explain(self, text: str) -> list[NamedStat]:
        name = self.words.spelled(spelled(text))
        if name == "prof":
            return [
                NamedStat("Proficiency", Stat((Modifier(name, self.sheet.proficiency, f"level {self.sheet.level}"),)))
            ]
        if found := re.fullmatch("passive (.+)", name):
            stat = self.passive(found[1])
            return [NamedStat(f"Passive {self.check(found[1]).name}", stat, str(stat.total))]
        if name in ("spell dc", "dc", "spell attack"):
            if not self.spell_sources:
                raise RuleError(f"{self.sheet.name} casts no spells.")
            if name == "spell attack":
                return [NamedStat(f"Spell attack ({n})", self.spell_attack(g)) for n, g in self.spell_sources.items()]
            stats = {source: self.spell_dc(gain) for source, gain in self.spell_sources.items()}
            return [NamedStat(f"Spell DC ({source})", stat, str(stat.total)) for source, stat in stats.items()]
        if attack := attack_named(self, text):
            damage = NamedStat("Damage", attack.damage_bonus, attack.damage_text)
            return [NamedStat(f"{attack.name} attack", attack.to_hit), damage]
        return super().explain(text)

    def in_dice(self, text: str) -> NamedStat:
        if spelled(text) == "level":
            return NamedStat("Level", Stat((Modifier("level", self.sheet.level, "level"),)))
        return self.explain(text)[-1 if ATTRIBUTE_INDEX.get(text) else 0]

    @remembered
    def figures(self) -> dict[str, str]:
        saves = {name: f"{self.defence(key).total:+}" for key, name in self.words.defences.items() if self.rolls(key)}
        return {"AC": str(self.defence(AC).total), "Speed": f"{self.speed} ft", **saves, **super().figures()}

    @classmethod
    def usual_rolls(cls, book: Book) -> list[str]:
        return list(dict.fromkeys(["Perception", *book.skills.ordinary, *super().usual_rolls(book)]))

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        weapons = {each.name: f"{each.to_hit.total:+}, {each.damage_text}" for each in attacks(self)}
        if option == "weapon":
            return weapons
        found = super().suggestions(option, action)
        if option == "why":
            found = (
                dict.fromkeys([*_FIGURES, *weapons, *(["Spell DC", "Spell attack"] if self.spell_sources else [])], "")
                | found
            )
        return found | dict.fromkeys(self.tools if option in ("check", "why") else (), "")
