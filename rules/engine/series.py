"""A monster's Multiattack, taken one step at a time."""

from collections import Counter
from collections.abc import Mapping

from rules.content.monsters import MonsterAbility
from rules.engine import budget
from rules.engine.creature import Creature
from rules.engine.events import Noted
from rules.engine.scene import Scene
from rules.names import count

_LEFT = "steps"
"""In what a turn has spent: minus the steps that are yet to be taken."""
_TAKEN = "steps: "
"""Before an ability's name, in what a turn has spent: minus the times that it was a step."""


def _stem(name: str) -> str:
    return name.partition(" (")[0]


def _is_unlocked(
    scene: Scene, actor: Creature, abilities: Mapping[str, MonsterAbility], series: MonsterAbility
) -> bool:
    """One that comes `after` another ability needs that to have been used in this turn."""
    needed = ((name, abilities[name].takes) for name in series.after if name in abilities)
    return not any(budget.left(scene, actor, name) or budget.left(scene, actor, takes) for name, takes in needed)


def steps_left(scene: Scene, actor: Creature, abilities: Mapping[str, MonsterAbility], name: str) -> int:
    """Counting this one: of the longest series that holds it and each step before it."""
    taken: Counter[str] = Counter()
    if not budget.left(scene, actor, "action"):
        spent = scene.spent.get(actor.id, {})
        taken.update({key.removeprefix(_TAKEN): -n for key, n in spent.items() if key.startswith(_TAKEN)})
        if not taken:
            return 0
    wanted, longest = taken + Counter([_stem(name)]), 0
    for each in abilities.values():
        fits = each.series and all(step in each.stand_ins or each.series.count(step) >= n for step, n in wanted.items())
        if fits and each.takes == "action" and _is_unlocked(scene, actor, abilities, each):
            longest = max(longest, len(each.series))
    return max(0, longest - taken.total())


def has_steps(scene: Scene, actor: Creature) -> bool:
    """Whether any are left."""
    return bool(scene.spent.get(actor.id, {}).get(_LEFT))


def count_a_step(scene: Scene, actor: Creature, abilities: Mapping[str, MonsterAbility], name: str, left: int) -> None:
    """How many steps a stand-in may replace is for the GM to keep to, so that is told with it."""
    spent, key = scene.spent.get(actor.id, {}), _TAKEN + _stem(name)
    scene.spent[actor.id] = spent | {_LEFT: -left, key: spent.get(key, 0) - 1}
    if left:
        limit = next((each.summary for each in abilities.values() if _stem(name) in each.stand_ins), "")
        steps = f"{'up to ' * bool(limit)}{count(left, 'more step')}"
        scene.tell(Noted(actor, f"Its Multiattack has {steps}, to take one by one. {limit}".strip()))
