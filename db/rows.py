"""The shapes of rows, as they are read and written."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

MemberKey = tuple[int, int]
"""A campaign's id and a user's."""
ChannelKey = tuple[int, int]
"""A campaign's id and a channel's."""
NOBODY = 0
"""The user id under which a campaign's own history is kept."""
Row = Sequence[Any]
DocumentKind = Literal["loot", "prepared", "nudge"]


class HistoryLine(NamedTuple):
    at: int
    character_name: str | None
    actor_id: int | None
    note: str


class ActiveCharacter(NamedTuple):
    """A member's active character."""

    user_id: int
    character_id: str
    name: str
    status: str


class OwnedCharacter(NamedTuple):
    """One of a user's characters, on whichever server."""

    guild_id: int
    id: str
    name: str
    server_id: int
    campaign_name: str | None
    """None if its server has only the one."""


class Ticket(NamedTuple):
    """What a button needs to know, kept for it."""

    id: str
    guild_id: int
    members: tuple[int, ...]
    """Whom it is about."""
    actor_id: int
    at: int
    data: str
    """JSON, which means nothing to the store."""


class Document(NamedTuple):
    """Something that a campaign keeps until it is removed."""

    guild_id: int
    kind: DocumentKind
    id: str
    name: str
    """For lists, which then need not parse it."""
    user_id: int
    """Who wrote it, and takes it along when their data is erased; or NOBODY."""
    at: int
    due: int | None
    """When a reminder is to be sent."""
    data: str
    """JSON, which means nothing to the store."""


class Writes(dict[str, list[Row]]):
    """Rows to write, by the name of their statement in db/queries.py, which gives their columns and their order."""

    def add(self, statement: str, *rows: Row) -> None:
        self.setdefault(statement, []).extend(rows)

    def merge(self, other: "Writes") -> None:
        for statement, rows in other.items():
            self.add(statement, *rows)
