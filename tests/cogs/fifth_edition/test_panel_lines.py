"""What a 5e panel says and offers. Cantrips gain a die at levels 5, 11 and 17, and a sorcerer has a point a level."""

import pytest

from tests.support.fighting import choose, tap


@pytest.fixture
def panel_of(gm, ana):
    async def start(seed, level):
        await gm("/campaign set", game="5e", level=level)
        await gm("/fight start ogre")
        await ana("/seed", archetype=seed, name="Ash")
        await ana("/fight join")
        return await tap(ana, await gm("/fight next Ash"), "Act")

    return start


def glosses(panel, menu):
    return {each["label"].removeprefix("✨ "): each.get("description", "") for each in panel.controls[menu]["options"]}


@pytest.mark.parametrize(("level", "dice"), [(4, "1d8"), (5, "2d8"), (11, "3d8"), (17, "4d8")])
async def test_a_cantrips_line_has_the_dice_of_its_casters_level(panel_of, level, dice):
    lines = glosses(await panel_of("sorcerer", level), "What to do")
    assert f"for {dice} of a type" in lines["Sorcerous Burst"] and f"for {dice} lightning" in lines["Shocking Grasp"]


async def test_eldritch_blast_gains_beams_and_no_dice(panel_of):
    assert "×2 · A beam of 1d10 force" in glosses(await panel_of("warlock", 5), "What to do")["Eldritch Blast"]


async def test_sorcerous_burst_is_never_in_dice_notation(table, ana, panel_of):
    await panel_of("sorcerer", 5)
    assert "Sorcerous Burst +7 · 2d8 · each 8 adds a die" in await ana("/sheet")
    table.rolls(15, 8, 2, 3)
    assert "13 fire damage: 2d8 (8!, 3, 2)" in await ana("/cast sorcerous burst", target="ogre", choice="fire")


async def test_a_sorcerer_sees_the_points_left_and_each_price(ana, panel_of):
    panel = await panel_of("sorcerer", 5)
    options = glosses(panel, "Options")
    assert "Sorcery Points 5/5" in panel and options["Empowered Spell"].startswith("1 Sorcery Point · reroll")
    assert options["Quickened Spell"].startswith("2 Sorcery Points · an action's spell")
    panel = await choose(ana, panel, "Options", "Fire damage", "Quickened Spell")
    assert "Sorcery Points 3/5" in await tap(ana, panel, "Cast")


async def test_a_monk_sees_them_too(panel_of):
    panel = await panel_of("monk", 5)
    assert "Focus Points 5/5" in panel and glosses(panel, "Options")["Stunning Strike"] == "1 Focus Point"


async def test_two_hands_come_and_go_with_the_shield(table, ana, panel_of):
    panel = await panel_of("paladin", 1)
    assert "In two hands" not in glosses(panel, "Options")
    await ana.does("/gear wear shield")
    panel = await choose(ana, await choose(ana, panel, "Targets", "Ogre"), "Options", "In two hands")
    await ana.does("/gear wear shield")
    panel = await choose(ana, panel, "Targets", "Ogre")
    table.rolls(15, 1, 1)
    hit = await tap(ana, panel, "Attack Ogre")
    assert "1d8" in hit and "1d10" not in hit and "needs the hand" not in hit
