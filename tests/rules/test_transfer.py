"""What an import makes of a file, and says of a bad one."""

import json

import pytest

from rules.character import model
from rules.character.effect import MAX_EFFECTS, Effect
from rules.character.model import Build, Character, Description, Item, Purchase, Step
from rules.content.modifiers import MAX_MODIFIERS, MAX_WRITTEN
from rules.content.money import MAX_COINS
from rules.errors import RuleError
from rules.games import sheet_of
from rules.transfer import MAX_IMPORT_BYTES, export_character, import_character
from tests.support.books import BUILT_IN


def imported(**fields):
    return import_character(BUILT_IN, json.dumps({"format": 1, "character": {"name": "Ash"} | fields}).encode())


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"gear": [{"name": "a"}] * 501}, "gear: it can have 500 entries at most"),
        ({"gear": [{}] * 60_000}, "more values than any character can"),
        ({"build": {"scores": [10]}}, "scores: it needs 6 or more entries"),
        ({"build": {"scores": [10, 10, 10, 10, 10, 31]}}, r"scores\[5\]: it must be 30 or less"),
        ({"gear": [{"name": "a", "quantity": 0}]}, "quantity: it must be 1 or more"),
        ({"gear": [{"name": "a", "quantity": "2"}]}, "quantity: it must be a whole number"),
        ({"gear": [{}]}, "name: it is missing"),
        ({"gear": {}}, "gear: it must be a list"),
        ({"build": []}, "build: it must be a group of fields"),
        ({"waived": 1}, "waived: it must be true or false"),
        ({"name": 7}, "name: it must be plain text"),
        ({"name": "\ud800"}, "broken text"),
        ({"status": "lost"}, "status: it must be 'draft', "),
        ({"description": {"notes": "a" * 2001}}, "notes: it can have 2,000 characters at most"),
        ({"build": {"race": "\0"}}, "race: it cannot be empty"),
    ],
)
def test_a_bad_field_is_explained_in_plain_words(fields, saying):
    with pytest.raises(RuleError, match=saying):
        imported(**fields)


def test_control_characters_are_dropped():
    dirty = "a\0b\x1b\x7f\u202e"
    character = imported(
        name=dirty,
        description={"notes": f"{dirty}\r\nc", "pronouns": dirty},
        gear=[{"name": dirty}],
        build={"seed": dirty, "custom_race": dirty, "skills": [{"name": dirty, "score": 1, "paid": 0}]},
    )
    assert character.description.notes == "ab\nc"
    assert "\\u00" not in json.dumps(character.model_dump()) and "\u202e" not in character.model_dump_json()


def test_singular_and_plural_stacks_from_before_both_arrive():
    assert len(imported(gear=[{"name": "hand crossbow"}, {"name": "hands crossbow"}]).gear) == 2


def test_a_character_at_every_limit_comes_back_with_room_to_spare():
    def name(number, length):
        return f"{number:04}".ljust(length, "🐉")

    skills = tuple(Purchase(name=name(n, 120), score=20, paid=model.MAX_AMOUNT) for n in range(model.MAX_SKILLS))
    steps = (
        Step(kind="training", amount=1, skill=name(9999 - n, 120), cost=model.MAX_AMOUNT, d20=20, ability="int")
        for n in range(model.MAX_CAREER)
    )
    most = "+1 attack, " * (MAX_MODIFIERS - 1) + "+1 attack against "
    modifiers = most.ljust(MAX_WRITTEN, "🐉")
    with pytest.raises(RuleError, match="600 characters"):
        BUILT_IN.modifiers("+1 attack and damage against " + "a" * 300)
    wands = (model.Wand(spell="Magic Missile", charges=24),) * model.MAX_WANDS
    gear = [Item(name=name(n, 80), quantity=model.MAX_QUANTITY, modifiers=modifiers) for n in range(model.MAX_ITEMS)]
    effect = Effect(name="x", source="a" * 32, modifiers=modifiers, rounds=1000, shared_with=("a" * 32,) * 100)
    character = Character(
        name=name(0, 80),
        coins=MAX_COINS,
        effects=tuple(effect.but(name=name(n, 80)) for n in range(MAX_EFFECTS)),
        build=Build(scores=(10,) * 6, skills=skills),
        career=tuple(steps),
        gear=tuple(item.but(owned=item.quantity, wands=wands) for item in gear),
        description=Description(**{part: "🐉" * limit for part, limit in model.DESCRIPTION_LIMITS.items()}),
    )
    export = export_character(sheet_of(BUILT_IN, character))
    assert len(export) < MAX_IMPORT_BYTES * 0.85
    back = import_character(BUILT_IN, export)
    assert (back.gear, back.effects, back.coins) == (character.gear, character.effects, MAX_COINS)


def test_what_is_worn_must_be_wearable_unless_the_book_does_not_know_it():
    assert imported(gear=[{"name": "Plate of a removed pack", "worn": True}]).gear[0].worn
    with pytest.raises(RuleError, match="can be worn"):
        imported(gear=[{"name": "Torch", "worn": True}])
