"""Taking a member out of the party. The bot is not told who leaves a server, so a GM says."""

from dataclasses import replace

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import chosen, menu, option, turned_to, view
from cogs.core.replies import Reply
from cogs.core.text import mention
from db.roster import Roster
from rules.character.lifecycle import STATUS_TEXT
from rules.errors import RuleError


async def drop(interaction: Interaction, user_id: int) -> Reply:
    def leave(roster: Roster) -> Reply:
        access.require_gm(interaction, roster.rules)
        if roster.party_character is None:
            raise RuleError("That member is not in /party.")
        roster.set_record(roster.record.but(away=True), "Dropped from the party", interaction.user.id)
        return Reply(
            f"{mention(interaction.user.id)} drops {mention(user_id)} from the party. Their characters are kept, "
            "and `/character switch` brings them back."
        )

    return await access.edit(interaction, leave, user_id)


async def chooser(interaction: Interaction, page: int = 0) -> Reply:
    """By character, as Discord's own list of members lacks those who have left."""
    await access.campaign_for_gm(interaction)
    party = await access.party_characters(interaction)
    if not party:
        raise RuleError("Nobody is in /party.")
    options = [option(entry.name, roster.user_id, STATUS_TEXT[entry.status]) for roster, entry in party]
    picker = menu("Pick their character", actions.DROP.id(interaction.user.id), options, page)
    return Reply("Who has left the party?", private=True, view=view([picker]))


@actions.DROP
async def _pick(interaction: Interaction) -> Reply:
    if (page := turned_to(interaction)) is not None:
        return replace(await chooser(interaction, page), replaces=True)
    return await drop(interaction, int(chosen(interaction)))
