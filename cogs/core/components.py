"""Buttons and menus as plain values, and the JSON that Discord takes for them.

discord.py's own classes each get a random id, a callback and a layout, none of which the router needs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import discord

Json = dict[str, Any]
_ROW, _BUTTON, _MENU = 1, 2, 3


class Button(NamedTuple):
    custom_id: str
    label: str
    style: discord.ButtonStyle
    enabled: bool

    def json(self, custom_id: str) -> Json:
        look = {"label": self.label, "style": self.style.value, "disabled": not self.enabled}
        return {"type": _BUTTON, "custom_id": custom_id, **look}


class MenuOption(NamedTuple):
    label: str
    value: str
    description: str
    default: bool

    def json(self) -> Json:
        found = {"label": self.label, "value": self.value, "default": self.default}
        return found | {"description": self.description} if self.description else found


class Menu(NamedTuple):
    custom_id: str
    placeholder: str
    options: Sequence[MenuOption]
    least: int
    most: int
    enabled: bool

    def json(self, custom_id: str) -> Json:
        return {
            "type": _MENU,
            "custom_id": custom_id,
            "placeholder": self.placeholder,
            "options": [each.json() for each in self.options],
            "min_values": self.least,
            "max_values": self.most,
            "disabled": not self.enabled,
        }


Control = Button | Menu
Rows = tuple[tuple[Control, ...], ...]
"""All of a message's controls."""


class RowsView(discord.ui.View):
    """Rows, as discord.py's methods take them. `stamp` replaces the first two characters of each id."""

    def __init__(self, rows: Rows, stamp: str) -> None:
        super().__init__(timeout=None)
        self._rows, self._stamp = rows, stamp
        self.stop()  # discord.py keeps no copy of a stopped view.

    def to_components(self) -> list[Json]:
        return [
            {"type": _ROW, "components": [each.json(self._stamp + each.custom_id[2:]) for each in row]}
            for row in self._rows
        ]
