"""Makes 5e's monsters.toml from two fetched copies of the SRD 5.2.1, with the reader of pasted stat blocks.

    uv run python scripts/monster_data.py OPEN5E_API DND_5E_SRD_MARKDOWN

The blocks are read from the second, as the first has lost its reactions and spell levels. monster_corrections.toml
is laid over them. Then each figure that differs from the first one's text or tables is printed.
"""

import argparse
import json
import re
import tomllib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from rules.content.monsters import Monster
from rules.content.pasted import Keys, Reading
from rules.errors import RuleError
from rules.games.fifth_edition.stat_blocks import read_stat_block
from rules.scores.attributes import NAMES

MONSTERS = Path(__file__).parent.parent / "rules/games/fifth_edition/data/monsters.toml"
CORRECTIONS = tomllib.loads(Path(__file__).with_name("monster_corrections.toml").read_text(encoding="utf-8"))
_HEAD = """\
# The SRD 5.2.1's creatures. What their abilities do is model-labelled. rules/content/monsters.py explains the keys.
# Made by scripts/monster_data.py: make a change in scripts/monster_corrections.toml, and run that again.
"""
_NEW_BLOCK = re.compile(r"^(?=#+ (?!Traits|Actions|Bonus Actions|Reactions|Legendary Actions)|.*Golden Lions)", re.M)
_TRAITS_IN_PASSING = {
    "Day in Lair": "Lair",
    "(hover)": "Hover",
    "unimpeded by magical": "Devil's Sight",
    "Advantage on saving throws against spells and other magical effects": "Magic Resistance",
    "requiring no spell components": "No Components",
    "requiring no Material components": "No Materials",
    "_Medium or Small": "Size",
    "requiring no Somatic or Material components": "No Gestures",
}
"""Rules that the reader passes over, in whole or in part, by some of their words."""
_AIMED_BY_SIGHT = re.compile(r"^\*\*_([^(.]+?)(?: \(.*?\))?\._\*\*.*(?:the \w+|\bit) can see", re.M)
_MISPRINTS = {"Long-strider": "Longstrider", "e/Day": "/Day", "First Failure ": "First Failure: "}


def _blocks(*files: Path) -> dict[str, str]:
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    for wrong, right in _MISPRINTS.items():
        text = text.replace(wrong, right)
    blocks = (block for block in _NEW_BLOCK.split(text) if re.search(r"\*\*(AC|Armor Class)", block))
    return {block.partition("\n")[0].strip("# "): block for block in blocks}


def _read(block: str, other: str, spells: list[str]) -> Reading:
    """Where the table of scores is garbled, the other copy's takes its place."""
    try:
        return read_stat_block(block, spells)
    except RuleError:
        scores = "\n".join(re.findall(r"^\|.*", other, re.MULTILINE))
        return read_stat_block(re.sub(r"<table>.*</table>", scores, block, flags=re.DOTALL), spells)


def _keep_duration(ability: Keys, remark: str) -> None:
    if "casts" in ability and re.search("24.hour", remark):
        ability["lasts"] = "1 day"


def _in_own_words(reading: Reading) -> Keys:
    """No sentence of the source stays. In a line of ours, {0} is the first number of the text that it stands for."""
    abilities, words = reading.keys.get("abilities", {}), CORRECTIONS["words"]
    for _, line in reading.unread:
        name, _, text = line.partition(": ")
        if ability := abilities.get(name):
            key = "summary" if ability.get("targets") == 0 and "effects" not in ability else "by_hand"
            own = words.get(f"{reading.name}/{name}", words.get(name))
            if own is None:
                raise SystemExit(f"monster_corrections.toml has no words for {reading.name}/{name}: {text}")
            time = re.search(r"\d+ (?:minute|hour)s?", text)
            own = own.format(*re.findall(r"\d+(?:d\d+)?", text), time=time and time[0])
            _keep_duration(ability, text)
            before = ability.pop("by_hand", "").removesuffix(text)
            ability[key] = f"{before} {own}".strip()
    for ability in abilities.values():
        if "casts" in ability and "summary" in ability:
            _keep_duration(ability, ability["summary"])
            [ability["summary"]] = [own for start, own in CORRECTIONS["remarks"].items() if start in ability["summary"]]
    return reading.keys


def _corrected(keys: Keys, changes: Keys) -> Keys:
    """`false` takes a key away."""
    merged = dict(keys)
    for key, change in changes.items():
        merged[key] = _corrected(keys.get(key, {}), change) if isinstance(change, dict) else change
    return {key: each for key, each in merged.items() if each is not False and each not in ("", [], {})}


