"""What the store promises, on every engine."""

import asyncio
import threading
import time

import pytest

from db import queries
from db.edit import Delivery, Scope
from db.errors import AlreadyDone
from db.loaded import TICKET_SECONDS
from db.rows import ActiveCharacter
from db.store import INTERACTION_SECONDS, Erasure
from rules.character.model import Character, Health, Item, Step
from rules.errors import RuleError
from tests.db.support import ANA, BO, BOTH, EVERYONE, GM, SERVER, create, names, together, wound, wound_all, wounds
from tests.support.limits import PATIENCE_SECONDS


@pytest.fixture
def later(monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now + seconds)


async def add_ticket(store, members=(2, 3), guild_id=SERVER):
    return await store.edit(Scope(guild_id), lambda edit: edit.add_ticket(members, GM, '{"damage": 1}'))


async def tickets_about(store, user_id):
    return sum([len(rows) async for kind, rows in store.user_log(user_id) if kind == "tickets"])


async def ticket(store, ticket_id, guild_id=SERVER):
    return await store.edit(Scope(guild_id, ticket=ticket_id), lambda edit: edit.ticket)


@pytest.mark.parametrize("scope", [BOTH, EVERYONE], ids=["two members", "everyone"])
async def test_members_change_together_or_not_at_all(store, scope):
    def refuse(edit):
        wound_all(edit)
        made.append(edit.add_ticket([2], GM, "1"))
        raise RuleError("No.")

    made = []
    with pytest.raises(RuleError):
        await store.edit(scope, refuse)
    assert await wounds(store) == [0, 0] and await ticket(store, made[0]) is None
    await store.edit(scope, wound_all)
    await store.open()
    assert await wounds(store) == [1, 1]


async def test_edits_at_once_each_see_those_before_and_a_refused_one_leaves_no_trace(store):
    def refuse(roster):
        create("Ghost")(roster)
        raise RuleError("No.")

    edits = [store.edit(scope, wound_all) for scope in (BOTH, EVERYONE, BOTH, Scope(SERVER, (2,), ticket="none"))]
    outcomes = await together(store.edit_member(ANA, refuse), store.edit_member(ANA, wound), *edits)
    assert isinstance(outcomes[0], RuleError) and await wounds(store) == [5, 3] and await names(store) == ["Vex"]


async def test_the_campaign_changes_only_in_its_scope(store):
    def change(edit):
        edit.set_campaign(edit.campaign.set(min_total=70), GM, "Changed")

    with pytest.raises(AssertionError):
        await store.edit(BOTH, change)
    edits = store.edit(EVERYONE, change), store.edit_member(ANA, lambda r: r.rules.min_total)
    assert await together(*edits) == [None, 70] and (await store.read((SERVER + 1, 2))).rules.min_total == 0


async def test_other_servers_go_on_during_an_edit_of_everyone(store):
    started, finish = threading.Event(), threading.Event()

    def slowly(edit):
        started.set()
        assert finish.wait(PATIENCE_SECONDS)
        wound_all(edit)

    big = asyncio.create_task(store.edit(EVERYONE, slowly))
    await asyncio.to_thread(started.wait)
    here = asyncio.create_task(store.edit_member(ANA, wound))
    await store.edit_member((SERVER + 1, 2), create("Ash"))
    assert await wounds(store) == [0, 0]
    finish.set()
    assert await together(big, here) == [None, None] and await wounds(store) == [2, 1]


async def test_a_read_sees_nothing_before_its_commit_and_a_cancelled_transaction_is_rolled_back(store, engine):
    written = asyncio.Event()

    async def stop_halfway():
        async with engine.transaction() as transaction:
            await transaction.erase_user(2)
            written.set()
            await asyncio.Future()

    task = asyncio.create_task(stop_halfway())
    await written.wait()
    assert await names(store) == ["Vex"]
    task.cancel()
    await store.edit_member(ANA, create("Ash"))
    assert await names(store) == ["Ash", "Vex"]


@pytest.mark.parametrize(
    "change",
    [
        lambda r: wound(r, 100_001),
        lambda r: r.create(Character(name="Ash").but(gear=(Item(name="Rope"),) * 501)),
        lambda r: r.create(Character(name="Ash").but(health=Health().but(failures=3))),
        lambda r: r.save(r.active, r.active.character.but(gear=(Item(name="Rope").but(quantity=0),)), ""),
        lambda r: r.save(r.active, r.active.character.but(terms="easy"), ""),
        lambda r: r.set_record(r.record.but(rolls_made="many")),
    ],
    ids=["a number", "a length", "a new character", "inside a list", "a wrong kind", "a record"],
)
async def test_nothing_invalid_is_written(store, change):
    with pytest.raises(RuleError, match="past what can be stored, so nothing was changed"):
        await store.edit_member(ANA, change)
    assert await wounds(store) == [0, 0] and await names(store) == ["Vex"]


@pytest.mark.parametrize("scope", [BOTH, EVERYONE], ids=["two members", "everyone"])
async def test_an_interaction_delivered_twice_changes_things_once(store, scope, later):
    first = Delivery(77)
    outcomes = await together(store.edit(scope, wound_all, first), store.edit(scope, wound_all, Delivery(77)))
    assert isinstance(outcomes[1], AlreadyDone) and await wounds(store) == [1, 1]
    await store.edit(scope, wound_all, first)  # One command may make several edits.
    await store.open()
    later(INTERACTION_SECONDS - 20)
    await store.edit_member(BO, wound)
    with pytest.raises(AlreadyDone):
        await store.edit(scope, wound_all, Delivery(77))
    assert await wounds(store) == [2, 3]
    later(INTERACTION_SECONDS + 20)
    await store.edit_member(BO, wound)
    await store.edit(scope, wound_all, Delivery(77))  # Its id has been pruned.
    assert await wounds(store) == [3, 5]


