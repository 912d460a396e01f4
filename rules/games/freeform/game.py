"""Freeform as a Game."""

from types import MappingProxyType

from rules.engine.game import Game
from rules.games.freeform.sheet import FreeformSheet


class Freeform(Game):
    name = "freeform"
    title = "freeform"
    sheet_class = FreeformSheet
    fixed_settings = MappingProxyType({"xr": 0})


GAME = Freeform()
