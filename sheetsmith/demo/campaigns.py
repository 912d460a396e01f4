"""The demo's other campaigns, each with a channel of its own. To add one, add it to `CAMPAIGNS`."""

from typing import NamedTuple

import simcord

from cogs.core.client import Client
from cogs.core.components import Rows
from cogs.core.replies import Reply
from sheetsmith.demo.ready_fight import READY_FIGHTS
from sheetsmith.demo.typist import Typist


class DemoCampaign(NamedTuple):
    channel: str
    name: str
    game: str
    steps: str
    """What to try there."""


CAMPAIGNS = (
    DemoCampaign(
        "5e",
        "The Goblin Road",
        "5e",
        "It plays fifth edition. `/seed wizard` takes a ready-made character of any class, `/build` makes your own, "
        "and `/sheet format:png` draws it.",
    ),
    DemoCampaign(
        "one-shot",
        "The Sunken Crypt",
        "freeform",
        "`/roll stats` starts a character, and `/character set name:hp value:12` gives it hit points.",
    ),
)


async def start(
    bot: Client,
    gm: Typist,
    channel: simcord.ChannelHandle,
    campaign: DemoCampaign,
    home: str,
    fight_button: Rows,
) -> None:
    """The GM starts it with the real command. `home` names the first campaign's channel."""
    await gm.slash(channel, "campaign new", name=campaign.name, game=campaign.game)
    campaign_id = (await bot.db.read_directory(gm.guild.id)).find(campaign.name).id
    controls = fight_button if campaign.game in READY_FIGHTS else None
    welcome = Reply(
        f"## {campaign.name}\nThis channel plays another campaign, so your other characters are not here.\n"
        f"{campaign.steps}\n`/campaign list` shows every campaign. Type `#{home}` to go back.",
        view=controls,
    )
    await bot.get_partial_messageable(channel.id).send(**welcome.fields(campaign_id))
