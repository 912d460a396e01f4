"""What an action is worth, in hit points. It is found by trying the action, so no rule is known here."""

import random
from collections.abc import Sequence

from rules.engine import effects, hits, play
from rules.engine.actions import Action, Offer
from rules.engine.creature import Creature
from rules.engine.events import Offered
from rules.engine.scene import Scene
from rules.errors import RuleError

AREA_CATCHES = 3
_OUT_OF_ACTION, _HINDERED, _HELPED, _SUMMONED = 0.6, 0.1, 0.1, 0.5
"""What an effect on a creature is worth, or a creature that joins, as a share of that one's hit points."""
_LONG_ENOUGH = 3
"""Rounds. A shorter effect is worth less."""


class _EvenDice(random.Random):
    """For one of a few tries. Between them their d20s cover the faces evenly, so that so few still give a fair mean."""

    def __init__(self, number: int, tries: int) -> None:
        super().__init__(number)
        self._place, self._tries = number, tries

    def randrange(self, sides: int) -> int:  # type: ignore[override]
        if sides != 20:
            return super().randrange(sides)
        self._place = (self._place + 1 + self._tries // 2) % self._tries
        return int(20 * (self._place + 0.5) / self._tries)


def answer_all(scene: Scene) -> None:
    """Every defence that is due is rolled at once, and so is any that follows from one."""
    for event in scene.events:
        if isinstance(event, Offered):
            hits.answer(scene, event.who, [event.pending])
    scene.events.clear()


def do(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature]) -> bool:
    """Returns whether the rules allowed it. A choice is the first one, and a misfire finds nobody."""
    try:
        question = play.act(scene, actor, action, targets)
        if question and question.about == "choice":
            question = play.act(scene, actor, question.answered(question.answers[0]), targets)
    except RuleError:
        return False
    answer_all(scene)
    return question is None or question.about == "nearest"


def aimed(offer: Offer, foes: Sequence[Creature], friends: Sequence[Creature]) -> Sequence[Creature]:
    """Both are in the order of choice. A character's weapon goes on to the next foe when one drops."""
    ability = offer.ability
    if ability is None or ability.series:
        return foes if offer.action.kind == "attack" else foes[:1]
    if ability.allies:
        return friends
    whom = () if offer.aim == "nobody" else foes if offer.aim == "foes" else friends
    return whom[: AREA_CATCHES if ability.area else 1 if ability.shots else ability.targets]


def _gained(before: Creature, now: Creature) -> float:
    """How much of a fight its new effects last, if they change anything."""
    new = [each for each in now.effects if each not in before.effects]
    lasting = (each for each in new if each.modifiers or each.includes or each.bleeds or each.adds or each.retorts)
    return (
        max((min(_LONG_ENOUGH if e.rounds is None else e.rounds or 1, _LONG_ENOUGH) for e in lasting), default=0)
        / _LONG_ENOUGH
    )


def _change(start: Scene, scene: Scene, actor: Creature) -> float:
    total = 0.0
    for key, now in scene.creatures.items():
        before = start.creatures.get(key)
        if before is None:
            total += _SUMMONED * now.hp
        elif before.side == actor.side and now is not before:
            is_stopped = effects.forbids(now.profile, ("attacks",))
            total += now.hp - before.hp + (-_OUT_OF_ACTION if is_stopped else _HELPED) * _gained(before, now) * now.hp
        elif now is not before:
            is_out = effects.forbids(now.profile, ("attacks",))
            share = 1 if now.side == actor.side else (_OUT_OF_ACTION if is_out else _HINDERED) * _gained(before, now)
            total += before.hp - now.hp + share * now.hp
    return total


def worth(start: Scene, actor: Creature, offer: Offer, foes: Sequence[Creature], tries: int) -> float:
    """With everyone rested. Every action is tried with the same dice. Below 0 if the rules refuse it."""
    rested = start.copy()
    rested.progress, rested.spent = {}, {}
    for each in rested.combatants():
        lasting = [effect for effect in each.effects if effect.rounds is None] if each.id == actor.id else None
        rested.put(each.but(each.at(each.max_hp, spent={}), lasting))
    actor = rested.now(actor)
    friends = [actor, *(each for each in rested.combatants(actor.side) if each.id != actor.id)]
    targets, total = aimed(offer, [rested.now(each) for each in foes], friends), 0.0
    if offer.ability and not (offer.ability.against or offer.ability.damage or offer.ability.series):
        tries = min(tries, 4)  # Luck has little to do with it.
    for number in range(tries):
        scene = rested.copy()
        scene.rng = _EvenDice(number, tries)
        if not do(scene, actor, offer.action, targets):
            return -1
        total += _change(rested, scene, actor)
    return total / tries
