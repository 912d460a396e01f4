"""Names and prose as people type them."""

import pytest

from cogs.core.text import escape
from rules.character import gear
from rules.character.model import Item
from rules.errors import RuleError
from rules.names import called, clean_name
from tests.support.books import BUILT_IN


@pytest.mark.parametrize(
    "names",
    [
        "torch/Torches",
        "ropes/rope",
        "ruby/rubies",
        "knife/knives",
        "lens/lenses",
        "compass/compasses",
        "axe/axes",
        "potato/potatoes",
        "vial of ink/vials of ink",
        "thief's hat/thief’s hats",
        "dagger/daggers",
        "pie/pies",
    ],
)
def test_singular_and_plural_are_one_stack(names):
    first, second = names.split("/")
    [stack] = gear.add(BUILT_IN, gear.add(BUILT_IN, (), first, 1), second, 2)
    assert stack.quantity == 3


@pytest.mark.parametrize("names", ["cap/cape", "pin/pines", "+1 ring/-1 ring", "key s/key"])
def test_other_things_are_not(names):
    first, second = names.split("/")
    assert len(gear.add(BUILT_IN, gear.add(BUILT_IN, (), first, 1), second, 1)) == 2


def test_two_stacks_from_before_can_each_be_reached():
    stacks = (Item(name="zorch"), Item(name="zorches"))
    assert gear.remove(BUILT_IN, stacks, "zorches", 1)[0] == stacks[:1]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("GOBLIN", ["Goblin"]),
        ("goblins", ["Goblin"]),
        ("goblin 2", ["Goblin 2"]),
        ("the wolves", ["Dire Wolf", "Winter Wolf"]),
        ("pudding", ["Black Pudding"]),
        ("ironhand  brakka", ["Brakka Ironhand"]),
        ("d’arcy", ["D'Arcy"]),
        ("🐺", ["🐺"]),
        ("pud", []),
        ("white pudding", []),
        ("?", []),
    ],
)
def test_what_a_typed_name_means(typed, meant):
    names = ["Goblin", "Goblin 2", "Dire Wolf", "Winter Wolf", "Black Pudding", "Brakka Ironhand", "D'Arcy", "🐺"]
    assert called(typed, names) == meant


def test_the_books_names_are_found_in_either_number():
    assert BUILT_IN.skills.find("magic missiles").name == "Magic Missile"
    assert BUILT_IN.skills.find("cure wound").name == "Cure Wounds"
    assert BUILT_IN.races.find("dwarves").name == "Dwarf"


@pytest.mark.parametrize(
    "name", ["\u3164", "\u2800 \u2800", "\u200d\u200c", "\ufe0f", "\u00ad", "\U000e0041", "\u034f"]
)
def test_an_invisible_name_is_refused(name):
    with pytest.raises(RuleError, match="invisible"):
        clean_name(name)


@pytest.mark.parametrize("name", ["👩\u200d🚀", "می\u200cخواهم", "?", "e\u0323\u0302"])
def test_joiners_and_marks_stay_in_a_name_that_shows(name):
    assert clean_name(name)


@pytest.mark.parametrize(
    ("typed", "markdown"),
    [
        ("discord.gg/x", r"discord\.gg/x"),
        ("DiscordApp.com/invite/x", r"DiscordApp\.com/invite/x"),
        (":100: :+1::ok:", r"\:100: \:+1:\:ok:"),
        ("Use waive:True. Ask on Discord. Note: no", "Use waive:True. Ask on Discord. Note: no"),
    ],
)
def test_invites_and_emoji_codes_stay_text(typed, markdown):
    assert escape(typed) == markdown
