"""The welcome's buttons, which set a fight up in one tap."""

from collections.abc import Sequence
from typing import NamedTuple

from cogs.building import drafts
from cogs.core.client import Interaction
from cogs.core.components import Rows
from cogs.core.controls import ANYONE, ControlKind, Style, button, view
from cogs.core.replies import Reply
from cogs.fights import joining, turns
from cogs.fights.board_updates import fresh_board
from cogs.play.table import Table, at_table
from db.roster import Roster
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.terrain import Mark, Terrain
from rules.engine.turns import next_turn, of_player
from rules.errors import RuleError
from rules.games import hero_of


class ReadyFight(NamedTuple):
    party: dict[str, str]
    """By seed, the name of each player's character."""
    foes: str
    opening: str


READY_FIGHTS = {
    "swords-and-magic": ReadyFight(
        {"Barbarian": "Brakka", "Cleric": "Ilse"}, "3 goblins, ogre", "Three goblins and an ogre bar the road."
    ),
    "5e": ReadyFight({"Fighter": "Torvald", "Wizard": "Maelis"}, "2 goblin warriors", "Two goblins bar the road."),
}
"""By game."""
_READY = ControlKind("ready")
_HOW = "You go first: tap **Act**. On the others' turns, switch **Viewing as** to them. The GM runs the monsters."


def ready_fight_button(gm_id: int, player_ids: Sequence[int]) -> Rows:
    controls = view(
        [
            button(label, _READY.id(ANYONE, ground, gm_id, *player_ids), Style.primary)
            for ground, label in (("plain", "Start a ready fight"), ("map", "Start one on a map"))
        ]
    )
    assert controls
    return controls


def _ruin() -> BattleMap:
    """A yard with brambles and crates, and a tower to look into."""
    terrain = Terrain(width=14, height=11)
    marks: dict[Mark, str] = {
        "wall": "H1-H3, H3-N3, E9-H9, H10",
        "door": "K3",
        "difficult": "E1-F3, J9-L11",
        "cover": "F5, G7",
    }
    for what, at in marks.items():
        terrain = terrain.marked(what, terrain.region(at))
    return BattleMap(terrain=terrain, entry=terrain.square("D6"))


def _fit_to_fight(roster: Roster, seed: str, name: str) -> None:
    """A character that the player has made is used, if it can stand."""
    active = roster.active
    if (
        not active
        or roster.is_set_aside(active)
        or active.status == "retired"
        or not hero_of(roster.sheet(active.character)).hp
    ):
        drafts.new_draft(roster, roster.free_name(name))
        drafts.plant(roster, roster.book.seeds.find(seed))


@_READY
async def _start(interaction: Interaction, ground: str, gm_id: str, *player_ids: str) -> Reply:
    def start(table: Table) -> Reply:
        if table.scene.fight:
            raise RuleError("A fight is under way. /fight show posts its board again.")
        if not (ready := READY_FIGHTS.get(table.rules.game)):
            raise RuleError("This game has no ready fight. /fight start begins one.")
        table.load(map(int, player_ids))
        joining.begin(table, int(gm_id), ready.foes)
        for user_id, (seed, name) in zip(map(int, player_ids), ready.party.items(), strict=True):
            _fit_to_fight(table.edit.rosters[user_id], seed, name)
            joining.join(table, user_id)
        if ground == "map":
            table.scene.fight = table.fight.but(map=_ruin())
        first = next(iter(of_player(table.scene, table.user_id)), None)
        if first and table.fight.order == "initiative":  # So that the board lists the turns as they will come.
            joining.join(table, table.user_id, max(each.initiative or 0 for each in table.fight.combatants) + 1)
        next_turn(table.scene, first)
        reply = fresh_board(table, f"{ready.opening} {_HOW}")
        reply.then.append(turns.call(table))
        return reply

    return await at_table(interaction, start)
