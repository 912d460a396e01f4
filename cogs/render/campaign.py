"""A campaign's settings, all at once."""

import discord

from cogs.render.embed import COLOUR
from cogs.render.text import escape
from rules.campaign import SETTINGS, UNLIMITED, Campaign, Rules


def setting_text(rules: Rules, name: str, mentions: bool = True) -> str:
    value = getattr(rules, name)
    if value is None:
        return UNLIMITED if name == "rerolls" else "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return (
        {"gm_role": f"<@&{value}>", "gm_channel": f"<#{value}>"}.get(name, escape(str(value)))
        if mentions
        else str(value)
    )


def campaign_embed(campaign: Campaign) -> discord.Embed:
    rules = campaign.rules
    glosses = {
        "budget": " points" + ", rolled once by each member" * (rules.fixed_budget is None),
        "xr": " (a game of scores only)" * (rules.xr == 0),
    }
    rows = []
    for name in SETTINGS:
        value = setting_text(rules, name)
        rows.append(f"`{name}` {f'**{value}**' if name in campaign.given else value}{glosses.get(name, '')}")
    rows += [f"\n⚠️ {escape(warning)}" for warning in campaign.warnings()]
    embed = discord.Embed(title="Campaign rules", description="\n".join(rows), colour=COLOUR)
    return embed.set_footer(text="Bold: set by a GM with /campaign set. The rest follow the table's defaults.")
