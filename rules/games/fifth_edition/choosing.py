"""Answering choices. One mechanism serves them all, from a command, a menu or Choose for me."""

from collections import Counter
from collections.abc import Sequence
from string import digits
from typing import TYPE_CHECKING

from rules.character.model import MAX_PICKS, Character
from rules.content.features import GROUPS
from rules.errors import RuleError
from rules.games.fifth_edition import equipment, options
from rules.games.fifth_edition.gains import Choice, subclass_key
from rules.games.fifth_edition.spell_picks import too_high
from rules.names import count, listing

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet


def choice_at(sheet: "FifthSheet", key: str) -> Choice:
    return next(choice for choice in sheet.choices if choice.key == key)


def with_picks(sheet: "FifthSheet", choice: Choice, picks: Sequence[str]) -> "FifthSheet":
    """Unchecked."""
    answers = sheet.build.picks | {choice.key: tuple(picks)}
    return sheet.with_build(picks={key: each for key, each in answers.items() if each})


def offers_text(sheet: "FifthSheet", choice: Choice) -> str:
    """A way out of a refusal."""
    names = [options.shown(choice, name) for name in options.ranked(sheet, choice, options.offers(sheet, choice))]
    if len(names) > 12:
        return f"Try {listing(names[:4], 'or')}; /choose has the whole list."
    return f"Pick from {listing(names, 'or')}." if names else "There is nothing else to pick."


def is_copying(sheet: "FifthSheet", choice: Choice) -> bool:
    """In play, a spellbook takes the spells that its owner finds, beyond those of their levels."""
    return choice.name == choice.spec.kind == "spellbook" and not sheet.character.is_draft


def can_change(sheet: "FifthSheet", choice: Choice) -> bool:
    """Whether it may give up a pick now."""
    origin, stem = choice.gain.origin, choice.name.rstrip(digits)
    # Choices that differ only by a number, such as a warlock's arcana, have one swap between them.
    alike = (
        each for each in sheet.choices if each.gain.origin.source == origin.source and each.name.rstrip(digits) == stem
    )
    is_swapped = any(
        sheet.build.swapped.get(each.key) == origin.level for each in alike if each is choice or stem != each.name
    )
    if not origin.class_name:  # A feat, such as Magic Initiate, has one swap for all its choices.
        own = (each for each in sheet.choices if each.gain is choice.gain)
        is_swapped = is_swapped or any(sheet.build.swapped.get(each.key) == origin.level for each in own)
    return sheet.character.is_draft or not (choice.spec.changes == "never" or is_swapped)


def _check_change(sheet: "FifthSheet", choice: Choice, picks: Sequence[str]) -> dict[str, int]:
    """Refuses a change that the rules do not allow in play. Returns the build's new `swapped`."""
    changes, level = choice.spec.changes, choice.gain.origin.level
    lost = (Counter(choice.picks) - Counter(picks)).total()
    if not lost or sheet.character.is_draft or changes == "after a rest":
        return sheet.build.swapped
    reopen = "A GM's /gm reopen frees the whole build."
    if lost == sum(not own.approved and own.name in set(choice.picks) - set(picks) for own in sheet.build.write_ins):
        return sheet.build.swapped  # A write-in that the GM has not approved can always give way.
    if changes == "never":
        raise RuleError(f"{sheet.name} is in play, so its choice of {choice.label} is settled. {reopen}")
    for name in set(picks) & set(choice.picks) if choice.spec.kind == "feat" else ():
        feat = sheet.gained.entry("feats", name)
        if needed := set(feat.prerequisites if feat else ()) & set(choice.picks) - set(picks):
            raise RuleError(f"{name} needs {listing(sorted(needed))}, so that stays. Swap another. {reopen}")
    if lost > 1:
        raise RuleError(f"In play, {choice.label} changes by {changes}, and that is {lost}. Swap one. {reopen}")
    if changes == "one after a rest":
        return sheet.build.swapped
    if not can_change(sheet, choice):
        raise RuleError(f"In play, {choice.label} changes by one a level, and this level's swap is made. {reopen}")
    return sheet.build.swapped | {choice.key: level}


def answer(sheet: "FifthSheet", choice: Choice, picks: Sequence[str]) -> "FifthSheet":
    """With these as all of a choice's picks, which may be fewer than it takes."""
    if len(picks) > (MAX_PICKS if is_copying(sheet, choice) else choice.count):
        unit = "point" if choice.spec.kind == "increase" else "pick"
        raise RuleError(f"{choice.label} takes {count(choice.count, unit)}, and that makes {len(picks)}. Give fewer.")
    swapped = _check_change(sheet, choice, picks)
    kept = list((Counter(choice.picks) & Counter(picks)).elements())
    waiting = list((Counter(picks) - Counter(kept)).elements())
    while waiting:  # One may need another that is named after it.
        so_far = with_picks(sheet, choice, kept)
        asked = choice_at(so_far, choice.key)
        pick = next((each for each in waiting if not options.why_not(so_far, asked, each, fresh=True)), None)
        if pick is None:
            name, why = options.shown(choice, waiting[0]), options.why_not(so_far, asked, waiting[0], fresh=True)
            raise RuleError(f"For {choice.label}, {name} {why}. {offers_text(so_far, asked)}")
        waiting.remove(pick)
        kept.append(pick)
    return with_picks(sheet, choice, kept).with_build(swapped=swapped)


