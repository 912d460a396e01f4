"""Characters worked by hand from the SRD, and the rules of choosing."""

import random

import pytest

from rules.character import gear, lifecycle
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.fifth_edition import building, career, choosing, options
from rules.games.fifth_edition.weapons import attack_named
from rules.transfer import export_character, import_character, summary
from tests.support.fifth import built, chose, draft, profile, saved, seeded

ALL_ROUND = (13, 14, 13, 13, 13, 13)


def wearing(sheet, *names):
    items = ()
    for name in names:
        items = gear.wear(sheet.book, gear.add(sheet.book, items, name, 1), name)
    return profile(sheet.after(sheet.character.but(gear=items)))


@pytest.mark.parametrize(
    ("levels", "armor", "ac"),
    [
        # Dex 14 and Con 14 (+2 each), Wis 13 and Cha 13 (+1 each).
        ({"Wizard": 1}, [], 12),
        ({"Barbarian": 1}, [], 14),
        ({"Barbarian": 1}, ["Shield"], 16),
        pytest.param({"Barbarian": 1}, ["Leather Armor"], 13, id="armor replaces Unarmored Defense, even if worse"),
        ({"Monk": 1}, [], 13),
        pytest.param({"Fighter": 1, "Monk": 1}, ["Shield"], 14, id="a shield ends the monk's, and is no armor"),
        pytest.param({"Barbarian": 1, "Monk": 1}, [], 14, id="two unarmored forms do not add up"),
        ({"Sorcerer": 3}, [], 13),
        pytest.param({"Wizard": 1}, ["Shield"], 12, id="a shield needs training"),
        pytest.param({"Fighter": 1}, ["Plate Armor", "Shield"], 21, id="18, 2 and Defense"),
        ({"Cleric": 1}, ["+1 Half Plate Armor"], 18),
    ],
)
def test_armor_class(levels, armor, ac):
    assert wearing(built(levels, ALL_ROUND, boosts="str 2, con 1"), *armor).defence("ac").total == ac


def test_what_armor_costs():
    cleric = seeded("Cleric")  # Str 14 and Dex 8, and a Protector.
    assert (wearing(cleric, "Chain Mail").defence("ac").total, wearing(cleric, "Chain Mail").speed) == (16, 30)
    assert (wearing(cleric, "Plate Armor").speed, wearing(cleric, "Plate Armor").check("stealth").stat.edge) == (20, -1)
    assert wearing(seeded("Rogue"), "Breastplate").defence("ac").total == 16  # Dex +3 counts as 2.
    untrained = wearing(seeded("Wizard"), "Leather Armor")
    assert (untrained.defence("dex save").edge, untrained.defence("wis save").edge) == (-1, 0)
    assert untrained.stats.source("no", "casting")
    assert [wearing(seeded("Barbarian", 5), *each).speed for each in ([], ["Ring Mail"])] == [40, 30]


@pytest.mark.parametrize(
    ("levels", "slots", "pact"),
    [
        pytest.param({"Ranger": 4, "Sorcerer": 3}, [4, 3, 2], (0, 0), id="the SRD's example"),
        pytest.param({"Paladin": 1, "Ranger": 1}, [3], (0, 0), id="halves round up"),
        pytest.param({"Paladin": 5, "Fighter": 4}, [4, 2], (0, 0), id="one caster keeps its own table"),
        pytest.param({"Warlock": 3, "Wizard": 2}, [3], (2, 2), id="pact slots are apart"),
    ],
)
def test_slots_of_several_classes(levels, slots, pact):
    casting = built(levels, ALL_ROUND).spellcasting
    assert (list(casting.slots.values()), casting.pact_slots) == (slots, pact)


def test_a_class_is_entered_with_the_scores_of_that_level():
    sheet = built({"Fighter": 4}, (15, 14, 13, 11, 10, 9), feat="int 2")
    late, early = (sheet.with_build(levels=(*["Fighter"] * n, "Wizard", *["Fighter"] * (4 - n))) for n in (4, 1))
    assert "To multiclass" not in str(late.game_problems())
    assert "Wizard needs Intelligence 13 by level 1" in str(early.game_problems())


