"""Loads and attunement. A chest weighs 25 lb, and a Bag of Holding weighs 5 and holds 500."""

import pytest

from rules.errors import RuleError
from rules.games.fifth_edition import carrying
from tests.support.fifth import profile
from tests.support.fifth_sheets import GAME, bare, changed, refusal, under


@pytest.mark.parametrize(
    ("worn", "carried", "pounds"),
    [
        ("", "", 0),
        ("Plate Armor", "Chest*3; Dart", 65 + 75 + 0.25),
        ("", "Cart; Mule; a strange idol", 0),
        ("", "Bag of Holding; Chest*20", 5),
        ("", "Bag of Holding; Chest*21", 5 + 25),
        ("", "Bag of Holding*3; Chest*62", 15 + 50),
        pytest.param("Plate Armor", "Bag of Holding; Chest", 65 + 5, id="what is worn is not in the bag"),
    ],
)
def test_what_gear_weighs(worn, carried, pounds):
    assert carrying.load(profile(bare(worn=worn, carried=carried)))[0] == pounds


def test_fifty_coins_weigh_a_pound():
    assert carrying.load(profile(changed(bare(), coins=5)))[0] == 0.1


def test_it_carries_15_pounds_a_point_and_twice_that_for_each_size_above_medium():
    most = [carrying.load(profile(bare(race=race, str=12)))[1] for race in ("Halfling", "Orc", "Goliath")]
    assert most == [180, 180, 360]
    assert carrying.load(under(bare(), becomes="Brown Bear", form_scores="body"))[1] == 17 * 30


def test_more_than_it_can_carry_leaves_a_speed_of_5_at_most():
    full = bare("Fighter 1", carried="Chest*6")
    over = changed(full, coins=1)
    assert (profile(full).speed, profile(over).speed, under(over, "-28 speed").speed) == (30, 5, 2)
    assert profile(over.with_build(scores=None)).speed == 30
    assert under(bare("Druid 2", carried="Chest*20"), becomes="Wolf").speed == 40  # Its gear melds into it.


@pytest.mark.parametrize(
    ("con", "worn", "score"),
    [
        (14, "Ioun Stone of Fortitude", 16),
        (19, "Ioun Stone of Fortitude", 20),
        (21, "Ioun Stone of Fortitude", 21),
        (17, "Ioun Stone of Fortitude; Belt of Dwarvenkind", 20),
        (14, "Cloak of Protection; a strange idol", 14),
    ],
)
def test_a_worn_item_raises_a_score_by_2_up_to_20(con, worn, score):
    assert profile(bare(worn=worn, con=con)).scores["con"] == score
    assert profile(bare(carried=worn, con=con)).scores["con"] == con


def why_not_last(sheet):
    try:
        GAME.require_wearable(sheet, sheet.character.gear[-1])
    except RuleError as error:
        return str(error)
    return None


def test_three_items_are_the_most_and_a_master_thief_has_four():
    three = "Cloak of Protection; Ring of Protection; Amulet of Health"
    assert why_not_last(bare(worn=three)) is None
    assert "attuned to 3 items, which is the most" in why_not_last(bare(worn=f"{three}; Ring of Warmth"))
    for needs_none in ("Ring of Swimming", "Shield", "a strange idol"):
        assert why_not_last(bare(worn=f"{three}; {needs_none}")) is None
    assert why_not_last(bare("Rogue 13", {"subclass (Rogue)": "Thief"}, worn=f"{three}; Ring of Warmth")) is None


@pytest.mark.parametrize(
    ("item", "needs", "classes", "race"),
    [
        ("Dwarven Thrower", "Dwarf", "Fighter 1", "Dwarf"),
        ("Holy Avenger (Longsword)", "Paladin", "Paladin 1", "Orc"),
        ("Wand of Fireballs", "spellcaster", "Fighter 1", "Drow"),
    ],
)
def test_some_items_are_only_for_some(item, needs, classes, race):
    assert why_not_last(bare(classes, race=race, worn=item)) is None
    assert f"Only a {needs} can attune" in why_not_last(bare("Fighter 1", race="Orc", worn=item))


def test_two_of_a_kind_cannot_be_attuned():
    sheet = bare(worn="Ring of Warmth; Flame Tongue (Rapier); Flame Tongue (Dagger)")
    assert "another Flame Tongue" in refusal(GAME.require_wearable, sheet, sheet.character.gear[-1])