def recommended(sheet: "FifthSheet", choice: Choice) -> list[str]:
    """The picks that would finish a choice. Feats and increases bear on one another, so they come one at a time."""
    ranked = options.ranked(sheet, choice, dict.fromkeys(options.names_for(sheet, choice)))
    wanted = min(choice.left, 1) if choice.spec.kind in ("feat", "increase") else choice.left
    found: list[str] = []
    for name in ranked:
        if len(found) == wanted:
            break
        if not (options.why_not(sheet, choice, name, fresh=True) or too_high(sheet, choice, [*found, name])):
            found.append(name)
    return found


def with_recommended(sheet: "FifthSheet", choice: Choice) -> "FifthSheet":
    """With one choice finished as is recommended."""
    while picks := recommended(sheet, choice):
        sheet = with_picks(sheet, choice, [*choice.picks, *picks])
        choice = choice_at(sheet, choice.key)
    return sheet


def asking_order(choice: Choice) -> tuple[int, bool, bool]:
    """Whatever may give spells or skills comes first, so that no pick is spent on what would have been given.

    A short list comes before one that offers anything, and a class's spells before a feat's.
    """
    spec = choice.spec
    later = {"proficiency": 1, "expertise": 2, "spellbook": 3, "spell": 4}.get(spec.kind, 0)
    is_wide = spec.kind == "proficiency" and not set(spec.among).isdisjoint(GROUPS)
    is_a_feats = not choice.gain.origin.class_name and spec.kind in options.SECTIONS and spec.kind != "lineage"
    return later, is_wide or "invocation" in spec.among, is_a_feats


def _first_open(sheet: "FifthSheet") -> tuple[Choice, list[str]] | None:
    waiting = sorted((choice for choice in sheet.choices if choice.left), key=asking_order)
    return next(((choice, picks) for choice in waiting if (picks := recommended(sheet, choice))), None)


def filled(sheet: "FifthSheet") -> "FifthSheet":
    """With the recommended picks for every open choice."""
    for _ in range(MAX_PICKS):  # A pack's feats could give one another for ever.
        if found := _first_open(sheet):
            choice, picks = found
            sheet = with_picks(sheet, choice, [*choice.picks, *picks])
            continue
        sheet, dropped = _pruned(sheet)  # A late pick may give what an early one took, which opens that again.
        if not dropped:
            break
    return sheet


def _first_wrong(sheet: "FifthSheet") -> tuple[Choice, int, str] | None:
    for choice in sheet.choices:
        if len(choice.picks) > choice.count and choice.spec.kind != "spellbook":
            return choice, len(choice.picks) - 1, "is one too many"
        for index, (_, why) in reversed([*enumerate(options.verdicts(sheet, choice, choice.picks))]):
            if why:
                return choice, index, why
    return None


def _pruned(sheet: "FifthSheet") -> tuple["FifthSheet", list[str]]:
    """Without the picks that are not allowed, and with a line for each."""
    dropped = []
    while found := _first_wrong(sheet):
        choice, index, why = found
        dropped.append(f"{options.picks_text(choice, [choice.picks[index]])} from {choice.label}, as it {why}")
        sheet = with_picks(sheet, choice, [*choice.picks[:index], *choice.picks[index + 1 :]])
    return sheet, dropped


def followed(before: "FifthSheet", character: Character) -> tuple[Character, list[str]]:
    """A changed character without the picks that no longer hold, and with its starting equipment brought up to date."""
    if character.build == before.build:
        return character, []
    sheet, dropped = _pruned(before.after(character))
    subclasses = set(map(subclass_key, sheet.classes))  # One may be named before its level.
    asked = {choice.key for choice in sheet.choices} | subclasses
    gone = [each for each in before.choices if each.picks and each.key not in asked]
    dropped = [*(f"{each.label}: {options.picks_text(each)}" for each in gone), *dropped]
    held = {*options.entries_held(sheet), ("races", sheet.build.custom_race)}
    held |= {("subclasses", name) for key in subclasses for name in sheet.build.picks.get(key, ())}
    sheet = sheet.with_build(
        picks={key: picks for key, picks in sheet.build.picks.items() if key in asked},
        swapped={key: level for key, level in sheet.build.swapped.items() if key in asked},
        write_ins=tuple(each for each in sheet.build.write_ins if (each.section, each.name) in held),
    )
    return equipment.reequipped(sheet) if character.is_draft else sheet.character, dropped
