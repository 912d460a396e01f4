import pytest

from rules.character import building
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.swords_and_magic import building as skill_buying
from rules.games.swords_and_magic.skill_text import what_it_does
from tests.support.books import BUILT_IN
from tests.support.making import after, blank, hero, learn, seeded


@pytest.mark.parametrize(
    ("seed", "changes", "spent"),
    [
        ("wand duelist arcane", ["acid splash 11"], 31),  # 3 paid, and the table's step from 4 to 5
        ("arcane wand-duelist", ["acid splash 9"], 30),  # the lesser of 3 paid and the table's 4
        ("arcane wand-duelist", ["acid splash 6"], 29),
        ("arcane wand-duelist", ["dagger 2"], 28),
        ("arcane wand-duelist", ["dagger 5"], 31),
        ("arcane wand-duelist", ["dagger 0", "dagger 3"], 29),
        ("holy warrior", ["favored enemy undead 2"], 30),
        ("holy warrior", ["favored enemy undead 2", "favored enemy undead 3"], 32),
    ],
)
def test_a_seed_skill_remembers_its_price(seed, changes, spent):
    assert learn(seeded(seed, xr="40"), *changes).xr_spent == spent


def test_a_racial_score_takes_its_price_off_down_to_nothing():
    assert after(seeded("rogue"), building.set_race, "halfling").xr_spent == 30 - 4
    elf = after(seeded("ranged fighter"), building.set_race, "elf")
    assert (elf.xr_spent, elf.score("Perception")) == (30 - 2 - 1, 2)
    assert learn(elf, "perception").xr_spent == 28
    with pytest.raises(RuleError, match="Perception 2 from its race"):
        learn(elf, "perception 1")


def test_an_increase_is_repriced_when_the_score_beneath_changes():
    sheet = learn(after(blank(), building.buy, {"str": 15}), "str 16")
    assert (sheet.scores["str"], sheet.xr_spent) == (16, 3 * (30 - 26))
    sheet = after(sheet, building.buy, {"str": 12})
    assert (sheet.scores["str"], sheet.xr_spent, sheet.points_spent) == (13, 3 * (20 - 17), 2)
    assert learn(sheet, "Ability Score Increase (Strength) 0").xr_spent == 0


def test_the_two_excused_spells_are_excused_only_as_printed():
    titan = seeded("titan barbarian", xr="40")
    assert problems(titan) == []
    with pytest.raises(RuleError, match="casting ability of 11"):
        learn(titan, "enlarge person 7")
    with pytest.raises(RuleError, match="casting ability of 11"):
        learn(titan, "sleep 1")


@pytest.mark.parametrize(
    ("before", "feat", "missing"),
    [
        ([], "power attack", r"Strength 13 \(it is 10\)"),
        ([], "heavy armor", r"\(Light\) and Armor Proficiency \(Medium\)"),
        (["perform (lute) 2"], "countersong", r"Perform 3 \(it is 2\)"),
        (["rapier 7", "longsword 8"], "improved critical rapier", "Rapier 8"),
        (["spell focus evocation"], "augment summoning", "conjuration"),
        (["spell focus evocation"], "greater spell focus (illusion)", "illusion"),
        ([], "spell focus", "one school"),
        ([], "fireball (self)", "yourself only"),
        (["evasion"], "evasion", "already has"),
        ([], "evasion 2", "no score"),
        ([], "stealth 21", "0 to 20"),
        ([], "stealth -1", "0 to 20"),
    ],
)
def test_refusals(before, feat, missing):
    with pytest.raises(RuleError, match=missing):
        learn(hero(*before), feat)


def test_a_later_change_that_breaks_a_prerequisite_is_a_problem():
    sheet = hero("power attack", "cleave", "perform lute 3", "countersong", "sleep 2", str=13, wis=11)
    assert problems(sheet) == []
    sheet = learn(after(sheet, building.buy, {"wis": 10}), "power attack 0", "perform (Lute) 2")
    assert [problem.split(" needs")[0] for problem in problems(sheet)] == ["Cleave", "Countersong", "Sleep"]


def test_darkvision_is_a_skill_and_a_spell():
    sheet = hero("darkvision", "darkvision (spell) 1", "darkvision (self) 1", int=12)
    assert (list(sheet.skills), sheet.xr_spent) == (
        ["Darkvision", "Darkvision (spell)", "Darkvision (self)"],
        5 + 2 + 2,
    )


@pytest.mark.parametrize(("dice", "con", "hp"), [(0, 14, 0), (1, 14, 10), (3, 14, 24), (3, 7, 12), (3, 1, 5)])
def test_hit_points(dice, con, hp):
    assert hero(*([f"hd {dice}"] if dice else []), con=con).max_hp == hp


