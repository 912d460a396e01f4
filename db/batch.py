"""The edits that share one transaction."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeVar

from db.books import require_warm
from db.edit import Delivery, Edit, Scope
from db.errors import AlreadyDone
from db.heavy import is_heavy
from db.loaded import Loaded
from db.queries import Queries
from db.rows import Writes

T = TypeVar("T")


@dataclass(slots=True)
class Job:
    scope: Scope
    change: Callable[[Edit], Any]
    delivery: Delivery | None


def apply(change: Callable[[Edit], T], edit: Edit) -> T:
    """A future cannot hold a StopIteration, so whoever awaited a change that raised one would wait for ever."""
    try:
        return change(edit)
    except StopIteration as error:
        raise RuntimeError("A change raised StopIteration.") from error


class Batch:
    def __init__(self, transaction: Queries, now: int) -> None:
        self._transaction = transaction
        self._seen: set[int] = set()
        self.now = now
        self.changed = False
        self.owners: dict[int, Delivery] = {}
        """By interaction, the delivery that was first to change something here."""

    async def run(self, jobs: list[Job]) -> list[object]:
        """Each job's result, or its exception. Those in a row that are plain are loaded together."""
        if ids := [job.delivery.interaction_id for job in jobs if job.delivery]:
            self._seen = await self._transaction.seen(ids)
        outcomes: list[object] = []
        for together, group in groupby(jobs, lambda job: job.scope.is_plain):
            for run in [list(group)] if together else ([job] for job in group):
                while run:
                    done = await self._run_together(run)
                    outcomes += done
                    del run[: len(done)]
        return outcomes

    async def _run_together(self, jobs: list[Job]) -> list[object]:
        """The outcomes of the first jobs: as many as one load serves."""
        loaded = await Loaded.of(self._transaction, [job.scope for job in jobs], self.now)
        outcomes: list[object] = []
        writes = Writes()
        for job in jobs:
            if not (edit := loaded.edit(job.scope)):
                break
            try:
                if is_heavy(edit):
                    outcomes.append(await asyncio.to_thread(self._apply, job, edit, writes))
                else:
                    outcomes.append(self._apply(job, edit, writes))
            except Exception as error:
                outcomes.append(error)
            else:
                loaded.keep(edit)
        for stored in loaded.fights.values():
            stored.add_to(writes)
        await self._transaction.write(writes)
        return outcomes

    def _apply(self, job: Job, edit: Edit, writes: Writes) -> object:
        delivery = job.delivery
        if delivery and (delivery.owns or self.owners.get(delivery.interaction_id) is delivery):
            delivery = None
        if delivery and delivery.interaction_id in self._seen:
            raise AlreadyDone
        require_warm(edit.campaign.book)
        stored = edit.stored_fight
        result = apply(job.change, edit)
        if edit.add_to(writes) or edit.stored_fight is not stored:
            self.changed = True
            if delivery:
                writes.add("interactions", (delivery.interaction_id, self.now))
                self._seen.add(delivery.interaction_id)
                self.owners[delivery.interaction_id] = delivery
        return result
