"""Memory under a long load of all kinds: `python -m benchmarks.soak [MINUTES] [--postgres] [--costly]`.

The minutes count from when the caches are full. Linux only.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rules.games import game_named
from tests.support import postgres
from tests.support.fight_load import FIRST_USER, Party, Read, boards_drawn, check_fights, summary
from tests.support.kills import sqlite_rows
from tests.support.launch import SHEETSMITH, Process, running
from tests.support.maps import vtt
from tests.support.payloads import Member
from tests.support.standin import StandIn

_MOST_MB, _MOST_GROWTH_MB = 400, 5
_FULL_AFTER = 400
"""Newcomers. Each brings three campaign settings and three rolls, and those caches, of 1,024, are the last to fill."""
_PARTIES_AT_ONCE, _NEWCOMERS_AT_ONCE, _PARTIES_A_SERVER = 3, 8, 10
_SAMPLE_SECONDS, _ROWS = 2, 8
_MB_A_KIB = 1024 / 1e6
_MAPPING = re.compile(r"^\w+-\w+ \S+ (\w+ \S+ \d+).*?^Rss: +(\d+).*?^Anonymous: +(\d+)", re.MULTILINE | re.DOTALL)
_GAMES = ("5e", "swords-and-magic")


class Memory(NamedTuple):
    """In MB, and resident."""

    bot: float
    workers: list[float]
    files: float
    """Python and its libraries, which the processes share. The other figures leave these out."""

    @property
    def total(self) -> float:
        return self.bot + sum(self.workers) + self.files


def _memory(pids: Sequence[int]) -> Memory:
    """Of the bot, and then its workers. A part of a file counts once, for the process that holds the most of it."""
    own, files = Counter[int](), Counter[str]()
    for pid in pids:
        for part, resident, private in _MAPPING.findall(Path(f"/proc/{pid}/smaps").read_text()):
            own[pid] += int(private)
            files[part] = max(files[part], int(resident) - int(private))
    bot, *workers = (own[pid] * _MB_A_KIB for pid in pids)
    return Memory(bot, workers, files.total() * _MB_A_KIB)


class Crowd:
    """Parties who play one fight on a map, and newcomers who try the bot out. None of them comes back."""

    def __init__(self, discord: StandIn, read: Read, costly: bool) -> None:
        self._discord, self._read, self._costly = discord, read, costly
        self._party_numbers, self._newcomer_numbers = count(), count(1)
        books = {game: game_named(game).book for game in _GAMES}
        self._seeds = {game: cycle(book.seeds.entries) for game, book in books.items()}
        self._monsters = {game: cycle(book.monsters.entries) for game, book in books.items()}
        self.counts: Counter[str] = Counter()
        self.fights = self.newcomers = 0
        self.faults: list[str] = []
        self.is_over = False

    async def keep_fighting(self) -> None:
        while not self.is_over:
            number = next(self._party_numbers)
            party = Party((1 + number // _PARTIES_A_SERVER) << 40, number)
            await party.gather(self._discord)
            await party.play(self._discord)
            self.faults += await asyncio.to_thread(check_fights, [party], self._read)
            await party.play(self._discord, until=party.has_rested)
            self.faults += await asyncio.to_thread(check_fights, [party], self._read)
            self.counts += party.counts
            self.fights += 1

    async def keep_arriving(self) -> None:
        while not self.is_over:
            await self._try_it_out(next(self._newcomer_numbers))
            self.newcomers += 1

    async def _try_it_out(self, number: int) -> None:
        """On a server of their own, whose settings, character, dice and map differ from any before."""
        member, game = Member(number << 22, number, manages=True), _GAMES[number % 2]

        async def ask(command: str, says: str, **options: Any) -> None:
            reply = await self._discord.ask(member, command, **options)
            if says not in f"{reply.text} {list(reply.files)}":
                raise RuntimeError(f"A wrong reply to /{command} {options}: {reply.text}")

        level = {"level": 1 + number // 24 % 20} if game == "5e" else {}
        await ask("campaign set", "Campaign rules", game=game, gm_role=number, **level)
        await ask("character new", "Started", name="Spare")
        await ask("character new", "Started", name=f"Hero {number}")
        await ask("seed", "takes the", archetype=next(self._seeds[game]))
        await ask("gear add", "Coin", item="Coin")
        await ask("sheet", f"Hero {number}")
        for other in range(3 * number, 3 * number + 3):
            await ask("roll", "1d20", dice=f"1d20 + {other}")
        for other in (2 * number, 2 * number + 1):
            await ask("campaign set", "changed", gm_role=FIRST_USER + other)
        if number % 3 == 0:
            monsters = ", ".join(next(self._monsters[game]) for _ in range(6))
            await ask("fight start", "Round 1", monsters=monsters)
            await ask("fight join", "joins")
            if number % 9 == 0:
                wall = [(1 + number % 19, 0), (1 + number % 19, 1 + number % 13)]
                await ask("map new", "map.jpg", file=self._discord.upload(vtt((20 + number % 11, 15), [wall])))
            if self._costly and number % 99 == 0:
                await ask("fight odds", "The party wins")
            await ask("fight end", "The fight ends")
        if self._costly and number % 25 == 0:
            await ask("odds", "Mean", dice=f"{2 + number % 9}d6 + {number}")
            await ask("sheet", ".p", format="pdf" if number % 3 else "png")

    def check_newcomers(self) -> None:
        rows = self._read(f"SELECT data FROM characters WHERE name != 'Spare' AND user_id < {FIRST_USER}")
        gear = (json.loads(data)["gear"] for (data,) in rows)
        coins = Counter(sum(item["quantity"] for item in each if item["name"] == "Coin") for each in gear)
        if coins != {1: self.newcomers}:
            self.faults.append(f"{self.newcomers} newcomers should have a coin each. By their coins, they are {coins}")


async def _watch(discord: StandIn, bot: Process, crowd: Crowd, seconds: float) -> list[Memory]:
    """Prints a table as it goes. Returns the samples from when the caches were full."""
    print("| Seconds | Newcomers | Fights on maps | The bot (MB) | Its workers | Shared files | In all |")
    print("|---" * 7 + "|")
    start = full_at = next_row = time.monotonic()
    samples: list[Memory] = []
    while not samples or time.monotonic() < full_at + seconds:
        await asyncio.sleep(_SAMPLE_SECONDS)
        crowd.counts += boards_drawn(discord)
        discord.forget(older_than=120)
        now, held = time.monotonic(), _memory([bot.pid, *bot.workers()])
        if crowd.newcomers >= _FULL_AFTER:
            if not samples:
                full_at = next_row = now
                print("| The caches are full |")
            samples.append(held)
        if now >= next_row:
            workers = " + ".join(f"{each:.0f}" for each in held.workers)
            figures = f"{held.bot:.1f} | {workers} | {held.files:.0f} | {held.total:.0f}"
            print(f"| {now - start:.0f} | {crowd.newcomers:,} | {crowd.fights:,} | {figures} |", flush=True)
            next_row = now + seconds / _ROWS
    return samples


def _judge(samples: list[Memory]) -> list[str]:
    """Growth is from the median of the first third to that of the last, so that a passing peak does not count."""
    faults, third = [], max(1, len(samples) // 3)
    series = {"The bot": [each.bot for each in samples], "Its workers": [sum(each.workers) for each in samples]}
    for name, values in series.items():
        first, last = median(values[:third]), median(values[-third:])
        print(f"{name}: {first:.1f} MB in the first third, and {last:.1f} MB in the last.")
        if last - first > _MOST_GROWTH_MB:
            faults.append(f"{name} grew by over {_MOST_GROWTH_MB} MB")
    most = max(each.total for each in samples)
    print(f"In all, at most {most:.0f} MB.")
    return faults + [f"In all they took over {_MOST_MB} MB"] * (most > _MOST_MB)


async def main(folder: Path, minutes: float, url: str | None, costly: bool) -> list[str]:
    read = partial(postgres.sql, url) if url else partial(sqlite_rows, folder / "sheetsmith.db")
    settings = {"DATABASE_URL": url} if url else {}
    async with StandIn(patient=True) as discord, running(discord, folder, (SHEETSMITH,), True, **settings) as bot:
        crowd = Crowd(discord, read, costly)
        async with asyncio.TaskGroup() as group:
            for work in [crowd.keep_fighting] * _PARTIES_AT_ONCE + [crowd.keep_arriving] * _NEWCOMERS_AT_ONCE:
                group.create_task(work())
            samples = await _watch(discord, bot, crowd, 60 * minutes)
            crowd.is_over = True
        crowd.check_newcomers()
    print(f"{crowd.newcomers:,} newcomers, and {crowd.fights:,} fights on maps.", summary(crowd.counts))
    errors = [f"The bot logged an error:\n{bot.log[-3000:]}"] * ("ERROR" in bot.log)
    return crowd.faults + errors + _judge(samples)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float, nargs="?", default=4)
    parser.add_argument("--postgres", action="store_true", help="on a server of its own, in place of SQLite")
    parser.add_argument("--costly", action="store_true", help="with PDFs, pictures of sheets and odds too")
    given = parser.parse_args()
    with ExitStack() as held:
        database = held.enter_context(postgres.server(durable=True)).new_database() if given.postgres else None
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory()))
        found = asyncio.run(main(scratch, given.minutes, database, given.costly))
    print(f"{len(found)} faults", *found, sep="\n")
    sys.exit(bool(found))
