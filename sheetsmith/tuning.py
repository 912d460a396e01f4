"""Settings of Python and of its C library, so that the event loop is never held for long, and memory is given back."""

import asyncio
import ctypes
import gc
import platform
import sys
from collections.abc import Callable

_NEVER = 1_000_000_000
_FULL_AFTER = 10
"""Collections of the middle generation, as in Python's own rule."""
_REST_SECONDS, _LOOK_SECONDS, _MOST_LOOKS = 30, 0.1, 300
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_OWN_PAGES_BYTES = 256 * 1024


def tune_python() -> None:
    """Call it once all that lives for ever is loaded. Full collections are then left to `keep_collecting`."""
    # At Python's defaults, the collector takes a seventh of a busy bot's time, most of it on what never dies.
    gc.freeze()
    gc.set_threshold(10_000, 0, _NEVER)
    # While a thread works, the loop waits this long for Python's lock after each of its system calls.
    sys.setswitchinterval(0.001)
    if platform.libc_ver()[0] == "glibc":  # It would keep a heap for each thread, as large as that has ever needed.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _OWN_PAGES_BYTES)
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


async def keep_collecting(is_busy: Callable[[], bool]) -> None:
    """A full collection stops every thread while it looks at all that is alive, so it waits a while for a lull.

    Python would start one just when the most is alive, as in the middle of an edit of every member.
    """
    while True:
        await asyncio.sleep(_REST_SECONDS)
        if gc.get_count()[2] > _FULL_AFTER:
            for _ in range(_MOST_LOOKS):
                if not is_busy():
                    break
                await asyncio.sleep(_LOOK_SECONDS)
            gc.collect()
