"""Several processes on PostgreSQL, and what a host can see of one."""

import asyncio
import json
import shlex
import shutil
import socket
import sqlite3
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from pathlib import Path

import aiohttp
import pytest

from bot import Settings
from db.engine import opened
from db.errors import StorageError
from db.postgres.engine import Postgres
from db.postgres.schema import MIGRATIONS as POSTGRES_MIGRATIONS
from db.sqlite.schema import MIGRATIONS, tables
from db.store import Store
from tests.support import postgres
from tests.support.hosting import ANA, BO, GM, SERVER, exported, locked, refusal_to_start
from tests.support.launch import SHEETSMITH, launched, running
from tests.support.limits import PATIENCE_SECONDS
from tests.support.outages import KINDS, suffer_faults
from tests.support.payloads import GM_CHANNEL
from tests.support.standin import Fault

FAR = replace(ANA, guild_id=SERVER + (1 << 22))
"""Of two shards, on the one that SERVER is not."""


async def two_bots(held, discord, folder, *settings):
    bots = [await held.enter_async_context(launched(discord, folder, **each)) for each in settings]
    await asyncio.gather(*(bot.logs("Connected") for bot in bots))
    return bots


async def test_two_shards_start_together_and_a_direct_message_reaches_both(discord, tmp_path, postgres_url):
    shared = {"DATABASE_URL": postgres_url, "SHARD_COUNT": "2", "LOG_LEVEL": "DEBUG"}
    direct = replace(ANA, context=1)
    async with AsyncExitStack() as held:
        bots = await two_bots(held, discord, tmp_path, shared | {"SHARD_IDS": "0"}, shared | {"SHARD_IDS": "1"})
        assert discord.registrations == 1 and sum("Created the tables" in bot.log for bot in bots) == 1
        assert "Its shards are 1 of 2" in bots[1].log
        await discord.ask(ANA, "seed", archetype="rogue")
        await discord.ask(FAR, "seed", archetype="bard")
        assert "Bard" in (await discord.ask(direct, "sheet", character="Bard")).text
        [data] = (await discord.ask(direct, "privacy export")).files.values()
        assert len(json.loads(data)["servers"]) == 2
        await discord.click(direct, await discord.ask(direct, "privacy delete"), "Delete everything")
        for member in (ANA, FAR):
            assert "no character" in (await discord.ask(member, "sheet")).text

        await discord.ask(BO, "odds", dice="3d6")
        workers = [pid for bot in bots for pid in bot.workers()]
        assert workers and not any(b"hunter2" in Path(f"/proc/{pid}/environ").read_bytes() for pid in workers)
        assert [await bot.stop() for bot in bots] == [0, 0]
    assert not any(word in bot.log for bot in bots for word in ("hunter2", "Error"))
    assert {file.name for file in tmp_path.iterdir()} == {"sheetsmith.db-erased", "sheetsmith.db-owner"}


async def test_two_bots_that_are_handed_every_interaction_act_once(discord, tmp_path, postgres_url):
    async with AsyncExitStack() as held:
        bots = await two_bots(held, discord, tmp_path, *({"DATABASE_URL": postgres_url} for _ in "12"))
        await discord.ask(GM, "campaign set", gm_channel=GM_CHANNEL)
        await discord.ask(ANA, "character new", name="Miser")
        exchanges = [await discord.send(ANA, "gear add", item="Coin") for _ in range(30)]
        exchanges.append(await discord.send(BO, "roll", dice="1d20", secret=True))
        await asyncio.gather(*exchanges)
        assert [item["quantity"] for item in (await exported(discord, ANA))["character"]["gear"]] == [30]
        await asyncio.gather(*(bot.stop() for bot in bots))
    assert {len(exchange.messages) for exchange in exchanges} == {1} and discord.posts.qsize() == 1
    assert not any("Error" in bot.log for bot in bots)


async def test_nothing_acknowledged_is_lost_to_any_kind_of_fault(discord, postgres_server, tmp_path):
    tally = await suffer_faults(postgres_server, tmp_path, len(KINDS))
    assert not tally.faults and tally.refused and len(tally.acknowledged) == 40


@pytest.fixture
async def monitor():
    """The setting for a free port, and a way to ask it for a page."""
    reserved = socket.socket()  # While it is bound, no other test is given the port. The bot can still listen there.
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind(("127.0.0.1", 0))
    port = reserved.getsockname()[1]

    async def get(page, until=None):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                async with session.get(f"http://127.0.0.1:{port}/{page}") as response:
                    if until in (None, response.status):
                        return response.status, await response.text()
                await asyncio.sleep(0.02)

    with reserved:
        async with aiohttp.ClientSession() as session:
            yield {"METRICS_PORT": str(port)}, get


