"""The list of erasures, which stops a backup from bringing back a user who has since erased their data.

It is a file beside the database, so a restore leaves it alone. Each line has an erasure's random id, a salt, and a
salted hash of the user's id. The database stores the ids of the erasures that it has had, and a backup lacks the later
ones. `Store.catch_up_on_erasures` makes those again.
"""

import hashlib
import os
import re
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from db.errors import StorageError

_LINE = re.compile(r"([0-9a-f]{16}) ([0-9a-f]{32}) ([0-9a-f]{64})")


class ListedErasure(NamedTuple):
    id: str
    salt: str
    user_hash: str


def new_id() -> str:
    return secrets.token_hex(8)


def _hash(salt: str, user_id: int) -> str:
    return hashlib.sha256(f"{salt}{user_id}".encode()).hexdigest()


def listed_users(erasures: Sequence[ListedErasure], user_ids: Iterable[int]) -> list[int]:
    """Those of `user_ids` whom the erasures are about."""
    salts, hashes = {each.salt for each in erasures}, {each.user_hash for each in erasures}
    return [user_id for user_id in user_ids if any(_hash(salt, user_id) in hashes for salt in salts)]


class ErasureList:
    def __init__(self, database: Path) -> None:
        self.path = Path(f"{database.resolve()}-erased")

    def read(self) -> list[ListedErasure]:
        try:
            text = self.path.read_text(encoding="latin-1") if self.path.exists() else ""
        except OSError as error:
            raise StorageError(f"Cannot read {self.path}: {error.strerror}.") from error
        return [ListedErasure(*found) for found in _LINE.findall(text)]

    def add(self, erasure_id: str, user_id: int) -> None:
        """Lines share a salt, so that finding their users takes one hash for each user."""
        salt = next((each.salt for each in self.read()), secrets.token_hex(16))
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="ascii") as file:
                print(erasure_id, salt, _hash(salt, user_id), file=file, flush=True)
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(f"Cannot write {self.path}: {error.strerror}.") from error
