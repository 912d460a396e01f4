"""Reading sheets: /sheet and /party."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord.ext import commands

from cogs.characters.party import party_page
from cogs.characters.sheet_buttons import under_sheet
from cogs.core import access, actions, choices
from cogs.core.answering import ANYWHERE, Text, command
from cogs.core.client import Interaction
from cogs.core.controls import chosen, menu, option, turned_to, view
from cogs.core.labels import autocomplete
from cogs.core.replies import File, Reply, defer
from cogs.core.text import bold, clip, escape, file_name, lines, mention
from cogs.core.typeset import typeset
from cogs.fights.board import health_words
from cogs.play import completion, targets
from cogs.play.commands import WHO
from cogs.play.table import Table, look
from cogs.rulebook.monsters import monster_embed
from cogs.sheets import printed
from cogs.sheets.effect_text import effect_name
from cogs.sheets.embed import sheet_embed
from db.entry import Entry
from db.roster import Roster
from db.rows import OwnedCharacter
from rules.errors import RuleError
from rules.names import did_you_mean, fold, quoted

Format = Literal["embed", "png", "pdf"]
_DMS_CLOSED = (50007, 50278)


def _visible(interaction: Interaction, roster: Roster, name: str | None) -> Entry:
    yours = roster.user_id == interaction.user.id
    if name is None or access.sees_everything(interaction, roster):
        return roster.find(name, yours)
    if roster.shown is None or fold(roster.shown.name) != fold(name):
        raise RuleError("Only a member's active character is open to others. Leave the character out to see it.")
    return roster.shown


async def _own_anywhere(interaction: Interaction, name: str | None) -> list[OwnedCharacter]:
    """Away from the bot's servers: the user's characters on every server that fit a name or an id."""
    every = await interaction.client.db.query.owned(interaction.user.id)
    if not every:
        raise RuleError("You have no character yet. Make one in a server, with /build.")
    found = [one for one in every if name is None or fold(name) in (one.id, fold(one.name))]
    if not found:
        hint = did_you_mean(name or "", {one.name for one in every})
        raise RuleError(f"You have no character called {quoted(name or '')}.{hint}")
    return found


def _chooser(interaction: Interaction, found: list[OwnedCharacter], format: str, private: bool, page: int = 0) -> Reply:
    """It names inactive characters and other servers, so nobody else sees it."""
    options = [option(one.name, one.id, choices.home_of(interaction, one)) for one in found]
    picker = menu("Pick a character", actions.PICK_SHEET.id(interaction.user.id, format, int(private)), options, page)
    return Reply("Which of your characters?", not access.is_alone(interaction), view=view([picker]))


async def _show(interaction: Interaction, roster: Roster, entry: Entry, format: str, dm: bool, private: bool) -> Reply:
    in_dm = access.is_alone(interaction)
    dm = dm and not in_dm
    private = private or dm or (entry is not roster.shown and not in_dm)
    notes = (private or in_dm) and access.sees_everything(interaction, roster)
    whose = "" if roster.user_id == interaction.user.id else f"{mention(roster.user_id)}'s character"
    whose = " · ".join(filter(None, [whose, roster.campaign_name and f"Campaign: {bold(roster.campaign_name)}"]))
    if format == "embed":
        lay_out = partial(roster.rendered, sheet_embed, entry, notes)
        reply = Reply(whose, private, embed=await asyncio.to_thread(lay_out) if entry.is_large else lay_out())
        if dm:
            await defer(interaction, private)
    else:
        workers, terms = interaction.client.workers, roster.record.terms(roster.rules)
        with workers.admit(interaction):
            await defer(interaction, private)
            layout, alt = await asyncio.to_thread(printed.lay_out, roster.book, entry.character, terms, format, notes)
            data = await workers.pictures.run(typeset, layout)
        reply = Reply(whose, private, file=File(file_name(entry.name, format), data, alt))
    reply.view = None if dm else view(under_sheet(interaction, roster, entry))
    if dm:
        try:
            await interaction.user.send(**reply.fields(roster.guild_id))
        except discord.HTTPException as error:
            why = (
                "Your direct messages are closed" if error.code in _DMS_CLOSED else "Discord refused the direct message"
            )
            reply.text = lines(f"{why}, so here is the sheet, shown only to you.", whose)
        else:
            return Reply(f"Sent you {bold(entry.name)} by direct message.", private=True)
    return reply


async def _show_own(interaction: Interaction, owned: OwnedCharacter, format: str, dm: bool, private: bool) -> Reply:
    roster = await interaction.client.db.read((owned.guild_id, interaction.user.id))
    return await _show(interaction, roster, roster.find(owned.name), format, dm, private)


def _played(table: Table, who: str) -> tuple[Roster, Entry] | Reply:
    """The character that `who` names; or for a monster, its stat block."""
    creature = targets.acting(table, who)
    if monster := creature.profile.monster:
        text = f"{bold(creature.name)} · {health_words(creature, for_gm=True)}"
        now = (f"{name} {value}" for name, value in creature.profile.figures().items())
        under = ", ".join(map(effect_name, creature.effects))
        text = lines(" · ".join([text, *map(escape, now)]), under and f"-# {clip(escape(under), 1000)}")
        return Reply(text, private=True, embed=monster_embed(monster, True, table.scene.game))
    return table.place_of(creature)


class Sheets(commands.Cog, description="Read sheets"):
    @ANYWHERE
    @autocomplete(character=choices.characters, who=completion.who)
    @command(
        "Show a character sheet.",
        member="Whose; yours if left out",
        character="Which; the active one if left out",
        format="In the chat, as a picture, or to print",
        dm="Send it by direct message",
        private="Show it only to you, with its notes",
        who=WHO,
    )
    async def sheet(
        self,
        interaction: Interaction,
        member: access.User | None = None,
        character: Text | None = None,
        format: Format = "embed",
        dm: bool = False,
        private: bool = False,
        who: Text | None = None,
    ) -> Reply:
        if who:
            if member or character:
                raise RuleError("With who, leave out member and character.")
            found_here = await look(interaction, lambda table: _played(table, who))
            if isinstance(found_here, Reply):
                return found_here
            return await _show(interaction, *found_here, format, dm, private)
        if access.server_id(interaction):
            roster = await access.read(interaction, access.id_of(member))
            return await _show(interaction, roster, _visible(interaction, roster, character), format, dm, private)
        if member and member.id != interaction.user.id:
            raise RuleError("This shows only your own characters here. Ask for another member's in your server.")
        found = await _own_anywhere(interaction, character)
        if len(found) == 1 or (character is None and len({one.guild_id for one in found}) == 1):
            return await _show_own(interaction, found[0], format, dm, private)
        return _chooser(interaction, found, format, private or (dm and not access.is_alone(interaction)))

    @command("Show everyone's character at the table, side by side.")
    async def party(self, interaction: Interaction) -> Reply:
        return await party_page(interaction, 0)


@actions.PICK_SHEET
async def _pick(interaction: Interaction, format: str, private: str) -> Reply:
    if (page := turned_to(interaction)) is not None:
        every = await _own_anywhere(interaction, None)
        return replace(_chooser(interaction, every, format, private == "1", page), replaces=True)
    found = await _own_anywhere(interaction, chosen(interaction))
    return await _show_own(interaction, found[0], format, dm=False, private=private == "1")
