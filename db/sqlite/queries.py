"""Statements, run on an aiosqlite connection."""

import json
import sqlite3
from collections.abc import AsyncIterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, cast

from aiosqlite import Connection

from db.queries import Queries
from db.rows import Row
from db.sqlite.faults import fault

_ROWS_A_STATEMENT = 100


@cache
def _from_json(sql: str, width: int) -> str:
    """Without a LIMIT, SQLite would parse a row again wherever the statement names one of its columns."""
    columns = ", ".join(f"json_extract(value, '$[{n}]') AS column{n + 1}" for n in range(width))
    return sql.format(f"SELECT {columns} FROM json_each(?) LIMIT -1")


class SQLiteQueries(Queries):
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    async def run(self, sql: str, *values: object) -> list[Any]:
        try:
            return cast(list[Any], await self.connection.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise fault(error) from error

    async def select_for(self, sql: str, rows: Sequence[Sequence[int]]) -> list[Any]:
        fetched = await self.run(_from_json(sql, len(rows[0])), json.dumps(rows)) if rows else []
        found = fetched.copy()
        fetched.clear()  # aiosqlite holds its last result until the next is whole, and these can be large.
        return found

    async def run_for(self, sql: str, rows: Sequence[Row]) -> None:
        """Many rows in a statement: `executemany` would win Python's lock back from the event loop for each."""
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[start : start + _ROWS_A_STATEMENT]
            marks = f"({','.join('?' for _ in some[0])})"
            await self.run(sql.format(f"VALUES {','.join([marks] * len(some))}"), *chain.from_iterable(some))

    async def pages(self, size: int, sql: str, *values: object) -> AsyncIterator[list[dict[str, Any]]]:
        """Until they end, this connection sees no newer commit."""
        async with self.connection.execute(sql, values) as cursor:
            columns = [column[0] for column in cursor.description]
            while True:
                page = [dict(zip(columns, row, strict=True)) for row in await cursor.fetchmany(size)]
                yield page
                if len(page) < size:
                    break
