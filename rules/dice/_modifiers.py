"""What can be done to a group of dice. Each modifier can write itself in canonical notation."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparison with a fixed number, such as `>=8`."""

    sign: str
    target: int

    def matches(self, value: int) -> bool:
        return _COMPARISONS[self.sign](value, self.target)

    def count(self, faces: range) -> int:
        """How many of the faces match, without visiting each."""
        below = min(max(self.target - faces.start, 0), len(faces))
        equal = int(self.target in faces)
        above = len(faces) - below - equal
        return sum({"<": below, "=": equal, ">": above}[mark] for mark in self.sign)

    @property
    def notation(self) -> str:
        return f"{self.sign}{self.target}"

    @property
    def selector(self) -> str:
        """The notation after a modifier, where `=` goes without saying."""
        return str(self.target) if self.sign == "=" and self.target >= 0 else self.notation


@dataclass(frozen=True, slots=True)
class Keep:
    """Keep, or with `drop` discard, the highest or lowest `count` dice."""

    count: int
    highest: bool
    drop: bool = False

    def ranks(self, size: int) -> slice:
        """Which of `size` dice stay, when they are sorted from low to high."""
        count = min(self.count, size)
        staying = size - count if self.drop else count
        return slice(size - staying, size) if self.favours_high else slice(0, staying)

    @property
    def favours_high(self) -> bool:
        return self.highest != self.drop

    @property
    def notation(self) -> str:
        return f"{'d' if self.drop else 'k'}{'h' if self.highest else 'l'}{self.count}"


@dataclass(frozen=True, slots=True)
class Reroll:
    when: Comparison
    once: bool

    @property
    def notation(self) -> str:
        return ("ro" if self.once else "r") + self.when.selector


@dataclass(frozen=True, slots=True)
class Explode:
    """Another roll for each die that matches. `when` is None for a bare `!`, which means the top face.

    After `!` each roll is a die of its own, and after `!p` one worth 1 less. After `!!` it adds to the first die.
    """

    mark: str
    when: Comparison | None

    def trigger(self, faces: range) -> Comparison:
        return self.when or Comparison("=", faces[-1])

    @property
    def notation(self) -> str:
        return self.mark + (self.when.selector if self.when else "")


@dataclass(frozen=True, slots=True)
class Unique:
    """Reroll each die that repeats an earlier one, until no two are alike."""

    @property
    def notation(self) -> str:
        return "u"


@dataclass(frozen=True, slots=True)
class Clamp:
    """Each die counts at least `bound` if that is a `floor`, and otherwise at most."""

    bound: int
    floor: bool

    def apply(self, value: int) -> int:
        return max(value, self.bound) if self.floor else min(value, self.bound)

    @property
    def notation(self) -> str:
        return f"{'mi' if self.floor else 'ma'}{self.bound}"


Modifier = Keep | Reroll | Explode | Unique | Clamp


def adds_dice(modifier: Modifier) -> bool:
    return isinstance(modifier, Explode) and modifier.mark != "!!"
