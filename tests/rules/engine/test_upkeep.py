"""What happens by itself as a turn begins and ends."""

import pytest

from rules.engine import budget, upkeep
from rules.engine.events import Defended, Healed, Rolled
from tests.support.arena import Arena, hurting

MOMENTS = {"turn start": upkeep.as_turn_begins, "turn end": upkeep.as_turn_ends}


def pair(**keys):
    return Arena(size=(4, 1)).foe("Orc", "A1", **keys).ally("Ash", "B1").foe("Gob", "C1")


@pytest.mark.parametrize("when", ["turn start", "turn end", "my turn start", "my turn end"])
def test_damage_each_round_comes_at_its_own_moment_of_its_bearers_or_its_makers_turn(when):
    for name in ("Orc", "Ash", "Gob"):
        for moment, rule in MOMENTS.items():
            arena = pair()
            arena.give("Orc", "Acid", bleeds="2", bleeds_at=when, source=arena["Ash"].id).run(rule, arena[name])
            is_due = (name, when) in (("Orc", moment), ("Ash", f"my {moment}"))
            assert arena.wounds == ({"Orc": 2} if is_due else {})


def test_its_dice_are_shown_never_heal_and_are_not_rolled_for_the_dead():
    arena = pair().give("Orc", "Acid", bleeds="1d6-3", save={"against": "con save", "dc": 30, "at": "turn start"})
    assert [each.total for each in arena.run(upkeep.as_turn_begins, arena["Orc"], faces=[5]).of(Rolled)] == [2]
    arena.run(upkeep.as_turn_begins, arena["Orc"], faces=[1])
    assert arena.wounds == {"Orc": 2}
    assert not arena.kill("Orc").run(upkeep.as_turn_begins, arena["Orc"]).events


@pytest.mark.parametrize("when", ["turn start", "turn end", "turn end or damage"])
def test_a_save_that_ends_an_effect_is_rolled_at_its_own_moment(when):
    for moment, rule in MOMENTS.items():
        arena = pair().give("Orc", "Dazed", save={"against": "wis save", "dc": 1, "at": when})
        rolled = arena.run(rule, arena["Orc"]).of(Defended)
        assert (len(rolled), arena.under("Orc")) == ((1, []) if moment in when else (0, ["Dazed"]))


@pytest.mark.parametrize(
    ("keys", "hp", "after"),
    [
        ({"heals": 5}, 50, 55),
        ({"heals": 5}, 0, 0),
        ({"regenerates": 3}, 0, 3),
        ({"regenerates": 3}, 100, 100),
        ({}, 9, 9),
    ],
)
def test_fast_healing_needs_it_up_and_regeneration_does_not(keys, hp, after):
    arena = pair(**keys).set_hp("Orc", hp)
    healed = arena.run(upkeep.as_turn_begins, arena["Orc"]).of(Healed)
    assert (arena["Orc"].hp, bool(healed)) == (after, after > hp)


def test_an_effect_heals_the_hurt_and_bolsters_anyone():
    for hp, after in ((90, 94), (100, 100)):
        arena = pair().set_hp("Orc", hp).give("Orc", "Vigor", regains="4", bolsters="2")
        healed = arena.run(upkeep.as_turn_begins, arena["Orc"]).of(Healed)
        assert (arena["Orc"].hp, arena["Orc"].health.temporary, bool(healed)) == (after, 2, hp < 100)


@pytest.mark.parametrize(("face", "is_gone"), [(3, False), (4, True)])
def test_blink_takes_it_away_on_a_4_or_more(face, is_gone):
    arena = pair().give("Orc", "Blink", "can blink")
    arena.run(upkeep.as_turn_ends, arena["Orc"], faces=[face])
    assert ("Blinked Out" in arena.under("Orc")) == is_gone


def test_a_turn_gives_back_its_movement():
    budget.move((arena := pair()).scene, arena["Orc"], 30)
    arena.run(upkeep.as_turn_begins, arena["Orc"])
    assert budget.feet_left(arena.scene, arena["Orc"]) == 30


@pytest.mark.parametrize(
    ("when", "name", "moment"), [("aura", "Ash", "turn start"), *((each, "Orc", each) for each in MOMENTS)]
)
def test_an_aura_goes_off_on_a_foes_turn_and_the_rest_on_its_own(when, name, moment):
    for other in ("Orc", "Ash", "Gob"):
        for key, rule in MOMENTS.items():
            arena = pair(abilities={"Heat": hurting(3, when=when, feet=10)})
            arena.run(rule, arena[other])
            assert arena.wounds == ({"Ash": 3} if (other, key) == (name, moment) else {})
