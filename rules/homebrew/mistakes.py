"""What is wrong in a pack, and where."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rules.errors import RuleError
from rules.names import did_you_mean, listing, squashed, tidy

Place = tuple[str, ...]
"""A section, an entry's name, and the keys down to the one meant."""
_READ = 200
"""How much of a key is looked at. One that is refused for its length can be as long as the file."""
_KEY = r"""(?:[\w-]++|"[^"]*+"|'[^']*+')"""
_LINE = re.compile(rf"\s*+(\[*+)\s*+({_KEY}(?:\s*+\.\s*+{_KEY})*+)")


class Mistake(RuleError):
    def __init__(self, place: Place, cause: str) -> None:
        self.place, self.cause = place, cause.rstrip(".")
        super().__init__(self.located())

    def located(self, source: str = "") -> str:
        """The message, with its line if the file's text is given."""
        shown = [tidy(part[:_READ])[:60] for part in self.place]
        where = [" → ".join(shown[:2])]
        where += [f"key {'.'.join(shown[2:])}"] if shown[2:] else []
        where += [f"line {line}"] if (line := _line_of(source, self.place)) else []
        return f"In {', '.join(where)}: {self.cause[:600]}{'' if self.cause.endswith('?') else '.'}"


@contextmanager
def at(place: Place) -> Iterator[None]:
    """Any refusal from inside is a mistake at that place."""
    try:
        yield
    except Mistake:
        raise
    except RuleError as error:
        raise Mistake(place, str(error)) from None


def unknown(place: Place, what: str, typed: str, known: Iterable[str]) -> Mistake:
    names = list(known)
    hint = did_you_mean(typed, names) or (f" Choose from {listing(names, 'or')}." if len(names) <= 25 else "")
    return Mistake(place, f'there is no {what} called "{tidy(typed)[:60]}".{hint}')


def _line_of(source: str, place: Place) -> int:
    """The line that opens with the most of this place. tomllib keeps no positions."""
    wanted = [squashed(part[:_READ]) for part in place]
    table: list[str] = []
    best = (0, 0)
    for number, line in enumerate(source.split("\n"), 1):
        if found := _LINE.match(line[: 10 * _READ]):
            keys = [squashed(key[:_READ]) for key in re.findall(_KEY, found[2])]
            table, whole = (keys, keys) if found[1] else (table, table + keys)
            shared = min(len(whole), len(wanted))
            if whole[:shared] == wanted[:shared] and shared > best[0]:
                best = (shared, number)
    return best[1] if best[0] >= min(len(wanted), 2) else 0
