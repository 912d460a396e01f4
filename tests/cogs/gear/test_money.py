import json
from unittest.mock import patch

from cogs.fights.board_updates import Boards
from cogs.gear import changes
from rules.character.model import MAX_ITEMS
from tests.support.fighting import choose, standing
from tests.support.pdf import pdf_pages


async def in_play(player, seed="rogue", coins="100 gp"):
    await player.does(f"/seed {seed}", f"/coins {coins}", "/character finish")


async def holds(player):
    summary = await player.summary()
    return summary["coins_cp"], summary["gear"]


async def test_shopping_by_taps(table, ana):
    await ana("/seed cleric")
    assert next(iter(await ana.completes("coins", "change"))) == "rich"
    shop = await ana.click(await ana("/build"), "Shop")
    table.rolls(3, 4)
    shop = await ana.click(shop, "Rich")
    assert "70 gp left" in shop and len(shop.public) == 1 and "Rich" not in shop.controls
    shop = await ana.pick(shop, "Pick a category", "Armor")
    menu = shop.controls["Buy"]
    assert any("1,430 gp short" in each["description"] for each in menu["options"])
    shop = await ana.pick(shop, "Buy", "Buckler · 15 gp")
    assert "55 gp left" in shop
    again = next(each["value"] for each in menu["options"] if "Buckler" in each["label"])
    shop = await ana.replay(shop, menu, again)
    assert "changed nothing" in shop and "55 gp left" in shop
    shop = await ana.pick(shop, "Put on or take off", "Put on Buckler")
    assert "Buckler (worn" in shop
    shop = await ana.pick(await ana.pick(shop, "Pick a category", "Adventuring gear"), "Buy", "More ▸")
    shop = await ana.pick(shop, "Buy", "Lantern, hooded · 7 gp")
    assert "48 gp left" in shop and shop.controls["Buy"]["options"][0]["label"] == "◂ Back"
    assert "55 gp left" in await ana.click(shop, "Undo")

    assert "paid for or received stays" in await ana("/seed wizard")
    assert await holds(ana) == (5500, {"Buckler": 1, "Spellbook": 1, "Dagger": 1})
    await ana.does(*["/character undo"] * 4)
    assert await holds(ana) == (7000, {})
    await ana.refused("/coins poor", "once a character")
    await ana.click(await ana("/character delete " + (await ana.summary())["name"]), "Delete")
    await ana("/seed rogue")
    assert "this member's roll #2" in await ana("/coins rich")


async def test_the_purse_and_the_shop_by_command(gm, ana, bo):
    await ana.does("/seed rogue", "/coins 1,250 gp", "/coins -3 sp 5 cp", "/gear buy arrows", "/gear buy 3 torches")
    assert "purse" in await ana("/gear add 50 gp")
    await ana.refused("/coins 12", "which coin")
    await ana.refused("/coins -2000 gp", "701 gp 3 sp 8 cp short")
    await ana.refused("/coins +1 gp", "Only a GM", member=bo)
    await ana.refused("/gear buy +1 rapier", "costs 2,320 gp")
    await ana.refused("/gear buy arcane baton", "no price")
    await ana.refused("/gear buy torhc", "Did you mean Torch")
    await ana.refused("/gear buy torch", "from 1", quantity=0)
    await ana.refused("/gear sell rapier", "draft cannot sell")
    await ana.does("/gear buy masterwork rapier", "/gear add a pet rock", "/character finish", "/gear sell 3 torches")
    await ana.refused("/gear sell a pet rock", "no price")
    assert "Masterwork Rapier (+11/+6)" in await ana("/attack")
    had, sold = await holds(ana), await ana("/gear sell masterwork rapier")
    undo = sold.controls["Undo"]
    assert "Undone" in await ana.click(sold, "Undo") and await holds(ana) == had
    assert "out of date" in await ana.replay(sold, undo)
    bought = await ana("/gear buy dagger")
    await ana.does("/gear remove dagger")
    assert "has changed since" in await ana.click(bought, "Undo")
    paid = await ana("/coins +2 gp")
    with patch.object(changes._UNDO, "minutes", 0):
        assert "out of date" in await ana.click(paid, "Undo")
    await ana.does("/gear sell masterwork rapier")
    assert "with Rapier (+10/+5)" in await ana("/attack")
    summary = await ana.summary()
    assert (summary["coins_cp"], summary["weight_lb"], summary["load"]) == (113_863, 23.6, "light")
    printed = pdf_pages(await (await ana("/sheet", format="pdf")).file())[0]
    for text in (printed, await ana("/sheet"), await bo("/gear list", member=ana)):
        assert "1,138 gp 6 sp 3 cp" in text and "23.6 lb, light" in text
    assert "1 gp for 20, 3 lb" in await ana("/lookup arrows") and "potion 50 gp" in await ana("/lookup cure wounds")

    await ana.does("/gear buy 2 ladders")
    await gm("/campaign set", encumbrance=True)
    assert (await ana.summary())["speed"] == 20


