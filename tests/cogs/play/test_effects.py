"""Effects, targets and their buttons, through the bot."""

import pytest

from tests.support.fighting import tap


@pytest.fixture
async def party(table, ana, bo):
    await ana.does("/seed cleric", "/character rename Ilse")
    await bo.does("/seed rogue", "/character rename Vex, the Quick")
    return table


async def test_an_effect_shows_everywhere_and_outlives_a_restart_and_an_import(party, ana, bo):
    added = await bo(
        "/effect add Blessed", modifiers="+1d4 attack, +1 morale saves, resist fire 5", duration="3 rounds"
    )
    assert added.public and "Blessed (3 rounds)" in added and "Will +0 → +1" in added
    assert "AC +7 → +9" in await bo("/effect add mage armor")
    assert "AC stays +9: only the best armor bonus counts" in await bo("/effect add Shield")
    await party.restart()
    party.rolls(10, 3, 2, 1, 1)
    assert "23: d20 (10) + 8 Rapier + 2 Dex + Blessed 1d4 (3)" in await bo("/attack")
    sheet = await bo("/sheet")
    assert all(part in sheet for part in ("Mage Armor · 1 hour · +4 armor AC", "AC +9 · Touch AC +5"))
    assert "+4 Shield (armor)" in await ana("/why ac", member=bo)
    assert "Mage Armor (1 hour)" in await ana("/effect list", target="vex, the quick")
    export = await bo.export()
    assert export["summary"]["effects"] == ["Blessed", "Mage Armor", "Shield"]
    await ana.imports(export)
    assert (await ana.summary())["ac"] == 9
    assert "takes 2 fire damage (7, then Blessed)" in await bo("/hp -7 fire")


async def test_bad_input_changes_nothing_and_shows_an_example(party, ana):
    await ana.refused("/effect add Luck", "+1d4 attack", modifiers="+2 luckiness")
    await ana.refused("/effect add Luck", "3 rounds", duration="a while")
    await ana.refused("/effect add fireball", "does not last")
    await ana.refused("/effect add dying", "/hp =0")
    await ana.refused("/effect remove prone", "has no effect called")
    await ana.refused("/effect add prone", "target:me", target="Nobody")
    await ana.refused("/cast cure wounds", "tier:2", tier=5)
    await ana.refused("/cast cure wounds", "reaches 1 target", target="me, Vex, the Quick")
    await ana.refused("/attack mace", "power 3, sneak", options="wildly")
    await ana.refused("/hp -2d6 -1d4", "Is all of that damage")
    assert "Did you mean Prone" in await ana("/effect add pronne")


async def test_what_is_harmless_lands_at_once_and_its_owner_can_undo_it(party, ana, bo):
    await bo("/hp =0")
    party.rolls(1, 5)
    cured = await ana("/cast cure wounds", target=f"<@{bo.id}>")
    assert "spends 1 Hit Die and heals 5: d10 (5)" in cured and "is back up" in cured
    assert "Only the character's player or a GM" in await ana.click(cured, "Undo")
    await party.restart()
    await bo.click(cured, "Undo")
    assert (await bo.summary())["hp"] == 0
    assert "has changed since" in await bo.click(cured, "Undo")


async def test_anything_else_waits_for_its_owner(party, gm, ana, bo):
    asked = await ana("/effect add prone", target="Vex, the Quick")
    assert asked.pinged == {bo.id} and not (await bo.summary())["effects"]
    assert "Only Vex" in await ana.click(asked, "Accept")
    accept = asked.controls["Accept"]
    assert "gains Prone" in await bo.click(asked, "Accept")
    assert "has been used" in await bo.replay(asked, accept)
    assert "no longer under Prone" in await ana("/effect remove prone", target="Vex, the Quick")
    assert "declines" in await bo.click(await ana("/hp -3", target="Vex, the Quick"), "Decline")
    assert "HP 5/8" in await gm("/hp -3", target="Vex, the Quick")

    party.rolls(10, 4, 1)
    struck = await ana("/attack mace", target="Vex, the Quick")
    await party.restart()
    party.rolls(5)
    assert "takes 5 damage" in await tap(bo, struck, "Defend")


