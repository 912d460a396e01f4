"""Kills the bot at random moments under write load, and checks what is left.

Fifty members add one coin at a time, which writes a character, a line of history and an undo step. Beside them,
parties play 5e fights on maps.
"""

import asyncio
import json
import random
import signal
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from tests.support.fight_load import FIRST_USER, Party, boards_drawn, check_fights
from tests.support.launch import Process, running
from tests.support.limits import until
from tests.support.payloads import Member
from tests.support.standin import StandIn

_SERVER, _USERS = 1 << 40, range(1, 51)
STATE = f"""
SELECT m.user_id, m.record, c.id, c.version, c.data,
    (SELECT count(*) FROM history WHERE user_id = m.user_id AND note != 'Started'),
    (SELECT max(version) FROM undo WHERE character_id = c.id)
FROM members AS m LEFT JOIN characters AS c USING (guild_id, user_id)
WHERE m.user_id < {FIRST_USER}
"""


@dataclass
class Tally:
    acknowledged: int = 0
    unanswered: int = 0
    """Changes that reached the disk, with the bot killed before it could say so."""
    fights: Counter[str] = field(default_factory=Counter)
    """For `fight_load.summary`."""
    faults: list[str] = field(default_factory=list)


def coins(state: Iterable[tuple[Any, ...]], faults: list[str]) -> Counter[int]:
    """By user, from the rows of STATE."""
    stored: Counter[int] = Counter()
    for user_id, record, character_id, version, data, events, last_undo in state:
        held = stored[user_id] = sum(item["quantity"] for item in json.loads(data)["gear"]) if data else 0
        whole = ([character_id], held + 1, held + 1 if held else None, held)
        if (json.loads(record)["recent"], version, last_undo, events) != whole:
            faults.append(f"User {user_id} has a change half made")
    return stored


def sqlite_rows(path: Path, query: str) -> list[tuple[Any, ...]]:
    """The file is opened read-only, so the next start finds it as the kill left it."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(query).fetchall()


async def _warm_up(discord: StandIn, parties: Sequence[Party], is_first: bool, draws: bool) -> None:
    """The worker that draws maps is slow to start, so only with `draws` is it sure to be at work by the kill."""
    if is_first:
        await asyncio.gather(*(discord.ask(Member(_SERVER, n), "character new", name="Miser") for n in _USERS))
        await asyncio.gather(*(party.gather(discord) for party in parties))
        await asyncio.gather(*(party.begin_fight(discord) for party in parties))
    await parties[0].warm_up(discord)
    if draws:
        await asyncio.gather(*(discord.ask(party.members["GM"], "map show") for party in parties))


async def _write_until_killed(
    discord: StandIn, process: Process, parties: Sequence[Party], seconds: float
) -> Counter[int]:
    """Returns how many coins were acknowledged to each user. Each has one more in flight.

    The seconds count from the first acknowledgement.
    """
    acknowledged: Counter[int] = Counter()

    async def write(user_id: int) -> None:
        while True:
            reply = await discord.ask(Member(_SERVER, user_id), "gear add", item="Coin")
            acknowledged[user_id] += "Coin" in reply.text

    async with asyncio.TaskGroup() as group:
        writers = [group.create_task(write(user_id)) for user_id in _USERS]
        writers += [group.create_task(party.play(discord)) for party in parties]
        await until(acknowledged.total)
        await asyncio.sleep(seconds)
        await process.stop(signal.SIGKILL)
        await asyncio.sleep(0.1)  # For replies that were on their way.
        for writer in writers:
            writer.cancel()
    return acknowledged


async def kill_repeatedly(folder: Path, kills: int, fights: int = 1, longest: float = 0.8) -> Tally:
    """Each kill comes within `longest` seconds of the load's start. It stops at the first that leaves a fault."""
    rng, tally, read = random.Random(6), Tally(), partial(sqlite_rows, folder / "sheetsmith.db")
    parties = [Party(_SERVER, number) for number in range(fights)]
    before: Counter[int] = Counter()
    for number in range(1, kills + 1):
        async with StandIn(patient=True) as discord, running(discord, folder) as process:
            await _warm_up(discord, parties, is_first=number == 1, draws=number % 4 == 0)
            seconds = rng.uniform(0, longest) if number > 1 else 0  # On any machine, one kill finds a fight under way.
            acknowledged = await _write_until_killed(discord, process, parties, seconds)
        if [*read("PRAGMA integrity_check"), *read("PRAGMA foreign_key_check")] != [("ok",)]:
            tally.faults.append("The database is damaged")
        after = coins(read(STATE), tally.faults)
        for user_id in _USERS:
            extra = after[user_id] - before[user_id] - acknowledged[user_id]
            if extra not in (0, 1):
                tally.faults.append(f"User {user_id} has {extra:+} changes against those acknowledged")
            tally.unanswered += extra
        tally.acknowledged += acknowledged.total()
        before = after
        tally.faults += check_fights(parties, read)
        tally.fights += boards_drawn(discord)
        if tally.faults:
            break
    tally.fights = sum((party.counts for party in parties), tally.fights)
    return tally
