"""/macro: saved rolls."""

from discord.ext import commands

from cogs.core import access
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape
from cogs.dice import completion
from cogs.dice.values import SheetValues
from db.roster import Roster
from rules.character import macros
from rules.dice import arguments
from rules.names import count, fold


class Macros(commands.GroupCog, name="macro", description="Your saved rolls"):
    @command(
        "Save a roll, to run by name with /roll.",
        name="Such as fireball",
        dice="Such as 8d6, 1d20+str, or {1}d6+{2} to take two numbers",
    )
    async def save(self, interaction: Interaction, name: Text, dice: Text) -> Reply:
        own_numbers = SheetValues(await access.read(interaction)).own

        def save(roster: Roster) -> Reply:
            old = macros.macro_name(roster.record, name)
            was = f" It was {escape(roster.record.macros[old])}." if old else ""
            roster.set_record(macros.save_macro(roster.record, name, dice, own_numbers))
            numbers = f" and {count(needed, 'number')}" if (needed := arguments(dice)) else ""
            said = f"Saved {bold(name)} as {escape(dice)}. Give `/roll` its name{numbers} to run it.{was}"
            return Reply(said, private=True)

        return await access.edit_macros(interaction, save)

    @command("List your saved rolls.", "list")
    async def show(self, interaction: Interaction) -> Reply:
        saved = (await access.read(interaction)).macros
        heading = "Your macros:" if saved else "You have no macros here. Save one with `/macro save`."
        return listed(heading, [f"{bold(name)}: {escape(saved[name])}" for name in sorted(saved, key=fold)], True)

    @autocomplete(name=completion.macros)
    @command("Delete a saved roll.", name="The macro")
    async def delete(self, interaction: Interaction, name: Text) -> Reply:
        def delete(roster: Roster) -> Reply:
            dice = roster.record.macros.get(macros.macro_name(roster.record, name) or "", "")
            roster.set_record(macros.delete_macro(roster.record, name))
            return Reply(f"Deleted {bold(name)}, which was {escape(dice)}.", private=True)

        return await access.edit_macros(interaction, delete)
