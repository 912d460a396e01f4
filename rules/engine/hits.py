"""A hit reaching its target: at once, or after that target's player has defended or accepted."""

from collections.abc import Iterable
from dataclasses import replace

from rules.character.effect import Effect
from rules.content.modifiers import MAX_BONUS, Modifier
from rules.content.outcomes import DamageSpec
from rules.content.vocabulary import CONTEST
from rules.engine import auras, budget, effects, health, holds, legendary, positions, swallowing
from rules.engine.creature import Creature
from rules.engine.events import AlreadyDead, Defended, EffectChanged, Happened, Noted, Offered, Rolled, Withheld
from rules.engine.outcomes import Blocking, Damage, DefenceDue, HitOutcome, PendingHit
from rules.engine.profile import Profile
from rules.engine.rolls import PLAIN, Check, RollOptions, once, roll_check
from rules.engine.scene import Scene
from rules.engine.stats import AS_A_ROLL, SEEN, Stat

_DRAINED_PAST_0 = 10
_REACHES = frozenset(("melee", "ranged"))


def deliver(scene: Scene, target: Creature, pending: PendingHit) -> None:
    """A character's defence waits for its player, and so does anything harmful that they have not asked for."""
    target = scene.now(target)
    if scene.withhold:
        scene.tell(Withheld(target, pending))
    elif target.is_character and (pending.defences or not (pending.harmless or target.id in scene.consenting)):
        scene.tell(Offered(target, pending))
    else:
        answer(scene, target, [pending])


def answer(scene: Scene, target: Creature, hits: Iterable[PendingHit], options: RollOptions = PLAIN) -> None:
    """Rolls whatever defences are due, and applies what gets through."""
    for pending in hits:
        if outcome := _defend(scene, scene.now(target), pending, options) if pending.defences else pending.hit:
            if "ranged" in pending.occasions and pending.is_a_blow and outcome is not pending.miss:
                target.profile.deflect(scene, scene.now(target), pending.source, outcome)
            before = scene.now(target)
            retorts = _retorts(scene, before, pending) if before.effects else []
            apply(scene, target, outcome, pending.source)
            if outcome.heals and "spells" in pending.occasions and scene.now(target).hp > before.hp:
                effects.trigger(scene, target, "a healing spell")
            if pending.is_a_blow and outcome is not pending.miss and (before.effects or before.profile.triggers):
                _after_a_blow(scene, before, pending, retorts)
            for rider in outcome.follows:
                if "injury" in rider.occasions and before.hp and scene.now(target).health == before.health:
                    scene.tell(Happened(target, f"is not wounded, so {rider.name} does nothing"))
                elif scene.now(target).state != "dead":
                    scene.consenting |= {target.id}
                    deliver(scene, target, replace(rider, left_at=pending.left_at))
            if pending.left_at:
                positions.halt(scene, before, pending.left_at)


def deliver_later(scene: Scene, at_once: bool = False) -> None:
    """Those in `scene.later`. With `at_once`, no player is waited for."""
    while scene.later:
        key, pending = scene.later.pop(0)
        if at_once or not (target := scene.creatures[key]).is_character:
            answer(scene, scene.creatures[key], [pending])
        else:
            scene.tell(Offered(target, pending))


def _retorts(scene: Scene, target: Creature, pending: PendingHit) -> list[tuple[str, DamageSpec]]:
    """Those that reach its attacker, before the blow has pushed or pulled."""
    attacker = scene.creatures.get(pending.source)
    return [
        (each.name, each.retorts)
        for each in target.effects
        if each.retorts and attacker and not positions.is_beyond(scene, target, attacker, each.retorts_within)
    ]


def _after_a_blow(scene: Scene, target: Creature, pending: PendingHit, retorts: list[tuple[str, DamageSpec]]) -> None:
    """What answers an attack that has landed. `target` is as it was before, so a killing blow is answered too."""
    if (attacker := scene.creatures.get(pending.source)) is None or attacker.id == target.id:
        return
    if "melee" in pending.occasions:
        for name, retort in retorts:
            rolled = once(retort.dice, scene.rng)
            scene.tell(Rolled(target, f"from {name}", rolled.total, (rolled,)))
            apply(scene, attacker, HitOutcome((Damage(rolled.total, retort.type),)), target.id)
        if "struck" in target.profile.triggers and target.state == "up":
            target.profile.react(scene, scene.now(target), "struck", attacker)
    if "taking a hit" in target.profile.triggers and pending.occasions & _REACHES:
        target.profile.react(scene, scene.now(target), "taking a hit", scene.now(attacker))


