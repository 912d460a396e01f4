"""Moving, reach, range, cover and areas through the bot, in Swords & Magic. The figures are the book's."""

import re

import pytest

from tests.support.fighting import choose, offering, standing, tap
from tests.support.maps import arrange, drawn, places


@pytest.fixture
async def started(gm, ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed wizard", name="Mira")
    for spell in ("Fireball", "Web", "Burning Hands"):
        await gm("/gm adjust", member=bo, what=spell, value=19)
    await ana.does("/gear add shortbow", "/gear add glaive", "/gear add dagger")
    answer = await gm("/fight start")
    await gm("/fight add 2 orcs", stats="hp 90 ac 12")
    await ana("/fight join")
    await bo("/fight join")
    await gm("/map new 30x15")
    await arrange(gm, Vex="A1", Mira="A15", Orc_1="H1", Orc_2="AD15")
    await gm("/fight next vex")
    return answer


async def test_movement_is_spent_and_every_second_diagonal_is_long_across_moves(started, gm, ana):
    assert "5 ft to B2, and has 25 ft left" in await ana("/move 2b")
    assert "10 ft to C3, and has 15 ft left" in await ana("/move c 3")
    await gm("/map mark difficult", at="D1-D15")
    assert "15 ft to E3, and has 0 ft left" in await ana("/move E3")
    refused = await ana.refused("/move K3", "K3 is 30 ft away")
    assert "Dash action" in await ana.click(refused, "Dash") and (await places(gm))["Vex"] == "K3"
    assert "Dash" not in (await ana.refused("/move L3", "0 ft left")).controls


async def test_a_button_for_a_move_is_good_once(started, gm, ana):
    first, second = await ana("/move A10"), await ana("/move A10")
    await ana.click(first, "Stop at A7")
    assert "out of date" in await ana.click(second, "Dash") and (await places(gm))["Vex"] == "A7"


async def test_a_move_by_taps(started, gm, ana):
    chooser = await ana.click(await ana.click(started, "Act"), "Move")
    assert chooser.message.attachments
    chooser = await choose(ana, chooser, "Or pick a square: its column…", "Column C")
    await choose(ana, chooser, "…and the square", "C2")
    assert (await places(gm))["Vex"] == "C2"


async def test_beside_and_away(started, gm, ana):
    assert "30 ft to G1" in await ana("/move orc 1")
    await gm("/fight next orc 1")
    moved = await gm("/move away")
    assert moved.message.ephemeral and "Orc 1 moves 30 ft to N" in moved and "left" not in moved


async def test_move_and_attack(table, started, gm, ana):
    refused = await ana("/attack dagger", target="orc 1")
    assert refused.private and "35 ft away" in refused and "reaches 5 ft" in refused
    assert "Move and attack" in refused.controls
    panel = await choose(ana, await ana.click(started, "Act"), "What to do", "Dagger")
    table.rolls(15, 3)
    assert "moves 30 ft to G1" in await ana.click(panel, "Move and attack")
    assert (await standing(gm))["Orc 1"] < 90


async def test_a_reach_weapon_strikes_two_diagonals_off_and_not_beside(started, gm, ana):
    await arrange(gm, Orc_1="C3")
    assert not (await ana("/attack glaive", target="orc 1")).private
    await arrange(gm, Orc_1="B1")
    assert "cannot strike what is beside" in await ana("/attack glaive", target="orc 1")


@pytest.mark.parametrize(("square", "penalty"), [("L1", 0), ("M1", 2), ("AA1", 4)])
async def test_a_shortbow_loses_2_for_each_full_60_ft(table, started, gm, ana, square, penalty):
    await arrange(gm, Orc_1=square)
    shot = await ana("/attack shortbow", target="orc 1")
    assert (f"range (−{penalty})" in shot) if penalty else "range" not in shot


async def test_cover_a_melee_and_sneak_attack_come_from_the_map(table, started, gm, ana):
    async def hits_on(face):
        before = (await standing(gm))["Orc 1"]
        table.rolls(face)
        answer = await ana("/attack shortbow", target="orc 1")
        hit = (await standing(gm))["Orc 1"] < before
        await gm("/fight undo")
        return hit and answer

    await arrange(gm, Orc_1="F1")
    plain = 12 - int(re.search(r"Shortbow ([+-][0-9]+)", (await ana("/sheet")).text)[1])
    assert await hits_on(plain) and not await hits_on(plain - 1)
    assert "Sneak" not in await hits_on(19)
    await gm("/map mark cover", at="D1")
    assert not await hits_on(plain + 1) and "half cover (+2)" in await hits_on(plain + 2)
    await gm("/map mark clear", at="D1")
    await arrange(gm, Mira="G1")
    assert not await hits_on(plain + 3)
    assert "into melee (−4)" in (answer := await hits_on(plain + 4)) and "Sneak Attack" in answer
    await gm("/map mark wall", at="D1-D9")
    assert "total cover" in await ana("/attack shortbow", target="orc 1")


async def test_an_area_catches_friends_too_and_stops_at_a_wall(table, started, gm, bo):
    await arrange(gm, Vex="H9", Orc_1="K8", Orc_2="L8")
    table.rolls(1)
    cast = await bo("/cast fireball", at="h8")
    assert "20-ft sphere at H8" in cast and "Orc 1" in cast and "Vex" in cast and "Orc 2" not in cast
    await gm("/map mark wall", at="J1-J12")
    table.rolls(1)
    assert "Orc 1" not in await bo("/cast fireball", at="h8")
    assert "no clear line to M3" in await bo("/cast fireball", at="M3")
    assert "the range is 60 ft" in await bo("/cast web", at="AA15")
    await bo.refused("/cast acid splash", "has no area", at="B15")


async def test_the_panel_shows_an_area_first_aimed_to_spare_friends(table, started, gm, bo):
    await arrange(gm, Vex="J8", Orc_1="K8", Orc_2="L9")
    panel = await choose(bo, await bo.click(started, "Act"), "What to do", "Fireball")
    shown = offering(await bo.click(panel, "Show the area"), "Cast")
    assert "Orc 1" in shown.content and "Orc 2" in shown.content and "Friends" not in shown.content
    assert shown.attachments and set((await standing(gm)).values()) >= {90}
    aimed = await choose(bo, await bo.click(shown, "◀"), "Aim at…", "Orc 1")
    assert "at K8" in aimed and "Friends in it: Vex" in aimed
    aimed = await choose(bo, aimed, "Aim at…", "The best aim")
    table.rolls(1)
    assert "Vex" not in await bo.click(aimed, "Cast")
    assert max((await standing(gm)).values()) < 90


async def test_a_web_stays_acts_on_who_enters_and_goes_with_its_effect(table, started, gm, bo):
    await arrange(gm, Orc_1="M12")
    table.rolls(1)
    await bo("/cast web", at="H12")
    assert "Web from" in (await drawn(started.message))[1]
    await gm("/fight next orc 1")
    assert "Orc 1 enters Web" in await gm("/move K12")
    assert "Web" not in await gm("/fight next")
    await bo("/effect remove web")
    assert "Web" not in (await drawn(started.message))[1]


async def test_only_combat_reflexes_strikes_at_one_who_leaves(table, started, gm, ana):
    await arrange(gm, Orc_1="B1")
    await gm("/fight next orc 1")
    assert "reach" not in await gm("/move E1")
    await gm("/fight undo")
    await gm("/gm adjust", member=ana, what="Combat Reflexes", value=1)
    left = await gm("/move E1")
    assert left.pinged == {ana.id}
    table.rolls(15, 3)
    assert "takes its action" in await tap(ana, left, "Vex attacks") and (await standing(gm))["Orc 1"] < 90
    assert "already reacted" in await tap(ana, left, "Vex attacks")


async def test_suggest_closes_in_and_then_attacks(started, gm):
    await arrange(gm, Orc_1="R1")
    await gm("/fight next orc 1")
    panel = await choose(gm, await gm.click(started, "GM"), "What to do", "Suggest")
    await gm.click(panel, "Close in on Vex")
    assert (await places(gm))["Orc 1"] == "F1"
    for _ in range(4):
        await gm("/fight next")
    await gm("/fight next orc 1")
    panel = await choose(gm, await gm.click(started, "GM"), "What to do", "Suggest")
    assert "Defend" in str([m.components for m in (await gm.click(panel, "Move and attack")).messages])
    assert (await places(gm))["Orc 1"] == "B1"


async def test_a_group_walks_up_to_strike(started, gm):
    await arrange(gm, Orc_1="B1", Orc_2="F15")
    assert "Orc 2 moves 20 ft to B15" in await gm("/fight strike orcs", target="vex, mira")


async def test_a_secret_area_applies_nothing(table, started, gm, bo):
    table.rolls(1)
    assert (await bo("/cast fireball", at="orc 1", secret=True)).private and (await standing(gm))["Orc 1"] == 90


async def test_combat_reflexes_answers_a_shot_from_beside_it(table, started, gm, ana, bo):
    await arrange(gm, Orc_1="B1")
    assert "shot from beside" not in await ana("/attack shortbow", target="orc 1")
    await gm("/fight undo")
    await gm("/effect add", name="Ready", target="orc 1", modifiers="can strike those who leave")
    shot = await ana("/attack shortbow", target="orc 1")
    assert "Vex has shot from beside Orc 1" in shot
    assert "takes its action" in await tap(gm, shot, "Orc 1 attacks")


async def test_one_who_falls_to_a_parting_blow_as_it_defends_stays_where_it_was_struck(table, started, gm, ana):
    await arrange(gm, Orc_1="B1")
    await gm("/effect add", name="Ready", target="orc 1", modifiers="can strike those who leave")
    await ana("/hp =1")
    struck = await tap(gm, await ana("/move A5"), "Orc 1 attacks")
    assert (await places(gm))["Vex"] == "A5"
    table.rolls(2)
    assert "gets no further than A2" in await tap(ana, struck, "Defend") and (await places(gm))["Vex"] == "A2"
