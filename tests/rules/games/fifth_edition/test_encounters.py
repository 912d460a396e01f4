"""The SRD's budgets: 50, 75 and 100 XP for a character of level 1, and 150, 225 and 400 at level 3."""

import pytest

from rules.content.monsters import Monster
from tests.support.fifth_sheets import BOOK, GAME, bare


@pytest.mark.parametrize(("cr", "xp", "worth"), [(2, None, 450), (2.5, None, 450), (0, None, 10), (2, 0, 0), (2, 7, 7)])
def test_a_foe_is_worth_its_own_xp_or_else_its_ratings(cr, xp, worth):
    assert GAME.worth(BOOK, [Monster(name="Foe").but(cr=cr, xp=xp)] * 3) == 3 * worth


@pytest.mark.parametrize(
    ("xp", "grade"),
    [(200, "low"), (201, "moderate"), (300, "moderate"), (301, "high"), (500, "high"), (501, "beyond high")],
)
def test_the_difficulty_is_the_lowest_whose_budget_covers_the_foes(xp, grade):
    said = GAME.difficulty(BOOK, [bare("Bard 1"), bare("Monk 3")], [Monster(name="Foe", xp=xp)])
    assert f"**{grade}**, at {xp} XP" in said and said.endswith("2 characters: low 200, moderate 300, high 500")


def test_there_is_no_difficulty_without_both_sides():
    assert GAME.difficulty(BOOK, [bare("Bard 1")], []) == GAME.difficulty(BOOK, [], [Monster(name="Foe")]) == ""
