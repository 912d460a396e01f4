"""The copy of the database that a running bot makes each day."""

import re
import shutil
import time
from pathlib import Path

from db.errors import StorageError
from db.sqlite import backups, files

_DAY_SECONDS = 24 * 60 * 60
_SPARE_BYTES = 32_000_000
"""What a copy must leave free, so that it never takes the room that the database needs for its next change."""


class DailyCopies:
    def __init__(self, database: Path, folder: Path | None, keep: int) -> None:
        self._database, self._keep = database.resolve(), keep
        self.folder = folder or self._database.with_name("backups")
        self._name = re.compile(re.escape(self._database.stem) + r"-\d{4}-\d\d-\d\d-\d{6}\.db")

    def _own(self) -> list[Path]:
        """The oldest first. Any other file in the folder is left alone."""
        found = (path for path in self.folder.glob("*.db") if self._name.fullmatch(path.name))
        return sorted(found, key=lambda path: path.stat().st_mtime)

    def _is_due(self) -> bool:
        return not any(abs(time.time() - path.stat().st_mtime) < _DAY_SECONDS for path in self._own())

    async def take_if_due(self) -> Path | None:
        """Older copies go only once a new one has been checked."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._copy_erasures()
            if not self._is_due():
                return None
            for unfinished in self.folder.glob(f"{files.SCRATCH}*"):
                shutil.rmtree(unfinished)
            size = sum(
                file.stat().st_size for file in (self._database, files.beside(self._database, "-wal")) if file.exists()
            )
            if (free := shutil.disk_usage(self.folder).free) < size + _SPARE_BYTES:
                raise StorageError(f"the disk of {self.folder} is too full: {free // 10**6} MB are free")
            target = self.folder / time.strftime(f"{self._database.stem.replace('%', '%%')}-%Y-%m-%d-%H%M%S.db")
            await backups.backup(self._database, target)
            for old in [path for path in self._own() if path != target][: 1 - self._keep or None]:
                old.unlink()
        except OSError as error:
            raise StorageError(f"cannot write in {self.folder}: {error.strerror}") from error
        return target

    def _copy_erasures(self) -> None:
        """The copies may outlive the database's own disk, and a restore must still know who has been erased."""
        listed = files.beside(self._database, "-erased")
        copy = self.folder / listed.name
        if listed.exists() and listed != copy.resolve():
            backups.merge_erasures(listed, copy)
