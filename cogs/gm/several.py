"""The part of /campaign that keeps several on a server: making them, their channels and their GMs."""

import discord

from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, button, view
from cogs.core.labels import autocomplete
from cogs.core.locating import surroundings
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, fit, lines, mention
from cogs.gm.completion import games
from db.directory import Directory, ListedCampaign
from rules.campaign import Campaign
from rules.errors import RuleError

_LIST_ROOM = 300


def _require_gm_of(interaction: Interaction, campaign: ListedCampaign) -> None:
    if not access.is_gm_of(interaction, campaign):
        raise RuleError(f"Only a GM of {campaign.name}, or someone with Manage Server, can do that.")


def _require_may_take(interaction: Interaction, holder: ListedCampaign | None, what: str) -> None:
    if holder and not access.is_gm_of(interaction, holder):
        raise RuleError(
            f"This {what} belongs to {holder.name}. Only its GM, or someone with Manage Server, can hand it over."
        )


def _play_here(interaction: Interaction, directory: Directory, campaign: ListedCampaign, said: str) -> Reply:
    """Claims the channel, and offers its category."""
    channel_id, _, category_id = around = surroundings(interaction)
    _require_may_take(interaction, directory.claimant(around), "channel")
    if directory.claims.get(channel_id) != campaign.id:
        directory.claim(campaign, channel_id, interaction.user.id)
    offers_category = category_id and directory.claims.get(category_id) != campaign.id
    # The campaign is in the id too, as the reply is stamped with the one that the command was typed in.
    offer = button("Use it in the whole category", actions.CLAIM_CATEGORY.id(ANYONE, campaign.id, category_id))
    return Reply(said, view=view([offer] if offers_category else []))


def _can_see(interaction: Interaction, channel_id: int) -> bool:
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id)
    if channel_id == interaction.channel_id:
        return True
    if not channel or (isinstance(channel, discord.Thread) and (channel.is_private() or not channel.parent)):
        return False
    return isinstance(interaction.user, discord.Member) and channel.permissions_for(interaction.user).view_channel


def _row(interaction: Interaction, directory: Directory, campaign: ListedCampaign) -> str:
    settings = campaign.without_packs
    gms = [*map(mention, campaign.gms), *([f"<@&{settings.rules.gm_role}>"] if settings.rules.gm_role else [])]
    claimed = (channel_id for channel_id, holder in directory.claims.items() if holder == campaign.id)
    channels = [f"<#{each}>" for each in claimed if _can_see(interaction, each)]
    if campaign is directory.first:
        channels.append("every channel that no other claims")
    parts = [
        bold(campaign.name) + (" (here)" if campaign.id == access.guild_id(interaction) else ""),
        escape(settings.game.title),
        f"GM: {fit(gms, _LIST_ROOM, ', ')}" if gms else "",
        "archived" if campaign.is_archived else fit(channels, _LIST_ROOM, ", "),
    ]
    return " · ".join(filter(None, parts))


async def _own_campaigns(interaction: Interaction, text: str) -> choices.Choices:
    every = (await access.directory(interaction)).campaigns.values()
    return choices.campaigns(text, [each for each in every if access.is_gm_of(interaction, each)])


