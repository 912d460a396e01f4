"""What follows from a creature's effects, in any game."""

import pytest

from rules.character.effect import Effect
from rules.content.modifiers import parse_modifiers
from rules.engine.actions import Action
from rules.engine.outcomes import HitOutcome
from tests.support.arena import SWORDS
from tests.support.duels import deal, duel, typed_in
from tests.support.playing import hero, monster


def orc(modifiers="", game="5e", **keys):
    return duel(game, **keys).give("Orc", "Gift", modifiers)["Orc"]


@pytest.mark.parametrize(
    ("modifiers", "speed"),
    [
        ("+10 speed", 40),
        ("-50 speed", 0),
        ("no speed, +60 fly", 0),
        ("+60 fly", 60),
        ("half speed", 15),
        ("can move at quarter speed, +10 speed", 10),
        ("can double speed", 60),
        ("can double speed, half speed", 30),
        ("+50 speed, can at most double speed", 60),
        ("+20 speed, can at most double speed", 50),
    ],
)
def test_speed(modifiers, speed):
    assert orc(modifiers).profile.speed == speed


def test_who_flies():
    every = (orc(), orc("+1 fly"), orc(speeds={"fly": 30}), orc(speeds={"swim": 30}), typed_in())
    assert [bool(each.profile.flies) for each in every] == [False, True, True, False, False]


def test_the_furthest_sense_counts_in_the_dark():
    every = [orc(), orc("+30 darkvision"), orc("+90 least darkvision", senses={"darkvision": 60})]
    every += [orc(senses={"blindsight": 10, "scent": 99}), hero(race="Dwarf"), hero()]
    assert [each.profile.darkvision for each in every] == [0, 30, 90, 10, 60, 0]


def test_what_a_game_leaves_out_changes_nothing():
    vex = typed_in().profile
    assert (vex.melee_attack, vex.endures(None, None, 5, HitOutcome())) == ((Action(kind="attack"), 5), 0)


def test_the_undead_and_constructs_are_not_living():
    assert [orc(type=each).profile.types for each in ("undead", "fey")] == [{"undead"}, {"fey", "living"}]


def test_levels_of_a_condition():
    arena = duel().give("Orc", "Cursed").give("Orc", "Prone")
    for _ in range(3):
        arena.give("Orc", "Exhaustion")
    names = ("Exhaustion", "Cursed", "Prone", "Blinded", "Corroded Armor", "Unknown")
    assert [arena["Orc"].profile.levels_of(name) for name in names] == [3, 1, 1, 0, 0, 0]


def test_the_sixth_exhaustion_kills_even_by_hand():
    arena, level = duel(), Effect(name="Exhaustion").but(modifiers=parse_modifiers("-2 d20, -5 speed"))
    states = [deal(arena, "Orc", effects=(level,), never_kills=True).now(arena["Orc"]).state for _ in range(6)]
    assert states == ["up"] * 5 + ["dead"]


@pytest.mark.parametrize(
    ("name", "loss", "left", "brings"),
    [
        ("Ability Damaged", "-9 dex", 1, None),
        ("Ability Damaged", "-10 dex", 0, "Paralyzed"),
        ("Ability Drained", "-15 wis", 0, "Unconscious"),
        ("Clumsy", "-15 dex", 10, None),
    ],
)
def test_only_damage_and_drain_use_up_a_score(name, loss, left, brings):
    profile = hero().but(effects=[Effect(name=name).but(modifiers=parse_modifiers(loss))]).profile
    assert profile.score_left(loss[-3:]) == left and not profile.drained_to_death
    assert {"Paralyzed", "Unconscious"} & profile.conditions.keys() == {brings} - {None}


def test_the_loss_of_all_con_is_deadly_and_one_with_no_hit_dice_is_not_drained():
    drained = hero().but(effects=[Effect(name="Ability Drained").but(modifiers=parse_modifiers("-10 con"))])
    assert drained.profile.drained_to_death and not orc("-9 attack", SWORDS).profile.drained_to_death


def test_an_effect_counts_for_nothing_on_the_immune_or_without_what_it_needs():
    arena = duel(SWORDS).give("Orc", "Dodge").give("Orc", "Fear", "-1 ac", includes=("Shaken", "Dazzled"))
    assert arena["Orc"].profile.figures() == {"AC": "14", "Attack": "8", "Damage": "1"}
    assert arena.give("Orc", "Calm", "immune shaken")["Orc"].profile.attack.total == 10
    assert arena.give("Orc", "Dazed")["Orc"].profile.figures() == {"AC": "9", "Attack": "10", "Damage": "1"}
    assert arena.give("Orc", "Bold", "immune fear")["Orc"].profile.figures()["Attack"] == "11"


def test_an_immunity_lifts_no_old_drain():
    arena = duel(SWORDS, hit_dice=5).give("Orc", "Energy Drained").give("Orc", "Ward", "immune energy drained")
    assert arena["Orc"].profile.attack.total == 10


def test_a_singer_casts_nothing():
    def forbidden(sustained):
        return hero().but(effects=[Effect(name="Song", sustained=sustained)]).profile.stats.source("no", "casting")

    assert (forbidden("song"), forbidden("concentration")) == ("Song", "")


def test_a_monster_in_another_form_keeps_its_name_and_hit_points():
    changed = duel(modifiers="immune fire").give("Orc", "Polymorph", becomes="Wolf")["Orc"].profile
    assert (changed.monster.name, changed.max_hp, changed.speed, changed.form.name) == ("Orc", 100, 40, "Wolf")
    assert not changed.stats.source("immune", "fire")
    assert changed.under((Effect(name="Plain"),)).stats.source("immune", "fire")


def test_its_numbers_are_its_own_again_when_its_last_effect_ends():
    assert orc("+10 speed").but(effects=()).profile.speed == 30


def test_a_condition_that_comes_by_two_ways_is_listed_once():
    both = Effect(name="Sleep", includes=("Paralyzed", "Stunned", "Sleep"))
    assert sorted(each.name for each in orc().profile.included(both)) == ["Incapacitated", "Paralyzed", "Stunned"]


def test_a_profile_is_shared_only_once_it_has_its_form():
    """Another thread may ask for the same one at any moment, and would keep what it worked out."""
    ogre, effects = monster("Ogre").profile, (Effect(name="Change", becomes="Wolf"),)
    waiting, seen = [effects], []

    class Interrupted(type(ogre)):
        def _take_form(self, *form):
            if waiting:
                seen.append(shared.under(waiting.pop()).form)
            super()._take_form(*form)

    shared = Interrupted(ogre.book, ogre.monster)
    assert seen == [shared.under(effects).form] != [None]
