"""The monsters' data, and monsters as they are typed. Expected values are a second reading of the book's entries."""

import pickle
import tomllib

import pytest
from pydantic import ValidationError

from rules.content.creatures import creature_named
from rules.content.encounters import parse_monsters, with_stats
from rules.content.modifiers import modifiers_text
from rules.content.monsters import Monster
from rules.content.pack import Pack
from rules.errors import RuleError
from rules.games import game_named
from scripts.coverage import grade
from tests.support.books import BUILT_IN
from tests.support.making import book_with

_OLDER = tomllib.loads((game_named("swords-and-magic").folder / "more_monsters.toml").read_text(encoding="utf-8"))
MONSTERS = {name: each for name, each in BUILT_IN.monsters.entries.items() if name not in _OLDER}
"""Those of the book's bestiary."""
SPELLS, WORDS = BUILT_IN.spells, BUILT_IN.vocabulary
ATTRIBUTES = [(monster, title, each) for monster in MONSTERS.values() for title, each in monster.abilities.items()]
find = BUILT_IN.monsters.find


def figures(monster):
    return monster.hp, monster.ac, monster.attack, monster.damage, monster.good_save, monster.poor_save


def test_the_figures_add_up_to_the_books():
    """Most of them come from the CR table, so a change to that or to a role shows here."""
    assert len(MONSTERS) == 224
    assert [sum(column) for column in zip(*map(figures, MONSTERS.values()), strict=True)] == [
        14903,
        3909,
        4384,
        5530,
        3950,
        3054,
    ]


@pytest.mark.parametrize(
    ("name", "cr", "kind", "expected", "good"),
    [
        ("goblin", "1/3", "small humanoid", (2, 13, 18, 4, 15, 11), "reflexes"),
        ("kobold", "1/4", "small humanoid", (2, 13, 18, 4, 15, 11), "reflexes"),
        ("orc", "1/2", "medium humanoid", (15, 17, 16, 4, 15, 11), "fortitude"),
        ("ogre", "3", "large giant", (40, 17, 19, 16, 17, 13), "fortitude"),
        ("skeleton", "1/2", "medium undead", (15, 17, 16, 4, 15, 11), "will"),
        ("ghoul", "1", "medium undead", (5, 13, 18, 7, 15, 11), "will"),
        ("mimic", "4", "large aberration", (20, 15, 21, 25, 17, 13), "reflexes"),
        ("unicorn", "3", "large magical beast", (30, 17, 17, 7, 17, 13), "will"),
        ("centaur", "3", "large monstrous humanoid", (40, 19, 18, 13, 17, 13), "fortitude"),
        ("salamander", "6", "medium outsider", (85, 21, 24, 25, 17, 13), "fortitude"),
        ("cloud giant", "11", "huge giant", (115, 19, 25, 55, 21, 17), "reflexes"),
        ("androsphinx", "9", "large magical beast", (130, 21, 20, 40, 20, 16), "fortitude"),
        ("tarrasque", "20", "colossal magical beast", (400, 27, 29, 130, 27, 23), "fortitude"),
    ],
)
def test_figures(name, cr, kind, expected, good):
    found = find(name)
    assert (found.cr_text, f"{found.size} {found.type}", figures(found), found.good_defence) == (
        cr,
        kind,
        expected,
        good,
    )


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("skeleton", "resist weapons 5 unless bludgeoning, immune cold, immune criticals, immune mind-affecting", ""),
        ("iron golem", "resist weapons 15 unless adamantine, resist spells 99, immune criticals, immune stunned", ""),
        ("rakshasa", "resist weapons 15 unless good", "immune criticals"),
        ("satyr", "resist weapons 5 unless cold iron", ""),
        ("frost giant", "immune cold, vulnerable fire", "immune fire"),
        ("fire elemental", "immune fire, vulnerable cold, immune criticals", "immune mind-affecting"),
        ("shadow", "immune weapons unless magic, immune poison", ""),
        ("drow", "resist spells 12, immune sleep", ""),
        ("tiefling", "resist cold 5, resist electricity 5, resist fire 5", "resist acid 5"),
        ("wyvern", "immune sleep, immune paralyzed", "immune criticals"),
        ("rat swarm", "half slashing, half piercing, immune criticals", "immune weapons"),
        ("locust swarm", "immune weapons, immune mind-affecting", ""),
    ],
)
def test_protections(name, has, lacks):
    found = find(name).all_modifiers
    assert set(has.split(", ")) <= set(map(str, found))
    assert lacks not in map(str, found)
    assert all(each.source for each in found)


