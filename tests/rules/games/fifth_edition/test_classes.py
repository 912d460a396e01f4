"""Every class at every level. class_tables.csv has the figures of the SRD's twelve class tables."""

import csv
from pathlib import Path

import pytest

from rules.character.problems import problems
from rules.games.fifth_edition.game import GAME
from rules.games.fifth_edition.weapons import attack_named
from rules.homebrew import installing, reading
from tests.support.fifth import profile, seeded

ROWS = list(csv.DictReader(Path(__file__).with_name("class_tables.csv").read_text(encoding="utf-8").splitlines()))
HIT_DICE = {"Barbarian": 12, "Fighter": 10, "Paladin": 10, "Ranger": 10, "Sorcerer": 6, "Wizard": 6}
POOLS = {"Rages": "Rage", "Spell Slots": "pact slot", "Favored Enemy": "Hunter's Mark"}
CHOICES = {"Cantrips": "cantrips", "Prepared Spells": "spells", "Weapon Mastery": "masteries"}
CHOICES |= {"Eldritch Invocations": "invocations"}


def column(sheet, class_name, heading):
    hero = profile(sheet)
    if heading in CHOICES:
        return len(next(each for each in sheet.choices if each.label == f"{CHOICES[heading]} ({class_name})").picks)
    match heading:
        case "Rage Damage":
            return hero.usable["Rage"].ability.effects[0].modifiers[0].amount
        case "Martial Arts":
            return attack_named(hero, "unarmed strike").dice
        case "Unarmored Movement":
            return hero.speed - 30
        case "Sneak Attack":
            return f"{hero.stats.of('sneak attack dice').total}d6"
        case "Slot Level":
            return sheet.spellcasting.pact_slots[1]
    return hero.pools[POOLS.get(heading, heading)].most


@pytest.mark.parametrize("name", GAME.book.classes.entries)
def test_a_seed_is_legal_and_matches_its_classs_table_at_every_level(name):
    rows = [row for row in ROWS if row["class"] == name]
    assert len(rows) == 20
    for row in rows:
        sheet = seeded(name, level := int(row["level"]))
        assert (problems(sheet), sheet.classes, sheet.proficiency) == ([], {name: level}, int(row["proficiency"]))
        assert not any(choice.left for choice in sheet.choices)
        assert list(sheet.spellcasting.slots.values()) == [*map(int, row["slots"].split())], level
        assert sheet.hit_dice == {HIT_DICE.get(name, 8): level}
        for heading, figure in (each.split("=") for each in row["columns"].split(";") if each):
            assert heading == "Bardic Die" or str(column(sheet, name, heading)) == figure, (level, heading)
        new = [gain for gain in sheet.features if gain.origin.taken_at == level and gain.origin.class_name]
        named = set(filter(None, row["features"].split(";")))
        assert bool(named & {"Ability Score Improvement", "Epic Boon"}) == any("feat" in g.feature.choices for g in new)
        of_subclass = {each for each in named if "Subclass" in each}
        assert bool(of_subclass) == any(gain.origin.source == sheet.gained.subclasses.get(name) for gain in new), level
        # A table names a feature again where it grows.
        had, fresh = ({gain.name.partition(" (")[0] for gain in each} for each in (sheet.features, new))
        earlier = {each for old in rows[: level - 1] for each in old["features"].split(";")}
        own = named - of_subclass - {"Ability Score Improvement", "Epic Boon"}
        assert own <= had and own - earlier <= fresh, level


def test_the_book_passes_a_packs_checks():
    """So every name in it is spelled as the book has it, and every modifier changes something."""
    book, sections = GAME.book, ("classes", "subclasses", "backgrounds", "feats", "races", "seeds", "weapons", "armor")
    document = {
        section: {name: installing.all_keys(each) | {"replaces": True} for name, each in book.sections[section].items()}
        for section in sections
    }
    copy = installing.with_pack(book, reading.ParsedPack("Copy", reading.read_entries(document))).over(book)
    for section in sections:
        for name, entry in book.sections[section].items():
            assert copy.sections[section][name].model_dump() == entry.model_dump(), name


def test_every_recommendation_and_starting_item_is_in_the_book():
    book = GAME.book
    names = {*book.skills.all, *book.feats.entries, *book.goods, *book.monsters.entries, "str", "dex", "con", "int"}
    for name, entry in book.classes.entries.items():
        sheet = seeded(name, 20)
        advised = [*entry.recommended, *(each for choice in sheet.choices for each in choice.spec.recommended)]
        assert set(advised) - names - {"wis", "cha"} == set()
        assert [item.name for item, ware in sheet.wares if not ware] == []
