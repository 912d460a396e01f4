"""Writes 5e's weapons, armor and goods from a copy of the SRD 5.2.1 in Markdown, and checks them against a second.

python scripts/fifth_equipment.py MARKDOWN_COPY/equipment.md JSON_COPY/Item.json
"""

import csv
import json
import re
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from rules.content.money import GP, read_coins
from rules.names import Index
from rules.scores.attributes import ATTRIBUTE_INDEX

Row = dict[str, Any]
DATA = Path(__file__).parents[1] / "rules/games/fifth_edition/data"
AMMUNITION = {"Arrow": "Arrows", "Bolt": "Bolts", "Needle": "Needles", "Bullet": "Bullets, Firearm"}
FOCUSES = {"Arcane Focuses": "Arcane Focus", "Druidic Focuses": "Druidic Focus", "Holy Symbols": "Holy Symbol"}
TOOL_GROUPS = {"Gaming Set": "gaming sets", "Musical Instrument": "musical instruments"}
CATEGORIES = {
    **dict.fromkeys(("Acid", "Alchemist's Fire", "Antitoxin", "Holy Water", "Poison, Basic"), "alchemy"),
    **dict.fromkeys(("Clothes, Fine", "Clothes, Traveler's", "Costume", "Robe"), "clothing"),
    "Potion of Healing": "magic",
}


def table(text: str, title: str) -> list[list[str]]:
    """The rows under its heading. A row of one cell names the group that follows."""
    body = text.split(f"**{title}**\n\n<table>")[1].split("</table>")[0]
    rows = [re.findall(r"<t[dh][^>]*>(?:<em>)?(.*?)(?:</em>)?</t[dh]>", row, re.S) for row in body.split("<tr>")]
    return rows[2:]


def figures(weight: str, cost: str, bundle: int = 1) -> Row:
    number = weight.replace("½", ".5").partition(" ")[0]
    pounds = Fraction(number) if number[0].isdecimal() else 0
    copper = read_coins(cost)
    assert copper is not None, cost
    return {"price_gp": round(copper / GP / bundle, 4), "weight_lb": round(float(pounds) / bundle, 4)}


def grouped(rows: list[list[str]]) -> Iterator[tuple[list[str], list[str]]]:
    """Each row, with the words of its group's name."""
    group: list[str] = []
    for row in rows:
        if len(row) == 1:
            group = row[0].lower().split()
        else:
            yield group, row


def weapons(text: str) -> Iterator[Row]:
    for group, (name, damage, properties, mastery, weight, cost) in grouped(table(text, "Weapons")):
        names = re.findall(r"[A-Z][\w-]+", re.sub(r"\(.*?\)", "", properties))
        reach, versatile = (
            re.search(r"Range (\d+)/(\d+)(?:; (\w+))?", properties),
            re.search(r"\((1d\d+)\)", properties),
        )
        grip = "two" if "Two-Handed" in names else "light" if "Light" in names else "one"
        yield {
            **{"name": name, "category": group[0], "hands": "ranged" if "ranged" in group else grip},
            **{"damage": damage.split()[0], "damage_type": damage.split()[1].lower()},
            **{"versatile": versatile and versatile[1], "properties": ";".join(names), "mastery": mastery},
            **{"range_ft": reach and reach[1], "long_range_ft": reach and reach[2]},
            "ammunition": "Bullets, Sling" if name == "Sling" else reach and AMMUNITION.get(reach[3]),
            **figures(weight, cost),
            "is_item": "",
        }
    yield {"name": "Unarmed Strike", "category": "unarmed", "damage": 1, "is_item": "no"}


def armor(text: str) -> Iterator[Row]:
    for group, (name, ac, strength, stealth, weight, cost) in grouped(table(text, "Armor")):
        yield {
            **{"name": name, "category": group[0], "ac_bonus": int(ac.split()[0]) % 10},
            "max_dex": {"light": 30, "medium": 2, "heavy": 0}.get(group[0]),
            **{"check_penalty": 0, "strength": strength.partition(" ")[2]},
            "modifiers": "disadvantage stealth" if stealth == "Disadvantage" else "",
            **figures(weight, cost),
        }


