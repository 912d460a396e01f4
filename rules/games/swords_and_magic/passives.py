"""The modifiers that last: those of a character's skills, feats, armor and load."""

from collections.abc import Iterator
from functools import lru_cache

from rules.content.formulas import NAMED, filled, mean
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.games.swords_and_magic.load import load_of
from rules.games.swords_and_magic.sheet import SwordsSheet

# Only armor modifies these. A skill that takes the check penalty does not take it again for want of training.
STR_AND_DEX = "str and dex rolls"
HINDERED = "rolls with the check penalty"
UNHINDERED = "other str and dex rolls"
_LOADS = {"medium": (3, -3), "heavy": (1, -6), "overloaded": (0, -6)}
"""The most that Dex adds to AC, and the check penalty."""
_STAGGERING = 5


def _slowed(speed: int) -> int:
    """The book's table for every base speed: two thirds, rounded up to 5 ft."""
    return -(-speed * 2 // 15) * 5


def of_load(sheet: SwordsSheet, strength: int) -> Iterator[Modifier]:
    """What the load does beyond the armor: only the worse of the two counts."""
    level, speed = load_of(sheet, strength).level, sheet.race.speed
    if level == "light":
        return
    (cap, penalty), source = _LOADS[level], "overload" if level == "overloaded" else f"{level} load"
    yield Modifier("dex bonus", cap, source, how="cap")
    yield Modifier(HINDERED, min(0, penalty - sum(piece.penalty for piece in sheet.worn)), source)
    armored = speed + sum(each.amount for each in of_armor(sheet) if each.to == "speed")
    slowed = _slowed(speed) if sheet.race.slowed_by_armor else speed
    yield Modifier("speed", min(0, (_STAGGERING if level == "overloaded" else slowed) - armored), source)


@lru_cache(maxsize=1024)
def of_skill(skill: Skill, score: int) -> list[Modifier]:
    found = []
    for each in skill.row.modifiers if skill.row else ():
        if NAMED.search(each.dice):
            each = each.but(amount=int(mean(filled(each.dice, {"skill": score}).removeprefix("+"))), dice="")
        when = each.when.replace("specialty", skill.specialty.lower() or "your choice")
        kind = each.kind or (skill.base if "specialty" in each.when else "")  # It does not stack with itself.
        found.append(each.but(source=skill.base, kind=kind, when=when))
    return found


def of_armor(sheet: SwordsSheet) -> Iterator[Modifier]:
    for piece in sheet.worn:
        armor = piece.armor
        name = f"+{piece.plus} {armor.name}" if piece.plus else armor.name
        yield Modifier("ac", armor.ac_bonus + piece.plus, name, "shield" if armor.is_shield else "armor")
        yield Modifier(HINDERED, piece.penalty, "shield" if armor.is_shield else "armor")
        if armor.max_dex is not None:
            yield Modifier("dex bonus", armor.max_dex, armor.name, how="cap")
        otherwise = _slowed(sheet.race.speed) if (armor.speed_30 or 30) < 30 else None
        slowed = {30: armor.speed_30, 20: armor.speed_20}.get(sheet.race.speed, otherwise)
        if slowed and sheet.race.slowed_by_armor:
            yield Modifier("speed", slowed - sheet.race.speed, armor.name)
    for piece in sheet.untrained:
        if piece.armor.is_shield:
            yield Modifier(STR_AND_DEX, source="untrained shield", how="disadvantage")
        else:
            yield Modifier(UNHINDERED, piece.penalty, "untrained armor")
    if sheet.race.small:
        yield Modifier("ac", 1, "Small")
