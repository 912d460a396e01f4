"""The /build panel: what each tap does. panel_pages.py draws it.

A control's id names the character that it was drawn for, a step, and the step's arguments. Steps say what the
result should be, not what to add, so a second tap changes nothing.
"""

from dataclasses import replace

from cogs.building import approval, drafts, point_buy
from cogs.building.panel_assign import after_undo, source_of
from cogs.building.panel_pages import draw
from cogs.building.panel_parts import GAME_PAGES, Page, active_id, seed_of
from cogs.building.undoing import undo
from cogs.core import access, actions
from cogs.core.answering import Answer, refusal_text
from cogs.core.client import Interaction
from cogs.core.controls import TextBox, chosen, form, turned_to, typed
from cogs.core.replies import Reply
from cogs.sheets.advice import loose_ends
from db.heavy import work_on
from db.roster import Roster
from rules.character import building
from rules.content.skills import MAX_SPECIALTY
from rules.errors import RuleError
from rules.names import MAX_NAME


def _take_step(interaction: Interaction, roster: Roster, step: str, page: Page, value: str, then: list[Reply]) -> Page:
    """Makes a tap's change, and returns the page to draw next. Messages that follow the panel are added to `then`.

    `value` is a button's last argument, what was picked in a menu, or what was typed in a form.
    """
    match step:
        case "go" if page.name == "buy" and roster.rules.point_buy:
            building.require_budget(drafts.sheet_to_price(roster))
        case "pick":
            return replace(page, subject=value)
        case "new":
            drafts.new_draft(roster)
        case "name":
            (drafts.rename if roster.active else drafts.new_draft)(roster, value)
        case "seed":
            then += drafts.plant(roster, seed_of(roster.book, value)).then
        case "race":
            drafts.set_race(roster, value)
        case "roll":
            recorded = roster.record.roll
            again = recorded is not None and value == str(recorded.number)
            rolled = drafts.roll_scores(roster, interaction.client.rng, again)
            then += [replace(rolled, then=[]), *rolled.then] if roster.record.roll != recorded else rolled.then
        case "order":
            drafts.assign(roster, page.subject, source_of(page))
        case "buy":
            point_buy.take_step(roster, value)
        case "finish" if (entry := roster.find()).status == "draft":
            # Finish anyway names the version that it was asked about.
            if loose_ends(roster.sheet(entry.character)) and value != str(entry.version):
                return Page("finish")
            then.append(approval.finish(interaction, roster))
        case _ if step not in ("go", "finish") and (own := GAME_PAGES[roster.rules.game].get(page.name)):
            return own.take_step(interaction, roster, step, page, value, then) if own.take_step else page
    return page


async def open_panel(interaction: Interaction, page: Page) -> Reply:
    roster = await access.read(interaction)
    step = await interaction.client.db.last_undo(roster.active) if roster.active else None
    return await work_on(roster, lambda: draw(roster, page, step.version if step else 0))


@actions.OPEN_PANEL
async def _open(interaction: Interaction, page: str) -> Reply:
    return await open_panel(interaction, Page(page))


@actions.PANEL
async def _tap(interaction: Interaction, drawn_for: str, step: str, name: str, subject: str, value: str) -> Answer:
    if step == "ask":
        roster = await access.read(interaction)
        custom_id = actions.PANEL.id(roster.user_id, drawn_for, value, name, subject, "")
        if value == "spec":
            return form("Name the specialty", custom_id, specialty=TextBox(MAX_SPECIALTY))
        return form(
            "Name your character", custom_id, name=TextBox(MAX_NAME, roster.active.name if roster.active else "")
        )
    value = next(iter(typed(interaction).values()), chosen(interaction) or value)
    page, then = Page(name, subject), list[Reply]()
    if (turned := turned_to(interaction)) is not None:
        step, page = "go", replace(page, menu_page=turned)

    def apply(roster: Roster) -> Page:
        # A panel drawn before there was any character serves whichever one came next.
        if step not in ("go", "pick") and drawn_for not in ("", active_id(roster)):
            raise RuleError("This panel was showing another character, so that tap changed nothing.")
        before = roster.active
        shown = _take_step(interaction, roster, step, page, value, then)
        is_withdrawn = before and before.status == "submitted" and roster.entries[before.id].status == "draft"
        return replace(shown, notice=f"⚠️ {drafts.WITHDRAWN}") if is_withdrawn else shown

    try:
        if step == "undo":
            undone = await undo(interaction, drawn_for, value, brief=True)
            page = replace(after_undo(await access.read(interaction), page), notice=undone.text)
        else:
            page = await access.edit(interaction, apply)
    except RuleError as error:
        page = replace(page, notice=f"⚠️ {refusal_text(error)}")
    return replace(await open_panel(interaction, page), replaces=True, then=then)
