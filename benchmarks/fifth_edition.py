"""What 5e costs beside Swords & Magic, in the bot's own processor time: `python -m benchmarks.fifth_edition`."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import load
from benchmarks.population import members_of, populate
from benchmarks.stalls import HEADING, WATCHED, Case, measure
from db.edit import Scope
from db.engine import opened
from db.roster import Roster
from db.store import Store
from rules.campaign import Campaign
from rules.character import lifecycle
from tests.support.fifth import seeded
from tests.support.launch import peak_megabytes
from tests.support.payloads import Member

_MEMBERS, _PLAYING, _COMMANDS = 1200, 100, 200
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
    before = load.cpu_milliseconds(site)
    await load.per_second(site, load.sheet, commands)
    return (load.cpu_milliseconds(site) - before) / commands


async def _wounded_milliseconds(site: load.Site) -> float:
    """For one /sheet, each of a character whose hit points have changed since its last."""
    await asyncio.gather(*(site.discord.ask(member, "hp", change="-1") for member in site.members))
    return await _milliseconds(site, len(site.members))


def _finish(roster: Roster) -> None:
    roster.save(entry := roster.find(), lifecycle.finish(roster.sheet(entry.character)), "Finished")


async def _put_in_play(folder: Path, members: list[Member]) -> None:
    async with opened(Store.at(folder / "sheetsmith.db")) as db:
        await asyncio.gather(*(db.edit_member((each.guild_id, each.user_id), _finish) for each in members))


async def _sheets(
    name: str, site: load.Site, crowds: Iterable[list[Member]], cost: Callable[[load.Site], Awaitable[float]]
) -> None:
    sites = [replace(site, members=each) for each in crowds]
    _, *rounds = [[await cost(each) for each in sites] for _ in range(load.ROUNDS + 1)]
    _print_row(name, rounds)


async def _fireball(folder: Path, bystanders: list[Member]) -> None:
    [gm] = [replace(each, manages=True) for each in members_of(1, 1, first_server=2)]
    async with load.site(folder, [*bystanders, gm], WATCHED) as site:
        await site.discord.ask(gm, "campaign set", game="5e", level=5)
        await site.discord.ask(gm, "seed", archetype="wizard")
        print(HEADING)
        for about in ("on 20 ogres, the first since the start", "on 20 ogres"):
            await site.discord.ask(gm, "fight start", monsters="20 ogres")
            case = Case(gm, "cast", {"spell": "fireball", "target": "ogres"}, "Ogre 20", about)
            await measure(replace(site, members=bystanders), case)
            await site.discord.ask(gm, "fight end")


def _print_row(name: str, rounds: list[list[float]]) -> None:
    old, new = (median(side) for side in zip(*rounds, strict=True))
    print(f"| {name} | {old:.2f} ms | {new:.2f} ms | {median(b / a for a, b in rounds):.2f} |", flush=True)


async def main(folder: Path) -> None:
    swords, fifth = await populate(folder, 2 * _MEMBERS, servers=1), await _populate_5e(folder)
    async with load.site(folder, [*swords, *fifth]) as site:
        print(f"Start to the first Swords & Magic sheet: {load.cpu_seconds([site.process.pid]):.2f} s")
        print(
            f"The first 5e sheet, which reads its book: {await _milliseconds(replace(site, members=fifth), 1):.0f} ms"
        )
        print("| `/sheet` | Swords & Magic | 5e, level 20 | Ratio |\n|---|---|---|---|")
        await _sheets("Seen lately", site, (swords[:_PLAYING], fifth[:_PLAYING]), _milliseconds)
        await _sheets("After a wound", site, (swords[:_PLAYING], fifth[:_PLAYING]), _wounded_milliseconds)
        await _sheets("Not seen lately, a draft", site, (swords, fifth), _milliseconds)
        memory = peak_megabytes(site.process.pid)
    await _put_in_play(folder, [*swords[_PLAYING:], *fifth[_PLAYING:]])
    async with load.site(folder, [*swords, *fifth]) as site:
        await _sheets("Not seen lately, in play", site, (swords[_PLAYING:], fifth[_PLAYING:]), _milliseconds)
    print(f"Peak memory, with both books: {memory:.0f} MB")
    await _fireball(folder, swords[:20])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
