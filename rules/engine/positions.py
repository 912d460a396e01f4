"""What follows from where creatures stand.

With no map, two creatures are beside each other once either has attacked the other in melee, until it attacks another.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.engine import aiming, movement
from rules.engine.battlefield import THREE_QUARTERS, Battlefield
from rules.engine.creature import Creature
from rules.engine.events import Happened, Noted
from rules.engine.grid.areas import Area
from rules.engine.grid.squares import FEET
from rules.engine.rolls import RollOptions
from rules.engine.scene import Scene
from rules.engine.stats import BLINDSIGHT, SEEN, UNSEEING
from rules.engine.use import Use


class Placement(NamedTuple):
    """What the places of an attacker and its target add to a roll."""

    attack: tuple[Modifier, ...] = ()
    cover: int = 0
    """It is added to the target's AC, and to the save that halves damage."""


_PLAIN = Placement()


def placement(scene: Scene, actor: Creature, target: Creature, use: Use, options: RollOptions) -> Placement:
    """By the map, or with none, by the cover and the distance that were typed."""
    options = options._replace(cover=0) if use.ability.ignores_cover else options
    if scene.fight and scene.fight.map and (field := Battlefield.of(scene, actor, target)):
        return _on_the_map(field, actor, target, use, options) if actor.id != target.id else _PLAIN
    if not options.cover and options.feet is None:
        return _PLAIN
    return Placement(() if options.feet is None else scene.game.at_range(use.ability, options.feet), options.cover)


def how_made(scene: Scene, actor: Creature, target: Creature, reach: int, options: RollOptions) -> str:
    """For an attack that is `melee` or `ranged`. With no distance to go by, it is in melee."""
    if scene.doing and scene.doing.provoked:
        return "melee"
    feet = options.feet or 0
    if scene.fight and scene.fight.map and (field := Battlefield.of(scene, actor, target)):
        feet = field.reach_feet(field.space(actor), field.space(target))
    return "ranged" if feet > reach else "melee"


def sight(scene: Scene, one: Creature, other: Creature, use: Use, options: RollOptions) -> frozenset[str]:
    """Which of `SEEN` and `BLINDSIGHT` hold for `one`'s modifiers, in an attack by either on the other."""
    if not (one.effects or one.profile.monster):
        return frozenset()
    feet = options.feet or (FEET if "melee" in use.occasions else None)
    if field := Battlefield.of(scene, one, other):
        feet = field.feet(field.space(one), field.space(other))
    if feet is None:
        return frozenset()
    is_seen = feet <= max(other.profile.sense("blindsight"), other.profile.sense("truesight"))
    return frozenset([SEEN] * is_seen + [BLINDSIGHT] * (feet <= one.profile.sense("blindsight")))


def unseeing(scene: Scene, target: Creature, attacker: Creature, senses: frozenset[str]) -> frozenset[str]:
    """`UNSEEING`, if a target cannot see its attacker. `senses` is the target's `sight` of that one."""
    if field := Battlefield.of(scene, target, attacker):
        return frozenset([UNSEEING] * (not field.can_see(target, attacker)))
    own = target.profile
    is_unseen = attacker.is_invisible and not (own.sense("truesight") or own.stats.can("see invisible"))
    return frozenset([UNSEEING] * (BLINDSIGHT not in senses and (is_unseen or "blind" in own.states)))


def as_met(scene: Scene, actor: Creature, target: Creature, use: Use) -> frozenset[str]:
    """An attack's occasions, for the edge on its target's defence and for a critical hit on the helpless.

    Where those go by distance, any attack from 5 ft counts as `melee`, and any other as `ranged`.
    """
    if not (field := Battlefield.of(scene, actor, target)):
        return use.occasions
    occasions = use.occasions | {"opportunity attacks"} if scene.doing and scene.doing.provoked else use.occasions
    if not field.rules.edges_by_distance:
        return occasions
    is_close = field.feet(field.space(actor), field.space(target)) <= FEET
    return occasions - {"melee", "ranged"} | {"melee" if is_close else "ranged"}


def _on_the_map(field: Battlefield, actor: Creature, target: Creature, use: Use, options: RollOptions) -> Placement:
    """It tells what applies. Cover that was typed stands, if it is the better."""
    scene, words, ability = field.scene, actor.profile.words, use.ability
    if ability.when or ability.against not in (*words.attacked, words.halves_damage):
        return _PLAIN
    cover = _cover(field, actor, target, ability)
    is_provoked = scene.doing and scene.doing.provoked
    cover = max(options.cover, 0 if is_provoked or ability.ignores_cover else min(cover, THREE_QUARTERS))
    parts = _for_an_attack(field, actor, target, use) if ability.against in words.attacked and not is_provoked else []
    said = [f"{each.source} ({f'{each.amount:+}' if each.amount else each.how})".replace("-", "−") for each in parts]
    said += [f"{'three-quarters' if cover == THREE_QUARTERS else 'half'} cover (+{cover})"] if cover else []
    if said:
        scene.tell(Noted(target, f"On {target.name}: {', '.join(said)}."))
    return Placement(tuple(parts), cover)


def _cover(field: Battlefield, actor: Creature, target: Creature, ability: Ability) -> int:
    """From where it starts. A floating weapon, or an area aimed at creatures, is taken to be where they have none."""
    if field.scene.area_from:
        return field.cover(field.scene.area_from, field.space(target), creatures_too=False)
    is_an_area = ability.shape or (ability.area and ability.against not in actor.profile.words.attacked)
    is_from_user = ability.shape and Area.of(ability.shape, ability.feet).from_user
    if ability.goes_its_own_way or (is_an_area and not is_from_user):
        return 0
    return field.cover(field.space(actor), field.space(target), creatures_too=not is_an_area)