def defending(creature: Creature) -> Profile:
    """One who is down defends as the unconscious do."""
    profile = creature.profile
    if creature.state != "up" and creature.is_character:
        profile = profile.under((*creature.effects, Effect(name="Down", includes=(profile.words.down,))))
    return profile


def defence_of(creature: Creature, key: str, occasions: frozenset[str]) -> Stat:
    profile = defending(creature)
    if creature.effects and profile.stats.source("immune", "invisible"):
        occasions |= {SEEN}
    stat = profile.defence(key, occasions | {"bloodied"} if 2 * creature.hp <= creature.max_hp else occasions)
    for least in profile.stats.on(f"least {key}") if creature.effects else ():
        cover = sum(part.amount for part in stat.parts if part.kind == "cover")  # It comes on top, as a map's does.
        stat = stat.plus(Modifier(key, max(0, least.amount + cover - stat.total), least.source))
    return stat


def defence_against(
    scene: Scene, creature: Creature, pending: PendingHit, due: DefenceDue, options: RollOptions = PLAIN
) -> Stat:
    """What it adds to its d20."""
    stat = defence_of(creature, due.against, pending.occasions | options.occasions)
    if due.against not in creature.profile.words.attacked:
        stat = auras.with_auras(scene, creature, stat, options.occasions)
    if stat.possible and pending.occasions & _REACHES:  # The table has nothing to say about those.
        stat = Stat(stat.parts, stat.outdone, tuple(m for m in stat.possible if m.occasions.isdisjoint(_REACHES)))
    if not creature.profile.rolls(due.against):
        stat = stat.plus(AS_A_ROLL)
    if due.cover:
        stat = stat.plus(Modifier("ac", due.cover, "cover"))
    if due.edge:
        source = "the attacker" if due.against in creature.profile.words.attacked else pending.name or "the attacker"
        stat = stat.plus(Modifier("ac", source=source, how="disadvantage" if due.edge > 0 else "advantage"))
    return stat


def _critical(target: Creature, pending: PendingHit, check: Check) -> HitOutcome | None:
    """A natural 1 against an attack takes a critical hit, as does a defence below the attack's confirming roll."""
    if check.d20.natural != 1 and check.total >= (pending.confirmed_by or check.total):
        return None
    is_attack = pending.defences[0].against in target.profile.words.attacked and pending.hit.damage
    if not is_attack or target.profile.stats.source("immune", "criticals"):
        return None
    return pending.critical or pending.hit.doubled()


def _defend(scene: Scene, target: Creature, pending: PendingHit, options: RollOptions) -> HitOutcome | None:
    outcome: HitOutcome | None = pending.hit
    for second, due in enumerate(pending.defences):
        is_a_save = due.against not in target.profile.words.attacked
        if is_a_save and "spells" in pending.occasions and target.profile.stats.can("foil spells"):
            scene.tell(Happened(target, "saves, with no roll"))
            return pending.miss
        if cause := defending(target).stats.source("no", due.against):
            scene.tell(Happened(target, f"fails a {target.profile.words.defence_title(due.against)} under {cause}"))
            if is_a_save and legendary.resists(scene, target, pending):
                outcome = pending.partial if second else pending.miss
                break
            continue
        check = roll_check(defence_against(scene, target, pending, due, options), due.dc, scene.rng, options)
        held = check.lands if target.profile.words.naturals_defend and due.against != CONTEST else check.success
        critical = None if second or held else _critical(target, pending, check)
        scene.tell(told := Defended(target, due.against, check, held, pending, critical is not None))
        told.resisted = is_a_save and not held and legendary.resists(scene, target, pending)
        if held or told.resisted:
            outcome = pending.partial if second else pending.miss
            break
        outcome = critical or (pending.failed_by_5 if check.total <= due.dc - 5 else None) or outcome
    if target.effects and pending.defences[0].against not in target.profile.words.attacked:
        effects.trigger(scene, target, "save")
    return outcome and after_evasion(scene, target, pending.defences[0].against, outcome, pending.miss)


def after_evasion(
    scene: Scene, target: Creature, against: str | None, outcome: HitOutcome, miss: HitOutcome | None
) -> HitOutcome | None:
    """What is left of an outcome, whichever side rolled for it. `miss` is what a miss does, and may be that outcome."""
    halves = miss and miss.halved and against == target.profile.words.halves_damage
    if not halves or target.state != "up":
        return outcome
    if not (left := target.profile.evades(outcome, outcome is miss)):
        scene.tell(Happened(target, "evades it altogether"))
    return left


def apply(scene: Scene, target: Creature, outcome: HitOutcome, source: str = "") -> None:
    """`source` is the id of whoever dealt it."""
    _apply(scene, target := scene.now(target), outcome, source)
    if target.profile.triggers and not target.health.dead and scene.now(target).health.dead:
        target.profile.react(scene, scene.now(target), "death", target)
    if target.state == "up" and scene.now(target).state != "up" and target.id in scene.places:
        _after_felling(scene, target, source)
    if scene.later:
        deliver_later(scene)


