"""A database file: connecting to it, claiming it, checking it and copying it."""

import os
import sqlite3
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiosqlite

from db.errors import AlreadyRunning, StorageError

SCRATCH = ".sheetsmith-copy-"
"""Starts the name of a temporary folder that holds a copy in the making."""
APPLICATION_ID = int.from_bytes(b"Shts")
# A wait for a lock, and one more by a command queued behind it, must fit in Discord's 3 seconds.
LOCK_WAIT_SECONDS = 1
DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
"""On macOS, a sync without `fullfsync` stops at the drive's cache."""


def connect(path: Path, mode: str) -> aiosqlite.Connection:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    return aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=LOCK_WAIT_SECONDS, cached_statements=512)


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.exists() else None


def check_exists(path: Path) -> None:
    if not path.is_file():
        raise StorageError(f"There is no database at {path}. Run this in the bot's folder, or set DATABASE_PATH.")


def check_not_emptied(path: Path) -> None:
    """SQLite would take such a database for a new one, and delete the log beside it."""
    if _size(path) == 0:
        raise StorageError(
            f"{path} is empty (0 bytes), and was left as it is. Restore a backup, or to start afresh, delete it."
        )
    if _size(path) is None and _size(wal := beside(path, "-wal")):
        raise StorageError(
            f"{path} is missing, but its log is there. Put it back or restore a backup; to start afresh, delete {wal}."
        )


def check_not_moved(path: Path) -> None:
    if (mark := beside(path, "-moved")).exists():
        raise StorageError(
            f"{path} is out of date: its data was moved to PostgreSQL. Set DATABASE_URL. To come back to SQLite, run "
            "`sheetsmith copy DATABASE_URL new.db`, clear DATABASE_URL, and run `sheetsmith restore new.db`. "
            f"To use the file as it is, delete {mark}."
        )


def check_writable(path: Path) -> None:
    """Before SQLite opens it, which would leave read-only files beside a read-only database."""
    for file in (beside(path, ending) for ending in ("", "-wal", "-shm", "-lock")):
        if file.exists() and not os.access(file, os.R_OK | os.W_OK):
            raise StorageError(f"{file} is read-only or closed to the bot. Check its owner and permissions.")


def identity(path: Path) -> tuple[int, int] | None:
    """Which files the database and its log are. None if either is gone, or the database has been emptied."""
    try:
        database, wal = os.stat(path), os.stat(f"{path}-wal")  # noqa: PTH116 - This runs at every commit.
    except FileNotFoundError:
        return None
    return (database.st_ino, wal.st_ino) if database.st_size else None


@asynccontextmanager
async def claimed(path: Path) -> AsyncIterator[None]:
    """Keeps out a second bot, which would make every change again, and a restore. A kill ends the claim too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    async with connect(beside(path, "-lock"), "rwc") as lock:
        try:
            # The second's wait is for a bot that is just ending.
            await lock.executescript("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE;")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise AlreadyRunning(f"Sheetsmith is already running on {path}. Stop it first.") from error
        yield


async def _value(connection: aiosqlite.Connection, sql: str) -> object:
    return next(iter(await connection.execute_fetchall(sql)))[0]


async def checked_version(connection: aiosqlite.Connection, path: Path) -> int:
    """The schema of a file that is ours and intact; 0 for an empty one."""
    ours = await _value(connection, "PRAGMA application_id") == APPLICATION_ID
    if not ours and await _value(connection, "SELECT count(*) FROM sqlite_master"):
        raise StorageError(f"{path} is another program's database. Check the path.")
    if await _value(connection, "PRAGMA quick_check(1)") != "ok":
        raise StorageError(f"{path} is damaged, and was left as it is. Restore a sound backup.")
    return int(str(await _value(connection, "PRAGMA user_version")))


@asynccontextmanager
async def staged_copy(source: aiosqlite.Connection, folder: Path) -> AsyncIterator[Path]:
    """A whole, checked copy under a temporary name, for the block to rename."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=SCRATCH) as scratch:
        partial = Path(scratch) / "partial"
        async with connect(partial, "rwc") as written:
            await written.executescript(DURABLE)
            await source.backup(written)
            # Out of WAL mode it is one file, which can be read from a read-only place.
            await written.execute_fetchall("PRAGMA journal_mode = DELETE")
            if await _value(written, "PRAGMA quick_check(1)") != "ok":
                raise StorageError(f"A copy in {folder} came out damaged, and was not kept. Check that disk.")
        yield partial


async def copy(source: aiosqlite.Connection, target: Path) -> None:
    """The target appears whole or not at all."""
    async with staged_copy(source, target.parent) as staged:
        staged.replace(target)
