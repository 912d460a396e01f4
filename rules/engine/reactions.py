"""Answering a roll that has been made: a Shield against a hit, an inspiration die on a miss, a Counterspell.

Nothing waits for one. An action is played out with its dice recorded, and what could have answered it is offered.
If somebody takes that up, the action is undone and played again with the same dice, and the answer in its place.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.content.abilities import Ability
from rules.content.formulas import mean
from rules.engine import budget, effects, play
from rules.engine import events as ev
from rules.engine.actions import Action
from rules.engine.creature import Creature
from rules.engine.rolls import D20, Check, ExtraDice, Recording, die, once
from rules.engine.scene import Scene
from rules.errors import RuleError

_REROLL = "reroll"
"""As the `die` of an effect."""


class Reaction(NamedTuple):
    who: str
    name: str
    roll: str
    """The key of the Check that it answers. Empty if it answers a spell or damage."""
    other: str = ""
    """The id of whoever attacked or cast."""


def _abilities(creature: Creature) -> dict[str, Ability]:
    """With the dice that it has been given to hold."""
    held = {
        each.name: Ability(answers="failed d20").but(
            rerolls=each.die == _REROLL, adds_to_roll="" if each.die == _REROLL else each.die
        )
        for each in creature.effects
        if each.die
    }
    return held | dict(creature.profile.answers)


def can_anyone_react(scene: Scene) -> bool:
    return any(each.is_character and _abilities(each) for each in scene.creatures.values())


def _ac_given(ability: Ability) -> int:
    return sum(modifier.amount for each in ability.effects for modifier in each.modifiers if modifier.to == "ac")


def _failures(events: Sequence[ev.Event], creature: Creature) -> Iterator[tuple[str, Check]]:
    """Its rolls that have failed, or that nobody has judged yet."""
    for event in (each for each in events if each.who.id == creature.id):
        if isinstance(event, ev.Checked) and not event.check.success:
            yield "check", event.check
        elif isinstance(event, ev.Defended) and not event.held:
            yield "save", event.check
        elif isinstance(event, ev.AttackRolled) and not event.check.lands:
            yield "attack", event.check


def _hits(events: Sequence[ev.Event]) -> Iterator[tuple[ev.AttackRolled, int]]:
    """Each with the damage that came of it."""
    for place, event in enumerate(events):
        if isinstance(event, ev.AttackRolled) and event.check.lands and event.target:
            hurt = (each for each in events[place:] if isinstance(each, ev.Hurt) and each.who.id == event.target.id)
            yield event, next((each.amount for each in hurt), 0)


def _moment(events: Sequence[ev.Event], creature: Creature, ability: Ability, caster: str) -> tuple[str, str] | None:
    """The roll that it would change, and whose that is."""
    when = ability.answers or ""
    if when.startswith("failed"):
        failed = (check for kind, check in _failures(events, creature) if when.split()[1] in (kind, "d20"))
        return next(
            (
                (check.key, "")
                for check in failed
                if ability.rerolls or ability.sets_roll or check.d20.natural > 1 or check.dc is None
            ),
            None,
        )
    if when == "spell":
        return ("", caster) if caster else None
    hits = [(hit, damage) for hit, damage in _hits(events) if hit.target and hit.who.side != creature.side]
    hits = [each for each in hits if when == "hit on a friend" or (each[0].target or creature).id == creature.id]
    if margin := _ac_given(ability) or (2 * -mean(ability.adds_to_roll) if ability.adds_to_roll else 0):
        close = (
            hit for hit, _ in hits if hit.check.d20.natural < 20 and hit.check.total - (hit.check.dc or 0) < margin
        )
        return next(((hit.check.key, hit.who.id) for hit in close), None)
    worst, damage = max(hits, key=lambda each: each[1], default=(None, 0))
    return (worst.check.key * (when != "damage"), worst.who.id) if worst and damage else None


def _use(scene: Scene, reaction: Reaction) -> None:
    """Pays for it, and does what it does."""
    creature = scene.creatures[reaction.who]
    if (held := creature.effect(reaction.name)) and held.die:
        effects.end(scene, creature, held)
        return
    is_aimed = reaction.other and creature.profile.answers[reaction.name].answers in ("spell", "damage")
    actor, action = scene.actor, Action(kind="use", name=reaction.name, answering=True)
    if question := play.act(scene, creature, action, [scene.creatures[reaction.other]] if is_aimed else []):
        raise RuleError(question.text)
    scene.actor = actor


def offered(before: Scene, after: Scene) -> list[Reaction]:
    """What characters could do about all that has happened between the two, and could pay for."""
    casts = (each.who for each in after.events if isinstance(each, ev.Attacked) and each.is_spell)
    caster, found = next((each.id for each in casts if each.is_foe), ""), []
    for creature in (each for each in before.creatures.values() if each.is_character and each.state == "up"):
        for name, ability in _abilities(creature).items():
            if moment := _moment(after.events, creature, ability, caster if creature.id in before.places else ""):
                trial = (after if ability.answers == "damage" else before).copy()
                trial.rng = random.Random(0)
                try:
                    _use(trial, reaction := Reaction(creature.id, name, *moment))
                except RuleError:
                    continue
                found.append(reaction)
    return found


def needs_undoing(scene: Scene, reaction: Reaction) -> bool:
    """One that answers damage changes nothing that went before."""
    ability = _abilities(scene.creatures[reaction.who]).get(reaction.name)
    return not ability or ability.answers != "damage"


def _changed(scene: Scene, reaction: Reaction, check: Check) -> Check:
    ability = _abilities(scene.creatures[reaction.who])[reaction.name]
    _use(scene, reaction)
    d20, extras = check.d20, check.extras
    if ability.rerolls or ability.sets_roll:
        face, others = ability.sets_roll or die(20, scene.rng), list(d20.faces[:2] if d20.mode else ())
        kept = [face, *sorted(others)[1:]] if not ability.sets_roll else [face]
        d20 = D20((*d20.faces, face), min(kept) if d20.mode == "disadvantage" else max(kept), d20.mode)
    if added := ability.adds_to_roll:
        extras += (ExtraDice(reaction.name, once(added.lstrip("+-"), scene.rng), -1 if added[0] == "-" else 1),)
    changed = replace(check, d20=d20, extras=extras, dc=None if check.dc is None else check.dc + _ac_given(ability))
    if ability.refunds and changed.success is False:
        budget.spend(scene, scene.creatures[reaction.who], ability.pool, -ability.costs)
        scene.tell(ev.Noted(scene.creatures[reaction.who], f"It still fails, so {reaction.name} costs nothing."))
    return changed


def prepare(scene: Scene, reaction: Reaction, faces: dict[str, list[int]], action: Action | None) -> bool:
    """Readies a scene for its action to be played again. Returns False if it is not to be: a spell is countered."""
    if reaction.roll:
        scene.rng = Recording(scene.rng, faces, (reaction.roll, lambda check: _changed(scene, reaction, check)))
        return True
    is_needed = needs_undoing(scene, reaction)
    _use(scene, reaction)
    is_countered = is_needed and any(isinstance(each, ev.Defended) and not each.held for each in scene.events)
    if is_countered and action and (monster := (caster := scene.creatures[reaction.other]).profile.monster):
        own = monster.abilities.get(action.name) or Ability()
        budget.pay(scene, caster, "", budget.cost(own.takes))
        scene.tell(ev.Happened(caster, "loses the spell, which does nothing"))
    scene.rng = Recording(scene.rng, faces)
    return is_needed and not is_countered