class SeveralCampaigns:
    @autocomplete(game=games)
    @command("GM: start another campaign, in this channel.", name="Its name", game="The game that it plays")
    async def new(self, interaction: Interaction, name: Text, game: Text | None = None) -> Reply:
        def start(directory: Directory) -> Reply:
            if not any(access.is_gm_of(interaction, each) for each in directory.campaigns.values()):
                raise RuleError("Only a GM, or someone with Manage Server, can start a campaign.")
            settings = Campaign().set(game=game)
            made = directory.create(name, settings, interaction.user.id)
            said = lines(
                f"{mention(interaction.user.id)} starts {bold(made.name)}, a {escape(settings.game.title)} campaign, "
                "in this channel. It has its own rules, characters and fights; the others keep theirs.",
                "-# Next: `/build` makes a character, `/campaign set` changes the rules, and `/campaign gm` adds a GM.",
            )
            return _play_here(interaction, directory, made, said)

        return await access.edit_directory(interaction, start)

    @autocomplete(name=_own_campaigns)
    @command("GM: play one of your campaigns in this channel.", name="Which; an archived one comes back")
    async def use(self, interaction: Interaction, name: Text) -> Reply:
        def use(directory: Directory) -> Reply:
            campaign = directory.find(name)
            _require_gm_of(interaction, campaign)
            how = "is back from the archive, and is" if campaign.is_archived else "is"
            return _play_here(interaction, directory, campaign, f"{bold(campaign.name)} {how} played in this channel.")

        return await access.edit_directory(interaction, use)

    @command("List this server's campaigns, with their games, GMs and channels.", "list")
    async def list_all(self, interaction: Interaction) -> Reply:
        directory = await access.directory(interaction)
        in_order = sorted(directory.campaigns.values(), key=lambda each: each.is_archived)
        rows = [_row(interaction, directory, each) for each in in_order]
        return listed("This server's campaigns (a GM starts another with `/campaign new`):", rows, private=True)

    @command("GM: rename this campaign.", name="The new name")
    async def rename(self, interaction: Interaction, name: Text) -> Reply:
        def rename(directory: Directory) -> Reply:
            campaign = directory.campaigns[access.guild_id(interaction)]
            _require_gm_of(interaction, campaign)
            old = campaign.name
            directory.rename(campaign, name, interaction.user.id)
            return Reply(f"{bold(old)} is now called {bold(campaign.name)}.")

        return await access.edit_directory(interaction, rename)

    @command("GM: make a member a GM of this campaign, or stop them being one.", member="Whom")
    async def gm(self, interaction: Interaction, member: access.User) -> Reply:
        def toggle(directory: Directory) -> Reply:
            campaign, user_id = directory.campaigns[access.guild_id(interaction)], interaction.user.id
            # Not by the GM role: its holder could make themselves a GM who outlasts it.
            if user_id not in campaign.gms and not access.manages_server(interaction.permissions):
                raise RuleError("That takes Manage Server, or being a GM of this campaign by name and not by role.")
            if member.bot:
                raise RuleError("A bot cannot be a GM. Pick a member.")
            if directory.toggle_gm(campaign, member.id, user_id):
                said = f"{mention(member.id)} is now a GM of {bold(campaign.name)}. The same command takes that back."
                return Reply(said, pings=[member.id])
            said = f"{mention(member.id)} is no longer a GM of {bold(campaign.name)}"
            return Reply(f"{said}, unless they have Manage Server or its GM role.")

        return await access.edit_directory(interaction, toggle)

    @autocomplete(name=_own_campaigns)
    @command("GM: put a campaign away. It keeps everything, and frees its channels.", name="Which")
    async def archive(self, interaction: Interaction, name: Text) -> Reply:
        def archive(directory: Directory) -> Reply:
            campaign = directory.find(name)
            _require_gm_of(interaction, campaign)
            directory.archive(campaign, interaction.user.id)
            return Reply(
                f"{bold(campaign.name)} is archived, and its channels are free. "
                "Everything in it is kept: `/campaign use` brings it back."
            )

        return await access.edit_directory(interaction, archive)


@actions.CLAIM_CATEGORY
async def _claim_category(interaction: Interaction, campaign_id: str, category_id: str) -> Reply:
    def claim(directory: Directory) -> Reply:
        campaign, category = directory.campaigns.get(int(campaign_id)), int(category_id)
        around = surroundings(interaction)
        if campaign is None or campaign is not directory.claimant(around) or category not in around:
            raise RuleError("That button is out of date, so nothing was changed. /campaign use offers it again.")
        _require_gm_of(interaction, campaign)
        _require_may_take(interaction, directory.claimant([category]), "category")
        directory.claim(campaign, category, interaction.user.id)
        said = lines(
            f"{bold(campaign.name)} is played in every channel of <#{category}> that no other campaign has claimed.",
            "-# A channel with a fight in it follows once that ends.",
        )
        return Reply(said, replaces=True)

    return await access.edit_directory(interaction, claim)
