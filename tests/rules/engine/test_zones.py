"""A lasting area acts once a turn on whoever enters it or ends a turn in it: see docs/map.md."""

import pytest

from rules.engine import effects, expiring, hits, joining, movement, turns, zones
from rules.engine.events import Defended, Offered
from rules.engine.grid.squares import square_named
from tests.support.arena import Arena, hurting, squares
from tests.support.fifth_play import hero

LASTING = {"area": True, "shape": "cube 15", "feet": 60, "zone": True, "lasts": "1 minute", "concentration": True}
FIRE = hurting(3, **LASTING)


def laid(ability, at="F2", orc="J2", hidden=False):
    """Ash, at A2, has put its `Mist` on E1-G3."""
    arena = Arena().ally("Ash", "A2", abilities={"Mist": ability, "Haze": FIRE | {"concentration": False}})
    arena.foe("Orc", orc, hidden).ally("Bo", "C1")
    assert arena.act("Ash", "Mist", at=at) is None
    return arena


def walks(arena, name, to, faces=()):
    path = movement.way_to(arena.field, arena[name], square_named(to))
    return arena.run(lambda _: zones.move(arena.field, arena[name], path), faces=faces)


def test_it_acts_on_one_who_enters_or_passes_through_once_a_turn():
    arena = laid(FIRE)
    assert walks(arena, "Orc", "H2").returned and arena.wounds == {}
    assert walks(arena, "Orc", "G2").returned and (arena.wounds, arena.said[1:]) == ({"Orc": 3}, ["Orc enters Mist"])
    walks(arena, "Orc", "H2")
    walks(arena, "Orc", "D2")
    assert arena.wounds == {"Orc": 3}
    arena.run(turns.next_turn)
    walks(arena, "Orc", "H2")
    walks(arena, "Bo", "E1")
    assert arena.wounds == {"Orc": 6, "Bo": 3}
    assert arena.field.zones()[0].squares == squares("E1-G3")


def test_moving_inside_it_is_not_entering():
    arena = laid(FIRE, orc="G2")
    arena.run(turns.next_turn)
    walks(arena, "Orc", "F2")
    assert arena.wounds == {"Orc": 3}


def test_one_whom_the_casting_caught_is_not_struck_again_in_that_turn():
    arena = laid(FIRE, orc="G2")
    arena.run(zones.act_at, arena["Orc"], "turn end")
    assert arena.wounds == {"Orc": 3}


@pytest.mark.parametrize(("moment", "verb", "wounds"), [("turn start", "begins", [3, 3]), ("turn end", "ends", [0, 3])])
def test_it_acts_only_at_the_moments_that_it_names(moment, verb, wounds):
    arena, found, said = laid(FIRE | {"zone_acts": [moment]}), [], []
    walks(arena, "Orc", "G2")
    for step in (lambda scene: turns.next_turn(scene, arena["Orc"]), turns.end_turn):
        arena.run(step)
        found, said = [*found, arena["Orc"].health.damage], said + arena.said
    assert (found, said) == (wounds, [f"Orc {verb} a turn in Mist"])
    arena.run(turns.next_turn, arena["Bo"])
    arena.run(turns.end_turn)
    assert "Bo" not in arena.wounds


def test_its_save_is_against_the_dc_that_it_was_cast_with_and_its_caster_keeps_it():
    for face, wounds in ((14, {"Orc": 3}), (15, {})):
        arena = laid(FIRE | {"against": "dex save", "dc": 15})
        [save] = walks(arena, "Orc", "G2", [face]).of(Defended)
        assert (save.check.dc, arena.wounds, arena.under("Ash")) == (15, wounds, ["Mist"])


@pytest.mark.parametrize(
    ("faces", "wounds", "effects_left"),
    [([15], {}, ["Mist"]), ([14, 10], {"Ash": 3}, ["Mist"]), ([14, 9], {"Ash": 3}, [])],
)
def test_its_own_caster_gets_the_save_too_and_may_lose_concentration(faces, wounds, effects_left):
    arena = laid(FIRE | {"against": "dex save", "dc": 15})
    walks(arena, "Ash", "E2", faces)
    assert (arena.wounds, arena.under("Ash")) == (wounds, effects_left)


@pytest.mark.parametrize(("face", "lost"), [(1, 8), (20, 4)])
def test_a_druid_caught_in_their_own_moonbeam_saves_for_half(face, lost):
    arena = Arena().join(hero("Druid", 3), "B2")
    arena.act("Hero", "Moonbeam", kind="cast", at="B2", overruled=True, faces=[4, 4])
    [waiting] = [each.pending for each in arena.scene.events if isinstance(each, Offered)]
    arena.run(hits.answer, arena["Hero"], [waiting], faces=[face])
    assert (arena.wounds, arena.under("Hero")) == ({"Hero": lost}, ["Moonbeam"])


