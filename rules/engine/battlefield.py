"""The creatures of a scene on its map: where each stands, how far apart they are, and who can see whom.

A hidden foe is in nobody's way and gives nobody cover, so that nothing here can tell of it.
"""

import math
from collections.abc import Iterable, Sequence

from propcache.api import cached_property

from rules.engine.creature import Creature
from rules.engine.grid.areas import Area
from rules.engine.grid.battle_map import BattleMap, Zone
from rules.engine.grid.paths import connected, standing_room, touching
from rules.engine.grid.sight import between, sight_of
from rules.engine.grid.squares import NOWHERE, Region, Space, Square, distance, union
from rules.engine.grid.terrain import Barriers, Terrain
from rules.engine.scene import Scene
from rules.errors import RuleError

HALF, THREE_QUARTERS, TOTAL = 2, 5, 100
"""Cover, as what it adds to a defence."""
_BY_BLOCKED_LINES = (0, HALF, HALF, THREE_QUARTERS, TOTAL)
_SIDES = {"large": 2, "huge": 3, "gargantuan": 4, "colossal": 6}
_IN_THE_OPEN, _AMONG_WALLS = 3, 6
"""The squares that each side starts from the middle, at most. In the open, that leaves them one move apart."""
_A_ROOM = 30
"""The fewest squares that a fight is begun in."""


def side_of(creature: Creature) -> int:
    """Of its space, in squares."""
    return _SIDES.get(creature.profile.size, 1)


