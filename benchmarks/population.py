"""A database full of characters, made through the bot's own rules and storage."""

import asyncio
from functools import partial
from pathlib import Path

from cogs.building import drafts
from db.engine import opened
from db.roster import Roster
from db.rows import MemberKey
from db.store import Store
from rules.character import building
from tests.support.books import BUILT_IN
from tests.support.payloads import Member

_SEEDS = list(BUILT_IN.seeds.entries.values())
_EACH = 2
_FIRST_GUILD, _FIRST_USER = 800_000_000_000_000_000, 600_000_000_000_000_000


def guild_ids(servers: int) -> list[int]:
    return [_FIRST_GUILD + (n << 22) for n in range(servers)]


def _make(roster: Roster, number: int) -> None:
    for n in range(number * _EACH, (number + 1) * _EACH):
        drafts.new_draft(roster, f"Hero {n}")
        draft, seed = drafts.open_draft(roster), _SEEDS[(number + n % _EACH) % len(_SEEDS)]
        draft.save(building.plant(draft.sheet, seed), f"Took the {seed.name} seed")


def members_of(number: int, servers: int, first_server: int = 0) -> list[Member]:
    guilds = guild_ids(first_server + servers)[first_server:]
    return [Member(guilds[n % servers], _FIRST_USER + n) for n in range(number)]


async def give_drafts(db: Store, keys: list[MemberKey]) -> None:
    """Each member gets two drafts. The 22 seeds take turns, and no two characters share a name."""
    for start in range(0, len(keys), 1000):
        batch = enumerate(keys[start : start + 1000], start)
        await asyncio.gather(*(db.edit_member(key, partial(_make, number=n)) for n, key in batch))


async def populate(folder: Path, characters: int, servers: int, first_server: int = 0) -> list[Member]:
    members = members_of(characters // _EACH, servers, first_server)
    async with opened(Store.at(folder / "sheetsmith.db")) as db:
        await give_drafts(db, [(member.guild_id, member.user_id) for member in members])
    return members
