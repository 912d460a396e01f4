"""The rules for aiming a spell again while it lasts: with which choice, when, and what it leaves behind."""

from collections.abc import Sequence

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.engine import budget, effects, positions
from rules.engine.actions import Action, Question
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import features
from rules.names import listing

_JUST_CAST = "spell for later turns"
"""A turn has spent it once it has cast a spell that only a later turn can aim again."""
_A_MILE = 5280


def kept_up(hero: Creature, spell: Spell, choice: str = "") -> Effect | None:
    """The effect that keeps its spell going, if that can be aimed again. Of several, the oldest with that choice."""
    if not spell.repeats:
        return None
    own = (each for each in hero.effects if each.stem == spell.name and each.source == hero.id)
    return min(own, key=lambda each: bool(choice) and each.choice != choice, default=None)


def is_aimed_again(scene: Scene, hero: Creature, spell: Spell, action: Action) -> bool:
    """To give a slot is to cast it anew, and so is to put an area that cannot move at a square."""
    if action.tier is not None or not (effect := kept_up(hero, spell)):
        return False
    field = Battlefield.of(scene, hero) if action.at and spell.zone and not spell.roams else None
    zone = field.zone(hero, effect.name) if field else None
    return not zone or zone.follows


def choice_for(name: str, ability: Ability, effect: Effect, action: Action) -> str | Question:
    """With none given, it is that of the casting, unless `on_repeat` says otherwise."""
    if ability.on_repeat == "later choice" and not action.choices:
        later = dict(list(ability.choices.items())[1:])
        return next(iter(later)) if len(later) == 1 else features.chosen(name, ability.but(choices=later), action)
    if not action.choices and ability.on_repeat != "new choice":
        return effect.choice
    choice = features.chosen(name, ability, action)
    if ability.on_repeat == "same choice" and choice != effect.choice:
        raise RuleError(f"{name} was cast with {effect.choice}, and keeps that. Give a slot to cast it anew.")
    return choice


def once_more(use: Use) -> Use:
    """What has moved off by itself is no longer bound by the spell's range."""
    use = use if use.ability.delayed else use.after_first_damage()
    return use.but(ability=use.ability.but(feet=_A_MILE)) if use.ability.goes_its_own_way else use


def _waits_a_turn(scene: Scene, hero: Creature, ability: Ability) -> bool:
    return ability.repeats == "bonus" and not ability.delayed and budget.is_counted(scene, hero, "action")


def note_casting(scene: Scene, hero: Creature, ability: Ability) -> None:
    if ability.takes == "action" and _waits_a_turn(scene, hero, ability):
        budget.spend(scene, hero, _JUST_CAST)


def too_soon(scene: Scene, hero: Creature, use: Use, action: Action) -> Question | None:
    """A spell that acts as it is cast does not act again for that turn's bonus action."""
    if action.overruled or not _waits_a_turn(scene, hero, use.ability) or budget.left(scene, hero, _JUST_CAST):
        return None
    return Question(about="overrule", text=f"{use.name} can be aimed again only on a later turn.", action=action)


def cost_of(scene: Scene, hero: Creature, ability: Ability) -> Ability:
    """With no map, one that is aimed in another's turn is not moved: that creature has entered it, or stayed."""
    is_moved = positions.is_mapped(scene) or budget.is_counted(scene, hero, "action")
    return budget.cost((ability.moved_for if is_moved else None) or ability.repeats or "action")


def _catches(scene: Scene, use: Use, targets: Sequence[Creature]) -> dict[str, Creature]:
    """What its caster spends on each that it reaches only once a turn."""
    fight, ability = scene.fight, use.ability
    if not (ability.once_a_turn and fight and fight.turn):
        return {}
    return {f"{use.name} on {each.id} in turn {fight.turns_begun}": each for each in targets}


def note_caught(scene: Scene, hero: Creature, use: Use, targets: Sequence[Creature]) -> None:
    for pool in _catches(scene, use, targets):
        budget.spend(scene, hero, pool)


def caught_already(
    scene: Scene, hero: Creature, use: Use, action: Action, targets: Sequence[Creature]
) -> Question | None:
    names = [each.name for pool, each in _catches(scene, use, targets).items() if not budget.left(scene, hero, pool)]
    if action.overruled or not names:
        return None
    return Question(about="overrule", text=f"{use.name} has reached {listing(names)} this turn already.", action=action)


def let_go(scene: Scene, hero: Creature, spell: Effect, targets: Sequence[Creature]) -> None:
    """A mark or a grip that is aimed at another leaves whoever had it."""
    aimed = {each.id for each in targets}
    for bearer in [each for each in scene.creatures.values() if aimed and each.id not in aimed]:
        for each in bearer.effects:
            is_its_own = (each.source, each.kept_by) == (hero.id, spell.name)
            if is_its_own and (each.marks or effects.is_a_grapple(bearer.profile, each)):
                effects.end(scene, bearer, each)


def how_to(ability: Ability, is_mapped: bool) -> str:
    """What the table is told as it is cast."""
    another = " Give a slot to cast another." * (ability.recast == "adds")
    if ability.zone and ability.repeats == "nothing":
        if ability.moved_for:
            later = "" if is_mapped else " In another's turn, that is free: for one who enters it, or stays."
            return f"To move it, cast it again. That takes your {budget.TURN[ability.moved_for]}, and no slot.{later}"
        if is_mapped:
            return f"Casting it again on somebody takes no slot.{another}"
        return f"With no map, cast it again on whoever it catches later. That takes no slot.{another}"
    cost = f"your {budget.TURN[ability.repeats]} and " if ability.repeats in budget.TURN else ""
    return f"While it lasts, casting it again takes {cost}no slot.{another}" if ability.repeats else ""
