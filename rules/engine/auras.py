"""What a creature gains from standing near an ally, such as a paladin.

With no map, it is near if the two are beside the same foe. Otherwise its player may say that it is.
"""

from rules.content.modifiers import Modifier
from rules.engine import positions
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.engine.stats import Stat

_FEET = 10
_CLAIMED = "in the aura"


def allies_inside(scene: Scene, giver: Creature) -> dict[str, Creature]:
    """By id, the others on its side who are in its aura."""
    near = positions.near(scene, giver, _FEET + giver.profile.stats.of("aura range").total)
    if not positions.is_mapped(scene):
        near += [each for foe in near for each in positions.near(scene, foe)]
    return {each.id: each for each in near if each.side == giver.side and each.id != giver.id}


def _shared_with(scene: Scene, creature: Creature) -> list[Modifier]:
    found = []
    for key in scene.places if creature.id in scene.places else ():
        giver = scene.creatures[key]
        if not giver.profile.aura or key == creature.id or giver.side != creature.side:
            continue
        if giver.state != "up" or giver.profile.stats.source("no", "actions"):
            continue
        if (is_near := creature.id in allies_inside(scene, giver)) or not positions.is_mapped(scene):
            found += [each.but(when="" if is_near else _CLAIMED) for each in giver.profile.aura]
    return found


def with_auras(scene: Scene, creature: Creature, save: Stat, occasions: frozenset[str]) -> Stat:
    """Of several bonuses to its saves, its own among them, the best counts."""
    shared = [each for each in _shared_with(scene, creature) if each.to == "saves"]
    if not shared:
        return save
    counted = [each for each in shared if not each.when or each.occasions <= occasions]
    best = max(counted or shared, key=lambda each: each.amount)
    own = sum(part.amount for part in save.parts if part.source == best.source)
    if best.amount <= own:
        return save
    if counted:
        return save.plus(best.but(amount=best.amount - own))
    return Stat(save.parts, save.outdone, (*save.possible, best), save.situational)


def immunity(scene: Scene, creature: Creature, *conditions: str) -> str:
    """The aura that keeps one of those conditions off it; empty if none does."""
    shared = (each for each in _shared_with(scene, creature) if each.how == "immune" and not each.when)
    return next((each.source for each in shared if each.to in map(str.lower, conditions)), "")
