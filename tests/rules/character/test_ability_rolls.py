import pytest

from rules import games
from rules.character import ability_rolls, building
from rules.character.member import MemberRecord
from rules.character.model import Character
from rules.character.problems import problems
from rules.errors import RuleError
from tests.support.books import BUILT_IN
from tests.support.making import terms
from tests.support.table import Loaded

TOTALS = (8, 15, 12, 15, 9, 11)
NEW = MemberRecord()


def rules(**settings):
    return terms(**{"rolling": "1d20"} | settings).rules


def first():
    return ability_rolls.roll_abilities(NEW, rules(), Loaded(*TOTALS))


def sheet_of(record, character=None, **settings):
    return games.sheet_of(BUILT_IN, character or Character(name="Vex"), record.terms(rules(**settings)))


def test_a_roll_is_made_once_and_drawn_again_only_below_the_least_total():
    rolled = ability_rolls.roll_abilities(NEW, rules(min_total=70), Loaded(*TOTALS[:5], 10, *TOTALS))
    assert (rolled.roll.totals, rolled.roll.number, rolled.tries) == (TOTALS, 1, 2)
    assert tuple(each.total for each in rolled.outcomes) == TOTALS
    again = ability_rolls.roll_abilities(rolled.record, rules(), Loaded())
    assert (again.record, again.roll, again.outcomes) == (rolled.record, rolled.roll, ())


def test_rerolls_run_out_and_a_gm_gives_them_back():
    record, two = first().record, rules(rerolls="2")
    for number, left in ((2, 1), (3, 0)):
        record = ability_rolls.reroll(record, two, Loaded()).record
        assert (record.roll.number, record.rerolls_left(two)) == (number, left)
    with pytest.raises(RuleError, match="none left"):
        ability_rolls.reroll(record, two, Loaded())
    fresh = ability_rolls.roll_abilities(ability_rolls.discard(record, "abilities"), two, Loaded()).record
    assert (fresh.roll.number, fresh.rerolls_left(two), fresh.rerolls_left(rules())) == (4, 2, None)
    assert ability_rolls.discard(record.but(budgets={"1d6": 3}), "budget") == record


def test_a_bare_4d6_is_the_ability_roll_for_a_newcomer_alone():
    cases = [(NEW, "4d6dl1", False), (NEW, "4d6kh3", True), (first().record, "4d6kh3", False), (NEW, "3d6", False)]
    found = [ability_rolls.is_newcomers_roll(record, rules(rolling=dice), scored) for record, dice, scored in cases]
    assert found == [True, False, False, False]


@pytest.mark.parametrize(
    ("typed", "scores"),
    [("wis con", (12, 11, 15, 9, 15, 8)), ("cha 15 str 8 int 15", (8, 12, 11, 15, 9, 15))],
)
def test_abilities_that_are_not_named_share_the_rest_highest_first(typed, scores):
    record, roll = first().record, first().roll
    assert building.assign(sheet_of(record), roll, building.order_for(roll, typed)).build.scores == scores
    assert building.assign(sheet_of(record), roll).build.scores == TOTALS


@pytest.mark.parametrize(
    ("settings", "replaced", "problem"),
    [
        ({"rerolls": "1"}, False, None),
        ({}, True, None),
        ({"rerolls": "1"}, True, "was replaced"),
        ({"rolling": "3d6"}, False, "rolls 3d6"),
        ({"rolling": "off"}, False, "does not roll"),
        ({"in_order": True}, False, "order rolled"),
    ],
)
def test_problems_with_a_roll(settings, replaced, problem):
    record = first().record
    character = building.assign(sheet_of(record), record.roll, ["cha"])
    record = ability_rolls.reroll(record, rules(), Loaded()).record if replaced else record
    found = problems(sheet_of(record, character, **settings))
    assert [problem in each for each in found] == ([True] if problem else [])


def test_the_array_is_assigned_unless_there_is_a_roll_to_arrange():
    def totals(record, own=None, source=None, **settings):
        return ability_rolls.totals_to_assign(record, rules(**{"array": "standard"} | settings), own, source)

    record, array = first().record, totals(NEW)
    assert array.totals == (15, 14, 13, 12, 10, 8)
    assert totals(record) == totals(record, array, "roll") == totals(record, array, array="off") == record.roll
    assert totals(record, array) == totals(record, in_order=True) == totals(record, rolling="off") == array
    character = building.assign(sheet_of(NEW, in_order=True), array, ["dex"])
    assert not problems(sheet_of(NEW, character, array="standard")) and problems(sheet_of(NEW, character))
    with pytest.raises(RuleError, match="has no array"):
        totals(record, source="array", array="off")
    with pytest.raises(RuleError, match="no recorded ability roll"):
        totals(NEW, source="roll")