def test_who_heals():
    healing = {
        m.short_name: (m.regenerates, m.stopped_by, m.heals) for m in MONSTERS.values() if m.regenerates or m.heals
    }
    assert healing == {
        **dict.fromkeys(("Troll", "Scrag", "Ogre Mage"), (5, ("acid", "fire"), 0)),
        **{"Tarrasque": (40, (), 0), "Hydra": (0, (), 15), "Mephit": (0, (), 2), "Shield Guardian": (0, (), 5)},
    }


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("dragon turtle", "Breath Weapon", "area reflexes 21 12d6 fire half"),
        ("behir", "Breath Weapon", "area reflexes 19 7d6 electricity half"),
        ("ankheg", "Spit Acid", "area reflexes 14 4d4 acid half"),
        ("treant", "Trample", "area reflexes 18 2d6+13 bludgeoning half"),
        ("magmin", "Fiery Aura", "area fortitude 14 1d6 fire nothing"),
        ("arrowhawk", "Electricity Ray", "touch 20 2d8 electricity nothing"),
        ("chuul", "Constrict", "contest 18 3d6+5 bludgeoning nothing Grappling"),
        ("ghoul", "Paralysis", "fortitude 12 Paralyzed 1d4+1 rounds"),
        ("ghast", "Stench", "area fortitude 15 Sickened 1d6+4 minutes"),
        ("basilisk", "Petrifying Gaze", "area fortitude 13 Petrified"),
        ("medusa", "Petrifying Gaze", "area fortitude 17 Petrified"),
        ("mummy", "Despair", "area will 15 Paralyzed 1d4 rounds Used to Despair immune despair 1 day"),
        ("athach", "Poison", "fortitude 22 Ability Damaged -1d6 str Poison 1 minute"),
        ("violet fungus", "Poison", "fortitude 14 Ability Damaged -1d4 str, -1d4 con Poison 1 minute"),
        ("dread wraith", "Constitution Drain", "fortitude 20 Ability Drained -1d8 con"),
        ("wight", "Energy Drain", "Energy Drained"),
        ("harpy", "Captivating Song", "area will 15 Captivated no attacks, no casting"),
        ("bodak", "Death Gaze", "area fortitude 15 kills"),
        (
            "archon",
            "Aura of Menace",
            "area will 15 Menaced -2 attack, -2 ac, -2 saves 1 day Used to Aura of Menace immune aura of menace 1 day",
        ),
    ],
)
def test_abilities(name, title, expected):
    monster = find(name)
    it = monster.abilities[title]
    parts = [it.area and "area", it.against and f"{it.against} {monster.dc_of(it)}", it.kills and "kills"]
    parts += [part for each in it.damage for part in (each.dice, each.type, each.on_miss)]
    parts += [part for each in it.effects for part in (each.name, modifiers_text(each.modifiers), each.lasts)]
    assert " ".join(filter(None, parts)) == expected


def summoned(working):
    return creature_named(BUILT_IN, working.summons)


ONLY_MARKS = ("Slimed", "Unable to Breathe Air", "Lycanthropy", "Vargouille's Kiss")


