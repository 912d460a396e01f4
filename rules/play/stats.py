"""The one place where modifiers are stacked into a number that can list its parts."""

from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import NamedTuple

from rules.content.modifiers import How, Modifier

_ADDS_UP = ("", "dodge")
_AMOUNT, _HOW = attrgetter("amount"), attrgetter("how")


class Stat(NamedTuple):
    parts: tuple[Modifier, ...] = ()
    """What counts: amounts, dice, advantage and disadvantage."""
    outdone: tuple[Modifier, ...] = ()
    """Bonuses beside a better one of their kind."""
    possible: tuple[Modifier, ...] = ()
    """What would count on an occasion that only the table can judge."""

    @property
    def total(self) -> int:
        """Without the dice."""
        return sum(map(_AMOUNT, self.parts))

    def has(self, how: How) -> bool:
        return how in map(_HOW, self.parts)

    def plus(self, *parts: Modifier) -> "Stat":
        more = [part for part in parts if part.amount or part.dice or part.how != "add"]
        return Stat((*self.parts, *more), self.outdone, self.possible) if more else self


def stack(modifiers: Iterable[Modifier], occasions: Collection[str] = ()) -> Stat:
    """Of bonuses of one kind only the best counts. Untyped ones, dodge bonuses and penalties all add up."""
    parts, outdone, possible = [], [], []
    best: dict[str, Modifier] = {}
    for each in modifiers:
        if not each.amount and not each.dice and each.how == "add":
            continue
        if each.when and each.occasions.isdisjoint(occasions) != each.when.startswith("unless "):
            if not each.when.startswith(("with ", "unless ")):
                possible.append(each)
            continue
        parts.append(each)
        if each.kind not in _ADDS_UP and each.size > 0:
            if rival := best.get(each.kind):
                loser, each = sorted((each, rival), key=lambda one: (one.size, one))
                outdone.append(loser)
            best[each.kind] = each
    for loser in outdone:
        parts.remove(loser)
    return Stat(tuple(parts), tuple(outdone), tuple(possible))


class Stats:
    """All the modifiers on one creature at one moment."""

    def __init__(self, modifiers: Iterable[Modifier]) -> None:
        self._by_target: dict[str, list[Modifier]] = {}
        for each in modifiers:
            self._by_target.setdefault(each.to, []).append(each)

    def plus(self, modifiers: Iterable[Modifier]) -> "Stats":
        return Stats([*self.on(*self._by_target), *modifiers])

    def on(self, *targets: str) -> list[Modifier]:
        found: list[Modifier] = []
        for target in targets:
            found += self._by_target.get(target, ())
        return found

    def of(self, *targets: str, base: Iterable[Modifier] = (), occasions: Collection[str] = ()) -> Stat:
        """A number: its own `base`, and whatever modifies any of `targets`."""
        found = list(base)
        for target in targets:
            if target in self._by_target:
                found += self._by_target[target]
        return stack(found, occasions)

    def source(self, how: How, *targets: str) -> str:
        """What forbids, halves or protects from one of `targets`; empty if nothing does."""
        return min((each.source for each in self.on(*targets) if each.how == how and not each.when), default="")
