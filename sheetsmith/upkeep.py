"""What a running bot does unasked: it makes the host's erasures, looks for unserved shards, and sees to backups."""

import asyncio
import time

from cogs.core.client import Client
from db import expiry
from db.errors import StorageError
from db.sqlite.daily import DailyCopies
from sheetsmith.log import log
from sheetsmith.ownership import Ownership
from sheetsmith.settings import Settings

_EVERY_SECONDS = 2
_BACKUP_SECONDS = 600
"""How often it looks whether a backup is due, or tries one again that failed."""


class Upkeep:
    def __init__(self, bot: Client, settings: Settings) -> None:
        self._bot, self._settings, self._next_backup = bot, settings, 0.0
        is_backed_up = settings.backup_keep and not settings.database_url
        self._copies = (
            DailyCopies(settings.database_path, settings.backup_dir, settings.backup_keep) if is_backed_up else None
        )
        self.backup_trouble = ""
        """Why the backup that is due was not made."""
        self._erasures_size = 0
        self.unserved: list[int] = []
        """The shards that are not this process's, and that no other has had connected lately."""

    def connected(self) -> set[int]:
        return {shard_id for shard_id, shard in self._bot.shards.items() if not shard.is_closed()}

    async def run(self) -> None:
        while True:
            try:
                await self._erase()
                if self._bot.shard_ids:
                    await self._check_shards(self._bot.shard_ids)
            except (StorageError, OSError) as error:  # /healthz and every command report it already.
                log.debug("Upkeep is put off: %s", error)
            if time.time() >= self._next_backup:
                self._next_backup = time.time() + _BACKUP_SECONDS
                if self._copies:
                    await self._back_up(self._copies)
                if not self.backup_trouble:  # Or an old copy might be the only one.
                    await self._delete_expired()
            await asyncio.sleep(_EVERY_SECONDS)

    async def _back_up(self, copies: DailyCopies) -> None:
        before, ownership = self.backup_trouble, Ownership(self._settings, self._bot.application_id, copies.folder)
        try:
            ownership.check()
            ownership.take()
            made, self.backup_trouble = await copies.take_if_due(), ""
        except StorageError as error:
            made, self.backup_trouble = None, str(error)
        if made:
            log.info("Backed up to %s", made)
        elif self.backup_trouble and not before:
            log.warning("The daily backup was skipped, and is tried again every 10 minutes: %s", self.backup_trouble)

    async def _delete_expired(self) -> None:
        try:
            for copy in await asyncio.to_thread(expiry.delete_expired, self._settings.database_path.resolve()):
                log.info("Deleted %s, which was kept for %s days", copy, expiry.DAYS)
        except OSError as error:
            log.warning("Cannot delete an old copy of the database: %s", error)

    async def _erase(self) -> None:
        path = self._bot.db.erasure_list.path
        if path.exists() and (size := path.stat().st_size) != self._erasures_size:
            await self._bot.db.catch_up_on_erasures()
            self._erasures_size, self._next_backup = size, 0  # The backups get the longer list.

    async def _check_shards(self, own: list[int]) -> None:
        count = self._bot.shard_count
        served = await self._bot.db.served_shards(count, self.connected())
        before, self.unserved = self.unserved, sorted(set(range(count)) - served - set(own))
        if self.unserved and self.unserved != before:
            log.warning("No process serves shards %s of %s, so their servers get no answer", self.unserved, count)
        elif before and not self.unserved:
            log.info("Every shard has a process")
