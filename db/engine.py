"""What the store asks of a database. An engine moves rows of text and numbers, and parses none of them."""

from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from db.queries import Queries


class Database(Protocol):
    @property
    def reader(self) -> Queries:
        """Sees only what is committed, and never waits for a writer."""

    def transaction(self, guild_ids: Iterable[int] = ()) -> AbstractAsyncContextManager[Queries]:
        """No other process changes these servers meanwhile. On disk when the block ends, or not made at all."""


class _Opens(Protocol):
    async def open(self) -> None: ...

    async def close(self) -> None: ...


_T = TypeVar("_T", bound=_Opens)


@asynccontextmanager
async def opened(database: _T) -> AsyncIterator[_T]:
    """An engine or a store, open for the length of a block."""
    await database.open()
    try:
        yield database
    finally:
        await database.close()


class Engine(Database, _Opens, Protocol):
    """It raises StorageError when it cannot open, and StorageFault afterwards."""

    path: Path
    """DATABASE_PATH. On either engine, the files that go with the database are named after it."""
    is_shared: bool
    """Another process may be writing to it."""

    def reserved(self, guild_id: int) -> AbstractAsyncContextManager[Database]:
        """Keeps other bots off one server, for long work and then one transaction, on disk when this block ends."""

    def snapshot(self) -> AbstractAsyncContextManager[Queries]:
        """Several reads as of one moment."""

    def user_log(self, user_id: int) -> AsyncIterator[tuple[str, list[dict[str, Any]]]]: ...

    async def served_shards(self, count: int, own: Iterable[int]) -> set[int]:
        """Notes that this process has `own` connected, and returns the shards that any process has had lately."""

    async def scrub(self) -> bool:
        """Clears deleted text out of the files. False if it cannot yet, and will go on trying."""
