"""The demo's other campaigns, each with a channel of its own. To add one, add it to `CAMPAIGNS`."""

from typing import NamedTuple

import simcord

from cogs.core.client import Client
from sheetsmith.demo.typist import Typist


class DemoCampaign(NamedTuple):
    channel: str
    name: str
    game: str
    steps: str
    """What to try there."""


CAMPAIGNS = (
    DemoCampaign(
        "one-shot",
        "The Sunken Crypt",
        "freeform",
        "`/roll stats` starts a character, and `/character set name:hp value:12` gives it hit points.",
    ),
)


async def start(bot: Client, gm: Typist, channel: simcord.ChannelHandle, campaign: DemoCampaign, home: str) -> None:
    """The GM starts it with the real command. `home` names the first campaign's channel."""
    await gm.slash(channel, "campaign new", name=campaign.name, game=campaign.game)
    await bot.get_partial_messageable(channel.id).send(
        f"## {campaign.name}\nThis channel plays another campaign, so your other characters are not here.\n"
        f"{campaign.steps}\n`/campaign list` shows every campaign. Type `#{home}` to go back."
    )
