"""Answering a roll that has been made: a Shield against a hit, an inspiration die on a miss, a Counterspell.

Nothing waits for one. An action is played out with its dice recorded, and what could have answered it is offered.
If somebody takes that up, the action is undone and played again with the same dice, and the answer in its place.
That may be answered in turn, and is then played once more with every answer so far.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rules.content.abilities import Ability
from rules.dice import odds
from rules.engine import budget, effects, forms, hits, play, positions, series, strikes
from rules.engine import events as ev
from rules.engine.actions import Action
from rules.engine.creature import Creature
from rules.engine.monster import MonsterProfile
from rules.engine.outcomes import Blocking
from rules.engine.rolls import D20, Check, ExtraDice, Recording, die, once
from rules.engine.scene import Scene
from rules.engine.targets import sees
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
    about: str = ""
    """The id of whoever was hit, or failed the roll."""
    follows: bool = False
    """It comes after the action, and changes nothing in it."""


class _Moment(NamedTuple):
    """As a Reaction has them."""

    roll: str = ""
    other: str = ""
    about: str = ""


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
    able = [each for each in scene.creatures.values() if each.is_character and (each.effects or each.profile.answers)]
    return any(map(_abilities, able))


def _ac_given(ability: Ability) -> int:
    return sum(modifier.amount for each in ability.effects for modifier in each.modifiers if modifier.to == "ac")


def _margin(ability: Ability) -> int:
    """The most by which it can spoil a hit."""
    return _ac_given(ability) or (-odds(ability.adds_to_roll).minimum if ability.adds_to_roll else 0)


def _failures(events: Sequence[ev.Event]) -> Iterator[tuple[Creature, set[str], Check]]:
    """The rolls that have failed or are not judged yet, each with words for its kind and for what is at stake."""
    is_a_spell = not any(isinstance(each, ev.Attacked) for each in events)
    for event in events:
        if isinstance(event, ev.Checked) and not event.check.success:
            yield event.who, {"d20", "check"}, event.check
        elif isinstance(event, ev.Defended) and not event.held:
            at_stake = event.pending.occasions if event.pending else event.claimed
            yield event.who, {"d20", "save", *at_stake}, event.check
        elif isinstance(event, ev.AttackRolled) and not event.check.lands:
            yield event.who, {"d20", "attack", *["spell attack"] * is_a_spell}, event.check
        elif isinstance(event, ev.DeathSaved) and event.failure:
            yield event.who, {"d20", "save", "death"}, event.failure
        elif isinstance(event, ev.Joined) and event.check:
            yield event.who, {"d20", "check", "initiative"}, event.check


def _failed_rolls(events: Sequence[ev.Event], creature: Creature, ability: Ability) -> Iterator[_Moment]:
    when, for_a_friend, _ = (ability.answers or "").removeprefix("failed ").partition(" of a friend")
    for who, words, check in _failures(events):
        is_its_own = who.side == creature.side if for_a_friend else who.id == creature.id
        fits = words.intersection(when.split(" or ")) and words.intersection(ability.answers_only or words)
        mends_a_1 = ability.rerolls or ability.sets_roll or ability.succeeds
        is_lost = words & {"attack", "death"} and check.d20.natural == 1 and not mends_a_1
        cannot_fail = "initiative" in words and ability.refunds
        if is_its_own and fits and not (is_lost or cannot_fail):
            yield _Moment(check.key, "", who.id)


class _Blow(NamedTuple):
    check: Check
    source: str
    victim: str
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
            yield _Blow(event.check, source, victim.id, next(hurt, None))


def _casters(events: Sequence[ev.Event], creature: Creature, ability: Ability) -> Iterator[_Moment]:
    """The foes whose spells it could counter, or shut out as a Shield does a Magic Missile."""
    shut_out = {modifier.to for each in ability.effects for modifier in each.modifiers if modifier.how == "immune"}
    for cast in (each for each in events if isinstance(each, ev.Attacked) and each.is_spell):
        is_aimed_at = any(each.id == creature.id for each in cast.targets)
        if cast.who.side != creature.side and (
            ability.answers == "spell" or (is_aimed_at and cast.name.lower() in shut_out)
        ):
            yield _Moment("", cast.who.id)
    for first in (each for each in events[:1] if isinstance(each, ev.Activated) and not creature.is_character):
        is_hurt = any(isinstance(each, ev.Hurt) and each.who.id == creature.id for each in events)
        is_answered = ability.answers == "spell" or (is_hurt and first.name.partition(" (")[0].lower() in shut_out)
        if first.verb == "casts" and first.who.side != creature.side and is_answered:
            yield _Moment("", first.who.id)


def _moments(scene: Scene, creature: Creature, ability: Ability) -> Iterator[_Moment]:
    """Those of the scene's events that it could answer, the best first."""
    events, when = scene.events, ability.answers or ""
    if when.startswith("failed"):
        yield from _failed_rolls(events, creature, ability)
        return
    yield from _casters(events, creature, ability) if creature.id in scene.places else ()

    def damage(blow: _Blow) -> int:
        types = {each.type for each in blow.hurt.dealt} if blow.hurt else set()
        return blow.hurt.amount if blow.hurt and types.intersection(ability.answers_only or types) else 0

    blows = list(_blows(events, creature, when)) if when != "spell" else []
    if any(modifier.when == "against melee" for each in ability.effects for modifier in each.modifiers):
        blows = [each for each in blows if scene.engaged.get(each.source) == each.victim]
    if margin := _margin(ability):
        blows = [b for b in blows if b.check.d20.natural < 20 and b.check.total - (b.check.dc or 0) < margin]
    else:
        blows = sorted(filter(damage, blows), key=damage, reverse=True)
    yield from (_Moment(each.check.key * (when != "damage"), each.source, each.victim) for each in blows)


