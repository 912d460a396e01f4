"""A monster of this game. It rolls its attacks and its saves, and has no plain attack beside its abilities."""

from collections.abc import Mapping, Sequence

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.character.model import Health
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.monsters import ROLLS_LESS, Monster, MonsterAbility
from rules.content.outcomes import DamageSpec
from rules.engine import abilities, budget, effects, health, positions
from rules.engine.actions import EDGES, Action, Offer, Toggle
from rules.engine.creature import Creature
from rules.engine.events import Defended, Happened, Noted
from rules.engine.monster import MonsterProfile, as_its_own, one_size_larger
from rules.engine.outcomes import Blocking, HitOutcome, PendingHit
from rules.engine.profile import remembered
from rules.engine.rolls import Check, once, roll_check
from rules.engine.scene import Scene
from rules.engine.stats import Stat, Stats
from rules.engine.targets import sees
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition.rolls import CRITICAL, MANEUVERS, evaded
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, Attribute, modifier

_SEARED = "Regeneration stopped"


class FifthMonster(MonsterProfile):
    critical = CRITICAL

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        """A type brings no immunities here: each stat block lists its own."""
        return self.monster.own_modifiers

    def _stats_with(self, conditions: Mapping[str, tuple[Modifier, ...]]) -> Stats:
        """Some traits stop while it is incapacitated."""
        stats = super()._stats_with(conditions)
        if not (conditions and stats.source("no", "actions")):
            return stats
        idle = {name for name, each in self.monster.abilities.items() if each.needs_actions}
        return Stats((each for each in stats.all if each.source not in idle), self.words.spellings)

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        return dict(zip(ATTRIBUTES, map(modifier, self.monster.scores or (10,) * 6), strict=True))

    @cached_property
    def states(self) -> set[str]:
        return super().states | ({"invisible"} if self.stats.can("stay invisible") else set())

    def bonus(self, name: str, attribute: Attribute | None) -> int:
        return super().bonus(name, attribute) if self.monster.scores or name.lower() in self.monster.bonuses else 0

    def rolls(self, defence: str) -> bool:
        return defence not in self.words.attacked

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        if key in self.words.attacked:
            # Mage Armor counts only for what it has over the armor or hide that is in the stat block's figure.
            armor = max((each.amount for each in self.stats.on("ac") if each.kind == "armor"), default=0)
            overlap = armor and min(armor, max(0, self.monster.ac - 10 - self.modifiers["dex"]))
            return self.stats.of("ac", base=[Modifier("ac", self.monster.ac - overlap, "AC")], occasions=occasions)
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
        is_spoken = spell and spell.components.startswith("V") and "No Components" not in self.monster.abilities
        if is_spoken and (source := self.stats.source("no", "spoken spells")):
            raise RuleError(f"{own.casts} has to be spoken, which {self.monster.short_name} cannot do under {source}.")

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

    def _use(self, name: str, ability: Ability, dc: int | None, descriptors: tuple[str, ...]) -> Use:
        """A stat block does not say which attacks go by Str, but their bonus does."""
        by_str = ability.bonus == self.modifiers["str"] + self.values["prof"] and "spells" not in descriptors
        return super()._use(name, ability, dc, (*descriptors, "str") if by_str else descriptors)

    def spell_level(self, tier: int) -> int:
        """A cantrip grows as it would for a character whose level is the monster's challenge rating."""
        return tier or int(self.monster.cr)

    @cached_property
    def _usual(self) -> str:
        """Its Multiattack, or else its first attack. Empty for one that a GM gave only figures."""
        actions = {name: each for name, each in self.monster.abilities.items() if each.takes == "action"}
        attacks = [name for name, each in actions.items() if each.series]
        return next(iter(attacks + [name for name, each in actions.items() if each.against == "ac"]), "")

    @property
    def lacks_an_attack(self) -> bool:
        """A whole stat block lists all that it does, so the figures of its rating do not stand in for an attack."""
        own = self.monster
        if self._usual or own.damage_dice or not (own.scores and own.abilities):
            return False
        usual = Monster(name="Usual", cr=own.cr)
        return (own.attack, own.damage) == (usual.attack, usual.damage)

    @cached_property
    def maneuvers(self) -> dict[str, MonsterAbility]:
        """Those of an unarmed strike, for any that can attack."""
        dc, largest = 8 + self.modifiers["str"] + self.values["prof"], one_size_larger(self.size)
        names = () if self.lacks_an_attack else MANEUVERS
        return {name.title(): as_its_own(self.book.powers[name]).but(dc=dc, up_to=largest) for name in names}

    def _maneuver_gloss(self, own: MonsterAbility) -> str:
        return f"Str or Dex save, DC {own.dc}"

    def _plain_offers(self) -> dict[str, Offer]:
        gloss = f"{self.monster.attack - ROLLS_LESS:+} to hit, {self.damage} damage"
        is_needed = self.monster.damage_dice or not (self._usual or self.lacks_an_attack)
        return {"m:": Offer(Action(kind="strike"), "🗡️ Attack", gloss, "Strike")} if is_needed else {}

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

    @cached_property
    def _parries(self) -> dict[str, int]:
        """What each adds to its AC. A spell such as Shield, or anything with few uses, is for the GM to spend."""
        reactions = {name: e for name, e in self.monster.abilities.items() if e.takes == "reaction"}
        free = {name: each for name, each in reactions.items() if not (each.uses or each.recharge or each.answers)}
        guards = [(name, m) for name, each in free.items() for effect in each.effects for m in effect.modifiers]
        return {name: each.amount for name, each in guards if (each.to, each.when) == ("ac", "against melee")}

    def _can_react(self, scene: Scene, creature: Creature) -> bool:
        is_able = creature.id in scene.places and creature.hp and not effects.forbids(self, ("reactions",))
        return bool(is_able and not scene.withhold and budget.left(scene, creature, "reaction"))

    def parry(self, scene: Scene, creature: Creature, attacker: Creature, hit: Check, use: Use) -> None:
        """It spends its reaction on the first hit in melee that this turns."""
        for name, bonus in self._parries.items():
            is_enough = "melee" in use.occasions and hit.dc is not None and hit.total < hit.dc + bonus
            if is_enough and self._can_react(scene, creature):
                budget.spend(scene, creature, "reaction")
                hit.dc, hit.success, hit.lands = (hit.dc or 0) + bonus, False, False
                scene.tell(Happened(creature, f"turns the hit with {name}, which takes its reaction"))
                if left := self.monster.abilities[name].by_hand:
                    scene.tell(Noted(creature, f"For the table: {left}"))
                if answer := self.monster.abilities[name].strikes_back:
                    self._strike_back(scene, creature, attacker, answer)

    def _strike_back(self, scene: Scene, creature: Creature, attacker: Creature, name: str) -> None:
        """As part of a reaction that is paid for. With no map, only what is made in melee can be out of reach."""
        use = self.use_of(Action(kind="strike", name=name))
        near = positions.near(scene, creature, abilities.radius(use.ability))
        if any(each.id == attacker.id for each in near) or not (positions.is_mapped(scene) or "melee" in use.occasions):
            free = use.ability.but(when="struck", recharge=0, uses=None)
            abilities.go_off(scene, creature, [use.but(ability=free)], attacker)

    @cached_property
    def _deflections(self) -> dict[str, MonsterAbility]:
        return {name: each for name, each in self.monster.abilities.items() if each.blocks and not each.answers}

    def deflect(self, scene: Scene, creature: Creature, source: str, outcome: HitOutcome) -> None:
        """It spends its reaction on the first hit that it can. If it stops all of that, it turns it on the attacker."""
        for name, own in self._deflections.items():
            fits = any(each.amount and each.type in own.answers_only for each in outcome.damage)
            if not (fits and self._can_react(scene, creature)) or budget.lacking(scene, creature, name, own):
                continue
            budget.pay(scene, creature, name, own)
            stopped, attacker = once(own.blocks, scene.rng).total, scene.creatures.get(source)
            scene.blocked = (*scene.blocked, Blocking(creature.id, name, stopped))
            if attacker and stopped >= sum(each.amount for each in outcome.damage) and sees(creature, attacker):
                self._strike_back(scene, creature, attacker, name)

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

    def after_damage(self, scene: Scene, creature: Creature, outcome: HitOutcome, had: int) -> None:
        if creature.state != "dead" and any(each.type in self.monster.stopped_by for each in outcome.damage):
            effects.begin(scene, creature, Effect(name=_SEARED))
        for name, own in self.monster.abilities.items() if "damaged" in self.triggers else ():
            amounts = [each.amount for each in outcome.damage if each.type in own.answers_only]
            is_bloodied = "bloodied" in own.answers_only and 2 * creature.hp <= creature.max_hp < 2 * had
            if own.when == "damaged" and (amounts or is_bloodied) and creature.hp >= own.from_hp:
                use = self.use_of(Action(kind="strike", name=name))
                felt = use.but(skill=sum(amounts) // (2 if outcome.halved else 1))
                abilities.go_off(scene, creature, [felt], creature)

    def regenerate(self, scene: Scene, creature: Creature, amount: int) -> None:
        if seared := creature.effect(_SEARED):
            effects.end(scene, creature, seared)
        else:
            health.heal(scene, creature, amount)
        if not (now := scene.now(creature)).hp:
            effects.update(scene, now.but(now.at(0, dead=True)))
