"""What keeps an ability from a target, apart from its defences: immunity, spell resistance, a blur or a ward."""

from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.engine import auras, effects, hits
from rules.engine.creature import Creature
from rules.engine.events import AttackRolled, Happened, Noted, TurnedAway
from rules.engine.rolls import die, roll_check
from rules.engine.scene import Scene
from rules.engine.stats import AS_A_ROLL
from rules.engine.targets import is_held_by
from rules.engine.use import Use
from rules.names import listing


def has_saved_before(actor: Creature, use: Use, target: Creature) -> bool:
    safety = target.effect(use.safety_from(actor)) if use.ability.safe_for else None
    return bool(safety and (use.ability.safe_from_all or safety.source == actor.id))


def _is(actor: Creature, target: Creature, kind: str) -> bool:
    """`kind` is one of an ability's `never_affects`."""
    if kind.startswith("immune to "):
        return bool(target.profile.stats.source("immune", kind.removeprefix("immune to ")))
    if kind == "held by it":
        return is_held_by(target, actor)
    states = {"unwilling": target.side != actor.side, "alive": not target.health.dead}
    return states.get(kind, kind in target.profile.types or kind in map(str.lower, target.profile.conditions))


def why_left_out(actor: Creature, target: Creature, ability: Ability) -> str:
    """What is said of one that an ability is not for. Empty for any other."""
    if ability.affects and target.profile.types.isdisjoint(ability.affects):
        return f"is unaffected, as it works only on the {listing(ability.affects, 'or')}"
    for kind in ability.never_affects:
        if _is(actor, target, kind):
            return f"is unaffected ({kind})"
    return ""


def _reflects(scene: Scene, use: Use, target: Creature, source: str) -> bool:
    """A tarrasque's shell stops the whole of a spell with a ranged attack roll, and those that it names."""
    first = use.ability.opens_with or use.ability
    is_shot = first.against in target.profile.words.attacked and first.made != "melee"
    if is_stopped := is_shot or target.profile.stats.source("immune", use.name.lower()) == source:
        scene.tell(Happened(target, f"is unaffected, by {source}"))
        scene.tell(Noted(target, f"For the table: roll a d6. On a 6, aim {use.name} at its caster."))
    return is_stopped


def shrugs_off(scene: Scene, actor: Creature, use: Use, target: Creature, ability: Ability) -> bool:
    """By its type, an immunity, or its spell resistance."""
    profile = target.profile
    if target.effects and target.id != actor.id and profile.stats.can("stay out of reach"):
        scene.tell(Happened(target, "is out of reach"))
        return True
    if ability.safe_for and has_saved_before(actor, use, target):
        scene.tell(Happened(target, "has saved against it before, and is unaffected"))
        return True
    if reason := why_left_out(actor, target, ability):
        scene.tell(Happened(target, reason))
        return True
    shell = profile.stats.source("can", "reflect spells") if use.tier is not None else ""
    if shell and _reflects(scene, use, target, shell):
        return True
    for ward in profile.stats.on("tiers shut out") if use.tier is not None and ability.targets else ():
        if (use.tier or 0) <= ward.amount:
            effects.tell_immune(scene, target, ward.source)
            return True
    if use.descriptors and ability.targets:
        # Immunity to a type of damage is for the damage to find out, since some of it runs out.
        skipped = profile.words.damage_types if ability.damage or ability.harmless else ()
        kinds = [each for each in use.descriptors if each not in skipped]
        source = profile.stats.source("immune", *kinds)
        if source := source or (auras.immunity(scene, target, *kinds) if ability.effects else ""):
            effects.tell_immune(scene, target, source)
            return True
    if ability.against and not ability.works_on_objects and (source := profile.stats.source("immune", ability.against)):
        effects.tell_immune(scene, target, source)
        return True
    if use.tier is None or ability.harmless or ability.ignores_resistance or target.id == actor.id:
        return False
    resistance = max((each.amount for each in profile.stats.on("spells") if each.how == "resist"), default=0)
    if not resistance:
        return False
    bonus = actor.profile.stats.of("penetration", base=[Modifier("", use.skill, "casting skill")])
    check = roll_check(bonus, resistance, scene.rng)
    scene.tell(AttackRolled(actor, target, check, "Spell resistance", "", "resistance"))
    return not check.success


