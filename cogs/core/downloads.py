"""Reading a file that a user has attached."""

import io

import discord

from cogs.core.client import Interaction


async def download(interaction: Interaction, file: discord.Attachment) -> bytes:
    """Piece by piece. `file.read` joins the pieces all at once, which for a large file holds the event loop."""
    if (session := interaction._session) is None:  # A simulated Discord, as in the demo, has no connection.
        return await file.read()
    whole = io.BytesIO()
    async with session.get(file.url, raise_for_status=True) as response:
        async for piece in response.content.iter_any():
            whole.write(piece)
    return whole.getvalue()
