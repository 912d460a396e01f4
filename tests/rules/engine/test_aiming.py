"""Reach, range and areas on a map, by the rules of docs/map.md."""

import random

import pytest

from rules.content.abilities import Ability
from rules.content.boosts import Boost
from rules.engine import aiming, joining
from rules.engine.actions import ASK, Action
from rules.engine.grid.areas import Area
from rules.engine.grid.squares import Square, square_named
from rules.engine.use import Use
from rules.errors import RuleError
from tests.support.arena import FIFTH, SWORDS, Arena, block, hurting, squares
from tests.support.playing import hero

MELEE = frozenset(["melee"])
BURST = hurting(3, area=True, shape="sphere 10", feet=30)


def wielding(ability, game=FIFTH, size=(12, 12), at="A1", **marks):
    """Ash has that ability, as `Zap`."""
    return Arena(game, size, **marks).ally("Ash", at, abilities={"Zap": ability})


@pytest.mark.parametrize(
    ("game", "keys", "occasions", "reach"),
    [
        (FIFTH, {}, MELEE, (0, 5, True)),
        (SWORDS, {}, MELEE, (0, 10, True)),
        (SWORDS, {"feet": 15}, MELEE, (0, 15, True)),
        (FIFTH, {"feet": 20, "long_feet": 60}, MELEE, (0, 60, False)),
        (FIFTH, {"feet": 30, "reach": 5}, MELEE, (0, 30, False)),
        (FIFTH, {"feet": 60, "shape": "sphere 20"}, frozenset(), (0, 80, False)),
        (FIFTH, {"shape": "cone 15"}, frozenset(), (0, 15, False)),
    ],
)
def test_how_far_a_large_creature_reaches(game, keys, occasions, reach):
    arena = Arena(game).ally("Ash", "A1", size="large")
    assert aiming.reach_of(arena.field, arena["Ash"], Use("Zap", Ability(**keys), occasions=occasions)) == reach


@pytest.mark.parametrize("feet", [None, 0])
def test_what_gives_no_range_crosses_the_largest_map(feet):
    arena = wielding(hurting(3, feet=feet), SWORDS, (100, 100)).foe("Orc", "CV100")
    assert (arena.act("Ash", "Zap", "Orc"), arena.wounds) == (None, {"Orc": 3})


@pytest.mark.parametrize(
    ("at", "move_to", "text"),
    [
        ("D1", "B1", "Orc is 15 ft away, and Zap reaches 10 ft."),
        ("I1", "G1", "Orc is 40 ft away, and Zap reaches 10 ft."),
        ("J1", "", "Orc is 45 ft away, and Zap reaches 10 ft. Getting there takes 35 ft, and Ash has 30 ft left."),
    ],
)
def test_one_out_of_reach_is_offered_the_nearest_square_that_it_can_walk_to(at, move_to, text):
    arena = wielding(hurting(3, feet=10)).foe("Orc", at)
    question = arena.act("Ash", "Zap", "Orc")
    assert (question.move_to, question.text, question.is_too_far, arena.wounds) == (move_to, text, True, {})
    assert (arena.act("Ash", "Zap", "Orc", overruled=True), arena.wounds) == (None, {"Orc": 3})


def test_the_square_that_is_offered_is_on_whichever_side_it_comes_from():
    for start, move_to in {"A6": "C6", "L6": "J6", "F1": "F3", "F12": "F10"}.items():
        arena = wielding(hurting(3, feet=15), at=start).foe("Orc", "F6", size="large")
        assert arena.act("Ash", "Zap", "Orc").move_to == move_to


def test_a_wall_gives_total_cover_and_a_player_is_not_told_what_is_behind_it():
    arena = wielding(hurting(3), wall="C1-C12").foe("Orc", "E1")
    assert arena.act("Ash", "Zap", "Orc").text == "Orc is out of sight."
    question = arena.ally("Bo", "F1").act("Ash", "Zap", "Orc")
    assert (question.text, question.move_to, question.is_too_far) == ("Orc has total cover from Ash.", "", False)
    assert arena.foe("Imp", "A5", hidden=True).act("Orc", "", "Imp").text == "Imp has total cover from Orc."


