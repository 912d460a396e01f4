"""The demo, with dice that land as a file says: `python -m tests.support.loaded_demo FILE`."""

import asyncio
import random
import sys
from pathlib import Path

from cogs.fights.board_updates import Boards
from sheetsmith.demo import serve


class FromFile(random.Random):
    def randrange(self, sides):
        path = Path(sys.argv[1])
        face, *rest = path.read_text().split() or [1]
        path.write_text(" ".join(rest))
        return int(face) - 1


if __name__ == "__main__":
    Boards.pause = 0
    asyncio.run(serve(None, False, FromFile()))
