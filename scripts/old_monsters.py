"""Writes Swords & Magic's more_monsters.toml from the `oldmonsters` folder of a fetched copy of the book.

    uv run python scripts/old_monsters.py BOOK/oldmonsters

The rule: a creature keeps its challenge rating, and takes the role (balanced, skirmisher or brute) whose hit points in
the book's Monster Creation table are nearest to its old ones. That table then gives its figures.
"""

import argparse
import html
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from rules.content.monsters import Monster
from rules.content.outcomes import CreatureType

TARGET = Path(__file__).parent.parent / "rules/games/swords_and_magic/data/more_monsters.toml"
HEADER = """\
# The animals, vermin and others that companions, forms and summons need, and that the book's bestiary lacks.
# scripts/old_monsters.py writes this file, and states its rule. Names and figures are Open Game Content (see NOTICE).
"""
_IN_THE_BESTIARY = ("Dire Wolf", "Deinonychus", "Roc", "Bat Swarm", "Rat Swarm")
_OTHERS = re.compile(
    r"(Small|Medium|Huge|Greater|Elder) \w+ Elemental|(Adult|Elder) Arrowhawk|(Bearded|Bone|Chain) Devil"
    r"|Bebilith|Dretch|Hellcat|Hezrou|Imp|Lantern Archon|Lemure|Quasit|Vrock"
)
_RENAMED = {"Constrictor Snake": "Constrictor", "Giant Constrictor Snake": "Giant Constrictor"}
_ALIASES = {"Light Horse": ["horse"], "Heavy Warhorse": ["warhorse"], "Small Viper": ["snake", "viper"]}
_ELEMENTS = ("acid", "cold", "electricity", "fire", "sonic")
_SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan", "colossal")
_POISONS = {
    "Centipede": ("dex", "1 1d2 1d3 1d4 1d6 1d8 2d6"),
    "Scorpion": ("con", "1 1d2 1d3 1d4 1d6 1d8 1d10"),
    "Spider": ("str", "1d2 1d3 1d4 1d6 1d8 2d6 2d8"),
}
"""The attribute that each damages, and by how much at each size."""
_OTHER_POISONS = {"Viper": "1d6 con", "Bee": "1d4 con", "Wasp": "1d6 dex", "Imp": "1d4 dex", "Quasit": "1d4 dex"}
_OTHER_POISONS |= {"Bebilith": "1d6 con", "Devil": "1d6 str"}
_DOUBLE_LATER = ("Imp", "Quasit", "Bebilith", "Devil")
"""Those whose poison's second save costs two dice."""
_WHIRL_DICE = {"small": "1d4", "medium": "1d6", "huge": "2d8"}
_FORMS = tomllib.loads(Path(__file__).with_name("old_monster_abilities.toml").read_text(encoding="utf-8"))
_SUBTYPES = ("archon", "air", "earth", "fire", "water", "aquatic", "chaotic", "evil", "good", "lawful")
_PLAIN_SENSES = {"scent": ("scent", 30), "keen scent": ("scent", 180), "blindsense,": ("blindsense", 30)}
"""Those whose range the line leaves out."""

Block = dict[str, str]
"""An old stat block, by the label of each line."""