def test_a_reach_weapon_strikes_at_two_squares_and_not_beside_its_wielder():
    def check(at, name="Glaive"):
        arena = Arena(SWORDS).ally("Ash", "B2").foe("Orc", at)
        glaive = Use(name, Ability(feet=10), occasions=MELEE, least_feet=10)
        return aiming.check(arena.field, arena["Ash"], glaive, [arena["Orc"]], Action(kind="attack"))

    assert check("D2") is check("D4") is None
    with pytest.raises(aiming.Stopped, match="Glaive cannot strike what is beside") as stopped:
        check("C2")
    assert (stopped.value.question.move_to, stopped.value.question.text) == ("A2", str(stopped.value))
    with pytest.raises(aiming.Stopped, match="Ash's attack reaches 10 ft"):
        check("E2", name="")


def test_no_reach_is_needed_for_oneself_or_for_one_outside_the_fight():
    arena = Arena(SWORDS).ally("Ash", "A1")
    glaive = Use("Glaive", Ability(feet=10), occasions=MELEE, least_feet=10)
    assert aiming.check(arena.field, arena["Ash"], glaive, [arena["Ash"], hero()], Action(kind="attack")) is None


def test_what_has_no_area_is_not_put_at_a_square():
    arena = wielding(hurting(3)).foe("Orc", "C1")
    with pytest.raises(RuleError, match="Zap has no area"):
        arena.act("Ash", "Zap", at="C1")
    assert [arena.act("Ash", "Zap", "Orc", at="C1"), arena.act("Ash", "Zap", at=ASK)] == [None, None]
    assert arena.wounds == {"Orc": 3}


@pytest.mark.parametrize(
    ("shape", "most", "aim", "reason"),
    [
        ("sphere 10", 30, "G1", ""),
        ("sphere 10", 30, "H1", "H1 is 35 ft away, and the range is 30 ft."),
        ("sphere 10", None, "L1", ""),
        ("sphere 10", 30, "A3", "Ash has no clear line to A3."),
        ("sphere 10", 30, "A4", "Ash has no clear line to A4."),
        ("cone 15", 0, "L12", ""),
        ("cone 15", 0, "A1", "Aim it at another square than its own."),
        ("emanation 15", 0, "A1", ""),
    ],
)
def test_where_an_area_can_be_put(shape, most, aim, reason):
    arena = wielding(hurting(3, area=True, shape=shape, feet=most), wall="A3-L3")
    question = arena.act("Ash", "Zap", at=aim)
    assert (question.text if question else "") == reason
    assert arena.act("Ash", "Zap", at=aim, overruled=True) is None


def crowd(ability):
    """All but Ash and Rat are within 10 ft of the top left corner of E2."""
    arena = wielding(ability).foe("Imp", "D1", hidden=True).ally("Bo", "E1").foe("Orc", "D2").foe("Gob", "E2")
    return arena.foe("Rat", "H2")


def test_an_area_catches_friends_and_the_hidden_and_tells_where_it_went():
    arena = crowd(BURST).kill("Gob")
    arena.act("Ash", "Zap", "Rat", at="E2")
    assert (arena.wounds, arena.said) == ({"Imp": 3, "Bo": 3, "Orc": 3, "Gob": 100}, ["Area: a 10-ft sphere at E2."])


def test_an_area_that_catches_only_the_hidden_seems_empty():
    arena = wielding(hurting(3, area=True, shape="cone 15")).foe("Imp", "B1", hidden=True)
    arena.act("Ash", "Zap", at="D1")
    assert arena.said == ["Area: a 15-ft cone towards D1, which catches nobody in sight."]


def test_an_area_for_a_few_takes_foes_in_sight_first():
    arena = crowd(BURST | {"area": False, "targets": 2})
    arena.act("Ash", "Zap", at="E2")
    assert arena.wounds == {"Orc": 3, "Gob": 3}


def caught(arena, ability, *targets, at="", **more):
    use = Use("Zap", Ability.model_validate(ability)).but(**more)
    aimed = [arena[each] for each in targets]
    found, region = aiming.reached(arena.field, arena["Ash"], use, aimed, Action(kind="strike", at=at))
    return found and [each.name for each in found], region


