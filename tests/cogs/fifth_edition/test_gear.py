"""Gear through the commands, with the SRD's figures. The fighter seed has Str 17 and chain mail. An ogre has AC 11."""

import json

import pytest


@pytest.fixture
def hero(gm, ana):
    async def make(seed="fighter", *gear, level=1):
        await gm("/campaign set", game="5e", level=level)
        await ana("/seed", archetype=seed, name="Ash")
        await ana("/character finish")
        for item in gear:
            await ana("/gear add", item=item)
        return await ana.summary()

    return make


@pytest.fixture
def fight(gm, ana):
    async def start(monsters="ogre"):
        await gm(f"/fight start {monsters}")
        await ana("/fight join", initiative=40)
        await gm("/fight next")

    return start


async def carried(player):
    return {item["name"]: item.get("quantity", 1) for item in (await player.export())["character"]["gear"]}


async def lost(gm):
    combatants = json.loads(await (await gm("/fight export")).file())["combatants"]
    return next(each["max_hp"] - each["hp"] for each in combatants if each["side"] == "foes")


async def test_the_shop_has_the_srds_prices(hero, ana):
    await hero()
    await ana("/coins +500000 gp")
    for typed, price in {
        "+1 longsword": "+1 Longsword for 415 gp",
        "plate +1": "+1 Plate Armor for 5,500 gp",
        "+2 shield": "+2 Shield for 4,010 gp",
        "2 potions of healing": "Potion of Healing ×2 for 100 gp",
        "potion of healing (greater)": "Potion of Greater Healing for 200 gp",
        "Spell Scroll (Fireball)": "Scroll of Fireball for 300 gp",
        "wand of fireballs": "Wand of Fireballs for 4,000 gp",
        "flame tongue rapier": "Flame Tongue (Rapier) for 4,025 gp",
        "Bullets, Sling": "Bullets, Sling ×20 for 4 cp",
    }.items():
        assert f"Bought {price}" in await ana("/gear buy", item=typed)
    for other in ("masterwork longsword", "+4 longsword", "potion of cure wounds", "wand of bless"):
        await ana.refused("/gear buy", "The shop has no", item=other)
    await ana.refused("/coins rich", "class and background")
    assert "Use Magic Device" not in await ana("/lookup scroll of fireball")
    assert "7, and 1d6+1 come back at dawn" in await ana("/lookup wand of fireballs")


async def test_a_pack_is_unpacked(hero, ana):
    await hero()
    before = await carried(ana)
    assert "Unpacked" in await ana("/gear add", item="scholar's pack")
    now = await carried(ana)
    assert now["Parchment"] == 10 and now["Oil"] == before.get("Oil", 0) + 10 and "Scholar's Pack" not in now


async def test_a_draft_shops_by_taps(gm, ana):
    await gm("/campaign set", game="5e")
    await ana("/seed", archetype="fighter")
    shop = await ana.click(await ana("/build"), "Shop")
    assert "wealth" not in shop and "Poor" not in shop.controls
    shop = await ana.pick(await ana.pick(shop, "Pick a category", "Ammunition"), "Buy", "Arrows · 1 gp for 20")
    assert "Bought Arrows ×20 for 1 gp" in shop
    for shelf in ("Potions", "Scrolls", "Wands", "Magic", "Armor"):
        shop = await ana.pick(shop, "Pick a category", shelf)
        assert "A pick buys it" in shop


async def test_a_load_beyond_15_times_strength_is_dragged(hero, ana):
    await hero()
    assert "Over the 255 lb that it can carry: speed 5 ft" in await ana("/gear add", item="barrel", quantity=4)
    assert (await ana.summary())["speed"] == 5
    await ana("/gear add", item="bag of holding")
    assert (await ana.summary())["speed"] == 30


async def test_heavy_armor_slows_and_clanks_unless_it_is_mithral(hero, ana):
    await hero("wizard", "plate")
    worn = await ana("/gear wear", item="plate armor")
    assert "needs Str 15: 10 ft slower" in worn and "disadvantage on Stealth" in worn
    assert (await ana.summary())["speed"] == 20
    await ana("/gear remove", item="plate")
    await ana("/gear add", item="mithral plate")
    await ana("/gear wear", item="mithral armor")
    assert (await ana.summary())["speed"] == 30


