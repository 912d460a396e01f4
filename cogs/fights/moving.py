"""Walking on a map, by /move or by a tap, with Dash for what is too far."""

import math
from dataclasses import replace

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import Control, Style, button, chosen, menu, option, view
from cogs.core.replies import Reply, with_options_hidden
from cogs.core.text import bold, escape
from cogs.maps.showing import view_of, with_map
from cogs.play import targets
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from rules.engine import budget, movement, play, zones
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.grid.paths import Stride
from rules.engine.grid.squares import Space, Square
from rules.errors import RuleError
from rules.names import fold

AWAY = "away"
DASH = Action(kind="use", name="Dash")
_WHERE = "Say where to: a square such as D7, someone to stand beside, or away."
_MOST_DOORS = 5


def _field(table: Table, mover: Creature) -> Battlefield:
    table.require_fight()
    field = Battlefield(table.scene)
    if mover.id not in table.scene.places:
        raise RuleError(f"{mover.name} is not in this fight, and so not on its map. Use /fight join first.")
    table.require_control(mover)
    if mover.state != "up":
        raise RuleError(f"{mover.name} is down, and cannot move. A GM can use /map place.")
    return field


def _move_id(table: Table, mover: Creature, to: object, how: str) -> str:
    """It is good only while the mover stands where it does, in this turn."""
    fight, start = table.fight, Battlefield(table.scene).space(mover).corner
    return actions.MOVE.id(table.user_id, fight.id, mover.id, f"{start}.{fight.turns_begun}", to, how)


def _dash_adds(table: Table, mover: Creature) -> int:
    """A game that counts no actions allows one Dash."""
    has_dashed = table.scene.spent.get(mover.id, {}).get("dash", 0)
    can = "Dash" in table.scene.book.actions and not (has_dashed and not table.scene.book.vocabulary.counts_actions)
    return mover.profile.speed if can else 0


def _too_far(table: Table, field: Battlefield, mover: Creature, path: list[Stride]) -> Reply:
    end, left = path[-1], budget.feet_left(table.scene, mover)
    part = movement.as_far_as_it_can(field, mover, path)[-1]
    ways = {
        "Dash": end.feet <= left + _dash_adds(table, mover) and (end.square, "dash"),
        f"Stop at {part.square}": part.feet > 0 and (part.square, "walk"),
        "Move anyway": table.is_gm and (end.square, "anyway"),
    }
    controls = [button(label, _move_id(table, mover, *way), Style.primary) for label, way in ways.items() if way]
    cause = mover.profile.stats.source("no", "speed", "actions")
    has = f"cannot move under {escape(cause)}" if cause else f"has {left} ft left this turn"
    return Reply(f"{end.square} is {end.feet} ft away, and {bold(mover.name)} {has}.", True, view=view(controls))


def _afraid(table: Table, field: Battlefield, mover: Creature, path: list[Stride]) -> Reply | None:
    if not (reason := movement.why_afraid(field, mover, path)):
        return None
    anyway = button("Move anyway", _move_id(table, mover, path[-1].square, "anyway"), Style.primary)
    return Reply(escape(reason), True, view=view([anyway] if table.is_gm else []))


def _go(table: Table, field: Battlefield, mover: Creature, path: list[Stride], anyway: bool = False) -> Reply:
    scene = table.scene
    if not anyway and (refusal := _afraid(table, field, mover, path)):
        return refusal
    if path[-1].feet > budget.feet_left(scene, mover) and not anyway:
        return _too_far(table, field, mover, path)
    if mover.is_character:
        table.require_admitted(mover, scene.combatants())
    scene.actor, table.discreet = mover, mover.hidden
    zones.move(field, mover, path)
    return conclude(table)


def _way(table: Table, field: Battlefield, mover: Creature, to: Creature | str) -> list[Stride]:
    if isinstance(to, Creature):
        if to.id == mover.id:
            raise RuleError(f"{mover.name} is the one who moves. {_WHERE}")
        if not mover.is_foe and not table.is_gm and not field.is_in_sight(to):
            raise RuleError(f"{to.name} is out of sight. Name a square instead.")
        return movement.way_beside(field, mover, to)
    if fold(to) == AWAY:
        return movement.way_away(field, mover)
    return movement.way_to(field, mover, field.terrain.square(to))


def move_typed(table: Table, to: str, who: str | None) -> Reply:
    """A GM who names nobody moves the monster whose turn it is."""
    acting = table.scene.creatures.get(table.fight.turn or "")
    is_theirs = acting and not who and table.is_gm and not acting.controller
    mover = acting if acting and is_theirs else targets.acting(table, who)
    field = _field(table, mover)
    try:
        place = to if fold(to) == AWAY else targets.square_or_combatant(table, to)
    except RuleError as why:
        raise RuleError(f"{why}\n{_WHERE}") from why
    reply = _go(table, field, mover, _way(table, field, mover, place if isinstance(place, Creature) else str(place)))
    # The party may not know that square or that name.
    return with_options_hidden(reply, "Moved.") if table.is_gm and mover.is_foe else reply


