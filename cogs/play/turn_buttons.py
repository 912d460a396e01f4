"""The buttons of a fight's turn, which come with many replies since the board scrolls away."""

from cogs.core import actions
from cogs.core.controls import ANYONE, Control, Style, button
from rules.engine.creature import Creature
from rules.engine.fight import Fight


def fight_button(fight: Fight, label: str, *arguments: object, style: Style = Style.secondary) -> Control:
    """One that anyone may press. cogs/fights/buttons.py says what the arguments mean."""
    return button(label, actions.FIGHT.id(ANYONE, fight.id, *arguments), style)


def turn_token(fight: Fight) -> str:
    """For a button that passes the turn: it is good for one turn, or for the gap after it."""
    return f"{fight.turns_begun}{'' if fight.turn else '-'}"


def turn_controls(fight: Fight, creature: Creature) -> list[Control]:
    """For the one whose turn it is."""
    if creature.is_character and creature.state == "dying":
        first = [fight_button(fight, "Death save", "save", turn_token(fight), style=Style.danger)]
        first = [] if creature.id in fight.saved else first
    else:
        first = [fight_button(fight, "Act", "act", creature.id, style=Style.primary)]
    return [*first, fight_button(fight, "End turn", "next", turn_token(fight))]


def must_answer(fight: Fight, creature: Creature) -> bool:
    return any(each.target == creature.id for each in fight.waiting.values())


def defend_controls(fight: Fight, creature: Creature | None = None) -> list[Control]:
    """A way back to Defend buttons that have scrolled away, while there are any: of this one's, or of anyone's."""
    is_due = must_answer(fight, creature) if creature else fight.waiting
    return [fight_button(fight, "Defences due", "due", style=Style.danger)] if is_due else []
