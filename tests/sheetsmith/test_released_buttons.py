"""Buttons that were waiting for a tap when release 2 was upgraded.

tests/released/2/waiting.db is that release's database, with a fight in each game. Vex has 17 hit points, and has yet
to save against 4 damage and to roll Perception against 3, both at DC 99. Brakka has hit a Thug of 90 in secret.
waiting.json holds the buttons as they were drawn.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from tests.support.exchange import Message
from tests.support.hosting import ANA, GM, SERVER
from tests.support.launch import running

RELEASED = Path(__file__).parents[1] / "released/2"


async def hit_points_after(discord, member, button):
    tapped = await discord.click(
        member, Message({"components": [{"type": 1, "components": [button]}]}), button["label"]
    )
    [data] = (await discord.ask(replace(GM, guild_id=member.guild_id), "fight export")).files.values()
    return {each["name"]: each["hp"] for each in json.loads(data)["combatants"]}, tapped.text


async def test_a_defence_a_secret_hit_and_an_asked_roll_outlive_the_upgrade(discord, database):
    shutil.copy(RELEASED / "waiting.db", database)
    buttons = json.loads((RELEASED / "waiting.json").read_bytes())
    async with running(discord, database.parent):
        for server, game, dealt in ((SERVER, "swords-and-magic", 15 + 10), (SERVER + 1, "freeform", 5)):
            gm, ana = (replace(member, guild_id=server) for member in (GM, ANA))
            hp, said = await hit_points_after(discord, gm, buttons[game]["secret"])
            assert hp["Thug"] == 90 - dealt, said
            hp, said = await hit_points_after(discord, ana, buttons[game]["asked"])
            assert hp["Vex"] == 17 - 3, said
            hp, said = await hit_points_after(discord, ana, buttons[game]["defend"])
            assert hp["Vex"] == 14 - (0 if "Success" in said else 4), said  # These dice are real, and a 20 may hold.
