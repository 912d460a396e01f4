"""Field types for what comes from a database, a data file or an import."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from rules.errors import RuleError
from rules.names import clean_name

T = TypeVar("T")
_FAULTS = {
    "missing": "it is missing",
    **dict.fromkeys(("extra_forbidden", "unexpected_keyword_argument"), "this version does not know that field"),
    "too_long": "it can have {max_length:,} entries at most",
    "too_short": "it needs {min_length:,} or more entries",
    "string_too_long": "it can have {max_length:,} characters at most",
    "string_too_short": "it cannot be empty",
    "greater_than": "it must be over {gt:,}",
    "greater_than_equal": "it must be {ge:,} or more",
    "less_than": "it must be under {lt:,}",
    "less_than_equal": "it must be {le:,} or less",
    "literal_error": "it must be {expected}",
    "union_tag_invalid": "its kind must be one of {expected_tags}",
    "value_error": "{error}",
    "json_invalid": "it is nested too deeply, or holds broken text",
    "int": "it must be a whole number",
    "float": "it must be a number",
    "bool": "it must be true or false",
    "string": "it must be plain text",
    **dict.fromkeys(("tuple", "list", "set", "frozen"), "it must be a list, in [ ]"),
    **dict.fromkeys(("model", "dict", "dataclass"), "it must be a group of fields, in {{ }}"),
}
"""By pydantic's type of error, or by that type's first word."""


def checked(rule: Callable[[str], T]) -> Callable[[str], T]:
    """A rule as a validator, so that pydantic names the field that it refuses."""

    @lru_cache(maxsize=2048)
    def validate(text: str) -> T:
        try:
            return rule(text)
        except RuleError as error:
            raise ValueError(str(error)) from None

    return validate


Name = Annotated[str, AfterValidator(checked(clean_name))]
EntryName = Annotated[str, Field(min_length=1, max_length=120)]
"""The name of something in a book. Whether a given book has it is the sheet's question."""
Words = Annotated[tuple[str, ...], BeforeValidator(lambda cell: cell.split(";") if isinstance(cell, str) else cell)]
"""A list, which a CSV file writes as `a;b`."""
XRCost = Annotated[int, Field(ge=0, le=100)]


def default_by(key: str, usual: dict[Any, Any], otherwise: Any) -> Any:
    """A default that follows an earlier field."""
    return Field(default_factory=lambda given: usual.get(given.get(key), otherwise))


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where a file is wrong, such as `.gear[2].name`, and how, in a player's words."""
    first = error.errors(include_url=False, include_input=False)[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
    wording = _FAULTS.get(first["type"]) or _FAULTS.get(first["type"].split("_")[0], "it cannot have that value")
    return place, wording.format(**first.get("ctx", {}))
