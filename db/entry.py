"""One version of a stored character, parsed when it is first needed."""

import secrets
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from db.errors import Unreadable
from rules.character.model import Character, Status
from rules.errors import RuleError
from rules.fields import first_fault
from rules.model import Model

_LARGE, _HUGE = 10_000, 100_000
"""Lengths of text. Parsed, a character takes ten times as much memory, so the larger it is, the fewer are kept."""


@dataclass(eq=False, slots=True)
class Entry:
    id: str
    name: str
    status: Status
    version: int
    data: str
    passing: bool = False
    """It is large, or one of a whole server's, and so does not hold on to its parsed character."""
    parsed: Character | None = None
    derived: dict[object, tuple[Any, Any, Any]] = field(default_factory=dict)
    """What a roster has worked out from it, such as its sheet's layout."""

    @property
    def is_large(self) -> bool:
        return len(self.data) > _LARGE

    @property
    def kept(self) -> "Entry":
        """The entry that holds what is parsed and worked out: itself, or if it is passing, one in a small cache."""
        if not self.passing:
            return self
        cache = _huge_entry if len(self.data) > _HUGE else _passing_entry
        return cache(self.id, self.name, self.status, self.version, self.data)

    @property
    def character(self) -> Character:
        if self.parsed:
            return self.parsed
        kept = self.kept
        if kept.parsed:
            return kept.parsed
        try:
            kept.parsed = Character.model_validate_json(self.data)
        except ValidationError:
            raise Unreadable(
                f"{self.name} is damaged and cannot be read. "
                "For its owner, /character delete gives its data as a file, and offers to remove it."
            ) from None
        return kept.parsed

    @property
    def is_readable(self) -> bool:
        try:
            return bool(self.character)
        except Unreadable:
            return False

    @property
    def can_take_part(self) -> bool:
        """It can be read, has its scores, and is alive."""
        return self.is_readable and bool(self.character.build.scores) and not self.character.health.dead


_kept_entry = lru_cache(maxsize=768)(Entry)
_passing_entry = lru_cache(maxsize=32)(Entry)
_huge_entry = lru_cache(maxsize=2)(Entry)


def stored_entry(character_id: str, name: str, status: Status, version: int, data: str, passing: bool) -> Entry:
    """A row that was lately read or written is not parsed again. It is found by its whole text, so none is stale."""
    if passing or len(data) > _LARGE:
        return Entry(character_id, name, status, version, data, passing=True)
    return _kept_entry(character_id, name, status, version, data)


def changed_fields(before: Model, after: Model) -> set[str]:
    was = vars(before)
    return {name for name, now in vars(after).items() if now is not was[name] and now != was[name]}


def with_key(text: str, key: str, value: str) -> str:
    """A JSON object that is not empty, with one more key, whose value is JSON already."""
    return f'{text[:-1]},"{key}":{value}}}'


def unstorable(error: ValidationError) -> RuleError:
    place, fault = first_fault(error)
    return RuleError(
        f"That goes past what can be stored, so nothing was changed. At {place.lstrip('.')}, {fault.rstrip('.')}."
    )


def valid_text(model: Model, only: dict[str, Any] | None = None) -> str:
    """Nothing is written that has not been read back here. Given `only`, its other fields have been already."""
    text = model.model_dump_json(warnings=False)
    try:
        model.model_validate_json(model.model_dump_json(include=only, warnings=False) if only else text)
    except ValidationError as error:
        raise unstorable(error) from None
    return text


def new_entry(character: Character, old: Entry | None = None, changed: set[str] | None = None) -> Entry:
    """A character's first version, or the one after `old`, from which it differs in the fields `changed`."""
    key, version, passing = (old.id, old.version + 1, old.passing) if old else (secrets.token_hex(8), 1, False)
    only: dict[str, Any] = dict.fromkeys(("name", *changed), True) if changed else {}
    if old and "build" in only:
        only["build"] = changed_fields(old.character.build, character.build)
    text = valid_text(character, only)
    entry = stored_entry(key, character.name, character.status, version, text, passing)
    entry.kept.parsed = character
    return entry
