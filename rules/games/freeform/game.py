"""Freeform as a Game."""

from collections.abc import Mapping
from typing import ClassVar

from rules.content.monsters import ROLLS_LESS, Monster
from rules.engine.game import Game
from rules.games.freeform.character import FreeformCharacter
from rules.games.freeform.sheet_text import FreeformText
from rules.names import words


class Freeform(Game):
    name = "freeform"
    title = "freeform"
    character = FreeformCharacter
    text_class = FreeformText
    fixed_settings: ClassVar[Mapping[str, object]] = {"xr": 0, "level": 1, "encumbrance": False}

    def macros_to_export(self, macros: Mapping[str, str]) -> dict[str, str]:
        """An attack's damage is a macro, such as `longbow damage`."""
        return {name: text for name, text in macros.items() if words(name)[-1:] == ["damage"]}

    def stat_block(self, monster: Monster) -> list[str]:
        attack, damage = monster.attack - ROLLS_LESS, monster.damage_dice or monster.damage
        figures = f"HP {monster.hp} · AC {monster.ac} · Attack {attack:+} · Damage {damage} · DC {monster.primary_dc}"
        return [figures, f"CR {monster.cr_text}"]


GAME = Freeform()
