"""Fifth edition as a Game."""

import random
from collections.abc import Mapping
from typing import ClassVar

from rules.character.campaign import STANDARD_ARRAY
from rules.character.model import Character
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.engine.game import Game
from rules.engine.rolls import die
from rules.games.fifth_edition import career
from rules.games.fifth_edition.character import FifthCharacter
from rules.games.fifth_edition.monster import FifthMonster
from rules.games.fifth_edition.sheet import FifthSheet, fifth_sheet
from rules.games.fifth_edition.sheet_text import FifthText
from rules.names import fold


class FifthEdition(Game):
    name = "5e"
    title = "fifth edition"
    sheet_class = FifthSheet
    character = FifthCharacter
    monster = FifthMonster
    text_class = FifthText
    fixed_settings: ClassVar[Mapping[str, object]] = {"xr": 0, "encumbrance": False}
    usual_settings: ClassVar[Mapping[str, object]] = {"table": "5e", "array": STANDARD_ARRAY}

    def finds_an_image(self, images: int, rng: random.Random) -> bool:
        """A d6 for each, and any of 3 or more."""
        return max(die(6, rng) for _ in range(images)) >= 3

    def award(self, sheet: Sheet, xr: int) -> Character:
        return career.award_xp(fifth_sheet(sheet), xr)

    def adjust(self, sheet: Sheet, what: str, value: int) -> tuple[Character, str, int]:
        return career.adjust(fifth_sheet(sheet), what, value)

    def adjustable(self, sheet: Sheet, text: str) -> dict[str, str]:
        own = {name: gloss for name, gloss in career.ADJUSTABLE.items() if name.startswith(fold(text))}
        return own | super().adjustable(sheet, text)

    def imported(self, book: Book, character: Character) -> Character:
        """Its write-ins are for this campaign's GM to approve, and its scores rise only by its choices."""
        write_ins = tuple(each.but(approved=False) for each in character.build.write_ins)
        return character.but(build=character.build.but(write_ins=write_ins, skills=(), increases=(0,) * 6))


GAME = FifthEdition()
