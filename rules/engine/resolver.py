"""One use of an ability at one target: whether it works on that one, and what is to reach it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.content.abilities import EVERY_ALLY, Ability
from rules.content.outcomes import EffectSpec
from rules.engine import hits, positions, protections
from rules.engine.attack_roller import AttackRoller
from rules.engine.creature import Creature
from rules.engine.events import AlreadyDead, Happened, Unaimed
from rules.engine.outcome_roller import OutcomeRoller
from rules.engine.outcomes import DefenceDue, HitOutcome, PendingHit
from rules.engine.rolls import PLAIN, Check, RollOptions
from rules.engine.scene import Scene
from rules.engine.targets import situations
from rules.engine.use import Use

_CRUSHING_MARGIN = 10


def _asks_a_save(actor: Creature, ability: Ability) -> bool:
    """Now, or as its target's turn begins."""
    against = ability.against or next((each.save for each in ability.effects if each.save), None)
    return bool(against) and against not in actor.profile.words.attacked


def _without_advantage(ability: Ability) -> Ability:
    kept = tuple([each for each in ability.effects if not each.with_advantage])
    return ability if len(kept) == len(ability.effects) else ability.but(effects=kept)


class Resolver(AttackRoller):
    """Rolls one use at each of its targets in turn."""

    __slots__ = ("first", "may_have_hit", "roller", "spared", "wards")

    def __init__(self, scene: Scene, actor: Creature, use: Use, options: RollOptions) -> None:
        super().__init__(scene, actor, use, options)
        self.roller, self.may_have_hit = OutcomeRoller(scene, actor, self.use), False
        self.first = ""
        """The id of the first target, where `on_others` is for the rest."""
        self.wards: dict[str, bool] = {}
        """By a target's id, whether its ward has turned this use away."""
        self.spared = 0
        """How many of its user's side it has left out, or treated as `on_ally` says."""

    def _pending(self, outcome: HitOutcome, ability: Ability) -> PendingHit:
        actor, use = self.actor, self.use
        name = use.name if actor.is_character else f"{actor.name}'s {use.name}" if use.name else actor.name
        occasions = use.occasions
        if outcome.effects:  # A save may have a bonus against a condition.
            occasions |= {name.lower() for each in outcome.effects for name in (each.name, *each.includes)}
        found = PendingHit(name, outcome, actor.id, ability.harmless or not ability.targets, actor.is_foe, occasions)
        found.is_a_blow = not use.fixed or ability.against in actor.profile.words.attacked
        return found

    def within_pool(self, targets: Sequence[Creature]) -> Iterator[Creature]:
        pool = self.roller.amount("Hit Dice reached", self.use.ability.hit_dice_pool or "0", self.actor, halves=True)
        for target in sorted(targets, key=lambda each: each.profile.hit_dice):
            if target.health.dead or protections.why_left_out(self.actor, target, self.use.ability):
                yield target  # It is told why, and counts for nothing.
            elif target.profile.hit_dice > pool:
                self.scene.tell(Happened(target, "has too many Hit Dice to be affected"))
            else:
                pool -= target.profile.hit_dice
                yield target

    def _with_added_damage(self, ability: Ability, target: Creature | None) -> Ability:
        actor = self.scene.now(self.actor)
        added = [*{each.name: each.adds for each in actor.effects if each.adds and not each.marks}.values()]
        added += [e.adds for e in (target.effects if target else ()) if e.adds and e.marks and e.source == actor.id]
        return ability.but(damage=(*ability.damage, *added)) if added and ability.damage else ability

    def _with_fitting_damage(self, ability: Ability, target: Creature | None, checks: list[Check]) -> Ability:
        """Without the damage that is for another occasion, or for a smaller target."""
        now = situations(self.scene, self.actor, target) if target else frozenset()
        now |= {check.d20.mode or "" for check in checks[:1]} | self.use.occasions & {"weapons", "a weapon"}
        fits = [each for each in ability.damage if (not each.when or each.when in now) and each.unless not in now]
        fits = [each for each in fits if not (target and target.is_larger_than(each.up_to))]
        return ability.but(damage=tuple(fits))

    def suits(self, target: Creature) -> bool:
        needed = self.use.ability.only_for
        return not needed or needed in situations(self.scene, self.actor, target)

    def _riders(self, target: Creature) -> tuple[PendingHit, ...]:
        """They are rolled now, and told only if the hit lands."""
        found, told = [], self.scene.events
        for use in self.use.riders:
            if not (resolver := Resolver(self.scene, self.actor, use, PLAIN)).suits(target):
                continue
            self.scene.events = []
            rider = resolver.at(target)
            reasons = [each.words for each in self.scene.events if isinstance(each, Happened)]
            told += [each for each in self.scene.events if not isinstance(each, Happened)]
            found += (
                [rider]
                if rider
                else [PendingHit(use.name, HitOutcome(says=f"{each} ({use.name})")) for each in reasons]
            )
        self.scene.events = told
        return tuple(found)

    def _version_for(self, target: Creature) -> Ability:
        ability = self.use.ability
        if ability.undead and target.profile.type == "undead":
            return ability.undead
        if ability.on_others and target.id != self.first:
            return ability.on_others
        if ability.unwilling and target.side != self.actor.side:
            return ability.but(harmless=False, against=ability.unwilling)
        return ability

    def at(self, target: Creature | None) -> PendingHit | None:
        """What is to reach one target, if anything."""
        scene, actor = self.scene, self.actor
        ability = self._version_for(target) if target else self.use.ability
        spares = ability.spares_allies and _asks_a_save(actor, ability) and target and target.id != actor.id
        if target and (ability.on_ally or spares) and target.side == actor.side:
            self.spared += 1
            if ability.on_ally and self.spared == 1:
                ability = ability.on_ally
            elif self.spared <= max(1, self.roller.amount("spared", ability.spares_allies or EVERY_ALLY, None)):
                scene.tell(Happened(target, "is spared"))
                return None
        if target and target.health.dead and not ability.revives:
            scene.tell(AlreadyDead(target))
            return None
        if target and protections.shrugs_off(scene, actor, self.use, target, ability):
            return None
        if target and target.effects and protections.is_warded(scene, actor, self.use, target, ability, self.wards):
            return None
        if target and target.is_larger_than(ability.up_to):
            scene.tell(Happened(target, "is too large"))
            return None
        if target and not self.suits(target):
            scene.tell(Happened(target, f"is unaffected, as it works only with {ability.only_for}"))
            return None
        if target and not ability.targets:  # Whatever it is rolled against is not its user.
            if ability.against:
                self._attack(None, ability, ability.against, False)
            return self._pending(
                replace(self.roller.outcome(ability, ability, target), damage=(), kills=False), ability
            )
        asked_for = not (target or ability.shots) and (self.options.dc is not None or self.options.extra)
        if target and ability.hp_at_most is not None and target.hp > ability.hp_at_most:
            scene.tell(Happened(target, "has too many hit points for all of it"))
            return self._missed(target, ability, False, [])
        if target and ability.against and protections.is_safe_with_no_roll(scene, actor, self.use, target, ability):
            is_attack = ability.against in target.profile.words.attacked
            scene.tell(Happened(target, f"{'is missed' if is_attack else 'saves'}, with no roll"))
            return self._missed(target, ability, False, [])
        if target and ability.always_fails and protections.is_among(scene, actor, target, ability.always_fails):
            scene.tell(Happened(target, "fails to save, with no roll"))
            ability = ability.but(against=None)
        if target and ability.reach:
            made = positions.how_made(scene, actor, target, ability.reach, self.options)
            self.use = self.use.but(occasions=self.use.occasions - {"melee", "ranged"} | {made})
        if target:
            self.place = positions.placement(scene, actor, target, self.use, self.options)
            if "melee" in self.use.occasions:
                if ability.roams and all(each.id != target.id for each in positions.near(scene, actor)):
                    self.use = self.use.but(occasions=self.use.occasions - {"melee"} | {"ranged"})
                else:
                    positions.engage(scene, actor, target)
        first: list[Check] = []
        due: list[DefenceDue] = []
        for second, against in ((False, ability.against), (True, ability.then)):
            if against is None and (second or not asked_for):
                break
            checks = self._attack(target, ability, against or "", second)
            if against and checks and checks[0].lands is False:
                return self._missed(target, ability, second, due)
            if against and not checks:
                fixed = self._bonus(target, against)
                edge = fixed.edge + protections.edge(scene, actor, target, ability)
                due.append(DefenceDue(against, fixed.total, edge, self._cover(target, against)))
            elif against and checks[0].lands is None:
                due.append(DefenceDue(against, checks[0].total, 0, self._cover(target, against)))
            first = first if second else checks
        if ability.against in actor.profile.words.attacked:
            if target and protections.is_missed_anyway(scene, actor, target):
                return None
            if self.use.when_it_hits and first:
                self.use = self.use.when_it_hits(target, first[0])
                self.roller, ability = OutcomeRoller(scene, actor, self.use), self.use.ability
            ability = self._with_added_damage(ability, target)
        if any(each.when or each.unless or each.up_to for each in ability.damage):
            ability = self._with_fitting_damage(ability, target, first)
        if ability.effects and not (first and first[0].d20.mode == "advantage"):
            ability = _without_advantage(ability)
        self.may_have_hit = True
        pending = self._hit(target, ability, first, due)
        if target and self.use.riders:
            pending.hit.follows = self._riders(target)
            if pending.critical:
                pending.critical.follows = pending.hit.follows
        return pending

    def _missed(
        self, target: Creature | None, ability: Ability, second: bool, due: list[DefenceDue]
    ) -> PendingHit | None:
        if (outcome := self.roller.lesser(ability, target, second)) is None:
            return None
        if target is None:
            spec = ability.partial if second else ability.on_miss
            self.scene.tell(Unaimed(self.actor, outcome, True, spec.kills_up_to_hd if spec else None))
        elif not second and not (outcome := hits.after_evasion(self.scene, target, ability.against, outcome, outcome)):
            return None
        return replace(self._pending(outcome, ability), defences=tuple(due), is_a_blow=second)

    def _hit(self, target: Creature | None, ability: Ability, checks: list[Check], due: list[DefenceDue]) -> PendingHit:
        """`checks` are the first attack and its confirmation. `due` are the defences that may yet stop it."""
        check, confirmation = checks[0] if checks else None, checks[1] if checks[1:] else None
        crushes = ability.crushing and check and check.dc is not None and check.total - check.dc > _CRUSHING_MARGIN
        spec = ability.crushing if ability.crushing and crushes else ability
        if ability.by_hp and target:
            spec = next((each for most, each in sorted(ability.by_hp.items()) if target.hp <= most), spec)
        is_critical = bool(check and check.lands and confirmation and confirmation.lands)
        is_open = bool(confirmation and confirmation.lands is not False and not is_critical and not ability.then)
        rolls = self.use.critical.multiplier if is_critical or is_open else 1
        pending = self._pending(self.roller.outcome(spec, ability, target, rolls, is_critical), ability)
        types = ability.affects_at_any_hp
        if types and target and spec is ability and target.profile.types.isdisjoint(types):
            pending.hit = HitOutcome(says="has too many hit points to be affected")
        if is_open and confirmation:
            pending.critical = self.roller.outcome(spec, ability, target, rolls, True)
            pending.confirmed_by = confirmation.total
        if target is None:
            self.scene.tell(Unaimed(self.actor, pending.hit, False, spec.kills_up_to_hd))
        elif due:
            pending.defences = tuple(due)
            if ability.failed_by_5:
                pending.failed_by_5 = self.roller.outcome(ability.failed_by_5, ability, target)
            pending.miss = self.roller.lesser(ability, target, second=due[0].against != ability.against)
            pending.partial = self.roller.lesser(ability, target, second=True) if due[1:] else None
        elif (
            pending.critical and confirmation and ability.against
        ):  # A natural 20: the defence only settles the threat.
            pending.defences = (DefenceDue(ability.against, confirmation.total),)
            pending.miss, pending.hit = pending.hit, pending.critical
        elif check and any(each.on_miss == "half" for each in ability.damage):
            half = replace(pending.hit, halved=True)
            pending.hit = hits.after_evasion(self.scene, target, ability.against, pending.hit, half) or pending.hit
        return pending

    def stay_with_actor(self, own: PendingHit | None, sustained: str | None, others: list[str]) -> None:
        """What its user gains, and the song or concentration that keeps it going for `others`."""
        ability, name, actor = self.use.ability, self.use.effect_name, self.actor
        outcome = own.hit if own else HitOutcome()
        kept = [*(self.roller.effect(each, ability, actor) for each in ability.effects if each.on_caster)]
        kept += outcome.effects
        if sustained or ability.repeats or ability.zone:
            if all(effect.name != name for effect in kept):
                kept.append(self.roller.effect(EffectSpec(), ability, actor))
            kept = [e.but(sustained=sustained, shared_with=tuple(others[:100])) if e.name == name else e for e in kept]
        if self.use.again and (old := self.scene.now(actor).effect(name)):
            kept = [each.but(rounds=old.rounds) if each.name == name else each for each in kept]
        if kept:
            pending = self._pending(replace(outcome, effects=tuple(kept)), ability)
            hits.deliver(self.scene, actor, replace(pending, harmless=True))
