"""Aiming on a map: whether a target is in reach, whom an area catches, and where it is best put."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.engine import budget, movement
from rules.engine.actions import ASK, Action, Question
from rules.engine.battlefield import TOTAL, Battlefield
from rules.engine.creature import Creature
from rules.engine.events import AttackRolled, Happened, Noted, Offered
from rules.engine.grid.areas import Area
from rules.engine.grid.battle_map import Zone
from rules.engine.grid.sight import sight_of
from rules.engine.grid.squares import FEET, MAX_SIDE, Region, Space, Square
from rules.engine.use import Use
from rules.errors import RuleError

_ANY_DISTANCE = 2 * MAX_SIDE * FEET
_AIMS_RATED, _AIMS_CHECKED = 8000, 6
"""For the best aim: how many tests of a square are made without walls, and how many aims are then tried with them."""


class Stopped(RuleError):
    """An action cannot go on from where its actor stands. `play.act` makes it a question."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


def charmed_by(actor: Creature, charmer: Creature, action: Action) -> Question:
    text = f"{actor.name} is charmed by {charmer.name}. If that has ended, use /effect remove."
    return Question(about="overrule", text=text, action=action)


class Reach(NamedTuple):
    least: int
    most: int
    melee: bool


def reach_of(field: Battlefield, actor: Creature, use: Use) -> Reach:
    ability = use.ability
    if "melee" in use.occasions and not (ability.long_feet or ability.reach):
        own = field.rules.reach.get(actor.profile.size, FEET)
        return Reach(use.least_feet, ability.feet or own, True)
    most = ability.long_feet or ability.feet or _ANY_DISTANCE
    if ability.shape:
        area = Area.of(ability.shape, ability.feet)
        most = area.feet + (0 if area.from_user else most)
    return Reach(0, most, False)


def _is_in_reach(field: Battlefield, reach: Reach, own: Space, target: Space) -> bool:
    feet = field.reach_feet(own, target) if reach.melee else field.feet(own, target)
    return reach.least <= feet <= reach.most and field.wall_cover(own, target) != TOTAL


