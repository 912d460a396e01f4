"""/campaign log: what has happened, by day."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.replies import File, Reply
from cogs.core.text import MESSAGE_LIMIT, clip, escape, fit
from db.rows import Row

_MOST_LINES = 20_000
_LONGEST_LINE = 400


def _told(events: Sequence[Row]) -> Reply:
    rows = []
    for day, own in groupby(events, lambda event: datetime.fromtimestamp(event[0], UTC).date()):
        rows += [f"### {day}", *(f"- {clip(escape(note), _LONGEST_LINE)}" for _, note in own)]
    whole = "\n".join(["# Campaign log", *rows, ""])
    return Reply(fit(rows, MESSAGE_LIMIT), file=File("campaign-log.md", whole.encode()))


async def show(interaction: Interaction) -> Reply:
    events = await interaction.client.db.query.log(access.guild_id(interaction), _MOST_LINES)
    if not events:
        return Reply("Nothing has happened yet. The log tells of fights, who fell, awards and loot.", private=True)
    return await asyncio.to_thread(_told, events)
