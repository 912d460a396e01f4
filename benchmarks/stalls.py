"""What the largest commands cost everyone else: `python -m benchmarks.stalls [WORD]`, for the rows with that word."""

import asyncio
import json
import random
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks import load
from benchmarks.population import populate
from db.roster import MAX_CHARACTERS, Roster
from db.store import Store
from rules import transfer
from rules.character.model import (
    DESCRIPTION_LIMITS,
    MAX_CAREER,
    MAX_ITEMS,
    MAX_SKILLS,
    Build,
    Character,
    Description,
    Item,
    Purchase,
    Step,
)
from rules.games import sheet_of
from tests.support.books import BUILT_IN
from tests.support.launch import peak_megabytes
from tests.support.payloads import Member

_MEMBERS, _MOST_MS, _MOST_MB = 2000, 50, 300
WATCHED = (sys.executable, str(Path(__file__).with_name("watched_bot.py")))
HEADING = "| Command | Took (s) | Loop held (ms) | On a core (ms) | Slowest write elsewhere (ms) | Peak (MB) |\n"
HEADING += "|---" * 6 + "|"


class Case(NamedTuple):
    who: Member
    command: str
    options: dict[str, Any]
    says: str
    """Words of the right reply."""
    about: str = ""
    completing: str | None = None


def _score(skill: str) -> int:
    return 10 if BUILT_IN.skills.find(skill).scored else 1


