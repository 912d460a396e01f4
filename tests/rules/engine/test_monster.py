"""What follows from a stat block, in any game."""

import pytest

from rules.engine.actions import Action
from rules.engine.monster import check_dc
from rules.errors import RuleError
from tests.support.arena import FIFTH, SWORDS, hurting
from tests.support.duels import FREEFORM, duel


def profile(game=FREEFORM, under="", **keys):
    arena = duel(game, **keys)
    return (arena.give("Orc", "Gift", under) if under else arena)["Orc"].profile


def use_of(own, game=FREEFORM, under="", block=None, **action):
    orc = profile(game, under, abilities={"Zap": own}, **block or {})
    return orc.use_of(Action(kind="strike", **{"name": "Zap"} | action))


def test_a_dc_runs_from_0_to_100():
    assert [check_dc(dc) for dc in (None, 0, 100)] == [None] * 3
    for dc in (-1, 101):
        with pytest.raises(RuleError, match="from 0 to 100"):
            use_of({}, dc=dc)


@pytest.mark.parametrize(
    ("under", "figures"),
    [
        ("", ("10", "+4", "6")),
        ("+5 str, +2 dex", ("11", "+6", "8")),
        ("-40 str, no dex", ("5", "-1", "1")),
        ("+1d4 attack, -1d4 ac, -9 damage", ("8", "+6", "1")),
        ("+1 attack with melee, +2 attack with ranged", ("10", "+5", "6")),
    ],
)
def test_effects_move_its_figures(under, figures):
    found = profile(under=under, attack=15, damage=6, primary_dc=13).figures()
    assert found == dict(zip(("AC", "Attack", "Damage", "DC"), (*figures, "13"), strict=True))


def test_damage_dice_count_only_in_a_game_that_has_them():
    given = [(FREEFORM, ""), (FREEFORM, "+2 damage"), (SWORDS, "")]
    assert [profile(*each, damage_dice="1d6").damage for each in given] == ["1d6", "1d6+2", "1"]


def test_its_hit_points_and_saves():
    assert [profile(under=each).max_hp for each in ("+5 max hp", "-500 max hp")] == [105, 1]
    assert profile(under="+1 saves, +2 dex save, +4 ac", poor_save=12).defence("dex save").total == 15


@pytest.mark.parametrize(
    ("keys", "speed"),
    [
        ({"speeds": {"swim": 60}}, 30),
        ({"speeds": {"fly": 60}}, 60),
        ({"speeds": {"fly": 10}}, 30),
        ({"speed": 0, "speeds": {"swim": 60}}, 60),
        ({"speed": 0}, 0),
    ],
)
def test_its_speed_is_its_fastest_in_the_open(keys, speed):
    assert profile(**keys).speed == speed


@pytest.mark.parametrize(
    ("keys", "bonuses"),
    [
        ({}, [1, 1, 1]),
        ({"scores": [18, 14, 10, 10, 10, 10]}, [4, 2, 2]),
        ({"scores": [18, 14, 10, 10, 10, 10], "bonuses": {"Stealth": 0, "initiative": 7}}, [4, 0, 7]),
    ],
)
def test_a_check_takes_its_own_bonus_or_its_score_or_its_poor_save(keys, bonuses):
    orc = profile(poor_save=12, **keys)
    assert [orc.check(name).stat.total for name in ("str", "stealth", "Initiative")] == bonuses


def test_a_score_of_0_is_one_that_it_lacks():
    assert [profile(scores=[18, 14, 0, 1, 1, 1]).whole_score(key) for key in ("dex", "con")] == [14, None]


@pytest.mark.parametrize(("cr", "prof"), [(0, 2), (4, 2), (5, 3), (8, 3), (9, 4), (30, 9)])
def test_its_spells_go_by_its_challenge_rating_and_its_best_mental_score(cr, prof):
    values = profile(cr=cr, hit_dice=7, scores=[30, 30, 30, 16, 12, 8]).values
    assert values == {"level": 7, "prof": prof, "mod": 3} and profile().values["mod"] == 0


