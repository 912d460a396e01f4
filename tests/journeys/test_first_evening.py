"""What a new player trips over."""

import pytest

from tests.journeys.test_making import SIX_ROLLS, scores
from tests.support.fighting import standing, tap


async def test_a_newcomers_secret_roll_is_never_the_public_ability_roll(ana):
    answer = await ana.refused("/roll 4d6", "No GM saw this", secret=True)
    assert "/roll stats" in answer
    await ana.refused("/roll stats", "rolled in public", secret=True)


async def test_notes_are_kept_as_typed_though_normalising_would_double_them(ana):
    await ana.does("/character new")
    assert "Saved" in await ana.submit(await ana("/character describe"), notes="\u09df" * 1990)
    assert (await ana.export())["character"]["description"]["notes"] == "\u09df" * 1990


@pytest.mark.parametrize("how", ["/roll stats", "/character reroll", "Reroll", "/seed bard"])
async def test_a_new_draft_beside_a_character_in_play_has_a_way_back(table, ana, how):
    rolled = await ana("/roll stats")
    await ana.does("/seed rogue", "/character rename Ash", "/character finish")
    answer = await (ana(how) if how.startswith("/") else ana.click(rolled, how))
    told = answer.messages[-1]
    assert told.ephemeral and "new draft" in told.content and "Ash" not in answer.public[0].content
    await table.restart()
    await ana.click(told, "Back to Ash")
    assert (await ana.summary())["name"] == "Ash"
    assert len(table.stored()["characters"]) == (2 if how == "/seed bard" else 1)


async def test_totals_can_be_assigned_by_number(table, ana):
    table.rolls(*SIX_ROLLS)
    await ana.does("/roll stats", "/assign str 9 dex 15 cha 18")
    assert await scores(ana) == [9, 15, 13, 12, 9, 18]
    await ana.refused("/assign str 11 dex 15", "Your totals are 18, 15, 13, 12, 9 and 9, so no 11 is left for Strength")
    await ana.refused("/assign str 15 dex 15", "no 15 is left for Dexterity")
    await ana.refused("/suggest str 16", "with no scores")


async def test_the_next_step_can_be_taken_and_hides_no_other(gm, ana):
    both = await ana("/buy str 16")
    assert "other 5 points" in both and "/skill hit dice 1" in both
    await gm("/campaign set", budget="19", xr="3")
    stuck = await ana("/buy str 13 dex 13 con 13 int 13 wis 13 cha 13")
    assert "1 left" in stuck and "other 1 point" not in stuck and "/skill hit dice 1" in stuck
    assert "Lower another skill" in await ana("/skill stealth 3")
    assert "Once a GM awards XR" in await ana("/character finish")


async def test_after_a_delete_the_recorded_roll_can_be_found(ana):
    await ana.does("/roll stats")
    assert "/roll stats" in await ana.click(await ana("/character delete Adventurer"), "Delete")
    assert "/roll stats" in await ana("/roll 4d6")


async def test_a_seed_starts_unwounded(ana):
    await ana.does("/seed rogue", "/hp -8")
    assert "HP 10/10" in await ana("/seed wizard")


async def test_a_lowered_maximum_that_leaves_no_hit_points_says_so(gm, ana):
    await ana.does("/seed melee fighter", "/hp -10")  # 17 hit points, of which 4 are from Con 14
    assert "0 hit points" not in await ana("/buy con 12")
    assert "wounded to 0 hit points" in await ana("/buy con 7")
    await ana.does("/character undo", "/character finish")
    assert "0 hit points" not in await gm("/gm adjust", member=ana, what="hp", value=11)
    felled = await gm("/gm adjust", member=ana, what="hp", value=10)
    assert "wounded to 0 hit points" in felled and felled.pinged == {ana.id}


async def test_replies_claim_no_more_than_happened(gm, ana):
    await gm("/campaign set", approval=True)
    await ana.does("/seed rogue", "/character finish")
    assert "Wait for a GM's approval" in await ana("/buy str 10")
    await gm("/gm approve", member=ana)
    await ana.does("/hp -100")
    assert "awards" not in await gm("/gm award", xr=2)


async def test_a_whole_evening(table, gm, ana):
    assert "rolls ability scores" in await ana("/roll 4d6")
    await ana("/buy str 16")
    await ana("/seed rogue", name="Vex")
    await ana.does("/character finish")
    assert "HP 8/8" in await ana("/sheet")

    await gm("/fight start")
    await gm("/fight add Grib (goblin)", stats="hp 9 ac 12 attack 15 damage 3")
    await ana("/fight join")
    await gm("/fight next grib")
    struck = await gm("/fight strike grib", target="vex")
    table.rolls(7)  # With AC +7, one short.
    await tap(ana, struck, "Defend")
    await gm("/fight next")
    table.rolls(10, 3, 10, 2)  # Two attacks, each for 1d6+2.
    await ana("/attack", target="grib")
    assert await standing(gm) == {"Grib": 0, "Vex": 5}
    await gm("/fight end")

    loot = await gm("/gm loot 30 gp, potion of healing")
    await ana.click(loot, "Split 30 gp")
    await ana.click(loot, "Take Potion of Cure Wounds")
    table.rolls(2)
    await ana.does("/gear use potion")
    assert (await ana.summary())["hp"] == 7 and "30 gp" in await ana("/gear list")
