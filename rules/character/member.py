"""What a server keeps about a member beside their characters: recorded rolls and macros."""

from functools import lru_cache
from typing import Literal, Self

from pydantic import Field

from rules.character.campaign import HouseRules
from rules.character.model import AbilityRoll, MemberTerms
from rules.model import Model, Same


@lru_cache(maxsize=1024)
def _terms(rules: Same[HouseRules], budget: int | None, roll_number: int | None) -> MemberTerms:
    """The same object again, by which other caches know it."""
    return MemberTerms(rules=rules.it, budget=budget, roll_number=roll_number)


class Request(Model):
    """Where a character's approval was asked for, and where that is shown."""

    asked_in: int | None
    channel_id: int | None = None
    message_id: int | None = None


class MemberRecord(Model):
    recent: tuple[str, ...] = ()
    """Character ids, the active one first."""
    roll: AbilityRoll | None = None
    rolls_made: int = 0
    rerolls_used: int = 0
    wealth_rolls: int = 0
    """For starting wealth, over all of their characters."""
    budgets: dict[str, int] = Field(default_factory=dict)
    """Totals, by the dice that were rolled for them."""
    last_weapons: dict[str, str] = Field(default_factory=dict)
    """By character id."""
    answered: dict[str, int | None] = Field(default_factory=dict)
    """The totals of the last rolls that a GM asked for, by request."""
    succeeded: dict[str, bool] = Field(default_factory=dict)
    """Whether each of those succeeded, which a natural 1 or 20 can decide."""
    admitted: dict[str, str] = Field(default_factory=dict)
    """By id, the drafts that a GM has let play without approval, each with a digest of its build at the time."""
    macros: dict[str, str] = Field(default_factory=dict)
    requests: dict[str, Request] = Field(default_factory=dict)
    """By the id of a character that awaits approval."""
    away: bool = False
    """A GM has dropped them from the party."""
    lent: dict[str, int] = Field(default_factory=dict)
    """By the id of a character of theirs, the member who plays it for them."""
    borrowed: dict[str, int] = Field(default_factory=dict)
    """By the id of a character that they were lent, its owner, whose `lent` says whether the loan stands."""
    auto_defend: tuple[str, ...] = ()
    """The ids of the characters whose defences are rolled without asking."""
    roles: dict[str, Literal["npc"]] = Field(default_factory=dict)
    """By id, a GM's non-player characters. It is a dict so that SQL can find one in the record's text."""
    replaced: tuple[str, ...] = ()
    """The ids of the dead characters that a new one has been made for."""

    @property
    def loan_partners(self) -> set[int]:
        return {*self.lent.values(), *self.borrowed.values()}

    def without_loans_with(self, user_id: int) -> Self:
        return self.but(
            lent={key: player for key, player in self.lent.items() if player != user_id},
            borrowed={key: owner for key, owner in self.borrowed.items() if owner != user_id},
        )

    def terms(self, rules: HouseRules) -> MemberTerms:
        budget = self.budgets.get(rules.budget, rules.fixed_budget)
        return _terms(Same(rules), budget, self.roll.number if self.roll else None)

    def rerolls_left(self, rules: HouseRules) -> int | None:
        """None is unlimited."""
        return None if rules.rerolls is None else max(0, rules.rerolls - self.rerolls_used)
