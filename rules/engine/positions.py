"""What follows from where creatures stand.

With no map, two creatures are beside each other once either has attacked the other in melee, until it attacks another.
"""

from typing import NamedTuple

from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.engine.creature import Creature
from rules.engine.events import Happened
from rules.engine.rolls import RollOptions
from rules.engine.scene import Scene


class Placement(NamedTuple):
    """What the places of an attacker and its target add to a roll."""

    attack: tuple[Modifier, ...] = ()
    cover: int = 0
    """It is added to the target's AC, and to the save that halves damage."""


_PLAIN = Placement()


def placement(scene: Scene, actor: Creature, target: Creature, ability: Ability, options: RollOptions) -> Placement:
    """By the cover and the distance that were typed."""
    if not options.cover and options.feet is None:
        return _PLAIN
    return Placement(() if options.feet is None else scene.game.at_range(ability, options.feet), options.cover)


def engage(scene: Scene, actor: Creature, target: Creature) -> None:
    """After an attack in melee."""
    if actor.id in scene.places:
        scene.engaged[actor.id] = target.id


def near(scene: Scene, creature: Creature, feet: int = 5) -> list[Creature]:
    """The others that are alive and within so many feet of it."""
    beside = [key for key, target in scene.engaged.items() if target == creature.id]
    keys = dict.fromkeys([*beside, scene.engaged.get(creature.id, "")])
    return [scene.creatures[key] for key in keys if key in scene.places and scene.creatures[key].state != "dead"]


def has_an_ally_beside(scene: Scene, actor: Creature, target: Creature) -> bool:
    """Whether another on the attacker's side, who can act, is beside the target."""
    allies = (each for each in near(scene, target) if each.side == actor.side and each.id != actor.id)
    return any(each.state == "up" and not each.profile.stats.source("no", "actions") for each in allies)


def push(scene: Scene, target: Creature, source: str, feet: int) -> None:
    """Away from the creature whose id is `source`; a negative number pulls."""
    scene.tell(Happened(scene.now(target), f"is {'pushed' if feet > 0 else 'pulled'} {abs(feet)} ft"))
