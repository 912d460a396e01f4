"""The pages of the /build panel that arrange a roll or the array. Their subject is the abilities picked so far."""

from itertools import takewhile

from cogs.building import drafts
from cogs.building.panel_parts import Page, Panel
from cogs.core.controls import Control, Style, button
from cogs.core.replies import Reply
from cogs.sheets.embed import scores_block
from db.roster import Roster
from rules.character.model import ARRAY
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES, by_attribute


def source_of(page: Page) -> str:
    return ARRAY if page.name == ARRAY else "roll"


def _reroll(panel: Panel) -> Control:
    roster, roll = panel.roster, panel.roster.record.roll
    custom_id = panel.id("roll", roll.number if roll else "", to=Page("assign"))
    return button(
        drafts.reroll_label(roster), custom_id, enabled=bool(roll) and roster.record.rerolls_left(roster.rules) != 0
    )


def draw(panel: Panel) -> Reply:
    sheet, here = panel.sheet, panel.page.name
    roll = drafts.roll_to_assign(panel.roster, source_of(panel.page))
    scores = scores_block(sheet) if sheet.build.roll == roll else ""
    if sheet.rules.in_order and not roll.is_array:
        said = "In this campaign they stay in the order rolled."
        return panel.reply(said, panel.embed(roll.label, scores), [_reroll(panel)], panel.footer())
    order, totals = panel.page.subject.split(), sorted(roll.totals, reverse=True)
    done = len(order) >= len(ATTRIBUTES) - 1
    picks = [
        button(
            NAMES[a],
            panel.id("order", to=Page(here, " ".join([*order, a]))),
            Style.primary,
            a not in order and not done,
        )
        for a in ATTRIBUTES
    ]
    again = [panel.link("Start over", Page(here), enabled=bool(order)), *([] if roll.is_array else [_reroll(panel)])]
    shown = ", ".join(f"**{total}**" if n == len(order) and not done else str(total) for n, total in enumerate(totals))
    if done:
        prompt = "All six are placed."
        again.insert(0, button("Next ▸", panel.id("go", "next", to=Page()), Style.primary))
    else:
        prompt = f"Which ability gets the **{totals[len(order)]}**?"
    if order and scores and not done:  # The others hold what is left over, which nobody has chosen yet.
        scores = "Placed: " + ", ".join(f"{name.title()} {total}" for name, total in zip(order, totals, strict=False))
    embed = panel.embed(roll.label, f"Highest first: {shown}", scores)
    return panel.reply(prompt, embed, picks[:3], picks[3:], again, panel.footer())


def after_undo(roster: Roster, page: Page) -> Page:
    """It goes back to as many of its picks as the scores still show."""
    if page.name not in ("assign", ARRAY):
        return page
    build, picks = drafts.sheet_to_price(roster).build, page.subject.split()[:-1]
    if build.roll is None or build.scores is None:
        return Page()
    scores, totals = by_attribute(build.scores), sorted(build.scores, reverse=True)
    kept = takewhile(lambda pick: scores[ATTRIBUTE_INDEX.find(pick)] == totals[picks.index(pick)], picks)
    return Page(ARRAY if build.roll.is_array else "assign", " ".join(kept))
