"""A creature's named abilities, such as a monster's breath or a class feature: using them, and those that go off."""

from collections.abc import Mapping, Sequence

from rules.content import formulas
from rules.content.abilities import Ability
from rules.engine import budget, positions, protections
from rules.engine.creature import Creature
from rules.engine.events import Attacked, Noted
from rules.engine.grid.squares import FEET
from rules.engine.profile import UsePool
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.use import Use


def pools_of(abilities: Mapping[str, Ability], values: Mapping[str, int]) -> dict[str, UsePool]:
    """`values` are for the names in their formulas. Each has at least one use."""
    found = {}
    for name, each in abilities.items():
        if each.uses or each.recharge:
            most = max(1, int(formulas.mean(formulas.filled(each.uses or "1", values))))
            found[each.pool or name] = UsePool(most, each.per, each.recharge)
    return found


def radius(ability: Ability) -> int:
    return int(ability.shape.split()[1]) if ability.shape else ability.feet or 5


def _is_open_to(creature: Creature, aura: Use) -> bool:
    """An aura passes in silence over one of the wrong type, and over one who has grown used to it."""
    profile, affects = creature.profile, aura.ability.affects
    return not (profile.stats.source("immune", aura.name.lower()) or (affects and profile.types.isdisjoint(affects)))


def _ask_who_else(scene: Scene, owner: Creature, burst: Use) -> None:
    """With no map, only the GM knows who else is inside a dying burst that reaches beyond melee."""
    if (feet := radius(burst.ability)) > FEET and not positions.is_mapped(scene):
        command = f"/fight strike attacker:{owner.name} ability:{burst.name}"
        text = f"{burst.name} reaches {feet} ft. For any there who were not in melee with it, a GM uses {command}"
        scene.tell(Noted(owner, f"For the table: {text}"))


def go_off(scene: Scene, owner: Creature, uses: Sequence[Use], other: Creature) -> None:
    """`other` is whoever struck it, or whoever has begun a turn in its aura."""
    for use in uses:
        ability, owner = use.ability, scene.now(owner)
        outlasts_it = ability.when == "death" or (ability.when == "struck" and not ability.harmless)
        if not scene.fight or owner.hidden or (owner.state != "up" and not outlasts_it):
            continue
        if ability.needs_actions and owner.profile.stats.source("no", "actions"):
            continue
        if owner.effects and ability.targets and not ability.harmless and owner.profile.stats.can("stay out of reach"):
            continue
        if owner.state != "up" and not ability.targets and use.for_the_table:
            scene.tell(Noted(owner, f"For the table: {use.for_the_table}"))
            continue
        reaches_all = ability.hits_allies or not owner.hp
        if ability.when == "aura" and other.side == owner.side and not reaches_all:
            continue
        aimed = [scene.now(other) if ability.targets else owner]
        if ability.when == "aura":
            aimed = [each for each in positions.near(scene, owner, radius(ability)) if each.id == other.id]
            aimed = [
                each for each in aimed if _is_open_to(each, use) and not protections.has_saved_before(owner, use, each)
            ]
        elif ability.when != "struck" and ability.targets and not ability.harmless:
            aimed = [e for e in positions.near(scene, owner, radius(ability)) if e.side != owner.side or reaches_all]
        if aimed and not budget.lacking(scene, owner, use.name, cost := ability.but(takes="nothing")):
            budget.pay(scene, owner, use.name, cost)
            scene.tell(Attacked(owner, tuple(each for each in aimed if each.id != owner.id), use.name))
            run(scene, scene.now(owner), use, aimed)
        if ability.when == "death" and ability.area:
            _ask_who_else(scene, owner, use)
