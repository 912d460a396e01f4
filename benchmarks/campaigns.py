"""A server with 100 campaigns beside a server with one, each of 5,000 members: `python -m benchmarks.campaigns`."""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks import load
from benchmarks.population import give_drafts, members_of
from db.directory import MAX_CAMPAIGNS, Directory
from db.engine import opened
from db.store import Store
from rules.campaign import Campaign
from tests.support.payloads import Member

_MEMBERS = 5000
_LOADS = {"`/sheet`": load.sheet, "`/buy`": load.buy}


async def _populate(folder: Path, campaigns: int) -> list[Member]:
    """Each campaign has a channel and a GM, and an equal share of the members."""
    members = members_of(_MEMBERS, servers=1)
    server_id = members[0].guild_id

    def start_campaigns(directory: Directory) -> list[int]:
        for number in range(1, campaigns):
            gm_id = members[number].user_id
            directory.claim(directory.create(f"Table {number}", Campaign(), gm_id), server_id + number, gm_id)
        return list(directory.campaigns)

    async with opened(Store.at(folder / "sheetsmith.db")) as db:
        ids = await db.edit_directory(server_id, start_campaigns)
        await give_drafts(db, [(ids[n % campaigns], member.user_id) for n, member in enumerate(members)])
    return [replace(member, channel_id=server_id + n % campaigns) for n, member in enumerate(members)]


async def main(folder: Path) -> None:
    few, many = folder / "one", folder / "many"
    in_one, in_many = await _populate(few, 1), await _populate(many, MAX_CAMPAIGNS)
    async with load.site(few, in_one) as one, load.site(many, in_many) as hundred:
        print(f"| A second | One campaign | {MAX_CAMPAIGNS} | Ratio (quartiles) |\n|---|---|---|---|")
        for name, run in _LOADS.items():
            await load.compare(name, (hundred, run), (one, run))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
