"""The generator that real rolls use."""

import os
import random

_SPAN = 2**16
_BUFFER_BYTES = 2048


class SystemDice(random.SystemRandom):
    """The operating system's randomness, fetched a block at a time rather than once for each die.

    A forked process inherits the unused part of the block, so it should make its own SystemDice.
    """

    def __init__(self) -> None:
        super().__init__()
        self._words: list[int] = []

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is not None or step != 1 or not 0 < start <= _SPAN:
            return super().randrange(start, stop, step)
        # Words past the last whole multiple of `start` would favour low faces, so they are skipped.
        fair = _SPAN - _SPAN % start
        while True:
            try:
                word = self._words.pop()
            except IndexError:
                self._words = list(memoryview(os.urandom(_BUFFER_BYTES)).cast("H"))
                continue
            if word < fair:
                return word % start
