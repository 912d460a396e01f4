"""Scores, hit points, speed, AC and d20 tests, with their parts."""

import pytest

from tests.support.fifth import profile
from tests.support.fifth_sheets import bare, changed, picking, refusal, under, with_pack, with_step

HOMEBREW = with_pack("""
classes.Seer.features.Frail = { modifiers = "-prof athletics, +profd4 arcana" }
classes.Seer.features.Sure = { modifiers = "+wis-5 history", least = 1 }
armor.Barding = { category = "heavy", ac_bonus = 5, max_dex = 3 }
""")
WILD_SHAPE, POLYMORPH = ({"becomes": "Wolf", "form_scores": scores} for scores in ("body", "all"))
"""A wolf has Str 14, Dex 15, Con 12, Wis 12, AC 12, a speed of 40, Perception +5 and Stealth +4."""


def parts(stat):
    return [(each.source, each.amount) for each in stat.parts]


def ac(hero):
    return hero.defence("ac").total


@pytest.mark.parametrize(
    ("classes", "worn", "dex", "total"),
    [
        ("Fighter 1", "", 18, 14),
        ("Fighter 1", "Leather Armor", 18, 15),
        ("Fighter 1", "Breastplate", 18, 16),
        ("Fighter 1", "Breastplate", 8, 13),
        ("Fighter 1", "Plate Armor", 8, 18),
        ("Fighter 1", "Barding", 18, 15),
        ("Fighter 1", "+1 Shield; +2 Plate Armor", 10, 23),
        ("Wizard 1", "Shield", 10, 10),
        ("Barbarian 1", "Shield", 14, 10 + 2 + 3 + 2),
        ("Barbarian 1", "Leather Armor", 14, 13),
        ("Monk 1", "", 14, 10 + 2 + 4),
        ("Monk 1, Fighter 1", "Shield", 14, 14),
        ("Fighter 1", "Bracers of Defense; Cloak of Protection", 10, 13),
        ("Fighter 1", "Bracers of Defense; Shield", 10, 12),
        ("Fighter 1", "Bracers of Defense; Leather Armor", 10, 11),
    ],
)
def test_armor_class(classes, worn, dex, total):
    assert ac(profile(bare(classes, worn=worn, book=HOMEBREW, dex=dex, con=16, wis=18))) == total


def test_defense_needs_a_suit_of_armor():
    style = {"fighting style (Fighter)": "Defense"}
    assert [ac(profile(bare("Fighter 1", style, worn=each))) for each in ("", "Shield", "Ring Mail")] == [10, 12, 15]


def test_an_items_bonus_keeps_an_occasion_that_is_not_armor():
    hero = profile(bare(worn="Belt of Dwarvenkind"))
    assert [hero.defence("con save", frozenset(each)).edge for each in ([], ["poisoned"])] == [0, 1]


def test_mage_armor_is_one_way_to_an_ac_and_barkskin_is_a_least():
    sheets = (bare("Wizard 1", dex=14), bare("Wizard 1", worn="Leather Armor"), bare("Monk 1", wis=18))
    assert [ac(under(each, "+3 armor ac, +1 ac")) for each in sheets] == [16, 12, 15]
    assert [ac(under(bare("Fighter 1", worn=each), "+17 least ac")) for each in ("", "Plate Armor")] == [17, 18]
    assert ac(under(bare(), "+17 least ac, +15 least ac")) == 17
    assert parts(profile(bare("Monk 1", dex=16, wis=14)).defence("ac")) == [
        ("Unarmored Defense", 10),
        ("Dex", 3),
        ("Wis", 2),
    ]


@pytest.mark.parametrize(("worn", "edge"), [("Leather Armor", 0), ("Shield", 0), ("Chain Shirt", -1)])
def test_armor_without_training_hinders_str_and_dex_and_stops_casting(worn, edge):
    hero = profile(bare("Rogue 1", worn=worn))
    edges = [hero.check("athletics").stat.edge, hero.initiative.edge, hero.defence("con save").edge]
    assert (edges, bool(hero.stats.source("no", "casting"))) == ([edge, edge, 0], bool(edge))


@pytest.mark.parametrize(
    ("classes", "worn", "strength", "speed"),
    [
        ("Fighter 1", "Chain Mail", 12, 20),
        ("Fighter 1", "Chain Mail", 13, 30),
        ("Fighter 1", "Chain Mail; Boots of Striding and Springing", 12, 30),
        ("Barbarian 5", "Breastplate", 15, 40),
        ("Barbarian 5", "Ring Mail", 15, 30),
        ("Monk 6", "", 10, 45),
        ("Monk 6", "Shield", 10, 30),
    ],
)
def test_speed(classes, worn, strength, speed):
    assert profile(bare(classes, worn=worn, str=strength)).speed == speed


def test_a_score_lists_its_increases_and_an_item_sets_its_least():
    sheet = bare("", {"boosts (Soldier)": "str, str, con"}, background="Soldier", str=15)
    assert parts(profile(sheet).attribute("str")) == [("bought", 15), ("Soldier", 2)]
    scores = [profile(bare(worn="Gauntlets of Ogre Power", str=each)).scores["str"] for each in (8, 20)]
    assert scores == [19, 20]


