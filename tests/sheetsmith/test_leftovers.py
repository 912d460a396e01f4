"""The copies that an upgrade or a restore leaves, and files that two bots must not share."""

import shutil
import time
from pathlib import Path

import pytest

from db import expiry
from db.engine import opened
from db.sqlite import backups
from db.store import Store
from tests.support import payloads
from tests.support.hosting import ANA, refusal_to_start, summary
from tests.support.launch import SHEETSMITH, launched, running

RELEASE_2 = Path(__file__).parents[1] / "released/2/sheetsmith.db"


async def upgrade(database):
    shutil.copy(RELEASE_2, database)
    async with opened(Store.at(database)):
        return database.with_name("sheetsmith.db.v4.bak")


@pytest.fixture
async def copies(database):
    """An upgrade's and a restore's."""
    before_upgrade = await upgrade(database)
    return [before_upgrade, await backups.restore(database, before_upgrade)]


def run_on(days, database):
    """What the bot deletes as it runs on these days, counted from 1970."""
    deleted, write_time = [], time.strftime
    with pytest.MonkeyPatch.context() as patch:
        for day in days:
            patch.setattr(time, "strftime", lambda form, day=day: write_time(form, time.gmtime(day * 86_400)))
            deleted += expiry.delete_expired(database)
    return deleted


async def test_a_copy_lasts_for_30_days_of_running_however_far_apart(database, copies):
    assert run_on([1] * 40 + [*range(400, 429)], database) == [] and all(each.exists() for each in copies)
    assert run_on([429], database) == copies
    assert {each.name for each in database.parent.iterdir()} == {"sheetsmith.db", "sheetsmith.db-lock"}


async def test_an_upgrade_that_is_made_again_has_its_whole_time_again(database):
    copy = await upgrade(database)
    run_on(range(30), database)
    await upgrade(database)
    assert run_on(range(30, 60), database) == [] and run_on([60], database) == [copy]


async def test_a_copy_with_no_note_stays_as_those_of_older_releases_do(database, copies):
    for copy in copies:
        Path(f"{copy}.expiry").unlink()
    assert run_on(range(40), database) == [] and copies[0].exists() and (copies[1] / database.name).exists()


async def test_neither_the_hosts_own_files_go_nor_another_databases(database, copies):
    assert run_on(range(40), database.with_name("sheetsmith")) == []
    (mine := copies[1] / "why.txt").touch()
    moved = copies[0].rename(database.with_name("sheetsmith.db.kept.bak"))
    assert run_on(range(40), database) == [copies[1]]
    assert [*copies[1].iterdir()] == [mine] and moved.exists() and not [*database.parent.glob("*.expiry")]


async def test_the_bot_deletes_them_but_not_while_it_cannot_back_up(discord, database):
    copy = await upgrade(database)
    run_on(range(30), database)
    async with running(discord, database.parent, BACKUP_DIR=str(database / "under a file")) as process:
        await process.logs("The daily backup was skipped")
        await discord.ask(ANA, "sheet")
    assert copy.exists()
    async with running(discord, database.parent) as process:
        await process.logs(f"Deleted {copy}")
    assert not copy.exists() and process.log.index("Backed up") < process.log.index("Deleted")


async def test_a_second_bot_is_refused_the_first_ones_path_and_erases_nobody(
    discord, tmp_path, postgres_server, monkeypatch
):
    first, second = postgres_server.new_database(), postgres_server.new_database()
    async with running(discord, tmp_path, DATABASE_URL=first):
        pass
    async with launched(discord, tmp_path, (SHEETSMITH, "erase", "--yes", "2"), DATABASE_URL=first) as erasing:
        assert await erasing.exit_status() == 0

    monkeypatch.setattr(payloads, "APPLICATION", payloads.APPLICATION + 1)
    async with running(discord, tmp_path, DATABASE_URL=second, DATABASE_PATH="second.db"):
        await discord.ask(ANA, "seed", archetype="rogue")
    for url in (second, ""):
        assert "a DATABASE_PATH of its own" in await refusal_to_start(discord, tmp_path, DATABASE_URL=url)
    async with running(discord, tmp_path, DATABASE_URL=second, DATABASE_PATH="second.db"):
        assert (await summary(discord, ANA))["name"] == "Rogue"
    async with running(discord, tmp_path, DATABASE_URL=first) as process:
        assert "Opened" in process.log, "the first one's data may get a new application"


async def test_a_second_bot_leaves_the_first_ones_backups_alone(discord, saved, tmp_path_factory, monkeypatch):
    folder = saved.with_name("backups")
    before = {each: each.read_bytes() for each in folder.iterdir()}
    monkeypatch.setattr(payloads, "APPLICATION", payloads.APPLICATION + 1)
    async with running(discord, tmp_path_factory.mktemp("second"), BACKUP_DIR=str(folder)) as process:
        await process.logs("a BACKUP_DIR of its own")
        await discord.ask(ANA, "seed", archetype="bard")
    assert {each: each.read_bytes() for each in folder.iterdir()} == before

    moved = shutil.copytree(saved.parent, tmp_path_factory.mktemp("moved"), dirs_exist_ok=True)
    async with running(discord, moved):
        assert (await summary(discord, ANA))["name"] == "Rogue", "a copy of its folder runs under any application"