def tools(text: str) -> Iterator[Row]:
    pattern = (
        r"\*\*([^*\n]+) \(([^)]+)\)\*\*\s+\*\*Ability:\*\* (\w+) \*\*Weight:\*\* (.+)\n.*\n?(?:\*\*Variants:\*\* (.+))?"
    )
    for found in re.finditer(pattern, text):
        name, cost, attribute, weight, variants = found.groups()
        group = TOOL_GROUPS.get(
            name, "artisan's tools" if found.start() < text.index("# Other Tools") else "other tools"
        )
        keys = {"category": "tools", "tool_group": group, "tool_ability": ATTRIBUTE_INDEX.find(attribute)}
        kinds = re.findall(r"(\w[\w -]*) \(([^,)]+)(?:, ([^)]+))?\)", variants) if variants else [(name, cost, weight)]
        for kind, price, pounds in kinds:
            title = kind if not variants else kind.title() + (" Set" if group == "gaming sets" else "")
            yield {"name": title, **keys, **figures(pounds or "—", price)}


def pack_contents(text: str, name: str, names: Index[str]) -> dict[str, int]:
    listed = text.split(f"{name} contains the following items: ")[1].split(".")[0]
    found = [re.fullmatch(r"(?:and )?(?:(\d+) )?(?:\w+ of )?(.+)", each) for each in listed.split(", ")]
    return {names.find(each[2].replace("Cases", "Case")): int(each[1] or 1) for each in found if each}


def goods(text: str) -> Iterator[Row]:
    gear = [row for row in table(text, "Adventuring Gear") if row[2] != "Varies" and "Spell Scroll" not in row[0]]
    names = Index("item", {row[0]: row[0] for row in gear})
    for name, weight, cost in gear:
        contents = {"contains": pack_contents(text, name, names)} if name.endswith(" Pack") else {}
        yield {"name": name, "category": CATEGORIES.get(name, "adventuring gear"), **figures(weight, cost), **contents}
    yield {"name": "Spellbook", "weight_lb": 3}
    for name, amount, _, weight, cost in table(text, "Ammunition"):
        yield {"name": name, "category": "ammunition", "bundle": int(amount), **figures(weight, cost, int(amount))}
    for title, kind in FOCUSES.items():
        for name, weight, cost in table(text, title):
            yield {"name": f"{kind} ({name.partition(' (')[0].lower()})", **figures(weight, cost)}
    yield from tools(text)
    for name, _, cost in table(text, "Mounts and Other Animals"):
        yield {"name": name, "category": "mounts", **figures("—", cost)}
    for name, weight, cost in table(text, "Tack, Harness, and Drawn Vehicles"):
        if cost and "per day" not in name:
            title = f"Saddle, {name}" if name in ("Exotic", "Military", "Riding") else name
            yield {"name": title, "category": "transport", **figures(weight, cost)}


def write_csv(name: str, rows: list[Row]) -> None:
    with (DATA / name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def toml_value(value: object) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {toml_value(each)}" for key, each in value.items()) + " }"
    return f"{value:g}" if isinstance(value, float) else json.dumps(value)


def compare(rows: list[Row], second_copy: Path) -> None:
    """Prints each price or weight in which the second copy differs."""
    items = {
        re.sub(r" \(\d.*", "", each["fields"]["name"]): each["fields"] for each in json.loads(second_copy.read_bytes())
    }
    shared = [row for row in rows if row["name"] in items and "price_gp" in row]
    for row in shared:
        ours = [round(row[key] * row.get("bundle", 1), 2) for key in ("price_gp", "weight_lb")]
        if ours != (theirs := [float(items[row["name"]][key]) for key in ("cost", "weight")]):
            print(f"{row['name']}: {ours} here, {theirs} in the second copy")
    print(f"{len(shared)} of {len(rows)} items are in both copies.")


def main(source: Path, second_copy: Path) -> None:
    text = source.read_text(encoding="utf-8")
    arms, suits, wares = list(weapons(text)), list(armor(text)), list(goods(text))
    write_csv("weapons.csv", arms)
    write_csv("armor.csv", suits)
    lines = [
        f"{json.dumps(row['name'])} = {toml_value({k: v for k, v in row.items() if k != 'name'})}" for row in wares
    ]
    (DATA / "goods.toml").write_text("\n".join(["# Made by scripts/fifth_equipment.py.", "", *lines, ""]), "utf-8")
    compare([*arms, *suits, *wares], second_copy)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
