"""Swords & Magic as a Game."""

from rules.engine.game import Game
from rules.games.swords_and_magic.sheet import SwordsSheet


class SwordsAndMagic(Game):
    name = "swords-and-magic"
    title = "Swords & Magic"
    sheet_class = SwordsSheet


GAME = SwordsAndMagic()
