"""Packs and house rules, through the bot."""

import re

from tests.rules.homebrew.support import FROSTMARCH, WINTER_ARTS
from tests.support.fighting import standing, tap
from tests.support.pdf import pdf_pages
from tests.support.table import controls


def add(gm, pack, name="pack.toml"):
    return gm("/homebrew add", file=(name, pack.encode()))


def listed(answer):
    return [option["label"] for control in controls(answer.message) for option in control.get("options", ())]


async def test_a_trollkin_whaler_fights_a_frost_wolf_while_the_pack_changes_and_goes(table, gm, ana, bo):
    await ana.refused("/homebrew add", "Only a GM", file=("pack.toml", FROSTMARCH.encode()))
    await gm.refused("/homebrew add", "key hp, line 28", file=("pack.toml", FROSTMARCH.replace("22", "0").encode()))
    assert "Frost Wolf (monster)" in await add(gm, "\ufeff" + FROSTMARCH.replace("\n", "\r\n"), "pack.txt")
    assert "budget 28" in await gm("/campaign set", table="grim")
    for player in (ana, bo):
        await player.does("/seed whaler", "/race trollkin")
    await ana.does("/character rename Oru", "/character finish")
    made = await ana.summary()
    assert (made["points_spent"], made["scores"]["str"], made["scores"]["int"]) == (28, 16, 8)
    assert (
        made["skills"] == {"Hit Dice": 1, "Sailing": 4, "Ice Pick": 6, "Athletics": 2} and made["status"] == "playing"
    )

    await gm("/fight start 2 frost wolves")
    table.rolls(6, 4, 10)  # +9 reaches AC 15, and +4 does not.
    assert "takes 7 damage" in await ana("/attack", target="frost wolf 1")
    struck = await gm("/fight strike frost wolf 2", target="Oru")
    table.rolls(17)  # With AC +1, that reaches the Attack 18 of CR 2.
    assert "Success" in await tap(ana, struck, "Defend")

    changed = FROSTMARCH.replace("hp = 22", "hp = 30").replace("1d6", "1d8").replace("cost_xr = 1", "cost_xr = 3")
    updated = await add(gm, changed.replace("6, 8, 11", "6, 10, 11") + "[goods.Harpoon]\n")
    assert "Added Harpoon" in updated and "Changed grim (table), Sailing" in updated and updated.pinged == {bo.id}
    assert await standing(gm) == {"Frost Wolf 1": 15, "Frost Wolf 2": 22, "Oru": 10}
    playing, draft = await ana.summary(), await bo.summary()
    assert (playing["points_spent"], draft["points_spent"]) == (28, 32)
    assert playing["xr_spent"] == draft["xr_spent"] == made["xr_spent"]
    assert "nothing in it differs" in await add(gm, (await (await gm("/homebrew export frostmarch")).file()).decode())

    elsewhere = table.another_server()
    for change in ("updated", "removed"):
        if change == "removed":
            removed = await gm("/homebrew remove frostmarch")
        await table.restart()
        assert (await ana.summary(), await bo.summary()) == (playing, draft)
        imported = await elsewhere.ana.imports(await ana.export())
        assert all(f"has no {name}" in imported for name in ("Trollkin", "Whaler", "Sailing", "Ice Pick"))
        there = await elsewhere.ana.summary()
        assert all(there[key] == playing[key] for key in ("scores", "skills", "gear", "race", "max_hp"))
    assert removed.text.count("Trollkin") == 1
    await elsewhere.ana.refused("/character finish", "/gm approve with waive")
    await elsewhere.bo.refused("/race trollkin", "no race called")
    await elsewhere.gm.refused("/fight start frost wolf", "no monster called")

    table.rolls(6, 8, 10)
    assert "takes 11 damage" in await ana("/attack", target="frost wolf 1")
    assert (await standing(gm))["Frost Wolf 1"] == 4, "it keeps the maximum that it joined with"
    await table.keeper.does("/seed rogue", "/coins +50 gp")
    for line in ("/seed whaler", "/race trollkin", "/skill sailing", "/gear add ice pick", "/gear buy ice pick"):
        await table.keeper.refused(line, "no longer in this server's homebrew")
    await gm.refused("/fight add frost wolf", "no longer")
    assert "Frost Wolf" not in await gm.completes("fight add", "monsters", "frost")
    assert "Ice Pick" not in await ana.completes("gear buy", "item", "ice")
    assert "Sailing" not in {
        **await table.keeper.completes("check", "name", "sai"),
        **await gm.completes("gm ask", "check", "sai"),
    }
    assert "Ice Pick" not in await table.keeper.completes("attack", "weapon", "ice")
    await ana.does("/train sailing")
    await gm.click(removed, "Undo")
    await table.keeper.does("/race trollkin", "/gear buy ice pick")