def _is_in_range(scene: Scene, creature: Creature, ability: Ability, moment: _Moment) -> bool:
    """Of the attacker, or else of the friend. With no map, only being beside somebody is known."""
    other = moment.other or moment.about
    if not ability.feet or other == creature.id:
        return True
    if creature.id not in scene.places:  # It may be in the scene only as it shares a spell.
        return moment.about == creature.id or other not in scene.places
    is_known = positions.is_mapped(scene) or ability.feet <= 5
    return not is_known or any(each.id == other for each in positions.near(scene, creature, ability.feet))


def use(scene: Scene, reaction: Reaction) -> None:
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


def _can_pay(scene: Scene, reactions: Sequence[Reaction]) -> bool:
    trial = scene.copy()
    trial.rng = random.Random(0)
    try:
        for each in reactions:
            use(trial, each)
    except RuleError:
        return False
    return True


def _is_for_a_save(ability: Ability) -> bool:
    """Those that take no action serve the unconscious too, for a death save above all."""
    return ability.answers in ("failed save", "failed check or save", "failed d20", "failed d20 of a friend")


def offered(before: Scene, after: Scene, taken: Sequence[Reaction] = (), monsters_too: bool = False) -> list[Reaction]:
    """What characters could do about all that has happened between the two, and could pay for beside `taken`.

    A monster's answers are for the forecast alone, since a button for one would tell the players of it.
    """
    found = []
    for creature in before.creatures.values():
        if creature.state == "dead" or not (creature.is_character or monsters_too):
            continue
        own = [each for each in taken if each.who == creature.id]
        for name, ability in _abilities(creature).items():
            if creature.state != "up" and not (ability.takes == "nothing" and _is_for_a_save(ability)):
                continue
            answered = [each.roll for each in own if each.name == name]
            if answered and (ability.takes == "reaction" or name not in creature.profile.answers):
                continue
            if ability.takes == "reaction" and budget.lacking(before, creature, "", budget.cost("reaction")):
                continue
            moments = (each for each in _moments(after, creature, ability) if each.roll not in answered)
            if ability.needs_sight:
                moments = (each for each in moments if sees(creature, before.creatures.get(each.other)))
            if moment := next((each for each in moments if _is_in_range(after, creature, ability, each)), None):
                reaction = Reaction(creature.id, name, *moment, ability.answers == "damage")
                if _can_pay(after, [reaction]) if reaction.follows else _can_pay(before, [*own, reaction]):
                    found.append(reaction)
    return found


def _new_d20(scene: Scene, check: Check) -> int:
    """A halfling's luck holds for a second try too."""
    face = die(20, scene.rng)
    return die(20, scene.rng) if face == 1 and "reroll ones" in check.bonus.tricks else face


