"""Secret rolls: private, with a copy for the GM that no player can read."""

import discord

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.components import Button
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import mention
from db.edit import Edit
from rules.character.campaign import HouseRules
from rules.errors import RuleError
from rules.model import Model

SECRET = "Show it only to you, and in the GM's channel if there is one"


class _KeptSecret(Model):
    text: str
    buttons: dict[str, str]
    """Their ids, by label."""


def _only_gms_read(interaction: Interaction, rules: HouseRules) -> bool:
    """False too if the bot cannot tell, as just after it starts."""
    channel = interaction.guild.get_channel(rules.gm_channel or 0) if interaction.guild else None
    if channel is None:
        return False
    players: list[discord.Role | discord.Member] = [
        role
        for role in channel.guild.roles
        if not (role.managed or role.id == rules.gm_role or access.manages_server(role.permissions))
    ]
    if isinstance(interaction.user, discord.Member) and not access.is_gm(interaction, rules):
        players.append(interaction.user)
    return not any(channel.permissions_for(each).view_channel for each in players)


def for_gm(interaction: Interaction, rules: HouseRules, text: str, otherwise: Reply | None = None) -> list[Reply]:
    """The message for the GM's channel, if there is one. While players can read there, it is behind a GM's button."""

    async def hide_if_exposed(copy: Reply) -> None:
        if _only_gms_read(interaction, rules):
            return
        buttons = {each.label: each.custom_id for row in copy.view or () for each in row if isinstance(each, Button)}
        kept, user_id = _KeptSecret.model_validate({"text": copy.text, "buttons": buttons}), interaction.user.id
        ticket = await access.edit_many(
            interaction, lambda edit: edit.add_ticket([user_id], user_id, kept.model_dump_json())
        )
        copy.text = "A secret for the GM. It is behind this button because players may be able to read this channel."
        copy.view = view([button("Show me", actions.SHOW_SECRET.id(ANYONE, ticket))])

    copy = Reply(text, channel_id=rules.gm_channel, otherwise=otherwise, before_sending=hide_if_exposed)
    return [copy] if rules.gm_channel else []


def rolled(interaction: Interaction, text: str, secret: bool, rules: HouseRules | None) -> Reply:
    """A roll's reply. A secret one is private, and copied to the GM's channel."""
    if not secret or rules is None:
        return Reply(text, private=secret)
    if rules.gm_channel is None:
        unseen = "" if access.is_gm(interaction, rules) else "\n-# No GM saw this: the campaign has no `gm_channel`."
        return Reply(text + unseen, private=True)
    copy = f"Secret roll by {mention(interaction.user.id)}\n{text}"
    lost = Reply("The GM's channel cannot be reached, so only you saw that roll. Tell your GM.", private=True)
    return Reply(text, private=True, then=for_gm(interaction, rules, copy, lost))


@actions.SHOW_SECRET
async def _show(interaction: Interaction, ticket: str) -> Reply:
    def show(edit: Edit) -> Reply:
        access.require_gm(interaction, edit.campaign.rules)
        if edit.ticket is None:
            raise RuleError("That secret is no longer kept. One is kept for a week.")
        kept = _KeptSecret.model_validate_json(edit.ticket.data)
        buttons = [button(label, custom_id, Style.primary) for label, custom_id in kept.buttons.items()]
        return Reply(kept.text, private=True, view=view(buttons))

    return await access.edit_many(interaction, show, ticket=ticket)
