"""The disk and the database file misbehave."""

import os
import resource
import sqlite3
from contextlib import closing

import pytest

from tests.support.exchange import DEADLINE_SECONDS
from tests.support.hosting import ANA, BO, GM, dump, error_id, locked, refusal_to_start, summary
from tests.support.kills import kill_repeatedly
from tests.support.launch import SHEETSMITH, launched, running
from tests.support.limits import REAL, until


async def test_kills_under_write_load_lose_nothing(tmp_path):
    tally = await kill_repeatedly(tmp_path, 3)
    assert tally.acknowledged > 0 and tally.fights["unsure"] and not tally.faults


@pytest.mark.limits(lock_wait=0.1, stall=0.2)
async def test_a_locked_database_refuses_changes_and_still_reads(discord, process, database):
    await discord.ask(ANA, "seed", archetype="rogue")
    before = dump(database)
    with locked(database):
        # Each waits for the lock in turn, so the last has to be deferred.
        changes = [await discord.send(GM, "gm award", xr=1) for _ in range(4)]
        changes.append(await discord.send(ANA, "buy", ability="str 8"))
        assert "Rogue" in (await discord.ask(ANA, "sheet")).text
        for change in changes:
            assert "Nothing was changed: the database is locked" in (await change).text
            await process.logs(error_id(await change))
    assert any(change.is_deferred for change in changes)
    assert dump(database) == before
    assert "Strength 8" in (await discord.ask(ANA, "buy", ability="str 8")).text


@pytest.mark.limits(stall=0.2)
async def test_a_slow_change_is_still_answered_where_it_belongs(discord, process, database):
    await discord.ask(ANA, "seed", archetype="rogue")
    question = await discord.ask(ANA, "character delete", character="rogue")
    with locked(database):
        public, private = await discord.send(BO, "roll", dice="stats"), await discord.send(BO, "buy", ability="str 8")
        click = await discord.tap(ANA, question, "Delete")
        await until(lambda: public.is_deferred and private.is_deferred and click.is_deferred)
    assert "rolls ability scores" in (await public).text and not (await public).private
    assert "Strength 8" in (await private).text and (await private).private
    assert "rogue.json" in (await click).files


def test_the_real_limits_defer_a_slow_answer_before_discords_deadline():
    assert max(REAL["stall"], REAL["map_stall"]) <= DEADLINE_SECONDS - 1


async def test_a_full_disk_refuses_changes_until_there_is_room(discord, process, database):
    await discord.ask(ANA, "seed", archetype="rogue")
    before, unlimited = dump(database), resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    room = database.with_name(f"{database.name}-wal").stat().st_size + 5000  # For part of a change.
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, unlimited[1]))
    refusal = await discord.ask(ANA, "seed", archetype="wizard")
    assert "Nothing was changed: the database's disk is full" in refusal.text
    await process.logs(error_id(refusal))
    assert dump(database) == before and (await summary(discord, ANA))["name"] == "Rogue"
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert "Wizard" in (await discord.ask(ANA, "seed", archetype="wizard")).text


@pytest.mark.parametrize("what", ["folder", "file"])
async def test_a_read_only_place_is_refused_at_start(discord, saved, what):
    before = saved.read_bytes()
    (saved.parent if what == "folder" else saved).chmod(0o555)
    try:
        assert "read-only" in await refusal_to_start(discord, saved.parent)
    finally:
        saved.parent.chmod(0o755)
    assert saved.read_bytes() == before
    saved.chmod(0o600)
    async with running(discord, saved.parent) as process:
        assert "Strength 8" in (await discord.ask(ANA, "buy", ability="str 8")).text and str(saved) in process.log


async def test_a_read_only_file_left_beside_the_database_is_named(discord, saved):
    saved.with_name("sheetsmith.db-shm").touch(0o444)
    assert "sheetsmith.db-shm is read-only" in await refusal_to_start(discord, saved.parent)


async def test_a_path_with_a_control_character_is_refused(discord, tmp_path):
    (tmp_path / ".env").write_text(r'DATABASE_PATH="data\new.db"')
    assert "DATABASE_PATH is not valid: it has a control character" in await refusal_to_start(discord, tmp_path)


def _run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def _overwrite(path, start, stop):
    data = bytearray(path.read_bytes())
    data[start:stop] = b"\xa5" * len(data[start:stop])
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (lambda path: _overwrite(path, 0, 100), "not a database"),
        (lambda path: _overwrite(path, 4096 * 4, 4096 * 6), "damaged"),
        (lambda path: os.truncate(path, 4096 * 3), "Restore a sound backup"),
        (lambda path: _run_sql(path, "PRAGMA user_version = 999"), "newer Sheetsmith"),
        (lambda path: _run_sql(path, "PRAGMA application_id = 0; PRAGMA user_version = 7"), "another program's"),
    ],
    ids=["header", "pages", "cut short", "newer", "foreign"],
)
async def test_a_file_that_cannot_be_used_is_refused_untouched(discord, saved, spoil, saying):
    spoil(saved)
    before = saved.read_bytes()
    assert saying in await refusal_to_start(discord, saved.parent)
    assert saved.read_bytes() == before


@pytest.mark.limits(lock_wait=0.1)
async def test_a_database_locked_at_start_is_one_line(discord, saved):
    with locked(saved):
        assert "locked by another program" in await refusal_to_start(discord, saved.parent)


async def test_erased_data_is_gone_from_the_files_at_once(discord, process, database):
    def on_disk():
        return b"".join(path.read_bytes() for path in database.parent.glob("sheetsmith.db*"))

    await discord.ask(ANA, "seed", archetype="rogue", name="Unforgettable")
    await discord.ask(BO, "seed", archetype="rogue", name="Bystander")
    assert b"Unforgettable" in on_disk()
    await discord.click(ANA, await discord.ask(ANA, "privacy delete"), "Delete everything")
    assert b"Unforgettable" not in on_disk() and b"Bystander" in on_disk()

    for says in ("Erased the data of user 3, with 1 character.", "Nothing is kept about user 3."):
        async with launched(discord, database.parent, (SHEETSMITH, "erase", "--yes", str(BO.user_id))) as erasing:
            assert await erasing.exit_status() == 0 and erasing.log.startswith(says)
    await until(lambda: b"Bystander" not in on_disk())  # `erase` was reading, which may have held the bot off.
    assert "no character" in (await discord.ask(BO, "sheet")).text
    assert "Wizard" in (await discord.ask(BO, "seed", archetype="wizard")).text


async def test_erase_needs_the_database(discord, database):
    assert "no database at" in await refusal_to_start(discord, database.parent, (SHEETSMITH, "erase", "3"))
    assert not list(database.parent.iterdir())


async def test_an_interaction_delivered_again_after_a_restart_changes_and_says_nothing(discord, saved):
    async with running(discord, saved.parent):
        await discord.ask(GM, "campaign set", budget="20+1d6")
        exchange = await discord.send(BO, "buy", ability="str 12")  # Two edits: it rolls the budget first.
        again = [discord.last_interaction]
        assert "rolls a budget" in (await exchange.message(1)).text
        await discord.ask(ANA, "hp", change="-3")
        again.append(discord.last_interaction)
        await discord.ask(BO, "buy", ability="str 14")
    before = dump(saved)
    async with running(discord, saved.parent) as process:
        for interaction in again:
            await discord.dispatch("INTERACTION_CREATE", interaction)
        await discord.ask(ANA, "buy", ability="str 99")  # Refused, in line behind them.
        assert await process.stop() == 0
    assert dump(saved) == before and len(exchange.messages) == 2 and "Error" not in process.log