async def test_a_ticket_brings_its_members_and_two_taps_count_once(store):
    def tap(edit):
        if edit.ticket is None:
            return sorted(edit.rosters)
        wound_all(edit)
        edit.remove_ticket()
        return sorted(edit.rosters)

    ticket_id = await add_ticket(store)
    await store.open()
    kept = await ticket(store, ticket_id)
    assert (kept.members, kept.actor_id, kept.data) == ((2, 3), GM, '{"damage": 1}')
    assert await ticket(store, ticket_id, SERVER + 1) is None
    scope = Scope(SERVER, ticket=ticket_id)
    assert await together(store.edit(scope, tap), store.edit(scope, tap)) == [[2, 3], []]
    assert await wounds(store) == [1, 1]


async def test_tickets_are_kept_for_a_time_and_up_to_a_number(store, later, monkeypatch):
    monkeypatch.setattr(queries, "TICKETS_A_SERVER", 2)
    elsewhere = await add_ticket(store, [3], SERVER + 1)
    made = [await add_ticket(store, [2]) for _ in range(3)]
    later(TICKET_SECONDS - 20)
    assert [bool(await ticket(store, one)) for one in made] == [False, True, True]
    assert await ticket(store, elsewhere, SERVER + 1)
    later(TICKET_SECONDS + 20)
    assert await ticket(store, made[2]) is None
    await add_ticket(store, [2])
    assert await tickets_about(store, 2) == 1


@pytest.mark.parametrize("user_id", [3, GM], ids=["a member", "the actor"])
async def test_a_ticket_is_its_members_to_export_and_an_erasure_leaves_it_to_the_others(store, user_id):
    ticket_id, other = await add_ticket(store), await store.edit(BOTH, lambda edit: edit.add_ticket([2], 2, "1"))
    assert [await tickets_about(store, user) for user in (2, 3, GM)] == [2, 1, 0]
    await store.erase_user(user_id)
    assert await store.mark(user_id) == "" and bool(await ticket(store, other)) == (user_id != 2)
    left = await ticket(store, ticket_id)
    assert {*left.members, left.actor_id} - {0} == {2, 3, GM} - {user_id}


async def test_the_party_is_each_members_active_character(store):
    ash = await store.edit_member(ANA, lambda roster: roster.create(Character(name="Ash", status="playing")))
    await store.edit_member(BO, lambda roster: roster.delete(roster.active))
    await store.edit_member((SERVER + 1, 3), create("Far"))
    assert await store.query.party(SERVER) == [ActiveCharacter(2, ash.id, "Ash", "playing")]


@pytest.mark.parametrize(
    "change",
    [
        create("Ash"),
        lambda r: r.save(r.active, Character(name="Vax"), ""),
        lambda r: r.set_record(r.record.but(rolls_made=1)),
    ],
    ids=["a new character", "a change with no history", "the record"],
)
async def test_an_erasure_takes_only_the_data_that_was_agreed_to(store, change):
    mark = await store.mark(2)
    await store.edit_member(ANA, change)
    assert await store.erase_user(2, mark) is Erasure.CHANGED and await names(store)
    mark = await store.mark(2)
    await store.edit_member(BO, wound)
    assert [await store.erase_user(2, mark) for _ in "12"] == [Erasure.DONE] * 2
    assert await store.mark(2) == "" and await names(store, BO) == ["Pike"]


async def test_an_edit_of_a_very_large_character_leaves_the_loop_free_and_keeps_its_place_in_the_batch(store):
    await store.edit_member(ANA, create("Ash"))
    await store.edit_member(BO, create("Pike"))
    long_career = (Step(kind="award", amount=1),) * 3000
    await store.edit_member(ANA, lambda r: r.save(r.active, r.active.character.but(career=long_career), "Aged"))

    def wound_and_tell(roster):
        wound(roster)
        return roster.active.character.health.damage, threading.current_thread() is threading.main_thread()

    told = await asyncio.gather(*(store.edit_member(key, wound_and_tell) for key in (ANA, BO, ANA, BO)))
    assert told == [(1, False), (1, True), (2, False), (2, True)]


async def test_waiting_for_edits_returns_once_those_before_it_are_stored(store):
    await store.edit_member(ANA, create("Ash"))
    edits = [asyncio.create_task(store.edit_member(ANA, wound)) for _ in range(40)]
    await asyncio.sleep(0)
    await store.wait_for_edits(SERVER)
    assert all(each.done() for each in edits)


async def test_a_member_with_5_mb_adds_no_character_and_keeps_what_they_have(store):
    large = Character(name="Big", career=(Step(kind="award", amount=1),) * 3000)
    with pytest.raises(RuleError, match="fill their 5 MB"):
        for _ in range(20):
            await store.edit_member(ANA, lambda roster: roster.create(large))
    entry = await store.edit_member(ANA, lambda roster: roster.save(roster.active, large.but(name="Bigger"), "Renamed"))
    step = await store.last_undo(entry)
    assert step.undone(entry.character).name == "Big" and len(step.data) < 1000, "an undo step leaves out the career"
