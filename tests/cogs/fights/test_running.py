"""What a GM and the players are shown as a fight goes on, and how a slip is put right."""

import pytest

from tests.support.fighting import board, choose, exported, standing, tap


@pytest.fixture
async def started(gm, ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")
    answer = await gm("/fight start ghoul, troll")
    await ana.click(answer, "Join")
    await bo.click(answer, "Join")
    return answer


async def test_the_board_says_who_has_acted_who_is_next_and_who_has_to_defend(started, table, gm, ana, bo):
    assert "the GM taps Next turn" in board(started)
    await gm("/fight next vex")
    await gm("/fight next troll")
    assert "Stunned, to no effect.\nGhoul is immune." in await gm("/effect add stunned", target="ghoul")
    await gm("/fight strike ghoul", target="brakka")
    await bo("/hp -1")
    assert board(started).splitlines()[2:] == [
        "Party",
        "🟢 Vex · ▰▰▰▰▰▰ 8/8 ✓",
        "🟡 Brakka · ▰▰▰▰▰▱ 16/17",
        "╰ 🛡️ to defend",
        "Foes",
        "🟢 Ghoul · unhurt",
        "╰ Stunned (immune)",
        "▶️ Troll · unhurt",
        "Up next: Brakka",
    ]
    assert "You have no defence due" in await ana.click(started, "Defences due")
    assert (await gm.click(started, "Defences due")).pinged == {bo.id}
    called = await gm("/fight next")
    copy = await tap(ana, called, "Board")
    assert copy.private and "Brakka's turn" in copy and board(started).endswith(board(copy))
    again = await tap(bo, called, "Defences due")
    table.rolls(19)
    assert "Success" in await bo.click(again, "Defend")
    assert "to defend" not in board(started) and "Defences due" not in started.controls


async def test_a_panel_offers_what_can_be_done_now(started, table, gm, ana, bo):
    await gm("/fight next brakka")
    panel = await choose(bo, await bo.click(started, "Act"), "What to do", "Help")
    assert "your turn" in panel
    assert [each["label"] for each in panel.controls["Target"]["options"] if each.get("default")] == ["Vex"]
    table.rolls(1)
    panel = await bo.click(await choose(bo, panel, "What to do", "Rage"), "Use")
    await gm("/hp -99", target="ghoul")
    panel = await bo.click(panel, "Attack Ghoul")
    assert panel.private and "already down" in panel and "Attack Troll" in panel.controls

    await bo("/hp =0")
    assert "Strike Vex" in (await gm.click(started, "GM")).controls
    running = await choose(gm, await gm.click(started, "GM"), "Targets", "Brakka")
    assert "Strike Brakka (dying)" in running.controls and "Attack 20 · Damage 25" in running
    panel = await bo.click(started, "Act")
    assert list(panel.controls) == ["Death save", "End turn"]
    table.rolls(12)
    assert "a success" in await bo.click(panel, "Death save")
    assert "dying ✅" in board(started)
    await ana("/hp -99")
    panel = await ana.click(started, "Act")
    assert "/character new" in panel and not panel.controls


async def test_an_undo_names_what_it_took_back(started, gm, ana):
    await gm("/fight add ogre", hidden=True)
    await gm("/fight reveal ogre")
    await gm("/fight strike troll", target="vex", dc=30)
    await gm("/fight next vex")
    panel = await gm.click(started, "GM")
    await ana("/fight next")
    assert "Ghoul's turn" in await gm.click(panel, "Next turn")
    assert "A GM ends that" in await ana("/fight next")
    for said in (
        "the start of Ghoul's turn",
        "the end of Vex's turn",
        "the start of Vex's",
        "Troll's strike",
        "Ogre app",
    ):
        undone = await gm("/fight undo")
        assert f"Undone: {said}" in undone and not undone.message.ephemeral
    assert (await gm("/fight undo")).private and "Ogre" not in await standing(gm)
    assert (await exported(gm))["turn"] is None


async def test_the_gm_is_kept_from_slips_and_dead_ends(started, gm, ana, bo):
    await gm.refused("/fight add red dragon", "/fight add monsters:red dragon stats:cr 2")
    assert "HP 130" in await gm("/fight add red dragon", stats="cr 9 hp 130")
    await gm("/fight next red dragon")
    assert "Yet to act" in await gm("/fight remove red dragon")
    assert "only its rounds pass" in await gm("/gm pass 1 minute")
    assert "you have none" in await gm.click(await gm("/gm ask will"), "Roll Will")

    await gm("/fight add ogre", hidden=True)
    panel = await gm.click(started, "GM")
    assert "Ogre: 40/40, hidden" in panel
    await gm.click(await choose(gm, panel, "What to do", "Paralysis"), "Paralysis on Vex")
    await gm("/hp -99", target="troll")
    ending = await gm.click(await gm.click(started, "GM"), "End fight")
    assert all(each in ending for each in ("Regenerating: Troll", "Still hidden: Ogre", "Yet to defend: Vex"))
    panel = await choose(gm, await gm.click(ending, "◂ Back"), "Which monster", "Ogre")
    assert "Ogre appears" in await gm.click(panel, "Reveal")

    assert "tap Death save each turn" in await ana("/hp =0")
    wiped = await bo("/hp =0")
    assert "Nobody in the party is standing" in wiped and "End fight" in wiped.controls


async def test_the_gms_panel_does_not_open_on_a_hidden_foe(gm):
    started = await gm("/fight start")
    await gm("/fight add ogre", hidden=True)
    await gm("/fight add orc, goblin")
    for _ in range(2):
        await gm("/fight next")
    await gm("/hp -99", target="goblin")
    assert (await gm.click(started, "GM")).text.startswith("Orc")


async def test_removing_a_monster_tells_whom_it_has_let_go(table, gm):
    await gm("/campaign set", game="5e")
    await gm("/fight start", monsters="roper, ogre")
    table.rolls(15)
    await gm("/fight strike", attacker="Roper", ability="Tentacle", target="Ogre")
    removed = await gm("/fight remove", target="Roper")
    assert "Roper leaves the fight" in removed and "Ogre is no longer" in removed
