"""The buttons that answer a roll, such as Shield. rules/engine/reactions.py says how that works."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, Style, button
from cogs.core.replies import Reply
from cogs.play import tickets
from cogs.play.prompts import defend_at_once
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from db.patches import ChangedSince, reverted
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
    taken: tuple[Reaction, ...] = ()
    """The answers so far."""
    steps: tuple[UndoStep, ...] = ()
    """What undoes each earlier playing of it, the latest first."""
    stands: bool = False
    """This playing is not to be undone: its replayer only corrects it. Others may have built on it since."""


class Watch(Recording):
    """The dice of something that may be answered."""

    def __init__(self, scene: Scene, earlier: _Replay | None = None) -> None:
        super().__init__(scene.rng, earlier.faces if earlier else None)
        self.before = scene.copy()
        self.taken, self.steps = (earlier.taken, earlier.steps) if earlier else ((), ())


def replayer(kind: str) -> Callable[[Replayer], Replayer]:
    """For a function that does again what was offered under that kind, given its data."""
    return lambda replay: _REPLAYERS.setdefault(kind, replay)


def watch(table: Table) -> Watch | None:
    """Before the dice are rolled."""
    scene = table.scene
    if isinstance(scene.rng, Watch):  # It is being played again, and has brought in whom it needs since.
        scene.rng.before.creatures = scene.creatures | scene.rng.before.creatures
    elif reactions.can_anyone_react(scene):
        scene.rng = Watch(scene)
    return scene.rng if isinstance(scene.rng, Watch) else None


def buttons(
    table: Table, watched: Watch | None, kind: str, data: Model, action: Action | None = None, stands: bool = False
) -> list[Control]:
    """Once the dice are rolled. It first plays what is left: defences that need no tap, and answers to damage."""
    if watched is None:
        return []
    defend_at_once(table)
    reactions.follow_up(scene := table.scene, watched, watched.taken)
    if not (offered := reactions.offered(watched.before, scene, watched.taken)[:_MOST]):
        return []
    replay = _Replay(
        kind=kind,
        data=data.model_dump_json(exclude_defaults=True),
        action=action,
        faces=watched.known | watched.faces,
        taken=watched.taken,
        steps=watched.steps,
        stands=stands,
        reactions=offered,
        players=[each.controller for each in scene.creatures.values() if each.is_character and each.controller],
        consenting=sorted(watched.before.consenting),
        turn=scene.fight and scene.fight.turns_begun,
    )
    ticket = table.edit.offer_undo(table.user_id, "an action", replay.model_dump_json(exclude_defaults=True))
    is_one = len({each.who for each in offered}) == 1
    labels = (each.name if is_one else f"{each.name} ({scene.creatures[each.who].name[:30]})" for each in offered)
    return [button(label, actions.REACT.id(ANYONE, ticket, n), Style.success) for n, label in enumerate(labels)]


def _undo(table: Table, steps: Sequence[UndoStep], note: str) -> None:
    """Back to before the first playing."""
    fight = table.edit.fight
    for step in steps:
        restore(table.edit, step.but(fight_patch=()), table.user_id, note)
        fight = fight and reverted(fight, step.fight_patch, "the fight")
    table.open(fight and fight.but(actions=fight.actions + 1))
    table.bring_sharers(table.scene.creatures.values())


def _play_again(table: Table, replay: _Replay) -> Reply:
    _undo(table, replay.steps, f"Answered with {replay.taken[-1].name}")
    for each in (*replay.taken, *replay.reactions):
        tickets.creature(table, each.who)
    scene = table.scene
    scene.consenting = set(replay.consenting)
    goes_again = reactions.prepare(scene, Watch(scene, replay), replay.taken, replay.action)
    reply = _REPLAYERS[replay.kind](table, replay.data) if goes_again else conclude(table)
    reply.replaces = True
    return reply


@actions.REACT
async def _react(interaction: Interaction, ticket: str, number: str) -> Reply:
    def react(table: Table, can_undo: bool) -> Reply:
        edit, now = table.edit, table.scene.fight
        if not (edit.ticket and (step := UndoStep.read(edit.ticket.data)) and step.then):
            raise RuleError(tickets.OUT_OF_DATE)
        replay = _Replay.model_validate_json(step.then)
        reaction, has_moved_on = replay.reactions[int(number)], time.time() - edit.ticket.at > 60 * _MINUTES
        if replay.turn is not None:
            has_moved_on = not now or now.turns_begun != replay.turn
        table.load(replay.players)
        table.require_control(tickets.creature(table, reaction.who))
        if has_moved_on or not (can_undo or reaction.follows):
            raise RuleError(f"Play has moved on, so it is too late for {reaction.name}.")
        edit.remove_ticket()
        table.redraw = now is not None
        # One that only follows needs no undoing, unless somebody else may still want to answer.
        if can_undo and not (reaction.follows and all(each.who == reaction.who for each in replay.reactions)):
            steps = () if replay.stands else (step.but(ticket_used=None, then=""), *replay.steps)
            return _play_again(table, replay.but(taken=(*replay.taken, reaction), steps=steps))
        reactions.use(table.scene, reaction)
        return conclude(table)

    try:
        return await at_table(interaction, partial(react, can_undo=True), ticket)
    except ChangedSince:
        return await at_table(interaction, partial(react, can_undo=False), ticket)
