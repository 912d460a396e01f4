"""The ability roll, which is recorded so that it is made only once."""

import random
from dataclasses import dataclass

from rules import dice
from rules.character.campaign import OFF, STANDARD_ROLL, HouseRules, same_dice
from rules.character.member import MemberRecord
from rules.character.model import ARRAY, AbilityRoll
from rules.character.sheet import ways_to_get_scores
from rules.errors import RuleError
from rules.names import count
from rules.scores.attributes import ATTRIBUTES


@dataclass(frozen=True, slots=True)
class RolledScores:
    record: MemberRecord
    roll: AbilityRoll
    outcomes: tuple[dice.Outcome, ...] = ()
    """The dice; empty when the roll is the recorded one."""
    tries: int = 0


def is_newcomers_roll(record: MemberRecord, rules: HouseRules, has_scores: bool) -> bool:
    """Whether a bare 4d6 is this member's ability roll."""
    return not has_scores and record.roll is None and same_dice(rules.rolling, STANDARD_ROLL)


def _require_rolling(record: MemberRecord, rules: HouseRules) -> None:
    if rules.rolling == OFF:
        raise RuleError(f"This campaign does not roll for scores. {ways_to_get_scores(record.terms(rules))}")


def recorded_roll(record: MemberRecord, rules: HouseRules) -> AbilityRoll:
    _require_rolling(record, rules)
    if record.roll is None:
        raise RuleError("You have no recorded ability roll. Make one with /roll stats.")
    return record.roll


def totals_to_assign(
    record: MemberRecord, rules: HouseRules, own: AbilityRoll | None, source: str | None
) -> AbilityRoll:
    """The array or the member's roll. Left unsaid, it is whichever the draft has, else a roll that can be arranged."""
    imported = own if own and own.claimed else None
    if source is None:
        has_roll = rules.rolling != OFF and (record.roll or imported)
        wants_roll = has_roll and (not own.is_array if own else not rules.in_order)
        source = ARRAY if rules.array_scores and not wants_roll else "roll"
    if source != ARRAY:
        return imported or recorded_roll(record, rules)
    if len(rules.array_scores) != len(ATTRIBUTES):
        raise RuleError(f"This campaign has no array. {ways_to_get_scores(record.terms(rules))}")
    return AbilityRoll(number=1, dice=ARRAY, totals=rules.array_scores)


def roll_abilities(record: MemberRecord, rules: HouseRules, rng: random.Random) -> RolledScores:
    """The recorded roll, or a first one."""
    _require_rolling(record, rules)
    if record.roll:
        return RolledScores(record, record.roll)
    tries = 0
    while True:
        tries += 1
        outcomes = tuple(dice.roll(rules.rolling, rng).outcomes[0] for _ in range(6))
        totals = tuple(outcome.total for outcome in outcomes)
        if sum(totals) >= rules.min_total:
            roll = AbilityRoll(number=record.rolls_made + 1, dice=rules.rolling, totals=totals)
            return RolledScores(record.but(roll=roll, rolls_made=roll.number), roll, outcomes, tries)


def reroll(record: MemberRecord, rules: HouseRules, rng: random.Random) -> RolledScores:
    recorded_roll(record, rules)
    if record.rerolls_left(rules) == 0:
        raise RuleError(
            f"This campaign allows {count(rules.rerolls or 0, 'reroll')}, and you have none left. "
            "A GM can grant a fresh roll with /gm reroll."
        )
    return roll_abilities(record.but(roll=None, rerolls_used=record.rerolls_used + 1), rules, rng)


def discard(record: MemberRecord, what: str) -> MemberRecord:
    """A GM's fresh start. Rolls go on being numbered."""
    return record.but(budgets={}) if what == "budget" else record.but(roll=None, rerolls_used=0)
