"""Starting and stopping, settings and the log."""

import asyncio
import os
import signal
import sys
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import pytest

import bot
from sheetsmith import assembly
from tests.support.hosting import ANA, BO, SERVER, locked, notes, refusal_to_start
from tests.support.launch import launched, running
from tests.support.limits import PATIENCE_SECONDS, until
from tests.support.payloads import APPLICATION
from tests.support.standin import TOKEN, Fault, StandIn


async def test_it_registers_its_commands_and_logs_the_invite(discord, process):
    assert {"roll", "buy", "seed", "sheet"} <= set(discord.commands)
    assert discord.registered_at == f"/api/v10/applications/{APPLICATION}/commands"
    assert f"client_id={APPLICATION}&scope=bot+applications.commands&permissions=274877959168" in process.log


async def test_the_log_says_which_version_runs_and_whether_the_database_is_new(discord, tmp_path):
    path = tmp_path / "games" / "ours.db"
    for saying in (f"Created a new, empty database at {path}", f"Opened {path}"):
        async with running(discord, tmp_path, HOME=str(tmp_path), DATABASE_PATH=" ~/games/ours.db ") as process:
            assert saying in process.log and f"Sheetsmith {version('sheetsmith')} " in process.log
    for each in path.parent.rglob("*"):
        assert each.stat().st_mode & 0o777 == (0o700 if each.is_dir() else 0o600), each


async def test_a_second_bot_on_the_same_database_is_refused(discord, process, tmp_path):
    assert "already running" in await refusal_to_start(discord, tmp_path)
    assert "Rogue" in (await discord.ask(ANA, "seed", archetype="rogue")).text


async def test_bot_py_runs_too_and_a_dev_server_gets_the_commands(discord, tmp_path):
    async with running(discord, tmp_path, (sys.executable, bot.__file__), DEV_GUILD_ID=str(SERVER)):
        assert discord.registered_at.endswith(f"/guilds/{SERVER}/commands")
        assert "Rogue" in (await discord.ask(ANA, "seed", archetype="rogue")).text


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_finishes_the_commands_under_way_and_closes_the_database(discord, process, database, how):
    await discord.ask(ANA, "seed", archetype="rogue")
    with locked(database):
        printing = await discord.send(ANA, "sheet", format="pdf")
        buying = await discord.send(BO, "buy", ability="str 16")
        await discord.ask(ANA, "roll", dice="1d6")  # Sent last, so the others have begun.
        os.kill(process.pid, how)
        while "restarting" not in (await discord.ask(ANA, "roll", dice="1d6")).text:
            pass  # The signal has not reached it yet.
        late = await discord.ask(ANA, "buy", ability="str 8")
    assert "restarting, and nothing was changed" in late.text and late.private
    assert await process.exit_status() == 0
    assert "rogue.pdf" in printing.messages[0].files and "Strength 16" in buying.messages[0].text
    assert not Path(f"{database}-wal").exists(), "a WAL means it was not closed"
    assert [note for note in notes(database) if "Bought" in note] == ["Bought Strength 16"]


async def test_a_signal_during_a_slow_start_stops_it(discord, tmp_path):
    discord.faults.append(Fault("PUT", delay=600))
    async with launched(discord, tmp_path) as process:
        await process.logs("Invite the bot")
        assert await process.stop() == 0
    assert "Traceback" not in process.log


async def test_workers_have_no_token_and_end_with_a_killed_bot(discord, process):
    await discord.ask(ANA, "odds", dice="2d6")
    workers = process.workers()
    assert workers and not any(TOKEN.encode() in Path(f"/proc/{pid}/environ").read_bytes() for pid in workers)
    await process.stop(signal.SIGKILL)  # It returns once all that shared the log's pipe are gone.
    for pid in workers:
        with suppress(FileNotFoundError, ProcessLookupError):
            assert "VmRSS" not in Path(f"/proc/{pid}/status").read_text()


async def test_a_killed_worker_is_replaced(discord, process):
    await discord.ask(ANA, "odds", dice="2d6")
    workers = process.workers()
    assert workers
    for pid in workers:
        os.kill(pid, signal.SIGKILL)
    statuses = [Path(f"/proc/{pid}/status") for pid in workers]
    await until(lambda: all(line in each.read_text() for each in statuses for line in ("State:\tZ", "Threads:\t1\n")))
    assert "58.33%" in (await discord.ask(ANA, "odds", dice="2d6", target=7)).text


