import pytest

from rules.content.modifiers import Modifier, modifiers_text, parse_modifiers
from rules.engine.stats import Stats, stack


def stacked(text, *occasions):
    return stack(parse_modifiers(text), occasions)


@pytest.mark.parametrize(
    ("text", "total", "outdone"),
    [
        ("+1 morale ac, +3 morale ac, +2 morale ac", 3, "+1 morale ac, +2 morale ac"),
        ("+1 morale ac, +1 morale ac", 1, "+1 morale ac"),
        ("+1 morale ac, +3 luck ac", 4, ""),
        ("+1 dodge ac, +3 dodge ac, +1 ac, +1 ac", 6, ""),
        ("-1 morale ac, -3 morale ac, +2 morale ac", -2, ""),
        ("+2 morale ac, +1d4 morale ac", 0, "+2 morale ac"),
    ],
)
def test_of_one_kind_only_the_best_bonus_counts(text, total, outdone):
    assert (stacked(text).total, modifiers_text(stacked(text).outdone)) == (total, outdone)


@pytest.mark.parametrize(
    ("when", "occasion", "total", "possible", "situational"),
    [
        ("against poison", "poison", 2, 0, 0),
        ("against poison", "fear", 0, 1, 0),
        ("with melee", "ranged", 0, 0, 0),
        ("unless seen", "seen", 0, 0, 0),
        ("unless seen", "melee", 2, 0, 0),
        ("against a hurt target", "melee", 0, 0, 1),
    ],
)
def test_a_bonus_for_an_occasion_counts_then_or_waits_to_be_claimed(when, occasion, total, possible, situational):
    found = stacked(f"+2 attack {when}", occasion)
    assert (found.total, len(found.possible), len(found.situational)) == (total, possible, situational)


def test_what_is_claimed_counts_and_is_no_longer_open():
    bonus = stacked("+1 attack, +2 attack against orcs, +4 attack against elves, +8 attack against a hurt target")
    claimed = bonus.given({"orcs", "a hurt target"})
    assert (claimed.total, modifiers_text(claimed.possible)) == (11, "+4 attack against elves")


def test_a_part_that_adds_nothing_is_not_listed():
    parts = parse_modifiers("+0 ac, +1 ac, +1d4 ac, advantage ac")
    assert stack(parts).parts == stack([]).plus(*parts).parts == parts[1:]


def test_a_defences_advantage_is_the_attacks_disadvantage():
    assert [stack(stacked(text).mirrored).edge for text in ("advantage ac", "disadvantage ac", "+1 ac")] == [-1, 1, 0]


def test_modifiers_are_found_by_what_they_change():
    stats = Stats(parse_modifiers("+1 d20, +2 fort, +4 ac, can evade against traps, +1 climb"), {"fort": "fortitude"})
    totals = {name: stats.of(name).total for name in ("attack", "saves", "checks", "fortitude", "ac", "damage")}
    assert totals == {"attack": 1, "saves": 1, "checks": 1, "fortitude": 2, "ac": 4, "damage": 0}
    assert [stats.can("evade", {"traps"}), stats.can("evade"), stats.can("climb")] == [True, False, False]


def test_a_source_is_the_first_by_name_that_always_holds():
    sources = [("Web", "no", ""), ("Net", "no", ""), ("Fog", "no", "in water"), ("Ice", "half", "")]
    stats = Stats([Modifier("speed", 0, source, how=how, when=when) for source, how, when in sources], {})
    assert [stats.source(how, "speed") for how in ("no", "half", "immune")] == ["Net", "Ice", ""]