@pytest.mark.parametrize(
    ("attack", "name", "reach"),
    [
        ({"made": "melee"}, "Zap", 5),
        ({"made": "melee", "feet": 10}, "Zap", 10),
        ({"made": "melee or ranged", "feet": 20, "long_feet": 60}, "Zap", 5),
        ({"made": "melee or ranged", "feet": 20, "long_feet": 60, "reach": 10}, "Zap", 10),
        ({"made": "melee", "when": "hit"}, "", 0),
        ({"feet": 80}, "", 0),
    ],
)
def test_what_it_strikes_with_when_a_foe_leaves(attack, name, reach):
    abilities = {"Both": {"series": ["Zap", "Zap"], "made": "melee"}, "Zap": hurting(1, against="ac", **attack)}
    action, feet = profile(FIFTH, abilities=abilities).melee_attack
    assert (action.name, feet) == (name, reach)


def test_only_a_reaction_that_raises_its_own_ac_or_says_so_answers_a_roll():
    def reaction(modifiers, **keys):
        return {"takes": "reaction", "targets": 0, "effects": {"modifiers": modifiers}} | keys

    abilities = {
        "Parry": reaction("+1 ac, +1 speed"),
        "Guard": reaction("+2 ac", targets=1),
        "Brace": reaction("+2 ac", takes="action"),
        "Flinch": reaction("advantage ac, +2 speed"),
        "Counter": reaction("+2 ac", answers="spell"),
    }
    answers = {name: each.answers for name, each in profile(abilities=abilities).answers.items()}
    assert answers == {"Parry": "hit", "Counter": "spell"}


def test_its_panel_has_a_multiattack_first_and_no_mere_notes():
    abilities = {
        "Bite": {"against": "ac"},
        "Roar": {"uses": "1"},
        "Leap": {"takes": "bonus"},
        "Howl": {"use": "at night"},
        "Smell": {"use": "constant", "takes": "nothing"},
        "Note": {},
        "Spell": {"casts": "Unknown"},
        "Rush": {"series": ["Bite"], "takes": "bonus"},
        "Both": {"series": ["Bite", "Bite"]},
    }
    offers = (orc := profile(abilities=abilities)).offers().values()
    labels = ["🗡️ Both", "🗡️ Attack", "🗡️ Bite", "✨ Roar", "✨ Leap", "✨ Howl", "✨ Spell", "🗡️ Rush"]
    assert [each.label for each in offers] == labels and all(each.several for each in offers)
    assert {"Note", "Dodge"} <= orc.suggestions("use").keys() and not orc.suggestions("check")


def test_one_with_no_abilities_says_how_to_describe_one():
    with pytest.raises(RuleError, match="has no abilities"):
        profile().ability("bite")


@pytest.mark.parametrize(
    ("own", "dc", "number", "is_fixed", "for_saves"),
    [
        ({"against": "ac"}, None, 17, True, 13),
        ({"against": "ac", "dc": 20}, None, 22, True, 20),
        ({"against": "ac"}, 20, 20, True, 13),
        ({"against": "ac", "bonus": 5}, None, 7, False, 13),
        ({"against": "ac", "bonus": 5}, 20, 20, True, 13),
        ({"against": "dex save"}, None, 13, True, None),
        ({"against": "dex save", "dc": 11}, None, 11, True, None),
        ({"against": "dex save", "dc": 11}, 0, 0, True, None),
    ],
)
def test_effects_move_an_attack_but_not_a_dc_or_a_gms_number(own, dc, number, is_fixed, for_saves):
    use = use_of(own, under="+2 attack, +3 damage", block={"attack": 15, "primary_dc": 13}, dc=dc)
    assert (use.attack.total, use.fixed, use.dc) == (number, is_fixed, for_saves)
    assert (use.damage_bonus.total, use.knocks_out) == (0 if is_fixed else 3, False)


