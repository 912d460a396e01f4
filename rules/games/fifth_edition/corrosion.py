"""What an ooze does to a weapon that hurts it."""

import re

from rules.character.effect import Effect
from rules.character.model import Item
from rules.content.modifiers import Modifier
from rules.content.wares import Ware
from rules.engine import effects
from rules.engine.creature import Creature
from rules.engine.events import Noted
from rules.engine.scene import Scene

_CORRODED = "Corroded Weapon"
_RUINED_AT = -5


def corrode(scene: Scene, hero: Creature, ware: Ware, item: Item | None) -> None:
    """A mundane weapon that has touched it takes 1 more off its attacks. A bow touches nothing."""
    is_magic = ware.plus or ware.magic or any(each.stem == "Magic Weapon" for each in hero.effects)
    if not (item and ware.weapon) or ware.weapon.ammunition or is_magic:
        return
    kind = ware.weapon.name
    name = f"{_CORRODED} ({kind[:40]})"
    had = sum(each.amount for each in hero.profile.conditions.get(name, ()))
    occasion = "weapons" if re.search("[,;]", kind) else kind.lower()  # A stored modifier can hold neither.
    loss = Modifier("attack", max(had - 1, _RUINED_AT), when=f"with {occasion}")
    effects.begin(scene, hero, Effect(name=name).but(modifiers=(loss,)))
    if loss.amount == _RUINED_AT:
        scene.tell(Noted(hero, f"For the table: the {kind} is ruined. Drop it, and remove {name}."))
