"""The way in for a creature's action. Commands, taps and the forecast all come through here."""

from collections.abc import Sequence

from rules.engine import joining
from rules.engine.actions import Action, Offer, Question
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.events import Happened, Noted
from rules.engine.scene import Scene
from rules.errors import RuleError


def offers(creature: Creature, chosen: Action | None = None) -> dict[str, Offer]:
    """What its profile offers, and for a character, ending the effects that it can end."""
    found = dict(creature.profile.offers(chosen))
    for effect in creature.effects if creature.is_character else ():
        entry = creature.profile.book.effects.entries.get(effect.name)
        if label := (entry and entry.ended_by) or (effect.source == creature.id and f"End {effect.name}"):
            found[f"x:{effect.name}"] = Offer(Action(kind="end", name=effect.name), label, "", "Do it", "nobody")
    return found


def _draw_in(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature]) -> None:
    """Whoever attacks someone in the fight joins it, as does whoever a monster strikes. A strike reveals its maker."""
    if actor.hidden and (targets or action.kind not in ("check", "defend")):
        joining.reveal(scene, [actor])
        scene.tell(Happened(scene.now(actor), "appears!"))
    if not actor.is_character:
        joiners = [each for each in targets if each.id not in scene.places]
    elif actor.id not in scene.places and not scene.withhold:
        provoked = [each for each in targets if each.is_foe or (action.kind == "attack" and each.id in scene.places)]
        joiners = [actor] if provoked else []
    else:
        joiners = []
    for each in joiners:
        joining.join(scene, each)


def act(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature] = ()) -> Question | None:
    """Any question but `nearest` comes before the action has begun, and the scene is then to be thrown away.

    A character who is down may still roll, for the table to judge, but changes nobody.
    """
    if isinstance(profile := actor.profile, CharacterProfile):
        profile.require_playable()
        if action.bonus or action.damage:
            action = action.but(bonus=profile.with_numbers(action.bonus), damage=profile.with_numbers(action.damage))
        state = "unconscious" if actor.state == "stable" else actor.state
        if state != "up" and (targets or action.kind in ("basic", "end")):
            raise RuleError(f"{actor.name} is {state}, and can do nothing to a target until healed.")
        if state != "up":
            scene.tell(Noted(actor, f"⚠️ {actor.name} is {state}, so nothing is applied."))
    if scene.fight:
        _draw_in(scene, actor, action, targets)
        if actor.id in scene.places and (targets or action.kind not in ("check", "defend")):
            scene.actor = actor
    actor = scene.now(actor)
    return actor.profile.perform(scene, actor, action, [scene.now(each) for each in targets])
