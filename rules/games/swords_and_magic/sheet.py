"""What follows from a Swords & Magic character: its skills, XR, hit points and armor."""

from rules.character.sheet import Sheet


class SwordsSheet(Sheet):
    pass
