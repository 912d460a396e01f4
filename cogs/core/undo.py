"""The Undo button. It takes back all that one edit did (see db/undo.py), or refuses and says why."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, button, is_on_private_message, view
from cogs.core.replies import Reply
from cogs.core.text import mention
from db.edit import Edit
from db.undo import Restored, UndoStep, restore, save_fight_with_step
from rules.errors import RuleError

Who = Literal["gm", "actor", "players", "actor or players"]
"""Who may press it. `actor` is whoever did the thing, and nobody else. `players` are the others whose characters it
changed, and any GM."""
Report = Callable[[Interaction, Edit, str, list[Restored]], Reply]
"""Words the reply, given the step's note. It may still refuse, by raising RuleError."""
_KINDS: dict[str, "UndoButton"] = {}


@dataclass
class UndoButton:
    """One kind of Undo button. Messages keep its name."""

    name: str
    who: Who
    report: Report
    minutes: int | None = None
    """How long it works, if less than a ticket lasts."""

    def __post_init__(self) -> None:
        _KINDS[self.name] = self

    def offer(self, edit: Edit, actor_id: int, note: str) -> Control:
        """A button for all that this edit does, before this call and after it.

        `note` says what was done. It goes in each character's history, so it is plain text that names nobody.
        """
        owner = actor_id if self.who == "actor" else ANYONE
        ticket = edit.offer_undo(actor_id, note)
        return button("Undo", actions.REVERT.id(owner, self.name, ticket, edit.scope.channel or 0))

    def _require_allowed(self, interaction: Interaction, edit: Edit, step: UndoStep, actor_id: int) -> None:
        user_id, players = interaction.user.id, {each.user_id for each in step.characters}
        if self.who == "actor" and players - {user_id}:  # They did it as a GM.
            access.require_gm(interaction, edit.campaign.rules)
        if self.who in ("gm", "actor") or access.is_gm(interaction, edit.campaign.rules):
            return
        actor_may = self.who == "actor or players"
        if not (actor_may if user_id == actor_id else user_id in players):
            whoever = "whoever did that, " if actor_may else ""
            raise RuleError(f"Only {whoever}the character's player or a GM can undo it.")

    def take_back(self, interaction: Interaction, edit: Edit) -> Reply:
        ticket = edit.ticket
        step = UndoStep.read(ticket.data) if ticket else None
        if ticket is None or step is None:
            raise RuleError(
                "That Undo is out of date, so nothing was undone. It has been used, or something has changed since."
            )
        if self.minutes is not None and time.time() - ticket.at > 60 * self.minutes:
            raise RuleError(f"That Undo is out of date: it works within {self.minutes} minutes.")
        self._require_allowed(interaction, edit, step, ticket.actor_id)
        restored, fight = restore(edit, step, interaction.user.id, f"Undid: {step.note}")
        edit.remove_ticket()
        for _, was, now in restored:
            revived = was.character.health.dead and not now.character.health.dead
            if revived and not access.is_gm(interaction, edit.campaign.rules):
                raise RuleError(f"{now.name} died of that, and only a GM undoes a death.")
        reply = self.report(interaction, edit, step.note, restored)
        private = is_on_private_message(interaction)
        reply.private |= private
        if fight and (step.fight_patch or any(each.id in fight.characters for each in step.characters)):
            save_fight_with_step(edit, fight, "a press of Undo.", private)
        return reply


def _undone_by_gm(interaction: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    return Reply(f"↩️ {mention(interaction.user.id)} undoes {note}.")


_BY_GM = UndoButton("gm", "gm", _undone_by_gm)


def undoable_by_gm(
    interaction: Interaction, edit: Edit, note: str, reply: Reply, beside: Sequence[Control] = ()
) -> Reply:
    """The reply, with an Undo button for any GM if the edit has changed a character."""
    if any(roster.entries_before for roster in edit.rosters.values()):
        reply.view = view([*beside, _BY_GM.offer(edit, interaction.user.id, note)])
    return reply


@actions.REVERT
async def _press(interaction: Interaction, name: str, ticket: str, channel: str) -> Reply:
    kind, channel_id = _KINDS[name], int(channel) or None

    def take_back(edit: Edit) -> tuple[Reply, bool]:
        return kind.take_back(interaction, edit), edit.fight is not edit.fight_before

    if kind.who == "gm":
        reply, redraw = await access.edit_everyone(interaction, take_back, ticket)
    else:
        reply, redraw = await access.edit_many(interaction, take_back, ticket=ticket, channel=channel_id)
    if redraw:
        access.fight_changed(interaction, int(channel))
    return reply
