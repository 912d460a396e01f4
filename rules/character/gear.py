"""Equipment: finding it by name, carrying it and wearing it."""

import re
from collections import Counter

from rules.character.model import MAX_ITEMS, MAX_QUANTITY, MAX_WANDS, Item, Wand
from rules.content.book import Book
from rules.content.equipment import Armor
from rules.content.modifiers import Modifier, modifiers_text
from rules.content.money import is_coin, read_coins, read_valuable
from rules.content.wares import CHARGES, Ware, read_measure
from rules.errors import RuleError
from rules.model import Value
from rules.names import any_number, called, clean_name, did_you_mean, fold, listing, tidy, words

Gear = tuple[Item, ...]
_MEASURES = (
    *("ft", "feet", "foot", "yards", "m", "meters", "metres"),
    *("lb", "lbs", "pounds", "kg", "day", "days", "pp", "gp", "sp", "cp"),
)
"""A number before one of these is part of a name, as in `30 ft of wire` or `25 gp pearls`."""


class Worn(Value, frozen=True):
    armor: Armor
    penalty: int
    plus: int = 0
    is_magic: bool = False


def stated_worth(book: Book, item: Item) -> int:
    """Of one, for a gem or the like whose name says it. A weapon, armor or spell has only the book's price."""
    valuable = None if book.ware(item.name) else read_valuable(item.name)
    ware = valuable and book.ware(valuable.name)
    return valuable.worth if valuable and not (ware and not ware.goods) else 0


def price_of(book: Book, item: Item) -> int:
    """Of the whole stack. 0 for what has none."""
    ware = book.ware(item.name)
    return ware.price_of(item.quantity) if ware else stated_worth(book, item) * item.quantity


def worn(book: Book, gear: Gear) -> list[Worn]:
    return [
        Worn(ware.armor, min(0, ware.armor.check_penalty + ware.masterwork), ware.plus, bool(ware.plus or ware.magic))
        for item in gear
        if item.worn and (ware := book.ware(item.name)) and ware.armor
    ]


def modifiers_as(ware: Ware | None, item: Item | None) -> tuple[Modifier, ...]:
    """Its own, and those that the book gives its kind."""
    return (ware.modifiers if ware else ()) + (item.modifiers if item else ())


def as_held(ware: Ware, item: Item | None) -> Ware:
    """A weapon that needs attunement is a plain one without it."""
    return Ware(ware.entry) if ware.needs_attuning and not (item and item.worn) else ware


def attuned(book: Book, gear: Gear) -> list[Item]:
    return [item for item in gear if item.worn and (ware := book.ware(item.name)) and ware.needs_attuning]


def wands(book: Book, item: Item) -> tuple[Wand, ...]:
    """One for each of the stack; none for an item that is no wand."""
    ware = book.ware(item.name)
    if not ware or ware.form != "Wand":
        return ()
    spells, number = ware.spells, min(item.quantity, MAX_WANDS)
    fresh = (Wand(spell=spells[index % len(spells)], charges=CHARGES) for index in range(len(item.wands), number))
    return (*item.wands[:number], *fresh)


def carried(book: Book, gear: Gear, text: str) -> Item | None:
    """The stack of that very thing: by the name as typed, or else by what the book takes the name to mean."""
    if exact := [item for item in gear if item.name == text]:
        return exact[0]
    ware = book.ware(text)
    names = {any_number(text), any_number(ware.name if ware else text)}
    alike = [item for item in gear if any_number(item.name) in names or (ware and book.ware(item.name) == ware)]
    alike.sort(key=lambda item: (fold(item.name) != fold(text), any_number(item.name) != any_number(text)))
    return alike[0] if alike else None


def _short_name(book: Book, item: Item) -> str:
    """`Sting` for `Sting (+1 Dagger)`, `ruby` for `ruby (50 gp)`, and `shield` for a buckler."""
    ware, valuable = book.ware(item.name), read_valuable(item.name)
    if ware and ware.armor and not ware.title:
        return "shield" if ware.armor.is_shield else "armor"
    return (ware.magic.name if ware.magic else ware.title) if ware else valuable.name if valuable else ""


