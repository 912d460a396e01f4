"""The ready-made characters."""

from typing import Annotated, Literal

from pydantic import Field

from rules.content.skills import Skill
from rules.fields import EntryName, Name
from rules.model import Model
from rules.scores.attributes import Scores
from rules.scores.cost_tables import StartingScore


class Seed(Model):
    name: str
    description: str = ""
    scores: Scores = (10,) * 6
    skills: dict[EntryName, StartingScore] = Field(default_factory=dict)
    gear: dict[Name, Annotated[int, Field(ge=1, le=1000)]] = Field(default_factory=dict)
    wealth: Literal["poor", "average", "rich"] = "average"
    paid: dict[EntryName, Annotated[int, Field(ge=0, le=10_000)]] = Field(default_factory=dict)
    excused: tuple[EntryName, ...] = ()

    def price(self, skill: Skill) -> int:
        """What the seed pays for one of its skills."""
        return self.paid.get(skill.name, skill.price(self.skills[skill.name]))

    def least_price(self, skill: Skill, score: int) -> int:
        """The least that a score can have cost, starting from this seed."""
        table = skill.price(score)
        if skill.name not in self.paid:
            return table
        raised = max(0, table - skill.price(self.skills[skill.name]))
        return min(table, self.paid[skill.name] + raised)
