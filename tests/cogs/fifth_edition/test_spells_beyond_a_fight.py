"""Ash is in a fight, and concentrates on a Bless for Bram, who is not. An ogre's Greatclub deals 2d8+4."""

import pytest

from cogs.core import access
from tests.support.fighting import tap
from tests.support.table import controls


@pytest.fixture
def blessed(gm, ana, bo):
    async def start(ash="cleric", bram="fighter", level=1, spell="bless", target="Bram"):
        await gm("/campaign set", game="5e", level=level)
        await ana("/seed", archetype=ash, name="Ash")
        await bo("/seed", archetype=bram, name="Bram")
        await gm("/fight start ogre")
        await ana("/fight join", initiative=50)
        await gm("/fight next")
        await ana(f"/cast {spell}", target=target)

    return start


async def is_blessed(player):
    return "Bless" in await player("/effect list")


async def test_it_ends_with_the_fight(gm, bo, blessed):
    await blessed()
    await gm("/fight end")
    assert not await is_blessed(bo)


async def test_it_ends_with_a_failed_save(table, gm, ana, bo, blessed):
    await blessed()
    table.rolls(19, 1, 1)
    struck = await gm("/fight strike ogre", target="Ash")
    table.rolls(1)
    await tap(ana, struck, "Defend")
    assert not await is_blessed(ana) and not await is_blessed(bo)


async def test_it_ends_as_its_caster_drops_and_an_undo_brings_it_back(table, gm, bo, blessed):
    await blessed()
    table.rolls(19, 5, 5)
    struck = await gm("/fight strike ogre", target="Ash")
    assert "Bram" in struck and not await is_blessed(bo)
    await gm("/fight undo")
    assert await is_blessed(bo)


async def test_it_ends_as_its_time_runs_out(gm, ana, bo, blessed):
    await blessed()
    for _ in range(20):
        assert await is_blessed(bo)
        await gm("/fight next")
    assert not await is_blessed(ana) and not await is_blessed(bo)


async def test_it_ends_when_a_blow_is_played_again_for_an_answer(table, gm, ana, bo, blessed):
    await blessed(level=3)
    await gm("/seed bard", name="Lyra")
    await gm("/fight join", initiative=1)
    await ana("/hp =1")
    table.rolls(13, 5, 5)
    struck = await gm("/fight strike ogre", target="Ash")
    table.rolls(1)
    assert "is dying" in await tap(gm, struck, "Cutting Words") and not await is_blessed(bo)


async def test_it_ends_when_what_is_played_again_drops_a_caster_whom_it_does_not_name(table, gm, ana, bo, blessed):
    """Ash is neither the actor, the target nor the one who answers, and is hurt through a Warding Bond."""
    await blessed(level=3)
    await gm("/seed bard", name="Lyra")
    await gm("/fight join", initiative=1)
    await ana("/gear add scroll of warding bond")
    await gm("/fight next")
    assert "Lyra gains Warding Bond" in await ana("/gear use scroll of warding bond", target="Lyra")
    await ana("/hp =1")
    table.rolls(17, 5, 5)
    struck = await gm("/fight strike ogre", target="Lyra")
    table.rolls(1)
    again = await tap(gm, struck, "Cutting Words (damage)")
    assert "Bram is no longer under Bless" in again and not await is_blessed(bo)


async def test_it_ends_on_a_companion(table, gm, ana, bo, blessed):
    await blessed(target="Ash")
    await gm("/companion add", creature="mastiff", name="Rex", member=bo.actor)
    await gm("/fight next")
    await gm("/fight next")
    await ana("/cast bless", target="Rex")
    table.rolls(19, 5, 5)
    assert "Rex is no longer under Bless" in await gm("/fight strike ogre", target="Ash")


async def test_one_who_only_shares_it_answers_nothing_in_the_fight(table, gm, blessed):
    await blessed(bram="bard", level=5)
    table.rolls(13, 1, 1)
    struck = await gm("/fight strike ogre", target="Ash")
    labels = [each.get("label", "") for message in struck.messages for each in controls(message)]
    assert "Defend" in labels and not any("Cutting Words" in each for each in labels)


async def test_a_spell_on_a_foe_that_has_left_needs_nobody_else_loaded(gm, blessed, monkeypatch):
    await blessed(ash="ranger", spell="hunter's mark", target="ogre")
    await gm("/fight add goblin warrior")
    await gm("/fight remove ogre")
    monkeypatch.delattr(access, "party")
    assert "Goblin" in await gm("/fight next")
