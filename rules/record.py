"""What a server keeps about a member beside their characters: recorded rolls and macros."""

import random
import re
from dataclasses import dataclass

from pydantic import Field

from rules import dice
from rules.campaign import OFF, STANDARD_ROLL, Rules, same_dice
from rules.character import AbilityRoll, Terms
from rules.errors import RuleError
from rules.model import Model
from rules.names import MAX_NAME, clean_name, count, did_you_mean, fold, tidy
from rules.sheet import ways_to_get_scores

MAX_MACROS = 200
STATS = "stats"


class Record(Model):
    recent: tuple[str, ...] = ()
    """Character ids, the active one first."""
    roll: AbilityRoll | None = None
    rolls_made: int = 0
    rerolls_used: int = 0
    budgets: dict[str, int] = Field(default_factory=dict)
    """Totals, by the dice that were rolled for them."""
    macros: dict[str, str] = Field(default_factory=dict)

    def terms(self, rules: Rules) -> Terms:
        budget = self.budgets.get(rules.budget, rules.fixed_budget)
        return Terms(rules=rules, budget=budget, roll_number=self.roll.number if self.roll else None)

    def rerolls_left(self, rules: Rules) -> int | None:
        """None is unlimited."""
        return None if rules.rerolls is None else max(0, rules.rerolls - self.rerolls_used)


@dataclass(frozen=True, slots=True)
class Rolled:
    record: Record
    roll: AbilityRoll
    outcomes: tuple[dice.Outcome, ...] = ()
    """The dice; empty when the roll is the recorded one."""
    tries: int = 0


def is_newcomers_roll(record: Record, rules: Rules, has_scores: bool) -> bool:
    """Whether a bare 4d6 is this member's ability roll."""
    return not has_scores and record.roll is None and same_dice(rules.rolling, STANDARD_ROLL)


def _require_rolling(record: Record, rules: Rules) -> None:
    if rules.rolling == OFF:
        raise RuleError(f"This campaign does not roll for scores. {ways_to_get_scores(record.terms(rules))}")


def recorded_roll(record: Record, rules: Rules) -> AbilityRoll:
    _require_rolling(record, rules)
    if record.roll is None:
        raise RuleError("You have no recorded ability roll. Make one with /roll stats.")
    return record.roll


def roll_abilities(record: Record, rules: Rules, rng: random.Random) -> Rolled:
    """The recorded roll, or a first one."""
    _require_rolling(record, rules)
    if record.roll:
        return Rolled(record, record.roll)
    tries = 0
    while True:
        tries += 1
        outcomes = tuple(dice.roll(rules.rolling, rng).outcomes[0] for _ in range(6))
        totals = tuple(outcome.total for outcome in outcomes)
        if sum(totals) >= rules.min_total:
            roll = AbilityRoll(number=record.rolls_made + 1, dice=rules.rolling, totals=totals)
            return Rolled(record.but(roll=roll, rolls_made=roll.number), roll, outcomes, tries)


def reroll(record: Record, rules: Rules, rng: random.Random) -> Rolled:
    recorded_roll(record, rules)
    if record.rerolls_left(rules) == 0:
        raise RuleError(
            f"This campaign allows {count(rules.rerolls or 0, 'reroll')}, and you have none left. "
            "A GM can grant a fresh roll with /gm reroll."
        )
    return roll_abilities(record.but(roll=None, rerolls_used=record.rerolls_used + 1), rules, rng)


def discard(record: Record, what: str) -> Record:
    """A GM's fresh start. Rolls go on being numbered."""
    return record.but(budgets={}) if what == "budget" else record.but(roll=None, rerolls_used=0)


def macro_name(record: Record, text: str) -> str | None:
    return next((name for name in record.macros if fold(name) == fold(text)), None)


def could_be_macro(text: str) -> bool:
    """Names that /roll reads as dice are not macros' names, so plain dice need no look-up."""
    try:
        dice.parse(text)
    except dice.DiceError:
        return fold(text) != STATS
    return False


def refuse_unknown_name(record: Record, text: str) -> None:
    """For a roll that starts with a word, and so was not meant as dice."""
    if re.match(r"[^\W\d_]{3}", tidy(text)) and fold(text) != STATS:
        hint = did_you_mean(text, record.macros) or " For a skill, use /check."
        raise RuleError(f'"{tidy(text)[:MAX_NAME]}" is neither dice, such as 1d20+5, nor one of your macros.{hint}')


def save_macro(record: Record, name: str, text: str) -> Record:
    name = clean_name(name, "A macro's name")
    if not could_be_macro(name):
        raise RuleError(f'/roll already understands "{name}". Give the macro a name that is not dice.')
    dice.parse(text)
    macros = {old: saved for old, saved in record.macros.items() if fold(old) != fold(name)}
    if len(macros) >= MAX_MACROS:
        raise RuleError(f"You can keep {MAX_MACROS} macros on a server. Make room with /macro delete.")
    return record.but(macros=macros | {name: tidy(text)})


def delete_macro(record: Record, text: str) -> Record:
    name = macro_name(record, text)
    if name is None:
        hint = did_you_mean(text, record.macros) or " /macro list shows yours."
        raise RuleError(f'You have no macro called "{tidy(text)}".{hint}')
    return record.but(macros={other: saved for other, saved in record.macros.items() if other != name})
