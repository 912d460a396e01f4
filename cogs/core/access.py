"""Whose roster an interaction reaches, and who counts as a GM."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import discord

from cogs.core.chronicle import log_changes
from cogs.core.client import Interaction
from cogs.core.dice_text import working
from cogs.core.locating import locate, location, required_server_id
from cogs.core.locating import server_id as server_id
from cogs.core.replies import Reply, announce
from cogs.core.text import bold, mention
from db.directory import Directory, ListedCampaign
from db.edit import Delivery, Edit, Scope
from db.entry import Entry
from db.roster import Roster
from db.rows import ActiveCharacter, ChannelKey, DocumentKind, MemberKey
from db.undo import fill_undo_ticket
from rules import dice
from rules.campaign import Campaign
from rules.character.building import BudgetNotRolled
from rules.character.campaign import HouseRules
from rules.errors import RuleError
from rules.games import commands_in_doubt, why_not_command
from rules.names import fold

T = TypeVar("T")
U = TypeVar("U")
User = discord.Member | discord.User


def is_alone(interaction: Interaction) -> bool:
    """In a direct message with the bot. In any other, somebody else is reading."""
    return interaction.guild_id is None and not interaction.context.private_channel


def guild_id(interaction: Interaction) -> int:
    """The id of its campaign. Everything that is read or stored goes by this."""
    required_server_id(interaction)
    here = location(interaction)
    assert here, "A dice command must `locate` its interaction first."
    return here.campaign_id


def key(interaction: Interaction, user_id: int | None = None) -> MemberKey:
    return guild_id(interaction), user_id or interaction.user.id


def id_of(member: User | None) -> int | None:
    return member.id if member else None


def is_gm(interaction: Interaction, rules: HouseRules) -> bool:
    """Of the interaction's own campaign, whose `rules` these are."""
    here = location(interaction)
    return bool(here and here.is_named_gm) or _is_gm_by_role(interaction, rules)


def is_gm_of(interaction: Interaction, campaign: ListedCampaign) -> bool:
    return interaction.user.id in campaign.gms or _is_gm_by_role(interaction, campaign.without_packs.rules)


def _is_gm_by_role(interaction: Interaction, rules: HouseRules) -> bool:
    if not isinstance(interaction.user, discord.Member):
        return False
    # The public `roles` and `get_role` know only a cached server's roles. A server is not cached just after a start,
    # and never if it has added the commands without the bot's user. `_roles` comes with the interaction.
    roles = (interaction.guild_id, *interaction.user._roles)
    return manages_server(interaction.permissions) or rules.gm_role in roles


def manages_server(permissions: discord.Permissions) -> bool:
    return permissions.manage_guild or permissions.administrator


def require_gm(interaction: Interaction, rules: HouseRules) -> None:
    if not is_gm(interaction, rules):
        raise RuleError("Only a GM can do that: someone with Manage Server, or who runs this campaign.")


def require_free_gear(interaction: Interaction, rules: HouseRules) -> None:
    if not rules.free_gear and not is_gm(interaction, rules):
        raise RuleError(
            "In this campaign only a GM adds items or coins from nothing: free_gear is off. Ask for /gm loot."
        )


def sees_everything(interaction: Interaction, roster: Roster) -> bool:
    """Notes, and characters that are not active, are their owner's and the GM's."""
    return roster.user_id == interaction.user.id or is_gm(interaction, roster.rules)


async def read(interaction: Interaction, user_id: int | None = None) -> Roster:
    await locate(interaction)
    return await interaction.client.db.read(key(interaction, user_id))


async def directory(interaction: Interaction) -> Directory:
    return await interaction.client.db.read_directory(required_server_id(interaction))


async def campaign(interaction: Interaction) -> Campaign:
    """The channel's, or away from a server, a campaign with the default rules."""
    return (await read(interaction)).campaign if server_id(interaction) else Campaign()


async def is_from_gm(interaction: Interaction) -> bool:
    return is_gm(interaction, (await campaign(interaction)).rules)


async def campaign_for_gm(interaction: Interaction) -> Campaign:
    """Anyone but a GM is refused."""
    roster = await read(interaction)
    require_gm(interaction, roster.rules)
    return roster.campaign


