"""Choosing a campaign's game, and what becomes of the other game's characters and packs."""

import pytest

PACK = b'name = "Ours"\n[races.Dwarf]\nreplaces = true\nspeed = 25\n[seeds.Scout]\nskills = { Rapier = 3 }'


@pytest.mark.parametrize(
    ("settings", "game"),
    [
        ({"table": "5e", "xr": "0"}, "freeform"),
        ({"table": "5e"}, "freeform"),
        ({"xr": "0"}, "freeform"),
        ({"game": "Freeform"}, "freeform"),
        ({"game": "5e"}, "5e"),
        ({"table": "5e", "xr": "30"}, "swords-and-magic"),
        ({"table": "5e", "game": "Swords & Magic"}, "swords-and-magic"),
    ],
)
async def test_the_settings_that_choose_a_game(gm, ana, settings, game):
    await gm("/campaign set", **settings)
    await ana.does("/buy str 14")
    summary = await ana.summary()
    assert (summary["game"], summary["xr_total"]) == (game, 30 if game == "swords-and-magic" else 0)


async def test_a_change_of_game_asks_first_and_keeps_the_characters_whole(table, gm, ana):
    await ana.does("/seed rogue", "/character finish")
    before = await ana.export()
    question = await gm("/campaign set", game="freeform")
    assert question.private and "1 Swords & Magic character" in question
    assert "swords-and-magic" in await gm("/campaign show")
    await table.restart()
    await gm.click(question, "Play freeform")
    assert "Rapier +10/+5" in await ana("/sheet") and await ana.export() == before
    for line in ("/check dex", "/hp -1", "/gear add rope"):
        await ana.refused(line, "now plays freeform")
    assert "Rogue" not in await gm("/party")
    await ana.does("/buy str 14")
    assert (await ana.summary())["game"] == "freeform"
    assert "plays freeform" in await ana.imports(before)

    await gm.click(await gm("/campaign reset"), "Play Swords & Magic")
    await ana.does("/character switch rogue")
    assert await ana.export() == before and "HP 7/8" in await ana("/hp -1")


async def test_the_game_stays_during_a_fight(gm):
    await gm("/fight start goblin")
    await gm.refused("/campaign set", "/fight end", game="freeform")


async def test_a_pack_made_under_one_game_does_not_stop_packs_for_the_next(gm):
    await gm("/homebrew add", file=("ours.toml", PACK))
    await gm("/campaign set", game="freeform")
    monsters = b'name = "Foes"\n[monsters.Goblin]\nhp = 7\n[monsters.Skeleton]\nreplaces = true\nhp = 13'
    assert "added the pack" in await gm("/homebrew add", file=("foes.toml", monsters))
    skeleton = await gm("/lookup skeleton")
    assert "HP 13" in skeleton and "resist" not in skeleton.text.lower()
