"""Gear, coins and load in plain words."""

from functools import lru_cache

from rules.character import gear
from rules.character.model import Item
from rules.character.sheet import Sheet
from rules.content.modifiers import modifiers_text
from rules.content.money import coins_text
from rules.content.wares import Ware
from rules.play.hero import Hero


@lru_cache(maxsize=1024)
def pounds(weight: float) -> str:
    return f"{weight:,.2f}".rstrip("0").rstrip(".") + " lb"


def price_text(ware: Ware) -> str:
    """Of what is bought at a time."""
    if ware.price is None:
        return "no price"
    price = coins_text(ware.price * ware.bundle) if ware.price else "free"
    return f"{price} for {ware.bundle}" if ware.bundle > 1 else price


def item_text(sheet: Sheet, item: Item) -> str:
    ware, sticks = gear.ware_of(sheet.book, item), () if sheet.scores_only else gear.wands(sheet.book, item)
    notes = ["worn"] if item.worn else []
    if item.worn and ware and ware.armor and not sheet.scores_only:
        notes.append(f"+{ware.armor.ac_bonus + ware.plus} AC")
    if sticks and ware:
        notes += [f"{f'{each.spell} ' if ware.goods else ''}{each.charges}" for each in sticks]
        notes[-1] += " charges" if sticks[-1].charges != 1 else " charge"
    if item.modifiers:
        notes.append(modifiers_text(item.modifiers)[:200])
    number = f" ×{item.quantity:,}" if item.quantity > 1 else ""
    return f"{item.name}{number} ({', '.join(notes)})" if notes else item.name + number


def load_text(hero: Hero) -> str:
    load = hero.load
    if load.level == "overloaded":
        return f"{pounds(load.pounds)}, overloaded (past {pounds(load.limits[-1])})"
    limit = next(limit for limit in load.limits if load.pounds <= limit)
    return f"{pounds(load.pounds)}, {load.level} (up to {pounds(limit)})"


def holdings(hero: Hero) -> dict[str, str]:
    """The purse and the load. Other games have their own weights, and a purse only if they use it."""
    sheet = hero.sheet
    purse = {"Purse": coins_text(sheet.character.coins)}
    if sheet.scores_only or not sheet.build.scores:
        return purse if sheet.character.coins else {}
    return purse | {"Load": load_text(hero)}


def worth(sheet: Sheet) -> int:
    return sum(gear.price_of(sheet.book, item) * item.quantity for item in sheet.character.gear)
