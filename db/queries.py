"""The statements that read and write rows, in SQL that both engines take.

A value is `?` or `?1`. `{}` stands for many rows at once, whose columns are `column1`, `column2` and so on.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from db.rows import (
    NOBODY,
    ActiveCharacter,
    ChannelKey,
    Document,
    DocumentKind,
    HistoryLine,
    MemberKey,
    OwnedCharacter,
    Row,
    Ticket,
    Writes,
)
from rules.engine.fight import UNDO_DEPTH

TICKETS_A_SERVER = 1000
# A campaign goes by its name only where its server has another.
_CAMPAIGN_NAME = """CASE WHEN directory.guild_id < 0 OR EXISTS (
    SELECT 1 FROM directory AS other WHERE other.server_id = directory.server_id AND other.archived = 0
    AND other.guild_id < 0
) THEN directory.name END"""
_MEMBERS = f"""
SELECT column1, campaigns.settings, homebrew.mark, members.record, {_CAMPAIGN_NAME}, in_first.record,
    c.id, c.name, c.status, c.version, c.data, fighters.channel_id
FROM ({{}}) AS asked
LEFT JOIN directory ON directory.guild_id = column2
LEFT JOIN members AS in_first ON column2 < 0 AND in_first.guild_id = directory.server_id AND in_first.user_id = column3
LEFT JOIN campaigns ON campaigns.guild_id = column2
LEFT JOIN homebrew ON homebrew.guild_id = column2
LEFT JOIN members ON members.guild_id = column2 AND members.user_id = column3
LEFT JOIN characters AS c ON c.guild_id = members.guild_id AND c.user_id = members.user_id
LEFT JOIN fighters ON fighters.character_id = c.id
"""
_FIGHTS = """
SELECT column1, (SELECT count(*) FROM fights WHERE guild_id = column2), version, data
FROM ({}) AS asked LEFT JOIN fights ON guild_id = column2 AND channel_id = column3
"""
# A record is searched as text, since it may be damaged.
_PARTY = """
SELECT members.user_id, c.id, c.name, c.status FROM members
JOIN characters AS c ON c.id = (
    SELECT coalesce(min(CASE WHEN instr(record, '"recent":["' || id || '"') > 0 THEN id END), min(id))
    FROM characters WHERE guild_id = members.guild_id AND user_id = members.user_id
)
WHERE members.guild_id = ? AND instr(record, '"' || c.id || '":"npc"') = 0 ORDER BY members.user_id
"""
_OWNED = f"""
SELECT guild_id, id, characters.name, coalesce(server_id, guild_id), {_CAMPAIGN_NAME}
FROM members JOIN characters USING (guild_id, user_id) LEFT JOIN directory USING (guild_id)
WHERE user_id = ? ORDER BY guild_id, instr(record, id), id
"""
_HISTORY = """
SELECT at, character_name, actor_id, note FROM history
WHERE guild_id = ? AND user_id IN (?, ?) AND coalesce(character_id = ?, TRUE)
ORDER BY id DESC LIMIT ? OFFSET ?
"""
_AT_PLACES = "(guild_id, channel_id) IN (SELECT column1, column2 FROM ({}) AS given)"
# They run in this order. The columns of an ON CONFLICT come first in its row.
_WRITES = {
    "directory": """INSERT INTO directory (guild_id, server_id, name, archived) {}
        ON CONFLICT (guild_id) DO UPDATE SET name = excluded.name, archived = excluded.archived""",
    "claims": """INSERT INTO claims (server_id, channel_id, guild_id) {}
        ON CONFLICT (server_id, channel_id) DO UPDATE SET guild_id = excluded.guild_id""",
    "freed_claims": "DELETE FROM claims WHERE (server_id, guild_id) IN (SELECT column1, column2 FROM ({}) AS given)",
    "gms": "INSERT INTO gms (guild_id, user_id) {}",
    "former_gms": "DELETE FROM gms WHERE (guild_id, user_id) IN (SELECT column1, column2 FROM ({}) AS given)",
    "campaigns": """INSERT INTO campaigns (guild_id, settings) {}
        ON CONFLICT (guild_id) DO UPDATE SET settings = excluded.settings""",
    "homebrew": """INSERT INTO homebrew (guild_id, mark, data) {}
        ON CONFLICT (guild_id) DO UPDATE SET mark = excluded.mark, data = excluded.data""",
    "records": """INSERT INTO members (guild_id, user_id, record) {}
        ON CONFLICT (guild_id, user_id) DO UPDATE SET record = excluded.record""",
    "characters": """INSERT INTO characters (id, guild_id, user_id, name, status, version, data) {}
        ON CONFLICT (id) DO UPDATE
        SET name = excluded.name, status = excluded.status, version = excluded.version, data = excluded.data""",
    # Given a character, its server, its old player and its new one. What the old one did is now marked as theirs.
    "given": """UPDATE characters SET user_id = column4 FROM ({}) AS given WHERE id = column1;
        UPDATE history SET user_id = column4, actor_id = coalesce(actor_id, column3) FROM ({}) AS given
        WHERE user_id = column3 AND guild_id = column2 AND character_id = column1""",
    "undo_steps": "INSERT INTO undo (character_id, version, note, data) {}",
    # Given a character and a version: its steps from that version on.
    "undone": """DELETE FROM undo WHERE (character_id, version) IN (
        SELECT character_id, version FROM ({}) AS given JOIN undo ON character_id = column1 AND version >= column2)""",
    "deleted": "DELETE FROM characters WHERE id IN ({})",
    "history": "INSERT INTO history (guild_id, user_id, character_id, character_name, actor_id, at, note) {}",
    "ended_fights": f"DELETE FROM fights WHERE {_AT_PLACES}",
    "fights": """INSERT INTO fights (guild_id, channel_id, version, data) {}
        ON CONFLICT (guild_id, channel_id) DO UPDATE SET version = excluded.version, data = excluded.data""",
    "recast_fights": f"DELETE FROM fight_users WHERE {_AT_PLACES}; DELETE FROM fighters WHERE {_AT_PLACES}",
    "fight_users": "INSERT INTO fight_users (guild_id, channel_id, user_id) {}",
    "fighters": """INSERT INTO fighters (character_id, guild_id, channel_id)
        SELECT column1, column2, column3 FROM ({}) AS given JOIN characters ON id = column1""",
    "used_steps": "DELETE FROM fight_steps WHERE id IN ({})",
    "fight_steps": "INSERT INTO fight_steps (guild_id, channel_id, data) {}",
    # Given a server and a channel: all but its newest steps.
    "old_steps": f"""DELETE FROM fight_steps WHERE id IN (
        SELECT id FROM ({{}}) AS given JOIN fight_steps ON guild_id = column1 AND channel_id = column2 AND id <= (
            SELECT id FROM fight_steps WHERE guild_id = column1 AND channel_id = column2
            ORDER BY id DESC LIMIT 1 OFFSET {UNDO_DEPTH:d}))""",
    "used_tickets": "DELETE FROM tickets WHERE id IN ({})",
    "tickets": "INSERT INTO tickets (id, guild_id, members, actor_id, at, data) {}",
    "used_documents": """DELETE FROM documents
        WHERE (guild_id, kind, id) IN (SELECT column1, column2, column3 FROM ({}) AS given)""",
    "documents": """INSERT INTO documents (guild_id, kind, id, name, user_id, at, due, data) {}
        ON CONFLICT (guild_id, kind, id) DO UPDATE SET due = excluded.due, data = excluded.data""",
    "map_pictures": "INSERT INTO map_pictures (guild_id, id, data) {}",
    # Given a campaign: the pictures that nothing in it names any more.
    "unused_pictures": """DELETE FROM map_pictures WHERE guild_id IN ({}) AND NOT EXISTS (
        SELECT 1 FROM (
            SELECT guild_id, data FROM fights UNION ALL SELECT guild_id, data FROM fight_steps
            UNION ALL SELECT guild_id, data FROM documents WHERE kind = 'prepared'
        ) AS uses WHERE uses.guild_id = map_pictures.guild_id AND instr(uses.data, map_pictures.id) > 0)""",
    "log": "INSERT INTO log (guild_id, user_id, mark, at, note) {}",
    "unlogged": "DELETE FROM log WHERE (guild_id, mark) IN (SELECT column1, column2 FROM ({}) AS given)",
    "interactions": "INSERT INTO interactions (id, at) {}",
    "erasures": "INSERT INTO erasures (id) {} ON CONFLICT DO NOTHING",
}
_CAP_TICKETS = """
DELETE FROM tickets WHERE number IN (
    SELECT number FROM ({{}}) AS given JOIN tickets ON guild_id = column1
    AND number <= (SELECT number FROM tickets WHERE guild_id = column1 ORDER BY number DESC LIMIT 1 OFFSET {most:d})
)
"""
# The key rises with time, so only the old end of the table is read.
_PRUNE = """
DELETE FROM {table} WHERE {key} IN (
    SELECT {key} FROM {table}
    WHERE {key} < coalesce((SELECT {key} FROM {table} WHERE at >= ? ORDER BY {key} LIMIT 1), 9223372036854775807) {free}
)
"""
_USER_LOG = {
    "history": """SELECT CAST(guild_id AS TEXT) AS server, character_name, at, note
        FROM history WHERE user_id = ? ORDER BY id""",
    "actions_as_gm": """SELECT CAST(guild_id AS TEXT) AS server, at, note
        FROM history WHERE actor_id = ? ORDER BY id""",
    "gm_of": "SELECT CAST(guild_id AS TEXT) AS server FROM gms WHERE user_id = ?",
    "undo_steps": """SELECT name AS character_name, note, undo.data AS before FROM members
        JOIN characters USING (guild_id, user_id) JOIN undo ON character_id = id WHERE user_id = ?""",
    "tickets": """SELECT CAST(guild_id AS TEXT) AS server, at, data FROM ticket_users JOIN tickets ON number = ticket
        WHERE user_id = ?1 AND instr(replace(replace(members, '[', ' '), ']', ','), ' ' || user_id || ',') > 0
        UNION ALL SELECT CAST(guild_id AS TEXT), at, data FROM documents WHERE user_id = ?1 AND kind = 'loot'
        ORDER BY at""",
    "prepared_fights": """SELECT CAST(guild_id AS TEXT) AS server, name, at, data
        FROM documents WHERE user_id = ? AND kind = 'prepared' ORDER BY at""",
    "log": "SELECT CAST(guild_id AS TEXT) AS server, at, note FROM log WHERE user_id = ? ORDER BY id",
    "fights": """SELECT CAST(guild_id AS TEXT) AS server, CAST(channel_id AS TEXT) AS channel, data
        FROM fight_users JOIN fights USING (guild_id, channel_id) WHERE user_id = ?""",
    "fight_steps": """SELECT CAST(guild_id AS TEXT) AS server, CAST(channel_id AS TEXT) AS channel, data
        FROM fight_users JOIN fight_steps USING (guild_id, channel_id) WHERE user_id = ? ORDER BY id""",
}
_VERSIONS = """
SELECT guild_id, record FROM members WHERE user_id = ?1
UNION ALL SELECT version, id FROM members JOIN characters USING (guild_id, user_id) WHERE user_id = ?1
UNION ALL SELECT max(id), 'history' FROM history WHERE user_id = ?1 GROUP BY user_id
UNION ALL SELECT max(id), 'actions' FROM history WHERE actor_id = ?1 GROUP BY actor_id
UNION ALL SELECT 1, 'tickets' FROM ticket_users WHERE user_id = ?1 GROUP BY user_id
UNION ALL SELECT at, id FROM documents WHERE user_id = ?1
UNION ALL SELECT max(id), 'log' FROM log WHERE user_id = ?1 GROUP BY user_id
UNION ALL SELECT guild_id, 'gm' FROM gms WHERE user_id = ?1
UNION ALL SELECT channel_id, 'fights' FROM fight_users WHERE user_id = ?1
ORDER BY 1, 2
"""
_ERASE = (
    "DELETE FROM members WHERE user_id = ?",
    "DELETE FROM gms WHERE user_id = ?",
    "DELETE FROM history WHERE user_id = ?",
    "DELETE FROM documents WHERE user_id = ?",
    "DELETE FROM log WHERE user_id = ?",
    "UPDATE history SET actor_id = 0 WHERE actor_id = ?",
    "DELETE FROM tickets WHERE number IN (SELECT ticket FROM ticket_users WHERE user_id = ?)",
)
# Every table that `_ERASE` or a fight's erasure changes.
_EVERY_USER = """
SELECT user_id FROM members UNION SELECT user_id FROM history UNION SELECT user_id FROM ticket_users
UNION SELECT user_id FROM fight_users UNION SELECT actor_id FROM history WHERE actor_id IS NOT NULL
UNION SELECT user_id FROM documents UNION SELECT user_id FROM log
UNION SELECT user_id FROM gms
"""
_KEY_WIDTHS = {
    kind: len(key[1].split(",")) for kind, sql in _WRITES.items() if (key := re.search(r"ON CONFLICT \((.*?)\)", sql))
}


class Queries(ABC):
    """Every read. On a connection that has begun a transaction, every write too."""

    _SKIP_LOCKED = ""
    """Ends a SELECT, so that it passes over rows that another process is changing."""

    @abstractmethod
    async def run(self, sql: str, *values: object) -> list[Any]: ...

    @abstractmethod
    async def select_for(self, sql: str, rows: Sequence[Sequence[int]]) -> list[Any]:
        """In one statement, however many rows."""

    @abstractmethod
    async def run_for(self, sql: str, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def pages(self, size: int, sql: str, *values: object) -> AsyncIterator[list[dict[str, Any]]]:
        """The last page is short, or empty."""

    async def _column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in await self.run(sql, *values)]

    async def members(self, keys: Sequence[MemberKey]) -> Iterable[Row]:
        """As of one moment, a row for each character of each key, or one with no character.

        A row begins with the key's index. What is not stored is None.
        """
        return await self.select_for(_MEMBERS, [(index, *key) for index, key in enumerate(keys)])

    async def homebrew(self, guild_id: int) -> Row:
        [row] = await self.run("SELECT mark, data FROM homebrew WHERE guild_id = ?", guild_id)
        return tuple(row)

    async def fights(self, places: Sequence[ChannelKey]) -> Iterable[Row]:
        """For each: its index, how many fights its campaign has, and its fight's version and data, or None."""
        return await self.select_for(_FIGHTS, [(index, *place) for index, place in enumerate(places)])

    async def map_picture(self, guild_id: int, picture_id: str) -> str:
        sql = "SELECT data FROM map_pictures WHERE guild_id = ? AND id = ?"
        return "".join(await self._column(sql, guild_id, picture_id))

    async def fight_channels(self, guild_id: int) -> list[int]:
        sql = "SELECT channel_id FROM fights WHERE guild_id = ? ORDER BY channel_id"
        return await self._column(sql, guild_id)

    async def fights_of(self, user_id: int) -> list[ChannelKey]:
        """Those that name a user, on every server."""
        sql = "SELECT guild_id, channel_id FROM fight_users WHERE user_id = ?"
        return [(row[0], row[1]) for row in await self.run(sql, user_id)]

    async def last_step(self, place: ChannelKey) -> Row | None:
        sql = "SELECT id, data FROM fight_steps WHERE guild_id = ? AND channel_id = ? ORDER BY id DESC LIMIT 1"
        return next(iter(await self.run(sql, *place)), None)

    async def fight_steps(self, place: ChannelKey) -> list[str]:
        sql = "SELECT data FROM fight_steps WHERE guild_id = ? AND channel_id = ? ORDER BY id"
        return await self._column(sql, *place)

    async def user_ids(self, guild_id: int) -> list[int]:
        sql = "SELECT user_id FROM members WHERE guild_id = ? ORDER BY user_id"
        return await self._column(sql, guild_id)

    async def guild_ids(self, user_id: int) -> list[int]:
        sql = "SELECT guild_id FROM members WHERE user_id = ? ORDER BY guild_id"
        return await self._column(sql, user_id)

    async def owned(self, user_id: int) -> list[OwnedCharacter]:
        """A user's characters by campaign, each one's active character first. None is loaded."""
        return [OwnedCharacter(*row) for row in await self.run(_OWNED, user_id)]

    async def campaign_label(self, guild_id: int) -> tuple[int, str | None]:
        """A campaign's server and, if that has others, its name."""
        rows = await self.run(f"SELECT server_id, {_CAMPAIGN_NAME} FROM directory WHERE guild_id = ?", guild_id)
        return (rows[0][0], rows[0][1]) if rows else (guild_id, None)

    async def is_archived(self, guild_id: int) -> bool:
        return bool(await self.run("SELECT 1 FROM directory WHERE guild_id = ? AND archived = 1", guild_id))

    async def party(self, guild_id: int) -> list[ActiveCharacter]:
        """Each member's active character, retired or not. No character is loaded."""
        return [ActiveCharacter(*row) for row in await self.run(_PARTY, guild_id)]

    async def _tickets(self, where: str, *values: object) -> list[Ticket]:
        rows = await self.run(f"SELECT id, guild_id, members, actor_id, at, data FROM tickets {where}", *values)
        return [Ticket(key, guild_id, tuple(json.loads(members)), *rest) for key, guild_id, members, *rest in rows]

    async def ticket(self, guild_id: int, ticket_id: str) -> Ticket | None:
        return next(iter(await self._tickets("WHERE id = ? AND guild_id = ?", ticket_id, guild_id)), None)

    async def _documents(self, where: str, *values: object) -> list[Document]:
        return [Document(*row) for row in await self.run(f"SELECT * FROM documents WHERE {where}", *values)]

    async def document(self, guild_id: int, kind: DocumentKind, key: str) -> Document | None:
        return next(iter(await self._documents("guild_id = ? AND kind = ? AND id = ?", guild_id, kind, key)), None)

    async def documents(self, guild_id: int, kind: DocumentKind) -> list[Document]:
        """Oldest first."""
        return await self._documents("guild_id = ? AND kind = ? ORDER BY at, id", guild_id, kind)

    async def documents_due(self, now: int) -> list[Document]:
        return await self._documents("due <= ? ORDER BY due", now)

    async def document_names(self, guild_id: int, kind: DocumentKind) -> dict[str, str]:
        """By id. None is loaded."""
        sql = "SELECT id, name FROM documents WHERE guild_id = ? AND kind = ? ORDER BY name"
        return {row[0]: row[1] for row in await self.run(sql, guild_id, kind)}

    async def log(self, guild_id: int, limit: int) -> list[Row]:
        """The time and the note of each line, newest first."""
        return await self.run("SELECT at, note FROM log WHERE guild_id = ? ORDER BY id DESC LIMIT ?", guild_id, limit)

    async def owner(self, guild_id: int, character_id: str) -> int | None:
        sql = "SELECT user_id FROM characters WHERE id = ? AND guild_id = ?"
        return next(iter(await self._column(sql, character_id, guild_id)), None)

    async def tickets_of(self, user_id: int) -> list[Ticket]:
        """Those that are about a user, or by them."""
        return await self._tickets("JOIN ticket_users ON number = ticket WHERE user_id = ? ORDER BY number", user_id)

    async def last_undo(self, character_id: str) -> Row | None:
        sql = "SELECT version, note, data FROM undo WHERE character_id = ? ORDER BY version DESC LIMIT 1"
        return next(iter(await self.run(sql, character_id)), None)

    async def history(self, key: MemberKey, only: str | None, limit: int, offset: int) -> list[HistoryLine]:
        """Newest first, campaign changes included. `only` leaves out every character but one."""
        return [HistoryLine(*row) for row in await self.run(_HISTORY, *key, NOBODY, only, limit, offset)]

    async def versions(self, user_id: int) -> list[Row]:
        """A few rows that differ after any change to a user's data; none if nothing is kept."""
        return [tuple(row) for row in await self.run(_VERSIONS, user_id)]

    async def user_log(self, user_id: int) -> AsyncIterator[tuple[str, list[dict[str, Any]]]]:
        for name, sql in _USER_LOG.items():
            async for page in self.pages(10 if name == "undo_steps" else 500, sql, user_id):
                yield name, page

    async def seen(self, interaction_ids: Sequence[int]) -> set[int]:
        sql = "SELECT id FROM interactions WHERE id IN ({})"
        return {row[0] for row in await self.select_for(sql, [(each,) for each in interaction_ids])}

    async def erasures(self) -> set[str]:
        return {row[0] for row in await self.run("SELECT id FROM erasures")}

    async def every_user(self) -> list[int]:
        return await self._column(_EVERY_USER)

    async def write(self, writes: Writes) -> None:
        for kind in sorted(writes, key=list(_WRITES).index):
            rows = writes[kind]
            if width := _KEY_WIDTHS.get(kind):  # PostgreSQL changes a row once in a statement.
                rows = list({row[:width]: row for row in rows}.values())
            if kind == "tickets":
                rows = [(*row[:2], json.dumps(row[2]), *row[3:]) for row in rows]
            for statement in _WRITES[kind].split(";") if rows else ():
                await self.run_for(statement, rows)
        if guild_ids := {(row[1],) for row in writes.get("tickets", ())}:
            await self.run_for(_CAP_TICKETS.format(most=TICKETS_A_SERVER), list(guild_ids))

    async def prune(self, interactions_before: int, tickets_before: int) -> None:
        await self.run(_PRUNE.format(table="interactions", key="id", free=self._SKIP_LOCKED), interactions_before)
        await self.run(_PRUNE.format(table="tickets", key="number", free=self._SKIP_LOCKED), tickets_before)

    async def erase_user(self, user_id: int) -> None:
        for sql in _ERASE:
            await self.run(sql, user_id)
