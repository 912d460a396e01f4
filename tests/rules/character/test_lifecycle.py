import pytest

from rules.character import lifecycle
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import sheet_of
from tests.support.books import BUILT_IN
from tests.support.making import after, blank, seeded, terms


def rogue(status="draft", **settings):
    return sheet_of(BUILT_IN, seeded("rogue").character.but(status=status), terms(**settings))


def test_finishing_needs_a_gm_under_approval_or_after_an_import():
    imported = rogue().after(rogue().character.but(imported=True))
    sheets = (rogue(), rogue(approval=True), imported)
    assert [lifecycle.finish(sheet).status for sheet in sheets] == ["playing", "submitted", "submitted"]
    assert lifecycle.for_building(rogue("submitted")) == rogue().character


def test_a_character_in_play_keeps_its_rules_until_it_is_reopened():
    character, stricter = lifecycle.finish(rogue(gm_role=5, gm_channel=6)), terms(budget="10")
    assert not problems(sheet_of(BUILT_IN, character, stricter)) and not character.waived
    assert (character.terms.rules.gm_role, character.terms.rules.gm_channel) == (None, None)
    reopened = lifecycle.reopen(lifecycle.retire(character))
    assert (
        reopened.status == "draft" and "5 over the budget of 10" in problems(sheet_of(BUILT_IN, reopened, stricter))[0]
    )


def test_a_waiver_is_noted_only_where_it_was_needed():
    waived, sound = (after(sheet, lifecycle.approve, True).character for sheet in (rogue(budget="14"), rogue()))
    assert (waived.status, waived.waived, sound.waived, lifecycle.reopen(waived).waived) == ("playing", 1, 0, 0)


@pytest.mark.parametrize(
    ("does", "cause"),
    [
        (lambda: lifecycle.finish(rogue(xr="29")), "1 more than the 29 XR"),
        (lambda: lifecycle.finish(rogue(seeds=False)), "allows no seeds"),
        (lambda: lifecycle.finish(rogue(banned="rapier")), "Rapier is banned"),
        (lambda: lifecycle.finish(rogue("playing")), "already in play"),
        (lambda: lifecycle.finish(rogue("retired")), "is retired"),
        (lambda: lifecycle.approve(rogue(budget="14")), "waive:True"),
        (lambda: lifecycle.approve(blank(), waive=True), "no ability scores"),
        (lambda: lifecycle.for_building(rogue("playing")), "build is fixed"),
        (lambda: lifecycle.for_building(rogue("retired")), "is retired"),
        (lambda: lifecycle.reopen(rogue().character), "already a draft"),
        (lambda: lifecycle.retire(rogue().character), "not in play"),
    ],
)
def test_refusals(does, cause):
    with pytest.raises(RuleError, match=cause):
        does()
