"""What a spell or a power does once it works: its data, rolled and carried to its targets."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules import dice
from rules.character.effect import Effect
from rules.content import durations, formulas
from rules.content.abilities import Ability, EffectSpec, OutcomeSpec
from rules.errors import RuleError
from rules.names import MAX_NAME, count, listing
from rules.play import effects
from rules.play.blows import Harm, Impact
from rules.play.creature import Creature
from rules.play.events import Rolled
from rules.play.rolls import once
from rules.play.scene import Scene
from rules.play.stats import Stat


class ChoiceNeeded(RuleError):
    def __init__(self, name: str, choices: Sequence[str]) -> None:
        super().__init__(f"{name} needs a choice: {listing(choices, 'or')}. Give it as choice:{choices[0]}")
        self.name, self.choices = name, choices


@dataclass(frozen=True, slots=True)
class Spellwork:
    name: str
    working: Ability
    skill: int
    """The casting skill, or a power's score."""
    attack: Stat = Stat()  # noqa: RUF009 - it is a tuple.
    choice: str = ""
    tier: int | None = None
    """None for a power, which is not a spell."""
    occasions: tuple[str, ...] = ()
    metamagic: tuple[str, ...] = ()
    halved: bool = False

    @property
    def effect_name(self) -> str:
        return (f"{self.name} ({self.choice})" if self.choice else self.name)[:MAX_NAME]


def check_targets(name: str, working: Ability, maker: Creature, targets: Sequence[Creature]) -> None:
    most = working.shots or working.targets
    if not most and any(target.id != maker.id for target in targets):
        raise RuleError(f"{name} is not aimed at another creature. Leave the target out.")
    if most and not working.area and len(targets) > most:
        raise RuleError(f"{name} reaches {count(most, 'target')} here, and {len(targets)} are named. Name fewer.")


class Roller:
    """Turns a Result into an Impact. Dice are rolled once for all targets, until `afresh`."""

    def __init__(self, scene: Scene, maker: Creature, work: Spellwork) -> None:
        self._scene, self._maker, self._work = scene, maker, work
        self._totals: dict[tuple[str, str, int], int] = {}

    def afresh(self) -> None:
        self._totals.clear()

    def _values(self, target: Creature) -> dict[str, int]:
        return {"skill": self._work.skill, **{str(ability): value for ability, value in target.modifiers.items()}}

    def amount(self, what: str, formula: str, target: Creature, times: int = 1, halves: bool = False) -> int:
        """With metamagic, and where `halves`, with a distortion."""
        notation, work = formulas.filled(formula, self._values(target)), self._work
        key = (what, notation, times)
        if key not in self._totals:
            outcomes = tuple(once(notation, self._scene.rng) for _ in range(times))
            total, altered = sum(outcome.total for outcome in outcomes), []
            if outcomes[0].dice and "Maximized" in work.metamagic:
                total = times * dice.odds(notation).maximum
                altered.append("Maximized")
            if outcomes[0].dice and "Empowered" in work.metamagic:
                total += total // 2
                altered.append("Empowered")
            if halves and work.halved:
                total //= 2
                altered.append("halved")
            self._totals[key] = total = max(0, total)
            if outcomes[0].dice or altered:
                self._scene.tell(Rolled(self._maker, what, total, outcomes, tuple(altered)))
        return self._totals[key]

    def _check(self, what: str, notation: str) -> int:
        """A check is no effect, so metamagic leaves it alone."""
        if (key := (what, notation, 1)) not in self._totals:
            outcome = once(notation, self._scene.rng)
            self._totals[key] = outcome.total
            self._scene.tell(Rolled(self._maker, what, outcome.total, (outcome,)))
        return self._totals[key]

    def _rounds(self, lasts: str | None, bearer: Creature) -> int | None:
        parts = durations.parts(lasts or durations.UNTIL_REMOVED)
        if not parts:
            return None
        length = sum(self.amount(durations.UNIT_NAMES[unit], amount, bearer) * unit for amount, unit in parts)
        length = length * (2 if "Extended" in self._work.metamagic else 1) // (2 if self._work.halved else 1)
        return min(max(1, length), durations.MAX_ROUNDS)

    def effect(self, grant: EffectSpec, working: Ability, target: Creature) -> Effect:
        grant, values = effects.completed(target.book, grant), self._values(target)
        modifiers = [
            effects.fixed(each, values, lambda formula, to=each.to: self.amount(to.title(), formula, target))  # type: ignore[misc]
            for each in grant.modifiers
        ]
        times = self.amount(grant.name or self._work.name, grant.times, target)
        soaks = min(self.amount("damage to stop", grant.soaks, target), grant.soaks_most) if grant.soaks else None
        of_the_book = grant.name in target.book.effects.entries
        lasts = grant.lasts or working.lasts
        effect = Effect(
            name=grant.name or self._work.effect_name,
            source=self._maker.id,
            includes=grant.includes,
            ends_on=grant.ends_on,
            tier=self._work.tier if working.dispellable and (lasts or not of_the_book) else None,
            soaks=None if soaks is None else max(1, soaks),
            lingers=grant.lingers,
        ).but(modifiers=effects.summed(modifiers * times) if times > 1 else tuple(modifiers))
        # A Rage lasts by the Con that it gives.
        return effect.but(rounds=self._rounds(lasts, target.but(effects=[*target.effects, effect])))

    def impact(self, result: OutcomeSpec, working: Ability, target: Creature, critical: bool = False) -> Impact:
        def rolled(what: str, formula: str | None, halves: bool = False) -> int:
            return self.amount(what, formula, target, halves=halves) if formula else 0

        grants = [grant for grant in result.effects if not grant.on_caster]
        if result is working and working.lasts and not working.effects:
            grants = [EffectSpec()]
        damage = [
            Harm(
                amount=self.amount(f"{each.type} damage".strip(), each.dice, target, 1 + critical, True), type=each.type
            )
            for each in result.damage
        ]
        dispels = None
        if result.dispels is not None:
            dispels = (self._check("to dispel", f"1d20+{min(self._work.skill, result.dispels)}") - 10) // 2
        return Impact(
            damage=tuple(damage),
            critical=critical,
            spares=result.spares,
            drains=result.drains,
            heals=rolled("healing", result.heals, halves=True) if result.heals else None,
            hit_dice=result.hit_dice,
            healing_halves=1 if self._work.halved and result.hit_dice else 2,
            temporary_hp=rolled("temporary hit points", result.temporary_hp, halves=True),
            effects=tuple(
                self.effect(grant, working, target)
                for grant in grants
                if grant.up_to_hd is None or target is self._maker or target.hit_dice <= grant.up_to_hd
            ),
            ends=result.ends,
            mends=rolled("points mended", result.mends, halves=True),
            dispels=dispels,
            stabilizes=result.stabilizes,
            revives=result.revives,
            kills=result.kills or target.hit_dice <= (result.kills_up_to_hd or -1),
        )

    def lesser(self, working: Ability, target: Creature, second: bool) -> Impact | None:
        """What a miss does: of the `second` roll, or of the first."""
        result = working.partial if second else working.on_miss
        impact = self.impact(result, working, target) if result else None
        halves = tuple(each for each in working.damage if each.on_miss == "half")
        if halves and second == bool(working.then) and not (impact and impact.damage):
            damage = self.impact(OutcomeSpec().but(damage=halves), working, target).damage
            impact = (impact or Impact()).but(damage=damage, halved=True, spares=working.spares)
        return impact
