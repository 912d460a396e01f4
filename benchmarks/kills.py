"""Kills the bot under write load, and checks what is left: `python -m benchmarks.kills [KILLS]`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.support.fight_load import summary
from tests.support.kills import kill_repeatedly

_KILLS, _FIGHTS, _LONGEST_SECONDS = 100, 8, 1.5

if __name__ == "__main__":
    kills = int(sys.argv[1]) if sys.argv[1:] else _KILLS
    with tempfile.TemporaryDirectory() as scratch:
        found = asyncio.run(kill_repeatedly(Path(scratch), kills, _FIGHTS, _LONGEST_SECONDS))
    print(f"{kills} kills, {found.acknowledged:,} changes acknowledged, {found.unanswered:,} made but not answered")
    print(summary(found.fights))
    print(f"{len(found.faults)} faults", *found.faults, sep="\n")
    sys.exit(bool(found.faults))
