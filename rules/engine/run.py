"""The one function that runs an ability: who is reached, who rolls against what, and what each target gets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from rules.content.abilities import Ability, EffectSpec
from rules.content.modifiers import Modifier
from rules.content.monsters import ROLLS_LESS
from rules.engine import effects, hits
from rules.engine.creature import Creature
from rules.engine.events import AttackRolled, Happened, Noted, Unaimed
from rules.engine.outcomes import DefenceDue, HitOutcome, PendingHit
from rules.engine.rolls import PLAIN, Check, RollOptions, roll_check
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.use import OutcomeRoller, Use
from rules.errors import RuleError
from rules.names import count

_CRUSHING_MARGIN = 10


def check_targets(name: str, ability: Ability, actor: Creature, targets: Sequence[Creature]) -> None:
    most = ability.shots or ability.targets
    if not most and any(target.id != actor.id for target in targets):
        raise RuleError(f"{name} is not aimed at another creature. Leave the target out.")
    if most and not ability.area and len(targets) > most:
        raise RuleError(f"{name} reaches {count(most, 'target')} here, and {len(targets)} are named. Name fewer.")


def meant(ability: Ability, actor: Creature, targets: Sequence[Creature]) -> Sequence[Creature]:
    """With no target named, what is harmless lands on its user."""
    return [actor] if not ability.targets or (ability.harmless and not targets) else targets


def run(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature], options: RollOptions = PLAIN) -> bool:
    """With no targets, it is only rolled and shown. Returns False if it is known to have missed them all.

    What needs a player's roll or consent is left in the scene as an `Offered` event, for `hits.answer`.
    """
    running, ability = _Running(scene, actor, use, options), use.ability
    sustained = "song" if ability.song else "concentration" if ability.concentration else None
    aimed: Sequence[Creature | None] = list(running.within_pool(targets)) if ability.hit_dice_pool else targets
    if ability.shots or not targets:
        aimed = list(islice(cycle(aimed if targets else [None]), ability.shots or 1))
    reached, own = [], None
    for target in aimed:
        if ability.shots:  # Each is rolled by itself.
            running.roller = OutcomeRoller(scene, actor, use)
        if (pending := running.at(target and scene.now(target))) and target:
            reached.append(target.id)
            if sustained and target.id == actor.id:
                own = pending
            else:
                hits.deliver(scene, target, pending)
    if reached and (sustained or ability.effects):
        running.stay_with_actor(own, sustained, [key for key in dict.fromkeys(reached) if key != actor.id])
    return running.may_have_hit


def backfire(scene: Scene, actor: Creature, use: Use) -> None:
    """It hits its user with no roll, and never kills outright."""
    if not _Running(scene, actor, use, PLAIN).shrugs_off(scene.now(actor), use.ability):
        for _ in range(use.ability.shots or 1):
            outcome = OutcomeRoller(scene, actor, use).outcome(use.ability, use.ability, actor)
            hits.apply(scene, actor, replace(outcome, never_kills=True), actor.id)


class _Running:
    __slots__ = ("actor", "may_have_hit", "options", "roller", "scene", "use")

    def __init__(self, scene: Scene, actor: Creature, use: Use, options: RollOptions) -> None:
        self.scene, self.actor, self.use, self.options = scene, actor, use, options
        self.roller = OutcomeRoller(scene, actor, use)
        self.may_have_hit = False

    def _pending(self, outcome: HitOutcome, ability: Ability) -> PendingHit:
        actor, use = self.actor, self.use
        name = use.name if actor.is_character else f"{actor.name}'s {use.name}" if use.name else actor.name
        return PendingHit(name, outcome, actor.id, ability.harmless or not ability.targets, actor.is_foe, use.occasions)

    def within_pool(self, targets: Sequence[Creature]) -> Iterator[Creature]:
        pool = self.roller.amount("Hit Dice reached", self.use.ability.hit_dice_pool or "0", self.actor, halves=True)
        for target in sorted(targets, key=lambda each: each.profile.hit_dice):
            if target.profile.hit_dice > pool:
                self.scene.tell(Happened(target, "has too many Hit Dice to be affected"))
            else:
                pool -= target.profile.hit_dice
                yield target

    def shrugs_off(self, target: Creature, ability: Ability) -> bool:
        """By its type, an immunity, or its spell resistance."""
        scene, use, profile = self.scene, self.use, target.profile
        if ability.affects and profile.types.isdisjoint(ability.affects):
            scene.tell(Happened(target, f"is unaffected, as it works only on the {' or '.join(ability.affects)}"))
            return True
        if use.descriptors and ability.targets:
            # Immunity to a type of damage is for the damage to find out, since some of it runs out.
            skipped = profile.words.damage_types if ability.damage or ability.harmless else ()
            if source := profile.stats.source("immune", *(each for each in use.descriptors if each not in skipped)):
                effects.tell_immune(scene, target, source)
                return True
        if use.tier is None or ability.harmless or ability.ignores_resistance or target.id == self.actor.id:
            return False
        resistance = max((each.amount for each in profile.stats.on("spells") if each.how == "resist"), default=0)
        if not resistance:
            return False
        bonus = self.actor.profile.stats.of("penetration", base=[Modifier("", use.skill, "casting skill")])
        check = roll_check(bonus, resistance, scene.rng)
        scene.tell(AttackRolled(self.actor, target, check, "Spell resistance", "", "resistance"))
        return not check.success

    def _roll(self, target: Creature | None, against: str, second: bool) -> Check | None:
        """None if the attack is a fixed number, and the target is to roll against it."""
        use, dc = self.use, None if second else self.options.dc
        bonus = use.attack
        if target is None or target.profile.rolls(against):
            return None if use.fixed else roll_check(bonus, dc, self.scene.rng, self.options)
        if use.fixed:
            if not self.scene.game.attacker_rolls(self.actor, target):
                return None
            edges = (part for part in bonus.parts if part.how != "add")
            bonus = Stat((Modifier("", bonus.total - ROLLS_LESS, "attack"), *edges))
        defence = target.profile.defence(against, use.occasions)
        if defence.edge or len(defence.parts) > 1:
            bonus = bonus.plus(*defence.mirrored)
        return roll_check(bonus, defence.total if dc is None else dc, self.scene.rng, self.options)

    def _attack(self, target: Creature | None, ability: Ability, against: str, second: bool) -> list[Check]:
        """The roll, and after a threat, the roll that says whether it is a critical hit. Empty if the target rolls."""
        if (check := self._roll(target, against, second)) is None:
            return []
        use, critical = self.use, self.use.critical
        is_threat = (
            check.d20.natural >= critical.threat
            and check.lands is not False
            and (not second and against in self.actor.profile.words.attacked)
            and (bool(ability.damage) or not critical.confirmed)
            and not (target and target.profile.stats.source("immune", "criticals"))
        )
        if not critical.confirmed:
            self.scene.tell(AttackRolled(self.actor, target, check, use.name, None, "only roll", is_threat))
            if is_threat and critical.multiplier == 1:
                self.scene.tell(Noted(self.actor, "Add your game's extra damage with /hp."))
            return [check] * (1 + is_threat)
        self.scene.tell(AttackRolled(self.actor, target, check, use.label, against if use.names_defence else None))
        if is_threat and (confirmation := self._roll(target, against, second)):
            self.scene.tell(AttackRolled(self.actor, target, confirmation, "", None, "confirmation"))
            return [check, confirmation]
        return [check]

    def _version_for(self, target: Creature) -> Ability:
        ability = self.use.ability
        if ability.undead and target.profile.type == "undead":
            return ability.undead
        if ability.unwilling and target.side != self.actor.side:
            return ability.but(harmless=False, against=ability.unwilling)
        return ability

    def at(self, target: Creature | None) -> PendingHit | None:
        """What is to reach one target, if anything."""
        ability = self._version_for(target) if target else self.use.ability
        if target and target.health.dead and not ability.revives:
            self.scene.tell(Happened(target, "is dead, and unaffected"))
            return None
        if target and self.shrugs_off(target, ability):
            return None
        if target and not ability.targets:  # Whatever it is rolled against is not its user.
            if ability.against:
                self._attack(None, ability, ability.against, False)
            return self._pending(
                replace(self.roller.outcome(ability, ability, target), damage=(), kills=False), ability
            )
        asked_for = not (target or ability.shots) and (self.options.dc is not None or self.options.extra)
        first: list[Check] = []
        due: list[DefenceDue] = []
        for second, against in ((False, ability.against), (True, ability.then)):
            if against is None and (second or not asked_for):
                break
            checks = self._attack(target, ability, against or "", second)
            if against and checks and checks[0].lands is False:
                return self._missed(target, ability, second, due)
            if against and not checks:
                due.append(DefenceDue(against, self.use.attack.total, self.use.attack.edge))
            elif against and checks[0].lands is None:
                due.append(DefenceDue(against, checks[0].total))
            first = first if second else checks
        self.may_have_hit = True
        return self._hit(target, ability, first, due)

    def _missed(
        self, target: Creature | None, ability: Ability, second: bool, due: list[DefenceDue]
    ) -> PendingHit | None:
        if (outcome := self.roller.lesser(ability, target, second)) is None:
            return None
        if target is None:
            spec = ability.partial if second else ability.on_miss
            self.scene.tell(Unaimed(self.actor, outcome, True, spec.kills_up_to_hd if spec else None))
        return replace(self._pending(outcome, ability), defences=tuple(due))

    def _hit(self, target: Creature | None, ability: Ability, checks: list[Check], due: list[DefenceDue]) -> PendingHit:
        """`checks` are the first attack and its confirmation. `due` are the defences that may yet stop it."""
        check, confirmation = checks[0] if checks else None, checks[1] if checks[1:] else None
        crushes = ability.crushing and check and check.dc is not None and check.total - check.dc > _CRUSHING_MARGIN
        spec = ability.crushing if ability.crushing and crushes else ability
        is_critical = bool(check and check.lands and confirmation and confirmation.lands)
        is_open = bool(confirmation and confirmation.lands is not False and not is_critical and not ability.then)
        rolls = self.use.critical.multiplier if is_critical or is_open else 1
        pending = self._pending(self.roller.outcome(spec, ability, target, rolls, is_critical), ability)
        if is_open and confirmation:
            pending.critical = self.roller.outcome(spec, ability, target, rolls, True)
            pending.confirmed_by = confirmation.total
        if target is None:
            self.scene.tell(Unaimed(self.actor, pending.hit, False, spec.kills_up_to_hd))
        elif due:
            pending.defences = tuple(due)
            pending.miss = self.roller.lesser(ability, target, second=due[0].against != ability.against)
            pending.partial = self.roller.lesser(ability, target, second=True) if due[1:] else None
        elif (
            pending.critical and confirmation and ability.against
        ):  # A natural 20: the defence only settles the threat.
            pending.defences = (DefenceDue(ability.against, confirmation.total),)
            pending.miss, pending.hit = pending.hit, pending.critical
        return pending

    def stay_with_actor(self, own: PendingHit | None, sustained: str | None, others: list[str]) -> None:
        """What its user gains, and the song or concentration that keeps it going for `others`."""
        ability, name, actor = self.use.ability, self.use.effect_name, self.actor
        outcome = own.hit if own else HitOutcome()
        kept = [*(self.roller.effect(each, ability, actor) for each in ability.effects if each.on_caster)]
        kept += outcome.effects
        if sustained:
            if all(effect.name != name for effect in kept):
                kept.append(self.roller.effect(EffectSpec(), ability, actor))
            kept = [e.but(sustained=sustained, shared_with=tuple(others[:100])) if e.name == name else e for e in kept]
        if kept:
            pending = self._pending(replace(outcome, effects=tuple(kept)), ability)
            hits.deliver(self.scene, actor, replace(pending, harmless=True))
