"""Members, and what the tests over sockets ask of a bot and its files."""

import asyncio
import json
import re
import sqlite3
from contextlib import closing, contextmanager

from tests.support.launch import SHEETSMITH, launched
from tests.support.limits import PATIENCE_SECONDS
from tests.support.payloads import GM_ROLE, Member

SERVER = 800_000_000_000_000_000
GM, ANA, BO = Member(SERVER, 1, manages=True), Member(SERVER, 2), Member(SERVER, 3)
KEEPER = Member(SERVER, 4, roles=(GM_ROLE,))


async def exported(discord, member):
    [data] = (await discord.ask(member, "character export")).files.values()
    return json.loads(data)


async def summary(discord, member):
    return (await exported(discord, member))["summary"]


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def notes(path):
    with closing(sqlite3.connect(path)) as connection:
        return [note for (note,) in connection.execute("SELECT note FROM history ORDER BY id")]


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None, timeout=PATIENCE_SECONDS)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


async def together(discord, database, *asks):
    """All reach the bot before any can write."""
    with locked(database):
        started = [asyncio.ensure_future(ask) for ask in asks]
        await asyncio.sleep(0)
        await discord.ask(BO, "roll", dice="1d6")
    return await asyncio.gather(*started)


def error_id(message):
    assert message.private
    return re.search(r"error id `([0-9a-f]{8})`", message.text)[1]


async def refusal_to_start(discord, folder, command=(SHEETSMITH,), **settings):
    """The one line that a bot which cannot run leaves, beside its dated log."""
    async with launched(discord, folder, command, **settings) as process:
        assert await process.exit_status() == 1, process.log
    [line] = [line for line in process.log.splitlines() if not re.match(r"\d{4}-\d\d-\d\d ", line)]
    return line
