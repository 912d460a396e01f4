"""Approval, awards, training, the party, and moving a character between servers."""

import json
from functools import partial

import pytest

from cogs.building import drafts
from tests.support.books import BUILT_IN
from tests.support.table import text_of


async def status(player):
    return (await player.summary())["status"]


async def test_approval_survives_a_restart_and_is_on_record(table, gm, ana):
    screen = table.server.private_channel()
    await gm("/campaign set", approval=True, gm_channel=screen)
    await ana.does("/seed rogue", "/character finish")
    await ana.refused("/train stealth", "/skill")
    await table.restart()
    request = screen.last_message
    assert "Sneak Attack" in text_of(request) and await status(ana) == "submitted"
    assert "It is in play" in await gm.click(request, "Approve")
    assert await status(ana) == "playing" and not screen.last_message.components
    history = await ana("/character history")
    assert f"Approved (by <@{gm.id}>)" in history and f"channel <#{screen.id}>" in history


@pytest.mark.parametrize("change", [["/skill stealth 4", "/character finish"], ["/gear add full plate"]])
async def test_a_gm_approves_only_the_version_shown(gm, ana, change):
    await gm("/campaign set", approval=True)
    request = await ana.does("/seed rogue", "/character finish")
    buttons = request.controls
    await ana.does(*change)
    current = await gm.replay(request, buttons["Approve"])
    assert "stale" in current and current.private and await status(ana) == "submitted"
    await gm.click(current, "Approve")
    assert await status(ana) == "playing" and "stale" in await gm.replay(request, buttons["Send back"])


async def test_ways_back_to_draft(gm, ana):
    await gm("/campaign set", approval=True)
    request = await ana.does("/seed rogue", "/character finish")
    approve = request.controls["Approve"]
    assert "withdraws" in await ana("/race elf") and await status(ana) == "draft"
    assert "stale" in await gm.replay(request, approve)
    await gm.click(await ana("/character finish"), "Send back")
    assert await status(ana) == "draft"
    await ana.does("/character finish")
    await gm("/campaign set", approval=False)
    assert await status(ana) == "draft"


async def test_a_waiver_is_on_record(gm, ana):
    await gm("/campaign set", budget="10")
    await ana.does("/seed rogue")
    await gm.refused("/gm approve", "5 over the budget", member=ana)
    await gm("/gm approve", member=ana, waive=True)
    assert "waived by a GM" in await ana("/sheet") and "waiving: Scores cost 15" in await ana("/character history")


@pytest.mark.parametrize(
    ("name", "faces", "score", "cost"),
    [
        ("Rapier", [8], 8, 1),
        ("Rapier", [9], 9, 1),
        ("Dagger", [1, 2], 2, 1),
        ("Sleep", [1, 4], 4, 1),
        ("Fly (self)", [1, 6], 6, 3),
        ("Evasion", [], 1, 5),
    ],
)
async def test_training(table, gm, ana, name, faces, score, cost):
    await ana.does("/seed rogue", "/character finish")
    await ana.refused(f"/train {name}", f"costs {cost} XR and Rogue has 0")
    await gm("/gm award", xr=5)
    table.rolls(*faces)
    assert (await ana(f"/train {name}")).public and not table.dice.faces
    summary = await ana.summary()
    assert (summary["skills"][name], summary["xr_spent"]) == (score, 30 + cost)
    assert f"{name} for {cost} XR" in await ana("/character history")
    await ana.refused("/character undo", "in play")


async def test_hit_dice_abilities_and_scores_past_twenty(table, gm, ana):
    await ana.does("/seed rogue", "/character finish")
    await gm("/gm award", xr=20)
    await gm("/gm adjust", member=ana, what="rapier", value=25)
    table.rolls(2, 7, 11, 12, 19, 20)
    await ana.does("/train hd", "/train con", "/train constitution", "/train rapier", "/train rapier")
    summary = await ana.summary()
    assert (summary["scores"]["con"], summary["max_hp"], summary["skills"]["Rapier"]) == (12, 9 + 8, 26)
    await gm("/gm adjust", member=ana, what="HP", value=30)
    await gm("/gm adjust", member=ana, what="xr", value=2)
    summary = await ana.summary()
    assert (summary["hp"], summary["xr_total"] - summary["xr_spent"]) == (30, 2)


async def test_reopening_frees_the_build_and_keeps_the_career(table, gm, ana):
    await ana.does("/seed rogue", "/character finish")
    await gm("/gm award", xr=2)
    table.rolls(20, 1)
    await ana.does("/train stealth", "/train stealth")
    await gm("/gm reopen", member=ana)
    await ana.refused("/character undo", "no change left")
    await ana.does("/skill stealth 0")
    summary = await ana.summary()
    assert (summary["skills"]["Stealth"], summary["xr_spent"], summary["xr_total"]) == (1, 27, 32)
    assert "costs 3 more XR" in await ana("/skill stealth 4")


