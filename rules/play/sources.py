"""The modifiers that last: those of a character's race, skills, feats, equipment and load."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rules.character import gear
from rules.character.model import Item
from rules.content.formulas import NAMED, filled, mean
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.content.wares import Ware
from rules.games.swords_and_magic.load import load_of
from rules.games.swords_and_magic.sheet import SwordsSheet as Sheet

# Only armor modifies these. A skill that takes the check penalty does not take it again for want of training.
PHYSICAL = "str and dex rolls"
HINDERED = "rolls with the check penalty"
UNHINDERED = "other str and dex rolls"
_WIELDING = ("attack", "damage")
_LOADS = {"medium": (3, -3), "heavy": (1, -6), "overloaded": (0, -6)}
"""The most that Dex adds to AC, and the check penalty."""
_STAGGERING = 5


def lasting(sheet: Sheet) -> list[Modifier]:
    if sheet.scores_only:
        return list(_of_another_game(sheet))
    found = list(_armor(sheet))
    if sheet.race.small:
        found.append(Modifier("ac", 1, "Small"))
    found += [each._replace(source=sheet.race.name) for each in sheet.race.bonuses]
    for skill, score in sheet.skills.values():
        if skill.row and skill.row.modifiers:
            found += _of_skill(skill, score)
    return [*found, *_items(sheet, sheet.wares)]


def _of_another_game(sheet: Sheet) -> Iterator[Modifier]:
    """None of the book's: only what the table itself has given a race or an item."""
    yield from (each._replace(source=sheet.race.name) for each in sheet.race.bonuses)
    yield from _items(sheet, sheet.wares)


def _items(sheet: Sheet, wares: Iterable[tuple[Item, Ware | None]]) -> Iterator[Modifier]:
    """What is worn counts, and a tool that is carried. What a weapon adds to attacks is for its own alone."""
    for item, ware in wares:
        if item.worn:
            found = gear.modifiers_as(ware, item)
        else:
            found = goods.modifiers if ware and (goods := ware.goods) and goods.tool else ()
        for each in found:
            if not (ware and ware.weapon and each.to in _WIELDING):
                yield each._replace(source=item.name)


def of_weapon(ware: Ware, modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    """For attacks with it. `modifiers` are its item's."""
    quality = "magic" if ware.plus else "masterwork"
    found = [
        Modifier("attack", ware.plus or int(ware.masterwork), quality, "enhancement"),
        Modifier("damage", ware.plus, quality, "enhancement"),
        *(each._replace(source=ware.title or ware.entry.name) for each in modifiers if each.to in _WIELDING),
    ]
    return tuple(each for each in found if each.amount or each.dice or each.how != "add")


def _reduced(speed: int) -> int:
    """The book's table for every base speed: two thirds, rounded up to 5 ft."""
    return -(-speed * 2 // 15) * 5


def burden(sheet: Sheet, strength: int) -> Iterator[Modifier]:
    """What the load does beyond the armor: only the worse of the two counts."""
    level = load_of(sheet, strength).level
    if level == "light":
        return
    (cap, penalty), source, speed = (
        _LOADS[level],
        "overload" if level == "overloaded" else f"{level} load",
        sheet.race.speed,
    )
    yield Modifier("dex bonus", cap, source, how="cap")
    yield Modifier(HINDERED, min(0, penalty - sum(piece.penalty for piece in sheet.worn)), source)
    armored = speed + sum(each.amount for each in _armor(sheet) if each.to == "speed")
    slowed = _reduced(speed) if sheet.race.slowed_by_armor else speed
    yield Modifier("speed", min(0, (_STAGGERING if level == "overloaded" else slowed) - armored), source)


@lru_cache(maxsize=1024)
def _of_skill(skill: Skill, score: int) -> list[Modifier]:
    assert skill.row
    found = []
    for each in skill.row.modifiers:
        if NAMED.search(each.dice):
            each = each._replace(amount=int(mean(filled(each.dice, {"skill": score}).removeprefix("+"))), dice="")
        when = each.when.replace("specialty", skill.specialty.lower() or "your choice")
        kind = each.kind or (skill.base if "specialty" in each.when else "")  # It does not stack with itself.
        found.append(each._replace(source=skill.base, kind=kind, when=when))
    return found


def _armor(sheet: Sheet) -> Iterator[Modifier]:
    for piece in sheet.worn:
        armor = piece.armor
        name = f"+{piece.plus} {armor.name}" if piece.plus else armor.name
        yield Modifier("ac", armor.ac_bonus + piece.plus, name, "shield" if armor.is_shield else "armor")
        yield Modifier(HINDERED, piece.penalty, "shield" if armor.is_shield else "armor")
        if armor.max_dex is not None:
            yield Modifier("dex bonus", armor.max_dex, armor.name, how="cap")
        otherwise = _reduced(sheet.race.speed) if (armor.speed_30 or 30) < 30 else None
        slowed = {30: armor.speed_30, 20: armor.speed_20}.get(sheet.race.speed, otherwise)
        if slowed and sheet.race.slowed_by_armor:
            yield Modifier("speed", slowed - sheet.race.speed, armor.name)
    for piece in sheet.untrained:
        if piece.armor.is_shield:
            yield Modifier(PHYSICAL, source="untrained shield", how="disadvantage")
        else:
            yield Modifier(UNHINDERED, piece.penalty, "untrained armor")
