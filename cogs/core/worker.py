"""A process that runs costly jobs one at a time, and is replaced when it dies.

`multiprocessing` does not serve here: its processes inherit the bot's secrets, and run the host's script again.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, cast

T = TypeVar("T")
_SECRETS = ("DISCORD_TOKEN", "DATABASE_URL", "PGPASSWORD")
_GIVE_BACK = {"MALLOC_MMAP_THRESHOLD_": "131072", "MALLOC_ARENA_MAX": "1"}
"""Without this, glibc keeps the memory of the largest pictures that a worker has made, and more for each thread."""


class Worker:
    """A job that takes over `seconds` logs where it is stuck, and ends the process.

    It starts at first use, and gives its memory back after `idle_seconds` with no new job. One that `is_frugal` gives
    back what it can after every job too, which makes a picture take a tenth longer.
    """

    def __init__(self, seconds: float, idle_seconds: float = 15 * 60, is_frugal: bool = True) -> None:
        self._seconds, self._idle_seconds = seconds, idle_seconds
        self._settings = _GIVE_BACK if is_frugal else {}
        self._resting: asyncio.TimerHandle | None = None
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        if self._resting:
            self._resting.cancel()
        # The thread takes the stop in turn, so it never falls in the middle of a job.
        self._resting = asyncio.get_running_loop().call_later(self._idle_seconds, self._thread.submit, self.stop)
        result = await asyncio.wrap_future(self._thread.submit(self._ask, function, arguments))
        if isinstance(result, Exception):
            raise result
        return cast(T, result)

    def _ask(self, function: Callable[..., object], arguments: tuple[object, ...]) -> object:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            environment = {name: value for name, value in os.environ.items() if name.upper() not in _SECRETS}
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "cogs.core.worker_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment | self._settings | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl-C is for the bot, which lets the job finish.
            )
        process = self._process
        assert process.stdin and process.stdout
        try:
            pickle.dump((self._seconds, function, arguments), process.stdin)  # A large file is not copied.
            process.stdin.flush()
            return pickle.load(process.stdout)
        except Exception as error:
            self.stop()
            raise BrokenExecutor("The worker process gave no answer.") from error

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # Leaving the block closes its pipes.
                process.kill()
