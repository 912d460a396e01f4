"""One effect from two sources: each keeps its own maker, end and save, and they do not add up."""

import pytest

from rules.engine import manual
from rules.errors import RuleError
from tests.support.fifth_play import Bout, hero


def titles(bout, name="Hero"):
    return [each.title for each in bout[name].effects]


def strike(bout, by, ability, faces=(15,)):
    return bout.do("strike", ability, "Hero", by=by, faces=faces, overruled=True)


def remove(bout, text):
    bout._do(lambda scene: manual.remove_effect(scene, bout["Hero"], [bout["Hero"]], text))


@pytest.fixture
def held():
    bout = Bout(hero("Fighter", 9), monsters="2 Giant Crab")
    for crab in bout.foes:
        strike(bout, crab, "Claw", [19])
    return bout


@pytest.mark.parametrize(("dead", "left"), [(1, 2), (2, 1)])
def test_each_grappler_has_a_hold_of_its_own(held, dead, left):
    assert titles(held) == ["Grappled by Giant Crab 1", "Grappled by Giant Crab 2"]
    held.hp(f"Giant Crab {dead}", "=0")
    assert titles(held) == [f"Grappled by Giant Crab {left}"] and held["Hero"].profile.speed == 0


def test_one_escape_breaks_one_hold(held):
    held.do("use", "Escape", faces=[20])
    assert titles(held) == ["Grappled by Giant Crab 1"]


@pytest.mark.parametrize(("text", "left"), [("grappled", 0), ("grappled by giant crab 1", 1), ("crab 2", 1)])
def test_a_condition_is_removed_whole_or_by_its_maker(held, text, left):
    remove(held, text)
    assert len(titles(held)) == left


def test_a_second_grab_by_one_creature_is_no_second_hold(held):
    strike(held, "Giant Crab 1", "Claw", [19])
    assert len(titles(held)) == 2


def test_a_short_poison_does_not_lend_its_terms_to_a_long_one():
    bout = Bout(hero("Fighter", 9), monsters="Death Dog, Bone Devil")
    strike(bout, "Death Dog", "Bite", [19, 1, 1])
    strike(bout, "Bone Devil", "Infernal Sting")
    assert bout["Hero"].profile.stats.source("no", "healing")
    bout.turn("Bone Devil")
    assert titles(bout) == ["Poisoned by Death Dog"] and not bout["Hero"].profile.stats.source("no", "healing")


def test_a_save_ends_only_the_one_that_it_is_against():
    bout = Bout(hero("Fighter", 5), monsters="Otyugh, Vrock")
    strike(bout, "Otyugh", "Bite")
    strike(bout, "Vrock", "Spores", [1])
    bout.turn("Otyugh", faces=[20])
    assert titles(bout) == ["Poisoned by Otyugh"]


def test_a_cure_ends_each_one():
    bout = Bout(hero("Cleric", 11, spells="Lesser Restoration"), monsters="Otyugh, Vrock")
    strike(bout, "Otyugh", "Bite")
    strike(bout, "Vrock", "Spores", [1])
    bout.do("cast", "Lesser Restoration", "Hero", choice="poisoned")
    assert titles(bout) == []


def test_those_that_differ_only_in_time_are_one():
    bout = Bout(hero("Fighter", 9), monsters="2 Wolf, 2 Lion")
    for name in bout.foes:
        strike(bout, name, *(("Bite", [19]) if "Wolf" in name else ("Roar", [1])))
    assert sorted(titles(bout)) == ["Frightened", "Prone"]


def test_each_stirge_drinks_on_its_own_turn():
    bout = Bout(hero("Fighter", 9), monsters="2 Stirge")
    for name in bout.foes:
        strike(bout, name, "Proboscis", [19])
    for name in bout.foes:
        before = bout["Hero"]
        assert bout.turn(name, faces=[2, 3]).lost(before) == 5


def test_one_who_holds_a_person_can_be_held():
    bout = Bout(hero("Sorcerer", 5, spells="Hold Person"), monsters="2 Cultist Fanatic")
    bout.do("cast", "Hold Person", "Cultist Fanatic 1", faces=[1])
    strike(bout, "Cultist Fanatic 2", "Hold Person", [1])
    assert "Paralyzed" in bout["Hero"].profile.conditions and titles(bout, "Cultist Fanatic 1") == []


@pytest.fixture
def hasted():
    """Hero keeps a Haste up on Mo, and is under Wu's."""
    bout = Bout(*(hero("Sorcerer", 5, spells="Haste", id=name) for name in ("hero", "wu", "mo")))
    bout.do("cast", "Haste", "Mo")
    bout.do("cast", "Haste", "Hero", by="Wu")
    return bout


def test_losing_concentration_leaves_the_same_spell_of_another(hasted):
    hasted.hp("Hero", "-1", faces=[1])
    assert titles(hasted) == ["Haste by Wu"] and titles(hasted, "Mo") == ["Lethargic"]


def test_removing_one_of_two_spells_asks_which(hasted):
    with pytest.raises(RuleError, match="Haste by Hero or Haste by Wu"):
        remove(hasted, "haste")


def test_one_spell_from_two_casters_counts_once_and_outlasts_either():
    bout = Bout(*(hero("Cleric", 5, spells="Shield of Faith", id=name) for name in ("hero", "wu", "mo")))
    plain = bout["Hero"].profile.defence("ac").total
    for name in ("Wu", "Mo"):
        bout.do("cast", "Shield of Faith", "Hero", by=name)
    for name in ("Mo", "Wu"):
        assert bout["Hero"].profile.defence("ac").total == plain + 2
        bout.hp(name, "=0")
    assert bout["Hero"].profile.defence("ac").total == plain


@pytest.mark.parametrize(
    ("options", "faces", "burnt"),
    [("single", [15, 1, 1, 4], 4), ("single", [1], 0), ("shove", [1], 0)],
    ids=["a hit", "a graze", "a shove"],
)
def test_only_a_landed_attack_roll_is_struck_back_at(options, faces, burnt):
    bout = Bout(hero("Fighter", gear="Greatsword", masteries="Greatsword"), monsters="Black Pudding")
    before, weapon = bout["Hero"], "Unarmed Strike" if options == "shove" else "Greatsword"
    assert bout.do("attack", weapon, "Black Pudding", options=options, faces=faces).lost(before) == burnt


def test_a_killing_blow_is_struck_back_at():
    bout = Bout(hero("Fighter", gear="Club"), monsters="Black Pudding")
    bout.hp("Black Pudding", "=1")
    before = bout["Hero"]
    assert bout.do("attack", "Club", "Black Pudding", faces=[15, 1, 4]).lost(before) == 4
    assert bout["Black Pudding"].state == "dead"