async def test_who_gets_an_award(table, gm, ana, bo):
    await ana.does("/seed rogue", "/character finish", "/seed bard", "/character finish", "/seed druid")
    await bo.does("/seed cleric")
    await table.keeper.does("/seed wizard", "/character finish", "/character retire")
    answer = await gm("/gm award", xr=4)
    assert [name for name in ("Rogue", "Bard", "Druid", "Cleric", "Wizard") if name in answer] == ["Bard", "Cleric"]
    assert "Rogue" in await gm("/gm award", xr=1, member=ana, character="rogue")
    await gm.refused("/gm award", "1 to 10,000", xr=0)
    await gm.refused("/gm award", "Name the member", xr=1, character="rogue")
    assert "Wizard" not in await gm("/party")


async def test_a_party_of_two_hundred(table, gm):
    players = [table.server.join(table.env.create_user(f"player{number}")) for number in range(200)]
    for number, player in enumerate(players):
        seed = partial(drafts.plant, seed=BUILT_IN.seeds.find("rogue"), name=f"{number:03}{'_' * 77}")
        await table.bot.db.edit_member((table.server.guild.id, player.id), seed)
    page, seen = await gm("/party"), ""
    while page.enabled("Next"):
        seen += page.text
        page = await gm.click(page, "Next")
    assert all((seen + page.text).count(f"<@{player.id}>") == 1 for player in players)
    assert (await (await gm("/gm award", xr=1)).file()).count(b"1 XR to spend") == 200


@pytest.fixture
async def export(table, gm, ana):
    await ana.does("/seed rogue", "/race elf", "/roll stats", "/character rename Zoë", "/character finish")
    await gm("/gm award", xr=9)
    await ana.does("/train rapier", "/hp -1")
    return await ana.export()


async def test_an_import_is_a_draft_that_needs_a_gm(table, export):
    other = table.another_server()
    await table.env.settle()
    answer = await other.bo.imports(export)
    assert answer.private and "as claimed" in answer and "9 XR awarded" in answer
    assert await other.bo.summary() == export["summary"] | {"status": "draft"}
    request = await other.bo("/character finish")
    assert "claimed, not verified" in request and await status(other.bo) == "submitted"
    await other.gm.click(request, "Approve")
    assert await other.bo.summary() == export["summary"]
    assert "Zoë 2" in await other.bo.imports(export)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_file_saved_by_an_editor_reads_the_same(bo, export, encoding):
    text = json.dumps(export, indent="\t", sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    await bo.imports(text.encode(encoding))
    assert await bo.summary() == export["summary"] | {"status": "draft"}


def edited(document, path, value):
    document = place = json.loads(json.dumps(document))
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        place = place[step]
    place[last] = value
    return document


async def test_bad_files_name_the_cause_and_change_nothing(table, bo, export):
    before = table.stored()
    for data, cause in [
        (b"", "not valid JSON"),
        (json.dumps(export).encode()[:-9], "line 1, column"),
        (b"\x89PNG\r\n\x1a\n\xff", "UTF-8"),
        (b"[" * 100_000, "cannot be read"),
        (b" " * 8_000_001, "8 MB"),
        ({"name": "Bob", "class": "fighter"}, "not a Sheetsmith export"),
        ({"format": 1}, '"character"'),
        (edited(export, "format", 99), "newer Sheetsmith"),
        (edited(export, "character.name", " "), "character.name: A name cannot be empty"),
        (edited(export, "character.build.scores.2", "high"), "character.build.scores[2]"),
        (edited(export, "character.build.skills.1.name", "HD"), "listed twice"),
        (edited(export, "character.build.skills.5.score", 3), "character.build.skills[5].score"),
        (edited(export, "character.build.roll.dice", "1000d1000"), "character.build.roll.dice"),
        (edited(export, "character.career.1.amount", 9), "character.career[1]"),
        (edited(export, "character.gear.0.worn", True), "character.gear[0].worn"),
        (edited(export, "character.wings", 2), "character.wings"),
    ]:
        answer = await bo.imports(data)
        assert cause in answer and answer.private, answer
    assert table.stored() == before


async def test_an_edited_file_slips_past_nothing(bo, export):
    for path, value, problem in [
        ("character.build.scores", [18] * 6, "not the totals of its roll"),
        ("character.build.skills.3", {"name": "Rapier", "score": 20, "paid": 0}, "more than the 39 XR"),
        ("character.build.skills.3", {"name": "Wish", "score": 1, "paid": 9}, "casting ability of 19"),
    ]:
        await bo.imports(edited(edited(export, "character.terms.rules.xr", 9999), path, value))
        await bo.refused("/character finish", problem)
    await bo.imports(edited(edited(export, "character.imported", False), "character.career.0.amount", 5000))
    assert "5,000 XR awarded" in await bo("/character finish") and await status(bo) == "submitted"


async def test_a_specialty_is_its_own_skill_and_its_bare_name_finds_it(table, gm, ana):
    await ana.does("/buy str 10", "/skill craft (bows) 2", "/skill knowledge 5", "/character finish")
    table.rolls(20, 10)
    await ana.does("/train craft")
    assert (await ana.summary())["skills"] == {"Craft (bows)": 3, "Knowledge": 5}
    assert "(arcana): 10" in await ana("/check knowledge arcana")


async def test_resetting_every_setting_keeps_a_5e_campaign_in_its_game(gm, ana):
    await gm("/campaign set", game="5e", level=5)
    await gm("/campaign reset")
    assert "Wizard 1" in (await ana("/seed wizard")).text
