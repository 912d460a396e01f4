"""What can be seen from where, and the cover that walls give. A line may graze a wall's end on one side."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from rules.engine.grid.squares import Region, Space, Square, ones, union
from rules.engine.grid.terrain import Barriers, Terrain

SCALE = 64
"""Lines run between points in 64ths of a square, so that their sums are exact."""
_OVERHANG = 5
"""The rows by which the largest creature can stick out of a map that has no room for it."""
_Point = tuple[int, int]
_Slopes = list[tuple[float, float]]
"""Ranges of directions, each as squares across for one square down, in order."""


def _center(space: Space) -> _Point:
    x, y = space.center
    return int(x * SCALE), int(y * SCALE)


def _corners(space: Space) -> list[_Point]:
    """Just inside it, so that each is on its own side of a wall."""
    left, top = space.corner.x * SCALE, space.corner.y * SCALE
    return [(left + x, top + y) for x, y in product((1, space.side * SCALE - 1), repeat=2)]


def _steps(start: _Point, end: _Point) -> Iterator[tuple[int, int, int, int]]:
    """Each square that a line leaves, and the step across and down that it takes. Both, at a corner."""
    (x, x_in), (y, y_in) = divmod(start[0], SCALE), divmod(start[1], SCALE)
    wide, high = abs(end[0] - start[0]), abs(end[1] - start[1])
    across, down = (1 if end[0] > start[0] else -1), (1 if end[1] > start[1] else -1)
    to_column, to_row = (SCALE - x_in if across > 0 else x_in), (SCALE - y_in if down > 0 else y_in)
    while to_column < wide or to_row < high:
        lead = to_column * high - to_row * wide if wide and high else high - wide
        step_x, step_y = across * (lead <= 0), down * (lead >= 0)
        yield x, y, step_x, step_y
        x, y = x + step_x, y + step_y
        to_column, to_row = to_column + SCALE * abs(step_x), to_row + SCALE * abs(step_y)


def between(one: Space, other: Space) -> Region:
    """The squares that the line between their centers passes through, but for their own."""
    entered = (Square(x + across, y + down) for x, y, across, down in _steps(_center(one), _center(other)))
    return Region.of(entered) - one.region - other.region


@lru_cache(maxsize=1024)
def _columns(row: int) -> tuple[int, ...]:
    """Every eye on a map goes over the same rows."""
    return tuple(ones(row))


def _without(lit: _Slopes, shadows: _Slopes) -> _Slopes:
    shadows.sort(reverse=True)
    left, dark_until = [], -math.inf
    for low, high in lit:
        low = max(low, dark_until)
        while shadows and shadows[-1][0] < high:
            start, end = shadows.pop()
            if start > low:
                left.append((low, start))
            dark_until = max(dark_until, end)
            low = max(low, end)
        if low < high:
            left.append((low, high))
    return left


class Sight:
    """Of a map with its doors as they are."""

    def __init__(self, width: int, height: int, barriers: Barriers) -> None:
        sides = barriers.as_sides
        self._width, self._height, self._is_open = width, height, not barriers
        self._left = [sides.left.row(y) for y in range(height + _OVERHANG)]
        self._top = [sides.top.row(y) for y in range(height + _OVERHANG)]
        self._view_from = lru_cache(maxsize=200)(self._seen_from)

    def _stops(self, x: int, y: int, across: int, down: int) -> int:
        """Whether a barrier is in the way of one straight step."""
        return (self._left[y] >> x + (across > 0) if across else self._top[y + (down > 0)] >> x) & 1

    def is_clear(self, start: _Point, end: _Point) -> bool:
        above = below = True
        for x, y, across, down in () if self._is_open else _steps(start, end):
            if across and down:
                above = above and not (self._stops(x, y, across, 0) or self._stops(x + across, y, 0, down))
                below = below and not (self._stops(x, y, 0, down) or self._stops(x, y + down, across, 0))
                if not (above or below):
                    return False
            elif self._stops(x, y, across, down):
                return False
        return True

    def blocked_lines(self, attacker: Space, target: Space) -> int:
        """Of the four from the attacker's best corner to the corners of the target's best square."""
        fewest = 4
        for start, square in product(_corners(attacker), target.squares):
            fewest = min(fewest, sum(not self.is_clear(start, end) for end in _corners(Space(square))))
            if not fewest:
                break
        return fewest

    def view(self, space: Space) -> Region:
        """The squares whose centers can be seen from the center of one of its corner squares."""
        if self._is_open:
            return Region.box(Square(0, 0), self._width, self._height)
        eyes = {space.corner.plus(x, y) for x, y in product((0, space.side - 1), repeat=2)}
        return union(self._view_from(eye) for eye in eyes if eye.x < self._width and eye.y < self._height)

    def _seen_from(self, eye: Square) -> Region:
        return Region.of_rows({eye.y: self._level(eye), **self._sweep(eye, 1), **self._sweep(eye, -1)})

    def _level(self, eye: Square) -> int:
        """What is seen of its own row."""
        walls = [0, *ones(self._left[eye.y]), self._width]
        return (1 << min(x for x in walls if x > eye.x)) - (1 << max(x for x in walls if x <= eye.x))

    def _sweep(self, eye: Square, down: int) -> dict[int, int]:
        """Row by row away from the eye, each barrier's shadow is taken from the directions that are still lit."""
        lit: _Slopes = [(-1000, 1000)]
        rows, middle = {}, eye.x + 0.5

        def shadows(y: int, near: float, far: float) -> _Slopes:
            offsets = [x - middle for x in _columns(self._left[y])]
            return [(off / far, off / near) if off > 0 else (off / near, off / far) for off in offsets]

        for depth, y in enumerate(range(eye.y + down, self._height if down > 0 else -1, down), 1):
            edge = depth - 0.5
            facing = [((x - middle) / edge, (x + 1 - middle) / edge) for x in _columns(self._top[y + (down < 0)])]
            lit = _without(lit, shadows(y - down, max(depth - 1, 1e-9), edge) + facing + shadows(y, edge, depth))
            if not lit:
                break
            rows[y] = 0
            for low, high in lit:
                first = max(0, eye.x + math.ceil(low * depth - 1e-9))
                last = min(self._width - 1, eye.x + math.floor(high * depth + 1e-9))
                rows[y] |= (2 << last) - (1 << first) if first <= last else 0
        return rows


_sight = lru_cache(maxsize=32)(Sight)


def sight_of(terrain: Terrain) -> Sight:
    return _sight(terrain.width, terrain.height, terrain.walls | terrain.doors)
