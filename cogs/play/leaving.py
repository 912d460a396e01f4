"""A character that goes out of play in the middle of a fight."""

from cogs.core.client import Interaction
from cogs.play.narration import narrate
from cogs.play.table import Table
from db.edit import Edit
from rules.engine import holds


def let_go(interaction: Interaction, edit: Edit, character_id: str) -> list[str]:
    """Ends its holds on others and theirs on it, while it is still in the edit's fight. Returns what to tell."""
    if not (edit.fight and character_id in edit.fight.characters):
        return []
    table = Table(interaction, edit)
    holds.part(table.scene, [character_id])
    if table.store():
        edit.save_fight(table.scene.stored_fight())
    return list(narrate([event for event in table.scene.events if not event.who.hidden]))
