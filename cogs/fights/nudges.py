"""Sending reminders to whoever a fight or an asked roll is waiting for, and the GM's buttons that come with them."""

import asyncio
import logging
import time
from collections.abc import Iterable

from cogs.core import actions
from cogs.core.client import Client, Interaction
from cogs.core.controls import ANYONE, ControlKind, Style, button, view
from cogs.core.replies import UNREACHABLE, Reply
from cogs.core.text import bold, fit, mention
from cogs.fights import asking, panel, turns
from cogs.play.reminders import Reminder, waiting_mark
from cogs.play.results import conclude
from cogs.play.roll_text import bold_names
from cogs.play.table import Table, at_table, scene_of
from db.edit import Edit, Scope
from db.errors import StorageError, StorageFault
from db.rows import Document
from rules.engine import play
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.errors import RuleError

log = logging.getLogger("sheetsmith")
_EVERY_SECONDS = 60


def _nudge(players: Iterable[int | None], about: str, action: ControlKind | None, key: str = "") -> Reply | None:
    """`action` is for the GM's two buttons."""
    if not (pings := list(dict.fromkeys(filter(None, players)))):
        return None
    verbs = {"skip": ("Skip", Style.secondary), "roll": ("Roll for them", Style.primary)}
    controls = [button(label, action.id(ANYONE, key, verb), style) for verb, (label, style) in verbs.items() if action]
    return Reply(f"⏰ {fit(list(map(mention, pings)), 1200, ' ')}: {about}", view=view(controls), pings=pings)


def _defenders(scene: Scene) -> list[Creature]:
    return [
        scene.creatures[key] for key in dict.fromkeys(each.target for each in scene.require_fight().waiting.values())
    ]


def _for_a_fight(scene: Scene, mark: str) -> Reply | None:
    """Defences come before the turn."""
    if (fight := scene.fight) is None or waiting_mark(fight) != mark:
        return None
    if defenders := _defenders(scene):
        names = bold_names(defenders)
        return _nudge(map(scene.player_of, defenders), f"the fight waits for {names} to defend.", actions.NUDGED, mark)
    if creature := scene.creatures.get(fight.turn or ""):
        return _nudge(
            [scene.player_of(creature) or fight.gm], f"it is still {bold(creature.name)}'s turn.", actions.NUDGED, mark
        )
    return _nudge([fight.gm], "the fight waits for its next turn.", None)


async def _send(client: Client, due: Document) -> None:
    """Whichever process takes it off the list sends it."""
    reminder = Reminder.model_validate_json(due.data)

    def take(edit: Edit) -> Edit | None:
        if edit.document != due:
            return None
        edit.remove_document()
        return edit if edit.campaign.rules.nudge_seconds else None

    scope = Scope(due.guild_id, ticket=reminder.ticket, channel=reminder.channel_id, document=("nudge", due.id))
    if (edit := await client.db.edit(scope, take)) is None:
        return
    if await client.db.query.is_archived(due.guild_id):  # The channel is another campaign's by now.
        return
    reply = None
    if edit.ticket:
        asked = asking.Asked.model_validate_json(edit.ticket.data)
        late = asking.yet_to_roll(await client.db.read_server(due.guild_id), edit.ticket.id, asked)
        players = (roster.record.lent.get(entry.id, roster.user_id) for roster, entry in late)
        reply = _nudge(players, f"the GM waits for your {bold(asked.roll.check)}.", actions.ROLL_FOR, edit.ticket.id)
    elif not reminder.ticket:
        reply = _for_a_fight(scene_of(edit, client.rng, edit.fight), reminder.mark)
    if reply:
        await client.get_partial_messageable(reminder.channel_id).send(**reply.fields(due.guild_id))


async def send_due(client: Client, now: float) -> None:
    for due in await client.db.query.documents_due(int(now)):
        try:
            await _send(client, due)
        except (*UNREACHABLE, RuleError, ValueError) as error:
            log.warning("Cannot send a reminder in campaign %s: %s", due.guild_id, error)


async def keep_sending(client: Client) -> None:
    while True:
        await asyncio.sleep(_EVERY_SECONDS)
        try:
            await send_due(client, time.time())
        except (StorageError, StorageFault, OSError) as error:  # /healthz and every command report it already.
            log.debug("Reminders are put off: %s", error)


def _settle_defences(table: Table, roll: bool) -> Reply:
    fight, names = table.fight, bold_names(_defenders(table.scene))
    table.scene.fight = fight.but(waiting={})
    for waiting in fight.waiting.values() if roll else ():
        play.defend(table.scene, table.scene.creatures[waiting.target], waiting.hits)
    did = f"rolls for {names}" if roll else f"skips what was aimed at {names}"
    return conclude(table, f"{mention(table.user_id)} {did}.")


@actions.NUDGED
async def _go_on(interaction: Interaction, mark: str, verb: str) -> Reply:
    def go_on(table: Table) -> Reply:
        table.require_gm()
        if table.scene.fight is None or waiting_mark(table.fight) != mark:
            raise RuleError("The fight has moved on since that reminder, so nothing was changed.")
        if table.fight.waiting:
            return _settle_defences(table, verb == "roll")
        if verb == "skip":
            return turns.next_turn(table)
        creature = table.scene.creatures[table.fight.turn or ""]
        is_dying = creature.is_character and creature.state == "dying"
        return turns.death_save(table) if is_dying else panel.draw(table, creature)

    return await at_table(interaction, go_on)
