"""Each aim, as docs/players.md words it, against every possible buy."""

import random
from itertools import product
from operator import add, itemgetter

import pytest

from rules.scores.attributes import ATTRIBUTES
from rules.scores.suggest import suggest
from tests.support import printed
from tests.support.books import BUILT_IN

RACIAL = [{}, {"con": 2, "cha": -2}, {"dex": 2, "con": -2}, {"str": 2, "int": -2, "cha": -2}]


def costs(table, ability, racial):
    if table != "weighted":
        return printed.STANDARD_COSTS if table == "standard" else printed.FIFTH_COSTS
    row = enumerate(printed.WEIGHTED_COSTS[ability], 6)
    return {7 if ability == "cha" else 5: 0} | {s: c for s, c in row if c and s <= 18 + racial.get(ability, 0)}


def legal(table, strength, dexterity, constitution):
    return table != "weighted" or (abs(strength - constitution) <= 6 and (strength < 18 or dexterity <= 15))


def full_buys(table, budget, racial, most_charisma):
    """Every legal buy whose Charisma is as high as the other five leave room for, or allow; each aim prefers that."""
    rows = [costs(table, ability, racial) for ability in ATTRIBUTES]
    charisma = {left: max((s for s, c in rows[5].items() if c <= left), default=0) for left in range(-200, 200)}
    for body in product(*rows[:3]):
        if legal(table, *body):
            left = budget - sum(row[score] for row, score in zip(rows, body, strict=False))
            for intelligence, wisdom in product(*rows[3:5]):
                if best := charisma[left - rows[3][intelligence] - rows[4][wisdom]]:
                    five = (*body, intelligence, wisdom)
                    yield (*five, max(min(best, most_charisma(five)), min(rows[5])))


CASES = [
    ("standard", 0),
    ("standard", 15),
    ("standard", 25),
    ("5e", 27),
    ("5e", 5),
    ("5e", 60),
    ("weighted", 40),
    ("weighted", 68),
    ("weighted", 101),
]


@pytest.mark.parametrize(("table", "budget"), CASES)
def test_against_brute_force(table, budget):
    rng = random.Random(f"{table} {budget}")
    racial, order = rng.choice(RACIAL), rng.sample(ATTRIBUTES, rng.randint(1, 4))
    added = [0 if table == "weighted" else racial.get(ability, 0) for ability in ATTRIBUTES]
    named = [ATTRIBUTES.index(ability) for ability in order]
    others = [index for index in range(6) if index not in named]

    of_named, of_others = itemgetter(*named, named[0]), itemgetter(*others)

    def most_charisma(five):
        return 99 if 5 in named else min(of_named([*map(add, five, added)])) - added[5]

    def on_top(buy):
        scores = [*map(add, buy, added)]
        lowest = min(of_named(scores))
        return min(lowest, 10) if max(of_others(scores)) <= lowest else 0

    def specialist(buy):
        return [buy[i] for i in named], sum((buy[i] + added[i] - 10) // 2 for i in others), [buy[i] for i in others]

    def balanced(buy):
        shortfall = sum((4 if i in named else 1) * (20 - buy[i] - added[i]) ** 3 for i in range(6))
        return -shortfall, [buy[i] for i in named + others]

    def topmost(buys):
        tops = list(map(on_top, buys))
        top = max(tops, default=0)
        return [buy for buy, its in zip(buys, tops, strict=True) if its == top]

    buys = list(full_buys(table, budget, racial, most_charisma))
    sturdy = [buy for buy in buys if min(buy) >= 10 and all(s + a >= 10 for s, a in zip(buy, added, strict=True))]
    ranked = [(buys := topmost(buys), specialist), (buys, balanced), (topmost(sturdy), specialist)]
    best = [max(among, key=aim, default=None) for among, aim in ranked]
    found = [each.scores for each in suggest(BUILT_IN.tables[table], budget, order, racial)]
    assert found == list(dict.fromkeys(filter(None, best)))

    rows = [costs(table, ability, racial) for ability in ATTRIBUTES]
    for scores, index in product(found, range(6)):
        raised = [score + (i == index) for i, score in enumerate(scores)]
        if raised[index] in rows[index] and legal(table, *raised[:3]) and on_top(raised) >= on_top(scores):
            assert sum(row[score] for row, score in zip(rows, raised, strict=True)) > budget


def test_a_third_priority_is_not_dumped():
    specialist = suggest(BUILT_IN.tables["standard"], 15, ["str", "con", "dex"], {})[0]
    assert specialist.scores == (18, 10, 16, 7, 7, 7)


def test_a_budget_that_just_meets_an_aim_is_enough():
    last = suggest(BUILT_IN.tables["standard"], 0, ["str"], {})[-1]
    assert (last.aim, last.scores) == ("No weakness", (10,) * 6)
