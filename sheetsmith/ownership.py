"""Keeping two bots' files apart. If they shared them, each would make the other's erasures and drop its backups.

A file notes the Discord application and the database that last used a place. A host may change either one, as for a
new application or a restore. When both differ, it is another bot.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from db.errors import StorageError
from sheetsmith.settings import Settings


def _database(settings: Settings, folder: Path) -> str:
    """A digest of where the data is. A new password, or moving the bot's whole folder, does not change it."""
    if settings.database_url:
        url = urlsplit(settings.database_url.get_secret_value())
        options = sorted(each for each in parse_qsl(url.query) if "password" not in each[0])
        place = repr((url.username, url.netloc.rpartition("@")[2], url.path, options))
    else:
        place = str(settings.database_path.resolve())
        with suppress(ValueError):  # On Windows, they may be on different drives.
            place = os.path.relpath(place, folder)
    return hashlib.sha256(os.fsencode(place)).hexdigest()[:16]


class Ownership:
    """Of the files that are named after the database: those beside it, or else those in the folder of `backups`."""

    def __init__(self, settings: Settings, application_id: int | None, backups: Path | None = None) -> None:
        database = settings.database_path.resolve()
        folder, self._setting = (backups.resolve(), "BACKUP_DIR") if backups else (database.parent, "DATABASE_PATH")
        self._note = folder / f"{database.name}-owner"
        self._ours = [str(application_id), _database(settings, folder)]

    def _noted(self) -> list[str]:
        with suppress(OSError):
            return self._note.read_text(encoding="latin-1").split()
        return []

    def check(self) -> None:
        if (noted := self._noted()) and not set(noted) & set(self._ours):
            raise StorageError(
                f"Another bot, with another database, keeps its files in {self._note.parent}. Give this one a "
                f"{self._setting} of its own. If it is the same bot after all, delete {self._note}."
            )

    def take(self) -> None:
        if self._noted() != self._ours:
            with suppress(OSError):  # Then no other file can be written there either.
                self._note.parent.mkdir(parents=True, exist_ok=True)
                self._note.write_text(" ".join(self._ours) + "\n", encoding="ascii")
