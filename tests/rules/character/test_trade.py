import pytest

from rules.character import lifecycle, trade
from rules.errors import RuleError
from tests.support.books import BUILT_IN
from tests.support.making import after, hero
from tests.support.table import Loaded


def customer(coins=0, *things):
    sheet = after(hero(), lifecycle.finish)
    character = sheet.character.but(coins=coins)
    for lot in trade.read_loot(BUILT_IN, ";".join(things)) if things else ():
        character = trade.receive(BUILT_IN, character, lot)
    return sheet.after(character)


def holds(character):
    return character.coins, {item.name: item.quantity for item in character.gear}


@pytest.mark.parametrize(("kind", "faces", "gold"), [("poor", [6], 30), ("average", [10], 50), ("rich", [10, 3], 130)])
def test_starting_wealth_is_rolled_once(kind, faces, gold):
    character, _ = trade.roll_wealth(customer(7).character, kind, Loaded(*faces))
    assert character.coins == 100 * gold + 7
    with pytest.raises(RuleError, match="once a character"):
        trade.roll_wealth(character, kind, Loaded())


@pytest.mark.parametrize(
    ("typed", "quantity", "price", "got"),
    [
        ("dagger", None, 200, {"Dagger": 1}),
        ("3 daggers", None, 600, {"Dagger": 3}),
        ("dagger x3", None, 600, {"Dagger": 3}),
        ("arrows", None, 100, {"Arrows": 20}),
        ("arrows", 1, 5, {"Arrows": 1}),
        ("7 arrows", None, 35, {"Arrows": 7}),
        ("50' silk rope", None, 1000, {"Rope, silk (50 ft.)": 1}),
        ("100 Feet of Rope", None, 200, {"Rope, hempen (50 ft.)": 2}),
        ("50ft rope", 3, 300, {"Rope, hempen (50 ft.)": 3}),
        ("20 ft. of chain", None, 6000, {"Chain (10 ft.)": 2}),
        ("3 days’ rations", None, 150, {"Rations, trail (per day)": 3}),
        ("a week of rations", None, 350, {"Rations, trail (per day)": 7}),
        ("2 flasks of oil", None, 20, {"Oil (1-pint flask)": 2}),
        ("mug of ale, 2 loaves of bread", None, 8, {"Ale, mug": 1, "Bread, per loaf": 2}),
        ("2 pounds of soap", None, 100, {"Soap (per lb.)": 2}),
        ("healing potion", None, 5000, {"Potion of Cure Wounds": 1}),
        ("a dagger", None, 200, {"Dagger": 1}),
        ("2 torches, rope, silk; arrows", None, 1102, {"Torch": 2, "Rope, silk (50 ft.)": 1, "Arrows": 20}),
        ("flint and steel and a bedroll", None, 110, {"Flint and steel": 1, "Bedroll": 1}),
    ],
)
def test_buying_takes_the_price_to_the_last_copper(typed, quantity, price, got):
    deal = trade.buy(customer(price), typed, quantity)
    assert (deal.price, holds(deal.character)) == (price, (0, got))
    with pytest.raises(RuleError, match="1 cp short"):
        trade.buy(customer(price - 1), typed, quantity)


@pytest.mark.parametrize(
    ("found", "typed", "gold"),
    [
        ("Ruby (1,000 gp)", "ruby", 1000),
        ("3 gems worth 10 gp each", "2 gems", 20),
        ("3 pearls (2.5 gp)", "all my pearls", 7.5),
        ("100 gp opals", "opal", 100),
        ("2 50 gp agates", "all agates", 100),
    ],
)
def test_a_valuable_sells_for_the_worth_in_its_name(found, typed, gold):
    assert trade.sell(customer(0, found), typed).character.coins == 100 * gold


def test_selling_pays_half_rounded_down():
    deal = trade.sell(customer(1, "arrows"), "arrows", 3)
    assert (deal.price, holds(deal.character)) == (7, (8, {"Arrows": 17}))


@pytest.mark.parametrize(
    ("typed", "quantity", "lot", "left"),
    [("2 gp", None, "2 gp", (100, 3)), ("sp", 30, "3 gp", (0, 3)), ("2 daggers", None, "Dagger ×2", (300, 1))],
)
def test_handing_over(typed, quantity, lot, left):
    character, given = trade.hand_over(customer(300, "3 daggers"), typed, quantity)
    assert (str(given), (character.coins, character.gear[0].quantity)) == (lot, left)


@pytest.mark.parametrize(
    ("does", "cause"),
    [
        (lambda: trade.buy(customer(), "moon"), "has no"),
        (lambda: trade.sell(customer(0, "ruby"), "ruby"), "has no price"),
        (lambda: trade.sell(hero(wearing=["buckler"]), "buckler"), "a draft cannot sell"),
        (lambda: trade.hand_over(hero(wearing=["buckler"]), "buckler"), "a draft cannot give"),
        (lambda: trade.hand_over(customer(5), "-1 cp"), "more than nothing"),
        (lambda: trade.hand_over(customer(5), "6 cp"), "1 cp short"),
        (lambda: trade.hand_over(customer(5), "5"), "which coin"),
        (lambda: trade.hand_over(customer(5, "dagger"), "dagger", 2), "fewer than 2"),
        (lambda: trade.buy(customer(), "potion of cure"), "Did you mean Potion of Cure Wounds"),
        (lambda: trade.buy(customer(), "30 ft of rope"), "Did you mean Rope"),
        (lambda: trade.buy(customer(500), "dagger, moon"), 'has no "moon"'),
        (lambda: trade.buy(customer(500), "dagger, rope", 2), "its own number"),
        (lambda: trade.sell(customer(0, "torch"), "torch"), "less than 1 cp"),
        (lambda: trade.sell(customer(0, "ruby (5 gp)", "ruby (9 gp)"), "ruby"), "Did you mean"),
        (lambda: trade.sell(customer(0, "longsword (90 gp)"), "longsword (90 gp)"), "has no price"),
        (lambda: trade.hand_over(customer(500, "2 torches"), "5 gp and 2 torches"), "each by itself"),
        (lambda: trade.read_loot(BUILT_IN, "2 gems worth 100 gp"), "of each, or of all"),
        (lambda: trade.read_loot(BUILT_IN, "2d6 gp"), "/roll 2d6,"),
        (lambda: trade.read_loot(BUILT_IN, ";".join(["rope"] * 21)), "1 to 20"),
    ],
)
def test_refusals(does, cause):
    with pytest.raises(RuleError, match=cause):
        does()


def test_treasure_as_typed_and_a_split_that_loses_no_copper():
    lots = trade.read_loot(BUILT_IN, "a +1 longsword, 1,250 gp, 2 rubies, and 5 sp")
    assert [str(lot) for lot in lots] == ["1,250 gp 5 sp", "+1 Longsword", "rubies ×2"]
    assert trade.shares(11, 4) == [3, 3, 3, 2]
