"""What can go wrong in the store, whatever its engine."""

from rules.errors import RuleError


class StorageError(Exception):
    """The database cannot be used. The message is one line for whoever hosts the bot."""


def check_schema(database: object, version: int, known: int, may_be_older: bool = True) -> None:
    if version > known:
        raise StorageError(
            f"{database} comes from a newer Sheetsmith (schema {version}; this one knows {known}). "
            "Upgrade Sheetsmith, or restore an older backup."
        )
    if version < known and not may_be_older:
        raise StorageError(f"{database} is empty, or from an older Sheetsmith. Start the bot on it once.")


class AlreadyRunning(StorageError):
    """A bot has the SQLite file."""


class StorageFault(StorageError):
    """One read or edit failed, and changed nothing."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause
        """In words for a player."""


class Unconfirmed(StorageFault):
    """The database was lost as it committed, so the edit may have been made after all."""


class AlreadyDone(Exception):
    """Another delivery of the same interaction made this change, and answers for it."""


class Unreadable(RuleError):
    """Something stored is not valid. The message names it, and the way out."""
