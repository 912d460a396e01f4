"""An interaction's first response, when that is a message, and the messages that follow it.

It uses private parts of discord.py, whose public calls have Discord send the whole message back, and parse it.
`benchmarks.shortcut` measures what leaving that out buys: see docs/performance.md.
"""

from typing import Any

import discord
from discord.http import MultipartParameters, Route, handle_message_parameters
from discord.webhook.async_ import async_context, interaction_message_response_params

from cogs.core.client import Interaction

_NEW = discord.InteractionResponseType.channel_message.value
_IN_PLACE = discord.InteractionResponseType.message_update.value
_PRIVATE = discord.MessageFlags(ephemeral=True)
_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_FOLLOW_UP = "/webhooks/{webhook_id}/{webhook_token}"


def _post(interaction: Interaction, path: str, webhook_id: int, message: MultipartParameters) -> Any:
    http = interaction.client.http
    return async_context.get().request(
        Route("POST", path, webhook_id=webhook_id, webhook_token=interaction.token),
        interaction._session,
        payload=message.payload,
        multipart=message.multipart,
        files=message.files,
        proxy=http.proxy,
        proxy_auth=http.proxy_auth,
    )


async def respond(interaction: Interaction, fields: dict[str, Any], in_place: bool, private: bool) -> None:
    """As `interaction.response.send_message` or, `in_place`, `edit_message`."""
    message = interaction_message_response_params(
        type=_IN_PLACE if in_place else _NEW,
        flags=_PRIVATE if private and not in_place else discord.utils.MISSING,
        previous_allowed_mentions=interaction.client.allowed_mentions,
        **fields,
    )
    await _post(interaction, _CALLBACK, interaction.id, message)


async def follow_up(interaction: Interaction, fields: dict[str, Any], private: bool) -> None:
    """As `interaction.followup.send`, for a message that nothing needs the id of."""
    message = handle_message_parameters(
        flags=_PRIVATE if private else discord.utils.MISSING,
        previous_allowed_mentions=interaction.client.allowed_mentions,
        **fields,
    )
    await _post(interaction, _FOLLOW_UP, interaction.application_id, message)
