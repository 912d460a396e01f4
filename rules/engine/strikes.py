"""A monster's action: one attack or ability, a series of them, or a whole kind striking together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.monsters import MonsterAbility
from rules.engine import budget, checks, effects, hits, holds, manual, positions, protections, series
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Attacked, Happened, Noted
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.targets import in_shares, lacks_sight, meant, require_another, too_many
from rules.errors import RuleError
from rules.names import index_of, listing

if TYPE_CHECKING:
    from rules.engine.monster import MonsterProfile


_COUNTERED = "countered spell"
"""In what a turn has spent."""


def lose_next_spell(scene: Scene, caster: Creature) -> None:
    """A Counterspell has stopped one part of an action, whose other parts go on."""
    scene.spent[caster.id] = scene.spent.get(caster.id, {}) | {_COUNTERED: 1}


def _is_countered(scene: Scene, caster: Creature) -> bool:
    """It is so only once."""
    if is_lost := _COUNTERED in (spent := scene.spent.get(caster.id, {})):
        scene.spent[caster.id] = {key: n for key, n in spent.items() if key != _COUNTERED}
    return is_lost


def _kept_up(scene: Scene, actor: Creature, block: "MonsterProfile", action: Action) -> Effect | None:
    """The effect of a spell that it only aims again. A map's zones act by themselves, and so are cast anew."""
    if not (actor.effects and (spell := block.ability(action.name)[1].casts)):
        return None
    ability = block.use_of(action).ability
    if not ability.repeats or (ability.zone and ability.repeats == "nothing" and positions.is_mapped(scene)):
        return None
    return next((each for each in actor.effects if each.stem == spell and each.source == actor.id), None)


def _target_needed(actor: Creature, ability: MonsterAbility, target: Creature) -> str:
    """What a target must be, and this one is not; empty if it will do."""
    if needs := ability.target_must_be:
        if hits.defending(target).conditions.keys().isdisjoint(needs):
            return f"is {listing(needs, 'or')}"
        own = [each for each in target.effects if each.source in (actor.id, target.id, "")]  # Or one that a GM gave.
        if ability.by_its_user and all({each.name, *each.includes}.isdisjoint(needs) for each in own):
            return f"is {listing(needs, 'or')} by {actor.name}"
    spell = actor.profile.book.spells.get(ability.casts) if ability.casts else None
    aimed = spell if spell and spell.in_sight else ability if ability.needs_sight else None
    return f"{actor.name} can see" if aimed and lacks_sight(actor, aimed, [target]) else ""


def _take_basic(scene: Scene, actor: Creature, name: str, ability: MonsterAbility, action: Action) -> Question | None:
    if ability.basic_actions[1:] and not action.choices:
        return Question(about="choice", text=f"Use {name} for what?", action=action, answers=ability.basic_actions)
    chosen = index_of(f"choice for {name}", ability.basic_actions).find((action.choices or ability.basic_actions)[-1])
    budget.pay(scene, actor, name, ability)
    scene.tell(Attacked(actor, (), name))
    checks.take_basic(scene, scene.now(actor), action.but(name=chosen, choices=()))
    return None


def _next_in_line(scene: Scene, actor: Creature, block: "MonsterProfile", whole: Ability) -> str:
    """For a step that is used up: the first stand-in that has uses of its own left, as a sphinx's next roar does."""
    parts = map(block.ability, whole.stand_ins)
    return next((name for name, each in parts if each.uses and budget.left(scene, actor, each.pool or name)), "")


def _once(scene: Scene, actor: Creature, block: "MonsterProfile", action: Action, targets: Sequence[Creature]) -> None:
    if actor.profile.monster:  # An earlier attack of its series may have begun or ended an effect.
        block = block.under(actor.effects)
    use, (name, own) = block.use_of(action), block.ability(action.name)
    if actor.is_character:
        use = actor.profile.striking(scene, actor, use, action)
    if kept := _kept_up(scene, actor, block, action):
        use = use.but(again=True, choice=kept.choice)
    if action.effect:
        [given] = manual.effects_for(scene, actor, targets[:1] or [actor], *manual.split_effect(action.effect))
        use = use.but(ability=use.ability.but(effects=()), effects=given.hit.effects)
    elif own.needs_room and action.overruled:
        use = use.but(ability=use.ability.but(effects=tuple(each.but(room=0) for each in use.ability.effects)))
    elif holds.is_full(scene, actor, name, own, targets):
        use = use.but(ability=use.ability.but(effects=()), for_the_table="It holds as many as it can already.")
    aimed = meant(use.ability, actor, targets)
    is_cast = use.tier is not None and not use.again
    if is_cast and _is_countered(scene, actor):
        return scene.tell(Happened(actor, f"loses {use.name}, which does nothing"))
    scene.tell(Attacked(actor, tuple(each for each in aimed if each.id != actor.id), use.name, (), is_cast))
    since = len(scene.events)
    may_have_hit = run(
        scene,
        actor,
        use,
        aimed,
        action.roll_options._replace(dc=None) if action.dc is not None else action.roll_options,
    )
    if protections.is_lost(scene, since):
        return None
    is_an_attack = use.ability.against and not block.rolls(use.ability.against)
    if (is_an_attack or use.ability.damage or use.ability.kills or not use.name) and actor.effects:
        had = [id(each) for each in actor.effects]  # What this very hit has given it is for its next attack.
        effects.end_where(scene, actor, lambda each: "attack" in each.ends_on and id(each) in had)
    if actor.is_character and is_an_attack and aimed and not may_have_hit:
        actor.profile.react(scene, scene.now(actor), "miss", aimed[0])
    for target in map(scene.now, aimed[:1]) if own.follows_up and may_have_hit else ():
        is_open = target.state != "dead" and not any(target.is_larger_than(each.up_to) for each in own.effects)
        if is_open and scene.now(actor).state == "up":
            _once(scene, scene.now(actor), block, Action(kind="strike", name=own.follows_up), [target])
    return None


