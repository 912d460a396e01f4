"""The six abilities, their modifiers and bonus spells."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import Field

from rules.errors import RuleError
from rules.names import Index, words

Attribute = Literal["str", "dex", "con", "int", "wis", "cha"]
ATTRIBUTES: tuple[Attribute, ...] = ("str", "dex", "con", "int", "wis", "cha")
CASTING: tuple[Attribute, ...] = ("int", "wis", "cha")
NAMES: dict[Attribute, str] = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
ATTRIBUTE_INDEX: Index[Attribute] = Index(
    "ability", {name: key for key, name in NAMES.items()}, {str(key): name for key, name in NAMES.items()}
)

MAX_BASE_SCORE = 30
Scores = Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_BASE_SCORE)], ...], Field(min_length=6, max_length=6)]
"""Six scores in the order of ABILITIES."""


def modifier(score: int) -> int:
    return (score - 10) // 2


def bonus_spells(score: int) -> tuple[int, ...] | None:
    """Bonus spells of levels 0 to 9, or None for a score too low to cast."""
    if score < 10:
        return None
    bonus = modifier(score)
    return tuple((bonus - level) // 4 + 1 if bonus >= max(level, 1) else 0 for level in range(10))


def by_attribute(scores: Sequence[int]) -> dict[Attribute, int]:
    strength, dex, con, intelligence, wis, cha = scores
    return {"str": strength, "dex": dex, "con": con, "int": intelligence, "wis": wis, "cha": cha}


def modifiers_for(scores: Mapping[Attribute, int]) -> dict[Attribute, int]:
    return {ability: (score - 10) // 2 for ability, score in scores.items()}


def scores_text(scores: Sequence[int]) -> str:
    return ", ".join(f"{ability.title()} {score}" for ability, score in by_attribute(scores).items())


def parse_order(text: str) -> tuple[Attribute, ...]:
    """Abilities in the order typed: `dex con wis`."""
    if any(each.isdecimal() for each in text):
        raise RuleError("Name the abilities with no scores, best first, such as: dex con wis.")
    order = tuple(ATTRIBUTE_INDEX.find(word) for word in words(text) if word not in ("and", "then"))
    if not order:
        raise RuleError("Name the abilities that matter most, best first, such as: dex con wis.")
    for ability in order:
        if order.count(ability) > 1:
            raise RuleError(f"{NAMES[ability]} is named twice. Name each ability once.")
    return order
