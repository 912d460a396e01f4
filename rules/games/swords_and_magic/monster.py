"""A monster of this game. Players roll all the dice, so its Attack is a number that their defence must reach."""

from collections.abc import Sequence
from dataclasses import replace

from propcache.api import cached_property

from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.modifiers import ARMOR_KINDS, Modifier, parse_modifiers
from rules.content.monsters import ROLLS_LESS, Monster, MonsterAbility
from rules.content.vocabulary import CONTEST
from rules.engine.creature import Creature
from rules.engine.monster import MonsterProfile, as_its_own, one_size_larger
from rules.engine.outcomes import HitOutcome
from rules.engine.profile import Profile, remembered
from rules.engine.scene import Scene
from rules.engine.stats import Stat, stack
from rules.engine.use import Critical, Use
from rules.errors import RuleError
from rules.names import fold
from rules.scores.attributes import Attribute

_WITHOUT_DEX = -2
_MOVED_BY: dict[str, Attribute] = {"fortitude": "con", "reflexes": "dex"}
_ALIGNMENTS = ("chaotic", "evil", "good", "lawful")
_BLINDSIGHT = [
    each.but(source="blindsight")
    for each in parse_modifiers("can see invisible and ignore concealment, immune gaze and blinded")
]
_TOUCH = MonsterAbility(against="touch", made="melee")
_CANNOT_WRESTLE = ("incorporeal", "swarm")


def maneuver_words(name: str, ability: Ability) -> tuple[str, ...]:
    """What a grapple, a shove or a trip counts as, for an immunity or a bonus against it."""
    return (name.lower(), *(each.name.lower() for each in ability.effects))


def after_evasion(profile: Profile, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
    """Evasion turns half damage on a Reflexes roll into none, and Improved Evasion full damage into half."""
    if profile.stats.source("no", "dex"):
        return outcome
    if missed:
        return None if profile.stats.can("evade") else outcome
    return replace(outcome, halved=True) if profile.stats.can("halve a failed evasion") else outcome


class SwordsMonster(MonsterProfile):
    critical = Critical(multiplier=2, confirmed=False)

    def __init__(self, book: Book, monster: Monster) -> None:
        super().__init__(book, monster)
        self.lethal_types = monster.stopped_by if monster.regenerates else ()

    def regenerate(self, scene: Scene, creature: Creature, amount: int) -> None:
        if (regained := min(amount, creature.health.damage - creature.health.lethal)) > 0:
            super().regenerate(scene, creature, regained)

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        return (*self.monster.all_modifiers, *(_BLINDSIGHT if "blindsight" in self.monster.senses else ()))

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
            return self._athletics(frozenset()), True
        return super()._attack_of(ability, given, occasions)

    def _as_cast(self, own: MonsterAbility, choice: str) -> tuple[Ability, int | None, tuple[str, ...]]:
        """A choice such as `sleep` is what a target may be immune to."""
        ability, tier, descriptors = super()._as_cast(own, choice)
        return ability, tier, (*descriptors, choice) if choice and not own.casts else descriptors

    def _use(self, name: str, ability: Ability, dc: int | None, descriptors: tuple[str, ...]) -> Use:
        """A contest needs a target within reach, and at most one size larger, unless its entry says otherwise."""
        if ability.against == CONTEST:
            made = None if ability.when else "melee"
            ability = ability.but(up_to=ability.up_to or one_size_larger(self.size), made=made)
            descriptors = (*descriptors, *maneuver_words("shove" if ability.pushes else name, ability))
        use = super()._use(name, ability, dc, descriptors)
        if use.weapon is not None or (ability.against == "touch" and not name and "incorporeal" in self.types):
            use.weapon = (*(use.weapon or ("",)), *self._strikes_as)
        return use

    @cached_property
    def _strikes_as(self) -> tuple[str, ...]:
        """Its blows have its alignments, and are magic if only magic gets through to it."""
        needs_magic = any(each.when == "unless magic" for each in self.stats.on("weapons"))
        return (*(each for each in _ALIGNMENTS if each in self.types), *["magic"] * needs_magic)

    @cached_property
    def maneuvers(self) -> dict[str, MonsterAbility]:
        options = self.book.attack_options.items() if self.types.isdisjoint(_CANNOT_WRESTLE) else ()
        return {key.title(): as_its_own(each.instead) for key, each in options if each.instead}

    def _maneuver_gloss(self, own: MonsterAbility) -> str:
        return f"Athletics {self._athletics(frozenset()).total}, in place of its attack"

    @remembered
    def ability(self, text: str) -> tuple[str, MonsterAbility]:
        """With no body, its attack passes through armor."""
        name, option = fold(text).title(), self.book.attack_options.get(fold(text))
        if name in ("", "Attack") and "incorporeal" in self.types:
            return "", _TOUCH
        if option and option.instead and name not in self.maneuvers | self.monster.abilities:
            raise RuleError(f"{self.monster.short_name} has no solid body, and cannot {name.lower()}.")
        return super().ability(text)

    def evades(self, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
        return after_evasion(self, outcome, missed)

    def figures(self) -> dict[str, str]:
        return {"AC": str(self.defence("ac").total), "Attack": str(self.attack.total), "Damage": self.damage}
