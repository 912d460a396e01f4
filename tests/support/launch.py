"""The installed `sheetsmith` in a process of its own, pointed at a stand-in and at nothing else."""

import asyncio
import os
import re
import signal
import sysconfig
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import PIPE, STDOUT

from bot import Settings
from tests.support.forks import Fork, fork
from tests.support.limits import PATIENCE_SECONDS
from tests.support.standin import TOKEN, StandIn

SHEETSMITH = os.environ.get("SHEETSMITH_COMMAND") or str(Path(sysconfig.get_path("scripts"), "sheetsmith"))


def peak_megabytes(pid: int) -> float:
    """The most memory that a process has held. Linux only."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


class Process:
    def __init__(self, process: asyncio.subprocess.Process | Fork) -> None:
        self.pid = process.pid
        self.log = ""
        self._process = process
        self._reading = asyncio.create_task(self._read())

    async def _read(self) -> None:
        assert self._process.stdout
        async for line in self._process.stdout:
            self.log += line.decode()

    async def logs(self, text: str) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.log:
                if self._reading.done():
                    raise RuntimeError(f"It ended without logging {text!r}:\n{self.log}")
                await asyncio.sleep(0.01)

    async def exit_status(self) -> int:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.shield(self._reading)
            return await self._process.wait()

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        with suppress(ProcessLookupError):
            self._process.send_signal(how)
        return await self.exit_status()

    def workers(self) -> list[int]:
        listed = (path.read_text() for path in Path(f"/proc/{self.pid}/task").glob("*/children"))
        children = [int(pid) for text in listed for pid in text.split()]
        return [pid for pid in children if b"cogs.core.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]


@asynccontextmanager
async def launched(
    discord: StandIn, folder: Path, command: Sequence[str] = (SHEETSMITH,), afresh: bool = False, **settings: str
) -> AsyncIterator[Process]:
    """Started in `folder`, and killed at the end if it is still there. Unless `afresh`, `sheetsmith` is forked."""
    outside = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
    addresses = {"DISCORD_API_URL": discord.api_url, "DISCORD_GATEWAY_URL": discord.gateway_url}
    environment = outside | {"DISCORD_TOKEN": TOKEN} | settings | addresses
    if afresh or command[0] != SHEETSMITH:
        start = asyncio.create_subprocess_exec(*command, cwd=folder, env=environment, stdout=PIPE, stderr=STDOUT)
        process = Process(await start)
    else:
        process = Process(await fork(command[1:], folder, environment))
    try:
        yield process
    finally:
        await process.stop(signal.SIGKILL)


@asynccontextmanager
async def running(
    discord: StandIn, folder: Path, command: Sequence[str] = (SHEETSMITH,), afresh: bool = False, **settings: str
) -> AsyncIterator[Process]:
    """Launched, and ready for commands."""
    discord.connected.clear()
    async with launched(discord, folder, command, afresh, **settings) as process:
        await process.logs("Connected")
        await discord.connected.wait()
        yield process
