"""What the shop has, by category or by a half-typed name."""

import re
from collections.abc import Collection, Iterator
from typing import get_args

from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.equipment import Goods
from rules.content.wares import FORM_PRICES, Form, Ware, scroll_of
from rules.names import did_you_mean, fold, matches, words

_FORMS: dict[str, Form] = {f"{form.lower()}s": form for form in FORM_PRICES}
_GOODS = [each for each in get_args(Goods.model_fields["category"].annotation) if each != "magic"]
SHELVES = ("weapons", "armor", *_GOODS, *_FORMS, "magic")
_TOP_TIERS = {"Potion": 3, "Scroll": 9, "Wand": 4}
_FILLERS = ("a", "an", "of", "some", "ft", "feet", "foot", "day", "days", "set", "pair")


def _is_stocked(form: Form, spell: Spell) -> bool:
    """What the book's feats can make. Any other is sold to whoever names it."""
    can_be_brewed = spell.harmless and bool(spell.targets) and spell.range != "personal"
    return spell.tier <= _TOP_TIERS[form] and (form != "Potion" or can_be_brewed)


def _priced(book: Book, names: list[str]) -> Iterator[Ware]:
    return (ware for name in names if (ware := book.ware(name)) and ware.price is not None)


def shelf(book: Book, name: str) -> list[Ware]:
    if form := _FORMS.get(name):
        spells = sorted(book.spells.values(), key=lambda spell: (spell.tier, spell.name))
        if book.pack.magic_prices:
            held = _priced(book, sorted(each for each in book.goods if form in each.split()))
            return [scroll_of(book, spell) for spell in spells] if form == "Scroll" else list(held)
        return [Ware(spell, form=form, tier=spell.tier) for spell in spells if _is_stocked(form, spell)]
    if name == "armor":
        return list(_priced(book, list(book.armor)))
    names = book.weapons.entries if name == "weapons" else [n for n, g in book.goods.items() if g.category == name]
    return [ware for ware in _priced(book, sorted(names)) if (ware.magic or ware.entry).name in names]


def nearest(book: Book, text: str, banned: Collection[str] = ()) -> str:
    """A question for a name that the book lacks, with the wares that its writer may have meant."""
    names, typed = list(book.items.offered(banned)), fold(text)
    if re.search(r"\bscrolls?\b" if book.pack.magic_prices else r"\b(?:potion|scroll|wand)s?\b", typed):
        held = [ware.name for ware in suggested(book, text) if ware.form and ware.entry.name not in banned]
        return f" Did you mean {held[0]}?" if held else ""
    telling = " ".join(word for word in words(typed) if word not in _FILLERS and not word.isdecimal())
    return did_you_mean(text, names) or (did_you_mean(telling, names) if telling else "")


def suggested(book: Book, text: str) -> list[Ware]:
    """`+1 lo` offers magic weapons and armor, and `potion cu` potions."""
    typed, found = fold(text), []
    if quality := re.match(r"(\+[1-5]|masterwork|mwk?)\b ?(.*)", typed):
        arms = {name: fold(name) for name in (*book.weapons.entries, *book.armor)}
        found = [f"{quality[1]} {name}" for name in matches(quality[2], arms)]
    elif held := re.match(r"(?:spell )?(potion|scroll|wand)s?\b(?: of?\b)? ?(.*)", typed):
        stocked = {ware.entry.name: fold(ware.entry.name) for ware in shelf(book, f"{held[1]}s") if ware.form}
        found = [f"{held[1]} of {name}" for name in matches(held[2], stocked)]
    elif typed[2:]:
        found = [ware.name for ware in shelf(book, "potions") if typed in fold(ware.name)]
    if re.search(r"\bheal(?:ing|th)?\b|\bcure\b", typed):
        found.insert(0, f"{form[0] if (form := re.search('scroll|wand', typed)) else 'potion'} of cure wounds")
    plain = book.items.suggest(text)
    names = [text, *found, *plain] if quality or held else [text, *plain[:15], *found, *plain[15:]]
    return list({ware.name: ware for name in names if (ware := book.ware(name))}.values())[:25]
