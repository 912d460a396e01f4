"""A monster of this game. Players roll all the dice, so its Attack is a number that their defence must reach."""

from dataclasses import replace

from rules.content.abilities import Ability
from rules.content.modifiers import ARMOR_KINDS, Modifier
from rules.content.monsters import ROLLS_LESS, MonsterAbility
from rules.content.outcomes import SIZES, Size
from rules.content.vocabulary import CONTEST
from rules.engine.monster import MonsterProfile
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.profile import Profile, remembered
from rules.engine.stats import Stat, stack
from rules.engine.use import Critical
from rules.names import fold
from rules.scores.attributes import Attribute

_WITHOUT_DEX = -2
_MOVED_BY: dict[str, Attribute] = {"fortitude": "con", "reflexes": "dex"}


def one_size_larger(size: Size) -> Size:
    """The largest that one of this size can grapple, shove or trip."""
    larger: Size = SIZES[min(SIZES.index(size) + 1, len(SIZES) - 1)]
    return larger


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
        if key == CONTEST:
            return self._athletics(occasions).plus(Modifier("", 1, "a tie changes nothing"))
        if key not in self.words.attacked:
            base = monster.good_save if key == monster.good_defence else monster.poor_save
            return stack(self.parts(key.title(), base, _MOVED_BY.get(key), key, "saves"), occasions)
        parts = self.parts("AC", monster.ac if key == "ac" else monster.poor_save, "dex", "ac")
        if (source := stats.source("no", "dex bonus")) and not stats.source("no", "dex"):
            parts.append(Modifier("ac", _WITHOUT_DEX, source))
        return stack([each for each in parts if key == "ac" or each.kind not in ARMOR_KINDS], occasions)

    def _athletics(self, occasions: frozenset[str]) -> Stat:
        return stack(self.parts("Athletics", self.monster.athletics, "str", "athletics", "checks"), occasions)

    def bonus(self, name: str, attribute: Attribute | None) -> int:
        if name in ("Athletics", "Acrobatics") and name.lower() not in map(fold, self.monster.bonuses):
            return self.monster.athletics - ROLLS_LESS
        return super().bonus(name, attribute)

    def _attack_of(self, ability: Ability, given: int | None, occasions: frozenset[str]) -> tuple[Stat, bool]:
        if ability.against == CONTEST and given is None and ability.dc is None:
            return self._athletics(occasions), True
        return super()._attack_of(ability, given, occasions)

    @remembered
    def ability(self, text: str) -> tuple[str, MonsterAbility]:
        """Any monster can also grapple, shove and trip."""
        name, option = fold(text).title(), self.book.attack_options.get(fold(text))
        if not (option and option.instead) or name in self.monster.abilities:
            return super().ability(text)
        keys = {key: getattr(option.instead, key) for key in option.instead.model_fields_set}
        return name, MonsterAbility().but(**keys, up_to=one_size_larger(self.size))

    def evades(self, pending: PendingHit, outcome: HitOutcome) -> HitOutcome | None:
        return after_evasion(self, pending, outcome)

    def figures(self) -> dict[str, str]:
        return {"AC": str(self.defence("ac").total), "Attack": str(self.attack.total), "Damage": self.damage}
