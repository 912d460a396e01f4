"""The features and the choices that a build has."""

import gc
import weakref

import pytest
from msgspec.structs import astuple

from rules.games import hero_of, text_of
from tests.support.fifth_sheets import bare, choice, with_pack

HOMEBREW = with_pack("""
feats.Echo = { feats = ["Echo", "Alert"] }
races."Sea Elf" = { lineage_of = "Elf", features.Gills.summary = "You breathe water." }
[subclasses.Reaver]
subclass_of = "Fighter"
features.Early.summary = "It names no level."
features.Late = { level = 7, summary = "Later." }
""")


def labels(sheet):
    return [each.label for each in sheet.choices]


def origin(sheet, name):
    return astuple(next(gain.origin for gain in sheet.features if gain.name == name))


def test_a_blank_character_is_level_1_and_has_nothing():
    sheet = bare()
    assert (sheet.level, sheet.features, sheet.choices) == (1, [], [])


def test_choices_come_from_the_species_the_background_and_each_level_in_turn():
    assert labels(bare("Fighter 4", race="Elf", background="Soldier")) == [
        *("lineage (Elf)", "skills (Elf)", "boosts (Soldier)", "tools (Soldier)", "equipment (Soldier)"),
        *("skills (Fighter)", "equipment (Fighter)", "fighting style (Fighter)", "masteries (Fighter)"),
        *("subclass (Fighter)", "feat (Fighter 4)", "languages (origin)"),
    ]
    assert choice(bare(background="Soldier"), "boosts (Soldier)").count == 3


def test_only_the_first_class_gives_its_saves():
    assert {"dex save", "str save", "martial weapons"} & bare("Rogue 1, Fighter 1").proficiencies == {
        "dex save",
        "martial weapons",
    }


@pytest.mark.parametrize(("level", "count"), [(3, 3), (4, 4), (9, 4), (10, 5)])
def test_a_choice_grows_with_its_classs_level(level, count):
    masteries = choice(bare(f"Rogue 5, Fighter {level}", {"masteries (Fighter)": "Club"}), "masteries (Fighter)")
    assert (masteries.count, masteries.left) == (count, count - 1)


def test_too_many_picks_leave_none_to_make():
    assert choice(bare("Fighter 1", {"equipment (Fighter)": "A, B"}), "equipment (Fighter)").left == 0


def test_a_lineage_is_named_or_picked_and_its_trait_replaces_its_species():
    named, picked = bare(race="Drow"), bare("", {"lineage (Elf)": "Drow, Wood Elf"}, race="Elf")
    for sheet in (named, picked):
        assert [race.name for race in sheet.gained.races] == ["Elf", "Drow"]
        assert [gain.origin.source for gain in sheet.features if gain.name == "Darkvision"] == ["Drow"]
    assert not {"lineage (Elf)", "lineage (Orc)"} & {*labels(named), *labels(bare(race="Orc"))}
    assert {"Gills", "Trance"} <= bare(race="Sea Elf", book=HOMEBREW).feature_names


def test_a_species_trait_comes_at_the_characters_level():
    had = ["Large Form" in bare(each, race="Goliath").feature_names for each in ("Monk 4", "Monk 4, Bard 1")]
    assert had == [False, True]


def test_a_subclasss_features_come_no_earlier_than_it_does():
    def gained(level, pick="Reaver, Champion"):
        sheet = bare("Fighter 7", {"subclass (Fighter)": pick}, book=HOMEBREW).with_build(levels=("Fighter",) * level)
        return {gain.name: gain.origin.taken_at for gain in sheet.features if gain.origin.source == "Reaver"}

    assert [gained(2), gained(6), gained(7)] == [{}, {"Early": 3}, {"Early": 3, "Late": 7}]


def test_an_invocation_goes_by_its_class_and_a_feat_by_the_character():
    picks = {"invocations (Warlock)": "Eldritch Mind", "feat (Warlock 4)": "Alert"}
    sheet = bare("Monk 2, Warlock 4", picks, background="Soldier")
    assert origin(sheet, "Eldritch Mind") == ("Eldritch Mind", 4, "Warlock", 3)
    assert origin(sheet, "Alert") == ("Alert", 6, "", 6)
    assert origin(sheet, "Savage Attacker") == ("Savage Attacker", 6, "", 1)


def test_an_option_gives_its_features_and_what_the_book_lacks_gives_none():
    assert "heavy armor" in bare("Cleric 1", {"divine order (Cleric)": "Protector"}).proficiencies
    unknown = bare("Cleric 4, Tinker 1", {"divine order (Cleric)": "Baker", "feat (Cleric 4)": "Baker"})
    assert unknown.feature_names == bare("Cleric 4").feature_names


def test_a_feat_that_gives_itself_is_had_once():
    sheet = bare("Monk 4", {"feat (Monk 4)": "Echo"}, book=HOMEBREW)
    assert [gain.name for gain in sheet.features if gain.name in ("Echo", "Alert")] == ["Echo", "Alert"]


def test_a_feat_taken_again_asks_again_under_a_stored_key_and_a_label_of_its_own():
    sheet = bare("Warlock 2", {"invocations (Warlock)": ", ".join(["Agonizing Blast"] * 3)})
    stem = "Warlock/Eldritch Invocations/invocations/Agonizing Blast"
    assert [(each.key, each.label) for each in sheet.gained.of_kind["known cantrip"]] == [
        (f"{stem}/cantrip", "cantrip (Agonizing Blast)"),
        (f"{stem} 2/cantrip", "cantrip (Agonizing Blast 2)"),
        (f"{stem} 3/cantrip", "cantrip (Agonizing Blast 3)"),
    ]


def test_labels_say_whose_a_choice_is():
    assert {"skills (Barbarian)", "skills (Primal Knowledge)"} <= {*labels(bare("Barbarian 3"))}
    assert "cantrips (Magic Initiate, Wizard)" in labels(bare(background="Sage"))
    assert "increase (Monk 4)" in labels(bare("Monk 4", {"feat (Monk 4)": "Ability Score Improvement"}))


def test_characters_share_a_classs_features_and_keep_their_own_picks():
    one, other = (bare("Fighter 1", {"skills (Fighter)": skill}) for skill in ("History", "Survival"))
    assert choice(one, "skills (Fighter)").gain is choice(other, "skills (Fighter)").gain
    assert [choice(each, "skills (Fighter)").picks for each in (one, other)] == [("History",), ("Survival",)]


def test_a_class_that_is_left_and_entered_again_goes_on_where_it_was():
    sheet = bare("Fighter 1, Rogue 2, Fighter 2", {"subclass (Fighter)": "Champion"})
    assert origin(sheet, "Second Wind") == ("Fighter", 3, "Fighter", 1)
    assert origin(sheet, "Action Surge") == ("Fighter", 3, "Fighter", 4)
    assert origin(sheet, "Improved Critical") == ("Champion", 3, "Fighter", 5)


def test_a_sheet_is_freed_without_the_garbage_collector():
    sheet = bare("Wizard 5", race="Drow")
    text_of(hero_of(sheet)).sections(in_full=False)
    left = weakref.ref(sheet)
    gc.disable()
    try:
        del sheet
        assert left() is None
    finally:
        gc.enable()
