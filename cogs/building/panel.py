"""The /build panel: what each tap does. panel_pages.py draws it.

A control's id names the character that it was drawn for, a step, and the step's arguments. Steps say what the
result should be, not what to add, so a second tap changes nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cogs.building import approval, drafting, panel_skills
from cogs.building.panel_assign import after_undo, source_of
from cogs.building.panel_pages import draw
from cogs.building.panel_parts import Page, active_id, seed_of, token
from cogs.building.switching import way_back
from cogs.building.undoing import undo
from cogs.core import access, actions
from cogs.core.answering import Answer, refusal_text
from cogs.core.client import Interaction
from cogs.core.controls import TURN_PAGE, chosen, form, typed
from cogs.core.replies import Reply
from cogs.core.text import lines
from cogs.gear import keeping, shopping
from cogs.sheets.advice import loose_ends
from db.roster import Roster
from rules.character import building
from rules.content.skills import MAX_SPECIALTY
from rules.errors import RuleError
from rules.names import MAX_NAME, clean_name
from rules.scores.attributes import ATTRIBUTE_INDEX


@dataclass(slots=True)
class _Tap:
    page: Page
    """The page to draw next."""
    value: str
    """A button's last argument, what was picked in a menu, or what was typed in a form."""
    interaction: Interaction
    then: list[Reply] = field(default_factory=list)
    """Messages to send after the panel."""


def _show(roster: Roster, tap: _Tap) -> None:
    if tap.page.name == "buy" and roster.rules.point_buy:
        building.require_budget(drafting.sheet_to_price(roster))


def _pick(roster: Roster, tap: _Tap) -> None:
    tap.page = replace(tap.page, subject=tap.value)


def _seed(roster: Roster, tap: _Tap) -> None:
    drafting.plant(roster, seed_of(roster.book, tap.value))


def _roll(roster: Roster, tap: _Tap) -> None:
    recorded = roster.record.roll
    again = recorded is not None and tap.value == str(recorded.number)
    reply = drafting.roll_scores(roster, tap.interaction.client.rng, again=again)
    if roster.record.roll != recorded:
        tap.then.append(replace(reply, then=[]))


def _assign(roster: Roster, tap: _Tap) -> None:
    drafting.assign(roster, tap.page.subject, source_of(tap.page))


def _buy(roster: Roster, tap: _Tap) -> None:
    name, shown, step = tap.value.split()
    ability = ATTRIBUTE_INDEX.find(name)
    sheet = drafting.sheet_to_price(roster)
    now = building.buying_from(sheet)[ability]
    if now != building.step_from(sheet, ability, int(shown), int(step)):
        drafting.buy(roster, {ability: building.step_from(sheet, ability, now, int(step))})


def _race(roster: Roster, tap: _Tap) -> None:
    drafting.set_race(roster, tap.value)


def _name(roster: Roster, tap: _Tap) -> None:
    if roster.active is None:
        drafting.new_draft(roster, tap.value)
    else:
        drafting.rename(roster, tap.value)


def _score(roster: Roster, tap: _Tap) -> None:
    sheet = drafting.sheet_to_price(roster)
    skill = panel_skills.skill_of(sheet, tap.page.subject)
    if int(tap.value) != sheet.score_of(skill):
        drafting.set_skill(roster, skill, int(tap.value))


def _casting(roster: Roster, tap: _Tap) -> None:
    sheet = drafting.sheet_to_price(roster)
    skill = panel_skills.skill_of(sheet, tap.page.subject)
    drafting.set_skill(roster, skill, sheet.score_of(skill) or 1, building.casting_choice(skill, tap.value))


def _specialty(roster: Roster, tap: _Tap) -> None:
    shown = panel_skills.skill_of(drafting.sheet_to_price(roster), tap.page.subject)
    skill = drafting.sheet_to_price(roster).book.skills.find(
        f"{shown.base} ({clean_name(tap.value, 'A specialty', MAX_SPECIALTY)})"
    )
    drafting.specialise(roster, shown, skill)
    tap.page = replace(tap.page, subject=token(skill.name))


