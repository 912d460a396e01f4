"""Point buy: its prices, its suggestions, and its page of the /build panel."""

from collections.abc import Sequence

import discord

from cogs.building import drafts
from cogs.building.panel_parts import NOTICE_ROOM, Panel, active_id, allows
from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import Control, Style, button, view
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import block, escape, lines
from cogs.sheets import content
from cogs.sheets.advice import problem_list
from cogs.sheets.embed import scores_block
from db.roster import Roster
from rules.character import building
from rules.character.building import buying_from, require_table
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.errors import RuleError
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES, Attribute, Scores, by_attribute, modifier
from rules.scores.suggest import suggest

_AIMS = {
    "Specialist": "each priority as high as it can go, in order",
    "Balanced": "scores kept close together, your priorities ahead",
    "No weakness": "a specialist with nothing below 10",
}


def _with_scores(sheet: Sheet, scores: Scores) -> Sheet:
    return sheet.after(sheet.character.but(build=sheet.build.but(scores=scores, roll=None)))


def prices(sheet: Sheet, ability: Attribute) -> str:
    table, scores = require_table(sheet), buying_from(sheet)
    spent = table.total(tuple(scores.values()))
    rows = [
        f"{score:>5} {table.cost(ability, score):>5}{'  ◂ now' if score == scores[ability] else ''}"
        for score in table.span(ability, sheet.racial)
    ]
    return lines(
        f"**{NAMES[ability]}** on the {escape(table.name)} table",
        block(["Score  Cost", *rows]),
        f"{content.points(sheet, spent)}.",
        f"-# Next: add a score, as in `/buy {ability} 14`.",
    )


def suggestions(roster: Roster, order: Sequence[Attribute]) -> Reply:
    sheet = drafts.sheet_to_price(roster)
    table = require_table(sheet)
    found = suggest(table, building.require_budget(sheet), order, sheet.racial)
    race = f", with {sheet.race.modifiers_text} included" if sheet.racial and not table.race_moves_cap else ""
    embed = discord.Embed(
        title=f"Best buys for {' > '.join(ability.title() for ability in order)}",
        description=f"{sheet.terms.budget} points on the {escape(table.name)} table{race}.",
        colour=COLOUR,
    )
    for each in found:
        shown = _with_scores(sheet, each.scores)
        value = lines(
            _AIMS[each.aim].capitalize(), scores_block(shown), content.points(shown, table.total(each.scores))
        )
        embed.add_field(name=each.aim, value=value, inline=False)
    draft_id = roster.active.id if roster.active and roster.active.character.is_draft else ""
    controls = [
        button(f"Apply {each.aim}", actions.APPLY.id(roster.user_id, draft_id, *each.scores), Style.primary)
        for each in found
    ]
    return Reply(private=True, embed=embed, view=view(controls))


@actions.APPLY
async def _apply(interaction: Interaction, draft_id: str, *scores: str) -> Reply:
    def apply(roster: Roster) -> Reply:
        if draft_id not in ("", active_id(roster)):
            raise RuleError("Those were worked out for another character. Run /suggest again.")
        return drafts.buy(roster, by_attribute([int(score) for score in scores]))

    return await access.edit(interaction, apply)


def _stepper(panel: Panel, ability: Attribute, step: int) -> Control:
    now = buying_from(panel.sheet)[ability]
    target = building.step_from(panel.sheet, ability, now, step)
    allowed = (target - now) * step > 0 and allows(building.buy, panel.sheet, {ability: target})
    label = f"{ability.title()} {'+' if step > 0 else '−'}"
    style = Style.primary if step > 0 else Style.secondary
    return button(label, panel.id("buy", f"{ability} {now} {step}"), style, allowed)


def take_step(roster: Roster, value: str) -> None:
    """A button names the score that it was drawn for, so that a second tap of it changes nothing."""
    name, shown, step = value.split()
    ability, sheet = ATTRIBUTE_INDEX.find(name), drafts.sheet_to_price(roster)
    now = buying_from(sheet)[ability]
    if now != building.step_from(sheet, ability, int(shown), int(step)):
        drafts.buy(roster, {ability: building.step_from(sheet, ability, now, int(step))})


def draw(panel: Panel) -> Reply:
    sheet = panel.sheet
    table, scores = require_table(sheet), buying_from(sheet)
    shown = _with_scores(sheet, tuple(scores.values()))
    rows = ["    Score    Cost  Next"]
    for ability, score in scores.items():
        cost, final = table.cost(ability, score), shown.scores[ability]
        more = f"+{table.cost(ability, score + 1) - cost}" if score + 1 in table.span(ability, sheet.racial) else "max"
        rows.append(f"{ability.upper()} {final:>2} ({modifier(final):+}) {cost:>5} {more:>5}")
    embed = panel.embed(
        "point buy",
        f"**{content.points(shown, shown.points_spent or 0)}**",
        block(rows),
        *content.origin(shown)[1:],
    )
    pairs = zip(ATTRIBUTES[:3], ATTRIBUTES[3:], strict=True)
    steppers = [[_stepper(panel, ability, step) for ability in pair for step in (-1, 1)] for pair in pairs]
    rolled = "\nThe first tap replaces your present scores; Undo brings them back." if sheet.build.roll else ""
    return panel.reply(
        lines(problem_list(problems(shown), NOTICE_ROOM), f"**Next** is the price of one more.{rolled}"),
        embed,
        *steppers,
        panel.footer(),
    )
