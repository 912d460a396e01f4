"""One monster, weapon or piece of goods from a few short answers, for a GM on a phone."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from rules.content.book import Book
from rules.content.encounters import stats_as_keys
from rules.content.installed import entries_of, installed_packs
from rules.content.money import GP, read_coins
from rules.errors import RuleError
from rules.homebrew.installing import pack_named
from rules.homebrew.reading import ParsedPack, read_entries
from rules.names import fold, index_of, squashed, words

PACK = "Homemade"


class FormField(NamedTuple):
    label: str
    example: str | None
    """None is the game's own example of a monster's stats."""


_PRICE, _WEIGHT = FormField("Price", "4 gp"), FormField("Weight in pounds", "2")
FIELDS = {
    "monster": {
        "name": FormField("Name", "Frost Wolf"),
        "cr": FormField("Challenge rating", "2, or 1/2"),
        "stats": FormField("Its own figures", None),
        "modifiers": FormField("Resistances", "resist cold 5, vulnerable fire"),
    },
    "weapon": {
        "name": FormField("Name", "Ice Pick"),
        "damage": FormField("Damage", "1d6 piercing"),
        "kind": FormField("Simple or martial, and hands", "simple light (or one, two, ranged)"),
        "price": _PRICE,
        "weight": _WEIGHT,
    },
    "goods": {
        "name": FormField("Name", "Snowshoes"),
        "price": _PRICE,
        "weight": _WEIGHT,
        "modifiers": FormField("Modifiers while it is worn", "+2 survival"),
    },
}
KINDS = index_of("form", FIELDS, {"item": "goods", "gear": "goods", "creature": "monster"})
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
    if kind == "monster":
        keys |= stats_as_keys(book.built_in, fold(answers.get("cr", "")).removeprefix("cr"), answers.get("stats", ""))
    return keys


def answered(book: Book, kind: str, answers: Mapping[str, str]) -> ParsedPack:
    given = {name: text for name, text in answers.items() if text.strip()}
    return with_entry(book, kind, given.get("name", ""), _keys(kind, given, book))


def with_entry(book: Book, kind: str, name: str, given: dict[str, Any]) -> ParsedPack:
    """The pack of all that was made by forms, with this entry. One of the same name gives way to it."""
    [(key, keys)] = read_entries({kind: {name: given}}).items()
    installed = installed_packs(book)
    pack = pack_named(installed, PACK) or PACK
    old = entries_of(installed.packs.get(pack, {}))
    kept = {(s, other): each for (s, other), each in old.items() if (s, squashed(other)) != (key[0], squashed(key[1]))}
    return ParsedPack(pack, kept | {key: keys})