@pytest.mark.parametrize(
    ("own", "occasions", "weapon"),
    [
        ({"against": "ac"}, {"melee", "weapons"}, ("",)),
        ({"against": "ac", "made": "melee or ranged", "feet": 20}, {"melee", "weapons"}, ("",)),
        ({"against": "ac", "feet": 20}, set(), ("",)),
        ({"against": "ac", "made": "ranged", "at_tier": 1}, {"ranged", "spells"}, ("",)),
        ({"against": "con save", "descriptors": ["poison"]}, {"poison"}, None),
    ],
)
def test_what_an_ability_counts_as(own, occasions, weapon):
    use = use_of(hurting(1, **own))
    assert (use.occasions, use.weapon, use.descriptors[0]) == ({"humanoid", *occasions}, weapon, "zap")


@pytest.mark.parametrize(
    ("own", "action", "damage"),
    [
        ({"usual_damage": 2}, {}, [("6+6", "", "nothing")]),
        ({}, {}, []),
        ({}, {"name": ""}, [("6", "", "nothing")]),
        ({}, {"name": "", "effect": "prone"}, [("6", "", "nothing")]),
        ({}, {"name": "", "against": "dex"}, [("6", "", "half")]),
        ({}, {"name": "", "against": "dex", "effect": "prone"}, []),
        ({"damage": {"dice": "1", "type": "fire", "on_miss": "half"}}, {"damage": "2d6"}, [("2d6", "fire", "half")]),
        ({"damage": {"dice": "1", "type": "fire"}}, {"damage": "2d6 cold"}, [("2d6", "cold", "nothing")]),
        ({"damage": {"dice": "1", "type": "fire"}}, {"damage": "2d6", "against": "dex"}, [("2d6", "", "half")]),
    ],
)
def test_a_gms_damage_replaces_its_own(own, action, damage):
    use = use_of(own, block={"damage": 6}, **action)
    assert [(each.dice, each.type, each.on_miss) for each in use.ability.damage] == damage


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ({}, "It glows."),
        ({"effects": {}}, "It glows."),
        ({"effects": [{}, {"name": "Prone"}]}, ""),
        ({"kills": True}, ""),
        ({"pushes": 5, "by_hand": "It trips."}, "It trips."),
    ],
)
def test_what_the_bot_does_not_apply_is_left_to_the_table(own, words):
    assert use_of(own | {"summary": "It glows."}).for_the_table == words


def test_what_follows_a_hit_follows_the_attacks_that_it_names():
    abilities = {
        "Bite": {"against": "ac"},
        "Gaze": {"against": "wis save"},
        "Venom": {"when": "hit", "against": "ac", "after": ["Bite", "Gaze", "Venom"]},
        "Grab": {"when": "hit"},
        "Spines": {"when": "struck"},
    }
    orc = profile(abilities=abilities)
    riders = [[each.name for each in orc.use_of(Action(kind="strike", name=n)).riders] for n in ("", "Bite", "Gaze")]
    assert riders == [["Grab"], ["Venom"], []] and list(orc.triggers) == ["struck"]


def test_its_spell_is_the_books_with_its_own_numbers():
    use = use_of({"casts": "Fireball", "at_tier": 5, "dc": 17, "feet": 30, "uses": "2"}, FIFTH)
    assert (use.name, use.tier, use.attack.total, use.ability.feet, use.ability.uses) == ("Fireball", 5, 17, 30, "2")
    assert use.ability.damage[0].dice == "10d6" and {"spells", "evocation"} <= use.occasions
    casts = [use_of({"casts": "Fly"} | own, FIFTH).ability for own in ({}, {"lasts": "1 round"})]
    assert [(each.lasts, each.concentration) for each in casts] == [("10 minutes", True), ("1 round", False)]


def test_the_last_choice_counts():
    use = use_of({"choices": {"Fire": hurting(3), "Frost": hurting(5)}}, choices=("fire", "frost"))
    assert (use.choice, use.ability.damage[0].dice) == ("Frost", "5")


@pytest.mark.parametrize("kind", ["strike", "use", "cast"])
def test_any_command_reaches_its_abilities(kind):
    (arena := duel(abilities={"Zap": hurting(3)})).act("Orc", "zap", "Ash", kind=kind)
    assert arena.wounds == {"Ash": 3}


def test_its_own_ability_has_the_choice_but_no_tier():
    own = {"choices": {"Fire": hurting(3, tiers={1: hurting(9)})}}
    assert use_of(own, choices=("fire",)).ability.damage[0].dice == "3"
