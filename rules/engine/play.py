"""The way in for a creature's action. Commands, taps and the forecast all come through here."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from rules.engine import aiming, budget, checks, effects, forms, hits, joining, movement, strikes, turns, zones
from rules.engine.actions import ASK, Action, Offer, Question
from rules.engine.battlefield import Battlefield
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.events import Happened, Noted
from rules.engine.outcomes import PendingHit
from rules.engine.rolls import PLAIN, RollOptions
from rules.engine.scene import Scene
from rules.engine.targets import in_shares
from rules.errors import RuleError

_COVER = re.compile(r"(?i)\b(?:(three[- ]?quarters?|3/4) |half )?cover\b")
_DISTANCE = re.compile(r"(?i)\b(?:at )?([0-9]{1,4}) ?(?:ft\b\.?|feet\b|')")


def offers(creature: Creature, chosen: Action | None = None) -> dict[str, Offer]:
    """What its profile offers, or else what anyone can do. A way out of an effect comes second, on the first page."""
    if not (found := creature.profile.offers(chosen)):
        found = {key: each for key, each in checks.basic_offers(creature.profile.book).items() if each.aim == "nobody"}
    if not creature.effects:
        return found
    found = forms.offers(creature, found)
    return dict(islice(found.items(), 1)) | checks.ways_out(creature) | found | checks.own_endings(creature)


def kin(scene: Scene, monster: Creature) -> list[Creature]:
    """The others of its kind and side that could strike with it."""
    kind, acted = monster.profile.monster, scene.require_fight().acted
    alike = (
        each
        for each in scene.combatants(monster.side)
        if each.profile.monster and kind and each.profile.monster.short_name == kind.short_name
    )
    return [c for c in alike if c.id != monster.id and c.state == "up" and (c.id in acted) == (monster.id in acted)]


def _with_the_rest(
    scene: Scene, actor: Creature, action: Action, aimed: Sequence[Creature], number: int
) -> Question | None:
    """On a map, each after the first goes for the nearest, and walks up to it."""
    if not aimed:
        return act(scene, actor, action)
    if not number or not (field := Battlefield.of(scene, actor, *aimed)):
        aimed = in_shares(aimed, action.shares)
        return act(scene, actor, action.but(shares=()), [aimed[number % len(aimed)]])
    target = min(aimed, key=lambda each: field.feet(field.space(actor), field.space(each)))
    question = act(scene, actor, action.but(move_to=""), [target])
    return (
        act(scene, actor, action.but(move_to=question.move_to), [target]) if question and question.move_to else question
    )


def _together(scene: Scene, first: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    """The targets are shared out. If it is the turn of one of them, it is the turn of all."""
    every, alone = (
        [first, *(scene.creatures[key] for key in action.together if key in scene.places)],
        action.but(together=()),
    )
    fight = scene.require_fight()
    for number, each in enumerate(every):
        alive = [now for target in targets if (now := scene.now(target)).state != "dead"]
        aimed = [now for now in alive if now.state == "up"] or alive
        if targets and not aimed:
            break
        if scene.now(each).state != "up" or effects.forbids(scene.now(each).profile, ("attacks",)):
            scene.tell(Happened(each, "cannot strike"))
        elif question := _with_the_rest(scene, scene.now(each), alone, aimed, number):
            if not number:
                return question.but(action=question.action.but(together=action.together))
            scene.tell(Noted(each, question.text))
    if fight.turn in [each.id for each in every]:
        scene.actor = scene.creatures[fight.turn]
        turns.share_turn(
            scene, [scene.now(c) for c in every if c.id not in (*fight.acted, fight.turn) and c.id in scene.places]
        )
    return None


def _with_position(action: Action) -> Action:
    """Takes cover and a distance out of an attack's options."""
    text, feet, cover = action.options, action.feet, action.cover
    if found := _DISTANCE.search(text):
        text, feet = text.replace(found[0], ",", 1), int(found[1])
    if found := _COVER.search(text):
        text, cover = text.replace(found[0], ",", 1), 5 if found[1] else 2
    return action.but(options=", ".join(filter(None, map(str.strip, text.split(",")))), feet=feet, cover=cover)


def appear(scene: Scene, actor: Creature) -> None:
    """It has done something that gives it away, if it was hidden."""
    if actor.hidden:
        joining.reveal(scene, [actor])
        scene.tell(Happened(scene.now(actor), "appears!"))


def _draw_in(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature]) -> None:
    """Whoever attacks someone in the fight joins it, as does whoever a monster strikes. A strike reveals its maker."""
    if not scene.secret and (targets or action.kind not in ("check", "defend")):
        appear(scene, actor)
    if actor.is_foe or not actor.is_character:
        joiners = [actor, *targets] if targets else []
    elif actor.id not in scene.places and not scene.withhold:
        provoked = [each for each in targets if each.is_foe or (action.kind == "attack" and each.id in scene.places)]
        joiners = [actor] if provoked else []
    else:
        joiners = []
    for each in joiners:
        joining.draw_in(scene, each)


