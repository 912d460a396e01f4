"""The weapons that a character has at hand, each as its item makes it."""

from functools import lru_cache

from rules.character import gear
from rules.character.model import Item
from rules.content.entries import Weapon
from rules.content.modifiers import Modifier
from rules.content.wares import Ware
from rules.games.swords_and_magic.sheet import SwordsSheet as Sheet
from rules.names import fold
from rules.play.sources import of_weapon


class Wielded(Weapon):
    """One of the book's weapons under its item's name. Its `modifiers` are those of attacks with it."""

    made_as: str

    @property
    def base(self) -> str:
        return self.made_as


@lru_cache(maxsize=512)
def _wielded(ware: Ware, name: str, modifiers: tuple[Modifier, ...]) -> Weapon:
    assert ware.weapon
    own = of_weapon(ware, modifiers)
    if not own and not ware.title:
        return ware.weapon
    return Wielded.model_construct(**vars(ware.weapon), made_as=ware.weapon.name).but(name=name, modifiers=own)


def _quality(weapon: Weapon) -> float:
    return sum(each.size for each in weapon.modifiers if not each.when)


@lru_cache(maxsize=2)
def _carried(sheet: Sheet) -> list[tuple[Item, Ware, Weapon]]:
    """The best first."""
    found = [
        (item, ware, _wielded(ware, item.name, gear.modifiers_as(ware, item)))
        for item, ware in sheet.wares
        if ware and ware.weapon
    ]
    return sorted(found, key=lambda each: -_quality(each[2]))


def at_hand(sheet: Sheet) -> list[Weapon]:
    """The weapons that are carried, the best first, and a worn shield."""
    shields = [sheet.book.weapons.entries[piece.armor.weapon] for piece in sheet.worn if piece.armor.weapon]
    return [weapon for _, _, weapon in _carried(sheet)] + shields


def find_weapon(sheet: Sheet, text: str, besides: Weapon | None = None) -> Weapon:
    """By its own name, by its kind, or by the shield that serves as it. `besides` is in the other hand."""
    book, asked = sheet.book, sheet.book.ware(text)
    free = [each for each in _carried(sheet) if each[2] != besides or each[0].quantity > 1] or _carried(sheet)
    kind = book.weapons.get(text)
    for _, ware, weapon in free:
        if (ware.weapon == kind) if kind else (ware == asked or fold(text) == fold(ware.title) != ""):
            return weapon
    if asked and asked.weapon:
        untitled = [w for _, ware, w in free if (ware.weapon, ware.plus) == (asked.weapon, asked.plus)]
        return next(iter(untitled if asked.plus else ()), _wielded(asked, asked.name, asked.weapon.modifiers))
    if besides and fold(text) in {fold(ware.title) for _, ware, weapon in _carried(sheet) if weapon == besides} - {""}:
        return besides
    worn = [piece.armor.weapon for piece in sheet.worn if piece.armor.weapon and fold(text) == "shield"]
    return book.weapons.find(
        next(iter(worn), asked.armor.weapon if asked and asked.armor and asked.armor.weapon else text)
    )
