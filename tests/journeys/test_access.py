"""Who may do what, and who sees it."""

import json

import pytest


def gm_commands(table):
    ana = table.ana
    return {
        "campaign set": {"budget": "25"},
        "campaign reset": {},
        "campaign use": {"name": "Main"},
        "campaign rename": {"name": "Tuesday"},
        "gm award": {"xr": 5},
        "gm approve": {"member": ana},
        "gm adjust": {"member": ana, "what": "str", "value": 18},
        "gm retire": {"member": ana},
        "gm reopen": {"member": ana},
        "gm reroll": {},
        "gm loot": {"what": "5 gp"},
        "gm ask": {"check": "will"},
        "gm rest": {"kind": "pause"},
        "gm pass": {"time": "1 hour"},
        "gm drop": {"member": ana},
        "hp": {"change": "-8", "member": ana},
        "deathsave": {"member": ana},
    }


async def test_a_player_tries_every_gm_command_and_button(table, gm, ana, bo):
    await gm("/campaign set", approval=True)
    await ana.does("/roll stats", "/seed rogue")
    request = await ana("/character finish")
    tree = {
        c.qualified_name for c in table.bot.tree.walk_commands() if c.parent and c.parent.name in ("gm", "campaign")
    }
    # test_campaigns.py tries those that make campaigns and GMs.
    assert tree - {f"campaign {name}" for name in ("show", "list", "log", "new", "archive", "gm")} <= set(
        gm_commands(table)
    )
    before = table.stored()
    for player in (bo, table.keeper):
        for name, options in (gm_commands(table) | {"rest": {"kind": "long", "member": ana}}).items():
            await player.refused(f"/{name}", "Only a GM", **options)
    await ana.refused("/gm approve", "Only a GM", member=ana)
    for player in (ana, bo):
        for label in ("Approve", "Send back"):
            answer = await player.click(request, label)
            assert answer.private and "Only a GM" in answer
    assert table.stored() == before


async def test_the_gm_role_does_everything_but_change_itself(table, gm, ana):
    keeper = table.keeper
    await gm("/campaign set", gm_role=table.server.role)
    await ana.does("/roll stats", "/seed rogue")
    for name, options in gm_commands(table).items():
        before = table.stored()
        assert (await keeper(f"/{name}", **options)).public, name
        assert table.stored() != before or name in ("gm loot", "gm ask", "gm rest", "gm pass"), name
    await keeper.refused("/campaign set", "Manage Server", gm_role=table.server.role)
    await keeper.refused("/campaign reset gm role", "Manage Server")
    await gm("/campaign reset gm_role")
    await keeper.refused("/gm reroll", "Only a GM")


async def test_every_way_of_naming_anothers_character(table, gm, ana, bo):
    await ana.does("/seed rogue", "/character rename Hidden", "/character new Shown", "/seed bard")
    await ana.submit(await ana("/character describe"), notes="the butler did it", looks="tall")
    hidden_id = next(row[0] for row in table.stored()["characters"] if row[3] == "Hidden")
    elsewhere = table.another_server()
    await table.env.settle()

    for name in ("Hidden", "hiden", hidden_id):
        for line, options in [
            ("/sheet", {"member": ana, "character": name}),
            ("/sheet", {"member": ana, "character": name, "format": "pdf", "dm": True}),
            ("/sheet", {"character": name}),
            (f"/character switch {name}", {}),
            (f"/character delete {name}", {}),
        ]:
            for asker in (bo, elsewhere.gm, elsewhere.ana):
                asked = options | {"member": elsewhere.ana} if "member" in options and asker is not bo else options
                answer = await asker.refused(line, "character", **asked)
                assert not answer.message.embeds and not answer.message.attachments and "Did you mean" not in answer
        await bo.in_dm.refused("/sheet", "no character", character=name)
        for line, options in [
            ("approve", {}),
            ("reopen", {}),
            ("retire", {}),
            ("award", {"xr": 1}),
            ("adjust", {"what": "hp", "value": 9}),
        ]:
            await elsewhere.gm.refused(
                f"/gm {line}", "no character called", member=elsewhere.ana, character=name, **options
            )

    for command in ("sheet", "gm approve"):
        assert list(await bo.completes(command, "character", member=ana)) == ["Shown"]
        assert list(await gm.completes(command, "character", member=ana)) == ["Shown", "Hidden"]
        assert await elsewhere.gm.completes(command, "character", member=elsewhere.ana) == {}
    for answer in (
        await bo("/character history", member=ana),
        await bo("/party"),
        await bo("/sheet", member=ana, private=True),
    ):
        assert "Shown" in answer and "Hidden" not in answer and "butler" not in answer
    assert "Shown" not in await elsewhere.gm("/character history", member=elsewhere.ana)

    for reader in (ana, gm):
        assert (await reader("/sheet", member=ana, character="hidden")).private
        assert "butler" in await reader("/sheet", member=ana, private=True)
        public = await reader("/sheet", member=ana)
        assert public.public and "tall" in public and "butler" not in public


