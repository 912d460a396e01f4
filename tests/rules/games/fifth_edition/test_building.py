"""Classes, levels, species, backgrounds and scores."""

import pytest

from rules.games.fifth_edition import building
from rules.scores.suggest import suggest
from tests.support.fifth_sheets import BOOK, bare, changed, refusal, with_health, with_pack, with_step
from tests.support.table import Loaded

CLASSES, BACKGROUNDS = BOOK.classes.entries, BOOK.backgrounds.entries
HOMEBREW = with_pack('classes.Seer.recommended = ["wis", "Perception", "con"]')
FIGHTERS_SCORES = (15, 14, 13, 8, 10, 12)


def test_naming_its_class_keeps_the_levels_that_it_has_earned_and_another_starts_again():
    assert building.set_class(bare("Fighter 3"), CLASSES["Fighter"]).classes == {"Fighter": 3}
    assert building.set_class(bare("Fighter 3", rules={"level": 2}), CLASSES["Fighter"]).classes == {"Fighter": 2}
    assert building.set_class(bare("Fighter 3"), CLASSES["Rogue"]).classes == {"Rogue": 1}


@pytest.mark.parametrize(("table", "seed"), [("5e", None), ("off", "Fighter")])
def test_a_seed_stays_on_record_only_where_its_scores_could_not_be_bought(table, seed):
    sheet = bare("Fighter 1", rules={"table": table}).with_build(seed="Fighter")
    assert building.set_class(sheet, CLASSES["Rogue"]).build.seed == seed


def test_a_ban_stops_a_new_class_and_spares_one_that_is_held():
    sheet = bare("Fighter 1, Rogue 1", rules={"level": 3, "banned": ("Rogue", "Monk")}, dex=13, wis=13)
    assert "Monk is banned" in refusal(building.set_class, sheet, CLASSES["Monk"])
    assert "Monk is banned" in refusal(building.set_levels, sheet, {"Fighter": 1, "Monk": 1})
    assert "Monk is banned" in refusal(building.take_level, sheet, "Monk")
    assert building.set_levels(sheet, {"Fighter": 1, "Rogue": 2}).build.levels == ("Fighter", "Rogue", "Rogue")
    assert building.next_classes(sheet) == ["Fighter", "Rogue", "Cleric", "Druid", "Ranger"]


@pytest.mark.parametrize(
    ("typed", "levels"),
    [
        ("fighter", {"Fighter": 0}),
        ("fighter level", {"Fighter": 0}),
        ("Cleric 7", {"Cleric": 7}),
        ("level 12 cleric", {"Cleric": 12}),
        ("paladin 2 / warlock 1", {"Paladin": 2, "Warlock": 1}),
        ("rogue1 and bard lvl 3", {"Rogue": 1, "Bard": 3}),
    ],
)
def test_classes_as_people_type_them(typed, levels):
    assert building.read_classes(bare(), typed) == levels


@pytest.mark.parametrize("typed", ["fighter, wizard", "fighter 2, wizard", "bard 2, bard 3", "bard 0", "bard 2 3"])
def test_each_class_is_named_once_with_its_levels(typed):
    assert "Name each class once" in refusal(building.read_classes, bare(), typed)


@pytest.mark.parametrize(("typed", "named"), [("tinker 3", '"tinker"'), ("7", '"7"')])
def test_a_class_that_the_book_lacks_is_named(typed, named):
    saying = refusal(building.read_classes, bare(), typed)
    assert named in saying and "/homebrew" in saying


def test_levels_are_set_up_to_those_earned_and_with_the_scores_to_multiclass():
    sheet, both = bare(rules={"level": 3}, str=13), {"Fighter": 2, "Wizard": 1}
    assert building.set_levels(sheet, {"Fighter": 3}).level == 3
    assert "That makes level 4" in refusal(building.set_levels, sheet, {"Fighter": 4})
    assert "Wizard needs Intelligence 13" in refusal(building.set_levels, sheet, both)
    assert building.set_levels(sheet.with_build(scores=None), both).classes == both


def test_a_species_is_the_books_or_written_in_or_none():
    assert building.set_species(bare(), "wood elf").race_name == "Wood Elf"
    assert building.set_species(bare(race="Orc"), "none").race_name is None
    assert building.set_species(bare(), "Starborn (resist radiant)", custom=True).race_name == "Starborn"
    assert 'no species called "Starborn"' in refusal(building.set_species, bare(), "Starborn")
    assert "Dwarf is in the rulebook already" in refusal(building.set_species, bare(), "dwarf (+1 ac)", custom=True)


