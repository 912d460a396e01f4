"""What is wrong with a 5e character's build."""

from typing import TYPE_CHECKING

from rules.games.fifth_edition import options
from rules.names import count, listing

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet


def multiclass_needs(sheet: "FifthSheet", *more: str) -> list[str]:
    """What it lacks for its classes and these to go together, each as `Wizard needs Intelligence 13`.

    Without `more`, each class is judged by the scores that the character had on entering it, or on leaving its first.
    """
    if len(sheet.classes) < 2 and not more:
        return []
    levels, found = sheet.build.levels, dict[str, str]()
    entered = [level for level, name in enumerate(levels) if level and name not in levels[:level]]
    for level in [len(levels)] if more else entered:
        scores = sheet.scores_at(level)
        for name in dict.fromkeys((*levels[: level + 1], *more)):
            if needs := [each for each in sheet.class_entry(name).prerequisites if not sheet.meets(each, scores)]:
                is_late = all(map(sheet.meets, needs))
                found.setdefault(
                    name, f"{name} needs {options.prerequisites_text(needs)}{f' by level {level}' * is_late}"
                )
    return list(found.values()) if levels else []


def build_problems(sheet: "FifthSheet") -> list[str]:
    """In play, a choice that is still open is no fault."""
    is_draft = sheet.character.is_draft
    parts = {"class": sheet.classes, "background": sheet.build.background, "species": sheet.race_name}
    found = []
    if lacking := [part for part in parts if not parts[part]]:
        commands = [f"/{part.replace('species', 'race')}" for part in lacking]
        found.append(
            f"It has no {listing(lacking, 'or')}. Pick {'them' if lacking[1:] else 'one'} with {listing(commands)}."
        )
    if sheet.level > sheet.level_earned:
        found.append(
            f"It is level {sheet.level}, and has earned level {sheet.level_earned}. Start it again with /class, or ask "
            "a GM for /gm award level."
        )
    if is_draft and sheet.classes and (short := sheet.rules.level - sheet.level) > 0:
        found.append(
            f"This campaign starts at level {sheet.rules.level}. Take {count(short, 'more level')} with /level."
        )
    if is_draft:
        found += [f"To multiclass, {need}. Raise it, or start again with /class." for need in multiclass_needs(sheet)]
    for choice in sheet.choices:
        if len(choice.picks) > choice.count and choice.kind != "spellbook":
            found.append(f"For {choice.label} it has {len(choice.picks)} picks of {choice.count}. Use /choose.")
        for pick, why in options.verdicts(sheet, choice, dict.fromkeys(choice.picks)) if is_draft else ():
            if why:
                found.append(f"For {choice.label}, {options.shown(choice, pick)} {why}. Change it with /choose.")
    if is_draft and sheet.rules.banned:
        held = dict.fromkeys(name for _, name in options.entries_held(sheet) if name in sheet.rules.banned)
        found += [f"{name} is banned in this campaign. Pick another." for name in held if name != sheet.build.race]
    if is_draft and (labels := [choice.label for choice in sheet.open_choices]):
        more = [f"{len(labels) - 4} more"] if len(labels) > 5 else labels[4:]
        found.append(f"It has yet to choose {listing([*labels[:4], *more])}. Use /choose.")
    return found
