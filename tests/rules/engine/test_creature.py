import pytest

from rules.character.model import Health
from tests.support.duels import duel, typed_in


@pytest.mark.parametrize(
    ("health", "hp", "state", "look"),
    [
        (Health(), 100, "up", "unhurt"),
        (Health(damage=49), 51, "up", "hurt"),
        (Health(damage=50), 50, "up", "bloodied"),
        (Health(damage=99), 1, "up", "bloodied"),
        (Health(damage=101), 0, "dying", "down"),
        (Health(damage=100, stable=True), 0, "stable", "down"),
        (Health(dead=True), 0, "dead", "down"),
    ],
)
def test_what_follows_from_its_health(health, hp, state, look):
    orc = duel()["Orc"].but(health)
    assert (orc.hp, orc.state, orc.look) == (hp, state, look)


def test_one_with_no_hit_points_is_up():
    assert typed_in().state == "up"


def test_hit_dice_left_are_never_below_0():
    orc = duel(hit_dice=3)["Orc"]
    assert [orc.but(Health(hit_dice_spent=spent)).hit_dice_left for spent in (1, 5)] == [2, 0]


def test_its_name_is_one_occasion_in_a_modifier():
    arena = duel().foe("Smoke and Fire").foe("Or")
    assert [arena[name].occasion for name in ("Smoke and Fire", "Or")] == ["smoke fire", "it"]


def test_the_third_failed_death_save_kills_at_0_hit_points():
    assert duel()["Orc"].failing(3) == Health(damage=100, dead=True)
