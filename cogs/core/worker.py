"""A process that runs costly jobs one at a time, and is replaced when it dies.

`multiprocessing` does not serve here: its processes inherit the bot's secrets, and run the host's script again.
"""

import asyncio
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, cast

T = TypeVar("T")
_SECRETS = ("DISCORD_TOKEN", "DATABASE_URL", "PGPASSWORD")


class Worker:
    """A job that takes over `seconds` logs where it is stuck, and ends the process.

    It starts at first use, and gives its memory back after `idle_seconds` with no new job.
    """

    def __init__(self, seconds: float, idle_seconds: float = 15 * 60) -> None:
        self._seconds, self._idle_seconds = seconds, idle_seconds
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
        job = pickle.dumps((self._seconds, function, arguments))
        if self._process is None or self._process.poll() is not None:
            self.stop()
            environment = {name: value for name, value in os.environ.items() if name.upper() not in _SECRETS}
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl-C is for the bot, which lets the job finish.
            )
        process = self._process
        assert process.stdin and process.stdout
        try:
            process.stdin.write(job)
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


def _work() -> None:
    """In the worker. It ends when the bot does, even by a kill, as its input then closes."""
    gc.set_threshold(50_000)  # At the default, a tenth of its start goes on looking through what it imports.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no process groups.
    if sys.platform != "win32":
        os.nice(10)
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        seconds, function, arguments = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            result = function(*arguments)
        except Exception as error:
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
            result = error
        faulthandler.cancel_dump_traceback_later()
        results.write(pickle.dumps(result))
        results.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _work()
