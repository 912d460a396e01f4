"""What a parsed roll is made of. Every part can write itself in canonical notation."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import final

from rules.dice._comments import doubt
from rules.dice._games import Throw
from rules.dice._modifiers import Clamp, Comparison, Explode, Keep, Modifier

FATE = range(-1, 2)

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


@final
@dataclass(frozen=True, slots=True)
class Number:
    value: int
    label: str = ""

    @property
    def notation(self) -> str:
        return str(self.value)


@final
@dataclass(frozen=True, slots=True)
class Pool:
    """A group of like dice. It is worth their sum or, given `hits`, the number that match less any `misses`."""

    count: int
    faces: range
    modifiers: tuple[Modifier, ...] = ()
    hits: Comparison | None = None
    label: str = ""
    position: int = field(default=0, compare=False)
    misses: Comparison | None = None
    notation: str = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        text = f"{self.count}d{'f' if self.is_fate else self.faces.stop - 1}"
        for modifier in self.modifiers:
            text += modifier.notation
        if self.hits:
            text = _compared(text, self, self.hits)
        if misses := self.misses:
            text += f"f{misses.target if misses.sign == '<=' and misses.target >= 0 else misses.notation}"
        object.__setattr__(self, "notation", text)

    @property
    def is_fate(self) -> bool:
        return self.faces.start < 0

    def score(self, value: int) -> int:
        """What a kept die adds to the group."""
        if self.hits is None:
            return value
        return self.hits.matches(value) - (self.misses is not None and self.misses.matches(value))

    @property
    def count_is_foregone(self) -> bool:
        """No die can match, or each must, as in `2d6>=7`: the writer will have meant the sum."""
        if self.hits is None or self.misses:
            return False
        if any(isinstance(m, Clamp) or (isinstance(m, Explode) and m.mark != "!") for m in self.modifiers):
            return False
        return self.hits.count(self.faces) in (0, len(self.faces))


@final
@dataclass(frozen=True, slots=True)
class Play:
    """One game's dice, such as `vtm7h2`. It comes first in its roll, and the rest is a bonus."""

    notation: str
    throw: Throw = field(compare=False, repr=False)
    label: str = ""
    position: int = field(default=0, compare=False)

    @property
    def count(self) -> int:
        return sum(kind.number for kind in self.throw.kinds)


@final
@dataclass(frozen=True, slots=True)
class Brackets:
    inner: "Node"
    label: str = ""

    @property
    def notation(self) -> str:
        return f"({self.inner.notation})"


@final
@dataclass(frozen=True, slots=True)
class Negative:
    inner: "Node"

    @property
    def notation(self) -> str:
        return f"-{self.inner.notation}"


@dataclass(frozen=True, slots=True)
class Operation:
    """One operator of a chain (a key of ARITHMETIC) and the operand on its right."""

    sign: str
    operand: "Node"
    position: int = field(default=0, compare=False)


@final
@dataclass(frozen=True, slots=True)
class Chain:
    """Operators of equal rank, worked left to right. It is flat, so only brackets deepen a tree."""

    first: "Node"
    steps: tuple[Operation, ...]

    @property
    def notation(self) -> str:
        text = self.first.notation
        for step in self.steps:
            text += step.sign + step.operand.notation
        return text


@final
@dataclass(frozen=True, slots=True)
class BestOf:
    """Several rolls, of which `keep` picks those that count: `{1d8+2, 1d6}kh1`."""

    rolls: tuple["Node", ...]
    keep: Keep
    label: str = ""

    @property
    def notation(self) -> str:
        return f"{{{','.join(roll.notation for roll in self.rolls)}}}{self.keep.notation}"


Node = Number | Pool | Play | Brackets | Negative | Chain | BestOf


@dataclass(frozen=True, slots=True)
class Expression:
    """A whole roll. `dice` counts the dice written in one repeat; `text` is what was typed.

    `notes` say how it was read, where another roller would read it otherwise.
    """

    root: Node
    test: Comparison | None
    repeats: int
    comment: str
    dice: int
    notation: str
    text: str = field(compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    play: Play | None = field(default=None, compare=False)

    @property
    def is_test(self) -> bool:
        return self.test is not None

    @property
    def doubt(self) -> str:
        """A warning if the comment looks meant as part of the roll; else empty."""
        return doubt(self.comment)


def leaves(node: Node) -> list[Number | Pool | Play]:
    """Every number, group of dice and game under `node`, left to right."""
    if type(node) is Chain:
        found = leaves(node.first)
        for step in node.steps:
            found += leaves(step.operand)
        return found
    if type(node) is BestOf:
        return [leaf for roll in node.rolls for leaf in leaves(roll)]
    return leaves(node.inner) if type(node) is Brackets or type(node) is Negative else [node]


def pools(node: Node) -> list[Pool]:
    return [leaf for leaf in leaves(node) if isinstance(leaf, Pool)]


def write(root: Node, test: Comparison | None, repeats: int) -> str:
    """The canonical notation of a whole roll."""
    text = _compared(root.notation, root, test) if test else root.notation
    return text if repeats == 1 else f"{repeats}#{text}"


def _compared(text: str, node: Node, condition: Comparison) -> str:
    if text.endswith(("!", "!p")):  # Read back, a bare `!` would take the comparison for its own.
        text += str(pools(node)[-1].faces[-1])
    return text + condition.notation
