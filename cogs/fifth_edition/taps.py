"""What each of 5e's own controls does. pages.py draws the panel that most of them are on."""

import random
from collections.abc import Callable
from dataclasses import replace

from cogs.building import drafts, panel
from cogs.building.panel_parts import Page, Panel, token
from cogs.core import access, actions
from cogs.core.answering import Answer, refusal_text
from cogs.core.client import Interaction
from cogs.core.controls import Control, TextBox, all_chosen, form, is_on_private_message, turned_to, typed
from cogs.core.replies import Reply
from cogs.core.text import lines, mention
from cogs.fifth_edition import changes, pages
from cogs.fifth_edition.changes import BuildChange
from db.edit import Edit
from db.roster import Roster
from rules.character import building, lifecycle
from rules.errors import RuleError
from rules.games.fifth_edition import choosing, typed_picks
from rules.games.fifth_edition.gains import Choice
from rules.games.fifth_edition.sheet import FifthSheet, fifth_sheet
from rules.names import MAX_NAME

_CHANGED = "The character has changed since that was shown, so nothing was done. Here it is now."
_LEVELS = ("level", "roll")
"""The steps that take a level, with fixed hit points and with rolled ones."""
_DETAILS = TextBox(
    300, hint="Such as: +1 wis, resist fire, 2 uses. For a spell: level 2, 3d8 cold, con save", is_tall=True
)


async def show(interaction: Interaction, page: Page, undo: list[Control] | None = None) -> Reply:
    """A draft's panel, or for a character in play, its choices or its next level alone."""
    roster = await access.read(interaction)
    if roster.active and roster.active.status == "playing" and not roster.is_set_aside(roster.active):
        drawn = Panel(roster, roster.sheet(roster.active.character), page)
        return pages.level(drawn) if page.name == pages.LEVEL else pages.choices(drawn, undo or [])
    return await panel.open_panel(interaction, page)


def _entry_name(change: BuildChange, section: str, value: str) -> str:
    name = next((name for name in change.sheet.book.sections[section] if token(name) == value), None)
    if name is None:
        raise RuleError("That is no longer in this server's homebrew. Pick another.")
    return name


def _from_menu(change: BuildChange, section: str, value: str) -> None:
    setters: dict[str, Callable[[BuildChange, str], None]] = {
        "classes": changes.set_class,
        "backgrounds": changes.set_background,
        "races": changes.set_species,
    }
    setters[section](change, _entry_name(change, section, value))


def _written(name: str, details: str) -> str:
    """A form's two boxes, as a write-in is typed. Each line of the second is a phrase."""
    return f"{name} ({', '.join(details.strip('() ').splitlines())})" if details else name


def _answer(sheet: FifthSheet, choice: Choice, step: str, values: list[str]) -> FifthSheet:
    if step == "advised":
        return choosing.with_recommended(sheet, choice)
    if step == "write":
        return typed_picks.answer_typed(sheet, choice, _written(*values), custom=True).sheet
    if step == "drop":
        return choosing.answer(sheet, choice, [pick for pick in choice.picks if token(pick) not in values])
    picks = [pick for label, each in pages.offered(sheet, choice).items() if token(label) in values for pick in each]
    if not picks:
        raise RuleError("That can no longer be picked. Here is what can.")
    return choosing.answer(sheet, choice, picks if choice.count == 1 else [*choice.picks, *picks])


def _take_step(change: BuildChange, step: str, page: Page, values: list[str], rng: random.Random) -> Page:
    """Makes a tap's change, and returns the page to draw next."""
    if step in pages.MENUS:
        _from_menu(change, step, values[0])
    elif step == "species":
        changes.set_species(change, _written(*values), custom=True)
    elif step == "auto":
        changes.choose_for_me(change)
    elif step in _LEVELS:
        name = _entry_name(change, "classes", values[0]) if values else None
        changes.take_level(change, name, rng if step == "roll" else None)
        return Page() if page.name == pages.LEVEL else page
    elif choice := pages.choice_of(change.sheet, page.subject):
        changes.answered(change, _answer(change.sheet, choice, step, values), choice.key)
        return page if choosing.choice_at(change.sheet, choice.key).left else Page(pages.CHOICES)
    return page


