"""What a reply or a panel shows agrees with how things stand."""

import pytest

from tests.support.fighting import tap


@pytest.fixture
def fight(gm, ana):
    async def start(monsters, initiative=50):
        await gm("/campaign set", game="5e", level=11)
        await ana("/seed", archetype="wizard", name="Ash")
        await gm(f"/fight start {monsters}")
        await ana("/fight join", initiative=initiative)
        return await gm("/fight next")

    return start


async def test_a_summons_has_one_ac_and_no_challenge_rating(ana, fight):
    await fight("ogre")
    await ana("/race", race="Tester (casts Summon Dragon)", custom=True)
    await ana("/cast Summon Dragon", slot=6, choice="fire")
    sheet = await ana("/sheet", who="Draconic Spirit")
    assert "AC 20 · HP 60" in sheet and "AC 19" not in sheet and "CR" not in sheet


async def test_a_monster_puts_its_fog_where_nobody_is(gm, fight):
    await fight("cloud giant", -9)
    assert "concentrates on Fog Cloud" in await gm("/fight strike cloud giant", ability="fog cloud")


async def test_a_sting_says_how_its_sleeper_wakes(table, gm, ana, fight):
    await fight("pseudodragon", -9)
    stung = await gm("/fight strike pseudodragon", target="Ash", ability="sting")
    table.rolls(1)
    assert "with another's action (Shaken awake" in await tap(ana, stung, "Defend")


async def test_the_button_is_grey_once_the_action_is_spent(ana, fight):
    called = await fight("ogre")
    assert (await tap(ana, called, "Act")).controls["Cast"]["style"] == 1
    await ana("/use dodge")
    assert (await tap(ana, called, "Act")).controls["Cast"]["style"] == 2


async def test_nothing_wears_off_the_dead_as_a_fight_ends(gm, fight):
    await fight("ogre")
    await gm("/effect add", name="Poisoned", duration="3 rounds", target="Ash")
    await gm("/hp -500", target="Ash")
    ended = await gm("/fight end", xp=0)
    assert "The fight ends" in ended and "Poisoned" not in ended


@pytest.mark.parametrize(("spell", "choice"), [("Command", "Halt"), ("Arcane Hand", "Fist"), ("Prismatic Wall", "Red")])
async def test_a_lookup_describes_every_choice_or_none(gm, spell, choice):
    await gm("/campaign set", game="5e")
    assert f"\n{choice} " in await gm(f"/lookup {spell}")


async def test_two_holds_are_told_apart_wherever_they_show(table, gm, ana, fight):
    await fight("2 giant crab")
    for number in (1, 2):
        table.rolls(19)
        grabbed = await gm(f"/fight strike giant crab {number}", ability="claw", target="Ash")
    assert "gains Grappled by Giant Crab 2" in grabbed
    listed = await ana("/effect list")
    assert "Grappled by Giant Crab 1" in listed and "Grappled by Giant Crab 2" in listed
    assert "no longer under Grappled by Giant Crab 1 and Grappled by Giant Crab 2" in await ana(
        "/effect remove grappled"
    )
