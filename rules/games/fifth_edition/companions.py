"""What a companion or a summoned creature takes from the spell that gave it."""

from typing import TYPE_CHECKING

from rules.character.effect import Effect
from rules.character.model import Companion
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster

if TYPE_CHECKING:
    from rules.games.fifth_edition.numbers import FifthNumbers

_STEED, _FAMILIAR = "Find Steed", "Find Familiar"
_STEED_FLIES_FROM = 4
_FIGURES = {"ac": "ac", "max hp": "hp", "speed": "speed"}
"""The field of a Monster that each modifier changes."""


def _with_casters_rolls(owner: "FifthNumbers", base: Monster, spell: str) -> Monster:
    """It attacks with its caster's spell attack, and its saves are against its caster's DC."""
    gain = next((each.gain for each in owner.sheet.spellcasting.known if each.spell.name == spell), None)
    if gain is None:
        return base
    bonus, dc = owner.spell_attack(gain).total, owner.spell_dc(gain).total
    rolled = {
        name: each.but(bonus=bonus) if each.against == "ac" else each.but(dc=dc)
        for name, each in base.abilities.items()
        if each.against
    }
    return base.but(abilities=base.abilities | rolled)


def _steed(owner: "FifthNumbers", base: Monster, level: int) -> Monster:
    """Its figures go by the slot's level."""
    abilities = {}
    for name, each in base.abilities.items():
        damage = tuple(part.but(dice=f"1d8+{level}") for part in each.damage)
        abilities[name] = each.but(damage=damage, heals=each.heals and f"2d8+{level}")
    speeds = {"fly": base.speed} if level >= _STEED_FLIES_FROM else {}
    steed = base.but(ac=10 + level, hp=5 + 10 * level, hit_dice=level, speeds=speeds, abilities=abilities)
    return _with_casters_rolls(owner, steed, _STEED)


def _with_gains_counted(base: Monster) -> Monster:
    """What its spell adds to its AC, hit points and speed becomes part of those figures."""
    gains = [each for each in base.modifiers if each.to in _FIGURES and each == Modifier(each.to, each.amount)]
    figures = {_FIGURES[each.to]: getattr(base, _FIGURES[each.to]) + each.amount for each in gains}
    return base.but(modifiers=tuple(each for each in base.modifiers if each not in gains), **figures)


def summoned(owner: "FifthNumbers", base: Monster, effect: Effect) -> Monster:
    """One that is printed in its spell attacks once for every two levels of the slot, and breathes what was chosen."""
    base = _with_gains_counted(base)
    if "summoned" not in base.subtypes:
        return base
    abilities = {}
    for name, each in base.abilities.items():
        attack = each.series[:1]
        series = attack * ((effect.tier or 0) // 2) + tuple(step for step in each.series if step not in attack)
        damage = tuple(part.but(type=part.type or effect.choice.partition(" ")[0]) for part in each.damage)
        abilities[name] = each.but(series=series, damage=damage)
    return _with_casters_rolls(owner, base.but(abilities=abilities), effect.stem)


def grown(owner: "FifthNumbers", companion: Companion, base: Monster) -> Monster:
    if companion.bond == _STEED:
        return _steed(owner, base, companion.tier or owner.book.spells[_STEED].tier)
    feature = owner.usable.get(companion.bond or "")
    giver = feature.ability if feature else owner.book.spells.get(companion.bond or "")
    if giver is None:
        return base
    giver = owner.altered(giver, companion.bond or "")
    if companion.bond == _FAMILIAR and (source := owner.stats.source("can", "lend a spell dc")):
        dc = owner.spell_dc(next(each for each in owner.sheet.features if each.name == source)).total
        saves = {name: each.but(dc=dc) for name, each in base.abilities.items() if each.dc is not None}
        base = base.but(abilities=base.abilities | saves)
    return base.but(modifiers=(*base.modifiers, *giver.summons_gain))
