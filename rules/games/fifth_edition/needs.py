"""What must hold before a feature can be used: its `after`, and `once_a_turn`."""

from rules.engine import budget, effects
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.games.fifth_edition.numbers import FifthNumbers

NO_FIGHT, DAMAGE = "no fight", "damage"
CASTING, _OWN_TURN, _TURN_START = "casting", "your turn", "the start of your turn"
NO_ROLL = "no attack roll"
ATTACK_ROLL, JOINED_LATE = "attack roll", "joined late"
"""Marks among what a turn has spent, which last until its next turn begins."""
_SIGNS_OF_A_TURN = ("action", "bonus", "feet", budget.HASTENED.pool)
_NEEDS = {
    NO_FIGHT: "is not for a fight",
    "no heavy armor": "does not work in heavy armor",
    "no armor or shield": "does not work in armor or with a shield",
    "no reaction": "follows a reaction, and none has been used",
    "no movement": "is for a turn in which you have not moved",
    NO_ROLL: "comes with your turn's first attack roll",
    CASTING: "is a spell, and you cannot cast one now",
    _OWN_TURN: "is for your own turn",
    _TURN_START: "comes as your turn begins, before you move or act",
    "no bonus action": "follows a bonus action, and none has been used",
    "initiative": "comes as you roll initiative, before you move or act",
}


def holding(scene: Scene, hero: Creature[FifthNumbers]) -> set[str]:
    """What is true of it, in the words of a feature's `after`."""
    profile, is_fighting = hero.profile, hero.id in scene.places
    spent, fight = scene.spent.get(hero.id, {}), scene.fight if is_fighting else None
    is_fresh, is_its_turn = spent.keys().isdisjoint(_SIGNS_OF_A_TURN), budget.is_counted(scene, hero, "action")
    has_just_joined = not fight or JOINED_LATE in spent or (fight.round <= 1 and hero.id not in fight.acted)
    facts = {
        NO_FIGHT: not (is_fighting or (scene.fighting and not scene.fight)),
        "no heavy armor": "heavy armor" not in profile.wearing,
        "no armor or shield": not profile.wearing,
        "no movement": not spent.get("feet"),
        "initiative": has_just_joined and is_fresh,
        "no reaction": not (is_fighting and budget.left(scene, hero, "reaction")),
        NO_ROLL: not (is_its_turn and ATTACK_ROLL in spent),
        _TURN_START: is_fresh or not is_its_turn,
        "no bonus action": not (is_fighting and budget.left(scene, hero, "bonus")),
        "bloodied": 2 * hero.hp <= hero.max_hp,
        "hurt": hero.health.damage,
    }
    emptied = (f"no {name.lower()}" for name in hero.health.spent if not budget.left(scene, hero, name))
    return {*map(str.lower, profile.conditions), *emptied, *(name for name, holds in facts.items() if holds)}


def is_anothers_turn(scene: Scene, hero: Creature[FifthNumbers]) -> bool:
    return bool(scene.fight and scene.fight.turn and hero.id in scene.places) and not scene.has_turn(hero)


def once_prefix(scene: Scene, hero: Creature[FifthNumbers], is_its_turn: bool) -> str:
    """For counting what is for once a turn. Each turn of another's counts apart. Empty while it is nobody's turn."""
    if is_its_turn:
        return "once: "
    fight = scene.fight
    return f"once in turn {fight.turns_begun}: " if fight and fight.turn and hero.id in scene.places else ""


def once_pool(scene: Scene, hero: Creature[FifthNumbers], name: str) -> str:
    """What a feature that is for once a turn spends. Empty if it is not counted."""
    is_limited = hero.profile.usable[name].ability.once_a_turn
    prefix = once_prefix(scene, hero, budget.is_counted(scene, hero, "action")) if is_limited else ""
    return prefix and prefix + name


def _why_not(scene: Scene, hero: Creature[FifthNumbers], name: str) -> str:
    """For one that is used by itself. The table has seen whether a hit has just dealt damage."""
    profile, feature = hero.profile, hero.profile.usable[name]
    if not profile.keeps(feature.gain):
        return f"{hero.name} does not have {name} in this form."
    if (pool := once_pool(scene, hero, name)) and not budget.left(scene, hero, pool):
        return f"{name} is for once a turn."
    now = holding(scene, hero) | {DAMAGE, _OWN_TURN, CASTING}
    if is_anothers_turn(scene, hero):
        now -= {_OWN_TURN, _TURN_START}
    if effects.forbids(profile, (CASTING,), profile.learned):
        now.remove(CASTING)
    need = next((each for each in feature.ability.after if each not in now), "")
    return need and f"{name} {_NEEDS.get(need, f'is for when you have {need}')}."


def unmet(scene: Scene, hero: Creature[FifthNumbers], name: str, action: Action) -> Question | None:
    """If what it needs does not hold."""
    reason = "" if action.overruled else _why_not(scene, hero, name)
    return Question(about="overrule", text=reason, action=action) if reason else None