def test_a_harmless_area_is_for_friends_and_for_its_user_if_it_starts_there():
    assert caught(crowd(BURST), BURST | {"harmless": True}, at="E2")[0] == ["Bo"]
    assert caught(crowd(BURST), BURST | {"harmless": True, "shape": "emanation 20"})[0] == ["Ash", "Bo"]


def test_an_emanation_needs_no_aim_and_spares_friends_only_if_it_lasts():
    around = BURST | {"shape": "emanation 20"}
    assert caught(arena := crowd(BURST), around)[0] == ["Imp", "Bo", "Orc", "Gob"]
    assert arena.said == ["Area: a 20-ft emanation."]
    assert caught(arena, around | {"zone": True}, "Ash")[0] == ["Imp", "Orc", "Gob"]
    assert caught(arena, BURST | {"zone": True}, at="E2")[0] == ["Imp", "Bo", "Orc", "Gob"]


def test_with_targets_named_an_area_takes_only_those_and_a_lasting_one_lies_on_the_first():
    arena, cube = crowd(BURST), BURST | {"shape": "cube 10", "zone": True}
    assert caught(arena, BURST, "Orc") == (["Orc"], None)
    assert caught(arena, BURST | {"shape": "emanation 20"}, "Ash") == (["Ash"], None)
    assert caught(arena, cube | {"shape": "emanation 20"}, "Ash", "Orc")[0] == ["Ash", "Orc"]
    assert caught(arena, cube, "Orc", "Rat") == (["Orc", "Rat"], squares("C1-D2"))
    assert caught(arena, cube) == ([], None)


def test_a_careful_spell_leaves_friends_out():
    careful, plain = Boost(name="Careful", spares=True), Boost(name="Quick")
    assert caught(crowd(BURST), BURST, at="E2", boosts=(plain, careful))[0] == ["Imp", "Orc", "Gob"]
    assert "Bo" in caught(crowd(BURST), BURST, at="E2", boosts=(plain,))[0]


def test_what_is_for_the_whole_party_passes_over_those_out_of_reach():
    arena, blessing = crowd(BURST).ally("Cy", "L12"), {"allies": True, "harmless": True, "area": True, "feet": 30}
    assert (caught(arena, blessing, "Bo", "Cy"), arena.said) == ((["Bo"], None), ["Cy is out of reach"])
    assert caught(arena, blessing, "Cy") == caught(arena, blessing | {"shape": "sphere 10"}, "Cy") == (None, None)
    assert caught(arena, blessing | {"shape": "sphere 10"}, "Cy", at="E2")[0] == ["Bo"]


def test_once_dice_are_rolled_a_target_out_of_reach_is_passed_over():
    abilities = {"Claw": hurting(3, against="ac", bonus=0), "Both": {"series": ["Claw", "Claw"]}}
    arena = Arena().ally("Ash", "A1", abilities=abilities).foe("Orc", "B1").foe("Gob", "E1")
    assert arena.act("Ash", "Both", "Orc", "Gob", faces=[15]) is None
    assert (arena.wounds, arena.said) == ({"Orc": 3}, ["Gob is out of reach"])


def best(arena, shape, most=None, **more):
    area = Area.of(shape, most)
    aim = aiming.best_aim(arena.field, arena["Ash"], area, most, **more)
    region = aiming.squares_of(arena.field, arena["Ash"], area, aim)
    return {each.name for each in aiming.caught_in(arena.field, region, arena.scene.combatants())}


@pytest.mark.parametrize("seed", range(8))
def test_no_aim_in_range_is_better_than_the_one_suggested(seed):
    rng, arena, radius = random.Random(seed), Arena(), 2 + seed % 2
    every = list(arena.field.terrain.whole)
    places = dict(zip(["Ash", "Bo", "Cy", "Orc", "Gob", "Rat", "Imp"], rng.sample(every, 7), strict=True))
    friends = {"Ash", "Bo", "Cy"}
    for name, square in places.items():
        (arena.ally if name in friends else arena.foe)(name, str(square))

    def worth(names):
        return bool(names - friends), -len(names & friends), len(names - friends)

    def around(aim):
        return {n for n, (x, y) in places.items() if (x + 0.5 - aim.x) ** 2 + (y + 0.5 - aim.y) ** 2 <= radius**2}

    in_range = [e for e in every if max(abs(e.x - places["Ash"].x), abs(e.y - places["Ash"].y)) <= 6]
    assert worth(best(arena, f"sphere {5 * radius}", 30)) == max(worth(around(each)) for each in in_range)


