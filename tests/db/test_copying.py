"""From SQLite to PostgreSQL and back."""

import asyncio
import secrets
import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from db import copying
from db.edit import Delivery, Scope
from db.errors import StorageError
from db.postgres.engine import _SETTINGS
from db.sqlite import schema
from db.sqlite.engine import SQLite
from db.store import Store
from rules.campaign import Campaign
from rules.character.model import Item
from rules.content.installed import InstalledPacks
from rules.engine.fight import Combatant, Fight
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.terrain import Terrain
from tests.db.support import ANA, SERVER, create
from tests.support import postgres

RELEASED = sorted((Path(__file__).parents[1] / "released").glob("*/sheetsmith.db"))
MAP = BattleMap(terrain=Terrain(width=3, height=3))
_COLUMNS = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema()"


@pytest.fixture
def engine(database):
    return SQLite(database)


def rows(path):
    with closing(sqlite3.connect(path)) as file:
        tables = [name for (name,) in file.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: set(file.execute(f"SELECT * FROM {name}")) for name in tables}


def one_of_everything(edit):
    ana = edit.rosters[2]
    ana.save(ana.active, ana.active.character.but(gear=(*ana.active.character.gear, Item(name="Épée 🗡"))), "Added")
    edit.add_ticket([2, 3], 9, "{}")
    edit.save_map_picture(picture := secrets.token_hex(8), "/9j/")
    edit.save_fight(
        Fight(
            id="one", map=MAP.but(picture=picture), combatants=(Combatant(id=ana.active.id, side="party", user_id=2),)
        )
    )
    edit.add_fight_step("[]")
    edit.save_document("loot", "pile", "{}")
    edit.log("Something happened.")


async def fill(store, interaction_id):
    await store.erase_user(404)
    await store.edit_directory(77, lambda d: d.claim(d.create(f"Run {interaction_id}", Campaign(), 9), 71, 9))
    await store.edit(Scope(SERVER, everyone=True), lambda edit: edit.set_packs(InstalledPacks(), 9, "Installed"))
    await store.edit(Scope(SERVER, everyone=True), lambda e: e.set_campaign(e.campaign.set(min_total=70), 9, "Changed"))
    await store.edit(Scope(SERVER, (2,), channel=70), one_of_everything, Delivery(interaction_id))


async def test_both_engines_have_the_same_tables_and_columns(database, postgres_url):
    other = Store.on_postgres(postgres_url, database)
    await other.open()
    await other.close()
    listed = {(table, column) for table, columns in (await schema.tables()).items() for column in columns}
    assert listed == {row for row in postgres.sql(postgres_url, _COLUMNS) if row[0] not in ("sheetsmith", "shards")}


async def test_every_table_goes_there_and_back(store, database, postgres_server, postgres_url, tmp_path):
    await fill(store, 1)
    before = rows(database)
    assert not [name for name in before if not before[name]], "give these tables a row in one_of_everything"
    with pytest.raises(StorageError, match="Stop it first"):
        await copying.copy(database, postgres_url)
    await store.close()
    counts = await copying.copy(database, postgres_url)
    assert counts == {name: len(each) for name, each in before.items()}
    for source, target in pairwise(
        [postgres_url, postgres_server.new_database(), tmp_path / "on.db", tmp_path / "back.db"]
    ):
        await copying.copy(source, target)
    assert rows(tmp_path / "back.db") == before

    for moved in (Store.on_postgres(postgres_url, database), Store.at(tmp_path / "back.db")):
        await moved.open()
        await fill(moved, 2)  # New rows are numbered after the old.
        assert [event.note for event in await moved.query.history(ANA, None, 9, 0)][-2:] == ["Installed", "Started"]
        await moved.close()
    with pytest.raises(StorageError, match="moved to PostgreSQL"):
        await store.open()
    with pytest.raises(StorageError, match="already holds data"):
        await copying.copy(database, postgres_url)
    with pytest.raises(StorageError, match="already exists"):
        await copying.copy(postgres_url, database)


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.parent.name)
async def test_a_released_database_is_copied_as_upgraded_and_left_as_it_is(released, database, postgres_url, tmp_path):
    shutil.copy(released, database)
    await copying.copy(database, postgres_url)
    assert database.read_bytes() == released.read_bytes()
    await copying.copy(postgres_url, tmp_path / "back.db")
    Path(f"{database}-moved").unlink()
    upgraded = Store.at(database)
    await upgraded.open()
    await upgraded.close()
    assert rows(tmp_path / "back.db") == rows(database)


async def test_the_source_may_stand_idle_while_a_large_table_is_read_back(
    database, postgres_url, tmp_path, monkeypatch
):
    async def slowly(queries, table, columns):
        await asyncio.sleep(0.25 if table == "history" else 0)
        async for rows in pages(queries, table, columns):
            yield rows

    source, pages = Store.on_postgres(postgres_url, database), copying._pages
    await source.open()
    await source.edit_member(ANA, create("Vex"))
    await source.close()
    monkeypatch.setitem(_SETTINGS, "idle_in_transaction_session_timeout", "200ms")
    monkeypatch.setattr(copying, "_pages", slowly)
    assert (await copying.copy(postgres_url, tmp_path / "copy.db"))["characters"] == 1


async def test_a_row_that_reads_back_wrong_undoes_the_copy(store, database, postgres_url):
    await fill(store, 1)
    await store.close()
    empty = Store.on_postgres(postgres_url, database)
    await empty.open()
    await empty.close()
    postgres.sql(postgres_url, "ALTER TABLE history ALTER note TYPE char(40)")  # Which pads it.
    with pytest.raises(StorageError, match="history did not read back"):
        await copying.copy(database, postgres_url)
    assert postgres.sql(postgres_url, "SELECT count(*) FROM members") == [(0,)]
