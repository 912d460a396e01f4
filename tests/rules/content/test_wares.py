import pytest

from rules.content.installed import InstalledPacks
from rules.content.money import coins_text, fewest_coins, parse_coins
from rules.content.shop import SHELVES, shelf, suggested
from rules.errors import RuleError
from tests.support.books import BUILT_IN


@pytest.mark.parametrize(
    ("typed", "copper"),
    [
        ("+12gp", 1200),
        ("-3 sp 5 cp", -35),
        ("−3sp5cp", -35),
        ("1,250 gp", 125_000),
        ("2.5gp", 250),
        ("0.29 GP", 29),
        ("1 pp, 2 Gold Pieces and 3 copper", 1203),
        ("+1gp -1cp", 99),
        ("\ufeff 5 silver ", 50),
    ],
)
def test_amounts(typed, copper):
    assert parse_coins(typed) == copper
    assert parse_coins(coins_text(abs(copper))) == abs(copper)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("12", "which coin"),
        ("-1,000", "which coin"),
        ("0.5 cp", "whole number of copper"),
        ("1,5 gp", "not an amount"),
        ("5 gp 3", "not an amount"),
        ("1 gold ring", "not an amount"),
        ("1e9 gp", "not an amount"),
        ("99999999999 gp", "at most"),
    ],
)
def test_bad_amounts(typed, cause):
    with pytest.raises(RuleError, match=cause):
        parse_coins(typed)


def test_the_fewest_coins_against_brute_force():
    best = [0]
    for copper in range(1, 2500):
        best.append(1 + min(best[copper - coin] for coin in (1, 10, 100, 1000) if coin <= copper))
    assert list(map(fewest_coins, range(2500))) == best


@pytest.mark.parametrize(
    ("typed", "name", "gold", "pounds", "if_small"),
    [
        ("TORCHES", "Torch", 0.01, 1, 1),
        ("backpack (empty)", "Backpack", 2, 2, 0.5),
        ("silk rope", "Rope, silk (50 ft.)", 10, 5, 5),
        ("thieves’ tools", "Thieves' Tools", 30, 1, 1),
        ("masterwork thieves tools", "Thieves' tools, masterwork", 100, 2, 2),
        ("arrow", "Arrows", 1 / 20, 3 / 20, 3 / 20),
        ("masterwork rapier", "Masterwork Rapier", 320, 2, 1),
        ("Chainmail, masterwork", "Masterwork Chainmail", 300, 40, 20),
        ("+2 longsword", "+2 Longsword", 8315, 4, 2),
        ("masterwork quarterstaff", "Masterwork Quarterstaff", 600, 4, 2),
        ("+1 quarterstaff", "+1 Quarterstaff", 4600, 4, 2),
        ("light crossbow +1", "+1 Crossbow, light", 2335, 4, 2),
        ("+1 chainmail", "+1 Chainmail", 1300, 40, 20),
        ("+3 heavy shield", "+3 Shield, heavy steel", 9170, 15, 7.5),
        ("Sting (+1 dagger)", "Sting (+1 Dagger)", 2302, 1, 0.5),
        ("potions of cure wounds", "Potion of Cure Wounds", 50, 0, 0),
        ("potion of cure wounds (tier 3)", "Potion of Cure Wounds (tier 3)", 250, 0, 0),
        ("resist energy potion (Fire)", "Potion of Resist Energy (fire)", 150, 0, 0),
        ("potion of healing", "Potion of Cure Wounds", 50, 0, 0),
        ("scroll of acid splash", "Scroll of Acid Splash", 12.5, 0, 0),
        ("wand of fireball", "Wand of Fireball", 3750, 0, 0),
    ],
)
def test_names_prices_and_weights(typed, name, gold, pounds, if_small):
    ware = BUILT_IN.ware(typed)
    assert (ware.name, ware.price, ware.weight(), ware.weight(small=True)) == (
        name,
        round(gold * 100),
        pounds,
        if_small,
    )
    assert BUILT_IN.ware(name) == ware


@pytest.mark.parametrize(
    "typed",
    [
        *("50 gp", "ring of protection", "+6 longsword", "+0 mace", "-1 dagger", "+1 torch", "Boots (leather)"),
        *("potion of luck", "wand of fireball (tier 2)", "potion of fly (fire)", "scroll of stealth", "()"),
    ],
)
def test_mere_text(typed):
    assert BUILT_IN.ware(typed) is None


def test_no_potion_on_the_shelf_is_of_a_personal_spell():
    names = {ware.entry.name for ware in shelf(BUILT_IN, "potions")}
    assert "Fly" in names and "Disguise" not in names


def test_whatever_has_a_price_is_on_one_shelf_and_answers_to_its_name():
    stock = [ware for name in SHELVES for ware in shelf(BUILT_IN, name)]
    assert all(BUILT_IN.ware(ware.name) == ware for ware in stock)
    listed = sorted(ware.name for ware in stock if not ware.form)
    assert listed == sorted(set(BUILT_IN.items.entries) - {"Arcane Baton"})


@pytest.mark.parametrize(
    ("typed", "name"),
    [("+1 longs", "+1 Longsword"), ("potion cu", "Potion of Cure Wounds"), ("cure", "Potion of Cure Wounds")],
)
def test_suggestions(typed, name):
    assert name in [ware.name for ware in suggested(BUILT_IN, typed)]


def test_shields_that_a_pack_of_release_2_replaced_are_still_what_they_were():
    shield = '{"category":"shield","price_gp":1}'
    texts = {"armor": {"Buckler": shield, "Shield, tower": shield}, "weapons": {"Shield, light": '{"damage":"1d6"}'}}
    book = InstalledPacks(packs={"Ours": texts}, replaced=texts).over(BUILT_IN)
    tower = book.armor["Shield, tower"]
    assert book.armor["Buckler"].is_buckler and book.ware("buckler").price == 100
    assert (tower.proficiency, str(*tower.modifiers)) == ("Tower Shield Proficiency", "-2 attack with weapons")
    assert "Shield, light" not in book.items.entries
