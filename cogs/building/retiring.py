"""Taking a character out of play, and the Undo that puts it back."""

from collections.abc import Callable

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.controls import view
from cogs.core.replies import Reply
from cogs.core.text import bold, lines
from cogs.core.undo import UndoButton
from cogs.play.leaving import let_go
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from db.undo import Restored, save_fight_with_step
from rules.character import lifecycle


def _stays(_: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    [(roster, _was, entry)] = [each for each in restored if each.was.status == "retired"]
    return Reply(f"{access.public_name(roster, entry)} stays in play.", replaces=True)


_UNDO = UndoButton("retire", "actor", _stays)


async def retire(
    interaction: Interaction, user_id: int, which: Callable[[Roster], Entry], said: Callable[[Roster, Entry], Reply]
) -> Reply:
    """It leaves its fight in the same edit, so that Undo puts it back there too."""
    actor_id, seen = interaction.user.id, await access.read(interaction, user_id)
    channel_id = seen.fighting.get(which(seen).id)

    def change(edit: Edit) -> Reply:
        roster = edit.rosters[user_id]
        freed = let_go(interaction, edit, which(roster).id)
        entry = which(roster)
        entry = roster.save(
            entry, lifecycle.retire(entry.character), "Retired", None if actor_id == user_id else actor_id
        )
        reply = said(roster, entry)
        reply.text = lines(reply.text, *freed)
        reply.view = view([_UNDO.offer(edit, actor_id, "Retired")])
        if edit.fight and entry.id in edit.fight.characters:
            save_fight_with_step(edit, edit.fight.without(entry.id), f"{bold(entry.name)}'s retirement.")
        reply.private |= roster.is_npc(entry) and actor_id == user_id
        return reply

    reply = await access.edit_many(interaction, change, [user_id], channel=channel_id)
    if channel_id:
        access.fight_changed(interaction, channel_id)
    return reply
