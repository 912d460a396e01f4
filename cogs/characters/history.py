"""A member's history, a page at a time."""

import re
from dataclasses import replace

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import pager
from cogs.core.replies import Reply
from cogs.core.text import clip, escape, lines, mention
from cogs.privacy.withholding import without_asked_rolls
from db.rows import HistoryLine

_PAGE_SIZE = 8


def _note(event: HistoryLine) -> str:
    text = escape(without_asked_rolls(event.note))
    if event.character_name:
        return text
    return re.sub(r"(?<=_channel )\d+", r"<#\g<0>>", re.sub(r"(?<=_role )\d+", r"<@&\g<0>>", text))


async def history_page(interaction: Interaction, user_id: int, page: int) -> Reply:
    roster = await access.read(interaction, user_id)
    only = None if access.sees_everything(interaction, roster) else roster.shown.id if roster.shown else ""
    key = access.key(interaction, user_id)
    events = await interaction.client.db.query.history(key, only, _PAGE_SIZE + 1, max(page, 0) * _PAGE_SIZE)
    rows = []
    for event in events[:_PAGE_SIZE]:
        by = (
            "" if event.actor_id is None else f" (by {mention(event.actor_id) if event.actor_id else 'an erased user'})"
        )
        name = f"**{clip(escape(event.character_name), 40)}** " if event.character_name else ""
        rows.append(f"<t:{event.at}:d> {name}{clip(_note(event), 220 - len(name) - len(by))}{by}")
    text = lines(f"**History** of {mention(user_id)}, newest first", *rows or ["Nothing yet."])
    controls = pager(actions.HISTORY, interaction.user.id, page, len(events) > _PAGE_SIZE, user_id)
    return Reply(text, private=True, view=controls)


@actions.HISTORY
async def _turn(interaction: Interaction, page: str, user_id: str) -> Reply:
    return replace(await history_page(interaction, int(user_id), int(page)), replaces=True)
