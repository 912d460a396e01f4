"""Telling a player about a change that was saved but never answered, so that they do not make it twice."""

from contextlib import suppress

from cogs.core.client import Client, Interaction, LostReply
from cogs.core.locating import campaign_id, locate
from cogs.core.replies import Reply, announce
from cogs.core.text import lines
from rules.errors import RuleError


def _announce(interaction: Interaction, lost: LostReply) -> None:
    async def told(*_: int) -> None:
        with suppress(ValueError):  # Two commands at once may both tell of it.
            interaction.client.lost_replies.remove(lost)

    announce(interaction, Reply(lost.text, private=True, sent=told))


def keep(interaction: Interaction, text: str) -> None:
    """The player is told after the apology or, if that is lost too, at their next command in this campaign."""
    what = f"`/{interaction.command.qualified_name}`" if interaction.command else "tap"
    text = lines(f"Your {what} <t:{interaction.created_at.timestamp():.0f}:R> went through. Its reply was lost.", text)
    lost = LostReply(interaction.user.id, interaction.guild_id, campaign_id(interaction), interaction.data, text)
    interaction.client.lost_replies.append(lost)
    _announce(interaction, lost)


async def tell(interaction: Interaction) -> None:
    """Adds the player's lost replies to this one, and refuses a repeat of what they have not been told of."""
    if not interaction.client.lost_replies:
        return
    member = interaction.user.id, interaction.guild_id
    theirs = [lost for lost in interaction.client.lost_replies if (lost.user_id, lost.guild_id) == member]
    if theirs:
        await locate(interaction)
        theirs = [lost for lost in theirs if lost.campaign_id == campaign_id(interaction)]
    for lost in theirs:
        _announce(interaction, lost)
    if any(lost.request == interaction.data for lost in theirs):
        raise RuleError("That went through the first time, so it was not done again. To do it twice, send it again.")


def forget(client: Client, user_id: int) -> None:
    for lost in [lost for lost in client.lost_replies if lost.user_id == user_id]:
        client.lost_replies.remove(lost)
