"""The buttons under a sheet: for a draft, a dead character and its gear, and a non-player character."""

from cogs.building import drafts
from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold, lines, mention
from cogs.gear import loot
from cogs.play.results import replace_button
from cogs.play.table import look
from cogs.play.turn_buttons import fight_button
from cogs.sheets.advice import advice
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from rules.character import trade
from rules.errors import RuleError

_MOST_SHOWN = 3
"""Piles of a dead character's gear. Any more are found in the stash."""


def _loot_button(roster: Roster, entry: Entry) -> list[Control]:
    has_any = entry.character.gear or entry.character.coins
    return [button("Put its gear up as loot", actions.ESTATE.id(ANYONE, roster.user_id, entry.id))] if has_any else []


def under_sheet(interaction: Interaction, roster: Roster, entry: Entry) -> list[Control]:
    if not access.server_id(interaction) or roster.is_set_aside(entry):
        return []
    controls, is_npc = [], roster.is_npc(entry)
    if entry.character.health.dead:
        if not is_npc and entry.id not in roster.record.replaced:
            controls.append(replace_button(roster.user_id, entry.id, entry.name))
        controls += _loot_button(roster, entry)
    elif roster.user_id == interaction.user.id and entry.status == "draft" and roster.is_active(entry):
        controls.append(drafts.panel_button(roster))
    if roster.user_id == interaction.user.id and (is_npc or access.is_gm(interaction, roster.rules)):
        label = "Make it a player character" if is_npc else "Make it a non-player character"
        controls.append(button(label, actions.NPC.id(roster.user_id, entry.id, int(not is_npc))))
    return controls


def _dead(roster: Roster, character_id: str) -> Entry:
    entry = roster.get(character_id)
    if not entry.character.health.dead:
        raise RuleError("That character is alive again. Nothing was changed.")
    return entry


@actions.REPLACE
async def _replace(interaction: Interaction, character_id: str) -> Reply:
    party = [
        roster.sheet(entry.character)
        for roster, entry in await access.party_characters(interaction)
        if entry.can_take_part
    ]

    fight = await look(interaction, lambda table: table.scene.fight)

    def start(roster: Roster) -> Reply:
        dead, record = _dead(roster, character_id), roster.record
        if dead.id in record.replaced:
            raise RuleError(f"{dead.name} has been replaced already. /character list shows your characters.")
        (fallen := roster.sheet(dead.character)).require_this_game()
        roster.set_record(record.but(replaced=(*(key for key in record.replaced if key in roster.entries), dead.id)))
        blank = roster.sheet(roster.blank(roster.free_name(drafts.DEFAULT_NAME), default_name=True))
        character, standing = roster.campaign.game.caught_up(blank, party or [fallen])
        roster.create(character, f"Started {standing}".strip())
        said = f"Started a new character{standing and f' **{standing}**'}, now your active one."
        hint, join = advice(roster.sheet(character)), []
        if fight and roster.rules.seeds and roster.book.seeds.offered(roster.rules.banned):
            hint = "-# Next: **Join** the fight with a ready-made one, or `/build` your own first."
            join = [fight_button(fight, "Join", "join", style=Style.success)]
        return Reply(lines(said, hint), private=True, view=view([*join, *_loot_button(roster, dead)]))

    return await access.edit(interaction, start)


@actions.ESTATE
async def _put_up(interaction: Interaction, owner_id: str, character_id: str) -> Reply:
    user_id = interaction.user.id

    def put_up(edit: Edit) -> Reply:
        roster = edit.rosters[int(owner_id)]
        if not access.sees_everything(interaction, roster):
            raise RuleError("Only that character's player, or a GM, can put its gear up as loot.")
        entry = _dead(roster, character_id)
        if entry.character.is_draft and not access.is_gm(interaction, roster.rules):
            raise RuleError(f"{entry.name} never entered play, so only a GM can put its gear up as loot.")
        emptied, piles = trade.estate(roster.sheet(entry.character))
        loot.require_room(edit)
        roster.save(
            entry, emptied, "Had its gear put up as loot", None if user_id == roster.user_id else user_id, final=True
        )
        shown = [loot.put_up(edit, lots) for lots in piles]
        rest = " The rest is in the stash, in `/party`." if shown[_MOST_SHOWN:] else ""
        text = f"{mention(user_id)} puts up what {bold(entry.name)} carried.{rest}"
        return Reply(text, then=shown[:_MOST_SHOWN])

    return await access.edit_many(interaction, put_up, [int(owner_id)], document=loot.COUNTED)


@actions.NPC
async def _mark(interaction: Interaction, character_id: str, wanted: str) -> Reply:
    def mark(roster: Roster) -> Reply:
        entry, record = roster.get(character_id), roster.record
        if entry.id in roster.fighting or entry.id in record.lent:
            raise RuleError(f"{entry.name} is in a fight, or is lent. That can change once it is neither.")
        roles = {key: role for key, role in record.roles.items() if key in roster.entries and key != entry.id}
        said = f"{bold(entry.name)} is a player character, in sight of the party."
        if int(wanted):
            access.require_gm(interaction, roster.rules)
            roles[entry.id] = "npc"
            said = (
                f"{bold(entry.name)} is a non-player character: out of the party, its awards and players' sight. "
                "Name it in `monsters` to bring it into a fight, and play it with `who`."
            )
        roster.set_record(record.but(roles=roles))
        return Reply(said, private=True)

    return await access.edit(interaction, mark)
