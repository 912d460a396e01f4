"""/choose as people type it: which choice is meant, and which picks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.errors import RuleError
from rules.games.fifth_edition import choosing, options
from rules.games.fifth_edition.gains import INCREASE_FEAT, Choice, subclass_key
from rules.games.fifth_edition.sheet import FifthSheet
from rules.games.fifth_edition.write_ins import read_write_in, with_write_in
from rules.names import (
    any_number,
    called,
    did_you_mean,
    fold,
    listing,
    quoted,
    split_names,
    squashed,
    tidy,
    words,
)
from rules.scores.attributes import ATTRIBUTE_INDEX

_OTHER_NAMES = {
    **dict.fromkeys(("asi", "ability score improvement", "ability score increase", "score increase"), "feat"),
    **dict.fromkeys(("weapon mastery", "weapon masteries"), "masteries"),
    **dict.fromkeys(("prepared", "prepared spells"), "spells"),
    **{"gear": "equipment", "starting equipment": "equipment", "eldritch invocations": "invocations"},
    **dict.fromkeys(("archetype", "circle", "college", "domain", "oath", "path", "patron", "tradition"), "subclass"),
}
_COMMANDS = {"class": "/class", "background": "/background", "race": "/race", "species": "/race", "scores": "/build"}
"""For the parts of a character that are no choice of a feature's."""
_WRITTEN_IN = ("feat", "subclass", "cantrip", "spell", "spellbook")
"""The kinds of choice that take a write-in."""
_GOLD = ("gold", "gp", "coins", "money")


class Chosen(NamedTuple):
    sheet: FifthSheet
    key: str
    """Of the choice that was answered."""


def takes_write_ins(choice: Choice) -> bool:
    return choice.spec.kind in _WRITTEN_IN


def choices_called(sheet: FifthSheet, text: str) -> list[Choice]:
    """All that a name may mean, the likeliest first: open ones, and then a class's."""
    by_label, typed = {choice.label: choice for choice in sheet.choices}, " ".join(words(text))
    if typed in _COMMANDS:
        raise RuleError(f"Pick that with {_COMMANDS[typed]}.")
    name = any_number(_OTHER_NAMES.get(typed, typed))
    same = [choice for choice in sheet.choices if any_number(choice.name) == name]
    found = list(
        dict.fromkeys([*same, *(by_label[label] for label in called(_OTHER_NAMES.get(typed, text), by_label))])
    )
    if not found:
        if not sheet.choices:
            raise RuleError(f"{sheet.name} has nothing to choose yet. Start with /class, /background or /race.")
        names = list(dict.fromkeys(choice.name for choice in sheet.choices))
        hint = did_you_mean(text, names) or f" It has {listing(names[:20])}."
        hint += f" It has earned level {sheet.level_earned}, and /level brings more choices." * bool(sheet.levels_due)
        raise RuleError(f"{sheet.name} has no choice called {quoted(text)} at level {sheet.level}.{hint}")
    return sorted(found, key=lambda each: (not each.left, each not in same, not each.gain.origin.class_name))


def read_increases(text: str) -> list[str] | None:
    """`str 2, con 1` or `+2 Strength` as one pick for each point. None if the text names something else."""
    tokens = re.findall(r"[^\W\d_]+|[-−]?[0-9]+", re.sub(r"\b(and|to|by)\b", " ", fold(text)))
    keys = [ATTRIBUTE_INDEX.get(token) for token in tokens if token.isalpha()]
    amounts = [token for token in tokens if not token.isalpha()] or ["1"] * len(keys)
    if not keys or None in keys:
        return None
    if len(amounts) != len(keys) or not all(amount in ("1", "2", "3") for amount in amounts):
        raise RuleError("Give each ability what it rises by, 1 or 2, as in: str 2, con 1.")
    return [str(key) for key, amount in zip(keys, amounts, strict=True) for _ in range(int(amount))]


def _swap(sheet: FifthSheet, text: str) -> str:
    """`swap sleep for shield` as `-sleep, shield`. A name may hold `with` too, so the first must be a held one."""
    if not (found := re.fullmatch("(?i)(?:swap|replace|change) (.+)", text)):
        return text
    held = [pick for choice in sheet.choices for pick in choice.picks]
    ways = [(found[1][: at.start()], found[1][at.end() :]) for at in re.finditer("(?i) (?:for|with|to) ", found[1])]
    known = [way for way in ways if called(way[0], held)]
    return "-{}, {}".format(*(known[-1] if known else ways[0])) if ways else text


def _split(sheet: FifthSheet, text: str) -> list[str]:
    """At commas and semicolons, but for those in brackets or in a name."""
    hidden = re.sub(r"\([^()]*\)", lambda found: re.sub("[,;]", "|", found[0]), _swap(sheet, tidy(text)))
    indexes = (sheet.book.items, sheet.book.skills.index, sheet.book.feats, sheet.book.monsters)
    parts = split_names(hidden, lambda name: any(index.name_of(name) for index in indexes))
    return [part.replace("|", ",").removeprefix("and ") for part in parts]


def _named(sheet: FifthSheet, choice: Choice, text: str, exactly: bool = False) -> str | None:
    if choice.spec.kind in ("increase", "casting"):
        return ATTRIBUTE_INDEX.get(text)
    if fold(text) in _GOLD:
        return next((name for name, each in choice.spec.options.items() if each.gold and not each.gear), None)
    names = list(dict.fromkeys([*choice.picks, *options.names_for(sheet, choice)]))
    found = [name for name in names if squashed(name) == squashed(text)] or ([] if exactly else called(text, names))
    allowed = [name for name in found if name in choice.picks or not options.why_not(sheet, choice, name, fresh=True)]
    if len(allowed) > 1:
        raise RuleError(f"Say which: {listing(allowed[:10], 'or')}.")
    return next(iter(allowed or found), None)


