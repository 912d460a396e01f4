"""What a battle map costs, in a usual fight and at the limits: `python -m benchmarks.maps`."""

import asyncio
import io
import random
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from PIL import Image, ImageFilter

from benchmarks import load
from benchmarks.population import populate
from benchmarks.stalls import HEADING, WATCHED, Case, measure
from cogs.maps.files import MAX_BYTES
from rules.engine.grid.squares import column_name
from tests.support.launch import peak_megabytes
from tests.support.maps import picture, vtt
from tests.support.payloads import Member

_MOVES, _BURST = 10, 10


def _ground(width: int, height: int) -> bytes:
    """Fine detail everywhere, which packs worse than any drawn map."""
    noise = Image.merge("RGB", [Image.effect_noise((width, height), 90) for _ in range(3)])
    noise.filter(ImageFilter.BoxBlur(1)).save(saved := io.BytesIO(), "JPEG", quality=80)
    return saved.getvalue()


def _pillars(width: int, height: int, segments: int, sides: int) -> list[list[tuple[float, float]]]:
    """Scattered, so that sight runs far and meets many. The top rows are left clear to walk in."""
    rng, found = random.Random(25), []
    for _ in range(segments // sides):
        x, y = rng.randrange(width) + 0.5, rng.randrange(4, height) + 0.5
        turns = (0.4 * 1j ** (4 * n / sides) for n in range(sides + 1))
        found.append([(x + each.real, y + each.imag) for each in turns])
    return found


async def _fight(site: load.Site, gm: Member, players: Sequence[Member], monsters: str) -> None:
    await site.discord.ask(gm, "fight start", monsters=monsters)
    for player in players:
        await site.discord.ask(player, "fight join")


async def _quiet(site: load.Site) -> int:
    """Waits until the board rests. Returns how many pictures it has been given since the last call."""
    drawn = 0
    while True:
        try:
            drawn += bool((await asyncio.wait_for(site.discord.edits.get(), 2.5)).files)
        except TimeoutError:
            return drawn


async def _usual(site: load.Site, gm: Member, players: Sequence[Member]) -> bool:
    discord = site.discord
    await _fight(site, gm, players, "15 goblins")
    file = vtt((40, 30), _pillars(40, 30, 1000, 20), image=_ground(4000, 3000))
    await discord.ask(gm, "map new", file=discord.upload(file))
    await discord.ask(gm, "map place", target="party", at="T2")
    answers, drawings, sizes = [], [], []
    for number in range(_MOVES):
        mover, column = players[number % len(players)], column_name(number + 5)
        await discord.ask(gm, "map place", target=f"<@{mover.user_id}>", at=f"{column}1")
        await _quiet(site)
        start = time.perf_counter()
        reply = await discord.ask(mover, "move", to=f"{column}2")
        if "moves" not in reply.text:
            sys.exit(f"A wrong reply to /move: {reply.text}")
        edit = await discord.edits.get()
        answers.append(1000 * (reply.arrived - start))
        drawings.append(1000 * (edit.arrived - reply.arrived))
        sizes.append(len(edit.files["map.jpg"]) / 1000)
    await _quiet(site)
    await asyncio.gather(*(discord.ask(gm, "move", to="away", who=f"goblin {number + 1}") for number in range(_BURST)))
    bursts = await _quiet(site)
    print(f"| 40×30, of {len(answers)} moves | Median | Worst |\n|---|---|---|")
    for name, values in {"Answer (ms)": answers, "Then the picture (ms)": drawings, "Picture (kB)": sizes}.items():
        print(f"| {name} | {median(values):.0f} | {max(values):.0f} |")
    print(f"A burst of {_BURST} moves drew {bursts}.\n")
    await discord.ask(gm, "fight end")
    return median(answers) <= 100 and median(drawings) <= 250 and max(sizes) < 500 and bursts == 1


def _at_the_limits(site: load.Site, gm: Member, player: Member) -> Iterator[Case]:
    upload = site.discord.upload
    file = vtt((100, 100), _pillars(100, 100, 20_000, 40), image=_ground(4000, 4000))
    yield Case(gm, "map new", {"file": upload(file)}, "100×100", "100×100, 20,000 segments, 50 tokens")
    yield Case(gm, "map mark", {"what": "difficult", "at": "A50-CV60"}, "Marked")
    yield Case(gm, "map mark", {"what": "door", "at": "A3"}, "Marked", "a door")
    yield Case(gm, "map place", {"target": "party", "at": "C1"}, "is at")
    yield Case(player, "move", {"to": "CV1"}, "ft away", "across the map")
    yield Case(player, "move", {"to": "away"}, "")
    yield Case(gm, "fight strike", {"attacker": "ogre 1", "target": f"<@{player.user_id}>"}, "", "out of reach")
    yield Case(gm, "map show", {}, "whole map")
    largest = picture((10_000, 10_000))
    yield Case(gm, "map new", {"file": upload(largest), "size": "100x100"}, "100×100", "100 megapixels")
    yield Case(gm, "map new", {"file": upload(largest[:-99]), "size": "9x9"}, "damaged", "the same, cut short")
    junk = b'{"a": [' + b"{}," * (MAX_BYTES // 3 - 9)
    yield Case(gm, "map new", {"file": upload(junk)}, "not a map", "50 MB of junk")


async def main(folder: Path) -> None:
    members = await populate(folder, characters=20, servers=1)
    others, gm = await populate(folder, 40, servers=20, first_server=1), replace(members[0], manages=True)
    async with load.site(folder, others, WATCHED) as site:
        within = [await _usual(site, gm, members[1:6])]
        await _fight(site, gm, members, "30 goblins, 10 ogres")
        print(HEADING)
        within += [await measure(site, case) for case in _at_the_limits(site, gm, members[1])]
        workers = [round(peak_megabytes(pid)) for pid in site.process.workers()]
        print(f"The workers peaked at {workers} MB.")
    if not all(within) or max(workers) > 500:
        sys.exit("Something went over its limit.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
