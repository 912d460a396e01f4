"""Commands a second, beside a bot that only replies "ok": `python -m benchmarks.throughput`."""

import asyncio
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks import load
from benchmarks.population import populate

_OK_BOT = (sys.executable, "-I", str(Path(__file__).with_name("ok_bot.py")))
_LOADS = {"/roll 1d20+5": load.roll, "/sheet": load.sheet, "/buy": load.buy}
_PLAYING = 200


async def main(folder: Path) -> None:
    members = await populate(folder, characters=10_000, servers=500)
    async with load.site(folder, members, _OK_BOT) as yardstick, load.site(folder, members) as ours:
        runs: dict[str, tuple[load.Site, load.Load]] = {"ok": (yardstick, load.ok)}
        for crowd in (members[:_PLAYING], members[_PLAYING:]):
            site = replace(ours, members=crowd)
            runs |= {f"{name}, {len(crowd):,} members": (site, run) for name, run in _LOADS.items()}
        rates = await load.in_turns(runs)
    print("| Command | A second | Of the yardstick (quartiles) |\n|---|---|---|")
    for name, each in rates.items():
        print(f"| {name} | {median(each):,.0f} | {load.ratio(each, rates['ok'])} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
