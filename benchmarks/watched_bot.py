"""The bot, with a task that prints each time that its event loop was held, in milliseconds.

The second figure leaves out time in which the process had no core, and so holds on a busy machine.
"""

import asyncio
import time

from sheetsmith.running import new_loop, serve
from sheetsmith.settings import read_settings

_TICK_SECONDS = 0.002


async def main() -> None:
    serving = asyncio.create_task(serve(read_settings()))
    while not serving.done():
        start, work = time.perf_counter(), time.process_time()
        await asyncio.sleep(_TICK_SECONDS)
        if (held := time.perf_counter() - start - _TICK_SECONDS) > _TICK_SECONDS:
            print(f"Held {held * 1000:.0f} {min(held, time.process_time() - work) * 1000:.0f}", flush=True)
    await serving


if __name__ == "__main__":
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(main())
