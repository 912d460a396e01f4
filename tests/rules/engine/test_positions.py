"""What places add to a roll, by the table in docs/map.md."""

import pytest

from rules.content.abilities import Ability
from rules.engine import movement, positions
from rules.engine.actions import Action
from rules.engine.aiming import Stopped
from rules.engine.grid.squares import Space, square_named
from rules.engine.rolls import RollOptions
from rules.engine.use import Use
from tests.support.arena import FIFTH, SWORDS, Arena, hurting


def attack(made, **keys):
    return Use("Attack", Ability(**{"against": "ac"} | keys), occasions=frozenset([made]))


SWORD, BOW, RAY = attack("melee"), attack("ranged", feet=20, long_feet=50), attack("ranged", feet=60)
DAGGER = attack("melee", feet=5, long_feet=50)


def duel(at, game=FIFTH, **marks):
    return Arena(game, **marks).ally("Ash", "B2").foe("Orc", at)


def placed(arena, use, target="Orc", **options):
    """Each thing that changes Ash's attack, by its amount or else its edge; and the cover."""
    found = arena.run(positions.placement, arena["Ash"], arena[target], use, RollOptions(**options)).returned
    return {each.source: each.amount or each.how for each in found.attack}, found.cover


@pytest.mark.parametrize(
    ("game", "use", "at", "parts"),
    [
        (FIFTH, SWORD, "C2", {}),
        (FIFTH, BOW, "C2", {"a foe beside": "disadvantage"}),
        (FIFTH, BOW, "F2", {}),
        (FIFTH, BOW, "G2", {"long range": "disadvantage"}),
        (FIFTH, DAGGER, "C2", {}),
        (FIFTH, DAGGER, "D2", {"long range": "disadvantage"}),
        (FIFTH, attack("melee", feet=5, long_feet=50, reach=10), "D2", {}),
        (FIFTH, attack("melee", feet=10), "D2", {}),
        (SWORDS, BOW, "C2", {}),
        (SWORDS, BOW, "F2", {"range": -2}),
        (SWORDS, BOW, "J2", {"range": -4}),
    ],
)
def test_range(game, use, at, parts):
    assert placed(duel(at, game), use) == (parts, 0)


def test_only_a_foe_that_can_act_spoils_a_shot():
    assert placed(duel("F2").foe("Gob", "A1"), RAY)[0] == {"a foe beside": "disadvantage"}
    assert placed(duel("F2").ally("Bo", "A1"), RAY)[0] == {}
    assert placed(duel("F2").foe("Gob", "A1").give("Gob", "Incapacitated"), RAY)[0] == {}
    assert placed(duel("F2").foe("Gob", "A1").set_hp("Gob", 0), RAY)[0] == {}


def test_a_shot_into_melee_is_at_minus_4_without_precise_shot():
    assert placed(arena := duel("F2", SWORDS).ally("Bo", "G2"), RAY)[0] == {"into melee": -4}
    assert arena.said == ["On Orc: into melee (−4)."]
    assert placed(arena.give("Ash", "Precise", "can shoot into melee"), RAY)[0] == {}
    assert placed(duel("F2").ally("Bo", "G2"), RAY)[0] == {}


@pytest.mark.parametrize(
    ("game", "dark", "invisible", "parts"),
    [
        (FIFTH, "C2", "Orc", {"a target in the dark": "disadvantage"}),
        (FIFTH, "B2", "Ash", {"unseen in the dark": "advantage"}),
        (SWORDS, "B2-C2", "Orc", {"unseen in the dark": 5}),
        (SWORDS, "B2-C2", "Ash", {"a target in the dark": -5}),
    ],
)
def test_the_5_for_being_unseen_is_not_had_twice(game, dark, invisible, parts):
    assert placed(duel("C2", game, dark=dark).give(invisible, "Invisible"), SWORD)[0] == parts


def test_cover_is_for_ac_and_dex_saves_and_only_the_best_counts():
    arena = duel("F2", cover="D2", dark="F2")
    assert (placed(arena, attack("", against="dex save")), arena.said) == (({}, 2), ["On Orc: half cover (+2)."])
    assert placed(arena, RAY, cover=5)[1] == 5
    assert arena.said == ["On Orc: a target in the dark (disadvantage), three-quarters cover (+5)."]
    assert (placed(arena, attack("", against="wis save")), arena.said) == (({}, 0), [])
    assert placed(arena, attack("", against="dex save", when="aura")) == ({}, 0)
    assert placed(arena, attack("", against="dex save", ignores_cover=True), cover=5) == ({}, 0)
    assert placed(arena, RAY, "Ash", cover=5) == ({}, 0)


def test_one_behind_a_wall_whom_a_gm_lets_be_attacked_has_three_quarters_cover():
    assert placed(duel("F2", wall="D1-D12"), RAY)[1] == 5


def test_against_an_area_cover_is_judged_from_where_it_starts_and_creatures_give_none():
    arena, burst = duel("F2", cover="F4").foe("Gob", "D2"), attack("", against="dex save")
    assert placed(arena, burst)[1] == 2
    for start, cover in (("B2", 0), ("F6", 2)):
        arena.scene.area_from = Space(square_named(start))
        assert placed(arena, burst)[1] == cover


