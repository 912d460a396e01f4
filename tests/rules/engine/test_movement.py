"""Walking, leaving a foe's reach, and being pushed, by the rules of docs/map.md."""

import pytest

from rules.engine import budget, hits, movement
from rules.engine.events import Offered
from rules.engine.grid.squares import square_named
from rules.engine.grid.terrain import Barriers
from rules.errors import RuleError
from tests.support.arena import FIFTH, SWORDS, Arena, hurting, squares
from tests.support.playing import hero


def way(arena, to, name="Ash"):
    return movement.way_to(arena.field, arena[name], square_named(to))


def walks(arena, to, name="Ash"):
    """Returns who may strike it, each with the square where that would be."""
    done = arena.run(lambda _: movement.walk(arena.field, arena[name], way(arena, to, name)))
    return [(each.who.name, str(each.left_at)) for each in done.of(movement.Provoked)]


def end_of(path):
    return str(path[-1].square), path[-1].feet


def price_past(game, side="foe", size="medium", own="medium", change=lambda arena: arena, **keys):
    """Of two steps along a corridor, the first into Orc's space. None if it cannot pass."""
    arena = Arena(game, (4, 1)).ally("Ash", "A1", size=own, **keys)
    change(getattr(arena, side)("Orc", "B1", size=size))
    try:
        return way(arena, "C1")[-1].feet
    except RuleError as error:
        assert "no way to C1" in str(error)
        return None


@pytest.mark.parametrize(
    ("keys", "in_fifth", "in_swords"),
    [
        ({}, None, None),
        ({"side": "ally"}, 10, 15),
        ({"size": "small"}, None, None),
        ({"size": "tiny"}, 10, 15),
        ({"own": "tiny"}, 15, 15),
        ({"size": "tiny", "own": "small"}, 10, None),
        ({"change": lambda arena: arena.give("Orc", "Held", "no actions")}, 15, None),
        ({"change": lambda arena: arena.set_hp("Orc", 0)}, 15, None),
        ({"change": lambda arena: arena.kill("Orc")}, 10, 10),
        ({"change": lambda arena: arena.give("Ash", "Nimble", "can slip past")}, None, None),
        ({"speeds": {"fly": 30}}, 10, 10),
        ({"speeds": {"fly": 30}, "change": lambda arena: arena.give("Ash", "Prone")}, None, None),
    ],
)
def test_going_through_anothers_space(keys, in_fifth, in_swords):
    assert (price_past(FIFTH, **keys), price_past(SWORDS, **keys)) == (in_fifth, in_swords)


def test_a_flier_ignores_difficult_ground():
    for speeds, feet in (({}, 15), ({"fly": 30}, 10)):
        assert way(Arena(size=(3, 1), difficult="B1").ally("Ash", "A1", speeds=speeds), "C1")[-1].feet == feet


def test_diagonals_are_counted_across_a_turns_moves():
    arena = Arena(SWORDS).ally("Ash", "A1")
    for to, feet, left in (("B2", 5, 25), ("C3", 10, 15), ("D4", 5, 10)):
        walks(arena, to)
        assert arena.said == [f"Ash moves {feet} ft to {to}, and has {left} ft left"]


@pytest.mark.parametrize(
    ("to", "cause"),
    [
        ("A1", "is at A1 already"),
        ("B2", "Orc is in the way"),
        ("E1", "something is in the way"),
        ("H1", "something is in the way"),
    ],
)
def test_where_it_cannot_stop(to, cause):
    """Gob is out of sight, and so is not named."""
    arena = Arena(wall="F1-F12").ally("Ash", "A1", size="large").foe("Rat", "C2").kill("Rat").foe("Orc", "C3")
    with pytest.raises(RuleError, match=cause):
        way(arena.foe("Gob", "H1"), to)


def test_a_large_creature_squeezes_only_where_there_is_no_other_way():
    arena = Arena(size=(7, 9), wall="D1, D3-D7").ally("Ash", "B2", size="large")
    assert any(step.square.y == 7 for step in way(arena, "E2"))


