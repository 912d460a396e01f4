"""A monster of this game. It rolls its attacks and its saves, and has no plain attack beside its abilities."""

from collections.abc import Sequence
from dataclasses import replace

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.character.model import Health
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.monsters import ROLLS_LESS, MonsterAbility
from rules.content.outcomes import DamageSpec
from rules.engine import abilities, effects, health
from rules.engine.actions import EDGES, Action, Offer, Toggle
from rules.engine.creature import Creature
from rules.engine.events import Defended
from rules.engine.monster import MonsterProfile
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.profile import remembered
from rules.engine.rolls import roll_check
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.errors import RuleError
from rules.games.fifth_edition.rolls import CRITICAL, evaded
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, Attribute, modifier

_SEARED = "Regeneration stopped"


class FifthMonster(MonsterProfile):
    critical = CRITICAL

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        """A type brings no immunities here: each stat block lists its own."""
        return self.monster.own_modifiers

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        return dict(zip(ATTRIBUTES, map(modifier, self.monster.scores or (10,) * 6), strict=True))

    def bonus(self, name: str, attribute: Attribute | None) -> int:
        return super().bonus(name, attribute) if self.monster.scores or name.lower() in self.monster.bonuses else 0

    def rolls(self, defence: str) -> bool:
        return defence not in self.words.attacked

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        if key in self.words.attacked:
            return self.stats.of("ac", base=[Modifier("ac", self.monster.ac, "AC")], occasions=occasions)
        bonus = self.bonus(key, ATTRIBUTE_INDEX.find(key.split()[0]))
        return self.stats.of(key, "saves", base=[Modifier(key, bonus, "save")], occasions=occasions)

    @property
    def initiative(self) -> Stat:
        return self.check("initiative").stat

    def figures(self) -> dict[str, str]:
        return {"AC": str(self.defence("ac").total)}

    def check_spell(self, own: MonsterAbility, targets: Sequence[Creature]) -> None:
        spell = self.book.spells.get(own.casts)
        if spell and spell.revives and (living := [each.name for each in targets if not each.health.dead]):
            raise RuleError(f"{spell.name} is for the dead, and {living[0]} is alive.")

    def _as_cast(self, own: MonsterAbility, choice: str) -> tuple[Ability, int | None, tuple[str, ...]]:
        """It says what the bot does for a character's spell, and not for a monster's."""
        cast, tier, descriptors = super()._as_cast(own, choice)
        if spell := self.book.spells.get(own.casts):
            slow = f"It takes {spell.casting_time} to cast, unless the stat block says otherwise."
            is_applied = cast.damage or cast.heals or cast.effects or cast.ends or cast.choices or cast.dispels
            usual = "" if spell.by_hand in cast.by_hand else spell.by_hand  # A choice has words of its own.
            left = (
                cast.by_hand,
                usual,
                spell.is_slow and slow,
                cast.creatures and "The GM picks and plays its creature.",
            )
            cast = cast.but(by_hand=" ".join(each for each in (not is_applied and spell.summary, *left) if each))
        return cast, tier, descriptors

    def spell_level(self, tier: int) -> int:
        """A cantrip grows as it would for a character whose level is the monster's challenge rating."""
        return tier or int(self.monster.cr)

    @cached_property
    def _usual(self) -> str:
        """Its Multiattack, or else its first attack. Empty for one that a GM gave only figures."""
        actions = {name: each for name, each in self.monster.abilities.items() if each.takes == "action"}
        attacks = [name for name, each in actions.items() if each.series]
        return next(iter(attacks + [name for name, each in actions.items() if each.against == "ac"]), "")

    def _plain_offers(self) -> dict[str, Offer]:
        gloss = f"{self.monster.attack - ROLLS_LESS:+} to hit, {self.damage} damage"
        is_needed = not self.monster.abilities or self.monster.damage_dice
        return {"m:": Offer(Action(kind="strike"), "🗡️ Attack", gloss, "Strike", several=True)} if is_needed else {}

    @remembered
    def ability(self, text: str) -> tuple[str, MonsterAbility]:
        if text.strip().lower() not in ("", "attack"):
            return super().ability(text)
        if self._usual and not self.monster.damage_dice:
            return super().ability(self._usual)
        damage = DamageSpec.model_construct(dice=self.damage)
        return "", MonsterAbility(against="ac").but(bonus=self.monster.attack - ROLLS_LESS, damage=(damage,))

    def toggles(self, action: Action) -> dict[str, Toggle]:
        if action.kind != "strike":
            return {}
        ability = self.ability(action.name)[1]
        return EDGES if ability.series or ability.against == "ac" else {}

    def evades(self, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
        return evaded(self, outcome, missed)

    def endures(self, scene: Scene, creature: Creature, damage: int, outcome: HitOutcome) -> int:
        """Undead Fortitude: a Con save against 5 + the damage, unless that is radiant or a critical hit's."""
        if not self.stats.can("endure") or outcome.critical or any(each.type == "radiant" for each in outcome.damage):
            return 0
        check = roll_check(self.defence("con save"), 5 + damage, scene.rng)
        scene.tell(Defended(creature, "con save", check, check.success, PendingHit("falling", outcome)))
        return 1 if check.success else 0

    def at_zero(self, creature: Creature, excess: int, critical: bool, types: set[str]) -> Health:
        """One that regenerates dies only when its turn begins and it cannot."""
        return creature.at(0, dead=not self.monster.regenerates)

    def after_damage(self, scene: Scene, creature: Creature, outcome: HitOutcome) -> None:
        if creature.state != "dead" and any(each.type in self.monster.stopped_by for each in outcome.damage):
            effects.begin(scene, creature, Effect(name=_SEARED))
        for use in self.triggers.get("damaged", ()):
            if amounts := [each.amount for each in outcome.damage if each.type in use.ability.answers_only]:
                felt = replace(use, skill=sum(amounts) // (2 if outcome.halved else 1))
                abilities.go_off(scene, creature, [felt], creature)

    def regenerate(self, scene: Scene, creature: Creature, amount: int) -> None:
        if not (seared := creature.effect(_SEARED)):
            return health.heal(scene, creature, amount)
        effects.end(scene, creature, seared)
        if not (now := scene.now(creature)).hp:
            effects.update(scene, now.but(now.at(0, dead=True)))
        return None
