"""Prepared fights, a GM's own characters, the stash and the log."""

import json

import pytest

from cogs.fights import odds, prepared
from tests.support.fighting import exported, offering, standing, tap
from tests.support.table import Player


@pytest.fixture(autouse=True)
async def party(ana, bo, monkeypatch):
    monkeypatch.setattr(odds, "FIRST_SECONDS", 0)
    monkeypatch.setattr(odds, "LAST_SECONDS", 0)
    for player, seed, name in ((ana, "rogue", "Vex"), (bo, "barbarian", "Brakka")):
        await player(f"/seed {seed}", name=name)
        await player.does("/character finish")


@pytest.fixture
async def villain(gm):
    await gm("/seed barbarian", name="Morgra")
    await gm.click(await gm("/sheet"), "Make it a non-player character")


async def test_a_prepared_fight_is_secret_and_can_be_used_again(table, gm, ana):
    made = await gm("/fight prepare Bridge", monsters="2 goblins", hidden="ogre", loot="30 gp, dagger")
    assert made.private and "The party wins" in made and "2 against 3 (1 hidden)" in made
    assert "Goblin ×2" in made and "30 gp" in made
    await gm.refused("/fight prepare BRIDGE", "prepared already", monsters="ogre")
    await gm.refused("/fight start", "Did you mean Bridge", prepared="Brigde")
    for line, options in (("/fight prepare", {}), ("/fight start", {"prepared": "Bridge"})):
        await ana.refused(line, "Only a GM", **options)
    assert not await ana.completes("fight start", "prepared") and "Bridge" in await gm.completes(
        "fight start", "prepared"
    )
    await table.restart()
    for order in ("story", "initiative"):
        started = await gm("/fight start", prepared="bridge", order=order)
        [board] = started.public
        assert "Bridge" not in board.content and "Ogre" not in str(board.embeds[0].to_dict())
        assert await standing(gm, "hidden") == {"Goblin 1": False, "Goblin 2": False, "Ogre": True}
        assert all((await standing(gm, "initiative")).values()) == (order == "initiative")
        await gm("/hp -100", target="goblins")
        await tap(ana, await gm("/fight end"), "Take 30 gp")
    assert (await ana.summary())["coins_cp"] == 6000
    await gm("/fight start", prepared="bridge")
    assert "not laid out" in await gm("/fight end")


async def test_prepared_fights_are_listed_limited_deleted_exported_and_erased(table, gm, monkeypatch):
    monkeypatch.setattr(prepared, "MAX_PREPARED", 2)
    await gm("/fight prepare Bridge", monsters="goblin")
    await gm("/fight prepare Cave", monsters="ogre")
    await gm.refused("/fight prepare Tower", "keeps 2", monsters="ogre")
    cave = await gm.pick(await gm("/fight prepare"), "See, start or delete…", "Cave")
    await gm.click(await gm.click(cave, "Delete"), "Delete it")
    await gm("/fight prepare Cave", monsters="troll")
    assert "has been deleted" in await gm.click(cave, "Start it here")
    kept = json.loads(await (await gm("/privacy export")).file())["prepared_fights"]
    assert {each["name"] for each in kept} == {"Bridge", "Cave"}
    await table.bot.db.erase_user(gm.id)
    assert not table.stored()["documents"]


async def test_a_non_player_character_is_out_of_the_party_and_of_sight(villain, gm, ana):
    before = await gm.summary()
    assert "Make it a non-player character" not in (await ana("/sheet")).controls and (await gm("/sheet")).private
    for answer in (await ana("/party"), await gm("/gm award", xr=3), await ana("/character history", member=gm)):
        assert "Morgra" not in answer
    await ana.refused("/sheet", "no character", member=gm)
    await ana.refused("/sheet", "Only a member's active", member=gm, character="Morgra")
    await ana.refused("/attack", "Nobody here is called", target="Morgra")
    assert "Morgra" not in await ana.completes("attack", "target") | await ana.completes(
        "sheet", "character", member=gm
    )
    assert await gm.summary() == before
    await gm.click(await gm("/sheet"), "Make it a player character")
    assert "Morgra" in await ana("/party")


