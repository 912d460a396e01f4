import pytest

from rules.character.building import plant
from rules.character.effect import MAX_EFFECTS, Effect
from rules.content.modifiers import modifiers_text
from rules.engine import events as ev
from rules.engine import manual, turns
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena
from tests.support.books import BUILT_IN
from tests.support.duels import duel, says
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


def change(text, *faces, arena=None, **more):
    arena = arena or duel().set_hp("Orc", 50)
    arena.run(manual.change_hit_points, [arena["Orc"]], text, faces=faces, **more)
    return arena["Orc"]


@pytest.mark.parametrize(
    ("text", "faces", "hp"),
    [
        ("-4-3", [], 43),
        ("-(4-3)", [], 49),
        ("-1d6-1", [4], 47),
        ("-1d6-3", [1], 50),
        ("+4-3", [], 51),
        ("fall 9 ft", [], 50),
        ("fall 39 ft", [1, 2, 3], 44),
        ("fell 999'", [1] * 20, 30),
        ("full", [], 100),
        ("+100000", [], 100),
        ("=0", [], 0),
    ],
)
def test_a_change_of_hit_points_as_it_is_typed(text, faces, hp):
    assert change(text, *faces).hp == hp


@pytest.mark.parametrize(
    ("text", "temporary", "words"),
    [
        ("7", False, "damage or healing"),
        ("-2d6-1d4", False, "Is all of that damage"),
        ("+100001", False, "at most"),
        ("=5", True, "gained or lost"),
        ("+0", True, "comes to 0"),
    ],
)
def test_a_change_that_is_refused(text, temporary, words):
    with pytest.raises(RuleError, match=words):
        change(text, temporary=temporary)


def test_only_a_gms_healing_brings_back_the_dead():
    assert change("+1", arena=duel().kill("Orc"), by_gm=True).hp == 1
    for text, more in [("+1", {}), ("+0", {"by_gm": True}), ("-1", {"by_gm": True})]:
        with pytest.raises(RuleError, match="is dead"):
            change(text, arena=duel().kill("Orc"), **more)


def test_damage_reduction_counts_against_a_weapons_types():
    texts = ("-7 slashing", "-7 fire")
    assert [change(text, arena=duel(SWORDS, modifiers="resist weapons 5")).hp for text in texts] == [98, 93]


def test_a_feather_fall_is_spent_on_a_fall_without_asking():
    arena = duel(SWORDS).join(hero("hd 1")).give("Vex", "Feather", "can fall safely")
    arena.run(manual.change_hit_points, [arena["Vex"]], "-1")
    arena.scene.consenting = set()
    arena.run(manual.change_hit_points, [arena["Vex"]], "fall 50 ft")
    assert (arena.wounds, arena.under("Vex"), says(arena, "lands unhurt")) == ({"Vex": 1}, [], True)


def test_setting_the_dying_to_0_needs_leave_and_to_1_does_not():
    down = changed(hero("hd 1", id="other"), "=0")
    results = [act(lambda s, text=text: manual.change_hit_points(s, [down], text), [down]) for text in ("=0", "=1")]
    assert [bool(each.of(ev.Offered)) for each in results] == [True, False]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("stunned for 2 rounds", ("stunned", "2 rounds")),
        ("prone (until its next turn)", ("prone", "until its next turn")),
        ("mark 2 of ours", ("mark 2 of ours", "")),
    ],
)
def test_a_duration_may_follow_an_effects_name(text, parts):
    assert manual.split_effect(text) == parts


def added(name, duration="", modifiers="", arena=None, by="Ash"):
    arena = arena or duel(SWORDS)
    arena.run(manual.add_effect, by and arena[by], [arena["Orc"]], name, duration, modifiers)
    return arena["Orc"].effects[0]