def test_a_multiclass_character():
    sheet = built({"Ranger": 4, "Sorcerer": 3}, ALL_ROUND, boosts="dex 2, con 1", feat="wis 2")
    figures = summary(sheet)
    # 10, three 6s and three 4s; Con +2 seven times; 3 from Draconic Resilience.
    assert (figures["max_hp"], figures["proficiency"], sheet.hit_dice) == (57, 3, {10: 4, 6: 3})
    assert figures["saves"] == {"str": 4, "dex": 6, "con": 2, "int": 1, "wis": 2, "cha": 1}
    assert [each.value for each in profile(sheet).explain("spell dc")] == ["13", "12"]
    assert (sheet.spellcasting.highest("Ranger"), sheet.spellcasting.highest("Sorcerer")) == (1, 2)
    assert attack_named(profile(built({"Fighter": 5, "Barbarian": 5}, ALL_ROUND)), "mace").attacks == 2
    both = profile(built({"Cleric": 6, "Paladin": 3}, ALL_ROUND))
    assert [both.pools[f"Channel Divinity ({name})"].most for name in ("Cleric", "Paladin")] == [3, 2]
    with pytest.raises(RuleError, match="Wizard needs Intelligence 13"):
        built({"Fighter": 1, "Wizard": 1}, (15, 14, 13, 8, 10, 12))
    with pytest.raises(RuleError, match="Fighter needs Strength 13 or Dexterity 13"):
        built({"Fighter": 1, "Wizard": 1}, (10, 10, 13, 15, 10, 12))


@pytest.mark.parametrize(
    ("name", "level", "weapon", "bonus", "damage", "attacks"),
    [
        ("Fighter", 20, "greatsword", 11, "2d6+5 slashing", 4),
        pytest.param("Fighter", 5, "light crossbow", 5, "1d8+2 piercing", 1, id="loading"),
        pytest.param("Rogue", 1, "rapier", 5, "1d8+3 piercing", 1, id="finesse"),
        pytest.param("Rogue", 1, "longsword", 1, "1d8+1 slashing", 1, id="no proficiency"),
        pytest.param("Ranger", 2, "longbow", 7, "1d8+3 piercing", 1, id="Archery"),
        pytest.param("Ranger", 2, "javelin", 3, "1d6+1 piercing", 1, id="a thrown melee weapon has no Archery"),
        pytest.param("Monk", 5, "dagger", 7, "1d8+4 piercing", 2, id="Martial Arts"),
        ("Barbarian", 1, "unarmed strike", 5, "4 bludgeoning", 1),
    ],
)
def test_weapons(name, level, weapon, bonus, damage, attacks):
    attack = attack_named(profile(seeded(name, level)), weapon)
    assert (attack.to_hit.total, attack.damage_text, attack.attacks) == (bonus, damage, attacks)


def test_skills_and_saves_from_features():
    bard = profile(seeded("Bard", 5))  # Str 8, Dex 14, Cha 19, and a bonus of 3.
    assert [bard.check(name).stat.total for name in ("persuasion", "athletics", "strength", "lute")] == [10, 0, -1, 7]
    assert profile(seeded("Rogue")).initiative.total == 5  # Dex +3, and Alert.
    assert summary(seeded("Paladin", 6))["saves"]["dex"] == 2  # Its aura, from Cha 14.
    thaumaturge = built({"Cleric": 1}, (10, 10, 10, 10, 8, 10), divine_order="thaumaturge")
    assert profile(thaumaturge).check("arcana").stat.total == 1  # At least +1.
    assert (
        profile(built({"Wizard": 5}, (10, 10, 1, 15, 10, 10), boosts="str 2, dex 1")).max_hp == 5
    )  # At least 1 a level.
    assert summary(seeded("Barbarian", 20))["scores"]["str"] == 25


@pytest.mark.parametrize(
    ("name", "level", "what", "picks", "saying"),
    [
        ("Fighter", 1, "skills", "arcana, history", "Arcana is not on its list. Pick from"),
        ("Fighter", 1, "skills", "athletics, history", "Athletics already comes from Soldier"),
        ("Fighter", 1, "skills", "history, insight, survival", "takes 2 picks, and that makes 3"),
        ("Fighter", 1, "skills", "history, history", "History is picked already"),
        ("Fighter", 1, "skills", "history", "Give all 2, or swap one"),
        ("Fighter", 1, "boosts", "str 3", "Strength can rise by 2 at most"),
        ("Fighter", 1, "boosts", "int 2, str 1", "Intelligence is not on its list"),
        ("Fighter", 1, "feat", "alert", 'no choice called "feat" at level 1'),
        ("Fighter", 4, "feat", "boon of fate", "needs level 19"),
        ("Fighter", 4, "feat", "savage attacker", "already comes from Soldier"),
        ("Fighter", 6, "feat (Fighter 6)", "str 2", "Strength cannot pass 20"),
        ("Fighter", 6, "feat", "alert", "Say which to change"),
        ("Fighter", 3, "subclass", "thief", "Thief is for a Rogue"),
        ("Fighter", 3, "subclass", "battle master", "add custom:True"),
        ("Wizard", 4, "feat", "grappler", "needs Strength 13 or Dexterity 13"),
        ("Wizard", 4, "feat", "archery", "needs Fighting Style"),
        ("Wizard", 1, "spellbook", "-sleep, fireball", "is a level 3 spell, and this takes level 1"),
        ("Wizard", 1, "spellbook", "-sleep, cure wounds", "is no Wizard spell"),
        ("Wizard", 1, "spells", "-sleep, shield", "is not in the spellbook"),
        ("Cleric", 3, "spells", "-guiding bolt, bless", "Bless is always prepared, from Life Domain Spells"),
        ("Bard", 9, "spells", "-shatter, lightning bolt", "is no Bard spell"),
        ("Rogue", 1, "expertise", "stealth, arcana", "Arcana needs proficiency first"),
        ("Barbarian", 1, "masteries", "greataxe, longbow", "Longbow is not on its list"),
        ("Warlock", 1, "invocations", "agonizing blast", "needs Warlock 2"),
        ("Warlock", 5, "invocations", "-fiendish vigor, thirsting blade", "needs Pact of the Blade"),
        ("Druid", 4, "forms", "-rat, owl", "flies, which needs level 8"),
        ("Druid", 2, "forms", "-rat, black bear", "challenge rating of 1/2"),
    ],
)
def test_an_illegal_pick_is_refused_with_its_rule(name, level, what, picks, saying):
    with pytest.raises(RuleError) as refusal:
        chose(seeded(name, level), what, picks)
    assert saying in str(refusal.value)