def test_going_up_to_a_creature_ends_on_the_nearest_square_beside_it():
    def beside(arena):
        return end_of(movement.way_beside(arena.field, arena["Ash"], arena["Orc"]))

    for start, end in {
        "B7": ("F7", 20),
        "L6": ("H6", 20),
        "H2": ("H6", 20),
        "F12": ("F8", 20),
        "E7": ("F7", 5),
    }.items():
        assert beside(Arena().ally("Ash", start).foe("Orc", "G7")) == end
    with pytest.raises(RuleError, match="beside Orc already"):
        beside(Arena().ally("Ash", "A1").foe("Orc", "B2"))
    arena = Arena(size=(3, 1)).ally("Ash", "A1").foe("Orc", "C1")
    arena.field.change(terrain=arena.field.terrain.but(walls=Barriers(left=squares("C1"))))
    with pytest.raises(RuleError, match="no way to a free square"):
        beside(arena)


def test_no_more_than_300_squares_are_tried_for_a_place_to_attack_from():
    arena, tried = Arena(size=(20, 20)).ally("Ash", "A1"), []
    assert movement.way_to_where(arena.field, arena["Ash"], arena.field.terrain.whole, tried.append) is None
    assert len(set(tried)) == len(tried) == 300


def test_how_far_the_movement_that_is_left_goes():
    arena = Arena(size=(12, 1)).ally("Ash", "A1").ally("Bo", "C1").ally("Cy", "G1")
    assert movement.within_reach(arena.field, arena["Ash"]) == squares("B1, D1-F1")
    for walked, end in ((0, ("F1", 25)), (15, ("D1", 15)), (15, ("A1", 0))):
        budget.move(arena.scene, arena["Ash"], walked)
        assert end_of(movement.as_far_as_it_can(arena.field, arena["Ash"], way(arena, "L1"))) == end


def test_one_that_shares_a_square_and_cannot_go_on_stays_there():
    arena = Arena(size=(4, 1)).ally("Ash", "A1").ally("Bo", "A1").ally("Cy", "B1")
    budget.move(arena.scene, arena["Ash"], 25)
    assert end_of(movement.as_far_as_it_can(arena.field, arena["Ash"], way(arena, "D1"))) == ("A1", 0)


def test_moving_away_goes_furthest_from_the_foes_that_are_up():
    def away(arena):
        return end_of(movement.way_away(arena.field, arena["Ash"]))

    arena = Arena(size=(20, 1)).foe("Orc", "A1").ally("Ash", "B1").ally("Bo", "I1").foe("Gob", "J1")
    assert away(arena.set_hp("Gob", 0)) == ("H1", 30)
    assert away(arena.set_hp("Gob", 1)) == ("E1", 15)
    budget.move(arena.scene, arena["Ash"], 30)
    with pytest.raises(RuleError, match="no further away, with 0 ft left"):
        away(arena)
    with pytest.raises(RuleError, match="sees no foe"):
        away(arena.kill("Orc").kill("Gob"))


def test_walking_opens_the_doors_on_the_way_and_lifts_the_fog_along_it():
    arena = Arena(size=(9, 3), wall="A2, C2-I2", door="D1, H1").ally("Ash", "A1").foe("Orc", "I3")
    walks(arena, "E1")
    assert arena.said == ["Ash moves 20 ft to E1, opening a door, and has 10 ft left"]
    assert (arena.at("Ash"), arena.field.terrain.doors.filled) == ("E1", squares("H1"))
    assert square_named("B3") in arena.field.map.seen


def test_a_passage_that_it_has_just_walked_past_is_seen():
    walks(arena := Arena(size=(4, 5), wall="A2-B5, D2-D5").ally("Ash", "A1"), "D1")
    assert square_named("C5") in arena.field.map.seen


