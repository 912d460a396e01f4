"""The modifiers that last: those of a character's skills, feats, armor and load."""

from collections.abc import Iterator
from functools import lru_cache

from rules.content.equipment import Armor
from rules.content.formulas import NAMED, filled, mean
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.games.swords_and_magic.load import load_of
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.model import Same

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


def of_armor(sheet: SwordsSheet) -> list[Modifier]:
    race, found = sheet.race, []
    for piece in sheet.worn:
        found += _of_piece(Same(piece.armor), piece.plus, piece.penalty, race.speed if race.slowed_by_armor else None)
    for piece in sheet.untrained:
        if piece.armor.is_shield:
            found.append(Modifier(STR_AND_DEX, source="untrained shield", how="disadvantage"))
        else:
            found.append(Modifier(UNHINDERED, piece.penalty, "untrained armor"))
    if race.small:
        found.append(Modifier("ac", 1, "Small"))
    return found


@lru_cache(maxsize=256)
def _of_piece(entry: Same[Armor], plus: int, penalty: int, speed: int | None) -> list[Modifier]:
    """`speed` is its wearer's, if armor can slow it."""
    armor = entry.it
    name, kind = f"+{plus} {armor.name}" if plus else armor.name, "shield" if armor.is_shield else "armor"
    found = [Modifier("ac", armor.ac_bonus + plus, name, kind), Modifier(HINDERED, penalty, kind)]
    if armor.max_dex is not None:
        found.append(Modifier("dex bonus", armor.max_dex, armor.name, how="cap"))
    if speed is not None:
        otherwise = _slowed(speed) if (armor.speed_30 or 30) < 30 else None
        if slowed := {30: armor.speed_30, 20: armor.speed_20}.get(speed, otherwise):
            found.append(Modifier("speed", slowed - speed, armor.name))
    return found
