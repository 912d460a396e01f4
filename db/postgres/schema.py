"""Numbered migrations, which one process applies while any others wait."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import asyncpg

from db import copying, expiry
from db.errors import StorageError, check_schema
from db.postgres.faults import fault
from db.postgres.queries import Connection, PostgresQueries
from db.upgrades import convert_rows

log = logging.getLogger("sheetsmith.db")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9][0-9][0-9]_*.sql"))
_SQLITE_IS_AHEAD = 2
"""Migration 1 here makes the tables of SQLite's 1 to 3. Since then, the two have kept in step."""
_TURN = -1
"""An advisory lock's key, which is no server's id."""


async def _version(connection: Connection, name: str) -> int:
    """0 for an empty database."""
    if await connection.fetchval("SHOW server_encoding") != "UTF8":
        raise StorageError(f"{name} cannot hold every name. Create it with ENCODING 'UTF8'.")
    tables = await connection.fetchval("SELECT array_agg(tablename) FROM pg_tables WHERE schemaname = current_schema()")
    if tables and "sheetsmith" not in tables:
        raise StorageError(f"{name} holds another program's tables. Give Sheetsmith a database of its own.")
    return await connection.fetchval("SELECT version FROM sheetsmith") if tables else 0


async def prepare(connection: Connection, name: str, path: Path, migrations: Sequence[Path], upgrade: bool) -> None:
    """Brings the database to the newest schema, or refuses it untouched."""
    async with connection.transaction(isolation="read_committed"):
        await connection.execute(f"SELECT pg_advisory_xact_lock({_TURN})")
        version = await _version(connection, name)
        check_schema(name, version, len(migrations), may_be_older=upgrade)
        if version < len(migrations):
            await _migrate(connection, name, path, migrations, version)
    if version == len(migrations):
        log.info("Opened %s", name)
    else:
        log.info("Upgraded %s" if version else "Created the tables in %s", name)


async def _migrate(connection: Connection, name: str, path: Path, migrations: Sequence[Path], version: int) -> None:
    try:
        if version:  # Every edit reads this table first, so none of an older process is under way, or will be made.
            await connection.execute("LOCK TABLE sheetsmith")
            copy = Path(f"{path}.postgres-v{version}.bak")
            await copying.save(PostgresQueries(partial(nullcontext, connection)), copy, version + _SQLITE_IS_AHEAD)
            expiry.start(copy)
            log.info("Backed up to %s before upgrading", copy)
        for migration in migrations[version:]:
            await connection.execute(migration.read_text(encoding="utf-8"))
        await convert_rows(connection.fetch, migrations[version:])
        await connection.execute("UPDATE sheetsmith SET version = $1", len(migrations))
    except asyncpg.PostgresError as error:
        raise StorageError(f"Cannot set up the tables in {name}, which is as it was: {fault(error)}") from None
