"""The buttons that answer a roll, such as Shield. rules/engine/reactions.py says how that works."""

import time
from collections.abc import Callable
from typing import NamedTuple

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, Style, button
from cogs.core.replies import Reply
from cogs.play import tickets
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from db.undo import UndoStep, restore
from rules.engine import reactions
from rules.engine.actions import Action
from rules.engine.reactions import Reaction
from rules.engine.rolls import Recording
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.model import Model

_MINUTES = 15
_MOST = 5
Replayer = Callable[[Table, str], Reply]
_REPLAYERS: dict[str, Replayer] = {}


class _Replay(Model):
    """All that it takes to play something again."""

    kind: str
    data: str
    action: Action | None
    faces: dict[str, list[int]]
    reactions: tuple[Reaction, ...]
    players: tuple[int, ...]
    consenting: tuple[str, ...]
    turn: int | None
    """How many turns the fight had begun."""


class Watch(NamedTuple):
    before: Scene
    dice: Recording


def replayer(kind: str) -> Callable[[Replayer], Replayer]:
    """For a function that does again what was offered under that kind, given its data."""
    return lambda replay: _REPLAYERS.setdefault(kind, replay)


def watch(table: Table) -> Watch | None:
    """Before the dice are rolled. What is being played again is not answered a second time."""
    scene = table.scene
    if isinstance(scene.rng, Recording) or not reactions.can_anyone_react(scene):
        return None
    before, scene.rng = scene.copy(), Recording(scene.rng)
    return Watch(before, scene.rng)


def buttons(table: Table, watched: Watch | None, kind: str, data: Model, action: Action | None = None) -> list[Control]:
    scene, fight = table.scene, table.scene.fight
    if not (watched and (offered := reactions.offered(watched.before, scene)[:_MOST])):
        return []
    replay = _Replay(
        kind=kind,
        data=data.model_dump_json(exclude_defaults=True),
        action=action,
        faces=watched.dice.faces,
        reactions=offered,
        players=[each.controller for each in scene.creatures.values() if each.is_character and each.controller],
        consenting=sorted(watched.before.consenting),
        turn=fight and fight.turns_begun,
    )
    ticket = table.edit.offer_undo(table.user_id, "an action", replay.model_dump_json())
    is_one = len({each.who for each in offered}) == 1
    labels = (each.name if is_one else f"{each.name} ({scene.creatures[each.who].name[:30]})" for each in offered)
    return [button(label, actions.REACT.id(ANYONE, ticket, n), Style.success) for n, label in enumerate(labels)]


@actions.REACT
async def _react(interaction: Interaction, ticket: str, number: str) -> Reply:
    def react(table: Table) -> Reply:
        edit, now = table.edit, table.scene.fight
        if not (edit.ticket and (step := UndoStep.read(edit.ticket.data)) and step.then):
            raise RuleError(tickets.OUT_OF_DATE)
        replay = _Replay.model_validate_json(step.then)
        reaction, has_moved_on = replay.reactions[int(number)], time.time() - edit.ticket.at > 60 * _MINUTES
        if replay.turn is not None:
            has_moved_on = not now or now.turns_begun != replay.turn
        table.load(replay.players)
        table.require_control(creature := tickets.creature(table, reaction.who))
        if has_moved_on:
            raise RuleError(f"Play has moved on, so it is too late for {reaction.name}.")
        if reactions.needs_undoing(table.scene, reaction):
            _, fight = restore(edit, step.but(ticket_used=None), table.user_id, f"Answered with {reaction.name}")
            table.open(fight and fight.but(actions=fight.actions + 1))
            tickets.creature(table, creature.id)
        edit.remove_ticket()
        scene, table.redraw = table.scene, now is not None
        scene.consenting = set(replay.consenting)
        is_replaced = reactions.needs_undoing(scene, reaction)
        goes_again = reactions.prepare(scene, reaction, replay.faces, replay.action)
        reply = _REPLAYERS[replay.kind](table, replay.data) if goes_again else conclude(table)
        reply.replaces = is_replaced
        return reply

    return await at_table(interaction, react, ticket)
