"""Keeping each board up to date, with changes merged so that a busy fight meets no rate limit."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

import aiohttp
import discord
from discord.ext import commands

from cogs.core import access
from cogs.core.access import FightChange
from cogs.core.client import Client
from cogs.core.replies import Reply
from cogs.fights.board import board
from cogs.maps.showing import MapView, picture_of, view_of, with_map
from cogs.play.table import Table, scene_of
from db.edit import Edit, Scope
from db.errors import StorageFault
from db.heavy import work_on
from rules.engine.scene import Scene

log = logging.getLogger("sheetsmith")
_Place = tuple[int, int]
_GONE = (10008, 10015, 30046, 50027, 50083)
"""It was deleted, its token has expired, it has had too many edits for its age, or its thread is archived."""
_TOO_OLD = timedelta(minutes=55)
"""Discord rations the edits of a message that is an hour old."""
_TURNS_IN_PLACE = 12
"""After so many turns, with a few messages each, a board is far up its channel."""
_AT_ONCE = 40
"""The boards that the whole bot edits in one pause. Discord allows it 50 requests a second."""
_TOKEN_SECONDS = 15 * 60
_FINISH_SECONDS = 5
_MOST_LULLS = 10


@contextmanager
def _logged(place: _Place) -> Iterator[None]:
    """The action is done and has been answered. The next one tries the board again."""
    try:
        yield
    except (discord.HTTPException, aiohttp.ClientError, StorageFault, OSError) as error:
        log.warning("Cannot redraw the board in channel %s of server %s: %s", place[1], place[0], error)


def _moved(message_id: int, drawn: Reply) -> Reply:
    return Reply("-# The board has moved down.", view=drawn.view, message_id=message_id)


async def _remember(client: Client, place: _Place, fight_id: str, message_id: int) -> int:
    """Returns the fight's version before this."""

    def remember(edit: Edit) -> int:
        version, now = edit.fight_version, scene_of(edit, client.rng, edit.fight).fight
        if now and now.id == fight_id:
            edit.save_fight(now.but(board=message_id, board_turn=now.turns_begun))
        return version

    return await client.db.edit(Scope(place[0], channel=place[1]), remember)


@dataclass(slots=True)
class _Painter:
    """It makes every edit of one channel's boards, so that none overtakes another."""

    client: Client
    place: _Place
    cause: FightChange
    stale: bool = False
    posted_at: int = 0
    """The version of the fight that first had the last board which this posted. An older one names another message."""
    leaving: list[Reply] = field(default_factory=list)
    """What is to take the place of messages that are no longer the board."""
    shown: object = None
    map_shown: tuple[int, MapView | None] | None = None
    by_token: discord.WebhookMessage | None = None
    """The board, in a channel that the bot can reach only by answering there."""
    not_before: float = 0
    is_over: bool = False
    """The channel had no fight when it last looked, so there is no board to remember."""
    task: asyncio.Task[object] | None = None
    forgetting: asyncio.TimerHandle | None = None

    @property
    def _channel(self) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(self.place[1])

    def _message(self, message_id: int) -> discord.PartialMessage:
        if self.by_token and self.by_token.id == message_id:
            return self.by_token
        return self._channel.get_partial_message(message_id)

    async def step(self) -> bool:
        """Returns whether Discord was asked for anything."""
        if not self.leaving:
            await self._let_a_burst_pass()
            self.stale = False
            return await self._redraw()
        old = self.leaving.pop(0)
        await self._message(old.message_id or 0).edit(**old.fields(self.place[0], editing=True))
        return True

    async def _let_a_burst_pass(self) -> None:
        """A map is costly to draw, so it waits a little while changes keep coming."""
        for _ in range(_MOST_LULLS if self.map_shown and self.map_shown[1] else 0):
            self.stale = False
            await asyncio.sleep(Boards.pause / 11)
            await self.client.db.wait_for_edits(self.place[0])  # Some may have come, and not yet be saved.
            await asyncio.sleep(0)  # Their commands tell of them.
            if not self.stale:
                return

    async def _scene(self) -> Scene:
        """As the latest change left it, or else as it is stored."""
        edit, self.cause = self.cause.edit, self.cause._replace(edit=None)
        if edit is None or edit.fight_version < self.posted_at:
            edit = await self.client.db.read_fight(*self.place)
        return await work_on(edit, lambda: scene_of(edit, self.client.rng, edit.fight))

    async def _redraw(self) -> bool:
        now = await self._scene()
        if now.fight and now.fight.board is None:  # The command that started it may still be posting it.
            await asyncio.sleep(Boards.pause)
            now = await self._scene()
        self.is_over = now.fight is None
        if now.fight is None:
            return False
        old = now.fight.board
        drawn, battle_map = await work_on(now.fight, lambda: (board(now), view_of(now)))
        assert drawn.embed
        picture = (drawn.embed.to_dict(), drawn.view, battle_map)
        too_old = old and self.cause.interaction.created_at - discord.utils.snowflake_time(old) > _TOO_OLD
        too_old = too_old or now.fight.turns_begun - now.fight.board_turn > _TURNS_IN_PLACE
        if old and not too_old:
            if (old, picture) == self.shown:
                return False
            self.shown = None  # An edit that fails may yet have been made.
            if await self._edited(old, drawn, battle_map):
                self.shown = old, picture
                return True
        drawn.file = battle_map and await picture_of(self.client, self.place[0], battle_map)
        if new := await self._posted(drawn):
            self.posted_at = await _remember(self.client, self.place, now.fight.id, new) + 1
            self.shown, self.map_shown = (new, picture), (new, battle_map)
            self.leaving += [_moved(old, drawn)] if old and too_old else []
        return True

    async def _edited(self, message_id: int, drawn: Reply, battle_map: MapView | None) -> bool:
        """A map is drawn and sent again only if it has changed."""
        fields = drawn.fields(self.place[0], editing=True)
        if (message_id, battle_map) == self.map_shown:
            del fields["attachments"]
        elif battle_map:
            drawn.file = await picture_of(self.client, self.place[0], battle_map)
            fields = drawn.fields(self.place[0], editing=True)
        del fields["content"]
        self.map_shown = None
        try:
            await self._message(message_id).edit(**fields)
            self.map_shown = (message_id, battle_map) if drawn.file or "attachments" not in fields else None
        except discord.HTTPException as error:
            if error.code in _GONE or isinstance(error, discord.Forbidden):
                return False
            raise
        return True

    async def _posted(self, drawn: Reply) -> int | None:
        """Commands work in a private channel that is closed to the bot, and so do the followups to them."""
        try:
            return (await self._channel.send(**drawn.fields(self.place[0]))).id
        except discord.Forbidden:
            interaction, answering = self.cause.interaction, self.cause.answering
            if interaction.channel_id != self.place[1]:
                return None
        await asyncio.wait([answering])
        self.by_token = await interaction.followup.send(**drawn.fields(self.place[0]), wait=True)
        return self.by_token.id


