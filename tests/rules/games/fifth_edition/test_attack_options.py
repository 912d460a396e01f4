"""What is typed as the options of an attack."""

import pytest

from rules.errors import RuleError
from rules.games.fifth_edition.attack_options import automatic_features, optional_features, read_options
from tests.support.fifth_play import hero


def read(name, level, text):
    return read_options(hero(name, level).profile, text)


@pytest.mark.parametrize(
    ("text", "words", "offhand", "occasions"),
    [
        ("", set(), "", set()),
        ('"Off-Hand; Knock Out and one."', {"offhand", "knockout", "single"}, "", set()),
        ("offhand: dagger", {"offhand"}, "dagger", set()),
        ("vs. giants, push", {"shove"}, "", {"giants"}),
    ],
)
def test_words_as_people_type_them(text, words, offhand, occasions):
    found = read("Fighter", 1, text)
    assert (found.words, found.offhand, found.occasions) == (words, offhand, occasions)


@pytest.mark.parametrize(
    ("text", "spell", "slot"),
    [("smite", "Divine Smite", None), ("searing 2", "Searing Smite", 2), ("smite 12", "Divine Smite", 12)],
)
def test_a_smite_and_its_slot(text, spell, slot):
    known, level = read("Paladin", 5, text).spell
    assert (known.spell.name, level) == (spell, slot)


def test_a_feature_goes_by_its_name_or_its_choice():
    assert read("Barbarian", 9, "rage, hamstring").features == [("Rage", ""), ("Brutal Strike", "hamstring")]


@pytest.mark.parametrize(
    ("name", "level", "text", "why"),
    [
        ("Monk", 3, "push", r"Say which: shove or open hand technique \(push\)\."),
        ("Barbarian", 9, "brutal", r"Say which: brutal strike \(forceful\) or brutal strike \(hamstring\)\."),
        ("Fighter", 1, "rage", "not an option of Hero's"),
    ],
)
def test_what_is_unclear_is_refused(name, level, text, why):
    with pytest.raises(RuleError, match=why):
        read(name, level, text)


@pytest.mark.parametrize(
    ("name", "level", "race", "automatic", "optional"),
    [
        ("Barbarian", 3, "Dwarf", {"Frenzy"}, {"Rage", "Reckless Attack"}),
        ("Paladin", 11, "Dwarf", {"Radiant Strikes"}, {"Sacred Weapon"}),
        ("Fighter", 1, "Fire Goliath", set(), {"Fire's Burn"}),
        ("Fighter", 13, "Dwarf", {"Remarkable Athlete"}, {"Tactical Master"}),
        ("Rogue", 5, "Dwarf", set(), {"Steady Aim", "Cunning Strike"}),
        ("Bard", 1, "Dwarf", set(), set()),
    ],
)
def test_only_what_is_free_and_leaves_no_choice_is_added_unasked(name, level, race, automatic, optional):
    profile = hero(name, level, race).profile
    assert {each for each, _ in automatic_features(profile)} == automatic
    assert {each for each, _ in optional_features(profile).values()} == optional
