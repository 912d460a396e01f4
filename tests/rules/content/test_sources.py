from collections import Counter
from itertools import product

import pytest

import rules
from rules import dice
from rules.campaign import Campaign
from rules.character import building
from rules.character.ability_rolls import roll_abilities
from rules.character.member import MemberRecord
from rules.character.problems import problems
from rules.games import hero_of, sheet_of
from rules.scores.attributes import ATTRIBUTES
from tests.support import printed
from tests.support.books import BUILT_IN
from tests.support.making import after, blank, hero
from tests.support.table import Loaded


def test_modifiers():
    table = {1: -5, 2: -4, 3: -4, 4: -3, 5: -3, 6: -2, 7: -2, 8: -1, 9: -1}
    table |= {score + odd: bonus for score, bonus, _ in printed.BONUS_SPELLS for odd in (0, 1)}
    assert {score: rules.modifier(score) for score in range(1, 46)} == table


def test_bonus_spells():
    assert [rules.bonus_spells(score) for score in range(1, 10)] == [None] * 9
    for score, _, row in printed.BONUS_SPELLS:
        expected = tuple(int(cell) for cell in row.replace("-", "0"))
        assert rules.bonus_spells(score) == rules.bonus_spells(score + 1) == expected


@pytest.mark.parametrize("ability", ATTRIBUTES)
def test_point_buy_tables(ability):
    assert BUILT_IN.tables["standard"].prices[ability] == printed.STANDARD_COSTS
    assert BUILT_IN.tables["5e"].prices[ability] == printed.FIFTH_COSTS
    costs = {score: cost for score, cost in enumerate(printed.WEIGHTED_COSTS[ability], 6) if cost}
    assert BUILT_IN.tables["weighted"].prices[ability] == {7 if ability == "cha" else 5: 0} | costs


def test_aragoth_costs_exactly_95():
    scores = {"str": 16, "dex": 16, "con": 14, "int": 11, "wis": 13, "cha": 17}
    sheet = after(blank(table="weighted", budget="95"), building.buy, scores)
    assert (sheet.points_spent, problems(sheet)) == (95, [])
    with pytest.raises(rules.RuleError, match=r"95 points in all.*budget is 94"):
        building.buy(blank(table="weighted", budget="94"), scores)


@pytest.mark.parametrize(("race", "cap"), [("dwarf", 20), ("human", 18), ("elf", 16)])
def test_race_moves_the_weighted_cap_and_not_the_score(race, cap):
    sheet = after(blank(table="weighted", budget="95"), building.set_race, race)
    bought = after(sheet, building.buy, {"con": cap})
    assert (bought.scores["con"], bought.points_spent) == (cap, printed.WEIGHTED_COSTS["con"][cap - 6])
    with pytest.raises(rules.RuleError, match=f"5 to {cap}"):
        building.buy(sheet, {"con": cap + 1})


@pytest.mark.parametrize(
    ("strength", "dexterity", "constitution", "broken"),
    [
        (16, 10, 10, 0),
        (17, 10, 10, 1),
        (5, 10, 11, 0),
        (5, 10, 12, 1),
        (18, 15, 12, 0),
        (18, 16, 12, 1),
        (17, 18, 12, 0),
        (18, 16, 5, 2),
    ],
)
def test_weighted_restrictions_are_problems_and_not_refusals(strength, dexterity, constitution, broken):
    wanted = {"str": strength, "dex": dexterity, "con": constitution}
    assert len(problems(after(blank(table="weighted", budget="95"), building.buy, wanted))) == broken


@pytest.mark.parametrize(
    ("typed", "points"),
    [("Low Fantasy", 10), ("standard", 15), ("HIGH  fantasy", 20), ("epic", 25), (" 22 ", 22), ("30 points", 30)],
)
def test_budgets(typed, points):
    assert Campaign().set(budget=typed).rules.fixed_budget == points


