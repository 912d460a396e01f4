"""The largest fight, with the longest names, within Discord's limits. Every answer is measured as it arrives."""

from cogs.fights.board import board as draw
from cogs.play.table import scene_of
from rules.character.effect import MAX_EFFECTS
from rules.engine.fight import MAX_COMBATANTS
from rules.names import MAX_NAME
from tests.support.fighting import board, choose, standing
from tests.support.table import Answer


def longest(number):
    """Escaped, it is nearly twice as long."""
    return f"x{'*' * (MAX_NAME - 5)}{'bcdefghijk'[number // 10]}{'bcdefghijk'[number % 10]}_z"


async def offered(player, panel, placeholder):
    """The values on every page of a menu."""
    found = set()
    while True:
        menu = panel.controls[placeholder]
        found |= {each["value"] for each in menu["options"] if not each["value"].startswith("page=")}
        if menu["options"][-1]["label"] != "More ▸":
            return found
        panel = await choose(player, panel, placeholder, "More ▸")


async def test_the_largest_fight_can_be_played_to_its_end(table, gm, ana):
    await ana("/seed rogue", name=longest(99))
    await ana("/gear add", item=f"{'_' * 60}y (+1 dagger)")
    for number in range(3, MAX_EFFECTS):
        await ana("/effect add", name=longest(number))
    started = await gm("/fight start")
    await ana("/fight join")
    for first in range(0, MAX_COMBATANTS - 1, 7):
        await gm("/fight add", monsters=";".join(map(longest, range(first, first + 7))), stats="hp 9999 damage 1")
    await gm.refused("/fight add goblin", "50")
    for number in range(3):
        await gm("/effect add", name=longest(number), target="foes, party", duration="9 rounds")
    shown = board(started)
    assert all(longest(number)[-4:] in shown.replace("\\", "") for number in (*range(MAX_COMBATANTS - 1), 99))
    edit = await table.bot.db.read_fight(table.server.guild.id, table.server.channel.id)
    rolled = tuple(each.but(initiative=-99) for each in edit.fight.combatants)
    embed = draw(
        scene_of(edit, table.dice, edit.fight.but(order="initiative", combatants=rolled, turn=rolled[1].id))
    ).embed
    assert len(embed) <= 6000 and len(embed.title) <= 256 and max(len(each.value) for each in embed.fields) <= 1024

    panel = await ana.click(started, "Act")
    assert len(await offered(ana, panel, "Targets")) == MAX_COMBATANTS - 1
    panel = await ana.click(started, "Act")
    menu = panel.controls["Targets"]
    values = [each["value"] for each in menu["options"][:-1]]
    panel = Answer(await ana.actor.select(panel.message, values, custom_id=menu["custom_id"]))
    assert "attacks" in await ana.click(panel, "Attack")
    assert len(await offered(gm, await gm.click(started, "GM"), "Which monster")) == MAX_COMBATANTS - 1
    assert await gm.completes("fight strike", "target", "x")
    assert len(await gm.completes("fight next", "who")) == 25

    await gm("/fight strike", attacker=longest(0), target="foes, party")
    await gm("/hp -1", target="foes")
    await gm("/fight undo")
    await gm("/fight next", who=longest(99))
    assert "turn" in await ana("/fight next")
    await gm("/fight show")
    assert len(await standing(gm)) == MAX_COMBATANTS
    assert "0 of 49 foes down" in await gm("/fight end", xr=1)
