"""What a user's export leaves out, because only a GM may know it."""

import re
from collections.abc import Collection
from typing import Any

from rules.character.member import MemberRecord

_ASKED_ROLLS = re.compile(r'"(answered|succeeded)": ?\{[^}]*')
_CREATURES = re.compile(r'"(?:creature|character_id)":"([^"]*)"')


def own_record(record: MemberRecord) -> dict[str, Any]:
    """It says which of a GM's requests were answered, and not how the rolls went."""
    return record.model_dump(mode="json", exclude={"succeeded"}) | {"answered": dict.fromkeys(record.answered)}


def without_asked_rolls(text: str) -> str:
    """For a damaged record, which is kept as text, and quoted in the history once it is replaced."""
    return _ASKED_ROLLS.sub(r'"\1":{', text)


def is_own_ticket(data: str, character_ids: Collection[str]) -> bool:
    """Loot that they laid out, or an undo for their characters alone.

    Any other may hold a foe's numbers, and even its being there may tell of a secret roll.
    """
    named = _CREATURES.findall(data)
    return all(each in character_ids for each in named) if named else data.startswith('{"lots":')