def _wealth(roster: Roster, tap: _Tap) -> None:
    tap.then.append(shopping.roll_wealth(tap.interaction, roster, tap.value))


def _at_the_shop(change: Callable[[str], keeping.Change]) -> Callable[[Roster, _Tap], None]:
    def step(roster: Roster, tap: _Tap) -> None:
        version, name = tap.value.split(" ", 1)
        if not roster.find().character.is_draft or str(roster.find().version) != version:
            raise RuleError("The character has changed since that menu was drawn, so that pick changed nothing.")
        said = keeping.apply(tap.interaction, roster, change(name)).text.splitlines()
        tap.page = replace(tap.page, notice=lines(said[0], *(line for line in said if line.startswith("⚠️"))))

    return step


def _finish(roster: Roster, tap: _Tap) -> None:
    """Finish anyway names the version that it was asked about."""
    entry = roster.find()
    if entry.status != "draft":
        return
    if loose_ends(roster.sheet(entry.character)) and tap.value != str(entry.version):
        tap.page = Page("finish")
    else:
        tap.then.append(approval.finish(tap.interaction, roster))


def _new(roster: Roster, tap: _Tap) -> None:
    drafting.new_draft(roster)


_STEPS: dict[str, Callable[[Roster, _Tap], None]] = {
    "go": _show,
    "pick": _pick,
    "seed": _seed,
    "roll": _roll,
    "order": _assign,
    "buy": _buy,
    "race": _race,
    "name": _name,
    "score": _score,
    "cast": _casting,
    "spec": _specialty,
    "wealth": _wealth,
    "purchase": _at_the_shop(shopping.buying),
    "wear": _at_the_shop(shopping.wearing),
    "finish": _finish,
    "new": _new,
}


async def open_panel(interaction: Interaction, page: Page | None = None) -> Reply:
    roster = await access.read(interaction)
    can_undo = roster.active is not None and await interaction.client.db.last_undo(roster.active)
    return draw(roster, page or Page(), bool(can_undo))


@actions.OPEN_PANEL
async def _open(interaction: Interaction, page: str) -> Reply:
    return await open_panel(interaction, Page(page))


@actions.PANEL
async def _tap(interaction: Interaction, drawn_for: str, step: str, name: str, subject: str, value: str) -> Answer:
    if step == "ask":
        roster = await access.read(interaction)
        custom_id = actions.PANEL.id(roster.user_id, drawn_for, value, name, subject, "")
        if value == "spec":
            return form("Name the specialty", custom_id, specialty=("", MAX_SPECIALTY))
        return form("Name your character", custom_id, name=(roster.active.name if roster.active else "", MAX_NAME))
    value = next(iter(typed(interaction).values()), chosen(interaction) or value)
    tap = _Tap(Page(name, subject), value, interaction)
    if chosen(interaction).startswith(TURN_PAGE):
        step, tap.page = "go", replace(tap.page, menu_page=int(value.removeprefix(TURN_PAGE)))

    def apply(roster: Roster) -> None:
        # A panel drawn before there was any character serves whichever one came next.
        if step not in ("go", "pick") and drawn_for not in ("", active_id(roster)):
            raise RuleError("This panel was showing another character, so that tap changed nothing.")
        before = roster.active
        _STEPS[step](roster, tap)
        if step != "new":
            tap.then += way_back(roster, before)
        if before and before.status == "submitted" and roster.entries[before.id].status == "draft":
            tap.page = replace(tap.page, notice=f"⚠️ {drafting.WITHDRAWN}")

    try:
        if step == "undo":
            undone = await undo(
                interaction, None, lambda e, _: (e.id, str(e.version)) == (drawn_for, value), brief=True
            )
            tap.page = replace(after_undo(await access.read(interaction), tap.page), notice=undone.text)
        else:
            await access.edit(interaction, apply)
    except RuleError as error:
        tap.page = replace(tap.page, notice=f"⚠️ {refusal_text(error)}")
    reply = await open_panel(interaction, tap.page)
    reply.replaces, reply.then = True, tap.then
    return reply
