"""The ready-made characters."""

from typing import Annotated, Literal

from pydantic import Field

from rules.content.skills import Skill
from rules.fields import EntryName, Name
from rules.model import Model
from rules.scores.attributes import Scores
from rules.scores.cost_tables import StartingScore


class Seed(Model):
    """A ready-made character that players can pick with `/seed`."""

    name: str
    description: str = ""
    """A line that is shown when a player picks a seed."""
    scores: Scores = (10,) * 6
    """Its six scores, in the order Str, Dex, Con, Int, Wis, Cha."""
    skills: dict[EntryName, StartingScore] = Field(default_factory=dict)
    """Its skills, spells, weapons and feats, each with its score. A feat has the score 1."""
    gear: dict[Name, Annotated[int, Field(ge=1, le=1000)]] = Field(default_factory=dict)
    """Its items, each with how many. Its armor and shield start out worn."""
    wealth: Literal["poor", "average", "rich"] = "average"
    """Which roll for starting money is suggested to the player."""
    paid: dict[EntryName, Annotated[int, Field(ge=0, le=10_000)]] = Field(default_factory=dict)
    """The XR that it pays for one of its skills, where that differs from the usual price."""
    excused: tuple[EntryName, ...] = ()
    """Those of its spells that it may have without a high enough casting ability."""
    character_class: str = ""
    """In 5e, its class, whose recommendations make its choices."""
    race: str = ""
    """In 5e, its species or lineage."""
    background: str = ""
    """In 5e, its background."""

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
