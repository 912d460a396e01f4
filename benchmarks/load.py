"""Loads of commands, each checked for the right reply, and bots that take turns under them."""

import asyncio
import os
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median, quantiles

from tests.support.exchange import Exchange
from tests.support.launch import SHEETSMITH, Process, running
from tests.support.payloads import Member
from tests.support.standin import StandIn

IN_FLIGHT, COMMANDS, ROUNDS = 50, 600, int(os.environ.get("ROUNDS", 20))


@dataclass
class Site:
    """A running bot, with its stand-in and its members."""

    discord: StandIn
    process: Process
    members: Sequence[Member]
    start_seconds: float
    buys: Counter[Member] = field(default_factory=Counter)
    sent: Iterator[int] = field(default_factory=count)
    turns: Iterator[Member] = field(init=False)

    def __post_init__(self) -> None:
        self.turns = cycle(random.Random(6).sample(self.members, len(self.members)))


Load = Callable[[Site, Member], Awaitable[bool]]


async def ok(site: Site, member: Member) -> bool:
    return (await site.discord.ask(member, "ok")).text == "ok"


async def roll(site: Site, member: Member) -> bool:
    return "1d20" in (await site.discord.ask(member, "roll", dice="1d20+5")).text


async def sheet(site: Site, member: Member) -> bool:
    return "Passive Perception" in (await site.discord.ask(member, "sheet")).text


def _new_score(site: Site, member: Member) -> int:
    """Every seed has Dexterity above 8, and each buy differs from the last, so each is a write."""
    site.buys[member] += 1
    return 7 + site.buys[member] % 2


async def buy(site: Site, member: Member) -> bool:
    score = _new_score(site, member)
    return (await site.discord.ask(member, "buy", ability=f"dex {score}")).text.startswith(f"**Dexterity {score}**")


async def complete_character(site: Site, member: Member) -> bool:
    return len((await site.discord.ask(member, "sheet", "character", character="he")).body["choices"]) == 2


async def complete_skill(site: Site, member: Member) -> bool:
    return bool((await site.discord.ask(member, "skill", "name", name="ste")).body["choices"])


async def send_any(site: Site) -> Exchange:
    """In equal parts: /roll, /sheet, /buy and a skill's autocomplete. It does not wait for the reply."""
    member = next(site.turns)
    match next(site.sent) % 4:
        case 0:
            return await site.discord.send(member, "roll", dice="1d20+5")
        case 1:
            return await site.discord.send(member, "sheet")
        case 2:
            return await site.discord.send(member, "buy", ability=f"dex {_new_score(site, member)}")
    return await site.discord.send(member, "skill", "name", name="ste")


@asynccontextmanager
async def site(folder: Path, members: Sequence[Member], command: Sequence[str] = (SHEETSMITH,)) -> AsyncIterator[Site]:
    async with StandIn(sorted({member.guild_id for member in members})) as discord:
        start = time.perf_counter()
        async with running(discord, folder, command, afresh=True) as process:
            await (discord.ask(members[0], "ok") if "ok" in discord.commands else discord.ask(members[0], "sheet"))
            yield Site(discord, process, members, time.perf_counter() - start)


def cpu_seconds(pids: Iterable[int]) -> float:
    """With that of their children who have ended."""
    ticks = 0
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def cpu_milliseconds(site: Site) -> float:
    """Of all the bot's threads so far, by a finer clock than `cpu_seconds`."""
    tasks = Path(f"/proc/{site.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in tasks) / 1e6


async def per_second(site: Site, load: Load, commands: int = COMMANDS) -> float:
    """The site's members take turns in a shuffled order, so nobody comes twice until all have come."""
    queue = islice(site.turns, commands)

    async def keep_one_in_flight() -> None:
        for member in queue:
            if not await load(site, member):
                raise RuntimeError(f"A wrong reply in {load}:\n{site.process.log}")

    start = time.perf_counter()
    await asyncio.gather(*(keep_one_in_flight() for _ in range(IN_FLIGHT)))
    seconds = time.perf_counter() - start
    site.discord.forget()
    return commands / seconds


async def compare(name: str, run: tuple[Site, Load], *against: tuple[Site, Load]) -> None:
    """Prints a table row: the first yardstick's median rate, ours, and the median ratio to each, with its quartiles.

    They take short turns, so that a change in the machine's speed falls on all. The first round warms up.
    """
    rounds = []
    for number in range(ROUNDS + 1):
        order = -1 if number % 2 else 1
        rounds.append([await per_second(*each) for each in (run, *against)[::order]][::order])
    ours, *theirs = zip(*rounds[1:], strict=True)
    ratios = (quantiles(rate / other for rate, other in zip(ours, each, strict=True)) for each in theirs)
    shown = " | ".join(f"{middle:.0%} ({low:.0%} to {high:.0%})" for low, middle, high in ratios)
    print(f"| {name} | {median(theirs[0]):,.0f} | {median(ours):,.0f} | {shown} |", flush=True)
