import asyncio
import os
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor

import pytest

from cogs.core.worker import Worker


async def test_a_stuck_worker_is_replaced_and_fails_only_its_own_job(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    worker = Worker(seconds=3)
    first = await worker.run(os.getpid)
    with pytest.raises(ValueError):
        await worker.run(int, "one")
    assert await worker.run(os.getpid) == first
    stuck, behind = await asyncio.gather(worker.run(time.sleep, 600), worker.run(os.getpid), return_exceptions=True)
    assert isinstance(stuck, BrokenExecutor) and isinstance(behind, int) and behind != first
    assert await worker.run(os.getenv, "DISCORD_TOKEN") is None and os.environ["DISCORD_TOKEN"] == "secret"
    worker.stop()


def test_a_hosts_own_script_is_not_run_again(tmp_path):
    script = tmp_path / "host.py"
    script.write_text(
        "import asyncio\nfrom cogs.core.worker import Worker\nprint(asyncio.run(Worker(30).run(pow, 2, 10)))"
    )
    assert subprocess.check_output([sys.executable, script], text=True, timeout=120) == "1024\n"


async def test_an_idle_worker_ends_but_never_in_the_middle_of_a_job():
    worker = Worker(seconds=30, idle_seconds=0.01)
    first = await worker.run(eval, "__import__('time').sleep(0.1) or __import__('os').getpid()")
    assert await worker.run(os.getpid) != first
    worker.stop()
