import pytest

from rules.character.model import Item
from rules.engine import supplies
from rules.engine.actions import Action
from tests.support.playing import act, carrying, hero

ATTACK = Action(kind="attack")


def archer(arrows):
    return carrying(hero(), [Item(name="Rope"), *[Item(name="Arrows", quantity=arrows or 1)] * bool(arrows)])


def shoot(who, shots):
    return act(lambda scene: supplies.shoot(scene, who, "Arrows", shots), [who])


@pytest.mark.parametrize(
    ("had", "shots", "left", "words"),
    [
        (5, 0, 5, []),
        (5, 1, 4, ["uses Arrows, leaving 4"]),
        (5, 2, 3, ["uses Arrows ×2, leaving 3"]),
        (2, 3, 0, ["uses Arrows ×2, leaving none"]),
        (0, 1, None, []),
    ],
)
def test_only_one_who_lists_ammunition_uses_it_up(had, shots, left, words):
    result = shoot(who := archer(had), shots)
    assert supplies.shots_left(result.now(who), "Arrows") == left
    assert [each.words for each in result.events if each.in_history] == words
    assert bool(supplies.obstacle(result.now(who), ATTACK, "", "Arrows")) == (left == 0)


def test_a_weapon_that_is_lacking_takes_a_gms_leave():
    assert "does not carry Longbow" in supplies.obstacle(hero(), ATTACK, "Longbow", "").text
    assert supplies.obstacle(hero(), ATTACK.but(overruled=True), "Longbow", "") is None
    assert supplies.obstacle(archer(1), ATTACK, "", "") is None
