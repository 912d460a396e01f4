import pickle
import random
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import product

import pytest

from rules.dice import DiceError, Odds, check_odds, odds, roll
from tests.rules.dice.support import Script, enumerate_all, sample


def test_two_dice():
    result = odds("3#2d6")
    assert list(result.weights.items()) == list(zip(range(2, 13), [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1], strict=True))
    assert (result.denominator, result.mean, result.minimum, result.maximum) == (36, 7, 2, 12)
    assert [result.at_least(target) for target in (-5, 10, 13)] == [1, Fraction(1, 6), 0]
    assert (result.success, result.explosion_depth) == (None, None)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("7", 7),
        ("100d6", 350),
        ("500d4", 1250),
        ("4d6kh3", Fraction(15869, 1296)),
        ("1d20 adv", Fraction(553, 40)),
        ("2d6ro<3", Fraction(25, 3)),
        ("5d10>=8", Fraction(3, 2)),
        ("4dF", 0),
    ],
)
def test_known_means(text, mean):
    assert odds(text).mean == mean


def test_a_large_keep_mirrors_its_opposite():
    high, low = odds("20d20kh10"), odds("210-20d20kl10")
    assert high == low
    assert (high.minimum, high.maximum) == (10, 200)
    assert Fraction(high.weights[10], high.denominator) == Fraction(1, 20**20)


def test_equal_distributions_are_equal():
    assert odds("4d6r1kh3") == odds("4d5dl1+3")
    assert odds("(1d6+1)/2").weights == {1: 1, 2: 1, 3: 1}


@pytest.mark.parametrize(
    ("keep", "kept"),
    [("kh1", slice(2, 3)), ("kl1", slice(1)), ("kh2", slice(1, 3)), ("dh1", slice(2)), ("kh5", slice(3))],
)
def test_the_best_of_several_rolls_matches_brute_force(keep, kept):
    text, falls = f"{{1d4+2, 2d3, 5-1d6}}{keep}", list(product(range(1, 5), range(1, 4), range(1, 4), range(1, 7)))
    totals = [sum(sorted([a + 2, b + c, 5 - d])[kept]) for a, b, c, d in falls]
    assert [roll(text, Script(*faces)).total for faces in falls] == totals
    assert odds(text) == Odds(Counter(totals))


def test_the_chance_to_pass_a_test():
    assert odds("1d20+5>=15").success == Fraction(11, 20)
    assert odds("1d20+5>=15 dis").success == Fraction(121, 400)
    assert odds("(3d6)<3").success == 0


def test_explosions_are_cut_at_a_stated_depth():
    result = odds("1d6!")
    assert (result.explosion_depth, result.maximum) == (8, 54)
    assert result.at_least(13) == Fraction(1, 36)
    assert 6 not in result.weights
    assert odds("1d6!>6").explosion_depth is None


def test_odds_match_brute_force(monkeypatch, samples):
    monkeypatch.setattr("rules.dice._odds.MAX_DEPTH", 2)
    rng = random.Random(3)
    checked = 0
    while checked < samples(300):
        case = sample(rng)
        if expected := enumerate_all(partial(case.play, depth=2, shortcut=True), most_paths=800):
            checked += 1
            exact = odds(str(case), effort=1000)
            assert {total: p * exact.denominator for total, p in expected.items()} == exact.weights, str(case)


@pytest.mark.parametrize(
    "text", ["100d6", "20d20kh10", "4d6r1kh3", "10d6!", "4d6!kh3", "4d6!dl1", "10d10!kh3", "10d10!!kh5", "6d49u"]
)
def test_ordinary_rolls_are_affordable(text):
    check_odds(text)


@pytest.mark.parametrize("text", ["4d6r1kh3", "5d6kh3", "95+1d6", "6d6ro<3dl3", "2d6+6", "1d100"])
def test_campaign_dice_take_little_effort(text):
    check_odds(text, effort=0.02)


@pytest.mark.parametrize(
    "text",
    [
        "100d100kh50",
        "10000d6",
        "2d1000000",
        "1d9999*1d9999",
        "50d20!dl1",
        "9999d2!kh9000",
        "1d1000!>1",
        "300d900u",
        "9d999!!>2",
        "{1d9999,1d9999}kh1",
        "{1d100,1d100,1d100,1d100,1d100}dl1",
    ],
)
@pytest.mark.parametrize("function", [check_odds, odds])
def test_too_much_work_is_refused(function, text):
    with pytest.raises(DiceError, match="too large"):
        function(text)


def test_effort_sets_the_allowance():
    with pytest.raises(DiceError, match="too large"):
        odds("20d20kh10", effort=0.001)


@pytest.mark.parametrize(("text", "cause"), [("6/1dF", "zero"), ("1d2*" + "9" * 18, "18 digits")])
def test_a_roll_that_might_be_refused_has_no_odds(text, cause):
    with pytest.raises(DiceError, match=cause):
        odds(text)


def test_odds_are_immutable_and_cross_to_another_process():
    result = odds("1d6!+1>3")
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(TypeError):
        result.weights[2] = 9
