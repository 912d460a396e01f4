"""Legendary Resistance: a monster spends one unasked, to make a save that it would be grave to fail."""

from rules.engine import budget, effects
from rules.engine.creature import Creature
from rules.engine.events import Happened
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.scene import Scene

RESISTANCE = "Legendary Resistance"


def _is_grave(target: Creature, failure: HitOutcome) -> bool:
    """Anything is, but for a push, damage that it lives through, and a condition that it is immune to."""
    if failure.kills or failure.sets_hp == 0 or sum(each.amount for each in failure.damage) >= target.hp:
        return True
    if any(not effects.repelled(target, each) for each in failure.effects):
        return True
    if failure.follows:
        return any(not each.defences and _is_grave(target, each.hit) for each in failure.follows)
    return not (failure.damage or failure.effects or failure.pushes or failure.says)


def resists(scene: Scene, target: Creature, pending: PendingHit) -> bool:
    """Whether it turns a failed save into a success."""
    if target.is_character or RESISTANCE not in target.profile.pools or not budget.left(scene, target, RESISTANCE):
        return False
    would_be_free = bool(pending.miss and pending.miss.removes)
    if is_worth_it := would_be_free or _is_grave(target, pending.hit):
        budget.spend(scene, target, RESISTANCE)
        scene.tell(Happened(target, f"uses {RESISTANCE}, and succeeds instead"))
    return is_worth_it