def items_called(book: Book, gear: Gear, text: str) -> list[Item]:
    """What a player may mean by a name, or by part of one. `50 gp` never means `ruby (50 gp)`."""
    if item := carried(book, gear, text):
        return [item]
    if not fold(text) or is_coin(text) or read_coins(text):
        return []
    names = called(text, [item.name for item in gear])
    short = [item for item in gear if any_number(_short_name(book, item)) == any_number(text)]
    return short or [item for item in gear if item.name in names]


def find_item(book: Book, gear: Gear, text: str) -> Item:
    found = items_called(book, gear, text)
    if len(found) > 1:
        raise RuleError(f"You carry several of those. Did you mean {listing([i.name for i in found[:8]], 'or')}?")
    if not found:
        hint = did_you_mean(text, [item.name for item in gear]) or " /gear list shows what you have."
        raise RuleError(f'You carry no "{book.item_name(text)}".{hint}')
    return found[0]


def split_quantity(book: Book, gear: Gear, text: str, quantity: int | None = None) -> tuple[str, int | None]:
    """`10 daggers`, `arrows ×20`, `all torches` or `2 days of rations` as a name, and a number if one is given."""

    def is_known(name: str) -> bool:
        return bool(book.ware(name) or items_called(book, gear, name))

    if quantity is not None or carried(book, gear, text) or book.ware(text):
        return text, quantity
    if measured := read_measure(book, text):
        return measured[0].name, measured[1]
    typed = tidy(text)
    if found := re.fullmatch(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9}) ?[x×]? (.+)", typed):
        first, *rest = words(found[2]) or [""]
        plural = any(word.endswith("s") for word in (first, *rest))
        if first not in _MEASURES and (plural or is_known(found[2]) or read_valuable(found[2])):
            return found[2], int(found[1].replace(",", ""))
    if (found := re.fullmatch(r"(.+) (?:[x×] ?([0-9]{1,9})|\(([0-9]{1,9})\))", typed)) and is_known(found[1]):
        return found[1], int(found[2] or found[3])
    if (found := re.fullmatch(r"(?i)all (?:of )?(?:my |the )?(.+)", typed)) and items_called(book, gear, found[1]):
        return found[1], find_item(book, gear, found[1]).quantity
    if (found := re.fullmatch(r"(?i)(?:an?|one|my) (.+)", typed)) and is_known(found[1]):
        return found[1], 1
    return text, None


def replaced(gear: Gear, old: Item, new: Item | None) -> Gear:
    return tuple(kept for item in gear if (kept := new if item is old else item))


def check_quantity(quantity: int) -> None:
    if not 1 <= quantity <= MAX_QUANTITY:
        raise RuleError(f"A quantity runs from 1 to {MAX_QUANTITY:,}, and that makes {quantity:,}.")


def new_item(book: Book, text: str, quantity: int | None = 1, as_typed: bool = False) -> Item:
    """With no quantity, ammunition comes by the bundle.

    `as_typed` keeps a player's own word for it. Weapons and armor always take the book's spelling.
    """
    ware = book.ware(text)
    if quantity is None:
        quantity = ware.bundle if ware else 1
    check_quantity(quantity)
    own = as_typed and not (ware and (ware.weapon or ware.armor))
    name = clean_name(tidy(text).strip(" ,"), "An item's name") if own else book.item_name(text)
    return Item(name=name, quantity=quantity)


def put(book: Book, gear: Gear, new: Item) -> Gear:
    """Adds it, to a stack of the same thing if there is one. A pack of equipment is unpacked."""
    if (ware := book.ware(new.name)) and ware.goods and ware.goods.contains:
        for name, number in ware.goods.contains.items():
            had, piece = carried(book, gear, name), new_item(book, name, number * new.quantity)
            gear = _stacked(book, gear, piece.but(owned=number * new.owned, modifiers=had.modifiers if had else ()))
        return gear
    return _stacked(book, gear, new)


