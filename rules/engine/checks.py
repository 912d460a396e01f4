"""What a character does in any game: checks, defences rolled on request, and the basic actions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.character.numbers import spelled
from rules.engine import effects, hits, manual
from rules.engine.actions import Action
from rules.engine.creature import Creature
from rules.engine.events import Checked, Defended
from rules.engine.rolls import Check, roll_check
from rules.engine.run import check_targets, meant, run
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.engine.character import Hero


def with_occasions(hero: "Hero", action: Action) -> Action:
    """`will against fear` is Will, with the bonuses against fear."""
    found = re.fullmatch(r"(?i)(.+?),? (?:against|vs\.?|versus|for) (.+)", action.name.strip())
    if not found or hero.profile.own_name(action.name):
        return action
    claimed = re.split(r", ?| and | or ", found[2].lower())
    return action.but(name=found[1], occasions=(*action.occasions, found[2].lower(), *claimed))


def defend(scene: Scene, hero: "Hero", action: Action, targets: Sequence[Creature] = ()) -> Check:
    action, words = with_occasions(hero, action), hero.profile.words
    key, options = words.defence(action.name), action.roll_options
    if not hero.profile.rolls(key):
        raise RuleError(f"{words.defences[key]} is not rolled in this game. /why {key} shows it.")
    rolled = roll_check(hits.defence_of(hero, key, options.occasions), options.dc, scene.rng, options)
    held = rolled.lands if words.naturals_defend and options.dc is not None else rolled.success
    scene.tell(Defended(hero, key, rolled, held))
    return rolled


def check(scene: Scene, hero: "Hero", action: Action, targets: Sequence[Creature] = ()) -> Check:
    """One of the book's `actions`, such as first aid, does something to its target if it succeeds."""
    profile = hero.profile
    if profile.words.defence_named((action := with_occasions(hero, action)).name):
        return defend(scene, hero, action)
    if (name := spelled(action.name)) in ("hp", "speed", "level"):
        raise RuleError(f"{action.name} is not rolled in this game. /why {name} shows it.")
    options = action.roll_options
    occasions = options.occasions.union(*(target.profile.types for target in targets))
    number = profile.check(action.name, occasions, action.attribute)
    aid, attribute = profile.book.actions.get(number.name) if targets else None, action.attribute
    if aid:
        patient, *more = targets
        if more:
            raise RuleError(f"First aid is for one at a time, as in target:{patient.name}")
        if patient.state != "dying" and not any(map(patient.effect, aid.ends)):
            raise RuleError(f"{patient.name} is neither dying nor bleeding. For another use, leave the target out.")
        if not attribute and not profile.own_name(number.name):
            number = profile.check(action.name, occasions, attribute := aid.attribute)
    if (needs := profile.needs_for_check(number.name, attribute)) is not None:
        effects.require_able(hero, *needs)
    rolled = roll_check(number.stat, aid.dc if aid and options.dc is None else options.dc, scene.rng, options)
    scene.tell(Checked(hero, number.name, rolled))
    effects.trigger(scene, hero, "check")
    if aid and rolled.success:
        run(scene, hero, Use(number.name, aid.but(stabilizes=targets[0].state == "dying")), targets)
    return rolled


def basic(scene: Scene, hero: "Hero", action: Action, targets: Sequence[Creature]) -> None:
    ability = hero.profile.book.actions[action.name]
    effects.require_able(hero)
    check_targets(action.name, ability, hero, targets)
    run(scene, hero, Use(action.name, ability), meant(ability, hero, targets))


def end_effect(scene: Scene, hero: "Hero", action: Action, targets: Sequence[Creature]) -> None:
    manual.remove_effect(scene, hero, [hero], action.name)
