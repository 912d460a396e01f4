"""Every row from one database to another, all or nothing, and read back before it counts."""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from db import postgres
from db.engine import Engine, Row
from db.errors import StorageError
from db.queries import Queries
from db.sqlite import backups, schema
from db.sqlite.engine import SQLite
from db.sqlite.schema import Tables

_FILLED_BY_TRIGGER = ("ticket_users",)
_ROWS_A_PAGE = 100
_NO_FILES = Path("sheetsmith.db")


@asynccontextmanager
async def _opened(engine: Engine) -> AsyncIterator[None]:
    await engine.open()
    try:
        yield
    finally:
        await engine.close()


async def _pages(queries: Queries, table: str, columns: list[str]) -> AsyncIterator[list[Row]]:
    async for page in queries.pages(_ROWS_A_PAGE, f"SELECT {', '.join(columns)} FROM {table}"):
        yield [tuple(map(postgres.storable, row.values())) for row in page]


def _digest(rows: list[Row]) -> int:
    """A sum, so that their order does not matter."""
    return sum(int.from_bytes(hashlib.sha256(repr(row).encode()).digest()) for row in rows)


async def _copy(source: Queries, target: Queries, listed: Tables) -> Counter[str]:
    counts: Counter[str] = Counter()
    for table, columns in listed.items():
        expected = 0
        async for rows in _pages(source, table, columns):
            counts[table] += len(rows)
            expected += _digest(rows)
            if table not in _FILLED_BY_TRIGGER:
                await target.run_for(f"INSERT INTO {table} ({', '.join(columns)}) {{}}", rows)
        if expected != sum([_digest(rows) async for rows in _pages(target, table, columns)]):
            raise StorageError(f"The table {table} did not read back as it was written, so nothing was copied.")
    return counts


@asynccontextmanager
async def _reading(source: Path | str) -> AsyncIterator[Queries]:
    if isinstance(source, str):
        server = postgres.engine_for(source, _NO_FILES, guest=True)
        # It waits while each table is read back from the target, however large.
        async with _opened(server), server.snapshot(may_idle=True) as queries:
            yield queries
    else:
        async with backups.scratch_copy(source) as scratch, _opened(file := SQLite(scratch)):
            yield file.reader


@asynccontextmanager
async def _filling(target: Path | str, listed: Tables) -> AsyncIterator[Queries]:
    if isinstance(target, str):
        server = postgres.engine_for(target, _NO_FILES)
        async with _opened(server), server.filling() as queries:
            if any([await queries.run(f"SELECT 1 FROM {table} LIMIT 1") for table in listed]):
                raise StorageError(f"{server.name} already holds data, so nothing was copied. Use an empty one.")
            yield queries
    else:
        async with backups.scratch_for(target) as scratch, _opened(file := SQLite(scratch)), file.transaction() as new:
            yield new


async def copy(source: Path | str, target: Path | str) -> Counter[str]:
    """Each is a SQLite file or PostgreSQL's URL. The source is left as it is. Returns each table's number of rows."""
    listed = await schema.tables()
    async with _reading(source) as reader, _filling(target, listed) as writer:
        return await _copy(reader, writer, listed)
