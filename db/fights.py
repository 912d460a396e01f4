"""A channel's fight, or its lack of one, as a working copy that notes its changes."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from db.entry import unstorable
from db.fight_text import FightText, known_text, text_of_fight
from db.queries import Queries
from db.rows import ChannelKey, Writes
from rules.engine.fight import UNDO_DEPTH, Fight


@dataclass(slots=True)
class StoredFight:
    place: ChannelKey
    fight: Fight | None = None
    version: int = 0
    damaged: bool = False
    loaded: FightText | None = None
    """The fight as it was loaded."""
    ended: bool = False
    json: FightText | None = None
    changed: bool = False
    steps: tuple[str, ...] = ()
    """Undo steps to add."""

    @property
    def is_taken(self) -> bool:
        return self.fight is not None or self.damaged

    @property
    def users(self) -> tuple[int, ...]:
        return self.json.cast.users if self.json else ()

    def saving(self, fight: Fight) -> "StoredFight":
        """Another fight than the one that was here starts with no undo steps."""
        try:
            text = text_of_fight(fight, self.json)
        except ValidationError as error:
            raise unstorable(error) from None
        old = self.ending() if self.damaged or (self.fight and self.fight.id != fight.id) else self
        return StoredFight(
            self.place, text.fight, self.version + 1, False, old.loaded, old.ended, text, True, old.steps
        )

    def with_step(self, step: str) -> "StoredFight":
        steps = (*self.steps, step)[-UNDO_DEPTH:]
        return StoredFight(self.place, self.fight, self.version, False, self.loaded, self.ended, self.json, True, steps)

    def has_cast_of(self, other: FightText | None) -> bool:
        """Whether it has the same characters, and names the same users."""
        return bool(self.json and other and self.json.cast == other.cast)

    def ending(self) -> "StoredFight":
        return StoredFight(self.place, version=self.version, ended=True)

    def add_to(self, writes: Writes) -> None:
        place = self.place
        if self.ended:
            writes.add("ended_fights", place)
        if self.json and self.changed:
            writes.add("fights", (*place, self.version, self.json.text))
            if not self.has_cast_of(self.loaded):
                characters, users = self.json.cast
                writes.add("recast_fights", place)
                writes.add("fight_users", *((*place, user_id) for user_id in users))
                writes.add("fighters", *((character_id, *place) for character_id in characters))
        if self.steps:
            writes.add("fight_steps", *((*place, step) for step in self.steps))
            writes.add("old_steps", place)


def _stored_fight(place: ChannelKey, version: int | None, text: str | None) -> StoredFight:
    if version is None or text is None:
        return StoredFight(place)
    try:
        fight = (known := known_text(text)).fight
    except ValidationError:
        return StoredFight(place, version=version, damaged=True)
    return StoredFight(place, fight, version, loaded=known, json=known)


async def load_fights(
    reader: Queries, places: Sequence[ChannelKey]
) -> tuple[dict[ChannelKey, StoredFight], dict[int, int]]:
    """With how many fights each of their servers has."""
    fights, counts = {}, {}
    for index, count, version, text in await reader.fights(places) if places else ():
        place = places[index]
        fights[place], counts[place[0]] = _stored_fight(place, version, text), count
    return fights, counts


def own_part(row: dict[str, Any], user_id: int) -> dict[str, Any]:
    """A fight's row, with only what a user may take away: their characters, and the allies in sight that they run."""
    theirs = []
    with suppress(ValidationError):
        combatants = Fight.model_validate_json(row.pop("data")).combatants
        theirs = [each for each in combatants if each.user_id == user_id and each.side == "party" and not each.hidden]
    # A choice names targets, and one of those may since have hidden.
    of_others: dict[str, Any] = {"choice": {"targets"}, "engaged": True}
    return row | {"combatants": [json.loads(each.model_dump_json(exclude=of_others)) for each in theirs]}