def _after_felling(scene: Scene, fallen: Creature, source: str) -> None:
    """For whoever felled it, and its other foes within 10 ft."""
    for each in [scene.creatures[key] for key in scene.places if "felling" in scene.creatures[key].profile.triggers]:
        is_close = each.id == source or any(near.id == each.id for near in positions.near(scene, fallen, 10))
        if is_close and each.side != fallen.side:
            each.profile.react(scene, each, "felling", fallen)


def _apply(scene: Scene, target: Creature, outcome: HitOutcome, source: str) -> None:
    if outcome.says:
        return scene.tell(Happened(target, outcome.says))
    if target.health.dead and not outcome.revives and not outcome.removes:
        return scene.tell(AlreadyDead(target))
    if outcome.for_the_table:
        scene.tell(Noted(target, f"For the table: {outcome.for_the_table}"))
    if target.max_hp:
        _change_health(scene, target, outcome, source)
    elif outcome.damage or outcome.hit_dice or outcome.heals is not None or outcome.sets_hp is not None:
        scene.tell(Happened(target, "has no hit points to change"))
    if outcome.heals_user and source in scene.creatures and scene.creatures[source].state == "up":
        health.heal(scene, scene.creatures[source], outcome.heals_user)
    if outcome.if_dropped and target.hp and scene.now(target).state in ("dying", "stable"):
        _apply(scene, scene.now(target), outcome.if_dropped, source)
    if scene.now(target).health.dead and not target.health.dead:
        return None
    if outcome.ends or outcome.removes or outcome.eases or outcome.mends or outcome.dispels is not None:
        told = len(scene.events)
        _end_effects(scene, scene.now(target), outcome, source)
        for event in scene.events[told:] if target.health.dead else ():
            if isinstance(event, EffectChanged):
                event.is_asked_for = True
    for name, amount in outcome.restores:
        budget.restore(scene, target, name, amount)
    if outcome.feeds and source in scene.creatures:
        health.change_temporary(scene, scene.creatures[source], outcome.feeds)
    if outcome.pushes:
        positions.push(scene, target, source, outcome.pushes)
    for effect in outcome.effects:
        _give(scene, target, effect)
    if outcome.effects and (now := scene.now(target)).profile.drained_to_death:
        began = {effect.name for effect in outcome.effects}
        if any(
            spec.deadly_at or (spec.drains and not outcome.never_kills)
            for spec in now.profile.specs
            if spec.name in began
        ):
            if now.profile.stats.can("cheat death"):  # What would kill it is undone.
                kept = [each for each in now.effects if each.name not in began]
                scene.put(now.but(effects=[*kept, *(each for each in target.effects if each.name in began)]))
            if not health.cheats_death(scene, now):
                effects.update(scene, now.but(now.at(0, dead=True)))
    return None


def _give(scene: Scene, target: Creature, effect: Effect) -> None:
    """One of a hit's effects, unless something keeps it off."""
    target, maker = scene.now(target), scene.creatures.get(effect.source)
    if aura := auras.immunity(scene, target, effects.condition_of(target.profile, effect)):
        effects.tell_immune(scene, target, aura)
    elif condition := effects.repelled(target, effect):
        scene.tell(Happened(target, f"is immune to being {condition}"))
    elif effect.room and maker and not holds.has_room(scene, maker, effect.room, target):
        scene.tell(Happened(target, f"is not held, as {maker.name} has no room"))
    elif effect.withers_again and any(each.withers_again for each in target.effects_called(effect.name)):
        health.wither(scene, target, once(effect.withers_again, scene.rng).total)
    else:
        effects.begin(scene, target, effect)


def _is_dispelled(scene: Scene, target: str, effect: Effect, most: int, only: tuple[str, ...], caster: str) -> bool:
    """`most` is the highest tier that the check has beaten."""
    if not only:
        return scene.game.dispels(scene.book, effect, most, target, caster)
    if (spell := scene.book.spells.get(effect.stem)) is None:
        return False
    is_open = spell.name in only or (spell.school in only and effect.tier is not None)
    return is_open and (effect.tier or spell.tier) <= most


