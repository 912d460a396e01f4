"""The one function that runs an ability: who is reached, in what order, and what stays with its user."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.monsters import BASE_DC
from rules.content.outcomes import EffectSpec
from rules.engine import budget, companions, effects, hits, holds, merging, positions, protections
from rules.engine.creature import Creature
from rules.engine.events import EffectChanged, Noted, Offered, Withheld
from rules.engine.outcome_roller import OutcomeRoller
from rules.engine.resolver import Resolver
from rules.engine.rolls import PLAIN, RollOptions
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.targets import in_shares
from rules.engine.use import Use
from rules.errors import RuleError
from rules.names import count


def run(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature], options: RollOptions = PLAIN) -> bool:
    """With no targets, it is only rolled and shown. Returns False if it is known to have missed them all.

    What needs a player's roll or consent is left in the scene as an `Offered` event, for `hits.answer`.
    """
    if use.ability.recast == "adds" and use.ability.repeats and not use.casting_name:
        use = use.but(casting_name=_casting_name(scene.now(actor), use))
    if scene.doing and not use.ability.when:
        return _run_on_map(scene, actor, use, targets, options)
    return _run(scene, actor, _as_cast(scene, use) if use.ability.zone and targets else use, targets, options)


def _casting_name(actor: Creature, use: Use) -> str:
    """A new casting gets a name of its own. To aim a spell again is to aim its oldest casting with that choice."""
    if not use.again:
        return merging.name_apart(actor, use.effect_name)
    own = (each for each in actor.effects if (each.stem, each.choice, each.source) == (use.name, use.choice, actor.id))
    return next((each.name for each in own), use.effect_name)


def _as_cast(scene: Scene, use: Use) -> Use:
    """A zone that acts as a turn begins asks no save before that. With no map, an effect waits for that turn."""
    ability = use.ability
    if use.again or ability.delayed or not scene.fight or "turn start" not in ability.zone_acts:
        return use
    failure = tuple(each for each in ability.effects if not each.on_caster)
    waiting = EffectSpec(save=ability.against, save_at="turn start", worsens=failure)
    own = tuple(each for each in ability.effects if each.on_caster)
    effects_now = own if positions.is_mapped(scene) else (waiting, *own)
    return use.but(ability=ability.but(against=None, harmless=True, effects=effects_now))


def _run_on_map(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature], options: RollOptions) -> bool:
    reached = positions.reached(scene, actor, use, targets)
    if reached is None:
        return False
    use = _as_cast(scene, use)
    unnamed = [each for each in reached if each.hidden and each not in targets]
    may_have_hit = _run(scene, actor, use, [each for each in reached if each not in unnamed], options)
    if unnamed:
        run_unseen(scene, actor, use, unnamed)
    scene.area_from = None
    return may_have_hit


def run_unseen(scene: Scene, actor: Creature, use: Use, hidden: Sequence[Creature]) -> None:
    """On hidden foes that an area has caught. It has dice of its own and tells nothing, so no reply gives them away."""
    once = use.ability.but(concentration=False, song=False, zone=False, repeats=None, drains=False, leeches=False)
    told, rng = scene.events, scene.rng
    scene.events, scene.rng = [], random.Random()
    for target in hidden:
        if pending := Resolver(scene, actor, use.but(ability=once), PLAIN).at(target):
            hits.answer(scene, target, [pending])
    scene.events, scene.rng = told, rng


def _run(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature], options: RollOptions) -> bool:
    if use.again and use.ability.on_repeat == "new choice":
        _change_choice(scene, actor, use, targets or [actor])
        return True
    if use.ability.others_only:
        targets = [each for each in targets if each.id != actor.id]
    if targets and use.ability.against and use.ability.or_against:
        best = max(use.ability.against, use.ability.or_against, key=lambda key: targets[0].profile.defence(key).total)
        use = use.but(ability=use.ability.but(against=best))
    if targets and (use.boosts or use.again):
        use = _with_hindered(scene, actor, use, targets)
    resolver, ability = Resolver(scene, actor, use, options), use.ability
    sustained = "song" if ability.song else "concentration" if ability.concentration else None
    told, concentrating = len(scene.events), scene.concentrating  # What one spell sets off is run in the midst of it.
    aimed: Sequence[Creature | None] = list(resolver.within_pool(targets)) if ability.hit_dice_pool else targets
    if targets and ability.shots and ability.area:
        aimed = [*aimed] * ability.shots
    elif (targets and ability.shots) or not (targets or scene.area_from):  # An empty area on a map needs no roll.
        if ability.shots and len(options.shares) > ability.shots:
            raise RuleError(f"{use.name} has {count(ability.shots, 'shot')} here, and {len(options.shares)} are aimed.")
        aimed = in_shares(targets, options.shares) if options.shares else aimed
        aimed = list(islice(cycle(aimed if targets else [None]), ability.shots or 1))
    if use.tier is not None and not use.again:
        effects.trigger(scene, actor, "cast")
    if ability.delayed and not use.again:
        is_laid = ability.zone and positions.is_mapped(scene)
        waits = (
            "is in place, and affects nobody yet" if is_laid else "is ready, and does nothing more until it is aimed"
        )
        scene.tell(Noted(actor, f"{use.name} {waits}."))
        aimed = []
    if ability.concentration:
        effects.end_where(scene, actor, lambda effect: effect.sustained == sustained and not use.again)
        scene.concentrating = actor.id
    elif use.tier is not None and not use.again:  # A higher slot can free a spell from concentration.
        effects.end_where(scene, actor, lambda e: e.sustained == "concentration" and e.name == use.effect_name)
    if ability.recast == "replaces" and not (use.again or ability.concentration):
        for bearer in list(scene.creatures.values()):
            effects.end_where(scene, bearer, lambda e: (e.stem, e.source) == (use.name, actor.id))
    if ability.opens_with and targets:
        run(scene, actor, _opening(actor, use, ability.opens_with), targets[:1], options)
    reached: list[str] = []
    own, has_landed = None, False
    resolver.first = targets[0].id if targets else ""
    for target in aimed:
        if ability.shots:  # Each is rolled by itself.
            resolver.roller = OutcomeRoller(scene, actor, use.after_first_damage() if has_landed else use)
        pending = resolver.at(target and scene.now(target))
        has_landed = has_landed or pending is not None
        if pending and target:
            reached.append(target.id)
            resolver.roller.aimed_at = target.occasion if ability.effects else ""
            if sustained and target.id == actor.id and not pending.defences:
                own = pending
            else:
                hits.deliver(scene, target, pending)
        is_an_attack = target and ability.against in target.profile.words.attacked and not resolver.wards.get(target.id)
        if target and is_an_attack and (target.effects or actor.effects):
            _after_an_attack(scene, actor, target)
            if ability.shots and actor.profile.words.shots_are_attacks:
                resolver.use = _for_the_next_shot(scene, actor, resolver.use)
    stays = ability.repeats or ability.zone or (sustained and not targets and not scene.game.only_rolls_unaimed())
    may_end = ability.ends_with_effects and sustained and targets and not own
    is_broken = use.again and actor.effect(use.effect_name) and not scene.now(actor).effect(use.effect_name)
    if may_end and _holds_nobody(scene, actor, use, reached, told):
        scene.tell(Noted(actor, f"{use.name} holds nobody, and ends."))
    elif (reached and (sustained or ability.effects) and not is_broken) or (stays and not use.again):
        told = len(scene.events)
        resolver.stay_with_actor(own, sustained, [key for key in dict.fromkeys(reached) if key != actor.id])
        if use.again:  # It has renewed the effect that keeps it going, which is not news.
            scene.events[told:] = [
                each
                for each in scene.events[told:]
                if not isinstance(each, EffectChanged) or (own and each.effect.name != use.effect_name)
            ]
    if reached and ability.summons_stay:
        companions.keep(scene, actor, use)
    if ability.teleports and not (scene.doing and scene.doing.at) and not scene.withhold and actor.state == "up":
        for _, held, grapple in holds.grapples_of(scene, actor):  # With no square, it is taken to get clear.
            effects.end(scene, scene.now(held), grapple)
    if ability.moves:
        budget.give_move(scene, scene.now(actor), ability.moves)
    scene.concentrating = concentrating
    return resolver.may_have_hit


def _with_hindered(scene: Scene, actor: Creature, use: Use, targets: Sequence[Creature]) -> Use:
    """A metamagic that `hinders` is for the first foe. For later saves, an effect on the caster says who that was."""
    ability, boosts = use.ability, use.boosts if not use.again else scene.book.metamagic.values()
    if not (boost := next((each for each in boosts if each.hinders), None)):
        return use
    names = {each.id: f"{boost.name} ({each.name[:40]})" for each in targets}
    if use.again:
        kept = {each.name for each in actor.effects if each.kept_by == use.effect_name}
        hindered = [key for key, name in names.items() if name in kept]
    else:
        hindered = [min(targets, key=lambda each: each.side == actor.side).id]
        if ability.concentration and (ability.repeats or ability.zone):
            ability = ability.but(effects=(*ability.effects, EffectSpec(name=names[hindered[0]], on_caster=True)))
    return use.but(ability=ability.but(hard_for=(*ability.hard_for, *hindered))) if hindered else use


def _change_choice(scene: Scene, actor: Creature, use: Use, bearers: Sequence[Creature]) -> None:
    """Each one's effect of the spell takes another choice or form, and keeps its time and its hit points."""
    spec = next(iter(use.ability.effects), EffectSpec())
    for bearer in map(scene.now, bearers):
        own = (each for each in bearer.effects if (each.stem, each.source) == (use.name, actor.id))
        if not (old := next((each for each in own if each.becomes or not use.creatures), None)):
            raise RuleError(f"{bearer.name} is not under {use.name}. Name one who is, or give a slot to cast it anew.")
        new = OutcomeRoller(scene, actor, use).effect(spec, use.ability, bearer)
        changes = {key: getattr(new, key) for key in ("name", "modifiers", "becomes", "kept_by")}
        effects.exchange(scene, bearer, old, old.but(**changes))


