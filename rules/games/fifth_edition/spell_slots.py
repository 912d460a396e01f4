"""What pays for a spell: a slot or a free casting, and its part of a turn."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.content.abilities import Ability, Cost
from rules.engine import budget, effects
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.profile import remembered
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games.fifth_edition import features, spell_features, triggered
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.spellcasting import PACT_SLOT, KnownSpell
from rules.names import listing

TOP_SLOT = 9
_ONE_SLOT = "spell slot"
"""A turn can spend one."""
_MAGIC_ACTION = "magic action"
"""A turn has one, even with Action Surge."""
_LEVELED, QUICKENED = "leveled spell", "quickened spell"
"""A turn that has one of them cannot have the other."""


class Payment(NamedTuple):
    level: int
    """At which the spell is cast."""
    pool: str = ""
    """Empty for a cantrip, a ritual, or a spell that is cast at will."""
    takes: Cost | None = None
    """For a feature that takes the place of the spell's casting time and materials."""

    @property
    def is_slot(self) -> bool:
        return self.pool == PACT_SLOT or bool(re.fullmatch("slot [1-9]", self.pool))

    @property
    def slot(self) -> int:
        """Its level, or 0 if no slot pays."""
        return self.level if self.is_slot else 0


@remembered
def slots(hero: FifthNumbers, lowest: int) -> list[Payment]:
    """Those of at least that level, the cheapest first. A pact slot comes back sooner, so it goes first."""
    casting = hero.sheet.spellcasting
    pact = [Payment(casting.pact_slots[1], PACT_SLOT)] if casting.pact_slots[0] else []
    every = [*pact, *(Payment(level, f"slot {level}") for level in casting.slots)]
    return sorted((each for each in every if each.level >= lowest), key=lambda each: each.level)


def takes_slots(hero: FifthNumbers, known: KnownSpell) -> bool:
    """Not if it has the spell only from a feature that does not prepare it."""
    sources = hero.sheet.spellcasting.by_name.get(known.spell.name, [known])
    return not all(each.gain.feature.only_free for each in sources)


def payment(scene: Scene, hero: FifthHero, known: KnownSpell, level: int | None) -> Payment:
    """A free casting if one is left, or else the lowest slot. With none left, one that `budget` then refuses."""
    spell, profile = known.spell, hero.profile
    if level is not None and not spell.tier <= level <= (TOP_SLOT if spell.tier else 0):
        reach = f"takes a slot from {spell.tier} to {TOP_SLOT}" if spell.tier else "is a cantrip, and takes no slot"
        raise RuleError(f"{spell.name} {reach}.")
    if not spell.tier or (known.free is None and level in (None, spell.tier) and profile.keeps(known.gain)):
        return Payment(spell.tier)
    sources = profile.sheet.spellcasting.by_name.get(spell.name, [known])
    is_lost = not all(profile.keeps(each.gain) for each in sources if each.free != 0)
    free = [Payment(spell.tier, spell.name)] if spell.name in profile.pools and level is None and not is_lost else []
    if not takes_slots(profile, known):
        if is_lost:
            raise RuleError(f"{hero.name} does not have {known.gain.name} in this form.")
        if not free:
            raise RuleError(f"{known.gain.name} casts {spell.name} only with no slot. Leave the slot out.")
        return free[0]
    ways = [*free, *(each for each in slots(profile, spell.tier) if level in (None, each.level))]
    if not ways:
        own = listing(
            [str(n) for n in dict.fromkeys(each.level for each in slots(profile, spell.tier))] or ["none"], "or"
        )
        raise RuleError(f"{hero.name} has no slots of level {level or spell.tier}. For {spell.name}: {own}.")
    return next((each for each in ways if budget.left(scene, hero, each.pool)), ways[0])


def obstacle(scene: Scene, hero: FifthHero, name: str, cost: Ability, paid: Payment, action: Action) -> Question | None:
    if action.overruled:
        return None
    if paid.is_slot and not budget.left(scene, hero, paid.pool):
        above = "" if action.tier or paid.pool == PACT_SLOT else " or higher"
        rest = "any rest" if paid.pool == PACT_SLOT else "a long rest"
        text = f"{hero.name} has no slot of level {paid.level}{above} left. They come back with {rest}."
        return Question(about="overrule", text=text, action=action)
    if paid.is_slot and budget.is_counted(scene, hero, "action") and not budget.left(scene, hero, _ONE_SLOT):
        return Question(about="overrule", text=f"{hero.name} has spent this turn's one spell slot.", action=action)
    if paid.level and budget.is_counted(scene, hero, "action") and not budget.left(scene, hero, QUICKENED):
        return Question(about="overrule", text="After a quickened spell, a turn has only cantrips.", action=action)
    question = budget.obstacle(scene, hero, name, budget.cost(cost.takes, paid.pool), action)
    if not question and _is_magic_action(scene, hero, cost) and not budget.left(scene, hero, _MAGIC_ACTION):
        return Question(about="overrule", text=f"{hero.name}'s extra action cannot be for magic.", action=action)
    return question


def _is_magic_action(scene: Scene, hero: FifthHero, cost: Ability) -> bool:
    return cost.takes == "action" and budget.is_counted(scene, hero, "action")


def pay(scene: Scene, hero: FifthHero, name: str, cost: Ability, paid: Payment) -> None:
    budget.pay(scene, hero, name, budget.cost(cost.takes, paid.pool))
    count_for_the_turn(scene, hero, cost, paid)
    if paid.is_slot:
        spell_features.recall(scene, hero, paid.pool, paid.level)
    triggered.on_casting(scene, hero, name)


def count_for_the_turn(scene: Scene, hero: FifthHero, cost: Ability, paid: Payment) -> None:
    """Marks what limits the other spells of this turn."""
    if paid.is_slot and budget.is_counted(scene, hero, "action"):
        budget.spend(scene, hero, _ONE_SLOT)
    if _is_magic_action(scene, hero, cost):
        budget.spend(scene, hero, _MAGIC_ACTION)
    if paid.level and budget.is_counted(scene, hero, "action"):
        budget.spend(scene, hero, _LEVELED)


def use_as_a_spell(
    scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]
) -> Question | None:
    """A feature that is a casting in all but its data, as Wild Companion is, counts as a level 1 spell."""
    ability = hero.profile.usable[name].ability
    own = slots(hero.profile, 1) if ability.pool == features.ANY_SLOT else []
    paid = next((each for each in own if budget.left(scene, hero, each.pool)), Payment(1))
    question = obstacle(scene, hero, name, ability, paid, action)
    if not (question := question or features.use_feature(scene, hero, name, action, targets)):
        count_for_the_turn(scene, hero, ability, paid)
        effects.trigger(scene, hero, "cast")
    return question


def quickening_obstacle(scene: Scene, hero: FifthHero, action: Action) -> Question | None:
    if action.overruled or budget.left(scene, hero, _LEVELED):
        return None
    return Question(about="overrule", text="A spell is not quickened after one above a cantrip.", action=action)
