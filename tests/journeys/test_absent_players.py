"""Characters that are given, lent and replaced."""

import json

import pytest

from tests.support.fighting import exported, offering, standing, tap


@pytest.fixture(autouse=True)
async def party(ana, bo):
    for player, seed, name in ((ana, "rogue", "Vex"), (bo, "barbarian", "Brakka")):
        await player(f"/seed {seed}", name=name)
        await player.does("/character finish")


async def test_a_gift_takes_history_and_gear_and_leaves_notes(table, gm, ana, bo):
    await ana.does("/coins +12 gp")
    await ana.submit(await ana("/character describe"), notes="She is the spy", looks="Tall")
    before = await ana.summary()
    offer = await ana("/character give", member=bo)
    assert offer.pinged == {bo.id}
    accept = offer.controls["Accept"]
    for other in (ana, gm):
        assert "for another member" in await other.click(offer, "Accept")
    await table.restart()
    await bo.click(offer, "Accept")
    assert "has been answered" in await bo.replay(offer, accept)
    assert await bo.summary() == before
    assert "the spy" not in str(table.stored()) and "Tall" in await bo("/sheet")
    assert "12 gp" in await bo("/character history")
    await ana.refused("/sheet", "no character")
    await table.bot.db.erase_user(ana.id)
    assert str(ana.id) not in str(table.stored()) and await bo.summary() == before


async def test_what_cannot_be_given(gm, ana, bo):
    await ana.refused("/character give", "another member", member=ana)
    offer = await ana("/character give", member=bo)
    await gm("/fight start ogre")
    await ana("/fight join")
    assert "is in a fight" in await bo.click(offer, "Accept")
    assert "cancels" in await ana.click(offer, "Cancel")
    await ana.does("/character new", "/roll stats")
    await ana.refused("/character give", "a roll stays its roller's", member=bo)


async def test_turns_and_defences_follow_a_loan(table, gm, ana, bo):
    started = await gm("/fight start ogre")
    await ana("/fight join")
    await bo.refused("/check stealth", "do not play Vex", who="Vex")
    assert (await ana("/character lend", member=bo)).pinged == {bo.id}
    turn = await gm("/fight next")
    assert turn.pinged == {bo.id} and "Vex" in await bo.click(turn, "Act")
    assert "Vex" in await bo.click(started, "Act")
    await bo.click(turn, "End turn")
    assert (await standing(gm, "acted"))["Vex"]
    struck = await gm("/fight strike ogre", target="Vex", damage="2")
    assert struck.pinged == {bo.id}
    full = (await standing(gm))["Vex"]
    table.rolls(2)
    await tap(bo, struck, "Defend")
    assert (await standing(gm))["Vex"] == full - 2 and f"(by <@{bo.id}>)" in await ana("/character history")
    assert "Vex" in await bo.completes("attack", "who")

    struck = await gm("/fight strike ogre", target="Vex")
    await ana.does("/character lend")
    assert "Only Vex's player" in await tap(bo, struck, "Defend")
    assert "Vex" not in await bo.completes("attack", "who")
    await ana.refused("/character lend", "lent no character")


async def test_a_borrower_rolls_for_both_when_the_gm_asks(gm, ana, bo):
    await ana("/character lend", member=bo)
    asked = await gm("/gm ask will")
    assert "Brakka" in await bo.click(asked, "Roll Will")
    assert "Vex" in await bo.click(asked, "Roll Will")
    assert "already" in await bo.click(asked, "Roll Will")


@pytest.mark.parametrize("erased", ["ana", "bo"])
async def test_erasure_ends_a_loan_on_both_sides(table, gm, ana, bo, erased):
    await ana("/character lend", member=bo)
    await gm("/fight start ogre")
    await gm("/fight strike ogre", target="Vex")
    user = getattr(table, erased)
    assert str(ana.id if user is bo else bo.id) in (await (await user("/privacy export")).file()).decode()
    await table.bot.db.erase_user(user.id)
    assert str(user.id) not in str(table.stored())


async def test_nothing_waits_for_a_member_who_was_dropped(table, gm, ana):
    await gm("/fight start ogre")
    await ana("/fight join")
    await gm("/gm drop", member=ana)
    assert not (await gm("/fight next")).pinged and (await exported(gm))["turn"] == "Vex"
    assert "Vex defends" in await gm("/fight strike ogre", target="Vex")


async def test_a_borrower_rests_what_is_lent(table, gm, ana, bo):
    await ana("/hp =1")
    await bo.refused("/rest pause", "You do not play Vex", who="Vex")
    await ana("/character lend", member=bo)
    table.rolls(3)
    assert "Vex spends 1 Hit Die" in await bo("/rest pause", who="Vex") and (await ana.summary())["hp"] > 1
    await gm("/fight start ogre")
    await gm.refused("/rest pause", "Ogre is not a character", who="ogre")


async def test_the_dead_are_replaced_once_at_the_partys_xr_and_looted(table, gm, ana, bo):
    await gm("/gm award", xr=7, member=bo)
    await ana("/coins +9 gp")
    carried = (await ana.summary())["gear"]
    died = await gm("/hp -100", target="Vex")
    assert "another member" in await tap(bo, died, "New character, after Vex")
    fresh = await tap(ana, died, "New character, after Vex")
    assert "with 37 XR" in fresh and "replaced already" in await tap(ana, died, "New character, after Vex")
    await ana("/seed wizard")
    assert [step["amount"] for step in (await ana.export())["character"]["career"]] == [7]

    pile = await ana.click(fresh, "Put its gear up as loot")
    assert all(name in pile for name in carried) and "nothing left" in await ana.click(fresh, "Put its gear up as loot")
    await bo.click(offering(pile, "Take 9 gp"), "Take 9 gp")
    assert (await bo.summary())["coins_cp"] == 900
    assert json.loads(await (await ana("/privacy export")).file())["log"][-1]["note"] == "Vex died."


async def test_in_fifth_edition_the_log_and_a_replacement_go_by_level(table):
    server = table.another_server()
    await server.gm("/campaign set", game="5e")
    for player, name in ((server.ana, "Vex"), (server.bo, "Brakka")):
        await player("/seed fighter", name=name)
        await player.does("/character finish")
    for player in (server.ana, server.bo):
        await server.gm("/gm adjust", member=player, what="xp", value=900)
    await server.bo.does("/level")
    died = await server.gm("/hp -200", target="Vex")
    assert "at level 3" in await tap(server.ana, died, "New character, after Vex")
    log = await server.ana("/campaign log")
    assert "Vex was awarded 900 XP" in log and "Brakka reached level 2" in log
