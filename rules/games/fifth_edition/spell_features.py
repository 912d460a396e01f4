"""What a character's features add to a spell that it casts. `slot` is the level of the slot that paid, or 0."""

from collections.abc import Sequence

from rules.content.boosts import Boost
from rules.engine import budget, effects, health, hits
from rules.engine.actions import Action
from rules.engine.creature import Creature
from rules.engine.events import Activated, AttackRolled, Healed, Hurt, Noted, Rolled
from rules.engine.outcomes import Damage, HitOutcome
from rules.engine.rolls import die, once
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.games.fifth_edition import features, triggered
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.numbers import FifthNumbers

_RECALL_DIE = 4
_SLOT_FOR = "slot for "
"""Among what a turn has spent, before the name of a spell."""
_GUARDS = {"immune": "is immune to", "half": "resists", "vulnerable": "is vulnerable to"}


def with_more_healing(hero: FifthNumbers, use: Use, slot: int) -> Use:
    """A spell that raises the dead restores no hit points: it says how many they come back with."""
    if not use.ability.heals or use.ability.revives:
        return use
    if slot and (more := hero.best("slot healing")):
        use = use.but(ability=use.ability.but(heals=f"{use.ability.heals}+{more + slot}"))
    source = hero.stats.source("can", "heal others fully")
    return use.but(boosts=(*use.boosts, Boost(name=source, maximizes=True))) if source else use


def slot_of_this_turn(scene: Scene, hero: FifthHero, spell: str) -> int:
    """The level of the slot with which it has cast a lasting spell in this very turn, or 0."""
    return scene.spent.get(hero.id, {}).get(_SLOT_FOR + spell, 0) if scene.has_turn(hero) else 0


def recall(scene: Scene, hero: FifthHero, pool: str, slot: int) -> None:
    """A slot that has just been spent comes back, if a d4 shows its level."""
    source = hero.profile.stats.source("can", "recall slots")
    if source and slot <= _RECALL_DIE and die(_RECALL_DIE, scene.rng) == slot:
        scene.tell(Activated(hero, "uses", source, None))
        budget.restore(scene, hero, pool, 1)


def after_casting(scene: Scene, hero: FifthHero, use: Use, slot: int, targets: Sequence[Creature]) -> None:
    """`targets` are as they were before it."""
    if slot and use.ability.repeats and hero.profile.best("slot healing"):
        budget.spend(scene, hero, _SLOT_FOR + use.name, slot)
    heals = slot and use.ability.heals and not use.ability.revives
    if heals and any(each.id != hero.id and scene.now(each).hp > each.hp for each in targets):
        for each in hero.profile.stats.on("own healing") if hero.hp < hero.max_hp else ():
            scene.tell(Activated(hero, "uses", each.source, None))
            health.heal(scene, hero, each.amount + slot)
    if slot and use.ability.leeches and any(isinstance(e, Healed) and e.who.id == hero.id for e in scene.events):
        for each in hero.profile.stats.on("slot healing"):
            scene.tell(Activated(hero, "uses", each.source, None))
            health.heal(scene, hero, each.amount + slot)
    if "miss" in hero.profile.triggers:
        for event in [each for each in scene.events if isinstance(each, AttackRolled) and each.who.id == hero.id]:
            if event.target and event.check.lands is False:
                triggered.go_off(scene, hero, "miss", event.target)
    for boost in (each for each in use.boosts if each.strains):
        _strain(scene, hero, boost, slot)
    tell_defences(scene, hero, use, targets)


def after_any_hit(hero: FifthNumbers) -> list[str]:
    """Its features that can follow a spell's hit as well as a weapon's, such as Fire's Burn."""
    return [name for name, each in hero.usable.items() if each.ability.when and features.can_be_typed(each.ability)]


def add_to_a_hit(scene: Scene, hero: FifthHero, names: Sequence[str], since: int) -> None:
    """Those features follow the first attack among the events from `since` on that has hit, and dealt damage."""
    told = scene.events[since:]
    hurt = {each.who.id for each in told if isinstance(each, Hurt) and each.amount}
    hit = (each.target for each in told if isinstance(each, AttackRolled) and each.check.lands and each.target)
    if first := next((each for each in hit if each.id in hurt and not scene.now(each).health.dead), None):
        action = Action(kind="use", answering=True)
        for name in names:
            if first.is_larger_than(hero.profile.usable[name].ability.up_to):
                scene.tell(Noted(hero, f"{first.name} is too large for {name}."))
            else:
                features.use_feature(scene, scene.now(hero), name, action, [scene.now(first)])


def _strain(scene: Scene, hero: FifthHero, boost: Boost, slot: int) -> None:
    """Its damage has no type, so that no resistance or immunity counts."""
    if earlier := hero.profile.levels_of(boost.strains):
        rolled = once(f"{(earlier + 1) * slot}d12", scene.rng)
        scene.tell(Rolled(hero, f"necrotic damage from {boost.name}", rolled.total, (rolled,)))
        hits.apply(scene, hero, HitOutcome((Damage(rolled.total, is_irresistible=True),)))
    effects.inflict(scene, hero, boost.strains, hero.id)


def tell_defences(scene: Scene, hero: FifthHero, use: Use, targets: Sequence[Creature]) -> None:
    """Those of a creature that it has marked, for a hunter who knows them."""
    if (source := hero.profile.stats.source("can", "know defences")) and "hunter's mark" in use.descriptors:
        for target in targets:
            found = {how: [each.to for each in target.profile.stats.all if each.how == how] for how in _GUARDS}
            said = "; ".join(f"{_GUARDS[how]} {', '.join(names)}" for how, names in found.items() if names)
            scene.tell(Noted(hero, f"{source}: {target.name} {said or 'has no immunity, resistance or weakness'}."))
