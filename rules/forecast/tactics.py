"""What each combatant does with its turn: the moves that are worth most, of those that it can pay for."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter

from rules.engine import budget, effects, health
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Offered
from rules.engine.scene import Scene
from rules.forecast import aid
from rules.forecast.moves import Move, threats_of
from rules.forecast.playing import answer_all, do, with_reactions
from rules.forecast.ranking import Plan, Repertoire, by_worth, candidates, is_worthwhile, kind_of

Choice = tuple[Plan, Sequence[Creature]]
_MOST_ACTIONS = 4
"""In one turn, however many it has."""
_NEARLY_OVER = 1 / 3
"""Once the other side has this share of its hit points, what pays off later is worth only this share."""
_HIT_POINTS = attrgetter("hp")


def _is_out_of_it(creature: Creature) -> bool:
    """Asleep, say, or banished: the others are dealt with first."""
    profile = creature.profile
    return bool(profile.misses_turn) or (
        any("damage" in each.ends_on for each in creature.effects) and bool(effects.forbids(profile, ("attacks",)))
    )


def _gives_dice(creature: Creature) -> bool:
    """It has a die to spend on a roll, or can give one."""
    abilities = (each.ability for each in creature.profile.offers().values() if each.ability)
    return any(each.die for each in (*creature.effects, *(effect for own in abilities for effect in own.effects)))


def _clashes(one: Plan, other: Plan) -> bool:
    return not one.rating.claims.isdisjoint(other.rating.claims)


def _lacking(scene: Scene, actor: Creature, plan: Plan) -> set[str]:
    """What it is short of, of all that the move took when it was tried. If that is a pool, its other empty ones too."""
    spent = actor.health.spent
    if not (spent or actor.id in scene.spent):
        return set()
    short = {name for name, amount in plan.rating.needs.items() if budget.left(scene, actor, name) < amount}
    if short and short <= spent.keys():
        short |= {name for name in spent if not budget.left(scene, actor, name)}
    return short


class Tactics:
    """For one fight. What it finds out about a creature's moves is kept for all the trials."""

    def __init__(self, start: Scene, is_hasty: bool = False) -> None:
        """A hasty one is for a tap that waits: it looks only at actions, briefly and with no toggles."""
        self._is_hasty = is_hasty
        self._start, every = start, start.combatants()
        sides = {side: start.combatants(side) for side in ("party", "foes")}
        self._threats = {"party": threats_of(sides["foes"]), "foes": threats_of(sides["party"])}
        """Those that each side meets."""
        self._hit_points = {side: sum(each.max_hp for each in own) for side, own in sides.items()}
        self._known: dict[object, Repertoire] = {}
        self._refused: dict[Move, list[set[str]]] = {}
        self._legends = [each.id for each in every if each.profile.monster and each.profile.monster.legendary]
        self._reactors = {each.side for each in every if each.profile.answers or _gives_dice(each)}
        """The sides on which somebody can answer a roll."""

    def repertoire(self, scene: Scene, creature: Creature) -> Repertoire:
        if (found := self._known.get(key := kind_of(creature))) is None:
            found = self._known[key] = Repertoire(self._start, scene, creature, self._threats, self._is_hasty)
        return found

    def _is_known_to_fail(self, scene: Scene, actor: Creature, plan: Plan) -> bool:
        """Whether the rules have refused it to one who lacked no more. A spell may be paid for in several ways."""
        lacks = _lacking(scene, actor, plan)
        return bool(lacks) and any(each <= lacks for each in self._refused.get(plan.move, ()))

    def _is_concentrating(self, scene: Scene, actor: Creature, known: Repertoire) -> bool:
        """On something that still does any good."""
        for effect in (each for each in actor.effects if each.sustained):
            others = (scene.creatures[key] for key in effect.shared_with if key in scene.places)
            is_borne = any(each.hp and any(e.source == actor.id for e in each.effects) for each in others)
            if is_borne or not effect.shared_with or effect.modifiers or effect.stem in known.repeated:
                return True
        return False

    def _targets(
        self, actor: Creature, plan: Plan, able: Sequence[Creature], known: Repertoire, usual: float
    ) -> Sequence[Creature]:
        """Empty if it would be wasted: it is in force already, or a move that costs nothing would do as well."""
        _, move, rating = plan
        name = move.action.name
        if name in known.repeated and move.again != any(e.stem == name and e.source == actor.id for e in actor.effects):
            return ()
        if rating.gives and rating.now <= 0:
            fresh = [each for each in able if rating.gives.isdisjoint(each.profile.conditions)]
            if len(fresh) < len(able) and (move.again or (move.purpose, move.takes) == ("strengthen", "action")):
                return ()
            able = [each for each in fresh if move.purpose != "hinder" or not _is_out_of_it(each)]
        if move.ability.temporary_hp and not move.ability.effects:
            able = [each for each in able if not each.health.temporary]
        if not (rating.spends and move.aim == "foes" and actor.is_character):
            return move.aimed(able)
        if move.most_targets == 1 and not move.ability.series:
            able = [each for each in able if each.hp > usual]
        return targets if sum(map(_HIT_POINTS, targets := move.aimed(able))) > usual else ()

    def choices(
        self, scene: Scene, actor: Creature, friends: Sequence[Creature], foes: Sequence[Creature], passed: set[object]
    ) -> Iterator[Choice]:
        """What it could do and to whom, the best first. `passed` has moves, names and parts of a turn to skip."""
        known = self.repertoire(scene, actor)
        ahead = 1 if sum(map(_HIT_POINTS, foes)) > _NEARLY_OVER * self._hit_points[foes[0].side] else _NEARLY_OVER
        plans, usual = ranking = known.ranking(scene, actor, friends, foes, ahead)
        needs = [*aid.aid(scene, actor, known, ranking)] if known.aid else []
        needs += [aid.escape(actor, self._threats[actor.side])] if actor.effects else []
        patients = {plan.move: whom for plan, whom in filter(None, needs)}
        if patients or known.particular:
            more = [
                known.plan(scene, actor, m, candidates(scene, actor, m, friends, foes), ahead) for m in known.particular
            ]
            more += [each[0] for each in needs if each]
            plans = by_worth([*plans, *(each for each in more if each and is_worthwhile(each, actor, usual))])
        is_concentrating = actor.effects and self._is_concentrating(scene, actor, known)
        cannot_cast = actor.effects and effects.forbids(actor.profile, ("casting",), actor.profile.learned)
        for plan in plans:
            move = plan.move
            if (
                move.takes in passed
                or move in passed
                or move.action.name in passed
                or (cannot_cast and move.action.kind == "cast")
            ):
                continue
            if is_concentrating and "concentration" in plan.rating.claims and not move.again:
                continue
            if plan.rating.needs and self._is_known_to_fail(scene, actor, plan):
                continue
            targets = patients.get(move) or self._targets(
                actor, plan, candidates(scene, actor, move, friends, foes), known, usual
            )
            if targets:
                yield plan, targets

    def choose(
        self, scene: Scene, actor: Creature, friends: Sequence[Creature], foes: Sequence[Creature], passed: set[object]
    ) -> Choice | None:
        """What takes less than an action comes first, unless that would cost it an action which is worth more."""
        choices = self.choices(scene, actor, friends, foes, passed)
        if self.repertoire(scene, actor).only_acts or "action" in passed:
            return next(choices, None)
        every = list(choices)
        actions = [each for each in every if each[0].move.takes == "action"]
        for plan, targets in (each for each in every if each[0].move.takes != "action"):
            beside = next((other.worth for other, _ in actions if not _clashes(plan, other)), 0)
            if not actions or plan.worth + beside >= actions[0][0].worth:
                return plan, targets
        return actions[0] if actions else None

    def _may_be_answered(self, actor: Creature, move: Move) -> bool:
        """By the other side, or by itself if its own roll fails."""
        if self._reactors - {actor.side} or any(each.die for each in actor.effects):
            return move.aim == "foes" or move.action.kind != "use"
        return any(each.answers and each.answers.endswith(("attack", "d20")) for each in actor.profile.answers.values())

    def _play(self, scene: Scene, actor: Creature, plan: Plan, targets: Sequence[Creature]) -> bool:
        """Returns whether the rules allowed it."""
        move, lack = plan.move, _lacking(scene, actor, plan) if plan.rating.needs else None
        step = partial(do, scene, actor, move.action, move.named(targets))
        scene.events = []
        if self._may_be_answered(actor, move):
            refusal = with_reactions(
                scene, step, move.action, not plan.rating.spends and plan.worth < 0.2 * targets[0].max_hp
            )
        else:
            refusal = step()
        if lack and isinstance(refusal, Question):
            self._refused.setdefault(move, []).append(lack)
        return refusal is None

    def roll_what_is_due(self, scene: Scene) -> None:
        """The saves that the turn of a round has brought."""
        due = scene.events

        def step() -> None:
            scene.events = list(due)
            answer_all(scene)

        if self._reactors and any(isinstance(each, Offered) for each in due):
            with_reactions(scene, step)
        else:
            answer_all(scene)
        scene.events = []

    def in_order(self, scene: Scene, actor: Creature, foes: list[Creature]) -> list[Creature]:
        """The party goes for the weakest, and its foes for anyone."""
        if actor.is_foe:
            first = scene.rng.randrange(len(foes))
            foes = foes[first:] + foes[:first]
        else:
            foes = sorted(foes, key=_HIT_POINTS)
        return [each for each in foes if not (each.effects and _is_out_of_it(each))] or foes

    def _act(self, scene: Scene, actor: Creature, friends: list[Creature], foes: list[Creature]) -> None:
        """Until it has nothing left to take, or nothing worth doing."""
        passed: set[object] = {"legendary"}
        is_counted, foes = budget.is_counted(scene, actor, "action"), self.in_order(scene, actor, foes)
        actions = 0
        while actions < _MOST_ACTIONS:
            if is_counted:
                has_one = budget.left(scene, actor, "action") or actor.id in scene.progress
                (passed.discard if has_one or budget.can_hasten(scene, actor) else passed.add)("action")
            if "action" in passed and self.repertoire(scene, actor).only_acts:
                return
            if not (choice := self.choose(scene, actor, friends, foes, passed)):
                return
            move, is_done = choice[0].move, self._play(scene, actor, *choice)
            if not is_done:
                passed.add(move)
            elif move.again or not ((move.ability.series and move.takes == "action") or move.ability.delayed):
                passed.add(move.action.name)
            if is_done and move.takes != "nothing":
                passed.add(move.takes)
                actions += move.takes == "action"
            if not is_counted and "action" in passed and self.repertoire(scene, actor).only_acts:
                return
            friends, foes = _still_up(scene, friends, actor.side), _still_up(scene, foes, foes[0].side)
            if not (foes and actor.id in scene.places and _can_act(actor := scene.now(actor))):
                return

    def _act_in_legend(self, scene: Scene, legend: Creature, friends: list[Creature], foes: list[Creature]) -> None:
        friends, foes = _still_up(scene, friends, legend.side), _still_up(scene, foes, foes[0].side)
        passed: set[object] = {"action", "bonus", "nothing"}
        foes = foes and self.in_order(scene, legend, foes)
        while foes and (choice := self.choose(scene, legend, friends, foes, passed)):
            if self._play(scene, legend, *choice):
                return
            passed.add(choice[0].move)

    def take_turn(self, scene: Scene, actor: Creature, party: list[Creature], foes: list[Creature]) -> None:
        """`party` and `foes` are those who are up. A legendary foe then takes one of its actions."""
        if actor.state != "up":
            if actor.is_character and actor.state == "dying" and actor.id not in scene.require_fight().saved:
                health.death_save(scene, actor)
            return
        friends, enemies = (foes, party) if actor.is_foe else (party, foes)
        if _can_act(actor):
            for spec in (each for each in actor.profile.specs if each.ended_by and actor.effect(each.name)):
                do(scene, scene.now(actor), Action(kind="end", name=spec.name), ())
            if actor.id in scene.places and (actor := scene.now(actor)).hp:
                self._act(scene, actor, friends, enemies)
        for legend in (scene.creatures[key] for key in self._legends if key in scene.places):
            if legend.side != actor.side and _can_act(legend) and budget.left(scene, legend, "legendary"):
                self._act_in_legend(scene, legend, enemies, friends)


def _can_act(creature: Creature) -> bool:
    return bool(creature.hp) and not (creature.effects and effects.forbids(creature.profile, ()))


def _still_up(scene: Scene, creatures: Sequence[Creature], side: str) -> list[Creature]:
    every = (scene.creatures[each.id] for each in creatures if each.id in scene.places)
    return [each for each in every if each.hp and each.side == side and not scene.charmer_of(each)]
