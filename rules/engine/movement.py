"""Walking across a map, teleporting, and being pushed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise, takewhile

from rules.engine import budget, effects, holds, joining
from rules.engine.actions import Action
from rules.engine.battlefield import TOTAL, Battlefield, side_of
from rules.engine.creature import Creature
from rules.engine.events import Event, Happened, Noted, Offered
from rules.engine.grid.paths import MAX_FEET, Stride, Walk, exits, standing_room, touching
from rules.engine.grid.sight import sight_of
from rules.engine.grid.squares import FEET, NOWHERE, Region, Space, Square, union
from rules.engine.grid.terrain import Barriers
from rules.errors import RuleError
from rules.names import listing

_MOST_TRIED = 300
"""Squares that are looked at for a place to attack from."""
_MOST_LOOKS = 16
"""A walk lifts the fog from each of its squares. A longer one skips some, as a look can take milliseconds."""


@dataclass
class Provoked(Event):
    """`who` may attack a creature that has left its reach, or has shot from beside it."""

    target: Creature
    left_at: Square | None = None
    """The last square of the target's way that was in reach. None for a shot."""


def _can_pass(field: Battlefield, mover: Creature, other: Creature) -> bool:
    if other.side == mover.side or abs(mover.size_rank - other.size_rank) >= 2:
        return True
    if other.size_rank > mover.size_rank and mover.profile.stats.can("slip past"):
        return True
    is_helpless = other.state != "up" or bool(other.profile.stats.source("no", "actions"))
    return not field.rules.crowds_slow and (is_helpless or _is_tiny(other))


def _is_tiny(creature: Creature) -> bool:
    return not creature.is_larger_than("tiny")


def _walk(field: Battlefield, mover: Creature, squeezes: bool = False) -> Walk:
    """A flier is slowed and stopped by nothing but walls. One who is prone crawls."""
    crawls = "prone" in mover.profile.states
    flies = mover.profile.flies and not crawls
    others = [] if flies else [each for each in field.present() if each.id != mover.id]
    slowing = (each for each in others if field.rules.crowds_slow or not (each.side == mover.side or _is_tiny(each)))
    slow = field.taken_by(slowing) | (NOWHERE if flies else field.terrain.difficult)
    barred = field.taken_by(each for each in others if not _can_pass(field, mover, each))
    odd = field.scene.spent.get(mover.id, {}).get("odd diagonal", 0) == 1
    return Walk(field.terrain, field.space(mover), slow, barred, field.rules.long_diagonals, odd, crawls, squeezes)


def _walks(field: Battlefield, mover: Creature) -> Iterator[Walk]:
    """To be tried in turn. It squeezes only where there is no other way, since it cannot stop in a gap."""
    yield _walk(field, mover)
    if side_of(mover) > 1 and field.terrain.walls:
        yield _walk(field, mover, squeezes=True)


def way_to(field: Battlefield, mover: Creature, square: Square) -> list[Stride]:
    if square == field.space(mover).corner:
        raise RuleError(f"{mover.name} is at {square} already.")
    if square not in field.room_for(mover):
        there = (c for c in field.in_sight() if c.id != mover.id and c.state != "dead")
        blocker = next((c for c in there if square in touching(field.space(c).region, side_of(mover))), None)
        raise RuleError(
            f"{mover.name} cannot stop at {square}: {blocker.name if blocker else 'something'} is in the way."
        )
    for walk in _walks(field, mover):
        if path := walk.to(Region.of([square])):
            return path
    raise RuleError(f"{mover.name} has no way to {square}. A GM can put it there with /map place.")


def way_to_where(
    field: Battlefield, mover: Creature, near: Region, suits: Callable[[Space], bool]
) -> list[Stride] | None:
    """To the nearest square that suits. Only those from which it is partly in `near` are tried."""
    side, start = side_of(mover), field.space(mover).corner
    untried, tried = field.room_for(mover) & touching(near, side), 0
    for walk in _walks(field, mover):
        for ring in walk.rings(MAX_FEET):
            for square in sorted(ring & untried, key=lambda each: (each.x - start.x) ** 2 + (each.y - start.y) ** 2):
                if suits(Space(square, side)):
                    return walk.back_from(square)
                if (tried := tried + 1) >= _MOST_TRIED:
                    return None
            if not (untried := untried - ring):
                return None
    return None


def way_beside(field: Battlefield, mover: Creature, other: Creature) -> list[Stride]:
    space = field.space(other)
    path = way_to_where(field, mover, space.region.grown(), lambda own: field.wall_cover(own, space) != TOTAL)
    if path is None:
        raise RuleError(f"{mover.name} has no way to a free square beside {other.name}.")
    if not path[1:]:
        raise RuleError(f"{mover.name} is beside {other.name} already.")
    return path


def within_reach(field: Battlefield, mover: Creature) -> Region:
    """Where it can stop with the movement that it has left."""
    rings = _walk(field, mover).rings(min(budget.feet_left(field.scene, mover), MAX_FEET))
    return (union(rings) & field.room_for(mover)) - Region.of([field.space(mover).corner])


