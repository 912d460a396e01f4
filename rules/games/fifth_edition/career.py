"""What a GM gives: experience, levels and adjustments."""

from collections.abc import Sequence
from statistics import median_high

from rules.character.career import MAX_HP, adjust_score, check_adjustment, with_step
from rules.character.model import Character
from rules.content.features import TOP_LEVEL
from rules.errors import RuleError
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.sheet import FifthSheet, fifth_sheet
from rules.names import fold
from rules.scores.attributes import ATTRIBUTE_INDEX

MAX_XP = 1_000_000
ADJUSTABLE = {"hp": "maximum hit points", "xp": "experience points"}


def _with_xp(sheet: FifthSheet, xp: int) -> Character:
    """The career adds up to the whole, so that it holds in a campaign that starts at another level."""
    if sheet.character.health.dead:
        raise RuleError(f"{sheet.name} is dead, and gains nothing. A GM's healing, with /hp, raises the dead.")
    return with_step(sheet, kind="experience", amount=min(xp, MAX_XP) - sheet.awarded_xp)


def award_xp(sheet: FifthSheet, xp: int) -> Character:
    if not 1 <= xp <= MAX_XP:
        raise RuleError(f"An award runs from 1 to {MAX_XP:,} XP. To take XP back, use /gm adjust what:xp.")
    return _with_xp(sheet, sheet.xp + xp)


def award_level(sheet: FifthSheet, level: int) -> Character:
    """A milestone: the experience that a level takes. One who has that already stays as it is."""
    if not 2 <= level <= TOP_LEVEL:
        raise RuleError(f"Give the level that is reached, from 2 to {TOP_LEVEL}, as in: /gm award level:2")
    needed = sheet.book.pack.experience[level - 1]
    return _with_xp(sheet, needed) if needed > sheet.xp else sheet.character


def caught_up(sheet: FifthSheet, party: Sequence[FifthSheet]) -> tuple[Character, str]:
    """The party's experience is that of its middle member."""
    xp = median_high(each.xp for each in party)
    character = _with_xp(sheet, xp) if xp > sheet.xp else sheet.character
    return character, f"at level {fifth_sheet(sheet.after(character)).level_earned}"


def milestones(before: FifthSheet, after: FifthSheet) -> list[str]:
    """A draft's levels are part of its making."""
    is_awarded = after.awarded_xp > before.awarded_xp and after.xp > before.xp
    has_risen = not before.character.is_draft and after.level > before.level
    return [f"was awarded {after.xp - before.xp:,} XP"] * is_awarded + [f"reached level {after.level}"] * has_risen


def adjust(sheet: FifthSheet, what: str, value: int) -> tuple[Character, str, int]:
    if key := ATTRIBUTE_INDEX.get(what):
        return adjust_score(sheet, key, value)
    if fold(what) in ("hp", "max hp", "hit points"):
        old = FifthNumbers(sheet).max_hp
        check_adjustment(sheet, ADJUSTABLE["hp"], old, value, 1, MAX_HP)
        return with_step(sheet, kind="hp", amount=value - old), ADJUSTABLE["hp"], old
    if fold(what) in ("xp", "experience"):
        least = sheet.book.pack.experience[max(sheet.level, sheet.today.rules.level) - 1]
        check_adjustment(sheet, "XP", sheet.xp, value, least, MAX_XP)
        return _with_xp(sheet, value), "XP", sheet.xp
    raise RuleError("In this game a GM adjusts an ability, hp or xp. For any other number, use /effect add.")
