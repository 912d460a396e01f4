"""Checks, defences rolled on request, the basic actions, and breaking free."""

import pytest

from rules.engine import budget, checks, play, turns
from rules.engine.actions import Action
from rules.engine.events import Checked, Defended
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena
from tests.support.duels import FREEFORM, duel, says, told, typed_in
from tests.support.fifth_play import hero as of_class
from tests.support.playing import hero


def in_turn(arena=None, name="Ash"):
    arena = arena or duel()
    arena.run(turns.next_turn, arena[name])
    return arena


def left(arena, *pools):
    return [budget.left(arena.scene, arena["Ash"], pool) for pool in pools]


@pytest.mark.parametrize(
    ("typed", "name", "occasions"),
    [
        ("Will, vs. Fear", "Will", {"fear"}),
        ("will against fear or poison", "will", {"fear or poison", "fear", "poison"}),
        ("dex save in the aura", "dex save", {"the aura"}),
        ("search for traps", "search for traps", set()),
    ],
)
def test_an_occasion_may_follow_a_rolls_name(typed, name, occasions):
    action = checks.with_occasions(typed_in(search_for_traps=3), Action(kind="check", name=typed))
    assert (action.name, set(action.occasions)) == (name, occasions)


@pytest.mark.parametrize(
    ("game", "name", "dc", "face", "total", "held"),
    [
        (SWORDS, "ac", 99, 20, 19, True),
        (SWORDS, "ac", None, 20, 19, None),
        ("5e", "dex save", 99, 20, 20, False),
        ("5e", "dex save", 5, 5, 5, True),
    ],
)
@pytest.mark.parametrize("kind", ["defend", "check"])
def test_a_defence_on_request(kind, game, name, dc, face, total, held):
    arena = duel(game).give("Ash", "Luck", ends_on=("save",))
    arena.act("Ash", name, kind=kind, dc=dc, faces=[face])
    assert [(each.check.total, each.held) for each in told(arena, Defended)] == [(total, held)]
    assert bool(arena.under("Ash")) == (name == "ac")


def test_the_paralyzed_fail_whatever_they_roll():
    (arena := duel().give("Ash", "Paralyzed")).act("Ash", "dex save", kind="defend", dc=5, faces=[20])
    [save] = told(arena, Defended)
    assert (save.held, save.check.success) == (False, False) and says(arena, "fails every Dex save")


@pytest.mark.parametrize(
    ("kind", "name", "targets", "words"),
    [
        ("defend", "ac", [], "AC is not rolled"),
        ("check", "hp", [], "hp is not rolled"),
        ("check", "medicine", ["Ash", "Orc"], "one at a time"),
        ("check", "medicine", ["Ash"], "neither dying nor bleeding"),
        ("use", "help", [], "for somebody else"),
        ("use", "help", ["Vex"], "for somebody else"),
        ("use", "help", ["Ash", "Orc"], "reaches 1 target"),
        ("use", "dodge", ["Ash"], "not aimed at another"),
        ("use", "escape", [], "nothing that a check escapes"),
        ("use", "juggle", [], "power of Vex"),
        ("cast", "light", [], "keeps no spells"),
        ("strike", "", [], "no way to do that"),
    ],
)
def test_refusals(kind, name, targets, words):
    with pytest.raises(RuleError, match=words):
        duel(FREEFORM).join(typed_in(hp=9)).act("Vex", name, *targets, kind=kind)


@pytest.mark.parametrize(
    ("numbers", "more", "face", "state"),
    [
        ({}, {}, 10, "dying"),
        ({}, {}, 11, "stable"),
        ({}, {"dc": 11}, 11, "dying"),
        ({}, {"attribute": "cha"}, 6, "stable"),
        ({"medicine": 7}, {}, 3, "stable"),
    ],
)
def test_first_aid_is_wis_at_dc_10(numbers, more, face, state):
    arena = duel(FREEFORM).join(typed_in(**numbers)).set_hp("Ash", 0)
    arena.act("Vex", "medicine", "Ash", kind="check", faces=[face], **more)
    assert arena["Ash"].state == state


def test_first_aid_takes_an_action_and_stops_bleeding():
    arena = in_turn().ally("Bo").give("Bo", "Bleeding").give("Ash", "Help")
    arena.act("Ash", "Medicine", "Bo", kind="basic", faces=[2, 10])
    assert (arena.under("Bo"), arena.under("Ash"), arena.said, left(arena, "action")) == ([], [], [], [0])


def test_a_bonus_against_a_type_counts_in_a_check_on_one():
    (arena := duel(ash={"modifiers": "+2 insight checks against humanoid"})).act("Ash", "wis", "Orc", kind="check")
    assert told(arena, Checked)[0].check.bonus.total == 2


@pytest.mark.parametrize("name", ["Dodge", "Escape"])
def test_a_basic_action_needs_one_who_can_act_and_has_an_action(name):
    arena = in_turn().give("Ash", "Web", escape=99)
    assert arena.act("Ash", name, kind="use") is None
    assert "has used this turn's action" in arena.act("Ash", name, kind="use").text
    with pytest.raises(RuleError, match="under Stunned"):
        arena.give("Ash", "Stunned").act("Ash", name, kind="use", overruled=True)


