"""Commands a second, beside a bot that only replies "ok": `python -m benchmarks.throughput`."""

import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks import load
from benchmarks.population import populate
from tests.support.payloads import Member

OK_BOT = (sys.executable, "-I", str(Path(__file__).with_name("ok_bot.py")))
_LOADS = {"/roll 1d20+5": load.roll, "/sheet": load.sheet, "/buy": load.buy}
_PLAYING = 200


@asynccontextmanager
async def yardsticks(folder: Path, members: Sequence[Member]) -> AsyncIterator[list[tuple[load.Site, load.Load]]]:
    """The plain one, and the one that is tuned as Sheetsmith is. It prints the table's heading."""
    async with load.site(folder, members, OK_BOT) as plain, load.site(folder, members, (*OK_BOT, "--tuned")) as tuned:
        print("| A second | Yardstick | Sheetsmith | Ratio (quartiles) | To the tuned one |\n|---|---|---|---|---|")
        yield [(plain, load.ok), (tuned, load.ok)]


async def main(folder: Path) -> None:
    members = await populate(folder, characters=10_000, servers=500)
    async with yardsticks(folder, members) as both, load.site(folder, members) as ours:
        for crowd in (members[:_PLAYING], members[_PLAYING:]):
            site = replace(ours, members=crowd)
            for name, run in _LOADS.items():
                await load.compare(f"`{name}`, {len(crowd):,} members", (site, run), *both)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