def _end_effects(scene: Scene, target: Creature, outcome: HitOutcome, source: str) -> None:
    removed = target.effect(outcome.removes)
    for effect in target.effects:
        lies_elsewhere = effect.shared_with and not effect.modifiers  # As the curse that it has laid on another.
        names = {
            effect.name,
            effect.title,
            effect.name if lies_elsewhere else effect.stem,
            effect.sustained,
            effect.depends_on,
        }
        if not names.isdisjoint(outcome.ends) or effect is removed:
            effects.stop(scene, target, effect)
        elif cured := [name for name in effect.includes if name in outcome.ends]:
            effects.cure(scene, target, effect, cured)
    if (most := outcome.dispels) is not None:
        only = outcome.dispels_only
        for effect in scene.now(target).effects:
            if _is_dispelled(scene, target.id, effect, most, only, source):
                effects.lift(scene, target, effect)
        if target.id in scene.places and (bond := scene.places[target.id].bound_to):  # Its summoner bears the spell.
            spell = scene.creatures[bond[0]].effect(bond[1])
            if spell and _is_dispelled(scene, target.id, spell, most, only, source):
                return effects.end(scene, scene.creatures[bond[0]], spell)
    if outcome.eases:
        effects.ease(scene, target, outcome.eases)
    if outcome.mends:
        effects.mend(scene, target, outcome.mends, only_the_worst=True)
    only_ends = replace(outcome, ends=(), removes="", eases="", dispels=None, dispels_only=(), mends=0) == HitOutcome()
    if only_ends and scene.now(target).effects == target.effects:
        scene.tell(Happened(target, "has nothing that it ends"))
    return None


def _change_health(scene: Scene, target: Creature, outcome: HitOutcome, source: str) -> None:
    if outcome.revives and target.health.dead and outcome.heals is None and outcome.sets_hp is None:
        health.heal(scene, target, 1)
    if outcome.kills:
        if not health.cheats_death(scene, target):
            effects.update(scene, target.but(target.at(0, dead=not outcome.never_kills)))
    elif outcome.damage:
        of_a_type = health.felt(scene, target, outcome, outcome.drained_type) if outcome.drained_type else None
        dealt = _hurt(scene, target, outcome, source)
        for bond in target.effects if dealt and target.profile.stats.can("share damage") else ():
            _share_damage(scene, target, bond, dealt)
        if outcome.drains and dealt and source in scene.creatures and source != target.id:
            health.change_temporary(scene, scene.creatures[source], min(dealt, target.hp + _DRAINED_PAST_0))
        if source in scene.creatures and scene.creatures[source].effects:
            swallowing.count_damage(scene, scene.creatures[source], target, dealt)
            if dealt and source != target.id:
                effects.trigger(scene, scene.creatures[source], "dealing damage")
        dealt = dealt if of_a_type is None else min(dealt, of_a_type)
        leeched = outcome.leeches and dealt // (1 if outcome.leeches == "all" else 2)
        if leeched and source in scene.creatures and scene.creatures[source].state == "up":
            health.heal(scene, scene.creatures[source], leeched)
        if outcome.withers and dealt and scene.now(target).state != "dead":
            most = target.max_hp - 1 if outcome.withers == "to 1" else MAX_BONUS
            health.wither(scene, target, min(dealt, most, MAX_BONUS))
    if outcome.sets_hp is not None:
        drops = source and not outcome.sets_hp and scene.now(target).hp
        health.set_hit_points(scene, target, health.in_place_of_0(scene, target) if drops else outcome.sets_hp)
    if outcome.heals is not None:
        health.heal(scene, target, outcome.heals)
    if outcome.hit_dice:
        health.spend_hit_dice(scene, target, outcome.hit_dice, 8 if scene.fighting else 10, outcome.healing_halves)
    if outcome.temporary_hp:
        health.change_temporary(scene, target, outcome.temporary_hp)
    if outcome.stabilizes:
        health.stabilize(scene, target)


def _hurt(scene: Scene, target: Creature, outcome: HitOutcome, source: str) -> int:
    """A cloaker takes only half while it is wrapped around somebody, who takes as much. Returns what it took."""
    if not (target.profile.stats.can("pass on damage") and (wrapped := holds.gripped_by(scene, target))):
        return health.hurt(scene, target, outcome, source)
    scene.blocked = (*scene.blocked, Blocking(target.id, f"shared with {wrapped[0].name}", None))
    if dealt := health.hurt(scene, target, outcome, source):
        apply(scene, wrapped[0], HitOutcome((Damage(dealt),)))
    return dealt


def _share_damage(scene: Scene, target: Creature, effect: Effect, dealt: int) -> None:
    """The maker of a Warding Bond takes what its bearer takes, until that drops the maker."""
    maker = scene.creatures.get(effect.source)
    if maker and maker.id != target.id and any(each.to == "share damage" for each in effect.modifiers):
        health.hurt(scene, maker, HitOutcome((Damage(dealt),)))
        if scene.now(maker).state != "up":
            effects.end(scene, target, effect)
