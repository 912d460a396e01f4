"""A monster of this game. Players roll all the dice, so its Attack is a number that their defence must reach."""

from dataclasses import replace

from rules.content.modifiers import ARMOR_KINDS, Modifier
from rules.engine.monster import MonsterProfile
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.profile import Profile, remembered
from rules.engine.stats import Stat, stack
from rules.engine.use import Critical
from rules.scores.attributes import Attribute

_WITHOUT_DEX = -2
_MOVED_BY: dict[str, Attribute] = {"fortitude": "con", "reflexes": "dex"}


def after_evasion(profile: Profile, pending: PendingHit, outcome: HitOutcome) -> HitOutcome | None:
    """Evasion turns half damage on a Reflexes roll into none, and Improved Evasion full damage into half."""
    halves = pending.miss and pending.miss.halved and pending.defences[0].against == profile.words.halves_damage
    if not halves or profile.stats.source("no", "dex"):
        return outcome
    if outcome is pending.miss:
        return None if profile.stats.can("evade") else outcome
    return replace(outcome, halved=True) if profile.stats.can("halve a failed evasion") else outcome


class SwordsMonster(MonsterProfile):
    critical = Critical(multiplier=2, confirmed=False)

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        """Its touch AC is its poor save."""
        monster, stats = self.monster, self.stats
        if key not in self.words.attacked:
            base = monster.good_save if key == monster.good_defence else monster.poor_save
            return stack(self.parts(key.title(), base, _MOVED_BY.get(key), key, "saves"), occasions)
        parts = self.parts("AC", monster.ac if key == "ac" else monster.poor_save, "dex", "ac")
        if (source := stats.source("no", "dex bonus")) and not stats.source("no", "dex"):
            parts.append(Modifier("ac", _WITHOUT_DEX, source))
        return stack([each for each in parts if key == "ac" or each.kind not in ARMOR_KINDS], occasions)

    def evades(self, pending: PendingHit, outcome: HitOutcome) -> HitOutcome | None:
        return after_evasion(self, pending, outcome)

    def figures(self) -> dict[str, str]:
        return {"AC": str(self.defence("ac").total), "Attack": str(self.attack.total), "Damage": self.damage}