def _charmer_in_the_way(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature]) -> Creature | None:
    """A monster that a spell has won over leaves its charmer's whole side alone, and any other only its charmer."""
    if (charmer := scene.charmer_of(actor)) and any(each.side == charmer.side for each in targets):
        return charmer
    if action.kind in ("check", "basic", "end") or action.answering:
        return None
    makers = actor.makers_of("charmed")
    return next((each for each in targets if each.id in makers), None)


def act(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature] = ()) -> Question | None:
    """Any question but `nearest` comes before the action has begun, and the scene is then to be thrown away.

    A character who is down may still roll, for the table to judge, but changes nobody.
    """
    if action.together:
        return _together(scene, actor, action, targets)
    if action.options and (_COVER.search(action.options) or _DISTANCE.search(action.options)):
        action = _with_position(action)
    action = forms.action_in(actor, action)
    if actor.effects and not action.overruled and (charmer := _charmer_in_the_way(scene, actor, action, targets)):
        return aiming.charmed_by(actor, charmer, action)
    if isinstance(profile := actor.profile, CharacterProfile):
        profile.require_playable()
        if action.bonus or action.damage:
            action = action.but(bonus=profile.with_numbers(action.bonus), damage=profile.with_numbers(action.damage))
        state = "up" if action.answering else "unconscious" if actor.state == "stable" else actor.state
        if state != "up" and (targets or action.kind in ("basic", "end", "use")):
            raise RuleError(f"{actor.name} is {state}, and can do nothing to a target until healed.")
        if state != "up":
            scene.tell(Noted(actor, f"⚠️ {actor.name} is {state}, so nothing is applied."))
    if scene.fight:
        _draw_in(scene, actor, action, targets)
        is_seen = actor.id in scene.places and not scene.now(actor).hidden
        if is_seen and (targets or action.kind not in ("check", "defend")):
            scene.actor = actor
    if scene.fight and scene.fight.map and actor.id in scene.places and not action.strayed:
        return _on_the_map(Battlefield(scene), scene.now(actor), action, targets)
    if action.at not in ("", ASK) and not action.strayed:
        raise RuleError(f"{actor.name} is on no map, so there is no square to aim at. Name a target instead.")
    return _perform(scene, actor, action, targets)


def defend(scene: Scene, target: Creature, waiting: Iterable[PendingHit], options: RollOptions = PLAIN) -> None:
    """Against what has waited for a player. A push may leave it in a lasting area."""
    laid_out = scene.fight.map if scene.fight else None
    hits.answer(scene, target, waiting, options)
    zones.after_shifts(scene, laid_out)


def _perform(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    actor, targets = scene.now(actor), [scene.now(each) for each in targets]
    if action.kind == "strike" and (form := forms.attacker(actor)):
        return strikes.strike(scene, actor, form, action, targets)
    return actor.profile.perform(scene, actor, action, targets)


def _on_the_map(field: Battlefield, actor: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    """It walks first, if it is to. What is out of reach leaves the scene as it was."""
    scene, before, told = field.scene, field.scene.copy(), list(field.scene.events)
    if action.move_to and action.move_to != str(field.space(actor).corner):
        path = movement.way_to(field, actor, field.terrain.square(action.move_to))
        if path[-1].feet > (left := budget.feet_left(scene, actor)):
            raise RuleError(f"{action.move_to} is {path[-1].feet} ft away now, and {actor.name} has {left} ft left.")
        if not action.overruled and (reason := movement.why_afraid(field, actor, path)):
            return Question(about="overrule", text=reason, action=action)
        if not zones.move(field, actor, path):
            return None
        if any(isinstance(each, movement.Provoked) for each in scene.events[len(told) :]):
            scene.tell(Noted(actor, f"{actor.name} may be struck on the way, and so has yet to act."))
            return None
    if action.left_at and targets:
        with movement.as_it_leaves(field, scene.now(targets[0]), field.terrain.square(action.left_at)):
            return _on_the_map(field, actor, action.but(left_at=""), targets)
    if action.provoked and (reason := movement.why_no_opportunity(field, actor)):
        raise RuleError(reason)
    scene.doing, scene.doing_since, laid_out = action, len(scene.events), field.map
    try:
        question = _perform(scene, actor, action, targets)
    except aiming.Stopped as stopped:
        vars(scene).update(vars(before), events=told)
        return stopped.question
    scene.doing, scene.doing_since = before.doing, before.doing_since
    zones.after_shifts(scene, laid_out)
    if action.provoked:
        scene.progress, scene.spent[actor.id] = before.progress, before.spent.get(actor.id, {})
        budget.spend(scene, actor, "reaction")
        cost = "its action" if field.rules.opportunity_needs else "its reaction"
        scene.tell(Noted(actor, f"An opportunity attack, which takes {cost}."))
    return question
