"""The bot's time limits, lengthened so that no test turns on how fast or busy the machine is.

A test of what happens at a limit shortens it, as in `@pytest.mark.limits(lock_wait=0.1)`, and keeps the cause in place
until it has seen the result. The benchmarks, and a bot that is launched `afresh`, keep the real limits.
"""

import asyncio
import json
import os
from collections.abc import Callable
from typing import Any

from cogs.core import answering, replies
from cogs.fights import board_updates
from cogs.maps import showing
from db.postgres import engine as postgres
from db.sqlite import files
from sheetsmith import assembly, cli, monitor, running

PATIENCE_SECONDS = 120
"""How long a test waits for something that has to happen."""
VARIABLE = "SHEETSMITH_TEST_LIMITS"
"""In the environment, the limits that the present test has set, as JSON."""
_LONG_SECONDS = 100
_LIMITS = {
    "lock_wait": (files, "LOCK_WAIT_SECONDS"),
    "stall": (answering, "_STALL_AFTER_SECONDS"),
    "map_stall": (showing, "_STALL_AFTER_SECONDS"),
    "repeat": (replies, "_REPEAT_AFTER_SECONDS"),
    "last_boards": (board_updates, "_FINISH_SECONDS"),
    "last_commands": (running, "_FINISH_SECONDS"),
    "gateway": (running, "_GATEWAY_SECONDS"),
    "registration": (assembly, "_REGISTER_SECONDS"),
    "health_check": (monitor, "_CHECK_SECONDS"),
    "erasure": (cli, "_WAIT_FOR_BOT_SECONDS"),
    "postgres_connection": (postgres, "_CONNECT_SECONDS"),
    "postgres_statement": (postgres, "_STATEMENT_SECONDS"),
}
REAL = {name: getattr(*place) for name, place in _LIMITS.items()}


def apply(change: Callable[[Any, str, Any], None] = setattr) -> None:
    """Sets the limits in this process, if a test is running."""
    if VARIABLE not in os.environ:
        return
    for name, seconds in (dict.fromkeys(_LIMITS, _LONG_SECONDS) | json.loads(os.environ[VARIABLE])).items():
        change(*_LIMITS[name], seconds)
    postgres._SETTINGS["lock_timeout"] = f"{_LONG_SECONDS}s"


async def until(holds: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not holds():
            await asyncio.sleep(0.01)
