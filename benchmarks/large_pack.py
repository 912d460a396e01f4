"""What a pack at the limits costs everyone else: `python -m benchmarks.large_pack`."""

import asyncio
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks import load
from benchmarks.homebrew import starters
from benchmarks.population import populate
from benchmarks.stalls import HEADING, WATCHED, Case, measure
from rules.content.installed import texts_of
from rules.homebrew import reading, writing


def _pack(word: str) -> bytes:
    """2,000 entries, with as much prose as the file has room for."""
    entries = starters([a + b for a in "abcdefghij" for b in "abcdefghijklmnopqrst"])
    prose = {"races": "traits", "skills": "summary", "spells": "summary", "effects": "summary"}
    for (section, name), keys in entries.items():
        if section in prose:
            text = f"{name} {word * 80}"[:376].strip()
            keys[prose[section]] = [text] * 7 if section == "races" else text
    data = writing.write_pack("Marsh", texts_of(entries))
    assert len(entries) == reading.MAX_ENTRIES and 0.95 < len(data) / reading.MAX_BYTES <= 1, len(data)
    return data


async def main(folder: Path) -> None:
    gm = replace((await populate(folder, characters=40, servers=1))[0], manages=True)
    others = await populate(folder, 40, servers=20, first_server=1)
    first, second = _pack("reed "), _pack("moss ")
    print(HEADING)
    async with load.site(folder, others, WATCHED) as site:
        cases = [
            Case(gm, "homebrew add", {"file": site.discord.upload(first)}, "added"),
            Case(gm, "homebrew add", {"file": site.discord.upload(second)}, "updated", "an update"),
            Case(gm, "homebrew export", {"pack": "Marsh"}, "ready for"),
        ]
        within = [await measure(site, case) for case in cases]
    async with load.site(folder, others, WATCHED) as site:
        cases = [
            Case(gm, "sheet", {}, "Passive Perception", "first after a restart"),
            *(Case(gm, command, {"name": "a"}, "", completing="name") for command in ("check", "skill")),
            Case(gm, "homebrew list", {}, "Marsh"),
            Case(gm, "homebrew remove", {"pack": "Marsh"}, "removed"),
        ]
        within += [await measure(site, case) for case in cases]
    if not all(within):
        sys.exit(f"{within.count(False)} went over a limit.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
