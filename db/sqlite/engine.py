"""The open file: one connection that writes, and two that read."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from operator import methodcaller
from pathlib import Path
from typing import Any, Self

from db.errors import StorageError, StorageFault, check_schema
from db.sqlite import files, schema
from db.sqlite.faults import fault, gone
from db.sqlite.queries import SQLiteQueries

_SCRUB_TRIES = 10
_SCRUB_AGAIN_SECONDS = 1
_AS_TEXT = methodcaller("decode", "utf-8", "replace")
"""So that one row with broken text fails no statement."""


class SQLite:
    reader: SQLiteQueries
    _writer: SQLiteQueries
    _snapshots: SQLiteQueries
    _identity: object

    def __init__(self, path: Path, migrations: Sequence[Path] = schema.MIGRATIONS, guest: bool = False) -> None:
        """A guest only reads, beside a bot that may be running."""
        self.path = path.resolve()
        self._migrations = migrations
        self._guest = self.is_shared = guest
        self._open = AsyncExitStack()
        self._lock = asyncio.Lock()
        self._snapshot_lock = asyncio.Lock()
        self._scrubbing: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def _connected(self, mode: str) -> AsyncIterator[SQLiteQueries]:
        async with files.connect(self.path, mode) as connection:
            connection.text_factory = _AS_TEXT
            yield SQLiteQueries(connection)

    async def open(self) -> None:
        try:
            files.check_not_moved(self.path)
            files.check_not_emptied(self.path)
            files.check_writable(self.path)
            async with AsyncExitStack() as opened:
                if self._guest:
                    files.check_exists(self.path)
                    self._writer = await opened.enter_async_context(self._connected("ro"))
                    version = await files.checked_version(self._writer.connection, self.path)
                    check_schema(self.path, version, len(self._migrations), may_be_older=False)
                else:
                    await opened.enter_async_context(files.claimed(self.path))
                    self._writer = await opened.enter_async_context(self._connected("rwc"))
                    version = await schema.prepare(self._writer.connection, self.path, self._migrations)
                    if not self.path.parent.name.startswith(files.SCRATCH):
                        schema.log.info("Opened %s" if version else "Created a new, empty database at %s", self.path)
                self.reader = await opened.enter_async_context(self._connected("ro"))
                self._snapshots = await opened.enter_async_context(self._connected("ro"))
                self._identity, self._open = files.identity(self.path), opened.pop_all()
        except sqlite3.Error as error:
            raise StorageError(f"Cannot use {self.path}: {fault(error)}") from error
        except OSError as error:
            raise StorageError(f"Cannot use {self.path}: {error.strerror}. Check DATABASE_PATH.") from error
        if not self._guest:  # The last run may have ended before it could.
            await self.scrub()

    async def close(self) -> None:
        async with self._lock, self._snapshot_lock:
            if self._scrubbing:
                self._scrubbing.cancel()
                self._scrubbing = None
            await self._open.aclose()

    @asynccontextmanager
    async def transaction(self, guild_ids: Iterable[int] = ()) -> AsyncIterator[SQLiteQueries]:
        async with self._lock:
            writer = self._writer
            try:
                try:
                    await writer.run("BEGIN IMMEDIATE")
                    yield writer
                    if files.identity(self.path) != self._identity:  # SQLite would write on, to a file with no name.
                        raise gone(self.path)
                    await writer.run("COMMIT")
                except BaseException:
                    await writer.connection.rollback()
                    raise
            except sqlite3.Error as error:
                raise fault(error) from error

    @asynccontextmanager
    async def reserved(self, guild_id: int) -> AsyncIterator[Self]:
        """There is no other bot to keep out."""
        yield self

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[SQLiteQueries]:
        async with self._snapshot_lock:
            try:
                await self._snapshots.run("BEGIN")
                yield self._snapshots
            finally:
                await self._snapshots.connection.rollback()

    async def user_log(self, user_id: int) -> AsyncIterator[tuple[str, list[dict[str, Any]]]]:
        """On a connection of its own, as it may take long."""
        try:
            async with self._connected("ro") as queries:
                async for page in queries.user_log(user_id):
                    yield page
        except sqlite3.Error as error:
            raise fault(error) from error

    async def served_shards(self, count: int, own: Iterable[int]) -> set[int]:
        """There is no other process."""
        return set(own)

    async def scrub(self) -> bool:
        """Until a checkpoint, both the file and its log hold what was deleted. Any reader holds a checkpoint off."""
        for _ in range(_SCRUB_TRIES):
            if await self._checkpoint():
                return True
            await asyncio.sleep(0.02)
        if self._scrubbing is None or self._scrubbing.done():
            self._scrubbing = asyncio.create_task(self._keep_scrubbing())
        return False

    async def _keep_scrubbing(self) -> None:
        while not await self._checkpoint():
            await asyncio.sleep(_SCRUB_AGAIN_SECONDS)

    async def _checkpoint(self) -> bool:
        """It waits for readers only a moment, since every edit waits for it."""
        async with self._lock:
            await self._writer.run("PRAGMA busy_timeout = 20")
            try:
                [(busy, _, _)] = await self._writer.run("PRAGMA wal_checkpoint(TRUNCATE)")
            except StorageFault:
                return False
            finally:
                await self._writer.run(f"PRAGMA busy_timeout = {files.LOCK_WAIT_SECONDS * 1000}")
        return not busy
