"""Names as people type them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from rules.errors import RuleError

T = TypeVar("T")
_WORD = re.compile(r"[^\W_]+")
MAX_NAME = 80

# Controls, lone surrogates, zero-width spaces, the BOM and direction overrides. Joiners stay: scripts need them.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_BLANKS = re.compile("[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\U0001d159\U000e0000-\U000e0fff]")
"""Letters, symbols and unassigned codes that are drawn as nothing."""


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub(lambda found: " " if found[0].isspace() else "", text).split())


def tidy(text: str) -> str:
    """One line with single spaces and nothing invisible."""
    return unicodedata.normalize("NFC", _one_line(text))


def tidy_prose(text: str) -> str:
    """Tidy lines, never longer than as typed. So they are not normalised, which can make one character three."""
    return "\n".join(map(_one_line, text.splitlines())).strip()


def quoted(text: str) -> str:
    """What somebody typed, as a refusal repeats it."""
    return f'"{tidy(text)[:MAX_NAME]}"'


def is_blank(text: str) -> bool:
    """Nothing of it shows: joiners, marks and fillers need a letter to act on."""
    return all(unicodedata.category(each) in ("Cf", "Mn", "Me", "Zs") for each in _BLANKS.sub("", text))


def clean_name(text: str, what: str = "A name", limit: int = MAX_NAME) -> str:
    name = tidy(text)
    if is_blank(name):
        raise RuleError(f"{what} cannot be empty or invisible.")
    if len(name) > limit:
        raise RuleError(f"{what} can have {limit} characters at most, and that one has {len(name)}.")
    return name


@lru_cache(maxsize=2048)
def fold(text: str) -> str:
    """What two names of a user's own must differ in."""
    if text.isascii() and text.isprintable():  # Servers' own names are too many for the cache.
        return " ".join(text.lower().split()).strip(" ,")
    return unicodedata.normalize("NFKC", tidy(text)).casefold().strip(" ,")


def _bare(text: str) -> str:
    return fold(text).replace("'", "").replace("’", "")


def words(text: str) -> list[str]:
    found = _WORD.findall(_bare(text))
    return found[1:] if len(found) > 1 and found[0] == "the" else found


def squashed(name: str) -> str:
    """Its letters and digits alone. Two names that are the same in this form are one name."""
    return "".join(words(name))


def _numberless(word: str) -> str:
    if len(word) < 3 or word[-1] not in "se" or not word.isalpha():
        return word
    stem = re.sub(r"(?<=[sxzho])e$", "", word.removesuffix("s")).rstrip("s")
    return re.sub(r"[fv]e$", "f", re.sub(r"ie$", "y", stem)) or word


@lru_cache(maxsize=2048)
def any_number(text: str) -> str:
    """What a name shares with its plural: `torch` and `Torches`, `potion of healing` and `potions of healing`."""
    return " ".join(map(_numberless, _bare(text).split()))


def called(text: str, names: Iterable[str]) -> list[str]:
    """The names that a typed text means: none, one, or several between which its writer must choose.

    That is the exact name in any letter case; else the same words, singular or plural; else every name that holds
    all of the typed words, as `Black Pudding` holds `pudding`.
    """
    names, typed = list(names), [_numberless(word) for word in words(text)]
    if (exact := [name for name in names if fold(name) == fold(text)]) or not typed:
        return exact
    parts = {name: [_numberless(word) for word in words(name)] for name in names}
    return (
        [name for name in names if words(name) == words(text)]
        or [name for name in names if parts[name] == typed]
        or [name for name in names if set(typed) <= set(parts[name])]
    )


def split_names(text: str, is_name: Callable[[str], bool]) -> list[str]:
    """A list, at its commas and semicolons. A name may hold a comma, so the longest known one is taken first."""
    pieces, found = [piece for part in re.split("[,;]", tidy(text)) if (piece := part.strip())], []
    while pieces:
        size = next((n for n in range(min(len(pieces), 4), 1, -1) if is_name(", ".join(pieces[:n]))), 1)
        found.append(", ".join(pieces[:size]))
        del pieces[:size]
    return found


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def name_and_rest(text: str) -> list[tuple[str, str]]:
    """Each way to read `Resist Energy (fire)` as a name and what follows it, the longest name first."""
    gaps = reversed(list(re.finditer(r"[ ,:(]+|$", text)))
    return [(text[: gap.start()], text[gap.end() :].strip("() ")) for gap in gaps]


def first_few(names: Sequence[str], most: int = 5) -> str:
    """`A, B, C, D, E and 3 more`."""
    return listing([*names[:most], f"{len(names) - most} more"] if names[most + 1 :] else names)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def spent_and_left(spent: int, total: int, unit: str) -> str:
    return f"{spent} of {total} {unit} spent, {abs(total - spent)} {'left' if spent <= total else 'over'}"


def did_you_mean(text: str, names: Iterable[str]) -> str:
    """Names that are spelled nearly the same, or that hold every word typed."""
    names, typed = list(names), set(words(text))
    alike = process.extract(text, names, scorer=fuzz.QRatio, processor=fold, score_cutoff=70, limit=3)
    holding = [name for name in names if typed and typed <= set(words(name))]
    close = list(dict.fromkeys([*holding, *(name for name, _, _ in alike)]))[:4]
    return f" Did you mean {listing(close, 'or')}?" if close else ""