@pytest.mark.parametrize(
    ("name", "score", "says"),
    [
        ("sneak attack", 4, "+2d6"),
        ("sneak attack", 5, "+3d6"),
        ("rage", 4, "+2 Str and Con, +1 Will, -1 AC for 7 rounds"),
        ("rage", 5, "+4 Str and Con, +2 Will, -2 AC"),
        ("rage", 15, "+6 Str and Con, +3 Will (+4 against enchantment), -2 AC"),
        ("rage", 20, "+8 Str and Con, +4 Will, -2 AC"),
        ("unarmored", 1, "+1 AC"),
        ("unarmored", 10, "+5 AC"),
        ("unarmed combat", 3, "1d6"),
        ("unarmed combat", 12, "2d6"),
        ("fast movement", 7, "+7 ft"),
        ("slow fall", 4, "20 ft"),
        ("slow fall", 20, "any fall"),
        ("trap sense", 8, "+2"),
        ("favored enemy", 10, "+6 for its enemy; +2 for 2 more enemies"),
        ("favored terrain", 4, "+2 for its terrain"),
        ("inspire courage", 14, "+3"),
        ("fascinate", 7, "3 targets for up to 7 rounds"),
        ("turn undead", 9, "DC 14"),
        ("wild shape", 12, "Tiny to Large animal or plant of up to 12 HD"),
        ("animal companion", 9, "+6 HD, +6 AC, +3 Str and Dex, 8 XR, attack 3, Reflexes 5, Fortitude 2, Will 4"),
        ("familiar", 11, "natural armor +6, Int 11, attack 5, 5 HP, spell resistance 16"),
    ],
)
def test_what_a_score_does(name, score, says):
    assert says in what_it_does(hero_of(hero("hd 1", con=14, wis=16)).profile, BUILT_IN.skills.find(name), score)


@pytest.mark.parametrize(
    ("race", "wearing", "ac", "speed", "stealth"),
    [
        (None, [], 4, 30, 4),
        (None, ["chain shirt"], 8, 30, 2),
        (None, ["masterwork chain shirt"], 8, 30, 3),
        (None, ["leather", "full plate", "heavy steel shield"], 11, 20, -4),
        (None, ["tower shield"], 6, 30, -6),
        ("Dwarf", ["full plate"], 9, 20, -2),
        ("Gnome", ["hide"], 8, 15, 5),
    ],
)
def test_armor(race, wearing, ac, speed, stealth):
    sheet = hero(race=race, wearing=wearing, dex=18)
    found = (
        hero_of(sheet).profile.defence("ac").total,
        hero_of(sheet).profile.speed,
        hero_of(sheet).profile.skill_check(BUILT_IN.skills.find("stealth")).total,
    )
    assert found == (ac, speed, stealth)


def test_a_spell_keeps_its_casting_ability_as_it_rises():
    sleep = BUILT_IN.skills.find("sleep")
    chosen = after(hero(int=16, wis=11), skill_buying.set_skill, sleep, 2, skill_buying.casting_choice(sleep, "Wisdom"))
    assert learn(chosen, "sleep 5").casting_ability("Sleep") == "wis"
    for name, ability, cause in (("sleep", "str", "Pick one of those"), ("stealth", "int", "not a spell")):
        with pytest.raises(RuleError, match=cause):
            skill_buying.casting_choice(BUILT_IN.skills.find(name), ability)


def test_a_refusal_names_the_most_that_can_be_paid():
    with pytest.raises(RuleError, match=r"Strength 18 costs 17 points and you have 13\. .*up to 17"):
        building.buy(blank(budget="13"), {"str": 18})
    with pytest.raises(RuleError, match=r"you have 3\. .*up to 3"):
        learn(blank(xr="3"), "stealth 9")
    with pytest.raises(RuleError, match="no Stealth to remove"):
        learn(blank(), "stealth 0")


def test_a_price_is_what_it_would_cost_or_refund():
    sheet, find = hero("hd 2"), BUILT_IN.skills.find
    assert [skill_buying.price_of(sheet, find("hd"), score) for score in (0, 2, 3, 21)] == [-4, 0, 2, None]


def test_a_plain_skill_becomes_its_first_specialty():
    plain, lute, drum = (BUILT_IN.skills.find(f"perform{each}") for each in ("", " (lute)", " (drum)"))
    sheet = after(after(hero("perform 4"), skill_buying.specialise, plain, lute), skill_buying.specialise, plain, drum)
    assert [sheet.score_of(each) for each in (plain, lute, drum)] == [0, 4, 1]
