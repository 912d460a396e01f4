"""The copies that a running bot makes unasked."""

import os
import shutil
import time

import pytest

from db.errors import StorageError
from db.sqlite import daily
from tests.support.hosting import ANA, notes
from tests.support.launch import SHEETSMITH, launched, running
from tests.support.limits import until

HOUR = 3600


def age(path, hours):
    os.utime(path, (time.time() - hours * HOUR,) * 2)


def copies(folder):
    return sorted(folder.glob("sheetsmith-2*.db"))


@pytest.mark.parametrize(("hours", "made"), [(23, 0), (25, 1)])
async def test_a_copy_is_made_at_start_if_the_newest_is_over_a_day_old(discord, saved, hours, made):
    folder = saved.parent / "elsewhere"
    folder.mkdir()
    for day in range(1, 4):
        (old := folder / f"sheetsmith-2020-01-0{day}-000000.db").write_bytes(b"old")
        age(old, hours + 24 * (3 - day))
    (folder / "mine.db").write_bytes(b"mine")
    async with running(discord, saved.parent, BACKUP_DIR=str(folder), BACKUP_KEEP="2") as process:
        await (process.logs("Backed up") if made else discord.ask(ANA, "sheet"))
    kept = copies(folder)
    assert [path.read_bytes() == b"old" for path in kept] == ([True, False] if made else [True] * 3)
    assert kept[-1 - made].name.startswith("sheetsmith-2020-01-03") and (folder / "mine.db").exists()
    assert not made or "Took the Rogue seed" in notes(kept[-1])


async def test_they_can_be_turned_off(discord, tmp_path):
    async with running(discord, tmp_path, BACKUP_KEEP="0"):
        await discord.ask(ANA, "seed", archetype="rogue")
    assert not (tmp_path / "backups").exists()


async def test_a_full_disk_skips_the_copy_and_keeps_the_older_ones(saved, monkeypatch):
    folder = saved.parent / "full"
    folder.mkdir()
    (old := folder / "sheetsmith-2020-01-01-000000.db").write_bytes(b"old")
    age(old, 48)
    monkeypatch.setattr(daily, "_SPARE_BYTES", shutil.disk_usage(folder).total)
    with pytest.raises(StorageError, match="too full"):
        await daily.DailyCopies(saved, folder, 1).take_if_due()
    assert list(folder.iterdir()) == [old]


async def test_a_skipped_copy_is_logged_and_play_goes_on(discord, saved):
    async with running(discord, saved.parent, BACKUP_DIR=str(saved / "under a file")) as process:
        await process.logs("The daily backup was skipped")
        assert "Rogue" in (await discord.ask(ANA, "sheet")).text


async def test_an_erased_user_stays_erased_when_only_the_backups_are_left(discord, saved, tmp_path_factory):
    folder, new_disk = tmp_path_factory.mktemp("safe"), tmp_path_factory.mktemp("new")
    async with running(discord, saved.parent, BACKUP_DIR=str(folder)) as process:
        await process.logs("Backed up")
        asking = await discord.ask(ANA, "privacy delete")
        await discord.click(ANA, asking, "Delete everything")
        await until(lambda: any(file.stat().st_size for file in folder.glob("sheetsmith.db-erased")))
    async with launched(discord, new_disk, (SHEETSMITH, "restore", str(copies(folder)[0]))) as restoring:
        assert await restoring.exit_status() == 0, restoring.log
    async with running(discord, new_disk):
        assert "no character" in (await discord.ask(ANA, "sheet")).text
