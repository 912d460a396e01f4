"""Regions against Python's own sets, and spaces against their squares."""

import random
from itertools import product

import pytest

from rules.engine.grid.squares import NOWHERE, Region, Space, Square, distance, size_named, square_named, union
from rules.errors import RuleError

WHOLE = Region.box(Square(0, 0), 100, 100)
NEAR_THE_EDGES = [Square(x, y) for x, y in product((0, 1, 2, 98, 99), repeat=2)]


def test_a_region_is_a_set_of_squares():
    rng = random.Random(1)
    for size in (0, 1, 5, 12):
        one, other = set(rng.sample(NEAR_THE_EDGES, size)), set(rng.sample(NEAR_THE_EDGES, 12))
        a, b = Region.of(one), Region.of(other)
        assert (set(a | b), set(a & b), set(a - b)) == (one | other, one & other, one - other)
        assert (len(a), bool(a), union([a, b]), union([])) == (size, size > 0, a | b, NOWHERE)
        assert {each for each in NEAR_THE_EDGES if each in a} == one
        assert list(a) == sorted(one, key=lambda each: (each.y, each.x))
        for x, y in ((0, 0), (1, 0), (-1, 0), (2, -1), (-2, 2)):
            assert set(a.shifted(x, y) & WHOLE) == {e.plus(x, y) for e in one if e.plus(x, y) in WHOLE}
        around = {each.plus(*step) for each in one for step in product((-1, 0, 1), repeat=2)}
        assert set(a.grown() & WHOLE) == {each for each in around if each in WHOLE}


def test_no_square_off_the_map_is_in_a_region():
    assert not [each for each in ((-1, 1), (100, 0), (128, 0), (0, -1), (0, 100)) if each in WHOLE]
    assert [each for each in ((0, 0), (99, 99)) if each in WHOLE] == [(0, 0), (99, 99)]


def test_a_box_is_cut_to_the_largest_map():
    for x, y, width, height in product((-4, -1, 0, 98, 101), (-1, 0, 98), (0, 3), (1, 4)):
        every = product(range(x, x + width), range(y, y + height))
        assert set(Region.box(Square(x, y), width, height)) == {e for e in every if min(e) >= 0 and max(e) < 100}


def test_damaged_squares_are_refused():
    with pytest.raises(ValueError, match="damaged"):
        Region.unpacked("AAAA")
    assert Region.unpacked(WHOLE) == WHOLE


def test_a_gap_is_between_the_nearest_squares():
    for side, other_side, x, y in product((1, 3), (1, 2), (0, 4, 5, 9), (1, 5, 6, 10)):
        one, other = Space(Square(5, 5), side), Space(Square(x, y), other_side)
        pairs = list(product(one.squares, other.region))
        assert one.gap(other) == (min(abs(a.x - b.x) for a, b in pairs), min(abs(a.y - b.y) for a, b in pairs))


def test_the_center_of_a_space():
    assert [Space(Square(2, 5), side).center for side in (1, 2, 3)] == [(2.5, 5.5), (3, 6), (3.5, 6.5)]


def test_every_second_diagonal_is_10_ft_where_they_are_long():
    steps = [(0, 0), (3, 0), (1, 1), (2, 2), (3, 3), (4, 4), (2, 5)]
    assert [distance(*each, long_diagonals=True) for each in steps] == [0, 15, 5, 15, 20, 30, 30]
    assert [distance(*each, long_diagonals=False) for each in steps] == [0, 15, 5, 10, 15, 20, 25]


def test_columns_run_from_a_to_z_and_then_from_aa():
    for name, square in {"A1": (0, 0), "Z9": (25, 8), "AA1": (26, 0), "AZ2": (51, 1), "CV100": (99, 99)}.items():
        assert (str(Square(*square)), square_named(name)) == (name, square)
    assert square_named("goblin") is None


def test_a_size_is_columns_and_then_rows():
    assert [size_named(each) for each in ("20x15", "1 BY 100", "100×1")] == [(20, 15), (1, 100), (100, 1)]
    for text, cause in (("5x101", "1 to 100"), ("5x0", "1 to 100"), ("5", "not a size")):
        with pytest.raises(RuleError, match=cause):
            size_named(text)


def test_the_squares_around_a_space():
    for side, steps in product((1, 2), (0, 1, 3)):
        space = Space(Square(4, 2), side)
        every = Region.box(Square(0, 0), 12, 12)
        assert set(space.around(steps)) == {each for each in every if max(space.gap(Space(each))) <= steps}