async def test_two_servers_share_nothing(table, gm, ana):
    other = table.another_server()
    await table.env.settle()
    await gm("/campaign set", budget="epic")
    await ana.does("/buy str 18")
    await ana("/macro save zap", dice="8d6")
    await other.ana.refused("/buy str 18", "you have 15")
    await other.ana.refused("/macro list", "no macros")
    await other.ana.refused("/party", "Nobody here")
    await other.ana.does("/seed cleric")
    assert (await ana.summary())["scores"]["str"] == 18

    choices = await ana.in_dm.completes("sheet", "character")
    assert sorted(choices.values()) == ["Adventurer\xa0· First", "Cleric\xa0· Second"]
    assert "Cure Wounds" in await ana.in_dm("/sheet", character="cleric")
    assert "STR 18" in await ana.in_dm.pick(await ana.in_dm("/sheet"), "Pick a character", "Adventurer")


async def test_only_the_commands_that_need_no_server_work_in_a_dm(ana):
    in_dm = set(ana.actor.user.available_commands())
    assert in_dm == {"sheet", "roll", "odds", "lookup", "help", "privacy export", "privacy delete"}
    assert "in a server" in await ana.in_dm("/roll stats")
    for line, says in [("/roll 4d6", "= 4d6"), ("/help", "next step"), ("/lookup elf", "Elven"), ("/odds 2d6", "7.00")]:
        assert says in await ana.in_dm(line)


@pytest.mark.parametrize("format", ["embed", "png", "pdf"])
async def test_a_sheet_by_dm_and_with_dms_closed(table, ana, format):
    await ana.does("/seed rogue")
    answer = await ana("/sheet", dm=True, format=format)
    [message] = ana.actor.user.dm_channel.history()
    assert answer.private and "Sent you" in answer and (message.embeds if format == "embed" else message.attachments)
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    answer = await ana("/sheet", dm=True, format=format)
    assert answer.private and "direct messages are closed" in answer
    assert "Rapier" in answer if format == "embed" else len(await answer.file()) > 10_000


async def test_a_secret_roll_goes_to_the_gm_channel(table, gm, ana):
    await ana.does("/seed rogue")
    assert (await ana("/roll 1d20", secret=True)).private
    screen = table.server.private_channel()
    await gm("/campaign set", gm_channel=screen)
    for line in ("/roll 1d20", "/check stealth"):
        answer = await ana(line, secret=True)
        assert answer.private and answer.markdown in screen.last_message.content


async def test_users_text_stays_text(table, ana):
    name = "**a** `b` [c](https://x.example) <@1> @everyone'); DROP TABLE members;-- \\"
    for line in (
        f"/character new {name}",
        "/seed rogue",
        f"/gear add {name}",
        "/sheet",
        "/party",
        "/character list",
        f"/roll 1d4 for {name}",
    ):
        answer = await ana(line)
        assert name in answer and "[c](" not in answer.markdown and "<@1>" not in answer.markdown, line
        sent = table.env.backend.get_message(answer.message.channel_id, answer.message.id)
        assert not sent.mention_everyone and not sent.ping_user_ids
    file = (await ana("/character export")).message.attachments[0]
    assert file.filename == "a-b-c-https-x-example-1-everyone-drop-table-members.json"


async def test_privacy_export_and_delete(table, gm, ana, bo):
    other = table.another_server()
    await table.env.settle()
    await ana.does("/roll stats", "/seed rogue")
    await other.ana.does("/seed bard")
    await bo.does("/seed cleric")
    await gm("/gm award", xr=3)
    answer = await ana.in_dm("/privacy export")
    kept = json.loads(await answer.file())
    assert [server["characters"][0]["character"]["name"] for server in kept["servers"]] == ["Rogue", "Bard"]
    assert kept["servers"][0]["record"]["roll"] and kept["history"] and kept["undo_steps"] and "Cleric" not in str(kept)

    for user in (ana, gm):
        await user.click(await user.refused("/privacy delete", "cannot be undone"), "Delete everything")
        assert str(user.id) not in str(table.stored())
    assert "Rogue" not in str(table.stored()) and (await bo.summary())["xr_total"] == 33
    assert "Awarded 3 XR (by an erased user)" in await bo("/character history")
