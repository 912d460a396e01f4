"""Storage faults, in words that a player or a host can act on."""

import sqlite3

_CAUSES = {
    sqlite3.SQLITE_BUSY: "the database is locked by another program",
    sqlite3.SQLITE_FULL: "the database's disk is full",
    sqlite3.SQLITE_IOERR: "the database's disk is full or failing",
    sqlite3.SQLITE_READONLY: "the database or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the database's folder is missing or read-only",
    sqlite3.SQLITE_CORRUPT: "the database file is damaged",
    sqlite3.SQLITE_NOTADB: "the database file is damaged, or is not a database",
}


class StorageError(Exception):
    """The database cannot be used. The message is one line for whoever hosts the bot."""


def cause(error: sqlite3.Error) -> str:
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "the database reported a fault")
