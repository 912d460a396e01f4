"""Point-buy tables."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import getitem
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from rules.model import CachingModel, Model
from rules.scores.attributes import ATTRIBUTES, MAX_BASE_SCORE, Attribute

_Row = Attribute | Literal["all"]
TOP_SCORE = 20
StartingScore = Annotated[int, Field(ge=1, le=TOP_SCORE)]
_Score = Annotated[int, Field(ge=1, le=MAX_BASE_SCORE)]
_Costs = Annotated[tuple[Annotated[int, Field(ge=-100, le=100)], ...], Field(min_length=2, max_length=18)]
_FOR_ALL = BeforeValidator(lambda given: given if isinstance(given, dict) else {"all": given})


class _Mighty(Model):
    """A limit on the Dexterity of very strong characters."""

    strength: int
    """The limit applies from this Strength upwards."""
    max_dexterity: int
    """The highest Dexterity that such a character may have."""


class CostTable(CachingModel):
    """A point-buy table, which a GM picks with `/campaign set`."""

    name: str
    lowest: Annotated[dict[_Row, _Score], _FOR_ALL]
    """The lowest score that can be bought, as in `{ all = 7 }`. An ability can have its own beside `all`."""
    highest: _Score
    """The highest score that can be bought."""
    costs: Annotated[dict[_Row, _Costs], _FOR_ALL]
    """The total cost of each score, from the lowest up, as in `{ all = [-1, 0, 1, 3] }`. The costs must rise, and
    scores start at the one that costs 0. An ability can have its own list beside `all`."""
    usual_budgets: tuple[int, int] = (0, 1000)
    """The lowest and the highest budget that suit it. A GM who sets another is warned."""
    race_moves_cap: bool = False
    """Whether a race changes the highest score that can be bought, instead of changing the score itself."""
    shows_bonus_spells: bool = False
    """Whether sheets list the bonus spells that high scores give."""
    max_str_con_gap: int | None = None
    """The most by which Strength and Constitution may differ."""
    mighty: _Mighty | None = None
    """A limit on the Dexterity of very strong characters."""
    defaults: dict[str, str | int | bool] = Field(default_factory=dict)
    """Settings of `/campaign set` that come with the table until the GM gives others, as in `{ budget = "28" }`. They
    can be `budget`, `rolling`, `min_total`, `rerolls`, `xr`, `seeds`, `racial_modifiers`, `array` and `in_order`."""

    @cached_property
    def prices(self) -> dict[Attribute, dict[int, int]]:
        """For each ability, the total cost of every score."""
        return {
            a: dict(enumerate(self.costs.get(a) or self.costs["all"], self.lowest.get(a) or self.lowest["all"]))
            for a in ATTRIBUTES
        }

    @model_validator(mode="after")
    def _rows_rise_through_zero(self) -> Self:
        if not all("all" in rows or len(rows) == len(ATTRIBUTES) for rows in (self.lowest, self.costs)):
            raise ValueError("lowest and costs each need all, or else every ability")
        for ability, row in self.prices.items():
            costs = list(row.values())
            if costs != sorted(set(costs)) or 0 not in costs or self.highest not in row:
                raise ValueError(f"{ability} costs must rise, include 0 and reach {self.highest}")
            if max(row) > MAX_BASE_SCORE or row[self.highest] < 0:
                raise ValueError(
                    f"{ability} costs must stop by a score of {MAX_BASE_SCORE}, and reach 0 by the highest"
                )
        return self

    @cached_property
    def start(self) -> tuple[int, ...]:
        return tuple(next(s for s, cost in row.items() if cost == 0) for row in self.prices.values())

    @cached_property
    def _plain_spans(self) -> dict[Attribute, range]:
        return {ability: self._span(ability, self.highest) for ability in ATTRIBUTES}

    def _span(self, ability: Attribute, cap: int) -> range:
        row = self.prices[ability]
        return range(min(row), max(min(row), min(cap, max(row))) + 1)

    def spans(self, racial: Mapping[Attribute, int]) -> Mapping[Attribute, range]:
        """The scores that may be bought, given the racial modifiers in force."""
        if not (racial and self.race_moves_cap):
            return self._plain_spans
        return self._plain_spans | {a: self._span(a, self.highest + change) for a, change in racial.items()}

    def span(self, ability: Attribute, racial: Mapping[Attribute, int]) -> range:
        return self.spans(racial)[ability]

    def cost(self, ability: Attribute, score: int) -> int:
        """A score off the table, left by a change of rules, costs as the nearest one on it."""
        row = self.prices[ability]
        return row[score] if score in row else row[min(max(score, min(row)), max(row))]

    def total(self, scores: Sequence[int]) -> int:
        try:
            return sum(map(getitem, self.prices.values(), scores))
        except KeyError:
            return sum(map(self.cost, ATTRIBUTES, scores))

    def restrictions(self, strength: int, dexterity: int, constitution: int) -> list[str]:
        """One sentence for each of the table's restrictions that these scores break."""
        broken = []
        gap = abs(strength - constitution)
        if self.max_str_con_gap is not None and gap > self.max_str_con_gap:
            broken.append(
                f"Strength {strength} and Constitution {constitution} differ by {gap}, and the {self.name} "
                f"table allows {self.max_str_con_gap}. Bring them closer with /buy."
            )
        if self.mighty and strength >= self.mighty.strength and dexterity > self.mighty.max_dexterity:
            broken.append(
                f"Strength {strength} limits Dexterity to {self.mighty.max_dexterity}, and it is {dexterity}. "
                "Lower one of them with /buy."
            )
        return broken
