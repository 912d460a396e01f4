"""Two stores on one PostgreSQL database, as two processes have; and its faults."""

import asyncio
import threading

import pytest

from db.edit import Delivery, Scope
from db.errors import AlreadyDone, StorageError, StorageFault, Unconfirmed
from db.postgres.engine import CONNECTIONS, Postgres
from db.postgres.schema import MIGRATIONS
from db.rows import Writes
from db.store import Store
from rules.content.installed import InstalledPacks
from rules.engine.fight import Fight
from tests.db.support import ANA, BO, BOTH, EVERYONE, GM, SERVER, create, names, together, wound, wound_all, wounds
from tests.support import postgres
from tests.support.limits import PATIENCE_SECONDS


@pytest.fixture
def engine(database, postgres_url):
    return Postgres(postgres_url, database)


@pytest.fixture
async def other(store, database, postgres_url):
    other = Store.on_postgres(postgres_url, database)
    await other.open()
    yield other
    await other.close()


async def test_no_edit_is_lost_on_a_server_that_both_have(store, other):
    def next_round(edit):
        edit.save_fight(edit.fight.but(round=edit.fight.round + 1) if edit.fight else Fight(id="one"))
        wound_all(edit)

    async def keep_editing(each, scope, change):
        for _ in range(15):
            await each.edit(scope, change)

    edits = (BOTH, wound_all), (EVERYONE, wound_all), (Scope(SERVER, (2, 3), channel=70), next_round)
    await asyncio.gather(*(keep_editing(each, *edit) for each in (store, other) for edit in edits))
    assert await wounds(store) == await wounds(other) == [90, 90]
    assert (await other.read_fight(SERVER, 70)).fight.round == 30


@pytest.mark.parametrize("scope", [BOTH, EVERYONE], ids=["two members", "everyone"])
async def test_an_interaction_handed_to_both_counts_once(store, other, scope):
    for number in range(1, 11):
        outcomes = await together(*(each.edit(scope, wound_all, Delivery(number)) for each in (store, other)))
        assert {type(outcome) for outcome in outcomes} == {type(None), AlreadyDone}
    assert await wounds(store) == [10, 10]


async def test_no_setting_or_pack_is_stale(store, other):
    for total in (70, 75, 70):
        await store.edit(EVERYONE, lambda e, n=total: e.set_campaign(e.campaign.set(min_total=n), GM, "Changed"))
        assert (await other.read(ANA)).rules.min_total == total
    for race in ("Trollkin", "Selkie"):
        packs = InstalledPacks(packs={"Ours": {"races": {race: "{}"}}})
        await store.edit(EVERYONE, lambda edit, packs=packs: edit.set_packs(packs, GM, "Changed"))
        assert (await other.read(ANA)).book.races.get(race)


@pytest.fixture
async def slow_edit(store):
    """An edit of everyone that has begun. Calling this lets it end."""
    started, finish = threading.Event(), threading.Event()

    def slowly(edit):
        started.set()
        assert finish.wait(PATIENCE_SECONDS)
        wound_all(edit)

    task = asyncio.create_task(store.edit(EVERYONE, slowly))
    await asyncio.to_thread(started.wait)
    return lambda: finish.set() or task


async def test_an_edit_of_everyone_does_not_write_back_a_user_whom_the_other_erases(store, other, slow_edit):
    erasing = asyncio.create_task(other.erase_user(2))
    await other.edit_member((SERVER + 1, 3), create("Ash"))
    assert not (await asyncio.wait([erasing], timeout=0.1))[0]
    await asyncio.gather(slow_edit(), erasing)
    assert await store.mark(2) == "" and (await store.read(BO)).active.character.health.damage == 1


async def test_a_ticket_that_is_being_renewed_does_not_outlive_its_erased_gm(store, engine, other):
    ticket_id = await store.edit(Scope(SERVER), lambda edit: edit.add_ticket([], GM, "{}"))
    async with engine.transaction([SERVER]) as renewing:
        ticket = await renewing.ticket(SERVER, ticket_id)
        erasing = asyncio.create_task(other.erase_user(GM))
        await asyncio.wait([erasing], timeout=0.15)
        await renewing.write(Writes(used_tickets=[(ticket_id,)], tickets=[ticket]))
    await erasing
    assert await store.mark(GM) == ""