def test_a_foes_move_is_told_only_as_far_as_the_party_sees_it():
    arena = Arena(size=(9, 1), wall="E1").ally("Ash", "A1").foe("Orc", "C1").foe("Gob", "G1").give("Orc", "Prone")
    walks(arena, "D1", "Orc")
    assert arena.said == ["Orc crawls 10 ft to D1"]
    walks(arena, "I1", "Gob")
    assert arena.said == ["Gob moves, out of sight"]
    assert not arena.field.map.seen & squares("F1-I1")


def test_it_stops_short_of_the_first_hidden_foe_in_its_way_and_reveals_that_one():
    arena = Arena(size=(9, 1)).ally("Ash", "A1").ally("Bo", "C1").foe("Imp", "D1", True).foe("Elf", "E1", True)
    walks(arena, "G1")
    assert arena.said == ["Ash moves 5 ft to B1, and has 25 ft left", "Imp appears, in the way of Ash!"]
    assert (arena.at("Ash"), arena["Imp"].hidden, arena["Elf"].hidden) == ("B1", False, True)
    walks(arena := Arena(size=(9, 1)).foe("Orc", "A1").foe("Imp", "B1", True), "C1", "Orc")
    assert (arena.at("Orc"), arena["Imp"].hidden) == ("C1", True)


def test_running_straight_into_a_hidden_foe_is_no_move():
    walks(arena := Arena(size=(9, 1)).ally("Ash", "A1").foe("Imp", "B1", True), "C1")
    assert (arena.at("Ash"), arena.said) == ("A1", ["Imp appears, in the way of Ash!"])


def engaged(game=FIFTH, **keys):
    return Arena(game, (12, 1)).foe("Orc", "A1", **keys).ally("Ash", "B1")


def test_leaving_a_reach_provokes_at_its_last_square_in_the_order_of_the_steps():
    pike = {"Pike": hurting(3, against="ac", bonus=0, made="melee", feet=10)}
    arena = Arena(size=(12, 2)).foe("Orc", "A1", abilities=pike).foe("Gob", "A2").ally("Ash", "B1").ally("Bo", "B2")
    assert walks(arena, "F1") == [("Gob", "B1"), ("Orc", "C1")]
    assert walks(engaged(abilities=pike), "C1") == []
    assert walks(engaged(abilities=pike).ally("Bo", "C1"), "F1") == [("Orc", "B1")]


@pytest.mark.parametrize(
    "change",
    [
        lambda arena: arena.give("Ash", "Disengage"),
        lambda arena: arena.give("Ash", "Flyby", "can slip away"),
        lambda arena: arena.set_hp("Orc", 0),
        lambda arena: arena.give("Orc", "Slowed", "no reactions"),
        lambda arena: budget.spend(arena.scene, arena["Orc"], "reaction"),
        lambda arena: arena.scene.spent.update({arena["Ash"].id: {"safe until": 5}}),
        lambda arena: arena.field.change(terrain=arena.field.terrain.but(walls=Barriers(left=squares("B1")))),
    ],
)
def test_a_move_that_provokes_nobody(change):
    change(arena := engaged())
    assert walks(arena, "F1") == []


def test_in_swords_and_magic_only_combat_reflexes_strikes_and_needs_no_sight():
    assert walks(engaged(SWORDS), "F1") == []
    arena = engaged(SWORDS).give("Orc", "Quick", "can strike those who leave").give("Ash", "Invisible")
    assert walks(arena, "F1") == [("Orc", "B1")]


def struck(arena, target="Ash", face=15):
    action, _ = movement.opportunity_attack(arena["Orc"])
    assert (action.provoked, action.overruled) == (True, True)
    arena.act("Orc", action.name, target, faces=[face] if face else [], provoked=True, overruled=True, left_at="B1")