def is_missed_anyway(scene: Scene, actor: Creature, target: Creature) -> bool:
    """An attack that would hit can still miss what is blurred or unseen, or strike a mirror image."""
    own, stats = actor.profile.stats, target.profile.stats
    chances = [*own.on("blind chance"), *([] if own.can("ignore concealment") else stats.on("miss chance"))]
    worst = max(chances, key=lambda each: each.amount, default=None)
    if worst and (rolled := die(100, scene.rng)) <= worst.amount:
        scene.tell(Happened(target, f"is missed: d100 ({rolled}), with a {worst.amount}% chance from {worst.source}"))
        return True
    images = next((each for each in stats.on("images") if target.effect(each.source)), None)
    if not images or not scene.game.finds_an_image(images.amount, scene.rng):
        return False
    scene.put(target.but(effects=effects.with_added(target, images.source, Modifier("images", -1))))
    scene.tell(Happened(target, f"loses an image in its place, and has {images.amount - 1} left"))
    effects.end_where(scene, target, lambda each: each.name == images.source and images.amount == 1)
    return True


def is_warded(
    scene: Scene, actor: Creature, use: Use, target: Creature, ability: Ability, met: dict[str, bool]
) -> bool:
    """A Sanctuary turns away an attack or a damaging spell, unless the attacker makes a Wisdom save.

    Each attack roll needs a save. A spell's darts need one for all, whose result is kept in `met`.
    """
    is_attack = ability.against in target.profile.words.attacked
    if target.id in met and not is_attack:
        return met[target.id]
    is_aimed = is_attack or (ability.damage and use.tier is not None and not ability.area)
    for ward in target.profile.stats.on("ward") if is_aimed and use.ability.when != "hit" else ():
        save = hits.defence_of(scene.now(actor), "wis save", frozenset(["spells"]))
        if not actor.profile.rolls("wis save"):
            save = save.plus(AS_A_ROLL)
        check = roll_check(save, ward.amount, scene.rng)
        event, words = (Happened, "gets past") if check.success else (TurnedAway, "is turned away by")
        scene.tell(event(actor, f"{words} {ward.source}, with a Wis save of {check.total}"))
        met[target.id] = not check.success
        return not check.success
    return False


def is_lost(scene: Scene, since: int) -> bool:
    """Whether, in the events from `since` on, a ward has left an attack with no roll, and so with no miss."""
    kinds = set(map(type, scene.events[since:]))
    return TurnedAway in kinds and AttackRolled not in kinds


def is_among(scene: Scene, actor: Creature, target: Creature, kinds: tuple[str, ...]) -> bool:
    is_fought = target.id in scene.places and target.side != actor.side
    profile, own = target.profile, actor.profile.monster
    if "its kind" in kinds and own and profile.monster and own.name == profile.monster.name:
        return True
    return not {profile.type, *profile.types, profile.size, target.id, "foes" if is_fought else ""}.isdisjoint(kinds)


def is_safe_with_no_roll(scene: Scene, actor: Creature, use: Use, target: Creature, ability: Ability) -> bool:
    if "spells" in use.occasions and target.profile.stats.can("foil spells", use.occasions):
        return True
    return bool(ability.always_saves) and is_among(scene, actor, target, ability.always_saves)


def edge(scene: Scene, actor: Creature, target: Creature | None, ability: Ability) -> int:
    """1 if the target is to save with disadvantage, and -1 with advantage."""
    if not (target and (ability.easy_for or ability.hard_for)):
        return 0
    return is_among(scene, actor, target, ability.hard_for) - is_among(scene, actor, target, ability.easy_for)
