"""What stays when a pack or an entry goes, and what an export takes along."""

import json

import pytest

from db.edit import Scope
from rules.content.installed import InstalledPacks
from tests.cogs.homebrew.test_homebrew import add
from tests.rules.homebrew.support import FROSTMARCH

STOUT = 'name = "Stout"\n[races.Dwarf]\nreplaces = true\nmodifiers = { con = 6 }\n'


async def figures(player):
    summary = await player.summary()
    return summary["scores"]["con"], summary["max_hp"]


async def test_a_dwarf_in_play_keeps_its_race_when_the_pack_that_changed_it_goes(table, gm, ana, bo):
    await add(gm, STOUT)
    for player in (ana, bo):
        await player.does("/seed rogue", "/race dwarf")  # Con 10, and one Hit Die of 8.
    await ana.does("/character finish")
    removed = await gm("/homebrew remove stout")
    assert "Back as it was Dwarf (race)" in removed and removed.pinged == {bo.id}
    await table.restart()
    assert (await figures(ana), await figures(bo)) == ((16, 11), (12, 9))

    again = await add(gm, STOUT.replace("6", "4"))
    assert (await figures(ana), await figures(bo)) == ((14, 10), (14, 10))
    assert "Scores or maximum hit points have changed" in again and again.pinged == {ana.id, bo.id}


async def test_a_race_is_kept_too_when_it_goes_back_to_another_packs(gm, ana):
    await add(gm, FROSTMARCH)
    await add(gm, STOUT.replace("Dwarf", "Trollkin"))
    await ana.does("/seed rogue", "/race trollkin", "/character finish")
    await gm.does("/homebrew remove trollkin", "/homebrew remove frostmarch")
    assert await figures(ana) == (16, 11)


@pytest.mark.parametrize(("item", "pounds"), [("Ice Pick", 2), ("+1 Ice Pick", 2), ("Snowshoes", 4)])
async def test_loot_that_is_laid_out_keeps_its_item_when_the_pack_goes(gm, ana, item, pounds):
    await add(gm, FROSTMARCH + "[goods.Snowshoes]\nweight_lb = 4\n[goods.Sledge2]\n")
    await ana.does("/buy str 12")
    loot = await gm(f"/gm loot {item}")
    assert "Sledge2" not in (await gm("/homebrew remove frostmarch")).text.partition("Removed, but in use")[2]
    await add(gm, 'name = "Later"\n[goods.Whistle2]')
    await ana.click(loot, f"Take {item}")
    assert (await ana.summary())["weight_lb"] == pounds


async def test_one_entry_can_be_removed(gm, ana):
    for kind, name in (("monster", "Rime Rat"), ("monster", "Snow Hare"), ("goods", "Snow Hare")):
        await gm.submit(await gm(f"/homebrew new {kind}"), name=name)
    assert "Rime Rat (monster)" in await gm.completes("homebrew remove", "pack", "rime")
    assert not await ana.completes("homebrew remove", "pack", "rime")
    await ana.refused("/homebrew remove rime rat", "Only a GM")
    await gm.refused("/homebrew remove rime rot", "Did you mean Rime Rat?")
    await gm.refused("/homebrew remove snow hare", "Snow Hare (monster) or Snow Hare (goods)")
    assert "Removed Rime Rat (monster)" in await gm("/homebrew remove rime rat")
    await gm.does("/homebrew remove Snow Hare (goods)")
    await gm.refused("/fight start rime rat", "no monster called")
    await gm.does("/fight start snow hare")


async def test_a_character_from_the_privacy_export_has_its_homebrew(table, gm, ana):
    await add(gm, FROSTMARCH)
    await ana.does("/seed whaler", "/race trollkin")
    [character] = json.loads(await (await ana("/privacy export")).file())["servers"][0]["characters"]
    elsewhere = table.another_server()
    await elsewhere.ana.imports(character)
    here, there = await ana.summary(), await elsewhere.ana.summary()
    assert there["scores"]["str"] == 16 and there["skills"] == here["skills"]


async def test_a_freeform_export_carries_its_damage_macros(table, gm, ana):
    elsewhere = table.another_server()
    for each in (gm, elsewhere.gm):
        await each("/campaign set", table="5e")
    await ana.does("/buy dex 14")
    await ana("/character set longbow", value="5")
    for name, dice in {"Longbow damage": "1d8+dex", "axe damage": "1d12", "luck": "1d100"}.items():
        await ana(f"/macro save {name}", dice=dice)
    export = await ana.export()
    assert export["macros"] == {"Longbow damage": "1d8+dex", "axe damage": "1d12"}

    await elsewhere.ana("/macro save axe damage", dice="1d6")
    export["macros"]["odd damage"] = "not dice"
    assert "cannot be saved: axe damage, odd damage" in await elsewhere.ana.imports(export)
    saved = await elsewhere.ana("/macro list")
    assert "1d8+dex" in saved and "1d6" in saved and "1d12" not in saved
    assert 'wrong at "macros"' in await elsewhere.ana.imports(export | {"macros": ["1d6"]})


async def test_a_replacement_goes_with_its_pack_when_it_changed_a_pack_of_another_game(gm):
    await add(gm, 'name = "First"\n[goods.Snowshoes]\nprice_gp = 4')
    await gm("/campaign set", game="freeform")
    await add(gm, 'name = "Second"\n[goods.Snowshoes]\nreplaces = true\nprice_gp = 9')
    assert "9 gp" in await gm("/lookup snowshoes")
    await gm("/homebrew remove second")
    assert "4 gp" in await gm("/lookup snowshoes")


async def test_a_damaged_entry_stops_neither_a_privacy_export_nor_the_removal_of_its_pack(table, gm, ana):
    await add(gm, FROSTMARCH)
    await ana.does("/seed rogue", "/race trollkin")
    damaged = InstalledPacks(packs={"Frostmarch": {"races": {"Trollkin": "{"}}, "Odd": {"goods": {"Sledge2": "{"}}})
    scope = Scope(table.server.guild.id, everyone=True)
    await table.bot.db.edit(scope, lambda edit: edit.set_packs(damaged, 1, "Damaged"))
    assert b"Trollkin" in await (await ana("/privacy export")).file()

    mended = InstalledPacks(packs=damaged.packs | {"Frostmarch": {"races": {"Trollkin": "{}"}}})
    await table.bot.db.edit(scope, lambda edit: edit.set_packs(mended, 1, "Mended"))
    assert "Removed Sledge2" in await gm("/homebrew remove odd")
