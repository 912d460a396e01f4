"""The page of what is applied is current, and tells rules that are not applied from story."""

import pytest

from rules.content.abilities import Ability
from scripts import coverage


def test_the_page_is_current():
    assert coverage.PAGE.read_text(encoding="utf-8") == coverage.page(), "Run: uv run python scripts/coverage.py"


@pytest.mark.parametrize(
    ("keys", "grade"),
    [
        ({"heals": "1d4"}, "Wholly"),
        ({"choices": {"a": {"effects": {"modifiers": "+1 ac"}}}}, "Wholly"),
        ({"heals": "1d4", "tiers": {3: {"by_hand": "More."}}}, "In part"),
        ({"against": "wis save", "effects": {"on_caster": True}, "by_hand": "It flees."}, "By hand"),
        ({"lasts": "1 hour", "effects": {"summary": "A reminder."}}, "Story alone"),
    ],
)
def test_grades(keys, grade):
    assert coverage.grade(Ability.model_validate(keys)) == grade
