"""Fights through the bot, typed and by taps."""

import pytest

from tests.support.fighting import board, choose, exported, offering, standing, tap
from tests.support.table import Player


@pytest.fixture
async def started(table, gm, ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")
    answer = await gm("/fight start 2 goblins, Ogre")
    await ana.click(answer, "Join")
    await gm("/fight add", member=bo)
    return answer


async def test_story_order_alternates_sides_and_gives_nobody_two_turns(started, gm, ana, bo):
    turns = []
    for _ in range(6):
        await gm("/fight next")
        fight = await exported(gm)
        turns.append((fight["round"], fight["turn"]))
    assert turns == [(1, "Vex"), (1, "Goblin 1"), (1, "Brakka"), (1, "Goblin 2"), (1, "Ogre"), (2, "Vex")]
    assert "Round 2 · Vex's turn" in board(started)
    await bo.refused("/fight next", "It is Vex's turn")
    assert (await ana("/fight next")).pinged == {gm.id} and (await exported(gm))["turn"] is None
    await ana.refused("/fight next", "has had a turn this round")
    await bo.refused("/fight next ogre", "only their own")
    await bo("/fight next me")
    assert (await standing(gm, "acted")) == {
        "Goblin 1": False,
        "Goblin 2": False,
        "Ogre": False,
        "Vex": True,
        "Brakka": False,
    }


async def test_initiative_goes_down_the_list(table, gm, ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")
    table.rolls(12, 13)
    await gm("/fight start ogre", order="Initiative")
    assert "initiative 15" in await ana("/fight join")
    await bo("/fight join", initiative=3)
    await gm("/effect add surprised", target="ogre")
    assert (await gm("/fight next")).pinged == {ana.id}
    assert (await ana("/fight next")).pinged == {bo.id}
    await bo("/fight next")
    await ana("/fight next")
    assert (await exported(gm))["turn"] == "Ogre" and (await exported(gm))["round"] == 2


async def test_a_repeated_attack_is_two_taps_and_counts_once(started, table, gm, ana):
    panel = await choose(ana, await ana.click(started, "Act"), "Targets", "Ogre")
    panel = await choose(ana, panel, "Options", "Sneak Attack")
    assert panel.private
    go = panel.controls["Attack Ogre"]
    table.rolls(10, 3, 4, 4, 1)
    struck = await ana.click(panel, "Attack Ogre")
    assert "Ogre takes 13 damage" in struck and "Out of turn" in struck and "against" not in struck
    assert "has been used" in await ana.replay(panel, go)
    await table.restart()
    table.rolls(10, 3, 4, 4, 1)
    await ana.click(await ana.click(started, "Act"), "Attack Ogre")
    assert (await standing(gm))["Ogre"] == 40 - 26 and "🔴 Ogre · bloodied" in board(started)


async def test_attacks_left_are_kept_for_another_target(started, table, gm, ana):
    await gm("/fight next vex")
    table.rolls(15, 6)
    assert "Attacks left for another target: +5" in await ana("/attack", target="goblin 1")
    table.rolls(15, 6)
    assert "attacks Goblin 2 with Rapier (+5)" in await ana("/attack", target="Goblin2")
    assert "⚫ ~~Goblin 1~~ · down" in board(started)


async def test_a_strike_waits_for_a_defence_which_an_undo_takes_back(started, table, gm, ana, bo):
    struck = await gm("/fight strike ogre", target="Vex, Brakka")
    assert struck.pinged == {ana.id, bo.id}
    vex, brakka = struck.messages[1:]
    await table.restart()
    assert "Only Vex's player" in await bo.click(vex, "Defend")
    table.rolls(1)
    assert "takes 32 damage" in await gm.click(brakka, "Defend")
    assert "🩸 Brakka · dying" in board(started)
    again = await gm("/fight undo")
    assert (await bo.summary())["hp"] == 17
    table.rolls(19)
    assert "Success" in await tap(bo, again, "Defend")
    await gm("/fight end")
    assert "out of date" in await ana.click(vex, "Defend")


async def test_a_strike_of_the_gms_own_tells_no_number(started, table, gm, ana):
    await ana("/race dwarf")
    struck = await gm(
        "/fight strike goblin 1", target="Vex", against="fort", dc=23, damage="3 poison", effect="sickened 2 rounds"
    )
    assert struck.message.ephemeral and "23" not in struck.text.replace(str(ana.id), "")
    toggled = await tap(ana, struck, "☐ +2 racial Fortitude against poison")
    table.rolls(10)
    result = await ana.click(toggled, "Defend")
    assert "+ 2 Dwarf" in result and "gains Sickened (2 rounds)" in result and "23" not in result


async def test_a_rage_runs_out_as_its_sources_turn_starts(started, table, gm, bo):
    await gm("/fight remove goblins, ogre, vex")
    await gm("/fight next")
    table.rolls(1)
    await bo.does("/check rage", "/hp -18")
    assert "Rage (4 rounds)" in board(started)
    for _ in range(3):
        assert "Rage" not in await gm("/fight next")
    ended = await gm("/fight next")
    assert "no longer under Rage" in ended and "drops, and is dying" in ended
    table.rolls(12)
    assert "a success" in await tap(bo, ended, "Death save")
    assert (await exported(gm))["turn"] is None


async def test_undo_stops_at_a_character_changed_in_another_way(started, gm, ana):
    await ana.does("/hp -1", "/hp -2", "/gear add rope")
    await gm.refused("/fight undo", "Vex has changed since")
    await ana("/character undo")
    for _ in range(3):
        await gm("/fight undo")
    assert list(await standing(gm)) == ["Goblin 1", "Goblin 2", "Ogre", "Vex"] and (await ana.summary())["hp"] == 8


async def test_a_hidden_foe_is_in_nothing_that_a_player_gets(started, table, gm, ana):
    shown = board(started)
    assert (await gm("/fight add", monsters="goblin, troll", hidden=True)).private
    assert (await gm("/effect add shaken", target="troll", duration="1 round")).private
    seen = [
        board(started),
        repr(await ana.completes("attack", "target")),
        repr(await ana.completes("fight next", "who")),
    ]
    seen += [
        repr((await ana.click(started, "Act")).controls),
        (await ana("/attack", target="trol")).text.replace("trol", ""),
    ]
    seen += [(await gm("/fight next")).text for _ in range(11)]
    assert seen[0] == shown and not any("Troll" in text or "hidden" in text for text in seen)
    await gm("/fight add goblin")
    assert "Goblin 4 appears" in await gm("/fight reveal goblin")
    ambush = await gm("/fight strike troll", target="vex")
    assert ambush.message.ephemeral and "**Troll** appears" in ambush.public[0].content


async def test_a_foes_numbers_are_the_gms(started, table, gm, ana):
    await gm("/fight add", monsters="Idol", stats="hp 77 ac 33 attack 44")
    await gm("/effect add Stony", target="idol", modifiers="resist weapons 3")
    table.rolls(20, 1, 6, 1)
    told = [await ana("/attack", target="idol"), await ana("/hp =10", target="idol"), await ana("/lookup ogre")]
    assert "takes less damage" in told[0] and "Done by hand" in told[1] and told[2].private
    assert not any(number in answer for answer in told for number in ("77", "33", "72", "62", "HP 40"))
    assert "HP 40" in await gm("/lookup ogre")
    for line in ("/fight export", "/fight undo", "/fight end", "/fight add ogre", "/fight remove ogre"):
        await ana.refused(line, "Only a GM")
    await ana.refused("/fight strike ogre", "Only a GM", target="Brakka")
    assert "Only a GM" in await ana.click(started, "GM")


async def test_a_troll_rises_again_unless_it_is_burnt(started, gm):
    await gm("/fight add troll")
    await gm("/hp -999", target="troll")
    assert "is back up" in await gm("/fight next troll")
    await gm("/hp -999", target="troll")
    assert "Troll takes 9 fire damage, is finished" in await gm("/hp -9 fire", target="troll")
    await gm.refused("/fight next troll", "is down")


async def test_a_summons_joins_by_itself_and_leaves_with_its_spell(started, table, gm):
    druid = table.keeper
    await druid("/seed druid")
    await druid("/fight join")
    table.rolls(1, 5)
    assert "Wolf joins the party" in await druid("/cast summon nature's ally", choice="wolf")
    panel = await choose(druid, await druid.click(started, "Act"), "Act as…", "Wolf")
    table.rolls(15)
    assert "Goblin 1 takes 7 damage, and is down" in await druid.click(panel, "Strike Goblin 1")
    table.rolls(20)
    assert "Wolf defends against Ogre with AC: 24 · Success" in await gm("/fight strike ogre", target="wolf")
    assert "Wolf is gone" in await druid("/effect remove summon nature's ally")
    assert "Dog fights beside Druid" in await druid("/use animal companion", choice="dog")


async def test_who_is_in_a_fight(started, table, gm, ana, bo):
    await ana.refused("/rest pause", "nobody rests in one")
    await ana.refused("/fight join", "already")
    elsewhere = Player(table, ana.actor, table.server.guild.create_text_channel("side"))
    other_gm = Player(table, gm.actor, elsewhere.channel)
    await other_gm("/fight start")
    await elsewhere.refused("/fight join", "another channel")
    await elsewhere("/hp -2")
    assert "6/8" in board(started)
    await ana("/character new Spare")
    assert "Vex" in await ana.click(started, "Act")
    await bo.click(await bo("/character delete Brakka"), "Delete")
    assert "Brakka" not in board(started)
    await table.keeper.does("/seed wizard")
    assert "Wizard joins the fight" in await table.keeper("/attack", target="ogre")
    await other_gm("/fight end")
    ended = await other_gm("/fight end", xr=3)
    assert "Vex · 6/8 · 3 XR to spend" in ended and "This fight is over" in board(started)


async def test_a_fight_that_has_ended_leaves_no_board_in_memory(started, table, gm):
    painters = table.bot.get_cog("Boards")._painters
    assert len(painters) == 1
    await gm("/fight end")
    await gm("/roll 1d6")
    assert not painters


async def test_the_gm_adds_undoes_and_ends_by_taps(started, gm, ana):
    adding = await gm.click(await gm.click(started, "GM"), "Add")
    adding = await choose(gm, await choose(gm, adding, "Challenge rating", "CR 1/2"), "Monster", "Orc")
    panel = await gm.click(await gm.click(adding, "Add ally"), "◂ Back")
    assert (await standing(gm, "side"))["Orc"] == "party"
    panel = await gm.click(panel, "Undo")
    assert "Orc" not in await standing(gm)
    ending = await choose(gm, await gm.click(panel, "End fight"), "Award", "2 XR")
    await gm.click(ending, "End, and award 2 XR")
    assert (await ana.summary())["xr_total"] == 32


async def test_everyone_rolls_on_one_button(started, table, gm, ana, bo):
    table.rolls(3, 4)
    asked = await gm("/gm ask reflex", dc=15, damage="2d6 fire")
    table.rolls(13, 13)
    assert "takes 3 fire damage" in await ana.click(asked, "Roll Reflexes")
    assert "takes 7 fire damage" in await bo.click(asked, "Roll Reflexes")
    assert "already" in await ana.click(asked, "Roll Reflexes")

    secret = await gm("/gm ask perception", dc=27, secret=True)
    assert secret.message.ephemeral and "27" not in offering(secret, "Roll Perception").content.replace(str(gm.id), "")
    table.rolls(19)
    rolled = await tap(ana, secret, "Roll Perception")
    assert rolled.private and "19" not in rolled
    assert f"<@{ana.id}>: 19" in await gm.click(secret, "Results")


async def test_an_erased_player_leaves_nothing_in_a_fight(started, table, gm, ana):
    await gm("/fight strike ogre", target="vex")
    await ana.click(await ana("/privacy delete"), "Delete everything")
    assert "Vex" not in str(table.stored()) and str(ana.id) not in str(table.stored())
    assert "Brakka" in await gm("/fight next")
