"""Write-ins, as docs/fifth-edition.md says that they are typed."""

import pytest

from rules.character.model import WriteIn
from rules.games.fifth_edition.write_ins import described, entry_of, read_write_in, with_write_in
from tests.support.fifth_sheets import BOOK, refusal


def read(section, details):
    return read_write_in(BOOK, section, f"Own ({details})")


@pytest.mark.parametrize(
    ("section", "details", "keys"),
    [
        ("spells", "", {}),
        ("spells", "Cantrip, 1 action", {"tier": 0}),
        ("spells", "3rd-level; ritual, and concentration", {"tier": 3, "ritual": True, "concentration": True}),
        ("spells", "range 60 ft, ranged spell attack", {"feet": 60, "against": "ac"}),
        ("spells", "2d6 fire damage, Dexterity save", {"damage": "2d6", "damage_type": "fire", "against": "dex save"}),
        ("spells", "d8 damage, reaction, reaction", {"damage": "d8", "takes": "reaction"}),
        ("spells", "2d4", {"damage": "2d4"}),
        ("spells", "heals 1d8+mod, a bonus action", {"heals": "1d8+mod", "takes": "bonus"}),
        ("spells", "+1d4 attack, for 1 minute", {"modifiers": "+1d4 attack", "lasts": "1 minute"}),
        ("feats", "+1 dex save", {"modifiers": "+1 dex save"}),
        ("feats", "advantage dex save, advantage stealth", {"modifiers": "advantage dex save, advantage stealth"}),
        ("feats", "prof uses per short rest", {"uses": "prof", "per": "short rest"}),
        ("feats", "dex uses", {"uses": "dex"}),
        ("feats", "twice a long rest", {"uses": "2"}),
        ("feats", "1/day, 30 ft", {"uses": "1", "feet": 30}),
        ("feats", "proficient in heavy armor, con saves", {"proficiencies": ("heavy armor", "con save")}),
        ("feats", "lute proficiency, casts sleep", {"proficiencies": ("Lute",), "spells": ("Sleep",)}),
        ("feats", "casts purify food and drink and bane", {"spells": ("Purify Food and Drink", "Bane")}),
        ("races", "speed 35, darkvision 60", {"modifiers": "+5 speed, +60 darkvision"}),
        ("races", "30 ft", {}),
        ("races", "resist fire, cold", {"modifiers": "resist fire, resist cold"}),
    ],
)
def test_what_the_brackets_can_hold_is_read_and_can_be_typed_again(section, details, keys):
    own = read(section, details)
    assert own == WriteIn(section=section, name="Own", **keys)
    assert read(section, described(own)) == own


@pytest.mark.parametrize(
    ("section", "details", "saying"),
    [
        ("feats", "very lucky", '"very lucky" is not a modifier'),
        ("feats", "1d4 uses", '"1d4 uses" is not'),
        ("feats", "heals 4/con", '"heals 4/con" is not'),
        ("feats", "+4/con ac", '"+4/con ac" is not'),
        ("feats", "2d6 cheese", '"2d6 cheese" is not'),
        ("feats", "casts sleep and nap", '"casts sleep and nap" is not'),
        ("feats", "ritual, cold", '"cold" is not'),
        ("spells", "proficient in shields", "as in: Grave Bell"),
        ("spells", "casts sleep", "as in: Grave Bell"),
        ("spells", "level 2, level 3", '"level 3" is a second'),
    ],
)
def test_what_they_cannot_hold(section, details, saying):
    assert saying in refusal(read, section, details)


def test_a_write_in_gives_twelve_proficiencies_at_most():
    def skills(number):
        return read("feats", f"proficient in {', '.join([*BOOK.skills.ordinary][:number])}").proficiencies

    assert len(skills(12)) == 12
    assert "12 proficiencies and 12 spells at most" in refusal(skills, 13)


def test_writing_it_in_again_replaces_it_and_needs_approval_only_if_it_differs():
    own, other = read("feats", "+1 ac"), read("spells", "")
    had = (own.but(approved=True), other)
    assert with_write_in(had, own) == had
    assert with_write_in(had, read("feats", "+2 ac")) == (other, read("feats", "+2 ac"))


def test_a_character_has_sixty_at_most():
    many = tuple(WriteIn(section="feats", name=f"Feat {number}") for number in range(60))
    assert len(with_write_in(many[1:], read("feats", ""))) == len(with_write_in(many, many[0])) == 60
    assert "60 write-ins at most" in refusal(with_write_in, many, read("feats", ""))


def entry(section, details):
    return entry_of(read(section, details))


@pytest.mark.parametrize(
    ("details", "on_miss", "area"),
    [
        ("level 2, dex save", "half", True),
        ("cantrip, dex save", "nothing", True),
        ("level 2, attack", "nothing", False),
    ],
)
def test_a_save_halves_the_damage_of_a_spell_above_a_cantrip(details, on_miss, area):
    spell = entry("spells", f"2d6 fire, {details}")
    assert (spell.damage[0].on_miss, spell.area, spell.harmless) == (on_miss, area, False)


def test_a_spell_is_harmless_with_neither_damage_nor_a_roll():
    assert [entry("spells", each).harmless for each in ("heals 1d4", "1d4", "wis save")] == [True, False, False]
    assert (entry("spells", "60 ft").feet, entry("spells", "60 ft").summary) == (
        60,
        "Written in: level 1, range 60 ft.",
    )


@pytest.mark.parametrize(
    ("details", "dice"),
    [
        ("cantrip, d8+mod", ["2d8+mod", "3d8+mod", "4d8+mod"]),
        ("cantrip, 2d4 cold", ["4d4", "6d4", "8d4"]),
        ("level 1, 1d8", []),
        ("cantrip", []),
    ],
)
def test_a_cantrips_dice_grow_at_5_11_and_17(details, dice):
    tiers = entry("spells", details).tiers
    assert {level: each.damage[0].dice for level, each in tiers.items()} == dict(zip((5, 11, 17), dice, strict=False))


def test_modifiers_are_an_effect_in_a_spell_or_with_a_duration():
    for use, lasts in ((entry("spells", "+1 ac"), "1 minute"), (entry("feats", "+1 ac, 1 hour").use, "1 hour")):
        assert ([str(each) for each in use.effects[0].modifiers], use.lasts) == (["+1 ac"], lasts)
    assert entry("feats", "+1 ac, 1 hour").modifiers == entry("spells", "1 hour").effects == ()
    always = entry("feats", "+1 ac, 2 uses")
    assert (len(always.modifiers), always.use.effects, entry("feats", "+1 ac").use) == (1, (), None)


def test_only_a_plain_bonus_to_a_score_is_an_increase():
    feat = entry("feats", "+1 con, +2 wis, -1 str, +1 dex against fire, +1 ac")
    assert {key: amount for key, amount in feat.increases.items() if amount} == {"con": 1, "wis": 2}
    assert [*map(str, feat.modifiers)] == ["-1 str", "+1 dex against fire", "+1 ac"]


def test_a_species_or_a_subclass_has_one_feature_of_its_own_name():
    race, subclass = entry("races", "casts light"), entry("subclasses", "casts light")
    assert (race.speed, subclass.subclass_of) == (30, "")
    assert race.features["Own"].spells == subclass.features["Own"].spells == {1: ("Light",)}