async def test_gifts(table, gm, ana, bo):
    await in_play(ana)
    await ana.refused("/give", "no living character", member=bo, what="1 gp")
    await bo.does("/seed wizard", "/gear add quill")
    await bo.refused("/give", "draft cannot give", member=ana, what="dagger")
    await ana.refused("/give", "not to yourself", member=ana, what="1 gp")
    for what, quantity, cause in (
        ("0 gp", None, "more than nothing"),
        ("-5 gp", None, "more than nothing"),
        ("5 gp", -1, "more than nothing"),
        ("5", None, "which coin"),
        ("101 gp", None, "1 gp short"),
        ("rapier", 0, "from 1"),
        ("rapier", 2, "You carry 1"),
        ("halberd", None, "carry no"),
    ):
        await ana.refused("/give", cause, member=bo, what=what, **({} if quantity is None else {"quantity": quantity}))
    gift = await ana("/give", member=bo, what="leather")
    assert gift.pinged == {bo.id} and "AC +5" in gift
    await ana("/give", member=bo, what="gp", quantity=25)
    await bo.refused("/character undo", "no change left")
    assert "Received Leather" in await bo("/character history") and "Gave away 25 gp" in await ana("/character history")
    await bo("/seed sorcerer")
    assert await holds(bo) == (2500, {"Leather": 1, "Quarterstaff": 1, "Spell Component Pouch": 1})

    export = await bo.export()
    export["character"]["gear"] = [{"name": f"Relic {n}"} for n in range(MAX_ITEMS)]
    assert "Not verified: a purse of 25 gp" in await bo.imports(export)
    await ana.refused("/give", "cannot take it", member=bo, what="rapier")
    await ana("/hp -100")
    await ana.refused("/gear buy torch", "is dead")
    assert not (await ana("/give", member=bo, what="75 gp")).private
    await ana.refused("/gear use rapier", "no potion")
    await table.bot.db.erase_user(ana.id)
    assert str(ana.id) not in str(table.stored()) and "Received 75 gp" in await bo("/character history")


async def test_treasure_goes_once_and_outlives_a_restart(table, gm, ana, bo):
    await in_play(ana)
    await in_play(bo, "wizard")
    await ana.refused("/gm loot 5 gp", "Only a GM")
    await gm.refused("/gm loot ruby, -3 gp", "more than nothing")
    loot = await gm(
        "/gm loot 1,000 gp, Rope, silk (50 ft.), a ruby; 2 potions of cure wounds, 1 cp and Sting (+1 dagger)"
    )
    assert "stays in the stash" in loot and "no price, weight or effect: ruby" in loot
    buttons = loot.controls
    assert "no living character" in await table.keeper.click(loot, "Take ruby")
    assert "splits the coins" in await table.keeper.click(loot, "Split 1,000 gp 1 cp")
    await ana.click(loot, "Take Sting (+1 Dagger)")
    await table.restart()
    assert "Too late" in await bo.replay(loot, buttons["Take Sting (+1 Dagger)"])
    await bo.replay(loot, buttons["Split 1,000 gp 1 cp"])
    assert "Too late" in await bo.replay(loot, buttons["Take 1,000 gp 1 cp"])
    fewer = await bo.replay(loot, buttons["Take one: Potion of Cure Wounds"])
    last = fewer.controls["Take Potion of Cure Wounds"]
    for label in ("Take one: Potion of Cure Wounds", "Take Potion of Cure Wounds ×2"):
        assert "took nothing" in await ana.replay(loot, buttons[label])
    await bo.replay(loot, last)
    assert (await holds(ana))[0] == 60_001 and "Sting (+1 Dagger)" in await ana("/attack sting")
    assert await holds(bo) == (60_000, {"Spellbook": 1, "Dagger": 1, "Potion of Cure Wounds": 2})

    assert "ruby" in json.dumps(json.loads(await (await gm("/privacy export")).file())["tickets"])
    await table.bot.db.erase_user(ana.id)
    assert "takes ruby" in await bo.replay(loot, buttons["Take ruby"])
    await table.bot.db.erase_user(gm.id)
    assert "left behind" in await bo.replay(loot, buttons["Take Rope, silk (50 ft.)"])


async def test_without_free_gear_only_a_gm_adds(gm, ana):
    await ana.does("/seed rogue", "/coins 10 gp")
    offer = await ana("/attack mace")
    await gm("/campaign set", free_gear=False)
    assert "free_gear is off" in await ana.click(offer, "Add Mace to gear")
    assert list((await ana("/attack mace")).controls) == ["Ask the GM"]
    for line in ("/gear add torch", "/gear add 5 gp", "/coins +1 cp", "/coins =11 gp"):
        await ana.refused(line, "free_gear is off")
    await ana.does("/coins poor", "/coins =8 gp", "/gear buy torch", "/gear remove torch")
    assert (await gm("/coins -5 gp", member=ana)).pinged == {ana.id}
    await ana.refused("/character undo", "no change left")
    await gm("/gear add Ring of Warding", modifiers="+1 deflection ac", member=ana)
    assert "AC +8" in await ana("/gear wear ring of warding")
    assert not (await ana.imports(await ana.export())).public and (await ana.summary())["ac"] == 8


