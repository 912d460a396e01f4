"""What keeps a draft from being finished."""

import pytest

from rules.games.fifth_edition.problems import multiclass_needs
from tests.support.fifth import seeded
from tests.support.fifth_sheets import bare, in_play, picking


def problems(sheet, about):
    return [each for each in sheet.game_problems() if about in each]


def test_multiclassing_needs_13_for_the_class_left_and_the_class_entered():
    assert multiclass_needs(bare("Wizard 2")) == multiclass_needs(bare(), "Monk") == []
    assert multiclass_needs(bare("Wizard 2"), "Monk") == [
        "Wizard needs Intelligence 13",
        "Monk needs Dexterity 13 and Wisdom 13",
    ]
    assert multiclass_needs(bare("Wizard 1, Bard 1, Rogue 1", int=13, cha=13)) == ["Rogue needs Dexterity 13"]


def test_a_score_that_came_later_was_too_late():
    picks = {"feat (Wizard 4)": "Ability Score Improvement", "increase (Wizard 4)": "dex"}
    wizard = bare("Wizard 4", picks, int=13, dex=12, wis=13)

    def needs(*levels, **changes):
        return multiclass_needs(wizard.with_build(levels=levels, **changes))

    assert multiclass_needs(wizard, "Monk") == needs(*["Wizard"] * 4, "Monk") == []
    assert needs("Wizard", "Bard", *["Wizard"] * 3, "Monk", scores=(10, 12, 10, 13, 13, 13)) == []
    assert needs("Wizard", "Bard", "Monk", *["Wizard"] * 3, scores=(10, 12, 10, 13, 13, 13)) == [
        "Monk needs Dexterity 13 by level 2"
    ]
    assert needs("Wizard", "Monk", *["Wizard"] * 3, scores=(10, 12, 10, 13, 10, 10)) == [
        "Monk needs Dexterity 13 and Wisdom 13"
    ]


def test_the_parts_that_it_lacks():
    assert bare(race="Orc", rules={"level": 3}).game_problems() == [
        "It has no class or background. Pick them with /class and /background."
    ]
    assert problems(bare("Monk 1"), "species") == [
        "It has no background or species. Pick them with /background and /race."
    ]
    assert problems(bare("Monk 1", race="Orc"), "background") == ["It has no background. Pick one with /background."]


def test_a_draft_has_the_campaigns_level():
    low, right, high = (bare("Monk 2", rules={"level": level}) for level in (3, 2, 1))
    assert problems(low, "level") == ["This campaign starts at level 3. Take 1 more level with /level."]
    assert problems(right, "level") == problems(in_play(low), "level") == []
    assert problems(high, "It is level 2, and has earned level 1")


def test_too_many_picks_are_wrong_even_in_play_but_not_in_a_spellbook():
    picks = {
        "equipment (Wizard)": "A, B",
        "spellbook (Wizard)": "Alarm, Grease, Jump, Sleep, Shield, Identify, Fog Cloud",
    }
    assert problems(in_play(bare("Wizard 1", picks)), "For") == [
        "For equipment (Wizard) it has 2 picks of 1. Use /choose."
    ]


@pytest.mark.parametrize("about", ["To multiclass, Wizard", "Arcana is not on its list", "is banned", "yet to choose"])
def test_what_is_wrong_only_in_a_draft(about):
    sheet = bare("Monk 1, Wizard 1", {"skills (Monk)": "Arcana"}, rules={"banned": ("Monk",)})
    assert (len(problems(sheet, about)), problems(in_play(sheet), about)) == (1, [])


def test_a_banned_pick_is_named_and_a_banned_species_is_left_to_the_check_of_every_game():
    sheet = bare("Monk 1", race="Orc", background="Criminal", rules={"banned": ("Orc", "Alert", "Bard")})
    assert problems(sheet, "banned") == ["Alert is banned in this campaign. Pick another."]


def test_up_to_five_open_choices_are_named():
    sheet = seeded("Fighter")
    assert sheet.game_problems() == []
    first = ["boosts (Soldier)", "tools (Soldier)", "equipment (Soldier)", "skills (Fighter)"]
    five = picking(sheet, dict.fromkeys([*first, "languages (origin)"], ""))
    assert five.game_problems() == [f"It has yet to choose {', '.join(first)} and languages (origin). Use /choose."]
    six = picking(five, {"masteries (Fighter)": ""})
    assert six.game_problems() == [f"It has yet to choose {', '.join(first)} and 2 more. Use /choose."]
