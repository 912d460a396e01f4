"""A monster's action: one attack or ability, a series of them, or a whole kind striking together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rules.engine import budget, effects, manual
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Attacked, Happened, Noted
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.targets import meant
from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.engine.monster import MonsterProfile


def _once(scene: Scene, actor: Creature, block: "MonsterProfile", action: Action, targets: Sequence[Creature]) -> None:
    if actor.profile.monster:  # An earlier attack of its series may have begun or ended an effect.
        block = block.under(actor.effects)
    use = block.use_of(action)
    if action.effect:
        [given] = manual.effects_for(scene, actor, targets[:1] or [actor], *manual.split_effect(action.effect))
        use = replace(use, ability=use.ability.but(effects=()), effects=given.hit.effects)
    aimed = meant(use.ability, actor, targets)
    scene.tell(
        Attacked(actor, tuple(each for each in aimed if each.id != actor.id), use.name, (), use.tier is not None)
    )
    run(
        scene,
        actor,
        use,
        aimed,
        action.roll_options._replace(dc=None) if action.dc is not None else action.roll_options,
    )
    if use.ability.against or use.ability.damage or not use.name:
        effects.trigger(scene, actor, "attack")


def strike(
    scene: Scene, actor: Creature, block: "MonsterProfile", action: Action, targets: Sequence[Creature]
) -> Question | None:
    """A series is shared out among the targets that are up. `block` is its own profile, or its form's."""
    name, ability = block.ability(action.name)
    if actor.state != "up":
        raise RuleError(f"{actor.name} is down.")
    effects.require_able(actor, "casting" if ability.casts else "attacks")
    if ability.others_only and all(each.id == actor.id for each in targets):
        raise RuleError(f"{name} is for somebody else. Name them as the target.")
    block.check_spell(ability, targets or [actor])
    is_plain = ability.against == "ac" and ability.takes == "action" and not budget.pool_of(name, ability)
    is_hastened = is_plain and not budget.left(scene, actor, "action") and budget.can_hasten(scene, actor)
    cost = budget.HASTENED if is_hastened else ability
    if question := budget.obstacle(scene, actor, name, cost, action):
        return question
    if name and not ability.series and (choices := block.use_of(action).ability.choices) and not action.choices:
        return Question(about="choice", text=f"Use {name} with which choice?", action=action, answers=tuple(choices))
    budget.pay(scene, actor, name, cost)
    if not ability.series:
        _once(scene, scene.now(actor), block, action, targets)
    for number, step in enumerate(ability.series):
        alive = [now for each in targets if (now := scene.now(each)).state != "dead"]
        aimed, part = [each for each in alive if each.state == "up"] or alive, block.ability(step)[1]
        if scene.now(actor).state != "up" or (targets and not aimed):
            break
        if part.target_must_be:
            aimed = [each for each in aimed if not each.profile.conditions.keys().isdisjoint(part.target_must_be)]
        if (targets and not aimed) or budget.lacking(scene, actor, step, part := part.but(takes="nothing")):
            scene.tell(Happened(actor, f"cannot use {step} now"))
            continue
        budget.pay(scene, actor, step, part)
        own = aimed if part.area or not aimed else [aimed[number % len(aimed)]]
        _once(scene, scene.now(actor), block, action.but(name=step), own)
    if ability.series and ability.by_hand:
        scene.tell(Noted(actor, f"For the table: {ability.by_hand}"))
    return None