@actions.CHOICES
async def _tap(
    interaction: Interaction, drawn_for: str, version: str, step: str, name: str, subject: str, value: str
) -> Answer:
    user_id, page = interaction.user.id, Page(name, subject)
    picked = all_chosen(interaction)
    if step == "ask" or picked == [pages.WRITE_IN]:
        custom_id = actions.CHOICES.id(
            user_id, drawn_for, version, "write" if step == "ask" else "species", name, subject, ""
        )
        return form("Write one in from another book", custom_id, name=TextBox(MAX_NAME), details=_DETAILS)
    values, turned = [*typed(interaction).values(), *picked, *filter(None, [value])], turned_to(interaction)
    # On a public message, a tap answers in a new message and leaves the record as it is.
    is_panel = is_on_private_message(interaction)
    if step in ("go", "show") or not (values or (turned is None and step in ("auto", "level", "advised"))):
        page = replace(page, subject=values[0] if values else subject, menu_page=turned)
        return replace(await show(interaction, page), replaces=is_panel)

    def apply(edit: Edit) -> tuple[BuildChange, Page]:
        entry = edit.rosters[user_id].active
        if drawn_for and (not entry or entry.id != drawn_for):
            raise RuleError("That was for another character, so nothing was done.")
        if entry and str(entry.version) != version and step not in (*pages.MENUS, "auto"):
            raise RuleError(_CHANGED)
        change = BuildChange.begin(edit, user_id, in_play=step not in (*pages.MENUS, "species"))
        return change, _take_step(change, step, page, values, interaction.client.rng)

    try:
        try:
            change, page = await access.edit_many(interaction, apply, [user_id])
        except building.BudgetNotRolled:  # This rolls it, and keeps the roll whatever follows.
            await access.edit(interaction, lambda roster: building.require_budget(drafts.sheet_to_price(roster)))
            change, page = await access.edit_many(interaction, apply, [user_id])
    except RuleError as error:
        return replace(await show(interaction, replace(page, notice=f"⚠️ {refusal_text(error)}")), replaces=is_panel)
    if step == "roll" or (step == "level" and not change.sheet.character.is_draft):
        return change.reply(private=False)
    said = change.said[:1] if step in (*pages.MENUS, "auto", "level") else change.said
    shown = await show(interaction, replace(page, notice=lines(change.draft.remark, *said)), change.undo)
    return replace(shown, replaces=is_panel, then=change.then)


@actions.LEVEL_UP
async def _level_up(interaction: Interaction) -> Reply:
    def apply(edit: Edit) -> Reply:
        edit.rosters[interaction.user.id].find()
        change = BuildChange.begin(edit, interaction.user.id, in_play=True)
        changes.take_level(change)
        return change.reply(private=change.sheet.character.is_draft)

    return await access.edit_many(interaction, apply, [interaction.user.id])


@actions.LEVEL_WAYS
async def _level_ways(interaction: Interaction) -> Reply:
    (await access.read(interaction)).find()
    return await show(interaction, Page(pages.LEVEL))


@actions.APPROVE_WRITE_INS
async def _approve(interaction: Interaction, user_id: str, character_id: str, mark: str) -> Reply:
    def approve(roster: Roster) -> Reply:
        access.require_gm(interaction, roster.rules)
        entry = roster.get(character_id)
        sheet = fifth_sheet(roster.sheet(entry.character))
        if changes.waiting_mark(sheet) != mark:
            raise RuleError("That button is stale: the write-ins have been approved or changed. /sheet shows them.")
        roster.save(
            entry, lifecycle.with_write_ins_approved(entry.character), "Write-ins approved", interaction.user.id
        )
        what, whose = changes.write_ins_text(changes.waiting(sheet)), access.public_name(roster, entry)
        return Reply(f"{mention(interaction.user.id)} approves {what} for {whose}.", replaces=True)

    return await access.edit(interaction, approve, int(user_id))
