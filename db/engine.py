"""What the store asks of a database. An engine moves rows of text and numbers, and parses none of them."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

Key = tuple[int, int]
"""A server's id and a user's."""
Place = tuple[int, int]
"""A server's id and a channel's."""
NOBODY = 0
"""The user id under which a campaign's own history is kept."""
Row = Sequence[Any]


class Event(NamedTuple):
    at: int
    character_name: str | None
    actor_id: int | None
    note: str


class Seat(NamedTuple):
    """A member's active character."""

    user_id: int
    character_id: str
    name: str
    status: str


class Owned(NamedTuple):
    """One of a user's characters, on whichever server."""

    guild_id: int
    id: str
    name: str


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


@dataclass(slots=True)
class Writes:
    """Rows to write, in this order."""

    campaigns: list[Row] = field(default_factory=list)
    """Server, settings."""
    homebrew: list[Row] = field(default_factory=list)
    """Server, mark, data."""
    records: list[Row] = field(default_factory=list)
    """Server, user, record."""
    characters: list[Row] = field(default_factory=list)
    """Id, server, user, name, status, version, data."""
    undo_steps: list[Row] = field(default_factory=list)
    """Character, version, note, data."""
    undone: list[Row] = field(default_factory=list)
    """Character, and the version from which on its undo steps go."""
    deleted: list[Row] = field(default_factory=list)
    """Character."""
    events: list[Row] = field(default_factory=list)
    """Server, user, character, its name, actor, time, note."""
    ended_fights: list[Row] = field(default_factory=list)
    """Server, channel."""
    fights: list[Row] = field(default_factory=list)
    """Server, channel, version, data."""
    recast_fights: list[Row] = field(default_factory=list)
    """Server, channel: its users and fighters are cleared, for those below."""
    fight_users: list[Row] = field(default_factory=list)
    """Server, channel, user."""
    fighters: list[Row] = field(default_factory=list)
    """Character, server, channel. One that has been deleted is passed over."""
    used_steps: list[Row] = field(default_factory=list)
    """Id."""
    fight_steps: list[Row] = field(default_factory=list)
    """Server, channel, data."""
    kept_steps: list[Row] = field(default_factory=list)
    """Server, channel, and how many of its newest steps stay."""
    used_tickets: list[Row] = field(default_factory=list)
    """Id."""
    tickets: list[Ticket] = field(default_factory=list)
    interactions: list[Row] = field(default_factory=list)
    """Id, time."""
    erasures: list[Row] = field(default_factory=list)
    """Id."""


class Reader(Protocol):
    async def members(self, keys: Sequence[Key]) -> Iterable[Row]:
        """As of one moment, a row for each character of each key, or one with no character.

        A row is the key's index, the server's settings and the mark of its homebrew, the member's record, and the
        character's id, name, status, version, data and the channel of its fight. What is not stored is None.
        """

    async def homebrew(self, guild_id: int) -> Row:
        """Mark and data, for a server that has a mark. Such a row is never deleted."""

    async def fights(self, places: Sequence[Place]) -> Iterable[Row]:
        """For each place: its index, how many fights its server has, and its fight's version and data, or None."""

    async def fight_channels(self, guild_id: int) -> list[int]: ...

    async def fights_of(self, user_id: int) -> list[Place]: ...

    async def last_step(self, place: Place) -> Row | None:
        """Id, data."""

    async def fight_steps(self, place: Place) -> list[str]:
        """Oldest first."""

    async def user_ids(self, guild_id: int) -> list[int]: ...

    async def guild_ids(self, user_id: int) -> list[int]: ...

    async def owned(self, user_id: int) -> list[Owned]:
        """By server, the active one first."""

    async def party(self, guild_id: int) -> list[Seat]: ...

    async def ticket(self, guild_id: int, ticket_id: str) -> Ticket | None: ...

    async def tickets_with(self, guild_id: int, key: str, since: int) -> list[str]: ...

    async def tickets_of(self, user_id: int) -> list[Ticket]:
        """Those that are about a user, or by them."""

    async def last_undo(self, character_id: str) -> Row | None:
        """Version, note, data."""

    async def history(self, key: Key, only: str | None, limit: int, offset: int) -> list[Event]: ...

    async def versions(self, user_id: int) -> list[Row]:
        """A few rows that differ after any change to a user's data; none if nothing is kept."""

    async def seen(self, interaction_ids: Sequence[int]) -> set[int]:
        """Those that are stored."""

    async def erasures(self) -> set[str]: ...

    async def every_user(self) -> list[int]: ...


class Transaction(Reader, Protocol):
    async def write(self, writes: Writes) -> None: ...

    async def keep_newest_tickets(self, guild_ids: Iterable[int], most: int) -> None: ...

    async def prune(self, interactions_before: int, tickets_before: int) -> None: ...

    async def erase_user(self, user_id: int) -> None: ...


class Database(Protocol):
    @property
    def reader(self) -> Reader:
        """Sees only what is committed, and never waits for a writer."""

    def transaction(self, guild_ids: Iterable[int] = ()) -> AbstractAsyncContextManager[Transaction]:
        """No other process changes these servers meanwhile. On disk when the block ends, or not made at all."""


class _Opens(Protocol):
    async def open(self) -> None: ...

    async def close(self) -> None: ...


_T = TypeVar("_T", bound=_Opens)


@asynccontextmanager
async def opened(database: _T) -> AsyncIterator[_T]:
    """An engine or a store, open for the length of a block."""
    await database.open()
    try:
        yield database
    finally:
        await database.close()


class Engine(Database, _Opens, Protocol):
    """It raises StorageError when it cannot open, and StorageFault afterwards."""

    path: Path
    """DATABASE_PATH. On either engine, the files that go with the database are named after it."""

    def reserved(self, guild_id: int) -> AbstractAsyncContextManager[Database]:
        """Keeps other bots off one server, for long work and then one transaction, on disk when this block ends."""

    def snapshot(self) -> AbstractAsyncContextManager[Reader]:
        """Several reads as of one moment."""

    def user_log(self, user_id: int) -> AsyncIterator[tuple[str, list[dict[str, Any]]]]: ...

    async def served_shards(self, count: int, own: Iterable[int]) -> set[int]:
        """Notes that this process has `own` connected, and returns the shards that any process has had lately."""

    async def scrub(self) -> bool:
        """Clears deleted text out of the files. False if it cannot yet, and will go on trying."""
