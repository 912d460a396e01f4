"""Writes docs/coverage.md: how much of each game's book the bot applies, counted from the data.

uv run python scripts/coverage.py
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from rules.content.abilities import Ability, EffectSpec, OutcomeSpec
from rules.content.pack import read_built_in

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/coverage.md"
GAMES = {"Fifth edition": "fifth_edition", "Swords & Magic": "swords_and_magic"}
_INTRO = """# What the bot applies

The bot rolls and applies most spells for you. Where a part is left to the table, the reply says so, in the words below.

- **Wholly**: the bot applies all that its entry holds.
- **In part**: it applies damage, healing, a number, a condition or a summons, and leaves something to the table.
- **By hand**: it has rules, and the bot applies none of them beyond its cost, its duration and any roll to resist it.
- **Story alone**: it changes no number. It spends its cost, keeps its duration and shows its line.

`uv run python scripts/coverage.py` counts these from the data and writes this page. The data is model-labelled, so the
counts are as right as that reading of the rules is."""
_DOES = {*OutcomeSpec.model_fields, "summons", "casts", "series"} - {"effects"}
_EFFECT_DOES = EffectSpec.model_fields.keys() - {"summary", "lasts", "until", "ends_on", "on_caster"}

Grade = Literal["Wholly", "In part", "By hand", "Story alone"]
GRADES: tuple[Grade, ...] = ("Wholly", "In part", "By hand", "Story alone")


def parts(outcome: OutcomeSpec) -> Iterator[OutcomeSpec]:
    """It, and every choice, tier, rider and other outcome inside it."""
    yield outcome
    for _, value in outcome:
        for each in value.values() if isinstance(value, dict) else [value]:
            if isinstance(each, OutcomeSpec):
                yield from parts(each)


def _applies(part: OutcomeSpec) -> bool:
    """An effect that is only a reminder does not count."""
    return bool(part.model_fields_set & _DOES) or any(each.model_fields_set & _EFFECT_DOES for each in part.effects)


def left_to_the_table(ability: Ability) -> str:
    return " ".join(
        dict.fromkeys(each.by_hand for each in parts(ability) if isinstance(each, Ability) and each.by_hand)
    )


def grade(ability: Ability) -> Grade:
    if any(map(_applies, parts(ability))):
        return "In part" if left_to_the_table(ability) else "Wholly"
    return "By hand" if left_to_the_table(ability) else "Story alone"


def section(title: str, abilities: Mapping[str, Ability]) -> Iterator[str]:
    """Its paragraphs: the counts, then all that is not applied wholly."""
    graded = {each: [name for name in sorted(abilities) if grade(abilities[name]) == each] for each in GRADES}
    counts = " | ".join(str(len(names)) for names in graded.values())
    yield f"## {title}"
    yield f"| All | {' | '.join(GRADES)} |\n{'|---' * 5}|\n| {len(abilities)} | {counts} |"
    for each in ("By hand", "In part"):
        if graded[each]:
            yield f"### {each}"
            yield "\n".join(f"- **{name}**: {left_to_the_table(abilities[name])}" for name in graded[each])
    if graded["Story alone"]:
        yield "### Story alone"
        yield ", ".join(graded["Story alone"]) + "."


def page() -> str:
    paragraphs = [_INTRO]
    for game, folder in GAMES.items():
        pack = read_built_in(ROOT / "rules/games" / folder / "data")
        paragraphs += section(f"{game}: spells", pack.spells)
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
