"""What each combatant does with its turn. An action's worth is found by trying it, so no rule is known here."""

import random
from collections.abc import Iterable
from operator import attrgetter

from rules.engine import health, hits, play
from rules.engine.actions import Action, Offer
from rules.engine.creature import Creature
from rules.engine.events import Offered
from rules.engine.scene import Scene
from rules.errors import RuleError

AREA_CATCHES = 3
_TRIES = 40
"""How often an action is tried, to find its worth."""
_HIT_POINTS = attrgetter("hp")


def answer_all(scene: Scene) -> None:
    """Every defence that is due is rolled at once, and so is any that follows from one."""
    for event in scene.events:
        if isinstance(event, Offered):
            hits.answer(scene, event.who, [event.pending])
    scene.events.clear()


def _do(scene: Scene, actor: Creature, action: Action, targets: list[Creature]) -> bool:
    """Returns whether the rules allowed it. A choice is the first one, and a misfire finds nobody."""
    try:
        question = play.act(scene, actor, action, targets)
        if question and question.about == "choice":
            question = play.act(scene, actor, question.answered(question.answers[0]), targets)
    except RuleError:
        return False
    answer_all(scene)
    return question is None or question.about == "nearest"


def _aimed(offer: Offer, foes: list[Creature]) -> list[Creature]:
    """`foes` are in the order to be attacked. Weapon attacks go on to the next when one drops."""
    if offer.ability is None:
        return foes
    return foes[: AREA_CATCHES if offer.ability.area else 1 if offer.ability.shots else offer.ability.targets]


def _harms(offer: Offer) -> bool:
    is_damage = offer.ability is None or bool(offer.ability.damage)
    return offer.aim == "foes" and offer.action.kind in ("attack", "cast") and is_damage


def _heals(offer: Offer) -> bool:
    gives = offer.ability and (offer.ability.hit_dice or offer.ability.heals)
    return offer.aim == "friends" and offer.action.kind == "cast" and bool(gives)


class Tactics:
    """For one fight. What it finds out about a character's actions is kept for all the trials."""

    def __init__(self, start: Scene) -> None:
        self._start = start
        self._offers = {each.id: list(each.profile.offers().values()) for each in start.combatants(hidden_too=True)}
        self._cures = {key: list(filter(_heals, offers)) for key, offers in self._offers.items()}
        self._free = {
            key: [o for o in offers if o.ability and o.ability.takes == "nothing"]
            for key, offers in self._offers.items()
        }
        self._tuned: dict[tuple[str, bool], list[Offer]] = {}
        self._ranked: dict[tuple[str, bool, str, int], list[Offer]] = {}

    def unplayed(self, creature: Creature) -> Iterable[str]:
        """What it could do, and never does."""
        if creature.profile.monster:
            return creature.profile.monster.abilities
        played = (*self._cures[creature.id], *self._free[creature.id], *filter(_harms, self._offers[creature.id]))
        own = (each for each in self._offers[creature.id] if each.action.name not in creature.profile.book.actions)
        return [each.action.name for each in own if each not in played and not creature.effect(each.action.name)]

    def _worth(self, actor_id: str, offer: Offer, foes: list[Creature]) -> float:
        """The damage that it does to those foes, less any to its user. Every action is tried with the same dice."""
        total = 0
        for seed in range(_TRIES):
            scene = self._start.copy()
            scene.rng, scene.progress = random.Random(seed), {}
            actor = scene.creatures[actor_id]
            scene.put(actor := actor.but(actor.at(actor.max_hp), [e for e in actor.effects if e.rounds is None]))
            fresh = [each.but(each.at(each.max_hp)) for each in foes]
            scene.creatures |= {each.id: each for each in fresh}
            if not _do(scene, actor, offer.action, _aimed(offer, fresh)):
                return -1
            total += sum(each.hp - scene.now(each).hp for each in fresh) - (actor.hp - scene.now(actor).hp)
        return total / _TRIES

    def _tune(self, actor: Creature, offer: Offer, with_ally: bool) -> Offer:
        """With each toggle that adds to its worth against the toughest foe."""
        toughest = [max(self._start.combatants("foes", hidden_too=True), key=attrgetter("max_hp"))]
        toggles = self._start.now(actor).profile.toggles(offer.action)
        usable = [
            key for key, each in toggles.items() if each.needs == "nothing" or (each.needs == "an ally" and with_ally)
        ]
        best, chosen = offer, list[str]()
        worth = self._worth(actor.id, offer, toughest) if usable else 0
        for key in usable:
            varied = offer._replace(action=offer.action.toggled([*chosen, key]))
            if (more := self._worth(actor.id, varied, toughest)) > worth:
                best, worth, chosen = varied, more, [*chosen, key]
        return best

    def _best_first(self, actor: Creature, foes: list[Creature], with_ally: bool) -> list[Offer]:
        if (key := (actor.id, with_ally)) not in self._tuned:
            self._tuned[key] = [
                self._tune(actor, offer, with_ally) for offer in self._offers[actor.id] if _harms(offer)
            ]
        offers, monster = self._tuned[key], foes[0].profile.monster
        situation = (*key, monster.name if monster else "", min(len(foes), AREA_CATCHES))
        if offers[1:] and situation not in self._ranked:
            alike = [self._start.now(each) for each in foes[:AREA_CATCHES]]
            self._ranked[situation] = sorted(offers, key=lambda offer: -self._worth(actor.id, offer, alike))
        return self._ranked.get(situation, offers)

    def take_turn(self, scene: Scene, actor: Creature, party: list[Creature], foes: list[Creature]) -> None:
        """`party` and `foes` are those who are up."""
        if actor.state != "up":
            if actor.is_character and actor.state == "dying" and actor.id not in scene.require_fight().saved:
                health.death_save(scene, actor)
        elif not actor.is_character:
            target = scene.rng.choice(party) if actor.is_foe else min(foes, key=_HIT_POINTS)
            _do(scene, actor, self._offers.get(actor.id, list(actor.profile.offers().values()))[0].action, [target])
        elif not (self._cures[actor.id] and self._heal(scene, actor)):
            for free in self._free[actor.id]:
                if not actor.effect(free.action.name):
                    _do(scene, actor, free.action, [])
            foes = sorted(foes, key=_HIT_POINTS)
            for offer in self._best_first(actor, foes, len(party) > 1):
                if _do(scene, scene.now(actor), offer.action, _aimed(offer, foes)):
                    break

    def _heal(self, scene: Scene, healer: Creature) -> bool:
        """The dying first."""
        down = [each for each in scene.combatants("party") if each.is_character and each.state in ("dying", "stable")]
        patient = min((each for each in down if each.hit_dice_left), key=attrgetter("state"), default=None)
        return patient is not None and _do(scene, healer, self._cures[healer.id][0].action, [patient])
