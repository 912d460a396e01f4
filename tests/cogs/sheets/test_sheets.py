"""The embed, the picture and the printed sheet, from an empty character to the fullest."""

import io

import pytest
from PIL import Image

from tests.support.books import BUILT_IN
from tests.support.pdf import pdf_pages


@pytest.fixture
async def fullest(gm, ana):
    await gm("/campaign set weighted", budget="90")
    await ana.does("/seed rogue", "/race gnome")
    export = await ana.export()
    names = [
        name
        for name, skill in BUILT_IN.skills.all.items()
        if not skill.ability and not BUILT_IN.skills.specialties(name)
    ]
    export["character"] |= {
        "name": "*" * 80,
        "gear": [{"name": f"{'_' * 70}item {number}"} for number in range(500)],
        "description": {"pronouns": "|" * 40, "looks": "~" * 500, "background": "a\n" * 500, "notes": "`" * 2000},
        "career": [{"kind": "adjustment", "skill": name, "amount": 1} for name in names],
    }
    export["character"]["build"]["skills"] = [{"name": name, "score": 1, "paid": 0} for name in names]
    assert "Imported" in await ana.imports(export)
    return ana


async def test_the_fullest_embed_fits_and_says_what_it_left_off(fullest):
    sheet = await fullest("/sheet", private=True)
    footer = sheet.message.embeds[0].footer.text
    assert all(name in footer for name in ("Problems", "Spells", "Equipment", "Notes")) and "Defences" not in footer
    assert "AC" in sheet and "format:pdf" in footer
    assert "Pick a kind" in (await fullest.click(await fullest("/build"), "Skills")).controls


async def test_the_pdf_flows_onto_more_pages_and_the_picture_stays_one(fullest):
    pages = pdf_pages(await (await fullest("/sheet", format="pdf")).file())
    assert len(pages) > 5 and "Zone of Truth" in " ".join(pages) and "item 499" in " ".join(pages)
    assert Image.open(io.BytesIO(await (await fullest("/sheet", format="png")).file())).format == "PNG"


@pytest.mark.parametrize("seed", BUILT_IN.seeds.entries)
async def test_every_seed_prints_on_one_page(ana, seed):
    await ana.does(f"/seed {seed}", "/race dwarf")
    assert len(pdf_pages(await (await ana("/sheet", format="pdf")).file())) == 1


async def test_every_sheet_gives_the_scores_behind_attacks_and_defences(ana):
    assert "Dodge 3 · Rapier 8" in await ana("/seed rogue")
    assert "Dodge 3 · Rapier 8" in pdf_pages(await (await ana("/sheet", format="pdf")).file())[0]


async def test_a_seed_prints_on_one_page_with_notes_only_in_private(ana):
    await ana.does("/seed rogue")
    await ana.submit(await ana("/character describe"), notes="a secret\r\nplan")
    [page] = pdf_pages(await (await ana("/sheet", format="pdf")).file())
    assert all(text in page for text in ("Rapier", "+10/+5", "Hit points now", "Death saves")) and "secret" not in page
    assert "a secret plan" in pdf_pages(await (await ana("/sheet", format="pdf", private=True)).file())[0]
    picture = (await ana("/sheet", format="png")).message.attachments[0]
    assert picture.filename == "rogue.png" and "Dex 15" in picture.description and "AC +7" in picture.description


@pytest.mark.parametrize(
    "name", ['#panic("x") *a* _b_ $c$ <d> @e \\ // f', "Żółć Ἀχιλλεύς Добрыня", '= "It\'s" -- ~ ...']
)
async def test_names_print_as_typed(ana, name):
    await ana.does(f"/character new {name}")
    assert name in pdf_pages(await (await ana("/sheet", format="pdf")).file())[0]


async def test_a_sheet_read_again_is_never_the_old_one(gm, ana):
    await ana.does("/seed rogue")
    await ana.submit(await ana("/character describe"), notes="a secret")
    assert "a secret" in await ana("/sheet", private=True)
    assert "a secret" not in await ana("/sheet") and "15 of 15 points" in await ana("/sheet")
    await gm("/campaign set", budget="20")
    assert "15 of 20 points" in await ana("/sheet")
    await ana.does("/hp -3")
    assert "5/8" in await ana("/sheet")


@pytest.mark.parametrize(("line", "pages"), [("\n", 1), ("\u2028", 1), ("a\n", 40)])
async def test_line_breaks_do_not_make_a_picture_tall(ana, line, pages):
    await ana.does("/seed rogue")
    texts = {
        name: f"a{line * (room // len(line))}z" for name, room in (("looks", 490), ("background", 990), ("notes", 1990))
    }
    await ana.submit(await ana("/character describe"), **texts)
    assert Image.open(io.BytesIO(await (await ana("/sheet", format="png", private=True)).file())).height < 6000
    assert len(pdf_pages(await (await ana("/sheet", format="pdf", private=True)).file())) <= pages + 1


async def test_a_spell_shows_the_number_to_roll_under_however_many_there_are(table, gm, ana):
    """Two other spells of its school above 5, such as Burning Hands and Lightning Bolt, add 1 to Fireball's 9."""
    await gm("/campaign set", xr="200")
    spells = ("fireball 9", "burning hands 9", "lightning bolt 8", "shield 3", "mage hand 2")
    await ana.does("/seed wizard", *(f"/skill {each}" for each in spells))
    assert "Fireball 10 ·" in await ana("/sheet")
    assert "Fireball 10" in (await ana("/sheet", format="png")).message.attachments[0].description
