"""/map, with which a GM makes and changes a fight's map, and /move."""

import secrets
from collections.abc import Callable
from typing import get_args

import discord
from discord.ext import commands

from cogs.core import access, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.downloads import download
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, defer
from cogs.core.text import bold, escape, fit, lines
from cogs.fights import moving, prepared
from cogs.fights.joining import names
from cogs.maps import files
from cogs.maps.showing import view_of, with_map
from cogs.play import completion as play_completion
from cogs.play import targets
from cogs.play.table import Table, at_table, look
from rules.engine.battlefield import Battlefield, side_of
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.paths import standing_room
from rules.engine.grid.squares import NOWHERE, Square, size_named
from rules.engine.grid.terrain import Mark, Terrain
from rules.errors import RuleError
from rules.names import Index, count, fold

_MARKS: Index[Mark] = Index(
    "mark", {each: each for each in get_args(Mark)}, {"difficult terrain": "difficult", "darkness": "dark"}
)
_PLAIN = "20x15"
_PREPARED = "A prepared fight to do this in. Left out: this channel's fight"


def _whole_map(table: Table, text: str) -> Reply:
    """For a GM alone."""
    reply = Reply(text, private=True)
    return with_map(reply, table.interaction, view_of(table.scene, for_gm=True))


async def _changing(interaction: Interaction, name: str | None, change: Callable[[Table], Reply]) -> Reply:
    """In a thread, since the map may be about to become a very large one."""

    def as_gm(table: Table) -> Reply:
        table.require_gm()
        table.require_fight()
        return change(table)

    if name:
        return await prepared.change_map(interaction, name, as_gm)
    return await at_table(interaction, as_gm, is_heavy=True)


def lay(table: Table, read: files.ReadMap) -> Reply:
    """In place of any other map."""
    terrain, key = read.terrain, secrets.token_hex(8) if read.picture else ""
    if key:
        table.edit.save_map_picture(key, read.picture)
    table.scene.fight = table.fight.but(map=BattleMap(terrain=terrain, picture=key))
    Battlefield(table.scene).settle()
    table.note = "a new map."
    barriers = " with its walls and doors" if terrain.walls or terrain.doors else ""
    return _whole_map(
        table,
        f"A {terrain.width}×{terrain.height} map{barriers}. The board shows players what the party has seen of it.\n"
        "-# `/map place` puts anyone anywhere, `/map mark` adds walls and rough ground, and `/move` walks.",
    )


def lay_a_room(table: Table) -> None:
    """A map small enough to read on a phone."""
    lay(table, files.ReadMap(Terrain(width=10, height=8), ""))


def _place(table: Table, target: str, at: str) -> Reply:
    """Several are put around the square. Before the first turn, the party forgets what it saw from its old place."""
    field = Battlefield(table.scene)
    square, is_party = field.terrain.square(at), fold(target) in ("party", "the party")
    placed = field.scene.combatants("party") if is_party else targets.combatants(table, target)
    if square not in standing_room(field.terrain, max(map(side_of, placed[:1]), default=1)):
        raise RuleError(f"There is no room at {square}: a wall or the edge of the map is in the way.")
    if len(placed) == 1 and not is_party and square not in field.room_for(placed[0]):
        raise RuleError(f"There is no room at {square}: somebody is there. Place that one elsewhere first.")
    field.gather(placed, square)
    if is_party:
        field.change(entry=square)
    if not table.fight.turns_begun and not all(each.is_foe for each in placed):
        field.change(seen=NOWHERE)
    field.settle()
    table.discreet = False
    where = [f"{bold(each.name)} is at {field.space(each).corner}." for each in placed]
    table.note = f"placing {names(placed) if placed else 'the party'}."
    return _whole_map(table, fit(where, 1500, " ") or f"The party will come in at {square}.")


def _mark(table: Table, what: Mark, at: str) -> Reply:
    field = Battlefield(table.scene)
    before, region = field.map, field.terrain.region(at)
    field.change(terrain=field.terrain.marked(what, region))
    if not table.fight.turns_begun:
        field.change(seen=NOWHERE)
    field.settle()
    said = f"Marked {count(len(region), 'square')} as {what}."
    if what == "door" and not field.terrain.doors - before.terrain.doors - before.terrain.open_doors:
        said = "The door there is closed." if field.terrain != before.terrain else "A closed door is there already."
    moved = [
        f"{bold(each.name)} was in the way, and is now at {field.space(each).corner}."
        for each in field.present(hidden_too=True)
        if field.space(each).corner != before.tokens[each.id]
    ]
    return _whole_map(table, lines(said, fit(moved, 1500, " ")))


