"""A file's walls and doors on the grid, and a GM's marks. The rules are those of docs/map.md."""

import random
from itertools import product

import pytest

from rules.engine.grid.squares import NOWHERE
from rules.engine.grid.terrain import Barriers, doorway
from rules.errors import RuleError
from tests.support.arena import ground, squares

WHOLE = ground(6, 6).whole


def do_cross(a, b, c, d):
    def turn(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def test_a_line_parts_the_squares_whose_centers_it_passes_between():
    rng = random.Random(1)
    for _ in range(30):
        line = tuple((rng.uniform(-2, 8), rng.uniform(-2, 8)) for _ in range(2))
        found = Barriers.along([line], WHOLE)
        left = {(x, y) for x, y in WHOLE if x and do_cross(*line, (x - 0.5, y + 0.5), (x + 0.5, y + 0.5))}
        top = {(x, y) for x, y in WHOLE if y and do_cross(*line, (x + 0.5, y - 0.5), (x + 0.5, y + 0.5))}
        assert (set(found.left), set(found.top)) == (left, top)


def test_a_wall_through_the_centers_of_squares_stays_straight():
    upright, level = (Barriers.along([line], WHOLE) for line in (((2.5, 0), (2.5, 6)), ((0, 2.5), (6, 2.5))))
    assert upright in (Barriers(left=squares("C1-C6")), Barriers(left=squares("D1-D6")))
    assert level in (Barriers(top=squares("A3-F3")), Barriers(top=squares("A4-F4")))


def test_a_door_too_narrow_to_part_two_centers_takes_the_nearest_side():
    for low, high in ((2.1, 2.4), (2.9, 2.6)):
        assert Barriers.along([doorway(((4, low), (4.1, high)))], WHOLE) == Barriers(left=squares("E3"))
        assert Barriers.along([doorway(((low, 4), (high, 4.1)))], WHOLE) == Barriers(top=squares("C5"))


def test_a_wide_door_stays_as_it_is():
    for line in (((3, 1), (3, 4)), ((1, 3), (4, 3))):
        assert doorway(line) == line


def test_the_sides_within_a_region_and_around_it():
    room = squares("B2-C3")
    assert Barriers.within(room) == Barriers(filled=room, left=squares("C2-C3"), top=squares("B3-C3"))
    assert Barriers.around(room) == Barriers(filled=room, left=squares("B2-D3"), top=squares("B2-C4"))


def test_barriers_are_sets_in_each_of_their_parts():
    for part in ("filled", "left", "top"):
        one, other = Barriers(**{part: squares("A1-B1")}), Barriers(**{part: squares("B1-C1")})
        found = [getattr(each, part) for each in (one | other, one & other, one - other)]
        assert found == [squares("A1-C1"), squares("B1"), squares("A1")]
        assert one and not one - one


def marks_of(terrain):
    filled = {"wall": terrain.walls.filled, "door": terrain.doors.filled}
    every = filled | {key: getattr(terrain, key) for key in ("difficult", "cover", "dark")}
    return {key: region for key, region in every.items() if region}


def test_a_wall_a_door_or_clear_replaces_a_mark_and_the_others_add_to_it():
    kinds, both, second = ("wall", "door", "difficult", "cover", "dark"), squares("A1, E1"), squares("E1")
    for old, new in product(kinds, (*kinds, "clear")):
        expected = {old: both if new in ("difficult", "cover", "dark") else squares("A1")}
        if new != "clear":
            expected[new] = expected.get(new, NOWHERE) | second
        assert marks_of(ground(**{old: "A1, E1"}).marked(new, second)) == expected, (old, new)


def test_clear_takes_a_files_walls_between_the_squares_and_no_others():
    terrain = ground().but(walls=Barriers(left=squares("B1-D1")))
    assert terrain.marked("clear", squares("B1-C1")).walls == Barriers(left=squares("B1, D1"))


def test_marking_a_square_beside_an_open_door_closes_it():
    one, other = Barriers(left=squares("C1")), Barriers(top=squares("F6"))
    shut = ground().but(doors=one | other)
    opened = shut.opening(Barriers.within(squares("B1-C1")))
    assert (opened.doors, opened.open_doors) == (other, one)
    assert opened.marked("door", squares("B1")) == opened.marked("door", squares("C1")) == shut
    assert not opened.marked("clear", squares("B1-C1")).open_doors


def test_a_rectangle_is_given_by_any_two_opposite_corners():
    for text in ("B2-D3", "D3-B2", "B3-D2"):
        assert set(ground().region(text)) == set(product((1, 2, 3), (1, 2)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("goblin", "not a square"), ("g1", "G1 is off the map, which runs from A1 to F4"), (" , ", "Name a square")],
)
def test_squares_that_are_none(text, cause):
    with pytest.raises(RuleError, match=cause):
        ground(6, 4).region(text)
