"""What only the SQLite engine has: its file, and its migrations."""

import asyncio
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from db.errors import StorageError, StorageFault
from db.sqlite import backups
from db.sqlite.engine import SQLite
from db.sqlite.schema import MIGRATIONS
from db.store import Erasure, Store
from rules.character.model import Character
from tests.db.support import ANA, BO, create, names
from tests.support.hosting import SERVER, dump
from tests.support.limits import PATIENCE_SECONDS, until

RELEASE_1 = Path(__file__).parents[1] / "released" / "1" / "sheetsmith.db"


@asynccontextmanager
async def opened(path, then=None):
    """`then` is a migration to follow the real ones."""
    migrations = MIGRATIONS
    if then:
        path.with_name("next.sql").write_text(then)
        migrations = [*MIGRATIONS, path.with_name("next.sql")]
    engine = SQLite(path, migrations)
    store = Store(engine)
    await store.open()
    try:
        yield store, engine
    finally:
        await store.close()


@pytest.fixture
async def path(database):
    async with opened(database) as (store, _):
        await store.edit_member(ANA, create("Vex"))
    return database


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


async def test_commits_are_synced_and_keys_enforced(path):
    async with opened(path) as (_, engine), engine.transaction() as transaction:
        for name, value in {"journal_mode": "wal", "synchronous": 2, "fullfsync": 1, "foreign_keys": 1}.items():
            assert await transaction.run(f"PRAGMA {name}") == [(value,)]


async def test_a_failed_commit_fails_every_edit_in_it_and_nothing_shows(path):
    sql(path, "CREATE TRIGGER fail BEFORE INSERT ON history WHEN new.user_id = 3 BEGIN SELECT RAISE(FAIL, 'no'); END")
    before = dump(path)
    async with opened(path) as (store, _):
        edits = (store.edit_member(ANA, create("Ash")), store.edit_member(BO, create("Bree")))
        assert [type(outcome) for outcome in await asyncio.gather(*edits, return_exceptions=True)] == [StorageFault] * 2
        assert dump(path) == before and await names(store) == ["Vex"]


async def test_release_1_is_copied_and_then_upgraded(database):
    shutil.copy(RELEASE_1, database)
    before = dump(database)
    async with opened(database) as (store, _):
        rosters = await store.read_server(SERVER) + await store.read_server(SERVER + 1)
        entries = [entry for roster in rosters for entry in roster.entries.values()]
        assert {entry.status for entry in entries} == {"draft", "submitted", "playing", "retired"}
        assert all(entry.status == entry.character.status for entry in entries)
    async with opened(database):
        [copy] = database.parent.glob("*.bak")
    assert dump(copy) == before and sql(copy, "PRAGMA user_version") == [(1,)]
    assert sql(database, "PRAGMA user_version") == [(len(MIGRATIONS),)]


async def test_an_upgrade_leaves_nothing_for_an_erasure_to_miss(database, monkeypatch):
    shutil.copy(RELEASE_1, database)
    sql(database, f"UPDATE characters SET data = json_set(data, '$.description.notes', '{'a dragon ' * 2000}')")
    users = sql(database, "SELECT DISTINCT user_id FROM members")
    connect = sqlite3.connect

    def as_most_builds_do(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")  # Debian's has it on.
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_most_builds_do)
    async with opened(database) as (store, _):
        assert b"a dragon" in database.read_bytes()
        for (user_id,) in users:
            await store.erase_user(user_id)
    assert database.read_bytes().count(b"a dragon") == 0


async def test_a_new_column_breaks_no_statement_and_the_older_program_refuses_it(path):
    tables = ("campaigns", "members", "characters", "undo", "history", "tickets", "interactions")
    async with opened(path, "".join(f"ALTER TABLE {table} ADD COLUMN motto TEXT;" for table in tables)) as (store, _):
        await store.edit_member(ANA, lambda r: r.save(create("Ash")(r), Character(name="Bree"), "Renamed"))
        assert await names(store) == ["Bree", "Vex"]
    with pytest.raises(StorageError, match="newer Sheetsmith"):
        await SQLite(path).open()


async def test_a_migration_that_fails_halfway_changes_nothing(path):
    before = dump(path)
    with pytest.raises(StorageError, match=r"no such table: missing\)\. The data is as it was"):
        async with opened(path, "DELETE FROM characters; DROP TABLE undo; DELETE FROM missing;"):
            pass
    assert dump(path) == before and sql(path, "PRAGMA user_version") == [(len(MIGRATIONS),)]


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir())


async def test_erased_text_leaves_the_files_once_another_reader_lets_go(path, monkeypatch):
    monkeypatch.setattr("db.sqlite.engine._SCRUB_AGAIN_SECONDS", 0.01)
    async with opened(path) as (store, _):
        await store.edit_member(BO, create("Unforgettable"))
        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            other.executescript("BEGIN; SELECT count(*) FROM members;")
            assert await store.erase_user(3) is Erasure.TRACES_LEFT
            await store.edit_member(ANA, create("Ash"))
        await until(lambda: not path.with_name(f"{path.name}-wal").stat().st_size)
        assert b"Unforgettable" not in on_disk(path) and b"Ash" in on_disk(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: Path(f"{path}-wal").unlink(),
        lambda path: Path(shutil.copy(RELEASE_1, f"{path}.other")).replace(path),
    ],
    ids=["deleted", "its log deleted", "replaced"],
)
async def test_no_change_is_acknowledged_once_the_file_is_gone(path, spoil):
    async with opened(path) as (store, _):
        spoil(path)
        with pytest.raises(StorageFault, match="deleted or replaced"):
            await store.edit_member(ANA, create("Ash"))


@pytest.mark.parametrize(
    ("spoil", "saying"), [(lambda path: path.write_bytes(b""), "0 bytes"), (Path.unlink, "missing")]
)
async def test_a_lost_database_does_not_start_as_new_and_its_log_is_kept(path, spoil, saying):
    spoil(path)
    wal = Path(f"{path}-wal")
    wal.write_bytes(b"The last changes")
    with pytest.raises(StorageError, match=saying):
        await SQLite(path).open()
    with pytest.raises(StorageError, match=r"is empty|no database"):
        await backups.backup(path, path.with_name("copy.db"))
    assert wal.read_bytes() == b"The last changes"


async def test_a_backup_from_a_newer_release_is_not_restored(path):
    newer = Path(shutil.copy(path, path.with_name("newer.db")))
    sql(newer, "PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=r"newer\.db comes from a newer Sheetsmith"):
        await backups.restore(path, newer)
    assert path.read_bytes() == before


async def test_an_edit_that_raises_stop_iteration_fails_alone(path):
    async with opened(path) as (store, _), asyncio.timeout(PATIENCE_SECONDS):
        edits = (store.edit_member(ANA, lambda _: next(iter(()))), store.edit_member(BO, create("Bree")))
        failed, done = await asyncio.gather(*edits, return_exceptions=True)
        assert isinstance(failed, RuntimeError) and not isinstance(done, Exception)
