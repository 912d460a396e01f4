"""What happens to a creature by itself as its turn begins and ends."""

from rules.character.effect import Effect
from rules.engine import budget, effects, expiring, health, hits, holds, swallowing, zones
from rules.engine.creature import Creature
from rules.engine.events import Rolled
from rules.engine.outcomes import Damage, HitOutcome
from rules.engine.rolls import once
from rules.engine.scene import Scene

_BLINKS_FROM = 4


def _rolled(scene: Scene, creature: Creature, formula: str, name: str) -> int:
    outcome = once(formula, scene.rng)
    if outcome.dice:
        scene.tell(Rolled(creature, f"from {name}", outcome.total, (outcome,)))
    return max(0, outcome.total)


def bleed(scene: Scene, creature: Creature, effect: Effect) -> None:
    if effect.bleeds and scene.now(creature).state != "dead":
        lost = _rolled(scene, creature, effect.bleeds, effect.title)
        if not effect.bleeds_as_loss:
            hits.apply(scene, creature, HitOutcome((Damage(lost, effect.bleeds_type),)))
        elif hp := scene.now(creature).hp:
            hits.apply(scene, creature, HitOutcome(sets_hp=max(0, hp - lost)), effect.source)


def _is_for_its_next_turn(effect: Effect, creature: Creature) -> bool:
    """It lasts until the end of that creature's next turn, and bleeds only then."""
    return bool(effect.at_turn_end and effect.rounds and effect.timers == (creature.id,))


def _bleed_and_save(scene: Scene, creature: Creature, moment: str) -> None:
    due = {each.name: each for each in scene.now(creature).effects if each.bleeds and each.bleeds_at == moment}
    for effect in due.values():
        if not (moment == "turn end" and _is_for_its_next_turn(effect, creature)):
            bleed(scene, creature, effect)
    for effect in scene.now(creature).effects:
        if effect.save and effect.save.at.startswith(moment) and scene.now(creature).state != "dead":
            expiring.save_again(scene, creature, effect)
    hits.deliver_later(scene)


def _bleed_others(scene: Scene, maker: Creature, moment: str) -> None:
    """Those whom it has swallowed, say, take their damage on its turn."""
    for bearer in [each for each in scene.creatures.values() if each.effects]:
        for effect in bearer.effects:
            is_due = effect.bleeds_at == moment and effect.source == maker.id
            if is_due and not (moment == "my turn end" and _is_for_its_next_turn(effect, maker)):
                bleed(scene, bearer, effect)


def _blink(scene: Scene, creature: Creature) -> None:
    source = creature.profile.stats.source("can", "blink")
    if source and _rolled(scene, creature, "1d6", source) >= _BLINKS_FROM:
        effects.inflict(scene, creature, "Blinked Out", creature.id)


def as_turn_begins(scene: Scene, creature: Creature) -> None:
    budget.begin_turn(scene, creature := scene.now(creature))
    monster = creature.profile.monster if creature.hp < creature.max_hp else None
    if monster and (regained := max(monster.regenerates, monster.heals if creature.hp else 0)):
        creature.profile.regenerate(scene, scene.now(creature), regained)
    for effect in {each.name: each for each in creature.effects if each.regains or each.bolsters}.values():
        if effect.regains and scene.now(creature).hp < creature.max_hp:
            health.heal(scene, creature, _rolled(scene, creature, effect.regains, effect.name))
        if effect.bolsters:
            health.change_temporary(scene, creature, _rolled(scene, creature, effect.bolsters, effect.name))
    if creature.effects:
        holds.free_from_the_absent(scene, creature)
        _bleed_and_save(scene, creature, "turn start")
    _bleed_others(scene, creature, "my turn start")
    zones.act_at(scene, creature, "turn start")
    for key in scene.places:
        if "aura" in (other := scene.creatures[key]).profile.triggers and key != creature.id:
            other.profile.react(scene, other, "aura", creature)
        if scene.spent.get(key, {}).get("reaction") and other.profile.stats.can("react every turn"):
            budget.spend(scene, other, "reaction", -1)
    if creature.profile.triggers:
        creature.profile.react(scene, scene.now(creature), "turn start", creature)


def as_turn_ends(scene: Scene, creature: Creature) -> None:
    zones.act_at(scene, creature, "turn end")
    if creature.effects:
        _bleed_and_save(scene, creature, "turn end")
        _blink(scene, scene.now(creature))
        swallowing.as_turn_ends(scene, creature)
    _bleed_others(scene, creature, "my turn end")
    if creature.profile.triggers:
        creature.profile.react(scene, scene.now(creature), "turn end", creature)
