"""What the menus of a fight on a map offer, and what its replies say was done."""

import pytest

from tests.support.fighting import choose, tap
from tests.support.maps import arrange, places, vtt


@pytest.fixture
async def started(gm, ana):
    await gm("/campaign set", game="5e")
    await ana("/seed wizard", name="Mira")
    answer = await gm("/fight start 2 goblin warriors", order="story")
    await ana("/fight join")
    await gm("/map new 12x8")
    await gm("/map mark wall", at="F1-F8")
    await gm("/map mark door", at="F5")
    await arrange(gm, Mira="C5", Goblin_Warrior_1="K5", Goblin_Warrior_2="A1")
    await gm("/fight next mira")
    return answer


def listed(answer, placeholder):
    return {each["label"]: each.get("description") for each in answer.controls[placeholder]["options"]}


async def chooser(player, started):
    return await player.click(await player.click(started, "Act"), "Move")


async def test_the_gms_panel_fits_a_message_when_every_menu_is_wanted(started, gm):
    panel = await gm.click(started, "GM")
    assert {"Which monster", "What to do", "Options", "Next turn"} <= panel.controls.keys()


async def test_a_door_is_opened_by_taps_and_one_not_yet_seen_is_not_offered(started, gm, ana):
    await gm("/map mark door", at="J2")
    menu = await chooser(ana, started)
    assert [each for each in listed(menu, "Go to…") if "door" in each] == ["Open the door, to F5"]
    assert "15 ft to F5, opening a door" in await choose(ana, menu, "Go to…", "door")


@pytest.mark.parametrize(("start", "end"), [("C5", "G5"), ("I5", "F5")])
async def test_a_files_door_is_opened_by_taps_from_either_side(started, gm, ana, start, end):
    await gm("/map new", file=("a.dd2vtt", vtt(walls=[[(6, 0), (6, 4)], [(6, 5), (6, 8)]], doors=[[(6, 4), (6, 5)]])))
    await arrange(gm, Mira=start)
    assert f"to {end}, opening a door" in await choose(ana, await chooser(ana, started), "Go to…", "door")


async def test_targets_say_how_far_they_are_if_they_are_in_sight(started, ana):
    targets = listed(await ana.click(started, "Act"), "Target")
    assert targets == {"Goblin Warrior 2": "unhurt · 20 ft away"}


async def test_undo_names_a_move_or_an_area_that_was_tapped(started, gm, ana):
    await ana.click(await ana("/move K1"), "Dash")
    assert "Undone: Mira takes the Dash action" in await gm("/fight undo")
    panel = await choose(ana, await ana.click(started, "Act"), "What to do", "Thunderwave")
    await tap(ana, await ana.click(panel, "Show the area"), "Cast")
    assert "Undone: Mira casts Thunderwave" in await gm("/fight undo")


async def test_a_hidden_foes_tapped_move_is_undone_in_private(started, gm):
    await gm("/fight add ghoul", hidden=True)
    await arrange(gm, Ghoul="L1")
    assert (await gm.click(await gm("/move A8", who="ghoul"), "Move anyway")).private
    assert (await gm("/fight undo")).private and (await places(gm))["Ghoul"] == "L1"


async def test_a_mark_says_what_it_closed_and_whom_it_moved(started, gm, ana):
    assert "A closed door is there already" in await gm("/map mark door", at="F5")
    await ana("/move G5")
    assert "The door there is closed" in await gm("/map mark door", at="F5")
    walled = await gm("/map mark wall", at="G5")
    assert f"Mira was in the way, and is now at {(await places(gm))['Mira']}" in walled


@pytest.mark.parametrize("to", ["left", "mira"])
async def test_a_move_to_nowhere_says_what_to_type(started, ana, to):
    await ana.refused(f"/move {to}", "a square such as D7")


async def test_placing_completes_the_party_and_a_prepared_fights_foes(started, gm, ana):
    await gm("/fight prepare Crypt", monsters="2 skeletons", hidden="ghoul")
    foes = await gm.completes("map place", "target", prepared="crypt")
    assert foes.keys() == {"party", "Skeleton 1", "Skeleton 2", "Ghoul"}
    assert list(await gm.completes("map place", "target", prepared="tomb")) == ["party"]
    assert "Mira" in await gm.completes("map place", "target")
    assert not await ana.completes("map place", "target", prepared="crypt")


async def test_undo_names_what_a_gm_allowed(started, gm, ana):
    asked = await ana.click(await ana("/cast fire bolt", target="goblin warrior 1"), "Ask the GM")
    await tap(gm, asked, "Allow it")
    assert "Undone: Mira casts Fire Bolt" in await gm("/fight undo")


async def test_an_area_that_catches_nobody_rolls_nothing_and_its_caster_is_not_said_to_be_caught(started, gm, ana):
    empty = await ana("/cast sleep", at="C8")
    assert "d20" not in empty and "casts Sleep" in empty, empty
    await gm("/fight undo")
    await arrange(gm, Goblin_Warrior_2="C8")
    caught = await ana("/cast sleep", at="C8")
    assert "Goblin Warrior 2 defends against Sleep" in caught
    await gm("/fight end")
    assert "Mira concentrates on Detect Magic" in await ana("/cast detect magic")
