"""What each released format stored must open whole.

A folder of tests/released holds a database, what /privacy export gave for its users, and one of its
characters as exported; from the second on, a fight under way as well, and from the third, a 5e campaign.
They are never made again:
a new format adds a folder.
"""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.exchange import Message
from tests.support.hosting import ANA, BO, GM, KEEPER, SERVER, exported
from tests.support.launch import running
from tests.support.payloads import GM_ROLE, Member

pytestmark = pytest.mark.parametrize(
    "released", sorted((Path(__file__).parents[1] / "released").iterdir()), ids=lambda folder: folder.name
)
APPROVE = {"type": 2, "style": 3, "label": "Approve", "custom_id": "ss:decide:0:yes:3:e0ea58b19a3b657f:55dd363823dd"}
"""As release 1 drew it, for the character that waits in its database."""


def cut_to(now, then):
    """`now` without the keys that were added after `then`. What was `brought` is under `homebrew` in an export."""
    if isinstance(then, str) and then.startswith("{") and then.endswith("}"):
        now, then = json.loads(now), json.loads(re.sub(r',"as_named":\w+', "", then))  # As stored, not as exported.
    if isinstance(then, dict) and then.get("kind") == "training" and then.get("cost", 0) is None:
        then["cost"] = 1  # Release 1 did not store it. It is the book's, for Stealth.
    if isinstance(then, dict):
        return {key: cut_to(now[key], value) for key, value in then.items() if key not in ("format", "brought")}
    return [cut_to(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


async def the_fight_goes_on(discord, then):
    gm, ulf = (replace(member, guild_id=SERVER + 2) for member in (GM, ANA))

    async def fight():
        [data] = (await discord.ask(gm, "fight export")).files.values()
        return json.loads(data)

    assert cut_to(await fight(), then) == then
    assert "Frostmarch" in (await discord.ask(gm, "homebrew list")).text
    assert "Trollkin" in (await discord.ask(ulf, "sheet")).text
    await discord.ask(gm, "fight undo")
    assert {each["name"]: each["hp"] for each in (await fight())["combatants"]}["Frost Wolf"] == 22
    for _ in range(3):  # The last of them changed a character.
        undone = await discord.ask(gm, "fight undo")
    assert "Undone: **Brakka** gains Rage" in undone.text and "Rage" not in str(await fight())


async def test_the_database_opens_whole_and_can_be_changed(discord, database, released):
    shutil.copy(released / database.name, database)
    kept, export = (json.loads((released / name).read_bytes()) for name in ("kept.json", "export.json"))
    async with running(discord, database.parent):
        for member in (GM, ANA, BO):
            [data] = (await discord.ask(member, "privacy export")).files.values()
            then = kept[str(member.user_id)]
            assert cut_to(json.loads(data), then) == cut_to(then, then)
        assert cut_to(await exported(discord, ANA), export) == cut_to(export, export)
        assert f"<@&{GM_ROLE}>" in (await discord.ask(ANA, "campaign show")).text
        assert "9/12" in (await discord.ask(ANA, "sheet")).text
        assert "retired" in (await discord.ask(BO, "sheet", character="Old Vex")).text
        elsewhere = (await discord.ask(replace(BO, guild_id=SERVER + 1), "sheet")).text
        assert "awaiting approval" in elsewhere and "weighted" in elsewhere
        request = Message({"components": [{"type": 1, "components": [APPROVE]}]})
        assert "is in play" in (await discord.click(replace(GM, guild_id=SERVER + 1), request, "Approve")).text

        if released.name != "1":
            await the_fight_goes_on(discord, json.loads((released / "fight.json").read_bytes()))

        assert "Rope" in (await discord.ask(BO, "sheet")).text
        await discord.ask(BO, "character undo")
        assert "Rope" not in (await discord.ask(BO, "sheet")).text
        await discord.ask(KEEPER, "gm award", xr=2, member=ANA)
        assert (await exported(discord, ANA))["summary"]["xr_total"] == 100 + 5 + 2


async def test_the_export_imports_whole(gm, ana, released):
    data = (released / "export.json").read_bytes()
    await gm("/campaign set", xr="100")
    await ana.imports(data)
    now, then = await ana.export(), json.loads(data)
    then["character"] |= {"status": "draft", "terms": None, "imported": True}
    then["summary"]["status"] = "draft"
    for step in then["character"]["career"]:
        step["claimed"] = True
    assert cut_to(now, then) == cut_to(then, then)


async def test_a_5e_campaign_goes_on(discord, database, released):
    if not (released / "fifth.json").exists():
        pytest.skip("that release had no 5e")
    shutil.copy(released / database.name, database)
    then = json.loads((released / "fifth.json").read_bytes())
    gm, wizard = (Member(SERVER + 3, user_id, user_id == 5, channel_id=SERVER + 4) for user_id in (5, 6))
    async with running(discord, database.parent):
        [fight] = (await discord.ask(gm, "fight export")).files.values()
        assert cut_to(json.loads(fight), then["fight"]) == then["fight"]
        assert cut_to(await exported(discord, wizard), then["export"]) == cut_to(then["export"], then["export"])
        assert "Magic Missile" in (await discord.ask(gm, "fight undo")).text
        assert (await exported(discord, wizard))["summary"]["slots"]["1"] == [4, 4]
        await discord.ask(gm, "fight end")
        await discord.ask(gm, "fight start", prepared="Ambush")
        assert "Goblin Warrior 2" in (await discord.ask(gm, "fight show")).text
        again = await discord.ask(wizard, "character import", file=discord.upload(json.dumps(then["export"]).encode()))
        assert "Imported" in again.text and "Wizard 5" in again.text
