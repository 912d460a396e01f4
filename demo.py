"""The same bot on a simulated server, in the browser. Nothing here reaches Discord."""

import asyncio
import importlib.util
import tempfile
import webbrowser
from pathlib import Path

import discord

from bot import Settings, create_bot
from hosting import CannotRun, until_signalled

_WELCOME = """\
## Welcome to Sheetsmith
Type `/` in the box below and pick a command. Try these, in order:
1. `/roll 4d6` rolls your six ability scores.
2. `/buy str 16` buys a score with points instead.
3. `/seed rogue` takes a ready-made character.
4. `/sheet` shows it.

Or do it all by tapping, with `/build`. `/help` lists the rest.
**Viewing as**, at the top, switches between two players and the GM, who can use `/campaign set` and `/gm`.
-# This server is simulated, and forgets everything when you stop it."""


async def _serve(database: Path, port: int | None, open_browser: bool) -> None:
    import simcord

    bot = create_bot(Settings.model_construct(database_path=database))
    try:
        async with simcord.run(bot, check_errors=False, settle_timeout=30) as env:
            env.backend.bot_user.name = "Sheetsmith"
            guild = env.create_guild("Sheetsmith demo")
            table = guild.create_text_channel("table", topic="Make a character, then play it")
            role = guild.create_role("Game master", permissions=discord.Permissions(manage_guild=True))
            players = [guild.add_member(env.create_user(name)) for name in ("Player 1", "Player 2")]
            viewers = [*players, guild.add_member(env.create_user("GM"), roles=[role])]
            await env.settle()
            await bot.get_partial_messageable(table.id).send(_WELCOME)
            async with env.preview(table, viewers=viewers, layout="channel", port=port) as preview:
                print(f"The demo is at {preview.url}\nCtrl-C stops it.", flush=True)
                if open_browser:
                    webbrowser.open(preview.url)
                await until_signalled(preview.wait_closed())
    except (simcord.SetupError, OSError) as error:
        raise CannotRun(f"Cannot start the demo: {error}. Try another --port.") from None
    finally:
        await bot.close()


def run(port: int | None, open_browser: bool) -> None:
    if importlib.util.find_spec("simcord") is None:
        raise CannotRun("The demo needs the `demo` extra. In the checkout, run: uv run --extra demo sheetsmith demo")
    with tempfile.TemporaryDirectory(prefix="sheetsmith-demo-") as folder:
        asyncio.run(_serve(Path(folder) / "demo.db", port, open_browser))
