"""A server's campaigns, on both engines and from two processes."""

import asyncio
import threading

import pytest

from db.directory import Origin
from db.edit import Delivery, Scope
from db.engine import opened
from db.errors import AlreadyDone
from db.store import Store
from rules.campaign import Campaign
from rules.errors import RuleError
from tests.db.support import ANA, SERVER, create
from tests.support.limits import PATIENCE_SECONDS

CHANNEL = 70


def start(name):
    def change(directory):
        made = directory.create(name, Campaign(), 9)
        directory.claim(made, CHANNEL, 9)
        return made.id

    return change


def move(edits):
    here, there = (edit.rosters[ANA[1]] for edit in edits)
    entry = here.find("Vex")
    there.create(entry.character)
    here.delete(entry)


@pytest.fixture
async def two(database, postgres_url):
    """Each has its own connections and caches of what it holds, as a process does."""
    one, other = (Store.on_postgres(postgres_url, database) for _ in range(2))
    async with opened(one), opened(other):
        yield one, other


async def test_a_second_delivery_starts_no_second_campaign(store):
    await store.edit_directory(SERVER, start("Crypt"), Delivery(5))
    with pytest.raises(AlreadyDone):
        await store.edit_directory(SERVER, start("Other"), Delivery(5))
    assert len((await store.read_directory(SERVER)).campaigns) == 2


async def test_a_long_edit_of_one_campaign_delays_no_other(store):
    begun, may_end = threading.Event(), threading.Event()
    long = asyncio.create_task(
        store.edit(Scope(SERVER, everyone=True), lambda _: (begun.set(), may_end.wait(PATIENCE_SECONDS)))
    )
    await asyncio.to_thread(begun.wait)
    crypt = await store.edit_directory(SERVER, start("Crypt"))
    await store.edit_member((crypt, 2), create("Mole"))
    assert not long.done()
    may_end.set()
    await long


async def test_two_processes_give_no_name_or_number_twice(two):
    tries = [store.edit_directory(SERVER, start(f"Table {n}")) for n in range(10) for store in two]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert sum(isinstance(each, RuleError) for each in outcomes) == 10
    assert sorted(-each % 100 for each in outcomes if isinstance(each, int)) == list(range(1, 11))


async def test_a_process_sees_at_once_that_a_channel_has_changed_hands(two):
    one, other = two
    origin = Origin(SERVER, 9, -1, CHANNEL, 0, 0)
    assert (await other.locate(origin)).campaign_id == SERVER
    crypt = await one.edit_directory(SERVER, start("Crypt"))
    assert await other.locate(origin) == (crypt, True, False, True, True)


async def test_two_processes_that_move_one_character_leave_one(two):
    one, _ = two
    targets = [await one.edit_directory(SERVER, start(name)) for name in ("Crypt", "Heist")]
    await one.edit_member(ANA, create("Vex"))
    moves = [
        store.edit_across([Scope(SERVER, (ANA[1],)), Scope(target, (ANA[1],))], move)
        for store, target in zip(two, targets, strict=True)
    ]
    assert sum(each is None for each in await asyncio.gather(*moves, return_exceptions=True)) == 1
    [vex] = await one.query.owned(ANA[1])
    assert vex.guild_id in targets


async def test_a_server_that_had_one_campaign_is_looked_up_again_once_it_has_two(store):
    origin = Origin(SERVER, 9, -1, CHANNEL, 0, 0)
    assert [(await store.locate(origin)).campaign_id for _ in range(2)] == [SERVER] * 2
    assert not (await store.locate(origin._replace(number=1))).is_certain
    crypt, *_ = await asyncio.gather(
        store.edit_directory(SERVER, start("Crypt")), *(store.locate(origin._replace(number=1)) for _ in range(9))
    )
    assert (await store.locate(origin)).campaign_id == crypt
