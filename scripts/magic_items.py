"""Writes 5e's magic items from a copy of the SRD 5.2.1 in Markdown, and checks them against a second.

python scripts/magic_items.py MARKDOWN_COPY/magic-items.md JSON_COPY/MagicItem.json

Rarity, attunement, charges, bonuses and tables of spells are read here. The rest is in magic_item_rules.toml.
"""

import csv
import json
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from fifth_equipment import DATA, Row, toml_value

RULES = Path(__file__).with_name("magic_item_rules.toml")
PRICES = {"common": 100, "uncommon": 400, "rare": 4000, "very rare": 40_000, "legendary": 200_000}
ENERGIES = ("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder")
USUAL_ARMS = ("Longsword", "Chain Mail")
SPELLS = tomllib.loads((DATA / "spells.toml").read_text(encoding="utf-8"))


def arms(file: str) -> list[Row]:
    rows = csv.DictReader((DATA / file).read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["category"] != "unarmed"]


def made_from(heading: str) -> list[str]:
    """From such as `Armor (Any Medium or Heavy, Except Hide Armor)`."""
    if heading.startswith("Staff"):
        return ["Quarterstaff"]
    if not (found := re.match(r"(Armor|Weapon) \((?!Any Ammunition)(.+?)\)", heading)):
        return []
    wanted, _, unwanted = found[2].partition(", Except ")
    rows = arms("armor.csv" if found[1] == "Armor" else "weapons.csv")
    if wanted == "Any Melee Weapon":
        names = [row["name"] for row in rows if row["hands"] != "ranged"]
    elif wanted.startswith("Any "):
        names = [row["name"] for row in rows if row["category"] in wanted.lower() and row["name"] != unwanted]
    else:
        names = re.split(r",? or |, ", wanted)
    return sorted(names, key=lambda name: name not in USUAL_ARMS)


def read(heading: str, text: str) -> Row:
    """The keys that an item's heading and text give."""
    rarity = re.search(r", (Common|Uncommon|Rare|Very Rare|Legendary|Artifact)", heading)
    who = re.search(r"Attunement by an? (.+)\)", heading)
    charges = re.search(r"(?:has|have|starts with|of its) (\d+) charges", text)
    regains = re.search(r"regains? (\d+d\d+(?: \+ \d+)?) expended charges", text)
    plus = re.search(r"\+(\d) bonus to attack rolls and damage rolls made with this magic weapon", text)
    return {
        "category": "magic",
        "rarity": rarity and rarity[1].lower(),
        "attunement": "Attunement" in heading,
        "attuned_by": who and re.split(r",? or |, ", who[1].replace("Spellcaster", "spellcaster")),
        "made_from": made_from(heading),
        "plus": plus and int(plus[1]),
        "charges": charges and int(charges[1]),
        "regains": regains and regains[1].replace(" ", ""),
        "when_empty": re.search(r"last charge, roll 1d20\. On a 1,", text) and "may break",
        "consumed": heading.startswith("Potion") and "drunk",
        "weight_lb": heading.startswith("Potion") and 0.5,
    }


def spell_powers(text: str, given: Row) -> dict[str, Row]:
    """Those of its table of spells and charges, or else those that are `given`."""
    table = text.partition("Charge Cost")[2].partition("</table>")[0]
    listed = re.findall(r"<td>([A-Z][^<(]*?)(?: \((?:level (\d))?[^)]*\))?</td>\s*<td>(\d+)", table)
    listed = [(name, "", "1") for name in given["spells"]] if "spells" in given else listed
    dc, found = re.search(r"\(save DC (\d+)\)", text), {}
    for name, tier, cost in listed:
        power = {
            "casts": name,
            "dc": dc and int(dc[1]),
            "at_tier": tier and int(tier),
            "uses": given.get("daily") and "1",
        }
        found[name] = {key: each for key, each in power.items() if each} | ({} if cost == "1" else {"costs": int(cost)})
        for charges in range(2, given.get("most_charges", 1) + 1) if cost == "1" else ():
            level = SPELLS[name].get("tier", 1) + charges - 1
            found[f"{name}, level {level}"] = found[name] | {"at_tier": level, "costs": charges}
    return found


def kinds(given: Row) -> Iterator[Row]:
    rows = given.get("kinds", [["", ""]])
    for label, value, *rarity in [[each.title(), each] for each in ENERGIES] if rows == "energies" else rows:
        filled = json.dumps(given).replace("{kind}", label).replace("{value}", str(value))
        yield json.loads(filled) | dict(zip(["rarity"], rarity, strict=False))


def items(source: str, rules: Row) -> Iterator[tuple[str, Row]]:
    entries = re.findall(r"\n#### (.+)\n+_(.+)_\n((?s:.*?))(?=\n#### |\Z)", source.partition("Magic Items A–Z")[2])
    texts = {name: (heading, re.sub("[*_]", "", text)) for name, heading, text in entries}
    print("Not listed:", "; ".join(name for name in texts if name not in rules))
    for title, rule in rules.items():
        for given in kinds({"summary": rule} if isinstance(rule, str) else rule):
            heading, text = texts[given.get("like", title)]
            row = read(heading, text) | given
            drink = {"Drink": {"harmless": True} | given["drink"]} if "drink" in given else {}
            row["powers"] = spell_powers(text, given) | given.get("powers", {}) | drink
            share = given.get("price_share", 0.5 if row["consumed"] else 1)
            row["price_gp"] = int(PRICES.get(row["rarity"], 0) * share)
            own = ("name", "like", "kinds", "spells", "daily", "most_charges", "drink", "price_share")
            yield given.get("name", title), {key: each for key, each in row.items() if each and key not in own}


def compare(rows: dict[str, Row], second_copy: Path) -> None:
    """Prints each rarity or need for attunement in which the second copy differs."""
    theirs = {each["fields"]["name"]: each["fields"] for each in json.loads(second_copy.read_bytes())}
    for name in (shared := [name for name in rows if name in theirs]):
        ours = (rows[name]["rarity"].replace(" ", "-"), rows[name].get("attunement", False))
        if ours != (other := (theirs[name]["rarity"], theirs[name]["requires_attunement"])):
            print(f"{name}: {ours} here, {other} in the second copy")
    print(f"{len(shared)} of {len(rows)} items have the same name in both copies.")


def main(source: Path, second_copy: Path) -> None:
    rules = tomllib.loads(RULES.read_text(encoding="utf-8"))
    ordinary = rules.pop("gear")
    rows = dict(items(source.read_text(encoding="utf-8"), rules))
    lines = [f"{json.dumps(name)} = {toml_value(row)}" for name, row in (rows | ordinary).items()]
    (DATA / "more_goods.toml").write_text("\n".join(["# Made by scripts/magic_items.py.", "", *lines, ""]), "utf-8")
    compare(rows, second_copy)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
