"""The way in for an action."""

import pytest

from rules.engine import budget, play, turns
from rules.engine.events import Attacked, AttackRolled, Checked
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena, hurting
from tests.support.duels import FREEFORM, duel, says, told, typed_in
from tests.support.playing import hero

CLAW = {"Claw": hurting(3, against="ac", bonus=50, made="melee")}


def pack(size=None, number=3, abilities=CLAW):
    """Ash is at A1 and Bo at H1, with the wolves at B1, F1 and so on."""
    arena = Arena(size=size).ally("Ash", "A1").ally("Bo", "H1")
    for square in ("B1", "F1", "L12")[:number]:
        arena.foe("Wolf", square, abilities=abilities)
    return arena


def together(arena, *targets):
    others = (*(each.id for each in play.kin(arena.scene, arena["Wolf 1"])), "gone")
    question = arena.act("Wolf 1", "Claw", *targets, together=others)
    return question or [(each.who.name[-1], *(one.name for one in each.targets)) for each in told(arena, Attacked)]


def test_its_kin_are_of_its_kind_and_side_and_up_and_as_far_on_in_the_round():
    arena = pack().foe("Wolf").foe("Orc").ally("Wolf").set_hp("Wolf 3", 0).join(typed_in(), side="foes")
    arena.scene.fight = arena.fight.but(acted=(arena["Wolf 4"].id,))
    assert [each.name for each in play.kin(arena.scene, arena["Wolf 1"])] == ["Wolf 2"]


def test_a_kind_shares_out_the_targets_that_are_up():
    assert together(pack(), "Ash", "Bo") == [("1", "Ash"), ("2", "Bo"), ("3", "Ash")]
    assert together(pack().set_hp("Ash", 0), "Ash", "Bo") == [("1", "Bo"), ("2", "Bo"), ("3", "Bo")]
    assert together(pack(abilities={"Claw": hurting(3)}).set_hp("Ash", 0), "Ash") == [("1", "Ash")]
    assert together(pack()) == [("1",), ("2",), ("3",)]


def test_one_that_cannot_strike_is_passed_over():
    assert together(arena := pack().give("Wolf 2", "Stunned"), "Ash") == [("1", "Ash"), ("3", "Ash")]
    assert says(arena, "Wolf 2 cannot strike")


def test_a_question_for_the_first_stops_them_all_and_one_for_another_is_told():
    def spent(name):
        arena = pack(number=2, abilities={"Claw": hurting(3, uses="1")})
        budget.spend(arena.scene, arena[name], "Claw")
        return arena

    assert len(together(spent("Wolf 1"), "Ash").action.together) == 2
    assert together(arena := spent("Wolf 2"), "Ash") == [("1", "Ash")] and says(arena, "Wolf 2 has no Claw left")


@pytest.mark.parametrize(("whose", "acted"), [("Wolf 2", ["Wolf 1", "Wolf 3"]), ("Ash", [])])
def test_the_turn_of_one_is_the_turn_of_all(whose, acted):
    (arena := pack()).run(turns.next_turn, arena[whose])
    together(arena, "Ash")
    assert [arena.scene.creatures[key].name for key in arena.fight.acted] == acted
    assert not acted or arena.scene.actor.name == whose


def test_on_a_map_the_others_walk_up_to_the_nearest():
    assert together(arena := pack((12, 12)), "Ash", "Bo") == [("1", "Ash"), ("2", "Bo")]
    assert (arena.at("Wolf 2")[0], arena.at("Wolf 3")) == ("G", "L12")


@pytest.mark.parametrize(
    ("options", "bonus", "dc"),
    [("cover", 0, 12), ("3/4 cover", 0, 15), ("at 100 ft", -2, 10), ("half cover 200 feet", -4, 12)],
)
def test_cover_and_a_distance_can_be_typed_among_the_options(options, bonus, dc):
    arena = duel(SWORDS).join(hero("hd 1", "longbow 1"))
    arena.act("Vex", "longbow", "Orc", kind="attack", options=options, overruled=True, faces=[5])
    [roll] = told(arena, AttackRolled)
    assert (roll.check.bonus.total, roll.check.dc) == (1 + bonus, dc)


@pytest.mark.parametrize(
    ("kind", "name", "targets", "secret", "appears"),
    [
        ("strike", "", [], False, True),
        ("strike", "", ["Ash"], True, False),
        ("check", "str", [], False, False),
        ("check", "str", ["Ash"], False, True),
    ],
)
def test_what_gives_a_hidden_foe_away_and_makes_it_the_actor(kind, name, targets, secret, appears):
    (arena := Arena(size=None).ally("Ash").foe("Orc", hidden=True)).scene.secret = secret
    arena.act("Orc", name, *targets, kind=kind)
    assert (not arena["Orc"].hidden, says(arena, "appears!"), bool(arena.scene.actor)) == (appears,) * 3


def test_a_plain_check_is_nobodys_action():
    (arena := duel()).act("Orc", "str", kind="check")
    assert arena.scene.actor is None