async def test_attunement_stops_at_three(hero, ana):
    worn = ("ring of protection", "gauntlets of ogre power", "amulet of health")
    was = await hero("fighter", *worn, "cloak of protection", "wand of fireballs", "bracers of defense")
    await ana.refused("/gear wear", "Only a spellcaster", item="wand of fireballs")
    for item in worn:
        assert "Attuned to" in await ana("/gear wear", item=item)
    await ana.refused("/gear wear", "attuned to 3 items", item="cloak of protection")
    now = await ana.summary()
    assert (now["ac"], now["max_hp"]) == (was["ac"] + 1, was["max_hp"] + 2)
    assert now["saves"]["str"] == 4 + 2 + 1
    await ana("/gear wear", item="ring of protection")
    await ana("/gear wear", item="bracers of defense")
    assert (await ana.summary())["ac"] == was["ac"]


async def test_a_magic_weapon_needs_its_attunement(table, hero, fight, gm, ana):
    await hero("wizard", "flame tongue dagger")
    await gm("/fight start ogre")
    await ana("/fight join")
    table.rolls(18, 4)
    await ana("/attack", weapon="flame tongue", target="ogre")
    plain = await lost(gm)
    await ana("/gear wear", item="flame tongue")
    table.rolls(18, 4, 6, 5)
    await ana("/attack", weapon="flame tongue", target="ogre")
    assert await lost(gm) == 2 * plain + 11 and plain >= 4


async def test_a_plus_adds_to_attack_and_damage(hero, ana):
    await hero("fighter", "+2 greatsword")
    assert "+7, 2d6+5 slashing" in str(await ana.completes("attack", "weapon"))


async def test_a_potion_is_a_bonus_action_and_wakes_the_dying(table, hero, fight, gm, ana, bo):
    await hero("fighter", "2 potions of healing")
    await ana.refused("/gear use", "at full health", item="potion")
    await bo("/seed", archetype="wizard", name="Bryn")
    await gm("/hp", change=f"-{(await bo.summary())['hp']}", target="Bryn")
    await fight()
    await bo("/fight join", initiative=1)
    assert "1 use of Healer's Kit, leaving 9" in await ana("/gear use", item="healer's kit", target="Bryn")
    table.rolls(1, 2)
    await ana("/gear use", item="potion of healing", target="Bryn")
    assert (await bo.summary())["hp"] == 5
    assert "has used this turn's bonus action" in await ana("/gear use", item="potion of healing", target="Bryn")
    await gm("/fight undo")
    assert (await carried(ana))["Potion of Healing"] == 2 and (await bo.summary())["hp"] == 0


async def test_a_wand_keeps_its_charges_until_dawn_whoever_has_it(table, hero, gm, ana, bo):
    await hero("fighter", "wand of magic missiles")
    await bo("/seed", archetype="rogue", name="Bryn")
    await bo("/character finish")
    assert "Wand of Magic Missiles: Magic Missile, level 3" in str(await ana.completes("gear use", "item"))
    for left in (4, 1):
        assert f"leaving {left}" in await ana("/gear use", item="Wand of Magic Missiles: Magic Missile, level 3")
    await ana("/give", member=bo, what="wand")
    await table.restart()
    await bo.refused("/gear use", "has 1 charge left, and that takes 2", item="magic missile, level 2")
    table.rolls(1)
    assert "it is destroyed" in await bo("/gear use", item="Wand of Magic Missiles: Magic Missile")
    await ana("/gear add", item="wand of magic missiles")
    for _ in range(2):
        await ana("/gear use", item="magic missile, level 3")
    table.rolls(2)
    assert "regains 3 charges" in await ana("/rest", kind="long")
    assert "4 of 7 charges" in await ana("/gear list")


