"""A fight that starts with nobody in it, and is set up by taps."""

import pytest

from tests.support.fighting import choose, standing, tap

READY_MADE = "Pick a ready-made character"


async def part(gm, left, right):
    """Puts two 60 ft apart."""
    await gm("/map place", target=left, at="D8")
    await gm("/map place", target=right, at="P8")


@pytest.fixture
async def empty(gm):
    await gm("/campaign set", game="5e")
    return await gm("/fight start")


@pytest.mark.parametrize("label", ["Join", "Act"])
async def test_one_with_no_character_picks_a_ready_made_one(empty, gm, ana, label):
    offered = await ana.click(empty, label)
    assert offered.private and "Pick a class" in (await ana.click(offered, "Build my own")).controls
    joined = await choose(ana, offered, READY_MADE, "Wizard")
    assert "Wizard joins the fight" in joined and not any(each.embeds for each in joined.messages)
    assert list(await standing(gm)) == ["Wizard"]


async def test_an_old_menu_writes_over_nothing(empty, gm, ana, bo):
    offered, late = await ana.click(empty, "Join"), await bo.click(empty, "Join")
    await ana.does("/seed rogue")
    assert "Rogue joins the fight" in await choose(ana, offered, READY_MADE, "Wizard")
    await gm("/fight end")
    assert "That fight is over" in await choose(bo, late, READY_MADE, "Wizard")
    await bo.refused("/sheet", "no character")


async def test_the_house_rules_hold(empty, gm, ana, bo):
    await gm("/campaign set", approval=True, banned="Wizard")
    offered = await ana.click(empty, "Join")
    assert "Wizard" not in [each["label"] for each in offered.controls[READY_MADE]["options"]]
    refused = await choose(ana, offered, READY_MADE, "Fighter")
    assert "not approved" in refused and not await standing(gm)
    await tap(gm, refused, "Let it in")
    assert "Fighter joins" in await ana.click(empty, "Join")
    await gm("/campaign set", seeds=False)
    refused = await bo.click(empty, "Join")
    assert "You have no character" in refused and not refused.controls


async def test_adding_says_how_hard_the_fight_has_become(empty, gm, ana):
    await ana.does("/seed fighter")
    await ana.click(empty, "Join")
    adding = await choose(gm, await gm.click(empty, "GM"), "Monster", "Goblin Warrior")
    assert "balanced" not in str(adding.controls["Monster"])
    for grade in ("low, at 50 XP", "high, at 100 XP", "beyond high, at 150 XP"):  # The SRD allows 50, 75 and 100.
        assert grade in (adding := await gm.click(adding, "Add foe"))


async def test_on_the_map_of_one_tap_the_first_turn_has_an_attack(empty, gm, ana):
    await ana.does("/seed fighter")
    await ana.click(empty, "Join")
    adding, other = await gm.click(empty, "GM"), await gm.click(empty, "GM")
    adding = await gm.click(await choose(gm, adding, "Monster", "Goblin Warrior"), "Add a map")
    assert not adding.enabled("Add a map") and "has a map already" in await gm.click(other, "Add a map")
    await gm.click(adding, "Add foe")
    await gm("/fight next fighter")
    assert "Move and attack" in (await ana.click(empty, "Act")).controls


async def test_a_monster_that_cannot_reach_its_target_closes_in(empty, gm, ana):
    await ana.does("/seed fighter")
    await ana.click(empty, "Join")
    for line in ("/fight add wolf", "/map new", "/fight next wolf"):
        await gm(line)
    await part(gm, "Fighter", "Wolf")
    assert "Wolf moves 55 ft" in await gm.click(await gm.click(empty, "GM"), "Dash towards Fighter")


