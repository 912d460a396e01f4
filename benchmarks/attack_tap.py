"""What an Attack tap costs in 5e beside Swords & Magic, in the bot's processor time: `python -m benchmarks.attack_tap`.

Given the name of a seed that both games have, such as `rogue`, it measures that one alone.
"""

import asyncio
import os
import signal
import sys
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import mean, quantiles

from benchmarks import load
from benchmarks.population import members_of
from rules.games import game_named
from tests.support.exchange import Message
from tests.support.payloads import Member

_FIGHTS = 44
_ROUNDS = min(load.ROUNDS, 18)
"""A ranger has 20 arrows."""
_TURNS_DRAWN_SECONDS, _BOARDS_DRAWN_SECONDS, _ONE_BOARD_SECONDS = 5.5, 1.5, 0.05
"""The whole bot edits 40 boards in 1.1 s."""
_BOT, _COLLECTED_SECONDS = (sys.executable, str(Path(__file__).with_name("collecting_bot.py"))), 0.03
Messages = dict[Member, Message]


async def _fights(site: load.Site, members: list[Member], game: str, only: str | None) -> Messages:
    """A fight for each member, against an ogre that lasts the run. The game's seeds take turns. Returns the boards."""
    ask, boards = site.discord.ask, {}
    for gm, seed in zip(members, cycle([only] if only else game_named(game).book.seeds.entries)):
        await ask(gm, "campaign set", game=game)
        await ask(gm, "character new", name="Tester")
        await ask(gm, "seed", archetype=seed)
        boards[gm] = await ask(gm, "fight start")
        await ask(gm, "fight join")
        await ask(gm, "fight add", monsters="ogre", stats="hp 9999")
        await ask(gm, "fight next")
        if (game, seed.lower()) == ("5e", "sorcerer"):  # Or its cantrip would ask each time.
            await site.discord.pick(gm, await site.discord.click(gm, boards[gm], "Act"), "Options", "Fire damage")
    return boards


async def _next_round(site: load.Site, sides: list[Messages]) -> list[Messages]:
    """A 5e character has one action a turn. Returns the panels, once the bot is idle."""

    async def panel(gm: Member, board: Message) -> tuple[Member, Message]:
        for _ in range(2):
            await site.discord.ask(gm, "fight next")
        return gm, await site.discord.click(gm, board, "Act")

    panels = [dict(await asyncio.gather(*(panel(*each) for each in boards.items()))) for boards in sides]
    await asyncio.sleep(_TURNS_DRAWN_SECONDS)
    return panels


async def _attack(site: load.Site, gm: Member, panel: Message) -> None:
    """What the panel offers first, which for a 5e caster is a cantrip."""
    exchange = await site.discord.tap(gm, panel, panel.body["components"][-1]["components"][0]["label"])
    result = await exchange.message(1)
    if "Ogre" not in result.text or result.private:
        raise RuntimeError(f"A wrong reply to an attack: {result.text}\n{site.process.log}")


async def _collect(site: load.Site, seconds: float = _COLLECTED_SECONDS) -> None:
    """Left to itself, one collection of both games' garbage would fall on whichever burst sets it off."""
    os.kill(site.process.pid, signal.SIGUSR1)
    await asyncio.sleep(seconds)


async def _at_once(site: load.Site, panels: Messages) -> tuple[float, float]:
    """Milliseconds for one tap, and for that with its board. Each pays for collecting its own garbage."""
    await _collect(site, 10 * _COLLECTED_SECONDS)
    before = load.cpu_milliseconds(site)
    await asyncio.gather(*(_attack(site, *each) for each in panels.items()))
    await _collect(site)
    answered = load.cpu_milliseconds(site)
    await asyncio.sleep(_BOARDS_DRAWN_SECONDS)
    return (answered - before) / _FIGHTS, (load.cpu_milliseconds(site) - before) / _FIGHTS


async def _one_by_one(site: load.Site, sides: list[Messages]) -> list[float]:
    """For each side, milliseconds for one tap with its board. The sides take turns, tap by tap."""
    await _collect(site, 10 * _COLLECTED_SECONDS)
    spent = [0.0, 0.0]
    for pair in zip(*(panels.items() for panels in sides), strict=True):
        for side, each in enumerate(pair):
            before = load.cpu_milliseconds(site)
            await _attack(site, *each)
            await asyncio.sleep(_ONE_BOARD_SECONDS)
            spent[side] += load.cpu_milliseconds(site) - before
    return [total / _FIGHTS for total in spent]


def _print_row(name: str, rounds: list[list[float]]) -> None:
    old, new = (mean(side) for side in zip(*rounds, strict=True))
    low, _, high = quantiles(b / a for a, b in rounds)
    print(f"| {name} | {old:.2f} ms | {new:.2f} ms | {new / old:.2f} ({low:.2f} to {high:.2f}) |", flush=True)


async def main(folder: Path, only: str | None = None) -> None:
    gms = [replace(each, manages=True) for each in members_of(2 * _FIGHTS, 2 * _FIGHTS, 1)]
    async with load.site(folder, gms, _BOT) as site:
        sides = [
            await _fights(site, gms[:_FIGHTS], "swords-and-magic", only),
            await _fights(site, gms[_FIGHTS:], "5e", only),
        ]
        await _one_by_one(site, await _next_round(site, sides))  # To warm up.
        bursts: list[list[tuple[float, float]]] = []
        singles = []
        for number in range(_ROUNDS):
            panels, order = await _next_round(site, sides), -1 if len(bursts) % 2 else 1
            if number % 4 == 3:
                singles.append(await _one_by_one(site, panels))
            else:
                bursts.append([await _at_once(site, each) for each in panels[::order]][::order])
    print("| The Attack tap | Swords & Magic | 5e | Ratio (quartiles of the rounds) |\n|---|---|---|---|")
    for part, name in enumerate((f"{_FIGHTS} tables at once", "The same, with their boards")):
        _print_row(name, [[side[part] for side in each] for each in bursts])
    _print_row("One table at a time, with its board", singles)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), *sys.argv[1:]))
