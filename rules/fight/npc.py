"""A monster in a fight, foe or ally. Its numbers are fixed, and effects move them."""

import math
from collections.abc import Collection, Sequence
from typing import Literal

from propcache.api import cached_property

from rules.character.model import MAX_AMOUNT, Health
from rules.content.book import Book
from rules.content.modifiers import ARMOR_KINDS, Modifier
from rules.content.monsters import Monster
from rules.fight.model import Combatant
from rules.play.creature import WILD_SHAPE, Creature
from rules.play.stats import Stat, stack
from rules.scores.attributes import ATTRIBUTES, Attribute

Look = Literal["unhurt", "hurt", "bloodied", "down"]
_WITHOUT_DEX = -2
_NO_SCORE = -5
_MADE_WITH = ("weapons", "melee", "held weapons", "natural weapons")


def monster_of(book: Book, combatant: Combatant) -> Monster:
    kind = combatant.kind or ""
    return combatant.block or book.monsters.entries.get(kind) or Monster(name=kind)


def _fixed(modifiers: Sequence[Modifier]) -> list[Modifier]:
    """A fixed number rolls no dice, so they count their average, rounded towards 0."""
    return [each._replace(amount=int(each.size), dice="") if each.dice else each for each in modifiers]


class Npc(Creature):
    def __init__(self, book: Book, combatant: Combatant, name: str) -> None:
        super().__init__(book, combatant.id, name, combatant.health, combatant.effects)
        self.monster = monster_of(book, combatant)
        self.type, self.veiled, self.hidden = self.monster.type, combatant.side == "foes", combatant.hidden
        if combatant.bound_to and combatant.bound_to[1] == WILD_SHAPE:
            self.true_form = combatant.bound_to[0]

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        return self.monster.all_modifiers

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        """By how much effects have changed each."""
        found = {ability: self.stats.of(ability) for ability in ATTRIBUTES if self.stats.on(ability)}
        changes = {a: _NO_SCORE if stat.has("no") else max(stat.total // 2, _NO_SCORE) for a, stat in found.items()}
        return dict.fromkeys(ATTRIBUTES, 0) | changes

    @cached_property
    def max_hp(self) -> int:
        return min(max(1, self.monster.hp + self.stats.of("max hp").total), MAX_AMOUNT)

    @property
    def hit_dice(self) -> int:
        return max(1, math.ceil(self.monster.cr))

    @property
    def types(self) -> set[str]:
        return super().types | set(self.monster.subtypes)

    @property
    def look(self) -> Look:
        """All that players are told of a foe's health."""
        if self.hp in (0, self.max_hp):
            return "unhurt" if self.hp else "down"
        return "bloodied" if 2 * self.hp <= self.max_hp else "hurt"

    def _number(self, name: str, base: int, ability: Attribute | None, *targets: str) -> list[Modifier]:
        moved = [Modifier(name, self.modifiers[ability], ability.title())] if ability else []
        return [Modifier(name, base, name), *moved, *_fixed(self.stats.on(*targets))]

    def attack(self) -> Stat:
        """What a defence against it must reach."""
        return stack(self._number("Attack", self.monster.attack, "str", "attack"), _MADE_WITH)

    def damage(self) -> int:
        return max(1, stack(self._number("Damage", self.monster.damage, "str", "damage"), _MADE_WITH).total)

    def damage_roll(self) -> str:
        """Only in a game with no XR can it be dice."""
        if not (self.book.is_other_game and self.monster.damage_dice):
            return str(self.damage())
        more = stack(self._number("Damage", 0, "str", "damage"), _MADE_WITH).total
        return self.monster.damage_dice + (f"{more:+}" if more else "")

    def to_reach(self, defence: str, occasions: Collection[str]) -> Stat:
        monster = self.monster
        if defence in ("ac", "touch"):
            parts = self._number("AC", monster.ac if defence == "ac" else monster.poor_save, "dex", "ac")
            if (source := self.stats.source("no", "dex bonus")) and not self.stats.source("no", "dex"):
                parts.append(Modifier("ac", _WITHOUT_DEX, source))
            return stack([each for each in parts if defence == "ac" or each.kind not in ARMOR_KINDS], occasions)
        moved_by: dict[str, Attribute] = {"fortitude": "con", "reflexes": "dex"}
        base = monster.good_save if defence == monster.good_defence else monster.poor_save
        return stack(self._number(defence.title(), base, moved_by.get(defence), defence, "saves"), occasions)

    def at_zero(self, excess: int, critical: bool, types: Collection[str]) -> Health:
        """One that regenerates is only dying, unless this is what stops that."""
        finished = not self.monster.regenerates or any(kind in types for kind in self.monster.stopped_by)
        return self.at(0, dead=finished)