@pytest.mark.parametrize(
    ("keys", "at", "walked"),
    [
        ({}, "F1", 20),
        ({"damage": {"dice": "100"}}, "B1", 0),
        ({"effects": {"name": "Prone"}}, "B1", 0),
        ({"effects": {"name": "Grappled"}}, "B1", 0),
        ({"pushes": 5}, "C1", 20),
    ],
)
def test_an_opportunity_attack_stops_only_one_whom_it_drops_topples_holds_or_pushes(keys, at, walked):
    walks(arena := engaged(abilities={"Claw": hurting(3, against="ac", bonus=0, made="melee") | keys}), "F1")
    struck(arena)
    assert (arena.at("Ash"), arena.scene.spent[arena["Ash"].id]["feet"]) == (at, walked)
    assert ("Ash gets no further than B1" in arena.said) == (at == "B1")


def test_one_who_was_crawling_already_goes_on_and_one_who_is_stopped_is_struck_no_more():
    walks(arena := engaged().give("Ash", "Prone"), "D1")
    struck(arena)
    assert arena.at("Ash") == "D1"
    with pytest.raises(RuleError, match="has been stopped at D1"):
        struck(arena.give("Ash", "Grappled"), face=None)


def test_one_who_is_stopped_on_that_very_square_can_still_be_struck():
    struck(arena := engaged().give("Ash", "Grappled"))
    assert (arena.at("Ash"), arena.wounds) == ("B1", {"Ash": 1})


def test_a_character_is_stopped_once_their_defence_has_failed():
    arena = Arena(SWORDS, (12, 1)).foe("Orc", "A1", damage=99).join(hero("hd 1"), "F1")
    struck(arena.give("Orc", "Quick", "can strike those who leave"), "Vex", face=None)
    [waiting] = [each.pending for each in arena.scene.events if isinstance(each, Offered)]
    assert arena.at("Vex") == "F1"
    arena.run(hits.answer, arena["Vex"], [waiting], faces=[2])
    assert arena.at("Vex") == "B1"


def pushed(arena, feet):
    arena.run(lambda _: movement.push(arena.field, arena["Orc"], arena["Ash"], feet))
    return arena.at("Orc"), *arena.said


@pytest.mark.parametrize(
    ("game", "at", "feet", "end", "words"),
    [
        (FIFTH, "G6", 10, "I6", "is pushed 10 ft to I6"),
        (FIFTH, "F5", 14, "F3", "is pushed 10 ft to F3"),
        (FIFTH, "E7", 15, "B10", "is pushed 15 ft to B10"),
        (SWORDS, "E7", 15, "C9", "is pushed 15 ft to C9"),
        (FIFTH, "I7", 15, "L8", "is pushed 15 ft to L8"),
        (FIFTH, "K6", 30, "L6", "is pushed 5 ft to L6"),
        (FIFTH, "K6", -10, "I6", "is pulled 10 ft to I6"),
        (FIFTH, "F1", -60, "F5", "is pulled 20 ft to F5"),
        (FIFTH, "G6", -5, "G6", "has no room to be pulled"),
        (FIFTH, "F6", 5, "F6", "has no room to be pushed"),
    ],
)
def test_a_push_goes_straight_until_something_is_in_the_way(game, at, feet, end, words):
    assert pushed(Arena(game).ally("Ash", "F6").foe("Orc", at), feet) == (end, f"Orc {words}")


def test_a_closed_door_stops_a_push_and_a_square_out_of_sight_is_not_told():
    assert pushed(Arena(door="E1").ally("Ash", "A1").foe("Orc", "B1"), 30)[0] == "D1"
    assert pushed(Arena(dark="D1").ally("Ash", "A1").foe("Orc", "B1"), 10) == ("D1", "Orc is pushed 10 ft")


@pytest.mark.parametrize("column", "BCDEFGHIJKL")
def test_a_side_passage_is_seen_wherever_a_walk_passes_it(column):
    arena = Arena(size=(13, 6)).ally("Ash", "A1", speed=60)
    rock = squares("A2-M6") - squares(f"{column}2-{column}6")
    arena.field.change(terrain=arena.field.terrain.marked("wall", rock))
    walks(arena, "M1")
    assert square_named(f"{column}6") in arena.field.map.seen
