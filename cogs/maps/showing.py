"""What of a map is drawn for whom, and putting that picture on a reply."""

import asyncio
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import NamedTuple

from cogs.core import access
from cogs.core.client import Client, Interaction
from cogs.core.replies import File, Reply, stall
from cogs.core.text import ALT_LIMIT, clip
from cogs.maps.drawing import Drawing, Token, Window, draw
from db.errors import StorageFault
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.grid.squares import NOWHERE, Region, Square, ones
from rules.engine.scene import Scene

log = logging.getLogger("sheetsmith")
_WIDEST, _NARROWEST, _MARGIN = 20, 12, 2
"""In squares. A phone shows the widest window at about 16 points a square."""
_FOES_HEALTH = {"unhurt": 1, "hurt": 0.75, "bloodied": 0.35, "down": 0}
"""A foe's bar tells no more than its word on the board."""
_STALL_AFTER_SECONDS = 0.5
"""The command may already have used 2 of the 3 that Discord allows for an answer."""


class MapView(NamedTuple):
    drawing: Drawing
    alt: str


def labels(creatures: Sequence[Creature]) -> dict[str, str]:
    """By id, a few letters that differ from each other's: `Vex`, or `Go2` for Goblin 2. The font has only Latin."""
    found, used = {}, Counter[str]()
    for each in creatures:
        parts = re.findall(
            r"[A-Za-z]+|[0-9]+", unicodedata.normalize("NFKD", each.name).encode("ascii", "ignore").decode()
        )
        word = next(filter(str.isalpha, parts), "F" if each.is_foe else "P")
        label = word[:2] + parts[-1][:2] if parts and parts[-1].isdecimal() else word[:3]
        while used[label]:
            used[word[0]] += 1
            label = f"{word[0]}{chr(ord('a') + (used[word[0]] - 1) % 26)}{'+' * (used[word[0]] // 27)}"
        found[each.id], used[label] = label, 1
    return found


def _span(known: list[int], wanted: list[int], focus: list[int], whole: int) -> tuple[int, int]:
    """The first column or row of a window, and how many. It holds all that is known, or else all that is wanted."""
    low, high = max(0, min(known) - 1), min(whole, max(known) + 2)
    if high - low > _WIDEST:
        low, high = min(wanted) - _MARGIN, max(wanted) + 1 + _MARGIN
    if high - low > _WIDEST + 2 * _MARGIN:
        middle = (min(focus) + max(focus)) // 2
        low = min(max(low, middle - _WIDEST // 2), high - _WIDEST)
        high = low + _WIDEST
    length = min(whole, max(high - low, _NARROWEST))
    return min(max(0, (low + high - length) // 2), whole - length), length


def _window(field: Battlefield, known: Region, wanted: Region, focus: Region) -> Window:
    terrain, rows, columns = field.terrain, [], []
    for region in (known or terrain.whole, wanted or known or terrain.whole, focus or wanted or known or terrain.whole):
        rows.append([y for y in range(terrain.height) if region.row(y)])
        columns.append([x for y in rows[-1] for x in (next(ones(region.row(y))), region.row(y).bit_length() - 1)])
    left, width = _span(columns[0], columns[1], columns[2], terrain.width)
    top, height = _span(rows[0], rows[1], rows[2], terrain.height)
    return Window(Square(left, top), width, height)


def view_of(scene: Scene, for_gm: bool = False, aimed: Region = NOWHERE, walkable: Region = NOWHERE) -> MapView | None:
    """None if the fight has no map. The players' is made from nothing that a hidden foe changes."""
    if (field := Battlefield.of(scene)) is None:
        return None
    terrain, turn = field.terrain, scene.require_fight().turn
    shown = sorted(scene.combatants(hidden_too=True), key=lambda c: c.hidden) if for_gm else field.in_sight()
    named = labels(sorted(scene.combatants(hidden_too=for_gm), key=lambda each: each.hidden))
    tokens = []
    for each in shown:
        health = _FOES_HEALTH[each.look] if each.is_foe and each.max_hp else each.hp / each.max_hp if each.max_hp else 1
        tokens.append(Token(field.space(each), named[each.id], each.is_foe, health, each.id == turn, each.hidden))
    in_view = terrain.whole if for_gm else field.in_view() | field.taken_by(shown)
    seen, window = field.map.seen | in_view, Window(Square(0, 0), terrain.width, terrain.height)
    marked = (aimed | walkable) & seen
    if not for_gm or marked:
        alive = [each for each in shown if each.state != "dead"]
        acting = [each for each in alive if each.id == turn] or [each for each in alive if not each.is_foe]
        window = _window(field, seen, field.taken_by(alive) | marked, marked or field.taken_by(acting))
    zones = [each for each in field.zones() if each.squares & seen]
    places = [
        f"{each.name} at {field.space(each).corner}{', down' * (each.state != 'up')}{', hidden' * each.hidden}"
        for each in shown
    ]
    places += [f"{each.name} from {min(each.squares & seen)} to {max(each.squares & seen)}" for each in zones]
    last = window.corner.plus(window.width - 1, window.height - 1)
    alt = clip(f"Battle map, {window.corner} to {last}. {'; '.join(places) or 'Nobody is on it yet'}.", ALT_LIMIT)
    areas = tuple(each.squares for each in zones)
    return MapView(
        Drawing(terrain, field.map.picture, window, seen, in_view, tuple(tokens), areas, aimed, walkable), alt
    )


async def picture_of(client: Client, campaign_id: int, view: MapView) -> File | None:
    """None if it cannot be drawn: what it was to go with is still worth sending."""
    try:
        stored = await client.db.query.map_picture(campaign_id, view.drawing.picture) if view.drawing.picture else ""
        return File("map.jpg", await client.workers.maps.run(draw, view.drawing, stored), view.alt)
    except (BrokenExecutor, StorageFault, OSError, ValueError) as error:
        log.warning("Cannot draw a map of campaign %s: %r", campaign_id, error)
        return None


def with_map(reply: Reply, interaction: Interaction, view: MapView | None) -> Reply:
    """It is drawn once the edit is over."""

    async def attach(sending: Reply) -> None:
        assert view
        timer = asyncio.get_running_loop().call_later(_STALL_AFTER_SECONDS, stall, interaction)
        try:
            sending.file = await picture_of(interaction.client, access.guild_id(interaction), view)
        finally:
            timer.cancel()

    reply.before_sending = attach if view else None
    return reply