async def test_a_form_a_spell_and_the_starter(table, gm, ana):
    await add(gm, WINTER_ARTS)
    form = await gm("/homebrew new monster")
    assert "Rime Rat (monster)" in await gm.submit(
        form, name="Rime Rat", cr="1", stats="hp 30", modifiers="resist cold 5"
    )
    await ana.does("/buy int 16", "/skill rime lance 8")
    await gm("/fight start rime rat")
    table.rolls(1, 19, 4, 4, 4)
    assert "gains Chilled (2 rounds)" in await ana("/cast rime lance", target="rime rat")
    assert (await standing(gm))["Rime Rat"] == 30 - (12 - 5)
    assert "added the pack Starter" in await add(gm, (await (await gm("/homebrew export")).file()).decode())
    assert "against poison" in await ana("/lookup marshfolk")
    for price, shown in {"5 silver": "5 sp", "1 gp 5 sp": "1 gp 5 sp", "1,200": "1,200 gp"}.items():
        await gm.submit(await gm("/homebrew new weapon"), name="Poker", damage="d6 fire", price=price, weight="2 lbs")
        assert f"Price {shown}" in await ana("/lookup poker")
    packs = await ana("/homebrew list")
    assert all(name in packs for name in ("Winter Arts", "Homemade", "Starter"))

    elsewhere = table.another_server()  # The same names with other figures, so that no cache can go by a name.
    await add(elsewhere.gm, 'name = "Starter"\n[goods."Lucky Frog"]\nprice_gp = 77\n[skills.Foraging]\nkind = "feat"')
    for player, price, is_check in ((ana, "25 gp", True), (elsewhere.ana, "77 gp", False), (ana, "25 gp", True)):
        assert price in await player("/lookup lucky frogs")
        assert ("Foraging" in await player.completes("check", "name", "fora")) == is_check
    assert "Eel Spear" not in await elsewhere.ana.completes("skill", "name", "eel")


async def test_a_packs_slips_are_named_and_a_new_maximum_drops_nobody(gm, ana):
    pack = 'name = "Ash"\n[races.Cinderkin]\nmodifiers = { con = 4 }\nbonuses = "resist fire 5"\n[armor.Cloak]\n'
    for slip, saying in {
        "metal = True": "small letters",
        "ac_bonus: 3": "colon",
        '[spells.Trip]\neffects = "Pronne"': "Did you mean Prone?",
        '[monsters.Hound]\nabilities.Bay = { effect = { name = "Shakken" } }': "Did you mean Shaken?",
    }.items():
        await gm.refused("/homebrew add", saying, file=("pack.toml", (pack + slip).encode()))
    await add(gm, pack + '[spells.Brand]\neffects = "Branded by the Forge"')
    await ana.does("/seed wizard", "/race cinderkin", "/gear add cloak", "/gear wear cloak", "/hp =1")
    sheet = await ana("/sheet")
    assert "fire" in sheet.text.partition("Racial traits")[2] and "Cloak: no casting\n" in sheet
    await add(gm, pack.replace("4", "-4"))
    assert "HP 1/8" in await ana("/sheet")
    await ana.does("/hp -1")
    await add(gm, pack)
    assert "HP 0/12" in await ana("/sheet")


async def test_a_packs_text_stays_text(table, gm, ana):
    mark, pack = "*_<@1>[a](b)`#x", (await (await gm("/homebrew export")).file()).decode()
    for name in ("Starter", "gritty", "Marshfolk", "Foraging", "Eel Spear", "Reed Coat", "Lucky Frog", "Mired"):
        pack = re.sub(rf'"?\b{name}\b"?', f'"{name}{mark}"', pack)
    for name in ("Bog Burst", "Bog Lurker", "Drag", "Eeler"):
        pack = re.sub(rf'"?\b{name}\b"?', f'"{name}{mark}"', pack)
    pack = re.sub(r'((?:summary|description|traits) = \[?")', rf"\1{mark}", pack)
    added = await add(gm, pack)
    said = [added, await gm("/campaign set", table=f"gritty{mark}"), await gm("/homebrew list")]
    for line in (
        *("/seed Eeler", "/race Marshfolk", "/skill Bog Burst", "/gear add Lucky Frog", "/gear wear Lucky Frog"),
        *("/check Foraging", "/why Foraging", "/why Eel Spear", "/effect add Mired", "/gear buy Reed Coat"),
        *(f"/lookup {n}" for n in ("Marshfolk", "Eeler", "Foraging", "Eel Spear", "Reed Coat", "Lucky Frog", "Mired")),
        *("/lookup Bog Burst", "/lookup Bog Lurker"),
    ):
        said.append(await ana(line + mark))
        assert mark in said[-1], line
    for line in ("/coins +99 gp", "/build", "/suggest str", "/gear list", "/effect list", "/why ac", "/why will"):
        said.append(await ana(line))
    said += [await ana(line) for line in ("/character finish", "/sheet", "/party", f"/gear sell Reed Coat{mark}")]
    lurker = f"Bog Lurker{mark}"
    said += [started := await gm(f"/fight start {lurker}"), await gm(f"/lookup {lurker}")]
    said += [await ana("/attack", target=lurker), await ana.click(started, "Act"), await gm.click(started, "GM")]
    table.rolls(1, 20, 1, 1)
    said.append(await ana(f"/cast Bog Burst{mark}", target=lurker))
    said.append(struck := await gm(f"/fight strike {lurker}", target="Eeler" + mark, ability=f"Drag{mark}"))
    table.rolls(1)
    said.append(await tap(ana, struck, "Defend"))
    said += [await gm(line) for line in ("/fight next", "/fight show", "/fight undo", "/fight end")]
    said += [await gm(f"/gm loot Lucky Frog{mark}"), await gm(f"/gm ask Foraging{mark}")]
    said += [await gm("/campaign set", banned=f"Marshfolk{mark}"), await ana("/character history")]
    assert f"Marshfolk{mark}" in pdf_pages(await (await ana("/sheet", format="pdf")).file())[0]
    said += [await gm(f"/homebrew export Starter{mark}"), await gm(f"/homebrew remove Starter{mark}")]
    raw = re.findall(r".*(?<!\\)(?:<@1>|\[a|`#x).*", "\n".join(answer.markdown for answer in said))
    assert [line for line in raw if not line.startswith("Up next")] == []  # A footer has no markdown.


