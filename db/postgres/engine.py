"""A pool of connections to a database that other processes share. A lock for each server keeps their edits apart."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import asyncpg

from db.errors import StorageError
from db.postgres import schema
from db.postgres.faults import ERRORS, fault, unconfirmed, upgraded, why_not_connected
from db.postgres.queries import Connection, PostgresQueries

CONNECTIONS = 8
_LONG_JOBS = 4
"""So that exports and edits of everyone never take every connection."""
_CONNECT_SECONDS = 5
_STATEMENT_SECONDS = 10
_SILENCE_SECONDS = 15
"""A shard that no process has reported for this long is not served."""
_SETTINGS = {
    "application_name": "sheetsmith",
    "synchronous_commit": "on",
    "lock_timeout": "5s",
    "idle_in_transaction_session_timeout": "30s",  # A frozen or cut-off process gives up its servers.
    # Every statement goes by a key. A plan made while a table was small must not read all of it once it has grown.
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "jit": "off",
}
# The locks are taken in order, so no two processes wait for each other. NULL takes none.
_BEGIN = """
BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE;
SELECT pg_advisory_xact_lock(guild_id) FROM sheetsmith, unnest('{{{guild_ids}}}'::bigint[]) AS guild_id
WHERE version = {version:d}
"""
_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
_MAY_IDLE = "SET LOCAL idle_in_transaction_session_timeout = 0"
_SEEN = """
INSERT INTO shards (shard_count, shard_id, seen) SELECT column1, column2, now() FROM ({}) AS given
ON CONFLICT (shard_count, shard_id) DO UPDATE SET seen = excluded.seen
"""
_SERVED = "SELECT shard_id FROM shards WHERE shard_count = ? AND seen > now() - make_interval(secs => ?)"
_NUMBERED = """
SELECT table_name, column_name FROM information_schema.columns
WHERE table_schema = current_schema() AND is_identity = 'YES'
"""


async def _leave_as_it_is(connection: Connection) -> None:
    """The pool's own reset would cost a round trip after every read."""


@dataclass(slots=True)
class _Begun:
    reader: PostgresQueries

    def transaction(self, guild_ids: Iterable[int] = ()) -> AbstractAsyncContextManager[PostgresQueries]:
        return nullcontext(self.reader)


