"""Who stands where, and who sees whom. The rules are those of docs/map.md and the SRD's glossary."""

import pytest

from rules.engine import joining
from rules.engine.battlefield import Battlefield
from rules.engine.grid.squares import Region, Space, Square, square_named
from rules.engine.grid.terrain import Barriers
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena, block, squares
from tests.support.playing import hero


def space(name, side=1):
    return Space(square_named(name), side)


def named(creatures):
    return [each.name for each in creatures]


def remade(arena, **keys):
    arena.field.change(terrain=arena.field.terrain.but(**keys))
    return arena


def test_there_is_a_battlefield_only_with_a_map_and_for_those_in_the_fight():
    arena, unmapped = Arena().ally("Ash", "A1"), Arena(size=None)
    assert Battlefield.of(arena.scene, arena["Ash"])
    assert Battlefield.of(arena.scene, arena["Ash"], hero()) is None
    assert Battlefield.of(unmapped.scene) is None
    with pytest.raises(RuleError, match="has no map"):
        Battlefield(unmapped.scene)


def test_a_creatures_space_goes_by_its_size():
    for size, side in {"tiny": 1, "medium": 1, "large": 2, "huge": 3, "gargantuan": 4}.items():
        arena = Arena().foe("Orc", "B2", size=size)
        assert arena.field.space(arena["Orc"]) == space("B2", side)


@pytest.mark.parametrize(
    ("size", "marks", "party", "foes"),
    [
        ((21, 15), {}, "H8", "N8"),
        ((13, 5), {}, "D3", "J3"),
        ((7, 3), {}, "B2", "F2"),
        ((6, 3), {}, "A2", "F2"),
        ((21, 15), {"wall": "A1"}, "B8", "Q8"),
        ((27, 9), {"wall": "A1-F9, A1-AA4"}, "H7", "W7"),
        ((10, 3), {"wall": "A1-F3"}, "G2", "J2"),
        ((12, 7), {"wall": "A3-C3"}, "B4", "K4"),
        ((12, 4), {"wall": "A2-L2, D3-L4"}, "B1", "K1"),
    ],
)
def test_the_sides_start_30_ft_apart_or_a_square_in_from_the_edge(size, marks, party, foes):
    """Among walls the party starts at the edge, and so does not see the heart of a dungeon."""
    arena = Arena(size=size, **marks).ally("Ash").foe("Orc")
    assert (arena.at("Ash"), arena.at("Orc")) == (party, foes)


def test_a_side_lines_up_seven_abreast():
    arena = Arena(size=(21, 15))
    joining.add(arena.scene, [block("Orc")] * 8)
    assert arena.field.taken_by(arena.scene.combatants()[:7]) == squares("N5-N11")
    assert arena.at("Orc 8") in ("M8", "O8")


@pytest.mark.parametrize(("pillar", "is_inside"), [("A20", True), ("G6", False)])
def test_a_fight_begins_in_a_room_of_30_squares_and_not_outside_it(pillar, is_inside):
    arena = Arena(size=(20, 20), wall=f"A1-H1, A7-H7, A1-A7, H1-H7, {pillar}").ally("Ash").foe("Orc")
    assert [square_named(arena.at(each)) in squares("B2-G6") for each in ("Ash", "Orc")] == [is_inside] * 2


@pytest.mark.parametrize(
    ("room", "is_walled_in"),
    [("O15-T19", False), ("O15-S20", False), ("A2-F6", False), ("B1-G5", False), ("N15-S19", True)],
)
def test_a_room_at_the_maps_edge_is_not_walled_in(room, is_walled_in):
    walls = Barriers.around(squares(room)) - Barriers.within(squares(room))
    arena = remade(Arena(size=(20, 20)), walls=walls).ally("Ash")
    assert (square_named(arena.at("Ash")) in squares(room)) == is_walled_in


def test_among_many_nooks_a_room_is_found_in_the_middle_or_towards_any_corner():
    for x, y in ((27, 27), (18, 27), (36, 27), (27, 18), (27, 36), (9, 9), (45, 9), (9, 45), (45, 45)):
        arena, room = Arena(size=(54, 54)), Region.box(Square(x - 1, y - 1), 3, 3)
        every = arena.field.terrain.whole
        remade(arena, walls=Barriers(left=every, top=every) - Barriers.within(room)).foe("Orc")
        assert square_named(arena.at("Orc")) in room


def test_the_party_comes_in_where_the_gm_has_said_and_stays_in_that_room():
    arena = Arena(size=(12, 5), wall="J1-J5, K2-L2")
    arena.field.change(entry=square_named("K1"))
    arena.ally("Ash").ally("Bo").foe("Orc")
    assert (arena.at("Ash"), arena.at("Bo")) == ("K1", "L1")
    assert square_named(arena.at("Orc")) in squares("A1-I5")


