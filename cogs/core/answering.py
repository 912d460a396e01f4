"""The one path by which commands, buttons and forms are answered, and their errors reported."""

import asyncio
import functools
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from cogs.core import access, lost_replies
from cogs.core.client import Interaction, Outcome
from cogs.core.dice_text import error_text
from cogs.core.labels import value_of
from cogs.core.locating import locate_early
from cogs.core.replies import UNREACHABLE, Reply, is_saved, send, show_form, stall
from cogs.core.text import escape_lines
from db.errors import AlreadyDone, StorageFault, Unconfirmed
from rules.dice import DiceError
from rules.errors import RuleError

log = logging.getLogger("sheetsmith")
Answer = Reply | discord.ui.Modal
Text = app_commands.Range[str, 1, 600]
"""A text option. The rules hold the real limits; this keeps out pages of text."""
ANYWHERE = app_commands.allowed_contexts(guilds=True, dms=True)
"""For the commands that also work in a DM with the bot and, for a user who has installed it, everywhere."""
_STALL_AFTER_SECONDS = 2
"""Of the 3 that Discord allows."""
_EXPIRED = (10015, 10062, 50027)


def command(
    summary: str, called: str | None = None, /, **options: str
) -> Callable[[Callable[..., Coroutine[Any, Any, Answer]]], app_commands.Command[Any, ..., None]]:
    """Declares a slash command whose body returns its reply. `options` describes each option."""

    def declare(body: Callable[..., Coroutine[Any, Any, Answer]]) -> app_commands.Command[Any, ..., None]:
        @functools.wraps(body)
        async def callback(cog: Any, interaction: Interaction, **given: Any) -> None:
            async def work() -> Answer:
                await access.require_command(interaction)
                for name, each in given.items():
                    if isinstance(each, str):
                        given[name] = await value_of(interaction, name, each)
                return await body(cog, interaction, **given)

            if fault := await answer(interaction, work):
                raise fault

        described = app_commands.describe(**options)(callback)
        return app_commands.command(name=called or body.__name__, description=summary)(described)

    return declare


async def answer(interaction: Interaction, work: Callable[[], Awaitable[Answer]]) -> Exception | None:
    """Sends what `work` returns, or else reports why not. A fault in the bot itself is also returned."""
    client, task = interaction.client, asyncio.current_task()
    if not client.is_new(interaction):
        return None
    client.under_way.add(task)
    started = time.perf_counter()
    outcome: Outcome = "answered"
    result = None
    try:
        if client.stopping:
            raise RuleError("The bot is restarting, and nothing was changed. Try again in a moment.")
        timer = asyncio.get_running_loop().call_later(_STALL_AFTER_SECONDS, stall, interaction)
        try:
            await locate_early(interaction)
            await lost_replies.tell(interaction)
            result = await work()
        finally:
            timer.cancel()
        await asyncio.sleep(0)  # Commands that came together are all worked out, then all sent: that takes less CPU.
        await (send(interaction, result) if isinstance(result, Reply) else show_form(interaction, result))
    except AlreadyDone:
        outcome = "repeated"
    except Exception as error:
        outcome = _outcome(error)
        if outcome == "discord_fault" and is_saved(interaction):
            lost_replies.keep(interaction, result.text if isinstance(result, Reply) else "")
        await report(interaction, error)
        if outcome == "bug":
            return error
        error.__traceback__ = None  # Its frames, and any file that they hold, would wait for the collector.
    finally:
        client.under_way.discard(task)
        if client.on_answered:
            client.on_answered(interaction, outcome, time.perf_counter() - started)
    return None


def _outcome(error: Exception) -> Outcome:
    if isinstance(error, RuleError):
        return "refused"
    if isinstance(error, StorageFault):
        return "storage_fault"
    return "discord_fault" if isinstance(error, UNREACHABLE) else "bug"


def _advice(interaction: Interaction, error: Exception) -> str:
    if isinstance(error, UNREACHABLE) and is_saved(interaction):
        return "That was saved, but Discord did not take the reply. Do not do it again"
    if isinstance(error, Unconfirmed):
        return f"That may or may not have been saved: {error.cause}. Check `/sheet` before you try again"
    if isinstance(error, StorageFault):
        return f"Nothing was changed: {error.cause}. Try again"
    return "Something went wrong. Check `/sheet` before you try again"


def refusal_text(error: RuleError) -> str:
    return error_text(error) if isinstance(error, DiceError) else escape_lines(str(error))


async def report(interaction: Interaction, error: Exception) -> None:
    """A refusal goes privately to the player. Anything else is logged under an id, which the player is given."""
    if isinstance(error, RuleError):
        text = refusal_text(error)
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Type it afresh, or see `/help`."
    elif isinstance(error, app_commands.TransformerError):
        text = "One of those options could not be read. Pick it from the list as you type."
    else:
        error_id = secrets.token_hex(4)
        name = interaction.command.qualified_name if interaction.command else "a button or form"
        expected = isinstance(error, (StorageFault, *UNREACHABLE))
        log.error("Error %s in %s: %r", error_id, name, error, exc_info=None if expected else error)
        if isinstance(error, discord.HTTPException) and error.code in _EXPIRED:
            return
        advice = _advice(interaction, error)
        text = f"{advice}, and if it keeps happening, give whoever hosts the bot the error id `{error_id}`."
    with suppress(AlreadyDone, *UNREACHABLE):
        await send(interaction, Reply(text, private=True))


async def on_tree_error(interaction: Interaction, error: app_commands.AppCommandError) -> None:
    """For what fails before a command's body runs. A failure inside one has been reported already."""
    if not isinstance(error, app_commands.CommandInvokeError):
        await report(interaction, error)
