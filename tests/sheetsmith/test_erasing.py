"""`sheetsmith erase`, and erasures that outlast a restore."""

import asyncio
import os
import signal
import subprocess

import pytest

from tests.support.hosting import ANA, BO, dump, summary
from tests.support.launch import SHEETSMITH, launched, running
from tests.support.limits import PATIENCE_SECONDS, until

LONG_ID = 612_345_678_901_234_567


async def run(discord, folder, *arguments, **settings):
    async with launched(discord, folder, (SHEETSMITH, *arguments), **settings) as process:
        assert await process.exit_status() == 0, process.log
    return process.log


async def erase_self(discord, member):
    await discord.click(member, await discord.ask(member, "privacy delete"), "Delete everything")


async def test_a_restore_brings_back_nobody_who_has_erased_their_data(discord, process, database):
    folder = database.parent
    await discord.ask(ANA, "seed", archetype="rogue", name="Unforgettable")
    await discord.ask(BO, "seed", archetype="bard")
    await run(discord, folder, "backup", "before.db")
    await erase_self(discord, ANA)
    await discord.ask(ANA, "seed", archetype="wizard", name="Afresh")
    await run(discord, folder, "backup", "after.db")
    await process.stop()

    database.write_bytes(b"Damaged" * 1000)
    await run(discord, folder, "restore", "before.db")
    async with running(discord, folder):
        assert "no character" in (await discord.ask(ANA, "sheet")).text
        assert (await summary(discord, BO))["name"] == "Bard"
        assert b"Unforgettable" not in b"".join(file.read_bytes() for file in folder.glob("sheetsmith.db*"))
        await discord.ask(ANA, "seed", archetype="cleric")
    async with running(discord, folder):
        assert (await summary(discord, ANA))["name"] == "Cleric", "an erasure is made once"

    await run(discord, folder, "restore", "after.db")
    async with running(discord, folder):
        assert (await summary(discord, ANA))["name"] == "Afresh", "what they made since is theirs to keep"


async def test_nor_does_a_backup_that_is_copied_into_postgres(discord, saved, postgres_server):
    first, second = postgres_server.new_database(), postgres_server.new_database()
    await run(discord, saved.parent, "copy", saved.name, first)
    await run(discord, saved.parent, "erase", "--yes", str(ANA.user_id), DATABASE_URL=first)
    await run(discord, saved.parent, "copy", saved.name, second)
    async with running(discord, saved.parent, DATABASE_URL=second):
        assert "no character" in (await discord.ask(ANA, "sheet")).text


async def test_no_file_beside_the_database_names_an_erased_user(discord, saved):
    await run(discord, saved.parent, "erase", "--yes", str(LONG_ID))
    files = b"".join(file.read_bytes() for file in saved.parent.glob("sheetsmith.db*"))
    assert saved.with_name("sheetsmith.db-erased").stat().st_size
    assert str(LONG_ID).encode() not in files and LONG_ID.to_bytes(8) not in files


@pytest.mark.parametrize(("typed", "erased"), [("", False), ("\n", False), ("no\n", False), (" Y\r\n", True)])
async def test_erase_asks_first(saved, typed, erased):
    command = [SHEETSMITH, "erase", str(ANA.user_id)]
    done = subprocess.run(
        command, cwd=saved.parent, env={}, input=typed, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert "Erase the data of user 2, with 1 character?" in done.stdout
    assert (done.returncode == 0, "Rogue" not in "".join(dump(saved))) == (erased, erased)
    assert saved.with_name("sheetsmith.db-erased").exists() == erased and ("--yes" in done.stderr) == (not typed)


async def test_beside_a_running_bot_it_is_the_bot_that_writes(discord, process, database):
    await discord.ask(ANA, "seed", archetype="rogue")
    before = dump(database)
    os.kill(process.pid, signal.SIGSTOP)
    async with launched(discord, database.parent, (SHEETSMITH, "erase", "--yes", str(ANA.user_id))) as erasing:
        await until(database.with_name("sheetsmith.db-erased").exists)
        await asyncio.sleep(1.5)  # It has found the bot's lock by now.
        assert dump(database) == before and not erasing.log
        os.kill(process.pid, signal.SIGCONT)
        assert await erasing.exit_status() == 0 and erasing.log.startswith("Erased the data of user 2")
    assert "no character" in (await discord.ask(ANA, "sheet")).text