def test_an_opportunity_attack_takes_nothing_from_places():
    arena = duel("F2", cover="D2", dark="F2")
    arena.scene.doing = Action(kind="strike", provoked=True)
    assert placed(arena, SWORD) == ({}, 0)
    arena.scene.doing = Action(kind="strike")
    assert placed(arena, SWORD) == ({"a target in the dark": "disadvantage"}, 2)


def test_with_no_map_the_cover_and_the_distance_are_those_typed():
    arena = duel(None, size=None)
    assert [placed(arena, BOW), placed(arena, BOW, cover=2)] == [({}, 0), ({}, 2)]
    assert placed(arena, BOW, feet=25) == ({"long range": "disadvantage"}, 0)


def test_a_shot_from_beside_one_with_combat_reflexes_provokes_it_once():
    def provoked(arena, use, shots=1):
        for _ in range(shots):
            positions.placement(arena.scene, arena["Ash"], arena["Orc"], use, RollOptions())
        return [each.who.name for each in arena.scene.events if isinstance(each, movement.Provoked)]

    def beside(game=SWORDS):
        return duel("F2", game).foe("Rat", "A2").foe("Gob", "A1").give("Gob", "Quick", "can strike those who leave")

    assert provoked(beside(), RAY, shots=2) == provoked(beside(), DAGGER) == ["Gob"]
    assert provoked(beside(), attack("")) == provoked(beside(FIFTH), RAY) == []
    (arena := beside()).scene.secret = True
    assert provoked(arena, RAY) == []


def test_a_javelin_is_thrown_past_its_reach():
    def made(arena, **options):
        return positions.how_made(arena.scene, arena["Ash"], arena["Orc"], 5, RollOptions(**options))

    assert [made(duel("C2")), made(duel("D2"))] == ["melee", "ranged"]
    assert [made(duel(None, size=None), feet=each) for each in (None, 5, 10)] == ["melee", "melee", "ranged"]


def test_only_in_5e_and_on_a_map_is_an_attack_met_by_its_distance():
    for arena, met in ((duel("D2"), "ranged"), (duel("D2", SWORDS), "melee"), (duel(None, size=None), "melee")):
        assert positions.as_met(arena.scene, arena["Ash"], arena["Orc"], SWORD) == {met}


def test_reach_can_be_required_before_anything_is_rolled():
    arena = duel("F2")
    arena.scene.doing = Action(kind="attack")
    with pytest.raises(Stopped, match="20 ft away"):
        positions.require_reach(arena.scene, arena["Ash"], SWORD, [arena["Orc"]])


def test_with_no_map_two_are_beside_each_other_once_either_has_attacked_in_melee():
    arena = duel(None, size=None).ally("Bo").foe("Gob")

    def near(name):
        return [each.name for each in positions.near(arena.scene, arena[name])]

    def is_helped(name):
        return positions.has_an_ally_beside(arena.scene, arena[name], arena["Orc"])

    arena.act("Ash", "", "Orc")
    assert (near("Ash"), near("Orc"), near("Bo")) == (["Orc"], ["Ash"], [])
    assert [is_helped(each) for each in ("Bo", "Ash", "Gob")] == [True, False, False]
    arena.act("Ash", "", "Gob")
    assert (near("Ash"), near("Orc")) == (["Gob"], [])
    arena.kill("Gob")
    assert near("Ash") == []


def test_a_push_moves_its_target_on_a_map_and_is_only_told_with_none():
    for feet, verb in ((1, "pushed"), (-10, "pulled")):
        arena = Arena(size=None).ally("Ash", abilities={"Gust": {"pushes": feet}}).foe("Orc")
        arena.act("Ash", "Gust", "Orc")
        assert f"Orc is {verb} {abs(feet)} ft" in arena.said
    arena = Arena().ally("Ash", "A1", abilities={"Gust": hurting(1, pushes=10)}).foe("Orc", "B1")
    arena.act("Ash", "Gust", "Orc")
    assert arena.at("Orc") == "D1"
    arena.run(positions.push, arena["Orc"], "one who has left", 5)
    assert (arena.at("Orc"), arena.said) == ("D1", ["Orc is pushed 5 ft"])


def save(**keys):
    return Use("Blast", Ability(**{"against": "dex save", "area": True} | keys))


@pytest.mark.parametrize(
    ("use", "behind_a_creature", "behind_a_barrel"),
    [
        (RAY, 2, 2),
        (save(area=False, feet=60), 2, 2),
        (save(shape="cone 30", feet=0), 0, 2),
        (save(shape="line 60 by 10", feet=0, roams=True), 0, 2),
        (save(shape="sphere 20", feet=150), 0, 0),
        (save(shape="line 60 by 5", feet=120), 0, 0),
        (save(feet=150), 0, 0),
        (save(area=False, feet=30, roams=True), 0, 0),
        (attack("melee", feet=60, roams=True), 0, 0),
    ],
)
def test_cover_is_judged_from_where_a_thing_starts_though_its_target_is_named(use, behind_a_creature, behind_a_barrel):
    assert placed(duel("F2").ally("Bo", "D2"), use)[1] == behind_a_creature
    assert placed(duel("F2", cover="E2"), use)[1] == behind_a_barrel
