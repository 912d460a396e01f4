"""Writes Swords & Magic's more_monsters.toml from the `oldmonsters` folder of a fetched copy of the book.

    uv run python scripts/old_monsters.py BOOK/oldmonsters

The rule: a creature keeps its challenge rating, and takes the role (balanced, skirmisher or brute) whose hit points in
the book's Monster Creation table are nearest to its old ones. That table then gives its figures.
"""

import argparse
import html
import json
import re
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
_HOLD = {"name": "Grappling", "escape": 0}
_BURNING = {"name": "On Fire", "bleeds": "1d6", "bleeds_type": "fire", "lasts": "1d4 rounds"}
_RAGING = {"modifiers": "+4 str and con, -2 ac", "lasts": "1 minute"}
_SWALLOWED = {"name": "Swallowed", "includes": ["Grappling"], "escape": 0, "bleeds": "2d8+8"}
_DRAINED = {"name": "Ability Damaged", "modifiers": "-1d4 con"}
_WEAKENED = {"name": "Ability Damaged", "modifiers": "-1d3 dex and con"}
_FEVER = {"name": "Filth Fever", "lasts": "1d3 days", "save": "fortitude", "save_at": "its end", "worsens": _WEAKENED}
_AURA: dict[str, Any] = {"when": "aura", "area": True, "shape": "emanation 10"}
_WHIRL = {"uses": "1", "per": "short rest", "against": "reflexes", "area": True}
_WHIRL_DICE = {"small": "1d4", "medium": "1d6", "huge": "2d8"}
_MASTERY = {"takes": "reaction", "targets": 0, "harmless": True, "effects": {"modifiers": "+1 attack and damage"}}
_OUT_OF_ITS_ELEMENT = "Out of its element it has −4 instead."
_MENACED = {"name": "Menaced", "modifiers": "-2 attack and ac and saves", "lasts": "1 day"}
_UNTIL_HIT = "Hitting the archon ends it."
_AGAINST_EVIL = "+2 deflection ac against evil, +2 resistance saves against evil"
_ENDS_REGENERATION = "Silver, and good weapons or spells, kill it for good."
_INK: dict[str, Any] = {"takes": "nothing", "uses": "1", "per": "short rest", "targets": 0, "harmless": True}
_INK |= {"effects": {"modifiers": "+50 miss chance"}}
_QUALITIES: dict[str, dict[str, Any]] = {
    "aura of menace": _AURA | {"against": "will", "shape": "emanation 20", "effects": _MENACED, "by_hand": _UNTIL_HIT},
    "magic circle against evil": {"modifiers": _AGAINST_EVIL, "by_hand": "Others within 10 ft have this too."},
    "teleport": {"summary": "Itself and 50 lb."},
    "earth glide": {"summary": "Swims through soil and stone."},
    "alternate form": {"summary": "Takes the shape of an animal."},
    "invisible in light": {"modifiers": "+5 attack and ac unless seen", "by_hand": "In the dark it is seen."},
    "ink cloud": _INK | {"by_hand": "Only in water. It hides all inside it. Remove it when the creature leaves."},
    "jet": {"summary": "Darts straight backwards through water."},
    "sprint": {"summary": "Charges at ten times its speed, once an hour."},
    "hold breath": {"summary": "Stays long under water."},
}
"""The special qualities that are applied, or told to the table."""
_ATTACKS: dict[str, dict[str, Any]] = {
    "trip": {"when": "hit", "against": "contest", "effects": {"name": "Prone"}},
    "improved grab": {"when": "hit", "against": "contest", "effects": _HOLD},
    "attach": {"when": "hit", "effects": _HOLD},
    "constrict": {"against": "contest", "usual_damage": 1, "effects": _HOLD},
    "rake": {"when": "hit", "only_for": "a grappled target", "against": "ac", "damage": {"dice": "1d6+2"}},
    "rend": {"when": "hit", "against": "ac", "damage": {"dice": "2d6+9"}},
    "pounce": {"summary": "Makes its attack at the end of a charge."},
    "powerful charge": {"recharge": 5, "against": "ac", "usual_damage": 2},
    "burn": {"when": "hit", "against": "reflexes", "effects": _BURNING},
    "rage": {"when": "struck", "targets": 0, "harmless": True, "uses": "1", "per": "short rest", "effects": _RAGING},
    "web": {
        "uses": "8",
        "against": "touch",
        "made": "ranged",
        "feet": 50,
        "effects": {"name": "Entangled", "escape": 0},
    },
    "disease": {"when": "hit", "against": "fortitude", "effects": _FEVER, "descriptors": ["disease"]},
    "stench": _AURA | {"against": "fortitude", "effects": {"name": "Nauseated", "lasts": "1d4 rounds"}},
    "fear aura": _AURA | {"against": "will", "effects": {"name": "Frightened", "lasts": "1 minute"}},
    "push": {"against": "contest", "pushes": 5},
    "whirlwind": _WHIRL,
    "vortex": _WHIRL | {"by_hand": "Only under water."},
    "earth mastery": _MASTERY | {"summary": "Use it when both are on the ground.", "by_hand": _OUT_OF_ITS_ELEMENT},
    "water mastery": _MASTERY | {"summary": "Use it when both are in water.", "by_hand": _OUT_OF_ITS_ELEMENT},
    "drench": {"summary": "Douses ordinary fires."},
    "trample": {"against": "reflexes", "area": True, "up_to": "medium", "damage": {"dice": "2d8", "on_miss": "half"}},
    "swallow whole": {"when": "hit", "only_for": "a grappled target", "against": "contest", "effects": _SWALLOWED},
    "blood drain": {"when": "hit", "only_for": "a grappled target", "effects": _DRAINED},
    "acid sting": {"when": "hit", "only_for": "a grappled target", "damage": {"dice": "1d4", "type": "acid"}},
    "acid spray": {
        "against": "fortitude",
        "area": True,
        "shape": "cone 10",
        "damage": {"dice": "1d4+2", "type": "acid"},
    },
    "electricity ray": {"against": "touch", "made": "ranged", "feet": 50, "usual_damage": 1},
}
"""Each special attack in this game's form. Its figures come from the creature's challenge rating."""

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
    senses = re.findall(r"(darkvision|blindsight|tremorsense) (\d+)", qualities.replace("blindsense", "blindsight"))
    keys = {
        "speeds": {way: int(feet) for way, feet in re.findall(r"(fly|swim|climb|burrow) (\d+)", speed)},
        "senses": {sense: int(feet) for sense, feet in senses},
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
    for immunities in re.findall(r"immunity to (.*?)(?:, (?!and|acid|cold|elec|fire|poison)|$)", qualities):
        found += [f"immune {each}" for each in (*_ELEMENTS, "poison") if each in immunities]
    found += [f"resist {kind} {amount}" for kind, amount in re.findall(rf"({'|'.join(_ELEMENTS)}) (\d+)", qualities)]
    found += [f"resist spells {amount}" for amount in re.findall(r"spell resistance (\d+)", qualities)]
    return ", ".join(each.strip() for each in found)


def _healing(qualities: str) -> dict[str, Any]:
    """Regeneration, which only the chain devil has, or fast healing."""
    if found := re.search(r"regeneration (\d+)", qualities):
        return {"regenerates": int(found[1]), "abilities.Regeneration": {"by_hand": _ENDS_REGENERATION}}
    found = re.search(r"fast healing (\d+)", qualities)
    return {"heals": int(found[1])} if found else {}


def _poison(name: str, size: str) -> dict[str, Any]:
    """Its second save costs as much as its first."""
    attribute, by_size = _POISONS.get(kind := name.split()[-1], ("", ""))
    lost = f"{by_size.split()[_SIZES.index(size)]} {attribute}" if attribute else _OTHER_POISONS[kind]
    first = {"name": "Ability Damaged", "modifiers": f"-{lost}"}
    later = {"name": "Poison", "lasts": "1 minute", "save": "fortitude", "save_at": "its end", "worsens": first}
    keys = {"when": "hit", "against": "fortitude", "effects": [first, later], "on_miss": {"effects": later}}
    return keys | {"descriptors": ["poison"]}


def _abilities(name: str, size: str, attacks: str) -> dict[str, dict[str, Any]]:
    """Those that `_ATTACKS` has are applied. The rest are named for the table."""
    found: dict[str, dict[str, Any]] = {}
    others = []
    for attack in re.findall(r"[a-z][a-z' -]+[a-z]", re.sub(r"\(.*?\)|\d\S*", ",", attacks.lower())):
        if attack == "poison":
            found["Poison"] = _poison(name, size)
        elif attack in ("whirlwind", "vortex"):
            found[attack.title()] = _ATTACKS[attack] | {"damage": {"dice": _WHIRL_DICE[size]}}
        elif attack == "web" and size in _SIZES[:4]:
            found["Web"] = _ATTACKS[attack] | {"up_to": _SIZES[_SIZES.index(size) + 1]}
        elif attack in _ATTACKS:
            found[attack.removeprefix("improved ").title()] = _ATTACKS[attack]
        else:
            others.append(attack)
    return found | ({"Special Attacks": {"by_hand": f"{', '.join(others).capitalize()}."}} if others else {})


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
        "subtypes": [each for each in ("archon", "fire", "chaotic", "evil", "good", "lawful") if each in kind],
        "hit_dice": hit_dice(block),
        **body(block),
        "modifiers": _protections(block["Special Qualities"].lower()),
    }
    keys |= {f'abilities."{title}"': each for title, each in _abilities(name, size, block["Special Attacks"]).items()}
    qualities = block["Special Qualities"].lower()
    keys |= _healing(qualities)
    keys |= {f'abilities."{title.title()}"': each for title, each in _QUALITIES.items() if title in qualities}
    return {key: value for key, value in keys.items() if value or key == "speed"}


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + " }"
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
