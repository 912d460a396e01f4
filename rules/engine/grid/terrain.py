"""The ground of a map: its size, its walls and doors, and what its squares are marked as."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Literal, Self

from pydantic import Field

from rules.engine.grid.squares import MAX_SIDE, NOWHERE, Region, Square, square_named, union
from rules.errors import RuleError
from rules.model import Model
from rules.names import fold, quoted, tidy

Mark = Literal["wall", "door", "difficult", "cover", "dark", "clear"]
Point = tuple[float, float]
"""Across and down from the map's top left corner, in squares."""
Line = tuple[Point, Point]


class Barriers(Model):
    """Walls, or doors. Each fills a square, or lies along one side of a square."""

    filled: Region = NOWHERE
    left: Region = NOWHERE
    top: Region = NOWHERE

    @classmethod
    def along(cls, lines: Iterable[Line], whole: Region) -> Self:
        """A line parts two squares if it passes between their centers. So a closed room stays closed."""
        left, top = set[Square](), set[Square]()
        for line in lines:
            start, end = _nudged(line)
            left.update(Square(x, y) for x, y in _crossings(start, end))
            top.update(Square(x, y) for y, x in _crossings(start[::-1], end[::-1]))
        return cls(left=Region.of(left) & whole, top=Region.of(top) & whole)

    @classmethod
    def within(cls, region: Region) -> Self:
        return cls(filled=region, left=region & region.shifted(1, 0), top=region & region.shifted(0, 1))

    @classmethod
    def around(cls, region: Region) -> Self:
        return cls(filled=region, left=region | region.shifted(1, 0), top=region | region.shifted(0, 1))

    def __or__(self, other: Self) -> Self:
        return self.but(filled=self.filled | other.filled, left=self.left | other.left, top=self.top | other.top)

    def __and__(self, other: Self) -> Self:
        return self.but(filled=self.filled & other.filled, left=self.left & other.left, top=self.top & other.top)

    def __sub__(self, other: Self) -> Self:
        return self.but(filled=self.filled - other.filled, left=self.left - other.left, top=self.top - other.top)

    def __bool__(self) -> bool:
        return bool(self.filled or self.left or self.top)

    @property
    def as_sides(self) -> Self:
        """With the four sides of each filled square."""
        return self | self.around(self.filled)


def _nudged(line: Line) -> Line:
    """By a hair, so that it passes to one side of every center."""
    (x1, y1), (x2, y2) = line
    return (x1 + 1e-6, y1 + math.pi * 1e-6), (x2 + 1e-6, y2 + math.pi * 1e-6)


def _crossings(start: Point, end: Point) -> Iterator[tuple[int, int]]:
    """For each row whose middle a line crosses: the column whose left side is nearest there, and the row."""
    (x1, y1), (x2, y2) = sorted((start, end), key=lambda point: point[1])
    for row in range(max(0, math.ceil(y1 - 0.5)), min(MAX_SIDE, math.ceil(y2 - 0.5))):
        x = x1 + (x2 - x1) * (row + 0.5 - y1) / (y2 - y1)
        if 0 < (column := math.ceil(x - 0.5)) < MAX_SIDE:
            yield column, row


def doorway(line: Line) -> Line:
    """A door as at least one side of a square, though it be too narrow to pass between two centers."""
    (x1, y1), (x2, y2) = _nudged(line)
    if any(_crossings((x1, y1), (x2, y2))) or any(_crossings((y1, x1), (y2, x2))):
        return line
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    return ((x, y - 0.5), (x, y + 0.5)) if abs(y2 - y1) > abs(x2 - x1) else ((x - 0.5, y), (x + 0.5, y))


class Terrain(Model):
    width: int = Field(ge=1, le=MAX_SIDE)
    height: int = Field(ge=1, le=MAX_SIDE)
    walls: Barriers = Barriers()
    doors: Barriers = Barriers()
    """The closed ones. They stop sight, and open for whoever walks through."""
    open_doors: Barriers = Barriers()
    difficult: Region = NOWHERE
    cover: Region = NOWHERE
    dark: Region = NOWHERE

    @property
    def whole(self) -> Region:
        return Region.box(Square(0, 0), self.width, self.height)

    def marked(self, what: Mark, region: Region) -> Self:
        """`door` closes the doors at those squares, or makes some. `clear` also takes the walls between them."""
        inside, around = Barriers.within(region), Barriers.around(region)
        if what in ("difficult", "cover", "dark"):
            return self.but(**{what: getattr(self, what) | region})
        if what == "door" and (there := (self.doors | self.open_doors) & around):
            return self.but(doors=self.doors | there, open_doors=self.open_doors - there)
        bare = self.but(
            **{key: getattr(self, key) - inside for key in ("walls", "doors", "open_doors")},
            **{key: getattr(self, key) - region for key in ("difficult", "cover", "dark")},
        )
        if what == "wall":
            return bare.but(walls=bare.walls | Barriers(filled=region))
        return bare.but(doors=bare.doors | Barriers(filled=region)) if what == "door" else bare

    def opening(self, doors: Barriers) -> Self:
        opened = self.doors & doors
        return self.but(doors=self.doors - opened, open_doors=self.open_doors | opened) if opened else self

    def square(self, text: str) -> Square:
        """One that is on the map, by its name."""
        found, last = square_named(text), Square(self.width - 1, self.height - 1)
        if found is None:
            raise RuleError(f"{quoted(text)} is not a square. Give its column and row, as in D7.")
        if found not in self.whole:
            raise RuleError(f"{tidy(text).upper()} is off the map, which runs from A1 to {last}.")
        return found

    def region(self, text: str) -> Region:
        """Squares and rectangles, such as `B2, E1-E6`."""
        boxes = []
        joined = re.sub(r" ?(?:[-–—:]|\.\.| to ) ?", "-", fold(text))
        for part in filter(None, map(str.strip, re.split(r"[,;]|(?<=[a-z][0-9]) |(?<=[a-z][0-9]{2}) ", joined))):
            start, _, end = part.partition("-")
            (x1, y1), (x2, y2) = self.square(start), self.square(end or start)
            boxes.append(Region.box(Square(min(x1, x2), min(y1, y2)), abs(x2 - x1) + 1, abs(y2 - y1) + 1))
        if not boxes:
            raise RuleError("Name a square, a list or a rectangle, as in at:B2, E1-E6")
        return union(boxes)
