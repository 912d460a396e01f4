"""The base of every model."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # A validation error may be logged, and its input may be someone's private notes.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed. It is not validated here, but the store validates whatever it writes."""
        return self.model_copy(update=changes)