async def test_a_monster_turns_from_the_one_it_has_dropped(table, empty, gm, ana, bo):
    for player, seed in ((ana, "fighter"), (bo, "wizard")):
        await player.does(f"/seed {seed}")
        await player.click(empty, "Join")
    await ana("/hp =1")
    await gm("/fight add goblin warrior")
    panel = await choose(gm, await gm.click(empty, "GM"), "Target", "Fighter")
    table.rolls(19, 1)
    struck = await gm.click(panel, "Scimitar on Fighter")
    assert "Fighter takes 3 slashing damage, drops" in struck and "Scimitar on Wizard" in struck.controls


async def test_no_other_monster_goes_on_at_one_who_has_dropped(empty, gm, ana, bo):
    for player, seed in ((ana, "fighter"), (bo, "wizard")):
        await player.does(f"/seed {seed}")
        await player.click(empty, "Join")
    await gm("/fight add goblin warrior")
    stale = await choose(gm, await gm.click(empty, "GM"), "Target", "Wizard")
    await bo("/hp =0")
    panel = await gm.click(stale, "Scimitar on Wizard")
    assert "already down" in panel and "Scimitar on Fighter" in panel.controls
    await choose(gm, panel, "Target", "Wizard")
    assert "Scimitar on Wizard (dying)" in (await gm.click(empty, "GM")).controls


async def test_the_sides_start_one_move_apart_on_a_plain_map(empty, gm, ana):
    await choose(ana, await ana.click(empty, "Join"), READY_MADE, "Fighter")
    for line in ("/fight add wolf", "/map new", "/fight next fighter"):
        await gm(line)
    assert "Move and attack" in (await ana.click(empty, "Act")).controls


async def test_a_panel_takes_the_bow_only_while_the_sword_cannot_reach(empty, gm, ana):
    async def shown():
        panel = await ana.click(empty, "Act")
        return panel, next(each["label"] for each in panel.controls["What to do"]["options"] if each.get("default"))

    await choose(ana, await ana.click(empty, "Join"), READY_MADE, "Rogue")
    for line in ("/fight add wolf", "/map new", "/fight next rogue"):
        await gm(line)
    await part(gm, "Rogue", "Wolf")
    panel, weapon = await shown()
    assert "Shortbow" in weapon and "Attack Wolf" in panel.controls
    await gm("/map place wolf", at="E8")
    assert "Shortsword" in (await shown())[1]
    await gm("/map place wolf", at="T1")
    await gm("/map place rogue", at="A8")  # 95 ft is long range for a shortbow.
    assert "Dash towards Wolf" in (await shown())[0].controls
    await part(gm, "Rogue", "Wolf")
    assert "Dash towards Wolf" in (await choose(ana, (await shown())[0], "What to do", "Shortsword")).controls


async def test_one_whose_character_dies_is_back_by_taps(empty, gm, ana):
    await choose(ana, await ana.click(empty, "Join"), READY_MADE, "Wizard")
    fresh = await tap(ana, await gm("/hp -99", target="wizard"), "New character, after Wizard")
    assert "Cleric joins the fight" in await choose(ana, await ana.click(fresh, "Join"), READY_MADE, "Cleric")
    assert "Cleric · HP" in await ana.click(empty, "Act")


async def test_a_draft_that_is_begun_is_not_offered_a_ready_made_one(empty, ana):
    await ana.does("/class wizard")
    assert READY_MADE not in (await ana.click(empty, "Join")).controls


async def test_each_turn_offers_the_end_once_the_foes_are_down(empty, gm, ana):
    await ana.does("/seed fighter")
    await ana.click(empty, "Join")
    assert "End fight" not in (await gm("/fight next")).controls
    await gm("/fight add wolf")
    assert "End fight" not in (await gm("/fight next fighter")).controls
    await gm("/hp -99", target="wolf")
    assert "End the fight?" in await tap(gm, await gm("/fight next"), "End fight")


async def test_help_tells_a_gm_how_to_start(gm, ana):
    for who, is_told in ((gm, True), (ana, False)):
        assert ("/fight start" in (await who("/help")).message.embeds[0].description) == is_told
