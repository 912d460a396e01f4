"""An interaction's first response, when that is a message.

It uses private parts of discord.py, whose public call has Discord send the whole message back, and parses it.
`benchmarks.shortcut` measures what leaving that out buys: see docs/performance.md.
"""

from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

from cogs.core.client import Interaction

_NEW = discord.InteractionResponseType.channel_message.value
_IN_PLACE = discord.InteractionResponseType.message_update.value
_PRIVATE = discord.MessageFlags(ephemeral=True)
_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"


async def respond(interaction: Interaction, fields: dict[str, Any], in_place: bool, private: bool) -> None:
    """As `interaction.response.send_message` or, `in_place`, `edit_message`."""
    client = interaction.client
    message = interaction_message_response_params(
        type=_IN_PLACE if in_place else _NEW,
        flags=_PRIVATE if private and not in_place else discord.utils.MISSING,
        previous_allowed_mentions=client.allowed_mentions,
        **fields,
    )
    await async_context.get().request(
        Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token),
        interaction._session,
        payload=message.payload,
        multipart=message.multipart,
        files=message.files,
        proxy=client.http.proxy,
        proxy_auth=client.http.proxy_auth,
    )
