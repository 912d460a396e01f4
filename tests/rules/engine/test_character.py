"""What a character is in any game, tried with one whose numbers its player has typed in."""

import pytest

from rules.character.model import Item
from rules.engine import rest
from rules.engine.character import CharacterProfile, names_a_number
from rules.engine.events import Rested
from rules.errors import RuleError
from rules.games import hero_of, sheet_of
from tests.support.arena import SWORDS
from tests.support.duels import FREEFORM, deal, duel, says, typed_in
from tests.support.making import terms
from tests.support.playing import act, carrying, check, hero, under

BONUSES = "+1 ac, +2 saves, +4 attack, +8 damage, +16 checks, +32 dex checks, +64 stealth, +128 dex save"


def profile(modifiers="", **numbers):
    vex = typed_in(**numbers)
    return (under(vex, "Gift", modifiers=modifiers) if modifiers else vex).profile


@pytest.mark.parametrize(
    ("name", "added"),
    [
        ("ac", 1),
        ("touch ac", 1),
        ("dex save", 2 + 128),
        ("reflexes", 2 + 128),
        ("death save", 2),
        ("longbow", 4),
        ("fire bolt attack", 4),
        ("sneak damage", 8),
        ("stealth", 16 + 32 + 64),
        ("prof", 0),
        ("spell dc", 0),
        ("passive stealth", 0),
    ],
)
def test_what_modifies_a_players_own_number_goes_by_its_name(name, added):
    assert profile(BONUSES, **{name: "dex+1"}).own(name).total == 2 + 1 + added


def test_without_numbers_of_its_own_it_goes_by_its_scores():
    plain, gifted = profile(), profile(BONUSES)
    assert [plain.defence(key).total for key in ("ac", "str save", "wis save")] == [12, 3, -1]
    assert [gifted.defence("ac").total, gifted.defence("dex save").total, gifted.check("dex").stat.total] == [
        13,
        2 + 2 + 128,
        2 + 16 + 32,
    ]
    assert (plain.initiative.total, plain.check("init").stat.total, plain.speed) == (2, 2, 30)
    assert (plain.rolls("ac"), plain.rolls("dex save")) == (False, True)


def test_its_own_numbers_come_first():
    own = profile("+5 max hp, +10 speed", hp=20, touch_ac=11, ac=16, initiative=7, speed=25, will=6)
    assert (own.own("hp").total, own.max_hp, own.initiative.total, own.speed) == (25, 25, 7, 35)
    assert [own.defence(key).total for key in ("ac", "wis save", "cha save")] == [16, 6, 4]


def test_no_effect_takes_hit_points_below_1_or_gives_them_to_one_who_has_none():
    assert (profile("-50 max hp", hp=20).max_hp, profile("+5 max hp").max_hp) == (1, 0)


@pytest.mark.parametrize(("modifiers", "score"), [("+2 str", 18), ("-20 str", 1), ("no str", 0)])
def test_a_penalty_leaves_a_score_at_1(modifiers, score):
    assert (profile(modifiers).scores["str"], profile(modifiers).scores["dex"]) == (score, 14)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("1d8+dex fire", "1d8+2 fire"),
        ("1d8+wis", "1d8+(-1)"),
        ("int+prof", "0+3"),
        ("1d8+luck", "1d8+luck"),
        ("1d8 + luck", "1d8 + luck"),
    ],
)
def test_dice_may_name_a_number(typed, read):
    assert profile(prof=3).with_numbers(typed) == read


def test_a_name_counts_as_a_number_in_dice_only_after_a_sign():
    assert [names_a_number(text) for text in ("1d8+dex", "dex+con", "dex", "1d8 fire")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "attribute", "words"),
    [("cooking", "int", "takes no ability"), ("cookng", "", "Cooking"), ("juggling", "", "/character set juggling")],
)
def test_a_check_that_cannot_be_made_says_why(text, attribute, words):
    with pytest.raises(RuleError, match=words):
        profile(cooking=2).check(text, frozenset(), attribute)


@pytest.mark.parametrize(
    ("text", "explained"),
    [
        ("ac", [("AC", 12, "12")]),
        ("dex save", [("Dex save", 2, "")]),
        ("str", [("Strength", 16, "16 (+3)"), ("Its check", 3, "")]),
        ("hit points", [("Maximum hit points", 20, "20")]),
        ("speed", [("Speed", 30, "30 ft")]),
        ("cooking", [("Cooking", 5, "")]),
    ],
)
def test_why_a_number_is_what_it_is(text, explained):
    vex = profile(hp=20, cooking=5)
    assert [(each.name, each.stat.total, each.value) for each in vex.explain(text)] == explained
    assert vex.in_dice(text).stat.total == explained[-1][1]


