"""Rests, and time going by outside a fight."""

from collections.abc import Sequence

from rules.content.durations import HOUR
from rules.content.vocabulary import Rest
from rules.engine import budget, effects, health, hits
from rules.engine.character import Hero
from rules.engine.creature import WITHERED, Creature
from rules.engine.events import HealthChanged, Noted
from rules.engine.rolls import die
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import count

HOURS: dict[Rest, int] = {"pause": 1, "respite": 8}


def _wake(scene: Scene, creature: Creature, within_hours: int) -> None:
    """A stable creature regains 1 hit point after 1d4 hours."""
    before = scene.now(creature)
    if before.state == "stable" and within_hours and (hours := die(4, scene.rng)) <= within_hours:
        scene.put(awake := before.but(before.at(1)))
        scene.tell(HealthChanged(awake, before, f"wakes with 1 hit point after {hours} hour{'s' * (hours > 1)}"))


def _end_what_rest_ends(scene: Scene, hero: Creature, kind: Rest) -> None:
    entries = hero.profile.book.effects.entries
    for effect in scene.now(hero).effects:
        if effect.name == WITHERED and scene.now(hero).profile.stats.source("no", "recovery from withered"):
            continue
        bare = effect.includes[0] if effect.includes and not effect.modifiers else ""  # As Waves of Fatigue.
        is_for_good = effect.rounds is None and bare != hero.profile.words.down  # No rest ends a magic sleep.
        entry = entries.get(effect.name) or entries.get(bare if is_for_good else "")
        if effect.sustained or effect.bleeds or effect.rest == kind or (entry and entry.rest == kind):
            effects.end(scene, hero, effect)
            if entry and entry.after_rest and not scene.now(hero).effect(entry.after_rest):
                effects.inflict(scene, hero, entry.after_rest)


def check_rest(hero: Hero, kind: Rest, hit_dice: int | None = None) -> None:
    """One with no hit points at all may rest, since time passes for its effects."""
    hero.profile.require_playable()
    if hit_dice:
        hero.profile.check_hit_dice(kind, hit_dice)
    if hero.max_hp or not hero.effects:
        health.require_hit_points(hero)
    if kind == "respite" and hero.state != "up":
        short, long = hero.profile.words.rests.values()
        raise RuleError(
            f"A {long} needs 1 hit point, and {hero.name} has none. Be healed, or take a {short} once stable."
        )
    if hero.state == "dying":
        raise RuleError(f"{hero.name} is dying, and cannot rest. Roll /deathsave, or be healed with /hp.")
    if source := hero.profile.stats.source("no", f"{hero.profile.words.rests[kind]}s"):
        raise RuleError(f"{hero.name} gains nothing from a {hero.profile.words.rests[kind]} under {source}.")
    if hit_dice and hit_dice > hero.hit_dice_left:
        left, long = count(hero.hit_dice_left, "Hit Die", "Hit Dice"), hero.profile.words.rests["respite"]
        raise RuleError(f"{hero.name} has {left} left to spend. A {long} brings some back.")


def _rest_companions(scene: Scene, owner: Creature, kind: Rest) -> None:
    for each in scene.companions_of(owner):
        health.elapse(scene, each, HOURS[kind] * HOUR)
        _end_what_rest_ends(scene, each, "pause")
        budget.after_rest(scene, each, kind == "respite")
        if kind == "respite" and each.state != "dead":
            _end_what_rest_ends(scene, each, kind)
            if scene.now(each).health.damage:
                health.heal(scene, each, scene.now(each).max_hp)


def _tell_regained(scene: Scene, before: Creature) -> None:
    """The slots and uses that came back. Hit Dice, whose pools are named as `d8`, are told with the hit points."""
    spent, regained = scene.now(before).health.spent, []
    for name, pool in before.profile.pools.items():
        if spent.get(name, 0) < before.health.spent.get(name, 0) and not name.removeprefix("d").isdecimal():
            title = f"level {name.removeprefix('slot ')} slots" if name.startswith("slot ") else name
            regained.append(f"{title} {budget.left(scene, before, name)}/{pool.most}")
    if regained:
        scene.tell(Noted(before, f"Regained: {' · '.join(regained)}."))


def rest(scene: Scene, heroes: Sequence[Hero], kind: Rest, hit_dice: int | None = None) -> None:
    """For those whom `check_rest` lets. A respite also heals their companions. What else it gives is for the game."""
    for hero in heroes:
        _rest_companions(scene, hero, kind)
        health.elapse(scene, hero, HOURS[kind] * HOUR)
        hits.deliver_later(scene, at_once=True)
        if kind == "pause" and scene.now(hero).state == "dying":  # As it may be, once a Rage has run out.
            continue
        _end_what_rest_ends(scene, hero, "pause")
        if kind == "respite":
            _end_what_rest_ends(scene, hero, kind)
            for spec in scene.now(hero).profile.specs:
                if spec.wears_off:
                    effects.ease(scene, hero, spec.name)
            now = scene.now(hero)
            scene.put(now.but(effects=[each.but(wounds=(0,) * len(each.wounds)) for each in now.effects]))
        _wake(scene, hero, within_hours=4)
        tired = scene.now(hero)
        budget.after_rest(scene, hero, kind == "respite")
        _tell_regained(scene, tired)
        scene.now(hero).profile.recover(scene, scene.now(hero), kind, hit_dice)
    for hero in heroes:  # A song that stopped with the rest does not outlast it.
        effects.end_where(scene, hero, lambda effect: effect.lingers and effect.rounds is not None)


def pass_time(scene: Scene, creatures: Sequence[Creature], rounds: int) -> None:
    for creature in [each for owner in creatures for each in (owner, *scene.companions_of(owner))]:
        health.elapse(scene, creature, rounds)
        hits.deliver_later(scene, at_once=True)
        _wake(scene, creature, rounds // HOUR)
