"""Approval, the party and the GM's slips: who is meant, who is named, and who is told."""

import discord
import pytest

from rules.character.model import MAX_CAREER
from tests.support.table import text_of


async def status(player):
    return (await player.summary())["status"]


def in_public(answer):
    return "\n".join(map(text_of, answer.public))


def pinged(table, message):
    return set(table.env.backend.get_message(message.channel.id, message.id).ping_user_ids)


@pytest.fixture
async def screen(table, gm, ana):
    screen = table.server.private_channel(ana)
    await gm("/campaign set", approval=True, gm_channel=screen)
    return screen


async def test_a_player_is_told_the_verdict_where_they_asked(table, gm, ana, screen):
    here = table.server.channel
    await ana.does("/seed rogue", "/character finish")
    await ana.refused("/character finish", "already waits")
    await table.restart()
    assert "Only a GM" in await ana.click(screen.last_message, "Ask for changes…")
    await gm.submit(await gm.click(screen.last_message, "Ask for changes…"), reason="Too *quick*, @everyone")
    told = here.last_message
    assert r"Too \*quick\*" in told.content and "asks for approval" in told.content and pinged(table, told) == {ana.id}
    assert "Sent back: Too *quick*" in await ana("/character history") and not screen.last_message.components
    await ana.does("/character finish")
    await gm.click(screen.last_message, "Approve")
    assert "in play" in here.last_message.content and pinged(table, here.last_message) == {ana.id}


@pytest.mark.parametrize("in_gm_channel", [True, False])
async def test_a_request_that_ends_is_struck_out(table, gm, ana, screen, in_gm_channel):
    if not in_gm_channel:
        await gm("/campaign reset gm_channel")

    async def delete():
        await ana.click(await ana("/character delete Rogue"), "Delete")

    await ana.does("/seed rogue")
    for end, how in [
        (lambda: ana("/race elf"), "Withdrawn:"),
        (lambda: ana("/character undo"), "Withdrawn:"),
        (lambda: gm("/gm reopen", member=ana), "Sent back:"),
        (delete, "Withdrawn:"),
    ]:
        await ana.does("/character finish")
        request = (screen if in_gm_channel else table.server.channel).last_message
        await end()
        now = table.env.backend.get_message(request.channel.id, request.id)
        assert now.content.startswith(how) and not now.components and not now.embeds
    assert "Withdrawn from approval" in await ana("/character history")


async def test_the_party_and_the_gm_mean_the_same_character(gm, ana, bo):
    await gm("/campaign set", approval=True)
    await ana.does("/seed rogue", "/character rename Ash", "/character finish", "/character new Birch", "/seed bard")
    assert "Ash" not in await bo("/party") and "awaiting approval, but not active" in await bo("/party")
    for line, options in [
        ("/party", {}),
        ("/gm approve", {"member": ana}),
        ("/gm award", {"xr": 2}),
        ("/gm award", {"xr": 2, "member": ana, "character": "ash"}),
        ("/gm adjust", {"member": ana, "what": "str", "value": 12}),
        ("/gm reopen", {"member": ana, "reason": "Mind your Str"}),
    ]:
        answer = await gm(line, **options)
        assert "Ash" in answer and "Birch" not in answer and "Ash" not in in_public(answer), line
    assert answer.pinged == {ana.id} and await status(ana) == "draft"


async def test_an_award_passes_over_the_dead_and_a_full_career(table, gm, ana, bo):
    await ana.does("/seed rogue", "/character finish")
    await gm("/gm award", xr=5)
    await ana.does("/hp -40")
    await ana.refused("/train stealth", "is dead")
    await gm.refused("/gm award", "is dead", xr=1, member=ana)
    await table.keeper.does("/seed cleric")
    export = await table.keeper.export()
    export["character"]["career"] = [{"kind": "award", "amount": 1}] * MAX_CAREER
    await bo.imports(export)
    answer = await gm("/gm award", xr=3)
    assert f"<@{ana.id}>'s Rogue is dead" in answer and f"<@{bo.id}>'s Cleric has a full career" in answer
    assert [(await each.summary())["xr_total"] for each in (ana, bo, table.keeper)] == [35, 3030, 33]
    await ana.does("/seed wizard")
    assert "Wizard: 1 XR" in await gm("/gm award", xr=1)


async def test_a_sheet_of_scores_only_stays_one(gm, ana):
    await gm("/campaign set 5e")
    await ana.does("/buy str 14", "/character finish")
    await gm("/gm adjust", member=ana, what="str", value=16)
    await gm.refused("/gm adjust", "scores only", member=ana, what="hp", value=9)
    assert "STR 16" in await ana("/sheet") and "XR" not in await ana("/sheet")
    await gm.refused("/gm award", "/character set", xr=1)
    assert (await ana.summary())["game"] == "freeform" and "XR" not in await ana("/sheet")


async def test_a_member_who_left_can_be_dropped_and_come_back(gm, ana, bo):
    await ana.does("/seed rogue")
    await bo.does("/seed bard", "/character finish")
    await bo.refused("/gm drop", "Only a GM")
    await gm.pick(await gm("/gm drop"), "Pick their character", "Rogue")
    assert "Rogue" not in await gm("/party") and "Rogue" not in await gm("/gm award", xr=1)
    await gm.refused("/gm drop", "not in /party", member=ana)
    await ana.does("/character switch Rogue")
    assert "Rogue" in await gm("/party")


async def test_a_reset_can_be_undone_once_by_a_gm(table, gm, ana):
    await gm("/campaign set", approval=True, budget="20", gm_role=table.server.role)
    await ana.does("/seed rogue", "/character finish")
    rules = (await gm("/campaign show")).text
    reset = await gm("/campaign reset")
    undo = reset.controls["Undo"]
    assert reset.pinged == {ana.id} and await status(ana) == "draft"
    await table.restart()
    assert "Only a GM" in await ana.click(reset, "Undo")
    await gm.click(reset, "Undo")
    assert (await gm("/campaign show")).text == rules and await status(ana) == "submitted"
    assert "out of date" in await gm.replay(reset, undo)
    reset = await gm("/campaign reset")
    await gm("/campaign set", xr="5")
    assert "out of date" in await gm.click(reset, "Undo")


async def test_retiring_can_be_undone_by_whoever_did_it(gm, ana):
    await ana.does("/seed rogue", "/character finish")
    before = await ana.export()
    retired = await ana("/character retire")
    undo = retired.controls["Undo"]
    assert "stays in play" in await ana.click(retired, "Undo") and await ana.export() == before
    by_gm = await gm("/gm retire", member=ana)
    assert "nothing was undone" in await ana.replay(retired, undo) and (await ana.click(by_gm, "Undo")).private
    assert await status(ana) == "retired"
    await gm.click(by_gm, "Undo")
    assert await ana.export() == before


async def test_a_gm_channel_must_be_open_to_the_bot_and_shut_to_everyone(table, gm):
    guild = table.server.guild
    await gm.refused("/campaign set", "Everyone can read", gm_channel=guild.create_text_channel("open"))
    seen, unseen = (discord.PermissionOverwrite(view_channel=allowed) for allowed in (True, False))
    shut = guild.create_text_channel("shut", overwrites={guild.default_role: unseen, gm.actor: seen})
    await gm.refused("/campaign set", "lacks View Channel", gm_channel=shut)
    assert "changed gm_channel" in await gm("/campaign set", gm_channel=table.server.private_channel())
