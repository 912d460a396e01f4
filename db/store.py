"""The one way in to stored data: reads, and edits that are all or nothing and share one disk sync."""

import asyncio
import hashlib
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeVar, cast

from db import erasures, postgres
from db.batch import Batch, Job, apply
from db.batcher import Batcher
from db.books import BookNotReady, warm
from db.directory import Directory, Location, Origin, locate
from db.drafts import DraftStep
from db.edit import Delivery, Edit, Scope
from db.engine import Engine
from db.entry import Entry
from db.errors import AlreadyDone, StorageError
from db.heavy import is_heavy
from db.loaded import TICKET_SECONDS, Loaded
from db.loading import last_undo, load
from db.privacy import left_for_others, own_rows
from db.queries import Queries
from db.roster import Roster
from db.rows import MemberKey, Row, Writes
from db.sqlite.engine import SQLite
from rules.errors import RuleError

T = TypeVar("T")
log = logging.getLogger("sheetsmith.db")
INTERACTION_SECONDS = 20 * 60
"""Discord lets one be answered for 15 minutes."""
_PRUNE_EVERY_SECONDS = 10
_MEMBERS_A_READ = 100
_EDITS_A_BATCH = 32
"""They are worked out with no pause between, and a tap in a fight takes 2 ms."""


class Erasure(Enum):
    DONE = auto()
    TRACES_LEFT = auto()
    """The rows are gone. Their text leaves the files once another reader lets go."""
    CHANGED = auto()
    """Nothing was erased, as the data is not what was agreed to."""


async def _mark(reader: Queries, user_id: int) -> str:
    versions = await reader.versions(user_id)
    return hashlib.sha256(repr(versions).encode()).hexdigest()[:16] if versions else ""


async def _everyone(reader: Queries, guild_id: int) -> list[Roster]:
    """A few members at a time, so that other reads get their turn."""
    keys = [(guild_id, user_id) for user_id in await reader.user_ids(guild_id)]
    pages = (keys[start : start + _MEMBERS_A_READ] for start in range(0, len(keys), _MEMBERS_A_READ))
    return [roster for page in pages for roster in await load(reader, page, passing=True)]


def _work_out_active(roster: Roster) -> None:
    """It is kept for the command that asked, which will meet any refusal itself."""
    with suppress(RuleError):
        if roster.active:
            roster.hero(roster.active)


async def _servers_naming(reader: Queries, user_id: int) -> set[int]:
    fighting = [guild_id for guild_id, _ in await reader.fights_of(user_id)]
    return {
        *await reader.guild_ids(user_id),
        *fighting,
        *(ticket.guild_id for ticket in await reader.tickets_of(user_id)),
    }


