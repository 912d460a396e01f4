"""The one place where modifiers are stacked into a number that can list its parts."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from rules.content.modifiers import How, Modifier
from rules.content.monsters import ROLLS_LESS

_ADDS_UP = "dodge"
_D20 = ("attack", "saves", "checks")
SITUATIONS = frozenset(
    (
        "an ally beside",
        "bloodied",
        "a bloodied target",
        "a hurt target",
        "a prone target",
        "a grappled target",
        "a held target",
        "anyone in round 1",
        "your mark",
    )
)
"""Occasions that the engine judges as each attack is made."""
SEEN = "seen"
"""The occasion on which being invisible is no help, as in `+5 ac unless seen`."""
BLINDSIGHT = "blindsight"
"""The occasion on which being blind is no hindrance: the other creature is within that sense."""
UNSEEING = "blind to the attacker"
"""The occasion on which dodging is no help."""
AS_A_ROLL = Modifier("", -ROLLS_LESS, "to roll it")
"""Turns a fixed number into the bonus of a d20 roll."""


class Stat(Struct, eq=False):
    """A number, with the modifiers that make it. It never changes."""

    parts: tuple[Modifier, ...] = ()
    outdone: tuple[Modifier, ...] = ()
    """Bonuses that do not count, because a better one of their kind does."""
    possible: tuple[Modifier, ...] = ()
    """What would count on an occasion that only the table can judge."""
    situational: tuple[Modifier, ...] = ()
    """What counts in one of the SITUATIONS."""

    # The rest follow from its parts, and are never given.
    total: int = 0
    """Without any dice."""
    has_dice: bool = False
    tricks: tuple[str, ...] = ()
    """What changes the d20 itself: `reroll ones`, `take ten` and `take fifteen`."""
    edge: int = 0
    """1 for advantage and -1 for disadvantage. The two cancel."""

    def __post_init__(self) -> None:
        total = 0
        for part in self.parts:
            total += part.amount
            if part.dice:
                self.has_dice = True
            if part.how == "add":
                continue
            if part.how == "can":
                self.tricks += (part.to,)
            else:
                self.edge = self.has("advantage") - self.has("disadvantage")
        self.total = total

    def has(self, how: How) -> bool:
        return how in [part.how for part in self.parts]

    def plus(self, *parts: Modifier) -> "Stat":
        more = [part for part in parts if part.amount or part.dice or part.how != "add"]
        return Stat((*self.parts, *more), self.outdone, self.possible, self.situational) if more else self

    def given(self, situations: Collection[str]) -> "Stat":
        met = [each for each in (*self.situational, *self.possible) if not each.occasions.isdisjoint(situations)]
        return Stat((*self.parts, *met), self.outdone, tuple(m for m in self.possible if m not in met)) if met else self

    @property
    def mirrored(self) -> list[Modifier]:
        """For the other side of a roll: a fixed number's advantage is the roller's disadvantage."""
        opposite: dict[How, How] = {"advantage": "disadvantage", "disadvantage": "advantage"}
        return [part.but(how=opposite[part.how]) for part in self.parts if part.how in opposite]


NOTHING = Stat()


def stack(modifiers: Iterable[Modifier], occasions: Collection[str] = ()) -> Stat:
    """Of bonuses of one kind only the best counts. Untyped ones, dodge bonuses and penalties all add up."""
    parts, outdone, possible, situational = [], [], [], []
    best: dict[str, Modifier] = {}
    for each in modifiers:
        if not each.amount and not each.dice and each.how == "add":
            continue
        if each.when and each.occasions.isdisjoint(occasions) != each.when.startswith("unless "):
            if not each.occasions.isdisjoint(SITUATIONS):
                situational.append(each)
            elif not each.when.startswith(("with ", "unless ")):
                possible.append(each)
            continue
        parts.append(each)
        if each.kind and each.kind != _ADDS_UP and each.size > 0:
            if rival := best.get(each.kind):
                loser, each = sorted((each, rival), key=lambda one: (one.size, one))
                outdone.append(loser)
            best[each.kind] = each
    if not (outdone or possible or situational):
        return Stat(tuple(parts)) if parts else NOTHING
    for loser in outdone:
        parts.remove(loser)
    return Stat(tuple(parts), tuple(outdone), tuple(possible), tuple(situational))


class Stats:
    """All the modifiers on one creature, found by what they change. `spellings` gives each thing its one name."""

    def __init__(self, modifiers: Iterable[Modifier], spellings: Mapping[str, str]) -> None:
        self.all = list(modifiers)
        self._by_target: dict[str, list[Modifier]] = {}
        for each in self.all:
            for target in _D20 if each.to == "d20" else [spellings.get(each.to, each.to)]:
                self._by_target.setdefault(target, []).append(each)
        self.targets = frozenset(self._by_target)
        """All that something modifies."""

    def on(self, *targets: str) -> list[Modifier]:
        found: list[Modifier] = []
        for target in targets:
            if target in self._by_target:
                found += self._by_target[target]
        return found

    def of(self, *targets: str, base: Iterable[Modifier] = (), occasions: Collection[str] = ()) -> Stat:
        """A number: its own `base`, and whatever modifies any of `targets`."""
        found = [*base]
        for target in targets:
            if target in self._by_target:
                found += self._by_target[target]
        return stack(found, occasions) if found else NOTHING

    def source(self, how: How, *targets: str) -> str:
        """What forbids, halves or protects from one of `targets`; empty if nothing does."""
        if self.targets.isdisjoint(targets):
            return ""
        return min([each.source for each in self.on(*targets) if each.how == how and not each.when], default="")

    def can(self, what: str, occasions: Collection[str] = ()) -> bool:
        """Whether a feat or an item allows something, such as `evade`."""
        return what in self._by_target and self.of(what, occasions=occasions).has("can")
