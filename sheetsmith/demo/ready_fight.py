"""The welcome's button, which sets a fight up in one tap."""

from collections.abc import Sequence

import discord

from cogs.building import drafts
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Action, Style, button, view
from cogs.core.replies import Reply
from cogs.fights import turns
from cogs.fights.boards import fresh_board
from cogs.fights.muster import new_field
from cogs.play.table import Table, at_table
from db.roster import Roster
from rules.errors import RuleError
from rules.fight import joining
from rules.fight.turns import next_turn
from rules.play.hero import Hero

_READY = Action("ready")
_PARTY = {"Barbarian": "Brakka", "Cleric": "Ilse"}
_FOES = "3 goblins, ogre"
_HOW = "Tap **Act**. To run the monsters, switch **Viewing as** to GM."


def ready_fight_button(gm_id: int, player_ids: Sequence[int]) -> discord.ui.View:
    controls = view([button("Start a ready fight", _READY.id(ANYONE, gm_id, *player_ids), Style.primary)])
    assert controls
    return controls


def _fit_to_fight(roster: Roster, seed: str) -> None:
    """A character that the player has made is used, if it can stand."""
    active = roster.active
    if not active or active.status == "retired" or not Hero(roster.sheet(active.character)).hp:
        drafts.new_draft(roster, roster.free_name(_PARTY[seed]))
        drafts.plant(roster, roster.book.seeds.find(seed))


@_READY
async def _start(interaction: Interaction, gm_id: str, *player_ids: str) -> Reply:
    def start(table: Table) -> Reply:
        if table.field:
            raise RuleError("A fight is under way. /fight show posts its board again.")
        table.load(map(int, player_ids))
        table.field = joining.add(new_field(table, int(gm_id)), joining.typed_monsters(table.book, _FOES), table.rng)
        for user_id, seed in zip(map(int, player_ids), _PARTY, strict=True):
            _fit_to_fight(table.edit.rosters[user_id], seed)
            table.enlist(table.of_member(user_id))
        own = next(iter(turns.own(table)), None)
        table.field = next_turn(table.setting(), table.require_field(), own).field
        reply = fresh_board(table, f"Three goblins and an ogre bar the road. {_HOW}")
        reply.then.append(turns.call(table))
        return reply

    return await at_table(interaction, start)
