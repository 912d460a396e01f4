"""A monster's action: what it costs, and how a Multiattack is shared out."""

import pytest

from rules.engine import budget, turns
from rules.engine.events import Attacked, Defended
from rules.errors import RuleError
from tests.support.arena import Arena, hurting

CLAW = hurting(3, against="ac", bonus=50)
BEAR = {"Both": {"series": ["Claw", "Bite", "Claw"]}, "Claw": CLAW, "Bite": hurting(10), "Roar": hurting(1)}


def in_its_turn(abilities, **more):
    arena = Arena(**{"size": None} | more).foe("Orc", "A1", abilities=abilities).ally("Ash", "B1").ally("Bo", "B2")
    arena.run(turns.next_turn, arena["Orc"])
    return arena


def told(arena, kind=Attacked):
    return [each for each in arena.scene.events if isinstance(each, kind)]


def blows(arena):
    return [(each.name, *(target.name for target in each.targets)) for each in told(arena)]


def test_a_series_is_shared_out_in_turn_for_one_action():
    arena = in_its_turn(BEAR)
    arena.act("Orc", "Both", "Ash", "Bo", faces=[5, 5])
    assert blows(arena) == [("Claw", "Ash"), ("Bite", "Bo"), ("Claw", "Ash")]
    assert (arena.wounds, arena.said) == ({"Ash": 6, "Bo": 10}, [])
    assert "has used this turn's action" in arena.act("Orc", "Claw", "Ash").text


def test_it_turns_from_the_fallen_while_anyone_is_up_and_stops_when_all_are_dead():
    (arena := in_its_turn(BEAR).set_hp("Ash", 0)).act("Orc", "Both", "Ash", "Bo")
    assert blows(arena) == [("Claw", "Bo"), ("Bite", "Bo"), ("Claw", "Bo")]
    (arena := in_its_turn(BEAR).set_hp("Ash", 0)).act("Orc", "Both", "Ash", faces=[5])
    assert (blows(arena), arena.said) == ([("Claw", "Ash")], [])


def test_with_no_target_a_series_is_only_rolled_and_an_area_in_it_takes_them_all():
    (arena := in_its_turn(BEAR)).act("Orc", "Both")
    assert blows(arena) == [("Claw",), ("Bite",), ("Claw",)]
    (arena := in_its_turn(BEAR | {"Bite": hurting(10, area=True)})).act("Orc", "Both", "Ash", "Bo")
    assert blows(arena)[1] == ("Bite", "Ash", "Bo")


def test_a_series_stops_when_its_maker_drops():
    arena = in_its_turn(BEAR).set_hp("Orc", 1).give("Ash", "Thorns", retorts={"dice": "5"})
    arena.act("Orc", "Both", "Ash", faces=[5])
    assert blows(arena) == [("Claw", "Ash")]
    with pytest.raises(RuleError, match="Orc is down"):
        arena.act("Orc", "Claw", "Ash")


def test_a_step_that_is_used_up_or_has_no_fit_target_is_passed_over():
    limited = {"Claw": CLAW | {"uses": "1"}, "Bite": hurting(10, target_must_be=["Prone"])}
    arena = in_its_turn(BEAR | limited | {"Both": BEAR["Both"] | {"by_hand": "It gloats."}})
    arena.act("Orc", "Both", "Ash")
    assert arena.said == ["Orc cannot use Bite now", "Orc cannot use Claw now", "For the table: It gloats."]
    (arena := in_its_turn(BEAR | limited).give("Bo", "Prone")).act("Orc", "Both", "Bo", "Ash")
    assert blows(arena) == [("Claw", "Bo"), ("Bite", "Bo")]


def test_what_needs_a_prone_target_needs_all_of_them_so_unless_a_gm_allows_it():
    arena = in_its_turn({"Stomp": hurting(3, area=True, target_must_be=["Prone"], takes="nothing")}).give("Bo", "Prone")
    assert arena.act("Orc", "Stomp", "Ash", "Bo").text == "Stomp needs a target that is Prone."
    assert [arena.act("Orc", "Stomp", "Bo"), arena.act("Orc", "Stomp", "Ash", overruled=True)] == [None, None]


def test_a_series_can_be_taken_step_by_step_and_no_further():
    arena, said = in_its_turn(BEAR), []
    for step in ("Claw", "Bite"):
        assert arena.act("Orc", step, "Ash") is None
        said += arena.said
    assert said == [f"Its Multiattack has {each}, to take one by one." for each in ("2 more steps", "1 more step")]
    assert all(arena.act("Orc", each, "Ash") for each in ("Bite", "Roar", "Both"))
    assert (arena.act("Orc", "Claw", "Ash"), arena.said) == (None, [])
    assert arena.act("Orc", "Claw", "Ash")


def test_no_step_follows_another_action_and_none_is_counted_out_of_turn_or_for_a_bonus_action():
    arena = in_its_turn(BEAR)
    assert (arena.act("Orc", "Roar", "Ash"), arena.said) == (None, [])
    assert arena.act("Orc", "Claw", "Ash")
    arena.run(turns.next_turn)
    assert (arena.act("Orc", "Claw", "Ash"), arena.said) == (None, [])
    for changed in ("Both", "Claw"):
        arena = in_its_turn(BEAR | {changed: BEAR[changed] | {"takes": "bonus"}})
        assert (arena.act("Orc", "Claw", "Ash"), arena.said) == (None, [])


