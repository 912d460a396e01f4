"""What a seed or Choose for me fills in."""

from rules.games.fifth_edition import seeding
from tests.support.fifth_sheets import BOOK, bare, in_play, refusal, written_in


def origins(sheet, seed=None):
    sheet = seeding.with_origins(sheet, seed and BOOK.seeds.entries[seed])
    return sheet.classes, sheet.build.background, sheet.build.race


def test_a_blank_draft_becomes_a_fighter_or_a_seed_at_the_campaigns_level():
    assert origins(bare(rules={"level": 3})) == ({"Fighter": 3}, "Soldier", "Dwarf")
    assert origins(bare(), "Wizard") == ({"Wizard": 1}, "Sage", "High Elf")
    assert origins(in_play(bare())) == ({}, None, None)


def test_its_first_class_gives_what_it_lacks_and_its_last_takes_the_levels():
    assert origins(bare("Rogue 1, Bard 1", rules={"level": 5})) == ({"Rogue": 1, "Bard": 4}, "Criminal", "Halfling")
    assert origins(bare("Rogue 1", race="Orc", background="Sage"))[1:] == ("Sage", "Orc")
    assert origins(written_in(bare("Rogue 1"), "races", "Starborn"))[2] is None


def test_what_is_banned_gives_way_to_the_books_first_other():
    banned = bare(rules={"banned": ("Fighter", "Elf", "Magic Initiate (Wizard)")})
    assert origins(banned)[0] == {"Barbarian": 1}
    assert origins(banned, "Wizard")[1:] == ("Acolyte", "Dragonborn")
    assert origins(bare("Tinker 1"))[1:] == ("Acolyte", "Dragonborn")
    assert "Fighter is banned" in refusal(banned.planted, BOOK.seeds.entries["Fighter"])


def test_a_seed_replaces_all_earlier_choices():
    sheet = written_in(bare("Bard 1", {"skills (Bard)": "Arcana"}, background="Sage"), "races", "Starborn")
    assert sheet.planted(BOOK.seeds.entries["Rogue"]) == bare().planted(BOOK.seeds.entries["Rogue"])
