"""The sections of the PNG and the PDF."""

import pytest

from rules.games import hero_of, text_of
from rules.games.fifth_edition.casting import summary_at
from tests.support.fifth import built
from tests.support.fifth_sheets import bare, picking, with_health, written_in


def printed(sheet, in_full=True):
    return {each.title: each for each in text_of(hero_of(sheet)).printed_sections(in_full)}


def shown(section, *fields):
    return [(line.name, *(getattr(line, field) for field in fields)) for line in section.lines]


def test_each_score_has_its_save_and_its_skills():
    found = printed(bare("Fighter 1", background="Soldier", str=16))
    assert shown(found["Strength"], "value") == [("Save", "+5"), ("Athletics", "+5")]
    assert shown(found["Constitution"], "value") == [("Save", "+2")]
    assert printed(bare("Fighter 1").with_build(scores=None)) == {}


@pytest.mark.parametrize(("level", "fire", "club"), [(4, "1d10", "1d8"), (5, "2d10", "1d10"), (11, "3d10", "1d12")])
def test_a_cantrip_is_described_with_the_dice_of_its_casters_level(level, fire, club):
    sheet = built({"Druid": level}, (10, 14, 14, 14, 16, 8), cantrips="Shillelagh")
    assert f"deals {club}," in dict(shown(printed(sheet)["Cantrips"], "about"))["Shillelagh"]
    assert f"for {fire} fire" in summary_at(sheet.book.spells.get("Fire Bolt"), level)


def test_only_the_pdf_says_what_a_mastery_does():
    sheet = bare("Fighter 1", {"masteries (Fighter)": "Greatsword"}, carried="Greatsword; Mace")
    assert shown(printed(sheet)["Masteries"], "about") == [("Graze", "A miss still deals your ability modifier.")]
    assert printed(sheet, in_full=False)["Masteries"].lines == []


def test_features_go_under_their_source_and_those_with_uses_come_first():
    sheet = with_health(bare("Monk 3", race="Drow", background="Criminal"), spent={"Focus Points": 1})
    found = printed(sheet)
    assert shown(found["Class features"], "uses", "detail")[:3] == [
        *(
            ("Focus Points", (2, 3), "short rest"),
            ("Uncanny Metabolism", (1, 1), "long rest"),
            ("Martial Arts", None, ""),
        )
    ]
    traits = [name for (name,) in shown(found["Species traits"])]
    assert traits == ["Darkvision", "Fey Ancestry", "Keen Senses", "Trance", "Elven Lineage", "Medium size"]
    assert (shown(found["Feats"]), shown(found["Cast with no slot"], "uses")) == (
        [("Alert",)],
        [("Faerie Fire", (1, 1))],
    )
    assert (found["Feats"].place, found["Cast with no slot"].place) == ("features", "free")


def test_proficiencies():
    sheet = written_in(bare("Druid 1", int=14), "races", "Ox (proficient in whip)")
    assert shown(printed(sheet)["Proficiencies"], "detail") == [
        *(("Armor", "light, shields"), ("Weapons", "Whip, simple"), ("Tools", "Herbalism Kit +4")),
        ("Languages", "Common, Druidic"),
    ]


def test_slots_spells_and_the_rest_of_a_spellbook():
    picks = {"spellbook (Wizard)": "Web, Sleep, Alarm, Detect Magic, Toll", "spells (Wizard)": "Detect Magic, Toll"}
    sheet = written_in(bare("Wizard 3, Warlock 3"), "spells", "Toll")
    found = printed(picking(sheet, picks | {"cantrips (Wizard)": "Fire Bolt"}))
    assert shown(found["Slots"], "uses") == [("Level 1", (4, 4)), ("Level 2", (2, 2)), ("Pact, level 2", (2, 2))]
    assert shown(found["Cantrips"], "value", "detail") == [("Fire Bolt", "", "action · 120 ft · V S")]
    assert shown(found["Level 1"], "value", "detail") == [
        ("Detect Magic", "C R", "action · self · V S"),
        ("Toll†", "", ""),
    ]
    assert shown(found["Also in the spellbook"]) == [("Alarm (1, R)",), ("Sleep (1)",), ("Web (2)",)]


def test_a_pool_does_not_repeat_what_its_feature_says():
    about = dict(shown(printed(bare("Sorcerer 2"))["Class features"], "about"))
    assert about["Sorcery Points"] == "" and "metamagic" in about["Font of Magic"]