def way_away(field: Battlefield, mover: Creature) -> list[Stride]:
    """As far from the nearest foe in sight as its movement takes it."""
    known = field.known_to(mover)
    danger = field.taken_by(each for each in known if each.side != mover.side and each.state == "up")
    if not danger:
        raise RuleError(f"{mover.name} sees no foe to move away from.")
    walk, room = _walk(field, mover), field.room_for(mover)
    rings = [ring & room for ring in walk.rings(min(budget.feet_left(field.scene, mover), MAX_FEET))]
    best, danger = union(rings), touching(danger, side_of(mover))
    while further := best - (danger := danger.grown() & field.terrain.whole):
        best = further
    end = next((square for ring in rings for square in ring & best), None)
    if end in (None, field.space(mover).corner):
        raise RuleError(f"{mover.name} can get no further away, with {budget.feet_left(field.scene, mover)} ft left.")
    assert end
    return walk.back_from(end)


def why_afraid(field: Battlefield, mover: Creature, path: list[Stride]) -> str:
    """Empty unless this way takes it nearer to a foe that it fears. An ally has only typed the condition in."""
    feared = mover.makers_of("afraid")
    known = field.known_to(mover) if feared else ()
    for source in (each for each in known if each.id in feared and each.side != mover.side):
        feet = [field.feet(Space(step.square, side_of(mover)), field.space(source)) for step in path]
        if min(feet) < feet[0]:
            return f"{mover.name} is frightened of {source.name}, and cannot go nearer."
    return ""


def as_far_as_it_can(field: Battlefield, mover: Creature, path: list[Stride]) -> list[Stride]:
    left = budget.feet_left(field.scene, mover)
    return _ending_in(field.room_for(mover), [step for step in path if step.feet <= left])


def _ending_in(room: Region, path: list[Stride]) -> list[Stride]:
    return path[: 1 + max((number for number, step in enumerate(path) if step.square in room), default=0)]


