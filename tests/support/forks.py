"""`sheetsmith` as a real process without the second that its imports take: forked from one that has done them."""

import asyncio
import ctypes
import multiprocessing
import os
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection
from pathlib import Path

import bot
from tests.support import limits

_CAPABILITIES_V3, _DAC_OVERRIDE = 0x20080522, 1 << 1


def _heed_permissions() -> None:
    """Root writes to a read-only file, unless it gives up CAP_DAC_OVERRIDE."""
    libc, header, sets = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    for effective_then_permitted in (0, 1):
        sets[effective_then_permitted] &= ~_DAC_OVERRIDE
    assert libc.capset(header, sets) == 0


def _main(arguments: Sequence[str], folder: Path, environment: Mapping[str, str], output: Connection) -> None:
    for descriptor in (1, 2):
        os.dup2(output.fileno(), descriptor)
    output.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    _heed_permissions()
    limits.apply()
    bot.main(list(arguments))


class Fork:
    """As much of `asyncio.subprocess.Process` as the tests use."""

    def __init__(self, process: multiprocessing.process.BaseProcess, stdout: asyncio.StreamReader) -> None:
        assert process.pid
        self.pid, self.stdout, self._process = process.pid, stdout, process

    def send_signal(self, number: int) -> None:
        if self._process.is_alive():
            os.kill(self.pid, number)

    async def wait(self) -> int:
        while self._process.exitcode is None:
            await asyncio.sleep(0.005)
        return self._process.exitcode


async def fork(arguments: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Fork:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "pytest"])  # A fork imports the main script, which is pytest's.
    reading, writing = context.Pipe(duplex=False)
    process = context.Process(target=_main, args=(arguments, folder, environment, writing))
    with writing:
        process.start()
    stdout = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(stdout), reading)
    return Fork(process, stdout)
