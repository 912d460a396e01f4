"""What a fight holds that its trials do not play."""

from collections.abc import Iterator

from rules.content.skills import Skill
from rules.fight.field import Field
from rules.fight.npc import Npc
from rules.fight.odds import spells
from rules.fight.odds.stances import RAGE
from rules.play.creature import Creature
from rules.play.hero import Hero

_UNUSED_FEATS = ("Combat Expertise", "Point Blank Shot", "Two-weapon Defense")


def left_out(field: Field) -> list[tuple[str, list[str]]]:
    """By whose they are, the foes' first. Of one with no hit points, the list is empty: it is left out whole."""
    found: dict[str, dict[str, None]] = {}
    summoning = {each.bound_to[1] for each in field.fight.combatants if each.bound_to}
    for each in sorted(field.creatures.values(), key=lambda each: not each.veiled):
        name = each.monster.short_name if isinstance(each, Npc) else each.name
        if not each.max_hp:
            found[name] = {}
        elif each.state != "dead" and (names := dict.fromkeys(_unplayed(each, summoning))):
            found.setdefault(name, {}).update(names)
    return [(name, list(names)) for name, names in found.items()]


def _unplayed(creature: Creature, summoning: set[str]) -> Iterator[str]:
    if isinstance(creature, Npc):
        yield from creature.monster.abilities
    elif isinstance(creature, Hero):
        sheet, held = creature.sheet, {effect.name.partition(" (")[0] for effect in creature.effects}
        yield from (
            skill.name for skill, _ in sheet.skills.values() if skill.name not in held and _idle(creature, skill)
        )
    for effect in creature.effects:
        if effect.sustained or effect.soaks:
            yield f"{effect.name} {'being broken off' if effect.sustained else 'being used up'}"
        elif not (effect.bleeds or effect.name in summoning or any(creature.but(effects=[effect]).conditions.values())):
            yield effect.name


def _idle(hero: Hero, skill: Skill) -> bool:
    if skill.spell:
        return not (spells.harms(skill) or spells.heals(skill))
    return skill.name in _UNUSED_FEATS or (skill.name in hero.book.powers and skill.name != RAGE)
