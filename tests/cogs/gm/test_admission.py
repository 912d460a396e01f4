"""Who may play with the others: approval, one character on the board, and a roll made afresh after an erasure."""

import pytest

from tests.support.fighting import standing, tap


@pytest.fixture
async def started(gm, ana, bo):
    """Bo's Birch is in play, hurt and in a fight. Ana's Ash is an edited file that nobody has approved."""
    await bo("/seed rogue", name="Birch")
    await bo.does("/character finish", "/hp -3", "/coins +5 gp")
    await ana("/seed cleric", name="Ash")
    edited = await ana.export()
    edited["character"] |= {"career": [{"kind": "hp", "amount": 130}], "name": "Ash the Great"}
    edited["character"]["gear"].append({"name": "Potion of Cure Wounds", "quantity": 9})
    await gm("/campaign set", approval=True)
    await ana.imports(edited)
    started = await gm("/fight start ogre")
    await bo("/fight join")
    return started


async def test_an_unapproved_character_touches_nobody_else(table, gm, ana, bo, started):
    for line, options in (
        ("/fight join", {}),
        ("/attack", {"target": "ogre"}),
        ("/attack", {"target": "ogre", "secret": True}),
        ("/attack", {"target": "Birch"}),
        ("/cast cure wounds", {"target": "Birch"}),
        ("/gear use potion of cure wounds", {"target": "Birch"}),
        ("/check medicine", {"target": "Birch"}),
        ("/hp +3", {"target": "Birch"}),
        ("/hp -3", {"target": "ogre"}),
        ("/effect add prone", {"target": "ogre"}),
    ):
        before = table.stored()
        answer = await ana(line, **options)
        assert "Ash the Great is not approved" in answer and answer.message.ephemeral, line
        assert table.stored() == before and len(answer.public) == 1
    loot = await gm("/gm loot 10 gp, dagger")
    before = table.stored()
    for message, label in ((started, "Join"), (started, "Act"), (loot, "Take Dagger"), (loot, "Split 10 gp")):
        assert "is not approved" in await ana.click(message, label)
    assert "is not approved" in await bo("/give", member=ana, what="1 gp")
    assert table.stored() == before
    split = await bo.click(loot, "Split 10 gp")
    assert "Birch: 10 gp" in split and "Ash" not in split


async def test_it_still_rolls_and_changes_itself(ana, started):
    await ana.does("/hp -3", "/gear use potion of cure wounds", "/effect add prone")
    assert "not approved" not in await ana("/attack")


async def test_a_gm_lets_it_in_with_a_tap_until_its_build_changes(table, gm, ana, started):
    refusal = await ana("/attack", target="ogre")
    assert "Only a GM" in await tap(ana, refusal, "Let it in")
    await table.restart()
    assert (await tap(gm, refusal, "Let it in")).pinged == {ana.id}
    assert "joins the fight" in await ana("/attack", target="ogre")
    await ana.does("/skill hit dice 0")
    again = await ana("/attack", target="ogre")
    assert "is not approved" in again
    await ana.does("/race elf")
    assert "was not let in" in await tap(gm, again, "Let it in")


async def test_adding_it_to_the_fight_lets_it_in_and_striking_it_does_not(gm, ana, started):
    await gm("/fight strike", attacker="ogre", target="Ash the Great")
    assert "is not approved" in await ana("/attack", target="ogre")
    await gm("/fight remove Ash the Great")
    await gm("/fight add", member=ana)
    assert "is not approved" not in await ana("/attack", target="ogre")


async def test_a_second_character_joins_only_when_asked_and_a_player_is_paid_once(gm, ana):
    await ana("/seed rogue", name="Ash")
    await gm("/fight start ogre")
    await ana("/fight join")
    await ana.imports(await ana.export())
    await ana.refused("/attack", "Ash is in this fight", target="ogre")
    await gm.refused("/fight strike", "Ash is in this fight", attacker="ogre", target=f"<@{ana.id}>")
    await ana("/fight join")
    assert len(await standing(gm)) == 3
    await gm("/fight end", xr=3)
    assert (await ana.summary())["xr_total"] == 30
    await ana("/character switch Ash")
    assert (await ana.summary())["xr_total"] == 33


@pytest.mark.parametrize("approval", [True, False])
async def test_the_gm_is_told_of_a_roll_made_after_an_erasure(table, gm, ana, bo, approval):
    await gm("/campaign set", rerolls="0", approval=approval)
    await bo("/roll stats")
    await ana("/roll stats")
    await ana.click(await ana("/privacy delete"), "Delete everything")
    assert not any(ana.id in row for rows in table.stored().values() for row in rows)
    await ana("/roll stats")
    for player, warned in ((ana, True), (bo, False)):
        await player("/skill hit dice 1")
        finished = await player("/character finish")
        assert finished.public and ("Someone erased their data" in finished) == warned


async def test_a_players_own_change_is_not_put_down_to_a_gm(gm, ana):
    await gm("/campaign set", table="5e", xr="0")
    await ana.does("/buy str 12")
    await ana("/character set str", value="18")
    await ana.imports(await ana.export())
    assert "Strength +6 by hand" in await ana("/sheet")
