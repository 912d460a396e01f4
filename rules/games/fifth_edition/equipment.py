"""Weapons, armor and magic items in words, and starting equipment, which follows a draft's picks."""

from collections import Counter
from typing import TYPE_CHECKING

from rules.character import gear
from rules.character.model import Character
from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.equipment import Armor, Weapon
from rules.content.money import GP
from rules.content.wares import Ware
from rules.errors import RuleError
from rules.names import listing

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet

_CHOSEN_TOOL = "chosen tool"


def weapon_facts(book: Book, weapon: Weapon) -> dict[str, str]:
    both_hands = f", or {weapon.versatile} in two hands" if weapon.versatile else ""
    names = (name for name in (*weapon.property_names, weapon.mastery) if name in book.properties)
    return {
        "kind": f"{weapon.category}, {'ranged' if weapon.hands == 'ranged' else 'melee'}",
        "damage": f"{weapon.damage} {weapon.damage_kind}{both_hands}",
        "range": f"{weapon.range_ft}/{weapon.long_range_ft or weapon.range_ft} ft" if weapon.range_ft else "",
        **{name: book.properties[name].summary for name in names},
    }


def armor_facts(armor: Armor) -> dict[str, str]:
    dex = {"light": " + Dex", "medium": f" + Dex (up to {armor.max_dex})"}.get(armor.category, "")
    return {
        "armor class": f"+{armor.ac_bonus}" if armor.is_shield else f"{10 + armor.ac_bonus}{dex}",
        "strength": f"{armor.strength}, or 10 ft slower" if armor.strength else "",
        "worn": ", ".join(map(str, armor.modifiers)),
    }


def ware_facts(book: Book, ware: Ware) -> dict[str, str]:
    if isinstance(spell := ware.entry, Spell):
        dc, bonus = book.pack.scrolls[spell.tier]
        return {"casts with": f"DC {dc}, attack +{bonus}", "needs": "the spell on your class's list"}
    found = {"bonus": f"+{ware.plus} to {'AC' if ware.armor else 'hit and damage'}" if ware.plus else ""}
    if rules := ware.rules:
        back = f", and {rules.regains} come back at dawn" if rules.regains else ""
        found |= {
            "rarity": rules.rarity or "",
            "attunement": f"by {listing(rules.attuned_by or ['anyone'], 'or')}" if rules.attunement else "",
            "can be": listing(rules.made_from, "or") if rules.made_from[1:] else "",
            "charges": f"{rules.charges}{back}" if rules.charges else "",
            "powers": ", ".join(rules.powers) if len(rules.powers) > 1 else "",
            "holds": ", ".join(f"{name} ×{n}" if n > 1 else name for name, n in rules.contains.items()),
        }
    return found


def unpacked(book: Book, name: str, quantity: int) -> Counter[str]:
    """An item, or what is in it if it is a pack."""
    goods = book.goods.get(name)
    contents = goods.contains if goods and goods.contains else {name: 1}
    return Counter({book.item_name(each): number * quantity for each, number in contents.items()})


def starting_gear(sheet: "FifthSheet") -> Counter[str]:
    found: Counter[str] = Counter()
    for gain in sheet.features:
        for name, quantity in gain.feature.gear.items():
            names = [name]
            if name == _CHOSEN_TOOL:
                own = (each for each in sheet.choices if each.gain.origin.source == gain.origin.source)
                names = [pick for each in own for pick in each.picks if pick in sheet.book.goods][:1]
            for each in names:
                found += unpacked(sheet.book, each, quantity)
    return found


def _topped_up(book: Book, items: gear.Gear, name: str, quantity: int) -> gear.Gear:
    """Armor is put on, if none of its kind is worn."""
    old = gear.carried(book, items, name)
    items = gear.put(book, items, gear.new_item(book, name, quantity).but(modifiers=old.modifiers if old else ()))
    armor = book.armor_of(name)
    if armor and all(each.armor.is_shield != armor.is_shield for each in gear.worn(book, items)):
        return gear.wear(book, items, name)
    return items


def reequipped(sheet: "FifthSheet") -> Character:
    """With the starting equipment that it was given exchanged for what its picks now give. What was paid for stays."""
    character, book, build = sheet.character, sheet.book, sheet.build
    old, new, items = Counter(build.starting_gear), starting_gear(sheet), character.gear
    given = GP * sum(gain.feature.gold for gain in sheet.features)
    if (coins := character.coins + given - build.starting_coins) < 0:
        raise RuleError(
            f"That takes back starting gold that {sheet.name} has already spent: it would be {-coins / GP:g} gp short. "
            "Take the purchase back first, with /character undo."
        )
    for name, quantity in (old - new).items():
        if (item := gear.carried(book, items, name)) and (free := min(quantity, item.quantity - item.owned)) > 0:
            items = gear.take(book, items, item, free)[0]
    for name, quantity in (new - old).items():
        items = _topped_up(book, items, name, quantity)
    return character.but(gear=items, coins=coins, build=build.but(starting_gear=dict(new), starting_coins=given))
