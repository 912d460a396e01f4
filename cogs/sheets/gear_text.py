"""Gear, coins and load in plain words."""

from rules.character import gear
from rules.character.model import Item
from rules.character.sheet import Sheet
from rules.content.modifiers import modifiers_text
from rules.content.money import coins_text
from rules.content.wares import Ware
from rules.engine.sheet_text import Line, SheetText


def price_text(ware: Ware) -> str:
    """Of what is bought at a time."""
    if ware.price is None:
        return "no price"
    price = coins_text(copper) if (copper := ware.price_of(ware.bundle)) else "free"
    return f"{price} for {ware.bundle}" if ware.bundle > 1 else price


def item_text(text: SheetText, item: Item) -> str:
    name = f"{item.name} ×{item.quantity:,}" if item.quantity > 1 else item.name
    notes = text.item_notes(item)
    if item.worn:
        ware = text.sheet.book.ware(item.name)
        notes = ["attuned" if ware and ware.needs_attuning else "worn", *notes]
    if item.modifiers:
        notes = [*notes, modifiers_text(item.modifiers)[:200]]
    return f"{name} ({', '.join(notes)})" if notes else name


def holdings(text: SheetText) -> list[Line]:
    """The purse, and what its game shows beside that. With nothing there, an empty purse is left off."""
    coins, others = text.sheet.character.coins, text.holdings()
    return [Line("Purse", coins_text(coins)), *others] if coins or others else []


def worth(sheet: Sheet) -> int:
    return sum(gear.price_of(sheet.book, item) for item in sheet.character.gear)