async def test_a_scroll_needs_the_spell_list_and_a_check_above_ones_level(table, hero, gm, ana):
    """The wizard seed has Int 17. A level 3 scroll has DC 15, and its check DC 13. An ogre's Dex save is -1."""
    await hero("wizard", "2 scrolls of fireball", "scroll of cure wounds")
    await ana.refused("/gear use", "not on Ash's spell list", item="scroll of cure wounds")
    await gm("/fight start ogre")
    await ana("/fight join")
    table.rolls(9)
    assert "fades from the scroll" in await ana("/gear use", item="scroll of fireball", target="ogre")
    table.rolls(10, *[2] * 8, 15)
    await ana("/gear use", item="scroll of fireball", target="ogre")
    assert await lost(gm) == 16 and "Scroll of Fireball" not in await carried(ana)


async def test_a_flask_takes_the_place_of_one_attack(table, hero, fight, gm, ana):
    """Its DC is 8 + 2 for Dex 14 + 3."""
    await hero("fighter", "3 acid", level=5)
    await fight()
    table.rolls(3, 4, 13)
    assert "Attacks left in this turn: 1" in await ana("/gear use", item="acid", target="ogre")
    table.rolls(3, 4, 14)
    await ana("/gear use", item="acid", target="ogre")
    assert await lost(gm) == 7
    assert "has used this turn's action" in await ana("/gear use", item="acid", target="ogre")


async def test_the_panel_offers_a_potion(table, hero, fight, gm, ana):
    await hero("fighter", "potion of healing")
    await ana("/hp -10")
    await fight()
    panel = await ana.click(await gm("/fight show"), "Act")
    menu = next(name for name, each in panel.controls.items() if "Potion of Healing" in str(each))
    panel = await ana.pick(panel, menu, "🧪 Potion of Healing")
    table.rolls(2, 2)
    await ana.click(panel, next(label for label in panel.controls if label.startswith("Use")))
    assert (await ana.summary())["hp"] == 9


async def test_a_spell_from_a_scroll_is_aimed_again_with_the_scrolls_dc(table, hero, gm, ana):
    """Flaming Sphere deals 2d6, and a level 2 scroll has DC 13."""
    await hero("wizard", "scroll of flaming sphere")
    await gm("/fight start ogre")
    await ana("/fight join")
    await ana("/gear use", item="scroll of flaming sphere")
    assert "Flaming Sphere" in await ana.completes("gear use", "item")
    table.rolls(3, 4, 13)
    assert "12 against 13" in await ana("/cast", spell="flaming sphere", target="ogre")
    assert await lost(gm) == 7


async def test_a_gem_summons_and_a_pearl_is_for_a_spent_slot_once_a_day(hero, gm, ana):
    await hero("wizard", "air elemental gem", "pearl of power", "potion of hill giant strength")
    assert "Str at least 21" in await ana("/gear use", item="potion")
    await ana("/gear wear", item="pearl")
    await ana.refused("/gear use", "has spent no slot 1", item="pearl", choice="slot 1")
    await ana("/cast", spell="magic missile")
    await ana("/gear use", item="pearl", choice="slot 1")
    assert (await ana.summary())["slots"]["1"] == [2, 2]
    await ana.refused("/gear use", "spent until dawn", item="pearl", choice="slot 1")
    await gm("/fight start ogre")
    await ana("/fight join")
    assert "Air Elemental joins the party" in await ana("/gear use", item="gem")


async def test_a_packs_item_has_powers_and_charges(table, hero, gm, ana):
    await hero()
    pack = """name = "Loot"
[goods."Rod of Sparks"]
category = "magic"
charges = 3
powers.Zap = { against = "dex save", dc = 14, damage = "2d6 lightning" }
"""
    await gm("/homebrew add", file=("loot.toml", pack.encode()))
    await ana("/gear add", item="rod of sparks")
    await gm("/fight start ogre")
    await ana("/fight join")
    table.rolls(3, 4, 14)
    assert "1 charge of Rod of Sparks, leaving 2" in await ana("/gear use", item="rod", target="ogre")
    assert await lost(gm) == 7