def _at_the_limits(name: str) -> Character:
    """With just enough room left for the commands below."""
    rng = random.Random(name)
    skills = [skill.name for skill in BUILT_IN.skills.all.values() if not skill.ability]
    skills = [name for name in skills if BUILT_IN.skills.get(name)]
    skills += [f"Craft (trade number {n})" for n in range(MAX_SKILLS - len(skills))]
    spells = [name for name in skills if BUILT_IN.skills.find(name).spell]
    return Character(
        name=name,
        build=Build(scores=(14,) * 6, skills=tuple(Purchase(name=each, score=_score(each), paid=1) for each in skills)),
        career=(
            *(Step(kind="award", amount=10_000) for _ in range(10)),
            *(Step(kind="training", amount=0, skill=rng.choice(spells), cost=1, d20=1) for _ in range(MAX_CAREER - 20)),
        ),
        gear=tuple(Item(name=f"Thing {rng.randbytes(35).hex()}") for _ in range(MAX_ITEMS - 1)),
        description=Description(**{part: "word " * (limit // 5) for part, limit in DESCRIPTION_LIMITS.items()}),
    )


def _hoard(roster: Roster, characters: range, changes: int = 0) -> None:
    for number in characters:
        entry = roster.create(_at_the_limits(f"A {roster.user_id} {number}"), "Imported")
        for change in range(changes):
            entry = roster.save(entry, entry.character.but(default_name=change % 2 == 0), "Changed")


async def _fill(folder: Path, hoarder: Member, giants: list[Member]) -> None:
    """The hoarder has what release 1 allowed, which is more than a member can add today."""
    store = Store.at(folder / "sheetsmith.db")
    await store.open()
    with patch("db.roster.MAX_TEXT", sys.maxsize):
        for member, work in [
            (hoarder, partial(_hoard, characters=range(MAX_CHARACTERS - 1))),
            (hoarder, partial(_hoard, characters=range(MAX_CHARACTERS - 1, MAX_CHARACTERS), changes=100)),
            *((giant, partial(_hoard, characters=range(1))) for giant in giants),
        ]:
            await store.edit_member((member.guild_id, member.user_id), work)
    await store.close()


def _cases(site: load.Site, gm: Member, hoarder: Member, giant: Member, *others: Member) -> Iterator[Case]:
    yield Case(gm, "campaign set", {"budget": "10"}, "now have problems")
    yield Case(gm, "campaign set", {"xr": "50"}, "changed xr", "with every draft checked")
    yield Case(gm, "gm award", {"xr": 1}, "awards")
    yield Case(gm, "gm reroll", {}, "no recorded")
    yield Case(gm, "party", {}, "The party")
    hoard = partial(Case, hoarder, about="100 at the limits")
    yield hoard("character list", {}, "Your characters")
    yield hoard("privacy export", {}, "Everything")
    yield hoard("privacy delete", {}, "100 characters")
    yield hoard("sheet", {"character": "a"}, "", completing="character")
    yield hoard("roll", {"dice": "4d6"}, "4d6")
    yield hoard("hp", {"change": "-1"}, "damage")
    one = partial(Case, giant, about="one at the limits")
    yield one("sheet", {}, "Passive Perception")
    yield one("build", {}, "")
    yield one("buy", {"ability": "str 8"}, "Strength 8")
    yield one("character undo", {}, "Undone")
    yield one("skill", {"name": ""}, "", completing="name")
    yield one("cast", {"spell": ""}, "", completing="spell")
    yield one("attack", {"weapon": ""}, "", completing="weapon")
    yield one("gear remove", {"item": "thing"}, "", completing="item")
    yield one("gear add", {"item": "Lute"}, "Lute")
    first = "one at the limits, read for the first time"
    yield Case(others[0], "check", {"name": "stealth"}, "Stealth", first)
    yield Case(others[1], "attack", {}, "attacks", first)
    yield Case(others[2], "gear list", {}, "Thing", first)
    yield one("character export", {}, "ready for")
    export = transfer.export_character(sheet_of(BUILT_IN, _at_the_limits("Brought")))
    yield one("character import", {"file": site.discord.upload(export)}, "Imported")
    junk = b'{"format": 2, "character": [' + b"{}," * (transfer.MAX_IMPORT_BYTES // 3 - 20) + b"{}]}"
    yield Case(giant, "character import", {"file": site.discord.upload(junk)}, "file", "the largest file, of junk")
    fields = json.dumps({"format": 2, "character": {f"{number:070}": 0 for number in range(99_000)}}).encode()
    yield Case(giant, "character import", {"file": site.discord.upload(fields)}, "file", "99,000 unknown fields")
    yield Case(giant, "roll", {"dice": "10000d6" + "mi2" * 164}, "", "`10000d6` and 164 `mi2`")


async def measure(site: load.Site, case: Case) -> bool:
    """Prints a row, and returns whether it is within the limits. Members of other servers `/buy` all the while."""
    logged, start, waits = len(site.process.log), time.perf_counter(), []
    asking = asyncio.create_task(site.discord.ask(case.who, case.command, case.completing, **case.options))
    while not asking.done():
        sent = time.perf_counter()
        if not await load.buy(site, next(site.turns)):
            sys.exit(f"A bystander's /buy failed:\n{site.process.log}")
        waits.append(time.perf_counter() - sent)
        await asyncio.wait([asking], timeout=0.01)
    seconds, reply = time.perf_counter() - start, asking.result()
    if case.says not in reply.text or "error id" in reply.text or (case.completing and not reply.body["choices"]):
        sys.exit(f"A wrong reply to /{case.command}: {reply.body}\n{site.process.log[logged:]}")
    await asyncio.sleep(0.05)
    gaps = re.findall(r"^Held (\d+) (\d+)", site.process.log[logged:], re.MULTILINE)
    held, working = (max((int(gap[side]) for gap in gaps), default=0) for side in (0, 1))
    memory = peak_megabytes(site.process.pid)
    name = f"`/{case.command}`{' autocomplete' if case.completing else ''}{f', {case.about}' if case.about else ''}"
    print(f"| {name} | {seconds:.2f} | {held} | {working} | {max(waits) * 1000:.0f} | {memory:.0f} |", flush=True)
    return held <= _MOST_MS and memory <= _MOST_MB


async def main(folder: Path, word: str) -> None:
    crowd = await populate(folder, characters=2 * _MEMBERS, servers=1)
    server = crowd[0].guild_id
    others = await populate(folder, 40, servers=20, first_server=1)
    gm, hoarder, giants = replace(crowd[0], manages=True), Member(server, 1), [Member(server, n) for n in range(2, 7)]
    await _fill(folder, hoarder, giants)
    async with load.site(folder, others, WATCHED) as site:
        print(HEADING)
        cases = [case for case in _cases(site, gm, hoarder, *giants) if word in f"{case.command} {case.about}"]
        within = [await measure(site, case) for case in cases]
        workers = [round(peak_megabytes(pid)) for pid in site.process.workers()]
        print(f"The bot's peak is that of the run so far. The workers peaked at {workers} MB.")
        within += [peak <= _MOST_MB for peak in workers]
    if not all(within):
        sys.exit(f"{within.count(False)} went over {_MOST_MS} ms or {_MOST_MB} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), " ".join(sys.argv[1:])))
