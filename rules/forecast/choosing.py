"""The choice of a creature's next move and its targets, as the fight stands."""

from collections.abc import Iterator, Sequence, Set
from operator import attrgetter

from rules.engine import budget, effects
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.forecast import aid
from rules.forecast.ranking import RatedMove, Repertoire, by_worth, candidates, is_worthwhile

Choice = tuple[RatedMove, Sequence[Creature]]
HIT_POINTS = attrgetter("hp")
_NEARLY_OVER = 1 / 3
"""Once the other side has this share of its hit points, what pays off later is worth only this share."""


def is_out_of_it(creature: Creature) -> bool:
    """Asleep, say, or banished: the others are dealt with first."""
    profile = creature.profile
    return bool(profile.misses_turn) or (
        any("damage" in each.ends_on for each in creature.effects) and bool(effects.forbids(profile, ("attacks",)))
    )


def lacking(scene: Scene, actor: Creature, plan: RatedMove) -> set[str]:
    """What it is short of, of all that the move took when it was tried. If that is a pool, its other empty ones too."""
    spent = actor.health.spent
    if not (spent or actor.id in scene.spent):
        return set()
    short = {name for name, amount in plan.rating.needs.items() if budget.left(scene, actor, name) < amount}
    if short and short <= spent.keys():
        short |= {name for name in spent if not budget.left(scene, actor, name)}
    return short


def _is_concentrating(scene: Scene, actor: Creature, known: Repertoire) -> bool:
    """On something that still does any good."""
    for effect in (each for each in actor.effects if each.sustained):
        others = (scene.creatures[key] for key in effect.shared_with if key in scene.places)
        is_borne = any(each.hp and any(e.source == actor.id for e in each.effects) for each in others)
        if is_borne or not effect.shared_with or effect.modifiers or effect.stem in known.repeated:
            return True
    return False


class Options:
    """What one creature could do at one moment. `friends` and `foes` are those who are up, in the order of choice."""

    def __init__(
        self, scene: Scene, actor: Creature, known: Repertoire, friends: Sequence[Creature], foes: Sequence[Creature]
    ) -> None:
        self._scene, self._actor, self._known, self._friends, self._foes = scene, actor, known, friends, foes
        ahead = 1 if sum(map(HIT_POINTS, foes)) > _NEARLY_OVER * known.opposition else _NEARLY_OVER
        self._plans, self._usual = ranking = known.ranking(scene, actor, friends, foes, ahead)
        needs = aid.aid(scene, actor, known, ranking)
        self._patients = {plan.move: whom for plan, whom in needs}
        more = [plan for plan, _ in needs]
        types = {name for each in (*friends, *foes) for name in each.profile.types} if known.particular else set()
        for move in (each for each in known.particular if not types.isdisjoint(each.ability.affects or types)):
            if plan := known.plan(scene, actor, move, candidates(scene, actor, move, friends, foes), ahead):
                more.append(plan)
        if more:
            self._plans = by_worth([*self._plans, *(each for each in more if is_worthwhile(each, actor, self._usual))])

    def _is_barred(self, plan: RatedMove) -> bool:
        """It would end a spell that is doing good, or the rules have refused it to one who lacked no more."""
        scene, actor, move = self._scene, self._actor, plan.move
        if actor.effects:
            if move.action.kind == "cast" and effects.forbids(actor.profile, ("casting",), actor.profile.learned):
                return True
            if (
                "concentration" in plan.rating.claims
                and not move.again
                and _is_concentrating(scene, actor, self._known)
            ):
                return True
        if not (refusals := self._known.refused.get(move)):
            return False
        lacks = lacking(scene, actor, plan)
        return any(each <= lacks for each in refusals)

    def _targets(self, plan: RatedMove) -> Sequence[Creature]:
        """Empty if it would be wasted: it is in force already, or a move that costs nothing would do as well."""
        (_, move, rating), actor, usual = plan, self._actor, self._usual
        able = candidates(self._scene, actor, move, self._friends, self._foes)
        if move.spell and move.again != any(e.stem == move.spell and e.source == actor.id for e in actor.effects):
            return ()
        if rating.gives and rating.now <= 0:
            fresh = [each for each in able if rating.gives.isdisjoint(each.profile.conditions)]
            if len(fresh) < len(able) and (move.again or (move.purpose, move.takes) == ("strengthen", "action")):
                return ()
            able = [each for each in fresh if move.purpose != "hinder" or not is_out_of_it(each)]
        if move.ability.temporary_hp and not move.ability.effects:
            able = [each for each in able if not each.health.temporary]
        if not (rating.spends and move.aim == "foes" and actor.is_character):
            return move.aimed(able)
        if move.most_targets == 1 and not move.ability.series:
            able = [each for each in able if each.hp > usual]
        return targets if sum(map(HIT_POINTS, targets := move.aimed(able))) > usual else ()

    def each(self, passed: Set[object]) -> Iterator[Choice]:
        """The best first. `passed` has the moves, names and parts of a turn to skip."""
        for plan in self._plans:
            move = plan.move
            if move.takes in passed or move in passed or move.action.name in passed or self._is_barred(plan):
                continue
            if targets := self._patients.get(move) or self._targets(plan):
                yield plan, targets

    def best(self, passed: Set[object]) -> Choice | None:
        """What takes less than an action comes first, unless that would cost it an action which is worth more."""
        if len(self._known.takes) == 1 or "action" in passed:
            return next(self.each(passed), None)
        only_actions = passed | {"bonus", "nothing"}
        action = next(self.each(only_actions), None)
        for plan, targets in self.each(passed | {"action"}):
            claims = plan.rating.claims
            if not action or claims.isdisjoint(action[0].rating.claims):
                return plan, targets
            beside = (other.worth for other, _ in self.each(only_actions) if claims.isdisjoint(other.rating.claims))
            if plan.worth + next(beside, 0) >= action[0].worth:
                return plan, targets
        return action