def _floor(terrain: Terrain) -> Region:
    """Where a fight begins: the largest part that is walled in, or else the largest of all."""
    parts: list[Region] = []
    free, inner = standing_room(terrain, 1), Region.box(Square(1, 1), terrain.width - 2, terrain.height - 2)
    for x, y in ((3, 3), (2, 3), (4, 3), (3, 2), (3, 4), (1, 1), (5, 1), (1, 5), (5, 5)):
        if rest := free - union(parts):
            parts.append(connected(terrain, _nearest(rest, Square(terrain.width * x // 6, terrain.height * y // 6))))
    return max(parts, key=lambda part: (len(part) >= _A_ROOM and not part - inner, len(part)), default=NOWHERE)


def _nearest(region: Region, to: Square) -> Square:
    """Of a region that is not empty."""
    reach = 1
    while not (near := region & Space(to).around(reach)):
        reach *= 2
    return min(near, key=lambda each: (math.dist(each, to), abs(each.x - to.x)))


class Battlefield:
    """A view of a scene. It reads the map afresh each time, and its changes go straight into the scene's fight."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.rules = scene, scene.book.vocabulary.grid
        if not scene.places.keys() <= self.map.tokens.keys():
            self.settle()

    @classmethod
    def of(cls, scene: Scene, *creatures: Creature) -> "Battlefield | None":
        """None unless the fight has a map, and these are in the fight."""
        has_them = scene.fight and scene.fight.map and all(each.id in scene.places for each in creatures)
        return cls(scene) if has_them else None

    @property
    def map(self) -> BattleMap:
        if (found := self.scene.require_fight().map) is None:
            raise RuleError("This fight has no map. A GM makes one with /map new.")
        return found

    @property
    def terrain(self) -> Terrain:
        return self.map.terrain

    def change(self, **changes: object) -> None:
        if any(getattr(self.map, key) != each for key, each in changes.items()):
            self.scene.fight = self.scene.require_fight().but(map=self.map.but(**changes))

    def space(self, creature: Creature) -> Space:
        return Space(self.map.tokens[creature.id], side_of(creature))

    def present(self, hidden_too: bool = False) -> list[Creature]:
        """Those who take up room."""
        return [each for each in self.scene.combatants(hidden_too=hidden_too) if each.state != "dead"]

    def taken_by(self, creatures: Iterable[Creature]) -> Region:
        return union(self.space(each).region for each in creatures)

    def room_for(self, creature: Creature) -> Region:
        """Where its top left square can be, beside the others."""
        others = self.taken_by(each for each in self.present(creature.hidden) if each.id != creature.id)
        return standing_room(self.terrain, side_of(creature)) - touching(others, side_of(creature))

    def put(self, creature: Creature, at: Square) -> None:
        """A door that it stands in is open, and an area that follows it comes along."""
        opened = self.terrain.opening(Barriers.within(Space(at, side_of(creature)).region))
        self.change(tokens=self.map.tokens | {creature.id: at}, terrain=opened)
        if any(each.follows and each.owner == creature.id for each in self.map.zones):
            self.change(zones=tuple(self._around(creature, each) for each in self.map.zones))

    def _around(self, creature: Creature, zone: Zone) -> Zone:
        if not (zone.follows and zone.owner == creature.id):
            return zone
        own = self.space(creature)
        return zone.but(squares=Area.of(zone.ability.shape, 0).squares(self.terrain, own, own.corner, self.rules))

    def gather(self, creatures: Sequence[Creature], at: Square) -> None:
        """Puts one on a square, or several as near to it as they fit."""
        others = [each for each in self.present(all(c.hidden for c in creatures)) if each not in creatures]
        taken, floor = self.taken_by(others), connected(self.terrain, at)
        for each in creatures:
            free = standing_room(self.terrain, side_of(each)) - touching(taken, side_of(each))
            self.put(each, _nearest(free & floor, at) if free & floor and creatures[1:] else at)
            taken |= self.space(each).region

    # Keeping the map in step with the fight.

    def settle(self) -> None:
        """Finds room for whoever is new or does not fit, drops the zones that have ended, and lifts the fog."""
        scene, terrain, tokens, taken = self.scene, self.terrain, dict[str, Square](), NOWHERE
        every, old = scene.combatants(hidden_too=True), self.map.tokens
        rooms = {side: standing_room(terrain, side) for side in set(map(side_of, every))}
        for each in sorted(every, key=lambda each: (each.hidden, each.id not in old)):
            side, at = side_of(each), old.get(each.id)
            free = rooms[side] - touching(taken | terrain.doors.filled, side)
            if at is None or (at not in free and each.state != "dead"):
                at = self._find_room(each, free, at, tokens)
            tokens[each.id] = at
            taken |= Space(at, side).region if each.state != "dead" or each.id not in old else NOWHERE
        self.change(tokens=tokens, zones=tuple(self.zones()))
        self.change(seen=self.map.seen | self.in_view())

    @cached_property
    def _start(self) -> tuple[Region, dict[str, Square]]:
        """The floor, and the square that each side gathers at."""
        floor = _floor(self.terrain) or self.terrain.whole
        rows = [y for y in range(self.terrain.height) if floor.row(y)]
        y, row = rows[len(rows) // 2], floor.row(rows[len(rows) // 2])
        left, right = (row & -row).bit_length() - 1, row.bit_length() - 1
        middle, inset = (left + right) // 2, right - left > 5
        if self.terrain.walls:  # In the middle, the party would see the heart of a dungeon.
            party, foes = left + inset, min(right - inset, middle + _AMONG_WALLS)
        else:
            party, foes = max(left + inset, middle - _IN_THE_OPEN), min(right - inset, middle + _IN_THE_OPEN)
        return floor, {"party": self.map.entry or Square(party, y), "foes": Square(foes, y)}

    def _find_room(self, creature: Creature, free: Region, was: Square | None, placed: dict[str, Square]) -> Square:
        """Near where it was, or whoever brought it, or else with its side. With no room left, it shares a square."""
        bond = self.scene.places[creature.id].bound_to
        if near := was or (placed.get(bond[0]) if bond else None):
            best = free & sight_of(self.terrain).view(Space(near))
        elif not creature.is_foe and (friend := next(filter(self._is_with_the_party, placed), None)):
            near, best = placed[friend], free & sight_of(self.terrain).view(Space(placed[friend]))
        else:
            floor, gathering = self._start
            near = gathering[creature.side]
            floor = connected(self.terrain, near) if near == self.map.entry else floor
            best = free & floor & Region.box(near.plus(0, -3), 1, 7) or free & floor
        return _nearest(best or free, near) if free else near

    def _is_with_the_party(self, key: str) -> bool:
        """Of one who had a place already."""
        return key in self.map.tokens and not self.scene.creatures[key].is_foe

    def zones(self) -> list[Zone]:
        creatures = self.scene.creatures
        return [each for each in self.map.zones if each.owner in creatures and creatures[each.owner].effect(each.name)]

    def zone(self, owner: Creature, name: str) -> Zone | None:
        return next((each for each in self.zones() if (each.owner, each.name) == (owner.id, name)), None)

    # Distance and sight.

    def feet(self, one: Space, other: Space) -> int:
        return distance(*one.gap(other), self.rules.long_diagonals)

    def reach_feet(self, one: Space, other: Space) -> int:
        """As a reach counts them: two diagonals are within 10 ft in any game."""
        return 10 if one.gap(other) == (2, 2) else self.feet(one, other)

    def wall_cover(self, source: Space, target: Space) -> int:
        return _BY_BLOCKED_LINES[sight_of(self.terrain).blocked_lines(source, target)]

    def cover(self, source: Space, target: Space, creatures_too: bool = True) -> int:
        """The best that walls, a `cover` square or a creature that is up gives."""
        in_the_way = self.taken_by(each for each in self.present() if creatures_too and each.state == "up")
        is_behind = between(source, target) & (self.terrain.cover | in_the_way)
        return max(self.wall_cover(source, target), HALF if is_behind else 0)

    def near(self, creature: Creature, feet: int) -> list[Creature]:
        """The others within so many feet, with no wall between."""
        own = self.space(creature)
        others = (each for each in self.present() if each.id != creature.id)
        close = (each for each in others if self.feet(own, self.space(each)) <= feet)
        return [each for each in close if self.wall_cover(own, self.space(each)) != TOTAL]

    def can_see(self, viewer: Creature, creature: Creature, at: Space | None = None) -> bool:
        """Walls aside. `at` is a place on its way, if not where it stands."""
        eyes, feet = viewer.profile, self.feet(self.space(viewer), at or self.space(creature))
        if feet <= eyes.sense("blindsight"):
            return True
        sees_invisible = eyes.stats.can("see invisible") or feet <= eyes.sense("truesight")
        is_invisible = creature.is_invisible and not sees_invisible
        return not ("blind" in eyes.states or is_invisible or self.is_in_the_dark(creature, viewer, at))

    def can_see_place(self, viewer: Creature, place: Space) -> bool:
        return self.wall_cover(self.space(viewer), place) != TOTAL and (
            self.feet(self.space(viewer), place) <= viewer.profile.sense("blindsight")
            or not ("blind" in viewer.profile.states or self.is_in_the_dark(viewer, viewer, place))
        )

    def is_in_the_dark(self, creature: Creature, viewer: Creature, at: Space | None = None) -> bool:
        space = at or self.space(creature)
        return not space.region - self.terrain.dark and viewer.profile.darkvision < self.feet(self.space(viewer), space)

    def _lookouts(self) -> list[Creature]:
        return [each for each in self.present() if not each.is_foe]

    def in_view(self) -> Region:
        """What the party can see now. With no walls or doors, that is all of it."""
        if not (self.terrain.walls or self.terrain.doors):
            return self.terrain.whole
        return union(sight_of(self.terrain).view(self.space(each)) for each in self._lookouts())

    def in_sight(self) -> list[Creature]:
        """Those whose places the players know."""
        view, lookouts, sight = self.in_view(), self._lookouts(), sight_of(self.terrain)
        edges = [(each, sight.view(self.space(each)).grown()) for each in lookouts]

        def is_seen(foe: Creature) -> bool:
            space = self.space(foe)
            region = space.region
            if region & (view - self.terrain.dark):
                return True
            return any(
                region & edge
                and not self.is_in_the_dark(foe, each)
                and self.wall_cover(self.space(each), space) != TOTAL
                for each, edge in edges
            )

        return [each for each in self.scene.combatants() if not each.is_foe or is_seen(each)]

    def is_in_sight(self, creature: Creature) -> bool:
        return any(each.id == creature.id for each in self.in_sight())

    def known_to(self, creature: Creature) -> list[Creature]:
        """The living whose places it knows. A foe knows them all, but for the hidden."""
        return self.present() if creature.is_foe else [each for each in self.in_sight() if each.state != "dead"]