@pytest.mark.limits(lock_wait=0.1)
async def test_health_and_metrics(discord, database, monitor):
    setting, get = monitor
    async with running(discord, database.parent, **setting):
        assert await get("healthz", until=200) == (200, "shards: ok\ndatabase: ok\n")
        await discord.ask(ANA, "character new", name="Secret")
        await discord.ask(ANA, "buy", ability="luck 99")
        with locked(database):
            await discord.ask(ANA, "gear add", item="Secret")
            assert await get("healthz") == (503, "shards: ok\ndatabase: the database is locked by another program\n")
        metrics = ""
        async with asyncio.timeout(PATIENCE_SECONDS):  # A command counts after its reply, and lag at a timer's tick.
            while "command_seconds_count 3.0" not in metrics or "loop_lag_seconds_count 0.0" in metrics:
                _, metrics = await get("metrics")
        for line in (
            'sheetsmith_commands_total{command="character new",outcome="answered"} 1.0',
            'sheetsmith_commands_total{command="buy",outcome="refused"} 1.0',
            'sheetsmith_errors_total{kind="storage_fault"} 1.0',
            "sheetsmith_command_seconds_count 3.0",
        ):
            assert line in metrics.splitlines()
        assert "sheetsmith_loop_lag_seconds_count 0.0" not in metrics and "sheetsmith_loop_lag_seconds_sum" in metrics
        assert "Secret" not in metrics and str(SERVER) not in metrics
        assert "METRICS_PORT" in await refusal_to_start(discord, database.parent, **setting)

        discord.faults.append(Fault("GET /gateway", held_until=(reopened := asyncio.Event())))
        await discord.drop(4000)
        assert await get("healthz", until=503) == (503, "shards: 1 not connected\ndatabase: ok\n")
        reopened.set()
        await get("healthz", until=200)


async def test_health_follows_postgres(discord, tmp_path, monitor, postgres_server, postgres_url):
    setting, get = monitor
    async with running(discord, tmp_path, DATABASE_URL=postgres_url, **setting):
        await asyncio.to_thread(postgres_server.stop)
        try:
            status, text = await get("healthz")
            assert status == 503 and "out of reach" in text
            assert "out of reach" in (await discord.ask(ANA, "sheet")).text
            assert "PostgreSQL is running" in await refusal_to_start(discord, tmp_path, DATABASE_URL=postgres_url)
        finally:
            await asyncio.to_thread(postgres_server.start)
        await get("healthz", until=200)


async def test_a_shard_with_no_process_is_noticed(discord, tmp_path, monitor, postgres_url):
    setting, get = monitor
    shared = {"DATABASE_URL": postgres_url, "SHARD_COUNT": "2"}
    async with running(discord, tmp_path, SHARD_IDS="0", **shared, **setting) as first:
        await first.logs("No process serves shards [1] of 2")
        assert await get("healthz") == (200, "shards: ok\ndatabase: ok\nno process serves shards: 1\n")
        assert "sheetsmith_shards_unserved 1.0" in (await get("metrics"))[1]
        async with running(discord, tmp_path, SHARD_IDS="1", **shared):
            await first.logs("Every shard has a process")
            assert await get("healthz") == (200, "shards: ok\ndatabase: ok\n")
        first.log = ""
        postgres.sql(postgres_url, "UPDATE shards SET seen = seen - interval '15 s'")  # In place of waiting.
        await first.logs("No process serves shards [1] of 2")


async def test_postgres_is_copied_before_it_is_upgraded(discord, database, postgres_url):
    released = Path(__file__).parents[1] / "released/2/sheetsmith.db"
    with closing(sqlite3.connect(shutil.copy(released, database.with_name("released.db")))) as file:
        before = {name: file.execute(f"SELECT * FROM {name}").fetchall() for name in await tables(MIGRATIONS[:4])}
    async with opened(Postgres(postgres_url, database, POSTGRES_MIGRATIONS[:2])) as old, old.filling() as writer:
        for name, rows in before.items():
            if name != "ticket_users":
                await writer.run_for(f"INSERT INTO {name} {{}}", rows)
    async with running(discord, database.parent, DATABASE_URL=postgres_url) as process:
        assert "9/12" in (await discord.ask(ANA, "sheet")).text
    copy = database.with_name("sheetsmith.db.postgres-v2.bak")
    assert f"Backed up to {copy}" in process.log and "empty" not in process.log
    assert Path(f"{copy}.expiry").exists()
    with closing(sqlite3.connect(copy)) as file:
        assert file.execute("PRAGMA user_version").fetchall() == [(4,)], "release 2 can copy it back"
        assert {name: set(file.execute(f"SELECT * FROM {name}")) for name in before} == {
            name: set(rows) for name, rows in before.items()
        }
    assert len(MIGRATIONS) - len(POSTGRES_MIGRATIONS) == 2, "the copy relies on the two keeping in step"


