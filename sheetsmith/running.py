"""The life of the process: its start, and a clean stop."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any

import aiohttp
import discord

from cogs.core.client import Client
from cogs.fights import nudges
from rules.character.campaign import DEFAULT_GAME
from rules.games import game_named
from sheetsmith import __version__
from sheetsmith.assembly import LOGIN_SECONDS, create_bot, wait_for_logins
from sheetsmith.errors import CannotRun
from sheetsmith.log import log, start_logging
from sheetsmith.settings import Settings, read_token
from sheetsmith.tuning import keep_collecting, tune_python
from sheetsmith.upkeep import Upkeep

_GATEWAY_SECONDS = 20
_FINISH_SECONDS = 30
_BAD_TOKEN = "Discord refused DISCORD_TOKEN. Copy a new token from the Developer Portal (Bot, Reset Token) into .env."
_AUTHENTICATION_FAILED = 4004


async def until_signalled(
    work: Coroutine[Any, Any, None], before_stopping: Coroutine[Any, Any, None] | None = None
) -> None:
    """Runs `work` until it ends, or until Ctrl-C or SIGTERM."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    working, signalled = asyncio.create_task(work), asyncio.create_task(stop.wait())
    await asyncio.wait([working, signalled], return_when=asyncio.FIRST_COMPLETED)
    signalled.cancel()
    if before_stopping:
        await before_stopping
    working.cancel()
    with suppress(asyncio.CancelledError):
        await working


async def _finish_commands(bot: Client) -> None:
    bot.stopping = True
    if under_way := [task for task in bot.under_way if task]:
        await asyncio.wait(under_way, timeout=_FINISH_SECONDS)


async def _connect(bot: Client, settings: Settings, token: str, upkeep: Upkeep) -> None:
    await bot.login(token)
    if not (settings.shard_count or settings.discord_gateway_url):
        bot.shard_count, _, _ = await asyncio.wait_for(bot.http.get_bot_gateway(), LOGIN_SECONDS)
    keeping_up = asyncio.create_task(upkeep.run())
    nudging = asyncio.create_task(nudges.keep_sending(bot))
    collecting = asyncio.create_task(keep_collecting(lambda: bool(bot.under_way)))
    try:
        await wait_for_logins(bot, settings, len(bot.shard_ids or range(bot.shard_count)))
        # discord.py retries a first connection for ever; a host is better served by an exit.
        async with asyncio.timeout(_GATEWAY_SECONDS) as deadline:

            async def on_connect() -> None:
                bot.remove_listener(on_connect)
                deadline.reschedule(None)
                log.info("Connected as %s", bot.user)

            bot.add_listener(on_connect)
            await bot.connect()
    finally:
        keeping_up.cancel()
        nudging.cancel()
        collecting.cancel()


def _monitored(bot: Client, settings: Settings, upkeep: Upkeep) -> AbstractAsyncContextManager[None]:
    if not settings.metrics_port:
        return nullcontext()
    from sheetsmith.monitor import Monitor  # A bot that opens no port need not load a web server.

    return Monitor(bot, upkeep).serving(settings.metrics_host, settings.metrics_port)


def new_loop() -> asyncio.AbstractEventLoop:
    """uvloop's spends less on each command than asyncio's own, and is not made for Windows."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


async def serve(settings: Settings) -> None:
    """Runs the bot on Discord. A signal lets the commands under way finish, then closes the database."""
    token = read_token(settings)
    start_logging(settings.log_level, token)
    log.info("Sheetsmith %s is starting", __version__)
    if settings.shard_ids:
        log.info("Its shards are %s of %s", ", ".join(map(str, settings.shard_ids)), settings.shard_count)
    bot = create_bot(settings)
    upkeep = Upkeep(bot, settings)
    game_named(DEFAULT_GAME).book.warm()
    tune_python()
    try:
        async with bot, _monitored(bot, settings, upkeep):
            await until_signalled(_connect(bot, settings, token, upkeep), _finish_commands(bot))
    except discord.LoginFailure:
        raise CannotRun(_BAD_TOKEN) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the gateway for good (code {error.code}). Check SHARD_COUNT, then start again."
        raise CannotRun(_BAD_TOKEN if error.code == _AUTHENTICATION_FAILED else closed) from None
    except (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
        reason = " ".join(str(error).split())[:200] or "no answer in time"
        raise CannotRun(f"Cannot reach Discord ({reason}). Check the network, then start again.") from None
    log.info("Stopped, with the database closed")