def cut_connections(server):
    server.sql("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'sheetsmith'")


async def test_an_edit_of_everyone_that_loses_its_lock_writes_nothing(store, slow_edit, postgres_server):
    await asyncio.to_thread(cut_connections, postgres_server)
    with pytest.raises(StorageFault, match="out of reach"):
        await slow_edit()
    await store.edit_member(ANA, wound)
    assert await wounds(store) == [1, 0]


async def test_a_commit_with_no_answer_is_not_called_unmade(store, engine, postgres_server):
    for _ in range(CONNECTIONS + 1):  # Nor is its connection lost to the pool.
        with pytest.raises(Unconfirmed):
            async with engine.transaction():
                cut_connections(postgres_server)
    await store.check()


async def test_a_nul_fails_no_edit(store):
    await together(store.edit_member(ANA, lambda r: r.set_record(r.record, "a\0b")), store.edit_member(BO, wound))
    assert (await store.query.history(ANA, None, 1, 0))[0].note == "a\ufffdb" and await wounds(store) == [0, 1]


async def test_one_of_several_migrates_and_an_older_one_then_refuses(store, database, postgres_url, tmp_path):
    step = tmp_path / "next.sql"
    step.write_text("CREATE TABLE later (n integer); INSERT INTO later VALUES (1); SELECT pg_sleep(0.1);")
    newer = [Store(Postgres(postgres_url, database, [*MIGRATIONS, step])) for _ in range(3)]
    await asyncio.gather(*(each.open() for each in newer))
    assert postgres.sql(postgres_url, "SELECT * FROM later") == [(1,)] and await names(newer[0]) == ["Vex"]
    await asyncio.gather(*(each.close() for each in newer))
    for attempt in (store.edit_member(ANA, wound), store.edit(EVERYONE, wound_all), store.erase_user(2), store.check()):
        with pytest.raises(StorageFault, match="Upgrade this process"):
            await attempt
    with pytest.raises(StorageError, match="from a newer Sheetsmith"):
        await store.open()


async def test_a_failed_migration_leaves_all_as_it_was(store, database, postgres_url, tmp_path):
    step = tmp_path / "next.sql"
    step.write_text("DELETE FROM members; SELECT 1 / 0;")
    with pytest.raises(StorageError, match="as it was"):
        await Postgres(postgres_url, database, [*MIGRATIONS, step]).open()
    await store.edit_member(ANA, wound)
    assert await wounds(store) == [1, 0]


async def test_a_guest_makes_no_tables_and_another_programs_database_is_refused(database, postgres_url):
    with pytest.raises(StorageError, match="is empty"):
        await Postgres(postgres_url, database, guest=True).open()
    postgres.sql(postgres_url, "CREATE TABLE orders ()")
    with pytest.raises(StorageError, match="another program's"):
        await Postgres(postgres_url, database).open()


async def test_a_frozen_process_fails_no_others_check_and_gives_up_its_servers(store, database, postgres_url):
    frozen = Postgres(postgres_url, database)
    await frozen.open()
    with pytest.raises(StorageFault):
        async with frozen.transaction([SERVER]) as holding, frozen.transaction() as idle:
            await store.check()
            assert await idle.user_ids(SERVER) == [2, 3]
            assert (await holding.run("SHOW idle_in_transaction_session_timeout"))[0][0] == "30s"
            await holding.run("SET LOCAL idle_in_transaction_session_timeout = 100")  # In place of waiting.
            await store.edit_member(ANA, wound)
    await frozen.close()
    assert await wounds(store) == [1, 0]


async def test_a_pooler_in_transaction_mode_is_refused_with_the_way_out(postgres_server, tmp_path):
    with postgres.pooler(postgres_server, "transaction") as url, pytest.raises(StorageError, match="direct address"):
        await Store.on_postgres(url, tmp_path / "sheetsmith.db").open()
