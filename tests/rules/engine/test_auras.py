"""A paladin's auras, by the SRD: 10 ft, and 30 from level 18. This paladin's Cha is +5."""

import pytest

from rules.content.modifiers import Modifier
from rules.engine import auras
from rules.engine.stats import Stat
from rules.games import hero_of
from tests.support.arena import Arena
from tests.support.fifth import seeded
from tests.support.fifth_play import hero


def save(arena, name, *own, occasions=()):
    return auras.with_auras(arena.scene, arena[name], Stat(own), frozenset(occasions))


@pytest.mark.parametrize(("level", "at", "bonus"), [(10, "C1", 5), (10, "D1", 0), (18, "G1", 5), (18, "H1", 0)])
def test_on_a_map_it_reaches_allies_within_its_range(level, at, bonus):
    arena = Arena().join(hero("Paladin", level), "A1").ally("Bo", at).foe("Orc", "C2")
    assert (save(arena, "Bo", occasions=["the aura"]).total, save(arena, "Bo").possible) == (bonus, ())
    assert auras.immunity(arena.scene, arena["Bo"], "Frightened") == ("Aura of Courage" if bonus else "")
    assert (auras.immunity(arena.scene, arena["Bo"], "Prone"), save(arena, "Orc").total) == ("", 0)


def test_it_stops_while_its_paladin_is_down_or_incapacitated():
    for stop in (lambda arena: arena.set_hp("Hero", 0), lambda arena: arena.give("Hero", "Incapacitated")):
        assert save(stop(Arena().join(hero("Paladin", 10), "A1").ally("Bo", "B1")), "Bo").total == 0


def test_of_two_auras_the_better_counts():
    arena = Arena().join(hero("Paladin", 10), "A1").ally("Bo", "B1")
    for own, total in ((2, 6), (5, 6), (7, 8)):
        parts = Modifier("saves", own, "Aura of Protection"), Modifier("saves", 1, "Ring")
        assert save(arena, "Bo", *parts).total == total


def test_of_two_paladins_the_one_with_more_charisma_counts():
    arena = Arena().join(hero_of(seeded("Paladin", 6), "other", 8), "A2").ally("Bo", "B1")
    assert save(arena, "Bo").total == 2  # From Cha 14.
    assert save(arena.join(hero("Paladin", 10), "A1"), "Bo").total == 5


def test_with_no_map_it_is_for_those_beside_the_same_foe_and_others_may_claim_it():
    arena = Arena(size=None).join(hero("Paladin", 10)).ally("Bo").ally("Cy").foe("Orc")
    arena.scene.engaged = {arena[each].id: arena["Orc"].id for each in ("Hero", "Bo")}
    assert [save(arena, each).total for each in ("Bo", "Cy", "Hero")] == [5, 0, 0]
    assert [each.amount for each in save(arena, "Cy").possible] == [5]
    assert not save(arena, "Cy", Modifier("saves", 5, "Aura of Protection")).possible
    assert save(arena, "Cy", occasions=["the aura"]).total == 5
    assert [auras.immunity(arena.scene, arena[each], "Frightened") for each in ("Bo", "Cy")] == ["Aura of Courage", ""]
