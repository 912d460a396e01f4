"""Death saves and initiative are D20 Tests, with the buttons of any other."""

import pytest

from tests.support.fighting import standing, tap


@pytest.fixture
def dying(gm, ana):
    async def start(seed, level):
        await gm("/campaign set", game="5e", level=level)
        await ana("/seed", archetype=seed, name="Ash")
        await ana("/hp =0")

    return start


async def test_a_monk_adds_proficiency_to_a_death_save_and_rerolls_it_for_focus(table, ana, dying):
    await dying("monk", 14)
    table.rolls(4)
    failed = await ana("/deathsave")
    assert "9 (d20: 4): a failure" in failed
    table.rolls(5)
    again = await tap(ana, failed, "Disciplined Survivor")
    assert "1 success, 0 failures" in again and "Focus Points: 13 of 14" in again
    table.rolls(5)
    assert not (await ana("/deathsave")).controls


async def test_the_turn_stays_open_for_an_answer_even_to_the_last_failure(table, gm, ana, dying):
    await dying("fighter", 9)
    table.rolls(2, 2)
    await ana("/deathsave")
    await ana("/deathsave")
    await gm("/fight start ogre")
    await ana("/fight join", initiative=50)
    called = await gm("/fight next")
    table.rolls(2)
    died = await tap(ana, called, "Death save")
    assert "dies" in died and "Ogre's turn" not in died
    table.rolls(2)
    saved = await tap(ana, died, "Indomitable")
    assert "death save of 11" in saved and (await standing(gm, "state"))["Ash"] == "dying"
    assert "Ogre's turn" in await tap(ana, saved, "End turn")
    assert "1 success, 2 failures" in await ana("/sheet")


async def test_initiative_is_rerolled_and_added_to_after_another_has_joined(table, gm, ana, bo):
    await gm("/campaign set", game="5e", level=2)
    await ana("/seed", archetype="fighter", name="Ash")
    await bo("/seed", archetype="bard", name="Bram")
    await gm("/effect add", name="Heroic Inspiration", target="Ash")
    await bo("/use Bardic Inspiration", target="Ash")
    await gm("/fight start ogre")
    table.rolls(3)
    joined = await ana("/fight join")
    first = (await standing(gm, "initiative"))["Ash"]
    assert set(joined.controls) == {"Heroic Inspiration", "Bardic Inspiration"}
    await bo("/fight join")
    table.rolls(13)
    rerolled = await tap(ana, joined, "Heroic Inspiration")
    table.rolls(4)
    await tap(ana, rerolled, "Bardic Inspiration")
    now = await standing(gm, "initiative")
    assert (now["Ash"], "Bram" in now, (await ana.summary())["effects"]) == (first + 10 + 4, True, [])


@pytest.mark.parametrize("hits", [False, True])
async def test_the_button_of_an_attack_that_draws_one_in_is_for_the_attack_and_not_the_initiative(table, gm, ana, hits):
    await gm("/campaign set", game="5e")
    await ana("/seed", archetype="rogue", name="Ash")
    await gm("/effect add", name="Heroic Inspiration", target="Ash")
    await gm("/fight start ogre")
    table.rolls(7, 18 if hits else 2)
    attacked = await ana("/attack", weapon="dagger", target="Ogre")
    assert ("Heroic Inspiration" in attacked.controls) != hits
    if not hits:
        before = await standing(gm, "initiative")
        table.rolls(18)
        assert "piercing" in await tap(ana, attacked, "Heroic Inspiration")
        assert await standing(gm, "initiative") == before
