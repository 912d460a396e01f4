"""Checks the figures in 5e's spells.toml against fetched copies of the SRD 5.2.1.

    uv run python scripts/spell_figures.py COPY.md [COPY.md ...]

Each copy is the chapter of spells in Markdown. With --print, it prints the first copy's figures as TOML instead.
"""

import argparse
import json
import re
import tomllib
from pathlib import Path
from typing import Any

SPELLS = Path(__file__).parent.parent / "rules/games/fifth_edition/data/spells.toml"
_LAID_OUT = ("Fire Storm", "Wall of Ice")
"""Their caster arranges their area, which can run on beyond their range."""
_KIND = re.compile(r"(?:Level (\d) (\w+)|(\w+) Cantrip) \(([^)]+)\)")
_LABELS = "Casting Time|Range|Components?|Duration"
_DURATION = re.compile(r".*?(?:instantaneous|special|dispelled(?: or triggered)?|\d+ \w+)")
_MISPRINTS = {"’": "'", "Thunderwavea": "Thunderwave"}
_TAKES = {"bonus action": "bonus", "reaction": "reaction"}
_SEVERAL = {"a pair of": 2, "four": 4}
_MILE = 5280

Figures = dict[str, Any]


def _line(label: str, text: str) -> str:
    found = re.search(rf"{label}: *(.+?) *(?:\n|(?:{_LABELS}):|$)", text)
    return found[1].lower() if found else ""


def _feet(reach: str) -> int | None:
    """None for what reaches further than a map does."""
    if found := re.fullmatch(r"(\d+) feet", reach):
        return int(found[1])
    return {"self": 0, "touch": 5, "1 mile": _MILE}.get(reach)


def _lasts(duration: str) -> str | None:
    if duration.startswith("until dispelled"):
        return "until removed"
    found = re.search(r"\d+ (round|minute|hour|day)s?", duration)
    return found[0] if found else None


def _price(materials: str) -> int:
    """`four ivory strips worth 50+ gp each` come to 200."""
    several = next((number for word, number in _SEVERAL.items() if word in materials), 1)
    return sum(int(gp) * (several if each else 1) for gp, each in re.findall(r"(\d+)\+ gp( each)?", materials))


def _materials(components: str) -> Figures:
    """Whatever is named before `consumes` is used up."""
    used, _, kept = components.replace(",", "").rpartition("consumes")
    parts = {"used_up_gp": used, "kept_gp": kept}
    return {key: _price(text) for key, text in parts.items()}


def _figures(kind: re.Match[str], text: str) -> Figures:
    time, reach, duration = (_line(label, text) for label in ("Casting Time", "Range", "Duration"))
    duration = _DURATION.findall(duration)[0]  # In one copy, a few run on into the spell's text.
    casting_time = re.split(r",| or ritual| \(", time)[0]
    figures = {
        "school": (kind[2] or kind[3]).lower(),
        "classes": sorted(name.strip() for name in kind[4].split(",")),
        "ritual": "ritual" in time,
        "concentration": "concentration" in duration,
        "components": _line("Components?", text).partition("(")[0].strip().upper(),
        **_materials(_line("Components?", text)),
        "casting_time": casting_time,
        "takes": _TAKES.get(casting_time),
        "range": reach,
        "duration": re.sub(r"concentration,? ", "", duration),
        "lasts": _lasts(duration),
    }
    feet = {} if _feet(reach) is None else {"feet": _feet(reach)}
    return {"tier": int(kind[1] or 0)} | {key: value for key, value in figures.items() if value} | feet


def read_copy(path: Path) -> dict[str, Figures]:
    """Each spell's figures, by its name."""
    text = re.sub(r"[*_]", "", path.read_text(encoding="utf-8"))
    for wrong, right in _MISPRINTS.items():
        text = text.replace(wrong, right)
    sections = (section.partition("\n") for section in re.split(r"^#+ ", text, flags=re.MULTILINE))
    return {name.strip(): _figures(kind, body) for name, _, body in sections if (kind := _KIND.match(body.strip()))}


def differences(ours: dict[str, Figures], theirs: dict[str, Figures]) -> list[str]:
    found = [
        f"{name}: only in {'ours' if name in ours else 'the copy'}" for name in sorted(ours.keys() ^ theirs.keys())
    ]
    for name in sorted(ours.keys() & theirs.keys()):
        keys = {*theirs[name], "ritual", "concentration"}
        if theirs[name]["range"] == "self" or ours[name].get("delayed") or name in _LAID_OUT:
            keys.discard("feet")  # Ours is the reach of what the spell does, which only its text gives.
        for key in sorted(keys):
            if ours[name].get(key) != theirs[name].get(key):
                found.append(f"{name}: {key} is {ours[name].get(key)!r}, and the copy has {theirs[name].get(key)!r}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", type=Path, nargs="+")
    parser.add_argument("--print", action="store_true")
    given = parser.parse_args()
    if given.print:
        for name, figures in read_copy(given.copies[0]).items():
            print(f'\n["{name}"]', *(f"{key} = {json.dumps(value)}" for key, value in figures.items()), sep="\n")
        return 0
    ours = tomllib.loads(SPELLS.read_text(encoding="utf-8"))
    found = [f"{path.name}: {line}" for path in given.copies for line in differences(ours, read_copy(path))]
    print(*found, f"{len(ours)} spells, {len(found)} differences", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    raise SystemExit(main())
