"""Targets as people type them, outside a fight: `me`, a member's active character, or a mention."""

import re
from collections.abc import Sequence

from db.rows import ActiveCharacter
from rules.errors import RuleError
from rules.names import MAX_NAME, did_you_mean, fold, tidy, words

ME = ("me", "myself", "self")
PARTY = ("party", "the party", "allies")
_SEVERAL = frozenset({"and", "all", "everyone", "everybody"})
MENTION = re.compile(r"<@!?([0-9]{1,18}|[1-8][0-9]{18})>")


def seats_called(seats: Sequence[ActiveCharacter], text: str) -> list[ActiveCharacter]:
    exact = [seat for seat in seats if fold(seat.name) == fold(text)]
    typed = words(text)
    return exact or [seat for seat in seats if typed and words(seat.name) == typed]


def member_called(seats: Sequence[ActiveCharacter], text: str, asker: int, also: Sequence[str] = ()) -> int:
    """Of two characters of one name, the asker means the other. `also` are further names to suggest."""
    called = [seat.user_id for seat in seats_called(seats, text)]
    others = [user_id for user_id in called if user_id != asker] or called
    if len(others) > 1:
        raise RuleError(f"{len(others)} characters are called {tidy(text)}. Mention its player, as in target:@name")
    if not others:
        hint = did_you_mean(text, [*also, *(seat.name for seat in seats)])
        if not hint and not _SEVERAL.isdisjoint(words(text)):
            hint = " For several, put commas between their names, or use target:party."
        elif not hint and not also:
            hint = " To roll at a foe outside a fight, leave the target out."
        where = "someone in the fight, " if also else ""
        raise RuleError(
            f'Nobody here is called "{tidy(text)[:MAX_NAME]}".{hint} '
            f"Name {where}a member's active character, or use target:me"
        )
    return others[0]