async def test_the_array_rolling_in_order_and_bans(table, gm, ana, bo):
    await bo.does("/seed rogue", "/race elf", "/character finish")
    await gm.refused("/campaign set", "six scores", array="15 14 13")
    await gm("/campaign set", array="8,10,12,13,14,15", in_order=True)
    await ana.does("/assign cha wis")
    assert sorted((scores := (await ana.summary())["scores"]).values()) == [8, 10, 12, 13, 14, 15]
    assert (scores["cha"], scores["wis"]) == (15, 14)
    table.rolls(*[face for face in (1, 2, 3, 4, 5, 6) for _ in range(4)])
    await ana.does("/roll stats")
    assert list((await ana.summary())["scores"].values()) == [3, 6, 9, 12, 15, 18]
    await ana.refused("/assign str", "stay in the order rolled")
    await ana("/assign str", source="array")
    assert (await ana.summary())["scores"]["str"] == 15

    await ana.does("/race elf", "/gear add rapier", "/coins +900 gp")
    banned = await gm("/campaign set", banned="elves, Rogue; fireball, rapier, stealth")
    assert banned.pinged == {ana.id} and "banned" not in await bo("/sheet")
    sheet = await ana("/sheet")
    assert "Elf is banned" in sheet and "Rapier is banned" in sheet
    for line in ("/race elf", "/seed rogue", "/skill fireball", "/skill stealth", "/gear add +1 rapier"):
        await ana.refused(line, "is banned")
    for line in ("/gear buy rapier", "/gear buy scroll of fireball", "/character finish"):
        await ana.refused(line, "is banned")
    await gm.refused("/gm loot 3 gp, rapier", "is banned")
    for name, option, typed in [
        ("race", "race", "Elf"),
        ("seed", "archetype", "Rogue"),
        ("gear buy", "item", "Rapier"),
    ]:
        assert typed not in await ana.completes(name, option, typed[:-1])
    shop = await ana.pick(await ana.click(await ana("/build"), "Shop"), "Pick a category", "Weapons")
    while more := [label for label in listed(shop) if "▸" in label]:
        assert not any(label.startswith("Rapier") for label in listed(shop))
        shop = await ana.pick(shop, next(name for name in shop.controls if name.startswith("Buy")), more[0])
    assert any(label.startswith("War") for label in listed(shop))
    await bo.does("/train stealth")
    await gm("/campaign set", banned="none")
    await ana.does("/gear buy rapier")


async def test_the_starter_and_the_manuals_pack_load_in_a_freeform_game(gm, ana):
    await gm("/campaign set", game="freeform")
    assert "added the pack Starter" in await add(gm, (await (await gm("/homebrew export")).file()).decode())
    await gm.refused("/homebrew add", "key hp, line 28", file=("pack.toml", FROSTMARCH.replace("22", "0").encode()))
    assert "added the pack Frostmarch" in await add(gm, FROSTMARCH)
    assert "added the pack Ours" in await add(gm, 'name = "Ours"\n[monsters.Goblin]\nhp = 7')
    await ana.does("/buy str 14", "/race marshfolk", "/gear add eel spear", "/effect add mired")
    assert "Marshfolk" in await ana("/sheet") and "1d8" in await ana("/lookup eel spear")
    for name in ("Marshfolk", "Foraging", "Reed Coat", "Lucky Frog", "Mired", "Bog Burst", "Bog Lurker"):
        assert name in await gm(f"/lookup {name}")
    await gm("/fight start frost wolf, bog lurker, goblin")
    assert await standing(gm) == {"Frost Wolf": 22, "Bog Lurker": 24, "Goblin": 7}
    await gm.does("/homebrew remove starter")