class Boards(commands.Cog):
    pause = 1.1
    """Seconds between two edits of a board. Discord allows five in five seconds."""

    def __init__(self) -> None:
        self._painters: dict[_Place, _Painter] = {}
        self._next_turn = 0.0

    @commands.Cog.listener()
    async def on_fight_changed(self, change: FightChange) -> None:
        place, loop = change.place, asyncio.get_running_loop()
        painter = self._painters.get(place) or _Painter(change.interaction.client, place, change)
        self._painters[place], painter.cause, painter.stale = painter, change, True
        painter.leaving += [change.old_board] if change.old_board else []
        if painter.task:
            return
        painter.task = asyncio.current_task()
        if painter.forgetting:
            painter.forgetting.cancel()
        try:
            while painter.stale or painter.leaving:
                await self._wait_for_turn(painter)
                asked = True
                with _logged(place):
                    asked = await painter.step()
                painter.not_before = loop.time() + self.pause * asked
        finally:
            kept_for = self.pause if painter.is_over else _TOKEN_SECONDS
            painter.task, painter.forgetting = None, loop.call_later(kept_for, self._painters.pop, place)

    async def _wait_for_turn(self, painter: _Painter) -> None:
        """Several processes share the bot's allowance by their shards."""
        client, clock = painter.client, asyncio.get_running_loop().time
        await asyncio.sleep(painter.not_before - clock())
        share = len(client.shard_ids) / (client.shard_count or 1) if client.shard_ids else 1
        turn = max(clock(), self._next_turn)
        self._next_turn = turn + self.pause / (_AT_ONCE * share)
        await asyncio.sleep(turn - clock())

    async def cog_unload(self) -> None:
        """As the bot stops, while it still has Discord and its database: the last changes are drawn."""
        if tasks := [painter.task for painter in self._painters.values() if painter.task]:
            _, late = await asyncio.wait(tasks, timeout=_FINISH_SECONDS)
            for task in late:
                task.cancel()


def fresh_board(table: Table, text: str = "") -> Reply:
    """A reply that becomes the board. The old one keeps only its buttons."""
    fight, interaction = table.fight, table.interaction
    reply, place = board(table.scene), (table.edit.scope.guild_id, table.channel_id)
    reply.text = text
    drawn_at = table.edit.fight_version + (fight != table.edit.fight)
    old = _moved(fight.board, reply) if fight.board else None

    async def sent(_: int, message_id: int) -> None:
        with _logged(place):
            if await _remember(interaction.client, place, fight.id, message_id) != drawn_at or old:
                access.fight_changed(interaction, table.channel_id, old)

    reply.sent = sent
    return with_map(reply, interaction, view_of(table.scene))