def test_a_background_is_refused_for_its_banned_feat_unless_it_is_held():
    sheet = bare(rules={"banned": ("Alert",)})
    assert "Alert is banned" in refusal(building.set_background, sheet, BACKGROUNDS["Criminal"])
    assert building.set_background(sheet, BACKGROUNDS["Sage"]).build.background == "Sage"
    assert building.set_background(sheet.with_build(background="Criminal"), BACKGROUNDS["Criminal"]).build.background


def test_what_it_lacks():
    assert building.lacks(bare(race="Orc")) == ["class", "background"]
    assert building.lacks(bare("Bard 1", background="Sage").with_build(scores=None)) == ["species", "scores"]


def scored(classes, **rules):
    return building.with_scores(bare(classes, book=HOMEBREW, rules=rules).with_build(scores=None)).build


@pytest.mark.parametrize(
    ("classes", "rules", "scores", "seed"),
    [
        pytest.param("Fighter 1, Wizard 1", {}, FIGHTERS_SCORES, None, id="its first class's, which cost 27"),
        pytest.param("Fighter 1", {"table": "off", "array": "17 16 11 9 7 6"}, (17, 16, 11, 6, 7, 9), None, id="array"),
        pytest.param("Seer 1, Bard 1", {"table": "off"}, (13, 12, 14, 10, 15, 8), None, id="as a class recommends"),
        pytest.param("Fighter 1", {"table": "off", "array": "off"}, None, None, id="its player rolls"),
        pytest.param("Fighter 1", dict.fromkeys(["table", "array", "rolling"], "off"), FIGHTERS_SCORES, "Fighter"),
        pytest.param("Seer 1", dict.fromkeys(["table", "array", "rolling"], "off"), None, None, id="no seed either"),
        pytest.param("", {}, None, None, id="no class"),
    ],
)
def test_scores_to_suit_a_class(classes, rules, scores, seed):
    build = scored(classes, **rules)
    assert (build.scores, build.seed) == (scores, seed)
    assert not build.roll or build.roll.label == "the array"


def test_another_budget_is_spent_on_the_three_main_scores_and_scores_are_never_replaced():
    best = suggest(BOOK.tables.get("5e"), 32, ["int", "wis", "con"], {})[0]
    assert scored("Wizard 1", budget="32").scores == best.scores
    assert building.with_scores(bare("Wizard 1")).build.scores == (10,) * 6


def test_who_cannot_gain_a_level():
    due = bare("Fighter 1", rules={"level": 2})
    assert "retired" in refusal(building.take_level, changed(due, status="retired"))
    assert "is dead" in refusal(building.take_level, with_health(due, dead=True))
    assert "no class yet" in refusal(building.take_level, bare(rules={"level": 2}))
    assert "is level 20, which is the highest" in refusal(building.take_level, bare("Fighter 20"))
    assert "has 899 XP, and level 3 takes 900" in refusal(
        building.take_level, with_step(bare("Fighter 2"), "experience", 899)
    )


def test_a_level_is_in_the_latest_class_unless_another_is_named():
    sheet = bare("Fighter 2, Rogue 1", rules={"level": 4}, dex=13)
    assert building.take_level(sheet).classes == {"Fighter": 2, "Rogue": 2}
    assert building.take_level(sheet, "Fighter").classes == {"Fighter": 3, "Rogue": 1}
    assert building.why_not_level(sheet, "Bard").endswith("Charisma 13. Raise that first, or take a level in Rogue.")


def test_a_level_has_one_roll_even_if_it_is_undone():
    start = bare("Fighter 1", rules={"level": 3}, dex=13)
    assert building.take_level(start).max_hp == 10 + 6
    rolled = building.take_level(start, rng=Loaded(2))
    assert rolled.max_hp == 10 + 2
    assert building.take_level(rolled, rng=Loaded(9)).max_hp == 10 + 2 + 9
    undone = rolled.with_build(levels=("Fighter",))
    assert building.take_level(undone, rng=Loaded(10)).character == rolled.character
    assert "A d10 has been rolled for level 2" in refusal(building.take_level, undone, "Rogue", Loaded(8))
    assert building.take_level(undone, "Rogue").max_hp == 10 + 5
