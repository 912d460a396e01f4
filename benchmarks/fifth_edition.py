"""What 5e costs beside Swords & Magic, in the bot's own processor time: `python -m benchmarks.fifth_edition`."""

import asyncio
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import load
from benchmarks.population import members_of, populate
from db.edit import Scope
from db.engine import opened
from db.roster import Roster
from db.store import Store
from rules.campaign import Campaign
from tests.support.fifth import seeded
from tests.support.launch import peak_megabytes
from tests.support.payloads import Member

_MEMBERS, _PLAYING, _ROUNDS, _COMMANDS = 1200, 100, 5, 200
"""The caches hold the sheets of those who are playing, and never those of all the members."""


def _give_level_20(roster: Roster, number: int) -> None:
    classes = list(roster.book.seeds.entries)
    roster.create(seeded(classes[number % len(classes)], 20).character.but(name=f"Hero {number}"), "Started")


async def _populate_5e(folder: Path) -> list[Member]:
    members, campaign = members_of(_MEMBERS, servers=1, first_server=1), Campaign().set(game="5e", level=20)
    server_id = members[0].guild_id
    async with opened(Store.at(folder / "sheetsmith.db")) as db:
        await db.edit(Scope(server_id, everyone=True), lambda edit: edit.set_campaign(campaign, 1, "5e"))
        await asyncio.gather(
            *(db.edit_member((server_id, m.user_id), partial(_give_level_20, number=n)) for n, m in enumerate(members))
        )
    return members


async def _milliseconds(site: load.Site, commands: int = _COMMANDS) -> float:
    """For one /sheet."""
    before = load.cpu_seconds([site.process.pid])
    await load.per_second(site, load.sheet, commands)
    return (load.cpu_seconds([site.process.pid]) - before) * 1000 / commands


async def main(folder: Path) -> None:
    swords, fifth = await populate(folder, 2 * _MEMBERS, servers=1), await _populate_5e(folder)
    async with load.site(folder, [*swords, *fifth]) as site:
        print(f"Start to the first Swords & Magic sheet: {load.cpu_seconds([site.process.pid]):.2f} s")
        print(
            f"The first 5e sheet, which reads its book: {await _milliseconds(replace(site, members=fifth), 1):.0f} ms"
        )
        print("| `/sheet` | Swords & Magic | 5e, level 20 | Ratio |\n|---|---|---|---|")
        for name, crowd in {"Seen lately": _PLAYING, "Laid out afresh": _MEMBERS}.items():
            sites = [replace(site, members=members[:crowd]) for members in (swords, fifth)]
            _, *rounds = [[await _milliseconds(each) for each in sites] for _ in range(_ROUNDS + 1)]
            old, new = (median(side) for side in zip(*rounds, strict=True))
            print(f"| {name} | {old:.2f} ms | {new:.2f} ms | {median(b / a for a, b in rounds):.1f} |", flush=True)
        print(f"Peak memory, with both books: {peak_megabytes(site.process.pid):.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
