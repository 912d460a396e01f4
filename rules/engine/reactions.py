"""Answering a roll that has been made: a Shield against a hit, an inspiration die on a miss, a Counterspell.

Nothing waits for one. An action is played out with its dice recorded, and what could have answered it is offered.
If somebody takes that up, the action is undone and played again with the same dice, and the answer in its place.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.content.abilities import Ability
from rules.dice import odds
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


def _failures(events: Sequence[ev.Event]) -> Iterator[tuple[Creature, set[str], Check]]:
    """The rolls that have failed or are not judged yet, each with words for its kind and for what is at stake."""
    is_a_spell = not any(isinstance(each, ev.Attacked) for each in events)
    for event in events:
        if isinstance(event, ev.Checked) and not event.check.success:
            yield event.who, {"d20", "check"}, event.check
        elif isinstance(event, ev.Defended) and not event.held:
            yield event.who, {"d20", "save", *(event.pending.occasions if event.pending else ())}, event.check
        elif isinstance(event, ev.AttackRolled) and not event.check.lands:
            yield event.who, {"d20", "attack", *["spell attack"] * is_a_spell}, event.check


def _failed_roll(events: Sequence[ev.Event], creature: Creature, ability: Ability) -> tuple[str, str] | None:
    when, for_a_friend, _ = (ability.answers or "").removeprefix("failed ").partition(" of a friend")
    for who, words, check in _failures(events):
        is_its_own = who.side == creature.side if for_a_friend else who.id == creature.id
        fits = words.intersection(when.split(" or ")) and words.intersection(ability.answers_only or words)
        is_lost = "attack" in words and check.d20.natural == 1 and not (ability.rerolls or ability.sets_roll)
        if is_its_own and fits and not is_lost:
            return check.key, ""
    return None


class _Blow(NamedTuple):
    check: Check
    source: str
    hurt: ev.Hurt | None


def _blows(events: Sequence[ev.Event], creature: Creature, when: str) -> Iterator[_Blow]:
    """A foe's hits that an answer is for, and perhaps its own saves, each with the damage that came of it."""
    for place, event in enumerate(events):
        if isinstance(event, ev.AttackRolled) and event.check.lands and event.target:
            victim, source = event.target, event.who.id
            is_meant = event.who.side != creature.side and (when == "hit on a friend" or victim.id == creature.id)
        elif isinstance(event, ev.Defended) and event.pending:
            victim, source = event.who, event.pending.source
            is_meant = victim.id == creature.id and (when == "hit or save" or (when == "damage" and bool(source)))
        else:
            continue
        if is_meant:
            hurt = (each for each in events[place:] if isinstance(each, ev.Hurt) and each.who.id == victim.id)
            yield _Blow(event.check, source, next(hurt, None))


def _moment(events: Sequence[ev.Event], creature: Creature, ability: Ability, caster: str) -> tuple[str, str] | None:
    """The roll that it would change, and whose that is."""
    when = ability.answers or ""
    if when.startswith("failed"):
        return _failed_roll(events, creature, ability)
    if when == "spell":
        return ("", caster) if caster else None
    blows = list(_blows(events, creature, when))
    if margin := _ac_given(ability) or (-odds(ability.adds_to_roll).minimum if ability.adds_to_roll else 0):
        close = (b for b in blows if b.check.d20.natural < 20 and b.check.total - (b.check.dc or 0) < margin)
        return next(((each.check.key, each.source) for each in close), None)

    def damage(blow: _Blow) -> int:
        types = {each.type for each in blow.hurt.dealt} if blow.hurt else set()
        return blow.hurt.amount if blow.hurt and types.intersection(ability.answers_only or types) else 0

    worst = max(blows, key=damage, default=None)
    return (worst.check.key * (when != "damage"), worst.source) if worst and damage(worst) else None


def _use(scene: Scene, reaction: Reaction) -> None:
    """Pays for it, and does what it does."""
    creature = scene.creatures[reaction.who]
    if reaction.other and reaction.other not in scene.creatures:
        raise RuleError(f"{reaction.name} has nobody to answer.")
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
    if ability.rerolls == "with advantage":
        faces = (d20.faces[-1], die(20, scene.rng))
        d20 = D20((*d20.faces, faces[1]), max(faces), "advantage")
    if ability.blocks:
        rolled = once(ability.blocks, scene.rng)
        scene.tell(ev.Rolled(scene.creatures[reaction.who], "less damage", rolled.total, (rolled,)))
        scene.blocked = {reaction.who: (reaction.name, max(0, rolled.total))}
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
