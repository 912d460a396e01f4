import random
from array import array
from collections import Counter
from types import SimpleNamespace

import pytest

from rules.dice import DiceError, SystemDice, odds, parse, roll
from tests.rules.dice.support import Script, enumerate_all, sample


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("1D12+3", [9], 12),
        ("2D6KH1", [2, 5], 5),
        ("1d20 -3", [14], 11),
        ("1d20 - 1d4", [14, 2], 12),
        ("1d20+-2", [10], 8),
        ("1d20--2", [10], 12),
        ("1d20*-2", [10], -20),
        ("1d20−4", [10], 6),
        ("1d20–4", [10], 6),
        ("4dF+2", [3, 2, 1, 3], 3),
        ("2dF", [1, 1], -2),
        ("d%", [100], 100),
        ("1d20+2 dodge the trap", [10], 12),
        ("3d12dl1kl1", [11, 7, 2], 7),
        ("4d6kh3dl1", [6, 5, 1, 1], 11),
        ("4d6dh1dl1", [6, 5, 2, 1], 7),
        ("2d6kh5", [6, 5], 11),
        ("2d6/2", [5, 4], 4),
        ("-1d8/2", [7], -4),
        ("1d8/2*2", [7], 6),
        ("2+1d4*3", [2], 8),
        ("(2+1d4)x3", [2], 12),
        ("10-1d4-3", [2], 5),
        ("2+3*1d4/5*2-1", [4], 5),
        ("2d6ro1", [1, 4, 1], 5),
        ("2d6r<3", [1, 3, 2, 1, 5], 8),
        ("2d6r<=3", [3, 4, 6], 10),
        ("2d6!", [6, 2, 6, 1], 15),
        ("2d6!>4", [5, 4, 3], 12),
        ("1d6r1!", [6, 1], 7),
        ("2d6!kh2", [6, 2, 4], 10),
        ("2d6kl1!", [6, 2], 2),
        ("3d6mi2ma5", [1, 3, 6], 10),
        ("5d10>=8", [8, 7, 10, 1, 9], 3),
        ("3d10kl2>=8", [8, 7, 10], 1),
        ("2d10e10>=8", [10, 3, 8], 2),
        ("(2d10>8)+2", [9, 8], 3),
        ("4d10 t8 ie10", [10, 8, 7, 1, 10, 3], 3),
        ("4d10 f1 t8", [1, 1, 9, 7], -1),
        ("3d10 t8 f2 + 2", [2, 1, 9], 1),
        ("3d6>3f1", [3, 4, 1], 0),
        ("3d6 tl2", [1, 2, 3], 2),
        ("2d6 ie5", [5, 4, 6, 1], 16),
        ("1d6 ie", [6, 5], 11),
        ("1d6 ir2", [2, 1, 3], 3),
        ("2d6 rg5", [5, 4, 6], 10),
        ("1d6 irg5", [5, 6, 4], 4),
        ("3d10!!k2", [10, 9, 2, 10, 1], 30),
        ("1d6!p", [6, 6, 1], 11),
        ("2d6!pl1", [6, 2, 3], 9),
        ("3d8u", [4, 4, 5, 4, 5, 1], 10),
        ("2d10>=8!>=9", [9, 8, 10, 7], 3),
        ("8d6//3", [1] * 8, 2),
        ("1d20+5 adv", [3, 17], 22),
        ("1d20+1d20 dis", [3, 17, 10], 13),
    ],
)
def test_totals(text, faces, total):
    script = Script(*faces)
    assert roll(text, script).total == total
    assert script.faces == []


def test_each_repeat_has_its_own_total_and_verdict():
    result = roll("3#1d20+5>=15", Script(10, 9, 20))
    assert [(o.total, o.success) for o in result.outcomes] == [(15, True), (14, False), (25, True)]
    assert result.total == 15


def test_every_die_is_reported():
    [outcome] = roll("3d6r1kh2-(1d4)", Script(1, 4, 4, 5, 2)).outcomes
    assert [(d.value, d.kept) for d in outcome.dice] == [
        (1, False),
        (5, True),
        (4, True),
        (4, False),
        (2, True),
    ]
    assert outcome.success is None


def test_the_dice_of_a_roll_that_was_not_kept_are_not_kept():
    [outcome] = roll("{2d6kh1, 2d4}kh1", Script(5, 2, 1, 3)).outcomes
    assert [(die.value, die.kept) for die in outcome.dice] == [(5, True), (2, False), (1, False), (3, False)]


def test_a_divisor_that_rolls_zero_is_refused():
    with pytest.raises(DiceError, match="zero") as caught:
        roll("6/(1d2-1)", Script(1))
    assert caught.value.position == 1


def test_the_roller_matches_a_second_implementation_die_for_die():
    rng = random.Random(1)
    for seed in range(1500):
        case = sample(rng)
        twin = random.Random(seed)
        expected = case.play(lambda faces, twin=twin: faces[twin.randrange(len(faces))])
        assert roll(str(case), random.Random(seed)).total == expected, str(case)


def test_every_way_to_roll_adds_up_to_the_odds():
    rng = random.Random(2)
    checked = 0
    while checked < 100:
        case = sample(rng, endless=False)

        def play(choose, text=str(case)):
            return roll(text, SimpleNamespace(randrange=lambda sides: choose(range(sides)))).total

        if rolled := enumerate_all(play):
            checked += 1
            assert rolled == enumerate_all(case.play), str(case)
            exact = odds(str(case))
            assert {total: p * exact.denominator for total, p in rolled.items()} == exact.weights, str(case)


@pytest.mark.parametrize("sides", [1, 6, 20, 40_000, 65_536])
def test_system_dice_favour_no_face(monkeypatch, sides):
    """Fed each 16-bit word once, the generator must show each face equally often."""
    words = b"".join(word.to_bytes(2) for word in range(65_536))
    blocks = iter([words])
    monkeypatch.setattr("os.urandom", lambda size: next(blocks))
    dice, each = SystemDice(), 65_536 // sides
    assert Counter(dice.randrange(sides) for _ in range(each * sides)) == dict.fromkeys(range(sides), each)


def test_large_system_dice_skip_the_words_that_would_favour_low_faces(monkeypatch):
    fair = 2**32 - 2**32 % 1_000_000
    monkeypatch.setattr("os.urandom", lambda size: array("I", [fair - 1, fair]).tobytes())
    assert SystemDice().randrange(1_000_000) == 999_999


def test_system_dice_are_a_whole_generator():
    dice = SystemDice()
    assert {dice.randrange(6) for _ in range(3000)} == set(range(6))
    assert {dice.randint(3, 4) for _ in range(200)} == {3, 4}
    assert 65_536 < max(dice.randrange(1_000_000) for _ in range(50)) < 1_000_000
    with pytest.raises(ValueError):
        dice.randrange(0)


@pytest.mark.parametrize("text", ["1d20", "1d8+3", "2d6[fire]+1d4", "2dF-1d4>=0", "3d6>=5", "2#1d6", "1d6!", "sr2"])
def test_a_remembered_roll_is_the_one_that_the_same_dice_would_give_afresh(text):
    remembering, afresh = random.Random(1), random.Random(1)
    for _ in range(300):
        assert roll(text, remembering) == roll(parse(text), afresh)
