"""The cheapest way across a map.

It is Dijkstra's search on whole regions at once. A graph library goes square by square, which on the largest map
takes longer than a command may.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rules.engine.grid.squares import FEET, NOWHERE, Region, Space, Square, union
from rules.engine.grid.terrain import Terrain

MAX_FEET = 750
"""No longer way is looked for. It crosses the largest map from corner to corner."""
_STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
_DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))


class Stride(NamedTuple):
    square: Square
    feet: int
    """Of the whole way so far."""
    odd: bool
    """An odd number of diagonals is behind it, so the next is a long one."""


def touching(region: Region, side: int) -> Region:
    """Where the top left square of a creature can be, for it to be partly in a region."""
    wide = union(region.shifted(-x, 0) for x in range(side))
    return union(wide.shifted(0, -y) for y in range(side))


def standing_room(terrain: Terrain, side: int) -> Region:
    """Where the top left square of a creature can be, with no wall through it."""
    walls, inner = terrain.walls, range(1, side)
    cut = [walls.left.shifted(-x, -y) for x in inner for y in range(side)]
    cut += [walls.top.shifted(-x, -y) for x in range(side) for y in inner]
    inside = Region.box(Square(0, 0), terrain.width - side + 1, terrain.height - side + 1)
    return inside - touching(walls.filled, side) - union(cut)


def exits(terrain: Terrain, side: int, barred: Region = NOWHERE) -> dict[tuple[int, int], Region]:
    """For each direction, the squares from which a step can be taken. No diagonal cuts a wall's or a door's corner."""

    def straight(ground: Terrain) -> dict[tuple[int, int], Region]:
        room, walls = standing_room(ground, side), ground.walls
        right = (room & room.shifted(-1, 0)) - union(walls.left.shifted(-side, -y) for y in range(side))
        down = (room & room.shifted(0, -1)) - union(walls.top.shifted(-x, -side) for x in range(side))
        return dict(zip(_STRAIGHT, (right, right.shifted(1, 0), down, down.shifted(0, 1)), strict=True))

    found, shut = straight(terrain), straight(terrain.but(walls=terrain.walls | terrain.doors))
    for x, y in _DIAGONAL:
        found[x, y] = shut[x, 0] & shut[0, y] & shut[0, y].shifted(-x, 0) & shut[x, 0].shifted(0, -y)
    return {(x, y): starts - touching(barred, side).shifted(-x, -y) for (x, y), starts in found.items()}


def connected(terrain: Terrain, start: Square) -> Region:
    """All that can be walked to from a square, in as many steps as the longest way has."""
    ways, found = exits(terrain, 1), Region.of([start])
    for _ in range(MAX_FEET // FEET):
        more = found | union((found & ways[step]).shifted(*step) for step in _STRAIGHT)
        if more == found:
            break
        found = more
    return found


class Walk:
    """A search outwards from one creature. `barred` squares cannot be entered.

    A `slow` square costs its price once more, and so does crawling. One that `squeezes` fits wherever a creature a
    square narrower does, and is slow there.
    """

    def __init__(
        self,
        terrain: Terrain,
        start: Space,
        slow: Region,
        barred: Region,
        long_diagonals: bool,
        odd: bool = False,
        crawls: bool = False,
        squeezes: bool = False,
    ) -> None:
        self._start, self._long_diagonals, self._crawls = Stride(start.corner, 0, odd), long_diagonals, crawls
        self._exits, self._slow = exits(terrain, start.side, barred), touching(slow, start.side)
        if squeezes:
            inside = Region.box(Square(0, 0), terrain.width - start.side + 1, terrain.height - start.side + 1)
            narrow, free = exits(terrain, start.side - 1), inside - touching(barred, start.side)
            self._exits |= {(x, y): narrow[x, y] & free.shifted(-x, -y) for x, y in _STRAIGHT}
            self._slow |= inside - standing_room(terrain, start.side)
        self._reached: dict[tuple[int, bool], Region] = {}
        """By the `feet` and `odd` of the best way to them."""

    def _price(self, step: tuple[int, int], odd: bool) -> tuple[int, bool]:
        """On open ground, with what `odd` becomes."""
        return (FEET * (1 + odd), not odd) if self._long_diagonals and all(step) else (FEET, odd)

    def rings(self, most: int = MAX_FEET) -> Iterator[Region]:
        """The squares that are reached with 0 feet, with 5, and so on."""
        due = defaultdict(Region, {(0, self._start.odd): Region.of([self._start.square])})
        done = {False: NOWHERE, True: NOWHERE}
        for feet in range(0, most + 1, FEET):
            if not due:
                return
            for odd in (False, True):
                ring = self._reached[feet, odd] = due.pop((feet, odd), NOWHERE) - done[odd]
                done[odd] |= ring
                for steps in (_STRAIGHT, _DIAGONAL) if ring else ():
                    price, then = self._price(steps[0], odd)
                    entered = union((ring & self._exits[step]).shifted(*step) for step in steps)
                    due[feet + (1 + self._crawls) * price, then] |= entered - self._slow
                    due[feet + (2 + self._crawls) * price, then] |= entered & self._slow
            yield self._reached[feet, False] | self._reached[feet, True]

    def to(self, goals: Region, most: int = MAX_FEET) -> list[Stride] | None:
        """The way to the nearest of them, beginning with where it stands."""
        for ring in self.rings(most):
            if found := ring & goals:
                return self.back_from(min(found, key=self._as_the_crow_flies))
        return None

    def _as_the_crow_flies(self, square: Square) -> int:
        return (square.x - self._start.square.x) ** 2 + (square.y - self._start.square.y) ** 2

    def back_from(self, end: Square) -> list[Stride]:
        """The way to a square that `rings` has given. Of equal ways, it is the straightest."""
        path = [Stride(end, *min(key for key, ring in self._reached.items() if end in ring))]
        across, down = end.x - self._start.square.x, end.y - self._start.square.y

        def off_line(step: Stride) -> int:
            return abs((step.square.x - end.x) * down - (step.square.y - end.y) * across)

        while path[-1].feet:
            path.append(min(self._before(path[-1]), key=off_line))
        return path[::-1]

    def _before(self, last: Stride) -> Iterator[Stride]:
        for (step, starts), odd in product(self._exits.items(), (False, True)):
            square, (price, then) = last.square.plus(-step[0], -step[1]), self._price(step, odd)
            feet = last.feet - price * (1 + self._crawls + (last.square in self._slow))
            if then == last.odd and square in starts and square in self._reached.get((feet, odd), NOWHERE):
                yield Stride(square, feet, odd)
