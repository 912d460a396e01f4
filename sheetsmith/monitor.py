"""/healthz and /metrics. Neither holds anything of a user's, or a server's."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler

from cogs.core.client import Client, Interaction, Outcome
from db.errors import StorageFault
from sheetsmith.errors import CannotRun
from sheetsmith.log import log
from sheetsmith.upkeep import Upkeep

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10)
_TICK_SECONDS = 0.25
_CHECK_SECONDS = 3
_FAULTS = ("storage_fault", "discord_fault", "bug")


class Monitor:
    def __init__(self, bot: Client, upkeep: Upkeep) -> None:
        self._bot, self._upkeep = bot, upkeep
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._commands = Counter(
            "sheetsmith_commands", "Commands, by how they ended", ["command", "outcome"], registry=registry
        )
        self._errors = Counter("sheetsmith_errors", "Commands that met a fault", ["kind"], registry=registry)
        for kind in _FAULTS:  # So that the first shows as a rise from 0.
            self._errors.labels(kind)
        self._latency = Histogram(
            "sheetsmith_command_seconds", "From a command's start to its reply", buckets=_SECONDS, registry=registry
        )
        self._lag = Histogram(
            "sheetsmith_loop_lag_seconds", "How late the event loop runs a timer", buckets=_SECONDS, registry=registry
        )
        shards = Gauge("sheetsmith_shards_down", "This process's shards that are not connected", registry=registry)
        shards.set_function(self._shards_down)
        unserved = Gauge("sheetsmith_shards_unserved", "Other shards that no process serves", registry=registry)
        unserved.set_function(lambda: len(upkeep.unserved))
        skipped = Gauge("sheetsmith_backup_skipped", "1 while the daily backup cannot be made", registry=registry)
        skipped.set_function(lambda: bool(upkeep.backup_trouble))
        bot.on_answered = self._count

    def _shards_down(self) -> int:
        return len(set(self._bot.shard_ids or range(self._bot.shard_count)) - self._upkeep.connected())

    def _count(self, interaction: Interaction, outcome: Outcome, seconds: float) -> None:
        self._commands.labels(interaction.command.qualified_name if interaction.command else "control", outcome).inc()
        self._latency.observe(seconds)
        if outcome in _FAULTS:
            self._errors.labels(outcome).inc()

    async def _measure_lag(self) -> None:
        while True:
            due = time.perf_counter() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            self._lag.observe(max(time.perf_counter() - due, 0))

    async def _database_trouble(self) -> str | None:
        try:
            await asyncio.wait_for(self._bot.db.check(), _CHECK_SECONDS)
        except StorageFault as fault:
            return fault.cause
        except TimeoutError:
            return "no answer in time"
        return None

    async def _health(self, _: web.Request) -> web.Response:
        if not self._bot.shards:  # The database is opened before the first shard connects.
            return web.Response(text="starting\n", status=503)
        database = await self._database_trouble()
        gateway = f"{down} not connected" if (down := self._shards_down()) else None
        text = f"shards: {gateway or 'ok'}\ndatabase: {database or 'ok'}\n"
        if unserved := self._upkeep.unserved:  # It is no 503, since restarting this process would not help.
            text += f"no process serves shards: {', '.join(map(str, unserved))}\n"
        if trouble := self._upkeep.backup_trouble:
            text += f"backup: skipped: {trouble}\n"
        return web.Response(text=text, status=503 if gateway or database else 200)

    @asynccontextmanager
    async def serving(self, host: str, port: int) -> AsyncIterator[None]:
        app = web.Application()
        app.add_routes([web.get("/healthz", self._health), web.get("/metrics", make_aiohttp_handler(self._registry))])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        ticking = asyncio.create_task(self._measure_lag())
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                raise CannotRun(f"Cannot open METRICS_PORT {port} on METRICS_HOST {host}: {error.strerror}.") from None
            log.info("Serving /healthz and /metrics on %s, port %s", host, port)
            yield
        finally:
            ticking.cancel()
            await runner.cleanup()
