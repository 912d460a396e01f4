"""Setting the reminders that the `nudge` setting asks for. cogs/fights/nudges.py sends them."""

import time

from db.edit import Edit
from db.patches import digest
from rules.engine.fight import Fight
from rules.model import Model


class Reminder(Model):
    channel_id: int
    mark: str = ""
    """For a fight: what it was waiting for."""
    ticket: str | None = None
    """For a roll that a GM asked for."""


def waiting_mark(fight: Fight) -> str:
    """It changes when the turn passes, and when a defence falls due or is made."""
    return digest(repr((fight.id, fight.turns_begun, fight.turn, sorted(fight.waiting))))[:12]


def remind(edit: Edit, reminder: Reminder) -> None:
    """A channel's fight has one reminder, so each puts off the last."""
    if seconds := edit.campaign.rules.nudge_seconds:
        key, due = reminder.ticket or str(reminder.channel_id), int(time.time()) + seconds
        edit.save_document("nudge", key, reminder.model_dump_json(), due=due)