def _out_of_reach(field: Battlefield, actor: Creature, use: Use, target: Creature, action: Action) -> Stopped:
    """With a square from which it would work, if the actor can get there and knows where to go."""
    reach, own, space = reach_of(field, actor, use), field.space(actor), field.space(target)
    feet, what = field.feet(own, space), use.name or f"{actor.name}'s attack"
    if not actor.is_foe and not field.is_in_sight(target):
        return Stopped(Question(about="overrule", text=f"{target.name} is out of sight.", action=action))
    if field.wall_cover(own, space) == TOTAL:
        text = f"{target.name} has total cover from {actor.name}."
    elif feet < reach.least:
        text = f"{what} cannot strike what is beside its wielder."
    else:
        text = f"{target.name} is {feet} ft away, and {what} reaches {reach.most} ft."
    near = space.around(reach.most // FEET) & (sight_of(field.terrain).view(space) | space.region.grown())
    path = movement.way_to_where(field, actor, near, lambda there: _is_in_reach(field, reach, there, space))
    left, move_to = budget.feet_left(field.scene, actor), ""
    if path and (reason := movement.why_afraid(field, actor, path)):
        text, path = f"{text} {reason}", None
    elif path and path[-1].feet <= left:
        move_to = str(path[-1].square)
    elif path:
        text += f" Getting there takes {path[-1].feet} ft, and {actor.name} has {left} ft left."
    return Stopped(Question(about="overrule", text=text, action=action, move_to=move_to, is_too_far=bool(path)))


def squares_of(field: Battlefield, actor: Creature, area: Area, aim: Square) -> Region:
    return area.squares(field.terrain, field.space(actor), aim, field.rules)


def caught_in(field: Battlefield, region: Region, among: Sequence[Creature]) -> list[Creature]:
    return [each for each in among if each.state != "dead" and field.space(each).region & region]


def why_not_there(field: Battlefield, actor: Creature, area: Area, most: int | None, aim: Square) -> str:
    """Empty if an area can be put there. `most` is its range."""
    own = field.space(actor)
    if area.from_user:
        return "" if area.kind == "emanation" or aim not in own.region else "Aim it at another square than its own."
    if aim in field.terrain.walls.filled or field.wall_cover(own, Space(aim)) == TOTAL:
        return f"{actor.name} has no clear line to {aim}."
    is_too_far = most is not None and field.feet(own, Space(aim)) > most
    return f"{aim} is {field.feet(own, Space(aim))} ft away, and the range is {most} ft." if is_too_far else ""


def best_aim(field: Battlefield, actor: Creature, area: Area, most: int | None, helps: bool = False) -> Square:
    """It catches the most foes and no friend, or failing that the fewest. For one that `helps`, the most friends."""
    known = field.known_to(actor)
    own, meant = field.space(actor), [c for c in known if (c.side == actor.side) == helps and (c.hp or helps)]
    spared = [] if helps else [c for c in known if c.side == actor.side and not (area.from_user and c.id == actor.id)]
    spaces = {each.id: field.space(each) for each in known}

    def worth(caught: set[str]) -> tuple[bool, int, int]:
        hit = sum(each.id in caught for each in meant)
        return hit > 0, -sum(each.id in caught for each in spared), hit

    def roughly(aim: Square) -> tuple[bool, int, int]:
        holds = area.test(own, aim, field.rules)
        return worth({key for key, space in spaces.items() if any(holds(*each) for each in space.squares)})

    ring = field.taken_by(meant)
    aims, view = list(ring), sight_of(field.terrain).view(own)
    for _ in range(min(area.feet // FEET, 3 if area.from_user else 12) * (area.kind != "emanation")):
        aims += (ring.grown() - ring) & view
        ring = ring.grown() & field.terrain.whole
    aims = [each for each in aims if area.from_user or most is None or field.feet(own, Space(each)) <= most]
    every = 1 + len(aims) * sum(space.side**2 for space in spaces.values()) // _AIMS_RATED
    rated = sorted(aims[::every], key=roughly, reverse=True)
    allowed = (each for each in rated[: 10 * _AIMS_CHECKED] if not why_not_there(field, actor, area, most, each))
    tried = [each for each, _ in zip(allowed, range(_AIMS_CHECKED if area.feet <= 60 else 1), strict=False)]

    def exactly(aim: Square) -> tuple[bool, int, int]:
        return worth({each.id for each in caught_in(field, squares_of(field, actor, area, aim), known)})

    return max(tried, key=exactly, default=own.corner)


def _aim(field: Battlefield, actor: Creature, use: Use, targets: Sequence[Creature], action: Action) -> Square | None:
    """Where its area goes; None if it goes by the targets that were named."""
    ability, area = use.ability, Area.of(use.ability.shape, use.ability.feet)
    if action.at == ASK:
        aim = best_aim(field, actor, area, ability.feet, ability.harmless)
        asking = {"shape": ability.shape, "feet": ability.feet, "action": action.but(at=str(aim))}
        raise Stopped(Question(about="aim", text=use.name, **asking))
    if not action.at and use.again and ability.moved_for and targets and targets[0].id in field.scene.places:
        return field.space(targets[0]).corner
    if not action.at:
        is_unaimed = area.kind == "emanation" and all(each.id == actor.id for each in targets)
        return field.space(actor).corner if is_unaimed and (ability.zone or not targets) else None
    aim = field.terrain.square(action.at)
    if not action.overruled and (reason := why_not_there(field, actor, area, ability.feet, aim)):
        raise Stopped(Question(about="overrule", text=reason, action=action))
    return aim


def check(field: Battlefield, actor: Creature, use: Use, targets: Sequence[Creature], action: Action) -> Square | None:
    """Raises Stopped unless it can be done from here. Returns where its area goes, if it is aimed at a place."""
    if use.ability.shape and (aim := _aim(field, actor, use, targets, action)):
        return aim
    if action.at not in ("", ASK) and not (targets or use.ability.teleports):
        raise RuleError(f"{use.name or 'That attack'} has no area to put at a square. Name a target instead.")
    for each in _beyond(field, actor, use, targets, action):
        raise _out_of_reach(field, actor, use, each, action)
    return None


def _beyond(
    field: Battlefield, actor: Creature, use: Use, targets: Sequence[Creature], action: Action
) -> list[Creature]:
    if use.again and use.ability.goes_its_own_way:
        return []
    reach, own = reach_of(field, actor, use), field.space(actor)
    placed = (c for c in targets if c.id in field.scene.places and c.id != actor.id and not action.overruled)
    return [each for each in placed if not _is_in_reach(field, reach, own, field.space(each))]


def reached(
    field: Battlefield, actor: Creature, use: Use, targets: Sequence[Creature], action: Action
) -> tuple[Sequence[Creature] | None, Region | None]:
    """Whom it is run on, with None for nobody at all; and its area. Once dice are rolled, nothing is refused."""
    scene, ability = field.scene, use.ability
    has_begun = any(isinstance(each, AttackRolled | Offered) for each in scene.events[scene.doing_since :])
    if targets and (has_begun or ability.allies) and not (ability.shape and action.at):
        beyond = _beyond(field, actor, use, targets, action)
        scene.events += [Happened(each, "is out of reach") for each in beyond]
        return [each for each in targets if each not in beyond] or None, None
    if (aim := check(field, actor, use, targets, action)) is None:
        if not (ability.zone and ability.shape and targets and targets[0].id in scene.places):
            return targets, None
        return targets, squares_of(field, actor, Area.of(ability.shape, ability.feet), field.space(targets[0]).corner)
    area = Area.of(ability.shape, ability.feet)
    region = squares_of(field, actor, area, aim)
    scene.area_from = field.space(actor) if area.from_user else Space(aim)
    where = "" if area.kind == "emanation" else f" {'towards' if area.from_user else 'at'} {aim}"
    caught = caught_in(field, region, field.present(hidden_too=True))
    if ability.harmless or (ability.zone and area.kind == "emanation"):
        own = [actor] if ability.harmless and area.from_user else []
        caught = [*own, *(each for each in caught if (each.side == actor.side) == ability.harmless)]
    if any(each.spares for each in use.boosts) and not ability.spares_allies:
        caught = [each for each in caught if each.side != actor.side]
    if not ability.area:
        caught = sorted(caught, key=lambda each: (each.hidden, each.side == actor.side))[: ability.targets]
    charmers = set() if action.overruled or has_begun or not ability.targets else actor.makers_of("charmed")
    for each in (each for each in caught if each.id in charmers and not each.hidden):
        raise Stopped(charmed_by(actor, each, action))
    is_empty = ability.targets and all(each.hidden for each in caught)
    scene.tell(Noted(actor, f"Area: a {area}{where}{', which catches nobody in sight' if is_empty else ''}."))
    return caught if ability.targets else targets, region


def take_place(field: Battlefield, actor: Creature, use: Use, action: Action) -> None:
    """For an ability with no area and no target: a teleport goes to the square given, and any other ignores it."""
    ability, own = use.ability, field.space(actor)
    if action.at in ("", ASK):
        if ability.teleports:
            field.scene.tell(Noted(actor, "No square was given with at, so a GM moves the token with /map place."))
        return
    square = field.terrain.square(action.at)
    if not ability.teleports:
        field.scene.tell(Noted(actor, f"{use.name} makes no use of the square. A GM can use /map place or /map mark."))
        return
    there = Space(square, own.side)
    if (feet := field.feet(Space(own.corner), Space(square))) > ability.teleports and not action.overruled:
        text = f"{square} is {feet} ft away, and {use.name} goes {ability.teleports} ft."
        raise Stopped(Question(about="overrule", text=text, action=action))
    if ability.needs_sight and not action.overruled and not field.can_see_place(actor, there):
        raise Stopped(Question(about="overrule", text=f"{actor.name} cannot see {square}.", action=action))
    if square not in field.room_for(actor):
        raise RuleError(f"There is no room for {actor.name} at {square}.")
    movement.teleport(field, actor, square)


def burst(field: Battlefield, use: Use, aimed: Sequence[Creature]) -> list[Creature]:
    """For an ability that `opens_with` an attack: its target first, and then those round all of that one's space."""
    spot = field.scene.area_from or field.space(aimed[0])
    target = min(aimed, key=lambda each: (each.hidden, field.feet(spot, field.space(each))))
    region = field.space(target).around(Area.of(use.ability.shape, use.ability.feet).feet // FEET)
    return [
        target,
        *(each for each in caught_in(field, region, field.present(hidden_too=True)) if each.id != target.id),
    ]


def lay_zone(
    field: Battlefield, actor: Creature, use: Use, region: Region, caught: Sequence[Creature]
) -> Sequence[Creature]:
    """In place of the actor's other one of that name. Returns those of `caught` on whom it acts now.

    One that is put somewhere again acts only on those for whom that is entering it, and once a turn. One that cannot
    move stays where it is when it is aimed at creatures.
    """
    name, turn, ability = use.effect_name, field.scene.require_fight().turns_begun, use.ability
    old = field.zone(actor, name) if use.again else None
    struck = old.struck if old else {}
    if use.again and field.scene.area_from:
        is_entered = "entering" in ability.zone_acts and not ability.delayed
        caught = [each for each in caught if is_entered and struck.get(each.id) != turn]
    elif old and not ability.roams:
        region = old.squares
    zone = Zone(
        name=name,
        owner=actor.id,
        squares=region,
        follows=Area.of(use.ability.shape, use.ability.feet).kind == "emanation",
        ability=use.ability.but(choices={}, tiers={}),
        attack=use.attack.total,
        fixed=use.fixed,
        skill=use.skill,
        tier=use.tier,
        values=dict(use.values),
        descriptors=use.descriptors,
        struck=struck | {each.id: turn for each in caught},
    )
    field.change(zones=(*(each for each in field.zones() if (each.name, each.owner) != (name, actor.id)), zone))
    return caught