def _text(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def _name(heading: str) -> str:
    """`BEAR, BLACK` is Black Bear, and `Monstrous Spider, Huge` is Huge Spider."""
    heading = re.sub(r" \(.*|^Monstrous |^Snake, |, 1st-Level Warrior", "", heading).title()
    name = " ".join(reversed(heading.split(", ")))
    return _RENAMED.get(name, name)


def blocks(folder: Path) -> Iterator[tuple[str, Block]]:
    """A table with several creatures names them in its first row. Any other is named by the line before it."""
    for path in sorted(folder.glob("Monsters*.html")):
        page = path.read_text(encoding="utf-8", errors="replace")
        for table in re.finditer(r"(?is)<table.*?</table>", page):
            rows = [
                [_text(cell) for cell in re.findall(r"(?is)<t[dh].*?</t[dh]>", row)]
                for row in re.findall(r"(?is)<tr.*?</tr>", table[0])
            ]
            first = next((n for n, row in enumerate(rows) if row and row[0].startswith("Hit Dice")), None)
            if not first:
                continue
            before = [line for line in map(_text, re.split(r"(?i)<br>|</?p>", page[: table.start()][-800:])) if line]
            for column, heading in enumerate(rows[0][1:] if first > 1 else before[-1:], 1):
                lines = {row[0].rstrip(": "): row[column] for row in rows[first:] if len(row) > column}
                yield _name(heading), lines | {"Kind": rows[first - 1][column].lower()}


def body(block: Block) -> dict[str, Any]:
    """How it moves and senses, and what one who takes its form gets."""
    speed, qualities = block["Speed"].lower(), block.get("Special Qualities", "").lower()
    on_land, armor = re.match(r"(\d+) ?ft", speed), re.search(r"\+(\d+) natural", block["Armor Class"])
    scores = re.findall(r"(?:Str|Dex|Con|Int|Wis|Cha) ?(\d*)", block.get("Abilities", ""))
    ranged = re.findall(r"(darkvision|blindsight|blindsense|tremorsense) (\d+)", qualities)
    senses = {sense: int(feet) for sense, feet in ranged}
    senses |= {sense: feet for words, (sense, feet) in _PLAIN_SENSES.items() if words in qualities}
    senses |= {"darkvision": 60} if "vermin" in block["Kind"] else {}
    senses |= {"low-light vision": 0} if re.search("low-? ?light|animal|archon", qualities + block["Kind"]) else {}
    keys = {
        "speeds": {way: int(feet) for way, feet in re.findall(r"(fly|swim|climb|burrow) (\d+)", speed)},
        "senses": senses,
        "scores": [int(score or 0) for score in scores[:6]],
        "natural_armor": int(armor[1]) if armor else 0,
    }
    return {"speed": int(on_land[1]) if on_land else 0} | {key: value for key, value in keys.items() if value}


def hit_dice(block: Block) -> int:
    found = re.match(r"(\d+)d", block["Hit Dice"])
    return int(found[1]) if found else 1


def _protections(qualities: str) -> str:
    found = [
        f"resist weapons {amount}" + (f" unless {past}" if past else "")
        for amount, past in re.findall(r"damage reduction (\d+)/ ?([a-z ]*)", qualities.replace(" and magic", ""))
    ]
    found += ["resist weapons 10 unless magic"] if "10/evil and magic" in qualities else []
    for immunities in re.findall(r"immunity to (.*?)(?:, (?!and|acid|cold|elec|fire|poison)|$)", qualities):
        found += [f"immune {each}" for each in (*_ELEMENTS, "poison") if each in immunities]
    found += [f"resist {kind} {amount}" for kind, amount in re.findall(rf"({'|'.join(_ELEMENTS)}) (\d+)", qualities)]
    found += [f"resist spells {amount}" for amount in re.findall(r"spell resistance (\d+)", qualities)]
    return ", ".join(each.strip() for each in found)


def _healing(qualities: str) -> dict[str, Any]:
    """Regeneration, which only the chain devil has, or fast healing."""
    if found := re.search(r"regeneration (\d+)", qualities):
        return {"regenerates": int(found[1])}
    found = re.search(r"fast healing (\d+)", qualities)
    return {"heals": int(found[1])} if found else {}


def _poison(name: str, size: str) -> dict[str, Any]:
    attribute, by_size = _POISONS.get(kind := name.split()[-1], ("", ""))
    lost = f"{by_size.split()[_SIZES.index(size)]} {attribute}" if attribute else _OTHER_POISONS[kind]
    first = {"name": "Ability Damaged", "modifiers": f"-{lost}"}
    second = first | {"modifiers": f"-2{lost[1:]}"} if kind in _DOUBLE_LATER else first
    later = {"name": "Poison", "lasts": "1 minute", "save": "fortitude", "save_at": "its end", "worsens": second}
    keys = {"when": "hit", "against": "fortitude", "effects": [first, later], "on_miss": {"effects": later}}
    return keys | {"descriptors": ["poison", "injury"]}


def _by_body(attack: str, name: str, size: str, level: int) -> dict[str, Any]:
    """The keys of a special attack that follow from the creature's size and Hit Dice."""
    place = _SIZES.index(size)
    smaller, larger = _SIZES[max(place - 1, 0)], _SIZES[min(place + 1, len(_SIZES) - 1)]
    if attack in ("whirlwind", "vortex"):
        return {"damage": {"dice": _WHIRL_DICE[size]}, "uses": str(max(1, level // 2)), "up_to": smaller}
    if attack in ("improved grab", "constrict") and name.endswith(("Octopus", "Squid")):
        return {"up_to": _SIZES[-1]}
    if attack == "improved grab":  # As in the bestiary, one that is Medium holds its own size.
        return {"up_to": max(smaller, min(size, "medium", key=_SIZES.index), key=_SIZES.index)}
    return {"up_to": {"web": larger}.get(attack, smaller)} if attack in ("web", "trample", "swallow whole") else {}


def _abilities(name: str, size: str, block: Block) -> dict[str, dict[str, Any]]:
    """A special attack with no form in old_monster_abilities.toml is an error."""
    found: dict[str, dict[str, Any]] = {}
    own, line = _FORMS["creatures"].get(name, {}), block["Special Attacks"].lower().replace("–", "-")
    for attack, dice in re.findall(r"([a-z][a-z' -]+[a-z]) ?(\d+d\d+(?:[+-]\d+)?)?", line):
        title = attack.removeprefix("improved ").title()
        if attack == "poison":
            found[title] = _poison(name, size)
        elif not attack.startswith(("spell-like", "summon")):  # Those are among its own.
            found[title] = keys = _FORMS["attacks"][attack] | _by_body(attack, name, size, hit_dice(block))
            keys |= {"damage": {"dice": dice} | keys.get("damage", {})} if dice else {}
    qualities = block["Special Qualities"].lower()
    found |= {title.title(): each for title, each in _FORMS["qualities"].items() if title in qualities}
    found |= {title: found.get(title, {}) | keys for title, keys in own.items()}
    if "Constrict" in found:
        found["Grab"] |= {"damage": found["Constrict"]["damage"]}
    if "Rake" in found:
        found["Pounce"] = {"recharge": 5, "series": ["attack", "Rake"], "summary": "On a charge."}
    return found


def converted(name: str, block: Block) -> dict[str, Any]:
    rating = re.match(r"\d+(/\d+)?", block["Challenge Rating"].replace("⁄", "/"))
    old_hp = re.search(r"\((\d+) hp", block["Hit Dice"])
    assert rating and old_hp, name
    cr = rating[0].replace("1/10", "1/8") if rating[1] else int(rating[0])
    role = min(
        ("balanced", "skirmisher", "brute"),
        key=lambda role: abs(Monster.model_validate({"name": name, "cr": cr, "role": role}).hp - int(old_hp[1])),
    )
    size, kind = block["Kind"].split(" ", 1)
    keys = {
        "aliases": _ALIASES.get(name),
        "cr": cr,
        "role": role,
        "size": size,
        "type": next(each for each in get_args(CreatureType) if kind.startswith(each)),
        "subtypes": [each for each in _SUBTYPES if each in kind],
        "hit_dice": hit_dice(block),
        **body(block),
        "modifiers": _protections(block["Special Qualities"].lower()),
    }
    keys |= _healing(block["Special Qualities"].lower())
    keys |= {f'abilities."{title}"': each for title, each in _abilities(name, size, block).items()}
    return {key: value for key, value in keys.items() if value or key == "speed"}


def toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key) if ' ' in key else key} = {toml(each)}" for key, each in value.items())
        return "{ " + ", ".join(pairs) + " }"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    entries = []
    for name, block in sorted(dict(blocks(parser.parse_args().folder)).items()):
        is_natural = re.match(r"\w+ (animal|vermin)(?!.*swarm)", block["Kind"]) and name not in _IN_THE_BESTIARY
        if is_natural or _OTHERS.fullmatch(name):
            lines = (f"{key} = {toml(value)}\n" for key, value in converted(name, block).items())
            entries.append(f'\n["{name}"]\n' + "".join(lines))
    TARGET.write_text(HEADER + "".join(entries), encoding="utf-8")


if __name__ == "__main__":
    main()
