"""When a full garbage collection is made."""

import asyncio
from types import SimpleNamespace

import pytest

from sheetsmith import tuning


@pytest.mark.parametrize(("busy_for", "looks"), [(0, 1), (3, 4), (1000, 5)], ids=["idle", "a lull", "never a lull"])
async def test_a_full_collection_waits_for_a_lull_but_not_for_ever(monkeypatch, busy_for, looks):
    collected, looked = asyncio.get_running_loop().create_future(), []
    collector = SimpleNamespace(get_count=lambda: (0, 0, 11), collect=lambda: collected.set_result(len(looked)))
    for name, value in {"gc": collector, "_REST_SECONDS": 0.01, "_LOOK_SECONDS": 0, "_MOST_LOOKS": 5}.items():
        monkeypatch.setattr(tuning, name, value)

    def is_busy():
        looked.append(True)
        return len(looked) <= busy_for

    collecting = asyncio.create_task(tuning.keep_collecting(is_busy))
    assert await collected == looks
    collecting.cancel()