def test_the_suggested_aim_may_be_at_the_very_end_of_its_range():
    assert best(Arena().ally("Ash", "A1").foe("Orc", "H1"), "sphere 10", 30) == {"Orc"}


def test_the_suggested_aim_is_not_drawn_to_the_fallen_or_the_hidden():
    arena = Arena().ally("Ash", "A1").foe("Orc", "L1").foe("Gob", "F6").foe("Rat", "F7")
    arena.set_hp("Gob", 0).set_hp("Rat", 0).foe("Imp", "A11", hidden=True).foe("Elf", "A12", hidden=True)
    assert best(arena, "sphere 10") == {"Orc"}


def test_the_suggested_aim_for_what_helps_takes_the_most_friends_even_if_they_are_down():
    arena = Arena().ally("Ash", "A1").ally("Bo", "F6").ally("Cy", "F7").set_hp("Bo", 0).set_hp("Cy", 0)
    assert best(arena.foe("Orc", "L1").foe("Gob", "L2").foe("Rat", "L3"), "sphere 10", helps=True) == {"Bo", "Cy"}


def test_a_friend_is_caught_only_if_no_foe_can_be_otherwise():
    assert best(Arena(size=(12, 1)).ally("Ash", "A1").ally("Bo", "B1").foe("Orc", "C1"), "cone 15", 0) == {"Bo", "Orc"}
    arena = Arena().ally("Ash", "A6").ally("Bo", "B6").foe("Orc", "D6")
    assert best(arena, "line 15", 0) == {"Bo", "Orc"}


def test_one_square_of_a_big_foe_is_enough_for_the_suggested_aim():
    arena = Arena().ally("Ash", "A1").foe("Rat", "A3").foe("Orc", "E7", size="huge").foe("Gob", "H7", size="huge")
    assert best(arena, "cube 10") == {"Orc", "Gob"}


def test_a_crowd_behind_a_wall_does_not_draw_the_aim_from_one_in_sight():
    arena = Arena(wall="F1-F12").foe("Ash", "A1").ally("Orc", "A12")
    for each, at in zip(joining.add(arena.scene, [block("Rat")] * 20, "party"), squares("I1-L5"), strict=True):
        arena.field.put(each, at)
    assert best(arena, "sphere 10") == {"Orc"}


def test_a_cone_is_turned_to_miss_a_friend():
    arena = Arena().ally("Ash", "A6").ally("Bo", "E5").foe("Orc", "E6")
    assert best(arena, "cone 30", 0) == {"Orc"}


def test_the_suggested_aim_allows_for_walls():
    arena = Arena(wall="F1-F12").foe("Ash", "A1").foe("Bo", "A12").ally("Orc", "E6").ally("Gob", "G6").ally("Rat", "G7")
    assert best(arena, "sphere 10") == {"Orc"}


def test_a_crowd_on_a_large_map_still_gets_a_good_aim():
    arena = Arena(size=(30, 30)).ally("Ash", "A1")
    for number, at in enumerate(("T20", "U20", "T21", "U21", "C28", "AB3")):
        arena.foe(f"Foe {'abcdef'[number]}", at, size="medium" if number < 4 else "huge")
    assert len(best(arena, "sphere 30")) == 4


def test_with_nobody_to_catch_the_aim_is_its_own_square():
    arena = Arena().ally("Ash", "C3")
    assert aiming.best_aim(arena.field, arena["Ash"], Area.of("sphere 10", 30), 30) == Square(2, 2)


def test_asking_for_the_aim_does_nothing_yet():
    arena = wielding(BURST | {"shape": "cube 5"}).foe("Orc", "E1")
    question = arena.act("Ash", "Zap", at=ASK)
    assert (question.about, square_named(question.action.at), arena.wounds) == ("aim", (4, 0), {})
