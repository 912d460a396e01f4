"""/campaign: a campaign's rules."""

import asyncio
import json
from collections.abc import Callable

import discord
from discord import app_commands
from discord.ext import commands

from cogs.building import approval
from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import Control, button, view
from cogs.core.labels import autocomplete
from cogs.core.replies import File, Reply
from cogs.core.text import escape, fit, lines, mention
from cogs.core.undo import UndoButton
from cogs.gm import log
from cogs.gm.campaign_text import campaign_text, setting_text
from cogs.gm.completion import bans, games, tables
from cogs.gm.several import SeveralCampaigns
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from db.undo import Restored
from rules.campaign import Campaign
from rules.character import lifecycle
from rules.character.campaign import DEFENDING, OFF, SETTING_INDEX, SETTINGS, STANDARD_ARRAY, UNLIMITED
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import sheet_of
from rules.names import count, listing

_USUAL = Campaign().book
_ROLE_REFUSAL = "Only someone with Manage Server can change gm_role."
_FIGHT_REFUSAL = "The game cannot change during a fight. End it first, with /fight end."
_DAMAGED = (
    "⚠️ The stored settings, in this file, are damaged. Those that cannot be read are at their defaults. "
    "`/campaign set` or `/campaign reset` replaces them."
)


class _PostableChannel(app_commands.Transformer[discord.Client]):
    """A text channel's id, whether or not the bot can see the channel."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType.text, discord.ChannelType.news]

    async def transform(self, interaction: discord.Interaction, value: app_commands.AppCommandChannel, /) -> int:
        return value.id


def _check_role_change(interaction: Interaction, changes_role: bool) -> None:
    if changes_role and not access.manages_server(interaction.permissions):
        raise RuleError(_ROLE_REFUSAL)


def _check_gm_channel(interaction: Interaction, channel_id: int | None) -> None:
    channel = interaction.guild.get_channel(channel_id or 0) if interaction.guild else None
    if channel is None or not channel.guild.me:
        return
    if channel.permissions_for(channel.guild.default_role).view_channel:
        raise RuleError("Everyone can read that channel, and secret rolls go there. Make it private, or pick another.")
    bot = channel.permissions_for(channel.guild.me)
    needed = {"View Channel": bot.view_channel, "Send Messages": bot.send_messages, "Embed Links": bot.embed_links}
    if lacking := [name for name, has in needed.items() if not has]:
        raise RuleError(f"The bot lacks {listing(lacking)} in that channel. Allow it there, or pick another.")


def _end_approval(roster: Roster, gm_id: int) -> list[Entry]:
    return [
        roster.save(entry, lifecycle.reopen(entry.character), "Back to draft: approval was turned off", gm_id)
        for entry in roster.by_recency
        if entry.status == "submitted" and entry.is_readable
    ]


def _has_new_problem(roster: Roster, entry: Entry, before: Campaign) -> bool:
    if entry.status not in ("draft", "submitted") or not entry.is_readable or roster.is_set_aside(entry):
        return False
    draft = entry.character
    now = set(problems(roster.sheet(draft))) if draft.build.scores else None
    return bool(now and now - set(problems(sheet_of(before.book, draft, roster.record.terms(before.rules)))))


def _troubled(rosters: list[Roster], before: Campaign) -> list[int]:
    """The members with a draft that the new rules find fault with."""
    return [r.user_id for r in rosters if any(_has_new_problem(r, e, before) for e in r.by_recency)]


def _damaged(roster: Roster) -> File | None:
    return File("damaged-settings.json", roster.damaged_settings.encode()) if roster.damaged_settings else None


def _apply(edit: Edit, campaign: Campaign, gm_id: int, damaged: bool) -> list[int]:
    """Returns the members whose characters it sends back to draft."""
    before = edit.campaign
    if not damaged and campaign.given == before.given:
        return []
    note = ", ".join(
        f"{name} {setting_text(campaign.rules, name, mentions=False)}" for name in _changed(before, campaign)
    )
    edit.set_campaign(campaign, gm_id, f"Campaign: {note or 'same rules, restated'}")
    ending = edit.rosters.values() if before.rules.approval and not campaign.rules.approval else ()
    return [roster.user_id for roster in ending if _end_approval(roster, gm_id)]


def _changed(before: Campaign, after: Campaign) -> list[str]:
    shown = (name for name in SETTINGS if name not in after.game.fixed_settings)
    return [name for name in shown if getattr(before.rules, name) != getattr(after.rules, name)]


def _ask_first(edit: Edit, campaign: Campaign, gm_id: int) -> Reply | None:
    """None if no character would be set aside."""
    number = sum(not roster.is_set_aside(entry) for roster in edit.rosters.values() for entry in roster.by_recency)
    if not number:
        return None
    old, new = edit.campaign.game.title, campaign.game.title
    ticket = edit.add_ticket((), gm_id, json.dumps({"before": edit.campaign.given, "after": campaign.given}))
    text = (
        f"Change the game from {old} to **{new}**? This campaign has {count(number, f'{old} character')}. They are "
        "kept whole, and can be read and exported, but play again only if the game changes back."
    )
    return Reply(text, private=True, view=view([button(f"Play {new}", actions.CHANGE_GAME.id(gm_id, ticket))]))


async def change_rules(
    interaction: Interaction,
    change: Callable[[Edit], Campaign],
    remark: str = "",
    undoable: bool = False,
    ticket: str | None = None,
) -> Reply:
    """A change of game that sets characters aside asks first, unless it comes from a button, with its `ticket`."""
    gm_id = interaction.user.id
    damaged = _damaged(await access.read(interaction))
    fighting = bool(await access.fight_channels(interaction))

    def apply(edit: Edit) -> Reply | tuple[Edit, list[int], list[Control]]:
        campaign = change(edit)
        if campaign.game is not edit.campaign.game:
            if fighting:
                raise RuleError(_FIGHT_REFUSAL)
            if not ticket and (question := _ask_first(edit, campaign, gm_id)):
                return question
        sent_back = _apply(edit, campaign, gm_id, bool(damaged))
        can_undo = undoable and edit.campaign.given != edit.campaign_before.given
        return edit, sent_back, [_UNDO.offer(edit, gm_id, "a reset of the campaign")] if can_undo else []

    if isinstance(done := await access.edit_everyone(interaction, apply, ticket), Reply):
        return done
    edit, sent_back, controls = done
    before = edit.campaign_before
    changed = _changed(before, edit.campaign)
    # After the edit, so that nobody waits for it.
    troubled = await asyncio.to_thread(_troubled, list(edit.rosters.values()), before) if changed else []
    text = lines(
        f"{mention(gm_id)} changed {escape(', '.join(changed))}." if changed else "The rules are as they were.",
        remark,
        "This replaces damaged settings, which are in the file." if damaged else "",
        campaign_text(edit.campaign),
        _about(sent_back, "Characters that were waiting for approval are drafts again, for `/character finish`: {}."),
        _about(troubled, "⚠️ Drafts that now have problems: {}. `/sheet` lists them."),
    )
    return Reply(text, file=damaged, view=view(controls), pings=[*sent_back, *troubled])


def _about(members: list[int], sentence: str) -> str:
    return sentence.format(fit([mention(member) for member in members], 400, ", ")) if members else ""


class Campaigns(SeveralCampaigns, commands.GroupCog, name="campaign", description="The campaign and its rules"):
    @command("Show this campaign's rules.")
    async def show(self, interaction: Interaction) -> Reply:
        roster = await access.read(interaction)
        damaged = _damaged(roster)
        return Reply(lines(campaign_text(roster.campaign), _DAMAGED if damaged else ""), file=damaged)

    @autocomplete(
        table=tables,
        game=games,
        array=choices.examples("standard", STANDARD_ARRAY, OFF),
        banned=bans,
        defend=choices.examples(*DEFENDING),
        nudge=choices.examples("12h", "24h", "48h", OFF),
        budget=choices.examples(*_USUAL.pack.budgets, "65+1d6", "95+1d6"),
        rolling=choices.examples("4d6kh3", "3d6", "2d6+6", "4d6r1kh3", OFF),
        rerolls=choices.examples("0", "1", UNLIMITED),
        xr=choices.examples("0", *(f"level {level}" for level in _USUAL.pack.xr_levels)),
    )
    @command(
        "GM: change this campaign's rules.",
        table=f"The point-buy table: {', '.join(_USUAL.tables)}, one from a pack, or {OFF}",
        budget="Points to spend: a number; low, standard, high or epic; or dice such as 65+1d6",
        rolling="Dice for one ability score, such as 4d6kh3, or off",
        min_total="Roll the six scores again until they sum to this",
        rerolls="Further ability rolls for each member: a number, or unlimited",
        xr="Starting Experience Rolls: a number, or level 1, 5, 10, 15 or 20. 0 plays freeform",
        seeds="Allow the ready-made characters",
        racial_modifiers="Races change ability scores",
        approval="A GM approves each character before it plays",
        gm_role="A role whose members count as GMs",
        gm_channel="Where approvals and secret rolls go",
        array="Six scores for /assign to hand out, such as 15 14 13 12 10 8; or standard, or off",
        in_order="Rolled totals stay in the order rolled",
        banned="The whole list of races, seeds, skills, spells and items, with commas; or none",
        encumbrance="A heavy load slows and hinders",
        free_gear="Players may add items and coins from nothing",
        game="The game. For one that is not listed, such as Pathfinder, pick freeform",
        level="In 5e, the level at which characters start",
        defend="tap waits for a player's Defend button; auto rolls it at once",
        nudge="Remind whoever a fight or a roll waits for, after a time such as 24h; or off",
    )
    async def set(
        self,
        interaction: Interaction,
        table: Text | None = None,
        budget: Text | None = None,
        rolling: Text | None = None,
        min_total: int | None = None,
        rerolls: Text | None = None,
        xr: Text | None = None,
        seeds: bool | None = None,
        racial_modifiers: bool | None = None,
        approval: bool | None = None,
        gm_role: discord.Role | None = None,
        gm_channel: app_commands.Transform[int | None, _PostableChannel] = None,
        array: Text | None = None,
        in_order: bool | None = None,
        banned: app_commands.Range[str, 1, 4000] | None = None,
        encumbrance: bool | None = None,
        free_gear: bool | None = None,
        game: Text | None = None,
        level: int | None = None,
        defend: Text | None = None,
        nudge: Text | None = None,
    ) -> Reply:
        typed = {name: value for name, value in locals().items() if name in (*SETTINGS, "game") and value is not None}
        typed |= {"gm_role": gm_role.id} if gm_role else {}
        if game:  # Its book may have to be read, which must hold up nobody else.
            await access.campaign_for_gm(interaction)
            await asyncio.to_thread(Campaign().set, game=game)

        def change(edit: Edit) -> Campaign:
            _check_role_change(interaction, gm_role is not None)
            if not typed:
                raise RuleError("Add a setting to change, such as budget:20. /campaign show lists them.")
            _check_gm_channel(interaction, gm_channel)
            return edit.campaign.set(**typed)

        return await change_rules(interaction, change)

    @command("Tell what has happened, by day: fights, who fell, awards and loot.")
    async def log(self, interaction: Interaction) -> Reply:
        return await log.show(interaction)

    @autocomplete(setting=choices.among(SETTING_INDEX))
    @command("GM: put one setting, or all of them, back to the default.", setting="Which; all if left out")
    async def reset(self, interaction: Interaction, setting: Text | None = None) -> Reply:
        may_change_role = access.manages_server(interaction.permissions)

        def change(edit: Edit) -> Campaign:
            if setting is None:
                return edit.campaign.reset_all() if may_change_role else edit.campaign.reset_all("gm_role")
            _check_role_change(interaction, SETTING_INDEX.find(setting) == "gm_role")
            return edit.campaign.reset(SETTING_INDEX.find(setting))

        remark = "" if setting or may_change_role else escape(_ROLE_REFUSAL)
        return await change_rules(interaction, change, remark, undoable=True)


def _reset_undone(interaction: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    now, before = edit.campaign, edit.campaign_before
    _check_role_change(interaction, now.rules.gm_role != before.rules.gm_role)
    if now.game is not before.game and any(roster.fighting for roster in edit.rosters.values()):
        raise RuleError(_FIGHT_REFUSAL)
    text = lines(f"{mention(interaction.user.id)} undoes the reset.", campaign_text(edit.campaign))
    requests = [shown for roster, _, entry in restored if (shown := approval.shown_again(roster, entry))]
    return Reply(text, replaces=True, then=requests)


@actions.CHANGE_GAME
async def _change_game(interaction: Interaction, ticket: str) -> Reply:
    def confirmed(edit: Edit) -> Campaign:
        change = json.loads(edit.ticket.data) if edit.ticket else None
        if change is None or change["before"] != edit.campaign.given:
            raise RuleError("That button is out of date, so nothing was changed. /campaign set changes the rules.")
        edit.remove_ticket()
        return Campaign(edit.campaign.packs, change["after"])

    return await change_rules(interaction, confirmed, ticket=ticket)


_UNDO = UndoButton("reset", "gm", _reset_undone)
