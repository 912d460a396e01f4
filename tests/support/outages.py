"""Two bots on PostgreSQL under write load, through its restarts and their deaths. The load is that of `kills`."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path

from tests.support import kills, postgres
from tests.support.fight_load import REFUSED, UNCONFIRMED, Party, boards_drawn, check_fights
from tests.support.launch import SHEETSMITH, Process, running
from tests.support.limits import PATIENCE_SECONDS, until
from tests.support.payloads import Member
from tests.support.standin import StandIn

KINDS = ("restart", "kill", "crash", "cut")
"""Of PostgreSQL; of a bot; of PostgreSQL, which then recovers from its log; of every connection."""
_SHARDS = {shard: [Member((100 + shard) << 22, 100 * shard + n) for n in range(1, 21)] for shard in (0, 1)}
_CUT = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'sheetsmith'"


@dataclass
class Tally:
    acknowledged: Counter[int] = field(default_factory=Counter)
    refused: int = 0
    """Told that nothing was changed."""
    unsure: Counter[int] = field(default_factory=Counter)
    """Told that it may not have been saved, or under way in a bot that was killed."""
    made_unsure: Counter[int] = field(default_factory=Counter)
    fights: Counter[str] = field(default_factory=Counter)
    """For `fight_load.summary`."""
    faults: list[str] = field(default_factory=list)


class _Trial:
    def __init__(
        self, server: postgres.Server, discord: StandIn, folder: Path, held: AsyncExitStack, fights: int
    ) -> None:
        self._server, self._discord, self._folder, self._held = server, discord, folder, held
        self._url, self._rng = server.new_database(), random.Random(16)
        self._bots: dict[int, Process] = {}
        self._writers: dict[int, list[asyncio.Task[None]]] = {}
        self._is_over = False
        self.parties: dict[int, list[Party]] = {shard: [] for shard in _SHARDS}
        for number, shard in zip(range(fights), cycle(_SHARDS)):
            self.parties[shard].append(Party(_SHARDS[shard][0].guild_id, number))
        self._settled: Counter[int] = Counter()
        """The unsure changes of earlier faults, which excuse none in a later one."""
        self.tally = Tally()

    async def start(self, shard: int) -> None:
        settings = {"DATABASE_URL": self._url, "SHARD_COUNT": "2", "SHARD_IDS": str(shard)}
        bot = running(self._discord, self._folder, (SHEETSMITH,), False, **settings)
        self._bots[shard] = await self._held.enter_async_context(bot)

    async def _write(self, member: Member) -> None:
        """Until a change that was sent after the fault is acknowledged."""
        while True:
            is_last = self._is_over
            self.tally.unsure[member.user_id] += 1
            text = (await self._discord.ask(member, "gear add", item="Coin")).text
            self.tally.unsure[member.user_id] -= UNCONFIRMED not in text
            if "Coin" in text:
                self.tally.acknowledged[member.user_id] += 1
                if is_last:
                    return
                continue
            if REFUSED in text:
                self.tally.refused += 1
            elif UNCONFIRMED not in text:
                self.tally.faults.append(f"An unclear reply: {text}")
            await asyncio.sleep(0.05)

    def _load(self, shard: int) -> None:
        self._writers[shard] = [asyncio.create_task(self._write(member)) for member in _SHARDS[shard]]
        plays = (party.play(self._discord, until=lambda: self._is_over) for party in self.parties[shard])
        self._writers[shard] += map(asyncio.create_task, plays)

    async def _strike(self, kind: str) -> None:
        if kind == "kill":
            shard = self._rng.choice(list(_SHARDS))
            await self._bots[shard].stop(signal.SIGKILL)
            await asyncio.sleep(0.1)  # For replies that were on their way.
            for writer in self._writers[shard]:
                if not writer.cancel():
                    writer.result()  # Raises, if it met a wrong reply.
            await self.start(shard)
            for party in self.parties[shard]:
                await party.warm_up(self._discord)
            self._load(shard)
        elif kind == "cut":
            await asyncio.to_thread(self._server.sql, _CUT)
        else:
            await asyncio.to_thread(self._server.stop, "fast" if kind == "restart" else "immediate")
            refused = self.tally.refused
            await until(lambda: self.tally.refused > refused)
            await asyncio.to_thread(self._server.start)

    async def suffer(self, kind: str) -> None:
        self._is_over = False
        for shard in _SHARDS:
            self._load(shard)
        await asyncio.sleep(self._rng.uniform(0.05, 0.4))
        await self._strike(kind)
        self._is_over = True
        await asyncio.wait_for(asyncio.gather(*self._writers[0], *self._writers[1]), PATIENCE_SECONDS)
        self._check(kind)

    def _check(self, kind: str) -> None:
        tally, unsure = self.tally, self.tally.unsure
        stored = kills.coins(postgres.sql(self._url, kills.STATE), tally.faults)
        for user_id, acknowledged in tally.acknowledged.items():
            extra = stored[user_id] - acknowledged - tally.made_unsure[user_id]
            if not 0 <= extra <= unsure[user_id] - self._settled[user_id]:
                tally.faults.append(f"After a {kind}, user {user_id} has {extra:+} changes against those acknowledged")
            tally.made_unsure[user_id] += extra
        self._settled = unsure.copy()
        wrong = check_fights([*chain(*self.parties.values())], partial(postgres.sql, self._url))
        tally.faults += [f"After a {kind}: {each}" for each in wrong]
        tally.fights += boards_drawn(self._discord)
        self._discord.forget(older_than=PATIENCE_SECONDS)
        for bot in self._bots.values():
            if "Traceback" in bot.log or "hunter2" in bot.log:
                tally.faults.append(f"After a {kind}, a log has a traceback or the password:\n{bot.log[-3000:]}")


async def suffer_faults(server: postgres.Server, folder: Path, faults: int, fights: int = 1) -> Tally:
    """It stops at the first fault that does harm."""
    async with StandIn(patient=True) as discord, AsyncExitStack() as held:
        trial = _Trial(server, discord, folder, held, fights)
        for shard, members in _SHARDS.items():
            await trial.start(shard)
            await asyncio.gather(*(discord.ask(member, "character new", name="Miser") for member in members))
        parties = [*chain(*trial.parties.values())]
        await asyncio.gather(*(party.gather(discord) for party in parties))
        await asyncio.gather(*(party.begin_fight(discord) for party in parties))
        for kind in islice(cycle(KINDS), faults):
            await trial.suffer(kind)
            if trial.tally.faults:
                break
    trial.tally.fights = sum((party.counts for party in parties), trial.tally.fights)
    return trial.tally
