import pytest

from rules.character.building import plant
from rules.engine import events as ev
from rules.engine import manual
from rules.errors import RuleError
from tests.support.books import BUILT_IN
from tests.support.making import after
from tests.support.playing import (
    act,
    changed,
    hero,
    names,
    seed,
    under,
    without,
)


def test_a_duration_changes_how_long_a_condition_lasts_and_nothing_else():
    rogue = seed("rogue")
    for name, entry in BUILT_IN.effects.entries.items():
        if not entry.follows_from and (entry.modifiers or not entry.adds_up):
            (plain,), (timed,) = under(rogue, name).effects, under(rogue, name, "7 rounds").effects
            assert timed == plain.but(rounds=7), name
    assert under(rogue, "fatigued", "1 hour").profile.scores["dex"] == 15 - 2


def test_a_missing_choice_is_asked_for_in_a_form_that_works():
    with pytest.raises(RuleError, match="/effect add name:") as refusal:
        under(seed("rogue"), "resist energy")
    assert names(under(seed("rogue"), str(refusal.value).partition("name:")[2])) == ["Resist Energy (acid)"]


def test_damage_and_healing_may_be_said_in_words():
    hurt = changed(seed("barbarian"), "=10")
    typed = {"heal 3": 13, "Heal +3": 13, "3 healing": 13, "take 3": 7, "damage 3": 7, "3 fire damage": 7}
    assert {text: changed(hurt, text).hp for text in typed} == typed


def test_another_seed_starts_with_no_effects():
    raging = under(seed("barbarian"), "rage")
    sheet = after(raging.profile.sheet, lambda sheet: sheet.character.but(effects=raging.effects))
    assert sheet.character.effects and not plant(sheet, BUILT_IN.seeds.find("wizard")).effects


def test_an_effect_goes_by_its_makers_score_or_else_the_lowest():
    assert [under(hero(), "rage", by=maker).profile.scores["str"] for maker in (hero("rage 4"), hero("rage 5"))] == [
        12,
        14,
    ]
    assert under(hero(), "rage").effects[0].rounds == 1 + 1


def test_own_figures_replace_a_spells_and_come_on_top_of_a_conditions():
    assert under(hero(), "mage armor", modifiers="+1 ac").profile.defence("ac").total == 1
    assert under(hero(), "shaken", modifiers="-1 will").profile.defence("will").total == -3
    assert under(hero(), "Blessed", modifiers="+1d4 attack").effects[0].modifiers[0].dice == "+1d4"
    assert under(hero(), "Swift", modifiers="+1d4 speed").effects[0].modifiers[0].dice == ""


def test_a_spell_that_does_not_last_needs_a_duration():
    assert names(under(hero(), "fireball", "1 round")) == ["Fireball"]
    with pytest.raises(RuleError, match="does not last"):
        under(hero(), "fireball")


def test_what_needs_no_leave_of_anothers_player():
    def lands(rule, target, *arguments):
        return not act(lambda s: rule(s, *arguments), [maker, target]).of(ev.Offered)

    maker, other = hero(), changed(hero("hd 1", id="other"), "=4")
    added = [("mage armor",), ("mage armor", "", "-9 ac"), ("stunned",)]
    assert [lands(manual.add_effect, other, maker, [other], *each) for each in added] == [True, False, False]
    changes = [("+1", False), ("=4", False), ("2", True), ("=3", False), ("-1", False), ("-1", True)]
    assert [lands(manual.change_hit_points, other, [other], *each) for each in changes] == [True] * 3 + [False] * 3
    prone = under(other, "prone", by=maker)
    ended = [lands(manual.remove_effect, prone, who, [prone], "prone") for who in (maker, other, None)]
    assert ended == [True, False, False]


def test_an_effect_is_found_by_its_stem_or_by_what_it_includes():
    warded = under(under(hero(), "resist energy (fire)"), "invisibility")
    assert names(without(warded, "resist energy").now(warded)) == ["Invisibility"]
    assert names(without(warded, "invisible").now(warded)) == ["Resist Energy (fire)"]
    with pytest.raises(RuleError, match="Say which"):
        without(under(warded, "resist energy (cold)"), "resist energy")
