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

FEW_TRIES, TRIES, _EVERY_FACE = 4, 12, 40
"""How often a move is tried: for a rough look, for a close one, and where those would be unfair to it."""
_STRIDES = (1, 7, 17, 11, 13, 23, 29)
"""Each die of a try goes through its faces by another of these, so that no roll follows from the one before."""
_SUMMONED, _TEMPORARY, _FINISHED = 0.5, 0.5, 0.3
"""What each hit point is worth: of a creature that joins, a temporary one, and of one who was down and is killed."""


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
        self._number, self._tries, self._d20s, self._others = number, tries, 0, 0
        self.was_needed = False
        """Whether luck had a say."""

    def randrange(self, sides: int) -> int:  # type: ignore[override]
        if sides >= 20:
            place, self._d20s = self._d20s, self._d20s + 1
        elif self._tries > FEW_TRIES:
            place, self._others = self._others + 2, self._others + 1
        else:  # For a rough look, each of the two middle faces in turn.
            self._others += 1
            return (sides - 1 + (self._others + self._number // 2) % 2) // 2
        self.was_needed = True
        share = (self._number * _STRIDES[place % len(_STRIDES)] + 3 * place) % self._tries + 0.5
        return int(sides * share / self._tries)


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
    if now.state == "dead" and before.state in ("dying", "stable"):
        return -_FINISHED * before.max_hp, 0
    later = _TEMPORARY * (now.health.temporary - before.health.temporary)
    if now.effects is not before.effects and now.hp:
        later += sum(effect_worth(each, now, threats) for each in now.effects if each not in before.effects)
    return before.health.damage - min(now.health.damage, before.max_hp) if now.hp else -before.hp, later


def _needs_every_face(scene: Scene, tries: int) -> bool:
    """It works on a roll under a score, and this is a close look, or a few tries could all miss so low a roll."""
    first = scene.events[0] if scene.events else None
    return isinstance(first, Activated) and bool(
        first.roll and (tries > FEW_TRIES or first.roll.score.total <= FEW_TRIES)
    )


def _claims(scene: Scene, before: Creature) -> set[str]:
    now, found = scene.now(before), {name for name, spent in scene.spent.get(before.id, {}).items() if spent > 0}
    if any(each.sustained and each not in before.effects for each in now.effects):
        found.add("concentration")
    if now.effects and effects.forbids(now.profile, ("casting",), now.profile.learned):
        found.add("casting")
    return found


def rate(
    bench: Scene, actor: Creature, move: Move, able: Sequence[Creature], threats: Mapping[str, Set[str]], tries: int
) -> Rating | None:
    """Every move is tried with the same dice. None if the rules refuse it.

    `able` are those that it could be aimed at. `threats` are those that each side meets.
    """
    actor, able = bench.now(actor), [bench.now(each) for each in able]
    action = move.action.but(overruled=True) if move.ability.after else move.action
    now = later = 0.0
    in_form = list[Scene]()
    needs, claims, gives, spends = dict[str, int](), set[str](), set[str](), False
    for number in range(tries):
        # Characters differ, and a foe may meet any of them, so each try is at another.
        first = number % len(able) if able[0].is_character and move.aim == "foes" else 0
        scene, targets = bench.copy(), move.aimed(able[first:]) if move.most_targets == 1 else [able[first]]
        scene.rng = dice = _EvenDice(number, tries)
        if move.takes == "legendary":  # That is never on its user's own turn.
            scene.fight = scene.require_fight().but(turn=None)
        if do(scene, actor, action, move.named(targets)):
            return None
        if tries < _EVERY_FACE and _needs_every_face(scene, tries):
            return rate(bench, actor, move, able, threats, _EVERY_FACE)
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
