import pytest

from rules.character.effect import RepeatedSave
from rules.content.durations import HOUR
from rules.engine import budget, companions, rest
from rules.engine.events import Healed, HealthChanged
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena, block
from tests.support.duels import told
from tests.support.fifth_play import hero as of_class
from tests.support.playing import hero

POISON = {"rounds": 10, "save": RepeatedSave(against="fortitude", dc=99, at="its end"), "bleeds_at": "failed save"}


def camp():
    return Arena(SWORDS, None).join(hero("hd 3"))


def rested(arena, kind, name="Vex", faces=()):
    arena.run(rest.rest, [arena[name]], kind, 0, faces=faces)
    return arena


@pytest.mark.parametrize(
    ("name", "keys", "after_a_pause", "after_a_respite"),
    [
        ("Plain", {}, ["Plain"], ["Plain"]),
        ("Cut", {"bleeds": "1"}, [], []),
        ("Song", {"sustained": "song", "lingers": 5}, [], []),
        ("Echo", {"lingers": 5, "rounds": 9 * HOUR}, [], []),
        ("Spell", {"rounds": 8 * HOUR + 1}, ["Spell"], ["Spell"]),
        ("Curse", {"rest": "respite"}, ["Curse"], []),
        ("Exhausted", {}, ["Fatigued"], []),
        ("Waves", {"includes": ("Fatigued",)}, ["Waves"], []),
        ("Waves", {"includes": ("Fatigued",), "rounds": 9 * HOUR}, ["Waves"], ["Waves"]),
        ("Waves", {"includes": ("Fatigued",), "modifiers": "-1 ac"}, ["Waves"], ["Waves"]),
    ],
)
def test_what_each_rest_ends(name, keys, after_a_pause, after_a_respite):
    after = [rested(camp().give("Vex", name, **keys), kind).under("Vex") for kind in ("pause", "respite")]
    assert after == [after_a_pause, after_a_respite]


@pytest.mark.parametrize(("kind", "levels", "wounds"), [("pause", 2, (3, 4)), ("respite", 1, (0, 0))])
def test_a_long_rest_lifts_one_exhaustion_and_heals_what_was_summoned(kind, levels, wounds):
    arena = Arena(size=None).join(of_class("Fighter")).give("Hero", "Exhaustion").give("Hero", "Exhaustion")
    budget.spend(arena.scene, arena["Hero"], "Second Wind", 2)
    rested(arena.give("Hero", "Cursed", wounds=(3, 4)), kind, "Hero")
    assert (arena["Hero"].profile.levels_of("Exhaustion"), arena["Hero"].effect("Cursed").wounds) == (levels, wounds)
    assert budget.left(arena.scene, arena["Hero"], "Second Wind") == 3 - levels


@pytest.mark.parametrize(
    ("kind", "under", "hp", "roars"), [("pause", ["Spell", "Fatigued"], 5, 0), ("respite", [], 100, 1)]
)
def test_companions_rest_with_their_owner_but_the_dead_stay_dead(kind, under, hp, roars):
    arena = camp()
    for name in ("Pup", "Cub"):
        companions.add(arena.scene, arena["Vex"], block(name, abilities={"Roar": {"uses": "1"}}))
    arena.give("Pup", "Spell", rounds=2 * HOUR).give("Pup", "Fatigued").give("Pup", "Bleeding")
    budget.spend(arena.set_hp("Pup", 5).kill("Cub").scene, arena["Pup"], "Roar")
    rested(arena, kind)
    assert (arena.under("Pup"), arena["Pup"].hp, budget.left(arena.scene, arena["Pup"], "Roar")) == (under, hp, roars)
    assert arena["Cub"].state == "dead"


def test_a_save_that_falls_due_is_rolled_at_once():
    arena = camp().give("Vex", "Venom", bleeds="3", **POISON)
    arena.run(rest.pass_time, [arena["Vex"]], 10, faces=[2])
    assert arena.wounds == {"Vex": 3}
    assert rested(arena.give("Vex", "Venom", bleeds="3", **POISON), "pause", faces=[2]).wounds == {"Vex": 6}


def test_one_whom_the_time_leaves_dying_gets_nothing_from_a_pause():
    arena = camp().give("Vex", "Rage", "+9 max hp", rounds=5).give("Vex", "Bleeding").set_hp("Vex", 1)
    assert (rested(arena, "pause")["Vex"].state, arena.under("Vex")) == ("dying", ["Bleeding"])


@pytest.mark.parametrize(
    ("rounds", "faces", "words"), [(HOUR, [1], "1 hour"), (2 * HOUR, [2], "2 hours"), (2 * HOUR - 1, [2], None)]
)
def test_the_stable_wake_if_1d4_hours_have_passed(rounds, faces, words):
    arena = camp().set_hp("Vex", 0, stable=True)
    arena.run(rest.pass_time, [arena["Vex"]], rounds, faces=faces)
    assert [each.words.partition("after ")[2] for each in told(arena, HealthChanged)] == [words] * bool(words)
    assert arena["Vex"].hp == bool(words) and arena.scene.rng.sides == [4]


def test_one_may_spend_all_hit_dice_and_no_more_and_the_dead_do_not_rest():
    rest.check_rest(fighter := of_class("Fighter"), "pause", 1)
    with pytest.raises(RuleError, match="1 Hit Die left"):
        rest.check_rest(fighter, "pause", 2)
    with pytest.raises(RuleError, match="is dead"):
        rest.check_rest(camp().give("Vex", "Plain").kill("Vex")["Vex"], "pause")


@pytest.mark.parametrize(("rounds", "healed"), [(0, 0), (2, 2)])
def test_an_effect_heals_only_for_the_rounds_that_it_has_left(rounds, healed):
    arena = Arena(SWORDS, None).join(hero("hd 3")).set_hp("Vex", 1).give("Vex", "Vigor", regains="1", rounds=rounds)
    done = arena.run(rest.pass_time, [arena["Vex"]], 10)
    assert (arena["Vex"].hp, bool(done.of(Healed))) == (1 + healed, bool(healed))