def test_being_struck_by_it_does_not_start_its_time_again():
    arena = laid(FIRE)
    expiring.run_down(arena.scene, arena["Ash"], 4)
    walks(arena, "Orc", "G2")
    assert arena["Ash"].effect("Mist").rounds == 6


def test_one_that_holds_asks_no_second_save_of_whom_it_holds():
    arena = laid(LASTING | {"against": "dex save", "dc": 30, "effects": {"modifiers": "-1 ac"}})
    assert walks(arena, "Orc", "G2").of(Defended) and walks(arena, "Ash", "E2").of(Defended)
    arena.run(turns.next_turn, arena["Orc"])
    assert not arena.run(turns.end_turn).of(Defended)


def test_one_with_only_a_save_or_only_an_effect_acts_and_a_fog_does_not():
    for keys, acts in (({"against": "dex save"}, 1), ({"effects": {"modifiers": "-1 ac"}}, 1), ({"targets": 0}, 0)):
        walks(arena := laid(LASTING | keys), "Orc", "G2")
        assert arena.said.count("Orc enters Mist") == acts
    walks(arena := laid(FIRE | {"targets": 0}), "Orc", "G2")
    assert "Orc enters Mist" not in arena.said


def test_a_harmless_one_is_for_friends_and_one_that_spares_them_is_for_foes():
    healing = LASTING | {"heals": "3", "harmless": True}
    for ability, wounds in ((healing, {"Orc": 10, "Bo": 7}), (FIRE | {"spares_allies": "1"}, {"Orc": 13, "Bo": 10})):
        arena = laid(ability).set_hp("Orc", 90).set_hp("Bo", 90)
        walks(arena, "Orc", "G2")
        walks(arena, "Bo", "E1")
        assert (arena.wounds, "Bo enters Mist" in arena.said) == (wounds, ability is healing)


def test_it_leaves_the_dead_alone():
    arena = laid(FIRE, orc="G2").kill("Orc")
    arena.run(turns.next_turn)
    assert not arena.run(zones.act_at, arena["Orc"], "turn end").events


def test_it_harms_a_hidden_foe_in_silence():
    arena = laid(FIRE, hidden=True)
    walks(arena, "Orc", "G2")
    assert (arena.wounds, arena.said[1:]) == ({"Orc": 3}, [])


def test_a_move_that_it_ends_has_failed():
    assert not walks(laid(FIRE).set_hp("Orc", 3), "Orc", "G2").returned


@pytest.mark.parametrize("shape", ["emanation 10", "sphere 10"])
def test_one_that_moves_with_its_caster_catches_the_foes_that_it_comes_to(shape):
    arena = (
        laid(FIRE | {"shape": shape, "feet": 0}, at="", orc="C4")
        .foe("Gob", "E4")
        .foe("Imp", "E3", hidden=True)
        .ally("Cy", "E1")
    )
    arena.foe("Rat", "B4", hidden=True).run(turns.next_turn)
    walks(arena, "Bo", "B1")
    assert arena.wounds == {"Orc": 3}
    walks(arena, "Ash", "C2")
    assert (arena.wounds, arena.said[1:]) == ({"Orc": 3, "Gob": 3, "Imp": 3}, ["Gob is caught in Mist"])
    assert arena.field.zones()[0].squares == squares("A1-E4") - squares("C2")


def test_each_area_keeps_its_own_count_and_a_new_casting_replaces_only_its_own():
    arena = laid(FIRE)
    arena.act("Ash", "Haze", at="K11")
    arena.act("Ash", "Haze", at="F2")
    assert [(each.name, each.squares) for each in arena.field.map.zones] == [
        (name, squares("E1-G3")) for name in ("Mist", "Haze")
    ]
    walks(arena, "Orc", "G2")
    assert arena.wounds == {"Orc": 6}


def test_it_goes_with_its_effect_or_its_caster_and_forgets_whoever_leaves():
    arena = laid(FIRE, orc="G2")
    walks(arena, "Bo", "E1")
    joining.remove(arena.scene, [arena["Orc"]])
    assert list(arena.fight.map.zones[0].struck) == [arena["Bo"].id]
    assert set(arena.fight.map.tokens) == {arena["Ash"].id, arena["Bo"].id}
    assert not arena.fight.without(arena["Ash"].id).map.zones
    effects.end(arena.scene, arena["Ash"], arena["Ash"].effect("Mist"))
    assert not arena.field.zones()
    arena.field.settle()
    assert not arena.fight.map.zones
