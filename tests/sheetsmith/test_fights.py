"""Fights over sockets: races, restarts, and a board that has to keep to Discord's rules."""

import asyncio
import json
import signal
from itertools import pairwise

from tests.support import payloads
from tests.support.hosting import SERVER, together
from tests.support.kills import sqlite_rows
from tests.support.launch import running
from tests.support.limits import PATIENCE_SECONDS, until
from tests.support.payloads import Member
from tests.support.standin import Fault

_HOURS_MS = 3 * 3600 * 1000


class Fight:
    """Two rogues, Vex and Mira, against an idol that any blow but a natural 1 fells. It has a server to itself."""

    def __init__(self, discord, database, number=0):
        self.discord, self.database, self.channel = discord, database, SERVER + number
        self.gm, self.ana, self.bo = (Member(self.channel, n, manages=n == 1) for n in (1, 2, 3))

    async def post_board(self):
        """The bot stores which message is the board only after it has answered."""
        self.board = await self.discord.ask(self.gm, "fight start")
        await until(lambda: str(self.board.id) in str(sqlite_rows(self.database, "SELECT data FROM fights")))

    async def start(self):
        ask = self.discord.ask
        await self.post_board()
        await ask(self.gm, "fight add", monsters="Idol", stats="hp 1 ac 1 attack 99 damage 1")
        for member, name in ((self.ana, "Vex"), (self.bo, "Mira")):
            await ask(member, "seed", archetype="rogue", name=name)
            await self.discord.click(member, self.board, "Join")
        return self

    async def exported(self):
        [data] = (await self.discord.ask(self.gm, "fight export")).files.values()
        return json.loads(data)

    async def hp(self, name):
        return next(each["hp"] for each in (await self.exported())["combatants"] if each["name"] == name)

    async def strike(self):
        """Vex's Defend prompt."""
        return await (await self.discord.send(self.gm, "fight strike", attacker="idol", target="vex")).message(1)


async def edits_until(discord, text):
    found = []
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not found or text not in found[-1].text:
            found.append(await discord.edits.get())
    return found


def damage_told(defended):
    """The dice are real: a natural 20 turns the idol's blow, and a natural 1 doubles it."""
    return next((n for n in (1, 2) if f"takes {n} damage" in defended.text.replace("*", "")), 0)


async def test_a_fight_and_its_buttons_outlive_a_stop_and_a_kill(discord, tmp_path, database):
    async with running(discord, tmp_path) as stopped:
        fight = await Fight(discord, database).start()
        first, second = await fight.strike(), await fight.strike()
        panel = await discord.click(fight.bo, fight.board, "Act")
        await discord.ask(fight.gm, "fight next", who="vex")
        assert await stopped.stop() == 0
    drawn = (await edits_until(discord, "Vex's turn"))[-1]  # It was still waiting for its pause to end.

    async with running(discord, tmp_path) as killed:
        lost = damage_told(await discord.click(fight.ana, first, "Defend"))
        discord.faults.append(Fault("PATCH .*/channels/", 503, times=99))
        assert "Idol**'s turn" in (await discord.click(fight.gm, drawn, "Next turn")).text
        before = await fight.exported()
        await killed.stop(signal.SIGKILL)
    discord.faults.clear()
    discord.forget()

    async with running(discord, tmp_path) as last:
        assert await fight.exported() == before and before["turn"] == "Idol"
        assert "moved on" in (await discord.click(fight.gm, drawn, "Next turn")).text
        assert (await edits_until(discord, "Idol's turn"))[-1].id == fight.board.id
        assert "has been used" in (await discord.click(fight.ana, first, "Defend")).text
        lost += damage_told(await discord.click(fight.ana, second, "Defend"))
        assert await fight.hp("Vex") == 8 - lost
        assert "Vex" in (await discord.click(fight.ana, fight.board, "Act")).text
        assert "attacks" in (await (await discord.tap(fight.bo, panel, "Attack Idol")).message(1)).text
    assert "Traceback" not in stopped.log + killed.log + last.log


