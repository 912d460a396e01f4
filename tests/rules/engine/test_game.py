"""What a game does where it says nothing else."""

import pytest

from rules.content.abilities import Ability
from rules.errors import RuleError
from rules.games import game_named
from tests.support.duels import FREEFORM, typed_in
from tests.support.playing import hero

GAME = game_named(FREEFORM)


@pytest.mark.parametrize(
    ("keys", "feet", "edges"),
    [
        ({}, 999, []),
        ({"feet": 0}, 5, []),
        ({"feet": 0}, 6, None),
        ({"feet": 20, "long_feet": 60}, 20, []),
        ({"feet": 20, "long_feet": 60}, 21, ["disadvantage"]),
        ({"feet": 20, "long_feet": 60}, 60, ["disadvantage"]),
        ({"feet": 20, "long_feet": 60}, 61, None),
        ({"feet": 0, "long_feet": 60}, 6, ["disadvantage"]),
    ],
)
def test_long_range_gives_disadvantage_and_nothing_reaches_further(keys, feet, edges):
    if edges is None:
        with pytest.raises(RuleError, match="ft at most"):
            GAME.at_range(Ability(**keys), feet)
    else:
        assert [each.how for each in GAME.at_range(Ability(**keys), feet)] == edges


def test_it_has_scores_to_adjust_and_no_awards_or_stat_blocks_to_paste():
    sheet = typed_in().profile.sheet
    assert GAME.adjust(sheet, "str", 9)[2] == 16 and GAME.worth(GAME.book, []) == 0
    for rule, *arguments in [(GAME.award, 1), (GAME.award_level, 2), (GAME.adjust, "stealth", 2)]:
        with pytest.raises(RuleError, match=r"no awards|no levels|scores only"):
            rule(sheet, *arguments)
    with pytest.raises(RuleError, match="no stat blocks"):
        GAME.read_stat_block(GAME.book, "Orc")


def test_the_log_tells_only_of_a_new_award():
    game, first = game_named("swords-and-magic"), hero().profile.sheet
    second = first.after(game.award(first.after(first.character.but(status="active")), 3))
    third = second.after(game.award(second, 4))
    assert (game.milestones(second, third), game.milestones(third, third)) == (["was awarded 4 XR"], [])
