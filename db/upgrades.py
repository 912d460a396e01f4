"""Conversions of stored JSON. Each goes with a migration, and runs in its transaction, after all of the SQL."""

import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from db.books import mark_of
from db.patches import digest
from db.undo import fingerprint
from rules import upgrades
from rules.character.model import Character
from rules.upgrades import DAMAGED, Json, Server

Run = Callable[..., Awaitable[Iterable[Any]]]
"""Runs a statement, with its arguments as $1, $2, and returns its rows."""
Convert = Callable[[Json, Server], None]

CONVERSIONS: Mapping[str, Mapping[str, Convert]] = {
    "games": {
        "campaigns": upgrades.campaign_game,
        "homebrew": upgrades.freeform_monsters,
        "characters": upgrades.character_to_format_3,
        "undo": upgrades.character_to_format_3,
        "fights": upgrades.fight_game,
        "fight_steps": upgrades.fight_step_game,
        "tickets": upgrades.ticket_to_format_3,
    },
}
"""By a migration's name without its number, and by table. They run in this order."""

_KEYS = {
    "campaigns": ["guild_id"],
    "homebrew": ["guild_id"],
    "characters": ["id"],
    "undo": ["character_id", "version"],
    "fights": ["guild_id", "channel_id"],
    "fight_steps": ["id"],
    "tickets": ["number"],
}
_SERVERS = " UNION ".join(f"SELECT guild_id FROM {table}" for table in _KEYS if table != "undo")


async def _rows(run: Run, table: str, guild_id: int) -> Iterable[Any]:
    """A server's rows of a table: each one's JSON, then its key."""
    where = "character_id IN (SELECT id FROM characters WHERE guild_id = $1)" if table == "undo" else "guild_id = $1"
    return await run(f"SELECT {_column(table)}, {', '.join(_KEYS[table])} FROM {table} WHERE {where}", guild_id)


def _column(table: str) -> str:
    return "settings" if table == "campaigns" else "data"


async def _only_row(run: Run, table: str, guild_id: int) -> Json:
    for text, _ in await _rows(run, table, guild_id):
        with suppress(*DAMAGED):
            return dict(json.loads(text))
    return {}


async def _convert(run: Run, table: str, convert: Convert, guild_id: int, server: Server) -> None:
    where = " AND ".join(f"{name} = ${number}" for number, name in enumerate(_KEYS[table], 2))
    for old, *key in await _rows(run, table, guild_id):
        try:
            convert(data := json.loads(old), server)
            new = _compact(data)
            mark = f", mark = '{mark_of(new)}'" if table == "homebrew" else ""
            new.encode()
        except DAMAGED:
            continue  # It stays as it is, and is reported as damaged when it is read.
        if new != old:
            await run(f"UPDATE {table} SET {_column(table)} = $1{mark} WHERE {where}", new, *key)


def _compact(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


async def _steps_undone(run: Run, guild_id: int) -> list[tuple[int, Json, list[str]]]:
    """Each fight's undo step, newest first: its id, its JSON, and its characters' text as the step left them."""
    texts, found = {key: text for text, key in await _rows(run, "characters", guild_id)}, []
    for text, step_id in sorted(await _rows(run, "fight_steps", guild_id), key=lambda row: -row[1]):
        with suppress(*DAMAGED):
            changed = (step := json.loads(text)).get("characters", ())
            found.append((step_id, step, [texts[each["id"]] for each in changed]))
            texts |= {each["id"]: _compact(json.loads(texts[each["id"]]) | each["fields"]) for each in changed}
    return found


async def _sound_steps(run: Run, guild_id: int) -> set[int]:
    """The steps that could be undone, by release 2's digest of a character's text or by today's."""
    sound = set()
    for step_id, step, texts in await _steps_undone(run, guild_id):
        with suppress(*DAMAGED):
            pairs = zip(step["characters"], texts, strict=True)
            if all(each["became"] == digest(text) or each["became"] == _fingerprint(text) for each, text in pairs):
                sound.add(step_id)
    return sound


def _fingerprint(text: str) -> str:
    return fingerprint(Character.model_validate_json(text))


async def _renew_digests(run: Run, guild_id: int, step_ids: set[int]) -> None:
    """Converting a character is no reason for /fight undo to say that it has changed since."""
    for step_id, step, texts in await _steps_undone(run, guild_id) if step_ids else ():
        with suppress(*DAMAGED):
            if step_id in step_ids:
                for each, text in zip(step["characters"], texts, strict=True):
                    each["became"] = _fingerprint(text)
                await run("UPDATE fight_steps SET data = $1 WHERE id = $2", _compact(step), step_id)


async def convert_rows(run: Run, migrations: Sequence[Path]) -> None:
    """Makes the conversions of these migrations, a server at a time."""
    steps = [step for path in migrations for step in CONVERSIONS.get(path.stem.partition("_")[2], {}).items()]
    for (guild_id,) in await run(_SERVERS) if steps else ():
        packs, sound = await _only_row(run, "homebrew", guild_id), await _sound_steps(run, guild_id)
        for table, convert in steps:
            await _convert(run, table, convert, guild_id, Server(await _only_row(run, "campaigns", guild_id), packs))
        await _renew_digests(run, guild_id, sound)
