"""Opening a database file: checks, backups and numbered migrations."""

import logging
import sqlite3
import tempfile
from collections.abc import Sequence
from pathlib import Path

import aiosqlite

from db.errors import StorageError, cause

log = logging.getLogger("sheetsmith.db")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9][0-9][0-9]_*.sql"))
_APPLICATION_ID = int.from_bytes(b"Shts")
# A wait for a lock, and one more by a command queued behind it, must fit in Discord's 3 seconds.
_LOCK_WAIT_SECONDS = 1


def connect(path: Path, mode: str) -> aiosqlite.Connection:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    return aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=_LOCK_WAIT_SECONDS)


async def _value(connection: aiosqlite.Connection, sql: str) -> object:
    return next(iter(await connection.execute_fetchall(sql)))[0]


async def _version(connection: aiosqlite.Connection, path: Path) -> int:
    ours = await _value(connection, "PRAGMA application_id") == _APPLICATION_ID
    version = int(str(await _value(connection, "PRAGMA user_version")))
    if not ours and version <= len(MIGRATIONS) and await _value(connection, "SELECT count(*) FROM sqlite_master"):
        raise StorageError(f"{path} is another program's database. Point DATABASE_PATH at a file of its own.")
    return version


async def _require_intact(connection: aiosqlite.Connection, path: Path) -> None:
    if await _value(connection, "PRAGMA quick_check(1)") != "ok":
        raise StorageError(f"{path} is damaged, and was left as it is. Restore a backup in its place.")


async def prepare(connection: aiosqlite.Connection, path: Path, migrations: Sequence[Path]) -> None:
    """Brings the file to the newest schema, or refuses it untouched."""
    version = await _version(connection, path)
    if version > len(migrations):
        raise StorageError(
            f"{path} comes from a newer Sheetsmith (schema {version}; this one knows {len(migrations)}). "
            "Upgrade Sheetsmith, or restore an older backup."
        )
    await _require_intact(connection, path)
    await connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
    if version < len(migrations):
        if version:
            copy = path.with_name(f"{path.name}.v{version}.bak")
            await _copy(connection, copy)
            log.info("Backed up to %s before upgrading", copy)
        steps = "\n".join(migration.read_text(encoding="utf-8") for migration in migrations[version:])
        try:
            await connection.executescript(
                f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version = {len(migrations)};"
                f"PRAGMA application_id = {_APPLICATION_ID}; COMMIT;"
            )
        except sqlite3.Error as error:
            await connection.rollback()
            raise StorageError(f"Upgrading {path} failed ({error}). The data is as it was.") from error
    await connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
    # A write, taken back, finds a read-only or locked file now, and not at the first command.
    await connection.executescript("BEGIN IMMEDIATE; PRAGMA user_version = 0; ROLLBACK;")


async def _copy(source: aiosqlite.Connection, target: Path) -> None:
    """The target appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
        partial = Path(folder) / "partial"
        async with connect(partial, "rwc") as copy:
            await copy.execute("PRAGMA synchronous = FULL")
            await source.backup(copy)
        partial.replace(target)


async def backup(path: Path, target: Path) -> None:
    """A consistent copy, safe while the bot runs."""
    if not path.is_file():
        raise StorageError(f"There is no database at {path}. Check DATABASE_PATH.")
    if target.exists():
        raise StorageError(f"{target} already exists. Name a new file.")
    try:
        async with connect(path, "ro") as source:
            await _version(source, path)
            await _require_intact(source, path)
            await _copy(source, target)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot back up {path}: {cause(error)} ({error}).") from error
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}.") from error
