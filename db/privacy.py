"""A user's share of the rows that several users have in common: fights, their undo steps, tickets and loans."""

import asyncio
from dataclasses import replace
from typing import Any

from db.fights import load_fights, own_part
from db.loading import load
from db.queries import Queries
from db.rows import Writes
from db.undo import UndoStep, ticket_without_user


async def _end_loans(reader: Queries, user_id: int, writes: Writes) -> None:
    """A loan is in the records of both its members."""
    own = await load(reader, [(guild_id, user_id) for guild_id in await reader.guild_ids(user_id)])
    others = {(each.guild_id, other) for each in own for other in each.record.loan_partners}
    for roster in await load(reader, list(others)):
        roster.set_record(roster.record.without_loans_with(user_id))
        writes.merge(roster.writes)


async def left_for_others(reader: Queries, user_id: int) -> Writes:
    """Those rows without the user, to be written once the user is erased. A damaged fight or step goes whole."""
    tickets = (ticket_without_user(ticket, user_id) for ticket in await reader.tickets_of(user_id))
    writes = Writes(tickets=await asyncio.to_thread(list, filter(None, tickets)))
    await _end_loans(reader, user_id, writes)
    fights, _ = await load_fights(reader, await reader.fights_of(user_id))
    for place, stored in fights.items():
        left = stored.ending()
        if stored.fight:
            steps = filter(None, map(UndoStep.read, await reader.fight_steps(place)))
            kept = tuple(step.without_user(user_id).text for step in steps)
            left = replace(left.saving(stored.fight.without_user(user_id)), steps=kept)
        left.add_to(writes)
    return writes


def own_rows(kind: str, rows: list[dict[str, Any]], user_id: int) -> list[dict[str, Any]]:
    """Rows for a user's export, without what they hold of other members, foes or secret rolls."""
    if kind == "fights":
        return [own_part(row, user_id) for row in rows]
    if kind not in ("tickets", "fight_steps"):
        return rows
    kept = []
    for row in rows:
        if step := UndoStep.read(row["data"]):
            del row["data"]
            kept += [row | {"characters": own}] if (own := step.own_part(user_id)) else []
        elif kind == "tickets":
            kept.append(row)
    return kept