async def test_using_items(table, gm, ana, bo):
    await ana.does("/seed arcane wand-duelist", "/coins 200 gp", "/gear buy potion of cure wounds")
    await bo.does("/seed barbarian", "/hp -17", "/gear add potion of fly")
    await bo.refused("/gear use potion", "is down")
    table.rolls(6)
    assert "is back up" in await ana("/gear use potion", target="Barbarian")
    await ana.refused("/character undo", "no change left")

    await ana.does("/gear buy potion of resist energy")
    asked = await ana("/gear use potion")
    fire = asked.controls["Fire"]
    await table.restart()
    assert "resist fire 10" in await ana.click(asked, "Fire") and "out of date" in await ana.replay(asked, fire)
    both = "Arcane Baton (Acid Splash), Arcane Baton (Magic Missile)"
    assert both in await ana.completes("gear use", "item")
    assert (await ana(f"/gear use {both}", secret=True)).private
    assert "leaving 22" in await ana.click(await ana("/gear use arcane baton"), "Arcane Baton (Magic Missile)")
    table.rolls(6, 1)
    assert "regains 3 charges" in await gm("/gm rest respite")
    await ana("/character finish")
    await ana.refused("/gear sell arcane baton", "no price")


async def test_items_in_the_fight_panel(table, gm, ana, bo, monkeypatch):
    monkeypatch.setattr(Boards, "pause", 0)
    await ana.does("/seed arcane wand-duelist", "/gear add potion of cure wounds", "/gear add Sting (+1 dagger)")
    await ana.does("/gear add scroll of fireball")
    await bo.does("/seed barbarian", "/hp -17")
    board = await gm("/fight start ogre")
    await gm("/fight add", member=bo)
    panel = await choose(ana, await ana.click(board, "Act"), "What to do", "Potion of Cure Wounds")
    table.rolls(4)
    drunk = await ana.click(panel, "Use")
    assert "Barbarian is back up" in drunk and "Attack Ogre" in drunk.controls
    assert "Potion of Cure Wounds" not in (await holds(ana))[1]
    await gm("/fight undo")
    assert (await holds(ana))[1]["Potion of Cure Wounds"] == 1 and (await standing(gm))["Barbarian"] == 0

    panel = await choose(ana, await ana.click(board, "Act"), "What to do", "Baton (Magic Missile)")
    table.rolls(3)
    assert "leaving 24" in await ana.click(panel, "Use on Ogre") and (await standing(gm))["Ogre"] == 40 - 4
    panel = await choose(ana, await ana.click(board, "Act"), "What to do", "Scroll of Fireball")
    table.rolls(2)
    fizzled = await ana.click(await choose(ana, panel, "Options", "Disadvantage"), "Use on Ogre")
    assert "disadvantage" in fizzled and "Nothing is used up" in fizzled
    panel = await choose(ana, await ana.click(board, "Act"), "What to do", "Sting")
    panel = await choose(ana, panel, "Options", "Baton (Magic Missile) in the off hand")
    struck = await ana.click(panel, "Attack Ogre")
    assert "with Sting (+1 Dagger)" in struck and "leaving 22" in struck


async def test_gold_that_release_1_kept_as_an_item_stays_one(ana):
    await ana.imports({"format": 1, "character": {"name": "Ash", "gear": [{"name": "50 gp"}, {"name": "gp"}]}})
    assert "Coins go in the purse" in await ana("/gear add 50 gp")
    await ana("/gear add gp", quantity=4)
    assert await holds(ana) == (5000, {"50 gp": 1, "gp": 5})
    await ana.does("/gear remove 50 gp")
    await ana.refused("/gear remove 50 gp", "Coins are in the purse", quantity=1)
    assert await holds(ana) == (5000, {"gp": 5})


async def test_with_approval_a_new_character_is_no_source_of_coins(gm, ana, bo):
    await in_play(bo)
    await gm("/campaign set", free_gear=False, approval=True)
    await ana.does("/seed rogue", "/coins rich", "/character finish")
    await ana.refused("/give", "draft cannot give", member=bo, what="1 gp")
    await ana.refused("/gear sell rapier", "draft cannot sell")


async def test_another_game_is_offered_no_shop(gm, ana):
    await gm("/campaign set", xr="0")
    await ana.does("/buy str 14", "/gear add 20 arrows", "/gear add wand of fireball", "/coins 5 gp")
    await ana.refused("/gear use wand", "does not know what items do")
    assert "Shop" not in (await ana("/build")).controls
    assert not await ana.completes("gear buy", "item", "ro") and not await ana.completes("coins", "change")
    for line in ("/sheet", "/gear list", "/coins"):
        answer = await ana(line)
        assert "5 gp" in answer and not any(word in answer for word in (" lb", "charges", "wealth", "worth")), answer
    assert (await ana.summary())["gear"] == {"arrows": 20, "wand of fireball": 1}
