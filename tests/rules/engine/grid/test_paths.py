"""Ways across small maps whose answers can be counted by eye. test_geometry.py has the random ones."""

from itertools import product

import pytest

from rules.engine.grid.paths import Walk, connected, exits, standing_room, touching
from rules.engine.grid.squares import NOWHERE, Region, Space, Square, square_named
from rules.engine.grid.terrain import Barriers
from tests.support.arena import ground, squares


def walk(terrain, start, side=1, slow=NOWHERE, barred=NOWHERE, long_diagonals=False, **more):
    return Walk(terrain, Space(square_named(start), side), slow, barred, long_diagonals, **more)


def test_where_a_huge_creature_touches_a_square_and_where_it_fits():
    assert touching(squares("D4"), 3) == squares("B2-D4")
    walls = {"filled": "B2-D4", "left": "B2-C4", "top": "B2-D3"}
    for part, lost in walls.items():
        terrain = ground(8, 7).but(walls=Barriers(**{part: squares("D4")}))
        assert standing_room(terrain, 3) == squares("A1-F5") - squares(lost)


def test_what_is_connected_goes_through_doors_and_not_across_corners():
    assert connected(ground(5, 3, wall="C1, C3", door="C2"), Square(0, 0)) == squares("A1-B3, C2, D1-E3")
    assert connected(ground(3, 3, wall="B1, A2"), Square(0, 0)) == squares("A1")


def test_nothing_is_looked_for_past_750_ft():
    """The corridor runs for 99 steps, turns in 2, and comes back."""
    terrain = ground(100, 3, wall="A2-CU2")
    assert len(connected(terrain, Square(0, 0))) == 151
    assert walk(terrain, "A1").to(squares("AY3"))[-1].feet == 750
    assert walk(terrain, "A1").to(squares("AX3")) is None


def test_rings_are_5_ft_apart_and_stop_at_the_most():
    rings = [squares(each) for each in ("A1", "B1-B2, A2", "C1-C3, A3-B3")]
    assert list(walk(ground(), "A1").rings(10)) == list(walk(ground(), "A1").rings(14)) == rings


def test_a_diagonal_left_over_from_an_earlier_move_makes_the_first_one_long():
    for odd, feet in ((False, [0, 5, 15, 20]), (True, [0, 10, 15, 25])):
        assert [step.feet for step in walk(ground(), "A1", long_diagonals=True, odd=odd).to(squares("D4"))] == feet


def test_of_goals_that_cost_the_same_it_takes_the_nearest_as_the_crow_flies():
    for goals, nearest in (("I3-I9", "I6"), ("C3-I3", "F3"), ("C3, C5, H9", "C5"), ("C4, E9, I3", "E9")):
        assert str(walk(ground(), "F6").to(squares(goals))[-1].square) == nearest


def test_of_ways_that_cost_the_same_it_takes_the_straightest():
    for across, down in product((-6, -2, 0, 4), (-6, 0, 2, 5)):
        goal = Square(7 + across, 6 + down)
        for (x, y), _, _ in walk(ground(14, 14), "H7").to(Space(goal).region):
            assert 2 * abs((x - 7) * down - (y - 6) * across) <= max(abs(across), abs(down))


@pytest.mark.parametrize(
    ("wall", "start", "goal"),
    [("D1-D2, D4-D7", "A3", "F3"), ("D1-D2, D4-D7", "F3", "A3"), ("A4-B4, D4-G4", "C1", "C6")],
)
def test_squeezing_is_double_in_the_gap_and_not_past_a_foe(wall, start, goal):
    terrain = ground(7, 7, wall=wall)
    assert [step.feet for step in walk(terrain, start, 2, squeezes=True).to(squares(goal))] == [0, 5, 15, 25, 30, 35]
    assert walk(terrain, start, 2).to(squares(goal)) is None
    assert walk(terrain, start, 2, barred=squares("D3, C4"), squeezes=True).to(squares(goal)) is None


def test_one_that_squeezes_stays_on_the_map():
    reached = [each for ring in walk(ground(5, 4), "A1", 2, squeezes=True).rings() for each in ring]
    assert set(reached) == set(squares("A1-D3"))
    assert [len(ring) for ring in walk(ground(3, 3), "A1", 2, squeezes=True).rings(5)] == [1, 3]


def test_one_that_squeezes_goes_right_up_to_a_foe():
    for size, start, foe, free in (((7, 2), "C1", "A1, G1", "B1-E1"), ((2, 7), "A3", "A1, A7", "A2-A5")):
        rings = walk(ground(*size), start, 2, barred=squares(foe), squeezes=True).rings()
        assert {each for ring in rings for each in ring} == set(squares(free))


def test_a_thin_wall_stops_every_step_that_would_cross_it_or_cut_its_corner():
    for side, part in product((1, 2), ("left", "top")):
        terrain, parted = ground(7, 7).but(walls=Barriers(**{part: squares("D4")})), "C4" if part == "left" else "D3"
        for (x, y), starts in exits(terrain, side).items():
            for start in squares("B2-E5"):
                swept = Region.box(start.plus(min(x, 0), min(y, 0)), side + abs(x), side + abs(y))
                assert (start in starts) == (Square(3, 3) not in swept or square_named(parted) not in swept)
