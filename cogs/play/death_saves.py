"""A death save, with the buttons that reroll it or add a die."""

from cogs.core.controls import Control
from cogs.core.replies import Reply
from cogs.play import reactions, tickets
from cogs.play.results import conclude
from cogs.play.table import Table
from cogs.play.turn_buttons import turn_controls
from rules.engine import health
from rules.engine.creature import Creature
from rules.model import Model


class _DeathSave(Model):
    who: str


def roll(table: Table, dying: Creature) -> list[Control]:
    """Returns the buttons that could answer it."""
    watched = None if table.is_offstage(dying) else reactions.watch(table)
    health.death_save(table.scene, dying)
    return reactions.buttons(table, watched, "death save", _DeathSave(who=dying.id))


def in_its_turn(table: Table, roller: Creature, answers: list[Control]) -> Reply:
    """The turn stays open, since an answer plays the save again."""
    now = table.scene.now(roller)
    if not (table.scene.fight and table.scene.has_turn(now)):
        return conclude(table, controls=answers)
    moves = turn_controls(table.fight, now)
    return conclude(table, controls=[*answers, *(moves if now.state == "up" else moves[-1:])][:5], hints=False)


@reactions.replayer("death save")
def _again(table: Table, data: str) -> Reply:
    dying = tickets.creature(table, _DeathSave.model_validate_json(data).who)
    return in_its_turn(table, dying, roll(table, dying))
