import pytest

from rules.campaign import Campaign
from rules.character import building, gear
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import sheet_of
from tests.support.books import BUILT_IN
from tests.support.making import after, blank, seeded, terms


@pytest.mark.parametrize(
    ("text", "score", "wanted"),
    [
        ("str", None, {"str": None}),
        ("STR", 16, {"str": 16}),
        (" Strength  16 ", None, {"str": 16}),
        ("str 16", 16, {"str": 16}),
        ("str16,dex=14; cha: 8", None, {"str": 16, "dex": 14, "cha": 8}),
        ("16 str and 14 dex", None, {"str": 16, "dex": 14}),
        ("15, 14 13 12 10 8", None, {"str": 15, "dex": 14, "con": 13, "int": 12, "wis": 10, "cha": 8}),
        ("\ufeffstr to １６", None, {"str": 16}),
    ],
)
def test_purchases_as_typed(text, score, wanted):
    assert building.parse_purchases(text, score) == wanted


@pytest.mark.parametrize(
    ("text", "score", "cause"),
    [
        ("str 16 dex", None, "each ability its score"),
        ("str dex 16 14", None, "each ability its score"),
        ("16", None, "each ability its score"),
        ("str 16 str 12", None, "twice"),
        ("str 16", 14, "both"),
        ("str -16", None, "whole number"),
        ("str +2", None, "whole number"),
        ("str 15.5", None, "whole number"),
        ("strenght 16", None, "Did you mean Strength"),
    ],
)
def test_purchases_that_are_unclear(text, score, cause):
    with pytest.raises(RuleError, match=cause):
        building.parse_purchases(text, score)


def test_over_budget_lowering_works_and_raising_does_not():
    sheet = sheet_of(BUILT_IN, seeded("rogue").character, terms(budget="5"))
    assert after(sheet, building.buy, {"dex": 14}).points_spent == 13
    with pytest.raises(RuleError, match="Strength 11"):
        building.buy(sheet, {"str": 11})


def test_a_score_left_outside_the_table_can_be_brought_in_with_no_points():
    spent = after(blank(table="weighted", budget="95"), building.buy, {"dex": 18})
    sheet = sheet_of(BUILT_IN, spent.character, terms(budget="0"))
    assert any("Strength 5 is outside" in problem for problem in problems(sheet))
    assert after(sheet, building.buy, {"str": 8}).scores["str"] == 8


def test_five_hundred_items_at_most():
    items = ()
    for number in range(500):
        items = gear.add(BUILT_IN, items, f"pebble {number}", 1)
    assert gear.add(BUILT_IN, items, "PEBBLE 7", 2)[7].quantity == 3
    with pytest.raises(RuleError, match="500 items"):
        gear.add(BUILT_IN, items, "one more", 1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"table": "off", "rolling": "off", "seeds": False}, "nobody could get"),
        ({"table": "wieghted"}, "Did you mean weighted"),
        ({"budget": "-5"}, "0 to 1,000"),
        ({"budget": "lots"}, "no budget"),
        ({"budget": "60+1d6!"}, "0 to 1,000"),
        ({"rolling": "6d6"}, "1 to 30"),
        ({"rolling": "3d6-3"}, "1 to 30"),
        ({"rolling": "6#3d6"}, "one plain roll"),
        ({"rolling": "12"}, "takes dice"),
        ({"min_total": 108}, "less than once"),
        ({"rolling": "1d6", "min_total": 37}, "less than once"),
        ({"rerolls": "-1"}, "or unlimited"),
        ({"xr": "level 7"}, "level 1, 5, 10, 15 or 20"),
    ],
)
def test_settings_refused(settings, cause):
    with pytest.raises(RuleError, match=cause):
        Campaign().set(**settings)


def test_settings_follow_the_table_until_given():
    fifth = Campaign().set(table="5E").rules
    assert (fifth.budget, fifth.xr, fifth.racial_modifiers, fifth.rolling) == ("27", 0, False, "4d6kh3")
    kept = Campaign().set(budget="15").set(table="weighted")
    assert (kept.rules.budget, kept.rules.rolling, len(kept.warnings())) == ("15", "off", 1)
    assert (kept.reset("budget").rules.budget, kept.reset("budget").warnings()) == ("95+1d6", [])


@pytest.mark.parametrize(("budget", "left"), [("4", 0), ("5", 1), ("9", 5)])
def test_points_that_are_left_to_spend(budget, left):
    assert building.points_to_spend(after(blank(budget=budget), building.buy, {"str": 13, "dex": 11})) == left


def test_an_array_is_kept_highest_first():
    assert terms(array="1, 12, 30, 8, 8, 9").rules.array_scores == (30, 12, 9, 8, 8, 1)
    for typed in ("0 12 13 8 8 9", "31 12 13 8 8 9", "12 13 8 8 9"):
        with pytest.raises(RuleError, match="six scores from 1 to 30"):
            terms(array=typed)


@pytest.mark.parametrize(("con", "broken"), [(10, False), (9, True)])
def test_weighted_str_and_con_differ_by_6_at_most(con, broken):
    assert bool(problems(after(blank(table="weighted", budget="95"), building.buy, {"str": 16, "con": con}))) == broken
