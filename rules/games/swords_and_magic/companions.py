"""How an animal companion and a familiar grow with their owner's skill, by the book's tables."""

from collections.abc import Iterator

from rules.character.model import Companion
from rules.content.book import Book
from rules.content.creature_lists import CreatureList
from rules.content.modifiers import Modifier, parse_modifiers
from rules.content.monsters import Monster
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.scores.attributes import modifier

_HIT_DIE = 4.5
_SAVES = ("Fortitude", "Reflexes", "Will")
_FAMILIAR_RESISTS_FROM = 11


def _list_of(book: Book, companion: Companion) -> CreatureList:
    power = book.powers.get(companion.bond or "")
    lists = power.creatures if power else ()
    return next((each for each in lists if companion.kind in map(book.monsters.name_of, each.names)), CreatureList())


def gifts(sheet: SwordsSheet) -> Iterator[Modifier]:
    """What a living familiar gives its master."""
    for each in sheet.character.companions:
        if not each.health.dead and sheet.score(each.bond or ""):
            yield from (gift.but(source=each.name) for gift in _list_of(sheet.book, each).gives)


def _animal_companion(sheet: SwordsSheet, companion: Companion, base: Monster, score: int) -> Monster:
    """One from a stronger list counts as a lower score."""
    counts_as = score - _list_of(sheet.book, companion).from_score + 1
    row = sheet.book.powers["Animal Companion"].at(max(1, counts_as), 1)
    each_die = max(1, _HIT_DIE + (modifier(base.scores[2]) if base.scores else 0))
    return base.but(
        hit_dice=base.level + row.summons_hit_dice,
        hp=base.hp + int(row.summons_hit_dice * each_die),
        modifiers=(*base.modifiers, *row.summons_gain),
    )


def _familiar(sheet: SwordsSheet, base: Monster, score: int) -> Monster:
    """It adds half of the skill to its attack, and to each save what its master has trained."""
    gains = [f"+{(score + 1) // 2} ac", f"+{score // 2} attack", "can evade and halve a failed evasion"]
    gains += [f"+{sheet.score(save)} {save}" for save in _SAVES]
    gains += [f"resist spells {score + 5}"] if score >= _FAMILIAR_RESISTS_FROM else []
    modifiers = (each for each in parse_modifiers(", ".join(gains)) if each.amount or each.how != "add")
    return base.but(
        hit_dice=max(base.level, score), hp=max(1, sheet.max_hp // 2), modifiers=(*base.modifiers, *modifiers)
    )


def grown(sheet: SwordsSheet, companion: Companion, base: Monster) -> Monster:
    """One whose owner has lost the skill is as it was."""
    score = sheet.score(companion.bond or "")
    if not score or companion.bond not in ("Animal Companion", "Familiar"):
        return base
    base = base.but(type="magical beast") if base.type == "animal" else base
    if companion.bond == "Familiar":
        return _familiar(sheet, base, score)
    return _animal_companion(sheet, companion, base, score)
