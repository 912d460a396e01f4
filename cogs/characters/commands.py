"""/character: a member's characters, from first draft to retirement."""

import asyncio

import discord
from discord.ext import commands

from cogs.building import approval, drafts, retiring
from cogs.building.undoing import undo
from cogs.characters import files, handing, moving, numbers
from cogs.characters.history import history_page
from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import Style, TextBox, button, form, typed, view
from cogs.core.downloads import download
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, defer, listed
from cogs.core.text import bold, escape, fit, lines
from cogs.play.leaving import let_go
from cogs.sheets import content
from cogs.sheets.advice import advice, first_step
from cogs.sheets.embed import sheet_embed
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from rules import transfer
from rules.character.macros import macro_name, save_macro
from rules.character.model import DESCRIPTION_LIMITS, Character
from rules.character.sheet import Sheet
from rules.errors import RuleError
from rules.games import hero_of
from rules.names import tidy_prose

_DAMAGED_RECORD = (
    "⚠️ The record of your rolls and macros is damaged, and what cannot be read is skipped. "
    "`/privacy export` has it as stored; `/character switch` replaces it."
)


def _list(roster: Roster) -> Reply:
    def about(entry: Entry) -> str:
        return escape(content.subtitle(hero_of(roster.sheet(entry.character)))) if entry.is_readable else "⚠️ damaged"

    active = roster.find()
    rows = [f"{bold(e.name)} · {about(e)}" + (" · **active**" if e is active else "") for e in roster.by_recency]
    heading = "Your characters (`/character switch` picks the active one):"
    return listed(lines(_DAMAGED_RECORD if roster.damaged_record else "", heading), rows, private=True)


def _add_macros(roster: Roster, macros: dict[str, str], character: Character) -> str:
    """Saves those that came with an import. Returns a line about any that were left out."""
    left_out = []
    for name, text in macros.items():
        if own := macro_name(roster.record, name):
            left_out += [name] if roster.record.macros[own] != text else []
            continue
        try:
            roster.set_record(save_macro(roster.record, name, text, character.numbers))
        except RuleError:
            left_out.append(name)
    names = fit([*map(bold, left_out)], 500, ", ")
    return f"-# Macros left out, as you have one of that name or they cannot be saved: {names}." if names else ""


