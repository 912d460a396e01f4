"""What cannot be picked afresh: what the GM has banned, and homebrew that has been removed."""

from collections.abc import Iterable

from rules.character.campaign import HouseRules
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.installed import Key
from rules.content.origins import item_entries
from rules.errors import RuleError


def why_not(book: Book, rules: HouseRules, keys: Iterable[Key]) -> str:
    """Empty if these entries may be picked."""
    for section, name in keys:
        if name in rules.banned:
            return f"{name} is banned in this campaign. Pick another; /campaign show lists the bans."
        if book.is_withdrawn(section, name):
            return f"{name} is no longer in this server's homebrew, so only those who have it can use it. Pick another."
    return ""


def require_offered(book: Book, rules: HouseRules, keys: Iterable[Key]) -> None:
    if why := why_not(book, rules, keys):
        raise RuleError(why)


def require_item(book: Book, rules: HouseRules, name: str) -> None:
    require_offered(book, rules, _item_keys(book, name))


def offers_item(sheet: Sheet, name: str) -> bool:
    return not why_not(sheet.book, sheet.today.rules, _item_keys(sheet.book, name))


def _item_keys(book: Book, name: str) -> list[Key]:
    return [("", book.item_name(name)), *item_entries(book, name)]


def banned_held(sheet: Sheet) -> list[str]:
    """One problem for each banned race, seed or item that a draft has."""
    banned, build, book = sheet.rules.banned, sheet.build, sheet.book
    if not banned or not sheet.character.is_draft:
        return []
    ways = {build.race: "Pick another with /race", build.seed: "Take another with /seed, or use /character new"}
    for item in sheet.character.gear:
        for _, name in _item_keys(book, item.name):
            ways.setdefault(name, "Drop it with /gear remove")
    return [f"{name} is banned in this campaign. {way}." for name, way in ways.items() if name in banned]