async def test_a_villain_fights_as_a_foe(table, villain, gm, ana):
    await gm("/fight prepare Lair", monsters="goblin", hidden="morgra")
    started = await gm("/fight start", prepared="Lair")
    assert "Morgra" not in str(started.public[0].embeds[0].to_dict())
    await ana.refused("/attack", "Nobody here is called", target="Morgra")
    await gm("/fight reveal Morgra")
    assert await standing(gm, "side") == {"Goblin": "foes", "Morgra": "foes"}
    full = (await standing(gm))["Morgra"]
    table.rolls(19, 1, 1)
    hit = await ana("/attack", target="Morgra")
    assert (await standing(gm))["Morgra"] < full and f"/{full}" not in hit and not hit.pinged, hit
    assert "1 against 2" in await gm("/fight odds")
    table.rolls(19, 1, 1, 1)
    before = (await standing(gm))["Vex"]
    await tap(ana, await gm("/attack", who="Morgra", target="Vex"), "Defend")
    assert (await standing(gm))["Vex"] < before
    xr = (await gm.summary())["xr_total"]
    await gm("/fight end", xr=2)
    assert (await gm.summary())["xr_total"] == xr


async def test_a_villains_companion_hides_with_it(villain, gm, ana):
    await gm.does("/companion add wolf")
    await gm("/fight prepare Lair", hidden="morgra")
    await gm("/fight start", prepared="Lair")
    assert await standing(gm, "hidden") == {"Morgra": True, "Wolf": True}
    await ana.refused("/attack", "Nobody here is called", target="Wolf")


async def test_a_non_player_character_joins_either_side_by_name(villain, gm):
    await gm("/fight start Morgra and 2 goblins")
    assert await standing(gm, "side") == {"Goblin 1": "foes", "Goblin 2": "foes", "Morgra": "foes"}
    await gm("/fight remove Morgra")
    await gm.refused("/fight join", "non-player")
    await gm("/fight add morgra", ally=True)
    assert (await standing(gm, "side"))["Morgra"] == "party" and (await exported(gm))["round"] == 1


async def test_the_stash_keeps_what_nobody_takes(table, gm, ana, bo):
    assert "The stash" not in await ana("/party")
    await gm("/gm loot 5 gp, 2 torches")
    await ana("/coins +20 gp")
    stash = await ana.click(await ana("/party"), "Stash")
    assert "short" in await ana.submit(await ana.click(stash, "Put something in"), what="21 gp")
    await ana.submit(await ana.click(stash, "Put something in"), what="15 gp")
    party = await bo("/party")
    assert "The stash\n20 gp · Torch ×2" in party
    await bo.click(await bo.pick(await bo.click(party, "Stash"), "Take from…", "15 gp"), "Take 15 gp")
    assert [(await each.summary())["coins_cp"] for each in (ana, bo)] == [500, 1500]
    pile = await gm.pick(await gm.click(party, "Stash"), "Take from…", "5 gp, Torch ×2")
    await gm.click(offering(pile, "Discard that pile"), "Discard that pile")
    assert "The stash" not in await ana("/party")


async def test_the_log_tells_what_all_saw_and_forgets_what_was_undone(table, villain, gm, ana, bo):
    await gm("/fight start 2 goblins")
    await gm("/fight add troll", hidden=True)
    await gm("/fight add Morgra", hidden=True)
    await ana("/fight join")
    await bo("/fight join")
    await gm("/hp -100", target="Morgra")
    await gm("/hp -100", target="Brakka")
    await gm("/fight undo")
    await gm("/hp =0", target="Vex")
    await gm("/hp -100", target="goblins")
    await gm("/fight end", xr=2)
    await gm.click(await gm("/gm award", xr=9), "Undo")
    await gm("/gm loot 5 gp")
    log = await ana("/campaign log")
    assert [line for line in (await log.file()).decode().splitlines() if line.startswith("-")] == [
        "- Treasure: 5 gp.",
        "- Brakka was awarded 2 XR.",
        "- Vex was awarded 2 XR.",
        "- A fight against Goblin ×2. The party won after 1 round.",
        "- Vex fell.",
        "- Brakka entered play.",
        "- Vex entered play.",
    ]
    await table.bot.db.erase_user(ana.id)
    assert "Vex" not in await bo("/campaign log")


async def test_another_campaign_sees_none_of_it(table, gm):
    await gm("/fight prepare Bridge", monsters="goblin")
    await gm("/gm loot 5 gp")
    elsewhere = Player(table, gm.actor, table.server.guild.create_text_channel("crypt"))
    await elsewhere.does("/campaign new Crypt", "/seed rogue")
    await elsewhere.refused("/fight start", "No one prepared fight", prepared="Bridge")
    assert "5 gp" not in await elsewhere("/party") and "Nothing has happened" in await elsewhere("/campaign log")