def test_a_latecomer_appears_by_the_party_and_a_summons_by_its_maker_on_their_side_of_a_wall():
    arena = Arena(size=(12, 3), wall="A2-L2").foe("Orc", "A1").ally("Ash", "L3").ally("Bo", "A3").ally("Cy")
    joining.add(arena.scene, [block("Imp")], "party", bound_to=(arena["Bo"].id, "Calling"))
    arena.foe("Gob")
    assert (arena.at("Cy"), arena.at("Imp")) == ("K3", "B3")
    assert arena.at("Gob") != "J3"


def test_whoever_no_longer_fits_moves_to_the_nearest_square_in_view():
    arena = Arena(size=(9, 1)).ally("Ash", "E1").foe("Orc", "F1").foe("Gob", "E1")
    remade(arena, walls=Barriers(left=squares("E1"))).field.settle()
    assert [arena.at(each) for each in ("Ash", "Orc", "Gob")] == ["E1", "F1", "G1"]


def test_nobody_is_left_in_a_wall_or_a_closed_door():
    for mark in ("wall", "door"):
        arena = Arena(size=(3, 1), **{mark: "A1-B1"}).ally("Ash", "A1")
        arena.field.settle()
        assert arena.at("Ash") == "C1"


def test_the_hidden_and_the_new_give_way_and_the_dead_are_stood_on():
    arena = Arena(size=(3, 1)).foe("Imp", "A1", hidden=True).foe("Orc", "A1").kill("Orc").ally("Ash", "A1")
    arena.foe("Gob", "A1").kill("Gob").field.settle()
    assert [arena.at(each) for each in ("Imp", "Orc", "Ash", "Gob")] == ["B1", "A1", "A1", "A1"]
    arena = Arena(size=(3, 1)).foe("Orc").kill("Orc").foe("Gob").ally("Ash", "C1")
    assert [arena.at(each) for each in ("Ash", "Orc", "Gob")] == ["C1", "B1", "A1"]


def test_with_no_room_left_tokens_share_a_square():
    for marks in ({}, {"wall": "A1"}):
        arena = Arena(size=(1, 1), **marks).ally("Ash").foe("Orc")
        assert arena.at("Ash") == arena.at("Orc") == "A1"


def test_one_is_put_on_the_very_square_and_several_around_it():
    arena = Arena(size=(7, 1), wall="C1").ally("Ash", "A1").ally("Bo", "E1").foe("Orc", "D1").foe("Imp", "F1", True)
    arena.field.gather([arena["Ash"], arena["Bo"]], square_named("D1"))
    assert (arena.at("Ash"), arena.at("Bo")) == ("E1", "F1")
    arena.field.gather([arena["Ash"]], square_named("D1"))
    assert arena.at("Ash") == "D1"


def test_those_who_are_gathered_line_up_abreast_first():
    arena = Arena().ally("Ash", "A1").ally("Bo", "A2").ally("Cy", "A3")
    arena.field.gather(party := arena.scene.combatants(), square_named("F6"))
    assert arena.field.taken_by(party) == squares("F5-F7")


def test_only_the_hidden_make_room_for_the_hidden():
    for hidden, taken in ((True, "B1-C1"), (False, "A1-B1")):
        arena = Arena(size=(5, 1)).foe("Imp", "A1", True).foe("Orc", "D1", True).foe("Gob", "E1", hidden)
        arena.field.gather(pair := [arena["Orc"], arena["Gob"]], Square(0, 0))
        assert arena.field.taken_by(pair) == squares(taken)
    arena = Arena(size=(4, 1)).foe("Imp", "A1", True).foe("Orc", "B1", True).ally("Ash", "C1")
    assert [arena.field.room_for(arena[each]) for each in ("Orc", "Ash")] == [squares("B1, D1"), squares("A1-D1")]


def test_a_door_that_someone_is_put_in_is_open():
    arena = Arena(door="C1, E1").ally("Ash", "A1")
    arena.field.put(arena["Ash"], square_named("C1"))
    assert (arena.field.terrain.doors.filled, arena.field.terrain.open_doors.filled) == (squares("E1"), squares("C1"))


def test_what_the_party_has_seen_stays_seen():
    arena = Arena(size=(8, 1), wall="C1, F1").ally("Ash", "A1").foe("Orc", "H1")
    arena.field.settle()
    assert arena.field.map.seen == squares("A1-B1")
    arena.field.put(arena["Ash"], square_named("D1"))
    arena.field.settle()
    assert (arena.field.map.seen, arena.field.in_view()) == (squares("A1-B1, D1-E1"), squares("D1-E1"))


def test_with_no_walls_or_doors_there_is_no_fog():
    assert Arena(size=(3, 1)).field.in_view() == squares("A1-C1")
    assert Arena(size=(3, 1), door="B1").ally("Ash", "A1").field.in_view() == squares("A1")


