"""Statements, run on an asyncpg connection."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import cache
from itertools import count
from typing import Any

from db.postgres import storable
from db.queries import Queries
from db.rows import Row

Connection = Any
"""A pool's stand-in for one has no type at run time."""
_TYPES: dict[type, str] = {int: "bigint", str: "text", bytes: "bytea"}


@cache
def _numbered(sql: str) -> str:
    numbers = count(1)
    return re.sub(r"\?(\d*)", lambda mark: f"${mark[1] or next(numbers)}", sql)


@cache
def _from_arrays(sql: str, kinds: tuple[str | None, ...]) -> str:
    """A column of nothing but None has no array, as it has no type."""
    names = [f"column{n}" for n, kind in enumerate(kinds, 1) if kind]
    columns = (f"column{n}" if kind else f"NULL AS column{n}" for n, kind in enumerate(kinds, 1))
    arrays = (f"?::{kind}[]" for kind in kinds if kind)
    return sql.format(f"SELECT {', '.join(columns)} FROM unnest({', '.join(arrays)}) AS arrays ({', '.join(names)})")


class PostgresQueries(Queries):
    _SKIP_LOCKED = "FOR UPDATE SKIP LOCKED"

    def __init__(self, connected: Callable[[], AbstractAsyncContextManager[Connection]]) -> None:
        """`connected` gives the connection for each statement. Whoever lends that turns its errors into faults."""
        self._connected = connected

    async def run(self, sql: str, *values: object) -> list[Any]:
        async with self._connected() as connection:
            rows: list[Any] = await connection.fetch(_numbered(sql), *map(storable, values))
        return rows

    async def select_for(self, sql: str, rows: Sequence[Row]) -> list[Any]:
        columns = list(zip(*rows, strict=True))
        kinds = tuple(next((_TYPES[type(each)] for each in column if each is not None), None) for column in columns)
        arrays = [[*map(storable, c)] if kind == "text" else c for c, kind in zip(columns, kinds, strict=True) if kind]
        return await self.run(_from_arrays(sql, kinds), *arrays) if rows else []

    async def run_for(self, sql: str, rows: Sequence[Row]) -> None:
        await self.select_for(sql, rows)

    async def pages(self, size: int, sql: str, *values: object) -> AsyncIterator[list[dict[str, Any]]]:
        """Inside a transaction, and one at a time."""
        async with self._connected() as connection:
            await connection.execute(f"DECLARE pages NO SCROLL CURSOR FOR {_numbered(sql)}", *values)
            fetch = await connection.prepare(f"FETCH {size:d} FROM pages")  # Not cached, as its columns differ.
            while True:
                page = [dict(row) for row in await fetch.fetch()]
                yield page
                if len(page) < size:
                    break
            await connection.execute("CLOSE pages")
