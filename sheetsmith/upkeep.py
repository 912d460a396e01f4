"""What a running bot does every few seconds: it makes the host's erasures, and looks for unserved shards."""

import asyncio

from cogs.core.client import Client
from db.errors import StorageError
from sheetsmith.log import log

_EVERY_SECONDS = 2


class Upkeep:
    def __init__(self, bot: Client) -> None:
        self._bot = bot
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
            await asyncio.sleep(_EVERY_SECONDS)

    async def _erase(self) -> None:
        path = self._bot.db.erasure_list.path
        if path.exists() and (size := path.stat().st_size) != self._erasures_size:
            await self._bot.db.catch_up_on_erasures()
            self._erasures_size = size

    async def _check_shards(self, own: list[int]) -> None:
        count = self._bot.shard_count
        served = await self._bot.db.served_shards(count, self.connected())
        before, self.unserved = self.unserved, sorted(set(range(count)) - served - set(own))
        if self.unserved and self.unserved != before:
            log.warning("No process serves shards %s of %s, so their servers get no answer", self.unserved, count)
        elif before and not self.unserved:
            log.info("Every shard has a process")