async def test_taps_at_once_count_once(discord, process, database):
    fight = await Fight(discord, database).start()

    async def race(*taps):
        """Those that were carried out, each with its answer, and the refusals."""
        exchanges = await together(discord, database, *(discord.tap(*each) for each in taps))
        answers = [(each, await each) for each in exchanges]
        return [each for each in answers if not each[1].private], [each.text for _, each in answers if each.private]

    prompt = await fight.strike()
    [(_, defended)], [refusal] = await race((fight.ana, prompt, "Defend"), (fight.gm, prompt, "Defend"))
    assert "has been used" in refusal and await fight.hp("Vex") == 8 - damage_told(defended)

    _, [refusal] = await race(*[(fight.gm, fight.board, "Next turn")] * 2)
    assert "moved on" in refusal and (await fight.exported())["turn"] == "Vex"

    await discord.ask(fight.gm, "hp", change="-3", target="mira")
    await discord.ask(fight.gm, "hp", change="-2", target="mira")
    panel = await discord.click(fight.gm, fight.board, "GM")
    answers, _ = await race(*[(fight.gm, panel, "Undo")] * 2)
    assert sorted("nothing was undone" in each.text for _, each in answers) == [False, True]
    assert await fight.hp("Mira") == 5

    told = []
    while await fight.hp("Idol"):  # Both may roll a 1.
        panels = [(each, await discord.click(each, fight.board, "Act")) for each in (fight.ana, fight.bo)]
        redrawn, _ = await race(*[(member, panel, "Attack Idol") for member, panel in panels] * 2)
        refusals = [panel.text for _, panel in redrawn if "nothing was done" in panel.text]
        struck = [exchange for exchange, panel in redrawn if panel.text not in refusals]
        told += [(await exchange.message(1)).text for exchange in struck]
        assert len(redrawn) == 4 and len(struck) in (1, 2)
        assert sum("has been used" in each for each in refusals) >= len(struck)
    assert ["is down" in each for each in told] == [False] * (len(told) - 1) + [True]
    assert (await discord.ask(fight.gm, "fight end")).text.count("felled 1") == 1


async def test_a_busy_board_is_edited_once_a_second_and_its_end_comes_last(discord, process, database):
    fight = await Fight(discord, database).start()
    for _ in range(10):  # After 12 turns, a board is posted afresh.
        await discord.ask(fight.gm, "fight next")
    discord.faults.append(slow := Fault("PATCH .*/channels/", 429, retry_after=0.3))
    await discord.ask(fight.gm, "fight next")
    await until(lambda: not slow.times)
    await discord.ask(fight.gm, "fight end")
    edits = await edits_until(discord, "This fight is over")
    assert {each.id for each in edits} == {fight.board.id} and discord.posts.empty()
    assert all(later.arrived - earlier.arrived > 1 for earlier, later in pairwise(edits))
    assert await process.stop() == 0 and discord.edits.empty()


async def test_a_board_is_posted_afresh_when_it_cannot_be_edited(discord, process, database, monkeypatch):
    deleted, closed, old = fights = [Fight(discord, database, number) for number in range(3)]
    for fight in fights:
        await fight.post_board()
    discord.faults += [
        Fault(f"PATCH .*/{deleted.board.id}", 404, 10008, times=99),
        refusing := Fault(f"/channels/{closed.channel}/", 403, 50001, times=99),
    ]
    await discord.ask(deleted.gm, "fight add", monsters="ogre")
    channel, posted = await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS)
    assert channel == deleted.channel and "Ogre" in posted.text
    followup = await (await discord.send(closed.gm, "fight add", monsters="troll")).message(1)
    assert "Troll" in followup.text and followup.control("Act") and not followup.private
    for fight, board, monster in ((deleted, posted, "Goblin"), (closed, followup, "Orc")):
        await discord.ask(fight.gm, "fight add", monsters=monster)
        assert (await edits_until(discord, monster))[-1].id == board.id
    assert refusing.times == 97, "A channel that is closed to the bot is not tried at each change."

    discord.forget()
    monkeypatch.setattr(payloads, "_EPOCH_MS", payloads._EPOCH_MS - _HOURS_MS)
    adding = [await discord.send(fight.gm, "fight add", monsters="kobold") for fight in (closed, old)]
    channel, posted = await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS)
    assert channel == old.channel and "Kobold" in posted.text
    assert "Kobold" in (await adding[0].message(1)).text
    [moved] = await edits_until(discord, "has moved down")
    assert moved.id == old.board.id and moved.control("Act")


async def test_a_change_made_while_a_board_is_being_posted_afresh_goes_to_the_new_board(discord, process, database):
    fight = Fight(discord, database)
    await fight.post_board()
    discord.faults += [
        Fault(f"PATCH .*/{fight.board.id}", 404, 10008, times=99),
        posting := Fault("POST .*/channels/", held_until=(changed := asyncio.Event())),
    ]
    await discord.ask(fight.gm, "fight add", monsters="ogre")
    await until(lambda: not posting.times)
    await discord.ask(fight.gm, "fight add", monsters="troll")
    changed.set()
    _, new = await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS)
    assert (await edits_until(discord, "Troll"))[-1].id == new.id and discord.posts.empty()
