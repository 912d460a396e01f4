"""Dice: /roll, /odds and /macro."""

import discord
from discord import app_commands
from discord.ext import commands

from cogs import access, completion, drafting
from cogs.answering import ANYWHERE, Text, command
from cogs.client import Interaction
from cogs.render import chart
from cogs.render.dice import roll_text
from cogs.render.embed import COLOUR
from cogs.render.text import MESSAGE_LIMIT, bold, escape, lines, mention
from cogs.replies import File, Reply, defer, listed
from cogs.views import actions
from db.roster import Roster
from rules import record
from rules.campaign import OFF, Rules
from rules.dice import check_odds, parse, roll
from rules.errors import RuleError
from rules.names import fold

_ROOM = MESSAGE_LIMIT - 300
"""For the dice, beside a macro's name and a secret roll's heading."""
SECRET = "Show it only to you, and in the GM's channel if there is one"


def rolled(interaction: Interaction, text: str, secret: bool, rules: Rules | None) -> Reply:
    """A roll's reply. A secret one is private, and copied to the GM's channel."""
    if not secret or rules is None or rules.gm_channel is None:
        return Reply(text, private=secret)
    copy = Reply(f"Secret roll by {mention(interaction.user.id)}\n{text}", channel_id=rules.gm_channel)
    copy.otherwise = Reply("The GM's channel cannot be reached, so only you saw that roll. Tell your GM.", private=True)
    return Reply(text, private=True, then=[copy])


async def _macro(interaction: Interaction, text: str) -> tuple[str, str]:
    """The dice that a text stands for, and the macro's name if it is one."""
    if interaction.guild_id and record.could_be_macro(text):
        saved = (await access.read(interaction)).record
        if name := record.macro_name(saved, text):
            return saved.macros[name], name
        record.refuse_unknown_name(saved, text)
    return text, ""


def _is_newcomer(roster: Roster) -> bool:
    has_scores = any(entry.character.build.scores for entry in roster.entries.values())
    return record.is_newcomers_roll(roster.record, roster.rules, has_scores)


class Dice(commands.Cog, description="Dice"):
    @ANYWHERE
    @app_commands.autocomplete(dice=completion.rolls)
    @command("Roll dice, a macro, or your ability scores.", dice="Such as 1d20+5, 4d6kh3, or stats", secret=SECRET)
    async def roll(self, interaction: Interaction, dice: Text, secret: bool = False) -> Reply:
        rng, typed, hint = interaction.client.rng, fold(dice).replace(" ", ""), ""
        if typed == record.STATS:
            return await access.edit(interaction, lambda roster: drafting.roll_scores(roster, rng))
        roster = await access.read(interaction) if interaction.guild_id and (secret or typed == "4d6") else None
        if roster and typed == "4d6":
            if _is_newcomer(roster) and (
                first := await access.edit(
                    interaction, lambda r: _is_newcomer(r) and drafting.roll_scores(r, rng, bare=True)
                )
            ):
                return first
            if roster.active and roster.active.character.is_draft and roster.rules.rolling != OFF:
                hint = "-# Just four dice. For ability scores, use `/roll stats`."
        text, name = await _macro(interaction, dice)
        shown = lines(name and bold(name), roll_text(roll(text, rng), _ROOM), hint)
        return rolled(interaction, shown, secret, roster.rules if roster else None)

    @ANYWHERE
    @command("Chart the exact odds of a roll.", dice="Such as 4d6kh3 or 1d20+5 adv", target="The total to reach")
    async def odds(self, interaction: Interaction, dice: Text, target: int | None = None) -> Reply:
        text, _ = await _macro(interaction, dice)
        check_odds(text)
        workshop = interaction.client.workshop
        with workshop.admit(interaction.user.id, interaction.created_at.timestamp()):
            await defer(interaction, private=False)
            drawn = await workshop.odds.run(chart.draw, text, target)
        embed = discord.Embed(
            title=escape(f"Odds of {parse(text).notation}"[:120]), description=drawn.text, colour=COLOUR
        )
        embed.set_image(url="attachment://odds.png")
        return Reply(embed=embed, file=File("odds.png", drawn.png, drawn.alt))


@actions.REROLL
async def _reroll(interaction: Interaction, number: str) -> Reply:
    def again(roster: Roster) -> Reply:
        if roster.record.roll is None or roster.record.roll.number != int(number):
            raise RuleError(f"Roll #{number} has already been replaced. /roll stats shows your recorded roll.")
        return drafting.roll_scores(roster, interaction.client.rng, again=True)

    return await access.edit(interaction, again)


class Macros(commands.GroupCog, name="macro", description="Your saved rolls"):
    @command("Save a roll, to run by name with /roll.", name="Such as fireball", dice="Such as 8d6")
    async def save(self, interaction: Interaction, name: Text, dice: Text) -> Reply:
        def save(roster: Roster) -> Reply:
            old = record.macro_name(roster.record, name)
            was = f" It was {escape(roster.record.macros[old])}." if old else ""
            roster.set_record(record.save_macro(roster.record, name, dice))
            return Reply(f"Saved {bold(name)} as {escape(dice)}. Give `/roll` its name to run it.{was}", private=True)

        return await access.edit(interaction, save)

    @command("List your saved rolls.", "list")
    async def show(self, interaction: Interaction) -> Reply:
        saved = (await access.read(interaction)).record.macros
        heading = "Your macros:" if saved else "You have no macros here. Save one with `/macro save`."
        return listed(heading, [f"{bold(name)}: {escape(saved[name])}" for name in sorted(saved, key=fold)], True)

    @app_commands.autocomplete(name=completion.macros)
    @command("Delete a saved roll.", name="The macro")
    async def delete(self, interaction: Interaction, name: Text) -> Reply:
        def delete(roster: Roster) -> Reply:
            dice = roster.record.macros.get(record.macro_name(roster.record, name) or "", "")
            roster.set_record(record.delete_macro(roster.record, name))
            return Reply(f"Deleted {bold(name)}, which was {escape(dice)}.", private=True)

        return await access.edit(interaction, delete)
