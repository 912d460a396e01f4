"""Swords & Magic as a Game."""

from rules.character.model import Character
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.monsters import Monster
from rules.engine.game import Game
from rules.games.swords_and_magic import building, career
from rules.games.swords_and_magic.sheet import SwordsSheet, swords_sheet
from rules.games.swords_and_magic.sheet_text import SwordsText
from rules.names import fold


class SwordsAndMagic(Game):
    name = "swords-and-magic"
    title = "Swords & Magic"
    sheet_class = SwordsSheet
    text_class = SwordsText

    def award(self, sheet: Sheet, xr: int) -> Character:
        return career.award(swords_sheet(sheet), xr)

    def adjust(self, sheet: Sheet, what: str, value: int) -> tuple[Character, str, int]:
        return career.adjust(swords_sheet(sheet), what, value)

    def adjustable(self, sheet: Sheet, text: str) -> dict[str, str]:
        extras = {"hp": "maximum hit points", "xr": "unspent"}
        own = {value: gloss for value, gloss in extras.items() if value.startswith(fold(text))}
        return own | {skill.name: "" for skill in building.suggested(swords_sheet(sheet), text)}

    def imported(self, book: Book, character: Character) -> Character:
        return building.at_full_price(book, character)

    def stat_block(self, monster: Monster) -> list[str]:
        return [
            f"HP {monster.hp} · AC {monster.ac} · Attack {monster.attack} · Damage {monster.damage}",
            f"{monster.good_defence.title()} {monster.good_save} · other saves and touch {monster.poor_save}",
            f"CR {monster.cr_text} {monster.role}",
        ]


GAME = SwordsAndMagic()
