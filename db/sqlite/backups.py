"""Making a backup, and putting one back."""

import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from aiosqlite import Connection

from db import expiry
from db.errors import StorageError, check_schema
from db.sqlite import files, schema
from db.sqlite.faults import fault


@asynccontextmanager
async def _source(path: Path, target: Path) -> AsyncIterator[tuple[Connection, int]]:
    """A sound database to copy, and its schema."""
    empty = StorageError(f"{path} is empty, so nothing was copied. Check the path.")
    try:
        if not path.stat().st_size:  # Opening it would delete the log beside it.
            raise empty
        async with files.connect(path, "ro") as source:
            if not (version := await files.checked_version(source, path)):
                raise empty
            yield source, version
    except sqlite3.Error as error:
        raise StorageError(f"Cannot copy {path} to {target}: {fault(error)}") from error
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}.") from error


def _check_new(target: Path) -> None:
    if target.exists():
        raise StorageError(f"{target} already exists. Name a new file.")
    files.check_not_emptied(target)


async def backup(path: Path, target: Path) -> None:
    """A consistent copy, safe while the bot runs."""
    path = path.resolve()
    files.check_exists(path)
    _check_new(target)
    async with _source(path, target) as (source, _):
        await files.copy(source, target)


@asynccontextmanager
async def scratch_copy(path: Path) -> AsyncIterator[Path]:
    """A copy to upgrade and read, of a backup or of a database that no bot is running on."""
    path = path.resolve()
    if not path.is_file():
        raise StorageError(f"There is no database at {path}.")
    async with AsyncExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        async with _source(path, folder) as (source, version):
            check_schema(path, version, len(schema.MIGRATIONS))
            if files.beside(path, "-lock").exists():
                await held.enter_async_context(files.claimed(path))
            await files.copy(source, folder / path.name)
        yield folder / path.name


@asynccontextmanager
async def scratch_for(target: Path) -> AsyncIterator[Path]:
    """Where to make a database that becomes `target`, a new file, if the block ends well."""
    _check_new(target)
    try:
        scratch = tempfile.TemporaryDirectory(dir=target.parent, prefix=files.SCRATCH)
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}.") from error
    with scratch as folder:
        yield Path(folder, target.name)
        await backup(Path(folder, target.name), target)


def merge_erasures(source: Path, target: Path) -> None:
    """Adds to one list of erasures the lines of another that it lacks."""
    had = set(target.read_bytes().splitlines()) if target.exists() else set()
    if new := [line for line in source.read_bytes().splitlines() if line not in had]:
        with target.open("ab") as file:
            file.writelines(line + b"\n" for line in new)


async def restore(path: Path, saved: Path) -> Path | None:
    """Makes a copy of `saved` the database. Returns the folder that the old one, sound or not, was moved to."""
    path = path.resolve()
    if not saved.is_file():
        raise StorageError(f"There is no backup at {saved.resolve()}. Nothing was changed.")
    async with _source(saved, path) as (source, version), files.claimed(path):
        check_schema(saved, version, len(schema.MIGRATIONS))
        for listed in saved.parent.glob("*-erased"):
            if saved.name.startswith(listed.name.removesuffix("-erased").rpartition(".")[0]):
                merge_erasures(listed, files.beside(path, "-erased"))
        # A log left from the old file would be applied to the new one, and damage it.
        old = [
            file for end in ("", "-wal", "-shm", "-journal", "-moved") if (file := files.beside(path, end)).is_file()
        ]
        async with files.staged_copy(source, path.parent) as copy:
            aside = Path(tempfile.mkdtemp(prefix=time.strftime("replaced-%Y-%m-%d-"), dir=path.parent)) if old else None
            if aside:
                expiry.start(aside)
            for file in old:
                file.rename(f"{aside}/{file.name}")
            copy.replace(path)
    return aside
