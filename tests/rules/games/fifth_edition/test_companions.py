"""What a steed or a summoned creature takes from its spell. The hero has Cha +5. The figures are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.character.model import Companion
from rules.games.fifth_edition import companions
from tests.support.fifth_play import BOOK, hero, mixed


def grown(owner, kind, bond, tier=None):
    companion = Companion(key="0000", name=kind, kind=kind, bond=bond, tier=tier)
    return companions.grown(owner.profile, companion, BOOK.monsters.find(kind))


@pytest.mark.parametrize(("slot", "level", "speeds"), [(None, 2, {}), (3, 3, {}), (4, 4, {"fly": 60})])
def test_a_steed_goes_by_the_slot(slot, level, speeds):
    steed = grown(hero("Paladin", 13), "Celestial Steed", "Find Steed", slot)
    slam, touch = steed.abilities["Slam"], steed.abilities["Healing Touch"]
    assert (steed.ac, steed.hp, steed.speeds) == (10 + level, 5 + 10 * level, speeds)
    assert (slam.bonus, slam.damage[0].dice, slam.heals, touch.heals) == (5 + 5, f"1d8+{level}", None, f"2d8+{level}")


@pytest.mark.parametrize(("bond", "may_attack"), [("Find Familiar", False), ("Wild Companion", False), (None, True)])
def test_a_familiar_does_not_attack(bond, may_attack):
    owl = grown(hero("Druid", 2), "Owl", bond)
    assert ("attacks" not in [each.to for each in owl.modifiers]) == may_attack


@pytest.mark.parametrize(("slot", "rends"), [(5, 2), (6, 3), (9, 4)])
def test_a_draconic_spirit_rends_once_for_every_two_levels(slot, rends):
    effect = Effect(name="Summon Dragon (cold)", tier=slot)
    spirit = hero("Sorcerer", 18).profile.summoned(BOOK.monsters.find("Draconic Spirit"), effect)
    series, rend, breath = (spirit.abilities[each] for each in ("Multiattack", "Rend", "Breath Weapon"))
    assert series.series == ("Rend",) * rends + ("Breath Weapon",)
    assert (rend.bonus, rend.damage[0].type, breath.dc, breath.damage[0].type) == (6 + 5, "piercing", 8 + 6 + 5, "cold")


def test_a_creature_with_a_stat_block_of_its_own_keeps_it():
    owlbear = BOOK.monsters.find("Owlbear")
    assert hero("Sorcerer", 18).profile.summoned(owlbear, Effect(name="Summon Dragon", tier=9)) == owlbear


def test_a_steed_attacks_with_the_class_that_called_it():
    assert grown(mixed(Wizard=1, Paladin=5), "Fey Steed", "Find Steed").abilities["Slam"].bonus == 3 + 5
