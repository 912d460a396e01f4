"""Dice: /roll, /odds and /macro."""

import discord
from discord.ext import commands

from cogs.building import drafts
from cogs.core import access, actions
from cogs.core.answering import ANYWHERE, Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import COLOUR, File, Reply, defer
from cogs.core.secret import SECRET
from cogs.core.text import escape, lines
from cogs.core.typeset import typeset
from cogs.dice import chart, completion, rolling
from db.roster import Roster
from rules.character import ability_rolls, macros
from rules.character.campaign import OFF
from rules.dice import check_odds
from rules.errors import RuleError
from rules.names import fold


def _is_newcomer(roster: Roster) -> bool:
    # A large character is no newcomer's, and a hundred of them would take long to parse.
    has_scores = any(e.is_large or (e.is_readable and e.character.build.scores) for e in roster.by_recency)
    return ability_rolls.is_newcomers_roll(roster.record, roster.rules, has_scores)


async def _four_dice(interaction: Interaction, secret: bool) -> Reply:
    """A newcomer's first `4d6` rolls their ability scores."""
    rng, reading = interaction.client.rng, await rolling.read(interaction, "4d6", secret)
    roster = reading.roster or await access.read(interaction)
    if not secret and _is_newcomer(roster):
        first = await access.edit(interaction, lambda r: _is_newcomer(r) and drafts.roll_scores(r, rng, bare=True))
        if first:
            return first
    if (not roster.active or roster.active.character.is_draft) and roster.rules.rolling != OFF:
        reading = reading._replace(below="-# Just four dice. For ability scores, use `/roll stats`.")
    return rolling.roll(interaction, reading, secret)


class Dice(commands.Cog, description="Dice"):
    @ANYWHERE
    @autocomplete(dice=completion.rolls)
    @command("Roll dice, a macro, or your ability scores.", dice="Such as 1d20+5, 4d6kh3, or stats", secret=SECRET)
    async def roll(self, interaction: Interaction, dice: Text, secret: bool = False) -> Reply:
        typed = fold(dice).replace(" ", "")
        if typed == macros.STATS:
            if secret:
                raise RuleError("Ability scores are rolled in public, so nothing was rolled. Leave out secret.")
            return await access.edit(interaction, lambda roster: drafts.roll_scores(roster, interaction.client.rng))
        if typed == "4d6" and access.server_id(interaction):
            return await _four_dice(interaction, secret)
        return rolling.roll(interaction, await rolling.read(interaction, dice, secret), secret)

    @ANYWHERE
    @autocomplete(dice=completion.notation)
    @command("Chart the exact odds of a roll.", dice="Such as 4d6kh3 or 1d20+5 adv", target="The total to reach")
    async def odds(self, interaction: Interaction, dice: Text, target: int | None = None) -> Reply:
        reading = await rolling.read(interaction, dice)
        expression, *others = reading.expressions
        if others:
            raise RuleError("/odds charts one roll at a time. Leave out the ; and what follows it.")
        check_odds(expression)
        workers = interaction.client.workers
        with workers.admit(interaction):
            await defer(interaction, private=False)
            found = await workers.rules.run(chart.work_out, expression.text, target)
            png = await workers.pictures.run(typeset, found.layout)
        title = escape(f"Odds of {expression.notation}"[:120])
        embed = discord.Embed(title=title, description=lines(found.text, reading.below), colour=COLOUR)
        embed.set_image(url="attachment://odds.png")
        return Reply(embed=embed, file=File("odds.png", png, found.alt))


@actions.REROLL
async def _reroll(interaction: Interaction, number: str) -> Reply:
    def again(roster: Roster) -> Reply:
        if roster.record.roll is None or roster.record.roll.number != int(number):
            raise RuleError(
                f"Roll #{number} has already been replaced. /roll stats puts your recorded roll on a draft."
            )
        return drafts.roll_scores(roster, interaction.client.rng, again=True)

    return await access.edit(interaction, again)
