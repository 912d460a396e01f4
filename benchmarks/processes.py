"""One and two processes on PostgreSQL, beside one on SQLite: `python -m benchmarks.processes [ROUNDS]`. Linux only."""

import asyncio
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from benchmarks import load
from benchmarks.population import populate
from db import copying
from tests.support import postgres
from tests.support.launch import SHEETSMITH, running
from tests.support.standin import StandIn

_LOADS = {"/roll 1d20+5": load.roll, "/sheet": load.sheet, "/buy": load.buy}
_ALONE = 100
_HEAD = "| Command | On | A second | Bot's CPU each | PostgreSQL's CPU each | One alone |\n|---|---|---|---|---|---|"


def _family(pid: int | None) -> list[int]:
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())] if pid else []


async def _seconds_alone(site: load.Site, run: load.Load) -> float:
    start = time.perf_counter()
    if not await run(site, next(site.turns)):
        raise RuntimeError(f"A wrong reply in {run}:\n{site.process.log}")
    return time.perf_counter() - start


async def main(folder: Path, server: postgres.Server, rounds: int) -> None:
    members = await populate(folder, characters=10_000, servers=500)
    setups: dict[str, list[dict[str, str]]] = {"SQLite": [{}]}
    for name, processes in (("PostgreSQL", 1), ("PostgreSQL, 2 processes", 2)):
        await copying.copy(folder / "sheetsmith.db", url := server.new_database())
        (folder / "sheetsmith.db-moved").unlink()  # The file stays in use here, beside its copies.
        shared = {"DATABASE_URL": url, "SHARD_COUNT": str(processes)}
        setups[name] = [shared | {"SHARD_IDS": str(shard)} for shard in range(processes)]
    server.sql("VACUUM ANALYZE", "sheets")

    async with AsyncExitStack() as held:
        sites, pids = {}, {}
        for name, each in setups.items():
            discord = await held.enter_async_context(StandIn(sorted({member.guild_id for member in members})))
            bots = [await held.enter_async_context(running(discord, folder, (SHEETSMITH,), True, **s)) for s in each]
            sites[name], pids[name] = load.Site(discord, bots[0], members, 0), [bot.pid for bot in bots]
        print(_HEAD)
        for command, run in _LOADS.items():
            rates: dict[str, list[float]] = {name: [] for name in sites}
            ours, theirs = dict.fromkeys(sites, 0.0), dict.fromkeys(sites, 0.0)
            for site in sites.values():
                await load.per_second(site, run)  # To warm up.
            for _ in range(rounds):  # They take short turns, so that a change in the machine's speed falls on all.
                for name, site in sites.items():
                    before = load.cpu_seconds(pids[name]), load.cpu_seconds(_family(server.pid))
                    rates[name].append(await load.per_second(site, run))
                    ours[name] += load.cpu_seconds(pids[name]) - before[0]
                    theirs[name] += load.cpu_seconds(_family(server.pid)) - before[1]
            for name, site in sites.items():
                alone = median([await _seconds_alone(site, run) for _ in range(_ALONE)])
                bot, database = (f"{cpu[name] * 1000 / (rounds * load.COMMANDS):.2f} ms" for cpu in (ours, theirs))
                cells = (
                    f"{median(rates[name]):,.0f}",
                    bot,
                    "" if name == "SQLite" else database,
                    f"{alone * 1000:.1f} ms",
                )
                print(f"| `{command}` | {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with postgres.server(durable=True) as own, tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), own, int(sys.argv[1]) if sys.argv[1:] else load.ROUNDS))
