"""Squares, their names, and sets of them."""

import base64
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from pydantic_core import CoreSchema, core_schema

from rules.errors import RuleError
from rules.names import fold, quoted

FEET = 5
"""The side of a square."""
MAX_SIDE = 100
"""Of a map, in squares."""
_ROW = 128
"""Bits for each row of a Region. The spare ones keep a small shift from spilling into the next row."""
_BYTES = _ROW * _ROW // 8
_NAME = re.compile(r"([a-z]{1,2}) ?([0-9]{1,3})|([0-9]{1,3}) ?([a-z]{1,2})")


class Square(NamedTuple):
    """Counted from 0 at the top left."""

    x: int
    y: int

    def __str__(self) -> str:
        return f"{column_name(self.x)}{self.y + 1}"

    def plus(self, across: int, down: int) -> "Square":
        return Square(self.x + across, self.y + down)


def ones(bits: int) -> Iterator[int]:
    """The places of the bits that are set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


@dataclass(frozen=True, slots=True)
class Region:
    """A set of squares, kept as one bit each. A step from all of them at once is then a shift of one number."""

    bits: int = 0

    @classmethod
    def of(cls, squares: Iterable[Square]) -> "Region":
        rows: dict[int, int] = {}
        for x, y in squares:
            rows[y] = rows.get(y, 0) | 1 << x
        return cls.of_rows(rows)

    @classmethod
    def of_rows(cls, rows: dict[int, int]) -> "Region":
        return cls(sum(bits << y * _ROW for y, bits in rows.items()))

    @classmethod
    def box(cls, corner: Square, width: int, height: int) -> "Region":
        """Without what is off the largest map."""
        left, right = max(0, corner.x), min(MAX_SIDE, corner.x + width)
        rows = range(max(0, corner.y), min(MAX_SIDE, corner.y + height))
        return cls.of_rows(dict.fromkeys(rows, (1 << right) - (1 << left)) if left < right else {})

    def row(self, y: int) -> int:
        return self.bits >> y * _ROW & (1 << _ROW) - 1

    def shifted(self, across: int, down: int) -> "Region":
        """By a few squares. Those that leave the map are dropped by the next `&` with a region on it."""
        by = across + down * _ROW
        return Region(self.bits << by if by >= 0 else self.bits >> -by)

    def grown(self) -> "Region":
        """With the squares that touch it."""
        wide = self | self.shifted(1, 0) | self.shifted(-1, 0)
        return wide | wide.shifted(0, 1) | wide.shifted(0, -1)

    def __or__(self, other: "Region") -> "Region":
        return Region(self.bits | other.bits)

    def __and__(self, other: "Region") -> "Region":
        return Region(self.bits & other.bits)

    def __sub__(self, other: "Region") -> "Region":
        return Region(self.bits ^ self.bits & other.bits)

    def __bool__(self) -> bool:
        return self.bits != 0

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __contains__(self, square: tuple[int, int]) -> bool:
        x, y = square
        return 0 <= x < _ROW and y >= 0 and self.bits >> x + y * _ROW & 1 == 1

    def __iter__(self) -> Iterator[Square]:
        return (Square(x, y) for y in range(self.bits.bit_length() // _ROW + 1) for x in ones(self.row(y)))

    def __repr__(self) -> str:
        return f"Region({' '.join(map(str, self))})"

    def packed(self) -> str:
        """As it is stored: some tens of characters for most regions."""
        return base64.b64encode(zlib.compress(self.bits.to_bytes(_BYTES, "little").rstrip(b"\0"))).decode()

    @classmethod
    def unpacked(cls, given: object) -> "Region":
        if isinstance(given, Region):
            return given
        try:
            return cls(int.from_bytes(zlib.decompress(base64.b64decode(str(given))), "little"))
        except zlib.error:
            raise ValueError("These squares are damaged.") from None

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        packing = core_schema.plain_serializer_function_ser_schema(cls.packed)
        return core_schema.no_info_plain_validator_function(cls.unpacked, serialization=packing)


NOWHERE = Region()


def union(regions: Iterable[Region]) -> Region:
    bits = 0
    for each in regions:
        bits |= each.bits
    return Region(bits)


class Space(NamedTuple):
    """What a creature takes up."""

    corner: Square
    """The top left one."""
    side: int = 1

    @property
    def region(self) -> Region:
        return Region.box(self.corner, self.side, self.side)

    @property
    def squares(self) -> list[Square]:
        return [self.corner.plus(x, y) for y in range(self.side) for x in range(self.side)]

    @property
    def center(self) -> tuple[float, float]:
        return self.corner.x + self.side / 2, self.corner.y + self.side / 2

    def around(self, steps: int) -> Region:
        """Its squares, and those within so many steps of them."""
        return Region.box(self.corner.plus(-steps, -steps), 2 * steps + self.side, 2 * steps + self.side)

    def gap(self, other: "Space") -> tuple[int, int]:
        """The steps across and down between their nearest squares."""
        (x, y), (other_x, other_y) = self.corner, other.corner
        across = max(0, other_x - x - self.side + 1, x - other_x - other.side + 1)
        return across, max(0, other_y - y - self.side + 1, y - other_y - other.side + 1)


def distance(across: int, down: int, long_diagonals: bool) -> int:
    """In feet, over open ground."""
    return FEET * (max(across, down) + (min(across, down) // 2 if long_diagonals else 0))


def column_name(x: int) -> str:
    return (ascii_uppercase[x // 26 - 1] if x >= 26 else "") + ascii_uppercase[x % 26]


def square_named(text: str) -> Square | None:
    """`D7`, `7d` or `d 7`. It may be off the map."""
    found = _NAME.fullmatch(fold(text))
    if not found:
        return None
    column = 0
    for letter in found[1] or found[4]:
        column = column * 26 + ord(letter) - ord("a") + 1
    return Square(column - 1, int(found[2] or found[3]) - 1)


def size_named(text: str) -> tuple[int, int]:
    """`20x15` as columns and rows."""
    found = re.fullmatch(r"([0-9]{1,9}) ?(?:x|×|\*|by|,| ) ?([0-9]{1,9})", fold(text))
    if not found:
        raise RuleError(f"{quoted(text)} is not a size. Give columns and rows, as in size:20x15")
    return checked_size(int(found[1]), int(found[2]))


def checked_size(width: int, height: int) -> tuple[int, int]:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise RuleError(f"A map has 1 to {MAX_SIDE} squares each way, and that one is {width}×{height}.")
    return width, height
