"""The page of what is applied is current, and tells rules that are not applied from story."""

import re

import pytest

from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.pack import read_built_in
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


def test_only_damage_healing_numbers_and_conditions_count():
    keys = {
        "burn": {"choices": {"a": {"damage": {"dice": "1d6"}}}},
        "trip": {"effects": {"name": "Prone"}},
        "call": {"summons": "Wolf"},
        "chat": {"effects": {"summary": "A reminder."}, "by_hand": "It talks."},
        "drop": {"by_hand": "It falls.", "unapplied": "damage"},
    }
    counted = coverage.spells_that_count({name: Spell.model_validate({"name": name} | keys[name]) for name in keys})
    assert [[spell.name for spell in each] for each in counted] == [["burn", "trip"], ["drop"]]


def test_95_in_100_of_those_5e_spells_are_applied_and_all_up_to_level_3():
    spells = read_built_in(coverage.ROOT / "rules/games/fifth_edition/data").spells
    applied, rest = coverage.spells_that_count(spells)
    assert len(applied) / (len(applied) + len(rest)) >= 0.95
    assert [each.name for each in rest if each.tier <= 3] == []
    telling = re.compile(r"\dd\d+ (force|psychic|necrotic|fire)|falling damage at|Prone|Unconscious|Incapacitated")
    by_hand = [each for each in spells.values() if coverage.grade(each) == "By hand"]
    assert [each.name for each in by_hand if telling.search(each.by_hand) and not each.unapplied] == []