def test_every_name_and_word_resolves():
    kinds = {
        word for spell in SPELLS.values() for each in (spell.school, *spell.descriptors) for word in each.split("|")
    }
    names = {name.lower() for name in (*BUILT_IN.effects.entries, *SPELLS)}
    known = {*WORDS.damage_types, *WORDS.all_rolls, *kinds, *names, "weapons", "spells", "criticals", "disease"}
    known |= {*WORDS.immunities, *WORDS.all_figures, *WORDS.talents}
    known |= {"stealth", "perception", "investigation", "athletics", "injury"}
    for name, monster in MONSTERS.items():
        for spelling in (name, monster.short_name, *monster.aliases):
            assert parse_monsters(BUILT_IN, f"2 {spelling}, ogre")[0] == (monster.short_name, monster, 2)
        assert {each.to for each in monster.all_modifiers} <= known, name
        assert Monster.model_validate_json(monster.model_dump_json()) == monster
    for monster, title, it in ATTRIBUTES:
        label = monster.name, title
        assert it.summary or it.by_hand or grade(it) != "Story alone", label
        assert not it.use and (not it.casts or it.casts in SPELLS), label
        assert {*it.after, *it.series} <= {"attack", *monster.abilities}, label
        assert set(it.descriptors) <= known, label
        assert it.against or it.casts or it.dc is None, label
        assert {each.type for each in it.damage} <= {"", *WORDS.damage_types}, label
        assert it.against or all(each.on_miss == "nothing" for each in it.damage), label
        assert {name for each in it.effects for name in each.includes} <= BUILT_IN.effects.entries.keys(), label
        for each in it.effects:  # A misspelled condition would do nothing.
            does = each.model_fields_set - {"name", "lasts"}
            assert does or each.name in {*BUILT_IN.effects.entries, *ONLY_MARKS}, label


def test_what_is_meant_for_the_undead_reaches_them():
    immune = {each.to for each in find("zombie").all_modifiers}
    meant = [spell for spell in SPELLS.values() if spell.affects == ("undead",)]
    assert meant
    assert all(immune.isdisjoint((spell.school, *spell.descriptors)) for spell in meant)


def test_a_packs_monster_takes_the_rest_from_its_cr():
    pack = tomllib.loads("""
        [monsters]
        "Frost Wolf" = { cr = 2, hp = 22, ac = 15 }
        Skeleton = { cr = "1/4", role = "Brute", type = "Undead" }
        Avatar = { cr = 30, role = "lurker" }
    """)
    book = book_with(**pack)
    wolf = book.monsters.find("frost wolves")
    assert (*figures(wolf), wolf.primary_dc, wolf.secondary_dc) == (22, 15, 18, 10, 16, 12, 13, 9)
    assert figures(book.monsters.find("skeleton")) == (15, 15, 17, 7, 15, 11)
    assert figures(book.monsters.find("avatar")) == (680, 33, 39, 255, 35, 31)
    assert pickle.loads(pickle.dumps(book)).monsters.find("frost wolf") == wolf
    assert BUILT_IN.monsters.get("frost wolf") is None


@pytest.mark.parametrize("fields", ["cr = 31", "cr = -1", "cr = nan", 'cr = "1/0"', "hp = 0", 'role = "tank"'])
def test_a_packs_monster_has_bounds(fields):
    with pytest.raises(ValidationError):
        Pack.model_validate(tomllib.loads(f'name = "Ours"\n[monsters.Odd]\n{fields}'))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 goblins, ogre", "3 Goblin; 1 Ogre"),
        ("goblin x3", "3 Goblin"),
        ("3x Goblin; orc ×2 + 2 x elves & roc*2", "3 Goblin; 2 Orc; 2 Elf; 2 Roc"),
        ("a troll and two orcs", "1 Troll; 2 Orc"),
        ('\ufeff "AN  Ogre, 2 dwarves, and a dozen Harpies."\r\n', "1 Ogre; 2 Dwarf; 12 Harpy"),
        ("2 dire wolves, wolf, dire", "2 Dire Wolf; 1 Dire Wolf"),
        ("2 Eagle, Giant, ogre", "2 Giant Eagle; 1 Ogre"),
        ("Elf, Drow x2", "2 Drow"),
        ("elf; drow", "1 Elf; 1 Drow"),
        ("drow, elf", "1 Drow; 1 Elf"),
        ("ogre, zombie", "1 Ogre; 1 Zombie"),
        ("ogre zombie, ogre mage", "1 Ogre Zombie; 1 Ogre Mage"),
        ("giant, frost, 2 Giant (Fire)", "1 Frost Giant; 2 Fire Giant"),
        ("five headed hydra, five hydras", "1 Hydra; 5 Hydra"),
        ("2 swarms of bats, will o wisp, werewolves x2", "2 Bat Swarm; 1 Will-o'-Wisp; 2 Werewolf"),
        ("2 xorn, xill", "2 Xorn; 1 Xill"),
        ("goblin,, goblin,", "1 Goblin; 1 Goblin"),
        ("50 kobolds", "50 Kobold"),
    ],
)
def test_lists_of_monsters(text, expected):
    assert "; ".join(f"{number} {name}" for name, _, number in parse_monsters(BUILT_IN, text)) == expected


