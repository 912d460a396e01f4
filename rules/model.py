"""The base of every model."""

from typing import Generic, Self, TypeVar

from msgspec import Struct, structs
from pydantic import BaseModel, ConfigDict

T = TypeVar("T")


class Model(BaseModel):
    # A validation error may be logged, and its input may be someone's private notes.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed. It is not validated here, but the store validates whatever it writes."""
        return self.model_copy(update=changes)

    def __eq__(self, other: object) -> bool:
        return self is other or super().__eq__(other)

    def __deepcopy__(self, memo: object = None) -> Self:
        """It never changes, so a default need not be copied for each model that has it."""
        return self


class Value(Struct, frozen=True):
    """For what the rules make by the hundred, and never store. A NamedTuple takes 5 to 25 times as long to make."""

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed."""
        return structs.replace(self, **changes)


class Same(Generic[T]):
    """A cache's key for one very object, which need not be hashable."""

    __slots__ = ("it",)

    def __init__(self, it: T) -> None:
        self.it = it

    def __hash__(self) -> int:
        return id(self.it)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.it is self.it
