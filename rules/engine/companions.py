"""Gaining and losing a lasting creature: an animal companion, a familiar, the raised dead, or a GM's gift."""

import itertools
import secrets

from rules.character.model import MAX_COMPANIONS, Companion
from rules.content import formulas
from rules.content.monsters import Monster
from rules.engine import holds, joining
from rules.engine.creature import Creature
from rules.engine.events import Happened
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.errors import RuleError
from rules.names import clean_name, count, fold, listing


def _bound(scene: Scene, owner: Creature, bond: str) -> list[Creature]:
    """What is in brackets, such as a way to pay, makes no other bond."""
    own, stem = scene.companions_of(owner), bond.partition(" (")[0]
    return [each for each in own if each.companion and (each.companion.bond or "").partition(" (")[0] == stem]


def _is_replaced(companion: Creature, use: Use) -> bool:
    """The dead give way to new ones, and so does the one creature that a spell keeps."""
    return companion.state == "dead" or (use.tier is not None and use.ability.summons_stay == 1)


def require_room(scene: Scene, owner: Creature, more: int) -> None:
    if not owner.is_character:
        raise RuleError(f"{owner.name} is not a character, and keeps no companions.")
    if (has := len(scene.companions_of(owner))) + more > MAX_COMPANIONS:
        raise RuleError(
            f"A character has {MAX_COMPANIONS} companions at most, and {owner.name} has {has}. "
            "Make room with /companion remove."
        )
    if owner.id in scene.places:
        joining.require_room(scene, more)


def require_place(scene: Scene, owner: Creature, use: Use) -> None:
    """For the creatures that a skill or a spell is to give."""
    ability, bound = use.ability, _bound(scene, owner, use.name)
    living = [each for each in bound if not _is_replaced(each, use)]
    require_room(scene, owner, len(use.creatures) - (len(bound) - len(living)))
    if len(living) + len(use.creatures) > ability.summons_stay:
        raise RuleError(
            f"{use.name} keeps {count(ability.summons_stay, 'creature')}, and {owner.name} has "
            f"{listing(each.name for each in living)}. Let one go with /companion remove."
        )
    if ability.kept_hit_dice:
        most = formulas.total(ability.kept_hit_dice, {"skill": use.skill}, scene.rng)
        wanted = sum(each.profile.hit_dice for each in living) + sum(each.level for each in use.creatures)
        if wanted > most:
            raise RuleError(
                f"{owner.name} controls {most} Hit Dice with {use.name}, and that would make {wanted}. "
                "Name fewer, or let one go with /companion remove."
            )


def _free_name(scene: Scene, owner: Creature, monster: Monster, name: str | None) -> str:
    taken = {fold(each.name) for each in (owner, *scene.companions_of(owner))}
    taken |= {fold(each.companion.name) for each in scene.companions_of(owner) if each.companion}
    if name is None:
        numbered = (f"{monster.short_name[:70]} {number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([monster.short_name], numbered) if fold(each) not in taken)
    if fold(name := clean_name(name, "A companion's name")) in taken:
        raise RuleError(f"{owner.name} or a companion of theirs is called {name} already. Pick another name.")
    return name


def add(scene: Scene, owner: Creature, monster: Monster, use: Use | None = None, name: str | None = None) -> Creature:
    """`use` is the skill or spell that gives it. It joins its owner's fight at once."""
    keys = {each.companion.key for each in scene.companions_of(owner) if each.companion}
    companion = Companion(
        key=next(key for key in iter(lambda: secrets.token_hex(2), None) if key not in keys),
        name=_free_name(scene, owner, monster, name),
        kind=monster.name,
        block=None if scene.book.built_in.monsters.entries.get(monster.name) == monster else monster,
        bond=use.name if use else None,
        tier=use.tier if use else None,
    )
    scene.put(added := scene.companion(owner, companion))
    kind = "" if added.name.startswith(monster.short_name) else f" ({monster.short_name})"
    scene.tell(Happened(scene.now(owner), f"gains a companion: {added.name}{kind}", True))
    if owner.id in scene.places:
        joining.follow(scene, owner, [added])
    return scene.now(added)


def keep(scene: Scene, owner: Creature, use: Use, name: str | None = None) -> list[Creature]:
    """Those that `choosing.choose` has put in a use."""
    for each in _bound(scene, owner, use.name):
        if _is_replaced(each, use):
            release(scene, each)
    return [add(scene, owner, monster, use, name) for monster in use.creatures]


def release(scene: Scene, companion: Creature) -> None:
    if companion.id in scene.places:
        holds.part(scene, [companion.id])
        scene.recast(scene.require_fight().without(companion.id))
    del scene.creatures[companion.id]
    scene.tell(Happened(scene.creatures[companion.owner or ""], f"parts with {companion.name}", True))
