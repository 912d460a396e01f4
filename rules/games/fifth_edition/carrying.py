"""What a character can carry, and what it can attune to."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rules.character import gear
from rules.character.model import Character, Item
from rules.content.modifiers import Modifier
from rules.content.money import fewest_coins
from rules.content.outcomes import SIZES
from rules.engine.profile import remembered
from rules.errors import RuleError
from rules.names import fold, listing

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet
    from rules.games.fifth_edition.stats import FifthStats

_COINS_A_POUND, _POUNDS_A_POINT = 50, 15
_DRAGGING_SPEED = 5
_ATTUNEMENTS = 3
_RAISED_BY, _RAISED_TO = 2, 20


def weights(sheet: "FifthSheet") -> tuple[float, float, float]:
    """In pounds: its coins and gear, its magic bags, and what those hold. A mount or a cart is not carried."""
    weight = fewest_coins(sheet.character.coins) / _COINS_A_POUND
    bags = room = 0.0
    for item, ware in sheet.wares:
        if ware and ware.holds_lb:
            bags, room = bags + ware.pounds * item.quantity, room + ware.holds_lb * item.quantity
        elif ware and ware.is_carried:
            weight += ware.pounds * item.quantity
    return weight, bags, room


def load(hero: "FifthStats") -> tuple[float, int]:
    """The pounds that it carries, and the most that it can."""
    weight, bags, room = hero.sheet.weights
    worn = sum([each.armor.weight_lb for each in hero.worn])
    rank = SIZES.index(hero.size) + hero.stats.of("sizes").total + hero.stats.can("carry double")
    most = hero.scores["str"] * _POUNDS_A_POINT << max(0, rank - SIZES.index("medium"))
    return round(bags + max(worn, weight - room), 4), most // 2 if rank < SIZES.index("small") else most


@remembered
def _is_overloaded(hero: "FifthStats") -> bool:
    weight, most = load(hero) if hero.has_gear and hero.sheet.build.scores else (0, 0)
    return weight > most


def overload(hero: "FifthStats", speed: int) -> list[Modifier]:
    """More than it can carry has to be dragged."""
    return [Modifier("speed", min(0, _DRAGGING_SPEED - speed), "its load")] if _is_overloaded(hero) else []


def has_only_shot(hero: "FifthStats", now: Character) -> bool:
    """Whether it only has less of some plain ammunition, and was not slowed by the weight of that."""
    before = hero.sheet.character.gear
    if len(before) != len(now.gear) or _is_overloaded(hero):
        return False
    for old, new in zip(before, now.gear, strict=True):
        if old is not new and old != new:
            is_plain = old.name in now.ammunition and not hero.book.weapons.get(old.name)
            if not (is_plain and new == old.but(quantity=min(old.quantity, new.quantity), owned=new.owned)):
                return False
    return True


def raised(sheet: "FifthSheet") -> Iterator[Modifier]:
    """What worn items add to scores."""
    scores = dict(sheet.scores)
    for item, ware in sheet.wares_worn:
        if ware.rules and (key := ware.rules.raises):
            amount = max(0, min(_RAISED_BY, _RAISED_TO - scores[key]))
            scores[key] += amount
            yield Modifier(key, amount, item.name)


def attunements(hero: "FifthStats") -> int:
    return _ATTUNEMENTS + hero.stats.of("attunements").total


def require_attunable(hero: "FifthStats", item: Item) -> None:
    """`hero` has the item on already."""
    sheet, ware = hero.sheet, hero.book.ware(item.name)
    if not (ware and ware.rules and ware.rules.attunement):
        return
    kinds = [*sheet.classes, sheet.race.name, sheet.race.lineage_of, *["spellcaster"] * bool(sheet.spellcasting.known)]
    if (needed := ware.rules.attuned_by) and set(map(fold, needed)).isdisjoint(map(fold, kinds)):
        raise RuleError(f"Only a {listing(needed, 'or')} can attune to {item.name}, and {sheet.name} is not one.")
    others = [each.name for each in gear.attuned(hero.book, sheet.character.gear) if each.name != item.name]
    if any((other := hero.book.ware(name)) and other.rules is ware.rules for name in others):
        raise RuleError(f"{sheet.name} is attuned to another {ware.rules.name}, and two of a kind cannot be.")
    if len(others) >= attunements(hero):
        raise RuleError(
            f"{sheet.name} is attuned to {len(others)} items, which is the most: {listing(others)}. "
            "End one first, with /gear wear."
        )
