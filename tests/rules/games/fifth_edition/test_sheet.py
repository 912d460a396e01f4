"""Levels, scores, prerequisites and hit points."""

import pytest

from rules.character.model import Character, HitRoll, MemberTerms
from rules.games import sheet_of
from rules.games.fifth_edition.sheet import fifth_sheet
from rules.games.fifth_edition.stats import FifthStats
from tests.support.fifth_sheets import BOOK, bare, changed, in_play, picking, refusal, with_step, written_in

RAISED = {"feat (Fighter 4)": "Ability Score Improvement"}


def test_the_proficiency_bonus():
    levels = (1, 4, 5, 8, 9, 13, 17, 20)
    assert [bare(f"Monk {level}").proficiency for level in levels] == [2, 2, 3, 3, 4, 5, 6, 6]


@pytest.mark.parametrize(("start", "score", "rise"), [(15, 17, 2), (19, 20, 1), (20, 20, 0), (22, 22, 0)])
def test_an_increase_stops_at_20(start, score, rise):
    sheet = bare("Fighter 4", RAISED | {"increase (Fighter 4)": "str, str"}, str=start)
    assert (sheet.scores["str"], sheet.increases["str"], sheet.scores["dex"]) == (score, rise, 10)
    assert sheet.raised_by == [("str", rise, "Fighter 4")] * bool(rise)


def test_a_feature_raises_a_score_to_25_and_a_write_in_to_20():
    champion = bare("Barbarian 20", str=22, con=20).scores
    assert (champion["str"], champion["con"]) == (25, 24)
    assert written_in(bare(con=19), "races", "Ox (+2 con)").scores["con"] == 20


def test_a_casting_ability_is_no_increase():
    assert bare("", {"casting ability (Drow)": "wis"}, race="Drow").scores["wis"] == 10


def test_scores_at_an_earlier_level():
    sheet = bare("Fighter 5", RAISED | {"increase (Fighter 4)": "str, str"}, str=13)
    assert [sheet.scores_at(level)["str"] for level in (3, 4)] == [13, 15]


def test_a_gms_adjustment_counts_for_a_feat_and_leaves_at_least_1():
    sheet = with_step(bare("Fighter 4"), "adjustment", 3, "Strength")
    assert (sheet.scores["str"], sheet.scores_before["Fighter 4/feat"]["str"]) == (13, 13)
    assert with_step(bare(), "adjustment", -15, "Strength").scores["str"] == 1


def test_who_it_is():
    sheet = bare("Fighter 5, Rogue 2", {"subclass (Fighter)": "Champion"}, race="Rock Gnome")
    assert (sheet.class_text, sheet.race_name, sheet.race.name) == (
        "Fighter 5 (Champion) / Rogue 2",
        "Rock Gnome",
        "Gnome",
    )
    human = bare(race="Human")
    assert (sheet.size, human.size, picking(human, {"size (Human)": "Small"}).size) == ("small", "medium", "small")


def test_it_has_the_experience_of_its_campaigns_start_and_in_play_of_its_level():
    high = bare("Monk 3", rules={"level": 1})
    assert (high.xp, in_play(high).xp, bare("Monk 1", rules={"level": 2}).xp) == (0, 900, 300)
    assert (high.levels_due, bare(rules={"level": 3}).levels_due) == (0, 0)


@pytest.mark.parametrize(("xp", "earned"), [(299, 1), (300, 2), (354_999, 19), (355_000, 20), (999_999, 20)])
def test_the_level_that_experience_earns(xp, earned):
    sheet = with_step(with_step(bare("Monk 1"), "experience", xp), "hp", 5)
    assert (sheet.xp, sheet.level_earned, sheet.levels_due) == (xp, earned, earned - 1)


def test_a_choice_is_open_while_it_has_picks_left_and_something_to_offer():
    sheet = bare("Wizard 1", {"equipment (Wizard)": "A"})  # Its spellbook is empty, so it has no spell to prepare.
    assert [each.name for each in sheet.open_choices] == ["skills", "cantrips", "spellbook", "languages"]


def test_an_ability_counts_for_at_least_what_a_feature_says():
    sheet = bare("Bard 3, Paladin 6", cha=8, str=16)
    gains = {gain.name: gain for gain in sheet.features}
    assert [
        FifthStats(sheet).worked_out(each, gains["Aura of Protection"]) for each in ("cha", "str", "level+prof")
    ] == [1, 3, 10]
    assert [FifthStats(sheet).worked_out(each, gains["Bardic Inspiration"]) for each in ("cha", "mod", "7")] == [
        -1,
        -1,
        7,
    ]


@pytest.mark.parametrize(
    ("prerequisite", "met"),
    [
        *(("dex 13", True), ("dex 14", False), ("str 13 or dex 13", True)),
        *(("Warlock 2", True), ("Warlock 3", False), ("Wizard 1", False)),
        *(("Pact Magic", True), ("Spellcasting", False), ("a damaging cantrip", True), ("Spellcasting or Rage", True)),
    ],
)
def test_prerequisites(prerequisite, met):
    assert bare("Barbarian 1, Warlock 2", {"cantrips (Warlock)": "Chill Touch"}, dex=13).meets(prerequisite) is met


def test_a_prerequisite_can_be_judged_by_other_scores():
    assert not bare(dex=13).meets("dex 13", bare().scores)


@pytest.mark.parametrize(
    ("classes", "con", "hp"),
    [
        ("", 10, 0),
        ("Fighter 1", 14, 12),
        ("Wizard 2, Barbarian 1", 14, 6 + 4 + 7 + 3 * 2),
        pytest.param("Wizard 3", 3, 2 + 1 + 1, id="at least 1 a level"),
        pytest.param("Tinker 2", 10, 8 + 5, id="a class that the book lacks has a d8"),
    ],
)
def test_hit_points(classes, con, hp):
    assert bare(classes, con=con).max_hp == hp


def test_a_roll_counts_only_for_its_own_die_and_a_gm_leaves_a_hit_point():
    rolls = [HitRoll(level=level, sides=sides, face=face) for level, sides, face in ((2, 6, 1), (3, 8, 8), (4, 6, 12))]
    assert changed(bare("Wizard 4"), hit_rolls=tuple(rolls)).hit_faces == [6, 1, 4, 6]
    assert [with_step(bare("Wizard 1"), "hp", amount).max_hp for amount in (3, -9)] == [9, 1]
    assert list(bare("Wizard 2, Barbarian 1").hit_dice.items()) == [(12, 1), (6, 2)]


def test_what_the_book_lacks_is_named():
    assert bare("Monk 1, Tinker 1", race="Imp", background="Baker").unknown_names == ["Imp", "Tinker", "Baker"]
    assert bare("Monk 1", background="Sage").unknown_names == bare().unknown_names == []


def test_a_player_sets_only_numbers_that_the_rules_do_not_work_out():
    assert all("comes from the rulebook" in bare().why_not_set(name) for name in ("speed", "stealth", "dex save"))
    assert bare().why_not_set("luck") == ""


def test_another_games_character_is_refused():
    other = Character(name="Bo", game="freeform")
    assert "not a 5e character" in refusal(fifth_sheet, sheet_of(BOOK, other))
    assert "now plays swords-and-magic" in refusal(fifth_sheet, sheet_of(BOOK, bare().character, MemberTerms()))
