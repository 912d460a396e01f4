"""A user's data as one JSON document, compressed as it is read, so that it is never whole in memory."""

import asyncio
import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from cogs.core.replies import File
from cogs.privacy.withholding import is_own_ticket, own_record, without_asked_rolls
from db.entry import Entry
from db.roster import Roster
from db.store import Store
from rules.errors import RuleError
from rules.transfer import portable

_NAME = "sheetsmith-data.json"
_COMPRESS_ABOVE = 5_000_000
_PART_BYTES = 9_000_000
"""Discord takes a file of 10 MiB."""


def _json(value: object) -> str:
    """`json.dumps` would keep Python's lock from the event loop for several times as long."""
    return to_json(value).decode()


def _character(roster: Roster, entry: Entry) -> str:
    if entry.is_readable:
        with suppress(RuleError):  # Its homebrew may be damaged, and the user must still get the character.
            return _json(portable(roster.sheet(entry.character), roster.macros))
    return _json({"name": entry.name, "damaged": entry.data})


def _rows(rows: Iterable[str], first: bool = True) -> Iterator[str]:
    """Items of a list, each on a line."""
    for number, row in enumerate(rows):
        yield "\n" if first and not number else ",\n"
        yield row


def _server(roster: Roster, place: dict[str, str], first: bool) -> Iterator[str]:
    about: dict[str, Any] = {**place, "record": own_record(roster.record)}
    if roster.damaged_record is not None:
        about["damaged_record"] = without_asked_rolls(roster.damaged_record)
    yield from _rows([_json(about).removesuffix("}") + ', "characters": ['], first)
    yield from _rows(_character(roster, entry) for entry in roster.by_recency)
    yield "]}"


async def _place(store: Store, guild_id: int) -> dict[str, str]:
    """A campaign's server and, if that has others, its name."""
    server_id, name = await store.query.campaign_label(guild_id)
    return {"server": str(server_id)} | ({"campaign": name} if name else {})


async def _with_places(store: Store, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """As they are read, rows have their campaign's id under `server`."""
    places = {key: await _place(store, int(key)) for key in {row["server"] for row in rows if "server" in row}}
    return [row | places.get(row.get("server"), {}) for row in rows]


async def everything(store: Store, user_id: int) -> list[File]:
    """One file, or if Discord would not take that, its parts in order."""
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6) as stream:

        async def write(pieces: Iterable[str]) -> None:
            await asyncio.to_thread(stream.writelines, map(str.encode, pieces))

        stream.write(f'{{"user": "{user_id}",\n"servers": ['.encode())
        for number, guild_id in enumerate(await store.query.guild_ids(user_id)):
            await write(_server(await store.read((guild_id, user_id)), await _place(store, guild_id), not number))
        section, is_empty, own_ids = "", True, {each.id for each in await store.query.owned(user_id)}
        async for name, rows in store.user_log(user_id):
            if name != section:
                stream.write(f'],\n"{name}": ['.encode())
                section, is_empty = name, True
            if name == "tickets":
                rows = [row for row in rows if "data" not in row or is_own_ticket(row["data"], own_ids)]
            elif name == "history":
                rows = [row | {"note": without_asked_rolls(row["note"])} for row in rows]
            await write(_rows(map(_json, await _with_places(store, rows)), is_empty))
            is_empty = is_empty and not rows
        stream.write(b"]}\n")
        size = stream.tell()
    data = packed.getvalue()
    if size <= _COMPRESS_ABOVE:
        return [File(_NAME, await asyncio.to_thread(gzip.decompress, data))]
    if len(data) <= _PART_BYTES:
        return [File(f"{_NAME}.gz", data)]
    starts = range(0, len(data), _PART_BYTES)
    return [File(f"{_NAME}.gz.{n:03}", data[start : start + _PART_BYTES]) for n, start in enumerate(starts, 1)]