def walk(field: Battlefield, mover: Creature, path: list[Stride]) -> list[Stride]:
    """Returns the steps that it took. It stops short where it runs into a hidden foe, who is then revealed."""
    scene, side = field.scene, side_of(mover)
    lurking = [] if mover.is_foe else [each for each in field.present(hidden_too=True) if each.hidden]
    lurks = touching(field.taken_by(lurking), side)
    clear = [path[0], *takewhile(lambda step: step.square not in lurks, path[1:])]
    met = [
        c for c in lurking for step in path[len(clear) :][:1] if step.square in touching(field.space(c).region, side)
    ]
    path = _ending_in(field.room_for(mover), clear)
    spaces, end = [Space(step.square, side) for step in path], path[-1]
    provoked = _provoked_by(field, mover, path)
    shut = field.terrain.doors
    for one, other in pairwise(spaces) if shut else ():
        field.change(terrain=field.terrain.opening(Barriers.within(one.region | other.region)))
    field.put(mover, end.square)
    budget.move(scene, mover, end.feet)
    scene.spent[mover.id] = scene.spent[mover.id] | {"odd diagonal": int(end.odd)}
    if not mover.is_foe:
        room, passed = standing_room(field.terrain, side), spaces[-2 :: -1 - len(spaces[2:]) // _MOST_LOOKS]
        glimpsed = union(sight_of(field.terrain).view(each) for each in passed if each.corner in room)
        field.change(seen=field.map.seen | glimpsed)
    if end.feet:
        _tell_of(field, mover, end, shut != field.terrain.doors)
        _tell_of_the_held(field, mover)
    joining.reveal(scene, met)
    scene.events += [Happened(scene.now(each), f"appears, in the way of {mover.name}!") for each in met]
    scene.events += provoked
    return path


def _tell_of(field: Battlefield, mover: Creature, end: Stride, opened: bool) -> None:
    """A foe's speed is among its numbers, and its place is told only if the party can see it."""
    scene, verb = field.scene, "crawls" if "prone" in mover.profile.states else "moves"
    if not mover.hidden and not field.is_in_sight(mover):
        return scene.tell(Happened(mover, f"{verb}, out of sight"))
    left = "" if mover.is_foe else f", and has {budget.feet_left(scene, mover)} ft left"
    return scene.tell(Happened(mover, f"{verb} {end.feet} ft to {end.square}{', opening a door' * opened}{left}"))


def _tell_of_the_held(field: Battlefield, holder: Creature) -> None:
    """Whether it drags them or lets go is for whoever plays it to say."""
    own = field.space(holder)
    held = (each for each in holds.gripped_by(field.scene, holder) if each.id in field.scene.places and not each.hidden)
    if left := [each.name for each in held if field.reach_feet(own, field.space(each)) > holds.reach_of(holder)]:
        text = "To bring one along, a GM uses /map place, and the table counts what dragging costs."
        field.scene.tell(
            Noted(holder, f"{holder.name} still holds {listing(left)}. {text} To let go, use /effect remove.")
        )


def _break_grapples(field: Battlefield, moved: Creature) -> None:
    """Those that it is in, on either side, which no longer reach."""
    for holder, held, effect in holds.grapples_of(field.scene, moved):
        if field.reach_feet(field.space(holder), field.space(held)) > holds.reach_of(holder):
            effects.end(field.scene, field.scene.now(held), effect)


def teleport(field: Battlefield, mover: Creature, square: Square) -> None:
    """It takes no movement, and provokes nobody."""
    field.put(mover, square)
    field.scene.tell(
        Happened(mover, f"teleports to {square}" if field.is_in_sight(mover) else "teleports, out of sight")
    )
    _break_grapples(field, mover)


def opportunity_attack(creature: Creature) -> tuple[Action, int]:
    """The attack that it would make on one who leaves its reach, with that reach."""
    action, feet = creature.profile.melee_attack
    return action.but(provoked=True, overruled=True), feet


def why_no_opportunity(field: Battlefield, creature: Creature) -> str:
    """Empty if it can make that attack now."""
    stats, needs = creature.profile.stats, field.rules.opportunity_needs
    if creature.state != "up" or effects.forbids(creature.profile, ("attacks", "reactions", "opportunity attacks")):
        return f"{creature.name} cannot attack now."
    if needs and not stats.can(needs):
        return f"{creature.name} has no such attack."
    return "" if budget.left(field.scene, creature, "reaction") else f"{creature.name} has already reacted."


def _provoked_by(field: Battlefield, mover: Creature, path: list[Stride]) -> list[Provoked]:
    """In the order of its steps. Those of a move that a feature has made safe provoke nobody."""
    if mover.hidden or mover.effect("Disengage") or mover.profile.stats.can("slip away"):
        return []
    spaces, safe = [Space(step.square, side_of(mover)) for step in path], budget.safe_feet(field.scene, mover)
    needs_sight, found = not field.rules.opportunity_needs, []
    for foe in (each for each in field.present() if each.side != mover.side and not why_no_opportunity(field, each)):
        if mover.id in foe.makers_of("charmed"):
            continue
        own, reach = field.space(foe), opportunity_attack(foe)[1]
        for number, (one, other) in enumerate(pairwise(spaces), 1):
            leaves = path[number].feet > safe and field.reach_feet(own, one) <= reach < field.reach_feet(own, other)
            if leaves and field.wall_cover(own, one) != TOTAL and (not needs_sight or field.can_see(foe, mover, one)):
                found.append(
                    (number, Provoked(foe, mover, _ending_in(field.room_for(mover), path[:number])[-1].square))
                )
                break
    return [each for _, each in sorted(found, key=lambda each: each[0])]


def is_stuck(creature: Creature) -> bool:
    return creature.state != "up" or not creature.profile.speed


def halt(field: Battlefield, before: Creature, square: Square) -> None:
    """If an opportunity attack has dropped, held or toppled it, it got no further than where it was struck."""
    scene, mover = field.scene, field.scene.now(before)
    has_fallen = "prone" in mover.profile.states and "prone" not in before.profile.states
    if (has_fallen or (is_stuck(mover) and not is_stuck(before))) and field.space(mover).corner != square:
        budget.move(scene, mover, -field.feet(Space(square), Space(field.space(mover).corner)))
        field.put(mover, square)
        scene.tell(Happened(mover, f"gets no further than {square}"))


@contextmanager
def as_it_leaves(field: Battlefield, mover: Creature, square: Square) -> Iterator[None]:
    """For an opportunity attack, it is back where it left the reach. It then goes on, unless stopped or pushed."""
    scene, end, told = field.scene, field.space(mover).corner, len(field.scene.events)
    if is_stuck(mover) and end != square:
        raise RuleError(f"{mover.name} has been stopped at {end}, so that attack can no longer be made.")
    field.put(mover, square)
    yield
    for each in scene.events[told:]:
        if isinstance(each, Offered) and each.who.id == mover.id:
            each.pending.left_at = str(square)
    if mover.id in scene.places and field.space(mover).corner == square:
        field.put(mover, end)
        halt(field, mover, square)


def push(field: Battlefield, target: Creature, source: Creature, feet: int) -> None:
    """Straight away from `source`, or towards it, until a wall or a creature is in the way."""
    space, (from_x, from_y) = field.space(target), field.space(source).center
    across, down = space.center[0] - from_x, space.center[1] - from_y
    scale = (1 if feet > 0 else -1) / (max(abs(across), abs(down)) or 1)
    shut = field.terrain.but(walls=field.terrain.walls | field.terrain.doors)
    ways, room, end = exits(shut, space.side), field.room_for(target), space.corner
    for steps in range(1, abs(feet) // FEET + 1):
        square = space.corner.plus(round(across * scale * steps), round(down * scale * steps))
        is_open = square in room and end in ways.get((square.x - end.x, square.y - end.y), NOWHERE)
        if not is_open or field.feet(Space(space.corner), Space(square)) > abs(feet):
            break
        end = square
    field.put(target, end)
    moved, verb = field.feet(Space(space.corner), Space(end)), "pushed" if feet > 0 else "pulled"
    where = f" to {end}" if field.is_in_sight(target) else ""
    field.scene.tell(Happened(target, f"is {verb} {moved} ft{where}" if moved else f"has no room to be {verb}"))
    if moved:
        _break_grapples(field, target)
