"""A usual 5e campaign, fight and map, each beside one ten times as large: `python -m benchmarks.sizes [ROUNDS]`.

It prints the processor time of each command, and fails if any grows more than the size does. Linux only.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.population import guild_ids
from rules.engine.grid.squares import Square
from tests.support.exchange import Message
from tests.support.launch import SHEETSMITH, Process, running
from tests.support.maps import vtt
from tests.support.payloads import Member
from tests.support.standin import StandIn

_ROUNDS, _TIMES = 7, 10
_MEMBERS, _SIDE, _LARGE_SIDE = 6, 30, 95
_CLASSES = ("wizard", "fighter", "cleric", "rogue", "bard", "ranger")


def _cpu_seconds(pid: int) -> float:
    """By the process's own clock, since /proc counts in steps that are longer than most commands."""
    return time.clock_gettime(~pid << 3 | 2)


def _map_file(side: int) -> bytes:
    """A pillar for each 20 squares, so that sight runs far and meets many. The corner where they fight is clear."""
    rng = random.Random(side)
    squares = [(x, y) for x in range(side) for y in range(side) if max(x, y) > 16]
    corners = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))
    pillars = rng.sample(squares, side * side // 20)
    return vtt((side, side), [[(x + across, y + down) for across, down in corners] for x, y in pillars])


class Group:
    """A campaign on a server of its own, and what each of its commands has cost."""

    def __init__(self, discord: StandIn, bot: Process, server_id: int, members: int) -> None:
        self._discord, self._bot = discord, bot
        self._players = [Member(server_id, 100 + n) for n in range(members)]
        self._gm = Member(server_id, 1, manages=True)
        self._board = Message({})
        self.costs: defaultdict[str, list[float]] = defaultdict(list)

    async def _timed(self, row: str, says: str, asking: Awaitable[Message], in_workers: bool = False) -> Message:
        pids = self._bot.workers() if in_workers else [self._bot.pid]
        before = sum(map(_cpu_seconds, pids))
        reply = await asking
        self.costs[row].append(1000 * (sum(map(_cpu_seconds, pids)) - before))
        if says not in f"{reply.text} {list(reply.files)}":
            raise RuntimeError(f"A wrong reply to {row}: {reply.text}")
        return reply

    async def _ask(self, who: Member, command: str, says: str, row: str = "", **options: Any) -> Message:
        """With no `row`, its cost is not shown."""
        return await self._timed(row, says, self._discord.ask(who, command, **options))

    async def gather(self) -> None:
        """Each member has two characters of level 5."""
        await self._ask(self._gm, "campaign set", "5e", game="5e", level=5)
        for number, (player, seed) in enumerate(zip(self._players, cycle(_CLASSES))):
            for name in (f"Spare {number}", f"Hero {number}"):
                await self._ask(player, "character new", name, name=name)
                await self._ask(player, "seed", "takes the", archetype=seed)

    async def begin_fight(self, ogres: int, side: int) -> None:
        """All the members join. The wizard goes first, and then the fighter, who stands beside an ogre."""
        gm, file = self._gm, self._discord.upload(_map_file(side))
        self._board = await self._ask(gm, "fight start", "Round 1", monsters=f"{ogres} ogres")
        for number, player in enumerate(self._players):
            await self._ask(player, "fight join", "joins", initiative=max(40 - number, 30))
        await self._ask(gm, "map new", f"{side}×{side}", file=file)
        for target, square in {"party": "C14", "ogres": "L11", "Hero 0": "A1", "Ogre 1": "P1", "Hero 1": "O1"}.items():
            await self._ask(gm, "map place", "is at", target=target, at=square)
        await self._ask(gm, "fight next", "**Hero 0**'s turn")

    async def campaign_round(self, number: int) -> None:
        gm, player = self._gm, self._players[number % _MEMBERS]
        await self._ask(player, "gear add", "Coin", "`/gear add`", item="Coin")
        await self._ask(player, "sheet", "Hero", "`/sheet`")
        await self._ask(player, "party", "Hero", "`/party`")
        await self._ask(gm, "gm award", "XP", "`/gm award`", xp=1)
        await self._ask(gm, "gm rest", "long rest", "`/gm rest`", kind="long")
        await self._ask(gm, "campaign set", "changed", "`/campaign set`", budget=str(28 + number % 2))

    async def fight_round(self, number: int) -> None:
        """Each goes to a square and marks a wall that the last did not, and ends by undoing all that it did."""
        discord, gm, (wizard, fighter, *_) = self._discord, self._gm, self._players
        to, wall = Square(1 + number % 5, number // 5 % 5), Square(number % 16, 16)
        await self._ask(gm, "map mark", "Marked", "`/map mark`", what="wall", at=str(wall))
        await self._ask(wizard, "move", "moves", "`/move`", to=str(to))
        await self._timed("Act", "HP", discord.click(wizard, self._board, "Act"))
        await self._ask(wizard, "cast", "Ogre", "Fireball among the ogres", spell="fireball", at="M11")
        await self._ask(gm, "fight undo", "", "`/fight undo`")
        await self._ask(wizard, "fight next", "**Hero 1**'s turn", "End turn")
        await self._ask(fighter, "attack", "attacks", "`/attack`", target="Ogre 1")
        self._board = await self._ask(gm, "fight show", "map.jpg", "The board")
        for row, viewer in {"The players' picture": wizard, "The GM's picture": gm}.items():
            await self._timed(f"{row}, in the worker", "map.jpg", discord.ask(viewer, "map show"), in_workers=True)
        for _ in range(4):
            await self._ask(gm, "fight undo", "")


async def _compare(
    title: str, usual: Group, large: Group, play: Callable[[Group, int], Awaitable[None]], rounds: int
) -> bool:
    """The two take turns, and the first round warms up. Returns whether nothing grew more than the size."""
    usual.costs.clear()
    for number in range(rounds + 1):
        for group in (usual, large):
            await play(group, number)
    print(f"\n| {title} | Usual | Ten times | Ratio |\n|---|---|---|---|")
    ratios = []
    for row in filter(None, usual.costs):
        small, big = (median(group.costs[row][1:]) for group in (usual, large))
        ratios.append(big / small)
        print(f"| {row} | {small:.1f} ms | {big:.1f} ms | {big / small:.1f} |", flush=True)
    return max(ratios) <= _TIMES


async def main(folder: Path, rounds: int) -> None:
    async with StandIn(patient=True) as discord, running(discord, folder, (SHEETSMITH,), afresh=True) as bot:
        sizes = (_MEMBERS, _TIMES * _MEMBERS, 2, 2 * _TIMES, 2)
        groups = [Group(discord, bot, *each) for each in zip(guild_ids(len(sizes)), sizes, strict=True)]
        await asyncio.gather(*(group.gather() for group in groups))
        campaign, large_campaign, fight, large_fight, large_map = groups
        within = [await _compare("Campaign", campaign, large_campaign, Group.campaign_round, rounds)]
        await fight.begin_fight(3, _SIDE)
        await large_fight.begin_fight(3 * _TIMES, _SIDE)
        await large_map.begin_fight(3, _LARGE_SIDE)
        within.append(await _compare("Fight", fight, large_fight, Group.fight_round, rounds))
        within.append(await _compare("Map", fight, large_map, Group.fight_round, rounds))
    if not all(within):
        sys.exit("Something grew more than the size did.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else _ROUNDS))
