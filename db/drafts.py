"""A draft's own undo steps, for /character undo.

Unlike the steps of db/undo.py, these pass over what has happened to the draft in play since, such as a wound.
"""

import json
from typing import NamedTuple

from db.entry import with_key
from db.patches import Part, patch, reverted
from rules.character.model import ON_RECORD, UNDOABLE, Character, undone


class DraftStep(NamedTuple):
    version: int
    """The one that the change made."""
    note: str
    data: str
    """JSON: the UNDOABLE fields as they were. `also` is a patch for any other that changed, as a seed heals wounds."""

    @staticmethod
    def text_for(before: Character, after: Character, changed: set[str]) -> str:
        text = before.model_dump_json(include=set(UNDOABLE))
        others = changed - {*UNDOABLE, *ON_RECORD, "status"}
        return with_key(text, "also", json.dumps(patch(before, after, others), ensure_ascii=False)) if others else text

    def undone(self, draft: Character) -> Character | None:
        """The draft without the change. None if the step is damaged."""
        try:
            fields = json.loads(self.data)
            also = tuple(Part(*each) for each in fields.pop("also", ()))
            before = Character.model_validate(fields)
        except (ValueError, TypeError, AttributeError):
            return None
        return undone(reverted(draft, also, f"{draft.name}"), before)
