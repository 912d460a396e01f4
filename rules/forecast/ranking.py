"""One creature's moves, the best first. What is found out by trying them is kept for all the trials."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.forecast.effect_worth import ROUNDS
from rules.forecast.moves import AREA_CATCHES, FIGHTING, Move, moves_of
from rules.forecast.playing import do
from rules.forecast.worth import FEW_TRIES, TRIES, Rating, rate, rested

_FAVOURITES, _MOST_TOGGLES = 3, 8
_WORTH_AN_ACTION, _WORTH_LESS, _WORTH_THE_BOTHER = 1.2, 0.25, 0.05
"""How a move must compare with the best that costs nothing: if it uses something up and takes an action, if it uses
something up and takes less, and if it only takes a bonus action."""
_A_TURN_LATE = 0.6
"""What is left of a help that takes an action, and so pays only from the next turn on."""
MAX_HP = attrgetter("max_hp")


class RatedMove(NamedTuple):
    worth: float
    move: Move
    rating: Rating


class Ranking(NamedTuple):
    plans: list[RatedMove]
    usual: float
    """The worth of the best action that costs nothing."""


def kind_of(creature: Creature) -> object:
    """Monsters of one kind and side share what is found out."""
    monster, form = creature.profile.monster, creature.profile.form
    return (
        (monster.name, monster.hp, creature.side, form and form.name) if monster else (creature.id, form and form.name)
    )


def _as_a_target(creature: Creature) -> object:
    """A foe treats all characters alike."""
    return creature.profile.monster and creature.profile.monster.name


def by_worth(plans: Iterable[RatedMove]) -> list[RatedMove]:
    return sorted(plans, key=attrgetter("worth"), reverse=True)


def is_worthwhile(plan: RatedMove, actor: Creature, usual: float) -> bool:
    """Monsters save nothing for later."""
    spends = plan.rating.spends and actor.is_character
    if plan.move.takes == "action":
        return plan.worth > (_WORTH_AN_ACTION * usual if spends else 0)
    is_a_bother = plan.move.takes == "bonus" and plan.move.purpose == "strengthen"
    return plan.worth > usual * (_WORTH_LESS if spends else _WORTH_THE_BOTHER * is_a_bother)


def _toggles(actor: Creature, move: Move, with_ally: bool, moves: Sequence[Move]) -> list[str]:
    """Of those that differ only by a number, the lowest and the highest. Not one that is a move by itself."""
    needs, own = ("nothing", "an ally" if with_ally else ""), {f"o:{each.action.name}" for each in moves}
    by_stem: dict[str, list[str]] = {}
    for key, toggle in actor.profile.toggles(move.action).items():
        if (toggle.needs in needs or key.startswith("x:")) and key not in own:
            by_stem.setdefault(key.rstrip(" 0123456789"), []).append(key)
    return [key for keys in by_stem.values() for key in dict.fromkeys((keys[0], keys[-1]))][:_MOST_TOGGLES]


class Repertoire:
    """The moves of one kind of creature in one fight."""

    def __init__(
        self, start: Scene, scene: Scene, actor: Creature, threats: Mapping[str, Set[str]], is_hasty: bool
    ) -> None:
        self._start, self.threats, self._kind = start, threats, kind_of(actor)
        every = moves_of(self._bench(scene, actor, ()), actor, threats[actor.side])
        self.moves = [each for each in every if each.takes == "action" or not is_hasty]
        self._favourites = 0 if is_hasty else _FAVOURITES
        fighting = [each for each in self.moves if each.purpose in FIGHTING]
        self._usual = [each for each in fighting if not each.has_a_circumstance]
        self.particular = [each for each in fighting if each.has_a_circumstance]
        """Those that suit only some targets."""
        self.aid = [each for each in self.moves if each not in fighting]
        self.repeated = {each.spell: each for each in fighting if each.again}
        self.takes: set[object] = {"action", *(each.takes for each in self.moves)}
        """The parts of a turn that it has a use for."""
        self.free: set[object] = {each.action.name for each in self.moves if each.takes == "nothing"}
        is_simple = not actor.is_character and len(self.moves) == len(self._usual) == 1
        is_simple = is_simple and (self.moves[0].purpose, self.moves[0].takes) == ("harm", "action")
        self.only_plan = RatedMove(1, self.moves[0], Rating()) if is_simple else None
        """For a monster with one attack, which need not be tried."""
        self.opposition = sum(each.max_hp for each in start.combatants() if each.side != actor.side)
        """The other side's hit points in all."""
        self.refused: dict[Move, list[set[str]]] = {}
        """What it lacked each time that the rules refused a move."""
        self._ratings: dict[object, tuple[int, Rating | None]] = {}
        self._varied: dict[object, Move] = {}
        self._tuned: dict[object, list[Move]] = {}
        self._rankings: dict[object, Ranking] = {}

    def _bench(self, scene: Scene, actor: Creature, targets: Sequence[Creature], keeps: bool = False) -> Scene:
        """From the start of the fight, if they were all there as they are now."""
        start = self._start
        were_there = all(
            each.id in start.places and kind_of(start.now(each)) == kind_of(each) for each in (actor, *targets)
        )
        return rested(start if were_there and not keeps else scene, actor, targets if keeps else ())

    def rating(
        self, scene: Scene, actor: Creature, move: Move, targets: Sequence[Creature], tries: int = FEW_TRIES
    ) -> Rating | None:
        """It is kept for all targets of the first one's kind."""
        key = (move, _as_a_target(targets[0]))
        if self._ratings.get(key, (0,))[0] < tries:
            self._ratings[key] = tries, self._try(scene, actor, move, targets[:FEW_TRIES], tries)
        return self._ratings[key][1]

    def _try(self, scene: Scene, actor: Creature, move: Move, targets: Sequence[Creature], tries: int) -> Rating | None:
        bench = self._bench(scene, actor, targets, bool(move.ability.only_for or move.ability.target_must_be))
        if move.after:
            cast = bench.copy()
            do(cast, cast.now(actor), move.after, [cast.now(targets[0])])
            bench.put(cast.now(actor))
        elif move.purpose == "heal" or not targets[0].hp:
            for each in map(bench.now, targets):
                bench.put(each.but(each.at(1 if move.purpose == "heal" else 0)))
        return rate(bench, actor, move, targets, self.threats, tries)

    def plan(
        self, scene: Scene, actor: Creature, move: Move, able: Sequence[Creature], ahead: float, tries: int = FEW_TRIES
    ) -> RatedMove | None:
        """`able` are those that it suits, in the order of choice. `ahead` is the share of the fight that is left."""
        if not able or (rating := self.rating(scene, actor, move, able, tries)) is None:
            return None
        reached = able[: move.most_targets]
        # An effect is worth a share of its bearer's hit points, and was tried on the first.
        bearers = sum(map(MAX_HP, reached)) / max(1, reached[0].max_hp)
        worth = rating.now * len(reached) + rating.later * ahead * min(bearers, len(reached))
        is_slow = move.purpose == "strengthen" and move.takes == "action"
        return RatedMove(worth * (_A_TURN_LATE if is_slow else 1), move, rating)

    def _vary(self, move: Move, keys: Sequence[str]) -> Move:
        return self._varied.setdefault((move, *keys), replace(move, action=move.action.toggled(keys))) if keys else move

    def _tune(self, scene: Scene, actor: Creature, move: Move, foe: Creature, with_ally: bool) -> list[Move]:
        """It with each toggle that adds to its worth for nothing, and then with each that costs something, too."""

        def tried(keys: Sequence[str], tries: int = TRIES) -> RatedMove | None:
            return self.plan(scene, actor, self._vary(move, keys), [foe], 1, tries)

        toggles, free, paid = _toggles(actor, move, with_ally, self.moves), list[str](), list[str]()
        if not toggles or not (best := tried([])):
            return [move]
        for key in toggles:
            if not (plan := tried([*free, key], FEW_TRIES)):
                continue
            more = plan.rating.needs.keys() - best.rating.needs.keys()
            if "bonus" in more or not more.isdisjoint(actor.profile.pools):
                paid.append(key)
                plan.move.takes = "bonus" if "bonus" in more and "action" not in plan.rating.needs else move.takes
                self.takes.add(plan.move.takes)
            elif (plan := tried([*free, key])) and plan.worth > best.worth:
                free, best = [*free, key], plan
        return [best.move, *(self._vary(move, [*free, key]) for key in paid)]

    def _rank(
        self, scene: Scene, actor: Creature, friends: Sequence[Creature], foes: Sequence[Creature], ahead: float
    ) -> Ranking:
        def plans(moves: Iterable[Move], tries: int) -> list[RatedMove]:
            every = (
                self.plan(scene, actor, m, candidates(scene, actor, m, friends, foes), ahead, tries) for m in moves
            )
            return by_worth(filter(None, every))

        if (with_ally := len(friends) > 1) not in self._tuned:
            harms = [each.move for each in plans(self._usual, FEW_TRIES) if each.move.purpose == "harm"]
            weapons = [each for each in harms if each.ability.series][: self._favourites]
            favourites = (
                weapons + [each for each in harms if not (each in weapons or each.again)][: min(2, self._favourites)]
            )
            tuned = {each: self._tune(scene, actor, each, max(foes, key=MAX_HP), with_ally) for each in favourites}
            self._tuned[with_ally] = [varied for each in self._usual for varied in tuned.get(each, [each])]
        rough = [each for each in plans(self._tuned[with_ally], FEW_TRIES) if each.move.aim == "foes"]
        plans([each.move for each in rough[: self._favourites]], TRIES)
        plans([each.move for each in rough if not each.rating.spends][: min(2, self._favourites)], TRIES)
        every = plans(self._tuned[with_ally], FEW_TRIES)
        actions = [each for each in every if each.move.takes == "action" and each.move.purpose == "harm"]
        usual = max((each.worth for each in actions if not (each.rating.spends or each.move.again)), default=0)
        best = max((each.rating.now for each in actions), default=0)
        every = by_worth(self._with_turns(scene, actor, each, friends, foes, usual, best, ahead) for each in every)
        kept = [each for each in every if is_worthwhile(each, actor, usual)]
        last_resorts = [each for each in actions if each.worth <= 0 and each.move.ability.series]
        return Ranking(kept + [each for each in last_resorts if not each.rating.spends], usual)

    def _with_turns(
        self,
        scene: Scene,
        actor: Creature,
        plan: RatedMove,
        friends: Sequence[Creature],
        foes: Sequence[Creature],
        usual: float,
        best: float,
        ahead: float,
    ) -> RatedMove:
        """With what it changes about the actions to come: it gives another, can be aimed again, or gives a form."""
        move, again = plan.move, self.repeated.get(plan.move.spell)
        if again and again.purpose == "harm" and not move.again:
            more = self.plan(scene, actor, again, foes, ahead)
            gain = max(0, more.worth - usual * (again.takes == "action")) if more else 0
            return plan._replace(worth=plan.worth + gain * (ROUNDS - 1) * ahead)
        if "action" in move.ability.restores:
            return plan._replace(worth=plan.worth + usual)
        if not (changed := plan.rating.in_form):
            return plan
        bearer = candidates(scene, actor, move, friends, foes)[0]
        other = actor if bearer.side != actor.side else foes[0]
        if any(each.id not in changed.places for each in (bearer, other)) or not changed.now(bearer).profile.form:
            return plan
        before = best if bearer.id == actor.id else self._punch(scene, bearer, other)
        gain = (self._punch(changed, bearer, other) - before) * (1 if bearer.side == actor.side else -1)
        return plan._replace(worth=plan.worth + gain * plan.rating.transforms * (ROUNDS - 1) * ahead)

    def _punch(self, scene: Scene, creature: Creature, foe: Creature) -> float:
        """The damage of its likeliest attack."""
        creature = scene.now(creature)
        if (key := (kind_of(creature), _as_a_target(foe))) not in self._ratings:
            bench = rested(scene, creature)
            first = next((each for each in moves_of(bench, creature, frozenset()) if each.purpose == "harm"), None)
            self._ratings[key] = TRIES, rate(bench, creature, first, [foe], self.threats, TRIES) if first else None
        return (self._ratings[key][1] or Rating()).now

    def ranking(
        self, scene: Scene, actor: Creature, friends: Sequence[Creature], foes: Sequence[Creature], ahead: float
    ) -> Ranking:
        """Of the moves that suit any target."""
        if self.only_plan:
            return Ranking([self.only_plan], 1)
        situation = (_as_a_target(foes[0]), min(len(foes), AREA_CATCHES), len(friends) > 1, ahead)
        if (found := self._rankings.get(situation)) is None:
            found = self._rankings[situation] = self._rank(scene, actor, friends, foes, ahead)
        return found


def candidates(
    scene: Scene, actor: Creature, move: Move, friends: Sequence[Creature], foes: Sequence[Creature]
) -> Sequence[Creature]:
    """Those that a move suits, in the order of choice. What hinders or strengthens is for the toughest."""
    if move.ability.hp_at_most == 0:
        whom: Sequence[Creature] = [c for c in scene.combatants(foes[0].side) if c.state in ("dying", "stable")]
    elif move.purpose == "harm":
        whom = foes
    elif move.is_on_itself:
        return [actor]
    else:
        whom = sorted(foes if move.aim == "foes" else friends, key=MAX_HP, reverse=True)
    if move.has_a_circumstance or move.ability.others_only:
        return [each for each in whom if move.suits(scene, actor, each)]
    return whom
