"""Rows as release 2 stored them, converted by the migration on both engines."""

import json
import sqlite3
from contextlib import closing

import asyncpg
import pytest

from db.postgres import schema as postgres_schema
from db.postgres.engine import Postgres
from db.sqlite import schema as sqlite_schema
from db.sqlite.engine import SQLite
from db.store import Store
from rules.character.problems import problems

NO_XR = {"rules": {"xr": 0}}
DWARF = {"scores": [10, 15, 10, 14, 10, 13], "race": "Dwarf", "seed": "Rogue"}
OWN_KEYS = {"replaces": True, "hp": 7}
PACKS = {
    "packs": {"Ours": {"monsters": {"Goblin": json.dumps(OWN_KEYS)}}},
    "replaced": {"monsters": {"Goblin": json.dumps({"hp": 7, "ac": 13, "attack": 15, "modifiers": "resist cold 5"})}},
    "withdrawn": {},
}
CHARACTERS = {
    "dwarf": (1, {"build": DWARF}),
    "awarded": (1, {"build": DWARF, "terms": NO_XR, "career": [{"kind": "award", "amount": 1}]}),
    "trained": (1, {"terms": NO_XR, "career": [{"kind": "training", "amount": 1, "skill": "Dodge"}]}),
    "older": (2, {"name": "\u3164", "gear": [{"name": "+1 longsword"}, {"name": "+1 Dagger", "as_named": True}]}),
}
ROWS = [
    "INSERT INTO tickets (id, guild_id, members, actor_id, at, data) VALUES ('pile', 2, '[9]', 9, 5, '{\"lots\":[]}')",
    "INSERT INTO campaigns VALUES (1, '{\"xr\": 0}'), (2, '{\"xr\": 100}'), (3, '{\"table\": \"5e\"}'), (4, '[')",
    f"INSERT INTO homebrew VALUES (1, 'old', '{json.dumps(PACKS)}')",
    "INSERT INTO members VALUES (1, 9, '{}'), (2, 9, '{}')",
    *(
        "INSERT INTO characters (id, guild_id, user_id, name, version, data) "
        f"VALUES ('{key}', {server}, 9, 'x', 1, '{data}')"
        for key, server, data in (
            *((key, server, json.dumps({"name": key} | fields)) for key, (server, fields) in CHARACTERS.items()),
            ("damaged", 2, "{not JSON"),
        )
    ),
]


def before_games(migrations):
    return migrations[: [path.stem.partition("_")[2] for path in migrations].index("games")]


@pytest.fixture(params=["sqlite", "postgres"])
async def upgraded(request, tmp_path):
    path, is_sqlite = tmp_path / "sheetsmith.db", request.param == "sqlite"
    engine, where = (SQLite, [path]) if is_sqlite else (Postgres, [request.getfixturevalue("postgres_url"), path])
    old = engine(*where, before_games((sqlite_schema if is_sqlite else postgres_schema).MIGRATIONS))
    await old.open()
    await old.close()
    if is_sqlite:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(";".join(ROWS))
    else:
        connection = await asyncpg.connect(where[0])
        await connection.execute(";".join(ROWS))
        await connection.close()
    store = Store(engine(*where))
    await store.open()
    yield store
    await store.close()


async def test_every_row_gets_its_game_and_keeps_its_figures(upgraded):
    rosters = [await upgraded.read((server, 9)) for server in (1, 2, 3, 4)]
    assert [each.campaign.given.get("game") for each in rosters] == ["freeform", "swords-and-magic", "freeform", None]
    assert rosters[3].damaged_settings == "[" and rosters[1].entries["damaged"].data == "{not JSON"

    sheets = {key: rosters[0].sheet(entry.character) for key, entry in rosters[0].entries.items()}
    for sheet in (sheets["dwarf"], sheets["awarded"]):
        assert (sheet.character.game, problems(sheet), sheet.race.speed) == ("freeform", [], 20)
        assert tuple(sheet.scores.values()) == (10, 15, 12, 14, 10, 11)
    assert (sheets["trained"].character.game, sheets["trained"].xr_spent) == ("swords-and-magic", 2)
    goblin = rosters[0].book.sections["monsters"]["Goblin"]
    assert (goblin.hp, goblin.ac, goblin.attack, goblin.modifiers) == (7, 13, 4, ())

    older = rosters[1].entries["older"].character
    assert older.name.startswith("Unnamed ")
    assert [item.name for item in older.gear] == ["+1 longsword (no bonus)", "+1 Dagger"]
    assert rosters[1].book.ware(older.gear[0].name) is None


async def test_treasure_keeps_the_id_that_its_buttons_have(upgraded):
    [pile] = await upgraded.query.documents(2, "loot")
    assert (pile.id, pile.user_id, pile.data) == ("pile", 9, '{"lots":[]}')
    assert await upgraded.query.ticket(2, "pile") is None