@pytest.mark.parametrize(
    ("talent", "name", "spent"),
    [
        ("can dash quickly", "Dash", ["bonus", "action"]),
        ("can take an extra action", "Dash", ["extra action", "action"]),
        ("can take an extra action", "Dodge", ["action"]),
    ],
)
def test_what_a_basic_action_is_paid_with_first(talent, name, spent):
    arena = in_turn().give("Ash", "Quick", talent)
    for pool in spent:
        assert left(arena, pool) == [1] and arena.act("Ash", name, kind="basic") is None and left(arena, pool) == [0]
        assert says(arena, "takes the Dash action") == (name == "Dash")


@pytest.mark.parametrize(("dc", "face", "under"), [(None, 14, []), (None, 15, ["Hide (15)"]), (5, 5, ["Hide (5)"])])
def test_hiding_takes_stealth_at_dc_15_and_keeps_the_roll(dc, face, under):
    (arena := duel()).act("Ash", "Hide", kind="basic", dc=dc, faces=[face])
    assert arena.under("Ash") == under


def test_a_new_readied_action_replaces_the_last():
    arena = duel().give("Ash", "Plain")
    for choices, name in [(("shoot  it",), "Ready (shoot it)"), ((), "Ready (an action)")]:
        arena.act("Ash", "Ready", kind="basic", choices=choices)
        assert arena.under("Ash") == ["Plain", name]


@pytest.mark.parametrize(("face", "is_free"), [(6, False), (7, True)])
@pytest.mark.parametrize("holder", ["Orc", "Ash"])
def test_an_escape_takes_the_better_skill_and_any_bonus_against_the_hold(holder, face, is_free):
    arena = duel(ash={"bonuses": {"athletics": 1, "acrobatics": 4}, "modifiers": "+2 checks against restrained"})
    arena.give("Ash", "Luck", ends_on=("check",))
    arena.give("Ash", "Web", escape=13, includes=("Restrained",), source=arena[holder].id)
    arena.act("Ash", "escape", kind="use", faces=[face])
    assert (arena.under("Ash"), told(arena, Checked)[0].dc_hidden) == (["Web"] * (not is_free), holder == "Orc")


@pytest.mark.parametrize(
    ("held", "holder", "faces", "is_free"),
    [
        ("Vex", "Orc", [15], False),
        ("Vex", "Orc", [16], True),
        ("Orc", "Vex", [15], False),
        ("Orc", "Vex", [14], True),
        ("Vex", "Vex (2)", [9, 9], False),
        ("Vex", "Vex (2)", [9, 10], True),
    ],
)
def test_players_roll_a_grapples_contest_and_a_tie_keeps_the_hold(held, holder, faces, is_free):
    arena = duel(SWORDS, poor_save=15).join(hero("hd 1")).join(hero("hd 1", id="twin"))
    arena.give(held, "Grappling", escape=99, source=arena[holder].id).act(held, "escape", kind="use", faces=faces)
    assert bool(arena.under(held)) != is_free
    assert [each.who.is_character for each in told(arena, Checked)] == [True] * len(faces)


@pytest.mark.parametrize(("size", "gone", "stands"), [((9, 9), 15, True), ((9, 9), 20, False), (None, 30, True)])
def test_standing_up_takes_half_of_its_speed(size, gone, stands):
    arena = Arena(size=size).ally("Ash", "A1").give("Ash", "Prone")
    budget.move(arena.scene, arena["Ash"], gone)
    if stands:
        arena.act("Ash", "prone", kind="end")
        assert (arena.under("Ash"), budget.feet_left(arena.scene, arena["Ash"])) == ([], 0)
    else:
        with pytest.raises(RuleError, match="has 10 ft left"):
            arena.act("Ash", "prone", kind="end")


def test_one_with_no_speed_cannot_stand_up():
    with pytest.raises(RuleError, match="has 0 ft left"):
        Arena().ally("Ash", "A1").give("Ash", "Prone").give("Ash", "Grappled").act("Ash", "prone", kind="end")


@pytest.mark.parametrize(("at", "wounds"), [("removal", {"Ash": 3}), ("turn start", {})])
def test_pulling_a_weapon_out_hurts(at, wounds):
    (arena := duel().give("Ash", "Spear", bleeds="3", bleeds_at=at)).act("Ash", "spear", kind="end")
    assert (arena.wounds, budget.feet_left(arena.scene, arena["Ash"])) == (wounds, 30)


def test_a_panel_offers_each_way_out_of_an_effect():
    arena = duel().give("Ash", "Prone", ended_by="").give("Ash", "Web", escape=9).give("Ash", "Ice", ended_by="Thaw")
    arena.give("Ash", "Fly", source=arena["Ash"].id).give("Ash", "Luck", source=arena["Ash"].id, die="1d6")
    labels = [each.label for each in play.offers(arena["Ash"]).values()]
    assert labels[1:4] == ["💪 Escape", "Stand up", "Thaw"] and labels[-1] == "End Fly" and "End Luck" not in labels


@pytest.mark.parametrize(("name", "bonus"), [("dex save", 5), ("ac", 10 - 11)])
def test_an_aura_adds_to_a_save_on_request_and_not_to_ac(name, bonus):
    arena = Arena().join(of_class("Paladin", 6), "A1").ally("Ash", "A2")
    arena.act("Ash", name, kind="defend")
    assert told(arena, Defended)[0].check.bonus.total == bonus
