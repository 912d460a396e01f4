"""What the pages of the /build panel share."""

import hashlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

import discord

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import Control, Style, button, view
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import EMBED_LIMIT, FIELD_LIMIT, clip, escape, lines
from cogs.sheets.advice import loose_ends
from db.roster import Roster
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.seeds import Seed
from rules.errors import RuleError

NOTICE_ROOM = 450
_MOST_FIELDS = 25


@dataclass(frozen=True, slots=True)
class Page:
    name: str = "home"
    subject: str = ""
    """The seed, the order so far, or the kind or skill that the page is about."""
    menu_page: int | None = None
    notice: str = ""


def token(name: str) -> str:
    """Stands for a name in a control's id, which has no room for a long one or for a colon."""
    return hashlib.sha256(name.encode()).hexdigest()[:10]


def seed_of(book: Book, key: str) -> Seed:
    for name in book.seeds.entries:
        if key in (name, token(name)):
            return book.seeds.entries[name]
    raise RuleError("That seed is no longer in this server's homebrew. Pick another.")


def allows(rule: Callable[..., object], *arguments: object) -> bool:
    """Whether a rule would accept these arguments. A control is enabled only if so."""
    try:
        rule(*arguments)
    except RuleError:
        return False
    return True


def active_id(roster: Roster) -> str:
    return roster.active.id if roster.active else ""


@dataclass(frozen=True, slots=True)
class Panel:
    """A page being drawn."""

    roster: Roster
    sheet: Sheet
    page: Page
    undo_version: int = 0
    """The version that the last change made, if it can be undone."""

    def id(self, step: str, value: object = "", to: Page | None = None) -> str:
        """For a control that takes `step` and then shows `to`, or this page again."""
        to = to or self.page
        return actions.PANEL.id(self.roster.user_id, active_id(self.roster), step, to.name, to.subject, value)

    def link(self, label: str, to: Page, enabled: bool = True) -> Control:
        return button(label, self.id("go", to=to), enabled=enabled)

    def naming(self) -> Control:
        return button("Name", self.id("ask", "name"))

    def undo(self) -> Control:
        return button("Undo", self.id("undo", self.undo_version), enabled=bool(self.undo_version))

    def finish(self) -> Control:
        ready = self.sheet.character.status == "draft" and not problems(self.sheet)
        style = Style.secondary if loose_ends(self.sheet) else Style.success
        return button("Finish", self.id("finish", to=Page()), style, ready)

    def footer(self) -> list[Control]:
        return [self.link("◂ Back", Page()), self.undo(), self.finish()]

    def embed(self, title: str, *said: str) -> discord.Embed:
        return discord.Embed(title=f"{escape(self.sheet.name)}: {title}", description=lines(*said), colour=COLOUR)

    def reply(self, prompt: str, embed: discord.Embed | None, *rows: list[Control]) -> Reply:
        """The words go last, beside the controls: on a phone, the top of a sheet is off the screen."""
        said = lines(clip(self.page.notice, NOTICE_ROOM), prompt)
        if embed is None:
            return Reply(said, private=True, view=view(*rows))
        said = clip(said, FIELD_LIMIT)
        while len(embed) + len(said) >= EMBED_LIMIT or len(embed.fields) >= _MOST_FIELDS:
            embed.remove_field(-1)
        return Reply(private=True, embed=embed.add_field(name="\u200b", value=said, inline=False), view=view(*rows))


class GamePage(NamedTuple):
    """A page that only one game has."""

    draw: Callable[[Panel], Reply]
    take_step: Callable[[Interaction, Roster, str, Page, str, list[Reply]], Page] | None = None
    """Given a step, the page, the control's value and a list for further messages, it returns the page to draw."""


GAME_PAGES: defaultdict[str, dict[str, GamePage]] = defaultdict(dict)
"""By game and by name, which is also a button's label. A game's own cog adds its pages, and may replace `home`."""
GAME_RACE_COMMANDS: dict[str, Callable[[Interaction, str, bool], Awaitable[Reply]]] = {}
"""By game, what answers /race where a race brings choices with it."""
