import pytest

from rules import dice
from rules.engine.rolls import D20, Recording, RollOptions, RollUnder, die, once, roll_check, roll_d20
from tests.support.duels import stat
from tests.support.table import Loaded


def rolled(bonus, *faces, dc=None, **options):
    check = roll_check(bonus, dc, rng := Loaded(*faces), RollOptions(**options))
    assert not rng.faces and set(rng.sides[: len(check.d20.faces)]) == {20}
    return check


@pytest.mark.parametrize(
    ("face", "dc", "success", "lands"),
    [
        (10, 13, True, True),
        (9, 13, False, False),
        (20, 99, False, True),
        (19, 99, False, False),
        (1, 0, True, False),
        (2, 0, True, True),
        (10, None, None, None),
        (20, None, None, True),
    ],
)
def test_a_total_must_reach_the_dc_and_only_an_attack_goes_by_a_20_or_a_1(face, dc, success, lands):
    check = rolled(stat(3), face, dc=dc)
    assert (check.total, check.success, check.lands) == (face + 3, success, lands)


@pytest.mark.parametrize(
    ("modifiers", "mode", "faces", "kept"),
    [
        ("advantage attack", None, (4, 20), 20),
        ("disadvantage attack", None, (20, 4), 4),
        ("", "advantage", (4, 15), 15),
        ("", "disadvantage", (15, 4), 4),
        ("advantage attack", "advantage", (4, 15), 15),
        ("advantage attack", "disadvantage", (9,), 9),
        ("advantage attack, disadvantage attack", "advantage", (9,), 9),
        ("advantage attack, advantage d20, disadvantage attack", None, (9,), 9),
    ],
)
def test_advantage_and_disadvantage_cancel_whatever_their_number(modifiers, mode, faces, kept):
    d20 = rolled(stat(0, modifiers), *faces, mode=mode).d20
    assert (d20.faces, d20.natural) == (faces, kept)


def test_where_low_is_good_advantage_keeps_the_lower():
    assert [roll_d20(Loaded(4, 15), mode, True).natural for mode in ("advantage", "disadvantage")] == [4, 15]


def test_dice_are_added_and_taken_off():
    extra = dice.parse("1d8")
    assert rolled(stat(1, "+1d4 attack, -1d6 attack"), 10, 3, 5).total == 10 + 1 + 3 - 5
    assert rolled(stat(1), 10, 7, extra=extra).total == 10 + 1 + 7
    assert rolled(stat(1, "+1d4 attack"), 10, 4, 4, extra=extra).total == 10 + 1 + 4 + 4


@pytest.mark.parametrize(
    ("modifiers", "faces", "shown", "kept"),
    [
        ("can reroll ones", (1, 7), (1, 7), 7),
        ("can reroll ones", (1, 1), (1, 1), 1),
        ("can reroll ones", (2,), (2,), 2),
        ("can reroll ones, advantage attack", (1, 12, 7), (1, 12, 7), 12),
        ("can reroll ones, advantage attack", (12, 1, 7), (12, 1, 7), 12),
        ("can reroll ones, disadvantage attack", (1, 5, 7), (1, 5, 7), 5),
        ("can reroll ones, disadvantage attack", (12, 1, 7), (12, 1, 7), 7),
        ("can take ten", (1,), (1, 10), 10),
        ("can take ten", (9,), (9, 10), 10),
        ("can take ten", (10,), (10,), 10),
        ("can take ten, can take fifteen", (14,), (14, 15), 15),
    ],
)
def test_luck_rerolls_a_1_and_a_reliable_talent_lifts_a_low_roll(modifiers, faces, shown, kept):
    d20 = rolled(stat(0, modifiers), *faces).d20
    assert (d20.faces, d20.natural) == (shown, kept)


def test_a_roll_under_a_score_misses_by_what_is_over_it():
    d20 = D20((15,), 15, None)
    assert (RollUnder(d20, stat(12)).margin, RollUnder(d20, stat(12), once("1d4", Loaded(4))).margin) == (3, -1)


def test_when_a_miss_becomes_a_hit_every_later_roll_is_as_it_was():
    def volley(rng, *hits):
        return [(roll_check(stat(5), 15, rng).d20.natural, [die(6, rng) for _ in range(2 * hit)]) for hit in hits]

    first = Recording(Loaded(3, 17, 2, 4))
    assert volley(first, False, True) == [(3, []), (17, [2, 4])]
    again = Recording(Loaded(6, 5), first.faces)
    with again.aside("answer"):
        pass
    assert volley(again, True, True) == [(3, [6, 5]), (17, [2, 4])]


def test_what_is_rolled_aside_moves_no_other_roll():
    first = Recording(Loaded(3, 4, 17))
    checks = [roll_check(stat(), 10, first), die(6, first), roll_check(stat(), 10, first)]
    assert checks[0].key != checks[2].key
    again = Recording(Loaded(6, 9), first.faces)
    assert roll_check(stat(), 10, again).key == checks[0].key
    with again.aside("answer"):
        assert (die(6, again), roll_check(stat(), 10, again).total) == (6, 9)
    assert (die(6, again), roll_check(stat(), 10, again).total) == (4, 17)
