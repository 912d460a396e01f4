"""Giving a character its class, background and levels. Each returns the changed sheet, for `Sheet.followed`."""

import random
import re
from collections.abc import Mapping

from rules import dice
from rules.character import bans
from rules.character.building import assign, require_budget, set_race
from rules.character.lifecycle import require_unretired
from rules.character.model import ARRAY, AbilityRoll, HitRoll
from rules.content.features import TOP_LEVEL, Background, CharacterClass
from rules.errors import RuleError
from rules.games.fifth_edition.problems import multiclass_needs
from rules.games.fifth_edition.seeding import seed_of, why_not_offered
from rules.games.fifth_edition.sheet import FifthSheet
from rules.names import did_you_mean, listing, quoted, words
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, by_attribute
from rules.scores.suggest import suggest


def set_class(sheet: FifthSheet, entry: CharacterClass) -> FifthSheet:
    """As its only class, at level 1. Naming the one class that it has changes nothing, unless its level is too high."""
    if list(sheet.classes) == [entry.name]:
        return sheet.with_build(levels=sheet.build.levels[: sheet.level_earned])
    bans.require_offered(sheet.book, sheet.today.rules, [("classes", entry.name)])
    # Without point buy, a seed's scores are legal only while it is on record.
    return sheet.with_build(levels=(entry.name,), seed=None if sheet.table else sheet.build.seed)


def read_classes(sheet: FifthSheet, text: str) -> dict[str, int]:
    """`fighter`, `cleric 7` or `paladin 2 / warlock 3`, as the levels of each class. 0 stands for none given."""
    classes, found = sheet.book.classes, {}
    if name := classes.name_of(text):
        return {name: 0}
    parts = re.findall(r"[^\W\d][^\d/,+&]*[0-9]*", re.sub(r"(?i)\b(level|lvl)\b", " ", text).replace(" and ", ","))
    levels = [int(number[:3]) for number in re.findall("[0-9]+", text)]
    for part, level in zip(parts or [text], [*levels, *[0] * (len(parts) + 1)], strict=False):
        try:
            found[classes.find(part.rstrip("0123456789 ") or text).name] = level
        except RuleError as error:
            raise RuleError(f"{error} A GM can add a class as a pack: /homebrew.") from None
    if (levels or len(parts) > 1) and (len(levels) != len(parts) or len(found) != len(parts) or 0 in levels):
        raise RuleError("Name each class once, with its levels, as in: /class paladin 2, warlock 3")
    return found


def set_levels(sheet: FifthSheet, classes: Mapping[str, int]) -> FifthSheet:
    """With so many levels of each class, taken in that order. Scores that come later are checked when it finishes."""
    if (total := sum(classes.values())) > sheet.level_earned:
        raise RuleError(
            f"That makes level {total}, and {sheet.name} has earned level {sheet.level_earned}. Give fewer levels, or "
            "ask a GM for /gm award level."
        )
    bans.require_offered(
        sheet.book, sheet.today.rules, [("classes", name) for name in classes if name not in sheet.classes]
    )
    first = set_class(sheet, sheet.class_entry(next(iter(classes))))
    sheet = first.with_build(levels=tuple(name for name, levels in classes.items() for _ in range(levels)))
    if sheet.build.scores and (needs := multiclass_needs(sheet)):
        raise RuleError(f"To multiclass, {listing(needs)}. Raise that first, with /buy or /assign.")
    return sheet


def set_species(sheet: FifthSheet, text: str, custom: bool = False) -> FifthSheet:
    races = sheet.book.races
    if not (custom or races.name_of(text) or words(text) == ["none"]):
        raise RuleError(
            f"There is no species called {quoted(text)}.{did_you_mean(text, races.offered())} For one from "
            "another book, add custom:True, and put its traits in brackets: Starborn (resist radiant, darkvision 60)."
        )
    return sheet.after(set_race(sheet, text, custom))


def lacks(sheet: FifthSheet) -> list[str]:
    """The main parts that it has yet to be given."""
    build = sheet.build
    parts = {"class": build.levels, "background": build.background, "species": sheet.race_name, "scores": build.scores}
    return [name for name, part in parts.items() if not part]