def test_two_diagonals_are_15_ft_but_within_a_reach_of_10():
    field, others = Arena(SWORDS).field, [space(each) for each in ("C3", "D3", "C4")]
    assert [field.feet(space("A1"), each) for each in others] == [15, 20, 20]
    assert [field.reach_feet(space("A1"), each) for each in others] == [10, 20, 20]


def test_a_creature_that_is_up_and_in_sight_gives_half_cover_but_not_against_an_area():
    def cover(arena, **more):
        return arena.field.cover(space("A1"), space("E1"), **more)

    assert [cover(each) for each in (Arena(), Arena(cover="C1"), Arena(wall="C1-C12", cover="B1"))] == [0, 2, 100]
    assert [cover(Arena().foe("Orc", "C1"), creatures_too=each) for each in (True, False)] == [2, 0]
    assert cover(Arena().foe("Orc", "C1").set_hp("Orc", 0)) == cover(Arena().foe("Orc", "C1", hidden=True)) == 0


def test_those_near_are_alive_and_not_behind_a_wall():
    arena = Arena(wall="A2-L2").ally("Ash", "C1").ally("Bo", "A1").foe("Orc", "F1").foe("Gob", "C3").foe("Rat", "D1")
    assert named(arena.kill("Rat").field.near(arena["Ash"], 10)) == ["Bo"]


@pytest.mark.parametrize(
    ("senses", "on_viewer", "on_other", "dark", "sees"),
    [
        ({}, None, None, "A1", True),
        ({}, None, None, "C1", False),
        ({}, "Blinded", None, "A1", False),
        ({}, None, "Invisible", "A1", False),
        ({"darkvision": 10}, None, None, "C1", True),
        ({"darkvision": 5}, None, None, "C1", False),
        ({"blindsight": 10}, "Blinded", "Invisible", "C1", True),
        ({"blindsight": 5}, "Blinded", None, "A1", False),
        ({"truesight": 10}, None, "Invisible", "C1", True),
        ({"truesight": 5}, None, "Invisible", "A1", False),
    ],
)
def test_each_sense_reaches_just_as_far_as_its_range(senses, on_viewer, on_other, dark, sees):
    arena = Arena(dark=dark).ally("Ash", "A1", senses=senses).foe("Orc", "C1").foe("Gob", "L12")
    for name, condition in (("Ash", on_viewer), ("Orc", on_other), ("Gob", on_other)):
        if condition:
            arena.give(name, condition)
    assert arena.field.can_see(arena["Ash"], arena["Orc"]) is sees
    assert arena.field.can_see(arena["Ash"], arena["Gob"], at=space("C1")) is sees


def test_a_creature_is_in_the_dark_only_if_all_of_it_is():
    for dark, is_unseen in (("C1-D2", True), ("C1-D1", False)):
        arena = Arena(dark=dark).ally("Ash", "A1").foe("Orc", "C1", size="large")
        assert arena.field.is_in_the_dark(arena["Orc"], arena["Ash"]) is is_unseen


def test_the_party_knows_where_its_own_are_and_the_foes_that_any_of_it_can_see():
    arena = Arena(size=(12, 1), wall="E1, J1", dark="C1, H1").ally("Ash", "A1")
    arena.ally("Bo", "F1", senses={"darkvision": 60}).ally("Cy", "K1").kill("Cy").foe("Rat", "B1").kill("Rat")
    arena.foe("Shade", "C1").foe("Imp", "D1", hidden=True).foe("Orc", "H1").foe("Gob", "L1")
    assert named(arena.field.in_sight()) == ["Ash", "Bo", "Cy", "Rat", "Orc"]
    assert [arena.field.is_in_sight(arena[each]) for each in ("Orc", "Gob")] == [True, False]
    assert named(arena.field.known_to(arena["Ash"])) == ["Ash", "Bo", "Orc"]
    assert named(arena.field.known_to(arena["Gob"])) == ["Ash", "Bo", "Shade", "Orc", "Gob"]


def test_a_foe_is_seen_round_a_corner_but_not_through_a_thin_wall():
    assert (arena := Arena(wall="B1").ally("Ash", "A1").foe("Orc", "C2")).field.is_in_sight(arena["Orc"])
    arena = remade(Arena(size=(2, 1)).ally("Ash", "A1").foe("Orc", "B1"), walls=Barriers(left=squares("B1")))
    assert not arena.field.is_in_sight(arena["Orc"])


@pytest.mark.parametrize(("size", "door"), [((9, 1), "B1"), ((3, 9), "A2-C2"), ((3, 3), "A2")])
def test_a_creature_that_sticks_out_of_a_small_map_still_sees_and_is_seen(size, door):
    arena = Arena(SWORDS, size, door=door).ally("Ash", size="gargantuan").foe("Orc", size="colossal")
    assert arena.field.map.seen and not arena.field.map.seen - arena.field.terrain.whole
    for one, other in (("Ash", "Orc"), ("Orc", "Ash")):
        assert named(arena.field.near(arena[one], 30)) == [other]