def test_hit_points_list_their_parts_and_follow_con():
    sheet = with_step(bare("Fighter 3", race="Dwarf", con=14), "hp", 4)
    assert parts(profile(sheet).max_hp_parts) == [("3 Hit Dice", 22), ("Con", 6), ("a GM", 4), ("Dwarven Toughness", 3)]
    assert profile(bare("Fighter 3", worn="Amulet of Health")).max_hp == 22 + 3 * 4


def test_a_features_amounts():
    seer = profile(bare("Seer 5", book=HOMEBREW))
    assert [seer.check(name).stat.total for name in ("athletics", "arcana", "history")] == [-3, 0, 1]
    assert [each.dice for each in seer.check("arcana").stat.parts] == ["+3d4"]
    assert [profile(bare(each)).best("extra attacks") for each in ("Fighter 4", "Fighter 11, Monk 5")] == [0, 2]


def test_an_invocation_is_for_the_cantrip_that_it_picked():
    open_ = bare("Warlock 2", {"invocations (Warlock)": "Agonizing Blast", "cantrips (Warlock)": "Chill Touch"}, cha=16)
    picked = picking(open_, {"cantrip (Agonizing Blast)": "Eldritch Blast"})
    assert [profile(picked).best("spell damage", [name]) for name in ("eldritch blast", "chill touch")] == [3, 0]
    assert profile(open_).best("spell damage", ["eldritch blast"]) == 0


def test_proficiency_expertise_and_jack_of_all_trades():
    picks = {"skills (Bard)": "Arcana, History", "tools (Bard)": "Lute", "expertise (Bard)": "Arcana, Nature"}
    bard = profile(bare("Bard 5", picks, int=12, cha=18))
    totals = {"arcana": 7, "history": 4, "nature": 2, "int": 1, "lute": 7, "drum": 4, "initiative": 0}
    assert {name: bard.check(name).stat.total for name in totals} == totals
    assert [bard.defence(f"{key} save").total for key in ("cha", "int")] == [7, 1]
    assert (bard.check("arcana", attribute="cha").stat.total, bard.tools) == (10, ["Lute"])


def test_a_check_by_part_of_its_name_or_a_players_own():
    rogue = profile(changed(bare("Rogue 1"), numbers={"luck": "3"}))
    assert [rogue.check(text).name for text in ("sleight", "thieves", "luck")] == [
        "Sleight of Hand",
        "Thieves' Tools",
        "Luck",
    ]
    assert refusal(rogue.check, "fireball") == "Fireball is rolled with /cast."
    assert refusal(rogue.check, "dagger") == "Dagger is rolled with /attack."
    assert 'called "stelth". Did you mean Stealth' in refusal(rogue.check, "stelth")
    assert refusal(rogue.check, "rope").endswith("Pick one from the list as you type.")


@pytest.mark.parametrize(("strength", "total", "edge"), [(16, 3, 1), (14, 2, 1), (12, 2, 0)])
def test_primal_knowledge_uses_strength_unless_that_is_worse(strength, total, edge):
    raging = under(bare(str=strength, dex=14), "can use strength with stealth, advantage str checks")
    stealth = raging.check("stealth").stat
    assert (stealth.total, stealth.edge, raging.check("acrobatics").stat.edge) == (total, edge, 0)


@pytest.mark.parametrize(
    ("modifiers", "total", "last"),
    [
        ("advantage perception", 17, "advantage"),
        ("disadvantage perception", 7, "disadvantage"),
        ("+1d4 perception", 12, "Wis"),
    ],
)
def test_a_passive_score_counts_advantage_as_5(modifiers, total, last):
    stat = under(bare(wis=14), modifiers).passive("perception")
    assert (stat.total, stat.parts[-1].source, stat.edge) == (total, last, 0)


def druid(**more):
    picks = {"skills (Druid)": "Perception, Nature"}
    return bare("Druid 5, Barbarian 5", picks, race="Dwarf", worn="Shield; Ioun Stone of Strength", **more)


def test_a_wild_shape_keeps_its_hit_points_class_features_and_training():
    sheet = druid(con=8, wis=18)
    wolf = under(sheet, **WILD_SHAPE)
    assert wolf.max_hp == 8 + 4 * 5 + 5 * 7 - 10 + 10  # It retains its hit points, so Dwarven Toughness's too.
    assert (wolf.attribute("str").total, wolf.speed, ac(wolf)) == (14, 50, 10 + 2 + 1)
    assert [wolf.check(name).stat.total for name in ("perception", "stealth", "nature")] == [8, 4, 4]
    assert under(bare("Druid 2"), becomes="Skeleton").defence("ac").total == 14


def test_polymorph_leaves_only_the_beasts_numbers():
    wolf = under(druid(wis=18), **POLYMORPH)
    assert (wolf.speed, wolf.check("perception").stat.total, wolf.defence("wis save").total) == (40, 5, 1)
