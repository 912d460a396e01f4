"""The yardstick: a discord.py bot whose one command replies "ok".

With `--tuned`, it has Sheetsmith's event loop, settings of Python and way of responding.
"""

import asyncio
import os
import sys
from typing import Any

import discord
import yarl

_TUNED = "--tuned" in sys.argv
if _TUNED:
    from cogs.core.responding import respond
    from sheetsmith.running import new_loop
    from sheetsmith.tuning import tune_python

discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=1)
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def ok(interaction: discord.Interaction[Any]) -> None:
    if _TUNED:
        await respond(interaction, {"content": "ok"}, in_place=False, private=False)
    else:
        await interaction.response.send_message("ok")


@client.event
async def on_connect() -> None:
    await tree.sync()
    print("Connected", flush=True)


if _TUNED:
    tune_python()
with asyncio.Runner(loop_factory=new_loop if _TUNED else None) as runner:
    runner.run(client.start(os.environ["DISCORD_TOKEN"]))