@pytest.mark.parametrize("typed", ["str 1, con 1", "+1 Strength and +1 CON", "str+1;con+1", "str, con"])
def test_an_increase_as_people_type_it(typed):
    assert [chose(seeded("Fighter", 4), "ASI", typed).scores[key] for key in ("str", "con")] == [18, 15]


def test_what_features_open_up():
    assert "Lightning Bolt" in chose(seeded("Bard", 10), "spells", "-shatter, lightning bolt").picked("spell")
    blade = chose(
        seeded("Warlock", 5), "invocations", "-fiendish vigor, -armor of shadows, pact of the blade, thirsting blade"
    )
    attack = attack_named(profile(chose(blade, "pact weapon", "rapier")), "rapier")
    assert (attack.to_hit.total, attack.damage_text, attack.attacks) == (7, "1d8+4 piercing", 2)
    in_play = blade.after(blade.character.but(status="playing"))
    with pytest.raises(RuleError, match="Thirsting Blade needs Pact of the Blade, so that stays"):
        chose(in_play, "invocations", "-pact of the blade, eldritch mind")


def test_in_play_a_pick_changes_only_as_its_feature_allows():
    sheet = seeded("Sorcerer", 2)
    sheet = sheet.after(lifecycle.finish(sheet))
    with pytest.raises(RuleError, match="is settled"):
        chose(sheet, "skills (Sorcerer)", "deception, intimidation")
    with pytest.raises(RuleError, match="changes by one a level, and that is 2"):
        chose(sheet, "spells", "-shield, -magic missile, sleep, jump")
    sheet = chose(sheet, "spells", "-shield, sleep")
    with pytest.raises(RuleError, match="this level's swap is made"):
        chose(sheet, "spells", "-sleep, shield")
    sheet = building.take_level(sheet.after(career.award_level(sheet, 3)))
    assert "Shield" in chose(sheet, "spells", "-sleep, shield").picked("spell")


@pytest.mark.parametrize("seed", range(30))
def test_any_offered_choices_end_in_a_legal_character_that_survives_export(seed):
    dice = random.Random(seed)
    sheet = draft(dice.choice([1, 2, 3, 5, 8, 12, 20]))
    book = sheet.book
    start = sheet.with_build(
        scores=tuple(dice.sample([15, 14, 13, 13, 9, 8], 6)),
        race=dice.choice([*book.races.entries]),
        background=dice.choice([*book.backgrounds.entries]),
        levels=(dice.choice([*book.classes.entries]),),
    )
    sheet = saved(sheet, start)
    while sheet.open_choices or sheet.levels_due:
        if sheet.levels_due and (not sheet.open_choices or dice.random() < 0.2):
            classes = [name for name in book.classes.entries if not building.why_not_level(sheet, name)]
            changed = building.take_level(sheet, dice.choice([None, None, None, dice.choice(classes)]), dice)
        else:
            choice = dice.choice(sheet.open_choices)
            changed = choosing.answer(sheet, choice, [*choice.picks, dice.choice([*options.offers(sheet, choice)])])
        sheet = saved(sheet, changed)
    assert problems(sheet) == []
    back = sheet.after(import_character(book, export_character(sheet)))
    assert (back.build, summary(back)) == (sheet.build, summary(sheet))
    assert hero_of(back).hp >= sheet.level and max(sheet.scores.values()) <= (20 if sheet.level < 19 else 30)
