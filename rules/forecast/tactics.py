"""What each combatant does with its turn: the moves that are worth most, for as long as it can pay for one."""

from collections.abc import Sequence
from functools import partial

from rules.engine import budget, effects, health
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Offered
from rules.engine.scene import Scene
from rules.forecast.choosing import HIT_POINTS, Options, is_out_of_it, lacking
from rules.forecast.moves import Move, threats_of
from rules.forecast.playing import answer_all, do, with_reactions
from rules.forecast.ranking import RatedMove, Repertoire, kind_of

_MOST_ACTIONS = 4
"""In one turn, however many it has."""
_SLIGHT = 0.2
"""A spell is not countered if it costs nothing, and is worth less than this share of its target's hit points."""


def _gives_dice(creature: Creature) -> bool:
    """It has a die to spend on a roll, or can give one."""
    abilities = (each.ability for each in creature.profile.offers().values() if each.ability)
    return any(each.die for each in (*creature.effects, *(effect for own in abilities for effect in own.effects)))


def _can_act(creature: Creature) -> bool:
    return bool(creature.hp) and not (creature.effects and effects.forbids(creature.profile, ()))


def _still_up(scene: Scene, creatures: Sequence[Creature], side: str) -> list[Creature]:
    every = (scene.creatures[each.id] for each in creatures if each.id in scene.places)
    return [each for each in every if each.hp and each.side == side and not scene.charmer_of(each)]


def _used_up(move: Move, known: Repertoire) -> set[object]:
    """What a turn has no more of, after that move. Only an attack is made twice, or a spell aimed once it is ready."""
    can_follow = not move.again and ((move.ability.series and move.takes == "action") or move.ability.delayed)
    found: set[object] = set() if can_follow else {move.action.name, move.spell or move.action.name}
    return found | {move.takes} if move.takes != "nothing" or known.free <= found else found


def _shake_off(scene: Scene, actor: Creature) -> Creature:
    """It stands up, say, or does anything else of the kind that takes no action. Returns it as it then is."""
    entries = scene.book.effects.entries
    for effect in actor.effects:
        if effect.name in entries and entries[effect.name].ended_by and not entries[effect.name].ending_takes:
            do(scene, scene.now(actor), Action(kind="end", name=effect.name), ())
    return scene.now(actor)


class Tactics:
    """For one fight. What it finds out about a creature's moves is kept for all the trials."""

    def __init__(self, start: Scene, is_hasty: bool = False) -> None:
        """A hasty one is for a tap that waits: it looks only at actions, briefly and with no toggles."""
        self._is_hasty = is_hasty
        self._start, every = start, start.combatants()
        sides = {side: start.combatants(side) for side in ("party", "foes")}
        self._threats = {"party": threats_of(sides["foes"]), "foes": threats_of(sides["party"])}
        """Those that each side meets."""
        self._known: dict[object, Repertoire] = {}
        self._legends = [each.id for each in every if each.profile.monster and each.profile.monster.legendary]
        self._reactors = {each.side for each in every if each.profile.answers or _gives_dice(each)}
        """The sides on which somebody can answer a roll."""

    def repertoire(self, scene: Scene, creature: Creature) -> Repertoire:
        if (found := self._known.get(key := kind_of(creature))) is None:
            found = self._known[key] = Repertoire(self._start, scene, creature, self._threats, self._is_hasty)
        return found

    def options(self, scene: Scene, actor: Creature, friends: Sequence[Creature], foes: Sequence[Creature]) -> Options:
        return Options(scene, actor, self.repertoire(scene, actor), friends, foes)

    def _may_be_answered(self, actor: Creature, move: Move) -> bool:
        """By the other side, or by itself if its own roll fails."""
        if self._reactors - {actor.side} or any(each.die for each in actor.effects):
            return move.aim == "foes" or move.action.kind != "use"
        return any(each.answers and each.answers.endswith(("attack", "d20")) for each in actor.profile.answers.values())

    def _play(self, scene: Scene, actor: Creature, plan: RatedMove, targets: Sequence[Creature]) -> bool:
        """Returns whether the rules allowed it."""
        move, lack = plan.move, lacking(scene, actor, plan) if plan.rating.needs else None
        step = partial(do, scene, actor, move.action, move.named(targets))
        scene.events = []
        if self._reactors and self._may_be_answered(actor, move):
            is_slight = not plan.rating.spends and plan.worth < _SLIGHT * targets[0].max_hp
            refusal = with_reactions(scene, step, move.action, is_slight)
        else:
            refusal = step()
        if move.action.kind == "end":  # The engine leaves the cost of most to the table.
            budget.pay(scene, actor, "", budget.cost("action"))
        if lack and isinstance(refusal, Question):
            self.repertoire(scene, actor).refused.setdefault(move, []).append(lack)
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
            foes = sorted(foes, key=HIT_POINTS)
        return [each for each in foes if not (each.effects and is_out_of_it(each))] or foes

    def _act(self, scene: Scene, actor: Creature, friends: list[Creature], foes: list[Creature]) -> None:
        """Until it has nothing left to take, or nothing worth doing."""
        known, foes = self.repertoire(scene, actor), self.in_order(scene, actor, foes)
        if known.only_plan and not actor.effects:
            self._play(scene, actor, known.only_plan, known.only_plan.move.aimed(foes))
            return
        passed: set[object] = {"legendary"}
        is_counted, actions, options = budget.is_counted(scene, actor, "action"), 0, None
        while actions < _MOST_ACTIONS:
            if is_counted:
                has_one = budget.left(scene, actor, "action") or actor.id in scene.progress
                (passed.discard if has_one or budget.can_hasten(scene, actor) else passed.add)("action")
            if "action" in passed and known.takes <= passed:
                return
            options = options or Options(scene, actor, known, friends, foes)
            if not (choice := options.best(passed)):
                return
            before = dict(scene.creatures)
            if not self._play(scene, actor, *choice):
                passed.add(choice[0].move)
                continue
            passed |= _used_up(choice[0].move, known)
            actions += choice[0].move.takes == "action"
            if not is_counted and known.takes <= passed:
                return
            if scene.creatures == before:  # It came to nothing, so the options are the same.
                continue
            friends, foes = _still_up(scene, friends, actor.side), _still_up(scene, foes, foes[0].side)
            if not (foes and actor.id in scene.places and _can_act(actor := scene.now(actor))):
                return
            known, options = self.repertoire(scene, actor), None

    def _act_in_legend(self, scene: Scene, legend: Creature, friends: list[Creature], foes: list[Creature]) -> None:
        friends, foes = _still_up(scene, friends, legend.side), _still_up(scene, foes, foes[0].side)
        passed: set[object] = {"action", "bonus", "nothing"}
        foes = foes and self.in_order(scene, legend, foes)
        while foes and (choice := self.options(scene, legend, friends, foes).best(passed)):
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
            if actor.effects:
                actor = _shake_off(scene, actor)
            if actor.hp:
                self._act(scene, actor, friends, enemies)
        for legend in (scene.creatures[key] for key in self._legends if key in scene.places):
            if legend.side != actor.side and _can_act(legend) and budget.left(scene, legend, "legendary"):
                self._act_in_legend(scene, legend, enemies, friends)
