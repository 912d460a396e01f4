"""1,000 servers that each have a pack of 100 entries, beside the same without: `python -m benchmarks.homebrew`."""

import asyncio
import tempfile
from collections.abc import Iterable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import load
from benchmarks.population import guild_ids, populate
from db.edit import Edit, Scope
from db.store import Store
from rules.campaign import Campaign
from rules.character import building, gear
from rules.character.campaign import HouseRules
from rules.character.model import MemberTerms
from rules.content.installed import Entries, InstalledPacks
from rules.games.swords_and_magic import building as skill_buying
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.homebrew import installing, reading, writing
from tests.support.launch import peak_megabytes
from tests.support.payloads import Member

_SERVERS, _CHARACTERS = 1000, 10_000
_MARK = "Qqq"
"""Stands in each name for a server's own letters, so that no two servers share a name or an entry."""


async def _complete_check(site: load.Site, member: Member) -> bool:
    return bool((await site.discord.ask(member, "check", "name", name="a")).body["choices"])


_LOADS = {
    "`/roll 1d20+5`": load.roll,
    "`/sheet`": load.sheet,
    "`/buy`": load.buy,
    "A skill's name and price, completed": load.complete_skill,
    "A check's name, completed": _complete_check,
}


def starters(copies: Iterable[str]) -> Entries:
    """The starter's ten kinds of entry, once for each ending of their names."""
    starter = reading.read_pack(writing.STARTER).entries
    entries: Entries = {}
    for copy in copies:
        text = writing.STARTER.decode()
        for _, name in starter:
            own = f'"{name} {_MARK}{copy}"'
            text = text.replace(f'"{name}"', own).replace(f".{name}]", f".{own}]").replace(f"{name} =", f"{own} =")
        entries |= reading.read_pack(text.encode()).entries
    return entries


def _pack() -> str:
    """Checked and stored as /homebrew add does it."""
    entries = starters("abcdefghij")
    assert len(entries) == 100
    return installing.with_pack(Campaign().book, reading.ParsedPack("Marsh", entries)).model_dump_json()


def _equip(edit: Edit, race: str, skill: str, weapon: str) -> None:
    """Every active character takes a race, a skill and a weapon, so that both sites have as much to work out."""
    for roster in edit.rosters.values():
        entry, book = roster.find(), roster.book
        character = building.set_race(roster.sheet(entry.character), race)
        character = character.but(gear=gear.add(book, character.gear, weapon, 1))
        rich = SwordsSheet(book, character, MemberTerms(rules=HouseRules(xr=1000)))
        roster.save(entry, skill_buying.set_skill(rich, book.skills.find(skill), rich.score(skill) + 1), "Equipped")


def _prepare(edit: Edit, pack: str | None, letters: str) -> None:
    if pack is None:
        return _equip(edit, "Half-Orc", "Appraise", "Sickle")
    edit.set_packs(InstalledPacks.model_validate_json(pack.replace(_MARK, letters)), 1, "Added")
    return _equip(edit, *(f"{name} {letters}a" for name in ("Marshfolk", "Foraging", "Eel Spear")))


async def _site_data(folder: Path, pack: str | None) -> list[Member]:
    members = await populate(folder, _CHARACTERS, _SERVERS)
    db = Store.at(folder / "sheetsmith.db")
    await db.open()
    try:
        for number, guild_id in enumerate(guild_ids(_SERVERS)):
            letters = "".join(chr(ord("k") + int(digit)) for digit in f"{number:03}")
            await db.edit(Scope(guild_id, everyone=True), partial(_prepare, pack=pack, letters=letters))
    finally:
        await db.close()
    return members


async def main(folder: Path) -> None:
    async with AsyncExitStack() as running:
        sites = []
        for name, pack in (("plain", None), ("packs", _pack())):
            members = await _site_data(folder / name, pack)
            sites.append(await running.enter_async_context(load.site(folder / name, members)))
        plain, packs = sites
        print("| | No packs | Packs | Ratio (quartiles) |\n|---|---|---|---|")
        for name, run in _LOADS.items():
            await load.compare(name, (packs, run), (plain, run))
        print(f"| Peak memory | {' | '.join(f'{peak_megabytes(site.process.pid):.0f} MB' for site in sites)} | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