class Store:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.erasure_list = erasures.ErasureList(engine.path)
        self._edits = Batcher(self._edit_batch, _EDITS_A_BATCH)
        self._reads = Batcher(self._read_batch, _MEMBERS_A_READ)
        self._locations: Batcher[Origin] = Batcher(lambda origins: locate(self.query, origins), _MEMBERS_A_READ)
        self._unlisted: set[int] = set()
        """Servers that were found to have no row in the directory."""
        self._held: dict[int, asyncio.Event] = {}
        """Campaigns that one edit has to itself, each with the event of its end."""
        self._pruned = 0

    @classmethod
    def at(cls, path: Path, guest: bool = False) -> "Store":
        """A guest can work beside a running bot."""
        return cls(SQLite(path, guest=guest))

    @classmethod
    def on_postgres(cls, url: str, path: Path, guest: bool = False) -> "Store":
        return cls(postgres.engine_for(url, path, guest))

    @property
    def query(self) -> Queries:
        """For reads whose rows need no parsing, such as `party` and `history`."""
        return self._engine.reader

    async def open(self) -> None:
        await self.close()
        self._unlisted = set()
        await self._engine.open()

    async def close(self) -> None:
        while self._held:
            await next(iter(self._held.values())).wait()
        await self._edits.idle()
        await self._reads.idle()
        await self._locations.idle()
        await self._engine.close()

    async def check(self) -> None:
        """Raises StorageFault unless an edit could begin."""
        async with self._engine.transaction():
            pass

    async def served_shards(self, count: int, own: Iterable[int]) -> set[int]:
        return await self._engine.served_shards(count, own)

    async def locate(self, origin: Origin) -> Location:
        """Most servers never name a campaign or a GM. While no other process can change that, they need no read."""
        if origin.number <= 0 and origin.server_id in self._unlisted:
            return Location(origin.server_id)
        unlisted = self._unlisted
        found = cast(Location, await self._locations.submit(origin))
        if not (found.is_listed or self._engine.is_shared):
            unlisted.add(origin.server_id)
        return found

    async def read_directory(self, server_id: int) -> Directory:
        async with self._engine.snapshot() as reader:
            return await Directory.load(reader, server_id)

    async def read(self, key: MemberKey) -> Roster:
        """A member with nothing stored has an empty roster."""
        roster = cast(Roster, await self._reads.submit(key))
        await warm(roster.book)
        if is_heavy(roster):
            await asyncio.to_thread(_work_out_active, roster)
        return roster

    async def read_server(self, guild_id: int) -> list[Roster]:
        return await _everyone(self.query, guild_id)

    async def read_fight(self, guild_id: int, channel_id: int, members: Iterable[int] = ()) -> Edit:
        """What an edit of the channel would be handed, as of one moment. Nothing done to it is written."""
        scope = Scope(guild_id, tuple(members), channel=channel_id)
        async with self._engine.snapshot() as reader:
            loaded = await Loaded.of(reader, [scope], int(time.time()))
        edit = cast(Edit, loaded.edit(scope))
        await warm(edit.campaign.book)
        return edit

    async def last_undo(self, entry: Entry) -> DraftStep | None:
        return await last_undo(self.query, entry.id)

    async def user_log(self, user_id: int) -> AsyncIterator[tuple[str, list[dict[str, Any]]]]:
        """What is kept about a user beside their rosters: for each kind, one or more pages of rows.

        Their actions as a GM do not name the other member.
        """
        async for kind, rows in self._engine.user_log(user_id):
            yield kind, await asyncio.to_thread(own_rows, kind, rows, user_id)

    async def mark(self, user_id: int) -> str:
        """It changes whenever a user's data does, and is empty when nothing is kept."""
        return await _mark(self.query, user_id)

    async def erase_user(self, user_id: int, mark: str | None = None) -> Erasure:
        """Given a mark, only the data that it was taken from."""
        erasure_id = erasures.new_id()
        outcome = await self._erase(user_id, mark, [(erasure_id,)])
        if outcome is not Erasure.CHANGED:
            try:
                await asyncio.to_thread(self.erasure_list.add, erasure_id, user_id)
            except StorageError as error:
                log.error("A user's data was erased, but a restore would bring it back. %s", error)
        return outcome

    async def missing_erasures(self) -> list[erasures.ListedErasure]:
        """Those that are on the list, and that this database has not had."""
        listed = await asyncio.to_thread(self.erasure_list.read)
        done = await self.query.erasures() if listed else set()
        return [each for each in listed if each.id not in done]

    async def catch_up_on_erasures(self) -> list[Erasure]:
        """Makes those that a restored backup has missed, or that `sheetsmith erase` has asked for."""
        if not (missing := await self.missing_erasures()):
            return []
        user_ids = await asyncio.to_thread(erasures.listed_users, missing, await self.query.every_user())
        outcomes = [await self._erase(user_id, None, []) for user_id in user_ids]
        async with self._engine.transaction() as transaction:
            await transaction.write(Writes(erasures=[(each.id,) for each in missing]))
        log.info("Users erased because %s lists them: %s", self.erasure_list.path, len(user_ids))
        return outcomes

    async def _erase(self, user_id: int, mark: str | None, ids: list[Row]) -> Erasure:
        outcome = None
        while not outcome:
            outcome = await self._erase_on(await _servers_naming(self.query, user_id), user_id, mark, ids)
        return Erasure.TRACES_LEFT if outcome is Erasure.DONE and not await self._engine.scrub() else outcome

    async def _erase_on(self, guild_ids: set[int], user_id: int, mark: str | None, ids: list[Row]) -> Erasure | None:
        """None if the user has meanwhile come to another server."""
        # The campaigns are held, or an edit of everyone would write the user back.
        async with self._holding_all(guild_ids), self._engine.transaction(guild_ids) as transaction:
            if await _servers_naming(transaction, user_id) - guild_ids:
                return None
            if mark is not None and await _mark(transaction, user_id) not in (mark, ""):
                return Erasure.CHANGED
            writes = await left_for_others(transaction, user_id)
            writes.add("erasures", *ids)
            await transaction.erase_user(user_id)
            await transaction.write(writes)
        return Erasure.DONE

    async def edit(self, scope: Scope, change: Callable[[Edit], T], delivery: Delivery | None = None) -> T:
        """Applies a change to what the scope covers, and returns once it is on disk.

        Edits that are waiting share a transaction, each seeing those before it. One that raises leaves no trace.
        Raises AlreadyDone if another delivery of the same interaction has changed anything.
        """
        if scope.everyone:
            assert not scope.channel, "An edit of everyone loads no fight."
            return await self._edit_everyone(scope, change, delivery)
        return cast(T, await self._submit(Job(scope, change, delivery)))

    async def _submit(self, job: Job, holding: bool = False) -> object:
        while True:
            while not holding and (held := self._held.get(job.scope.guild_id)):
                await held.wait()
            try:
                return await self._edits.submit(job)
            except BookNotReady as error:
                await warm(error.book)

    async def wait_for_edits(self, guild_id: int) -> None:
        """Returns once the edits that are waiting for a transaction, or in one, are on disk."""
        await self._submit(Job(Scope(guild_id), lambda _: None, None), holding=True)

    async def edit_member(self, key: MemberKey, change: Callable[[Roster], T], delivery: Delivery | None = None) -> T:
        guild_id, user_id = key
        return await self.edit(Scope(guild_id, (user_id,)), lambda edit: change(edit.rosters[user_id]), delivery)

    async def edit_directory(
        self, server_id: int, change: Callable[[Directory], T], delivery: Delivery | None = None
    ) -> T:
        """Changes which campaigns a server has. Its lock is no campaign's, so it waits for none of their edits."""

        async def work(transaction: Queries, writes: Writes) -> T:
            directory = await Directory.load(transaction, server_id)
            result = change(directory)
            writes.merge(directory.writes)
            return result

        try:
            return await self._edit_alone([-server_id], work, delivery)
        finally:
            self._unlisted = set()  # A read that began before now adds to the old one.

    async def edit_across(
        self, scopes: Sequence[Scope], change: Callable[[list[Edit]], T], delivery: Delivery | None = None
    ) -> T:
        """Changes members of several campaigns, all or nothing."""

        async def work(transaction: Queries, writes: Writes) -> T:
            loaded = await Loaded.of(transaction, scopes, int(time.time()))
            edits = [cast(Edit, loaded.edit(scope)) for scope in scopes]
            result = change(edits)
            for edit in edits:
                edit.add_to(writes)
            return result

        return await self._edit_alone([scope.guild_id for scope in scopes], work, delivery)

    async def _edit_alone(
        self, locks: list[int], work: Callable[[Queries, Writes], Awaitable[T]], delivery: Delivery | None
    ) -> T:
        """In a transaction of its own. `work` adds what is to be written."""
        first, writes = delivery if delivery and not delivery.owns else None, Writes()
        async with self._holding_all(locks), self._engine.transaction(locks) as transaction:
            if first and await transaction.seen([first.interaction_id]):
                raise AlreadyDone
            result = await work(transaction, writes)
            if first and writes:
                writes.add("interactions", (first.interaction_id, int(time.time())))
            await transaction.write(writes)
        if first and writes:
            first.owns = True
        return result

    @asynccontextmanager
    async def _holding_all(self, guild_ids: Iterable[int]) -> AsyncIterator[None]:
        """In order, so that no two edits wait for each other."""
        async with AsyncExitStack() as held:
            for guild_id in sorted(set(guild_ids)):
                await held.enter_async_context(self._holding(guild_id))
            yield

    @asynccontextmanager
    async def _holding(self, guild_id: int) -> AsyncIterator[None]:
        while held := self._held.get(guild_id):
            await held.wait()
        self._held[guild_id] = asyncio.Event()
        try:
            yield
        finally:
            self._held.pop(guild_id).set()

    async def _edit_everyone(self, scope: Scope, change: Callable[[Edit], T], delivery: Delivery | None) -> T:
        """Other campaigns wait only while its rows are written."""
        guild_id, first = scope.guild_id, delivery if delivery and not delivery.owns else None
        async with self._holding(guild_id):
            await self.wait_for_edits(guild_id)
            async with self._engine.reserved(guild_id) as database:
                if first and await database.reader.seen([first.interaction_id]):
                    raise AlreadyDone
                edit = cast(Edit, (await Loaded.of(database.reader, [scope], int(time.time()))).edit(scope))
                stored = {roster.user_id: roster for roster in await _everyone(database.reader, guild_id)}
                edit.rosters = stored | edit.rosters
                result = await asyncio.to_thread(apply, change, edit)
                writes, now = Writes(), int(time.time())
                if changed := edit.add_to(writes):
                    if first:
                        writes.add("interactions", (first.interaction_id, now))
                    async with database.transaction() as transaction:
                        await transaction.write(writes)
        if first and changed:
            first.owns = True
        return result

    async def _read_batch(self, keys: list[MemberKey]) -> list[Roster]:
        distinct = list(set(keys))
        found = dict(zip(distinct, await load(self.query, distinct), strict=True))
        return [found[key] if len(distinct) == len(keys) else found[key].copy() for key in keys]

    async def _edit_batch(self, jobs: list[Job]) -> list[object]:
        async with self._engine.transaction(job.scope.guild_id for job in jobs) as transaction:
            batch = Batch(transaction, int(time.time()))
            outcomes = await batch.run(jobs)
            if batch.changed and abs(batch.now - self._pruned) >= _PRUNE_EVERY_SECONDS:
                self._pruned = batch.now
                await transaction.prune(batch.now - INTERACTION_SECONDS, batch.now - TICKET_SECONDS)
        for delivery in batch.owners.values():
            delivery.owns = True
        return outcomes
