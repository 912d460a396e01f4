"""A reply as a value, and its delivery to Discord."""

import asyncio
import io
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord

from cogs.core.client import Interaction
from cogs.core.components import Rows
from cogs.core.locating import campaign_id, stamp_form, stamped
from cogs.core.responding import follow_up, respond
from cogs.core.text import MESSAGE_LIMIT, chunks, clip, fit, lines
from db.errors import AlreadyDone

log = logging.getLogger("sheetsmith")
T = TypeVar("T")
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError)
COLOUR = 0x8C2F39
_ALREADY_ACKNOWLEDGED = 40060
_REPEAT_AFTER_SECONDS = 1
_RETRY_AFTER_SECONDS = (0.1, 0.4, 1)
_MOST_PAGES = 4
_MOST_PINGS = 100
"""Discord refuses a message that allows more."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    data: bytes
    alt: str | None = None


@dataclass(slots=True)
class Reply:
    text: str = ""
    private: bool = False
    embed: discord.Embed | None = None
    view: Rows | None = None
    file: File | None = None
    replaces: bool = False
    """It takes the place of the message whose button was pressed."""
    then: list["Reply"] = field(default_factory=list)
    """Messages to send after this one."""
    channel_id: int | None = None
    """For one of `then`: post it in this channel."""
    message_id: int | None = None
    """With `channel_id`: it takes the place of that message."""
    otherwise: "Reply | None" = None
    """What to say here when that channel cannot be reached."""
    pings: Sequence[int] = ()
    """The users who have to act next, whom `text` mentions. Nobody else is notified, and nobody by an edit."""
    before_sending: Callable[["Reply"], Awaitable[None]] | None = None
    """May change it, just before it is sent."""
    sent: Callable[[int, int], Awaitable[None]] | None = None
    """Is told the ids of its channel and its message."""

    def fields(self, campaign: int | None, editing: bool = False) -> dict[str, Any]:
        """As discord.py's arguments. Its controls belong to `campaign`. An edit leaves nothing old."""
        file = self.file
        files = [discord.File(io.BytesIO(file.data), file.name, description=file.alt)] if file else []
        given: dict[str, Any] = {
            "content": clip(self.text, MESSAGE_LIMIT) or None,
            "embed": self.embed,
            "view": stamped(self.view, campaign),
        }
        if editing:
            return given | {"attachments": files}
        if self.pings:
            users = [discord.Object(user_id) for user_id in dict.fromkeys(self.pings)][:_MOST_PINGS]
            given["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=users)
        return {name: value for name, value in (given | {"files": files or None}).items() if value is not None}


def listed(heading: str, items: Sequence[str], private: bool = False) -> Reply:
    """A heading and a list. One too long for a message also comes whole, as a file."""
    room = MESSAGE_LIMIT - len(heading) - 1
    whole = "\n".join(items)
    file = File("list.txt", whole.encode()) if len(whole) > room else None
    return Reply(lines(heading, fit(items, room)), private, file=file)


def paged(text: str, view: Rows | None = None, pings: Sequence[int] = ()) -> Reply:
    """Whole lines, in as many messages as they take, up to a few. The controls come with the first."""
    first, *more = chunks(text.splitlines(), MESSAGE_LIMIT) or [""]
    if len(more) >= _MOST_PAGES:
        return Reply(first, view=view, pings=pings, file=File("all.txt", text.encode()))
    return Reply(first, view=view, pings=pings, then=[Reply(page, pings=pings) for page in more])


def with_options_hidden(reply: Reply, word: str) -> Reply:
    """Discord shows what was typed above a public reply. So a private `word` answers, and the reply follows it."""
    return reply if reply.private else Reply(word, private=True, then=[reply])


def announce(interaction: Interaction, said: str | Reply) -> None:
    """Posts in public after the reply, even if the reply is a refusal."""
    interaction.extras.setdefault("announcements", []).append(Reply(said) if isinstance(said, str) else said)


def is_saved(interaction: Interaction) -> bool:
    """Whether this interaction has changed anything."""
    return bool((delivery := interaction.extras.get("delivery")) and delivery.owns)


async def _retried(interaction: Interaction, request: Callable[[], Awaitable[T]]) -> T:
    """discord.py repeats a request after a 5xx, but not after a lost connection."""
    for seconds in _RETRY_AFTER_SECONDS:
        try:
            return await request()
        except aiohttp.ClientError:
            interaction.extras["retried"] = True
        await asyncio.sleep(seconds)
    return await request()


async def _acknowledge(interaction: Interaction, respond: Callable[[], Awaitable[Any]], at_work: bool = False) -> None:
    """Makes the first response. Discord refuses a repeat of one that it has taken after all, and that is no fault.

    If it refuses the first try, another process has responded. That one answers, unless this one makes the change.
    """
    started = time.monotonic()
    try:
        await _retried(interaction, respond)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ACKNOWLEDGED:
            raise
        repeated = "retried" in interaction.extras or time.monotonic() - started >= _REPEAT_AFTER_SECONDS
        if not (repeated or at_work or is_saved(interaction)):
            raise AlreadyDone from None
    interaction.extras["acknowledged"] = True


async def _acknowledged(interaction: Interaction) -> bool:
    if deferring := interaction.extras.pop("stall", None):
        await deferring
    return "acknowledged" in interaction.extras


async def defer(interaction: Interaction, private: bool) -> None:
    if not await _acknowledged(interaction):
        interaction.extras["placeholder"] = private
        await _acknowledge(interaction, lambda: interaction.response.defer(ephemeral=private, thinking=True))


def stall(interaction: Interaction) -> None:
    """Defers an answer that is taking long, so that a change is never made with no word of it."""
    if "acknowledged" in interaction.extras or "placeholder" in interaction.extras:
        return
    if interaction.message is None:
        interaction.extras["placeholder"] = True
    thinking = interaction.message is None  # A control keeps its message, which the reply may replace.
    deferring = partial(interaction.response.defer, ephemeral=True, thinking=thinking)
    interaction.extras["stall"] = asyncio.create_task(_acknowledge(interaction, deferring, at_work=True))


async def show_form(interaction: Interaction, form: discord.ui.Modal) -> None:
    """A form can only be the first response."""
    stamp_form(interaction, form)
    if await _acknowledged(interaction):
        await send(interaction, Reply("The bot was too busy to open that form in time. Try again.", private=True))
    else:
        await _acknowledge(interaction, lambda: interaction.response.send_modal(form))


async def _show(interaction: Interaction, reply: Reply) -> discord.WebhookMessage | None:
    """Returns the message if it is a follow-up whose ids are wanted."""
    acknowledged = await _acknowledged(interaction)
    placeholder = interaction.extras.get("placeholder")
    fields = partial(reply.fields, campaign_id(interaction))
    if not acknowledged:
        in_place = reply.replaces
        await _acknowledge(interaction, lambda: respond(interaction, fields(in_place), in_place, reply.private))
    elif (reply.replaces and placeholder is None) or (placeholder == reply.private and not reply.pings):
        await _retried(interaction, lambda: interaction.edit_original_response(**fields(editing=True)))
    else:
        if interaction.extras.pop("placeholder", None) is not None:
            # A defer fixes who sees its reply and notifies nobody, so it must go. Filled first, it is a plain message.
            await _retried(interaction, lambda: interaction.edit_original_response(content="…"))
            await _retried(interaction, interaction.delete_original_response)
        if not reply.sent:
            await _retried(interaction, lambda: follow_up(interaction, fields(), reply.private))
            return None
        followup = partial(interaction.followup.send, ephemeral=reply.private, wait=True)
        return await _retried(interaction, lambda: followup(**fields()))
    interaction.extras.pop("placeholder", None)  # Only now: after a failure, the apology must deal with it.
    return None


async def send(interaction: Interaction, reply: Reply) -> None:
    if reply.before_sending:
        await reply.before_sending(reply)
    try:
        followup = await _show(interaction, reply)
    except UNREACHABLE:
        for later in reply.then:  # Whoever is told in another channel still has to know.
            if later.channel_id:
                await _post(interaction, later, later.channel_id)
        raise
    if reply.sent:
        with suppress(*UNREACHABLE):
            message = followup or await interaction.original_response()
            await reply.sent(message.channel.id, message.id)
    for later in (*interaction.extras.pop("announcements", ()), *reply.then):
        await (_post(interaction, later, later.channel_id) if later.channel_id else send(interaction, later))


async def _post(interaction: Interaction, reply: Reply, channel_id: int) -> None:
    if reply.before_sending:
        await reply.before_sending(reply)
    channel = interaction.client.get_partial_messageable(channel_id)
    post = channel.get_partial_message(reply.message_id).edit if reply.message_id else channel.send
    fields = partial(reply.fields, campaign_id(interaction))
    try:
        message = await _retried(interaction, lambda: post(**fields(editing=bool(reply.message_id))))
    except UNREACHABLE as error:
        log.warning("Cannot post in channel %s of server %s: %s", channel_id, interaction.guild_id, error)
        if reply.otherwise:
            await send(interaction, reply.otherwise)
    else:
        if reply.sent:
            await reply.sent(channel_id, message.id)
