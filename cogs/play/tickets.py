"""A button's id holds only 100 characters, so the rest of what it needs is stored as a ticket."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from cogs.play.table import Table
from rules.engine.creature import Creature
from rules.errors import RuleError
from rules.model import Model

M = TypeVar("M", bound=Model)
OUT_OF_DATE = "That button has been used, or is out of date. Nothing was changed."


def issue(table: Table, about: Iterable[Creature], content: Model) -> str:
    players = [each.controller for each in about if each.controller]
    return table.edit.add_ticket(players, table.user_id, content.model_dump_json(exclude_defaults=True))


def read(table: Table, kind: type[M]) -> M:
    with suppress(ValidationError):
        if table.edit.ticket:
            return kind.model_validate_json(table.edit.ticket.data)
    raise RuleError(OUT_OF_DATE)


def creature(table: Table, creature_id: str) -> Creature:
    if found := table.by_id(creature_id):
        return found
    raise RuleError("Whom that was meant for is no longer here. Nothing was changed.")
