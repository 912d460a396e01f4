"""The profile of a creature with a stat block. Its numbers are fixed, and effects move them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from propcache.api import cached_property

from rules.character.model import MAX_AMOUNT, Health
from rules.content import durations
from rules.content.abilities import DamageSpec
from rules.content.book import Book
from rules.content.modifiers import Modifier
from rules.content.monsters import MAX_FIGURE, ROLLS_LESS, Monster, MonsterAbility
from rules.engine import effects, manual
from rules.engine.actions import Action, Offer
from rules.engine.creature import Creature
from rules.engine.events import Attacked
from rules.engine.profile import Profile, remembered
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import Stat, stack
from rules.engine.use import Critical, Use
from rules.errors import RuleError
from rules.names import Index
from rules.scores.attributes import ATTRIBUTES, Attribute

_NO_SCORE = -5
_MADE_WITH = ("weapons", "melee", "held weapons", "natural weapons")


def check_dc(dc: int | None) -> None:
    if dc is not None and not 0 <= dc <= MAX_FIGURE:
        raise RuleError(f"A dc runs from 0 to {MAX_FIGURE}, as in dc:15")


def _split_effect(text: str) -> tuple[str, str]:
    """`stunned 2 rounds` as a name and a length of time."""
    found = re.fullmatch(r"(.+?)[\s,(]+(?:for )?((?:[0-9]|d[0-9]|an? |until ).*?)\)?", text.strip())
    if found and (found[2].startswith("until") or durations.is_length(found[2])):
        return found[1], found[2]
    return text, ""


class MonsterProfile(Profile):
    monster: Monster
    critical = Critical(multiplier=1, confirmed=False)
    """What a critical hit adds differs by game."""

    def __init__(self, book: Book, monster: Monster) -> None:
        super().__init__(book)
        self.monster, self.type, self.hit_dice = monster, monster.type, max(1, math.ceil(monster.cr))

    def _afresh(self) -> Self:
        return type(self)(self.book, self.monster)

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        return self.monster.all_modifiers

    @cached_property
    def types(self) -> frozenset[str]:
        return super().types | frozenset(self.monster.subtypes)

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        """By how much effects have changed each."""
        found = {attribute: self.stats.of(attribute) for attribute in ATTRIBUTES}
        return {key: _NO_SCORE if stat.has("no") else max(stat.total // 2, _NO_SCORE) for key, stat in found.items()}

    @cached_property
    def max_hp(self) -> int:
        return min(max(1, self.monster.hp + self.stats.of("max hp").total), MAX_AMOUNT)

    def parts(self, name: str, base: int, attribute: Attribute | None, *targets: str) -> list[Modifier]:
        """A fixed number rolls no dice, so they count their average, rounded towards 0."""
        moved = [Modifier(name, self.modifiers[attribute], attribute.title())] if attribute else []
        fixed = (each._replace(amount=int(each.size), dice="") for each in self.stats.on(*targets))
        return [Modifier(name, base, name), *moved, *fixed]

    @cached_property
    def attack(self) -> Stat:
        """What a defence against it must reach."""
        return stack(self.parts("Attack", self.monster.attack, "str", "attack"), _MADE_WITH)

    @cached_property
    def damage(self) -> str:
        more = stack(self.parts("Damage", 0, "str", "damage"), _MADE_WITH).total
        if self.monster.damage_dice and "damage_dice" in self.words.monster_stats:
            return self.monster.damage_dice + (f"{more:+}" if more else "")
        return str(max(1, self.monster.damage + more))

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        if key in self.words.attacked:
            return stack(self.parts("AC", self.monster.ac, "dex", "ac"), occasions)
        return stack(self.parts(self.words.defences[key], self.monster.poor_save, None, key, "saves"), occasions)

    def at_zero(self, creature: Creature, excess: int, critical: bool, types: set[str]) -> Health:
        """One that regenerates is only dying, unless this is what stops that."""
        return creature.at(0, dead=not self.monster.regenerates or not types.isdisjoint(self.monster.stopped_by))

    def figures(self) -> dict[str, str]:
        armor_class, bonus = self.defence("ac").total, self.attack.total - ROLLS_LESS
        return {
            "AC": str(armor_class),
            "Attack": f"{bonus:+}",
            "Damage": self.damage,
            "DC": str(self.monster.primary_dc),
        }

    @remembered
    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        gloss = f"Attack {self.figures()['Attack']}, {self.damage} damage"
        found = {"m:": Offer(Action(kind="strike"), "🗡️ Attack", gloss, "Strike", several=True)}
        for name, each in self.monster.abilities.items():
            if each.against or each.damage or each.effects or each.use != "constant":
                action = Action(kind="strike", name=name)
                found[f"m:{name}"] = Offer(action, f"✨ {name}", each.summary, name, "foes", True, each)
        return found

    def _ability(self, name: str) -> tuple[str, MonsterAbility]:
        """A plain attack has no name."""
        if name.strip().lower() in ("", "attack"):
            return "", MonsterAbility(against="ac")
        if not self.monster.abilities:
            raise RuleError(
                f"{self.monster.short_name} has no abilities. Describe one with against, dc, damage and effect."
            )
        names = Index(f"ability of {self.monster.short_name}", {each: each for each in self.monster.abilities})
        return names.find(name), self.monster.abilities[names.find(name)]

    @remembered
    def _use(self, action: Action) -> Use:
        """With whatever a GM has said in place of its own figures."""
        check_dc(action.dc)
        name, ability = self._ability(action.name)
        against = self.words.defence(named) if (named := action.against or ability.against) else None
        is_attack, damage = against in self.words.attacked, ability.damage
        if typed := action.damage or (self.damage if not name and (is_attack or not action.effect) else ""):
            given: DamageSpec = self.words.damage_against(typed, against)
            damage = (damage[0].but(dice=given.dice, type=given.type or damage[0].type),) if damage else (given,)
        dc = ability.dc if action.dc is None else action.dc
        if not is_attack:
            attack = Stat((Modifier("", self.monster.primary_dc if dc is None else dc, "DC"),))
        else:
            attack = self.attack if dc is None else self.attack.plus(Modifier("", dc - self.attack.total, "as given"))
        made = ("melee", "weapons") if against == "ac" and not name else ()
        is_applied = damage or ability.kills or action.effect or any(each.name for each in ability.effects)
        return Use(
            name,
            ability.but(against=against, damage=damage),
            self.hit_dice,
            attack,
            fixed=True,
            critical=self.critical,
            occasions=frozenset((*made, *ability.descriptors, *(self.types - {"living"}))),
            descriptors=(name.lower(), *ability.descriptors) if name else (),
            weapon=self.words.as_a_weapon(damage) if against == "ac" else None,
            for_the_table="" if is_applied else ability.summary,
        )

    def perform(self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]) -> None:
        if action.kind != "strike":
            raise RuleError(f"{actor.name} has a stat block, and acts with /fight strike.")
        if actor.state != "up":
            raise RuleError(f"{actor.name} is down.")
        effects.require_able(actor, "attacks")
        use = self._use(action)
        if action.effect:
            [given] = manual.effects_for(scene, actor, targets[:1], *_split_effect(action.effect))
            use = replace(use, ability=use.ability.but(effects=()), effects=given.hit.effects)
        scene.tell(Attacked(actor, tuple(targets), use.name))
        run(scene, actor, use, targets)
        effects.trigger(scene, actor, "attack")
