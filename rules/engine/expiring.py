"""Effects running down, and the saves that their bearers roll again."""

from rules.character.effect import Effect
from rules.engine import effects
from rules.engine.creature import Creature
from rules.engine.outcomes import Damage, DefenceDue, HitOutcome, PendingHit
from rules.engine.rolls import once
from rules.engine.scene import Scene


def save_again(scene: Scene, creature: Creature, effect: Effect, after_damage: bool = False) -> None:
    """Leaves the roll in `scene.later`."""
    if not (save := effect.save):
        return
    lost = once(effect.bleeds, scene.rng).total if effect.bleeds and effect.bleeds_at == "failed save" else None
    gone = "" if save.at == "its end" else effect.title
    failure = HitOutcome(() if lost is None else (Damage(lost, effect.bleeds_type),), effects=save.worsens)
    failure.removes = gone if save.worsens else ""
    at_stake = [name for each in (effect, *save.worsens) for name in (each.stem, *each.includes)]
    at_stake += [scene.creatures[effect.source].profile.type] if effect.source in scene.creatures else []
    at_stake += ["spells"] * (effect.tier is not None) + [f"{effect.stem} after damage"] * after_damage
    maker, due = scene.creatures.get(effect.source), (DefenceDue(save.against, save.dc, int(save.is_hard)),)
    names = frozenset(map(str.lower, at_stake))
    hit = PendingHit(
        effect.title, failure, "", False, bool(maker and maker.is_foe), names, due, HitOutcome(removes=gone)
    )
    scene.later.append((creature.id, hit))


def expire(scene: Scene, creature: Creature, effect: Effect) -> None:
    """Its time has run out. A poison then takes its second save, and a disease sets in."""
    if effect.worsens and effect in scene.now(creature).effects:
        scene.later.append((creature.id, PendingHit(effect.name, HitOutcome(effects=effect.worsens))))
    if effect.save and effect.save.at == "its end" and effect in scene.now(creature).effects:
        save_again(scene, creature, effect)
    effects.end(scene, creature, effect)


def run_down(scene: Scene, creature: Creature, rounds: int) -> None:
    """Takes rounds off each effect's time, and ends none."""
    creature = scene.now(creature)
    if any(effect.rounds for effect in creature.effects):
        left = [each.but(rounds=max(0, each.rounds - rounds)) if each.rounds else each for each in creature.effects]
        scene.put(creature.but(effects=left))


def elapse(scene: Scene, creature: Creature, rounds: int) -> None:
    run_down(scene, creature, rounds)
    for effect in scene.now(creature).effects:
        if effect.rounds == 0:
            expire(scene, creature, effect)
