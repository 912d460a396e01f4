"""A grapple ends when one of the two goes out of play."""

import pytest

from tests.support.fighting import standing, tap


@pytest.fixture
async def grappling(table, gm, ana, bo):
    """Ash holds Bree and the ogre, and the roper holds Ash."""
    await gm("/campaign set", game="5e", level=5)
    await ana("/seed", archetype="fighter", name="Ash")
    await ana("/character finish")
    await bo("/seed", archetype="wizard", name="Bree")
    await gm("/fight start roper, ogre")
    await bo("/fight join")
    table.rolls(1)
    await ana("/attack", weapon="unarmed", options="grapple", target="Ogre")
    asked = await ana("/attack", weapon="unarmed", options="grapple", target="Bree")
    table.rolls(1)
    await tap(bo, asked, "Defend")
    table.rolls(19)
    await gm("/fight strike", attacker="Roper", ability="Tentacle", target="Ash")
    assert await held(gm) == {"Ash", "Bree", "Ogre"}


async def held(gm):
    return {name for name, effects in (await standing(gm, "effects")).items() if "Grappled" in str(effects)}


async def test_retiring_lets_go_and_undo_takes_hold_again(grappling, gm, ana):
    retired = await gm("/gm retire", member=ana)
    assert "Ogre is no longer" in retired and "Ash is no longer" in retired and await held(gm) == set()
    assert "Ash stays in play" in (await gm.click(retired, "Undo")).text.replace("**", "")
    assert await held(gm) == {"Ash", "Bree", "Ogre"}


async def test_deleting_lets_go(grappling, gm, ana):
    deleted = await ana.click(await ana("/character delete Ash"), "Delete")
    assert await held(gm) == set() and b"Grappled" not in await deleted.file()
