"""The very squares of each shape, by the rulings of docs/map.md, worked out in whole numbers."""

from itertools import product

import pytest

from rules.content.vocabulary import GridRules
from rules.engine.grid.areas import Area
from rules.engine.grid.squares import Space, Square
from tests.support.arena import ground, squares

STEPPED, TRUE = GridRules(long_diagonals=True, areas_by_steps=True), GridRules()
OPEN = ground(17, 17)
EVERY = list(OPEN.whole)
AIMS = [(12, 8), (8, 3), (2, 2), (13, 10), (5, 15), (9, 7)]


def covered(shape, reach, aim, rules=TRUE, side=1):
    """For a user at I9."""
    return set(Area.of(shape, reach).squares(OPEN, Space(Square(8, 8), side), Square(*aim), rules))


def steps(across, down):
    return max(across, down) + min(across, down) // 2


@pytest.mark.parametrize(
    ("shape", "reach", "area"),
    [
        ("sphere 20", 60, ("sphere", 20, 5, False)),
        ("sphere 20", None, ("sphere", 20, 5, False)),
        ("sphere 20", 0, ("emanation", 20, 5, True)),
        ("cube 15", 0, ("cube", 15, 5, True)),
        ("cone 15", 30, ("cone", 15, 5, True)),
        ("line 60 by 10", None, ("line", 60, 10, True)),
        ("line 60", 90, ("line", 60, 5, False)),
    ],
)
def test_which_areas_start_at_their_user(shape, reach, area):
    assert Area.of(shape, reach) == area


def test_an_emanation_spreads_from_all_of_its_users_space():
    assert covered("emanation 10", 0, (8, 8), side=2) == set(squares("G7-L12") - squares("I9-J10"))
    assert covered("emanation 30", 0, (8, 8), side=3) == set(squares("C3-Q17") - squares("I9-K11"))


def test_a_stepped_sphere_takes_a_square_whose_far_corner_is_in():
    def far(square):
        return max(steps(abs(square.x + x - 7), abs(square.y + y - 9)) for x, y in product((0, 1), repeat=2))

    for feet in (5, 15, 30):
        assert covered(f"sphere {feet}", 60, (7, 9), STEPPED) == {each for each in EVERY if 5 * far(each) <= feet}


def test_a_cube_is_around_its_aim():
    for feet, expected in ((1, "D5"), (5, "D5"), (10, "C4-D5"), (15, "C4-E6"), (20, "B3-E6")):
        assert covered(f"cube {feet}", 60, (3, 4)) == set(squares(expected))


@pytest.mark.parametrize(
    ("side", "cubes"),
    [
        (1, {"J9": "J8-L10", "H9": "F8-H10", "I10": "H10-J12", "I8": "H6-J8", "Q10": "J9-L11", "H1": "G6-I8"}),
        (1, {"Q16": "J10-L12", "P17": "J10-L12", "A2": "F6-H8", "B1": "F6-H8"}),
        (2, {"K9": "K8-M10", "H10": "F9-H11", "J11": "I11-K13", "I8": "H6-J8", "Q16": "K11-M13", "P17": "K11-M13"}),
    ],
)
def test_a_cube_from_its_user_touches_its_space_on_the_side_of_the_aim(side, cubes):
    for aim, expected in cubes.items():
        assert covered("cube 15", 0, OPEN.square(aim), side=side) == set(squares(expected)), aim


def measured(aim, side, from_aim=False):
    """Each square, how far ahead its center is and how far aside, and the square of what one square's length is.

    They count from where the line to the aim leaves the user's space, or else from the aim's center.
    """
    across, down = (2 * each + 1 - (16 + side) for each in aim)
    scale = max(abs(across), abs(down))
    start_x, start_y = (scale * (16 + side) + each * side for each in (across, down))
    if from_aim:
        start_x, start_y = (scale * (2 * each + 1) for each in aim)
    for square in EVERY:
        x, y = scale * (2 * square.x + 1) - start_x, scale * (2 * square.y + 1) - start_y
        yield square, x * across + y * down, abs(x * down - y * across), 4 * scale**2 * (across**2 + down**2)


@pytest.mark.parametrize("side", [1, 2])
def test_a_true_cone_is_as_wide_as_it_is_far_from_its_start(side):
    for aim in AIMS:
        inside = {s for s, ahead, aside, unit in measured(aim, side) if 2 * aside <= ahead and ahead**2 <= 36 * unit}
        assert covered("cone 30", 0, aim, side=side) == inside, aim


def test_the_corners_of_a_long_cone_are_further_than_its_length():
    """It points two across for one down, so one edge runs along its user's row, for 1.118 times its 300 ft."""
    found = Area.of("cone 300", 0).squares(ground(75, 3), Space(Square(0, 0)), Square(2, 1), TRUE)
    assert max(each.x for each in found) == 67


def test_a_stepped_cone_is_a_quarter_circle():
    cones = {(9, 9): "J10-L10, J11-K11, J12", (7, 7): "F8-H8, G7-H7, H6", (9, 8): "J9, K8-L10", (8, 2): "I8, H6-J7"}
    for aim, expected in cones.items():
        assert covered("cone 15", 0, aim, STEPPED) == set(squares(expected))


@pytest.mark.parametrize(("width", "side", "rules"), [(5, 1, TRUE), (5, 2, TRUE), (15, 1, TRUE), (10, 1, STEPPED)])
def test_a_line_takes_the_centers_in_its_rectangle(width, side, rules):
    """A center on its very edge may go either way."""
    for aim in AIMS:
        along = [
            (square, 100 * aside**2 - width**2 * unit)
            for square, ahead, aside, unit in measured(aim, side)
            if ahead > 0 and ahead**2 <= 36 * unit
        ]
        found = covered(f"line 30 by {width}", 0, aim, rules, side)
        assert {s for s, out in along if out < 0} <= found <= {s for s, out in along if out <= 0}, aim


@pytest.mark.parametrize("rules", [TRUE, STEPPED])
def test_a_wall_stands_across_the_way_to_its_aim(rules):
    for aim in AIMS:
        inside = {
            square
            for square, ahead, aside, unit in measured(aim, 1, from_aim=True)
            if 4 * ahead**2 < unit and 4 * aside**2 < 49 * unit
        }
        assert covered("line 35", 60, aim, rules) == inside, aim


def test_a_line_that_is_aimed_at_its_own_user_still_has_its_length():
    assert len(covered("line 20", 0, (8, 8))) == 4


def test_no_area_reaches_round_a_wall():
    terrain, user = ground(7, 3, wall="D1-D3"), Space(Square(0, 1))
    assert Area.of("line 30", 0).squares(terrain, user, Square(6, 1), TRUE) == squares("B2-C2")
    assert Area.of("cube 30", 60).squares(terrain, user, Square(5, 1), TRUE) == squares("E1-G3")