def test_an_unknown_name_is_kept_for_stats():
    found = parse_monsters(BUILT_IN, "3  Bandits, orc, Old Tom (tall, and lame), Lynx 2", unknown_ok=True)
    unknown = [("Old Tom (tall, and lame)", None, 1), ("Lynx 2", None, 1)]
    assert found == [("Bandit", None, 3), ("Orc", find("orc"), 1), *unknown]


@pytest.mark.parametrize(
    ("text", "unknown_ok", "message"),
    [
        ("2 gobblins", False, 'no monster called "gobblins". Did you mean Goblin'),
        ("giant", False, "Did you mean"),
        (" , ", True, "Name the monsters"),
        ("0 orcs", True, "1 or more"),
        ("-2 orcs", True, "1 or more"),
        ("1d4 orcs", True, "plain number"),
        ("orc, 3", True, "plain number"),
        ("30 orcs, 21 orcs", True, "50 at most"),
        pytest.param("9" * 3000 + " orcs", True, "50 at most", id="a huge number"),
        pytest.param("orc," * 2000, True, "too long", id="a huge list"),
        pytest.param("x" * 81, True, "80 characters", id="a long name"),
    ],
)
def test_lists_that_are_refused(text, unknown_ok, message):
    with pytest.raises(RuleError, match=message):
        parse_monsters(BUILT_IN, text, unknown_ok)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Bandit", "", (10, 15, 17, 4, 15, 11)),
        ("Bandit", "cr 2", (20, 16, 18, 10, 16, 12)),
        ("Bandit", "CR ½", (10, 15, 17, 4, 15, 11)),
        ("Bandit", "cr 1/8, hp 3", (3, 15, 17, 4, 15, 11)),
        ("Bandit", "hp 30 ac 16 attack 18 damage 9", (30, 16, 18, 9, 15, 11)),
        ("Bandit", "hp:30, AC=16; atk +5 and dmg0", (30, 16, 5, 0, 15, 11)),
        ("Bandit", "30 hp, 16 ac", (30, 16, 17, 4, 15, 11)),
        ("Bandit", "HP 85, AC 18, Attack 18, Damage 20, Saves 18/14", (85, 18, 18, 20, 18, 14)),
        ("Bandit", "good save 20 poor 9", (10, 15, 17, 4, 20, 9)),
        ("Bandit", "role brute cr 5 type magical beast", (70, 18, 20, 25, 18, 14)),
        ("Salamander", "hp 30", (30, 21, 24, 25, 17, 13)),
        ("Salamander", "cr 6", (85, 21, 24, 25, 17, 13)),
        ("Goblin", "cr 3 ac 20", (15, 20, 20, 13, 17, 13)),
    ],
)
def test_stats(name, text, expected):
    made = with_stats(BUILT_IN, BUILT_IN.monsters.get(name), name, text)
    assert (made.short_name, figures(made)) == (name, expected)
    for dumped in (made.model_dump_json(), made.model_dump_json(exclude_defaults=True)):
        assert Monster.model_validate_json(dumped) == made


