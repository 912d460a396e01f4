"""The base of every model."""

from typing import Generic, Self, TypeVar

from msgspec import Struct, structs
from pydantic import BaseModel, ConfigDict

T = TypeVar("T")
_set = object.__setattr__


def twin(original: T, **changes: object) -> T:
    """A shallow copy of a plain object, with some attributes changed."""
    made = object.__new__(type(original))
    made.__dict__ = original.__dict__ | changes
    return made


class Model(BaseModel):
    # A validation error may be logged, and its input may be someone's private notes.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed. It is not validated here, but the store validates whatever it writes.

        No model has extra or private fields, so this does what `model_copy` does, in a quarter of the time.
        """
        made = object.__new__(type(self))
        _set(made, "__dict__", self.__dict__ | changes)
        _set(made, "__pydantic_fields_set__", self.__pydantic_fields_set__.union(changes))
        _set(made, "__pydantic_extra__", None)
        _set(made, "__pydantic_private__", None)
        return made

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and self.__dict__ == other.__dict__)

    def __deepcopy__(self, memo: object = None) -> Self:
        """It never changes, so a default need not be copied for each model that has it."""
        return self


class CachingModel(Model):
    """For a model with a cached property, which is kept among its fields and must not count in a comparison."""

    __eq__ = BaseModel.__eq__


class Value(Struct, frozen=True):
    """For what the rules make by the hundred, and never store. A NamedTuple takes 5 to 25 times as long to make."""

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed."""
        return structs.replace(self, **changes)


class Same(Struct, Generic[T], frozen=True, eq=False):
    """A cache's key for one very object, which need not be hashable."""

    it: T

    def __hash__(self) -> int:
        return id(self.it)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.it is self.it