@pytest.mark.parametrize(
    ("modifiers", "keys"),
    [
        ("-2 attack, 1d6 fire a round", {"bleeds": "1d6", "bleeds_type": "fire", "regains": None}),
        ("heal 2 hp each turn, -2 attack", {"regains": "2", "bleeds": None}),
        ("fast healing 3; -2 attack", {"regains": "3"}),
    ],
)
def test_what_happens_each_round_is_typed_among_the_modifiers(modifiers, keys):
    found = added("Ours", modifiers=modifiers)
    assert {key: getattr(found, key) for key in keys} == keys and modifiers_text(found.modifiers) == "-2 attack"


def test_a_save_that_ends_it_needs_a_dc():
    saves = [added("Dread", modifiers=text).save for text in ("will 15 ends", "dc 15 will ends it")]
    assert [(each.against, each.dc) for each in saves] == [("will", 15)] * 2
    with pytest.raises(RuleError, match="and its DC"):
        added("Dread", modifiers="will ends")


@pytest.mark.parametrize(("name", "words"), [("dying", "follows from hit points"), ("ability damage", "what is lost")])
def test_a_condition_that_cannot_be_added_so(name, words):
    with pytest.raises(RuleError, match=words):
        added(name)


@pytest.mark.parametrize(
    ("duration", "by", "whose", "at_end"),
    [
        ("until the end of my next turn", "Ash", "Ash", True),
        ("until my next turn", None, "Bo", False),
        ("until the start of its next turn.", "Ash", "Orc", False),
    ],
)
def test_whose_next_turn_is_meant(duration, by, whose, at_end):
    (arena := duel().ally("Bo")).run(turns.next_turn, arena["Bo"])
    found = added("Ours", duration, arena=arena, by=by)
    assert (found.timers, found.at_turn_end) == ((arena[whose].id,), at_end)


@pytest.mark.parametrize(
    ("order", "has_acted", "timers"),
    [("story", False, ["Orc", "Ash"]), ("story", True, ["the round"]), ("initiative", True, ["Ash"])],
)
def test_rounds_count_from_the_turn_under_way(order, has_acted, timers):
    arena = Arena(SWORDS, None, order).ally("Ash").foe("Orc")
    arena.scene.fight = arena.fight.but(turn=arena["Ash"].id, acted=(arena["Orc"].id,) * has_acted)
    ids = {each.name: each.id for each in arena.scene.combatants()}
    assert added("Ours", "1 round", arena=arena).timers == tuple(ids.get(name, name) for name in timers)
    assert not added("Ours", arena=duel()).timers


@pytest.mark.parametrize(
    ("name", "modifiers", "note"),
    [("shaken", "", "Afraid."), ("shakn", "", "Shaken"), ("Zzz", "", "only a reminder"), ("Zzz", "+1 ac", None)],
)
def test_the_reply_says_what_an_effect_with_no_figures_does(name, modifiers, note):
    added(name, modifiers=modifiers, arena=(arena := duel(SWORDS)))
    assert says(arena, note) if note else not arena.said


def test_a_spell_is_no_mere_reminder():
    assert added("mage armor", arena=(arena := duel(SWORDS))).modifiers
    assert not any("reminder" in each for each in arena.said)


def test_with_the_most_effects_one_can_only_be_renewed():
    arena = duel()
    arena.scene.put(arena["Orc"].but(effects=[Effect(name=f"E{number}") for number in range(MAX_EFFECTS)]))
    assert added("E0", modifiers="+1 ac", arena=arena).modifiers
    with pytest.raises(RuleError, match="Make room"):
        added("More", arena=arena)


def test_an_effect_that_is_not_there_lists_those_that_are():
    with pytest.raises(RuleError, match="It has Prone"):
        without(under(hero(), "prone"), "zzz")


def test_own_figures_leave_a_spell_the_conditions_that_it_brings():
    found = added("invisibility", modifiers="+1 ac")
    assert (modifiers_text(found.modifiers), found.includes) == ("+1 ac", ("Invisible",))


def test_what_a_condition_does_is_said_though_more_follows_from_it():
    arena = duel(SWORDS, modifiers="immune shaken")
    assert added("shaken", arena=arena) and says(arena, "Afraid.")
