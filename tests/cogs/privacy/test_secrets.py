"""What only the GM saw reaches no player."""

import difflib
import json
import random
import re
import sqlite3

import discord
import pytest

from tests.support.fighting import offering, tap
from tests.support.table import controls, open_table, text_of

_IDS_AND_TIMES = re.compile(
    r"ss:\S+?(?=['\"])|\b[0-9]{10,}\b|\b[0-9a-f]{16}\b|\bm[0-9a-f]{4}[0-9]+\b|\"[\w-]{12}\": null"
)


class Evening:
    """Played twice, with the same things done in the open and different secrets. Ana must see no difference."""

    def __init__(self, table, secrets):
        self.table, self.secrets, self.seen = table, secrets, []
        self.gm, self.ana, self.bo = table.gm, table.ana, table.bo

    def see(self, *messages):
        self.seen += [f"{text_of(message)} {controls(message)}" for message in messages]

    def in_secret(self):
        self.table.dice.seed(self.secrets.random())

    async def asked_roll(self):
        check = ("Perception", "Will", "Strength")[len(self.seen) % 3]
        asked = await self.gm("/gm ask", check=check, dc=self.secrets.randint(5, 25), secret=True)
        for player in (self.bo, self.ana):
            self.in_secret()
            answer = await tap(player, asked, f"Roll {check}")
        self.see(*answer.messages)

    async def gms_dice(self):
        self.in_secret()
        await self.gm("/roll 3d20", secret=True)

    async def anothers_check(self):
        self.in_secret()
        await self.bo("/check stealth", secret=True)

    async def anothers_attack_on_her(self):
        self.in_secret()
        for _ in range(self.secrets.randint(1, 3)):
            await self.bo("/attack", target="Ash", secret=True)

    async def hidden_foes(self):
        self.in_secret()
        for kind in self.secrets.sample(["ogre", "2 goblins", "zombie"], self.secrets.randint(0, 2)):
            await self.gm("/fight add", monsters=kind, hidden=True)

    async def a_change_to_her_and_a_hidden_foe(self):
        await self.gm("/fight add", monsters="Lurker", stats=f"hp {self.secrets.randint(50, 99)}", hidden=True)
        await self.gm(f"/hp -{self.secrets.randint(1, 40)}", target="Lurker")
        assert "gains Prone" in await self.gm("/effect add", name="prone", target="Lurker, Ash")
        assert "no longer" in await self.gm("/effect remove", name="prone", target="Lurker, Ash")
        await self.gm("/fight remove Lurker")

    async def her_attack(self):
        self.see(*(await self.ana("/attack", target="Brute")).messages)

    async def everything_she_can_get(self):
        ana = self.ana
        for line in ("/fight show", "/sheet", "/party", "/character history", "/effect list", "/fight export"):
            self.see(*(await ana(line)).messages)
        self.see(*(await ana("/character history", member=self.bo)).messages)
        self.see(*(await ana("/attack", target="ogre")).messages)
        for message in self.table.server.channel.history(viewer=ana.actor):
            self.seen.append(f"{text_of(message)} {[row.to_dict() for row in message.components]}")
        self.seen.append(str(list((await ana.completes("attack", "target")).values())))
        for line in ("/privacy export", "/character export"):
            self.seen.append(json.dumps(json.loads(await (await ana(line)).file()), indent=1))
        return _IDS_AND_TIMES.sub("#", "\n".join(self.seen)).splitlines()


_STEPS = ("asked_roll", "gms_dice", "anothers_check", "anothers_attack_on_her", "hidden_foes", "her_attack")


async def evening(path, seed, secrets):
    async with open_table(path) as table:
        await table.gm("/campaign set", gm_channel=table.server.private_channel())
        await table.ana("/seed rogue", name="Ash")
        await table.bo("/seed rogue", name="Birch")
        await table.gm("/fight start")
        await table.gm("/fight add", monsters="Brute", stats=f"hp {secrets.randint(500, 900)} ac 1")
        await table.ana("/fight join")
        played, steps = Evening(table, secrets), [*_STEPS, "asked_roll", "a_change_to_her_and_a_hidden_foe"]
        random.Random(seed).shuffle(steps)
        for step in steps:
            table.dice.seed(seed)
            await getattr(played, step)()
        return await played.everything_she_can_get()


@pytest.mark.parametrize("seed", range(3))
async def test_nothing_that_a_player_can_get_depends_on_a_secret(tmp_path, seed):
    one, other = [await evening(tmp_path / f"{n}.db", seed, random.Random(f"{seed} {n}")) for n in range(2)]
    assert not "\n".join(difflib.unified_diff(one, other, lineterm=""))


@pytest.mark.parametrize("damage", ["", "not JSON"])
async def test_a_total_that_release_2_stored_is_not_given_out(table, ana, damage):
    await ana.does("/seed rogue")
    with sqlite3.connect(table.path) as database:
        database.execute("UPDATE members SET record = ?", (f'{{"answered":{{"request":4321}}}}{damage}',))
    database.close()
    for _ in range(2):  # The second time, a damaged record has been replaced, and the history quotes it.
        exported = (await (await ana("/privacy export")).file()).decode()
        assert "answered" in exported and not re.search(r"\b4321\b", exported + (await ana("/character history")).text)
        await ana("/macro save", name="boom", dice="8d6")


async def test_results_say_who_succeeded(table, gm, ana, bo):
    await ana.does("/seed rogue")
    await bo.does("/seed rogue")
    asked = await gm("/gm ask", check="will", dc=40, secret=True)
    for player, face in ((ana, 20), (bo, 19)):  # On a defence, a natural 20 always holds.
        table.rolls(face)
        await tap(player, asked, "Roll Will")
    results = await gm.click(asked, "Results")
    assert f"<@{ana.id}>: 20, success" in results and f"<@{bo.id}>: 19, failure" in results


@pytest.mark.parametrize("reader", ["everyone", "a role", "the player"])
async def test_a_secret_waits_behind_a_button_once_players_can_read_the_gm_channel(table, gm, ana, reader):
    screen, guild = table.server.private_channel(), table.server.guild
    await gm("/campaign set", gm_channel=screen)
    await ana.does("/seed rogue")
    await gm("/fight start ogre")
    whom = {"everyone": guild.default_role, "a role": table.server.role, "the player": ana}[reader]
    kind = discord.Member if whom is ana else discord.Role
    overwrite = 1024, 0, int(kind is discord.Member)
    await table.bot.http.edit_channel_permissions(screen.id, whom.id, *overwrite)
    await table.env.settle()

    asked = await gm("/gm ask", check="perception", secret=True)
    for roll, words in (
        (lambda: ana("/roll 1d20+1000", secret=True), "1017"),
        (lambda: tap(ana, asked, "Roll Perception"), "Perception"),
        (lambda: ana("/attack", target="ogre", secret=True), "Rapier"),
    ):
        table.rolls(17)
        assert (await roll()).private
        posted = screen.last_message
        assert words not in posted.content and str(ana.id) not in posted.content
        assert "Only a GM" in await (table.keeper if reader == "a role" else ana).click(posted, "Show me")
        shown = await gm.click(posted, "Show me")
        assert shown.private and words in shown
    await table.restart()
    applied = await gm.click(offering(await gm.click(posted, "Show me"), "Apply"), "Apply")
    assert applied.private and "Ogre takes" in applied
