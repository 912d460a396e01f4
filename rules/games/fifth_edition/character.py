"""A 5e character in play."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Self, cast

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.formulas import filled
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.content.vocabulary import Rest
from rules.engine import budget, checks, effects, health
from rules.engine.actions import Action, Offer, Question, Toggle
from rules.engine.creature import Creature
from rules.engine.events import Activated, Noted, Rested
from rules.engine.outcomes import HitOutcome
from rules.engine.profile import remembered
from rules.engine.rolls import LEAST_TOTAL
from rules.engine.scene import Scene
from rules.engine.stats import SITUATIONS, Stat
from rules.engine.targets import require_alive
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import (
    attacking,
    casting,
    companions,
    features,
    item_powers,
    items,
    menus,
    needs,
    repeating,
    spell_features,
    spell_slots,
    triggered,
)
from rules.games.fifth_edition.attack_options import AttackOptions
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.hit_features import HitFeatures
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.rolls import MANEUVERS, evaded
from rules.games.fifth_edition.spellcasting import KnownSpell
from rules.names import count, fold
from rules.scores.attributes import Attribute

_READY = "Ready"
_INCAPACITY = "incapacity"
"""The occasion that holds while it cannot act."""


class FifthCharacter(FifthNumbers):
    """Its numbers, and what it does with them."""

    def perform(
        self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        """What it does out of turn while it is Ready is that readied action, and takes its reaction."""
        ready = next((each for each in actor.effects if each.stem == _READY), None)
        is_awaited = ready and action.kind in ("attack", "cast", "item", "use") and not scene.has_turn(actor)
        if not (ready and is_awaited) or action.answering or action.provoked:
            return self._perform(scene, actor, action, targets)
        cost = budget.cost("nothing" if action.kind == "attack" else "reaction")
        if action.kind == "attack":  # That option makes one attack, and takes the reaction.
            action = action.but(options=f"{action.options}, opportunity")
        if question := budget.obstacle(scene, actor, "", cost, action) or self._perform(scene, actor, action, targets):
            return question
        budget.pay(scene, actor, "", cost)
        effects.end(scene, actor, ready)
        return None

    def _perform(
        self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        if action.kind == "use" and fold(action.name) in MANEUVERS:
            action = action.but(kind="attack", name="", options=f"{action.name}, single")
        if action.answering and action.name not in self.usable:
            action = action.but(kind="cast")
        if action.kind == "item" or (action.kind == "cast" and item_powers.is_kept_up(actor, action.name)):
            if known := self._cast_by_a_feature(actor, action.name):
                return casting.aim_again(scene, actor, known, action, targets)
            return items.use_item(scene, actor, action, targets)
        if action.kind == "end" and (form := actor.effect(action.name)) and form.becomes and form.stem in self.usable:
            cost = budget.cost(self.usable[form.stem].ability.takes)  # Changing back takes what changing did.
            if question := budget.obstacle(scene, actor, "", cost, action):
                return question
            budget.pay(scene, actor, "", cost)
        if action.kind == "attack":
            return attacking.attack(scene, actor, action, targets)
        is_anyones = action.kind == "use" and checks.basic_named(self, action.name)
        name = features.feature_named(self, action.name) if action.kind == "use" and not is_anyones else None
        if action.kind in ("check", "cast") and not self.book.skills.get(action.name):
            name = next((each for each in self.usable if fold(each) == fold(action.name)), None)
        if name:
            ability = self.usable[name].ability
            use = casting.cast_by_feature if ability.casts else features.use_feature
            use = spell_slots.use_as_a_spell if needs.CASTING in ability.after else use
            use = self._attack_with if ability.series and not ability.when else use
            return use(scene, actor, name, action, targets)
        if action.kind == "cast":
            return self._cast(scene, actor, action, targets)
        return super().perform(scene, actor, action, targets)

    def pay_for_lost_spell(self, scene: Scene, creature: Creature[Self], action: Action) -> None:
        if action.kind == "item":
            items.waste(scene, creature, action)
        else:
            casting.waste(scene, creature, action)

    def _cast_by_a_feature(self, hero: FifthHero, text: str) -> KnownSpell | None:
        """A spell that it keeps up and has not prepared, if it has used a feature that casts any of that class's."""
        if hero.effects and (spell := self.book.spells.get(text)) and repeating.kept_up(hero, spell):
            for gain, ability, pool, _ in self.usable.values():
                if ability.casts in spell.classes and pool in hero.health.spent:
                    return KnownSpell(spell, self.sheet.spellcasting.attribute_of(gain), gain)
        return None

    def _cast(self, scene: Scene, hero: FifthHero, action: Action, targets: Sequence[Creature]) -> Question | None:
        """A spell with a `series`, as True Strike has, is cast on its caster, who then attacks."""
        known = casting.find_spell(self, action.name)[0]
        if not (spell := known.spell).series:
            return (self._cast_with_options if action.options else casting.cast)(scene, hero, action, targets)
        require_alive(targets)
        if not (question := casting.cast(scene, hero, action, ())):
            action = action.but(occasions=(*action.occasions, known.gain.origin.class_name.lower()))
            attacking.granted(scene, hero, spell.name, spell, action, targets)
        return question

    def _cast_with_options(
        self, scene: Scene, hero: FifthHero, action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        """They name the features that are to follow its hit."""
        asked = [name for name in spell_features.after_any_hit(self) if name in action.options.split(", ")]
        lacks = (budget.obstacle(scene, hero, name, features.cost_of(self.usable[name]), action) for name in asked)
        since = len(scene.events)
        if not (question := next(filter(None, lacks), None) or casting.cast(scene, hero, action, targets)):
            spell_features.add_to_a_hit(scene, hero, asked, since)
        return question

    def _attack_with(
        self, scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        """A feature whose `series` names weapons, as Flurry of Blows does. Those not made yet are kept for the turn."""
        cost, pool = features.cost_of(self.usable[name]), f"attacks of {name}"
        is_its_turn = budget.is_counted(scene, hero, "action")
        if kept := is_its_turn * (budget.left(scene, hero, pool) - 1):  # Such a pool holds one to begin with.
            cost = budget.cost("nothing").but(series=cost.series[-kept:], made=cost.made)
        effects.require_able(hero, "attacks")
        require_alive(targets)
        if question := needs.unmet(scene, hero, name, action) or budget.obstacle(scene, hero, name, cost, action):
            return question
        scene.tell(Activated(hero, "uses", name, None))
        budget.pay(scene, hero, name, cost)
        left = len(cost.series) - attacking.granted(scene, hero, name, cost, action, targets)
        if is_its_turn and (left or kept):
            budget.spend(scene, hero, pool, kept - left)
        if is_its_turn and left:
            scene.tell(Noted(hero, f"{name} has {count(left, 'attack')} left in this turn. Use it again at no cost."))
        return None

    @property
    def melee_attack(self) -> tuple[Action, int]:
        if self.form_profile:
            return super().melee_attack
        best = next(each for each in attacking.ranked(self) if "melee" in each.occasions)
        reach = 10 if self.book.rules_of(best.weapon).reaches else 5
        return Action(kind="attack", name=best.name, options="opportunity"), reach

    @cached_property
    def triggers(self) -> dict[str, list[Use]]:
        found: dict[str, list[Use]] = {}
        for name, feature in self.usable.items():
            if (when := feature.ability.when) and when != "hit" and self.keeps(feature.gain):
                found.setdefault(when, []).append(features.use_of(self, name))
        return found

    def react(self, scene: Scene, creature: Creature, when: str, other: Creature) -> None:
        if when == "initiative" and scene.require_fight().round > 1:
            budget.spend(scene, creature, needs.JOINED_LATE)
        triggered.go_off(scene, cast(FifthHero, creature), when, other)

    @cached_property
    def _edge_in_a_form(self) -> list[Modifier]:
        """What the features that it keeps add to an attack in some situation, as Grappler does."""
        kept = (gain for gain in self.sheet.giving["modifiers"] if self.keeps(gain))
        own = (each for gain in kept for each in self._of_feature(gain, self.modifiers))
        return [each for each in own if each.to == "attack" and each.occasions & SITUATIONS]

    def striking(self, scene: Scene, creature: Creature, use: Use, action: Action) -> Use:
        if use.ability.against in self.words.attacked:
            features.count_attack_roll(scene, cast(FifthHero, creature))
            own, bonus = self._edge_in_a_form, use.attack
            use = use.but(attack=Stat(bonus.parts, bonus.outdone, bonus.possible, (*bonus.situational, *own)))
        options = AttackOptions({"opportunity"} if action.provoked else set())
        added = HitFeatures(scene, cast(FifthHero, creature), options)
        return use.but(when_it_hits=partial(added.on_a_forms_hit, use))

    def after_damage(self, scene: Scene, creature: Creature, outcome: HitOutcome, had: int) -> None:
        if creature.effects:
            triggered.narrow_resistance(scene, cast(FifthHero, creature), outcome)

    def endures(self, scene: Scene, creature: Creature, damage: int, outcome: HitOutcome) -> int:
        return triggered.endure(scene, cast(FifthHero, creature), damage, outcome)

    @cached_property
    def aura(self) -> Sequence[Modifier]:
        return [
            each for gain in self.sheet.features if gain.feature.aura for each in self._of_feature(gain, self.modifiers)
        ]

    @remembered
    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        return (
            menus.offers(self, chosen if chosen and chosen.tier else None) | item_powers.offers(self) | super().offers()
        )

    @cached_property
    def option_pools(self) -> Sequence[str]:
        return menus.option_pools(self)

    def toggles(self, action: Action) -> dict[str, Toggle]:
        return {} if action.kind == "item" else menus.toggles(self, action)

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        if option == "item" or (option == "choice" and action and action.kind == "item"):
            return item_powers.suggestions(self, action if option == "choice" else None)
        return menus.suggestions(self, option, action) | super().suggestions(option, action)

    @cached_property
    def answers(self) -> dict[str, Ability]:
        found: dict[str, Ability] = {e.spell.name: e.spell for e in self.sheet.spellcasting.known if e.spell.answers}
        for name, feature in self.usable.items():
            if (ability := features.cost_of(feature)).answers:
                values = self.values(feature.gain)
                found[name] = ability.but(
                    adds_to_roll=filled(ability.adds_to_roll, values), blocks=filled(ability.blocks, values)
                )
        return found

    def summoned(self, monster: Monster, effect: Effect) -> Monster:
        return companions.summoned(self, monster, effect)

    def covers_party(self, action: Action) -> bool:
        name = features.feature_named(self, action.name) if action.kind == "use" else None
        return bool(name and self.usable[name].ability.allies)

    @cached_property
    def _cannot_act(self) -> bool:
        return bool(self.stats.source("no", "actions"))

    def roll(
        self, key: Attribute, *targets: str, base: Sequence[Modifier] = (), occasions: Collection[str] = ()
    ) -> Stat:
        """With what changes the d20 itself, as a halfling's luck does."""
        is_trained = "checks" in targets and "proficiency" in [part.source for part in base]
        tricks = ["reroll ones", "take ten"] if is_trained else ["reroll ones"]
        if "cha checks" in targets:
            tricks.append("take fifteen")
        if key == "str" and "attack" not in targets and (source := self.stats.source("can", "fall back on strength")):
            base = [*base, Modifier(f"{LEAST_TOTAL}{self.scores[key]}", source=source, how="can")]
        if self._cannot_act:
            occasions = {*occasions, _INCAPACITY}
        return self._roll(key, (*targets, *tricks, "d20", f"{key} rolls"), base, occasions)

    @property
    def death_save(self) -> Stat:
        return self.stats.of("death saves", "saves", "reroll ones", occasions=[_INCAPACITY])

    def evades(self, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
        return evaded(self, outcome, missed)

    @classmethod
    def check_hit_dice(cls, kind: Rest, hit_dice: int) -> None:
        if kind == "respite":
            raise RuleError("A long rest heals everything, and spends no Hit Dice. Leave hit_dice out.")
        if hit_dice < 0:
            raise RuleError("The Hit Dice to spend are 0 or more.")

    def recover(self, scene: Scene, hero: Creature[Self], kind: Rest, hit_dice: int | None) -> None:
        """A short rest spends Hit Dice, the largest first. A long one heals, and brings them all back."""
        if kind == "respite":
            scene.put(hero := hero.but(hero.health.but(hit_dice_spent=0)))
            super().recover(scene, hero, kind, None)
            items.at_dawn(scene, hero)
            return triggered.go_off(scene, scene.now(hero), "long rest", hero)
        scene.tell(Rested(hero, hero, "takes a short rest"))
        wanted = 1 if hit_dice is None else hit_dice
        for sides in self.sheet.hit_dice:
            before = scene.now(hero)
            if (most := min(wanted, budget.left(scene, hero, f"d{sides}"))) and before.hp < before.max_hp:
                health.spend_hit_dice(scene, hero, most, sides)
                spent = before.hit_dice_left - scene.now(hero).hit_dice_left
                budget.spend(scene, hero, f"d{sides}", spent)
                wanted -= spent
        triggered.go_off(scene, scene.now(hero), "short rest", hero)
        return features.suggest_recovery(scene, scene.now(hero))