async def test_a_bonus_of_the_moment_is_named_and_toggled(table, gm, ana, bo):
    await gm("/campaign set", xr="100")
    await ana.does("/seed wizard", "/skill sleep 9")
    await bo.does("/seed rogue", "/race elf")
    assert "Not counted: +2 racial saves against enchantment (Elf)" in await bo("/defend will")
    table.rolls(1)
    assert "is immune, by Elf" in await ana("/cast sleep", target="Rogue")


async def test_undo_of_hit_points(party, gm, ana, bo):
    hurt = await bo("/hp -3")
    assert "Only whoever did that" in await ana.click(hurt, "Undo")
    assert "HP 8/8" in await bo.click(hurt, "Undo")
    slain = await bo("/hp -99")
    assert "only a GM undoes a death" in await bo.click(slain, "Undo")
    assert "HP 8/8" in await gm.click(slain, "Undo")
    assert "is at full health already" in await bo("/hp +20")
    assert "takes 5 damage" in await bo("/hp -3 -2")
    assert "heals 5" in await bo("/hp +20")
    assert "HP 2/8" in await bo("/hp =2") and "HP 8/8" in await bo("/hp FULL")


async def test_a_secret_roll_at_a_target_waits_for_a_gm(party, gm, ana, bo):
    den = party.server.private_channel(bo)
    await gm("/campaign set", gm_channel=den)
    party.rolls(1)
    cast = await ana("/cast protection", target="Vex, the Quick", choice="evil", secret=True)
    assert cast.private and "until a GM presses Apply" in cast and not (await bo.summary())["effects"]
    copy = den.history()[-1]
    assert "Only a GM" in await bo.click(copy, "Apply")
    await gm.click(copy, "Apply")
    assert (await bo.summary())["effects"] == ["Protection (evil)"]


async def test_a_choice_is_offered_as_buttons_and_a_misfire_asks_who_was_nearest(party, ana, bo):
    asked = await ana("/cast protection")
    assert asked.private
    party.rolls(17)
    misfired = await ana.click(asked, "Evil")
    assert "Misfire" in misfired and not (await ana.summary())["effects"]
    misfired.messages.reverse()
    assert "gains Protection (evil)" in await ana.pick(misfired, "Who was nearest?", "Vex, the Quick")
    assert (await bo.summary())["effects"] == ["Protection (evil)"]


async def test_a_song_reaches_the_party_and_stops_for_all(table, gm, ana, bo):
    await ana.does("/seed bard")
    await bo.does("/seed rogue")
    table.rolls(1)
    await ana.does("/check inspire courage")
    assert "Rogue keeps Inspire Courage for 5 rounds more" in await ana("/effect remove inspire courage")
    assert "Rogue is no longer under Inspire Courage" in await gm("/gm pass 1 minute")


async def test_the_party_rests(party, gm, ana, bo):
    await ana.does("/hp -5", "/effect add mage armor")
    await bo.does("/hp =0")
    party.rolls(2)
    rested = await gm("/gm rest short")
    assert "no longer under Mage Armor" in rested and "heals 4" in rested and "is dying, and cannot rest" in rested
    await gm.refused("/gm pass soon", "10 minutes")


async def test_an_attack_remembers_its_weapon_and_mends_its_gear(party, bo):
    warned = await bo("/attack dagger")
    assert "does not carry Dagger" in warned and warned.private
    await bo.click(warned, "Add Dagger to gear")
    assert "mended already" in await bo.click(warned, "Add Dagger to gear")
    await bo("/attack dagger")
    await party.restart()
    again = await bo("/attack")
    assert "with Dagger" in again and "⚠️" not in again


async def test_lookup_knows_conditions_and_tiers(ana):
    assert "-2 attack" in await ana("/lookup entangled")
    fireball = await ana("/lookup fireball")
    assert "Tier 3 5d6 fire damage, half on a miss" in fireball and "+2d6" in fireball
