"""Buttons, menus and forms that keep all their state in their ids, and so outlive a restart.

An id is `<stamp>:<action>:<owner>:<arguments>`, and gets its campaign's stamp as it is sent (see locating.py).
One router serves all three kinds, because discord.py's DynamicItem covers no forms and swallows errors.
"""

import functools
import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import discord

from cogs.core.answering import Answer, answer
from cogs.core.client import Interaction
from cogs.core.components import Button, Menu, MenuOption, Rows
from cogs.core.components import Control as Control
from cogs.core.locating import FIRST_STAMP
from rules.errors import RuleError

ANYONE = 0
MOST_BUTTONS = 25
Style = discord.ButtonStyle
_Handler = Callable[..., Awaitable[Answer]]
_HANDLERS: dict[str, _Handler] = {}
_MENU_PAGE = 23
_TURN_PAGE = "page="


class ControlKind:
    """Registers what a control does. The handler gets the interaction and the id's arguments, as text."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, handler: _Handler) -> _Handler:
        _HANDLERS[self.name] = handler
        return handler

    def id(self, owner: int, *arguments: object) -> str:
        return ":".join(map(str, (FIRST_STAMP, self.name, owner, *arguments)))


def button(label: str, custom_id: str, style: Style = Style.secondary, enabled: bool = True) -> Control:
    return Button(custom_id, label[:80], style, enabled)


@functools.lru_cache(maxsize=2048, typed=True)
def option(label: str, value: object, description: str = "", chosen: bool = False) -> MenuOption:
    """A description that is too long for Discord ends on a whole word."""
    if len(description) > 100:
        description = description[:100].rsplit(" ", 1)[0][:99].rstrip(",.:;· ") + "…"
    plain = MenuOption(label=label[:100], value=str(value), default=chosen)
    return {**plain, "description": description} if description else plain


def on_page(options: Sequence[MenuOption], page: int | None = None) -> list[MenuOption]:
    """Past Discord's 25 options, a page of them with entries that turn it (`page=N`)."""
    if len(options) <= 25:
        return list(options)
    if page is None:
        page = next((index for index, entry in enumerate(options) if entry["default"]), 0) // _MENU_PAGE
    page = min(page, (len(options) - 1) // _MENU_PAGE)
    start, stop = page * _MENU_PAGE, (page + 1) * _MENU_PAGE
    shown = list(options[start:stop])
    if start:
        shown.insert(0, option("◂ Back", f"{_TURN_PAGE}{page - 1}", f"Up to {options[start - 1]['label']}"))
    if stop < len(options):
        shown.append(option("More ▸", f"{_TURN_PAGE}{page + 1}", f"From {options[stop]['label']}"))
    return shown


def menu(
    placeholder: str,
    custom_id: str,
    options: Sequence[MenuOption],
    page: int | None = None,
    enabled: bool = True,
    most: int = 1,
) -> Control:
    """With `most` above 1, any number up to that may be picked, or none."""
    shown = on_page(options, page)
    return Menu(custom_id, placeholder, shown, int(most == 1), max(1, min(most, len(shown))), enabled)


def view(*rows: Sequence[Control]) -> Rows | None:
    return tuple([tuple(row) for row in rows if row]) or None


def in_rows(buttons: Sequence[Control]) -> Rows | None:
    """Five to a row, which is all that Discord allows."""
    return view(*(buttons[at : at + 5] for at in range(0, len(buttons), 5)))


def pager(
    action: ControlKind, owner: int, page: int, more: bool, *arguments: object, also: Sequence[Control] = ()
) -> Rows | None:
    if not page and not more:
        return view(also)
    previous = button("Previous", action.id(owner, page - 1, *arguments), enabled=page > 0)
    return view([previous, button("Next", action.id(owner, page + 1, *arguments), enabled=more), *also])


class TextBox(NamedTuple):
    """One of a form's boxes."""

    limit: int
    text: str = ""
    """What it holds to start with."""
    hint: str = ""
    """What it shows while it is empty."""
    label: str = ""
    """Left out, its name."""
    is_tall: bool = False
    is_required: bool = False


def form(title: str, custom_id: str, /, **boxes: TextBox) -> discord.ui.Modal:
    """A box that is alone must be filled in."""
    modal = discord.ui.Modal(title=title[:45], custom_id=custom_id, timeout=None)
    for name, box in boxes.items():
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=name,
            default=box.text or None,
            placeholder=box.hint or None,
            max_length=box.limit,
            style=discord.TextStyle.paragraph if box.is_tall else discord.TextStyle.short,
            required=box.is_required or len(boxes) == 1,
        )
        modal.add_item(discord.ui.Label(text=box.label or name.title(), component=field))
    modal.stop()
    return modal


def _data(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def _values(interaction: Interaction) -> list[str]:
    return list(_data(interaction).get("values", ()))


def all_chosen(interaction: Interaction) -> list[str]:
    """Without an entry that turns the page: see `turned_to`."""
    return [each for each in _values(interaction) if not each.startswith(_TURN_PAGE)]


def chosen(interaction: Interaction) -> str:
    """What was picked in a menu; empty for a button."""
    return next(iter(all_chosen(interaction)), "")


def turned_to(interaction: Interaction) -> int | None:
    """The page that a menu's Back or More entry asks for; None for any other pick."""
    turns = (each for each in _values(interaction) if each.startswith(_TURN_PAGE))
    return next((int(each.removeprefix(_TURN_PAGE)) for each in turns), None)


def is_on_private_message(interaction: Interaction) -> bool:
    """Whether the control that was used is on a message that only its user sees."""
    return bool(interaction.message and interaction.message.flags.ephemeral)


def typed(interaction: Interaction) -> dict[str, str]:
    """What was typed in each box of a form."""
    boxes = [label["component"] for label in _data(interaction).get("components", ())]
    return {box["custom_id"]: box.get("value") or "" for box in boxes}


@functools.cache
def _check_arguments(handler: _Handler, count: int) -> None:
    """Raises TypeError if it takes another number after the interaction."""
    inspect.signature(handler).bind(*range(1 + count))


async def route(interaction: Interaction) -> None:
    """Answers a click, a pick or a form."""

    async def work() -> Answer:
        try:
            _, name, owner, *arguments = _data(interaction)["custom_id"].split(":")
            _check_arguments(_HANDLERS[name], len(arguments))
        except (ValueError, KeyError, TypeError):
            raise RuleError("That control is out of date. Run its command again.") from None
        if int(owner) not in (ANYONE, interaction.user.id):
            raise RuleError("That belongs to another member. /build opens a panel of your own.")
        return await _HANDLERS[name](interaction, *arguments)

    if fault := await answer(interaction, work):
        raise fault
