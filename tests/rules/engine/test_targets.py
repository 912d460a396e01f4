import pytest

from rules.content.abilities import Ability
from rules.engine import targets
from rules.errors import RuleError
from tests.support.duels import duel


def crowd():
    arena = duel().foe("Orc").foe("Orc", hidden=True).foe("Black Pudding").foe("Rice Pudding", hidden=True)
    return arena.foe("Wolf").foe("Ogre").foe("O-gre")


@pytest.mark.parametrize(
    ("text", "more", "found"),
    [
        ("ORC 2", {}, ["Orc 2"]),
        ("orc2", {}, ["Orc 2"]),
        ("ogre", {}, ["Ogre"]),
        ("wolf 1", {}, ["Wolf"]),
        ("wolves", {}, ["Wolf"]),
        ("orcs", {"by_gm": True}, ["Orc 1", "Orc 2"]),
        ("orcs", {"by_gm": True, "hidden_first": True}, ["Orc (hidden)"]),
        ("rice puddings", {"by_gm": True}, ["Rice Pudding"]),
        ("rice pudding", {}, []),
        ("rice pudding 0", {"by_gm": True}, []),
        ("allies", {}, ["Ash"]),
        ("?", {}, []),
    ],
)
def test_who_is_named(text, more, found):
    assert [each.name for each in targets.named(crowd().scene, text, **{"by_gm": False} | more)] == found


def test_part_of_a_name_means_the_hidden_only_if_nobody_in_sight_has_it():
    asked = [("pudding", True), ("rice", True), ("rice", False)]
    found = [[each.name for each in targets.partly_named(crowd().scene, *each)] for each in asked]
    assert found == [["Black Pudding"], ["Rice Pudding"], []]


@pytest.mark.parametrize(
    ("keys", "names", "refusal"),
    [
        ({"targets": 0}, ["Ash"], None),
        ({"targets": 0}, ["Ash", "Orc"], "not aimed at another"),
        ({}, ["Orc"], None),
        ({}, ["Ash", "Orc"], "reaches 1 target"),
        ({"shots": 2}, ["Ash", "Orc"], None),
        ({"area": True}, ["Ash", "Orc"], None),
    ],
)
def test_how_many_may_be_named(keys, names, refusal):
    arena = duel()
    arguments = "Zap", Ability(**keys), arena["Ash"], [arena[name] for name in names]
    if refusal:
        with pytest.raises(RuleError, match=refusal):
            targets.check_targets(*arguments)
    else:
        assert targets.check_targets(*arguments) is None


def test_nothing_is_spent_on_targets_that_are_all_dead():
    arena = duel().foe("Imp").kill("Orc").kill("Imp")
    for names in ([], ["Orc", "Ash"]):
        targets.require_alive([arena[name] for name in names])
    for names, words in [(["Orc"], "Orc is dead"), (["Orc", "Imp"], "Orc and Imp are dead")]:
        with pytest.raises(RuleError, match=words):
            targets.require_alive([arena[name] for name in names])


def situations(arena):
    return targets.situations(arena.scene, arena["Ash"], arena["Orc"]) - {"humanoid", "living", "orc"}


@pytest.mark.parametrize(
    ("name", "hp", "holding"),
    [
        ("Ash", 51, set()),
        ("Ash", 50, {"bloodied"}),
        ("Orc", 51, {"a hurt target"}),
        ("Orc", 50, {"a hurt target", "a bloodied target"}),
    ],
)
def test_bloodied_is_at_half_or_less(name, hp, holding):
    assert situations(duel().set_hp(name, hp)) == holding


@pytest.mark.parametrize(
    ("effect", "keys", "maker", "holding"),
    [
        ("Prone", {}, "Ash", {"a prone target"}),
        ("Grappled", {}, "Ash", {"a grappled target", "a held target"}),
        ("Grappled", {}, "Orc", {"a grappled target"}),
        ("Hex", {"marks": True}, "Ash", {"your mark"}),
        ("Hex", {"marks": True}, "Orc", set()),
        ("Slip", {"modifiers": "no dex bonus"}, "Ash", {"an opening"}),
    ],
)
def test_what_a_targets_effects_make_it(effect, keys, maker, holding):
    arena = duel().give("Orc", "Plain")
    assert situations(arena.give("Orc", effect, source=arena[maker].id, **keys)) == holding


def test_with_no_target_only_what_is_harmless_lands_on_its_user():
    asked = [({"harmless": True}, []), ({"harmless": True}, ["Orc"]), ({}, []), ({"targets": 0}, ["Orc"])]
    assert [targets.meant(Ability(**keys), "Ash", named) for keys, named in asked] == [["Ash"], ["Orc"], [], ["Ash"]]