def _remove(table: Table) -> Reply:
    Battlefield(table.scene)  # It refuses a fight with no map.
    table.scene.fight = table.fight.but(map=None)
    return Reply("The map is gone, and the fight goes on without positions.")


def _show(table: Table) -> Reply:
    field = Battlefield(table.scene)
    view = view_of(table.scene, table.is_gm)
    assert view
    last = Square(field.terrain.width - 1, field.terrain.height - 1)
    about = f"The whole map, A1 to {last}. Purple tokens are hidden." if table.is_gm else "What the party has seen."
    reply = Reply(lines(about, f"-# {escape(view.alt.partition('. ')[2])}"), private=True)
    return with_map(reply, table.interaction, view)


async def _read(interaction: Interaction, size: str | None, file: discord.Attachment | None) -> files.ReadMap:
    squares = size_named(size) if size else None
    if file is None:
        width, height = squares or size_named(_PLAIN)
        return files.ReadMap(Terrain(width=width, height=height), "")
    files.check_size(file.size)
    workers = interaction.client.workers
    with workers.admit(interaction):
        await defer(interaction, private=True)
        return await workers.rules.run(files.read_map, await download(interaction, file), squares)


async def _placeable(interaction: Interaction, text: str) -> choices.Choices:
    """The party, and those in this channel's fight or in the prepared one that is named."""
    if not await access.is_from_gm(interaction):
        return []
    name = interaction.namespace.prepared
    scene = await prepared.scene_of(interaction, name) if name else (await play_completion.fight_here(interaction))[0]
    every = scene.combatants(hidden_too=True) if scene else []
    return play_completion.last_of_a_list(text, {"party": ""} | {each.name: "" for each in every})


class Maps(commands.GroupCog, name="map", description="A battle map for this channel's fight"):
    @autocomplete(prepared=prepared.names)
    @command(
        "GM: give the fight a map: a plain grid, a picture or a Universal VTT file.",
        size=f"Columns and rows of 5-ft squares. Left out: {_PLAIN}",
        file="A PNG, JPEG or WebP picture, or a .dd2vtt, .uvtt or .df2vtt file",
        prepared=_PREPARED,
    )
    async def new(
        self,
        interaction: Interaction,
        size: Text | None = None,
        file: discord.Attachment | None = None,
        prepared: Text | None = None,
    ) -> Reply:
        await access.campaign_for_gm(interaction)
        if not prepared:
            await look(interaction, Table.require_fight)
        read = await _read(interaction, size, file)
        return await _changing(interaction, prepared, lambda table: lay(table, read))

    @autocomplete(target=_placeable, prepared=prepared.names)
    @command(
        "GM: put someone on a square, at no cost.",
        target="Whom, or party. Several are put around the square",
        at="Such as B2",
        prepared=_PREPARED,
    )
    async def place(self, interaction: Interaction, target: Text, at: Text, prepared: Text | None = None) -> Reply:
        return await _changing(interaction, prepared, lambda table: _place(table, target, at))

    @autocomplete(what=choices.among(_MARKS), prepared=prepared.names)
    @command(
        "GM: mark squares as a wall, a door or rough ground.",
        what="wall, door, difficult, cover, dark or clear",
        at="A square, a list or a rectangle: B2, E1-E6",
        prepared=_PREPARED,
    )
    async def mark(self, interaction: Interaction, what: Text, at: Text, prepared: Text | None = None) -> Reply:
        return await _changing(interaction, prepared, lambda table: _mark(table, _MARKS.find(what), at))

    @autocomplete(prepared=prepared.names)
    @command("See the map in private. A GM sees all of it.", prepared="GM: a prepared fight, whose map to see")
    async def show(self, interaction: Interaction, prepared: Text | None = None) -> Reply:
        with interaction.client.workers.admit(interaction):
            return await (_changing(interaction, prepared, _show) if prepared else look(interaction, _show))

    @autocomplete(prepared=prepared.names)
    @command("GM: take the map away, and go on without one.", prepared=_PREPARED)
    async def remove(self, interaction: Interaction, prepared: Text | None = None) -> Reply:
        reply = await _changing(interaction, prepared, _remove)
        reply.private = bool(prepared)
        return reply


class Moves(commands.Cog):
    @autocomplete(to=play_completion.places(away="from the nearest foe"), who=play_completion.who)
    @command(
        "Walk on the fight's map.",
        to="A square such as D7, someone to stand beside, or away",
        who="Another creature that you play. A GM can name anyone",
    )
    async def move(self, interaction: Interaction, to: Text, who: Text | None = None) -> Reply:
        return await at_table(interaction, lambda table: moving.move_typed(table, to, who))
