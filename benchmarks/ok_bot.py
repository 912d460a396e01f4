"""The yardstick: a discord.py bot whose one command replies "ok".

With `--tuned`, it also sets the garbage collector as Sheetsmith does.
"""

import os
import sys
from typing import Any

import discord
import yarl

_TUNED = "--tuned" in sys.argv
if _TUNED:
    from sheetsmith.running import tune_collector

discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=1)
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def ok(interaction: discord.Interaction[Any]) -> None:
    await interaction.response.send_message("ok")


@client.event
async def on_connect() -> None:
    await tree.sync()
    print("Connected", flush=True)


if _TUNED:
    tune_collector()
client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
