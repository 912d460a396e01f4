import pytest

from rules.character.building import plant
from rules.errors import RuleError
from rules.play import by_hand
from rules.play.scene import Setting
from tests.support.books import BUILT_IN
from tests.support.making import after
from tests.support.playing import changed, hero, names, seed, under, without
from tests.support.table import Loaded


def test_a_duration_changes_how_long_a_condition_lasts_and_nothing_else():
    rogue = seed("rogue")
    for name, entry in BUILT_IN.effects.entries.items():
        if name not in by_hand.BY_HIT_POINTS and (entry.modifiers or not entry.adds_up):
            (plain,), (timed,) = under(rogue, name).effects, under(rogue, name, "7 rounds").effects
            assert timed == plain.but(rounds=7), name
    assert under(rogue, "fatigued", "1 hour").scores["dex"] == 15 - 2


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
    sheet = after(raging.sheet, lambda sheet: sheet.character.but(effects=raging.effects))
    assert sheet.character.effects and not plant(sheet, BUILT_IN.seeds.find("wizard")).effects


def test_an_effect_goes_by_its_makers_score_or_else_the_lowest():
    assert [under(hero(), "rage", by=maker).scores["str"] for maker in (hero("rage 4"), hero("rage 5"))] == [12, 14]
    assert under(hero(), "rage").effects[0].rounds == 1 + 1


def test_own_figures_replace_a_spells_and_come_on_top_of_a_conditions():
    assert under(hero(), "mage armor", modifiers="+1 ac").defence("AC").total == 1
    assert under(hero(), "shaken", modifiers="-1 will").defence("Will").total == -3
    assert under(hero(), "Blessed", modifiers="+1d4 attack").effects[0].modifiers[0].dice == "+1d4"
    assert under(hero(), "Swift", modifiers="+1d4 speed").effects[0].modifiers[0].dice == ""


def test_a_spell_that_does_not_last_needs_a_duration():
    assert names(under(hero(), "fireball", "1 round")) == ["Fireball"]
    with pytest.raises(RuleError, match="does not last"):
        under(hero(), "fireball")


def test_what_needs_no_leave_of_anothers_player():
    def harmless(name, modifiers=None):
        [(_, blow)], _ = by_hand.effect_blows(Setting(Loaded()), maker, [other], name, None, modifiers)
        return blow.harmless

    maker, other = hero(), changed(hero("hd 1", id="other"), "=4")
    assert [harmless("mage armor"), harmless("mage armor", "-9 ac"), harmless("stunned")] == [True, False, False]
    changes = [("+1", False), ("=4", False), ("2", True), ("=3", False), ("-1", False), ("-1", True)]
    blows = [by_hand.hit_point_blow(other, by_hand.hit_point_change(*each, Loaded())[0], False) for each in changes]
    assert [each.harmless for each in blows] == [True] * 3 + [False] * 3
    prone = under(other, "prone", by=maker)
    assert [by_hand.ending_blow(who, prone, "prone").harmless for who in (maker, other, None)] == [True, False, False]


def test_an_effect_is_found_by_its_stem_or_by_what_it_includes():
    warded = under(under(hero(), "resist energy (fire)"), "invisibility")
    assert names(without(warded, "resist energy").now(warded)) == ["Invisibility"]
    assert names(without(warded, "invisible").now(warded)) == ["Resist Energy (fire)"]
    with pytest.raises(RuleError, match="Say which"):
        without(under(warded, "resist energy (cold)"), "resist energy")
