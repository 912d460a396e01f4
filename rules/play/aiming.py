"""Carrying a spell or a power to its targets: who is reached, the magic attack, and what stays with its maker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Literal

from rules.content.abilities import Ability, Defence, EffectSpec
from rules.content.modifiers import DAMAGE_TYPES, Modifier
from rules.play import landing
from rules.play.blows import Blow, Contest, Impact
from rules.play.creature import Creature
from rules.play.events import Aimed, Unaffected, Unaimed
from rules.play.rolls import Check, Options, mirrored, roll_check
from rules.play.scene import Scene
from rules.play.spellwork import Roller, Spellwork

Aim = Literal["as meant", "backfire", "nowhere"]
_CRUSHING_MARGIN = 10


def carry_out(
    scene: Scene, maker: Creature, work: Spellwork, targets: Sequence[Creature], options: Options, aim: Aim = "as meant"
) -> None:
    """With no target, what is harmless lands on its maker, and the rest is rolled and shown."""
    aiming, working = _Aiming(scene, maker, work, options), work.working
    if aim == "backfire":
        return aiming.backfire()
    if aim == "as meant" and (not working.targets or (working.harmless and not targets)):
        targets = [maker]
    if not targets:
        return aiming.nowhere()
    return aiming.at(targets)


class _Aiming:
    def __init__(self, scene: Scene, maker: Creature, work: Spellwork, options: Options) -> None:
        self.scene, self.maker, self.work, self.options = scene, maker, work, options
        self.roller = Roller(scene, maker, work)

    def _blow(self, hit: Impact, working: Ability) -> Blow:
        harmless = working.harmless or not working.targets
        return Blow(
            name=self.work.name, source=self.maker.id, hit=hit, harmless=harmless, occasions=self.work.occasions
        )

    def backfire(self) -> None:
        working = self.work.working
        if self._shrugs_off(self.scene.now(self.maker), working):
            return
        for _ in range(working.shots or 1):
            self.roller.afresh()
            impact = self.roller.impact(working, working, self.maker).but(never_kills=True)
            landing.land(self.scene, self.maker, impact, self._blow(impact, working))

    def nowhere(self) -> None:
        working = self.work.working
        by_request = self.options.dc is not None or self.options.extra is not None
        for _ in range(working.shots or 1):
            self.roller.afresh()
            first = (
                self._attack(None, working.against) if working.against or (by_request and not working.shots) else None
            )
            missed = first is not None and first.lands is False and working.against is not None
            critical = not missed and self._confirm(None, working, first)
            if working.then and not missed:
                self._attack(None, working.then, own_dc=False)
            if missed:
                impact = self.roller.lesser(working, self.maker, second=False)
            else:
                impact = self.roller.impact(working, working, self.maker, bool(critical and critical.lands))
            self.scene.tell(Unaimed(self.maker, impact or Impact(), missed))

    def at(self, targets: Sequence[Creature]) -> None:
        working, reached = self.work.working, []
        blows = []
        for target in self._within_pool(islice(cycle(targets), working.shots or len(targets))):
            if working.shots:
                self.roller.afresh()
            if blow := self._aim_at(self.scene.now(target)):
                reached.append(target.id)
                if target.id == self.maker.id and self._sustained:
                    blows.append(blow)
                else:
                    landing.deliver(self.scene, target, blow)
        if reached:
            self._stay_with_maker(blows, tuple(key for key in dict.fromkeys(reached) if key != self.maker.id))

    @property
    def _sustained(self) -> str | None:
        return "song" if self.work.working.song else "concentration" if self.work.working.concentration else None

    def _stay_with_maker(self, own: list[Blow], others: tuple[str, ...]) -> None:
        working, name = self.work.working, self.work.effect_name
        kept = [self.roller.effect(grant, working, self.maker) for grant in working.effects if grant.on_caster]
        impact = own[0].hit if own else Impact()
        kept += impact.effects
        if self._sustained:
            if all(effect.name != name for effect in kept):
                kept.append(self.roller.effect(EffectSpec(), working, self.maker))
            kept = [e.but(sustained=self._sustained, shared_with=others[:100]) if e.name == name else e for e in kept]
        if kept:
            blow = self._blow(impact.but(effects=tuple(kept)), working).but(harmless=True)
            landing.deliver(self.scene, self.maker, blow)

    def _within_pool(self, targets: Iterator[Creature]) -> Iterator[Creature]:
        formula = self.work.working.hit_dice_pool
        if formula is None:
            yield from targets
            return
        pool = self.roller.amount("Hit Dice reached", formula, self.maker, halves=True)
        for target in sorted(targets, key=lambda each: each.hit_dice):
            if target.hit_dice > pool:
                self.scene.tell(Unaffected(target, "hit dice"))
            else:
                pool -= target.hit_dice
                yield target

    def _shrugs_off(self, target: Creature, working: Ability) -> bool:
        if working.affects and target.types.isdisjoint(working.affects):
            self.scene.tell(Unaffected(target, "type", " or ".join(working.affects)))
            return True
        # Immunity to a kind of damage is for the damage to find out, since some of it runs out.
        kinds = [each for each in self.work.occasions if each not in DAMAGE_TYPES]
        if working.targets and (source := target.stats.source("immune", self.work.name.lower(), *kinds)):
            self.scene.tell(Unaffected(target, "immune", source))
            return True
        resistance = max((each.amount for each in target.stats.on("spells") if each.how == "resist"), default=0)
        exempt = self.work.tier is None or working.harmless or working.ignores_resistance or target.id == self.maker.id
        if not resistance or exempt:
            return False
        bonus = self.scene.now(self.maker).stats.of(
            "penetration", base=[Modifier("", self.work.skill, "casting skill")]
        )
        check = roll_check(bonus, Options(dc=resistance), self.scene.rng)
        self.scene.tell(Aimed(self.maker, target, "spell resistance", check, check.success))
        return not check.success

    def _roll(self, target: Creature | None, against: Defence | None, own_dc: bool) -> Check:
        bonus, dc = self.work.attack, self.options.dc if own_dc else None
        if target and against and (fixed := target.to_reach(against, self.work.occasions)):
            bonus, dc = bonus.plus(*mirrored(fixed)), fixed.total if dc is None else dc
        return roll_check(bonus, replace(self.options, dc=dc), self.scene.rng)

    def _attack(self, target: Creature | None, against: Defence | None, own_dc: bool = True) -> Check:
        check = self._roll(target, against, own_dc)
        self.scene.tell(Aimed(self.maker, target, against or "", check, check.lands))
        return check

    def _confirm(self, target: Creature | None, working: Ability, first: Check | None) -> Check | None:
        threat = first and first.d20.natural == 20 and working.against in ("ac", "touch") and working.damage
        if not threat or (target and target.stats.source("immune", "criticals")):
            return None
        check = self._roll(target, working.against, own_dc=True)
        self.scene.tell(Aimed(self.maker, target, working.against or "", check, check.lands, confirms=True))
        return check

    def _aim_at(self, target: Creature) -> Blow | None:
        working = self.work.working
        working = working.undead if working.undead and target.type == "undead" else working
        if target.health.dead and not working.revives:
            self.scene.tell(Unaffected(target, "dead"))
            return None
        if self._shrugs_off(target, working):
            return None
        if not working.targets:  # Whatever it is rolled against is not its maker.
            if working.against:
                self._attack(None, working.against)
            return self._blow(self.roller.impact(working, working, target).but(damage=(), kills=False), working)
        contests, confirmation, margin = list[Contest](), None, 0
        for second, against in enumerate(filter(None, (working.against, working.then))):
            check = self._attack(target, against, own_dc=not second)
            if check.lands is False:
                impact = self.roller.lesser(working, target, bool(second))
                return self._blow(impact, working).but(contests=tuple(contests)) if impact else None
            if check.lands is None:
                contests.append(Contest(against=against, dc=check.total))
            if not second:
                confirmation = self._confirm(target, working, check)
                margin = check.total - (check.total if check.dc is None else check.dc)
        result = working.crushing if working.crushing and margin > _CRUSHING_MARGIN else working
        critical = bool(confirmation and confirmation.lands)
        hit = self.roller.impact(result, working, target, critical)
        blow = self._blow(hit, working)
        if not contests:
            return blow
        first_is_open = contests[0].against == working.against
        return blow.but(
            contests=tuple(contests),
            miss=self.roller.lesser(working, target, second=not first_is_open),
            partial=self.roller.lesser(working, target, second=True) if contests[1:] else None,
        )