def matches(text: str, names: Mapping[str, str], limit: int = 25) -> list[str]:
    """The names that best fit a half-typed one. `names` maps each to its folded form."""
    typed = " ".join(words(text)) or fold(text)
    found = list(names)
    for part in typed.split():
        found = [name for name in found if part in names[name]]
    if found:
        return sorted(found, key=lambda name: not names[name].startswith(typed))[:limit]
    return [name for _, _, name in process.extract(typed, names, score_cutoff=65, limit=limit)]


@lru_cache(maxsize=2048)
def _spellings(text: str) -> tuple[str, str, str]:
    parts = words(text)
    return "".join(parts), " ".join(sorted(parts)), any_number(" ".join(parts))


class _Spelled:
    """Names by each of the ways in which they can be typed."""

    __slots__ = ("any_number", "any_order", "clash", "folded", "squashed")

    def __init__(self, names: Collection[str], aliases: Mapping[str, str]) -> None:
        self.folded = {name: " ".join(words(name)) for name in names}
        self.squashed: dict[str, str] = {}
        self.any_order: dict[str, str | None] = {}
        self.any_number: dict[str, str | None] = {}
        self.clash = ""
        for spelling, name in (*((name, name) for name in names), *aliases.items()):
            squashed, unordered, numberless = _spellings(spelling)
            if self.squashed.setdefault(squashed, name) != name:
                self.clash = spelling
            # Flesh to Stone and Stone to Flesh have the same words, so those need their order.
            for loose, key in ((self.any_order, unordered), (self.any_number, numberless)):
                loose[key] = name if loose.get(key, name) == name else None


class Index(Generic[T]):
    """Finds catalog entries whatever the letter case, punctuation, spacing or word order, singular or plural."""

    def __init__(self, kind: str, entries: Mapping[str, T], aliases: Mapping[str, str] | None = None) -> None:
        self.kind, self.entries = kind, entries
        self.withdrawn: Collection[str] = ()
        """Names that are found, for those who have them, and never offered."""
        self._base: Index[T] | None = None
        self._names: Collection[str] = entries
        self._aliases = aliases or {}
        self._spelled: _Spelled | None = None
        if entries and (clash := self.learn().clash):
            raise ValueError(f"Two entries answer to the {kind} name {clash!r}")

    def plus(
        self, entries: Mapping[str, T], names: Collection[str], aliases: Mapping[str, str], withdrawn: Collection[str]
    ) -> "Index[T]":
        """An index of `entries`, which are this one's and `names`. It shares this one, and copies none of it."""
        if not names:
            return self
        wider = Index[T](self.kind, {})
        wider.entries, wider._base, wider.withdrawn = entries, self, {*self.withdrawn, *withdrawn} or ()
        wider._names, wider._aliases = names, aliases
        return wider

    def learn(self) -> _Spelled:
        """A server's own names wait until somebody types one, as stored names are exact.

        Not a `cached_property`: in Python 3.11, a thread at work on one holds up that of every other index.
        """
        if self._spelled is None:
            base = self._base
            free = {alias: name for alias, name in self._aliases.items() if not (base and base.name_of(alias))}
            self._spelled = _Spelled(self._names, free)
        return self._spelled

    def name_of(self, text: str) -> str | None:
        if text in self.entries:
            return text
        (squashed, unordered, numberless), own = _spellings(text), self.learn()
        found = own.squashed.get(squashed) or (self._base and self._base.name_of(text))
        return found or own.any_order.get(unordered, own.any_number.get(numberless))

    def get(self, text: str) -> T | None:
        name = self.name_of(text)
        return None if name is None else self.entries[name]

    def offered(self, without: Collection[str] = ()) -> dict[str, str]:
        """Each name that may be picked, with its folded form. A server's own come first."""
        found = self.learn().folded | self._base.offered() if self._base else self.learn().folded
        if without or self.withdrawn:
            return {name: folded for name, folded in found.items() if not (name in without or name in self.withdrawn)}
        return found

    def find(self, text: str) -> T:
        """The entry, or a refusal with the nearest names. A guess is never applied."""
        entry = self.get(text)
        if entry is None:
            if not (names := self.offered()):
                raise RuleError(f"This game has no {self.kind} to pick. A GM can add one with /homebrew add.")
            hint = did_you_mean(text, names) or (
                f" Choose from {listing(names, 'or')}." if len(names) <= 25 else " Pick one from the list as you type."
            )
            raise RuleError(f"There is no {self.kind} called {quoted(text)}.{hint}")
        return entry

    def _holding(self, parts: list[str]) -> dict[str, str]:
        """Each layer is narrowed before they are joined, since joining them whole costs as much as the search."""
        found = self.learn().folded
        for part in parts:
            found = {name: folded for name, folded in found.items() if part in folded}
        return found | self._base._holding(parts) if self._base else found

    def suggest(self, text: str, without: Collection[str] = ()) -> list[str]:
        exact, hidden = self.name_of(text), {*without, *self.withdrawn}
        holding = self._holding(words(text) or fold(text).split())
        names = {name: folded for name, folded in holding.items() if name not in hidden} or self.offered(without)
        first = [exact] if exact and exact not in hidden else []
        return list(dict.fromkeys(first + matches(text, names)))[:25]


def index_of(kind: str, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> Index[str]:
    """An index whose entries are the names themselves."""
    return Index(kind, {name: name for name in names}, aliases)
