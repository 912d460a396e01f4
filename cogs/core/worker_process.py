"""What a `Worker`'s process runs. It imports little, since each worker pays for that in memory."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress


def _next_result() -> object:
    """The job's arguments, which may be a large file, are let go as it ends."""
    seconds, function, arguments = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return function(*arguments)
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return error
    finally:
        faulthandler.cancel_dump_traceback_later()


def _work() -> None:
    """It ends when the bot does, even by a kill, as its input then closes."""
    gc.set_threshold(50_000)  # At the default, a tenth of its start goes on looking through what it imports.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no process groups.
    if sys.platform != "win32":
        os.nice(10)
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        results.write(pickle.dumps(_next_result()))
        results.flush()
        if gc.get_count()[1]:  # A long job has left garbage that Python would not look at for a long while.
            gc.collect()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _work()
