"""What a move is worth and what it uses up. Both are found by trying the move, so no rule is known here."""

import random
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from rules.engine import effects
from rules.engine.creature import Creature
from rules.engine.events import Activated
from rules.engine.scene import Scene
from rules.forecast.effect_worth import effect_worth
from rules.forecast.moves import Move
from rules.forecast.playing import do

_EVERY_FACE, _LONG_SHOT = 20, 4
_SUMMONED, _TEMPORARY = 0.5, 0.5
"""What each hit point is worth: of a creature that joins, and a temporary one."""


class Rating(NamedTuple):
    """For one target. Worth is in hit points."""

    now: float = 0
    """Damage and healing."""
    later: float = 0
    """What its effects and its creatures will do."""
    needs: Mapping[str, int] = {}
    """What it takes from each pool, of the turn or of the day."""
    claims: frozenset[str] = frozenset()
    """What a turn has only one of: its bonus action, say, or `concentration`."""
    spends: bool = False
    """It uses up something that lasts beyond the turn."""
    gives: frozenset[str] = frozenset()
    """The names of the effects that it leaves on its target."""
    transforms: float = 0
    """The chance that its target takes another form."""
    in_form: Scene | None = None
    """A scene in which it has."""


class _EvenDice(random.Random):
    """For one of a few tries. Between them their dice cover the faces evenly, so that so few still give a fair mean."""

    def __init__(self, number: int, tries: int) -> None:
        self._place, self._tries, self._is_high = number, tries, bool(number // 2 % 2)
        self.was_needed = False
        """Whether luck had a say."""

    def randrange(self, sides: int) -> int:  # type: ignore[override]
        if sides < 20:  # Each of the two middle faces in turn.
            self._is_high = not self._is_high
            return (sides - 1 + self._is_high) // 2
        self.was_needed = True
        self._place = (self._place + 1 + self._tries // 2) % self._tries
        return int(sides * (self._place + 0.5) / self._tries)


def rested(scene: Scene, actor: Creature, keeping: Sequence[Creature] = ()) -> Scene:
    """A copy in which it is the actor's turn, and nobody is hurt or has spent anything.

    Effects are gone, but for forms, control, and all those on the creatures in `keeping`.
    """
    bench, kept = scene.copy(), {each.id for each in keeping}
    bench.progress, bench.spent = {}, {}
    bench.fight = scene.require_fight().but(turn=actor.id, turns_begun=1, acted=())
    for each in bench.combatants():
        lasting = [effect for effect in each.effects if effect.becomes or effect.control or each.id in kept]
        bench.put(each.but(each.at(each.max_hp, spent={}, temporary=0, hit_dice_spent=0), lasting))
    return bench


def _change(before: Creature | None, now: Creature, threats: Set[str]) -> tuple[float, float]:
    """What one creature has gained: at once, and for later."""
    if before is None:
        return 0, _SUMMONED * now.hp
    later = _TEMPORARY * (now.health.temporary - before.health.temporary)
    if now.effects is not before.effects and now.hp:
        later += sum(effect_worth(each, now, threats) for each in now.effects if each not in before.effects)
    return before.health.damage - min(now.health.damage, before.max_hp) if now.hp else -before.hp, later


def _is_a_long_shot(scene: Scene) -> bool:
    """It works only on so low a roll that a few tries could all miss that."""
    first = scene.events[0] if scene.events else None
    return isinstance(first, Activated) and first.roll is not None and first.roll.score.total <= _LONG_SHOT


def _claims(scene: Scene, before: Creature) -> set[str]:
    now, found = scene.now(before), {name for name, spent in scene.spent.get(before.id, {}).items() if spent > 0}
    if any(each.sustained and each not in before.effects for each in now.effects):
        found.add("concentration")
    if now.effects and effects.forbids(now.profile, ("casting",), now.profile.learned):
        found.add("casting")
    return found


def rate(
    bench: Scene, actor: Creature, move: Move, targets: Sequence[Creature], threats: Mapping[str, Set[str]], tries: int
) -> Rating | None:
    """Every move is tried with the same dice. None if the rules refuse it. `threats` are those that each side meets."""
    actor, targets = bench.now(actor), [bench.now(each) for each in targets]
    action = move.action.but(overruled=True) if move.ability.after else move.action
    now = later = 0.0
    in_form = list[Scene]()
    needs, claims, gives, spends = dict[str, int](), set[str](), set[str](), False
    for number in range(tries):
        scene = bench.copy()
        scene.rng = dice = _EvenDice(number, tries)
        if do(scene, actor, action, move.named(targets)):
            return None
        if tries < _EVERY_FACE and _is_a_long_shot(scene):
            return rate(bench, actor, move, targets, threats, _EVERY_FACE)
        for key, each in scene.creatures.items():
            if each is not (before := bench.creatures.get(key)):
                side = (before or each).side
                at_once, afterwards = _change(before, each, threats[side])
                sign = 1 if side == actor.side else -1
                now, later = now + sign * at_once, later + sign * afterwards
        after, had = scene.now(actor), actor.health.spent
        spent = {name: n - had.get(name, 0) for name, n in after.health.spent.items() if n > had.get(name, 0)}
        needs |= spent | {name: n for name, n in scene.spent.get(actor.id, {}).items() if n > 0}
        spends |= bool(spent) or (action.kind == "item" and after.gear != actor.gear)
        claims |= _claims(scene, actor)
        if bearer := scene.creatures.get(targets[0].id):
            gives |= {each.name for each in bearer.effects if each not in targets[0].effects}
            in_form += [scene] * (bearer.profile.form is not targets[0].profile.form)
        if not dice.was_needed:
            tries = number + 1
            break
    claims |= {"casting"} if action.kind == "cast" and "action" in claims else set()
    form = (len(in_form) / tries, in_form[0]) if in_form else ()
    return Rating(now / tries, later / tries, needs, frozenset(claims), spends, frozenset(gives), *form)