def test_a_stand_in_or_another_grip_of_a_weapon_takes_a_steps_place():
    more = {"Both": {"series": ["Claw", "Claw"], "stand_ins": ["Roar"]}, "Claw (two hands)": CLAW}
    arena = in_its_turn(BEAR | more)
    assert [bool(arena.act("Orc", each, "Ash")) for each in ("Claw (two hands)", "Roar", "Claw")] == [
        False,
        False,
        True,
    ]
    arena = in_its_turn(BEAR | {"Bite (hard)": hurting(12)})
    assert [bool(arena.act("Orc", each, "Ash")) for each in ("Bite (hard)", "Bite")] == [False, True]


def test_haste_gives_one_more_plain_attack():
    abilities = {"Claw": CLAW, "Roar": hurting(1), "Rock": CLAW | {"uses": "3"}, "Nip": CLAW | {"takes": "bonus"}}
    arena = in_its_turn(abilities).give("Orc", "Haste", "can take an extra action")
    tries = ("Claw", "Nip", "Nip", "Roar", "Rock", "Claw", "Claw")
    assert [arena.act("Orc", each, "Ash") is None for each in tries] == [True, True, False, False, False, True, False]


def test_what_forbids_casting_leaves_its_attacks():
    arena = in_its_turn({"Claw": CLAW, "Ray": {"casts": "Ray of Frost"}}).give("Orc", "Gagged", "no casting")
    with pytest.raises(RuleError, match="Gagged"):
        arena.act("Orc", "Ray", "Ash")
    assert arena.act("Orc", "Claw", "Ash") is None


def test_what_is_for_others_or_for_the_dead_is_refused_for_anyone_else():
    mend = {"heals": "3", "harmless": True, "others_only": True, "targets": 2}
    arena = in_its_turn({"Mend": mend, "Raise": {"casts": "Revivify"}})
    for ability, targets, cause in (("Mend", [], "somebody else"), ("Mend", ["Orc"], "else"), ("Raise", [], "Orc is")):
        with pytest.raises(RuleError, match=cause):
            arena.act("Orc", ability, *targets)
    assert arena.act("Orc", "Mend", "Orc", "Ash") is None


def test_an_ability_with_choices_asks_for_one_before_it_costs_anything():
    arena = in_its_turn({"Breath": {"choices": {"fire": hurting(3), "cold": hurting(5)}}})
    assert arena.act("Orc", "Breath", "Ash").answers == ("fire", "cold")
    assert (arena.act("Orc", "Breath", "Ash", choices=["cold"]), arena.wounds) == (None, {"Ash": 5})


def test_a_gms_dc_and_effect_replace_its_own():
    arena = in_its_turn({"Gaze": {"against": "wis save", "dc": 5, "area": True, "effects": {"name": "Prone"}}})
    arena.act("Orc", "Gaze", "Ash", "Bo", dc=18, effect="poisoned", faces=[17, 18])
    assert (arena.under("Ash"), arena.under("Bo"), told(arena, Defended)[0].check.dc) == (["Poisoned"], [], 18)


def test_a_gms_dc_is_its_attack_and_not_the_number_to_reach():
    """An Attack of 18 is rolled at +7, against AC 10."""
    for face, wounds in ((2, {}), (3, {"Ash": 1})):
        (arena := in_its_turn({})).act("Orc", "", "Ash", dc=18, faces=[face])
        assert arena.wounds == wounds


def test_a_gms_effect_is_timed_by_its_targets_turn():
    (arena := in_its_turn(BEAR)).act("Orc", "Roar", "Ash", effect="poisoned until its next turn")
    arena.run(turns.next_turn, arena["Bo"])
    assert arena.under("Ash") == ["Poisoned"]
    arena.run(turns.next_turn, arena["Ash"])
    assert arena.under("Ash") == []


def test_aiming_a_spell_again_takes_no_step_of_a_series():
    arena = in_its_turn(BEAR | {"Call": {"casts": "Spiritual Weapon", "takes": "bonus"}})
    arena.give("Orc", "Spiritual Weapon", source=arena["Orc"].id)
    assert [arena.act("Orc", each, "Ash") for each in ("Claw", "Call", "Bite")] == [None] * 3


@pytest.mark.parametrize(
    ("ability", "ends"), [(hurting(1), True), ({"against": "wis save"}, False), ({"heals": "1"}, False)]
)
def test_only_an_attack_or_damage_ends_an_invisibility(ability, ends):
    (arena := in_its_turn({"Zap": ability}).give("Orc", "Veil", ends_on=["attack"])).act("Orc", "Zap", "Ash")
    assert ("Veil" not in arena.under("Orc")) == ends


def test_a_lasting_spell_is_aimed_again_for_what_it_says_and_keeps_its_choice():
    arena = in_its_turn({"Call": {"casts": "Spirit Guardians", "uses": "2"}})
    arena.give("Orc", "Spirit Guardians (radiant)", source=arena["Ash"].id)
    arena.act("Orc", "Call", "Ash", choices=["necrotic"])
    assert told(arena)[0].is_spell
    assert arena.act("Orc", "Call", "Bo", choices=["necrotic"]) is None
    assert (told(arena)[0].is_spell, budget.left(arena.scene, arena["Orc"], "Call")) == (False, 1)


@pytest.mark.parametrize(
    ("spell", "size", "casts"),
    [
        ("Moonbeam", None, 1),
        ("Moonbeam", (4, 4), 2),
        ("Gust of Wind", (4, 4), 1),
        ("Call Lightning", (4, 4), 1),
        ("Bless", None, 2),
    ],
)
def test_on_a_map_a_zone_that_acts_by_itself_is_cast_anew(spell, size, casts):
    arena = in_its_turn({"Call": {"casts": spell, "uses": "2"}}, size=size)
    for _ in range(2):
        assert arena.act("Orc", "Call", "Ash", overruled=True) is None
    assert budget.left(arena.scene, arena["Orc"], "Call") == 2 - casts