def _holds_nobody(scene: Scene, actor: Creature, use: Use, reached: Sequence[str], since: int) -> bool:
    """It may yet, while a player's save is awaited."""
    is_awaited = any(isinstance(each, Offered | Withheld) for each in scene.events[since:])
    return not is_awaited and not effects.is_kept_on(scene, reached, actor.id, use.effect_name)


def _after_an_attack(scene: Scene, actor: Creature, target: Creature) -> None:
    """Both are as they were before it. What was for one attack on that target ends."""
    for each in target.effects:
        if any(now == each and now is not each for now in scene.now(target).effects):
            continue  # This very attack has given it again.
        if "attacked" in each.ends_on or ("attacked by another" in each.ends_on and each.source != actor.id):
            effects.end(scene, target, each)
    own = (each for each in actor.effects if each.at_turn_end and each.modifiers and each.source == actor.id)
    for spent in (each for each in own if target.occasion in each.modifiers[0].occasions):
        effects.end(scene, actor, spent)


def _for_the_next_shot(scene: Scene, actor: Creature, use: Use) -> Use:
    """Without what the last one has ended, such as Help. `actor` is as it was before the first."""
    effects.trigger(scene, actor, "attack")
    ended = {each.name for each in actor.effects} - {each.name for each in scene.now(actor).effects}
    bonus = use.attack
    kept = tuple(part for part in bonus.parts if part.source not in ended)
    return use.but(attack=Stat(kept, bonus.outdone, bonus.possible, bonus.situational))


def _opening(actor: Creature, use: Use, ability: Ability) -> Use:
    """The attack that goes before a spell's save."""
    base, made = Modifier("attack", use.attack.total - BASE_DC, "spell attack"), {ability.made or "ranged"}
    attack = use.opening or actor.profile.stats.of(
        "attack", "spell attack", base=[base], occasions=use.occasions | made
    )
    return use.after_first_damage().but(ability=ability, attack=attack, fixed=False, occasions=use.occasions | made)


def backfire(scene: Scene, actor: Creature, use: Use) -> None:
    """It hits its user with no roll, and never kills outright."""
    if not protections.shrugs_off(scene, actor, use, scene.now(actor), use.ability):
        for _ in range(use.ability.shots or 1):
            outcome = OutcomeRoller(scene, actor, use).outcome(use.ability, use.ability, actor)
            hits.apply(scene, actor, replace(outcome, never_kills=True), actor.id)
