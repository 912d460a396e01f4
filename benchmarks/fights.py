"""Taps a second in fights of 8, beside a bot that only replies "ok": `python -m benchmarks.fights`."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks import load
from benchmarks.population import populate
from benchmarks.throughput import yardsticks
from tests.support.exchange import Message
from tests.support.payloads import Member
from tests.support.standin import StandIn

_FIGHTS, _PLAYERS = 50, 4


class Tables:
    """A fight on each server, and the messages that its members have in front of them."""

    def __init__(self) -> None:
        self._boards: dict[int, Message] = {}
        self._calls: dict[int, Message] = {}
        self._panels: dict[Member, Message] = {}
        self._busy: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)
        """Nobody taps a button before they have been sent it."""

    async def start(self, discord: StandIn, players: Sequence[Member]) -> None:
        gm = replace(players[0], manages=True)
        board = self._boards[gm.guild_id] = await discord.ask(gm, "fight start")
        await discord.ask(gm, "fight add", monsters="ogre", stats="hp 9999")  # The target, which lasts the run.
        await discord.ask(gm, "fight add", monsters="3 goblins")
        for player in players:
            self._panels[player] = await discord.click(player, board, "Act")
        self._calls[gm.guild_id] = await discord.ask(gm, "fight next")

    async def act(self, site: load.Site, member: Member) -> bool:
        return "HP" in (await site.discord.click(member, self._boards[member.guild_id], "Act")).text

    async def attack(self, site: load.Site, member: Member) -> bool:
        """Its answer is two messages: the panel afresh, and the result."""
        async with self._busy[member]:
            exchange = await site.discord.tap(member, self._panels[member], "Attack Ogre")
            self._panels[member] = panel = await exchange
            return not panel.private and "attacks" in (await exchange.message(1)).text

    async def end_turn(self, site: load.Site, member: Member) -> bool:
        async with self._busy[member.guild_id]:
            call = await site.discord.click(replace(member, manages=True), self._calls[member.guild_id], "End turn")
            self._calls[member.guild_id] = call
            return "'s turn" in call.text and not call.private


async def main(folder: Path) -> None:
    members, tables = await populate(folder, characters=2 * _PLAYERS * _FIGHTS, servers=_FIGHTS), Tables()
    async with yardsticks(folder, members) as both, load.site(folder, members) as ours:
        for number in range(_FIGHTS):
            await tables.start(ours.discord, members[number::_FIGHTS])
        for name, run in {"Act": tables.act, "Attack": tables.attack, "End turn": tables.end_turn}.items():
            await load.compare(name, (ours, run), *both)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
