"""What a GM gives. Levels 2 to 5 take 300, 900, 2,700 and 6,500 XP, and level 20 takes 355,000."""

import pytest

from tests.support.fifth import profile
from tests.support.fifth_sheets import GAME, bare, in_play, refusal, with_health, with_step


def with_xp(xp, classes="Fighter 1"):
    return with_step(in_play(bare(classes)), "experience", xp)


@pytest.mark.parametrize(
    ("classes", "had", "award", "xp"),
    [
        ("Fighter 1", 0, 1, 1),
        ("Fighter 1", 250, 100, 350),
        pytest.param("Fighter 3", 0, 100, 1000, id="on top of what the campaign starts with"),
        pytest.param("Fighter 1", 5, 1_000_000, 1_000_000, id="a million is the most"),
    ],
)
def test_an_award(classes, had, award, xp):
    sheet = with_xp(had, classes)
    assert sheet.after(GAME.award(sheet, award)).xp == xp


def test_awards_that_are_refused():
    for xp in (0, 1_000_001):
        assert "from 1 to 1,000,000 XP" in refusal(GAME.award, with_xp(0), xp)
    for level in (1, 21):
        assert "from 2 to 20" in refusal(GAME.award_level, with_xp(0), level)
    assert "is dead" in refusal(GAME.award, with_health(with_xp(0), dead=True), 10)


def test_a_milestone_gives_what_its_level_takes_and_takes_nothing_away():
    sheet = with_xp(50)
    assert [sheet.after(GAME.award_level(sheet, level)).xp for level in (2, 5, 20)] == [300, 6500, 355_000]
    for ahead in (with_xp(300), with_xp(301)):
        assert GAME.award_level(ahead, 2) == ahead.character


def test_a_newcomer_catches_up_with_the_middle_of_the_party():
    party = [with_xp(xp) for xp in (2700, 0, 900, 300)]
    character, said = GAME.caught_up(with_xp(0), party)
    assert (party[0].after(character).xp, said) == (900, "at level 3")
    assert GAME.caught_up(party[2], party) == (party[2].character, "at level 3")
    assert GAME.caught_up(party[0], party) == (party[0].character, "at level 4")


def test_what_is_a_milestone():
    assert GAME.milestones(with_xp(100), with_xp(1300)) == ["was awarded 1,200 XP"]
    assert GAME.milestones(with_xp(300), with_xp(300, "Fighter 2")) == ["reached level 2"]
    assert GAME.milestones(with_xp(300), with_xp(100)) == []
    assert GAME.milestones(bare("Fighter 1"), bare("Fighter 2")) == []  # A draft, in a campaign that starts higher.
    assert GAME.milestones(with_xp(0, "Fighter 2"), with_xp(100, "Fighter 2")) == []  # It had 300 all along.


def test_a_gm_sets_a_score_hit_points_or_experience():
    sheet = in_play(bare("Fighter 3", race="Dwarf", str=15))  # 10 + 6 + 6, and 3 for a dwarf.
    character, *said = GAME.adjust(sheet, "strength", 19)
    assert (sheet.after(character).scores["str"], said) == (19, ["Strength", 15])
    for value in (4, 40, 9999):
        character, *said = GAME.adjust(sheet, "Max HP", value)
        assert (profile(sheet.after(character)).max_hp, said) == (value, ["maximum hit points", 25])
    character, *said = GAME.adjust(sheet, "XP", 1000)
    assert (sheet.after(character).xp, said) == (1000, ["XP", 900])


def test_adjustments_that_are_refused():
    sheet = in_play(bare("Fighter 3", rules={"level": 1}))
    assert "from 1 to 9,999" in refusal(GAME.adjust, sheet, "hp", 0)
    assert "from 900 to 1,000,000" in refusal(GAME.adjust, sheet, "xp", 899)
    assert "from 2700 to" in refusal(GAME.adjust, bare("Fighter 1", rules={"level": 4}), "xp", 900)
    assert "an ability, hp or xp" in refusal(GAME.adjust, sheet, "speed", 40)
    assert list(GAME.adjustable(sheet, "X"))[:1] == ["xp"]
