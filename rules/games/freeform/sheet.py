"""What follows from a freeform character: its scores, and its player's own numbers."""

from rules.character.sheet import Sheet


class FreeformSheet(Sheet):
    """The shared sheet is all that it needs."""