async def test_the_command_line_on_postgres(discord, database, postgres_url):
    async def run(*arguments, url=postgres_url):
        async with launched(discord, database.parent, (SHEETSMITH, *arguments), DATABASE_URL=url) as process:
            return await process.exit_status(), process.log

    shutil.copy(Path(__file__).parents[1] / "released/1/sheetsmith.db", database)
    for arguments, status, says in [
        (("copy", "missing.db", "DATABASE_URL"), 1, "There is no database"),
        (("copy", database.name, "postgresql:/bot:hunter2@localhost"), 1, "URL is not valid"),
        (("copy", database.name, postgres_url), 0, "to PostgreSQL, and read every row back"),
        (("erase", "--yes", str(ANA.user_id)), 0, "Erased the data"),
        (("copy", "DATABASE_URL", "nowhere/back.db"), 1, "Cannot write"),
        (("backup", "new.db"), 1, "pg_dump"),
        (("restore", "back.db"), 1, "pg_restore"),
    ]:
        ended, log = await run(*arguments)
        assert ended == status and says in log and "hunter2" not in log and len(log.splitlines()) == 1, log
    ended, log = await run("backup", postgres_url, url="")
    assert ended == 2 and "sheetsmith copy" in log and "hunter2" not in log

    # The file from before the move is still there, and still has the member who was erased.
    assert "moved to PostgreSQL" in await refusal_to_start(discord, database.parent)
    ended, log = await run("copy", "DATABASE_URL", "way back.db")
    assert ended == 0 and "to the file way back.db, and read every row back" in log
    assert (await run(*shlex.split(log.partition("run: sheetsmith")[2]), url=""))[0] == 0
    async with running(discord, database.parent):
        assert "no character" in (await discord.ask(ANA, "sheet")).text
        assert "retired" in (await discord.ask(BO, "sheet", character="Old Vex")).text


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("secret", "wrong", "Check the user and password"),
        ("/sheets?", "/other?", "Create it"),
        ("%2F", "/", "%2F"),
        ("%2F", "@", "%40"),
        ("postgresql:", "mysql:", "postgresql://"),
        ("port=5432", "port=hunter2", "a port or an option"),
    ],
)
async def test_a_bad_url_is_named_and_never_quoted(discord, tmp_path, postgres_server, old, new, says):
    line = await refusal_to_start(discord, tmp_path, DATABASE_URL=postgres_server.url("sheets").replace(old, new))
    assert says in line and "hunter2" not in line


async def test_tls_that_cannot_be_had_is_named(tmp_path, monkeypatch):
    async def without_tls(reader, writer):
        await reader.readexactly(8)
        writer.write(b"N")
        writer.close()

    monkeypatch.setenv("HOME", str(tmp_path))  # Where the driver looks for a certificate.
    async with await asyncio.start_server(without_tls, "127.0.0.1", 0) as server:
        url = f"postgresql://bot:hunter2@127.0.0.1:{server.sockets[0].getsockname()[1]}/bot?sslmode="
        for mode in ("require", "verify-full", f"verify-full&sslrootcert={tmp_path}/missing.crt"):
            with pytest.raises(StorageError, match="a server with TLS and, to verify, sslrootcert=") as refusal:
                await Store.on_postgres(url + mode, tmp_path / "bot.db").open()
            assert "hunter2" not in str(refusal.value)


def test_shard_ids():
    def read(ids, count=9, url="postgresql://localhost/bot"):
        return Settings(_env_file=None, shard_ids=ids, shard_count=count, database_url=url).shard_ids

    assert read(" 8, 0 - 2,1") == (0, 1, 2, 8)
    for given, says in [
        (("3-1",), "numbers and ranges"),
        (("0 1",), "numbers and ranges"),
        (("9",), "SHARD_COUNT above 9"),
        (("0", None), "SHARD_COUNT above 0"),
        (("0", 2, None), "needs DATABASE_URL"),
    ]:
        with pytest.raises(ValueError, match=says):
            read(*given)
