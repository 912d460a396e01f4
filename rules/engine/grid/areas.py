"""The squares that a sphere, a cube, a cone, a line or an emanation covers."""

import math
from collections.abc import Callable
from typing import NamedTuple, Self

from rules.content.vocabulary import GridRules
from rules.engine.grid.sight import sight_of
from rules.engine.grid.squares import FEET, Region, Space, Square, distance
from rules.engine.grid.terrain import Terrain

_Holds = Callable[[int, int], bool]
"""Whether the square in a column and a row is in an area, walls aside."""
_HAIR = 1e-9


class Area(NamedTuple):
    kind: str
    feet: int
    width: int = FEET
    """Of a line."""
    from_user: bool = False
    """It starts at its user, and is only pointed."""

    @classmethod
    def of(cls, shape: str, reach: int | None) -> Self:
        """From an ability's `shape` and `feet`."""
        kind, feet, *more = shape.split()
        kind = "emanation" if kind == "sphere" and reach == 0 else kind
        from_user = reach == 0 or kind in ("cone", "emanation") or (kind == "line" and reach is None)
        return cls(kind, int(feet), int(more[1]) if more else FEET, from_user)

    def __str__(self) -> str:
        return f"{self.feet}-ft {self.kind}"

    def test(self, user: Space, aim: Square, rules: GridRules) -> _Holds:
        if self.kind == "emanation":
            return lambda x, y: distance(*user.gap(Space(Square(x, y))), rules.long_diagonals) <= self.feet
        if self.kind == "sphere":
            return self._within_radius(aim.x, aim.y, rules)
        return self._cube(user, aim) if self.kind == "cube" else self._pointed(user, aim, rules)

    def _within_radius(self, from_x: float, from_y: float, rules: GridRules) -> _Holds:
        if not rules.areas_by_steps:
            return lambda x, y: math.hypot(x + 0.5 - from_x, y + 0.5 - from_y) * FEET <= self.feet

        def to_far_side(index: int, start: float) -> int:
            return int(abs(index + 0.5 - start) + 0.5)

        return lambda x, y: distance(to_far_side(x, from_x), to_far_side(y, from_y), rules.long_diagonals) <= self.feet

    def _cube(self, user: Space, aim: Square) -> _Holds:
        """Around its aim, or as near to that as it can be while it touches its user."""
        side = max(1, self.feet // FEET)
        left, top = aim.x - side // 2, aim.y - side // 2
        if self.from_user:
            (x, y), (across, down) = user.corner, user.gap(Space(aim))
            left, top = min(max(left, x - side), x + user.side), min(max(top, y - side), y + user.side)
            if across >= down:
                left = x + user.side if aim.x >= x else x - side
            else:
                top = y + user.side if aim.y >= y else y - side
        return lambda x, y: left <= x < left + side and top <= y < top + side

    def _pointed(self, user: Space, aim: Square, rules: GridRules) -> _Holds:
        """It starts where the line from its user's center to its aim's leaves the user's space."""
        from_x, from_y = user.center
        across, down = aim.x + 0.5 - from_x, aim.y + 0.5 - from_y
        across = across if across or down else 1
        out = user.side / 2 / max(abs(across), abs(down))
        from_x, from_y, length = from_x + across * out, from_y + down * out, math.hypot(across, down)
        if not self.from_user:  # A wall: it stands across the way, with its aim at its middle.
            across, down, back = -down, across, (self.feet / FEET / 2 - _HAIR) / length
            from_x, from_y = aim.x + 0.5 - across * back, aim.y + 0.5 - down * back
        in_radius = self._within_radius(from_x, from_y, rules)

        def holds(x: int, y: int) -> bool:
            to_x, to_y = x + 0.5 - from_x, y + 0.5 - from_y
            ahead, aside = (to_x * across + to_y * down) / length, (to_x * down - to_y * across) / length
            if self.kind == "line" and rules.areas_by_steps and self.from_user and self.width == FEET:
                is_crossed = abs(aside) < (abs(across) + abs(down)) / length / 2 - _HAIR
                feet = distance(*user.gap(Space(Square(x, y))), rules.long_diagonals)
                return ahead > 0 and is_crossed and feet <= self.feet
            if self.kind == "line":
                half = self.width / FEET / 2
                return 0 < ahead <= self.feet / FEET and -half + _HAIR < aside <= half + _HAIR
            if rules.areas_by_steps:
                return abs(aside) <= ahead + _HAIR and in_radius(x, y)
            return ahead * FEET <= self.feet + _HAIR and abs(aside) <= ahead / 2 + _HAIR

        return holds

    def squares(self, terrain: Terrain, user: Space, aim: Square, rules: GridRules) -> Region:
        """It reaches only what can be seen from where it starts. One that starts at its user leaves the user out."""
        source, reach = user if self.from_user else Space(aim), (self.feet * 9 // 8 + self.width) // FEET + 1
        holds = self.test(user, aim, rules)
        found = Region.of(each for each in source.around(reach) & sight_of(terrain).view(source) if holds(*each))
        return found - user.region if self.from_user else found
