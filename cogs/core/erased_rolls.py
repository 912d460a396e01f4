"""Erasing one's data also erases a roll that the campaign allows only once, so the GM is told when that happens.

The campaign's history gets a line that names nobody.
"""

from cogs.core import access
from cogs.core.client import Interaction
from db.edit import Scope
from db.roster import Roster

_NOTE = "A member erased their data, and with it a roll for scores or for a budget"
_LINES_READ = 1000


def has_limited_roll(roster: Roster) -> bool:
    record, rules = roster.record, roster.rules
    return bool(record.roll and rules.rerolls is not None) or rules.budget in record.budgets


async def note_erasure(interaction: Interaction, guild_id: int) -> None:
    await interaction.client.db.edit(Scope(guild_id), lambda edit: edit.add_note(_NOTE))


async def warning(interaction: Interaction) -> str:
    """Empty unless there has been such an erasure, and the user's own history begins after it."""
    history = await interaction.client.db.query.history(access.key(interaction), None, _LINES_READ, 0)
    before_theirs = history[max((n for n, event in enumerate(history) if event.character_name), default=0) :]
    erased = next((event for event in before_theirs if event.note == _NOTE), None)
    if erased is None:
        return ""
    return (
        f"⚠️ Someone erased their data and their rolls <t:{erased.at}:R>, before this player's first character here. "
        "The bot does not know who, so this may not be their first roll."
    )