def _languages(block: str) -> list[str]:
    found = re.search(r"\*\*Languages\*\* ([^<\n]*)", block)
    known = found[1].strip().replace(" ft.", " ft") if found and found[1].strip() not in ("None", "—") else ""
    for theirs, ours in CORRECTIONS["languages"].items():
        known = re.sub(rf"\({theirs}.*\)", f"({ours})", known)
    return known.split("; ") if known else []


def _monster(reading: Reading, block: str) -> Keys:
    keys = _in_own_words(reading)
    names = [*keys.get("abilities", ()), *(trait for phrase, trait in _TRAITS_IN_PASSING.items() if phrase in block)]
    shared = {name: CORRECTIONS["abilities"].get(name, {}) for name in names}
    keys = _corrected(keys, {"languages": _languages(block), "abilities": shared})
    for name in _AIMED_BY_SIGHT.findall(block.partition("# Actions")[2]):
        keys["abilities"][name]["needs_sight"] = True
    own = CORRECTIONS["monsters"].get(reading.name, {})
    modifiers = [*keys.get("modifiers", "").split(", "), own.get("modifiers")]
    keys = _corrected(keys, own)
    of_traits = [each.get("modifiers") for each in keys.get("abilities", {}).values()]
    keys = _corrected(keys, {"modifiers": ", ".join(each for each in modifiers if each and each not in of_traits)})
    Monster.model_validate({"name": reading.name, **keys})
    return keys


def _key(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else json.dumps(name, ensure_ascii=False)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _entry(name: str, keys: Keys) -> str:
    lines = [f"{key} = {_toml(each)}" for key, each in keys.items() if key != "abilities"]
    lines += [f"abilities.{_key(title)} = {_toml(each)}" for title, each in keys.get("abilities", {}).items()]
    return "\n".join(["", f"[{_key(name)}]", *lines, ""])


def _differences(ours: Keys, text: Keys, row: Keys) -> Iterator[tuple[str, object, object]]:
    """What, our figure, and the other copy's."""
    scores = [row[f"ability_score_{name.lower()}"] for name in NAMES.values()]
    yield "scores", ours["scores"], scores
    yield "cr", Fraction(ours["cr"]), Fraction(row["challenge_rating"])
    for key, column in {"ac": "armor_class", "hp": "hit_points", "type": "type", "speed": "walk"}.items():
        yield key, ours[key], row[column] or 0
    for kind in ("fly", "swim", "climb", "burrow"):
        yield kind, ours.get("speeds", {}).get(kind), row[kind] or None
    for kind in ("darkvision", "blindsight", "tremorsense", "truesight"):
        yield kind, ours.get("senses", {}).get(kind), row[f"{kind}_range"] or None
    yield "initiative", ours["bonuses"]["initiative"], row["initiative_bonus"]
    for (key, name), score in zip(NAMES.items(), scores, strict=True):
        yield f"{key} save", ours["bonuses"].get(f"{key} save", score // 2 - 5), row[f"saving_throw_{name.lower()}"]
    for column in (column for column in row if column.startswith("skill_bonus_")):
        skill = column.removeprefix("skill_bonus_").replace("_", " ")
        yield skill, ours["bonuses"].get(skill), row[column]
    yield (
        "modifiers left out",
        set(),
        set(text.get("modifiers", "").split(", ")) - {"", *ours.get("modifiers", "").split(", ")},
    )
    for name, ability in text.get("abilities", {}).items():
        for key in ability.keys() & {"against", "bonus", "dc", "damage", "recharge", "takes", "series", "shape"}:
            yield f"{name}, {key}", ours["abilities"].get(name, {}).get(key), ability[key]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=Path)
    parser.add_argument("second", type=Path)
    given = parser.parse_args()
    sections, tables = given.first / "data/raw_sources/srd_5_2/sections", given.first / "data/v2/wizards-of-the-coast"
    rows, spells = (
        {row["fields"]["name"]: row["fields"] for row in json.loads((tables / "srd-2024" / file).read_bytes())}
        for file in ("Creature.json", "Spell.json")
    )
    texts = _blocks(sections / "13_monsters_az.md", sections / "14_animals.md")
    blocks = _blocks(*(given.second / file for file in ("monsters-A-Z.md", "animals.md", "magic-items.md")))
    made = {
        name: _monster(_read(blocks[name], texts.get(name, ""), list(spells)), blocks[name]) for name in sorted(rows)
    }
    MONSTERS.write_text(_HEAD + "".join(_entry(*each) for each in made.items()), encoding="utf-8")
    checked = 0
    for name, keys in made.items():
        text = read_stat_block(texts[name], spells).keys if name in texts else {}
        for what, ours, theirs in _differences(keys, text, rows[name]):
            checked += bool(ours or theirs)
            if ours != theirs:
                print(f"{name}, {what}: {ours} here, and {theirs} there")
    print(f"{len(made)} monsters written, and {checked:,} figures compared.")


if __name__ == "__main__":
    main()
