"""What the buttons of play need to know, stored so that they outlive a restart."""

from collections.abc import Iterable
from typing import TypeVar

from cogs.play.table import Table
from rules.errors import RuleError
from rules.model import Model
from rules.play.blows import Blow
from rules.play.casting import Intent
from rules.play.creature import Creature
from rules.play.rolls import Mode

M = TypeVar("M", bound=Model)


class Held(Model):
    """Blows rolled in secret, each with its target's id."""

    blows: tuple[tuple[str, Blow], ...]


class Unfinished(Model):
    """A spell that needs its choice, or that has misfired."""

    caster: str
    intent: Intent
    targets: tuple[str, ...] = ()
    """Their ids."""
    mode: Mode | None = None
    bonus: str | None = None
    dc: int | None = None
    secret: bool = False


def issue(table: Table, about: Iterable[Creature], content: Model) -> str:
    owners = [owner for creature in about if (owner := table.owner(creature))]
    return table.edit.add_ticket(owners, table.user_id, content.model_dump_json(exclude_defaults=True))


def read(table: Table, kind: type[M]) -> M:
    if table.edit.ticket is None:
        raise RuleError("That button has been used, or is out of date. Nothing was changed.")
    return kind.model_validate_json(table.edit.ticket.data)


def creature(table: Table, creature_id: str) -> Creature:
    found = table.by_id(creature_id)
    if found is None:
        raise RuleError("Whom that was meant for is no longer here. Nothing was changed.")
    return found