def _pick(sheet: FifthSheet, choice: Choice, text: str, custom: bool) -> tuple[FifthSheet, str]:
    """With `custom`, a name that the book lacks is written in."""
    if name := _named(sheet, choice, text, exactly=custom):
        return sheet, name
    if custom and takes_write_ins(choice):
        section, tier = options.SECTIONS[choice.spec.kind], 0 if choice.spec.kind == "cantrip" else choice.spec.lowest
        own = read_write_in(sheet.book, section, text, tier)
        name = _named(sheet, choice, own.name, exactly=True) or own.name
        if name in sheet.book.sections[section]:
            raise RuleError(f"{name} is in the rulebook already. Pick it by its name alone, or use another name.")
        return sheet.with_build(write_ins=with_write_in(sheet.build.write_ins, own.but(name=name))), name
    names = [options.shown(choice, each) for each in options.offers(sheet, choice)]
    hint = did_you_mean(text, names) or f" {choosing.offers_text(sheet, choice)}"
    own_way = " For one from another book, add custom:True." if takes_write_ins(choice) else ""
    raise RuleError(f"For {choice.label}, there is no {quoted(text)}.{hint}{own_way}")


def _merged(sheet: FifthSheet, choice: Choice, added: Sequence[str], dropped: Sequence[str]) -> list[str]:
    """A whole answer replaces the old one. Fewer picks join it."""
    kept = list(choice.picks)
    for name in dropped:
        if name not in kept:
            raise RuleError(
                f"{name} is not among the picks for {choice.label}: {options.picks_text(choice) or 'none'}."
            )
        kept.remove(name)
    if len(added) >= choice.count and not dropped and not choosing.is_copying(sheet, choice):
        return list(added)
    joined = kept + [name for name in added if name not in kept or options.can_repeat(sheet, choice, name)]
    if len(joined) > choice.count and not dropped and not choosing.is_copying(sheet, choice):
        swap = "" if choice.spec.kind == "increase" else f", or swap one, as in: -{kept[-1]}, {added[0]}"
        raise RuleError(
            f"{choice.label} takes {choice.count}, and has {options.picks_text(choice)}. Give all {choice.count}{swap}."
        )
    return joined


def answer_typed(sheet: FifthSheet, choice: Choice, text: str, custom: bool = False) -> Chosen:
    """`-Sleep, Shield` swaps one pick, and `none` clears them all. For a feat, `str 2` is the score increase."""
    if words(text) == ["none"]:
        return Chosen(choosing.answer(sheet, choice, ()), choice.key)
    if choice.spec.kind in ("increase", "feat") and (points := read_increases(text)):
        if choice.spec.kind == "feat":
            sheet = choosing.answer(sheet, choice, [INCREASE_FEAT])
            choice = next(each for each in sheet.choices if each.key.startswith(f"{choice.key}/"))
        return Chosen(choosing.answer(sheet, choice, _merged(sheet, choice, points, ())), choice.key)
    added: list[str] = []
    dropped: list[str] = []
    for part in _split(sheet, text):
        sheet, name = _pick(sheet, choice, part.lstrip("-−–+ "), custom)
        (dropped if part[0] in "-−–" else added).append(name)
    if not added and not dropped:
        raise RuleError(f"Name the picks for {choice.label}. {choosing.offers_text(sheet, choice)}")
    choice = choosing.choice_at(sheet, choice.key)
    return Chosen(choosing.answer(sheet, choice, _merged(sheet, choice, added, dropped)), choice.key)


def choose(sheet: FifthSheet, what: str, text: str, custom: bool = False) -> Chosen:
    """Of several choices of one name, it answers one that takes just so many picks, an open one first."""
    found, parts = choices_called(sheet, what), _split(sheet, text)
    gone = [part.lstrip("-−– ") for part in parts if part[0] in "-−–"]
    if gone:
        fitting = [each for each in found if called(gone[0], each.picks)]
    else:
        number = 1 if found[0].spec.kind == "feat" and read_increases(text) else len(read_increases(text) or parts)
        # Beside a class's choice, one that a feat or a species has had answered is changed only by its label.
        meant = [
            each for each in found if each.left or each.gain.origin.class_name or not found[0].gain.origin.class_name
        ]
        fitting = [each for each in meant if number in (each.left, each.count)]
    # A choice that is answered is changed only if it has the very name that was typed.
    fitting = [each for each in fitting if each.left or each.name == found[0].name] or found[:1]
    first, *others = fitting
    if not first.left and others and bool(first.gain.origin.class_name) == bool(others[0].gain.origin.class_name):
        raise RuleError(f"Say which to change: {listing([each.label for each in fitting[:10]], 'or')}.")
    try:
        return answer_typed(sheet, first, text, custom)
    except RuleError:
        for other in (each for each in others if each.left):
            with suppress(RuleError):
                return answer_typed(sheet, other, text, custom)
        raise


def set_subclass(sheet: FifthSheet, class_name: str, text: str, custom: bool) -> FifthSheet:
    """One that is named before its level is kept until then."""
    entry = sheet.class_entry(class_name)
    more = (class_name,) * max(0, entry.subclass_level - sheet.classes[class_name])
    ahead = sheet.with_build(levels=(*sheet.build.levels, *more))
    choice = choosing.choice_at(ahead, subclass_key(class_name))
    if more:
        ahead = choosing.with_picks(ahead, choice, ())
        choice = choosing.choice_at(ahead, choice.key)
    return answer_typed(ahead, choice, text, custom).sheet.with_build(levels=sheet.build.levels)