def _stacked(book: Book, gear: Gear, new: Item) -> Gear:
    old = carried(book, gear, new.name)
    if old is None and len(gear) >= MAX_ITEMS:
        raise RuleError(f"A character carries {MAX_ITEMS} items at most. Make room with /gear remove.")
    quantity = new.quantity + (old.quantity if old else 0)
    check_quantity(quantity)
    if quantity > MAX_WANDS and wands(book, new):
        raise RuleError(f"A character carries {MAX_WANDS} wands of a kind at most.")
    if old is None:
        return (*gear, new)
    if old.modifiers != new.modifiers:
        has = modifiers_text(old.modifiers) or "no modifiers"
        raise RuleError(
            f"Another {old.name} is carried already, with {has}. Two that differ need different names. "
            "To change that one, /gear remove it first."
        )
    merged = old.but(
        quantity=quantity,
        owned=old.owned + new.owned,
        spent=dict(Counter(old.spent) + Counter(new.spent)),
        wands=(*wands(book, old), *wands(book, new)) if old.wands or new.wands else (),
    )
    return replaced(gear, old, merged)


def take(book: Book, gear: Gear, item: Item, quantity: int) -> tuple[Gear, Item]:
    """The gear without so many of a stack, and those. What came free goes first, and what has most charges."""
    check_quantity(quantity)
    if quantity > item.quantity:
        raise RuleError(f"You carry {item.quantity:,} of {item.name}, which is fewer than {quantity:,}.")
    left, sticks = item.quantity - quantity, wands(book, item)
    pools = ware.rules.pools if (ware := book.ware(item.name)) and ware.rules else {}
    kept = Counter(item.spent) & Counter({name: most * left for name, most in pools.items()})
    rest = item.but(quantity=left, owned=min(item.owned, left), wands=sticks[:left], spent=dict(kept))
    taken = item.but(
        quantity=quantity, worn=False, owned=quantity, wands=sticks[left:], spent=dict(Counter(item.spent) - kept)
    )
    return replaced(gear, item, rest if left else None), taken


def add(book: Book, gear: Gear, text: str, quantity: int) -> Gear:
    return put(book, gear, new_item(book, text, quantity))


def remove(book: Book, gear: Gear, text: str, quantity: int | None = None) -> tuple[Gear, Item]:
    """As `take`, for a name as typed. `dagger` is not enough to part with a magic one."""
    name, number = split_quantity(book, gear, text, quantity)
    item = find_item(book, gear, name)
    asked, ware = book.ware(name), book.ware(item.name)
    if asked and ware and ware.is_special and ware != asked:
        raise RuleError(f'You carry no "{asked.name}". Did you mean {item.name}?')
    return take(book, gear, item, 1 if number is None else number)


def is_wearable(book: Book, item: Item) -> bool:
    ware = book.ware(item.name)
    if item.worn or item.modifiers or (ware and (ware.armor or ware.needs_attuning)):
        return True
    is_tool = ware and ware.goods and ware.goods.tool
    return bool(modifiers_as(book.ware(item.name), item)) and not is_tool


def to_wear(book: Book, gear: Gear, text: str) -> Item:
    """Of several things that a name may mean, only those that can be worn count."""
    wearable = tuple(item for item in items_called(book, gear, text) if is_wearable(book, item))
    return find_item(book, wearable or gear, text)


def wear(book: Book, gear: Gear, text: str) -> Gear:
    """Puts on or takes off. One suit of armor and one shield are worn at a time."""
    item = to_wear(book, gear, text)
    if not is_wearable(book, item):
        hint = did_you_mean(text, book.armor)
        raise RuleError(
            f"{item.name} is not the rulebook's armor or shield, and has no modifiers, so wearing it changes "
            f"nothing.{hint or ' An item gets modifiers when it is added, with /gear add.'}"
        )
    armor = book.armor_of(item.name)
    rivals = [other for other in gear if armor and (a := book.armor_of(other.name)) and a.is_shield == armor.is_shield]
    return tuple(o.but(worn=o is item and not item.worn) if o is item or o in rivals else o for o in gear)