def _for_an_attack(field: Battlefield, actor: Creature, target: Creature, use: Use) -> list[Modifier]:
    scene, ability, parts = field.scene, use.ability, list[Modifier]()
    feet = field.feet(field.space(actor), field.space(target))
    if "melee" not in use.occasions or (ability.long_feet and feet > (ability.reach or FEET)):
        if ability.long_feet:
            parts += scene.game.at_range(ability, min(feet, ability.long_feet))
        threats = [each for each in field.near(actor, FEET) if each.side != actor.side and _can_act(each)]
        threats = [each for each in threats if field.can_see(each, actor)]
        if field.rules.opportunity_needs and (ability.long_feet or "ranged" in use.occasions):
            _provoke(field, actor, threats)
        if not field.rules.into_melee and threats:
            parts.append(Modifier("attack", source="a foe beside", how="disadvantage"))
        elif field.rules.into_melee and has_an_ally_beside(scene, actor, target):
            is_precise = actor.profile.stats.can("shoot into melee")
            parts += [] if is_precise else [Modifier("attack", field.rules.into_melee, "into melee")]
    return parts + _for_the_dark(field, actor, target)


def _for_the_dark(field: Battlefield, actor: Creature, target: Creature) -> list[Modifier]:
    """Where being unseen is worth a number, one who is Invisible has that already."""
    worth, parts = field.rules.unseen, list[Modifier]()
    if field.is_in_the_dark(target, actor) and not (worth and "invisible" in target.profile.states):
        parts.append(Modifier("attack", -worth, "a target in the dark", how="add" if worth else "disadvantage"))
    if field.is_in_the_dark(actor, target) and not (worth and "invisible" in actor.profile.states):
        parts.append(Modifier("attack", worth, "unseen in the dark", how="add" if worth else "advantage"))
    return parts


def _provoke(field: Battlefield, shooter: Creature, foes: Sequence[Creature]) -> None:
    """Each that is able is offered one attack, however many shots there are."""
    scene = field.scene
    offered = {each.who.id for each in scene.events if isinstance(each, movement.Provoked)}
    able = (each for each in foes if each.id not in offered and not movement.why_no_opportunity(field, each))
    if not (scene.secret or shooter.hidden):
        scene.events += [movement.Provoked(each, shooter) for each in able]


def _can_act(creature: Creature) -> bool:
    return creature.state == "up" and not creature.profile.stats.source("no", "actions")


def require_reach(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature]) -> None:
    """`run` sees to this. A game calls it first if it rolls anything before that."""
    if scene.doing:
        aiming.check(Battlefield(scene), actor, use, targets, scene.doing)


def reached(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature]) -> Sequence[Creature] | None:
    """On a map: those of its targets that are in reach, or those in its area. None if it comes to nothing."""
    field = Battlefield(scene)
    assert scene.doing
    found, region = aiming.reached(field, actor, use, targets, scene.doing)
    if not (use.ability.targets or use.ability.shape or scene.withhold) and actor.state == "up":
        aiming.take_place(field, actor, use, scene.doing)
    if region is not None and use.ability.zone and not scene.withhold:
        return aiming.lay_zone(field, actor, use, region, found or ())
    if use.ability.opens_with and found and all(each.id in scene.places for each in targets):
        return aiming.burst(field, use, targets or found)
    return found


def is_mapped(scene: Scene) -> bool:
    return bool(scene.fight and scene.fight.map)


def engage(scene: Scene, actor: Creature, target: Creature) -> None:
    """After an attack in melee."""
    if actor.id in scene.places:
        scene.engaged[actor.id] = target.id


def near(scene: Scene, creature: Creature, feet: int = FEET) -> list[Creature]:
    """The others that are alive and within so many feet of it."""
    if scene.fight and scene.fight.map and (field := Battlefield.of(scene, creature)):
        return field.near(creature, feet)
    beside = [key for key, target in scene.engaged.items() if target == creature.id]
    keys = dict.fromkeys([*beside, scene.engaged.get(creature.id, "")])
    return [scene.creatures[key] for key in keys if key in scene.places and scene.creatures[key].state != "dead"]


def is_beyond(scene: Scene, one: Creature, other: Creature, feet: int) -> bool:
    """Whether a map shows them to be more than so many feet apart. 0 is no limit."""
    field = Battlefield.of(scene, one, other) if feet else None
    return bool(field and field.feet(field.space(one), field.space(other)) > feet)


def has_an_ally_beside(scene: Scene, actor: Creature, target: Creature) -> bool:
    """Whether another on the attacker's side, who can act, is beside the target."""
    allies = (each for each in near(scene, target) if each.side == actor.side and each.id != actor.id)
    return any(map(_can_act, allies))


def halt(scene: Scene, before: Creature, square: str) -> None:
    """After an opportunity attack that has waited for its target's defence."""
    if field := Battlefield.of(scene, before):
        movement.halt(field, before, field.terrain.square(square))


def push(scene: Scene, target: Creature, source: str, feet: int) -> None:
    """Away from the creature whose id is `source`; a negative number pulls."""
    if source in scene.places and (field := Battlefield.of(scene, target)):
        return movement.push(field, scene.now(target), scene.creatures[source], feet)
    return scene.tell(Happened(scene.now(target), f"is {'pushed' if feet > 0 else 'pulled'} {abs(feet)} ft"))
