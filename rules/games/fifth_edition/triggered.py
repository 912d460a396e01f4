"""Features that go off by themselves: as a turn begins, with a rest, on felling a foe, or in place of dropping."""

from collections.abc import Iterator
from typing import cast

from rules.content.modifiers import Modifier
from rules.engine import auras, budget, effects, positions
from rules.engine.abilities import radius
from rules.engine.creature import Creature
from rules.engine.events import Activated, Defended
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.rolls import roll_check
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.games.fifth_edition.features import FifthHero, cost_of
from rules.games.fifth_edition.needs import holding


def _ready(scene: Scene, hero: FifthHero, when: str) -> Iterator[Use]:
    """Those whose needs are met, and that it can pay for."""
    for use in hero.profile.triggers.get(when, ()):
        now, cost = scene.now(hero), cost_of(hero.profile.usable[use.name])
        if holding(scene, now).issuperset(use.ability.after) and not budget.lacking(scene, now, use.name, cost):
            yield use


def _announce(scene: Scene, hero: FifthHero, use: Use) -> None:
    scene.tell(Activated(hero, "uses", use.name, None))
    budget.pay(scene, hero, use.name, cost_of(hero.profile.usable[use.name]))


def _has(target: Creature, name: str, maker: Creature) -> bool:
    """On another creature, only its maker's own counts."""
    return any(each.stem == name and maker.id in (target.id, each.source) for each in target.effects)


def go_off(scene: Scene, hero: FifthHero, when: str, other: Creature) -> None:
    """`other` is whoever struck it, or whom it missed. One that would change nothing stays silent."""
    for use in _ready(scene, hero, when) if hero.state == "up" else ():
        ability, target = use.ability, scene.now(other if use.ability.targets else hero)
        if ability.when == "aura" and target.id not in [e.id for e in positions.near(scene, hero, radius(ability))]:
            continue
        if ability.needs_actions and hero.profile.stats.source("no", "actions"):
            continue
        short = {pool: most - budget.left(scene, hero, pool) for pool, most in ability.tops_up.items()}
        restores = {pool: str(number) for pool, number in short.items() if number > 0}
        ends = tuple(name for name in ability.ends if name in target.profile.conditions)[:1]
        gains = [each for each in ability.effects if each.on_caster or not _has(target, each.name or use.name, hero)]
        has_dice = ability.heals or ability.temporary_hp or ability.damage
        if ends or gains or restores or has_dice or target.effect(ability.eases):
            _announce(scene, hero, use)
            run(scene, scene.now(hero), use.but(ability=ability.but(ends=ends, restores=restores)), [target])


def on_casting(scene: Scene, hero: FifthHero, spell: str) -> None:
    """What a spell sets off is for its caster, and the allies in their aura."""
    for use in hero.profile.triggers.get("casting", ()):
        if spell.lower() in use.ability.after:
            _announce(scene, hero, use)
            run(scene, scene.now(hero), use, [scene.now(hero), *auras.allies_inside(scene, hero).values()])


def _is_protected(scene: Scene, hero: FifthHero) -> bool:
    """Whether the maker of one of its effects keeps it from dropping, and has now paid for that."""
    for effect in hero.effects:
        maker = cast("FifthHero | None", scene.creatures.get(effect.source))
        if not (maker and maker.is_character) or maker.state == "dead":
            continue
        for use in _ready(scene, maker, "another dropping"):
            if effect.name in use.ability.target_must_be:
                _announce(scene, maker, use)
                return True
    return False


def narrow_resistance(scene: Scene, hero: FifthHero, outcome: HitOutcome) -> None:
    """An effect that has resisted whatever came now resists only those types of damage."""
    if old := hero.effect(hero.profile.stats.source("can", "keep resisting that type")):
        new = old.but(modifiers=tuple(Modifier(each.type, how="half") for each in outcome.damage if each.type))
        scene.put(hero.but(effects=[new if each is old else each for each in hero.effects]))


def endure(scene: Scene, hero: FifthHero, damage: int, outcome: HitOutcome) -> int:
    """The hit points that a feature leaves it in place of 0. One with a save is tried before one that is used up."""
    if damage - scene.now(hero).health.temporary - hero.hp >= hero.max_hp and not outcome.never_kills:
        return 0
    for use in sorted(_ready(scene, hero, "dropping"), key=lambda each: not each.ability.against):
        ability, held = use.ability, True
        _announce(scene, hero, use)
        if ability.against:
            save = hero.profile.defence(ability.against, frozenset([use.name.lower()]))
            check = roll_check(auras.with_auras(scene, hero, save, frozenset()), ability.dc, scene.rng)
            scene.tell(Defended(hero, ability.against, check, check.success, PendingHit("dropping", HitOutcome())))
            held = bool(check.success)
        for each in ability.effects:
            effects.inflict(scene, hero, each.name, hero.id)
        if held:
            return hero.profile.worked_out(ability.heals or "1", hero.profile.usable[use.name].gain)
    return int(_is_protected(scene, hero))
