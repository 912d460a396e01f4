"""What changed in a model, as a list of the smallest parts, so that a later change to another part can stay."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from rules.errors import RuleError
from rules.model import Model

M = TypeVar("M", bound=Model)
_ORDER = "@order"
_ABSENT = "@absent"


class Part(NamedTuple):
    path: tuple[str, ...]
    before: Any
    became: str
    """A digest."""


Patch = tuple[Part, ...]


class ChangedSince(RuleError):
    def __init__(self, what: str) -> None:
        super().__init__(f"That Undo is out of date: {what} has changed since, so nothing was undone.")


def digest(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=12).hexdigest()


def digest_of(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))


def _keyed(value: Any) -> Any:
    """A list of things with ids, such as a fight's combatants, becomes a dict, so that each is found by its id."""
    if isinstance(value, list) and value and all(isinstance(each, dict) and "id" in each for each in value):
        return {each["id"]: each for each in value} | {_ORDER: [each["id"] for each in value]}
    return value


def _parts(before: Any, after: Any, path: tuple[str, ...]) -> Iterator[Part]:
    old, new = _keyed(before), _keyed(after)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if (was := old.get(key, _ABSENT)) != (now := new.get(key, _ABSENT)):
                yield from _parts(was, now, (*path, key))
    else:
        yield Part(path, before, digest_of(after))


def patch(before: Model, after: Model, fields: set[str] | None = None) -> Patch:
    """The way back from `after` to `before`, in these fields or in all."""
    old, new = (each.model_dump(mode="json", include=fields, warnings=False) for each in (before, after))
    return tuple(_parts(old, new, ()))


def _reverted(value: Any, parts: list[Part], what: str) -> Any:
    if not parts[0].path:
        if digest_of(value) != parts[0].became:
            raise ChangedSince(what)
        return parts[0].before
    if not isinstance(keyed := _keyed(value), dict):
        raise ChangedSince(what)
    for key in dict.fromkeys(part.path[0] for part in parts):
        inside = [part._replace(path=part.path[1:]) for part in parts if part.path[0] == key]
        keyed[key] = _reverted(keyed.get(key, _ABSENT), inside, what)
    if _ORDER in keyed:
        return [keyed[key] for key in keyed[_ORDER]]
    return {key: each for key, each in keyed.items() if each != _ABSENT}


def reverted(model: M, parts: Patch, what: str) -> M:
    """Raises ChangedSince, naming `what`, if one of the parts is no longer what it became."""
    if not parts:
        return model
    return model.model_validate(_reverted(model.model_dump(mode="json"), list(parts), what))
