"""The PostgreSQL engine. Only its modules need the `postgres` extra."""

from pathlib import Path
from typing import TYPE_CHECKING

from db.errors import StorageError

if TYPE_CHECKING:
    from db.postgres.engine import Postgres


def storable(value: object) -> object:
    """PostgreSQL's text cannot hold NUL, and one row with it would fail every edit in its batch."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def engine_for(url: str, path: Path, guest: bool = False) -> "Postgres":
    try:
        from db.postgres.engine import Postgres
    except ModuleNotFoundError as error:
        raise StorageError(
            f"PostgreSQL needs the `postgres` extra ({error}). In the checkout, run: pip install '.[postgres]'"
        ) from None
    return Postgres(url, path, guest=guest)