@pytest.mark.parametrize(
    ("settings", "saying"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "a.wrong.token"}, "Discord refused DISCORD_TOKEN"),
        ({"DISCORD_TOKEN": "Bot a.token"}, "DISCORD_TOKEN has spaces"),
        ({"DISCORD_TOKEN": f'"{TOKEN}"'}, "quotes"),
        ({"DATABASE_PATH": "data/"}, "DATABASE_PATH is not valid: it names a folder"),
        ({"DATABASE_PATH": "."}, "DATABASE_PATH is not valid: it names a folder"),
        ({"DATABASE_PATH": "~data/s.db"}, "DATABASE_PATH is not valid: a home folder is written ~/"),
        ({"DEV_GUILD_ID": "my server"}, "DEV_GUILD_ID is not valid"),
        ({"LOG_LEVEL": "loud"}, "LOG_LEVEL is not valid"),
    ],
)
async def test_a_bad_setting_is_one_line(discord, tmp_path, settings, saying):
    assert saying in await refusal_to_start(discord, tmp_path, **settings)


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeffDISCORD_TOKEN={TOKEN}\r\nDATABASE_PATH=data/our game.db\r\nLOG_LEVEL=info\r\nDEV_GUILD_ID=\r\n",
        f"export discord_token = ' {TOKEN} '\ndatabase_path = \"data/our game.db\"  # ours\nOTHER=1",
    ],
    ids=["saved on Windows", "typed loosely"],
)
async def test_env_files_as_people_save_them(discord, tmp_path, text):
    (tmp_path / ".env").write_bytes(text.encode())
    async with running(discord, tmp_path, DISCORD_TOKEN=""):
        assert (tmp_path / "data" / "our game.db").exists()


async def test_an_env_file_in_utf16_names_the_cause(discord, tmp_path):
    (tmp_path / ".env").write_text(f"DISCORD_TOKEN={TOKEN}", encoding="utf-16")
    assert "UTF-8" in await refusal_to_start(discord, tmp_path, DISCORD_TOKEN="")


def test_the_example_lists_every_setting_and_changes_no_default():
    example = Path(bot.__file__).with_name(".env.example")
    named = {line.split("=")[0].lower() for line in example.read_text().splitlines() if line[:1].isalpha()}
    assert named == set(bot.Settings.model_fields)
    assert bot.Settings(_env_file=example) == bot.Settings(_env_file=None)


async def test_the_log_holds_no_token_and_no_players_text(discord, tmp_path):
    async with running(discord, tmp_path, LOG_LEVEL="debug") as process:
        await discord.ask(ANA, "character new", name="Secret\nERROR forged")
        discord.faults.append(Fault("callback", 404, 10062))
        await discord.send(ANA, "sheet")
        await process.logs("10062")
        await process.stop()
    assert not [text for text in (TOKEN, "interaction-token", "Secret", "forged") if text in process.log]


async def test_discord_is_down_at_start(tmp_path):
    down = StandIn()
    with down.socket:
        assert "Cannot reach Discord" in await refusal_to_start(down, tmp_path)


async def test_discord_fails_during_the_start(discord, tmp_path):
    discord.faults.append(Fault("users/@me", 503))
    assert "Cannot reach Discord (503" in await refusal_to_start(discord, tmp_path)


async def test_the_start_waits_a_limited_time_for_discord(discord, database, monkeypatch):
    monkeypatch.setattr(assembly, "LOGIN_SECONDS", 0.1)
    async with bot_in_this_process(discord, database, monkeypatch) as client:
        discord.faults.append(Fault("users/@me", delay=600))
        with pytest.raises(TimeoutError):
            await client.login(TOKEN)


async def test_a_long_migration_is_not_cut_short(discord, database, monkeypatch):
    async with bot_in_this_process(discord, database, monkeypatch) as client:
        opening = client.db.open

        async def slowly():
            loop = asyncio.get_running_loop()  # It is this test's own, so its clock can be put forward.
            loop.time = lambda: time.monotonic() + assembly.LOGIN_SECONDS + 1
            await opening()

        monkeypatch.setattr(client.db, "open", slowly)
        await client.login(TOKEN)
    assert "roll" in discord.commands


def bot_in_this_process(discord, database, monkeypatch):
    monkeypatch.setattr("discord.http.Route.BASE", discord.api_url)
    return bot.create_bot(bot.Settings.model_construct(database_path=database))


async def test_the_start_waits_when_the_days_logins_are_nearly_used(discord, tmp_path):
    discord.session_start_limit |= {"remaining": 3, "reset_after": 200}
    async with launched(discord, tmp_path, SHARD_COUNT="4") as process:
        await until(lambda: process.log.count("Only 3 of today's logins are left") > 1)
        assert discord.logins == 0
        discord.session_start_limit["remaining"] = 1000
        await process.logs("Connected")


async def test_a_running_bot_does_not_use_up_the_logins_either(discord, process):
    discord.session_start_limit |= {"remaining": 1, "reset_after": 200}
    await discord.end_sessions()
    await process.logs("Only 1 of today's logins")
    assert discord.logins == 1
    discord.session_start_limit["remaining"] = 1000
    await asyncio.wait_for(discord.connected.wait(), PATIENCE_SECONDS)
    assert "1d6" in (await discord.ask(ANA, "roll", dice="1d6")).text and discord.logins == 2


@pytest.mark.limits(gateway=0.5)
async def test_a_gateway_that_never_opens_ends_the_start(discord, tmp_path):
    discord.faults.append(Fault("/gateway", 503, times=1000))
    assert "Cannot reach Discord" in await refusal_to_start(discord, tmp_path)


@pytest.mark.parametrize(("code", "saying"), [(4004, "refused DISCORD_TOKEN"), (4011, "SHARD_COUNT")])
async def test_the_gateway_turns_the_bot_away(discord, tmp_path, code, saying):
    discord.close_code = code
    assert saying in await refusal_to_start(discord, tmp_path)
