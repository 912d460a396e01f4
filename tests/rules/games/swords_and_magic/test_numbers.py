import pytest

from rules.content.modifiers import Modifier, modifiers_text, parse_modifiers
from rules.engine.stats import stack
from rules.errors import RuleError
from rules.games.swords_and_magic.weapons import attack_with, attacks, best_weapon, find_weapon
from tests.support.books import BUILT_IN
from tests.support.playing import (
    carrying,
    hero,
    seed,
    under,
)

SKILL = BUILT_IN.skills.find


def wielding(who, weapon, **more):
    return attack_with(who.profile, find_weapon(who.profile, weapon), **more)


@pytest.mark.parametrize(
    ("bonuses", "total"),
    [
        pytest.param([(4, "armor"), (2, "armor")], 4, id="only the best of a type"),
        pytest.param([(2, "armor"), (4, "armor")], 4, id="in either order"),
        pytest.param([(2, "luck"), (2, "luck")], 2, id="one of two that are equal"),
        pytest.param([(4, "armor"), (2, "shield")], 6, id="different types add up"),
        pytest.param([(1, ""), (1, "")], 2, id="untyped ones add up"),
        pytest.param([(1, "dodge"), (2, "dodge")], 3, id="dodge bonuses add up"),
        pytest.param([(-1, "size"), (-2, "size"), (1, "size")], -2, id="penalties add up, typed or not"),
    ],
)
def test_stacking(bonuses, total):
    assert stack(Modifier("ac", amount, kind=kind) for amount, kind in bonuses).total == total


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("+1d4 attack, +1 morale saves, resist fire 5", "+1d4 attack, +1 morale saves, resist fire 5"),
        ('"+2 STR; −1 Armor Class."', "+2 str, -1 ac"),
        ("AC +2", "+2 ac"),
        ("+4 armor", "+4 armor ac"),
        ("+1 luck bonus to hit and damage", "+1 luck attack, +1 luck damage"),
        ("+10 ft speed, +5 max hp", "+10 speed, +5 max hp"),
        ("2 insight", "+2 sense motive"),
        ("resistance to lightning 10", "resist electricity 10"),
        ("+2 Fort against poison", "+2 fortitude against poison"),
        ("advantage on stealth", "advantage stealth"),
    ],
)
def test_modifiers_as_typed_and_as_stored(typed, read):
    modifiers = BUILT_IN.modifiers(typed)
    assert modifiers_text(modifiers) == read and parse_modifiers(read) == modifiers


@pytest.mark.parametrize(
    "typed",
    ["attack", "+2", "+2 wobble", "+2 fireball", "+5000 ac", "resist wet 5", "half ac", ","],
)
def test_bad_modifiers_show_a_right_example(typed):
    with pytest.raises(RuleError, match=r"\+1d4 attack, \+1 morale saves"):
        BUILT_IN.modifiers(typed)


def test_a_number_lists_its_parts():
    armor_class = under(seed("barbarian"), "rage").profile.defence("ac")
    assert [(part.source, part.amount) for part in armor_class.parts] == [("Hide", 3), ("Rage", -1), ("Dex", 1)]


@pytest.mark.parametrize(
    ("score", "bonuses"), [(5, "+5"), (6, "+6/+1"), (11, "+11/+6/+1"), (15, "+15/+10/+5"), (16, "+16/+11/+6/+1")]
)
def test_attacks_come_at_6_11_and_16(score, bonuses):
    assert wielding(hero(f"longsword {score}"), "longsword").bonuses == bonuses


