"""One interaction as a member sees it: whether it was acknowledged in time, and what came back."""

import asyncio
import time
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

from tests.support.limits import PATIENCE_SECONDS
from tests.support.payloads import Json, snowflake

DEADLINE_SECONDS = 3
_EPHEMERAL = 64


@dataclass(slots=True)
class Message:
    body: Json
    files: dict[str, bytes] = field(default_factory=dict)
    id: int = field(default_factory=snowflake)
    """For an edit, that of the message that it changes."""
    arrived: float = field(default_factory=time.perf_counter)

    @property
    def private(self) -> bool:
        return bool(self.body.get("flags", 0) & _EPHEMERAL)

    @property
    def text(self) -> str:
        parts = [self.body.get("content")]
        for embed in self.body.get("embeds") or ():
            parts += [embed.get("title"), embed.get("description"), *(f["value"] for f in embed.get("fields", ()))]
        return "\n".join(part for part in parts if part)

    def control(self, label: str) -> str:
        controls = [control for row in self.body["components"] for control in row["components"]]
        return str(next(control["custom_id"] for control in controls if control.get("label") == label))


class Exchange:
    """Awaiting it gives the first message that says something."""

    def __init__(self) -> None:
        self.sent = time.perf_counter()
        self.acknowledged_after: float | None = None
        self.is_deferred = False
        self.flags = 0
        """A defer's, which its reply inherits."""
        self.messages: list[Message] = []
        self._news = asyncio.Event()

    def add(self, message: Message) -> None:
        if message.body.get("content") != "…":  # A placeholder, filled so that it can be deleted.
            self.messages.append(message)
            self._news.set()

    async def message(self, index: int) -> Message:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while len(self.messages) <= index:
                self._news.clear()
                await self._news.wait()
        return self.messages[index]

    def __await__(self) -> Generator[Any, None, Message]:
        return self.message(0).__await__()
