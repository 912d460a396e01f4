"""Lasting areas at work. Each acts, once a turn, on whoever enters it, or begins or ends a turn in it."""

from typing import Literal

from rules.content.modifiers import Modifier
from rules.engine import aiming, movement
from rules.engine.battlefield import Battlefield, side_of
from rules.engine.creature import Creature
from rules.engine.events import Happened
from rules.engine.grid.battle_map import BattleMap, Zone
from rules.engine.grid.paths import Stride
from rules.engine.grid.squares import Space, union
from rules.engine.run import run, run_unseen
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.use import Use


def _use_of(zone: Zone) -> Use:
    return Use(
        zone.name,
        zone.ability,
        zone.skill,
        Stat((Modifier("", zone.attack, "DC" if zone.fixed else zone.name),)),
        zone.fixed,
        label=zone.name,
        names_defence=True,
        occasions=frozenset(zone.descriptors),
        descriptors=zone.descriptors,
        tier=zone.tier,
        values=zone.values,
        again=True,
        casting_name=zone.name,
    )


def _concerns(zone: Zone, owner: Creature, creature: Creature) -> bool:
    """One that only holds or hinders has nothing more to do to a creature that it has caught."""
    ability = zone.ability
    if zone.follows and owner.profile.stats.can("stay out of reach"):
        return False
    takes_sides = zone.follows or ability.harmless or ability.spares_allies
    is_spared = takes_sides and (creature.side == owner.side) != ability.harmless
    is_held = creature.effect(_use_of(zone).name_on_its_user if creature.id == owner.id else zone.name)
    does_something = ability.damage or ability.heals or ((ability.against or ability.effects) and not is_held)
    return bool(ability.targets and does_something) and not is_spared and creature.state != "dead"


def _act_on(field: Battlefield, zone: Zone, creature: Creature, words: str) -> None:
    scene, same = field.scene, (zone.name, zone.owner)
    owner, turn, creature = scene.creatures[zone.owner], scene.require_fight().turns_begun, scene.now(creature)
    if zone.struck.get(creature.id) == turn or not _concerns(zone, owner, creature):
        return
    field.change(
        zones=tuple(
            each.but(struck=each.struck | {creature.id: turn}) if (each.name, each.owner) == same else each
            for each in field.map.zones
        )
    )
    doing, scene.doing, scene.area_from = scene.doing, None, field.space(creature)
    if creature.hidden:
        run_unseen(scene, owner, _use_of(zone), [creature])
    else:
        scene.tell(Happened(creature, f"{words} {zone.name}"))
        run(scene, owner, _use_of(zone), [creature])
    scene.doing, scene.area_from = doing, None


def move(field: Battlefield, mover: Creature, path: list[Stride]) -> bool:
    """Walks, with all that follows from it. Returns whether it got there, and is still up."""
    before = field.zones()
    taken = movement.walk(field, mover, path)
    start = Space(taken[0].square, side_of(mover)).region
    trail = union(Space(step.square, side_of(mover)).region for step in taken[1:])
    for zone in before:
        if zone.follows and zone.owner == mover.id:
            _carry(field, zone, mover)
        elif "entering" in zone.ability.zone_acts and zone.squares & trail and not zone.squares & start:
            _act_on(field, zone, mover, "enters")
    return taken == path and field.scene.now(mover).state == "up"


def _carry(field: Battlefield, was: Zone, owner: Creature) -> None:
    if now := field.zone(owner, was.name):
        before = aiming.caught_in(field, was.squares, field.present(hidden_too=True))
        for each in aiming.caught_in(field, now.squares, field.present(hidden_too=True)):
            if each not in before:
                _act_on(field, now, each, "is caught in")


def after_shifts(scene: Scene, before: BattleMap | None) -> None:
    """One who has been pushed, pulled or teleported into an area since the map was `before` has entered it."""
    if not (before and before.zones and (field := Battlefield.of(scene))):
        return
    moved = {key for key, at in field.map.tokens.items() if before.tokens.get(key, at) != at}
    for was in before.zones if moved else ():
        owner = scene.creatures.get(was.owner)
        if not (owner and (zone := field.zone(owner, was.name))):
            continue
        if zone.follows and owner.id in moved:
            _carry(field, was, owner)
        elif "entering" in zone.ability.zone_acts:
            for each in aiming.caught_in(field, zone.squares, field.present(hidden_too=True)):
                if each.id in moved and not was.squares & Space(before.tokens[each.id], side_of(each)).region:
                    _act_on(field, zone, each, "enters")


def act_at(scene: Scene, creature: Creature, moment: Literal["turn start", "turn end"]) -> None:
    if field := Battlefield.of(scene, creature):
        for zone in field.zones():
            if moment in zone.ability.zone_acts and zone.squares & field.space(creature).region:
                _act_on(field, zone, creature, f"{'ends' if moment == 'turn end' else 'begins'} a turn in")
