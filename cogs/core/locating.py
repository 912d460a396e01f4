"""Which campaign an interaction is in: that of its channel or, for a control, the one that sent it.

A control's id begins with a stamp of two characters, which names its campaign: `ss` for a server's first, and the
number of any other. So it works the same in the GM's channel, and after its channel has changed hands.
"""

from typing import Any

import discord

from cogs.core.components import Rows, RowsView
from db.directory import Location, Origin, number_of
from rules.errors import RuleError

FIRST_STAMP = "ss"
_Interaction = discord.Interaction[Any]
_BY_CHANNEL = -1
_LOCATED_LATE = ("roll", "odds")
"""These are located only if they read something, so that plain dice need no database."""


def server_id(interaction: _Interaction) -> int | None:
    """None outside a server, and in one that has not added the bot, where only a user's own install reaches."""
    # Discord says which install it is, and SimCord does not.
    is_added = interaction.is_guild_integration() or interaction.client.get_guild(interaction.guild_id or 0)
    return interaction.guild_id if is_added else None


def required_server_id(interaction: _Interaction) -> int:
    if found := server_id(interaction):
        return found
    if interaction.guild_id:
        raise RuleError("That works only in a server that has added Sheetsmith, and this one has not.")
    raise RuleError("That works in a server, not in a direct message.")


def surroundings(interaction: _Interaction) -> tuple[int, int, int]:
    """The ids of its channel, of that channel's parent if it is a thread, and of its category. What it lacks is 0."""
    channel: object = interaction.channel
    parent_id = 0
    if isinstance(channel, discord.Thread):
        parent_id, channel = channel.parent_id, channel.parent
    return interaction.channel_id or 0, parent_id, getattr(channel, "category_id", None) or 0


def _stamped_number(interaction: _Interaction) -> int:
    custom_id = str(dict(interaction.data or {}).get("custom_id", ""))
    if not custom_id:
        return _BY_CHANNEL
    return int(custom_id[:2]) if custom_id[:2].isdecimal() else 0


async def locate(interaction: _Interaction) -> None:
    """Looks its campaign up, once. It is not kept for the next, as another process may hand the channel over."""
    if "location" in interaction.extras or not (server := server_id(interaction)):
        return
    number, channel = _stamped_number(interaction), interaction.channel
    found: Location = await interaction.client.db.locate(
        Origin(server, interaction.user.id, number, *surroundings(interaction))
    )
    if number != _BY_CHANNEL and not found.is_certain:
        raise RuleError("That control is out of date. Run its command again.")
    if number != _BY_CHANNEL and found.is_archived:
        raise RuleError("That belongs to a campaign that is archived. Its GM can bring it back, with /campaign use.")
    if not found.is_certain and isinstance(channel, discord.Thread) and channel.parent is None:
        raise RuleError("The bot is still starting, and cannot yet tell this thread's campaign. Try again in a moment.")
    interaction.extras["location"] = found


async def locate_early(interaction: _Interaction) -> None:
    """Before a handler runs."""
    if not (interaction.command and interaction.command.qualified_name in _LOCATED_LATE):
        await locate(interaction)


def location(interaction: _Interaction) -> Location | None:
    """None away from a server, and before `locate`."""
    return interaction.extras.get("location")


def campaign_id(interaction: _Interaction) -> int | None:
    return here.campaign_id if (here := location(interaction)) else None


def _stamp(campaign_id: int | None) -> str:
    return f"{number_of(campaign_id):02}" if campaign_id and number_of(campaign_id) else FIRST_STAMP


def stamped(rows: Rows | None, campaign_id: int | None) -> RowsView | None:
    return RowsView(rows, _stamp(campaign_id)) if rows else None


def stamp_form(interaction: _Interaction, form: discord.ui.Modal) -> None:
    form.custom_id = _stamp(campaign_id(interaction)) + form.custom_id[2:]