async def fight_channels(interaction: Interaction) -> list[int]:
    """The ids of the campaign's channels that have a fight."""
    return await interaction.client.db.query.fight_channels(guild_id(interaction))


async def require_command(interaction: Interaction) -> None:
    """Refuses a command that this campaign's game lacks. One that every game has reads nothing."""
    name = interaction.command.qualified_name if interaction.command else ""
    if name in commands_in_doubt() and (why := why_not_command((await campaign(interaction)).game, name)):
        raise RuleError(why)


async def party(interaction: Interaction) -> list[ActiveCharacter]:
    """Those who can be named as targets: each member's active character, unless it is retired. None is loaded."""
    return [seat for seat in await interaction.client.db.query.party(guild_id(interaction)) if seat.status != "retired"]


async def party_characters(interaction: Interaction) -> list[tuple[Roster, Entry]]:
    """Each member's character at the table, the active ones by name. In public, call one by `public_name`."""
    rosters = await interaction.client.db.read_server(guild_id(interaction))

    def seated() -> list[tuple[Roster, Entry]]:
        found = [(roster, entry) for roster in rosters if (entry := roster.party_character)]
        return sorted(found, key=lambda seat: fold(seat[1].name) if seat[0].is_active(seat[1]) else "")

    return await asyncio.to_thread(seated)


def public_name(roster: Roster, entry: Entry) -> str:
    """`@ana's **Ash**`. A character that is not active goes unnamed."""
    return f"{mention(roster.user_id)}'s {bold(entry.name) if roster.is_active(entry) else 'character'}"


def keep_npc_private(roster: Roster, reply: Reply) -> None:
    """For a reply about the active character: if that is a GM's non-player character, the channel is told nothing."""
    if roster.active and roster.is_npc(roster.active):
        for each in (reply, *reply.then):
            each.private |= not each.channel_id


def _closed_requests(interaction: Interaction, roster: Roster) -> Iterator[Reply]:
    """Strikes out each request for approval that has ended, but for one whose own button ended it."""
    for request, asked, by_gm in roster.closed:
        if request.message_id not in (None, interaction.message and interaction.message.id):
            now = roster.entries.get(asked.id)
            status = now.status if now else None
            sent_back = status == "draft" and by_gm
            how = "Approved" if status == "playing" else "Sent back" if sent_back else "Withdrawn"
            text = f"{how}: {mention(roster.user_id)}'s request to approve {bold(asked.name)} is closed."
            yield Reply(text, channel_id=request.channel_id, message_id=request.message_id)


class FightChange(NamedTuple):
    interaction: Interaction
    answering: asyncio.Task[object]
    """It ends once the interaction has its reply."""
    place: ChannelKey
    old_board: Reply | None
    """What is to take the place of a message that is no longer the board."""
    edit: Edit | None
    """The one that made the change, if it holds the fight. The board is then drawn with no read."""


def fight_changed(
    interaction: Interaction,
    channel_id: int,
    old_board: Reply | None = None,
    server: int | None = None,
    edit: Edit | None = None,
) -> None:
    """Has its board drawn again. `server` is the id of the fight's campaign, if that is not the interaction's own."""
    place = server or guild_id(interaction), channel_id
    answering = asyncio.current_task()
    assert answering
    interaction.client.dispatch("fight_changed", FightChange(interaction, answering, place, old_board, edit))


def _delivery(interaction: Interaction) -> Delivery:
    delivery: Delivery = interaction.extras.setdefault("delivery", Delivery(interaction.id))
    return delivery


async def _edit(interaction: Interaction, scope: Scope, change: Callable[[Edit], T]) -> T:
    def noted(edit: Edit) -> tuple[T, dict[int, Roster], set[int]]:
        fights = {user_id: roster.fighting for user_id, roster in edit.rosters.items() if roster.fighting}
        result = change(edit)
        log_changes(edit)
        fill_undo_ticket(edit)
        return result, edit.rosters, {c for u, own in fights.items() if edit.rosters[u].writes for c in own.values()}

    result, rosters, channels = await interaction.client.db.edit(scope, noted, _delivery(interaction))
    for channel_id in channels - {scope.channel}:
        fight_changed(interaction, channel_id, server=scope.guild_id)
    _strike_out_requests(interaction, rosters.values())
    return result


