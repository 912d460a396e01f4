"""Buttons and menus as plain values, and the JSON that Discord takes for them.

discord.py's own classes each get a random id, a callback and a layout, none of which the router needs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

import discord

Json = dict[str, Any]
_ROW, _BUTTON, _MENU = 1, 2, 3


class Button(NamedTuple):
    custom_id: str
    label: str
    style: discord.ButtonStyle
    enabled: bool

    def json(self, custom_id: str) -> Json:
        _, label, style, enabled = self
        return {"type": _BUTTON, "custom_id": custom_id, "label": label, "style": style.value, "disabled": not enabled}


class MenuOption(TypedDict):
    """As Discord takes it. One serves many menus, so it is never changed."""

    label: str
    value: str
    default: bool
    description: NotRequired[str]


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
            "options": self.options,
            "min_values": self.least,
            "max_values": self.most,
            "disabled": not self.enabled,
        }


Control = Button | Menu
Rows = tuple[tuple[Control, ...], ...]
"""All of a message's controls."""


class RowsView(discord.ui.View):
    """Rows, as discord.py's methods take them. `stamp` replaces the first two characters of each id.

    It is only ever sent, so it sets up none of a view's listening, and answers what discord.py asks before it sends.
    """

    timeout = None

    def __init__(self, rows: Rows, stamp: str) -> None:
        self._rows, self._stamp = rows, stamp

    def is_finished(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False

    def has_components_v2(self) -> bool:
        return False

    def to_components(self) -> list[Json]:
        return [
            {"type": _ROW, "components": [each.json(self._stamp + each.custom_id[2:]) for each in row]}
            for row in self._rows
        ]
