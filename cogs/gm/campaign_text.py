"""A campaign's settings, all at once."""

from cogs.core.text import escape, fit
from rules.campaign import Campaign
from rules.character.campaign import SETTINGS, UNLIMITED, HouseRules


def setting_text(rules: HouseRules, name: str, mentions: bool = True) -> str:
    value = getattr(rules, name)
    if name == "banned" and value:
        return fit([*map(escape, value)], 400, "; ") if mentions else "; ".join(value)
    if value in (None, ()):
        return UNLIMITED if name == "rerolls" else "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    shown = {"gm_role": f"<@&{value}>", "gm_channel": f"<#{value}>"}.get(name, escape(str(value)))
    return shown if mentions else str(value)


def campaign_text(campaign: Campaign) -> str:
    rules = campaign.rules
    glosses = {"budget": " points, rolled once by each member" if rules.fixed_budget is None else " points"}
    rows = ["**Campaign rules**"]
    for name in (name for name in SETTINGS if name not in campaign.game.fixed_settings):
        value = setting_text(rules, name)
        rows.append(f"`{name}` {f'**{value}**' if name in campaign.given else value}{glosses.get(name, '')}")
    rows.append("-# Bold: set by a GM with `/campaign set`. The rest follow the table's defaults.")
    return "\n".join(rows + [f"⚠️ {escape(warning)}" for warning in campaign.warnings()])
