"""The offer of an attack on a creature that has left a foe's reach."""

from cogs.core.controls import Style, view
from cogs.core.replies import Reply
from cogs.core.text import bold, mention
from cogs.play.table import Table
from cogs.play.turn_buttons import fight_button
from rules.engine.movement import Provoked
from rules.names import listing

_MOST = 5
"""Buttons in a row."""


def opportunities(table: Table) -> list[Reply]:
    """One message for each who has left a reach, or shot from one. Its buttons are good for this turn."""
    by_target: dict[str, list[Provoked]] = {}
    for event in table.scene.events:
        if isinstance(event, Provoked):
            by_target.setdefault(event.target.id, []).append(event)
    found = []
    for key, events in by_target.items():
        fight, foes = table.fight, {each.who: each.left_at or "" for each in events[:_MOST]}
        players = {table.scene.player_of(each) or fight.gm for each in foes}
        told = [each for each in players if each and each != table.user_id]
        controls = [
            fight_button(
                fight, f"{each.name} attacks", "react", each.id, key, fight.turns_begun, at, style=Style.danger
            )
            for each, at in foes.items()
        ]
        did = "has left the reach of" if events[0].left_at else "has shot from beside"
        text = f"⚔️ {bold(events[0].target.name)} {did} {listing([bold(each.name) for each in foes])}."
        found.append(Reply(" ".join([text, *map(mention, told)]), view=view(controls), pings=told))
    return found
