"""Tables for casting: how the casting roll goes, and what a spell that harms or heals then does."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import accumulate
from typing import NamedTuple

from rules.content import formulas
from rules.content.abilities import Ability, Defence
from rules.content.modifiers import DAMAGE_TYPES, Modifier
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.fight.odds.tables import FACES, NOTHING, UNROLLED, Chances, Hide, Table, added, landing_of, rolled, table
from rules.play import casting
from rules.play.blows import Impact
from rules.play.creature import Creature
from rules.play.events import Failure
from rules.play.hero import Hero
from rules.play.rolls import D20, PLAIN, Activation, mirrored
from rules.play.scene import Scene
from rules.play.spellwork import Roller, Spellwork
from rules.play.stats import Stat

AREA_CATCHES = 3


class CastingRoll(NamedTuple):
    bounds: list[float]
    outcomes: list[tuple[Failure | None, bool]]
    """Each a failure, and whether it stuns."""
    chances: dict[Failure | None, float]


@dataclass(frozen=True, eq=False)
class Casting:
    """A spell at one tier."""

    skill: Skill
    work: Spellwork
    roll: CastingRoll

    @property
    def catches(self) -> int:
        working = self.work.working
        return 1 if working.shots else AREA_CATCHES if working.area else min(working.targets, AREA_CATCHES)


class Burst(NamedTuple):
    """A spell at one target. One draw picks the table, and another, which all targets share, the amount."""

    bounds: list[float]
    tables: list[Table]
    worth: float


@lru_cache(maxsize=128)
def _casting_roll(score: int) -> CastingRoll:
    outcomes: defaultdict[tuple[Failure | None, bool], float] = defaultdict(float)
    chances: defaultdict[Failure | None, float] = defaultdict(float)
    for face in FACES:
        roll = Activation(D20((face,), face, None), Stat((Modifier("casting", score),)))
        seconds = list(FACES) if face == 20 else [None]
        for second in seconds:
            outcome = casting.mishap(roll, second)
            outcomes[outcome] += 1 / 20 / len(seconds)
            chances[outcome[0]] += 1 / 20 / len(seconds)
    return CastingRoll([*accumulate(outcomes.values())][:-1], list(outcomes), chances)


def harms(skill: Skill) -> bool:
    """It deals damage at once, with no choice to make."""
    working = _plain(skill)
    return bool(working and working.damage and working.targets and not working.concentration)


def heals(skill: Skill) -> bool:
    working = _plain(skill)
    return bool(working and working.hit_dice and working.targets)


def _plain(skill: Skill) -> Ability | None:
    spell = skill.spell
    if not spell or spell.choices or spell.casting_time != "1 action" or skill.name.endswith("(self)"):
        return None
    return spell


def castings(hero: Hero, skill: Skill) -> Iterator[Casting]:
    """At each tier that is open, the lowest first; none if the character cannot cast it."""
    assert skill.spell
    try:
        casting.require_ready(hero, skill)
        for tier in range(skill.spell.tier, casting.top_tier(hero.sheet, skill) + 1):
            work, score = casting.prepared(hero, skill, casting.Intent(spell=skill.name, tier=tier), PLAIN)
            if work.working.harmless == skill.spell.harmless:
                yield Casting(skill, work, _casting_roll(hero.stats.of("casting", base=score.parts).total))
    except RuleError:
        return


class _Unrolled(Roller):
    """Gives in place of each amount its place in `chances`."""

    def __init__(self, hero: Hero, work: Spellwork) -> None:
        super().__init__(Scene(UNROLLED, [hero]), hero, work)
        self.chances: list[Chances] = []

    def amount(self, what: str, formula: str, target: Creature, times: int = 1, halves: bool = False) -> int:
        notation = "+".join([f"({formulas.filled(formula, self._values(target))})"] * times)
        self.chances.append(rolled(f"({notation})/2" if halves and self._work.halved else notation))
        return len(self.chances) - 1

    def table(self, impact: Impact, target: Creature, hide: Hide) -> Table:
        each = [hide.through(harm, self.chances[harm.amount], impact.halved) for harm in impact.damage]
        return table([(1, reduce(added, each, NOTHING))], [harm.type for harm in impact.damage], target.max_hp)


def _bare(working: Ability) -> Ability:
    return working.but(effects=(), lasts=None)


def backfire(hero: Hero, work: Spellwork, hide: Hide) -> Table:
    roller, working = _Unrolled(hero, work), _bare(work.working)
    return roller.table(roller.impact(working, working, hero), hero, hide)


def _gets_through(hero: Hero, work: Spellwork, working: Ability, target: Creature) -> float:
    """Past the target's type, immunities and spell resistance."""
    kinds = [each for each in work.occasions if each not in DAMAGE_TYPES]
    wrong_type = working.affects and target.types.isdisjoint(working.affects)
    if wrong_type or not working.damage or target.stats.source("immune", work.name.lower(), *kinds):
        return 0
    resistance = max((each.amount for each in target.stats.on("spells") if each.how == "resist"), default=0)
    if not resistance or working.ignores_resistance:
        return 1
    return landing_of(hero.stats.of("penetration", base=[Modifier("", work.skill)]), resistance).reaches


def burst(hero: Hero, work: Spellwork, halved: bool, target: Creature, hide: Hide) -> Burst:
    working = _bare(work.working.undead if work.working.undead and target.type == "undead" else work.working)
    roller, reached = _Unrolled(hero, replace(work, halved=halved)), _gets_through(hero, work, working, target)

    def chances(against: Defence | None) -> tuple[float, float]:
        """Of a hit, and of a natural 20."""
        if against is None or (fixed := target.to_reach(against, work.occasions)) is None:
            return 1, 0
        roll = landing_of(work.attack.plus(*mirrored(fixed)), fixed.total)
        return roll.chance, roll.shows[-1]

    (first, twenty), (second, _) = chances(working.against), chances(working.then)
    can_be_critical = working.against in ("ac", "touch") and not target.stats.source("immune", "criticals")
    critical = twenty * first if can_be_critical else 0
    branches = [
        (1 - first, roller.lesser(working, target, second=False) if first < 1 else None),
        (first * (1 - second), roller.lesser(working, target, second=True) if second < 1 else None),
        ((first - critical) * second, roller.impact(working, working, target)),
        (critical * second, roller.impact(working, working, target, True) if critical else None),
    ]
    live = [(reached * p, roller.table(impact, target, hide)) for p, impact in branches if reached and impact]
    worth = sum(chance * each.worth for chance, each in live)
    return Burst(list(accumulate(chance for chance, _ in live)), [each for _, each in live], worth)