@pytest.mark.parametrize(("text", "dc"), [("hp 9", 12), ("dc 17", 17), ("cr 10", 19)])
def test_stats_keep_abilities_and_can_move_their_dc(text, dc):
    ghoul = with_stats(BUILT_IN, find("ghoul"), "Ghoul", text)
    assert ghoul.dc_of(ghoul.abilities["Paralysis"]) == dc
    assert ghoul.all_modifiers == find("ghoul").all_modifiers


def test_a_typed_type_brings_its_traits():
    made = with_stats(BUILT_IN, None, "Lich", "type Undead role brute")
    assert made.good_defence == "will"
    assert "immune criticals" in map(str, made.all_modifiers)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tough", "a name and then its figure"),
        ("30 16", "a name and then its figure"),
        ("hp 30 reach 40", '"reach" is not a stat'),
        ("hp", "hp is wrong: it must be a whole number"),
        ("hp 0", "hp is wrong: it must be 1 or more"),
        ("hp 10000", "9,999 or less"),
        ("damage 2d6", "damage is wrong: it must be a whole number"),
        ("cr 31", "cr is wrong: it must be 30 or less"),
        ("cr 1/0", "cr is wrong"),
        ("dc 101", "the stats, dc is wrong"),
        ("role tank", "'soldier'"),
        ("hp 3 hp 4", "hp twice"),
    ],
)
def test_stats_that_are_refused(text, message):
    with pytest.raises(RuleError, match=message) as refusal:
        with_stats(BUILT_IN, None, "Bandit", text)
    assert "hp 30 ac 16" in str(refusal.value)


@pytest.mark.parametrize(
    ("spell", "tier", "choice", "expected"),
    [
        ("Summon Monster", 1, "celestial dog", "1 Celestial Dog, magical beast, CR 1/3"),
        ("Summon Monster", 2, "lemure", "1 Lemure, outsider, CR 1"),
        ("Summon Monster", 3, "hell hound", "1 Hell Hound, outsider, CR 3"),
        ("Summon Monster", 4, "fiendish dire wolf", "1 Fiendish Dire Wolf, magical beast, CR 3"),
        ("Summon Monster", 4, "1d3 × hell hound", "1d3 Hell Hound, outsider, CR 3"),
        ("Summon Monster", 6, "large fire elemental", "1 Fire Elemental, elemental, CR 5"),
        ("Summon Monster", 9, "barbed devil", "1 Barbed Devil, outsider, CR 11"),
        ("Summon Nature's Ally", 1, "wolf", "1 Wolf, animal, CR 1"),
        ("Summon Nature's Ally", 2, "1d3 × eagle", "1d3 Eagle, animal, CR 1/2"),
        ("Summon Nature's Ally", 4, "1d4+1 × hippogriff", "1d4+1 Hippogriff, magical beast, CR 2"),
        ("Summon Nature's Ally", 8, "roc", "1 Roc, animal, CR 9"),
        ("Insect Plague", 6, "", "3 Locust Swarm, vermin, CR 3"),
        ("Insect Plague", 9, "", "6 Locust Swarm, vermin, CR 3"),
    ],
)
def test_summons(spell, tier, choice, expected):
    working = SPELLS[spell].at(tier, SPELLS[spell].tier, choice)
    creature = summoned(working)
    assert f"{working.how_many} {creature.short_name}, {creature.type}, CR {creature.cr_text}" == expected


@pytest.mark.parametrize("name", ["Summon Monster", "Summon Nature's Ally"])
def test_every_choice_summons_something(name):
    for tier in range(1, 10):
        choices = SPELLS[name].at(tier, 1).choices
        assert len(choices) >= 4
        for choice in choices:
            working = SPELLS[name].at(tier, 1, choice)
            assert summoned(working).name
            assert working.lasts
