"""A fight and its JSON. A tap changes little of a fight, so only the parts that changed are written out and checked."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeVar

from propcache.api import cached_property
from pydantic_core import to_json

from db.entry import with_key
from rules.engine.fight import Combatant, Fight
from rules.model import Model

M = TypeVar("M", bound=Model)
_PARTS = {"combatants", "kinds", "map"}


class Cast(NamedTuple):
    characters: dict[str, int]
    """As `Fight.characters`."""
    users: tuple[int, ...]
    """All whom the fight names."""


@dataclass
class FightText:
    text: str
    _fight: Fight | None = None
    _parts: dict[int, tuple[Model, str]] = field(default_factory=dict)
    """Its combatants, stat blocks and map, by their `id()`, each with its JSON."""

    @cached_property
    def cast(self) -> Cast:
        fight = self.fight
        players = [each.user_id for each in fight.combatants if each.user_id]
        return Cast(fight.characters, tuple(dict.fromkeys((*fight.members, *players))))

    @property
    def fight(self) -> Fight:
        """Raises ValidationError if the text is damaged."""
        self._fight = self._fight or Fight.model_validate_json(self.text)
        return self._fight


known_text = lru_cache(maxsize=256)(FightText)
"""One that was lately read or written is not parsed again. It is found by its whole text, so none is stale."""


def text_of_fight(fight: Fight, before: FightText | None) -> FightText:
    """Its fight is as it reads back. Raises ValidationError if it does not."""
    known, parts = before._parts if before else {}, {}

    def checked(part: M) -> M:
        if (found := known.get(id(part))) is None:
            text = part.model_dump_json(exclude_defaults=True, warnings=False)
            found = (part := part.model_validate_json(text)), text
        parts[id(part)] = found
        return part

    def checked_combatant(each: Combatant) -> Combatant:
        """A stat block of its own is a part too, which a wound leaves as it is."""
        block = each.block and checked(each.block)
        if block is None or id(each) in known:
            return checked(each)
        whole = (bare := checked(each.but(block=None))).but(block=block)
        parts[id(whole)] = whole, with_key(parts.pop(id(bare))[1], "block", parts[id(block)][1])
        return whole

    rest = fight.model_dump(mode="json", exclude=_PARTS, exclude_defaults=True, warnings=False)
    combatants = [*map(checked_combatant, fight.combatants)]
    kinds = {name: checked(each) for name, each in fight.kinds.items()}
    read = Fight.model_validate(
        rest | {"combatants": combatants, "kinds": kinds, "map": fight.map and checked(fight.map)}
    )

    text = with_key(to_json(rest).decode(), "combatants", f"[{','.join([parts[id(each)][1] for each in combatants])}]")
    named = [f"{to_json(name).decode()}:{parts[id(each)][1]}" for name, each in kinds.items()]
    text = with_key(text, "kinds", f"{{{','.join(named)}}}")
    written = known_text(with_key(text, "map", parts[id(read.map)][1]) if read.map else text)
    written._fight, written._parts = read, parts
    return written
