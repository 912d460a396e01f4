"""Undo takes back all that a step did, or refuses and says why."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.fighting import board, exported, standing, tap
from tests.support.table import controls


@pytest.fixture
async def party(table, ana, bo):
    await ana("/seed cleric", name="Ilse")
    await bo("/seed barbarian", name="Zed")
    for player in (ana, bo):
        await player.does("/character finish", "/coins 500 gp", "/gear add 9 potions of cure wounds", "/hp -3")
    return table


@pytest.fixture
async def started(party, gm, ana, bo):
    answer = await gm("/fight start 2 goblins, ogre")
    for player in (ana, bo):
        await player.click(answer, "Join")
    return answer


def state(table):
    """Every character, record, campaign and fight as stored, but for the counters that keep used buttons used."""
    stored = table.stored()
    fights = [json.loads(row[-1]) for row in stored["fights"]]
    for fight in fights:
        for counter in ("actions", "turns_begun", "serial", "members", "board", "board_turn"):
            fight.pop(counter, None)
    characters = {row[0]: json.loads(row[5]) for row in stored["characters"]}
    return characters, [json.loads(row[-1]) for row in (*stored["members"], *stored["campaigns"])], fights


async def potions(player):
    return sum(item["quantity"] for item in (await player.export())["character"]["gear"] if "Potion" in item["name"])


async def erase(player):
    assert "is erased" in await player.click(await player("/privacy delete"), "Delete everything")


def commands(rng, gm, ana, bo):
    player, other = rng.choice([(ana, "Zed"), (bo, "Ilse")])
    foe, anyone = rng.choice(["goblin 1", "ogre"]), rng.choice(["Ilse", "Zed", "ogre", "party", "Zed, goblins"])
    return [
        (player, "/attack", {"target": foe}),
        (player, "/gear use potion", {"target": other}),
        (player, "/gear buy dagger", {}),
        (player, "/gear sell potion of cure wounds", {}),
        (player, "/coins -3 gp", {}),
        (player, "/hp -1d4", {}),
        (player, "/effect add prone", {"target": other}),
        (player, "/character retire", {}),
        (ana, "/cast cure wounds", {"target": "Zed"}),
        (bo, "/check rage", {}),
        (gm, f"/hp {rng.choice(['-2', '+4', '-60'])}", {"target": anyone}),
        (gm, "/effect add shaken", {"target": anyone, "duration": "1 round"}),
        (gm, f"/fight strike {foe}", {"target": other}),
        (gm, "/fight next", {}),
        (gm, "/fight add orc", {}),
        (gm, "/fight remove goblin 2", {}),
        (gm, "/gm award", {"xr": 2}),
        (gm, "/gm rest respite", {}),
        (gm, "/gm pass 1 hour", {}),
        (gm, "/campaign reset", {}),
    ]


@pytest.mark.parametrize(("seed", "fighting"), [(1, False), (2, True), (3, True)])
async def test_any_command_and_its_undo_leave_everything_as_it_was(party, gm, ana, bo, seed, fighting):
    rng, undone = random.Random(seed), set()
    await gm("/campaign set", budget="20")
    if fighting:
        started = await gm("/fight start 2 goblins, ogre")
        await ana.click(started, "Join")
        await bo.click(started, "Join")
    for number in rng.sample(range(20), 20) + rng.sample(range(20), 10):
        who, line, options = commands(rng, gm, ana, bo)[number]
        before, steps = state(party), party.stored()["fight_steps"][-1:]
        answer = await who(line, **options)
        is_a_step = party.stored()["fight_steps"][-1:] != steps
        if "Undo" in answer.controls and not (is_a_step and rng.random() < 0.4):
            await (gm if answer.public and "retire" not in line else who).click(answer, "Undo")
        elif is_a_step:
            await gm("/fight undo")
        else:
            continue
        assert state(party) == before, line
        undone.add(number)
        if rng.random() < 0.4 and not any(word in line for word in ("retire", "-60")):
            await who(line, **options)  # So that the next command starts from somewhere new.
    assert len(undone) >= (14 if fighting else 8), "most of the commands must be tried"


async def test_the_potion_comes_back_with_the_hit_points(party, ana, bo):
    before = [await ana.export(), await bo.export()]
    drunk = await ana("/gear use potion", target="Zed")
    assert (await potions(ana), (await bo.summary())["hp"]) == (8, 17)
    assert "Zed: HP 14/17" in await bo.click(drunk, "Undo")
    assert [await ana.export(), await bo.export()] == before


async def test_none_of_it_is_undone_if_part_of_it_has_changed(party, ana, bo):
    drunk = await ana("/gear use potion", target="Zed")
    await ana.does("/gear sell potion of cure wounds")
    before = party.stored()
    assert "Ilse has changed since" in await bo.click(drunk, "Undo") and party.stored() == before


async def test_a_button_leaves_what_others_have_done_in_the_fight_since(started, gm):
    whole = await standing(gm)
    hurt, nicked = await gm("/hp -5", target="ogre"), await gm("/hp -1", target="goblin 1")
    await gm("/hp -1", target="goblin 1")
    await gm("/fight next")
    await gm.click(hurt, "Undo")
    assert await standing(gm) == whole | {"Goblin 1": whole["Goblin 1"] - 2} and (await exported(gm))["turn"]
    assert "the fight has changed since" in await gm.click(nicked, "Undo")
    await gm("/fight undo")
    assert (await standing(gm))["Ogre"] == whole["Ogre"] - 5, "pressing Undo was the last action"


async def test_undoing_a_retirement_puts_her_back_with_the_blow_that_waited(started, table, gm, ana):
    struck = await gm("/fight strike ogre", target="Ilse")
    retired = await ana("/character retire")
    await gm("/hp -1", target="ogre")
    assert "Ilse" not in board(started)
    assert "stays in play" in await ana.click(retired, "Undo") and "Ilse" in board(started)
    table.rolls(20)
    assert "Success" in await tap(ana, struck, "Defend")


async def test_undoing_a_seed_brings_back_the_wounds_that_it_healed(ana):
    await ana.does("/seed rogue", "/hp -3", "/effect add prone")
    before = await ana.export()
    await ana.does("/seed rogue", "/character undo")
    assert await ana.export() == before and before["summary"]["hp"] == 5
    await ana.does("/seed rogue", "/hp -1")
    await ana.refused("/character undo", "has changed since")


@pytest.mark.parametrize("damage", [{"damage": "2"}, {}])
async def test_an_asked_roll_is_a_step_and_can_be_made_again(started, table, gm, ana, damage):
    await gm("/hp -5", target="ogre")
    asked, before = await gm("/gm ask reflexes", dc=30, **damage), await standing(gm)
    for _ in range(2):
        table.rolls(5)
        assert "Fail" in await ana.click(asked, next(iter(asked.controls)))
        assert (await standing(gm))["Ilse"] == before["Ilse"] - 2 * len(damage)
        await gm("/fight undo")
        assert await standing(gm) == before


async def test_a_misfires_menu_goes_and_comes_back_with_its_step(started, table, gm, ana):
    table.rolls(17)
    misfired = await ana("/cast protection", choice="evil")
    for _ in range(2):
        assert "gains Protection" in await ana.pick(misfired, "Who was nearest?", "Zed")
        await gm("/fight undo")
    await gm("/fight undo")
    assert "out of date" in await ana.pick(misfired, "Who was nearest?", "Zed")


async def test_undoing_a_reset_opens_the_requests_for_approval_again(table, gm, ana):
    await gm("/campaign set", approval=True)
    request = await ana.does("/seed rogue", "/character finish")
    await gm.click(await gm("/campaign reset"), "Undo")
    await ana.refused("/character finish", "already waits")
    assert "is in play" in await gm.click(request, "Approve")


async def test_undoing_a_reset_does_not_change_the_game_during_a_fight(gm, ana):
    await gm("/campaign set", game="freeform")
    reset = await gm("/campaign reset game")
    await ana("/seed rogue")
    await ana.click(await gm("/fight start ogre"), "Join")
    assert "cannot change during a fight" in await gm.click(reset, "Undo")


@pytest.mark.parametrize(("line", "options"), [("/gm award", {"xr": 3}), ("/gm rest pause", {})])
async def test_a_gm_undoes_what_was_done_to_the_whole_party(party, gm, ana, bo, line, options):
    before = [await ana.export(), await bo.export()]
    done = await gm(line, **options)
    assert await ana.export() != before[0] and await bo.export() != before[1]
    assert "Only a GM" in await ana.click(done, "Undo")
    assert (await gm.click(done, "Undo")).public and [await ana.export(), await bo.export()] == before


async def test_an_award_that_has_been_trained_with_stays(party, gm, ana):
    awarded = await gm("/gm award", xr=9)
    await ana.does("/train stealth")
    assert "Ilse has changed since" in await gm.click(awarded, "Undo")


async def test_an_erasure_leaves_the_others_their_undo_and_their_buttons(started, table, gm, ana, bo):
    whole = await standing(gm)
    await gm("/hp -1", target="party, ogre")
    struck = await gm("/fight strike ogre", target="Ilse, Zed")
    awarded = await gm("/gm award", xr=1)
    await erase(ana)
    assert "Ilse" not in str(table.stored()) and str(ana.id) not in str(table.stored())
    await gm.click(awarded, "Undo")
    table.rolls(20)
    assert "Success" in await bo.click(struck.messages[-1], "Defend")
    for _ in range(3):
        await gm("/fight undo")
    assert await standing(gm) == {name: hp for name, hp in whole.items() if name != "Ilse"}


async def test_a_roll_that_waits_for_another_outlives_whoever_asked_for_it(party, gm, ana, bo):
    offered, asked = await ana("/effect add prone", target="Zed"), await gm("/gm ask perception")
    await erase(ana)
    await erase(gm)
    assert not {str(ana.id), str(gm.id)} & set(str(party.stored()).replace(",", " ").split())
    assert "Prone" in await tap(bo, offered, "Accept") and "Perception" in await bo.click(asked, "Roll Perception")


async def test_an_export_shows_of_undo_only_ones_own_characters(started, gm, ana, bo):
    await gm("/fight add troll", hidden=True)
    await gm("/effect add Lurking", target="troll, Zed", modifiers="+1 ac")
    await gm("/hp -1", target="troll, Zed, Ilse")
    kept = json.loads(await (await ana("/privacy export")).file())
    undo = [each for row in (*kept["tickets"], *kept["fight_steps"]) for each in row["characters"]]
    assert len({each["id"] for each in undo}) == 1 and undo[-1]["before"]["health"]["damage"] == 3
    assert not any(word in json.dumps(kept) for word in ("Troll", "Lurking", "Zed", str(bo.id)))


async def test_a_defend_button_from_after_a_backup_answers_no_other_blow(started, table, gm, ana, tmp_path):
    if table.settings.database_url:
        pytest.skip("It copies SQLite's file.")
    with closing(sqlite3.connect(table.path)) as live, closing(sqlite3.connect(tmp_path / "backup")) as backup:
        live.backup(backup)
    lost = await gm("/fight strike goblin 1", target="Ilse")
    await table.stop()
    shutil.copy(tmp_path / "backup", table.path)
    await table.restart()
    struck = await gm("/fight strike ogre", target="Ilse")
    assert "out of date" in await tap(ana, lost, "Defend")
    assert controls(struck.messages[-1]) and "Ogre" in await tap(ana, struck, "Defend")
