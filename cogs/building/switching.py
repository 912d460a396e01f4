"""The way back, for a member whose roll or seed started a draft beside the character that they had."""

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold
from db.entry import Entry
from db.roster import Roster
from rules.character.model import Build, Character


def way_back(roster: Roster, left: Entry | None) -> list[Reply]:
    """Private, as `left` is not active. Nothing if it still is."""
    draft = roster.active
    if left is None or draft is None or draft.id == left.id:
        return []
    text = f"Your commands now act on a new draft, {bold(draft.name)}. {bold(left.name)} is kept as it was."
    back = button(f"Back to {left.name}", actions.BACK.id(roster.user_id, left.id, draft.id), Style.primary)
    return [Reply(text, private=True, view=view([back]))]


def _only_the_recorded_roll(roster: Roster, draft: Entry) -> bool:
    roll = roster.record.roll
    build = roll and Build(scores=roll.totals, roll=roll)
    return build is not None and draft.character == Character(
        name=draft.name, game=draft.character.game, default_name=True, build=build
    )


@actions.BACK
async def _back(interaction: Interaction, character_id: str, draft_id: str) -> Reply:
    def back(roster: Roster) -> Reply:
        entry, draft = roster.get(character_id), roster.entries.get(draft_id)
        roster.activate(entry)
        rest = f" {bold(draft.name)} is kept, under `/character switch`." if draft else ""
        if draft and _only_the_recorded_roll(roster, draft):
            roster.delete(draft)
            rest = " The draft is gone, and its roll stays on record."
        return Reply(f"{bold(entry.name)} is your active character again.{rest}", private=True, replaces=True)

    return await access.edit(interaction, back)