def _can_cast(actor: Creature, block: "MonsterProfile", step: MonsterAbility, targets: Sequence[Creature]) -> bool:
    """For a spell within a series, whose other steps go on without it."""
    try:
        effects.require_able(actor, "casting")
        block.check_spell(step, targets or [actor])
    except RuleError:
        return False
    return True


def strike(
    scene: Scene, actor: Creature, block: "MonsterProfile", action: Action, targets: Sequence[Creature]
) -> Question | None:
    """A series is shared out among the targets that are up. `block` is its own profile, or its form's."""
    name, ability = block.ability(action.name)
    if ability.when == "death" and actor.state == "dead":  # The GM names those whom it has not yet reached.
        _once(scene, actor, block, action, targets)
        return None
    if actor.state != "up":
        raise RuleError(f"{actor.name} is down.")
    if not (name or action.damage or action.effect) and block.lacks_an_attack:
        raise RuleError(f"{actor.name} has no attack. A GM can make one up, with /fight strike and its damage.")
    effects.require_able(actor, "casting" if ability.casts else "attacks")
    require_another(name, block.use_of(action).ability if ability.others_only else ability, actor, targets)
    block.check_spell(ability, targets or [actor])
    is_as_written = block.words.counts_actions and not (ability.series or action.against or action.overruled)
    if targets[1:] and is_as_written:
        use = block.use_of(action)
        if reason := too_many(use.name or f"{actor.name}'s attack", use.ability, actor, targets):
            return Question(about="overrule", text=reason, action=action)
    is_plain = ability.against == "ac" and ability.takes == "action" and not budget.pool_of(name, ability)
    is_hastened = is_plain and not budget.left(scene, actor, "action") and budget.can_hasten(scene, actor)
    is_counted = ability.takes == "action" and not ability.series and budget.is_counted(scene, actor, "action")
    steps = series.steps_left(scene, actor, block.monster.abilities, name) if is_counted else 0
    cost: Ability = budget.HASTENED if is_hastened else ability
    if _kept_up(scene, actor, block, action):
        cost, steps = budget.cost(block.use_of(action).ability.repeats or "action"), 0
    elif steps:
        cost = ability if budget.left(scene, actor, "action") else ability.but(takes="nothing")
    for target in () if action.overruled else targets:
        if needed := _target_needed(actor, ability, target):
            return Question(about="overrule", text=f"{name} needs a target that {needed}.", action=action)
    if not action.overruled and (reason := holds.obstacle(scene, actor, name, ability, targets)):
        return Question(about="overrule", text=reason, action=action)
    if ability.needs_sight and not (targets or action.overruled) and lacks_sight(actor, ability, ()):
        return Question(about="overrule", text=f"{name} needs a place that {actor.name} can see.", action=action)
    if ability.takes == "legendary" and not action.overruled and budget.is_counted(scene, actor, "action"):
        return Question(about="overrule", text=f"{name} is for right after another creature's turn.", action=action)
    if question := budget.obstacle(scene, actor, name, cost, action):
        return question
    if ability.basic_actions:
        return _take_basic(scene, actor, name, ability, action)
    if name and not ability.series and (choices := block.use_of(action).ability.choices) and not action.choices:
        return Question(about="choice", text=f"Use {name} with which choice?", action=action, answers=tuple(choices))
    budget.pay(scene, actor, name, cost)
    if not ability.series:
        _once(scene, scene.now(actor), block, action, targets)
    if steps:
        series.count_a_step(scene, actor, block.monster.abilities, name, steps - 1)
    if ability.series and ability.moves:
        budget.give_move(scene, scene.now(actor), ability.moves)
    for number, step in enumerate(ability.series):
        alive = [now for each in targets if (now := scene.now(each)).state != "dead"]
        aimed, part = [each for each in alive if each.state == "up"] or alive, block.ability(step)[1]
        if scene.now(actor).state != "up" or (targets and not aimed):
            break
        if budget.lacking(scene, actor, step, part.but(takes="nothing")):
            step, part = block.ability(_next_in_line(scene, actor, block, ability) or step)
        aimed = [each for each in aimed if not _target_needed(scene.now(actor), part, each)]
        aimed = [each for each in aimed if not (part.never_affects and protections.why_left_out(actor, each, part))]
        aimed = [each for each in aimed if not holds.obstacle(scene, actor, step, part, [each])]
        is_barred = (targets and not aimed) or (part.casts and not _can_cast(actor, block, part, aimed))
        if is_barred or budget.lacking(scene, actor, step, part := part.but(takes="nothing")):
            scene.tell(Happened(actor, f"cannot use {step} now"))
            continue
        budget.pay(scene, actor, step, part)
        in_turn = in_shares(aimed, action.shares)
        own = aimed if part.area or not aimed else [in_turn[number % len(in_turn)]]
        _once(scene, scene.now(actor), block, action.but(name=step, shares=()), own)
    if ability.series:
        _is_countered(scene, actor)  # If its spell never came, no later one is lost in its place.
    if ability.series and ability.by_hand:
        scene.tell(Noted(actor, f"For the table: {ability.by_hand}"))
    return None
