"""Gear, treasure and characters, named as people name them."""

from tests.cogs.gear.test_money import holds, in_play


async def test_goods_are_bought_and_parted_with_by_their_measure(ana):
    await ana.does("/buy str 12", "/coins 10 gp", "/gear buy 50 ft rope", "/gear buy 2 days of rations")
    assert await holds(ana) == (800, {"Rope, hempen (50 ft.)": 1, "Rations, trail (per day)": 2})
    await ana.refused("/gear remove 20 ft of rope", "carry no")
    await ana.does("/gear add 3 days of rations", "/gear remove 4 days of rations", "/gear remove 50 feet of rope")
    assert await holds(ana) == (800, {"Rations, trail (per day)": 1})


async def test_a_potion_of_healing_in_treasure_heals(table, gm, ana):
    await in_play(ana, "barbarian")
    loot = await gm("/gm loot potion of healing, 100 ft of rope")
    assert "Not in the rulebook" not in loot and "Rope, hempen (50 ft.) ×2" in loot
    await ana.click(loot, "Take Potion of Cure Wounds")
    await ana("/hp -17")
    table.rolls(6)
    await table.bo("/seed rogue")
    await ana("/give", member=table.bo, what="healing potion")
    assert "is back up" in await table.bo("/gear use potion of healing", target="Barbarian")


async def test_one_word_finds_the_one_item_that_has_it(ana):
    await ana.does("/buy str 12", "/gear add heavy wooden shield", "/gear add scroll of shield", "/gear add +1 hide")
    assert "Put on Shield, heavy wooden" in await ana("/gear wear shield")
    assert "Put on +1 Hide" in await ana("/gear wear armor") and "Took off +1 Hide" in await ana("/gear wear hide")
    await ana.does("/gear add buckler", "/gear add ruby (50 gp)", "/gear add 3 silver spoons")
    await ana.refused("/gear wear shield", "Did you mean Shield, heavy wooden or Buckler?")
    await ana.refused("/gear remove hide", "Did you mean +1 Hide?")
    await ana.refused("/gear remove 50 gp", "Coins are in the purse")
    await ana.refused("/gear remove gp", "carry no")
    assert "Removed silver spoons ×2, leaving 1" in await ana("/gear remove 2 spoons")


async def test_one_word_finds_the_one_character_that_has_it(ana):
    await ana.does("/character new Brakka Ironhand", "/character new Dorn Ironhand")
    assert "Brakka Ironhand is now your active" in await ana("/character switch brakka")
    await ana.refused("/character switch ironhand", "Did you mean Brakka Ironhand or Dorn Ironhand?")


async def test_split_counts_the_party_and_not_all_who_ever_played(table, gm, ana, bo):
    for number in range(50):
        await table.server.join(table.env.create_user(f"guest{number}"))("/character new")
    await in_play(ana)
    await in_play(bo, "wizard")
    await ana.click(await gm("/gm loot 10 gp"), "Split 10 gp")
    assert (await holds(ana))[0] == (await holds(bo))[0] == 10_500


async def test_a_list_is_added_thing_by_thing(ana):
    await ana.does("/buy str 12")
    added = await ana("/gear add dagger, 3 torches, lucky pebble, 10 gp, Shield, heavy wooden")
    assert "Added Dagger ×1 · Torch ×3" in added
    assert await holds(ana) == (1000, {"Dagger": 1, "Torch": 3, "lucky pebble": 1, "Shield, heavy wooden": 1})
    await ana.refused("/gear add dagger, club", "Leave the quantity out", quantity=2)
    await ana.refused("/gear add ring, cloak", "modifiers are for one", modifiers="+1 ac")
