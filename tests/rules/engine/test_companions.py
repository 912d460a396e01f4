"""Keeping companions, by the limits of docs/creatures.md."""

import pytest

from rules.content.abilities import Ability
from rules.engine import companions, joining
from rules.engine.use import Use
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena, block
from tests.support.playing import hero

VEX, WOLF = hero(), block("Wolf", hit_dice=2)


def keeping(number, use=None):
    arena = Arena(SWORDS, None).join(VEX)
    for _ in range(number):
        companions.add(arena.scene, VEX, WOLF, use)
    return arena


def calling(number, stay, tier=None, **keys):
    return Use("Calling", Ability(summons_stay=stay, **keys), skill=3, tier=tier, creatures=(WOLF,) * number)


def test_ten_is_the_most_and_the_fight_must_have_room():
    arena = keeping(9)
    companions.require_room(arena.scene, VEX, 1)
    with pytest.raises(RuleError, match="10 companions at most, and Vex has 9"):
        companions.require_room(arena.scene, VEX, 2)
    with pytest.raises(RuleError, match="Wolf is not a character"):
        companions.require_room(arena.scene, arena["Wolf"], 1)
    joining.add(arena.scene, [block("Orc")] * 40)
    with pytest.raises(RuleError, match="holds 50"):
        companions.require_room(arena.scene, VEX, 1)


@pytest.mark.parametrize(
    ("has", "use", "cause"),
    [
        (1, calling(1, 2), None),
        (1, calling(2, 2, tier=1), "keeps 2 creatures, and Vex has Wolf"),
        (1, calling(1, 1), "keeps 1 creature"),
        (1, calling(1, 1, tier=1), None),
        (1, calling(2, 9, kept_hit_dice="2*skill"), None),
        (2, calling(2, 9, kept_hit_dice="2*skill"), "controls 6 Hit Dice with Calling, and that would make 8"),
    ],
)
def test_how_many_a_skill_or_a_spell_keeps(has, use, cause):
    arena = keeping(has, use)
    companions.add(arena.scene, VEX, block("Horse"))
    if cause:
        with pytest.raises(RuleError, match=cause):
            companions.require_place(arena.scene, VEX, use)
    else:
        companions.require_place(arena.scene, VEX, use)


def test_the_dead_give_way_to_new_ones_even_at_the_limit():
    arena = keeping(9, use := calling(1, 10))
    companions.add(arena.scene, VEX, block("Horse"))
    with pytest.raises(RuleError, match="10 companions at most"):
        companions.require_place(arena.scene, VEX, use)
    companions.require_place(arena.kill("Wolf 2").kill("Horse").scene, VEX, use)
    arena.run(companions.keep, VEX, use, "Ash")
    assert arena.said == ["Vex parts with Wolf 2", "Vex gains a companion: Ash (Wolf)", "Ash fights beside Vex"]
    assert [each.in_history for each in arena.scene.events] == [True, True, False]
    assert (len(arena.names), len(arena.scene.creatures), arena["Ash"].companion.bond) == (11, 11, "Calling")


def test_each_has_a_name_of_its_own():
    arena = keeping(3)
    assert arena.names == ["Vex", "Wolf", "Wolf 2", "Wolf 3"]
    for name in ("vex", "WOLF 2"):
        with pytest.raises(RuleError, match=f"is called {name} already"):
            companions.add(arena.scene, VEX, WOLF, name=name)


def test_only_one_that_is_not_the_books_is_stored_with_its_figures():
    scene = keeping(0).scene
    kinds = (scene.book.monsters.find("wolf"), WOLF)
    assert [companions.add(scene, VEX, each).companion.block for each in kinds] == [None, WOLF]