@pytest.mark.parametrize(
    ("skills", "more", "weapon", "figure", "value"),
    [
        pytest.param(["mace 3"], {"wearing": ["tower shield"]}, "mace", "bonuses", "+1", id="a tower shield is -2"),
        pytest.param(["mace 3"], {"wearing": ["heavy shield"]}, "mace", "bonuses", "+3", id="no other shield is"),
        pytest.param([], {"race": "Halfling"}, "longsword", "damage", "1d6", id="Small damage"),
        pytest.param([], {"race": "Dwarf"}, "longsword", "damage", "1d8", id="Medium damage"),
        pytest.param(["rapier 8"], {}, "rapier", "threat", 18, id="a rapier's threat"),
        pytest.param(["rapier 8", "improved critical rapier"], {}, "rapier", "threat", 15, id="Improved Critical"),
        pytest.param(["rapier 8", "improved critical rapier"], {}, "mace", "threat", 20, id="for that weapon alone"),
        pytest.param(["longsword 10"], {}, "greatsword", "score", 5, id="half within a group"),
        pytest.param(["greatsword 9"], {}, "scimitar", "score", 5, id="rounded up"),
        pytest.param(["longsword 10"], {}, "battleaxe", "score", 4, id="a third for the damage type"),
        pytest.param(["longsword 10"], {}, "rapier", "score", 3, id="a quarter for melee"),
        pytest.param(["longsword 10"], {"race": "Elf"}, "rapier", "score", 5, id="an elf's group"),
        pytest.param(["heavy crossbow 11"], {}, "heavy crossbow", "bonuses", "+11", id="Loading"),
        pytest.param(
            ["heavy crossbow 11", "rapid reload heavy crossbow"],
            {},
            "heavy crossbow",
            "bonuses",
            "+11/+6",
            id="one more",
        ),
        pytest.param(
            ["light crossbow 11", "rapid reload light crossbow"], {}, "light crossbow", "bonuses", "+11/+6/+1", id="all"
        ),
        pytest.param([], {"str": 12, "dex": 16}, "longbow", "bonuses", "+3", id="Dex for what is shot"),
        pytest.param([], {"str": 12, "dex": 16}, "mace", "bonuses", "+1", id="Str for what is swung"),
        pytest.param([], {"str": 17}, "greataxe", "damage", "1d12+4", id="Str × 1.5"),
        pytest.param([], {"str": 12, "dex": 16}, "rapier", "damage", "1d6+3", id="Finesse"),
    ],
)
def test_weapons(skills, more, weapon, figure, value):
    assert getattr(wielding(hero(*skills, **more), weapon), figure) == value


@pytest.mark.parametrize(("cha", "gain"), [(16, 3), (8, 0)])
def test_grace_adds_a_charisma_bonus_to_saves_alone(cha, gain):
    graced = hero("grace", cha=cha)
    assert [graced.profile.defence(name.lower()).total for name in ("Fortitude", "Reflexes", "Will", "AC")] == [
        gain
    ] * 3 + [0]


@pytest.mark.parametrize(("wearing", "speed"), [([], 37), (["hide"], 27)])
def test_fast_movement(wearing, speed):
    assert hero("fast movement 7", wearing=wearing).profile.speed == speed


def test_touch_ac_leaves_out_armor_shield_and_natural_armor():
    knight = hero("dodge 2", wearing=["chain shirt", "buckler"], race="Gnome", dex=14)
    knight = under(under(knight, "barkskin"), "shield, deflecting")
    assert (knight.profile.defence("ac").total, knight.profile.defence("touch").total) == (13, 7)


def test_a_bonus_of_the_moment_counts_only_on_its_occasion():
    dwarf = hero("trap sense 7", race="Dwarf")
    assert [dwarf.profile.defence("fortitude", frozenset(occasions)).total for occasions in ((), ["poison"])] == [0, 2]
    assert [str(each) for each in dwarf.profile.defence("reflexes").possible] == ["+2 reflexes against traps"]
    hunter = hero("favored enemy undead 5")
    assert [wielding(hunter, "club", occasions=o).damage for o in ((), ["undead"])] == ["1d4", "1d4+4"]


@pytest.mark.parametrize(
    ("name", "weapon"),
    [
        ("melee fighter", "Greatsword"),
        ("martial artist", "Unarmed Strike"),
        ("shield basher", "Warhammer"),
        ("ranger", "Longbow"),
    ],
)
def test_the_best_weapon(name, weapon):
    assert best_weapon(seed(name).profile).name == weapon


def test_far_shot():
    assert [wielding(seed("knife thrower"), name).range_ft for name in ("dagger", "longbow")] == [20, 150]


def test_the_best_of_a_kind_is_the_best_on_average():
    dice, flat = BUILT_IN.modifiers("+1d8 luck attack, +4 luck attack")
    assert stack([flat, dice]).parts == (dice,)


def test_attacks_are_listed_best_first():
    assert [each.weapon.name for each in attacks(hero("club 2", "mace 9", "sling 5").profile)] == [
        "Mace",
        "Sling",
        "Club",
    ]


def test_untrained_armor_and_shields_hinder_str_and_dex_alone():
    knight = hero(wearing=["chain shirt", "buckler"])
    stats = [knight.profile.skill_check(SKILL(name)) for name in ("str", "dex", "wis", "stealth")]
    assert [(each.total, each.has("disadvantage")) for each in stats] == [(-2, 1), (-2, 1), (0, 0), (-3, 1)]


def test_a_bonus_to_a_skill_covers_its_specialties_and_a_tool_counts_when_carried():
    crafter = under(hero(), "Knack", modifiers="+1 craft, +2 craft (alchemy)")
    assert [crafter.profile.skill_check(SKILL(f"craft ({each})")).total for each in ("alchemy", "bows")] == [3, 1]
    bard = seed("bard")
    assert (
        bard.profile.skill_check(SKILL("perform")).total
        - carrying(bard, ()).profile.skill_check(SKILL("perform")).total
        == 2
    )