def _strike_out_requests(interaction: Interaction, rosters: Iterable[Roster]) -> None:
    for roster in rosters:
        for struck in _closed_requests(interaction, roster) if roster.closed else ():
            announce(interaction, struck)


async def edit_directory(interaction: Interaction, change: Callable[[Directory], T]) -> T:
    return await interaction.client.db.edit_directory(required_server_id(interaction), change, _delivery(interaction))


async def edit_macros(interaction: Interaction, change: Callable[[Roster], T]) -> T:
    """Changes the user's roster in the server's first campaign, whose record holds their macros for them all."""
    user_id = interaction.user.id
    scope = Scope(required_server_id(interaction), (user_id,))
    return await _edit(interaction, scope, lambda edit: change(edit.rosters[user_id]))


async def edit_here_and_in(interaction: Interaction, campaign_id: int, change: Callable[[Roster, Roster], T]) -> T:
    """Changes the user's rosters in this campaign and in another, all or nothing."""
    user_id = interaction.user.id

    def both(edits: list[Edit]) -> tuple[T, list[Roster]]:
        here, there = (edit.rosters[user_id] for edit in edits)
        return change(here, there), [here, there]

    scopes = [Scope(each, (user_id,)) for each in (guild_id(interaction), campaign_id)]
    result, rosters = await interaction.client.db.edit_across(scopes, both, _delivery(interaction))
    _strike_out_requests(interaction, rosters)
    return result


async def edit_many(
    interaction: Interaction,
    change: Callable[[Edit], T],
    members: Iterable[int] = (),
    ticket: str | None = None,
    undo: str | None = None,
    channel: int | None = None,
    fight_step: bool = False,
    document: tuple[DocumentKind, str] | None = None,
    is_heavy: bool = False,
) -> T:
    """Changes these members, those of the ticket, and the channel's fight with its members, all or nothing."""
    await locate(interaction)
    scope = Scope(
        guild_id(interaction),
        tuple(members),
        ticket=ticket,
        undo=undo,
        channel=channel,
        fight_step=fight_step,
        document=document,
        is_heavy=is_heavy,
    )
    return await _edit(interaction, scope, change)


async def edit_everyone(interaction: Interaction, change: Callable[[Edit], T], ticket: str | None = None) -> T:
    """For a GM only: changes the campaign and every member, all or nothing. `change` runs in a thread."""

    def as_gm(edit: Edit) -> T:
        require_gm(interaction, edit.campaign.rules)
        return change(edit)

    await campaign_for_gm(interaction)  # Before the campaign is made to wait.
    scope = Scope(guild_id(interaction), everyone=True, ticket=ticket)
    return await _edit(interaction, scope, as_gm)


async def edit(interaction: Interaction, change: Callable[[Roster], T], user_id: int | None = None) -> T:
    """Changes a roster, first rolling a budget that the change needs.

    That roll is committed by itself, so that a refusal which shows the budget cannot be used to roll it again.
    """
    member = user_id or interaction.user.id

    async def run(step: Callable[[Roster], U]) -> U:
        def in_edit(edit: Edit) -> U:
            result = step(roster := edit.rosters[member])
            if isinstance(result, Reply) and member == interaction.user.id:
                keep_npc_private(roster, result)
            return result

        return await edit_many(interaction, in_edit, [member])

    def roll_budget(roster: Roster) -> str | None:
        if roster.record.terms(roster.rules).budget is not None:
            return None
        outcome = dice.roll(roster.rules.budget, interaction.client.rng).outcomes[0]
        budgets = roster.record.budgets | {roster.rules.budget: outcome.total}
        roster.set_record(
            roster.record.but(budgets=budgets), f"Rolled a budget of {outcome.total} on {roster.rules.budget}"
        )
        return f"{mention(roster.user_id)} rolls a budget of **{outcome.total} points**: {working(outcome)}"

    try:
        return await run(change)
    except BudgetNotRolled:
        if text := await run(roll_budget):
            announce(interaction, text)
        return await run(change)
