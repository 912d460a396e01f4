"""One creature's hold on another: a grapple, a swallowing, a stirge's bite or a harpy's song."""

from collections.abc import Collection, Sequence

from rules.character.effect import Effect
from rules.content.monsters import MonsterAbility
from rules.engine import effects
from rules.engine.creature import Creature
from rules.engine.grid.squares import FEET
from rules.engine.scene import Scene
from rules.names import listing


def _is_a_hold(bearer: Creature, effect: Effect) -> bool:
    is_sung = effect.kept_by and effect.rounds is None and not effect.sustained
    return bool(is_sung) or effects.is_a_grip(bearer.profile, effect)


def part(scene: Scene, leaving: Collection[str]) -> None:
    """Ends each hold between one who leaves the fight and one who does not. What they brought leaves with them."""
    gone = {*leaving, *(key for key, place in scene.places.items() if place.master in leaving)}
    for bearer in [each for each in scene.combatants(hidden_too=True) if each.effects]:
        for effect in bearer.effects:
            are_parted = effect.source in scene.places and (effect.source in gone) != (bearer.id in gone)
            if are_parted and _is_a_hold(bearer, effect):
                effects.end(scene, bearer, effect)


def free_from_the_absent(scene: Scene, creature: Creature) -> None:
    """For a holder that went with no scene to part them in, as the character of a user who is erased does."""
    for effect in creature.effects:
        if effect.source and effect.source not in scene.creatures and effects.is_a_grip(creature.profile, effect):
            effects.end(scene, creature, effect)


def gripped_by(scene: Scene, holder: Creature) -> list[Creature]:
    """All that it has hold of, by any means. The dead do not count, as it is free to drop them."""
    return [
        each
        for each in scene.creatures.values()
        if each.state != "dead"
        and any(effect.source == holder.id and effects.is_a_grip(each.profile, effect) for effect in each.effects)
    ]


def grapples_of(scene: Scene, creature: Creature) -> list[tuple[Creature, Creature, Effect]]:
    """Each holder, one held and effect in the fight, with it as either. A spell's hand is not its caster's."""
    return [
        (scene.creatures[effect.source], held, effect)
        for held in scene.combatants(hidden_too=True)
        for effect in held.effects
        if creature.id in (held.id, effect.source) and effect.source in scene.places and not effect.kept_by
        if effects.is_a_grapple(held.profile, effect) and "its maker's incapacity" in effect.ends_on
    ]


def reach_of(holder: Creature) -> int:
    """How far its grapples reach: as far as the longest of its abilities that can be escaped from, or its melee."""
    monster = holder.profile.form or holder.profile.monster
    abilities = monster.abilities.values() if monster else ()
    grabs = [each for each in abilities if any(effect.escape is not None for effect in each.effects)]
    usual = holder.profile.melee_attack[1] if monster and not grabs else FEET
    return max([usual, *(each.feet or FEET for each in grabs)])


def has_room(scene: Scene, holder: Creature, room: int, newcomer: Creature) -> bool:
    """Whether one more fits beside those that it holds: see `EffectKeys.room`."""
    inside = [newcomer, *(each for each in gripped_by(scene, holder) if each.id != newcomer.id)]
    return sum(room if each.is_larger_than("medium") else 1 for each in inside) <= room


def _caught_with(scene: Scene, holder: Creature, name: str, ability: MonsterAbility) -> list[Creature]:
    """Those who bear what this ability gives. All of one creature's grapples count together."""
    given = {name, *(each.name for each in ability.effects)}
    return [
        each
        for each in gripped_by(scene, holder)
        if any(effect.source == holder.id and effect.name in given for effect in each.effects)
    ]


def is_full(scene: Scene, holder: Creature, name: str, ability: MonsterAbility, targets: Sequence[Creature]) -> bool:
    """Whether an ability `holds` as many as it can, beside these."""
    if ability.needs_room and (room := max((each.room for each in ability.effects), default=0)):
        return not all(has_room(scene, holder, room, each) for each in targets)
    if not ability.holds:
        return False
    held = {each.id for each in _caught_with(scene, holder, name, ability)}
    return len(held - {each.id for each in targets}) >= ability.holds


def obstacle(scene: Scene, holder: Creature, name: str, ability: MonsterAbility, targets: Sequence[Creature]) -> str:
    """Why those whom it holds keep it from using an ability on these targets; empty if they do not."""
    monster, in_the_way = holder.profile.form or holder.profile.monster, list[Creature]()
    if ability.needs_room and is_full(scene, holder, name, ability, targets):
        in_the_way = _caught_with(scene, holder, name, ability)
    elif ability.not_while and monster and ability.not_while in monster.abilities:
        in_the_way = _caught_with(scene, holder, ability.not_while, monster.abilities[ability.not_while])
    if not in_the_way:
        return ""
    return f"{holder.name} cannot use {name} now, as it holds {listing([each.name for each in in_the_way])}."