@pytest.mark.parametrize(("level", "xr"), [(1, 30), (5, 100), (10, 200), (15, 325), (20, 750)])
def test_xr_levels(level, xr):
    assert Campaign().set(xr=f"Level {level}").rules.xr == xr


@pytest.mark.parametrize(
    ("name", "cost", "table"),
    [
        ("Stealth", 1, "d20-based skill"),
        ("Longsword", 1, "d20-based skill"),
        ("Hit Dice", 2, "d20-based skill"),
        ("Dagger", 1, "simple weapons"),
        ("Fireball", 3, "spells"),
        ("Fly (self)", 3, "spells only on self"),
        ("Acid Splash", 1, "spells only on self"),
        ("Shield", 1, "spells only on self"),
    ],
)
def test_tables_of_average_rolls(name, cost, table):
    rolls = [11 if number == 110 else number for number in printed.AVERAGE_ROLLS[table]]
    assert [hero(f"{name} {score}", int=13).xr_spent for score in range(1, 21)] == [cost * n for n in rolls]


def test_4d6_by_enumeration():
    ways = [1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21]
    throws = list(product(range(1, 7), repeat=4))
    rng, totals = Loaded(*(face for throw in throws for face in throw)), Counter()
    for _ in range(len(throws) // 6):
        totals.update(roll_abilities(MemberRecord(), Campaign().rules, rng).roll.totals)
    assert totals == dict(enumerate(ways, 3)) == dice.odds("4d6kh3").weights


@pytest.mark.parametrize(
    ("race", "scores", "speed", "skills"),
    [
        ("Human", [10, 10, 10, 10, 10, 10], 30, {}),
        ("dwarf", [10, 10, 12, 10, 10, 8], 20, {"Battleaxe": 2, "Warhammer": 2}),
        (
            "elf",
            [10, 12, 8, 10, 10, 10],
            30,
            dict.fromkeys(["Longsword", "Rapier", "Longbow", "Shortbow", "Perception"], 2),
        ),
        (
            "gnome",
            [8, 10, 12, 10, 10, 10],
            20,
            {"Stealth": 4, "Perception": 2, "Craft (alchemy)": 2, "Ghost Sound": 1, "Prestidigitation": 1},
        ),
        ("halfelf", [10] * 6, 30, {"Perception": 4, "Investigation": 4, "Persuasion": 4}),
        ("Half Orc", [12, 10, 10, 8, 10, 8], 30, {"Intimidation": 2, "Survival": 3, "Greataxe": 2, "Falchion": 2}),
        (
            "the halfling",
            [8, 12, 10, 10, 10, 10],
            20,
            {"Stealth": 4, "Athletics": 2, "Perception": 2, "Fortitude": 1, "Reflexes": 1, "Will": 1, "Sling": 1},
        ),
    ],
)
def test_races(race, scores, speed, skills):
    sheet = after(after(blank(), building.buy, {"str": 10}), building.set_race, race)
    assert (list(sheet.scores.values()), hero_of(sheet).profile.speed) == (scores, speed)
    assert {name: held.score for name, held in sheet.skills.items()} == skills
    assert (sheet.xr_spent, sheet.xr_total, problems(sheet)) == (0, 50 if race == "Human" else 30, [])
    assert set(sheet_of(BUILT_IN, sheet.character, blank(racial_modifiers=False).terms).scores.values()) == {10}


def test_the_whole_catalog_is_there_and_answers_to_its_names():
    assert (len(BUILT_IN.skills.rows), len(BUILT_IN.spells), len(BUILT_IN.weapons.entries), len(BUILT_IN.armor)) == (
        120,
        168,
        42,
        18,
    )
    for name, skill in BUILT_IN.skills.all.items():
        if name not in ("Improved Critical", "Rapid Reload", "Spell Focus", "Spell Focus, Greater"):
            assert BUILT_IN.skills.find(f" {name.upper()}, ") is skill