def advance(table: Table, mover: Creature, target: Creature) -> Reply:
    """As near to a target as it can get, with a Dash if that takes it nearer."""
    field = _field(table, mover)
    path = _way(table, field, mover, target)
    if refusal := _afraid(table, field, mover, movement.as_far_as_it_can(field, mover, path)):
        return refusal
    if path[-1].feet > budget.feet_left(table.scene, mover) and _dash_adds(table, mover):
        play.act(table.scene, mover, DASH)
    if not (part := movement.as_far_as_it_can(field, mover, path))[1:]:
        raise RuleError(f"{mover.name} can get no nearer to {target.name} this turn.")
    return _go(table, field, table.scene.now(mover), part)


def _through_doors(field: Battlefield, mover: Creature) -> list[Square]:
    """For the nearest closed doors that the mover knows of, the square to walk to that opens each."""
    doors, own = field.terrain.doors, field.space(mover)
    known = field.terrain.whole if mover.is_foe else field.map.seen
    ends = set(doors.filled & known.grown())
    sides = [(each, each.plus(-1, 0)) for each in doors.left] + [(each, each.plus(0, -1)) for each in doors.top]
    for pair in sides:
        near, far = sorted(pair, key=lambda each: (each not in known, math.dist(each, own.corner)))
        if near in known:
            ends.add(far)
    return sorted(ends, key=lambda each: (field.feet(own, Space(each)), each))[:_MOST_DOORS]


def chooser(table: Table, mover: Creature) -> Reply:
    """For a panel's Move: the map with where it can get to, and menus of places."""
    field, left = _field(table, mover), budget.feet_left(table.scene, mover)
    within = movement.within_reach(field, mover)
    known = [each for each in field.known_to(mover) if each.id != mover.id]
    own = field.space(mover)
    known.sort(key=lambda each: (each.side == mover.side, field.feet(own, field.space(each))))
    beside = [
        option(f"Beside {each.name}", f"@{each.id}", f"{field.feet(own, field.space(each))} ft away") for each in known
    ]
    doors = [option(f"Open the door, to {each}", each) for each in _through_doors(field, mover)]
    places = [option("Away from foes", AWAY), *doors, *beside]
    within &= field.terrain.whole if mover.is_foe else field.map.seen
    rows: list[list[Control]] = [[menu("Go to…", _move_id(table, mover, "", "walk"), places[:25])]]
    if columns := sorted({each.x for each in within}, key=lambda x: abs(x - own.corner.x))[:25]:
        options = [option(f"Column {str(own.corner._replace(x=x, y=0))[:-1]}", x) for x in sorted(columns)]
        rows.append([menu("Or pick a square: its column…", _move_id(table, mover, "", "column"), options)])
    if (picked := chosen(table.interaction)).isdecimal():
        column = sorted((each for each in within if each.x == int(picked)), key=lambda each: abs(each.y - own.corner.y))
        options = [option(str(each), each) for each in sorted(column[:25])]
        rows += [[menu("…and the square", _move_id(table, mover, "", "square"), options)]] if options else []
    reply = Reply(f"{bold(mover.name)} is at {own.corner}, with {left} ft left.", private=True, view=view(*rows))
    shown = view_of(table.scene, table.is_gm and mover.is_foe, walkable=within)
    return with_map(reply, table.interaction, shown)


@actions.MOVE
async def _tap(interaction: Interaction, fight_id: str, key: str, start: str, to: str, how: str) -> Reply:
    def tap(table: Table) -> Reply:
        scene, place = table.scene, to or chosen(interaction)
        field = Battlefield.of(scene) if scene.fight and scene.fight.id == fight_id and key in scene.places else None
        if field is None or f"{field.map.tokens[key]}.{table.fight.turns_begun}" != start:
            raise RuleError("That is out of date: the turn has passed, or that one has moved. Nothing was changed.")
        mover = scene.creatures[key]
        _field(table, mover)
        if how == "column":
            return replace(chooser(table, mover), replaces=True)
        if how == "anyway":
            table.require_gm()
        if place.startswith("@") and place[1:] not in scene.places:
            raise RuleError("That one is no longer in the fight.")
        path = _way(table, field, mover, scene.creatures[place[1:]] if place.startswith("@") else place)
        if (
            how == "dash"
            and not movement.why_afraid(field, mover, path)
            and path[-1].feet > (left := budget.feet_left(scene, mover))
        ):
            if path[-1].feet > left + _dash_adds(table, mover):
                raise RuleError(f"{place} is {path[-1].feet} ft away now, which is too far even with a Dash.")
            if question := play.act(scene, mover, DASH):
                raise RuleError(question.text)
        reply = _go(table, field, scene.now(mover), path, how == "anyway")
        if scene.actor is None:
            reply.replaces = True
            return reply
        return Reply("-# Moved.", private=True, replaces=True, then=[reply])

    return await at_table(interaction, tap)
