"""Choosing the creature that an ability gives."""

import pytest

from rules.content.abilities import Ability
from rules.engine import choosing, companions
from rules.engine.actions import Action
from rules.engine.fight import MAX_COMBATANTS
from rules.errors import RuleError
from tests.support.duels import duel, zap_of
from tests.support.fifth_play import hero

BEASTS = {"creatures": {"names": ["Rat", "Wolf", "Brown Bear", "Cat"], "up_to_target": "cr"}}
PACK = {"creatures": {"names": ["Wolf"]}, "how_many": "3", "summons_stay": 9}


def choose(ability, *choices, target=None, arena=None, **keys):
    arena = (arena or duel(cr=0.25)).join(hero("Wizard"))
    action, targets = Action(kind="use", choices=choices), [arena[target]] if target else []
    return choosing.choose(arena.scene, arena["Hero"], zap_of(ability, **keys), action, targets)


def test_the_strongest_that_its_target_allows_is_offered_first():
    assert choose(BEASTS).answers == ("brown bear", "wolf", "cat", "rat")
    assert choose(BEASTS, target="Orc").answers == ("wolf", "cat", "rat")
    ability = Ability(**BEASTS, choices={"big": {"note": "Large"}})
    assert list(choosing.glosses(duel(cr=0)["Orc"].profile, ability, 1).values()) == ["Large", *["tiny, CR 0"] * 2]


@pytest.mark.parametrize(("typed", "number"), [("wolf", 3), ("1 wolf", 1), ("2 wolves", 2), ("3 wolves", 3)])
def test_with_no_number_it_gives_as_many_as_it_can(typed, number):
    use = choose(PACK, "rat", "cat", typed)
    assert (use.choice, [each.name for each in use.creatures]) == ("wolf", ["Wolf"] * number)


@pytest.mark.parametrize(
    ("ability", "choices", "words"),
    [
        (BEASTS, ["zzz"], "It can be wolf, cat or rat"),
        (BEASTS, ["ogre"], "not a creature that Zap gives"),
        (BEASTS, ["rat, cat"], "not a creature that Zap gives"),
        (BEASTS, ["brown bear"], "is CR 1, and the most is 1/4"),
        (PACK, ["4 wolves"], "3 creatures of that kind"),
        (PACK | {"summons_stay": 2}, ["3 wolves"], "2 creatures of that kind"),
        ({"creatures": {"names": ["Rat"], "from_score": 2}}, [], "No creature is weak enough"),
        ({"effects": [{}, {"becomes": "choice"}]}, [], "knows no form"),
    ],
)
def test_refusals(ability, choices, words):
    with pytest.raises(RuleError, match=words):
        choose(ability, *choices, target="Orc")


def test_the_best_list_that_a_creature_is_on_counts():
    lists = [{"names": ["Wolf"], "from_score": 9}, {"names": ["Wolf"], "most_hit_dice": "5"}]
    lists.append({"names": ["Wolf"], "most_hit_dice": "3"})
    arena, most = duel(), 5 // duel().scene.book.monsters.find("Wolf").level
    assert len(choose(PACK | {"creatures": lists}, f"{most} wolves", arena=arena).creatures) == most
    with pytest.raises(RuleError, match="of that kind at most"):
        choose(PACK | {"creatures": lists}, f"{most + 1} wolves")


def test_a_summoning_needs_room_for_all_and_nothing_else_does():
    assert choose({"summons": "Rat", "how_many": str(MAX_COMBATANTS - 3)}) and choose({"how_many": "99"})
    assert choose({"effects": {"becomes": "choice"}}, tier=2)
    with pytest.raises(RuleError, match=str(MAX_COMBATANTS)):
        choose({"summons": "Rat", "how_many": str(MAX_COMBATANTS - 2)})


def test_it_gives_no_more_than_its_user_can_keep():
    assert len(choose(PACK | {"summons_stay": 2}, "wolf").creatures) == 2


def test_no_more_are_chosen_while_its_user_keeps_all_that_it_can():
    arena = duel().join(hero("Wizard"))
    use = zap_of(PACK | {"summons_stay": 1})
    companions.add(arena.scene, arena["Hero"], arena.scene.book.monsters.find("Wolf"), use)
    with pytest.raises(RuleError, match="keeps 1 creature"):
        choosing.choose(arena.scene, arena["Hero"], use, Action(kind="use", choices=("wolf",)))
