"""Faults under write load, with two bots on PostgreSQL: `python -m benchmarks.outages [FAULTS]`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.support import postgres
from tests.support.fight_load import summary
from tests.support.outages import suffer_faults

_FAULTS, _FIGHTS = 50, 10

if __name__ == "__main__":
    faults = int(sys.argv[1]) if sys.argv[1:] else _FAULTS
    with postgres.server(durable=True) as server, tempfile.TemporaryDirectory() as scratch:
        found = asyncio.run(suffer_faults(server, Path(scratch), faults, _FIGHTS))
    print(f"{faults} faults: {found.acknowledged.total():,} changes acknowledged, {found.refused:,} refused")
    print(f"{found.unsure.total():,} unconfirmed or unanswered, of which {found.made_unsure.total():,} were made")
    print(summary(found.fights))
    print(f"{len(found.faults)} lost, doubled, half made or unclear", *found.faults, sep="\n")
    sys.exit(bool(found.faults))
