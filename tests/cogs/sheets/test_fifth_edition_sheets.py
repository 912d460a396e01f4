"""A 5e character's sheets. The figures are those of characters worked by hand from the SRD."""

import io

import pytest
from PIL import Image

from cogs.core.typeset import typeset
from cogs.sheets.embed import sheet_embed
from cogs.sheets.printed import lay_out
from rules.games import game_named, hero_of, text_of
from tests.support.fifth import built, draft, seeded
from tests.support.pdf import pdf_pages

CLASSES = list(game_named("5e").book.seeds.entries)


def pages_of(sheet):
    return pdf_pages(typeset(lay_out(sheet.book, sheet.character, sheet.terms, "pdf", False)[0]))


def printed(sheet):
    sections = text_of(hero_of(sheet)).printed_sections(in_full=True)
    return {section.title: {line.name: line for line in section.lines} for section in sections}


async def test_a_fighter_in_the_chat_and_on_one_page(gm, ana):
    await gm("/campaign set", game="5e", level=5)
    await ana.does("/seed fighter")
    chat = await ana("/sheet")
    for text in ("Fighter 5 (Champion)", "HP 49/49 · AC 17", "● Str +7 · Dex +2 · ● Con +5", "2 per Attack action"):
        assert text in chat
    assert "Greatsword +7 · 2d6+4 slashing · Graze" in chat and "Second Wind 3/3" in chat
    [page] = pdf_pages(await (await ana("/sheet", format="pdf")).file())
    for text in ("Athletics adv. +7", "Stealth disadv. +2", "5/5 d10", "Death saves", "Graze A miss"):
        assert text in page
    assert "Greatsword +7" in (await ana("/sheet", format="png")).message.attachments[0].description


def test_each_score_has_its_save_and_skills_with_their_marks():
    rogue = built(
        {"Rogue": 1},
        (8, 15, 14, 12, 10, 13),
        skills="stealth, acrobatics, insight, deception",
        expertise="stealth, insight",
    )
    marks = {name: line.mark for name, line in printed(rogue)["Dexterity"].items()}
    assert marks == {"Save": "●", "Acrobatics": "●", "Sleight of Hand": "", "Stealth": "◆"}


def test_spells_start_a_page_and_a_cantrip_attacks_at_its_level():
    first, spells = pages_of(seeded("Wizard", 5))
    assert "Fire Bolt +7 2d10 fire" in first and "Fireball" not in first
    assert "DC 15" in spells and "Fireball action · 150 ft · V S M" in spells


def test_a_rogues_attacks_give_its_sneak_attack_dice():
    assert printed(seeded("Rogue", 5))["Attacks"]["Sneak Attack"].value == "+3d6"


def test_boxes_show_what_is_spent():
    wizard = seeded("Wizard", 5)
    spent = wizard.character.health.but(spent={"slot 2": 1, "Arcane Recovery": 1})
    sections = printed(wizard.after(wizard.character.but(health=spent)))
    assert [line.uses for line in sections["Slots"].values()] == [(4, 4), (2, 3), (2, 2)]
    assert sections["Class features"]["Arcane Recovery"].uses == (0, 1)


@pytest.mark.parametrize("name", CLASSES)
def test_level_20_fits_in_the_chat_and_prints(name):
    sheet = seeded(name, 20)
    embed = sheet_embed(hero_of(sheet))
    assert len(embed) <= 6000 and all(len(field.value) <= 1024 for field in embed.fields) and not embed.footer.text
    assert len(pages_of(sheet)) <= 4


def test_an_unfinished_draft_prints():
    for sheet in (draft(), draft().with_build(scores=(10,) * 6), draft().with_build(levels=("Wizard",))):
        assert len(pages_of(sheet)) == 1
        layout, _ = lay_out(sheet.book, sheet.character, sheet.terms, "png", False)
        assert Image.open(io.BytesIO(typeset(layout))).height < 3000


async def test_write_ins_are_marked_and_print_as_typed(gm, ana):
    await gm("/campaign set", game="5e")
    await ana.does("/seed wizard")
    await ana("/race #Star*born$ (2 uses per day)", custom=True)
    await ana("/choose cantrips (Wizard)", picks="-light, Grave Bell (1d8 necrotic, wis save)", custom=True)
    paper = " ".join(pdf_pages(await (await ana("/sheet", format="pdf")).file()))
    for shown in (paper, await ana("/sheet")):
        assert "#Star*born$† · Wizard 1" in shown and "Grave Bell† DC 13" in shown and "not yet approved" in shown
