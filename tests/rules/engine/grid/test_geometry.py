"""Paths, sight and areas, against slow and plain ways to the same answers on small random maps."""

import random
from fractions import Fraction
from itertools import pairwise, product

import pytest

from rules.content.vocabulary import GridRules
from rules.engine.grid.areas import Area
from rules.engine.grid.paths import Walk, connected, standing_room
from rules.engine.grid.sight import between, sight_of
from rules.engine.grid.squares import NOWHERE, Region, Space, Square, size_named, square_named
from rules.engine.grid.terrain import Barriers, Terrain
from rules.errors import RuleError

WIDTH, HEIGHT = 8, 7
SQUARES = [Square(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
STEPPED, TRUE = GridRules(long_diagonals=True, areas_by_steps=True), GridRules()
OPEN = Terrain(width=40, height=40)


def some(rng, share):
    return Region.of(each for each in SQUARES if rng.random() < share)


def random_map(rng, share=0.07):
    walls, doors = (Barriers(filled=some(rng, n), left=some(rng, n), top=some(rng, n)) for n in (share, share / 3))
    return Terrain(width=WIDTH, height=HEIGHT, walls=walls, doors=doors - walls)


def segments(barriers):
    """Each as its two ends."""
    upright = [*barriers.left, *barriers.filled, *(each.plus(1, 0) for each in barriers.filled)]
    level = [*barriers.top, *barriers.filled, *(each.plus(0, 1) for each in barriers.filled)]
    return {(each, each.plus(0, 1)) for each in upright} | {(each, each.plus(1, 0)) for each in level}


def is_clear(walls, start, end):
    """The line, moved a hair to one side or to the other, crosses no wall."""

    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    def crosses(a, b):
        return any(turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0 for c, d in walls)

    x, y = (end[1] - start[1]) * 1e-7, (start[0] - end[0]) * 1e-7
    return any(not crosses(*((p[0] + x * side, p[1] + y * side) for p in (start, end))) for side in (1, -1))


@pytest.mark.parametrize("seed", range(25))
def test_a_view_is_the_centers_that_a_line_reaches(seed):
    rng = random.Random(seed)
    terrain = random_map(rng)
    walls = segments(terrain.walls | terrain.doors)
    for eye in map(Space, rng.sample(SQUARES, 4)):
        expected = {each for each in SQUARES if is_clear(walls, eye.center, Space(each).center)}
        assert set(sight_of(terrain).view(eye)) == expected


@pytest.mark.parametrize("seed", range(25))
def test_cover_counts_the_lines_from_the_best_corner(seed):
    rng = random.Random(seed)
    terrain = random_map(rng)
    walls = segments(terrain.walls | terrain.doors)

    def corners(square):
        return [(square.x + x / 64, square.y + y / 64) for x, y in product((1, 63), repeat=2)]

    for _ in range(12):
        one, other = rng.sample(SQUARES, 2)
        expected = min(sum(not is_clear(walls, start, end) for end in corners(other)) for start in corners(one))
        assert sight_of(terrain).blocked_lines(Space(one), Space(other)) == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_big_creature_sees_and_is_seen_by_its_best_corner(seed):
    rng = random.Random(seed)
    terrain = random_map(rng)
    walls, sight = segments(terrain.walls | terrain.doors), sight_of(terrain)
    for side in (2, 3):
        x, y = corner = Square(rng.randrange(WIDTH - 2), rng.randrange(HEIGHT - 2))
        big, eyes = Space(corner, side), [Space(corner.plus(*each)) for each in product((0, side - 1), repeat=2)]
        assert set(sight.view(big)) == {each for eye in eyes for each in sight.view(eye)}
        starts = [(x + across, y + down) for across, down in product((1 / 64, side - 1 / 64), repeat=2)]
        for other in rng.sample(SQUARES, 6):
            ends = [(other.x + across / 64, other.y + down / 64) for across, down in product((1, 63), repeat=2)]
            expected = min(sum(not is_clear(walls, start, end) for end in ends) for start in starts)
            assert sight.blocked_lines(big, Space(other)) == expected
            each_square = [sight.blocked_lines(Space(other), Space(each)) for each in big.squares]
            assert sight.blocked_lines(Space(other), big) == min(each_square)


def test_a_line_along_the_grid_passes_the_squares_to_one_side_of_it():
    assert list(between(Space(Square(0, 0), 2), Space(Square(0, 4), 2))) in ([(x, 2), (x, 3)] for x in (0, 1))


def test_an_open_map_is_all_in_view():
    assert sight_of(OPEN).view(Space(Square(3, 3))) == OPEN.whole


def test_the_squares_between_are_those_that_the_line_passes_through():
    rng = random.Random(1)
    for _ in range(60):
        one, other = (Space(rng.choice(SQUARES), rng.choice((1, 1, 2))) for _ in range(2))
        (x1, y1), (x2, y2) = (map(Fraction, each.center) for each in (one, other))
        points = [(x1 + (x2 - x1) * Fraction(n, 499), y1 + (y2 - y1) * Fraction(n, 499)) for n in range(1, 499)]
        expected = {Square(int(x), int(y)) for x, y in points} - {*one.squares, *other.squares}
        assert set(between(one, other)) == expected


def price(terrain, side, slow, barred, start, end, odd, long_diagonals):
    """Of one step, with what `odd` becomes, or None."""
    diagonal = start.x != end.x and start.y != end.y
    barriers = terrain.walls | terrain.doors if diagonal else terrain.walls
    left, right, top, bottom = (min(start.x, end.x), max(start.x, end.x), min(start.y, end.y), max(start.y, end.y))
    swept = set(product(range(left, right + side), range(top, bottom + side)))
    if (
        not swept <= set(SQUARES)
        or any(each in barriers.filled for each in swept)
        or any((x, y) in barriers.left and (x - 1, y) in swept for x, y in swept)
        or any((x, y) in barriers.top and (x, y - 1) in swept for x, y in swept)
        or any(each in barred for each in Space(end, side).squares)
    ):
        return None
    feet, odd = (10 if odd else 5, not odd) if diagonal and long_diagonals else (5, odd)
    return feet * (2 if any(each in slow for each in Space(end, side).squares) else 1), odd


@pytest.mark.parametrize("seed", range(40))
def test_a_path_is_allowed_and_none_is_cheaper(seed):
    rng = random.Random(seed)
    side, long_diagonals = rng.choice((1, 1, 2)), seed % 2 == 0
    terrain, slow, barred = random_map(rng, 0.08 / side**2), some(rng, 0.2), some(rng, 0.04)
    start = rng.choice(list(standing_room(terrain, side)))
    best, waiting = {(start, False): 0}, [(start, False)]
    while waiting:
        square, odd = state = waiting.pop(0)
        for end in {square.plus(x, y) for x, y in product((-1, 0, 1), repeat=2)} - {square}:
            step = price(terrain, side, slow, barred, square, end, odd, long_diagonals)
            if step and best[state] + step[0] < best.get((end, step[1]), 9999):
                best[end, step[1]] = best[state] + step[0]
                waiting.append((end, step[1]))
    for goal in SQUARES:
        path = Walk(terrain, Space(start, side), slow, barred, long_diagonals).to(Region.of([goal]))
        assert (path and path[-1].feet) == min((best[key] for key in best if key[0] == goal), default=None)
        assert not path or (path[0].square, path[-1].square) == (start, goal)
        for a, b in pairwise(path or ()):
            assert price(terrain, side, slow, barred, a.square, b.square, a.odd, long_diagonals) == (
                b.feet - a.feet,
                b.odd,
            )


@pytest.mark.parametrize(("long_diagonals", "feet"), [(True, 30), (False, 20)])
def test_four_diagonals(long_diagonals, feet):
    walk = Walk(OPEN, Space(Square(0, 0)), NOWHERE, NOWHERE, long_diagonals)
    assert walk.to(Region.of([Square(4, 4)]))[-1].feet == feet


@pytest.mark.parametrize(
    ("shape", "reach", "rules", "aim", "count"),
    [
        ("sphere 20", None, STEPPED, (25, 20), 44),
        ("sphere 10", None, STEPPED, (25, 20), 12),
        ("sphere 20", None, TRUE, (25, 20), 52),
        ("cube 20", 60, TRUE, (25, 20), 16),
        ("cube 15", 0, TRUE, (25, 20), 9),
        ("emanation 10", 0, TRUE, (20, 20), 24),
        ("emanation 10", 0, STEPPED, (20, 20), 20),
        ("line 60", 0, TRUE, (22, 20), 12),
        ("line 60 by 10", 0, TRUE, (20, 15), 24),
        ("line 60", 120, TRUE, (25, 20), 12),
        ("cone 15", 0, STEPPED, (21, 21), 6),
        ("cone 15", 0, STEPPED, (21, 20), 7),
        ("cone 15", 0, TRUE, (21, 20), 5),
    ],
)
def test_the_size_of_an_area(shape, reach, rules, aim, count):
    assert len(Area.of(shape, reach).squares(OPEN, Space(Square(20, 20)), Square(*aim), rules)) == count


@pytest.mark.parametrize("seed", range(20))
def test_a_sphere_is_the_centers_in_its_radius_that_no_wall_hides(seed):
    rng = random.Random(seed)
    terrain, aim, feet = random_map(rng), rng.choice(SQUARES), rng.choice((5, 10, 15, 20))
    walls = segments(terrain.walls | terrain.doors)
    inside = {
        (x, y) for x, y in SQUARES if (2 * (x - aim.x) + 1) ** 2 + (2 * (y - aim.y) + 1) ** 2 <= (feet * 0.4) ** 2
    }
    expected = {each for each in inside if is_clear(walls, Space(aim).center, Space(Square(*each)).center)}
    assert set(Area("sphere", feet).squares(terrain, Space(Square(0, 0)), aim, TRUE)) == expected


@pytest.mark.parametrize("seed", range(30))
def test_a_room_of_any_shape_stays_closed(seed):
    rng, whole = random.Random(seed), Region.box(Square(0, 0), 20, 20)
    bounds = [((1, 8), (1, 8)), ((13, 19), (1, 8)), ((13, 19), (13, 19)), ((1, 8), (13, 19))]
    corners = [tuple(rng.randint(2 * low, 2 * high) / 2 for low, high in each) for each in bounds]
    walls = Barriers.along(pairwise([*corners, corners[0]]), whole)
    assert Square(0, 0) not in connected(Terrain(width=20, height=20, walls=walls), Square(10, 10))


@pytest.mark.parametrize("text", ["D7", "d7", "7d", " d 7 ", "7 D"])
def test_a_square_as_it_is_typed(text):
    assert square_named(text) == (3, 6)


def test_every_square_reads_back_from_its_name_and_a_region_from_its_text():
    whole = Region.box(Square(0, 0), 100, 100)
    assert str(Square(26, 0)) == "AA1" and all(square_named(str(each)) == each for each in whole)
    assert Region.unpacked(whole.packed()) == whole and len(whole) == 10_000


@pytest.mark.parametrize("text", ["B2, E1-E3", "b2 e3 – e1", "2b; e 1 to e 3", "B2,E1:E3,"])
def test_a_list_as_it_is_typed(text):
    assert sorted(map(str, OPEN.region(text))) == ["B2", "E1", "E2", "E3"]


@pytest.mark.parametrize("text", ["101x5", "0x5", "20", "big"])
def test_a_size_that_is_none(text):
    with pytest.raises(RuleError):
        size_named(text)
