"""A server's packs in the store, on every engine."""

import asyncio

from db import books
from db.edit import Scope
from rules.content.installed import InstalledPacks
from tests.db.support import ANA, BO, SERVER, create
from tests.support.books import BUILT_IN


def install(store, *names, server=SERVER):
    packs = InstalledPacks(packs={"Ours": {"races": dict.fromkeys(names, "{}")}})
    return store.edit(Scope(server, everyone=True), lambda edit: edit.set_packs(packs, 9, "Added"))


async def test_a_book_is_kept_until_what_is_stored_differs_whoever_stored_it(store):
    await install(store, "Trollkin")
    first = (await store.read(ANA)).book
    assert (await store.read(BO)).book is first and first.races.get("trollkin")
    assert (await store.read((SERVER + 1, 2))).book is BUILT_IN

    await install(store, "Selkie")  # A write touches no cache, so this is as another process's.
    assert books._cached()[SERVER].packs.over(BUILT_IN) is first
    second = await store.edit_member(ANA, lambda roster: roster.book)
    assert second.races.get("selkie") and not second.races.get("trollkin")


async def test_a_large_book_is_parsed_before_any_command_gets_it_and_the_edit_runs_once(store):
    await install(store, *(f"Race {n}" for n in range(200)))
    seen = []

    def change(roster):
        seen.append(bool(roster.book.races._spelled and "monsters" in vars(roster.book)))
        create("Vex")(roster)

    await asyncio.gather(store.edit_member(ANA, change), store.edit_member(BO, change))
    assert seen == [True, True]


async def test_books_past_the_room_are_let_go_and_read_again(store, monkeypatch):
    monkeypatch.setattr(books, "_ROOM", 1)
    await install(store, "Trollkin")
    first = (await store.read(ANA)).book
    await install(store, "Selkie", server=SERVER + 1)
    await store.read((SERVER + 1, 2))
    again = (await store.read(ANA)).book
    assert again is not first and again.races.get("trollkin")
