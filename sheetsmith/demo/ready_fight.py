"""The welcome's button, which sets a fight up in one tap."""

from collections.abc import Sequence

import discord

from cogs.building import drafts
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, ControlKind, Style, button, view
from cogs.core.replies import Reply
from cogs.fights import joining, turns
from cogs.fights.board_updates import fresh_board
from cogs.play.table import Table, at_table
from db.roster import Roster
from rules.engine.turns import next_turn, of_player
from rules.errors import RuleError
from rules.games import hero_of

_READY = ControlKind("ready")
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
    if not active or active.status == "retired" or not hero_of(roster.sheet(active.character)).hp:
        drafts.new_draft(roster, roster.free_name(_PARTY[seed]))
        drafts.plant(roster, roster.book.seeds.find(seed))


@_READY
async def _start(interaction: Interaction, gm_id: str, *player_ids: str) -> Reply:
    def start(table: Table) -> Reply:
        if table.scene.fight:
            raise RuleError("A fight is under way. /fight show posts its board again.")
        table.load(map(int, player_ids))
        joining.begin(table, int(gm_id), _FOES)
        for user_id, seed in zip(map(int, player_ids), _PARTY, strict=True):
            _fit_to_fight(table.edit.rosters[user_id], seed)
            joining.join(table, user_id)
        next_turn(table.scene, next(iter(of_player(table.scene, table.user_id)), None))
        reply = fresh_board(table, f"Three goblins and an ogre bar the road. {_HOW}")
        reply.then.append(turns.call(table))
        return reply

    return await at_table(interaction, start)
