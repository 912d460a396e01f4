"""Slots, and the spells that are ready to cast."""

import pytest

from tests.support.fifth_sheets import bare, picking, with_pack, written_in

HOMEBREW = with_pack('classes.Seer.features.Sight = { slots = "third", casting = "int" }')


@pytest.mark.parametrize(
    ("classes", "slots", "pact"),
    [
        ("Fighter 5", [], (0, 0)),
        ("Wizard 1", [2], (0, 0)),
        ("Wizard 20", [4, 3, 3, 3, 3, 2, 2, 1, 1], (0, 0)),
        ("Paladin 1", [2], (0, 0)),
        ("Paladin 4", [3], (0, 0)),
        ("Paladin 5", [4, 2], (0, 0)),
        pytest.param("Seer 4", [3], (0, 0), id="a third rounds up alone"),
        pytest.param("Seer 5, Wizard 1", [3], (0, 0), id="and down with others"),
        ("Paladin 3, Wizard 1", [4, 2], (0, 0)),
        ("Warlock 5", [], (2, 3)),
        ("Warlock 1, Seer 4", [3], (1, 1)),
    ],
)
def test_slots(classes, slots, pact):
    casting = bare(classes, book=HOMEBREW).spellcasting
    assert (casting.slots, casting.pact_slots) == (dict(enumerate(slots, 1)), pact)


def test_each_class_prepares_as_if_it_were_alone():
    casting = bare("Wizard 5, Warlock 7, Ranger 5").spellcasting
    assert [casting.highest(name) for name in ("Wizard", "Warlock", "Ranger", "")] == [3, 4, 2, 1]
    assert casting.highest("Wizard", 3) == 2


def known(sheet, fact):
    return {each.spell.name: getattr(each, fact) for each in sheet.spellcasting.known}


def test_a_spell_goes_by_the_ability_picked_or_its_classs_or_the_best():
    sheet = bare("Paladin 2, Druid 1", race="Drow", int=16)
    assert known(sheet, "attribute") == {"Dancing Lights": "int", "Faerie Fire": "int"} | {
        "Divine Smite": "cha",
        "Speak with Animals": "wis",
    }
    assert known(picking(sheet, {"casting ability (Drow)": "wis"}), "attribute")["Faerie Fire"] == "wis"
    monk = bare("Monk 2", int=16)
    focus = next(gain for gain in monk.features if gain.name == "Monk's Focus")
    assert monk.spellcasting.attribute_of(focus) == "wis"


def test_spells_come_at_their_levels_and_are_listed_by_level():
    assert list(known(bare("Monk 4", race="Drow"), "free").items()) == [("Dancing Lights", 0), ("Faerie Fire", 1)]
    assert list(known(bare("Monk 5", race="Drow"), "free")) == ["Dancing Lights", "Faerie Fire", "Darkness"]


def test_free_castings():
    sheet = bare("Ranger 5, Warlock 1", {"invocations (Warlock)": "Armor of Shadows", "spells (Ranger)": "Jump, Gone"})
    assert known(sheet, "free") == {"Hunter's Mark": 3, "Jump": 0, "Mage Armor": None}


def test_a_spellbook_is_not_prepared_and_a_spell_can_have_two_sources():
    picks = {"spellbook (Wizard)": "Sleep, Shield, Gone", "spells (Wizard)": "Shield"}
    casting = bare("Wizard 1", picks | {"spells (Magic Initiate, Wizard)": "Shield"}, background="Sage").spellcasting
    assert [each.name for each in casting.spellbook] == ["Sleep", "Shield"]
    assert {name: len(sources) for name, sources in casting.by_name.items()} == {"Shield": 2}


@pytest.mark.parametrize(("level", "spells"), [(4, ["Misty Step"]), (5, ["Misty Step", "Fly"])])
def test_a_written_in_species_or_subclass_gives_a_spell_when_a_full_caster_has_it(level, spells):
    sheet, text = bare(f"Monk {level}"), "Airy (casts fly and misty step)"
    assert list(known(written_in(sheet, "races", text), "free")) == spells
    assert list(known(picking(written_in(sheet, "subclasses", text), {"subclass (Monk)": "Airy"}), "free")) == spells
    assert len(known(picking(written_in(sheet, "feats", text), {"feat (Monk 4)": "Airy"}), "free")) == 2


@pytest.mark.parametrize(
    ("cantrip", "kinds"),
    [
        ("Mage Hand", set()),
        ("Sacred Flame", {"a damaging cantrip"}),
        ("Eldritch Blast", {"a damaging cantrip", "an attack cantrip"}),
        ("Sorcerous Burst", {"a damaging cantrip", "an attack cantrip"}),
    ],
)
def test_only_warlock_cantrips_meet_an_invocations_prerequisite(cantrip, kinds):
    picks = {"cantrips (Warlock)": cantrip, "spells (Warlock)": "Hellish Rebuke", "cantrips (Wizard)": "Fire Bolt"}
    assert bare("Warlock 1, Wizard 1", picks).spellcasting.cantrip_kinds == kinds
