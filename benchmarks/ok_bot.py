"""The yardstick: a discord.py bot whose one command replies "ok"."""

import os

import discord
import yarl

discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=1)
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def ok(interaction: discord.Interaction) -> None:
    await interaction.response.send_message("ok")


@client.event
async def on_connect() -> None:
    await tree.sync()
    print("Connected", flush=True)


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
