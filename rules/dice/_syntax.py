"""What a parsed roll is made of. Every part can write itself in canonical notation."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

FATE = range(-1, 2)

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True, slots=True)
class Condition:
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
        return below * ("<" in self.sign) + equal * ("=" in self.sign) + above * (">" in self.sign)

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
    when: Condition
    once: bool

    @property
    def notation(self) -> str:
        return ("ro" if self.once else "r") + self.when.selector


@dataclass(frozen=True, slots=True)
class Explode:
    """Add a die for each that matches. `when` is None for a bare `!`, which means the top face."""

    when: Condition | None

    def trigger(self, faces: range) -> Condition:
        return self.when or Condition("=", faces[-1])

    @property
    def notation(self) -> str:
        return "!" + (self.when.selector if self.when else "")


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


Modifier = Keep | Reroll | Explode | Clamp


@dataclass(frozen=True, slots=True)
class Number:
    value: int
    label: str = ""

    @property
    def notation(self) -> str:
        return str(self.value)


@dataclass(frozen=True, slots=True)
class Pool:
    """A group of like dice. It is worth their sum or, given `hits`, the number that match."""

    count: int
    faces: range
    modifiers: tuple[Modifier, ...] = ()
    hits: Condition | None = None
    label: str = ""
    position: int = field(default=0, compare=False)

    @property
    def is_fate(self) -> bool:
        return self.faces.start < 0

    @property
    def notation(self) -> str:
        text = f"{self.count}d{'f' if self.faces.start < 0 else self.faces.stop - 1}"
        for modifier in self.modifiers:
            text += modifier.notation
        return _compared(text, self, self.hits) if self.hits else text


@dataclass(frozen=True, slots=True)
class Brackets:
    inner: "Node"
    label: str = ""

    @property
    def notation(self) -> str:
        return f"({self.inner.notation})"


@dataclass(frozen=True, slots=True)
class Negative:
    inner: "Node"

    @property
    def notation(self) -> str:
        return f"-{self.inner.notation}"


@dataclass(frozen=True, slots=True)
class Step:
    """One operator of a chain (a key of ARITHMETIC) and the operand on its right."""

    sign: str
    operand: "Node"
    position: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators of equal rank, worked left to right. It is flat, so only brackets deepen a tree."""

    first: "Node"
    steps: tuple[Step, ...]

    @property
    def notation(self) -> str:
        text = self.first.notation
        for step in self.steps:
            text += step.sign + step.operand.notation
        return text


Node = Number | Pool | Brackets | Negative | Chain


_MISPLACED = (
    (re.compile(r"(?<!\w)[-+−–] ?[0-9]{1,18}\b|\+ ?[0-9]{1,18}\b"), "Put all the sums first: 1d8[fire]+3"),
    (re.compile(r"(?i)\b(?:adv|dis|(?:dis)?advantage)\b"), "Put it straight after the roll: 1d20+5 adv"),
    (re.compile(r"(?i)\b(?:drop|keep) (?:the )?(?:low|high)est\b"), "To keep or drop, write 4d6kh3 or 4d6dl1"),
)


@dataclass(frozen=True, slots=True)
class Expression:
    """A whole roll. `dice` counts the dice written in one repeat; `text` is what was typed."""

    root: Node
    test: Condition | None
    repeats: int
    comment: str
    dice: int
    notation: str
    text: str = field(compare=False)

    @property
    def is_test(self) -> bool:
        return self.test is not None

    @property
    def doubt(self) -> str:
        """A warning if the comment looks meant as part of the roll; else empty."""
        for pattern, way in _MISPLACED:
            if found := pattern.search(self.comment):
                return f'"{found[0]}" is in the comment, so it does not count. {way}.'
        return ""


def pools(node: Node) -> Iterator[Pool]:
    """Every group of dice under `node`, left to right."""
    if isinstance(node, Pool):
        yield node
    elif isinstance(node, Chain):
        yield from pools(node.first)
        for step in node.steps:
            yield from pools(step.operand)
    elif not isinstance(node, Number):
        yield from pools(node.inner)


def write(root: Node, test: Condition | None, repeats: int) -> str:
    """The canonical notation of a whole roll."""
    text = _compared(root.notation, root, test) if test else root.notation
    return text if repeats == 1 else f"{repeats}#{text}"


def _compared(text: str, node: Node, condition: Condition) -> str:
    if text.endswith("!"):  # Read back, a bare `!` would take the comparison for its own.
        *_, last = pools(node)
        text += str(last.faces[-1])
    return text + condition.notation
