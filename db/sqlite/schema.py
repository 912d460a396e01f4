"""Numbered migrations, and readying a file for use."""

import logging
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import aiosqlite

from db import expiry
from db.errors import StorageError, check_schema
from db.sqlite import files
from db.upgrades import convert_rows

log = logging.getLogger("sheetsmith.db")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9][0-9][0-9]_*.sql"))
Tables = dict[str, list[str]]
"""Each with its columns, and after any that it refers to."""
_COLUMNS = """
SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%' ORDER BY t.rowid, c.cid
"""


async def tables(migrations: Sequence[Path] = MIGRATIONS) -> Tables:
    """What the migrations make, so that a copy can leave none out."""
    found: Tables = {}
    async with aiosqlite.connect(":memory:") as connection:
        for migration in migrations:
            await connection.executescript(migration.read_text(encoding="utf-8"))
        for table, column in await connection.execute_fetchall(_COLUMNS):
            found.setdefault(table, []).append(column)
    return found


async def prepare(connection: aiosqlite.Connection, path: Path, migrations: Sequence[Path]) -> int:
    """Brings the file to the newest schema, or refuses it untouched. Returns the schema that it had."""
    version = await files.checked_version(connection, path)
    check_schema(path, version, len(migrations))
    # `secure_delete` comes before the migrations: what they rewrite would stay on free pages, past any erasure.
    await connection.executescript(f"{files.DURABLE} PRAGMA secure_delete = ON; PRAGMA journal_mode = WAL;")
    if version < len(migrations):
        if version:
            copy = path.with_name(f"{path.name}.v{version}.bak")
            await files.copy(connection, copy)
            expiry.start(copy)
            log.info("Backed up to %s before upgrading", copy)
        steps = "\n".join(migration.read_text(encoding="utf-8") for migration in migrations[version:])
        try:
            await connection.executescript(
                f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version = {len(migrations)};"
                f"PRAGMA application_id = {files.APPLICATION_ID};"
            )
            await convert_rows(
                lambda sql, *given: connection.execute_fetchall(sql.replace("$", "?"), given), migrations[version:]
            )
            await connection.commit()
        except sqlite3.Error as error:
            await connection.rollback()
            raise StorageError(
                f"Upgrading {path} failed ({error}). The data is as it was: go back to the version that you had."
            ) from error
    # A statement of many rows keeps a journal of its own, which would otherwise go to a temporary file.
    await connection.executescript("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;")
    # A write, taken back, finds a read-only or locked file now, and not at the first command.
    await connection.executescript("BEGIN IMMEDIATE; PRAGMA user_version = 0; ROLLBACK;")
    return version