def test_only_what_is_rolled_has_a_sign_and_is_offered_for_a_check():
    vex = profile(hp=20, ac=16, prof=2, cooking=5)
    assert vex.figures() == {"AC": "16", "Prof": "+2", "Cooking": "+5"}
    every = ("HP", "AC", "Prof", "Cooking", "Dex save", "Dodge", "Medicine", "cooking", "str")
    offered = {
        option: [name for name in every if name in vex.suggestions(option)]
        for option in ("why", "check", "defend", "use", "dice", "spell")
    }
    assert offered == {
        "why": ["HP", "AC", "Prof", "Cooking", "Dex save", "Medicine"],
        "check": ["Cooking", "Dex save", "Medicine"],
        "defend": ["Dex save"],
        "use": ["Dodge"],
        "dice": ["cooking", "str"],
        "spell": [],
    }


def test_a_gm_may_ask_for_any_name_that_is_rolled():
    book = profile().book
    asked = [CharacterProfile.roll_named(book, text) for text in ("DEX", "dexterity save", "basket weaving")]
    assert asked == ["Dexterity", "Dex save", "Basket weaving"] and "AC" not in CharacterProfile.usual_rolls(book)
    with pytest.raises(RuleError, match="not rolled"):
        CharacterProfile.roll_named(book, "armor class")


def test_a_panel_offers_first_aid_as_a_check():
    kinds = {key: offer.action.kind for key, offer in profile().offers().items()}
    assert kinds == {"e:Dodge": "basic", "e:Help": "basic", "a:Medicine": "check"}
    assert not profile().covers_party(profile().offers()["e:Help"].action)


@pytest.mark.parametrize(
    ("kind", "hp", "after"), [("respite", 5, (20, 0, False)), ("pause", 5, (5, 3, True)), ("pause", 20, (20, 3, False))]
)
def test_a_long_rest_heals_fully_and_a_short_one_leaves_that_to_the_player(kind, hp, after):
    deal(arena := duel(FREEFORM).join(typed_in(hp=20)).set_hp("Vex", hp), "Vex", temporary_hp=3)
    assert arena.run(rest.rest, [arena["Vex"]], kind).of(Rested)
    assert (arena["Vex"].hp, arena["Vex"].health.temporary, says(arena, "Heal with /hp")) == after
    with pytest.raises(RuleError, match="Leave hit_dice out"):
        rest.check_rest(arena["Vex"], kind, 1)


def test_one_with_no_hit_points_rests_only_to_pass_time():
    with pytest.raises(RuleError, match="no hit points yet"):
        rest.check_rest(typed_in(), "pause")
    rest.check_rest(blessed := under(typed_in(), "Blessed", "1 hour"), "respite")
    assert not act(lambda scene: rest.rest(scene, [blessed], "respite"), [blessed]).now(blessed).effects


def test_its_numbers_carry_over_to_a_change_that_leaves_the_sheet_alone():
    vex = typed_in(hp=20)
    blessed = [under(vex, f"Gift {number}", modifiers=f"+{number} ac") for number in range(1, 7)]
    twin = vex.profile.carried_over(vex.profile.sheet.character.but(name="Rex"), set())
    for each, ac in zip(blessed, range(13, 19), strict=True):
        found = twin.under(each.effects)
        assert (found.sheet.character.name, found.defence("ac").total) == ("Rex", ac)
    assert vex.profile.sheet.character.name == "Vex"


def test_hit_points_go_by_the_sheet_where_the_player_has_set_none():
    sheet = hero("hd 1", con=14).profile.sheet
    assert CharacterProfile(sheet).max_hp == 8 + 2
    assert [(each.source, each.amount) for each in profile(hp="20+con").max_hp_parts.parts] == [("HP", 20), ("Con", 1)]


def test_a_death_at_0_leaves_0_hit_points_to_be_raised_from():
    vex = typed_in(hp=20)
    assert vex.profile.at_zero(vex, 20, False, set()).damage == 20


def test_one_of_another_game_or_with_no_scores_neither_acts_nor_rests():
    sheet = typed_in(hp=20).profile.sheet
    elsewhere = hero_of(sheet_of(sheet.book, sheet.character, terms()))
    for who, words in [(elsewhere, "freeform"), (typed_in(None, hp=20), "scores")]:
        with pytest.raises(RuleError, match=words):
            rest.check_rest(who, "pause")
        with pytest.raises(RuleError, match=words):
            check(who, "str")


def test_a_form_gives_its_body_and_attacks_under_its_bearers_other_effects():
    arena = duel(SWORDS).join(hero("hd 1", int=17)).give("Vex", "Bless", "+1 attack")
    wolf, vex = arena.scene.book.monsters.find("wolf"), arena.give("Vex", "Shape", becomes="Wolf")["Vex"].profile
    assert (
        [vex.attribute(key).total for key in ("str", "int")]
        == [wolf.scores[0], 17]
        == [vex.scores["str"], vex.scores["int"]]
    )
    assert vex.form_profile.attack.total == wolf.attack + 1


def test_a_weapons_bonus_to_attack_is_for_its_own_attacks_and_its_others_are_for_all():
    sword = Item(name="Longsword", worn=True, modifiers="+2 attack, +1 ac")
    stats = carrying(hero(), [sword]).profile.stats
    assert (stats.of("attack").total, stats.of("ac").total) == (0, 1)
