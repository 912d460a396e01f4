"""Cutting a way out of whatever has swallowed a creature: see `EffectKeys.spits_out`."""

from rules.engine import effects, legendary
from rules.engine.creature import Creature
from rules.engine.events import Defended
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.rolls import roll_check
from rules.engine.scene import Scene
from rules.engine.stats import AS_A_ROLL

_DEALT = "damage from inside"
"""In what a turn has spent."""


def count_damage(scene: Scene, source: Creature, target: Creature, dealt: int) -> None:
    if any(each.spits_out and each.source == target.id for each in source.effects):
        spent = scene.spent.get(source.id, {})
        scene.spent[source.id] = spent | {_DEALT: spent.get(_DEALT, 0) + dealt}


def as_turn_ends(scene: Scene, creature: Creature) -> None:
    inside = next((each for each in scene.now(creature).effects if each.spits_out), None)
    if not (inside and inside.spits_out and (maker := scene.creatures.get(inside.source))):
        return
    least, dc = inside.spits_out
    if scene.spent.get(creature.id, {}).get(_DEALT, 0) >= least:
        save = maker.profile.words.defence("fortitude")
        bonus = maker.profile.defence(save)
        check = roll_check(bonus if maker.profile.rolls(save) else bonus.plus(AS_A_ROLL), dc, scene.rng)
        scene.tell(Defended(maker, save, check, check.success, pending := PendingHit("spitting out", HitOutcome())))
        if check.success or legendary.resists(scene, maker, pending):
            return
        for swallowed in list(scene.creatures.values()):
            effects.end_where(scene, swallowed, lambda each: each.spits_out and each.source == maker.id)
