"""Gear that is used up: ammunition, potions and the like."""

from dataclasses import replace

from rules.character import gear
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Happened
from rules.engine.scene import Scene


def use_up(scene: Scene, creature: Creature, name: str, number: int) -> None:
    creature, book = scene.now(creature), creature.profile.book
    item = gear.find_item(book, creature.gear, name)
    scene.put(creature := creature.but(gear=gear.take(book, creature.gear, item, number)[0]))
    left = f"{item.quantity - number:,}" if item.quantity > number else "none"
    scene.tell(Happened(creature, f"uses {item.name}{f' ×{number}' if number > 1 else ''}, leaving {left}", True))


def shots_left(creature: Creature, ammunition: str) -> int | None:
    """None for a character who has never listed any, and so does not count it."""
    if not ammunition:
        return None
    item = gear.carried(creature.profile.book, creature.gear, ammunition)
    return item.quantity if item else 0 if ammunition in creature.ammunition else None


def shoot(scene: Scene, creature: Creature, ammunition: str, shots: int) -> None:
    """From then on, it can run out."""
    if shots and (left := shots_left(scene.now(creature), ammunition)):
        use_up(scene, creature, ammunition, min(left, shots))
        scene.put(replace(scene.now(creature), ammunition=tuple(dict.fromkeys((*creature.ammunition, ammunition)))))


def obstacle(creature: Creature, action: Action, lacking: str, ammunition: str) -> Question | None:
    """A weapon that is `lacking` does not attack, nor one that has run out of ammunition, unless a GM says so."""
    if action.overruled:
        return None
    if lacking:
        is_shield = (entry := creature.profile.book.weapons.get(lacking)) and not entry.is_item
        text = f"{creature.name} {'is not wearing that shield' if is_shield else f'does not carry {lacking}'}."
        return Question(about="overrule", text=text, action=action, mend=lacking)
    if shots_left(creature, ammunition) == 0:
        text = f"{creature.name} has no {ammunition} left. Buy more with /gear buy, or use another weapon."
        return Question(about="overrule", text=text, action=action)
    return None
