"""Registering the commands with Discord."""

from dataclasses import replace

import pytest

from tests.support import payloads
from tests.support.hosting import ANA, SERVER
from tests.support.launch import running
from tests.support.limits import until
from tests.support.standin import Fault


def without_defaults(value):
    """As Discord gives commands back."""
    if isinstance(value, dict):
        return {key: without_defaults(each) for key, each in value.items() if each is not False and each != []}
    return [without_defaults(each) for each in value] if isinstance(value, list) else value


def option(commands):
    return next(command for command in commands if command["name"] == "roll")["options"][0]


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        (lambda commands: commands.reverse(), 0),
        (lambda commands: commands.pop(), 1),
        (lambda commands: commands.append(commands[0] | {"name": "gone"}), 1),
        (lambda commands: option(commands).update(description="Old words"), 1),
        (lambda commands: option(commands).pop("autocomplete"), 1),
        (lambda commands: option(commands).update(min_value=0), 1),
        (lambda commands: commands[0].update(integration_types=[0, 1]), 1),
    ],
    ids=["the same", "one is new", "one is gone", "a description", "an autocomplete", "a limit of 0", "installs"],
)
async def test_commands_are_sent_only_when_they_have_changed(discord, process, tmp_path, change, sent):
    await process.stop()
    discord.registered[None] = without_defaults(discord.registered[None])
    change(discord.registered[None])
    async with running(discord, tmp_path):
        assert discord.registrations == 1 + sent


@pytest.mark.parametrize(
    ("fault", "saying"),
    [
        (Fault("PUT", 403, 50001), "Invite the bot to the server in DEV_GUILD_ID"),
        (Fault("PUT", 400, 30034), "200 new ones a day"),
        (Fault("PUT", 400, 50035), "error code 50035"),
        (Fault("PUT", 503), "out of reach"),
        (Fault("PUT", reset=True, times=2), "out of reach"),
    ],
    ids=["not invited", "daily limit", "invalid", "a 503", "a lost connection"],
)
async def test_a_failure_names_its_cause_and_is_tried_again(discord, tmp_path, fault, saying):
    discord.faults.append(fault)
    async with running(discord, tmp_path, DEV_GUILD_ID=str(SERVER)) as process:
        await process.logs("Commands registered")
        assert saying in process.log and ("200 new" in process.log) == (fault.code == 30034)
        assert "1d6" in (await discord.ask(ANA, "roll", dice="1d6")).text


@pytest.mark.parametrize(
    "fault", [Fault("PUT", 503, times=99), Fault("PUT", 429, retry_after=7190)], ids=["down", "a long wait"]
)
@pytest.mark.limits(registration=0.1)
async def test_the_old_commands_are_served_meanwhile(discord, process, tmp_path, fault):
    await process.logs("Commands registered")
    await process.stop()
    discord.registered[None].pop()
    discord.faults.append(trying := replace(fault))
    async with running(discord, tmp_path) as again:
        await until(lambda: trying.times < fault.times)
        assert "1d6" in (await discord.ask(ANA, "roll", dice="1d6")).text
        assert await again.stop() == 0 and discord.registrations == 1 and "Traceback" not in again.log


async def test_an_application_that_no_server_may_install_is_told_so(discord, tmp_path, monkeypatch):
    application = payloads.application() | {"integration_types_config": {"1": {}}}
    monkeypatch.setattr(payloads, "application", lambda: application)
    discord.faults.append(Fault("PUT", 400, 50035))
    async with running(discord, tmp_path) as process:
        assert "Tick Guild Install" in process.log


@pytest.mark.parametrize("then", ["", str(SERVER + 1)], ids=["cleared", "changed"])
@pytest.mark.parametrize("servers", [2, 101], ids=["at the start", "at first use"])
async def test_an_earlier_dev_server_loses_its_copies(discord, tmp_path, then, servers):
    discord.guild_ids = [SERVER + n for n in range(servers)]
    async with running(discord, tmp_path, DEV_GUILD_ID=str(SERVER)):
        await discord.ask(ANA, "help")
    assert discord.registered[SERVER]
    async with running(discord, tmp_path, DEV_GUILD_ID=then) as process:
        if servers > 100:
            assert "1d6" in (await discord.ask(ANA, "roll", dice="1d6")).text
        await process.logs(f"DEV_GUILD_ID left on server {SERVER}")
    assert [scope for scope, commands in discord.registered.items() if commands] == [int(then) if then else None]


async def test_a_dev_server_takes_nothing_from_the_others(discord, process, tmp_path):
    await process.stop()
    discord.guild_ids = [SERVER]
    async with running(discord, tmp_path, DEV_GUILD_ID=str(SERVER)) as again:
        await again.logs("shows each command twice")
    assert discord.registered[None]
