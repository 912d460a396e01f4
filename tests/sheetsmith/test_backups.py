"""`sheetsmith backup` and `sheetsmith restore`."""

import asyncio
import signal
from dataclasses import replace

import pytest

from db.sqlite.engine import SQLite
from db.sqlite.schema import MIGRATIONS
from tests.support.hosting import ANA, BO, notes, refusal_to_start, summary
from tests.support.launch import SHEETSMITH, launched, running
from tests.support.maps import picture


async def restore(discord, folder, name):
    async with launched(discord, folder, (SHEETSMITH, "restore", name)) as process:
        assert await process.exit_status() == 0, process.log
    return process.log


async def test_a_backup_made_under_load_restores(discord, process, tmp_path):
    await discord.ask(ANA, "seed", archetype="rogue", name="Vex")
    await discord.ask(BO, "character new")
    vex = await summary(discord, ANA)
    async with launched(discord, tmp_path, (SHEETSMITH, "backup", "copy.db")) as backup:
        finished = asyncio.ensure_future(backup.exit_status())
        while not finished.done():
            assert "Coin" in (await discord.ask(BO, "gear add", item="Coin")).text
        assert (finished.result(), backup.log) == (0, "Backed up to copy.db\n")
    await discord.ask(ANA, "seed", archetype="wizard")
    await process.stop(signal.SIGKILL)

    assert "Restored copy.db" in await restore(discord, tmp_path, "copy.db")
    [replaced] = tmp_path.glob("replaced-*/sheetsmith.db")
    assert "Took the Wizard seed" in notes(replaced), "what the kill left in the WAL went with it"
    async with running(discord, tmp_path):
        assert await summary(discord, ANA) == vex
        assert "Strength 8" in (await discord.ask(ANA, "buy", ability="str 8")).text


async def test_a_fights_map_and_its_picture_come_back_from_a_backup(discord, process, tmp_path):
    gm = replace(ANA, manages=True)
    await discord.ask(gm, "fight start", monsters="ogre")
    await discord.ask(gm, "map new", file=discord.upload(picture((600, 400))), size="12x8")
    await discord.ask(gm, "map place", target="ogre", at="D4")
    [before] = (await discord.ask(gm, "map show")).files.values()
    async with launched(discord, tmp_path, (SHEETSMITH, "backup", "copy.db")) as backup:
        assert await backup.exit_status() == 0
    await discord.ask(gm, "map new", size="9x9")
    assert before not in (await discord.ask(gm, "map show")).files.values()
    await process.stop()

    await restore(discord, tmp_path, "copy.db")
    async with running(discord, tmp_path):
        assert [*(await discord.ask(gm, "map show")).files.values()] == [before]


async def test_a_backup_overwrites_nothing_and_names_what_is_missing(discord, saved):
    folder, before = saved.parent, saved.read_bytes()
    assert "already exists" in await refusal_to_start(discord, folder, (SHEETSMITH, "backup", saved.name))
    assert "Cannot write" in await refusal_to_start(discord, folder, (SHEETSMITH, "backup", "nowhere/copy.db"))
    command = (SHEETSMITH, "backup", "copy.db")
    assert "no database at" in await refusal_to_start(discord, folder, command, DATABASE_PATH="other.db")
    assert saved.read_bytes() == before and not (folder / "copy.db").exists()


async def test_an_empty_file_is_not_backed_up(discord, database):
    database.touch()
    assert "is empty" in await refusal_to_start(discord, database.parent, (SHEETSMITH, "backup", "copy.db"))


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (None, "no backup at"),
        (lambda data: b"", "is empty"),
        (lambda data: data[: 4096 * 3], "damaged"),
        (lambda data: b"Dear diary" * 100, "not a database"),
    ],
    ids=["missing", "empty", "cut short", "text"],
)
async def test_a_bad_backup_replaces_nothing(discord, saved, spoil, saying):
    before = saved.read_bytes()
    if spoil:
        saved.with_name("copy.db").write_bytes(spoil(before))
    assert saying in await refusal_to_start(discord, saved.parent, (SHEETSMITH, "restore", "copy.db"))
    assert saved.read_bytes() == before and not list(saved.parent.glob("replaced-*"))


async def test_a_restore_waits_for_the_bot_to_be_stopped(discord, saved):
    saved.with_name("copy.db").write_bytes(saved.read_bytes())
    async with running(discord, saved.parent):
        await discord.ask(ANA, "character rename", name="Vex")
        assert "Stop it first" in await refusal_to_start(discord, saved.parent, (SHEETSMITH, "restore", "copy.db"))
    async with running(discord, saved.parent):
        assert (await summary(discord, ANA))["name"] == "Vex"


@pytest.mark.parametrize("left", [b"Not a database any more" * 100, None], ids=["damaged", "new machine"])
async def test_a_restore_needs_no_sound_database(discord, saved, left):
    saved.rename(saved.with_name("copy.db"))
    if left:
        saved.write_bytes(left)
    await restore(discord, saved.parent, "copy.db")
    assert [path.read_bytes() for path in saved.parent.glob("replaced-*/*")] == ([left] if left else [])
    async with running(discord, saved.parent):
        assert (await summary(discord, ANA))["name"] == "Rogue"


async def test_an_upgrade_can_be_taken_back(discord, saved):
    migration = saved.with_name("next.sql")
    migration.write_text("ALTER TABLE members ADD COLUMN motto TEXT;")
    newer = SQLite(saved, [*MIGRATIONS, migration])
    await newer.open()
    await newer.close()
    await restore(discord, saved.parent, f"sheetsmith.db.v{len(MIGRATIONS)}.bak")
    async with running(discord, saved.parent):
        assert (await summary(discord, ANA))["name"] == "Rogue"
