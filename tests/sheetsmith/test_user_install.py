"""The bot on a user's account, in a server that has not added it and in a group DM."""

import json
from dataclasses import replace

import pytest

from tests.support import payloads
from tests.support.hosting import ANA, SERVER, dump, exported
from tests.support.launch import running
from tests.support.payloads import Member

ELSEWHERE = 810_000_000_000_000_000
OWN_INSTALL = ((1, ANA.user_id),)
VISITING = Member(ELSEWHERE, ANA.user_id, manages=True, installs=OWN_INSTALL)
IN_A_GROUP = Member(ELSEWHERE, ANA.user_id, installs=OWN_INSTALL, context=2)
ALONE = replace(IN_A_GROUP, context=1)
EVERYWHERE = {"roll", "odds", "lookup", "help", "privacy", "sheet"}
NOTES = "secretly a dragon"
FILLERS = {3: "1", 4: 1, 5: False, 6: ANA}
"""By the type of a required option."""


@pytest.fixture
async def installable(discord, tmp_path, monkeypatch):
    """The host has ticked User Install."""
    application = payloads.application() | {"integration_types_config": {"0": {}, "1": {}}}
    monkeypatch.setattr(payloads, "application", lambda: application)
    async with running(discord, tmp_path) as process:
        yield process
    assert "Traceback" not in process.log and " Error " not in process.log, process.log


async def give_notes(discord, member):
    await discord.ask(member, "seed", archetype="rogue")
    document = await exported(discord, member)
    document["character"]["description"]["notes"] = NOTES
    document["character"]["name"] = f"Vex {member.guild_id % 10}"
    assert (
        "Vex"
        in (await discord.ask(member, "character import", file=discord.upload(json.dumps(document).encode()))).text
    )


async def pick(discord, member, chooser, name):
    [menu] = chooser.body["components"][0]["components"]
    value = next(option["value"] for option in menu["options"] if option["label"] == name)
    payload = payloads.interaction(member, 3, {"custom_id": menu["custom_id"], "component_type": 3, "values": [value]})
    return await (await discord._interact(payload | {"message": payloads.message(member.guild_id, chooser.body)}))


async def test_it_is_not_offered_unless_the_host_allows_it(discord, process):
    assert all(each["integration_types"] == [0] and 2 not in each["contexts"] for each in discord.commands.values())


async def test_six_commands_work_anywhere_and_nothing_is_stored(discord, installable, database):
    offered = {name for name, each in discord.commands.items() if each["integration_types"] == [0, 1]}
    assert offered == {name for name, each in discord.commands.items() if each["contexts"] == [0, 1, 2]} == EVERYWHERE
    assert "integration_type=1" in installable.log
    before = dump(database)
    for member in (VISITING, IN_A_GROUP):
        four = await discord.ask(member, "roll", dice="4d6")
        assert "= 4d6 (" in four.text and not four.private
        long = await discord.ask(member, "roll", dice="1d4+" * 40 + "1")
        assert (await discord.click(replace(member, user_id=9), long, "Roll again")).text.count("1d4 (") == 40
        secret = await discord.ask(member, "roll", dice="sw8", secret=True)
        assert secret.private and (await discord.click(member, secret, "Roll again")).private
        assert "30.00%" in (await discord.ask(member, "odds", dice="1d20>=15")).text
        assert "Fireball" in (await discord.ask(member, "lookup", name="fireball")).text
        assert "in your server" in (await discord.ask(member, "help")).text
        assert "no character yet" in (await discord.ask(member, "sheet")).text
        assert "only in the server" in (await discord.ask(member, "roll", dice="1d20+str")).text
        assert "server" in (await discord.ask(member, "roll", dice="stats")).text
        assert "stats" not in [
            each["value"] for each in (await discord.ask(member, "roll", "dice", dice="")).body["choices"]
        ]
        assert (await discord.ask(member, "privacy export")).private
    assert dump(database) == before


async def test_every_other_command_is_refused_even_to_a_servers_manager(discord, installable, database):
    """Discord should not offer them there, but the bot does not rely on that."""
    before, refused = dump(database), set()
    for name, root in discord.commands.items():
        for leaf in [each for each in root["options"] if each["type"] == 1] or [root]:
            needed = [each for each in leaf["options"] if each["required"] or each["name"] == "xr"]
            if name in EVERYWHERE or any(each["type"] not in FILLERS for each in needed):
                continue
            options = {
                each["name"]: each["choices"][0]["value"] if each.get("choices") else FILLERS[each["type"]]
                for each in needed
            }
            answer = await discord.ask(VISITING, name if leaf is root else f"{name} {leaf['name']}", **options)
            assert answer.private, (name, leaf["name"])
            if "has added Sheetsmith" in answer.text:  # The others found fault with an option first.
                refused.add(f"{name} {leaf['name']}")
    assert refused >= {"campaign set", "campaign reset", "gm award", "gm approve", "macro save", "party party"}
    assert dump(database) == before


async def test_ones_own_sheet_shows_anywhere_and_its_notes_only_in_private(discord, installable):
    await give_notes(discord, ANA)
    for member in (VISITING, IN_A_GROUP):
        public = await discord.ask(member, "sheet")
        assert "Vex 0" in public.text and not public.private and NOTES not in public.text
        private = await discord.ask(member, "sheet", private=True)
        assert private.private and NOTES in private.text
        assert (await discord.ask(member, "sheet", character="Rogue")).private
    assert "only your own" in (await discord.ask(VISITING, "sheet", member=Member(ELSEWHERE, 9))).text
    assert NOTES in (await discord.ask(ALONE, "sheet")).text
    at_home = replace(ANA, installs=((0, SERVER), *OWN_INSTALL))
    assert "[Dex]" in (await discord.ask(at_home, "roll", dice="1d20+dex")).text

    await give_notes(discord, replace(ANA, guild_id=SERVER + 1))
    for private in (False, True):
        chooser = await discord.ask(IN_A_GROUP, "sheet", private=private)
        picked = await pick(discord, IN_A_GROUP, chooser, "Vex 1")
        assert chooser.private and "Vex 1" in picked.text
        assert picked.private == (NOTES in picked.text) == private

    asked = await discord.ask(VISITING, "privacy delete")
    assert asked.private and "erased" in (await discord.click(VISITING, asked, "Delete everything")).text
    assert "no character" in (await discord.ask(ANA, "sheet")).text
