"""What a player who knows fifth edition, but not the bot, reads on the way to a first fight."""

import re

import pytest

from cogs.core.controls import option
from tests.support.fighting import tap


@pytest.fixture(autouse=True)
async def fifth(gm):
    await gm("/campaign set", game="5e")


async def test_the_cards_four_commands_lead_into_play(ana, bo):
    assert "⚠️" not in await ana("/roll 4d6")
    await ana.refused("/buy str 16", "Try /buy str 15. A background can raise it further.")
    assert "background" not in await ana.refused("/buy str 7", "Try /buy str 8.")
    assert (await ana("/buy str 15")).text.count("⚠️") == 1
    seeded = await ana("/seed rogue")
    assert "/sheet" not in seeded and "Edit or finish" in seeded.controls
    assert not (await bo("/sheet", member=ana)).controls
    sheet = await ana("/sheet")
    assert "another member" in await bo.click(sheet, "Edit or finish")
    done = await ana.click(await ana.click(sheet, "Edit or finish"), "Finish")
    named = await ana.submit(await ana.click(done, "Name"), name="Vex")
    assert "Vex is in play" in named and "Name" not in named.controls
    assert not (await ana("/sheet")).controls


async def test_the_array_shows_only_what_has_been_placed(ana):
    panel = await ana.click(await ana("/build"), "Use the array")
    panel = await ana.click(await ana.click(panel, "Strength"), "Charisma")
    assert "Placed: Str 15, Cha 14\n" in panel and "DEX" not in panel and "Next ▸" not in panel.controls
    for label in ("Constitution", "Wisdom", "Dexterity"):
        panel = await ana.click(panel, label)
    assert "INT  8" in panel and "Pick a class" in (await ana.click(panel, "Next ▸")).controls


async def test_choices_are_asked_as_they_are_listed_and_then_a_name(ana):
    await ana.does("/class paladin", "/background soldier", "/race dragonborn", "/assign str cha con")
    panel = await ana("/choose")
    listed, asked = re.findall(r"⬜ (.*\))", panel.text), {}
    for _ in listed:
        asked |= re.findall(r"▶️ (.*?): (.*)", panel.text)
        panel = await ana.click(panel, "⭐ Take recommended")
    assert len(listed) == 9 and list(asked) == listed
    assert asked["tools (Soldier)"].strip() == "pick 1." and "add 3 points" in asked["boosts (Soldier)"]
    assert "mastery" in asked["masteries (Paladin)"] and "0 choices" not in panel
    await ana.click(await ana.submit(await ana.click(panel, "Name"), name="Kriv"), "Finish")
    assert [(await ana.summary())[key] for key in ("name", "status")] == ["Kriv", "playing"]


async def test_a_first_fight_explains_itself(table, gm, ana):
    await ana.does("/class paladin", "/background soldier")
    await ana.click(await ana("/build"), "Choose for me")
    await gm("/fight start goblin warrior")
    await ana("/fight join", initiative=50)
    call = await gm("/fight next")
    assert "Hit Dice" not in await ana("/hp -1")
    assert "dying" in await ana("/hp =0")
    healed = await gm("/hp +3", target="Paladin")
    assert "is still Prone" in healed and "gains Prone" not in healed
    panel = await tap(ana, call, "Act")
    table.rolls(19, 19, 2, 8)
    won = await tap(ana, panel, "Attack Goblin Warrior")
    assert "Savage Attacker: the higher of two damage rolls counts" in won and "A GM can end the fight" in won


@pytest.mark.parametrize(
    ("description", "shown"),
    [("a" * 100, "a" * 100), ("a" * 101, "a" * 99 + "…"), ("a" * 93 + ", Poisoned", "a" * 93 + "…")],
)
def test_a_long_description_in_a_menu_ends_on_a_whole_word(description, shown):
    assert option("Label", 1, description)["description"] == shown