@pytest.mark.parametrize(
    ("by", "kind", "name", "targets", "withhold", "joins"),
    [
        ("Vex", "attack", "", ["Orc"], False, True),
        ("Vex", "attack", "", ["Ash"], False, True),
        ("Vex", "attack", "", ["Vex"], False, False),
        ("Vex", "attack", "", ["Orc"], True, False),
        ("Vex", "use", "help", ["Ash"], False, False),
        ("Vex", "use", "help", ["Orc"], False, True),
        ("Ash", "strike", "", ["Vex"], False, True),
        ("Orc", "strike", "", ["Vex"], False, True),
        ("Orc", "strike", "", ["Ash"], False, False),
    ],
)
def test_who_is_drawn_into_a_fight(by, kind, name, targets, withhold, joins):
    (arena := duel(FREEFORM)).scene.bring(typed_in(hp=9))
    arena.scene.withhold = withhold
    arena.act(by, name, *targets, kind=kind)
    assert ("Vex" in arena.names) == joins


def test_the_charmed_leave_their_charmers_side_alone():
    arena = duel().ally("Bo").foe("Imp")
    arena.give("Orc", "Charm", control="charm", source=arena["Ash"].id).act("Orc", "", "Imp")
    assert "charmed by Ash" in arena.act("Orc", "", "Bo").text and "Bo" not in arena.wounds
    assert arena.act("Orc", "", "Bo", overruled=True, faces=[20]) is None and "Bo" in arena.wounds


@pytest.mark.parametrize(("stable", "state"), [(False, "dying"), (True, "unconscious")])
def test_one_who_is_down_may_roll_but_changes_nobody(stable, state):
    arena = duel(FREEFORM).join(typed_in(hp=9)).set_hp("Vex", 0, stable=stable)
    arena.act("Vex", "str", kind="check", bonus="cha", faces=[10])
    assert says(arena, f"is {state}") and told(arena, Checked)[0].check.total == 10 + 3 + 4
    for kind, *deed in [("attack", "", "Orc"), ("use", "dodge")]:
        with pytest.raises(RuleError, match=f"is {state}"):
            arena.act("Vex", *deed, kind=kind)


def test_a_square_needs_a_map():
    with pytest.raises(RuleError, match="on no map"):
        duel().act("Orc", "", "Ash", at="B2")


def test_a_panel_has_the_ways_out_of_its_effects():
    assert ["x:Prone" in play.offers(each["Orc"]) for each in (duel(), duel().give("Orc", "Prone"))] == [False, True]


@pytest.mark.parametrize(("gone", "gets_there"), [(10, True), (15, False)])
def test_it_walks_first_if_it_has_the_movement(gone, gets_there):
    budget.move((arena := pack((12, 12), 2)).scene, arena["Wolf 2"], gone)
    if gets_there:
        arena.act("Wolf 2", "Claw", "Ash", move_to="B2", faces=[9])
        assert (arena.at("Wolf 2"), arena.wounds, arena.scene.doing) == ("B2", {"Ash": 3}, None)
    else:
        with pytest.raises(RuleError, match="20 ft away now"):
            arena.act("Wolf 2", "Claw", "Ash", move_to="B2")


def test_one_who_may_be_struck_on_the_way_has_yet_to_act():
    arena = Arena().ally("Ash", "A1", abilities=CLAW).ally("Bo", "F1").foe("Wolf", "B1", abilities=CLAW)
    arena.act("Wolf", "Claw", "Bo", move_to="E1")
    assert says(arena, "has yet to act") and not arena.wounds


def test_what_is_out_of_reach_costs_nothing():
    (arena := pack((12, 12), 2)).run(turns.next_turn, arena["Wolf 2"])
    assert arena.act("Wolf 2", "Claw", "Ash").about == "overrule" and not arena.scene.events
    assert budget.left(arena.scene, arena["Wolf 2"], "action") == 1


def test_an_opportunity_attack_takes_the_reaction_and_strikes_where_its_target_left():
    (arena := pack((12, 12), 2)).run(turns.next_turn, arena["Wolf 1"])
    arena.act("Wolf 1", "Claw", "Bo", provoked=True, left_at="C1", faces=[9])
    assert [budget.left(arena.scene, arena["Wolf 1"], pool) for pool in ("action", "reaction")] == [1, 0]
    assert (arena.wounds, arena.at("Bo")) == ({"Bo": 3}, "H1") and says(arena, "takes its reaction")
    with pytest.raises(RuleError, match="already reacted"):
        arena.act("Wolf 1", "Claw", "Ash", provoked=True)


def test_a_character_in_a_form_strikes_as_that_does_and_makes_its_own_checks():
    arena = duel(SWORDS).join(hero("hd 1")).give("Vex", "Shape", becomes="Wolf")
    arena.act("Vex", "", "Orc", faces=[19])
    assert "Orc" in arena.wounds
    arena.act("Vex", "int", kind="check", faces=[9])
    assert told(arena, Checked)[0].check.total == 9
