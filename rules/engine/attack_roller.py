"""The d20 of an attack: who rolls it, with what bonus and against what."""

from collections.abc import Iterator

from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.monsters import ROLLS_LESS
from rules.content.vocabulary import CONTEST
from rules.engine import hits, positions
from rules.engine.creature import Creature
from rules.engine.events import AttackRolled, Noted
from rules.engine.rolls import Check, RollOptions, roll_check
from rules.engine.scene import Scene
from rules.engine.stats import SEEN, UNSEEING, Stat
from rules.engine.targets import situations
from rules.engine.use import Use


def _is_defenceless(scene: Scene, actor: Creature, target: Creature, use: Use) -> bool:
    is_possible = target.effects or target.state != "up"
    return bool(is_possible) and hits.defending(target).stats.can(
        "suffer criticals", positions.as_met(scene, actor, target, use)
    )


def _exposure(target: Creature, attacker: Creature) -> Iterator[Modifier]:
    """What its effects add to an attack on it by anyone but their maker."""
    for effect in target.effects:
        if "attacked by another" in effect.ends_on and effect.source != attacker.id:
            yield from (Modifier("attack", m.amount, effect.name) for m in effect.modifiers if m.to == "exposure")


def _as_a_bonus(fixed: Stat) -> Stat:
    edges = (part for part in fixed.parts if part.how != "add")
    return Stat((Modifier("", fixed.total - ROLLS_LESS, "attack"), *edges))


class AttackRoller:
    """The part of a `Resolver` that rolls to hit."""

    __slots__ = ("actor", "options", "place", "scene", "use")

    def __init__(self, scene: Scene, actor: Creature, use: Use, options: RollOptions) -> None:
        if actor.profile.stats.can("see invisible"):
            use = use.but(occasions=use.occasions | {SEEN})
        self.scene, self.actor, self.use, self.options = scene, actor, use, options
        self.place = positions.Placement()

    def _bonus(self, target: Creature | None, against: str) -> Stat:
        """With what the two creatures' places and states add to an attack."""
        bonus = self.use.attack
        is_outlined = self.actor.profile.stats.source("immune", "invisible")
        lifted = positions.sight(self.scene, self.actor, target, self.use, self.options) if target else frozenset()
        if is_outlined or (target and target.profile.stats.can("see invisible")):
            lifted |= {SEEN}
        if lifted:
            kept = tuple(part for part in bonus.parts if lifted.isdisjoint(part.occasions))
            bonus = Stat(kept, bonus.outdone, bonus.possible, bonus.situational)
        if target and target.effects and against in target.profile.words.attacked:
            bonus = bonus.plus(*_exposure(target, self.actor))
        if (
            target is None
            or not (bonus.situational or bonus.possible or self.place.attack)
            or against not in target.profile.words.attacked
        ):
            return bonus
        now = situations(self.scene, self.actor, target) | self.options.occasions
        if self.scene.fight and self.scene.fight.round == 1:
            now |= {"anyone in round 1"}
        return bonus.given(now).plus(*self.place.attack)

    def _cover(self, target: Creature | None, against: str) -> int:
        """What its place adds to the cover that an effect gives it."""
        words = self.actor.profile.words
        if not (self.place.cover and target and (against in words.attacked or against == words.halves_damage)):
            return 0
        own = [each.amount for each in target.profile.stats.on(against) if each.kind == "cover"]
        return max(0, self.place.cover - max(own)) if own and words.best_cover_only else self.place.cover

    def _roll(self, target: Creature | None, against: str, second: bool) -> Check | None:
        """None if the attack is a fixed number, and the target is to roll against it."""
        use, dc = self.use, None if second else self.options.dc
        bonus = self._bonus(target, against)
        is_rolled = target is None and (
            against in self.actor.profile.words.attacked or self.scene.game.only_rolls_unaimed()
        )
        if is_rolled and use.fixed and (self.actor.is_character or self.actor.owner):  # A player rolls it.
            return roll_check(_as_a_bonus(bonus), dc, self.scene.rng, self.options)
        if target is None or target.profile.rolls(against):
            return None if use.fixed else roll_check(bonus, dc, self.scene.rng, self.options)
        if use.fixed:
            if not self.scene.game.attacker_rolls(self.actor, target):
                return None
            bonus = _as_a_bonus(bonus)
        defence = met = hits.defence_of(target, against, use.occasions)
        occasions = positions.as_met(self.scene, self.actor, target, use)
        occasions |= positions.sight(self.scene, target, self.actor, use, self.options)
        if target.effects and any(UNSEEING in part.occasions for part in defence.parts):
            occasions |= positions.unseeing(self.scene, target, self.actor, occasions)
        if occasions != use.occasions:
            met = hits.defence_of(target, against, occasions)
        if met.edge or len(met.parts) > 1:
            bonus = bonus.plus(*met.mirrored)
        options = self.options
        if target.is_character and target.state == "up" and (source := target.profile.stats.source("can", "elude")):
            has_an_edge = bonus.has("advantage") or self.options.mode == "advantage"
            if has_an_edge and not target.profile.stats.source("no", "actions"):
                self.scene.tell(Noted(target, f"{source}: no attack on {target.name} has advantage."))
                bonus = Stat(tuple(part for part in bonus.parts if part.how != "advantage"))
                options = options._replace(mode=None) if options.mode == "advantage" else options
        return roll_check(
            bonus, (defence.total if dc is None else dc) + self._cover(target, against), self.scene.rng, options
        )

    def _attack(self, target: Creature | None, ability: Ability, against: str, second: bool) -> list[Check]:
        """The roll, and after a threat, the roll that says whether it is a critical hit. Empty if the target rolls."""
        if (check := self._roll(target, against, second)) is None:
            return []
        if against == CONTEST:  # A natural 20 or 1 decides no contest.
            check.lands = check.success
        use, critical = self.use, self.use.critical
        if critical.threat <= check.d20.natural < 20 and not critical.confirmed:  # A critical hit always hits.
            check.lands = True
        is_threat = bool(
            (check.d20.natural >= critical.threat or (target and _is_defenceless(self.scene, self.actor, target, use)))
            and check.lands is not False
            and (not second and against in self.actor.profile.words.attacked)
            and (bool(ability.damage) or not critical.confirmed)
            and not (target and target.profile.stats.source("immune", "criticals"))
        )
        if not critical.confirmed:
            label, other = use.name or "to hit", None if against in self.actor.profile.words.attacked else against
            self.scene.tell(AttackRolled(self.actor, target, check, label, other, "only roll", is_threat))
            if is_threat and target and check.d20.natural < critical.threat:
                self.scene.tell(Noted(target, f"{target.name} is defenceless, which makes the hit critical."))
            if target and check.lands and not (is_threat or other):
                target.profile.parry(self.scene, target, self.actor, check, use)
            if is_threat and critical.multiplier == 1:
                self.scene.tell(Noted(self.actor, "Add your game's extra damage with /hp."))
            return [check] * (1 + is_threat)
        self.scene.tell(AttackRolled(self.actor, target, check, use.label, against if use.names_defence else None))
        if is_threat and (confirmation := self._roll(target, against, second)):
            self.scene.tell(AttackRolled(self.actor, target, confirmation, "", None, "confirmation"))
            return [check, confirmation]
        return [check]