def with_scores(sheet: FifthSheet) -> FifthSheet:
    """With scores that suit its class, if it has none. Where they can only be rolled, its player rolls them."""
    if sheet.build.scores or not sheet.classes:
        return sheet
    usual = by_attribute(seed_of(sheet).scores)
    wanted = [
        key for name in sheet.class_entry(sheet.build.levels[0]).recommended if (key := ATTRIBUTE_INDEX.get(name))
    ]
    order = sorted(
        ATTRIBUTES, key=lambda key: (-usual[key], key not in wanted, wanted.index(key) if key in wanted else 0)
    )
    if sheet.table:
        budget = require_budget(sheet)
        bought = sheet.with_build(scores=tuple(usual.values()))
        if (
            all(usual[key] in span for key, span in sheet.table.spans(sheet.racial).items())
            and bought.points_spent == budget
        ):
            return bought
        if found := suggest(sheet.table, budget, order[:3], sheet.racial):
            return sheet.with_build(scores=found[0].scores)
    if sheet.rules.array_scores:
        return sheet.after(assign(sheet, AbilityRoll(number=1, dice=ARRAY, totals=sheet.rules.array_scores), order))
    seed = seed_of(sheet)
    is_the_only_way = seed.name and not sheet.rules.has_own_scores
    return sheet.with_build(scores=seed.scores, seed=seed.name) if is_the_only_way else sheet


def set_background(sheet: FifthSheet, entry: Background) -> FifthSheet:
    if entry.name != sheet.build.background and (why := why_not_offered(sheet, "backgrounds", entry.name)):
        raise RuleError(why)
    return sheet.with_build(background=entry.name)


def require_level_due(sheet: FifthSheet) -> None:
    require_unretired(sheet.character)
    if not sheet.classes:
        raise RuleError(f"{sheet.name} has no class yet. Pick one with /class.")
    if sheet.character.health.dead:
        raise RuleError(f"{sheet.name} is dead, and cannot gain a level. A GM's healing, with /hp, raises the dead.")
    if sheet.level == TOP_LEVEL:
        raise RuleError(f"{sheet.name} is level {TOP_LEVEL}, which is the highest.")
    if not sheet.levels_due:
        raise RuleError(
            f"No level is due: {sheet.name} has {sheet.xp:,} XP, and level {sheet.level + 1} takes "
            f"{sheet.book.pack.experience[sheet.level]:,}. A GM gives XP or a level with /gm award."
        )


def why_not_level(sheet: FifthSheet, name: str) -> str:
    """Empty if its next level may be in that class."""
    if name in sheet.classes:
        return ""
    if needs := multiclass_needs(sheet, name):
        return f"To multiclass, {listing(needs)}. Raise that first, or take a level in {sheet.build.levels[-1]}."
    return bans.why_not(sheet.book, sheet.today.rules, [("classes", name)])


def next_classes(sheet: FifthSheet) -> list[str]:
    """Those in which it may take its next level, its own first."""
    names = dict.fromkeys((*sheet.classes, *sheet.book.classes.offered()))
    return [name for name in names if not why_not_level(sheet, name)]


def hit_roll(sheet: FifthSheet, level: int) -> HitRoll | None:
    return next((each for each in sheet.character.hit_rolls if each.level == level), None)


def take_level(sheet: FifthSheet, name: str | None = None, rng: random.Random | None = None) -> FifthSheet:
    """In its latest class, unless another is named. With `rng` its Hit Die is rolled, but only once for a level."""
    require_level_due(sheet)
    name, level = name or sheet.build.levels[-1], sheet.level + 1
    if why := why_not_level(sheet, name):
        raise RuleError(why)
    sides, recorded = sheet.class_entry(name).hit_die, hit_roll(sheet, level)
    if rng and recorded and recorded.sides != sides:
        raise RuleError(
            f"A d{recorded.sides} has been rolled for level {level} already, and a level has one roll. Use hp:fixed."
        )
    if rng and not recorded:
        roll = HitRoll(level=level, sides=sides, face=dice.roll(f"1d{sides}", rng).total)
        sheet = sheet.after(sheet.character.but(hit_rolls=(*sheet.character.hit_rolls, roll)))
    return sheet.with_build(levels=(*sheet.build.levels, name))
