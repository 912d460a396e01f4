"""Every row from one database to another, all or nothing, and read back before it counts."""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from db import postgres
from db.engine import opened
from db.errors import StorageError
from db.queries import Queries
from db.rows import Row
from db.sqlite import backups, files, schema
from db.sqlite.engine import SQLite
from db.sqlite.schema import Tables

_FILLED_BY_TRIGGER = ("ticket_users",)
_ROWS_A_PAGE, _PICTURES_A_PAGE = 100, 4


async def _pages(queries: Queries, table: str, columns: list[str]) -> AsyncIterator[list[Row]]:
    async for page in queries.pages(
        _PICTURES_A_PAGE if table == "map_pictures" else _ROWS_A_PAGE, f"SELECT {', '.join(columns)} FROM {table}"
    ):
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
async def _reading(source: Path | str, database_path: Path) -> AsyncIterator[Queries]:
    if isinstance(source, str):
        server = postgres.engine_for(source, database_path, guest=True)
        # It waits while each table is read back from the target, however large.
        async with opened(server), server.snapshot(may_idle=True) as queries:
            yield queries
    else:
        async with backups.scratch_copy(source) as scratch, opened(SQLite(scratch)) as file:
            yield file.reader


async def _to_file(source: Queries, target: Path, migrations: Sequence[Path]) -> Counter[str]:
    async with (
        backups.scratch_for(target) as scratch,
        opened(SQLite(scratch, migrations)) as file,
        file.transaction() as new,
    ):
        return await _copy(source, new, await schema.tables(migrations))


async def save(source: Queries, target: Path, version: int) -> None:
    """Copies a database that is about to be upgraded to a file of its own, older schema."""
    with suppress(OSError):  # An earlier try may have left one. If it stays, the next line says so.
        target.unlink()
    await _to_file(source, target, schema.MIGRATIONS[:version])


async def copy(source: Path | str, target: Path | str, database_path: Path = Path("sheetsmith.db")) -> Counter[str]:
    """Each is a SQLite file or PostgreSQL's URL. Returns each table's number of rows.

    The source is left as it is, but a file that goes to PostgreSQL is marked as moved, so that no bot serves it again.
    """
    async with _reading(source, database_path) as reader:
        if isinstance(target, Path):
            rows = await _to_file(reader, target, schema.MIGRATIONS)
            files.beside(target.resolve(), "-moved").unlink(missing_ok=True)  # An earlier file's of that name.
            return rows
        server, listed = postgres.engine_for(target, database_path), await schema.tables()
        async with opened(server), server.filling() as writer:
            if any([await writer.run(f"SELECT 1 FROM {table} LIMIT 1") for table in listed]):
                raise StorageError(f"{server.name} already holds data, so nothing was copied. Use an empty one.")
            rows = await _copy(reader, writer, listed)
        if isinstance(source, Path):
            with suppress(OSError):  # No bot can serve a file from a read-only folder.
                files.beside(source.resolve(), "-moved").touch()
        return rows
