"""What a companion takes from the spell that gave it."""

from typing import TYPE_CHECKING

from rules.character.model import Companion
from rules.content.monsters import Monster

if TYPE_CHECKING:
    from rules.games.fifth_edition.numbers import FifthNumbers

_STEED = "Find Steed"
_STEED_FLIES_FROM = 4


def _steed(owner: "FifthNumbers", base: Monster, level: int) -> Monster:
    """Its figures go by the slot's level, and it attacks with its rider's spell attack."""
    abilities = dict(base.abilities)
    gain = next((each.gain for each in owner.sheet.spellcasting.known if each.spell.name == _STEED), None)
    for name, each in base.abilities.items():
        damage = tuple(part.but(dice=f"1d8+{level}") for part in each.damage)
        abilities[name] = each.but(damage=damage, heals=each.heals and f"2d8+{level}")
        if gain and each.against == "ac":
            abilities[name] = abilities[name].but(bonus=owner.spell_attack(gain).total)
    return base.but(
        ac=10 + level,
        hp=5 + 10 * level,
        hit_dice=level,
        speeds={"fly": base.speed} if level >= _STEED_FLIES_FROM else {},
        primary_dc=owner.spell_dc(gain).total if gain else base.primary_dc,
        abilities=abilities,
    )


def grown(owner: "FifthNumbers", companion: Companion, base: Monster) -> Monster:
    if companion.bond == _STEED:
        return _steed(owner, base, companion.tier or owner.book.spells[_STEED].tier)
    feature = owner.usable.get(companion.bond or "")
    giver = feature.ability if feature else owner.book.spells.get(companion.bond or "")
    return base.but(modifiers=(*base.modifiers, *giver.summons_gain)) if giver else base