class Characters(commands.GroupCog, name="character", description="Keep your characters"):
    @command("Start another character.", name="Its name")
    async def new(self, interaction: Interaction, name: Text | None = None) -> Reply:
        def start(roster: Roster) -> Reply:
            entry = drafts.new_draft(roster, name)
            said = f"Started {bold(entry.name)}, now your active character."
            return Reply(lines(said, advice(roster.sheet(entry.character))), private=True)

        return await access.edit(interaction, start)

    @command("List your characters in this campaign.", "list")
    async def show(self, interaction: Interaction) -> Reply:
        return await asyncio.to_thread(_list, await access.read(interaction))

    @autocomplete(character=choices.characters)
    @command("Pick the character that your commands act on.", character="Which one")
    async def switch(self, interaction: Interaction, character: Text) -> Reply:
        def switch(roster: Roster) -> Reply:
            entry = roster.find(character)
            roster.activate(entry)
            said = f"{bold(entry.name)} is now your active character."
            return Reply(lines(said, advice(roster.sheet(entry.character))), private=True)

        return await access.edit(interaction, switch)

    @command("Rename your active character.", name="The new name")
    async def rename(self, interaction: Interaction, name: Text) -> Reply:
        return await access.edit(interaction, lambda roster: drafts.rename(roster, name))

    @autocomplete(name=numbers.names)
    @command(
        "Keep a number of your own, such as hit points, AC, a skill or a raised score.",
        "set",
        name="Such as hp, ac, prof, stealth or str; or defend",
        value="Such as 24 or dex+prof; none removes it. For defend: auto or tap",
    )
    async def keep(self, interaction: Interaction, name: Text, value: Text) -> Reply:
        return await access.edit(interaction, lambda roster: numbers.keep(roster, name, value))

    @command("Write your character's pronouns, looks, background and private notes.")
    async def describe(self, interaction: Interaction) -> discord.ui.Modal:
        entry = (await access.read(interaction)).find()
        now = entry.character.description
        boxes = {
            name: TextBox(limit, getattr(now, name), is_tall=limit > 100) for name, limit in DESCRIPTION_LIMITS.items()
        }
        return form(f"Describe {entry.name}", actions.DESCRIBE.id(interaction.user.id, entry.id), **boxes)

    @command("Check your draft and put it in play, or send it for approval.")
    async def finish(self, interaction: Interaction) -> Reply:
        return await access.edit(interaction, lambda roster: approval.finish(interaction, roster))

    @command("Take your active character out of play.")
    async def retire(self, interaction: Interaction) -> Reply:
        def said(roster: Roster, entry: Entry) -> Reply:
            return Reply(lines(f"{bold(entry.name)} retires.", advice(roster.sheet(entry.character))))

        return await retiring.retire(interaction, interaction.user.id, Roster.find, said)

    @command("Offer your active character to another member, for good.", member="To whom; they tap Accept")
    async def give(self, interaction: Interaction, member: access.User) -> Reply:
        return await handing.offer(interaction, member)

    @command("Let another member play your character while you are away.", member="Who. Left out: take it back")
    async def lend(self, interaction: Interaction, member: access.User | None = None) -> Reply:
        return await handing.lend(interaction, member)

    @command("Spend a reroll: a new ability roll replaces your recorded one.")
    async def reroll(self, interaction: Interaction) -> Reply:
        return await access.edit(
            interaction, lambda roster: drafts.roll_scores(roster, interaction.client.rng, again=True)
        )

    @command("Take back the last change to your draft.")
    async def undo(self, interaction: Interaction) -> Reply:
        return await undo(interaction)

    @command("List changes, recorded rolls and GM actions.", member="Whose; yours if left out")
    async def history(self, interaction: Interaction, member: access.User | None = None) -> Reply:
        return await history_page(interaction, (member or interaction.user).id, 0)

    @command("Get your active character as a file.")
    async def export(self, interaction: Interaction) -> Reply:
        roster = await access.read(interaction)
        entry = roster.find()
        what = "ready for `/character import` on any server" if entry.is_readable else "damaged, as it is stored"
        return Reply(f"{bold(entry.name)}, {what}.", True, file=await asyncio.to_thread(files.export, roster, entry))

    @command("Bring in a character from its export file.", "import", file="The JSON file from /character export")
    async def bring(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        transfer.check_size(file.size)
        await defer(interaction, private=True)
        book = (await access.campaign(interaction)).book
        character, macros = await files.read_file(interaction, book, await download(interaction, file))

        def add(edit: Edit) -> Sheet:
            roster = edit.rosters[interaction.user.id]
            entry = roster.create(character.but(name=roster.free_name(character.name)), "Imported from a file")
            return roster.sheet(character.but(name=entry.name))

        sheet = await access.edit_many(interaction, add, [interaction.user.id], is_heavy=file.size > files.SMALL_BYTES)
        remark = await access.edit_macros(interaction, lambda roster: _add_macros(roster, macros, character))
        text = f"Imported {bold(sheet.name)} as a draft. `/character finish` asks a GM to let it into play."
        return Reply(
            lines(text, remark),
            private=True,
            embed=await asyncio.to_thread(lambda: sheet_embed(hero_of(sheet), notes=True)),
        )

    @autocomplete(campaign=moving.destinations)
    @command("Move your active character to another campaign of this server, after asking.", campaign="Which")
    async def move(self, interaction: Interaction, campaign: Text) -> Reply:
        return await moving.ask(interaction, campaign)

    @autocomplete(character=choices.characters)
    @command("Delete a character, after asking. You get its export file.", character="Which one")
    async def delete(self, interaction: Interaction, character: Text) -> Reply:
        roster = await access.read(interaction)
        entry = roster.find(character)
        controls = [
            button("Delete", actions.DELETE.id(roster.user_id, entry.id), Style.danger),
            button("Keep", actions.DISMISS.id(roster.user_id)),
        ]
        # The file comes with the question too, in case the answer is lost on its way.
        kept = "Only this file can bring it back." if entry.is_readable else "It is damaged; this file has its data."
        file = await asyncio.to_thread(files.export, roster, entry)
        return Reply(f"Delete {bold(entry.name)}? {kept}", private=True, view=view(controls), file=file)


@actions.DELETE
async def _delete(interaction: Interaction, character_id: str) -> Reply:
    user_id = interaction.user.id
    channel_id = (await access.read(interaction)).fighting.get(character_id)

    def delete(edit: Edit) -> Reply:
        freed, roster = let_go(interaction, edit, character_id), edit.rosters[user_id]
        entry = roster.get(character_id)
        file = files.export(roster, entry)
        roster.delete(entry)
        active = f" Your active character is {bold(roster.active.name)}." if roster.active else ""
        back = " Save this file: `/character import` brings it back." if entry.is_readable else ""
        step = "" if roster.active else f"-# Next: {first_step(choices.active_sheet(roster))}"
        return Reply(lines(f"Deleted {bold(entry.name)}.{back}{active}", *freed, step), file=file, replaces=True)

    reply = await access.edit_many(interaction, delete, [user_id], channel=channel_id)
    if channel_id:
        access.fight_changed(interaction, channel_id)
    return reply


@actions.DISMISS
async def _dismiss(interaction: Interaction) -> Reply:
    return Reply("Nothing was deleted.", replaces=True)


@actions.DESCRIBE
async def _describe(interaction: Interaction, character_id: str) -> Reply:
    texts = {name: tidy_prose(text) for name, text in typed(interaction).items()}

    def describe(roster: Roster) -> Reply:
        entry = roster.get(character_id)
        description = entry.character.description.but(**texts)
        roster.save(entry, entry.character.but(description=description), "Changed the description")
        return Reply(
            f"Saved {bold(entry.name)}'s description. Notes show only to you and the GM, with `/sheet private:True`.",
            True,
        )

    return await access.edit(interaction, describe)