class Postgres:
    is_shared = True

    def __init__(
        self, url: str, path: Path, migrations: Sequence[Path] = schema.MIGRATIONS, guest: bool = False
    ) -> None:
        """A guest creates and upgrades nothing."""
        self.path = path.resolve()
        self._url, self._migrations, self._guest = url, migrations, guest
        self._pool: asyncpg.Pool[Any] | None = None
        self._long_jobs = asyncio.Semaphore(_LONG_JOBS)
        self.name = f"PostgreSQL's database {urlsplit(url).path[1:]}".strip()
        self.reader = PostgresQueries(self._connected)

    async def open(self) -> None:
        try:
            # Without the pool's time limits, as a migration may take long.
            connection = await asyncpg.connect(self._url, timeout=_CONNECT_SECONDS, statement_cache_size=0)
        except (ValueError, *ERRORS) as error:
            raise StorageError(f"Cannot use {self.name}: {why_not_connected(error, self._url)}") from None
        try:
            await self._refuse_a_pooler(connection)
            await schema.prepare(connection, self.name, self.path, self._migrations, upgrade=not self._guest)
            await connection.close()
        except ERRORS as error:
            raise StorageError(f"Cannot use {self.name}: {fault(error)}") from None
        finally:
            connection.terminate()
        self._pool = await asyncpg.create_pool(
            self._url,
            min_size=0,
            max_size=CONNECTIONS,
            reset=_leave_as_it_is,
            timeout=_CONNECT_SECONDS,
            command_timeout=_STATEMENT_SECONDS,
            server_settings=_SETTINGS,
        )

    async def _refuse_a_pooler(self, connection: "asyncpg.Connection[Any]") -> None:
        """One in transaction mode loses prepared statements and the settings that keep processes apart.

        A pooler makes up the process id that it tells a client. Unless it keeps sessions apart, a second client is
        then served by the same process as the first.
        """

        async def process(of: "asyncpg.Connection[Any]") -> int:
            async with of.transaction():  # An unnamed statement, as a named one may clash there.
                return int(await of.fetchval("SELECT pg_backend_pid()"))

        if (first := await process(connection)) == connection.get_server_pid():
            return
        try:
            second = await asyncpg.connect(
                self._url, timeout=_CONNECT_SECONDS, server_settings=_SETTINGS, statement_cache_size=0
            )
            try:
                is_fit = await process(second) != first == await process(connection)
            finally:
                second.terminate()
        except ERRORS:
            is_fit = False
        if not is_fit:
            raise StorageError(
                f"Cannot use {self.name} through a pooler such as PgBouncer. Put the database's direct address in "
                "DATABASE_URL: hosts call it the direct or session connection, and it is often on port 5432."
            )

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            try:
                await asyncio.wait_for(pool.close(), _CONNECT_SECONDS)
            except ERRORS:
                pool.terminate()

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[Connection]:
        """The pool connects again by itself."""
        assert self._pool, "The database is not open."
        try:
            async with self._pool.acquire(timeout=_STATEMENT_SECONDS) as connection:
                try:
                    yield connection
                except (*ERRORS, asyncio.CancelledError):
                    _drop(connection)
                    raise
        except ERRORS as error:
            raise fault(error) from None

    @asynccontextmanager
    async def transaction(self, guild_ids: Iterable[int] = ()) -> AsyncIterator[PostgresQueries]:
        keys = ",".join(f"{guild_id:d}" for guild_id in sorted(set(guild_ids))) or "NULL"
        async with self._connected() as connection:
            try:
                if await connection.execute(_BEGIN.format(guild_ids=keys, version=len(self._migrations))) == "SELECT 0":
                    raise upgraded()
                yield PostgresQueries(partial(nullcontext, connection))
            except ERRORS:
                raise
            except Exception:
                await connection.execute("ROLLBACK")
                raise
            try:
                await connection.execute("COMMIT")
            except ERRORS as error:
                _drop(connection)
                raise unconfirmed(error) from None

    @asynccontextmanager
    async def reserved(self, guild_id: int) -> AsyncIterator[_Begun]:
        """One transaction throughout: if the lock is lost with its connection, so are the writes."""
        async with self._long_jobs, self.transaction([guild_id]) as queries:
            yield _Begun(queries)

    @asynccontextmanager
    async def snapshot(self, may_idle: bool = False) -> AsyncIterator[PostgresQueries]:
        async with self._connected() as connection:
            await connection.execute(_SNAPSHOT + (_MAY_IDLE if may_idle else ""))
            try:
                yield PostgresQueries(partial(nullcontext, connection))
            except BaseException:
                _drop(connection)
                raise
            await connection.execute("ROLLBACK")

    async def user_log(self, user_id: int) -> AsyncIterator[tuple[str, list[dict[str, Any]]]]:
        async with self._long_jobs, self.snapshot() as queries:
            async for page in queries.user_log(user_id):
                yield page

    @asynccontextmanager
    async def filling(self) -> AsyncIterator[PostgresQueries]:
        """A transaction, with every bot kept out, for rows that bring their own numbers."""
        async with self.transaction() as queries:
            await queries.run("LOCK TABLE sheetsmith")
            yield queries
            for table, column in await queries.run(_NUMBERED):
                sql = f"SELECT setval(pg_get_serial_sequence(?, ?), max({column})) FROM {table}"
                await queries.run(sql, table, column)

    async def served_shards(self, count: int, own: Iterable[int]) -> set[int]:
        await self.reader.run_for(_SEEN, [(count, shard_id) for shard_id in sorted(own)])
        return {row[0] for row in await self.reader.run(_SERVED, count, _SILENCE_SECONDS)}

    async def scrub(self) -> bool:
        """The files are PostgreSQL's own, and its vacuum frees the rows' space."""
        return True


def _drop(connection: Connection) -> None:
    """Ends its transaction without waiting for a server that may not answer."""
    with suppress(asyncpg.InterfaceError):  # The pool has taken back one that was lost.
        connection.terminate()