def _changed(scene: Scene, reaction: Reaction, ability: Ability, check: Check) -> Check:
    use(scene, reaction)
    if any("attacked" in each.ends_on for each in ability.effects):  # A parry is for this attack alone.
        effects.trigger(scene, scene.creatures[reaction.who], "attacked")
    d20, extras = check.d20, check.extras
    if ability.rerolls or ability.sets_roll:
        face, others = ability.sets_roll or _new_d20(scene, check), list(d20.faces[:2] if d20.mode else ())
        kept = [face, *sorted(others)[1:]] if not ability.sets_roll else [face]
        d20 = D20((*d20.faces, face), min(kept) if d20.mode == "disadvantage" else max(kept), d20.mode)
    if ability.rerolls == "with advantage":
        d20 = D20(d20.faces, d20.faces[-1], None)
        if check.d20.mode != "disadvantage" and not check.bonus.has("disadvantage"):  # Or the two cancel.
            second = _new_d20(scene, check)
            d20 = D20((*d20.faces, second), max(d20.natural, second), "advantage")
    if ability.blocks:
        rolled = once(ability.blocks, scene.rng)
        scene.tell(ev.Rolled(scene.creatures[reaction.who], "less damage", rolled.total, (rolled,)))
        scene.blocked = (*scene.blocked, Blocking(reaction.about, reaction.name, max(0, rolled.total)))
    if ability.halves:
        scene.blocked = (*scene.blocked, Blocking(reaction.about, reaction.name, None))
    if added := ability.adds_to_roll:
        extras += (ExtraDice(reaction.name, once(added.lstrip("+-"), scene.rng), -1 if added[0] == "-" else 1),)
    changed = replace(check, d20=d20, extras=extras, dc=None if check.dc is None else check.dc + _ac_given(ability))
    changed.lands = ability.succeeds or changed.lands
    if ability.refunds and changed.success is False:
        budget.refund(scene, scene.creatures[reaction.who], reaction.name, ability)
        scene.tell(ev.Noted(scene.creatures[reaction.who], f"It still fails, so {reaction.name} costs nothing."))
    return changed


def _answer(scene: Scene, dice: Recording, taken: Sequence[Reaction], check: Check) -> Check:
    """What could spoil a hit comes first, and nothing is spent on one that has become a miss."""
    own = {
        number: ability
        for number, each in enumerate(taken)
        if each.roll == check.key and (ability := _abilities(scene.creatures[each.who]).get(each.name))
    }
    for number in sorted(own, key=lambda number: bool(own[number].blocks or own[number].halves)):
        if check.lands or own[number].answers not in ("hit", "hit on a friend"):
            with dice.aside(f"answer {number}:"):
                check = _changed(scene, taken[number], own[number], check)
    return check


def _pay_for_lost_spell(scene: Scene, caster: Creature, action: Action | None) -> None:
    """A countered spell costs all that it would have, but for a spell slot."""
    block = forms.attacker(caster) or caster.profile
    if action is None:
        budget.pay(scene, caster, "", budget.cost("action"))
    elif action.kind == "strike" and isinstance(block, MonsterProfile):
        budget.pay(scene, caster, *block.ability(action.name))
    else:
        caster.profile.pay_for_lost_spell(scene, caster, action)


def _is_more_than_a_spell(scene: Scene, caster: Creature, action: Action | None) -> bool:
    """As a Multiattack is, whole or begun by one of its steps, or the strike of a whole kind."""
    block = forms.attacker(caster) or caster.profile
    if not (action and action.kind == "strike" and isinstance(block, MonsterProfile)):
        return False
    name, ability = block.ability(action.name)
    return bool(action.together or ability.series or series.steps_left(scene, caster, block.monster.abilities, name))


def prepare(scene: Scene, dice: Recording, taken: Sequence[Reaction], action: Action | None) -> bool:
    """Readies a scene for its action to be played again. Returns False if it is not to be: a spell is countered."""
    scene.rng, dice.answer = dice, partial(_answer, scene, dice, taken)
    for number, reaction in enumerate(taken):
        if reaction.roll or reaction.follows:
            continue
        told = len(scene.events)
        with dice.aside(f"answer {number}:"):
            use(scene, reaction)
            for save in [each for each in scene.events if isinstance(each, ev.Offered)]:  # A character's, as caster.
                scene.events.remove(save)
                hits.answer(scene, save.who, [save.pending])
        if any(isinstance(each, ev.Defended) and not (each.held or each.resisted) for each in scene.events[told:]):
            caster = scene.creatures[reaction.other]
            if _is_more_than_a_spell(scene, caster, action):
                strikes.lose_next_spell(scene, caster)
                continue
            _pay_for_lost_spell(scene, caster, action)
            scene.tell(ev.Happened(caster, "loses the spell, which does nothing"))
            return False
    return True


def follow_up(scene: Scene, dice: Recording, taken: Sequence[Reaction]) -> None:
    """After an action is played again: the answers to its damage, where that is still dealt."""
    for number, reaction in enumerate(taken):
        creature = scene.creatures[reaction.who]
        if reaction.follows and any(_moments(scene, creature, creature.profile.answers[reaction.name])):
            with dice.aside(f"answer {number}:"):
                use(scene, reaction)
