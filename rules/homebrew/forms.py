"""One monster, weapon or piece of goods from a few short answers, for a GM on a phone."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from rules.content.book import Book
from rules.content.encounters import with_stats
from rules.content.installed import installed_packs
from rules.content.money import GP, read_coins
from rules.content.monsters import ROLLS_LESS, Monster
from rules.errors import RuleError
from rules.homebrew.installing import entries_of, pack_named
from rules.homebrew.reading import Draft, draft_of
from rules.names import Index, fold, words

PACK = "Homemade"


class Question(NamedTuple):
    label: str
    example: str


_PRICE, _WEIGHT = Question("Price", "4 gp"), Question("Weight in pounds", "2")
QUESTIONS = {
    "monster": {
        "name": Question("Name", "Frost Wolf"),
        "cr": Question("Challenge rating", "2, or 1/2"),
        "stats": Question("Figures that differ from its CR's", "hp 22 ac 15 attack 18 damage 9"),
        "modifiers": Question("Resistances", "resist cold 5, vulnerable fire"),
    },
    "weapon": {
        "name": Question("Name", "Ice Pick"),
        "damage": Question("Damage", "1d6 piercing"),
        "kind": Question("Simple or martial, and hands", "simple light (or one, two, ranged)"),
        "price": _PRICE,
        "weight": _WEIGHT,
    },
    "goods": {
        "name": Question("Name", "Snowshoes"),
        "price": _PRICE,
        "weight": _WEIGHT,
        "modifiers": Question("Modifiers while it is worn", "+2 survival"),
    },
}
OTHER_STATS = Question("Figures", "hp 7 ac 15 attack 4 damage 1d6+2")
"""In a game with no XR."""
KINDS = Index("form", {kind: kind for kind in QUESTIONS}, {"item": "goods", "gear": "goods", "creature": "monster"})
_SECTIONS = {"monster": "monsters", "weapon": "weapons", "goods": "goods"}
_KIND_WORDS = {
    **{word: ("category", word) for word in ("simple", "martial")},
    **{word: ("hands", word) for word in ("light", "one", "two", "ranged")},
    **{"1": ("hands", "one"), "2": ("hands", "two")},
}


def _weight(text: str) -> float:
    found = re.fullmatch(r"([0-9]{0,9}\.?[0-9]{1,9}) ?([a-z]*)\.?", re.sub(r",(?=[0-9]{3}\b)", "", fold(text)))
    if not found or found[2] not in ("", "lb", "lbs", "pound", "pounds"):
        raise RuleError("Give the weight in pounds, such as 2 or 0.5.")
    amount = round(float(found[1]), 4)
    return int(amount) if amount.is_integer() else amount


def _price(text: str) -> float:
    """In gold, which is also what a bare number means."""
    copper = read_coins(text if re.search(r"[^\W\d]", text) else f"{text} gp")
    if copper is None or copper < 0:
        raise RuleError("Give the price in coins, such as 4 gp or 1 gp 5 sp.")
    return copper / GP if copper % GP else copper // GP


def _keys(kind: str, answers: Mapping[str, str], book: Book) -> dict[str, Any]:
    keys: dict[str, Any] = {"modifiers": answers["modifiers"]} if "modifiers" in answers else {}
    if "price" in answers:
        keys["price_gp"] = _price(answers["price"])
    if "weight" in answers:
        keys["weight_lb"] = _weight(answers["weight"])
    if found := re.fullmatch(r"(.+?)(?:,? ([a-z]{4,}.*))?", fold(answers.get("damage", ""))):
        keys |= {"damage": found[1]} | ({"damage_type": found[2]} if found[2] else {})
    for word in words(answers.get("kind", "")):
        if word not in _KIND_WORDS and word not in ("hand", "hands", "handed", "and", "weapon"):
            raise RuleError(
                f'"{word[:40]}" is no kind of weapon. Give simple or martial, and light, one, two or ranged.'
            )
        keys |= dict([_KIND_WORDS[word]] if word in _KIND_WORDS else [])
    if kind == "monster" and book.is_other_game:
        made = with_stats(book.built_in, None, "New", answers.get("stats", ""))
        figures = made.model_dump(include={"hp", "ac", "damage", "damage_dice", "primary_dc"}, exclude_none=True)
        keys = ({"cr": fold(answers["cr"]).removeprefix("cr").strip()} if "cr" in answers else {}) | figures | keys
        keys["attack"] = made.attack - ROLLS_LESS
    elif kind == "monster":
        cr = f"cr {fold(answers['cr']).removeprefix('cr')}" if "cr" in answers else ""
        made = with_stats(book.built_in, Monster(name="New"), "New", f"{cr} {answers.get('stats', '')}")
        usual = Monster(name="New", cr=made.cr, role=made.role).model_dump(mode="json")
        figures = {key: value for key, value in made.model_dump(mode="json").items() if value != usual[key]}
        role = {"role": made.role} if made.role != "balanced" else {}
        keys = {"cr": int(made.cr) if made.cr.is_integer() else made.cr} | role | figures | keys
    return keys


def answered(book: Book, kind: str, answers: Mapping[str, str]) -> Draft:
    """The pack of all that was made by forms, with this entry. One of the same name gives way to it."""
    given = {name: text for name, text in answers.items() if text.strip()}
    entry = {given.get("name", ""): _keys(kind, given, book)}
    [(key, keys)] = draft_of({"name": PACK, _SECTIONS[kind]: entry}).entries.items()
    shelf = installed_packs(book)
    pack = pack_named(shelf, PACK) or PACK
    old = entries_of(shelf.packs.get(pack, {}))
    kept = {
        (s, name): each
        for (s, name), each in old.items()
        if (s, "".join(words(name))) != (key[0], "".join(words(key[1])))
    }
    return Draft(pack, kept | {key: keys})
