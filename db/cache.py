"""What was lately worked out from stored rows. Each is found by the row's own text, so none can be stale."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from rules.character import Character, Terms
from rules.sheet import Sheet

T = TypeVar("T")
SIZE = 512


@lru_cache(maxsize=SIZE)
def character(data: str) -> Character:
    return Character.model_validate_json(data)


@lru_cache(maxsize=SIZE)
def rendered(render: Callable[[Sheet, bool], T], data: str, terms: Terms, notes: bool) -> T:
    """The result is shared, and must not be changed."""
    return render(Sheet(character(data), terms), notes)
